package diagnose

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/k8s/state"
)

// Target is a kind of object that a person can ask about. Its name and its resource, such as "deployments", always select it.
type Target struct {
	Kind *state.Kind
	// Word stands for the kind where the choices are listed. A kind without one is accepted and not listed.
	Word string
	// Aliases are more words for it, such as kubectl's short name.
	Aliases []string
}

func (t Target) matches(word string) bool {
	word = strings.TrimSuffix(strings.ToLower(word), "."+t.Kind.Group)
	return word == cmp.Or(t.Word, t.Kind.Resource) || word == t.Kind.Resource ||
		word == strings.ToLower(t.Kind.Name) || slices.Contains(t.Aliases, word)
}

func (d Detectors) targets() iter.Seq[Target] {
	return func(yield func(Target) bool) {
		for _, detector := range d {
			for _, target := range detector.Kinds().Targets {
				if !yield(target) {
					return
				}
			}
		}
	}
}

// KindOf returns the object's kind if that is one of the targets, and otherwise nil.
func (d Detectors) KindOf(object state.Ref) *state.Kind {
	for target := range d.targets() {
		if object.Is(target.Kind) {
			return target.Kind
		}
	}
	return nil
}

// ParseScope reads "KIND/NAME", "KIND NAME" or nothing. A namespaced target without a namespace is in fallback.
// A namespace stands for itself and all that is in it.
func (d Detectors) ParseScope(words []string, namespace, fallback string) (Scope, error) {
	if len(words) == 0 {
		return Scope{Namespace: namespace}, nil
	}
	parts := strings.Split(strings.Join(words, "/"), "/")
	if len(parts) != 2 || parts[0] == "" || parts[1] == "" {
		return Scope{}, fmt.Errorf("%q is not KIND/NAME; write it like pod/web-0 or deploy/web", strings.Join(words, " "))
	}
	kind, err := d.parseKind(parts[0])
	if err != nil {
		return Scope{}, err
	}
	if kind == state.Namespaces {
		if namespace != "" && namespace != parts[1] {
			return Scope{}, fmt.Errorf("two namespaces are named, %s and %s; leave out -n", parts[1], namespace)
		}
		return Scope{Namespace: parts[1]}, nil
	}
	if kind.Scope == state.ClusterWide {
		return Scope{Namespace: namespace, Target: kind.Ref("", parts[1])}, nil
	}
	namespace = cmp.Or(namespace, fallback)
	return Scope{Namespace: namespace, Target: kind.Ref(namespace, parts[1])}, nil
}

func (d Detectors) parseKind(word string) (*state.Kind, error) {
	for target := range d.targets() {
		if target.matches(word) {
			return target.Kind, nil
		}
	}
	return nil, fmt.Errorf("cannot diagnose a %q; use %s", word, d.TargetChoices())
}

// TargetChoices lists the kinds that can be asked about, as in "pod, pvc or node".
func (d Detectors) TargetChoices() string {
	var choices []string
	for target := range d.targets() {
		if target.Word != "" && !slices.Contains(choices, target.Word) {
			choices = append(choices, target.Word)
		}
	}
	if last := len(choices) - 1; last > 0 {
		choices = []string{strings.Join(choices[:last], ", "), choices[last]}
	}
	return strings.Join(choices, " or ")
}

// TargetKind returns the name of the kind that a word such as "deploy" stands for.
func (d Detectors) TargetKind(word string) (string, error) {
	kind, err := d.parseKind(word)
	if err != nil {
		return "", err
	}
	return kind.Name, nil
}

// Targets yields, in no order, every object that can be asked about, namespaces included. A kind of "" means all kinds.
func (d Detectors) Targets(cluster *state.Cluster, kind string) iter.Seq[state.Ref] {
	kinds := []*state.Kind{state.Namespaces}
	for target := range d.targets() {
		kinds = append(kinds, target.Kind)
	}
	return func(yield func(state.Ref) bool) {
		for _, each := range Distinct(kinds) {
			if kind != "" && kind != each.Name {
				continue
			}
			for key := range each.Keys(cluster) {
				if !yield(each.Ref(key.Namespace, key.Name)) {
					return
				}
			}
		}
	}
}
