package v1alpha1

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/k8s/state"
)

// StuckNamespaces returns the namespaces of what is stuck, sorted.
func (i *Incident) StuckNamespaces() []string {
	var names []string
	for _, routing := range i.Status.Routings {
		names = append(names, routing.Namespaces...)
	}
	for _, ref := range slices.Concat(i.Spec.Affected, i.Spec.Workloads) {
		names = append(names, namespaceOf(ref))
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" })
	if own := namespaceOf(i.Spec.Subject); len(names) == 0 && own != "" {
		return []string{own}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func namespaceOf(ref state.Ref) string {
	if ref.Kind == state.Namespaces.Name {
		return ref.Name
	}
	return ref.Namespace
}

// NamespacesColumn gives StuckNamespaces in a form that fits a table, such as "ml,shop,+3".
func (i *Incident) NamespacesColumn() string {
	const shown = 2
	names := i.StuckNamespaces()
	if len(names) > shown {
		names = append(names[:shown], fmt.Sprintf("+%d", len(names)-shown))
	}
	return strings.Join(names, ",")
}
