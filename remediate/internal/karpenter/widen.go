package karpenter

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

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
)

// Widen adds values to a pool's requirements, so that it allows a type that fits.
// Each field of its plan is a requirement's key, and each value the list, joined by commas.
type Widen struct{}

var _ action.Patcher = Widen{}

type widenParams struct {
	action.ParamsMarker
	NodePool     string `json:"nodePool"`
	InstanceType string `json:"instanceType"`
	// Add holds the value that each key gains.
	Add map[string]string `json:"add"`
}

func (Widen) Traits() action.Traits {
	return action.Traits{Name: "widen-nodepool", SettleWithin: action.KubeSettleTime, VerifyWithin: placement.NewNodeTime}
}

func (Widen) Propose(facts *diagnose.Facts, finding *diagnose.Finding, _ action.Limits) action.Proposal {
	noFit, ok := finding.Details.(*karpenter.NoFitDetails)
	if !ok || noFit.Widening == nil {
		return action.Proposal{}
	}
	pool, widening := noFit.Pool, noFit.Widening
	name := widening.Type.Name
	if reason := whyReadOnly(pool); reason != "" {
		return action.Proposal{Withheld: reason}
	}
	if len(widening.Additions) == 0 {
		return action.Withhold("Adding a value would not admit %s: the pool's requirement on %s is no plain list.",
			name, text.List(widening.Excluding))
	}
	if widening.OtherArchitecture != "" {
		return action.Withhold("Allowing %s would let the pool launch %s nodes too. Require %s in the pool first.",
			name, widening.OtherArchitecture, corev1.LabelArchStable)
	}
	widened := pool.With(widening.Additions)
	simulated := simulate(facts, finding, widened)
	if simulated.Placed == 0 {
		return action.Withhold("Allowing %s would not place the pod: %s.", name, simulated.Obstacle)
	}

	values := &widenParams{NodePool: pool.Name, InstanceType: name, Add: map[string]string{}}
	var changes []v1alpha1.Change
	var added []string
	for _, addition := range widening.Additions {
		values.Add[addition.Key] = addition.Value
		added = append(added, addition.Value+" to "+addition.Key)
		changes = append(changes, v1alpha1.Change{
			Field: addition.Key, Before: requirementValues(pool.NodePool, addition.Key),
			After: requirementValues(widened.NodePool, addition.Key),
		})
	}
	fix := simulated.fix(facts, finding, pool, changes)
	fix.Params, fix.Summary = values, text.Sprintf("let %s launch %s (add %s)", pool.Ref(), name, text.List(added))
	if pool.HasReportedDaemons() {
		fix.Gaps = append(fix.Gaps, diagnose.Gap{
			What: "DaemonSets that need as much as Karpenter's event says", Reason: "an event alone confirms nothing",
		})
	}
	if excesses := pool.Excesses(simulated.Headroom); len(excesses) > 0 {
		fix.Check = text.Sprintf("the pod would fit a %s, but the pool's %s limit would block it next and must be raised too.",
			name, excesses[0].Resource)
		fix.Expect.Placed = 0
	}
	if pool.Consolidates() {
		fix.Check += " " + karpenter.ConsolidationWarning
	}
	return action.Proposal{Fix: fix}
}

func requirementValues(pool *custom.NodePool, key string) string {
	requirements := pool.Spec.Template.Spec.Requirements
	if i := nodepool.ListIndex(requirements, key); i >= 0 {
		return strings.Join(requirements[i].Values, ",")
	}
	return ""
}

func (Widen) Permit(plan v1alpha1.Plan) error {
	for _, change := range plan.Changes {
		if !nodepool.DescribesType(change.Field) {
			return fmt.Errorf("widen-nodepool changes only requirements on the instance type, not %s", change.Field)
		}
		// An undo takes the added values off the end again.
		if !strings.HasPrefix(change.After, change.Before+",") && !strings.HasPrefix(change.Before, change.After+",") {
			return errors.New("widen-nodepool only adds values")
		}
	}
	return nil
}

func (Widen) Read(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan) (action.Live, error) {
	return action.ReadObject(ctx, plan, cluster.Kube.NodePool, requirementValues)
}

func (Widen) Write(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan, target action.Live) (string, error) {
	lists, err := cluster.Kube.NodePoolRequirements(ctx, plan.Target.Name)
	if err != nil {
		return "", outcome.Refused(err)
	}
	if lists.Version() != target.Version {
		return "", action.ErrConflict
	}
	for _, change := range plan.Changes {
		values := strings.Split(change.After, ",")
		if len(change.After) < len(change.Before) {
			err = checkOnlyUses(ctx, cluster, plan.Target.Name, change.Field, values)
		}
		if err == nil {
			err = lists.Set(change.Field, values)
		}
		if err != nil {
			return "", outcome.Refused(err)
		}
	}
	return "", cluster.Kube.SaveNodePoolRequirements(ctx, lists)
}

// checkOnlyUses fails if a node of the pool has, or may yet get, a value outside those kept. Karpenter would replace it as drifted.
func checkOnlyUses(ctx context.Context, cluster *action.Clients, pool, key string, kept []string) error {
	for _, kind := range []*state.Kind{state.NodeClaims, state.Nodes} {
		err := cluster.Kube.List(ctx, kind, func(object state.Object) error {
			labels := object.GetLabels()
			value, launched := labels[key], labels[corev1.LabelInstanceTypeStable] != ""
			mayDrift := !launched || !slices.Contains(kept, value)
			if labels[nodepool.PoolLabel] == pool && mayDrift {
				return fmt.Errorf("%s uses what was added, or may, and Karpenter would replace it", kind.RefTo(object))
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (Widen) Verify(facts *diagnose.Facts, receipt *v1alpha1.Receipt) (action.Result, error) {
	result, err := placement.VerifyNewNode(facts, receipt)
	// Where the limit was known to come next, raising it must not wait for this change to time out.
	result.Final = receipt.Offer.Expect.Placed == 0
	return result, err
}

func (Widen) Patches(facts *diagnose.Facts, plan v1alpha1.Plan) []manifest.Patch {
	return poolPatches(facts, plan, func(change v1alpha1.Change) manifest.Edit {
		values := manifest.Field("spec.template.spec.requirements").Item("key", change.Field).Field("values")
		return gitops.ListEdit(values, change)
	})
}
