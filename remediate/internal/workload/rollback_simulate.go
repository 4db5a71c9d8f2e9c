package workload

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/admission"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/rollout"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/diagnose/startup"
	health "github.com/unstick-bot/unstick/diagnose/workload"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// templateOfRevision returns the scrubbed template of a Deployment's ReplicaSet, whose name ends in the hash that labels its pods.
func templateOfRevision(set *state.Workload) *corev1.PodTemplateSpec {
	template := set.Packed.Unpack(set.Settings)
	hash := set.Name[strings.LastIndex(set.Name, "-")+1:]
	template.Labels = labels.Merge(template.Labels, labels.Set{appsv1.DefaultDeploymentUniqueLabelKey: hash})
	return template
}

// whyPodsCouldNotRun says in a clause why the previous revision could not have all its pods now, or returns "".
// What a pod needs in order to start is checked even while the revision serves, since any of its pods may be replaced.
func (r *rollback) whyPodsCouldNotRun(finding *diagnose.Finding) text.Text {
	if lack := whatIsMissing(r.facts, r.Deployment.Ref, r.to); lack != "" {
		return text.Sprintf("its pods could not start now, since %s", lack)
	}
	needed, leaving := int(r.Deployment.Desired)-r.servingUnseen(), []*state.Pod(nil)
	for _, set := range rollout.ReplicaSetsOf(r.facts, r.Deployment.Ref) {
		for _, pod := range slices.DeleteFunc(r.podsOf(set), (*state.Pod).Finished) {
			if set == r.Previous && pod.Node != "" && !pod.Terminating {
				needed--
			} else {
				leaving = append(leaving, pod)
			}
		}
	}
	if needed <= 0 {
		return ""
	}
	_, missesObject := finding.Details.(*admission.MissingDetails)
	_, isPodSecurity := finding.Details.(*admission.SecurityDetails)
	if finding.Cause == admission.Denied && !missesObject && !isPodSecurity {
		return text.Sprintf("it lacks %s, and Unstick cannot tell whether admission would refuse its pods too", text.Count(needed, "pod"))
	}
	if obstacle := r.whyNoRoom(needed, leaving); obstacle != "" {
		return text.Sprintf("it lacks %s, and %s", text.Count(needed, "pod"), obstacle)
	}
	// The controller stops the pods that are not ready at once, and the others only as far as maxUnavailable lets it.
	unready := slices.DeleteFunc(slices.Clone(leaving), health.IsServing)
	if available := r.Deployment.Ready; len(unready) < len(leaving) && available <= r.Deployment.Desired-r.Deployment.Rollout.MaxUnavailable {
		if obstacle := r.whyNoRoom(1, unready); obstacle != "" {
			return text.Sprintf("maxUnavailable lets no ready pod stop before one of its own is ready, and until then %s", obstacle)
		}
	}
	return ""
}

// whatIsMissing says in a clause what a pod of the template would lack, or why it would be refused, or returns "".
func whatIsMissing(facts *diagnose.Facts, owner state.Ref, template *corev1.PodTemplateSpec) text.Text {
	if name := startup.ConfigRequiredBy(&template.Spec).MissingConfigMap(facts, owner.Namespace); name != "" {
		return text.Sprintf("%s does not exist", state.ConfigMaps.Ref(owner.Namespace, name))
	}
	for _, volume := range template.Spec.Volumes {
		if volume.PersistentVolumeClaim == nil {
			continue
		}
		ref := state.PVCs.Ref(owner.Namespace, volume.PersistentVolumeClaim.ClaimName)
		switch claim := facts.Cluster.PVCs.Get(ref.Namespace, ref.Name); {
		case claim == nil && facts.IsMissing(state.PVCs, diagnose.NoHint):
			return text.Sprintf("%s does not exist", ref)
		case claim != nil && claim.DeletionTimestamp != nil:
			return text.Sprintf("%s is being deleted", ref)
		}
	}
	return admission.WhyRefused(facts, owner, template)
}

// whyNoRoom says in a clause why the quotas or the nodes would not take so many pods of the previous revision, once others have gone.
func (r *rollback) whyNoRoom(count int, gone []*state.Pod) text.Text {
	counts := map[state.Ref]int{}
	for _, pod := range gone {
		counts[pod.Owner]++
	}
	var freed []health.Replicas
	for _, owner := range slices.SortedFunc(maps.Keys(counts), state.Ref.Compare) {
		if set := r.facts.Cluster.Workload(owner); set != nil && set.Packed != nil {
			freed = append(freed, health.Replicas{Template: templateOfRevision(set), Count: counts[owner]})
		}
	}
	wanted := health.Replicas{Template: r.to, Count: count}
	return cmp.Or(wanted.OverQuota(r.facts, r.namespace, freed), r.whyNoNode(wanted, gone))
}

// maxSimulatedPods bounds the time that one finding takes, since each pod is tried on every node.
const maxSimulatedPods = 1000

func (r *rollback) whyNoNode(wanted health.Replicas, gone []*state.Pod) text.Text {
	pod := wanted.Pod(r.facts, r.namespace)
	switch {
	case len(pod.Spec.ResourceClaims) > 0 || len(pod.Spec.SchedulingGates) > 0:
		return "Unstick does not simulate its ResourceClaims or scheduling gates"
	case wanted.Count > maxSimulatedPods:
		return text.Sprintf("Unstick simulates at most %d", maxSimulatedPods)
	case !r.facts.Has(state.Nodes):
		return "" // The gap keeps the fix from running.
	}
	seesVolumes := len(footprintOfTemplate(r.to).PVCs) == 0 || r.facts.Has(state.PVCs, state.PVs)
	// An ephemeral volume gets a new PVC with each pod.
	pod.Spec.Volumes = slices.DeleteFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool { return volume.Ephemeral != nil || !seesVolumes })
	scheduling.PodInfoOf(r.facts, &state.Pod{Footprint: state.FootprintOf(pod), Suspect: pod}) // This asks for all that placement reads.

	model := r.facts.Model().Without(gone...)
	for placed := range wanted.Count {
		info := model.PodInfo(pod)
		if len(info.Unready) > 0 {
			return text.Sprintf("%s is not bound", state.PVCs.Ref(r.namespace, info.Unready[0]))
		}
		node, obstacle := r.nodeFor(info)
		if node == nil {
			return text.Sprintf("%d would get a node: %s", placed, text.Shorten(obstacle, diagnose.MaxEvidence))
		}
		model.Place(info, node)
	}
	return ""
}

// nodeFor returns a node that takes the pod, or else says what keeps it off the closest.
func (r *rollback) nodeFor(info *fit.PodInfo) (*corev1.Node, text.Text) {
	var node *corev1.Node
	if pinned := info.Pod.Spec.NodeName; pinned != "" {
		node = r.facts.Cluster.Nodes.Named(pinned)
	} else if nodes := info.Filter(); len(nodes) > 0 {
		node = nodes.Closest().First
	}
	switch {
	case node == nil:
		return nil, "there is none for it"
	case info.Obstacles(node) != 0:
		return nil, text.Sprintf("%s comes closest, but %s", node.Name, scheduling.DescribeObstacles(info, node))
	}
	return node, ""
}
