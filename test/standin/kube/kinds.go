package kube

import (
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
)

// clusterScoped lists the common built-in resources that have no namespace; the scheme does not record scope.
var clusterScoped = []string{
	"nodes", "namespaces", "persistentvolumes", "storageclasses", "volumeattachments", "csinodes", "csidrivers",
	"priorityclasses", "runtimeclasses", "ingressclasses", "clusterroles", "clusterrolebindings", "deviceclasses", "resourceslices",
}

// builtInKinds gives the kind of each resource that client-go knows.
type builtInKinds map[schema.GroupVersionResource]string

func newBuiltInKinds() builtInKinds {
	kinds := builtInKinds{}
	for kind := range scheme.Scheme.AllKnownTypes() {
		resource, _ := meta.UnsafeGuessKindToResource(kind)
		kinds[resource] = kind.Kind
	}
	return kinds
}

func (b builtInKinds) has(resource schema.GroupVersionResource) bool { return b[resource] != "" }

func (b builtInKinds) namespaced(resource schema.GroupVersionResource) bool {
	return b.has(resource) && !slices.Contains(clusterScoped, resource.Resource)
}

// kindOf names a resource's kind. An empty list needs one too, so for a custom
// resource that never held an object it is a guess: "incidents" gives "Incident".
func (s *Server) kindOf(resource schema.GroupVersionResource) string {
	if s.kinds.has(resource) {
		return s.kinds[resource]
	}
	if kind := s.store.kindSeen(resource); kind != "" {
		return kind
	}
	return cases.Title(language.Und).String(strings.TrimSuffix(resource.Resource, "s"))
}
