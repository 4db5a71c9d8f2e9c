package kustomize

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
	"github.com/unstick-bot/unstick/remediate/internal/source/yamltree"
)

// patch applies entries of patches, patchesStrategicMerge or patchesJson6902.
func (r *run) patch(dir string, entries []*yamltree.Node, objects []Object) ([]Object, error) {
	for _, entry := range entries {
		file, err := r.loadPatch(dir, entry)
		if err != nil {
			return nil, err
		}
		target := entry.Get("target")
		selects, err := selector(target)
		if err != nil {
			return nil, repo.Decline("The target of the patch at %s is not valid.", entry.Place())
		}
		for _, document := range file.Documents {
			if !target.IsSet() {
				selects = Object{Node: document}.isPatchFor
			} else if name := target.Text("name"); name == "" || target.Text("kind") == "" || strings.ContainsAny(name, "*+|[(?") {
				r.lockIfUnseen(document)
			}
			if err := r.spend(len(objects)); err != nil {
				return nil, err
			}
			if !target.IsSet() && !slices.ContainsFunc(objects, selects) && slices.ContainsFunc(objects, Object{Node: document}.isNamedLike) {
				r.lockKind(document.Text("kind"), "the patch at "+document.Place()+" has another namespace or version than its object")
			}
			for i, object := range objects {
				if selects(object) {
					objects[i] = r.patched(object, document, entry.Text("options", "allowNameChange") == "true")
				}
			}
			objects = slices.DeleteFunc(objects, func(object Object) bool { return object.Node == nil })
		}
	}
	return objects, nil
}

func (r *run) loadPatch(dir string, entry *yamltree.Node) (*yamltree.File, error) {
	switch {
	case entry.Text("patch") != "":
		return yamltree.ParseInside(entry.Get("patch"))
	case strings.Contains(entry.Text(), "\n"):
		return yamltree.ParseInside(entry)
	}
	return r.Parse(r.files, path.Join(dir, cmp.Or(entry.Text(), entry.Text("path"))))
}

func (r *run) patched(object Object, patch *yamltree.Node, mayRename bool) Object {
	before := object
	var understood bool
	if patch.Is(yamltree.List) {
		object.Node, understood = applyOperations(object.Node, patch.Children)
	} else {
		kept := patch.With(nil, "apiVersion").With(nil, "kind").With(nil, "metadata", "namespace")
		if !mayRename {
			kept = kept.With(nil, "metadata", "name")
		}
		object.Node, understood = merge(object.Node, kept, schemaOf(object))
	}
	if !understood {
		r.lockKind(before.Text("kind"), "it cannot work out the patch at "+patch.Place())
		return before
	}
	if object.Node != nil && object.Ref() != before.Ref() {
		object.earlier = before.names()
	}
	return object
}

// isPatchFor reports whether a patch with no target names the object, by any name that it has had.
func (o Object) isPatchFor(object Object) bool {
	own := o.Ref()
	if own.Kind != object.Text("kind") || o.Text("apiVersion") != object.Text("apiVersion") {
		return false
	}
	return slices.ContainsFunc(object.names(), func(n name) bool {
		return n.name == own.Name && cmp.Or(n.namespace, "default") == cmp.Or(own.Namespace, "default")
	})
}

func (o Object) isNamedLike(object Object) bool {
	return o.Text("kind") == object.Text("kind") && slices.ContainsFunc(object.names(), func(n name) bool { return n.name == o.Ref().Name })
}

// selector converts a patch's target. It goes by an object's first name and by its present one.
func selector(target *yamltree.Node) (func(Object) bool, error) {
	patterns := map[string]*regexp.Regexp{}
	for _, key := range []string{"group", "version", "kind", "name", "namespace"} {
		var err error
		if patterns[key], err = regexp.Compile("^(?:" + cmp.Or(target.Text(key), ".*") + ")$"); err != nil {
			return nil, err
		}
	}
	byLabel, errLabel := labels.Parse(target.Text("labelSelector"))
	byAnnotation, errAnnotation := labels.Parse(target.Text("annotationSelector"))
	return func(object Object) bool {
		group, version := object.groupVersion()
		if !patterns["kind"].MatchString(object.Text("kind")) || !patterns["group"].MatchString(group) || !patterns["version"].MatchString(version) {
			return false
		}
		names := object.names()
		first, now := names[0], names[len(names)-1]
		either := func(key, a, b string) bool { return patterns[key].MatchString(a) || patterns[key].MatchString(b) }
		return either("name", first.name, now.name) && either("namespace", cmp.Or(first.namespace, "default"), cmp.Or(now.namespace, "default")) &&
			byLabel.Matches(setOf(object.Get("metadata", "labels"))) && byAnnotation.Matches(setOf(object.Get("metadata", "annotations")))
	}, cmp.Or(errLabel, errAnnotation)
}

func setOf(pairs *yamltree.Node) labels.Set {
	set := labels.Set{}
	for key, value := range pairs.Entries {
		set[key] = value.Text()
	}
	return set
}
