package metrics

import (
	"cmp"
	"maps"
	"strings"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

// counters count what happened while this process led.
type counters struct {
	opened, ended, fixes, pullRequests *prometheus.CounterVec
	toDetect, toResolve                *prometheus.HistogramVec
}

var (
	endings  = []v1alpha1.Phase{v1alpha1.PhaseResolved, v1alpha1.PhaseGone, v1alpha1.PhaseLost, v1alpha1.PhaseMerged, v1alpha1.PhaseIgnored}
	outcomes = []v1alpha1.Outcome{v1alpha1.Fixed, v1alpha1.Held, v1alpha1.NotFixed, v1alpha1.Failed, v1alpha1.Undone, v1alpha1.Unknown}
)

func newCounters(registry prometheus.Registerer, clusters []string) *counters {
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return promauto.With(registry).NewCounterVec(prometheus.CounterOpts{Namespace: "unstick", Name: name, Help: help}, labels)
	}
	histogram := func(name, help string, buckets ...float64) *prometheus.HistogramVec {
		options := prometheus.HistogramOpts{Namespace: "unstick", Name: name, Help: help, Buckets: buckets}
		return promauto.With(registry).NewHistogramVec(options, []string{"cluster"})
	}
	c := &counters{
		opened:       counter("incidents_opened_total", "Incidents that were opened or reopened.", "cluster"),
		ended:        counter("incidents_ended_total", "Incidents that ended, by how.", "cluster", "ending"),
		fixes:        counter("fixes_total", "Changes and undos that reached an outcome.", "cluster", "action", "outcome"),
		pullRequests: counter("pull_requests_total", "Pull requests that reached a state.", "cluster", "state"),
		toDetect: histogram("time_to_detect_seconds", "Time from a symptom's start to its incident, the grace period included.",
			10, 30, 60, 120, 300, 330, 600, 1800, 3600),
		toResolve: histogram("time_to_resolve_seconds",
			"Time from an incident's opening until its workloads were healthy, for those that were resolved.",
			60, 300, 900, 1800, 3600, 4*3600, 12*3600, 24*3600, 72*3600),
	}
	// Prometheus sees no increase in a series that starts at 1, and these events are rare.
	for _, cluster := range clusters {
		c.opened.WithLabelValues(cluster)
		c.toDetect.WithLabelValues(cluster)
		c.toResolve.WithLabelValues(cluster)
		for _, ending := range endings {
			c.ending(cluster, ending)
		}
		for _, state := range v1alpha1.PullRequestStates {
			c.pullRequest(cluster, state)
		}
		for _, action := range remediate.ActionNames() {
			for _, outcome := range outcomes {
				c.fixes.WithLabelValues(cluster, action, string(outcome))
			}
		}
	}
	return c
}

func (c *counters) ending(cluster string, phase v1alpha1.Phase) prometheus.Counter {
	return c.ended.WithLabelValues(cluster, strings.ToLower(string(phase)))
}

func (c *counters) pullRequest(cluster string, state v1alpha1.PullRequestState) prometheus.Counter {
	return c.pullRequests.WithLabelValues(cluster, strings.ToLower(string(state)))
}

// count adds what has happened between two copies of an incident. before is nil for a new one.
func (c *counters) count(before, after *v1alpha1.Incident) {
	// A headroom card would skew the times, and a denied quota request would fire the alert on failed fixes.
	if after.Spec.IsLowHeadroom() {
		return
	}
	var was v1alpha1.Progress
	if before != nil {
		was = before.Status
	}
	cluster, is := after.Spec.Cluster, &after.Status
	opened := before == nil || was.Ending != nil && is.Ending == nil
	if opened {
		c.opened.WithLabelValues(cluster).Inc()
		c.toDetect.WithLabelValues(cluster).Observe(secondsBetween(&after.Spec.Since, &is.OpenedAt))
	}
	if is.Ending != nil && was.Ending == nil {
		c.ending(cluster, is.Ending.Phase).Inc()
		if is.Ending.Phase == v1alpha1.PhaseResolved {
			c.toResolve.WithLabelValues(cluster).Observe(secondsBetween(&is.OpenedAt, cmp.Or(is.HealthySince, &is.Ending.At)))
		}
	}
	if request := is.PullRequest; request.Is(v1alpha1.PullRequestStates...) && !was.PullRequest.Is(request.State) {
		c.pullRequest(cluster, request.State).Inc()
	}
	for i := range is.Receipts {
		receipt := &is.Receipts[i]
		if earlier := remediate.History(was.Receipts).Find(receipt.ID); !receipt.Pending() && (earlier == nil || earlier.Pending()) {
			c.fixes.WithLabelValues(cluster, receipt.Offer.Plan.Action, string(receipt.Outcome)).Inc()
		}
	}
}

// secondsBetween is never negative, though a cluster's clock may be ahead of ours.
func secondsBetween(from, to *metav1.Time) float64 { return max(0, to.Sub(from.Time).Seconds()) }

// changeCounter feeds one term's changes to the counters. What the term began with was counted by an earlier one.
type changeCounter struct {
	counters *counters
	bot      Source

	mutex   sync.Mutex
	counted map[string]*v1alpha1.Incident
	// kept is how many were left when the deleted ones were last cleared out.
	kept int
}

func newChangeCounter(c *counters, b Source) *changeCounter {
	t := &changeCounter{counters: c, bot: b, counted: map[string]*v1alpha1.Incident{}}
	for _, incident := range b.Incidents() {
		t.counted[incident.Name] = incident
	}
	return t
}

func (t *changeCounter) changed(name string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	before, after := t.counted[name], t.bot.Incident(name)
	if after == nil {
		return
	}
	if before == nil || before.UID != after.UID {
		before = nil
	}
	// Nothing tells of a deletion, so those that have gone are cleared out each time that a tenth more have come.
	if len(t.counted) > t.kept+t.kept/10 {
		maps.DeleteFunc(t.counted, func(name string, _ *v1alpha1.Incident) bool { return t.bot.Incident(name) == nil })
		t.kept = len(t.counted)
	}
	t.counters.count(before, after)
	t.counted[name] = after
}
