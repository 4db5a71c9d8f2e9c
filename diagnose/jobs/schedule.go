package jobs

import (
	"cmp"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// maxMissed bounds the count of missed runs, which takes a step for each.
const maxMissed = 1000

// cronJob is a CronJob that is meant to run.
type cronJob struct {
	*state.CronJob
	ref state.Ref
	// last is when its last run was due, or else when it was created.
	last time.Time
}

// cronJobNamed returns nil unless the object is a CronJob that is neither suspended nor being deleted.
func cronJobNamed(facts *diagnose.Facts, object state.Ref) *cronJob {
	record := facts.Cluster.CronJobs.Get(object.Namespace, object.Name)
	if !object.Is(state.CronJobs) || record == nil || ptr.Deref(record.Spec.Suspend, false) || record.DeletionTimestamp != nil {
		return nil
	}
	return &cronJob{record, object, cmp.Or(ptr.Deref(record.Status.LastScheduleTime, metav1.Time{}).Time, record.CreationTimestamp.Time)}
}

// dueAfter returns the first run after the moment, or the zero time for a schedule that has none.
func (c *cronJob) dueAfter(moment time.Time) time.Time {
	if c.Schedule == nil || moment.IsZero() {
		return time.Time{}
	}
	return c.Schedule.Next(moment)
}

// NextRun returns when the run was or is due that a CronJob would start next, if nothing blocked it. It is zero where there is none.
func NextRun(facts *diagnose.Facts, cronJob state.Ref) time.Time {
	c := cronJobNamed(facts, cronJob)
	if c == nil {
		return time.Time{}
	}
	// The controller starts a missed run late, unless its deadline has passed.
	if deadline := c.Spec.StartingDeadlineSeconds; deadline != nil && float64(*deadline) < facts.Age(c.last).Seconds() {
		return c.dueAfter(facts.Now.Add(-time.Duration(*deadline) * time.Second))
	}
	return c.dueAfter(c.last)
}

// overdue is how long ago the first run since the last was due. It is not positive where none was.
func (c *cronJob) overdue(facts *diagnose.Facts) time.Duration {
	if due := c.dueAfter(c.last); !due.IsZero() {
		return facts.Age(due)
	}
	return 0
}

// missed counts the runs that have been due since the last.
func (c *cronJob) missed(facts *diagnose.Facts) int {
	type key state.Ref
	return diagnose.Memo(facts, key(c.ref), func() (count int) {
		for due := c.dueAfter(c.last); !due.IsZero() && !due.After(facts.Now) && count < maxMissed; due = c.dueAfter(due) {
			count++
		}
		return count
	})
}

// missedRuns gives "3 runs".
func (c *cronJob) missedRuns(facts *diagnose.Facts) string {
	if c.missed(facts) == maxMissed {
		return "at least " + text.Count(maxMissed, "run")
	}
	return text.Count(c.missed(facts), "run")
}

// zoneIsCertain is false where the runs depend on the controller manager's own time zone, which no object shows.
func (c *cronJob) zoneIsCertain() bool {
	schedule := c.Spec.Schedule
	_, beyondMinutes, _ := strings.Cut(schedule, " ")
	hourly := strings.Trim(beyondMinutes, "*? ") == "" && !strings.HasPrefix(schedule, "@") || schedule == "@hourly"
	return hourly || c.Spec.TimeZone != nil || strings.Contains(schedule, "TZ=") || strings.HasPrefix(schedule, "@every")
}

// runs returns its Jobs, oldest first.
func (c *cronJob) runs(facts *diagnose.Facts) []*state.Workload {
	type key struct{}
	runs := diagnose.Lookup(facts, key{}, facts.Cluster.Jobs, func(job *state.Workload) state.Ref { return job.Owner }, c.ref)
	return slices.SortedStableFunc(slices.Values(runs), func(a, b *state.Workload) int { return a.Created.Compare(b.Created) })
}

// blockingRun names the Job that keeps the next from starting, or returns the zero Ref. A Job made by hand is not among the active.
func (c *cronJob) blockingRun(facts *diagnose.Facts) state.Ref {
	if c.Spec.ConcurrencyPolicy != batchv1.ForbidConcurrent {
		return state.Ref{}
	}
	for _, active := range c.Status.Active {
		ref := state.Jobs.Ref(c.Namespace, active.Name)
		if facts.Cluster.Workload(ref) != nil || !facts.HasAll(state.Jobs) {
			return ref
		}
	}
	return state.Ref{}
}

// finding starts one on the runs that have been missed.
func (c *cronJob) finding(facts *diagnose.Facts, reason Reason, subject state.Ref) (diagnose.Finding, *Details) {
	details := &Details{Reason: reason, CronJob: &c.ref, MissedRuns: c.missed(facts)}
	if details.MissedRuns > 0 {
		details.FirstDue = c.dueAfter(c.last).UTC()
	}
	return diagnose.Finding{Cause: Stuck, Subject: subject, Key: string(reason), Since: details.FirstDue, Details: details}, details
}
