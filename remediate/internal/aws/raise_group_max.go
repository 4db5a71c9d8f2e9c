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
	"github.com/unstick-bot/unstick/remediate/lowroom"
)

// RaiseGroupMax raises the maximum of a managed node group through EKS, or of a plain Auto Scaling group.
// The TargetID of both is the Auto Scaling group's ARN, which tells it from a group of the same name in another account.
type RaiseGroupMax struct{}

var (
	_ action.Asynchronous = RaiseGroupMax{}
	_ action.Patcher      = RaiseGroupMax{}
	_ action.RoomMaker    = RaiseGroupMax{}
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
	if reason := whyAutoscalerStops(full); reason != "" {
		return action.Proposal{Withheld: reason}
	}
	pods, before := scheduling.PendingPods(facts, finding), int(full.Max)
	room := max(1, int(limits.Ceiling(maxField, int64(before)))-before)
	var simulated scheduling.Simulation
	var nodes int
	gaps := action.GapsOf(facts, func(facts *diagnose.Facts) {
		simulated, nodes = scheduling.SimulateOnNewNodes(facts, pods, room, full.Node.ModelsFor(facts, pods)...)
	})
	proposed := raiseGroup(facts, full, before+nodes)
	if simulated.Placed == 0 {
		return action.Withhold("A higher maximum would not place the pod: on a new node, %s.", simulated.Obstacle)
	}
	if fix := proposed.Fix; fix != nil {
		fix.Check = placement.DescribeNewNodes(simulated, nodes, strings.TrimSpace(full.MachineType+" node")) + " " + placement.EC2Caveat
		if full.Node.VCPUs == 0 {
			fix.Check = "the group's labels and taints suit the pods. The size of its nodes is not known, so the outcome cannot be computed."
		}
		fix.Gaps, fix.Simulation = diagnose.Distinct(append(fix.Gaps, gaps...)), simulated
		fix.Expect = placement.Expect(facts, finding, pods, simulated.Placed)
	}
	return proposed
}

func (RaiseGroupMax) MakeRoom(facts *diagnose.Facts, short *lowroom.Details, limits action.Limits) action.Proposal {
	raises := lowroom.Raises[*aws.GroupDetails](short)
	if len(raises) == 0 {
		return action.Proposal{}
	}
	if reason := whyAutoscalerStops(raises[0].Target); reason != "" {
		return action.Proposal{Withheld: reason}
	}
	after := raises[0].To(limits.Ceiling(maxField, raises[0].From))
	proposed := raiseGroup(facts, raises[0].Target, int(after))
	if proposed.Fix != nil {
		proposed.Fix.Check = lowroom.Outlook(short, raises[:1], after)
	}
	return proposed
}

func whyAutoscalerStops(full *aws.GroupDetails) text.Text {
	switch {
	case full.AutoscalerMax > 0:
		return text.Sprintf("A higher maximum in AWS would not help: the autoscaler stops at %d, as it does with a --nodes flag.",
			full.AutoscalerMax)
	case full.ClusterLimited:
		return "A higher maximum may bring no node: the autoscaler also reports a limit on the whole cluster."
	}
	return ""
}

// raiseGroup starts the fix that sets the group's maximum.
func raiseGroup(facts *diagnose.Facts, full *aws.GroupDetails, after int) action.Proposal {
	id, _ := aws.Cluster(facts)
	before, target := int(full.Max), state.Ref{Kind: state.GroupKind, Name: full.AutoScalingGroup}
	var scaled cloud.AWSGroup
	inEKS := before
	gaps := action.GapsOf(facts, func(facts *diagnose.Facts) {
		aws.TrustsGroups(facts)
		scaled, _ = aws.Group(facts, full.AutoScalingGroup)
		if full.Managed {
			target = state.Ref{Kind: managedGroupKind, Name: full.Group}
			if managed, known := diagnose.Ask(facts, cloud.AskAWSNodeGroup{EKSClusterID: id, Group: full.Group}); known {
				inEKS = int(managed.Max)
			}
		}
	})
	if inEKS != before {
		return action.Withhold("EKS has a maximum of %d for node group %s and its Auto Scaling group has %d. Settle that by hand first.",
			inEKS, full.Group, before)
	}
	return action.Proposal{Fix: &action.Fix{
		Params: &groupMaxParams{Group: target.Name, Managed: full.Managed, Max: after},
		Gaps:   gaps,
		Offer: v1alpha1.Offer{
			Plan: v1alpha1.Plan{
				Target: target, TargetID: scaled.ARN,
				Changes: []v1alpha1.Change{{Field: maxField, Before: strconv.Itoa(before), After: strconv.Itoa(after)}},
			},
			Summary:    text.Sprintf("raise the maximum of node group %s from %d to %d", full.Group, before, after),
			Reversible: true, UndoNote: placement.UndoWhileUnused,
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
	return action.VerifyRoomOr(facts, receipt, placement.VerifyNewNode)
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
