// Package remediate proposes fixes that it has checked, and makes every change through one guarded executor.
package remediate

import (
	"slices"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate/internal/action"
	"github.com/unstick-bot/unstick/remediate/internal/aws"
	"github.com/unstick-bot/unstick/remediate/internal/gke"
	"github.com/unstick-bot/unstick/remediate/internal/karpenter"
	"github.com/unstick-bot/unstick/remediate/internal/node"
	"github.com/unstick-bot/unstick/remediate/internal/storage"
	"github.com/unstick-bot/unstick/remediate/internal/workload"
)

// newActions lists every action with its settings from the policy, in the order in which their fixes are offered.
var newActions = func(p *Policy) actionList {
	hooks := aws.Hooks{Allowed: p.Allow.LifecycleHooks}
	return actionList{
		node.Label{Allowed: p.Allow.NodeLabels},
		node.Uncordon{},
		workload.AddReplica{},
		node.Cordon{},
		workload.DeletePod{},
		workload.DeleteJob{},
		storage.GrantBucketAccess{Allowed: p.Allow.BucketGrants},
		storage.RestartTransfer{},
		gke.RaisePoolMax{},
		gke.RaiseAutoprovisioningLimits{},
		gke.EnableAutoprovisioning{},
		gke.AddNodeZone{},
		gke.RequestQuota{Contact: p.QuotaContact},
		aws.CompleteLifecycleAction{Hooks: hooks},
		aws.ExtendLifecycleAction{Hooks: hooks},
		aws.AbandonLaunch{Hooks: hooks},
		karpenter.Widen{},
		karpenter.RaiseLimit{},
		aws.RaiseGroupMax{},
		aws.RequestQuota{},
		workload.Rollback{},
	}
}

// HoldAction names the action that postpones a deadline.
const HoldAction = aws.ExtendName

// Allowlists bound what single actions may touch.
type Allowlists struct {
	// NodeLabels are the keys that label-node may set. Most labels state a fact about the node, so few belong here.
	NodeLabels diagnose.LabelAllowlist `json:"nodeLabels"`
	// BucketGrants are the grants that grant-bucket-access may make. A diagnosis may list those buckets for those accounts.
	BucketGrants []diagnose.BucketGrant `json:"bucketGrants"`
	// LifecycleHooks are the hooks that the lifecycle actions may answer. Any other may be another system's.
	LifecycleHooks diagnose.HookAllowlist `json:"lifecycleHooks"`
}

// actions has no settings, so its allowlists permit nothing. It serves what is the same under every policy, such as traits and reads.
var actions = newActions(&Policy{})

type actionList []action.Action

// named serves the policy, which is the same for all the actions of one name. It returns nil if there is none.
func (l actionList) named(name string) action.Action {
	return l.first(func(t action.Traits) bool { return t.Name == name })
}

// forPlan returns the action that carries out the plan, or nil.
func (l actionList) forPlan(plan v1alpha1.Plan) action.Action {
	return l.first(func(t action.Traits) bool {
		takesTarget := t.TargetKinds == nil || slices.Contains(t.TargetKinds, plan.Target.Kind)
		return t.Name == plan.Action && takesTarget
	})
}

func (l actionList) first(wanted func(action.Traits) bool) action.Action {
	i := slices.IndexFunc(l, func(a action.Action) bool { return wanted(a.Traits()) })
	if i < 0 {
		return nil
	}
	return l[i]
}

// ActionNames lists the actions.
func ActionNames() []string {
	var names []string
	for _, a := range actions {
		if name := a.Traits().Name; !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
