package state

import (
	"maps"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/k8s/state/intern"
)

// shareIfEqual replaces a value with an equal one that is already in memory, so that the first can be freed.
func shareIfEqual[T any](value *T, held T) {
	if reflect.DeepEqual(*value, held) {
		*value = held
	}
}

// shareWithReplica makes a scrubbed pod share the memory of the fields that it has in common with another.
func shareWithReplica(pod, other *corev1.Pod) {
	shareIfEqual(&pod.Labels, other.Labels)
	shareIfEqual(&pod.OwnerReferences, other.OwnerReferences)
	shareIfEqual(&pod.Spec.Containers, other.Spec.Containers)
	shareIfEqual(&pod.Spec.InitContainers, other.Spec.InitContainers)
	shareIfEqual(&pod.Spec.Tolerations, other.Spec.Tolerations)
	shareIfEqual(&pod.Spec.Affinity, other.Spec.Affinity)
	shareIfEqual(&pod.Spec.SecurityContext, other.Spec.SecurityContext)
	for i := range min(len(pod.Spec.Volumes), len(other.Spec.Volumes)) {
		shareIfEqual(&pod.Spec.Volumes[i].Projected, other.Spec.Volumes[i].Projected)
	}
}

// names interns node names. That saves memory, and a cache miss for each pod in each diagnosis.
type names map[string]string

func (known *names) share(name []byte) string {
	shared, held := (*known)[string(name)]
	if !held {
		if *known == nil || len(*known) >= maxInterned {
			*known = names{}
		}
		shared = string(name)
		(*known)[shared] = shared
	}
	return shared
}

// footprints remembers the latest footprint of each owner, for its next pod to share.
type footprints map[Ref]*Footprint

// Owners and nodes come and go. Clearing the map when it is full costs one extra copy each.
const maxInterned = 20_000

func (known *footprints) share(next *Footprint) *Footprint {
	if next.Owner == (Ref{}) {
		return next
	}
	if last := (*known)[next.Owner]; last != nil && last.equal(next) {
		return last
	}
	if *known == nil || len(*known) >= maxInterned {
		*known = footprints{}
	}
	next.Labels, next.Requests, next.Constraints = intern.Labels(next.Labels), intern.Amounts(next.Requests), intern.String(next.Constraints)
	intern.Strings(&next.Namespace, &next.Owner.Namespace, &next.Owner.Kind)
	(*known)[next.Owner] = next
	return next
}

func (f *Footprint) equal(other *Footprint) bool {
	return maps.Equal(f.Labels, other.Labels) && maps.Equal(f.Requests, other.Requests) && f.Protection == other.Protection &&
		slices.Equal(f.HostPorts, other.HostPorts) && slices.Equal(f.PVCs, other.PVCs) && ptr.Equal(f.VMOverhead, other.VMOverhead) &&
		f.Constraints == other.Constraints &&
		(len(f.AntiAffinity)+len(other.AntiAffinity) == 0 || reflect.DeepEqual(f.AntiAffinity, other.AntiAffinity))
}
