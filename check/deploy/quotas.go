package deploy

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/check/release"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/gke"
	"github.com/unstick-bot/unstick/diagnose/workload"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// checkQuotas finds what a ResourceQuota has no room for even once every old pod has gone. It returns the workloads that would lack pods.
func (c *checker) checkQuotas() (refused map[state.Ref]bool) {
	refused = map[state.Ref]bool{}
	for _, namespace := range c.Namespaces() {
		if ledger := workload.NewQuotaLedger(c.Facts, namespace); !ledger.IsEmpty() {
			q := quotaCheck{c, namespace, ledger, refused}
			q.addObjects()
			q.addPods()
		}
	}
	return refused
}

// criticalOnGKE finds a pod of a system PriorityClass, which GKE admits only under a quota for that class.
func (c *checker) criticalOnGKE(w *release.Workload) []diagnose.Finding {
	isOfGKE := func(node *corev1.Node) bool { return gke.PoolOf(node) != "" }
	if !strings.HasPrefix(w.Pod.Spec.PriorityClassName, "system-") || !slices.ContainsFunc(c.Facts.Model().Nodes(), isOfGKE) {
		return nil
	}
	return uncertain(workload.NewQuotaLedger(c.Facts, w.Namespace).LacksQuotaForClass(w.Ref, w.Pod),
		"That is how GKE sets up its API servers. Unstick cannot read the setting.")
}

// quotaCheck adds a release's objects in one namespace to the use of its quotas.
type quotaCheck struct {
	*checker
	namespace string
	ledger    *workload.QuotaLedger
	refused   map[state.Ref]bool
}

func (q quotaCheck) report(object state.Ref, findings []diagnose.Finding) {
	if len(findings) > 0 && !q.refused[object] {
		findings[0].Evidence = append(findings[0].Evidence, "The use includes what the release would have added and removed by then.")
		q.found.Add(symptomOf(object), findings...)
		q.refused[object] = isStuck(findings[0])
	}
}

func (q quotaCheck) addObjects() {
	for _, object := range q.Objects {
		countedElsewhere := object.Kind == state.Pods || object.Kind == state.PVCs
		if object.GetNamespace() == q.namespace && !countedElsewhere && q.isNew(object) {
			q.report(object.Ref(), q.ledger.AddObject(object.Ref(), resourceOf(object).String(), object.Object))
		}
	}
	for _, w := range q.Workloads {
		// Old ReplicaSets are removed only once the rollout has finished.
		if w.Namespace == q.namespace && w.Is(state.Deployments) && (w.Live == nil || w.ReplacesPods()) {
			q.report(w.Ref, q.ledger.AddObject(state.ReplicaSets.Ref(w.Namespace, w.Name+"-new"), "replicasets.apps", nil))
		}
	}
	for _, claim := range q.NewPVCs {
		if claim.Namespace == q.namespace {
			q.report(claim.From, q.ledger.AddPVC(claim.From, claim.PersistentVolumeClaim))
		}
	}
}

func (q quotaCheck) addPods() {
	workloads := slices.DeleteFunc(slices.Clone(q.Workloads), func(w *release.Workload) bool { return w.Namespace != q.namespace })
	runsToEnd := func(w *release.Workload) bool { return w.Is(state.Jobs) || w.Is(state.CronJobs) }
	before, added := q.ledger.Clone(), map[*release.Workload]int{}
	for _, w := range workloads {
		if !runsToEnd(w) {
			added[w] = q.removeOldPods(w)
		}
	}
	for _, w := range workloads {
		q.report(w.Ref, q.ledger.AddPods(w.Ref, w.Pod, added[w]))
		for _, source := range w.Pod.Spec.Volumes {
			isNew := w.Live == nil && source.Ephemeral != nil && source.Ephemeral.VolumeClaimTemplate != nil
			for i := 0; isNew && i < min(added[w], maxPodsMadeUp) && !q.refused[w.Ref]; i++ {
				q.report(w.Ref, q.ledger.AddPVC(w.Ref, ephemeralPVC(q.Facts, w, source)))
			}
		}
	}
	// A Job needs room for only one pod at a time.
	for _, w := range workloads {
		if !runsToEnd(w) || !w.AddsPods() {
			continue
		}
		findings := q.ledger.Clone().AddPods(w.Ref, w.Pod, 1)
		if w.Is(state.Jobs) && len(before.Clone().AddPods(w.Ref, w.Pod, 1)) == 0 {
			findings = uncertain(findings, text.Plain("It fits if it runs before the release's other pods are created."))
		}
		q.report(w.Ref, findings)
	}
}

// removeOldPods takes the pods that would go off the ledger, and returns how many would be created.
func (q quotaCheck) removeOldPods(w *release.Workload) int {
	wanted := int(w.Replicas)
	if w.Is(state.DaemonSets) {
		// How many nodes a new one gets is a matter of placement.
		wanted = int(cmp.Or(w.Live, &state.Workload{Desired: 1}).Desired)
	}
	live := q.Facts.Actual()
	old := slices.DeleteFunc(live.PodsOf([]state.Ref{w.Ref}), (*state.Pod).Finished)
	kept := min(wanted, len(old))
	if w.ReplacesPods() {
		kept = 0
	}
	slices.SortFunc(old, func(a, b *state.Pod) int { return cmp.Compare(a.Name, b.Name) })
	for _, pod := range old[kept:] {
		q.ledger.CountPods(workload.PodForQuota(live, pod), -1)
	}
	return wanted - kept
}
