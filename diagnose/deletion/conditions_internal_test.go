package deletion

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
)

const (
	discoveryFailed = `Discovery failed for some groups, 2 failing: unable to retrieve the complete list of server APIs: ` +
		`custom.metrics.k8s.io/v1beta1: the server is currently unable to handle the request, metrics.k8s.io/v1beta1: stale GroupVersion discovery: metrics.k8s.io/v1beta1`
	resourcesRemain  = `Some resources are remaining: certificates.cert-manager.io has 3 resource instances, pods. has 1 resource instances`
	finalizersRemain = `Some content in the namespace has finalizers remaining: foregroundDeletion in 1 resource instances, example.com/a in 3 resource instances`
	onlyFinalizers   = `Failed to delete all resource types, 1 remaining: unexpected items still remain in namespace: shop for gvr: /v1, Resource=pods`
)

func reporting(discovery, content, resources, finalizers string) conditions {
	return readConditions([]corev1.NamespaceCondition{
		{Type: corev1.NamespaceDeletionDiscoveryFailure, Status: corev1.ConditionTrue, Message: discovery},
		{Type: corev1.NamespaceDeletionContentFailure, Status: corev1.ConditionTrue, Message: content},
		{Type: corev1.NamespaceContentRemaining, Status: corev1.ConditionTrue, Message: resources},
		{Type: corev1.NamespaceFinalizersRemaining, Status: corev1.ConditionTrue, Message: finalizers},
	})
}

func TestTheNamespaceControllersConditionsAreRead(t *testing.T) {
	want := conditions{
		discovery: discoveryFailed, left: []string{resourcesRemain, finalizersRemain},
		groups:     []string{"custom.metrics.k8s.io/v1beta1", "metrics.k8s.io/v1beta1"},
		resources:  []Remaining{{"certificates.cert-manager.io", 3}, {"pods", 1}},
		finalizers: []string{"foregroundDeletion", "example.com/a"},
	}
	got := reporting(discoveryFailed, onlyFinalizers, resourcesRemain, finalizersRemain)
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(conditions{})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// What is read goes into commands, where it must not pass for a flag or for several words.
func FuzzConditionsGiveOnlyNames(f *testing.F) {
	for _, seed := range []string{discoveryFailed, resourcesRemain, finalizersRemain, onlyFinalizers, "x: --all has 1 resource instances"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, said string) {
		c := reporting(said, said, said, said)
		names := append(c.groups, c.finalizers...)
		for _, resource := range c.resources {
			names = append(names, resource.Name)
		}
		for _, name := range names {
			if name == "" || name[0] == '-' || strings.ContainsAny(name, " ,'\"$;\n") {
				t.Errorf("read the name %q", name)
			}
		}
	})
}
