package kustomize

import (
	"regexp"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/remediate/internal/source/field"
	"github.com/unstick-bot/unstick/remediate/internal/source/yamltree"
)

var keepsItsName = []string{"CustomResourceDefinition", "APIService", "Namespace"}

// rename sets namespaces, prefixes and suffixes. A namespace on a cluster-scoped object does no harm, since no target has one.
func (r *run) rename(k *yamltree.Node, objects []Object) {
	for i := range objects {
		object := &objects[i]
		if namespace := k.Text("namespace"); namespace != "" {
			object.rename("namespace", namespace)
		}
		if prefix, suffix := k.Text("namePrefix"), k.Text("nameSuffix"); prefix+suffix != "" && !slices.Contains(keepsItsName, object.Text("kind")) {
			r.lockReference(object.Ref().Name, k)
			object.rename("name", prefix+object.Ref().Name+suffix)
		}
	}
}

// label sets the labels and annotations of the objects themselves, by which patches may select them, and locks every copy of them.
func (r *run) label(k *yamltree.Node, objects []Object) {
	set := func(pairs *yamltree.Node, under string, alsoIn ...string) {
		for key, value := range pairs.Entries {
			r.lockKey(key, value, append(alsoIn, under))
			for i := range objects {
				objects[i].Node = objects[i].With(value, "metadata", under, key)
			}
		}
	}
	for _, entry := range k.Items("labels") {
		if entry.Text("includeSelectors") == "true" || entry.Get("fields") != nil {
			set(entry.Get("pairs"), "labels", "selector", "matchLabels")
		} else {
			set(entry.Get("pairs"), "labels")
		}
	}
	set(k.Get("commonLabels"), "labels", "selector", "matchLabels")
	set(k.Get("commonAnnotations"), "annotations")
}

var scalable = []string{"Deployment", "StatefulSet", "ReplicaSet", "ReplicationController"}

func (r *run) setReplicas(k *yamltree.Node, objects []Object) {
	for _, entry := range k.Items("replicas") {
		isNamed := func(n name) bool { return n.name == entry.Text("name") }
		for i, object := range objects {
			if slices.Contains(scalable, object.Text("kind")) && slices.ContainsFunc(object.names(), isNamed) {
				objects[i].Node = object.With(entry.Get("count"), "spec", "replicas")
			}
		}
	}
}

func (r *run) setImages(k *yamltree.Node, objects []Object) {
	for _, entry := range k.Items("images") {
		r.lockIfUnseen(entry)
		// kustomize takes the name as a regular expression.
		matches, err := regexp.Compile("^" + entry.Text("name") + `(:[\w.{}-]*)?(@sha256:[\w.{}-]*)?$`)
		if err != nil {
			r.lockKind("", "the images entry at "+entry.Place()+" has a name that is not valid")
			continue
		}
		for i, object := range objects {
			if object.Text("kind") != "CustomResourceDefinition" {
				objects[i].Node = withImages(object.Node, "", matches, entry)
			}
		}
	}
}

// withImages rewrites the matching image of each container, at any depth. under is the key of the nearest map above.
func withImages(node *yamltree.Node, under string, matches *regexp.Regexp, entry *yamltree.Node) *yamltree.Node {
	image := node.Get("image")
	if under == "image" { // An image volume has it one level down.
		image = node.Get("reference")
	}
	if (under == "containers" || under == "initContainers" || under == "image") && image.IsScalar() && matches.MatchString(image.Value) {
		rewritten := yamltree.NewString(field.ParseImage(image.Value).Overridden(entry).String())
		rewritten.File, rewritten.Image = entry.File, &yamltree.ImageOverride{Original: image, Entry: entry}
		return node.With(rewritten, node.Keys[slices.Index(node.Children, image)])
	}
	for i, child := range node.Children {
		if node.Kind == yamltree.Map {
			under = node.Keys[i]
		}
		if changed := withImages(child, under, matches, entry); changed != child {
			node = node.WithChildren(slices.Clone(node.Children))
			node.Children[i] = changed
		}
	}
	return node
}

// overridden returns a kustomization as Flux or Argo CD edits it before a build.
func overridden(k, overrides *yamltree.Node) *yamltree.Node {
	for key, value := range overrides.Entries {
		switch {
		case key == "images" || key == "replicas":
			entries := slices.Clone(k.Items(key))
			for _, entry := range value.Items() {
				if i := slices.IndexFunc(entries, func(old *yamltree.Node) bool { return old.Text("name") == entry.Text("name") }); i >= 0 {
					entries[i] = entry
				} else {
					entries = append(entries, entry)
				}
			}
			value = value.WithChildren(entries)
		case value.Is(yamltree.List):
			value = value.WithChildren(slices.Concat(k.Items(key), value.Items()))
		case strings.HasPrefix(key, "common"):
			for name, label := range k.Get(key).Entries {
				if value.Get(name) == nil {
					value = value.With(label, name)
				}
			}
		}
		k = k.With(value, key)
	}
	return k
}
