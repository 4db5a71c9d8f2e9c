package kustomize

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/source/field"
	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
	"github.com/unstick-bot/unstick/remediate/internal/source/yamltree"
)

// Object is a Kubernetes object as the repository defines it.
type Object struct {
	*yamltree.Node
	// Generated is set on a ConfigMap from a generator, whose live name may end in a hash.
	Generated bool

	// earlier are the names that it had in bases, oldest first. Patches may use them.
	earlier []name
}

type name struct{ namespace, name string }

// Objects returns the objects in a file, with Lists opened.
func Objects(file *yamltree.File) []Object {
	var objects []Object
	var add func(documents []*yamltree.Node)
	add = func(documents []*yamltree.Node) {
		for _, document := range documents {
			if kind := document.Text("kind"); strings.HasSuffix(kind, "List") && document.Get("items") != nil {
				add(document.Items("items"))
			} else if kind != "" {
				objects = append(objects, Object{Node: document})
			}
		}
	}
	add(file.Documents)
	return objects
}

// Ref names the object. Its namespace is empty if the repository sets none.
func (o Object) Ref() state.Ref {
	return state.Ref{Kind: o.Text("kind"), Namespace: o.Text("metadata", "namespace"), Name: o.Text("metadata", "name")}
}

func (o Object) groupVersion() (group, version string) {
	if group, version, grouped := strings.Cut(o.Text("apiVersion"), "/"); grouped {
		return group, version
	}
	return "", o.Text("apiVersion")
}

func (o Object) names() []name {
	return append(slices.Clone(o.earlier), name{o.Ref().Namespace, o.Ref().Name})
}

func (o *Object) rename(key, value string) {
	o.earlier = o.names()
	o.Node = o.With(yamltree.NewString(value), "metadata", key)
}

// kind returns what Unstick knows of the object's kind, or nil.
func (o Object) kind() *state.Kind {
	group, _ := o.groupVersion()
	for _, kind := range state.Kinds {
		if kind.Name == o.Text("kind") && kind.Group == group {
			return kind
		}
	}
	return nil
}

// Is reports whether the object would be the target, if it were applied with the default namespace. That is empty where it is not known.
func (o Object) Is(target state.Ref, defaultNamespace string) bool {
	ref := o.Ref()
	const hash = len("-0123456789")
	hashed := o.Generated && len(target.Name) == len(ref.Name)+hash && strings.HasPrefix(target.Name, ref.Name+"-")
	if ref.Kind != target.Kind || (ref.Name != target.Name && !hashed) {
		return false
	}
	group, _ := o.groupVersion()
	isKnown := func(kind *state.Kind) bool { return kind.Name == target.Kind }
	if (target.Group != "" && target.Group != group) || (target.Group == "" && o.kind() == nil && slices.ContainsFunc(state.Kinds, isKnown)) {
		return false
	}
	return target.Namespace == "" || cmp.Or(ref.Namespace, defaultNamespace, target.Namespace) == target.Namespace
}

// Build is the objects that a directory or a chart makes.
type Build struct {
	Objects []Object
	// Namespace is that of the objects which name none. It is empty where it is not known.
	Namespace string
	// Dirs are the kustomizations that were built.
	Dirs []string
	// Unseen names a part that adds objects and cannot be built here, such as a remote base. It is empty if there is none.
	Unseen string

	locks []lock
}

// Find returns the index of the one object that is the target. where names the build in an error.
func (b *Build) Find(target state.Ref, where string) (int, error) {
	var found []int
	for i, object := range b.Objects {
		if object.Is(target, b.Namespace) {
			found = append(found, i)
		}
	}
	switch {
	case len(found) > 1:
		return 0, repo.Decline("%s is defined both at %s and at %s, and Unstick cannot tell which is live.",
			target, b.Objects[found[0]].Get("kind").Place(), b.Objects[found[1]].Get("kind").Place())
	case len(found) == 0 && b.Unseen != "":
		return 0, repo.Decline("No file in %s defines %s. It may come from %s, which Unstick does not build.", where, target, b.Unseen)
	case len(found) == 0:
		return 0, repo.Decline("Nothing in %s defines %s.", where, target)
	}
	return found[0], nil
}

// Unplanned names what differs in a later build, besides the edits to the object at the index. It is empty if nothing does.
func (b *Build) Unplanned(later *Build, index int, edits []manifest.Edit) string {
	if len(b.Objects) != len(later.Objects) {
		return "which objects are made"
	}
	for i, object := range b.Objects {
		var planned []manifest.Edit
		if i == index {
			planned = edits
		}
		if path, differ := field.Unplanned(object.Node, later.Objects[i].Node, planned); differ {
			return fmt.Sprintf("%s of %s", path, object.Ref().String())
		}
	}
	return ""
}
