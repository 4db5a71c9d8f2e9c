package diagnose

import (
	"github.com/unstick-bot/unstick/diagnose/census"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Model returns the cluster indexed for placement. It holds the bound pods only if someone has asked for state.Pods.
func (f *Facts) Model() *fit.Model {
	type key struct{}
	return Memo(f, key{}, func() *fit.Model {
		switch {
		case f.sameCluster:
			return f.parent.Model().Twin()
		case f.parent != nil:
			return f.parent.Model().Fork(f.Cluster)
		}
		return fit.FromCensus(f.Cluster, f.Census())
	})
}

// Census is for a rule that would otherwise go through every pod.
func (f *Facts) Census() *census.Pods {
	type key struct{}
	return Memo(f.Actual(), key{}, func() *census.Pods { return census.Of(f.Cluster.Pods) })
}

// Suspects returns the pods that may be stuck, oldest first.
func (f *Facts) Suspects() []*state.Pod { return f.Census().Suspects }

// TerminatingPods returns the pods that are being deleted, by namespace and name.
func (f *Facts) TerminatingPods() []*state.Pod { return f.Census().Terminating }

// FailedPods returns the pods in phase Failed, by namespace and name.
func (f *Facts) FailedPods() []*state.Pod { return f.Census().Failed }

// TransferPods returns the pods that fill a volume, by namespace and name.
func (f *Facts) TransferPods() []*state.Pod { return f.Census().Transfers }

// PodsIn returns a namespace's pods, in no order.
func (f *Facts) PodsIn(namespace string) []*state.Pod { return f.Census().In(namespace) }

// PodsOn returns the pods that take room on a node, in no order.
func (f *Facts) PodsOn(node string) []*state.Pod { return f.Model().PodsOn(node) }
