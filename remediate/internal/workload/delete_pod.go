package workload

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/deletion"
	"github.com/unstick-bot/unstick/diagnose/drain"
	"github.com/unstick-bot/unstick/diagnose/nodehealth"
	"github.com/unstick-bot/unstick/diagnose/readiness"
	"github.com/unstick-bot/unstick/diagnose/resize"
	"github.com/unstick-bot/unstick/diagnose/rollout"
	"github.com/unstick-bot/unstick/diagnose/startup"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/action"
	"github.com/unstick-bot/unstick/remediate/internal/placement"
)

// DeletePod deletes one stuck pod whose replacement would differ, or would get another node.
type DeletePod struct{}

type deletePodParams struct {
	action.ParamsMarker
	Pod string `json:"pod"`
}

// restartCauses are those for which people try deleting the pod, and so want to read why that is not offered.
var restartCauses = []diagnose.Cause{startup.CrashLoop, startup.ImagePull, readiness.NotReady}

func (DeletePod) Traits() action.Traits {
	traits := deletionTraits("delete-pod")
	traits.MayAuto = true
	return traits
}

func (DeletePod) Propose(facts *diagnose.Facts, finding *diagnose.Finding, _ action.Limits) action.Proposal {
	// A deletion helps only one team, so a shared finding gets none. This is called again for each team's part of it.
	if finding.Shared() {
		return action.Proposal{}
	}
	pods := affectedPods(facts, finding)
	if why := neverDeletedFor(finding, pods); why != "" {
		return action.Withhold("No pod is to be deleted: %s.", why)
	}
	return firstFix(facts, pods, func(pod *state.Pod) action.Proposal {
		// Most findings have nothing to do with how a pod was made, and cost no more than this.
		switch {
		case mayDiffer(facts, pod, finding):
			return proposePodDeletion(facts, pod, finding.Cause)
		case !slices.Contains(restartCauses, finding.Cause) || pod.Owner == (state.Ref{}):
			return action.Proposal{}
		case !pod.Owner.Is(state.ReplicaSets) && rollout.IsOutdated(facts, pod):
			return action.Withhold("No pod is to be deleted: nothing shows that its replacement would do better.")
		}
		return action.Withhold("No pod is to be deleted: its replacement would be the same.")
	})
}

// neverDeletedFor answers the findings whose advice is to delete a pod that Unstick never would.
func neverDeletedFor(finding *diagnose.Finding, pods []*state.Pod) text.Text {
	switch details := finding.Details.(type) {
	case *resize.Details:
		if details.Step == resize.Filesystem {
			return "the one that mounts the volume is in service, and Unstick deletes no ready pod"
		}
	case *drain.Details:
		if details.Reason == drain.PodUnready {
			return "that would go around its PodDisruptionBudget"
		}
	case *deletion.Details:
		if details.Object.Is(state.PVCs) && len(details.UsedBy) > 0 && details.Job == nil {
			return "no replacement could use the PVC, and its data may go with it"
		}
	}
	terminating := slices.ContainsFunc(pods, func(pod *state.Pod) bool { return pod.Terminating })
	if terminating && (finding.Cause == deletion.Stuck || finding.Cause == nodehealth.NotReady) {
		return "it has been deleted already, and Unstick never forces a deletion"
	}
	return ""
}

// proposePodDeletion judges a pod by its own findings of the cause. With no cause, it takes any.
func proposePodDeletion(facts *diagnose.Facts, pod *state.Pod, cause diagnose.Cause) action.Proposal {
	withhold := func(why text.Text) action.Proposal {
		return action.Withhold("%s is not to be deleted: %s.", text.Capitalize(pod.Ref().Text()), why.In(pod.Namespace))
	}
	facts.Has(state.Pods, state.ReplicaSets, state.StatefulSets, state.DaemonSets)
	if why := whyNotReplaced(facts, pod); why != "" {
		return withhold(why)
	}
	if held := deletedPVCsOf(facts, pod); len(held) > 0 { // guard: no pod that holds a deleted PVC
		return withhold(wouldLose(held[0]))
	}
	next := placement.ReplacementOf(facts, pod)
	if next == nil {
		return withhold("its controller's template is not known")
	}
	change := differenceOf(facts, pod, next, cause)
	if change.how == "" { // guard: a replacement that differs
		return withhold(cmp.Or(change.why, "its replacement would be the same"))
	}
	workload := facts.WorkloadOf(pod)
	where, obstacle := simulateStart(facts, pod.Owner, next, change.fault, pod)
	if obstacle != "" { // guard: a replacement that could start
		return withhold("its replacement would not start: " + obstacle)
	}

	fix := &action.Fix{Params: &deletePodParams{Pod: pod.Name}, Offer: v1alpha1.Offer{
		Plan:     deletionOf(pod.Ref(), pod.UID),
		Summary:  text.Sprintf("delete %s, so that %s replaces it", pod.Ref(), workload),
		Check:    text.Sprintf("its replacement %s, and %s.%s", change.how, where, change.note).In(pod.Namespace),
		UndoNote: "Cannot be undone: the pod's logs are lost.",
		Expect:   v1alpha1.Expectation{Workloads: []state.Ref{workload}, Placed: 1},
	}}
	if slices.ContainsFunc(pod.Suspect.Spec.Volumes, func(v corev1.Volume) bool { return v.EmptyDir != nil || v.Ephemeral != nil }) {
		fix.UndoNote = "Cannot be undone: the pod's logs and the data of its emptyDir and ephemeral volumes are lost."
	}
	// Record the other pods that are not up yet, so that Verify does not mistake one for the replacement.
	for _, other := range slices.SortedFunc(slices.Values(facts.PodsOf(fix.Expect.Workloads)), byName) {
		if !IsUp(other) && other != pod && !other.Finished() && len(fix.Expect.Pods) < action.MaxExpectedPods {
			fix.Expect.Pods = append(fix.Expect.Pods, other.Ref())
		} else if !other.Finished() && other != pod {
			fix.Expect.Bound++
		}
	}
	return action.Proposal{Fix: fix}
}

