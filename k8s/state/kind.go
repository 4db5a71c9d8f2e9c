package state

import (
	"cmp"
	"iter"
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unstick-bot/unstick/k8s/state/bound"
	"github.com/unstick-bot/unstick/k8s/state/intern"
	"github.com/unstick-bot/unstick/k8s/state/scrub"
)

// Object is an API object as the server or a file gives it.
type Object interface {
	metav1.Object
	GetObjectKind() schema.ObjectKind
}

// Scope says where the objects of a kind live, and which of them matter to one namespace.
type Scope int

const (
	// ClusterWide objects have no namespace.
	ClusterWide Scope = iota
	// OwnNamespace objects matter only to the namespace that they are in.
	OwnNamespace
	// AnyNamespace objects can explain a problem in another namespace, as a pod that fills a node does.
	AnyNamespace
)

// Kind describes one kind of object: where the API serves it and what is kept of it.
type Kind struct {
	API
	// New returns an empty object to decode into.
	New func() Object

	scrub  func(Object) Object
	put    func(*Cluster, Object) bool
	has    func(*Cluster, Key) bool
	keys   func(*Cluster) iter.Seq[Key]
	remove func(*Cluster, Key)
	share  func(to, from *Cluster)
	clone  func(to, from *Cluster)
}

// API locates a kind on the API server.
type API struct {
	schema.GroupVersion
	Name     string
	Resource string
	Scope    Scope
	// Namespace is set for a kind that is read in that namespace alone.
	Namespace string
	// Title names the objects for people, where Resource does not.
	Title string
	// FieldSelector leaves on the server what would be dropped on arrival.
	FieldSelector string
	// MetadataOnly kinds are read without their content.
	MetadataOnly bool
	// Custom kinds decode into plain structs of our own. A cluster without the definition has none of them.
	Custom bool
	// Recent kinds are built in, and older clusters do not serve them. Those have none.
	Recent bool
	// OlderVersion is read where the cluster does not serve a custom kind's Version.
	OlderVersion string
	// Generated kinds are made by controllers, and are many. No tool manages them, so their field managers are not read.
	Generated bool
}

// Optional reports whether a cluster may lack the kind altogether.
func (a API) Optional() bool { return a.Custom || a.Recent }

// About completes "Cannot see …".
func (a API) About() string { return cmp.Or(a.Title, a.Resource) }

// Put stores what is kept of the object, in place of any earlier copy. It reports whether anything is kept.
// Like Scrub, it bounds the object's extreme values in place.
func (k *Kind) Put(c *Cluster, object Object) bool {
	bound.Object(object)
	c.copyOnWrite(k)
	kept := k.put(c, object)
	if kept && !k.Generated {
		c.noteManager(k, object)
	}
	return kept
}

// Has reports whether the cluster has the object.
func (k *Kind) Has(c *Cluster, key Key) bool { return k.has(c, key) }

// Keys yields the keys of the cluster's objects of this kind, in no order.
func (k *Kind) Keys(c *Cluster) iter.Seq[Key] { return k.keys(c) }

// Remove deletes an object and reports whether it was there.
func (k *Kind) Remove(c *Cluster, key Key) bool {
	held := k.has(c, key)
	c.copyOnWrite(k)
	k.remove(c, key)
	delete(c.managers[k], key)
	return held
}

// Scrub returns a copy that is safe to hand to someone else and gives the same diagnosis.
func (k *Kind) Scrub(object Object) Object {
	bound.Object(object)
	scrubbed := k.scrub(object)
	if !k.Generated {
		scrub.KeepManager(scrubbed, object)
	}
	kind := k.WithKind(k.Name)
	if k.OlderVersion != "" && object.GetObjectKind().GroupVersionKind().Version == k.OlderVersion {
		kind.Version = k.OlderVersion
	}
	scrubbed.GetObjectKind().SetGroupVersionKind(kind)
	return scrubbed
}

func store[R any](c *Cluster, table func(*Cluster) *Table[R], key Key, record R) {
	if *table(c) == nil {
		*table(c) = Table[R]{}
	}
	if c.replaces != nil {
		shareIfEqual(&record, (*table(c.replaces))[key])
	}
	(*table(c))[key] = record
}

type pointerTo[T any] interface {
	*T
	Object
}

// plain defines a kind whose record is the scrubbed object itself, and adds it to Kinds.
func plain[T any, O pointerTo[T]](api API, table func(*Cluster) *Table[O], scrub func(O) O) *Kind {
	return compacted(api, table, scrub, func(_ *Cluster, object O) (O, bool) { return intern.Object(scrub(object)), true })
}

// compacted defines a kind with a record type of its own, and adds it to Kinds. compact must read only what scrub keeps.
func compacted[T any, O pointerTo[T], R any](
	api API, table func(*Cluster) *Table[R], scrub func(O) O, compact func(*Cluster, O) (R, bool),
) *Kind {
	kind := &Kind{
		API:   api,
		New:   func() Object { return O(new(T)) },
		scrub: func(object Object) Object { return scrub(object.(O)) },
		put: func(c *Cluster, object Object) bool {
			record, keep := compact(c, object.(O))
			if !keep {
				return false
			}
			store(c, table, Key{intern.String(object.GetNamespace()), object.GetName()}, record)
			return true
		},
		has: func(c *Cluster, key Key) bool {
			_, held := (*table(c))[key]
			return held
		},
		keys:   func(c *Cluster) iter.Seq[Key] { return maps.Keys(*table(c)) },
		remove: func(c *Cluster, key Key) { delete(*table(c), key) },
		share:  func(to, from *Cluster) { *table(to) = *table(from) },
		clone:  func(to, from *Cluster) { *table(to) = maps.Clone(*table(from)) },
	}
	Kinds = append(Kinds, kind)
	return kind
}
