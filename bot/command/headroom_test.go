package command

import (
	"context"
	"testing"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/headroom"
	"github.com/unstick-bot/unstick/k8s/state"
)

func withPools(config *Config) {
	config.Headroom = func(_ context.Context, cluster string, _ *state.Cluster) headroom.Report {
		pool := func(name string, room *int64, complete bool) headroom.Pool {
			return headroom.Pool{
				Subject: state.NodePools.Ref("", name), Unit: headroom.Nodes, Room: room, Complete: complete,
				Constraints: []headroom.Constraint{{Title: "the cpu limit", Summary: "88 of 100 in use", Room: room}},
			}
		}
		return headroom.Report{
			Cluster: cluster, Gaps: []diagnose.Gap{{What: "the quotas", Reason: "access is denied"}},
			Pools: []headroom.Pool{pool("apps", new(int64(3)), true), pool("batch", new(int64(9)), false), pool("gpu", nil, false)},
		}
	}
}

func TestHeadroomIsShownWithinTheAskersSight(t *testing.T) {
	f := newFixture(t, withPools)
	f.says(f.ask(approver, "headroom"),
		"NodePool apps prod room for 3 more nodes", "the cpu limit, 88 of 100 in use", "room for at most 9", "room unknown", "Cannot see the quotas")
	f.says(f.ask(approver, "headroom --cluster prdo"), `no cluster is named "prdo"`)
	f.says(f.ask(approver, "headroom -n shop"), "takes no namespace")
	f.says(f.ask(approver, "hedroom"), "Did you mean /diagnose headroom?")
	f.says(f.ask(shopper, "headroom"), "shown only to those", "!apps", "!quotas")
	f.says(f.ask(stranger, "headroom"), "!apps", "!quotas")

	f = newFixture(t, withPools, func(config *Config) { config.Router.Routes[0].Headroom = &notify.Headroom{} })
	f.says(f.ask(shopper, "headroom"), "room for 3 more nodes")
	f.says(f.ask(banker, "headroom"), "!apps")
}

func TestTheWeeklyReportHasHeadroomOnlyForThoseWhoMaySeeIt(t *testing.T) {
	f := newFixture(t, withPools)
	f.says(f.Report(t.Context(), room("platform")), "Headroom", "room for 3 more nodes; tightest: the cpu limit", "Not every figure")
	f.says(f.Report(t.Context(), room("shop")), "!Headroom", "!apps", "!figure")
}