func byName(a, b *state.Pod) int { return strings.Compare(a.Name, b.Name) }

// whyNotReplaced says why the pod must stay, or why nothing would take its place.
func whyNotReplaced(facts *diagnose.Facts, pod *state.Pod) text.Text {
	controller := facts.Cluster.Workload(pod.Owner)
	switch {
	case pod.Terminating: // guard: no second deletion
		return "it has been deleted already, and Unstick never forces a deletion"
	case pod.Ready: // guard: no ready pod
		return "it is ready"
	case pod.Owner == (state.Ref{}): // guard: no pod without a controller
		return "it has no controller, so nothing would replace it"
	case pod.Suspect == nil:
		return "it has ended"
	case pod.Owner.Is(state.Jobs):
		return "that would count as a failure of its Job, and could end it"
	case controller == nil: // guard: a controller that is there
		return text.Sprintf("Unstick cannot tell whether %s would replace it", pod.Owner)
	case controller.Terminating || controller.Existing > controller.Desired:
		return text.Sprintf("%s is shrinking, and might not replace it", pod.Owner)
	case controller.Unobserved:
		return text.Sprintf("%s has a change that its controller has not seen yet", pod.Owner)
	case controller.CreateFailure != nil:
		return text.Sprintf("%s cannot create pods", pod.Owner)
	case !controller.Is(state.StatefulSets) || !controller.Rollout.Ordered:
		return ""
	}
	for ordinal := int(controller.Rollout.FirstOrdinal); ordinal < ordinalOf(pod); ordinal++ {
		name := controller.Name + "-" + strconv.Itoa(ordinal)
		if earlier := facts.Cluster.Pods.Get(pod.Namespace, name); earlier == nil || !earlier.Ready || earlier.Terminating {
			return text.Sprintf("%s would not replace it until pod %s is ready", pod.Owner, name)
		}
	}
	return ""
}

// ordinalOf is for a StatefulSet's pod.
func ordinalOf(pod *state.Pod) int {
	return int(action.Number(strings.TrimPrefix(pod.Name, pod.Owner.Name+"-")))
}

func (DeletePod) Permit(plan v1alpha1.Plan) error { return permitDeletion(state.Pods, plan) }

func (DeletePod) Read(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan) (action.Live, error) {
	return readDeletion(ctx, cluster, state.Pods, plan)
}

func (DeletePod) Write(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan, target action.Live) (string, error) {
	return "", writeDeletion(ctx, cluster, state.Pods, plan, target, func(facts *diagnose.Facts) text.Text {
		facts.Has(state.Pods)
		pod := facts.Cluster.Pods.Get(plan.Target.Namespace, plan.Target.Name)
		if pod == nil || string(pod.UID) != plan.TargetID {
			return text.Sprintf("%s has been deleted or replaced", plan.Target)
		}
		return proposePodDeletion(facts, pod, "").Withheld
	})
}

// Verify waits for the pod to go, and for one more pod to be ready in its place.
func (DeletePod) Verify(facts *diagnose.Facts, receipt *v1alpha1.Receipt) (action.Result, error) {
	if !facts.Has(state.Pods) || !facts.Has(state.WorkloadKinds...) {
		return action.Result{}, action.ErrUnreadable
	}
	plan, expect := receipt.Offer.Plan, receipt.Offer.Expect
	sameName := facts.Cluster.Pods.Get(plan.Target.Namespace, plan.Target.Name)
	if sameName != nil && string(sameName.UID) == plan.TargetID {
		return action.Result{Detail: text.Sprintf("%s is still terminating, and Unstick never forces a deletion", plan.Target)}, nil
	}
	var up []*state.Pod
	stuck := 0
	for _, pod := range facts.PodsOf(expect.Workloads) {
		switch listed := slices.Contains(expect.Pods, pod.Ref()); {
		case listed && !IsUp(pod):
			stuck++
		case !listed && IsUp(pod):
			up = append(up, pod)
		}
	}
	// A StatefulSet goes on to replace its other pods, so its count says nothing.
	replacement := sameName
	if replacement == nil && len(up) > expect.Bound {
		replacement = slices.MaxFunc(up, func(a, b *state.Pod) int { return cmp.Or(a.Created.Compare(b.Created), byName(a, b)) })
	}
	if replacement == nil || !staysUp(facts, replacement) { // guard: a replacement that is ready
		return action.Result{Detail: text.Sprintf("%s has gone, and no replacement is ready", plan.Target)}, nil
	}
	detail := text.Sprintf("its replacement, %s, is ready on node %s", replacement.Ref(), replacement.Node)
	if stuck > 0 {
		detail += text.Sprintf("; %s still not ready", text.Count(stuck, "other pod"))
	}
	return action.Result{Fixed: true, Detail: detail}, nil
}
