package state

import (
	"cmp"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/k8s/state/intern"
	"github.com/unstick-bot/unstick/k8s/state/scrub"
)

// JobRun is what only a Job has.
type JobRun struct {
	// Finished is zero unless the Job has completed.
	Started, Finished time.Time
	// Deadline is activeDeadlineSeconds, or 0.
	Deadline time.Duration
	// Containers names those of the template, until the Job ends. Any other container of its pods was injected.
	Containers []string
	// Template is kept only for a CronJob's run that has not ended, to compare it with the CronJob's.
	Template    *corev1.PodTemplateSpec
	Parallelism int32
	Succeeded   int32
	Indexed     bool
}

func jobRunOf(job *batchv1.Job) *JobRun {
	run := &JobRun{
		Started: timeOf(job.Status.StartTime), Finished: timeOf(job.Status.CompletionTime), Deadline: seconds(job.Spec.ActiveDeadlineSeconds),
		Parallelism: ptr.Deref(job.Spec.Parallelism, 1), Succeeded: job.Status.Succeeded,
		Indexed: ptr.Deref(job.Spec.CompletionMode, "") == batchv1.IndexedCompletion,
	}
	if outcome := outcomeOf(job); outcome == JobComplete || outcome == JobFailed {
		return run
	}
	for i := range job.Spec.Template.Spec.Containers {
		run.Containers = append(run.Containers, job.Spec.Template.Spec.Containers[i].Name)
	}
	if owner := ownerOf(job); owner.Kind == "CronJob" {
		run.Template = intern.Template(scrub.PodTemplate(&job.Spec.Template))
	}
	return run
}

// CronJob is the scrubbed object and its parsed schedule.
type CronJob struct {
	*batchv1.CronJob
	// Schedule is nil if it cannot be parsed. Without a time zone it is in UTC, as most controller managers are.
	Schedule cron.Schedule
}

func compactCronJob(_ *Cluster, cronJob *batchv1.CronJob) (*CronJob, bool) {
	scrubbed := intern.Object(scrub.CronJob(cronJob))
	scrubbed.Spec.JobTemplate.Spec.Template = *intern.Template(scrubbed.Spec.JobTemplate.Spec.Template)
	return &CronJob{scrubbed, ParseSchedule(cronJob.Spec.Schedule, ptr.Deref(cronJob.Spec.TimeZone, ""))}, true
}

// ParseSchedule reads a schedule with the CronJob controller's own parser. It returns nil for one that the controller cannot use.
func ParseSchedule(schedule, zone string) cron.Schedule {
	if !strings.Contains(schedule, "TZ") {
		schedule = "TZ=" + cmp.Or(zone, "UTC") + " " + schedule
	}
	// The parser panics on a zone that nothing follows.
	if !strings.Contains(schedule, " ") {
		return nil
	}
	parsed, err := cron.ParseStandard(schedule)
	if err != nil {
		return nil
	}
	return parsed
}

// Deletion is what holds an object that has been deleted.
type Deletion struct {
	Since      time.Time
	Finalizers []string
}

// DeletionOf returns nil for an object that has not been deleted.
func DeletionOf(object metav1.Object) *Deletion {
	if object.GetDeletionTimestamp() == nil {
		return nil
	}
	return &Deletion{object.GetDeletionTimestamp().Time, object.GetFinalizers()}
}

func timeOf(moment *metav1.Time) time.Time { return ptr.Deref(moment, metav1.Time{}).Time }

// seconds stops short of what would overflow a Duration.
func seconds(count *int64) time.Duration {
	const century = 100 * 365 * 24 * 60 * 60
	return time.Duration(min(max(ptr.Deref(count, 0), 0), century)) * time.Second
}
