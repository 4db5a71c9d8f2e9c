package jobs

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/rollout"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/podspec"
)

// When a run whose pods look well counts as hung. Skipping runs while a long one lasts is what Forbid is for.
const (
	// minHangTime and slowFactor apply where an earlier run shows how long one takes.
	minHangTime = time.Hour
	slowFactor  = 5
	// Without one, the limit is defaultHangTime once severalRuns have been missed, and otherwise maxRunTime.
	defaultHangTime = 3 * time.Hour
	severalRuns     = 3
	maxRunTime      = 24 * time.Hour
)

// cronJobBlockedBy returns the CronJob that starts nothing while the Job lasts, or nil.
func cronJobBlockedBy(facts *diagnose.Facts, job *state.Workload) *cronJob {
	if job == nil || job.Job == nil || job.Terminating {
		return nil
	}
	if c := cronJobNamed(facts, job.Owner); c != nil && c.blockingRun(facts) == job.Ref {
		return c
	}
	return nil
}

// CronJobBlockedBy names the CronJob that starts nothing while the Job lasts, or returns the zero Ref. The Job may be nil.
func CronJobBlockedBy(facts *diagnose.Facts, job *state.Workload) state.Ref {
	if c := cronJobBlockedBy(facts, job); c != nil {
		return c.ref
	}
	return state.Ref{}
}

// blockedBy adds nothing where the run or one of its pods has a finding, since the CronJob is that finding's workload already.
func (c *cronJob) blockedBy(facts *diagnose.Facts, job state.Ref) []diagnose.Finding {
	hasFinding := func(pod *state.Pod) bool { return len(facts.Explain(pod.Ref())) > 0 }
	if slices.ContainsFunc(PodsOf(facts, job), hasFinding) || slices.ContainsFunc(facts.Explain(job), isStuck) {
		return nil
	}
	return c.runHangs(facts, job)
}

// asOldRun amends what blocks a Job, if that Job blocks its CronJob. A Job keeps the template that it was created with.
// placement says that the Job's pod has no node.
func asOldRun(facts *diagnose.Facts, job *state.Workload, placement bool, own []diagnose.Finding) []diagnose.Finding {
	c, first := cronJobBlockedBy(facts, job), slices.IndexFunc(own, isStuck)
	if c == nil || first < 0 || job.Job.Template == nil {
		return own
	}
	old, current := &job.Job.Template.Spec, &c.Spec.JobTemplate.Spec.Template.Spec
	if placement {
		old, current = placementOf(old), placementOf(current)
	}
	if own[first].Cause != Stuck && !equality.Semantic.DeepEqual(old, current) {
		return []diagnose.Finding{c.outdatedRun(facts, job, own[first])}
	}
	amended := slices.Clone(own)
	for i := range amended {
		finding := &amended[i]
		switch {
		case c.missed(facts) == 0:
		case finding.Cause == Stuck && len(finding.Advice) > 0:
			finding.Advice = slices.Clone(finding.Advice)
			finding.Advice[0].Text = text.Sprintf("%s %s", c.describeMissedRuns(facts, job.Ref), finding.Advice[0].Text)
		default:
			finding.Evidence = slices.Concat(finding.Evidence, []text.Text{c.describeMissedRuns(facts, job.Ref)})
		}
		if isStuck(*finding) && finding.Subject == c.ref && finding.Cause != Stuck {
			finding.Advice = slices.Concat(finding.Advice, []diagnose.Advice{{
				Text:    "If you change the CronJob, then delete this run. It keeps the old template, and Forbid starts no other while it lasts:",
				Command: facts.KubectlOn("delete", job.Ref),
			}})
		}
	}
	return amended
}

func (c *cronJob) describeMissedRuns(facts *diagnose.Facts, job state.Ref) text.Text {
	return text.Sprintf("%s has missed %s, since its concurrencyPolicy is Forbid and %s has not ended.", c.ref, c.missedRuns(facts), job)
}

// placementOf keeps what decides which node takes a pod.
func placementOf(spec *corev1.PodSpec) *corev1.PodSpec {
	placement := &corev1.PodSpec{
		NodeSelector: spec.NodeSelector, Affinity: spec.Affinity, Tolerations: spec.Tolerations, Volumes: spec.Volumes,
		TopologySpreadConstraints: spec.TopologySpreadConstraints, SchedulerName: spec.SchedulerName, SchedulingGates: spec.SchedulingGates,
		PriorityClassName: spec.PriorityClassName, RuntimeClassName: spec.RuntimeClassName, Resources: spec.Resources, ResourceClaims: spec.ResourceClaims,
	}
	for _, container := range slices.Concat(spec.InitContainers, spec.Containers) {
		placement.Containers = append(placement.Containers, corev1.Container{Resources: container.Resources, Ports: container.Ports})
	}
	return placement
}

