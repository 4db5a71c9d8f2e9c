package aws

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	awsapi "github.com/unstick-bot/unstick/cloud/aws"
	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/aws"
	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/outcome"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/action"
	"github.com/unstick-bot/unstick/remediate/internal/gitops"
	"github.com/unstick-bot/unstick/remediate/internal/placement"
)

// RaiseGroupMax raises the maximum of a managed node group through EKS, or of a plain Auto Scaling group.
// The TargetID of both is the Auto Scaling group's ARN, which tells it from a namesake in another account.
type RaiseGroupMax struct{}

var (
	_ action.Asynchronous = RaiseGroupMax{}
	_ action.Patcher      = RaiseGroupMax{}
)

type groupMaxParams struct {
	action.ParamsMarker
	Group   string `json:"group"`
	Managed bool   `json:"managed"`
	Max     int    `json:"max"`
}

const (
	managedGroupKind = "EKSNodeGroup"
	maxField         = "max"
)

func (RaiseGroupMax) Traits() action.Traits {
	return action.Traits{
		Name: "raise-node-group-max", TargetKinds: []string{managedGroupKind, state.GroupKind},
		MayAuto: true, Raises: true, SettleWithin: 10 * time.Minute, VerifyWithin: placement.NewNodeTime,
	}
}

func (RaiseGroupMax) Propose(facts *diagnose.Facts, finding *diagnose.Finding, limits action.Limits) action.Proposal {
	full, ok := finding.Details.(*aws.GroupDetails)
	if !ok {
		return action.Proposal{}
	}
	if full.AutoscalerMax > 0 {
		return action.Withhold("A higher maximum in AWS would not help: the autoscaler stops at %d, as it does with a --nodes flag.",
			full.AutoscalerMax)
	}
	if full.ClusterLimited {
		return action.Withhold("A higher maximum may bring no node: the autoscaler also reports a limit on the whole cluster.")
	}
	id, _ := aws.Cluster(facts)
	pods, before := scheduling.PendingPods(facts, finding), int(full.Max)
	room := max(1, int(limits.Ceiling(maxField, int64(before)))-before)
	target := state.Ref{Kind: state.GroupKind, Name: full.AutoScalingGroup}
	var simulated scheduling.Simulation
	var nodes int
	var scaled cloud.AWSGroup
	inEKS := before
	gaps := action.GapsOf(facts, func(facts *diagnose.Facts) {
		aws.TrustsGroups(facts)
		scaled, _ = aws.Group(facts, full.AutoScalingGroup)
		simulated, nodes = scheduling.SimulateOnNewNodes(facts, pods, room, full.Node.ModelsFor(facts, pods)...)
		if full.Managed {
			target = state.Ref{Kind: managedGroupKind, Name: full.Group}
			if managed, known := diagnose.Ask(facts, cloud.AskAWSNodeGroup{EKSClusterID: id, Group: full.Group}); known {
				inEKS = int(managed.Max)
			}
		}
	})
	switch {
	case simulated.Placed == 0:
		return action.Withhold("A higher maximum would not place the pod: on a new node, %s.", simulated.Obstacle)
	case inEKS != before:
		return action.Withhold("EKS has a maximum of %d for node group %s and its Auto Scaling group has %d. Settle that by hand first.",
			inEKS, full.Group, before)
	}
	check := placement.DescribeNewNodes(simulated, nodes, strings.TrimSpace(full.MachineType+" node")) + " " + placement.EC2Caveat
	if full.Node.VCPUs == 0 {
		check = "the group's labels and taints suit the pods. The size of its nodes is not known, so the outcome cannot be computed."
	}
	return action.Proposal{Fix: &action.Fix{
		Params: &groupMaxParams{Group: target.Name, Managed: full.Managed, Max: before + nodes},
		Gaps:   gaps, Simulation: simulated,
		Offer: v1alpha1.Offer{
			Plan: v1alpha1.Plan{
				Target: target, TargetID: scaled.ARN,
				Changes: []v1alpha1.Change{{Field: maxField, Before: strconv.Itoa(before), After: strconv.Itoa(before + nodes)}},
			},
			Summary: text.Sprintf("raise the maximum of node group %s from %d to %d", full.Group, before, before+nodes),
			Check:   check, Reversible: true, UndoNote: placement.UndoWhileUnused,
			Expect: placement.Expect(facts, finding, pods, simulated.Placed),
		},
	}}
}

