package diagnose

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Model returns the cluster indexed for placement. It holds the bound pods only if someone has asked for state.Pods.
func (f *Facts) Model() *fit.Model {
	type key struct{}
	return Memo(f, key{}, func() *fit.Model {
		if f.parent != nil {
			return f.parent.Model().Fork(f.Cluster)
		}
		return fit.New(f.Cluster)
	})
}

// notablePods holds the few pods that detectors start from.
type notablePods struct {
	// suspects are oldest first, and the others by namespace and name.
	suspects, terminating, failed, transfers []*state.Pod
}

// notablePods goes through the pods once for all detectors, since that is most of the cost of a large cluster.
func (f *Facts) notablePods() notablePods {
	type key struct{}
	return Memo(f.Actual(), key{}, func() (census notablePods) {
		notable := func(pod *state.Pod) bool { return pod.Object() != nil || pod.Terminating || pod.Transfer != nil }
		for _, pod := range f.Cluster.Pods.Where(notable) {
			if pod.Suspect != nil {
				census.suspects = append(census.suspects, pod)
			}
			if pod.Terminating {
				census.terminating = append(census.terminating, pod)
			}
			if pod.Phase == corev1.PodFailed {
				census.failed = append(census.failed, pod)
			}
			if pod.Transfer != nil {
				census.transfers = append(census.transfers, pod)
			}
		}
		slices.SortStableFunc(census.suspects, func(a, b *state.Pod) int { return a.Created.Compare(b.Created) })
		return census
	})
}

// Suspects returns the pods that may be stuck, oldest first.
func (f *Facts) Suspects() []*state.Pod { return f.notablePods().suspects }

// TerminatingPods returns the pods that are being deleted, by namespace and name.
func (f *Facts) TerminatingPods() []*state.Pod { return f.notablePods().terminating }

// FailedPods returns the pods in phase Failed, by namespace and name.
func (f *Facts) FailedPods() []*state.Pod { return f.notablePods().failed }

// TransferPods returns the pods that fill a volume, by namespace and name.
func (f *Facts) TransferPods() []*state.Pod { return f.notablePods().transfers }

// PodsIn returns a namespace's pods, in no order.
func (f *Facts) PodsIn(namespace string) []*state.Pod {
	type key struct{}
	return Memo(f.Actual(), key{}, func() map[string][]*state.Pod {
		byNamespace := map[string][]*state.Pod{}
		for name, pod := range f.Cluster.Pods {
			byNamespace[name.Namespace] = append(byNamespace[name.Namespace], pod)
		}
		return byNamespace
	})[namespace]
}

// PodsOn returns the pods that take room on a node, in no order.
func (f *Facts) PodsOn(node string) []*state.Pod { return f.Model().PodsOn(node) }
