package workload

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/drain"
	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/action"
	"github.com/unstick-bot/unstick/remediate/internal/gitops"
)

// AddReplica gives a Deployment one more replica, so that its PodDisruptionBudget lets a drain evict a pod.
// Its plan includes taking the replica away again.
type AddReplica struct{}

var (
	_ action.Patcher        = AddReplica{}
	_ action.Temporary      = AddReplica{}
	_ action.UndoSummarizer = AddReplica{}
	_ action.UndoDescriber  = AddReplica{}
)

const (
	replicasField = "replicas"
	// extraReplicaTime is how long the replica stays for a drain that does not go on. It covers a drain that is started again the next day.
	extraReplicaTime = 24 * time.Hour
)

type addReplicaParams struct {
	action.ParamsMarker
	drain.Scale
	Nodes []string `json:"nodes"`
}

func (AddReplica) Traits() action.Traits { return Traits("add-replica") }

func (AddReplica) Propose(facts *diagnose.Facts, finding *diagnose.Finding, _ action.Limits) action.Proposal {
	details, blocksDrain := finding.Details.(*drain.Details)
	switch {
	case !blocksDrain || details.Scale == nil && details.WhyNoScale == "":
		return action.Proposal{}
	case details.Scale == nil:
		return action.Withhold("No replica is to be added: %s.", details.WhyNoScale)
	}
	scale, nodes := *details.Scale, slices.Sorted(slices.Values(details.Nodes))
	deployment := facts.Cluster.Workload(scale.Workload)
	var host string
	var obstacle text.Text
	gaps := action.GapsOf(facts, func(facts *diagnose.Facts) {
		if obstacle = whyNotToScale(facts, deployment, scale, nodes); obstacle == "" {
			host, obstacle = simulateExtraReplica(facts, deployment, nodes)
		}
	})
	if obstacle != "" {
		return action.Withhold("No replica is to be added to %s: %s.", deployment.Ref, obstacle.In(deployment.Namespace))
	}

	check := text.Sprintf("the extra pod would fit on node %s, and PDB %s would then allow the eviction.", host, finding.Subject.PathText())
	if scale.From == 1 {
		check += " Unstick cannot tell whether the program may run twice."
	}
	change := v1alpha1.Change{Field: replicasField, Before: strconv.Itoa(int(scale.From)), After: strconv.Itoa(int(scale.To))}
	return action.Proposal{Fix: &action.Fix{Gaps: gaps, Params: &addReplicaParams{Scale: scale, Nodes: nodes}, Offer: v1alpha1.Offer{
		Plan: v1alpha1.Plan{
			Target: deployment.Ref, TargetID: string(deployment.UID), Changes: []v1alpha1.Change{change},
			Until: &v1alpha1.Until{Drained: nodes, AtMost: metav1.Duration{Duration: extraReplicaTime}},
		},
		Summary: text.Sprintf("scale %s from %d to %d replicas, and back to %[2]d after the drain of %[4]s",
			deployment.Ref, scale.From, scale.To, describeNodes(nodes)),
		Check: check, Reversible: true,
		UndoNote: text.Sprintf("It is scaled back once the drain has moved its pods or is called off, and after %s at the latest, "+
			"unless someone else has scaled it. Can be undone sooner.", text.Duration(extraReplicaTime)),
		Expect: v1alpha1.Expectation{Pods: details.Pods, Placed: 1, Bound: len(podsOff(readyPods(facts, deployment.Ref), nodes))},
	}}}
}