// Permit has no allowlist. The client refuses a group that is not the cluster's.
func (RaiseGroupMax) Permit(plan v1alpha1.Plan) error {
	if len(plan.Changes) != 1 || plan.Changes[0].Field != maxField {
		return errors.New("raise-node-group-max changes only the maximum")
	}
	return nil
}

func (RaiseGroupMax) Read(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan) (action.Live, error) {
	client, err := clientFor(ctx, cluster)
	if err != nil {
		return action.Live{}, err
	}
	_, name, _ := strings.Cut(plan.TargetID, ":autoScalingGroupName/")
	group, err := readGroup(ctx, client, name, plan.TargetID)
	maximum := group.Max
	if err == nil && plan.Target.Kind == managedGroupKind {
		var managed cloud.AWSNodeGroup
		if managed, err = client.NodeGroup(ctx, plan.Target.Name); awsapi.KindOf(err) == awsapi.NotFound {
			return action.Live{}, action.ErrTargetGone
		}
		maximum = managed.Max
	}
	return action.Live{Values: []string{strconv.Itoa(int(maximum))}}, err
}

// Write leaves "while unused" to the client, which refuses a maximum below the desired size.
func (a RaiseGroupMax) Write(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan, _ action.Live) (string, error) {
	// This call cannot be conditional, so read once more to keep the race window short.
	switch now, err := a.Read(ctx, cluster, plan); {
	case err != nil:
		return "", outcome.Refused(err)
	case !now.IsBefore(plan):
		return "", action.ErrConflict
	}
	client, err := clientFor(ctx, cluster)
	if err != nil {
		return "", outcome.Refused(err)
	}
	maximum, err := strconv.ParseInt(plan.Changes[0].After, 10, 32)
	if err != nil {
		return "", outcome.Refused(err)
	}
	if plan.Target.Kind == managedGroupKind {
		update, err := client.SetNodeGroupMax(ctx, plan.Target.Name, int32(maximum))
		if err != nil {
			return "", err
		}
		return update, nil
	}
	return "", client.SetGroupMax(ctx, plan.Target.Name, int32(maximum))
}

func (RaiseGroupMax) OperationError(ctx context.Context, cluster *action.Clients, receipt *v1alpha1.Receipt) (string, error) {
	client, err := clientFor(ctx, cluster)
	if err != nil {
		return "", err
	}
	update, err := client.NodeGroupUpdate(ctx, receipt.Offer.Plan.Target.Name, receipt.Operation)
	return update.Failure, err
}

func (RaiseGroupMax) Verify(facts *diagnose.Facts, receipt *v1alpha1.Receipt) (action.Result, error) {
	return placement.VerifyNewNode(facts, receipt)
}

func (RaiseGroupMax) Patches(facts *diagnose.Facts, plan v1alpha1.Plan) []manifest.Patch {
	name := plan.Target.Name
	patch := func(resource, field string, mark cloud.OwnerMark, noun string) []manifest.Patch {
		edits := []manifest.Edit{gitops.LiteralEdit(manifest.Field(field), plan.Changes[0])}
		unmarked := manifest.Patch{Target: plan.Target, Resource: resource, Edits: edits}
		return []manifest.Patch{gitops.MarkedBy(unmarked, mark, noun+" "+name, gitops.NextApplyReverts)}
	}
	if plan.Target.Kind == managedGroupKind {
		id, _ := aws.Cluster(facts)
		managed, _ := diagnose.Ask(facts, cloud.AskAWSNodeGroup{EKSClusterID: id, Group: name})
		return patch("aws_eks_node_group", "scaling_config.max_size", managed.Owner, "node group")
	}
	groups, _ := aws.Groups(facts)
	for _, group := range groups {
		if group.Name == name {
			return patch("aws_autoscaling_group", "max_size", group.Owner, "Auto Scaling group")
		}
	}
	return nil
}