func (c *cronJob) outdatedRun(facts *diagnose.Facts, job *state.Workload, own diagnose.Finding) diagnose.Finding {
	finding, details := c.finding(facts, OldRunBlocks, job.Ref)
	details.Run, details.Outdated, details.PodCause = RunOf(facts, job), true, own.Cause
	// Jobs whose pods ask for the same would otherwise share the finding, and each has to be deleted.
	finding.Key, finding.Since = finding.Key+" "+job.Name, job.Created
	finding.Summary = text.Sprintf("%s is stuck on an old template. %s has a newer one, but with concurrencyPolicy Forbid it starts no run until that Job has gone.",
		job.Ref, c.ref)
	finding.Chain = []text.Text{text.Sprintf("%s of an old template", job.Ref), text.Plain(string(own.Cause))}
	finding.Evidence = []text.Text{text.Sprintf("The old run: %s", own.Summary).In(c.Namespace)}
	from, to := podspec.SettingsOf(job.Job.Template), podspec.SettingsOf(&c.Spec.JobTemplate.Spec.Template)
	if changes := rollout.DescribeChanges(c.Namespace, from, to); changes != "" {
		finding.Evidence = append(finding.Evidence, text.Sprintf("The newer template changes %s.", changes).In(c.Namespace))
	}
	if details.MissedRuns > 0 {
		finding.Evidence = append(finding.Evidence, c.describeMissedRuns(facts, job.Ref))
	}
	loss := "It has no container at work"
	if !details.Run.Idle {
		loss = "That stops whatever it still runs"
	}
	finding.Advice = []diagnose.Advice{{
		Text:    text.Sprintf("The CronJob has been changed already. Delete the old Job, and the next run gets the new template. %s:", loss),
		Command: facts.KubectlOn("delete", job.Ref),
	}}
	return finding
}

// runHangs covers a run in which nothing is known to be wrong, and that has lasted far longer than it should.
func (c *cronJob) runHangs(facts *diagnose.Facts, ref state.Ref) []diagnose.Finding {
	job, began := facts.Cluster.Workload(ref), c.last
	if job != nil {
		began = cmp.Or(job.Job.Started, job.Created)
	}
	lasted, usual := facts.Age(began), c.longestSuccess(facts)
	allowed := maxRunTime
	switch {
	case job != nil && job.Job.Deadline > 0 && job.Outcome == "":
		// The Job controller ends it by then.
		allowed = job.Job.Deadline + diagnose.StartTime
	case usual > 0:
		allowed = max(minHangTime, slowFactor*usual)
	case c.missed(facts) >= severalRuns:
		allowed = defaultHangTime
	}
	if lasted < allowed || job != nil && makesProgress(facts, job) {
		return nil
	}
	finding, details := c.finding(facts, OldRunBlocks, ref)
	finding.Related, finding.Evidence = []state.Ref{ref}, []text.Text{c.describeMissedRuns(facts, ref)}
	doing := text.Sprintf("has been running for %s", text.Duration(lasted))
	look := diagnose.Advice{Text: "See whether it still works, or what it waits for:", Command: facts.KubectlOn("logs", ref, "--all-containers", "--tail=50")}
	if job != nil {
		details.Run = RunOf(facts, job)
	}
	switch {
	case job != nil && job.Outcome == state.JobSuspended:
		doing = "is suspended"
		look = diagnose.Advice{Text: "See who suspended it, or which queue holds it:", Command: facts.KubectlOn("describe", ref)}
	case job == nil || job.Existing == 0:
		doing = text.Sprintf("has not ended in %s", text.Duration(lasted))
		look = diagnose.Advice{Text: "See what it waits for:", Command: facts.KubectlOn("describe", ref)}
	case usual > 0:
		doing += text.Sprintf(", where earlier runs took up to %s", text.Duration(usual))
	}
	finding.Summary = text.Sprintf("%s %s. With concurrencyPolicy Forbid, %s has missed %s.", ref, doing, c.ref, c.missedRuns(facts))
	finding.Advice = []diagnose.Advice{
		look,
		{Text: "If it will not end, delete it. That stops its work, and lets the next run start:", Command: facts.KubectlOn("delete", ref)},
		{Text: "To have such a run ended in future, set activeDeadlineSeconds in the jobTemplate's spec."},
	}
	return []diagnose.Finding{finding}
}

// longestSuccess is how long the slowest of the completed runs took, or 0 if none is kept.
func (c *cronJob) longestSuccess(facts *diagnose.Facts) (longest time.Duration) {
	for _, run := range c.runs(facts) {
		if !run.Job.Finished.IsZero() && !run.Job.Started.IsZero() {
			longest = max(longest, run.Job.Finished.Sub(run.Job.Started), time.Second)
		}
	}
	return longest
}

// makesProgress reports whether a Job of many pods has lately started a new one after others succeeded.
func makesProgress(facts *diagnose.Facts, job *state.Workload) bool {
	return job.Job.Succeeded > 0 && facts.Has(state.Pods) &&
		slices.ContainsFunc(PodsOf(facts, job.Ref), func(pod *state.Pod) bool { return facts.Age(pod.Created) < minHangTime })
}
