package gke

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/unstick-bot/unstick/cloud/gcp"
	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/gke"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate/internal/action"
	"github.com/unstick-bot/unstick/remediate/internal/placement"
	"github.com/unstick-bot/unstick/remediate/lowroom"
)

// EnableAutoprovisioning turns on GKE's node auto-provisioning, whose limits then cap the whole cluster.
// They hold every autoscaled pool at its maximum, and the nodes needed.
type EnableAutoprovisioning struct{ autoscalingChange }

// RaiseAutoprovisioningLimits raises GKE's cluster-wide limits by whole nodes.
type RaiseAutoprovisioningLimits struct{ autoscalingChange }

// autoscalingChange reads and writes plans whose fields are enabledField and the resources that have limits.
type autoscalingChange struct{ gkeChange }

var (
	_ action.Asynchronous  = autoscalingChange{}
	_ action.Patcher       = autoscalingChange{}
	_ action.UndoDescriber = autoscalingChange{}
	_ action.RoomMaker     = RaiseAutoprovisioningLimits{}
)

const enabledField = "autoprovisioning"

type limitParams struct {
	action.ParamsMarker
	MachineType string       `json:"machineType"`
	Nodes       int          `json:"nodes"`
	Limits      []limitRaise `json:"limits"`
}

type limitRaise struct {
	Resource string `json:"resource"`
	From     int64  `json:"from"`
	To       int64  `json:"to"`
}

func (EnableAutoprovisioning) Traits() action.Traits {
	return action.Traits{Name: "enable-autoprovisioning", SettleWithin: settleTime, VerifyWithin: placement.NewNodeTime}
}

func (RaiseAutoprovisioningLimits) Traits() action.Traits {
	return action.Traits{
		Name: "raise-autoprovisioning-limits", MayAuto: true, Raises: true, SettleWithin: settleTime, VerifyWithin: placement.NewNodeTime,
	}
}

// autoprovisioningParts splits the pods of a finding with the cause by the node that they need.
func autoprovisioningParts(
	facts *diagnose.Facts, finding *diagnose.Finding, cause diagnose.Cause,
) []scheduling.Part[*gke.AutoprovisioningDetails] {
	if finding.Cause != cause {
		return nil
	}
	return scheduling.PartsOf(facts, finding, func(a, b *gke.AutoprovisioningDetails) bool {
		return a.Forbidden == b.Forbidden && sameNode(&a.Next, &b.Next)
	})
}

func (EnableAutoprovisioning) Propose(facts *diagnose.Facts, finding *diagnose.Finding, _ action.Limits) action.Proposal {
	parts := autoprovisioningParts(facts, finding, gke.AutoprovisioningOff)
	if len(parts) == 0 {
		return action.Proposal{}
	}
	if unsafe := parts[0].Details.Unsafe; unsafe != "" {
		return action.Withhold("Unstick does not turn on auto-provisioning here: %s. The advised command sets that too.", unsafe)
	}
	var scaled scaleUp
	var cautions []text.Text
	for _, part := range parts {
		if part.Details.Forbidden != "" {
			scaled.Waiting += len(part.Pods)
			continue
		}
		scaled.add(facts, part.Pods, scheduling.MaxNewNodes, part.Details.Next)
		scaled.gaps = append(scaled.gaps, part.Details.Unconfirmed...)
		cautions = append(cautions, part.Details.Cautions...)
	}
	if len(scaled.batches) == 0 {
		return action.Withhold("Turning on auto-provisioning would not be enough: %s.", parts[0].Details.Forbidden)
	}
	cluster := gke.Cluster(facts)
	limits, unsized := gke.LimitsToEnable(facts, cluster, scaled.batches)
	if len(unsized) > 0 {
		return action.Withhold("Auto-provisioning caps the whole cluster, and the cap cannot be sized: "+
			"the machine of pool %s is not known.", text.List(unsized))
	}
	fix, changed := limitsFor(cluster, &scaled, limits)
	changed.Autoscaling.Autoprovisioning = true
	fix.Plan.Changes = slices.Insert(fix.Plan.Changes, 0, v1alpha1.Change{Field: enabledField, Before: "false", After: "true"})

	var caps, kept []string
	for _, limit := range changed.Autoscaling.Limits {
		caps = append(caps, limitText(limit.Resource, limit.Max))
		if action.ChangeOf(fix.Plan, limit.Resource) == nil {
			kept = append(kept, limitText(limit.Resource, limit.Max))
		}
	}
	fix.Summary = text.Sprintf("turn on node auto-provisioning, "+
		"which caps the whole cluster at %s (room for every autoscaled pool at its maximum, and %s)",
		strings.Join(caps, ", "), text.Count(scaled.nodes(), "new "+scaled.noun()))
	if len(kept) > 0 {
		cautions = append(cautions, text.Sprintf("Stored limits come back into force: %s.", strings.Join(kept, ", ")))
	}
	slices.Sort(cautions)
	scaled.cautions = slices.Compact(cautions)
	fix.UndoNote = "It adds nodes for any pending pod, and they count against the cap too. " +
		"The setting can be undone; pools that it has created stay, and the limits stay stored but have no effect."
	return scaled.offer(facts, finding, changed, fix)
}

