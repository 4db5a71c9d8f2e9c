package remediate_test

import (
	"testing"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate"
)

func TestAnUndoIsWordedAsWhatItDoes(t *testing.T) {
	node, pool := state.Nodes.Ref("", "a"), state.Ref{Kind: "NodePool", Name: "b"}
	fix := func(action string, target state.Ref, field, before, after string) v1alpha1.Plan {
		return v1alpha1.Plan{Action: action, Target: target, Changes: []v1alpha1.Change{{Field: field, Before: before, After: after}}}
	}
	for want, plan := range map[string]v1alpha1.Plan{
		"remove label gpu from node a":           fix("label-node", node, "label gpu", "", "yes"),
		"cordon node a again":                    fix("uncordon-node", node, "unschedulable", "true", "false"),
		"set cpu of NodePool b back from 6 to 4": fix("raise-nodepool-limit", pool, "cpu", "4", "6"),
		"turn off node auto-provisioning":        fix("enable-autoprovisioning", pool, "autoprovisioning", "false", "true"),
	} {
		undo, err := remediate.History{{ID: "r1", Offer: v1alpha1.Offer{Plan: plan, Reversible: true}}}.UndoOf("r1")
		if got := undo.Summary.String(); err != nil || got != want {
			t.Errorf("got %q and error %v, want %q", got, err, want)
		}
	}
}