// whyNotToScale returns what speaks against another replica, wherever it would run, or "".
func whyNotToScale(facts *diagnose.Facts, deployment *state.Workload, scale drain.Scale, nodes []string) text.Text {
	facts.Has(state.HPAs, state.Nodes, state.Pods, state.PDBs)
	surge := deployment.Rollout.Rolling.MaxSurge
	neverSurges := surge != nil && slices.Contains([]string{"0", "0%"}, surge.String())
	switch autoscaler := drain.AutoscalerOf(facts, deployment.Ref); {
	case autoscaler != nil: // guard: no replica against an autoscaler
		return text.Sprintf("%s sets its replicas", state.HPAs.RefTo(autoscaler))
	case scale.To != scale.From+1:
		return text.Sprintf("its PodDisruptionBudget needs %d more, and add-replica adds one", scale.To-scale.From)
	case deployment.Rollout.Strategy == state.Recreate, scale.From == 1 && neverSurges:
		return "its strategy never starts a new pod beside an old one, so the program may not bear an extra copy"
	case deployment.Terminating || !deployment.IsUpdated() || deployment.Existing != deployment.Desired:
		return "it is being rolled out, scaled or deleted"
	case deployment.Ready < deployment.Desired:
		return text.Sprintf("only %d of its %d replicas are ready", deployment.Ready, deployment.Desired)
	}
	for _, name := range nodes {
		if node := facts.Cluster.Nodes.Named(name); node == nil || !drain.IsMarked(node) {
			return text.Sprintf("the drain of node %s has not begun, so there is no telling when the replica could go again", name)
		}
	}
	for _, pod := range podsOn(facts.PodsOf([]state.Ref{deployment.Ref}), nodes) {
		if annotation := drain.AnnotationHolding(facts, pod); annotation != "" {
			return text.Sprintf("the annotation %s would still keep %s from being evicted", annotation, pod.Ref())
		}
	}
	return ""
}

func describeNodes(nodes []string) text.Text {
	if len(nodes) == 1 {
		return text.Sprintf("node %s", nodes[0])
	}
	return text.Sprintf("nodes %s", text.List(nodes))
}

// Permit allows one replica more until a drain is over, and its undo.
func (AddReplica) Permit(plan v1alpha1.Plan) error {
	if !plan.Target.Is(state.Deployments) || len(plan.Changes) != 1 || plan.Changes[0].Field != replicasField {
		return errors.New("add-replica changes only the replicas of a Deployment")
	}
	before, after := action.Number(plan.Changes[0].Before), action.Number(plan.Changes[0].After)
	adds, takesAway := after == before+1 && plan.Until != nil, after == before-1 && plan.Until == nil
	if min(before, after) < 1 || !adds && !takesAway {
		return errors.New("add-replica adds one replica for a drain, or takes that one away")
	}
	return nil
}

func (AddReplica) Read(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan) (action.Live, error) {
	var setByOthers bool
	get := func(ctx context.Context, name string) (*appsv1.Deployment, error) {
		return cluster.Kube.ListedDeployment(ctx, plan.Target.Namespace, name)
	}
	target, err := action.ReadObject(ctx, plan, get, func(deployment *appsv1.Deployment, _ string) string {
		setByOthers = k8s.IsScaledByOthers(deployment)
		return strconv.Itoa(int(ptr.Deref(deployment.Spec.Replicas, 1)))
	})
	target.SetByOthers = setByOthers
	return target, err
}

func (AddReplica) Write(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan, target action.Live) (string, error) {
	return "", cluster.Kube.ScaleDeployment(ctx, plan.Target.Namespace, plan.Target.Name, target.Version, action.Number(plan.Changes[0].After))
}

// Patches makes the replica permanent, so that the next drain is not blocked either.
func (AddReplica) Patches(facts *diagnose.Facts, plan v1alpha1.Plan) []manifest.Patch {
	patch := facts.WorkloadPatch(plan.Target, gitops.LiteralEdit(manifest.Field("spec.replicas"), plan.Changes[0]))
	if patch == nil {
		return nil
	}
	return []manifest.Patch{gitops.WithWarning(*patch, gitops.Reverts+" if its source sets the replicas")}
}

func (AddReplica) SummarizeUndo(plan v1alpha1.Plan) text.Text {
	return text.Sprintf("scale %s back to %s", plan.Target, replicasAfter(plan))
}

func (AddReplica) DescribeUndo(plan v1alpha1.Plan) text.Text {
	return text.Sprintf("%s is back at %s", plan.Target, replicasAfter(plan))
}

func replicasAfter(plan v1alpha1.Plan) string {
	return text.Count(int(action.Number(plan.Changes[0].After)), "replica")
}