func (RaiseAutoprovisioningLimits) Propose(facts *diagnose.Facts, finding *diagnose.Finding, bounds action.Limits) action.Proposal {
	parts := autoprovisioningParts(facts, finding, autoscaler.AutoprovisioningLimit)
	if len(parts) == 0 {
		return action.Proposal{}
	}
	cluster := gke.Cluster(facts)
	// A fix for some of the pods is better than one for all that the ceiling would refuse.
	overCeiling := func(use gke.LimitUse) bool {
		return use.Wanted > bounds.Ceiling(use.Resource, use.Limit)
	}
	var scaled scaleUp
	for _, part := range parts {
		room := sort.Search(scheduling.MaxNewNodes-scaled.nodes(), func(count int) bool {
			oneMore := append(slices.Clone(scaled.batches), gke.Batch{Node: part.Details.Next, Count: count + 1})
			return slices.ContainsFunc(gke.LimitsPassedBy(facts, cluster, oneMore), overCeiling)
		})
		scaled.add(facts, part.Pods, room, part.Details.Next)
	}
	limits := gke.LimitsPassedBy(facts, cluster, scaled.batches)
	fix, changed := limitsFor(cluster, &scaled, limits)
	fix.Summary = text.Sprintf("%s (room for %s)", describeRaises(limits), text.Count(scaled.nodes(), scaled.noun()))
	fix.UndoNote = placement.UndoWhileUnused
	return scaled.offer(facts, finding, changed, fix)
}

func (RaiseAutoprovisioningLimits) MakeRoom(facts *diagnose.Facts, short *lowroom.Details, bounds action.Limits) action.Proposal {
	raises := lowroom.Raises[*gke.AutoprovisioningDetails](short)
	if len(raises) == 0 {
		return action.Proposal{}
	}
	var limits []gke.LimitUse
	var settings []int64
	for _, raise := range raises {
		use := raise.Target.Limits[0]
		use.Wanted = raise.To(bounds.Ceiling(use.Resource, raise.From))
		limits, settings = append(limits, use), append(settings, use.Wanted)
	}
	fix, _ := limitsFor(gke.Cluster(facts), &scaleUp{}, limits)
	fix.Summary, fix.Check = text.Plain(describeRaises(limits)), lowroom.Outlook(short, raises, settings...)
	fix.Reversible, fix.UndoNote = true, placement.UndoWhileUnused
	return action.Proposal{Fix: fix}
}

func describeRaises(limits []gke.LimitUse) string {
	var steps []string
	for _, use := range limits {
		if use.Limit == 0 {
			steps = append(steps, "cap the whole cluster at "+limitText(use.Resource, use.Wanted))
		} else {
			steps = append(steps, fmt.Sprintf("raise the limit from %d to %s", use.Limit, limitText(use.Resource, use.Wanted)))
		}
	}
	return text.List(steps)
}

// limitsFor starts a fix that sets the limits, and returns the cluster as it would then be.
func limitsFor(cluster *cloud.GKECluster, scaled *scaleUp, limits []gke.LimitUse) (*action.Fix, *cloud.GKECluster) {
	changed := *cluster
	changed.Autoscaling = gke.WithLimits(cluster.Autoscaling, limits)
	values := &limitParams{MachineType: strings.Join(scaled.machineTypes(), ","), Nodes: scaled.nodes()}
	var changes []v1alpha1.Change
	for _, use := range limits {
		values.Limits = append(values.Limits, limitRaise{use.Resource, use.Limit, use.Wanted})
		changes = append(changes, v1alpha1.Change{
			Field: use.Resource, Before: limitValue(cluster, use.Resource), After: strconv.FormatInt(use.Wanted, 10),
		})
	}
	return &action.Fix{Params: values, Offer: v1alpha1.Offer{Plan: planOnGKE(cluster, clusterKind, cluster.ID.Name, changes...)}}, &changed
}

