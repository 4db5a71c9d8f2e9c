package jobs

import (
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/admission"
	"github.com/unstick-bot/unstick/diagnose/control"
	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/workload"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

const (
	// maxUnexplainedDelay is how late a run may be while nothing is known to be wrong.
	maxUnexplainedDelay = 10 * time.Minute
	// shortestDeadline is the startingDeadlineSeconds below which Kubernetes warns that a run may never start.
	shortestDeadline = 10
)

// createsNoJob explains a run that is due, and that no earlier one blocks.
func (c *cronJob) createsNoJob(facts *diagnose.Facts) []diagnose.Finding {
	if namespace := facts.Cluster.Namespaces.Named(c.Namespace); namespace != nil && namespace.DeletionTimestamp != nil {
		return nil
	}
	return diagnose.FirstAnswer([]diagnose.Rule[*cronJob]{scheduleUnusable, jobRefused, jobWouldBeRefused, deadlineTooShort, neverTried}, facts, c)
}

// eventsSinceLastRun returns the CronJob's events with one of the reasons, since its last run.
func (c *cronJob) eventsSinceLastRun(facts *diagnose.Facts, reasons ...string) diagnose.Events {
	return facts.EventsOf(c.ref, c.UID).WithReason(reasons...).Where(func(event *state.Event) bool { return event.Last.After(c.last) })
}

func (c *cronJob) notCreated(facts *diagnose.Facts, why text.Text, said *state.Event, advice ...diagnose.Advice) []diagnose.Finding {
	finding, details := c.finding(facts, NoJobCreated, c.ref)
	finding.Summary = text.Sprintf("%s has missed %s: %s.", c.ref, c.missedRuns(facts), why)
	if details.MissedRuns == 0 {
		finding.Summary = text.Sprintf("%s starts no Job: %s.", c.ref, why)
	}
	finding.Evidence, finding.Advice = []text.Text{diagnose.QuoteEvent(said)}, advice
	return []diagnose.Finding{finding}
}

// scheduleUnusable goes by events, since the controller may know other time zones than Unstick does.
func scheduleUnusable(facts *diagnose.Facts, c *cronJob) []diagnose.Finding {
	switch said := c.eventsSinceLastRun(facts, "UnknownTimeZone", "UnparseableSchedule", "FailedNeedsStart"); {
	case len(said) == 0:
		return nil
	case said[0].Reason == "FailedNeedsStart":
		// Only controllers before Kubernetes 1.21 give up like this.
		return c.notCreated(facts, "its controller gives up after 100 missed runs", said[0],
			c.setDeadline(facts, "Have it count only the runs of the last 10 minutes:", 600))
	default:
		return c.notCreated(facts, "its controller cannot read its schedule or time zone", said[0], facts.EditAdvice(c.ref, "Correct schedule or timeZone"))
	}
}

func jobRefused(facts *diagnose.Facts, c *cronJob) []diagnose.Finding {
	refusals := c.eventsSinceLastRun(facts, "FailedCreate").Where(func(event *state.Event) bool { return !message.IsTransientRefusal(event.Message) })
	if len(refusals) == 0 || c.Schedule == nil {
		return nil
	}
	request := c.request()
	request.Refusal = refusals[0].Message
	if roots := workload.Refused(facts, request); len(roots) > 0 {
		return roots
	}
	return c.notCreated(facts, "the API server refuses its Jobs", refusals[0], facts.EditAdvice(c.ref, "Correct in its jobTemplate what the error names"))
}

// jobWouldBeRefused goes by the objects alone, for when no refusal is on record.
func jobWouldBeRefused(facts *diagnose.Facts, c *cronJob) []diagnose.Finding {
	if !c.isCertainlyLate(facts) {
		return nil
	}
	write := control.Write{Operation: admissionv1.Create, Group: state.Jobs.Group, Resource: state.Jobs.Resource, Namespace: c.Namespace}
	if roots := diagnose.Behind(c.request().Step(), control.WebhooksBlocking(facts, write)); len(roots) > 0 {
		return roots
	}
	facts.Has(state.ResourceQuotas)
	return workload.WouldExceedQuota(facts, c.request(), "count/jobs.batch")
}

func (c *cronJob) request() admission.Request {
	return admission.Request{Object: c.ref, Action: "create a Job", Since: c.dueAfter(c.last)}
}

// isCertainlyLate allows for another time zone.
func (c *cronJob) isCertainlyLate(facts *diagnose.Facts) bool {
	const furthestZone = 24 * time.Hour
	late := c.overdue(facts)
	return late > furthestZone || late > maxUnexplainedDelay && c.zoneIsCertain()
}

func deadlineTooShort(facts *diagnose.Facts, c *cronJob) []diagnose.Finding {
	deadline := c.Spec.StartingDeadlineSeconds
	if deadline == nil || *deadline >= shortestDeadline || c.missed(facts) < 2 || !c.isCertainlyLate(facts) {
		return nil
	}
	why := text.Sprintf("its startingDeadlineSeconds of %d leaves the controller too little time to start one", *deadline)
	return c.notCreated(facts, why, c.eventsSinceLastRun(facts, "MissSchedule").Latest("MissSchedule"),
		c.setDeadline(facts, "Let a run start up to 5 minutes late:", 300))
}

func (c *cronJob) setDeadline(facts *diagnose.Facts, words text.Text, seconds int64) diagnose.Advice {
	edit := manifest.Edit{Path: manifest.Field("spec.startingDeadlineSeconds"), After: manifest.Number(seconds)}
	if deadline := c.Spec.StartingDeadlineSeconds; deadline != nil {
		edit.Before = manifest.Number(*deadline)
	}
	return diagnose.Advice{
		Text: words, Command: facts.KubectlOn("patch", c.ref, "-p", manifest.StrategicMerge([]manifest.Edit{edit})),
		Patch: facts.PatchOf(state.CronJobs, c.CronJob, edit),
	}
}

// neverTried passes over runs whose starting deadline has passed, since the CronJob may have been suspended or blocked then.
func neverTried(facts *diagnose.Facts, c *cronJob) []diagnose.Finding {
	if !c.isCertainlyLate(facts) {
		return nil
	}
	if deadline := c.Spec.StartingDeadlineSeconds; deadline != nil && float64(*deadline) < c.overdue(facts).Seconds() {
		if due := c.dueAfter(facts.Now.Add(-time.Duration(*deadline) * time.Second)); due.IsZero() || facts.Age(due) < maxUnexplainedDelay {
			return nil
		}
	}
	return c.notCreated(facts, "no earlier run blocks it, and no refusal is on record", nil,
		diagnose.Advice{Text: "See whether the API server would accept its Job. This creates nothing:",
			Command: facts.Kubectl("create", "job", "unstick-trial", "--from=cronjob/"+c.Name, "-n", c.Namespace, "--dry-run=server").In(c.Namespace)},
		ControllerManagerAdvice(facts))
}

// ControllerManagerAdvice is for work that one of Kubernetes' own controllers has not begun.
func ControllerManagerAdvice(facts *diagnose.Facts) diagnose.Advice {
	return diagnose.Advice{
		Text:    "Check that kube-controller-manager runs, and renews its lease:",
		Command: facts.Kubectl("describe", "lease", "kube-controller-manager", "-n", "kube-system"),
	}
}
