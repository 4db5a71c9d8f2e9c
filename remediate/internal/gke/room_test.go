package gke_test

import (
	"testing"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/headroom"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/remediate/lowroom"
	"github.com/unstick-bot/unstick/test/lab/gkecapacity"
	"github.com/unstick-bot/unstick/test/lab/world"
)

func TestALimitIsRaisedBeforeAnythingWaitsForIt(t *testing.T) {
	twoZones := gkecapacity.PoolAtMax()
	twoZones.Cluster.Zones = append(twoZones.Cluster.Zones, gkecapacity.OtherZone)
	inAll := gkecapacity.PoolAtMax()
	inAll.Cluster.Pools[0].Autoscaling = cloud.GKEPoolAutoscaling{Enabled: true, Total: true, Max: 2}
	for fix, incident := range map[string]gkecapacity.Incident{
		"raise the maximum of pool general from 1 to 3 nodes per zone": twoZones,
		"raise the maximum of pool general from 2 to 5 nodes in all":   inAll,
		"raise the limit from 12 to 40 vCPU":                           gkecapacity.LimitReached(),
	} {
		t.Run(fix, func(t *testing.T) {
			incident.Cluster.Pools[0].Autoscaling.Min = 0
			w := world.NewGKE(t, incident)
			w.Executor.Policy.Actions = map[string]remediate.ActionPolicy{
				"raise-node-group-max":          {Ceilings: map[string]int64{"maxNodeCount": 10, "totalMaxNodeCount": 10}},
				"raise-autoprovisioning-limits": {Ceilings: map[string]int64{"cpu": 100}},
			}
			var report *remediate.Report
			w.Must(w.Cluster.Live.Run(t.Context(), diagnose.Scope{}, func(facts *diagnose.Facts) {
				low := lowroom.Find(new(headroom.Compute(facts)), v1alpha1.Room{Nodes: 2}, func(state.Ref) bool { return true })
				report = remediate.AssessFindings(facts, w.Executor.Policy, low)
			}))
			if len(report.Findings) != 1 || len(report.Findings[0].Fixes) != 1 {
				t.Fatalf("want one finding with one fix, got %+v", report.Findings)
			}
			offer := report.Findings[0].Fixes[0].Offer
			w.MustSay(offer.Summary.String(), fix)
			w.MustSay(remediate.Conclusion(w.Follow(w.Run(offer))).String(), "Fixed: ")
			if writes := len(w.Google.Writes()); writes != 1 {
				t.Errorf("got %d writes, want 1", writes)
			}
		})
	}
}
