package main

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/bot/notify"
	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/cmd/internal/app"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/headroom"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/remediate/lowroom"
	"github.com/unstick-bot/unstick/test/standin/gcp"
)

// prepareLowHeadroom seeds a quota that is nearly used, has a route ask to be told, and grants more as soon as it is asked for.
func prepareLowHeadroom(d *demo, c *simulatedCluster) error {
	quota := gcp.Quota{Metric: "C3_CPUS", Region: "us-east1", Limit: 100, Usage: 44}
	addGKECluster(d, c, quota.Region, cloud.GKEAutoscaling{})
	d.gcp.SetQuotas(quota)
	d.config.Policy.QuotaContact = "platform@example.com"
	d.config.Routes = slices.Insert(d.config.Routes, 0, config.Route{
		Name: "capacity", Match: notify.Match{Clusters: []string{c.Name}},
		Headroom: &config.RouteHeadroom{Below: v1alpha1.Room{Nodes: 2}, For: &metav1.Duration{}, ResolveAfter: &metav1.Duration{}},
	})
	d.once(func() (bool, error) { return d.gcp.GrantQuota(quota.Key()) == nil, nil }, func() error { return nil })
	return nil
}

// printHeadroom shows the clusters whose headroom a route watches, and notes the cards that they will get.
func (d *demo) printHeadroom() error {
	for _, configured := range d.config.Clusters {
		for _, route := range d.config.AllRoutes() {
			if !route.WatchesHeadroom(configured.Name) {
				continue
			}
			cluster, err := app.Selection{}.Connect(d.config, configured)
			if err != nil {
				return err
			}
			var room headroom.Report
			var low *remediate.Report
			if err := cluster.Live.Run(d.ctx, diagnose.Scope{}, func(facts *diagnose.Facts) {
				room = headroom.Compute(facts)
				low = remediate.AssessFindings(facts, &d.config.Policy, lowroom.Find(&room, route.Headroom.Below, route.Headroom.Watches))
			}); err != nil {
				return err
			}
			d.print.Say("$ unstick headroom --cluster " + configured.Name)
			d.print.Headroom(room)
			d.print.Say("")
			d.low = append(d.low, low.Findings...)
		}
	}
	return nil
}
