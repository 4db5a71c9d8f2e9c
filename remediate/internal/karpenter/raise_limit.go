package karpenter

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/karpenter"
	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/internal/outcome"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/custom"
	"github.com/unstick-bot/unstick/remediate/internal/action"
	"github.com/unstick-bot/unstick/remediate/internal/gitops"
	"github.com/unstick-bot/unstick/remediate/internal/placement"
	"github.com/unstick-bot/unstick/remediate/lowroom"
)

// RaiseLimit raises the limits that keep a pool from launching the nodes that its pods need.
type RaiseLimit struct{}

var (
	_ action.Patcher   = RaiseLimit{}
	_ action.RoomMaker = RaiseLimit{}
)

type poolLimitParams struct {
	action.ParamsMarker
	NodePool string              `json:"nodePool"`
	Limits   corev1.ResourceList `json:"limits"`
}

func (RaiseLimit) Traits() action.Traits {
	return action.Traits{
		Name: "raise-nodepool-limit", MayAuto: true, Raises: true, SettleWithin: action.KubeSettleTime, VerifyWithin: placement.NewNodeTime,
	}
}

// limitField is a limit as a plan and a ceiling name it, in whole units: "cpu" in cores, "memory.Gi", "nvidia.com/gpu".
type limitField struct {
	resource corev1.ResourceName
	// suffix is "Gi", or empty for the resource's plain unit.
	suffix string
}

// fieldFor counts bytes in Gi, unless that would lose some of the limit when it is put back.
func fieldFor(name corev1.ResourceName, limit int64) limitField {
	inBytes := name == corev1.ResourceMemory || name == corev1.ResourceEphemeralStorage
	if inBytes && limit%(1<<30) == 0 {
		return limitField{name, "Gi"}
	}
	return limitField{resource: name}
}

func parseLimitField(field string) limitField {
	if name, inGi := strings.CutSuffix(field, ".Gi"); inGi {
		return limitField{corev1.ResourceName(name), "Gi"}
	}
	return limitField{resource: corev1.ResourceName(field)}
}

func (f limitField) String() string { return strings.TrimSuffix(string(f.resource)+"."+f.suffix, ".") }

func (f limitField) quantity(units int64) resource.Quantity {
	return resource.MustParse(strconv.FormatInt(units, 10) + f.suffix)
}

// unit is one of the field's units in state.Amounts.
func (f limitField) unit() int64 { return state.AmountOf(f.resource, f.quantity(1)) }

func (f limitField) value(amount int64) string {
	return strconv.FormatFloat(float64(amount)/float64(f.unit()), 'f', -1, 64)
}

func (RaiseLimit) Propose(facts *diagnose.Facts, finding *diagnose.Finding, limits action.Limits) action.Proposal {
	reached, ok := finding.Details.(*karpenter.LimitDetails)
	if !ok {
		return action.Proposal{}
	}
	pool := reached.Pool
	if reason := whyReadOnly(pool); reason != "" {
		return action.Proposal{Withheld: reason}
	}
	if reached.InstanceType == "" {
		return action.Withhold("How far to raise the limit depends on the size of a node that fits, which Unstick cannot see.")
	}
	// Room for some of the pods is better than a raise that the ceiling would bar.
	ceilings := state.Amounts{}
	for _, usage := range pool.Usage(nil) {
		ceilings[usage.Resource] = ceilingOf(limits, usage.Resource, usage.Limit)
	}
	simulated := simulate(facts, finding, pool.WithLimits(ceilings))
	if simulated.Placed == 0 {
		return action.Withhold("A higher limit would not place the pod: on a new node, %s.", simulated.Obstacle)
	}

	var raised []limitRaise
	for _, usage := range pool.Excesses(simulated.Headroom) {
		raised = append(raised, limitRaise{usage.Resource, usage.Limit, usage.Used + usage.Added})
	}
	return proposeLimits(pool, raised, func(changes []v1alpha1.Change) *action.Fix { return simulated.fix(facts, finding, pool, changes) })
}

