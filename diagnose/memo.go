package diagnose

import (
	"github.com/unstick-bot/unstick/diagnose/lazy"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Memo calls find the first time that it is given the key, and returns the same answer for the rest of the diagnosis.
// It spares a rule a walk over a table, or the parsing of a message, for every stuck pod.
//
// As with a context key, declare a type for the key, so that no other caller can use it:
//
//	type key string
//	return diagnose.Memo(facts, key(said), func() message.Fault { return message.MountFault(said) })
//
// The answer is shared, and must not be changed. A gap that find runs into reaches only the first caller, so call Has outside it.
func Memo[K comparable, V any](facts *Facts, key K, find func() V) V {
	if value, known := facts.memos[key].(V); known {
		return value
	}
	value := find()
	if facts.memos == nil {
		facts.memos = map[any]any{}
	}
	facts.memos[key] = value
	return value
}

// Lookup returns the table's records whose property has the wanted value, by namespace and name.
// The first call with a key indexes the table. The rules of Memo apply, and the property must depend on the cluster alone.
func Lookup[K, P comparable, R any](facts *Facts, key K, table state.Table[R], property func(R) P, wanted P) []R {
	return Memo(facts.OfCluster(), key, func() *lazy.Index[P, R] { return lazy.NewIndex(table, property) }).Get(wanted)
}

// InNamespace returns one namespace's objects from the table of a kind, by name. The rules of Memo apply.
func InNamespace[O state.Object](facts *Facts, kind *state.Kind, table state.Table[O], namespace string) []O {
	type key struct{ kind *state.Kind }
	return Lookup(facts, key{kind}, table, O.GetNamespace, namespace)
}
