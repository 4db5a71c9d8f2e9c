package drain

import (
	"cmp"
	"fmt"
	"slices"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/eviction"
	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// refusal explains why one PodDisruptionBudget keeps some pods from being evicted.
type refusal struct {
	// budget is the one to change.
	budget  *eviction.Budget
	details Details
	// why is a clause about the budget: "it needs 1 healthy pod, and there is only 1".
	why      text.Text
	evidence []text.Text
	advice   []diagnose.Advice
	// members are the pods that the budget selects and that have not ended, and workloads their owners.
	members   []*state.Pod
	workloads []state.Ref
}

// MembersOf returns the pods that the budget selects and that have not ended, by name. The result is shared.
func MembersOf(facts *diagnose.Facts, budget *eviction.Budget) []*state.Pod {
	type key struct{ budget *eviction.Budget }
	return diagnose.Memo(facts, key{budget}, func() []*state.Pod {
		pods := slices.Clone(facts.PodsIn(budget.Namespace))
		return sortByName(slices.DeleteFunc(pods, func(pod *state.Pod) bool { return pod.Finished() || !budget.Selects(pod) }))
	})
}

// budgetToChange picks, of several, the one that selects the most pods and then the newest.
func budgetToChange(facts *diagnose.Facts, verdict eviction.Verdict) *eviction.Budget {
	return slices.MaxFunc(verdict.Budgets, func(a, b *eviction.Budget) int {
		return cmp.Or(cmp.Compare(len(MembersOf(facts, a)), len(MembersOf(facts, b))),
			a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
}

// refusalOf takes verdicts that have the same refusal and the same budget to change.
func refusalOf(facts *diagnose.Facts, verdicts []eviction.Verdict) *refusal {
	first := verdicts[0]
	r := &refusal{budget: budgetToChange(facts, first)}
	r.members = MembersOf(facts, r.budget)
	for _, pod := range r.members {
		r.workloads = append(r.workloads, facts.WorkloadOf(pod))
	}
	r.workloads = diagnose.Distinct(r.workloads)
	for _, budget := range first.Budgets {
		r.details.PDBs = append(r.details.PDBs, budget.Ref())
	}
	r.details.Reason = Reason(first.Refusal)
	switch first.Refusal {
	case "":
		r.explainReplacement(facts)
	case eviction.SeveralBudgets:
		r.explainOverlap(facts, first)
	case eviction.NotCounted:
		r.explainUncounted(facts, first.Pod)
	case eviction.NotObserved:
		r.why = "the disruption controller has not acted on its latest spec"
		r.advice = []diagnose.Advice{{
			Text:    "Until it does, the budget allows no eviction. Check that kube-controller-manager runs and renews its lease:",
			Command: facts.Kubectl("describe", "lease", "kube-controller-manager", "-n", "kube-system"),
		}}
	default:
		r.explainCounts(facts, !slices.ContainsFunc(verdicts, func(v eviction.Verdict) bool { return v.Pod.Ready }))
	}
	return r
}

func (r *refusal) explainOverlap(facts *diagnose.Facts, verdict eviction.Verdict) {
	others := slices.DeleteFunc(slices.Clone(verdict.Budgets), func(b *eviction.Budget) bool { return b == r.budget })
	// Another budget with the same pods makes this one needless.
	duplicate := slices.IndexFunc(others, func(b *eviction.Budget) bool { return slices.Equal(MembersOf(facts, b), r.members) })
	other := others[max(0, duplicate)]
	r.why = text.Sprintf("PDB %s selects the same pod, and a pod with two can never be evicted", text.Of(other.Namespace, other.Name))
	r.evidence = []text.Text{BlockedEviction{verdict}.Evidence()}
	if other.Refusal() == eviction.NoneToSpare {
		r.evidence = append(r.evidence, text.Sprintf("By itself %s would refuse too: it has %d healthy and needs %d.",
			other.Ref(), other.Status.CurrentHealthy, other.Status.DesiredHealthy))
	}
	r.advice = []diagnose.Advice{{
		Text:    text.Sprintf("More replicas would not help. Narrow its selector, so that it leaves out the pods of %s:", other.Ref()),
		Command: facts.KubectlOn("edit", r.budget.Ref()),
	}}
	if duplicate >= 0 && len(r.budget.OwnerReferences) == 0 && facts.HasAll(state.Pods) {
		r.advice[0] = diagnose.Advice{
			Text:    text.Sprintf("More replicas would not help. %s protects the same pods, so delete this one:", other.Ref()),
			Command: facts.KubectlOn("delete", r.budget.Ref()),
		}
	}
}

func (r *refusal) explainUncounted(facts *diagnose.Facts, pod *state.Pod) {
	switch {
	case r.budget.Setting() == "":
		r.why = "it sets neither minAvailable nor maxUnavailable, and so allows no eviction"
	case pod.Owner == (state.Ref{}):
		r.why = text.Sprintf("%s needs a replica count, and the pod has no controller", r.budget.Setting())
	case len(r.workloads) == 1 && !r.scalable():
		r.why = text.Sprintf("%s needs a replica count, and %s gives none", r.budget.Setting(), shortName(r.workloads[0]))
	default:
		r.why = text.Sprintf("%s needs a replica count, and the controller finds none for its pods", r.budget.Setting())
	}
	r.evidence = []text.Text{diagnose.Quote("Disruption controller", r.budget.Condition().Message)}
	r.advice = r.relaxAdvice(facts, false)
}

// explainCounts is for a budget that has no healthy pod to spare.
func (r *refusal) explainCounts(facts *diagnose.Facts, onlyUnreadyPods bool) {
	status, replicas := r.budget.Status, r.replicas(facts)
	r.details.Counts = r.counts(replicas)
	needs := text.Count(int(status.DesiredHealthy), "healthy pod")
	switch {
	case onlyUnreadyPods:
		r.details.Reason = PodUnready
		r.why = text.Sprintf("it has %d healthy and needs %d, so it holds even a pod that is not ready", status.CurrentHealthy, status.DesiredHealthy)
		r.advice = r.alwaysAllowAdvice(facts)
	case r.budget.Allows(replicas, replicas) > 0:
		r.details.Reason = ReplicasUnhealthy
		r.why = text.Sprintf("it needs %s to stay, and only %d of %d are healthy", needs, status.CurrentHealthy, replicas)
		r.advice = []diagnose.Advice{r.unhealthyReplicaAdvice(facts)}
	default:
		r.details.Reason = TooStrict
		owner := text.Text("it selects")
		if len(r.workloads) == 1 && r.scalable() {
			owner = shortName(r.workloads[0]) + " has"
		}
		r.why = text.Sprintf("it needs %s to stay, and %s only %d", needs, owner, replicas)
		if _, helps := r.budget.ReplicasToAdd(replicas, replicas); !helps {
			r.why = text.Sprintf("with %s it never lets a ready pod go", cmp.Or(r.budget.Setting(), "its setting"))
		}
		r.advice = slices.Concat(r.scaleUpAdvice(facts), r.relaxAdvice(facts, r.scalable()))
	}
	r.evidence = []text.Text{r.countsEvidence(replicas)}
}

func (r *refusal) counts(replicas int32) *Counts {
	status := r.budget.Status
	return &Counts{Setting: r.budget.Setting(), Replicas: replicas, Healthy: status.CurrentHealthy, Needed: status.DesiredHealthy}
}

// countsEvidence is "" for a budget that has no setting.
func (r *refusal) countsEvidence(replicas int32) text.Text {
	setting, status := r.budget.Setting(), r.budget.Status
	if setting == "" {
		return ""
	}
	return text.Sprintf("With %s and %s, %d must stay healthy. Healthy now: %d. Evictions allowed: %d.",
		setting, text.Count(int(replicas), "replica"), status.DesiredHealthy, status.CurrentHealthy, status.DisruptionsAllowed)
}

// replicas counts the pods that the budget should have. Under a plain minAvailable its status counts only those that exist.
func (r *refusal) replicas(facts *diagnose.Facts) int32 {
	existing := max(r.budget.Status.ExpectedPods, r.budget.Status.CurrentHealthy)
	if facts.Cluster.Coverage(state.Pods).Completeness != state.Complete && r.podsSeen(facts) < existing {
		return existing
	}
	var wanted int32
	for _, ref := range r.workloads {
		workload := facts.Cluster.Workload(ref)
		if workload == nil || !r.selectsAllOf(facts, ref) {
			return existing
		}
		wanted += workload.Desired
	}
	return max(wanted, r.budget.Status.CurrentHealthy)
}

// podsSeen counts the selected pods as the controller does, with those that have ended.
func (r *refusal) podsSeen(facts *diagnose.Facts) (count int32) {
	for _, pod := range facts.PodsIn(r.budget.Namespace) {
		if r.budget.Selects(pod) {
			count++
		}
	}
	return count
}

// selectsAllOf is false for a budget of some of a workload's pods, such as a database's primary.
func (r *refusal) selectsAllOf(facts *diagnose.Facts, workload state.Ref) bool {
	return !slices.ContainsFunc(facts.PodsIn(workload.Namespace), func(pod *state.Pod) bool {
		return !pod.Finished() && !r.budget.Selects(pod) && facts.WorkloadOf(pod) == workload
	})
}

// scalable reports whether the disruption controller can read how many replicas each member's controller wants.
func (r *refusal) scalable() bool {
	return !slices.ContainsFunc(r.members, func(pod *state.Pod) bool {
		return !pod.Owner.Is(state.ReplicaSets) && !pod.Owner.Is(state.StatefulSets) && pod.Owner.Kind != "ReplicationController"
	})
}

// shortName names an object in a sentence that has already given its namespace.
func shortName(object state.Ref) text.Text {
	return text.Sprintf("%s %s", object.Noun(), text.Of(object.Namespace, object.Name))
}

// operatorResource returns the custom resource through which an operator manages the budget, or the zero Ref.
func (r *refusal) operatorResource() (resource state.Ref) {
	// Argo's Rollout is a custom resource that stands in for a Deployment.
	if i := slices.IndexFunc(r.workloads, func(w state.Ref) bool { return w.Group != "" && w.Kind != "Rollout" }); i >= 0 {
		resource = r.workloads[i]
	}
	if owner := metav1.GetControllerOfNoCopy(r.budget); owner != nil {
		if group := state.CustomGroup(owner.APIVersion); group != "" {
			resource = state.Ref{Group: group, Kind: owner.Kind, Namespace: r.budget.Namespace, Name: owner.Name}
		}
	}
	return resource
}

// operatorAdvice is for a budget that an operator manages. It would undo an edit, and may be protecting the last copy of some data.
func (r *refusal) operatorAdvice(facts *diagnose.Facts) []diagnose.Advice {
	resource := r.operatorResource()
	if resource == (state.Ref{}) {
		return nil
	}
	if resource.Group == "longhorn.io" {
		return []diagnose.Advice{{
			Text: "Longhorn keeps this budget while a volume is attached to the node, or has its last healthy replica there. Deleting the budget " +
				"may lose that data. Detach the volume, or give it a replica on another node. See the volumes and their replicas:",
			Command: facts.Kubectl("get", "volumes.longhorn.io,replicas.longhorn.io", "-n", resource.Namespace).In(resource.Namespace),
		}}
	}
	return []diagnose.Advice{{
		Text: text.Sprintf("An operator runs this through %s. It would undo an edit of the budget, which may guard the last copy of "+
			"some data. Add a replica or set the budget there, and see what it waits for:", resource),
		Command: facts.KubectlOn("describe", resource),
	}}
}

// relaxAdvice gives the smallest change of the budget that lets one pod go. byScale is set where maxUnavailable can be counted.
func (r *refusal) relaxAdvice(facts *diagnose.Facts, byScale bool) []diagnose.Advice {
	if advice := r.operatorAdvice(facts); advice != nil {
		return advice
	}
	healthy := r.budget.Status.CurrentHealthy
	if r.details.Reason == NotCounted {
		healthy = int32(len(slices.DeleteFunc(slices.Clone(r.members), func(pod *state.Pod) bool { return !pod.Ready || pod.Terminating })))
	}
	if healthy == 0 {
		// With no healthy pod, no setting of the budget allows an eviction.
		return r.alwaysAllowAdvice(facts)
	}
	patch := fmt.Sprintf(`{"spec":{"maxUnavailable":null,"minAvailable":%d}}`, healthy-1)
	least, most := manifest.Number(healthy-1), manifest.Value{}
	if byScale && healthy >= max(r.details.Counts.Replicas, r.budget.Status.ExpectedPods) && r.selectsWholeWorkloads(facts) {
		patch = `{"spec":{"minAvailable":null,"maxUnavailable":1}}`
		least, most = manifest.Value{}, manifest.Value{Literal: "1"}
	}
	words := text.Text("let the budget spare one pod:")
	switch {
	case slices.ContainsFunc(r.members, func(pod *state.Pod) bool { return pod.Owner == (state.Ref{}) }):
		words = "if it may be lost (nothing replaces a pod that has no controller), " + words
	case healthy == 1:
		words = "if it may be down until its pod has started elsewhere, " + words
	}
	if r.details.Scale != nil {
		words = "or " + words
	}
	return []diagnose.Advice{{
		Text: text.Capitalize(words), Command: facts.KubectlOn("patch", r.budget.Ref(), "--type=merge", "-p", patch),
		Patch: facts.PatchOf(state.PDBs, r.budget.PodDisruptionBudget,
			manifest.Edit{Path: manifest.Field("spec.minAvailable"), Before: manifest.IntOrString(r.budget.Spec.MinAvailable), After: least},
			manifest.Edit{Path: manifest.Field("spec.maxUnavailable"), Before: manifest.IntOrString(r.budget.Spec.MaxUnavailable), After: most}),
	}}
}

func (r *refusal) selectsWholeWorkloads(facts *diagnose.Facts) bool {
	return !slices.ContainsFunc(r.workloads, func(workload state.Ref) bool { return !r.selectsAllOf(facts, workload) })
}

func (r *refusal) alwaysAllowAdvice(facts *diagnose.Facts) []diagnose.Advice {
	if advice := r.operatorAdvice(facts); advice != nil {
		return advice
	}
	return []diagnose.Advice{{
		Text:    "Let the budget release pods that are not ready. It goes on protecting those that are:",
		Command: facts.KubectlOn("patch", r.budget.Ref(), "--type=merge", "-p", `{"spec":{"unhealthyPodEvictionPolicy":"AlwaysAllow"}}`),
		Patch: facts.PatchOf(state.PDBs, r.budget.PodDisruptionBudget, manifest.SetText(manifest.Field("spec.unhealthyPodEvictionPolicy"),
			string(ptr.Deref(r.budget.Spec.UnhealthyPodEvictionPolicy, "")), string(policyv1.AlwaysAllow))),
	}}
}

func (r *refusal) unhealthyReplicaAdvice(facts *diagnose.Facts) diagnose.Advice {
	const lead = "The drain goes on once another replica is healthy. "
	if i := slices.IndexFunc(r.members, func(pod *state.Pod) bool { return !pod.Ready || pod.Terminating }); i >= 0 {
		return diagnose.Advice{Text: lead + "See why this one is not:", Command: facts.KubectlOn("describe", r.members[i].Ref())}
	}
	return diagnose.Advice{Text: lead + "See why one is missing:", Command: facts.KubectlOn("describe", r.workloads[0])}
}

// scaleUpAdvice is for the one Deployment behind the budget, where its next pod could run beside the others.
// It never scales a StatefulSet, whose replicas may form a quorum or hold shards.
func (r *refusal) scaleUpAdvice(facts *diagnose.Facts) []diagnose.Advice {
	if len(r.workloads) != 1 || len(r.budget.OwnerReferences) > 0 {
		return nil
	}
	ref, counts := r.workloads[0], r.details.Counts
	more, helps := r.budget.ReplicasToAdd(counts.Healthy, counts.Replicas)
	workload := facts.Cluster.Workload(ref)
	switch {
	case helps && ref.Is(state.StatefulSets):
		r.details.WhyNoScale = text.Sprintf("the replicas of %s may form a quorum or hold shards", ref)
		return nil
	case !helps || !ref.Is(state.Deployments) || workload == nil || workload.Owner != (state.Ref{}) || !r.selectsAllOf(facts, ref):
		return nil
	case !sharesVolumes(facts, r.members[0]): // guard: no replica on a ReadWriteOnce PVC
		r.details.WhyNoScale = text.Sprintf("%s mounts a PVC that is not known to be usable from two nodes at once", ref)
		return nil
	}
	scale := &Scale{Workload: ref, From: workload.Desired, To: workload.Desired + more}
	r.details.Scale = scale
	words := text.Sprintf("If %s can run %d replicas, add %d until the drain is over.", shortName(ref), scale.To, more)
	if !hasSchedulableNode(facts) {
		words += " No other node takes pods now, so add one too."
	}
	if hpa := AutoscalerOf(facts, ref); hpa != nil {
		most := max(scale.To, hpa.Spec.MaxReplicas)
		patch := fmt.Sprintf(`{"spec":{"minReplicas":%d,"maxReplicas":%d}}`, scale.To, most)
		return []diagnose.Advice{{
			Text:    words + " Its autoscaler would undo kubectl scale, so raise that one's minimum:",
			Command: facts.KubectlOn("patch", state.HPAs.RefTo(hpa), "--type=merge", "-p", patch),
			Patch: facts.PatchOf(state.HPAs, hpa,
				manifest.SetNumber(manifest.Field("spec.minReplicas"), ptr.Deref(hpa.Spec.MinReplicas, 1), scale.To),
				manifest.SetNumber(manifest.Field("spec.maxReplicas"), hpa.Spec.MaxReplicas, most)),
		}}
	}
	return []diagnose.Advice{{Text: words.TrimSuffix(".") + ":", Command: facts.KubectlOn("scale", ref, fmt.Sprintf("--replicas=%d", scale.To))}}
}

// AutoscalerOf returns the HorizontalPodAutoscaler that scales the workload, or nil. KEDA makes one for each ScaledObject.
func AutoscalerOf(facts *diagnose.Facts, workload state.Ref) *autoscalingv2.HorizontalPodAutoscaler {
	if !facts.HasIfReadable(state.HPAs) {
		return nil
	}
	for _, hpa := range diagnose.InNamespace(facts, state.HPAs, facts.Cluster.HPAs, workload.Namespace) {
		if target := hpa.Spec.ScaleTargetRef; target.Kind == workload.Kind && target.Name == workload.Name {
			return hpa
		}
	}
	return nil
}

// sharesVolumes reports whether a replica on another node could mount the pod's PVCs too.
func sharesVolumes(facts *diagnose.Facts, pod *state.Pod) bool {
	return len(pod.PVCs) == 0 || facts.Has(state.PVCs) && !slices.ContainsFunc(pod.PVCs, func(name string) bool {
		pvc := facts.Cluster.PVCs.Get(pod.Namespace, name)
		if pvc == nil {
			return true
		}
		ephemeral, modes := metav1.IsControlledBy(pvc, &metav1.ObjectMeta{UID: pod.UID}), pvc.Spec.AccessModes
		// A disk that also lists ReadWriteOnce may be attached for writing, and then to one node only.
		onlyRead := slices.Equal(modes, []corev1.PersistentVolumeAccessMode{corev1.ReadOnlyMany})
		return !ephemeral && !onlyRead && !slices.Contains(modes, corev1.ReadWriteMany)
	})
}

func hasSchedulableNode(facts *diagnose.Facts) bool {
	type key struct{}
	return diagnose.Memo(facts, key{}, func() bool {
		for _, node := range facts.Cluster.Nodes {
			if state.IsReady(node) && !IsMarked(node) {
				return true
			}
		}
		return facts.Cluster.Coverage(state.Nodes).Completeness != state.Complete
	})
}