// limitText gives "96 GiB of memory".
func limitText(resource string, amount int64) string {
	return fmt.Sprintf("%d %s", amount, gke.LimitUse{Resource: resource}.FigureUnit())
}

func limitValue(cluster *cloud.GKECluster, resource string) string {
	if limit, set := cluster.Autoscaling.Limit(resource); set && limit.Max > 0 {
		return strconv.FormatInt(limit.Max, 10)
	}
	return ""
}

func switchesAutoprovisioning(plan v1alpha1.Plan) bool {
	return action.ChangeOf(plan, enabledField) != nil
}

func (EnableAutoprovisioning) Permit(plan v1alpha1.Plan) error {
	if !switchesAutoprovisioning(plan) {
		return errors.New("enable-autoprovisioning changes limits only along with the setting")
	}
	return nil
}

func (RaiseAutoprovisioningLimits) Permit(plan v1alpha1.Plan) error {
	if switchesAutoprovisioning(plan) || len(plan.Changes) == 0 {
		return errors.New("raise-autoprovisioning-limits changes limits and nothing else")
	}
	return nil
}

func (autoscalingChange) Read(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan) (action.Live, error) {
	return readGKE(ctx, cluster, plan, func(target gkeTarget, field string) string {
		enabled := target.cluster.Autoscaling.Autoprovisioning
		switch {
		case field == enabledField:
			return strconv.FormatBool(enabled)
		case turnsOffAutoprovisioning(plan) && !enabled:
			// GKE never empties its list of limits, and they have no effect now, so the setting alone shows the undo.
			return action.ChangeOf(plan, field).After
		}
		return limitValue(target.cluster, field)
	})
}

func turnsOffAutoprovisioning(plan v1alpha1.Plan) bool {
	change := action.ChangeOf(plan, enabledField)
	return change != nil && change.After == "false"
}

func (autoscalingChange) SummarizeUndo(plan v1alpha1.Plan) text.Text {
	if turnsOffAutoprovisioning(plan) {
		return "turn off node auto-provisioning"
	}
	var steps []text.Text
	for _, change := range plan.Changes {
		if change.After == "" {
			steps = append(steps, text.Sprintf("remove the limit of %s", limitText(change.Field, action.Number(change.Before))))
		} else {
			steps = append(steps, text.Sprintf("lower the limit from %s to %s", change.Before, limitText(change.Field, action.Number(change.After))))
		}
	}
	return text.List(steps)
}

func (autoscalingChange) DescribeUndo(plan v1alpha1.Plan) text.Text {
	if !turnsOffAutoprovisioning(plan) {
		return ""
	}
	return text.Sprintf("auto-provisioning is off again on %s; its limits stay stored, and have no effect while it is off", plan.Target)
}

func (autoscalingChange) Write(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan, seen action.Live) (string, error) {
	desired := gcp.AutoscalingChange{Maximums: map[string]int64{}}
	var lowered []v1alpha1.Change
	for _, change := range plan.Changes {
		if change.Field == enabledField {
			enabled := change.After == "true"
			desired.Autoprovisioning = &enabled
			continue
		}
		desired.Maximums[change.Field] = action.Number(change.After)
		if action.Number(change.After) < action.Number(change.Before) {
			lowered = append(lowered, change)
		}
	}
	// With auto-provisioning off again, the limits have no effect.
	if len(lowered) > 0 && desired.Autoprovisioning == nil {
		if err := refuseIfInUse(ctx, cluster, func(facts *diagnose.Facts) text.Text { return limitInUse(facts, lowered) }); err != nil {
			return "", err
		}
	}
	return writeGKE(ctx, cluster, plan, seen, func(target gkeTarget) (gcp.Operation, error) {
		return target.client.UpdateAutoscaling(ctx, target.cluster, desired)
	})
}

func limitInUse(facts *diagnose.Facts, lowered []v1alpha1.Change) text.Text {
	used := gke.LimitsUsed(facts)
	for _, change := range lowered {
		if used[change.Field] > action.Number(change.After) {
			return text.Sprintf("the nodes have %s, above the earlier limit of %d",
				limitText(change.Field, used[change.Field]), action.Number(change.After))
		}
	}
	return ""
}