func (RaiseLimit) MakeRoom(_ *diagnose.Facts, short *lowroom.Details, limits action.Limits) action.Proposal {
	raises := lowroom.Raises[*karpenter.LimitDetails](short)
	if len(raises) == 0 {
		return action.Proposal{}
	}
	pool := raises[0].Target.Pool
	if reason := whyReadOnly(pool); reason != "" {
		return action.Proposal{Withheld: reason}
	}
	var raised []limitRaise
	var settings []int64
	for _, raise := range raises {
		to := raise.To(ceilingOf(limits, raise.Target.Resource, raise.From))
		raised, settings = append(raised, limitRaise{raise.Target.Resource, raise.From, to}), append(settings, to)
	}
	return proposeLimits(pool, raised, func(changes []v1alpha1.Change) *action.Fix {
		return fixOn(pool, changes, lowroom.Outlook(short, raises, settings...))
	})
}

// limitRaise is in the unit of state.Amounts.
type limitRaise struct {
	resource corev1.ResourceName
	from, to int64
}

func ceilingOf(limits action.Limits, name corev1.ResourceName, limit int64) int64 {
	field := fieldFor(name, limit)
	return max(limit, limits.Ceiling(field.String(), limit/field.unit())*field.unit())
}

// proposeLimits rounds each raise up to whole units, and has complete make the fix from the changes.
func proposeLimits(pool *nodepool.Pool, raised []limitRaise, complete func([]v1alpha1.Change) *action.Fix) action.Proposal {
	values := &poolLimitParams{NodePool: pool.Name, Limits: corev1.ResourceList{}}
	var changes []v1alpha1.Change
	var raises []string
	for _, raise := range raised {
		field := fieldFor(raise.resource, raise.from)
		if raise.from%field.unit() != 0 {
			return action.Withhold("The %s limit is no whole number; raise it by hand.", raise.resource)
		}
		units := (raise.to + field.unit() - 1) / field.unit()
		change := v1alpha1.Change{Field: field.String(), Before: field.value(raise.from), After: strconv.FormatInt(units, 10)}
		values.Limits[raise.resource] = field.quantity(units)
		changes = append(changes, change)
		raises = append(raises, fmt.Sprintf("%s limit from %s%s to %s%[3]s", raise.resource, change.Before, field.suffix, change.After))
	}
	if len(changes) == 0 {
		return action.Proposal{}
	}
	fix := complete(changes)
	fix.Params, fix.Summary = values, text.Sprintf("raise %s's %s", pool.Ref(), text.List(raises))
	return action.Proposal{Fix: fix}
}

// Permit has no allowlist. The ceiling is the executor's to enforce.
func (RaiseLimit) Permit(v1alpha1.Plan) error { return nil }

func (RaiseLimit) Read(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan) (action.Live, error) {
	return action.ReadObject(ctx, plan, cluster.Kube.NodePool, func(pool *custom.NodePool, name string) string {
		field := parseLimitField(name)
		limit, set := pool.Spec.Limits[field.resource]
		if !set {
			return ""
		}
		return field.value(state.AmountOf(field.resource, limit))
	})
}

func (RaiseLimit) Write(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan, target action.Live) (string, error) {
	// Usage is in the pool's status, so the write's condition covers this check too.
	pool, err := cluster.Kube.NodePool(ctx, plan.Target.Name)
	if err != nil {
		return "", outcome.Refused(err)
	}
	limits := corev1.ResourceList{}
	for _, change := range plan.Changes {
		field := parseLimitField(change.Field)
		units, err := strconv.ParseInt(change.After, 10, 64)
		if err != nil {
			return "", outcome.Refused(err)
		}
		limit, used := field.quantity(units), pool.Status.Resources[field.resource]
		if limit.Cmp(pool.Spec.Limits[field.resource]) < 0 && limit.Cmp(used) < 0 {
			return "", outcome.Refused(fmt.Errorf("the pool uses %s of %s, more than the earlier limit of %s", &used, field.resource, &limit))
		}
		limits[field.resource] = limit
	}
	return "", cluster.Kube.SetNodePoolLimits(ctx, plan.Target.Name, target.Version, limits)
}

func (RaiseLimit) Verify(facts *diagnose.Facts, receipt *v1alpha1.Receipt) (action.Result, error) {
	return action.VerifyRoomOr(facts, receipt, placement.VerifyNewNode)
}

func (RaiseLimit) Patches(facts *diagnose.Facts, plan v1alpha1.Plan) []manifest.Patch {
	return poolPatches(facts, plan, func(change v1alpha1.Change) manifest.Edit {
		field := parseLimitField(change.Field)
		change.Before, change.After = change.Before+field.suffix, change.After+field.suffix
		return gitops.LiteralEdit(manifest.Field("spec.limits").Key(string(field.resource)), change)
	})
}
