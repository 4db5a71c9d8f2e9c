package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
)

var (
	leaderGauge  = gauge("leader", "1 on the replica that holds the lease, 0 on a standby.")
	pausedGauge  = gauge("paused", "1 while no fix can run. Holds may go on.")
	openGauge    = gauge("incidents_open", "Incidents that have not ended.", "cluster", "cause")
	frozenGauge  = gauge("incidents_frozen", "Open incidents that cannot change or be fixed, since what they depend on cannot be seen.", "cluster")
	blindGauge   = gauge("cluster_blind", "1 while the cluster's pods cannot be read, or have yet to be.", "cluster")
	gapsGauge    = gauge("gaps", "Things that the last diagnosis needed and could not see.", "cluster")
	ageGauge     = gauge("cache_age_seconds", "Time since the copy of the cluster was last known to be current.", "cluster")
	backlogGauge = gauge("delivery_backlog", "Incidents of which the destination has yet to be told.", "destination")
	failingGauge = gauge("delivery_failing", "1 while deliveries to the destination fail.", "destination")
	socketGauge  = gauge("slack_disconnected", "1 while the Socket Mode connection is down, so that no button or command works.")
)

func gauge(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc("unstick_"+name, help, labels, nil)
}

// collectGauges reads the bot at each scrape and keeps nothing, so a replica that has stopped leading has nothing stale to show.
func (m *Metrics) collectGauges(to chan<- prometheus.Metric) {
	show := func(gauge *prometheus.Desc, value float64, labels ...string) {
		to <- prometheus.MustNewConstMetric(gauge, prometheus.GaugeValue, value, labels...)
	}
	leader := m.leader.Load()
	show(leaderGauge, oneIf(leader != nil))
	if leader == nil {
		return
	}
	b := *leader
	show(pausedGauge, oneIf(b.Paused()))

	type kind struct{ cluster, cause string }
	open, frozen := map[kind]float64{}, map[string]float64{}
	for _, incident := range b.Incidents() {
		if incident.Status.Ending == nil {
			open[kind{incident.Spec.Cluster, incident.Spec.Cause}]++
			frozen[incident.Spec.Cluster] += oneIf(incident.Status.Frozen != "" && !incident.Spec.IsLowHeadroom())
		}
	}
	for kind, count := range open {
		show(openGauge, count, kind.cluster, kind.cause)
	}

	status := b.Status()
	show(socketGauge, oneIf(status.ChatDisconnected))
	for _, cluster := range status.Clusters {
		show(frozenGauge, frozen[cluster.Name], cluster.Name)
		show(blindGauge, oneIf(cluster.Blind || cluster.DiagnosedAt.IsZero()), cluster.Name)
		show(gapsGauge, float64(len(cluster.Gaps)), cluster.Name)
		show(ageGauge, cluster.CacheAge.Seconds(), cluster.Name)
	}
	for _, report := range b.Headroom() {
		showHeadroom(report, show)
	}
	for _, destination := range status.Destinations {
		show(backlogGauge, float64(destination.Backlog), destination.ID.String())
		show(failingGauge, oneIf(destination.Failure != ""), destination.ID.String())
	}
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
