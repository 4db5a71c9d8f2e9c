package jobs

import (
	"iter"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// lateTime is how long after a run is due its Job may take to appear.
const lateTime = 2 * time.Minute

// Detector finds the CronJobs that have missed a run. The Jobs that cannot end are found through their pods, by [PodCheck].
type Detector struct{}

var kinds = diagnose.Kinds{
	Targets:  []diagnose.Target{{Kind: state.CronJobs, Word: "cronjob", Aliases: []string{"cj"}}},
	Prefetch: []*state.Kind{state.CronJobs, state.Jobs},
	OnDemand: []*state.Kind{state.Pods, state.Events, state.ResourceQuotas},
}

// Kinds implements [diagnose.Detector].
func (Detector) Kinds() diagnose.Kinds { return kinds }

// Causes implements [diagnose.Detector].
func (Detector) Causes() []diagnose.CauseInfo { return causes }

// Detect implements [diagnose.Detector].
func (Detector) Detect(facts *diagnose.Facts) iter.Seq[diagnose.Symptom] {
	return func(yield func(diagnose.Symptom) bool) {
		facts.Has(state.CronJobs)
		inScope := func(record *state.CronJob) bool { return facts.Scope.Covers(record.Namespace) }
		for _, record := range facts.Cluster.CronJobs.Where(inScope) {
			c := lateCronJob(facts, state.CronJobs.RefTo(record))
			if c == nil {
				continue
			}
			symptom := diagnose.Symptom{Object: c.ref, Workload: c.ref, Since: c.last}
			if late := c.overdue(facts); late > 0 {
				symptom.Since = facts.Now.Add(-late)
			}
			if !yield(symptom) {
				return
			}
		}
	}
}

// lateCronJob returns nil unless the object is a CronJob that has missed a run, or whose schedule cannot be read.
func lateCronJob(facts *diagnose.Facts, object state.Ref) *cronJob {
	if c := cronJobNamed(facts, object); c != nil && (c.Schedule == nil || c.overdue(facts) > lateTime) {
		return c
	}
	return nil
}

// Explain returns why a CronJob has missed a run.
func (Detector) Explain(facts *diagnose.Facts, object state.Ref) []diagnose.Finding {
	c := lateCronJob(facts, object)
	if c == nil {
		return nil
	}
	if job := c.blockingRun(facts); job != (state.Ref{}) && c.Schedule != nil {
		return c.blockedBy(facts, job)
	}
	return c.createsNoJob(facts)
}

// Status calls a CronJob healthy while it keeps its schedule and its last run has not failed.
func (Detector) Status(facts *diagnose.Facts, object state.Ref, earlier *diagnose.Blocked) diagnose.Status {
	if !object.Is(state.CronJobs) {
		return diagnose.Status{}
	}
	c := cronJobNamed(facts, object)
	switch {
	case c != nil && earlier != nil:
		return c.recovery(facts, earlier)
	case c != nil:
		return c.status(facts)
	case facts.Cluster.CronJobs.Get(object.Namespace, object.Name) != nil:
		return diagnose.Status{Health: diagnose.Gone, Summary: "is suspended or being deleted, and starts no Job"}
	case !facts.Has(state.CronJobs) && earlier != nil && slices.Contains(earlier.Affected, object):
		return diagnose.Status{Health: diagnose.HealthUnknown}
	}
	return diagnose.Status{Health: diagnose.Gone}
}

// recovery wants a run that was started after the finding began. How that run's pods do is judged as for any workload.
func (c *cronJob) recovery(facts *diagnose.Facts, earlier *diagnose.Blocked) diagnose.Status {
	startedSince := !c.last.Before(earlier.Since)
	switch {
	case !startedSince && (slices.Contains(earlier.Affected, c.ref) || c.overdue(facts) > lateTime):
		return diagnose.Status{Health: diagnose.Unhealthy, Summary: "has not started a new Job yet"}
	case slices.Contains(earlier.Affected, c.ref):
		return diagnose.Status{Health: diagnose.Healthy}
	}
	return diagnose.Status{Health: diagnose.Gone}
}

func (c *cronJob) status(facts *diagnose.Facts) diagnose.Status {
	status, ago := &c.Status, text.Duration(facts.Age(c.last))
	blocking, runs := c.blockingRun(facts), c.runs(facts)
	switch {
	case c.Schedule == nil:
		return diagnose.Status{Health: diagnose.HealthUnknown, Summary: "has a schedule or time zone that Unstick cannot read"}
	case c.overdue(facts) > lateTime && blocking != (state.Ref{}):
		return diagnose.Status{Health: diagnose.Unhealthy, Summary: text.Sprintf(
			"has skipped %s, since its concurrencyPolicy is Forbid and %s has been running for %s", c.missedRuns(facts), blocking, ago)}
	case c.overdue(facts) > lateTime:
		return diagnose.Status{Health: diagnose.Unhealthy, Summary: text.Sprintf(
			"has missed %s by its schedule in %s, and nothing on record says why", c.missedRuns(facts), ptr.Deref(c.Spec.TimeZone, "UTC"))}
	case status.LastScheduleTime == nil:
		return diagnose.Status{Health: diagnose.Gone, Summary: "has had no run due yet"}
	case len(status.Active) > 0:
		for _, run := range runs {
			if run.Outcome == state.JobSuspended || run.Outcome == "" && run.Existing < run.Desired {
				return diagnose.Status{Health: diagnose.Unhealthy, Summary: text.Sprintf("is on schedule, but %s does not have all its pods", run.Ref)}
			}
		}
		return diagnose.Status{Health: diagnose.Healthy, Summary: text.Sprintf("is healthy: on schedule, with a run that began %s ago", ago)}
	case status.LastSuccessfulTime == nil || status.LastSuccessfulTime.Before(status.LastScheduleTime):
		return diagnose.Status{Health: diagnose.Failed, Summary: text.Sprintf("is on schedule, but its last run, %s ago, did not succeed", ago)}
	}
	return diagnose.Status{Health: diagnose.Healthy, Summary: text.Sprintf("is healthy: on schedule, and its last run, %s ago, succeeded", ago)}
}
