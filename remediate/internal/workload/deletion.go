package workload

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/unstick-bot/unstick/diagnose"
	health "github.com/unstick-bot/unstick/diagnose/workload"
	"github.com/unstick-bot/unstick/internal/outcome"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/action"
)

// deleted is the one change of a deletion. It is said of the object with the plan's UID, and not of whatever has its name.
var deleted = v1alpha1.Change{Field: "deleted", Before: "false", After: "true"}

func deletionTraits(name string) action.Traits {
	traits := Traits(name)
	traits.Deletes = true
	return traits
}

func deletionOf(target state.Ref, uid types.UID) v1alpha1.Plan {
	return v1alpha1.Plan{Target: target, TargetID: string(uid), Changes: []v1alpha1.Change{deleted}}
}

func permitDeletion(kind *state.Kind, plan v1alpha1.Plan) error {
	if !plan.Target.Is(kind) || plan.Target.Namespace == "" || plan.TargetID == "" || len(plan.Changes) != 1 || plan.Changes[0] != deleted {
		return fmt.Errorf("%s deletes one %s, by its UID", plan.Action, kind.Name)
	}
	return nil
}

// readDeletion never reports its target as gone, since that is the change itself. So a deletion whose reply was lost is seen
// to have been made, even if a replacement has the name by then.
func readDeletion(ctx context.Context, cluster *action.Clients, kind *state.Kind, plan v1alpha1.Plan) (action.Live, error) {
	objects, err := cluster.Kube.Objects(kind, plan.Target.Namespace)
	if err != nil {
		return action.Live{}, err
	}
	object, err := objects.Get(ctx, plan.Target.Name)
	if err != nil {
		return action.Live{}, err
	}
	if object == nil || string(object.GetUID()) != plan.TargetID { // guard: deletion by UID
		return action.Live{Values: []string{deleted.After}}, nil
	}
	return action.Live{Values: []string{strconv.FormatBool(object.GetDeletionTimestamp() != nil)}, Version: object.GetResourceVersion()}, nil
}

// writeDeletion asks whyNot first. The preconditions cover only the target, and not its controller, its pods or its node.
func writeDeletion(
	ctx context.Context, cluster *action.Clients, kind *state.Kind, plan v1alpha1.Plan, target action.Live, whyNot func(*diagnose.Facts) text.Text,
) error {
	objects, err := cluster.Kube.Objects(kind, plan.Target.Namespace)
	if err != nil {
		return outcome.Refused(err)
	}
	if err := action.LastLook(ctx, cluster, diagnose.Scope{}, whyNot); err != nil { // guard: last look before a deletion
		return outcome.Refused(err)
	}
	return objects.Remove(ctx, plan.Target.Name, types.UID(plan.TargetID), target.Version)
}

// deletedPVCsOf returns the PVCs that have been deleted, and that the pods keep from going.
func deletedPVCsOf(facts *diagnose.Facts, pods ...*state.Pod) (held []*corev1.PersistentVolumeClaim) {
	for _, pod := range pods {
		for _, name := range pod.PVCs {
			facts.Has(state.PVCs)
			if claim := facts.Cluster.PVCs.Get(pod.Namespace, name); claim != nil && claim.DeletionTimestamp != nil && pod.Node != "" {
				held = append(held, claim)
			}
		}
	}
	return diagnose.Distinct(held)
}

// wouldLose is the reason to withhold a deletion that would, as a side effect, let a Terminating PVC go.
func wouldLose(claim *corev1.PersistentVolumeClaim) text.Text {
	return text.Sprintf("it holds %s, which has been deleted, and whose data may go with it", state.PVCs.RefTo(claim))
}

// IsUp reports whether a pod serves, and is not merely ready between two crashes.
func IsUp(pod *state.Pod) bool { return health.IsServing(pod) && pod.RunsSteadily() }

// staysUp is IsUp for a new pod. Without a readiness probe, one is ready until its first crash.
func staysUp(facts *diagnose.Facts, pod *state.Pod) bool {
	template := health.TemplateOf(facts, pod.Owner)
	probed := template != nil && slices.ContainsFunc(template.Spec.Containers, func(c corev1.Container) bool { return c.ReadinessProbe != nil })
	return IsUp(pod) && (probed && pod.Ready || !mayBeBetweenCrashes(facts, pod))
}

// affectedPods returns the first few of the finding's pods, oldest first.
func affectedPods(facts *diagnose.Facts, finding *diagnose.Finding) (pods []*state.Pod) {
	for _, ref := range finding.Affected[:min(len(finding.Affected), action.MaxExpectedPods)] {
		if pod := facts.Cluster.Pods.Get(ref.Namespace, ref.Name); ref.Is(state.Pods) && pod != nil {
			pods = append(pods, pod)
		}
	}
	return pods
}

// firstFix returns the first proposal that has a fix, or else the first reason why there is none.
func firstFix[T any](facts *diagnose.Facts, candidates []T, propose func(T) action.Proposal) (first action.Proposal) {
	for _, candidate := range candidates {
		proposal := action.WithGaps(facts, func() action.Proposal { return propose(candidate) })
		if proposal.Fix != nil {
			return proposal
		}
		if first.Withheld == "" {
			first = proposal
		}
	}
	return first
}
