package rollout

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Stalled is the cause that this package introduces.
const Stalled diagnose.Cause = "rollout-stalled"

// pauseTime is how long a pause may be someone's look at the first new pods.
const pauseTime = 30 * time.Minute

// Details are the details of rollout-stalled.
type Details struct {
	diagnose.BaseDetails
	Reason  Reason    `json:"reason"`
	Rollout *Progress `json:"rollout,omitempty"`
	// Pod is the outdated pod that has to be deleted, PodCause is what is wrong with it, and PodChanges is how its replacement will differ.
	Pod        text.Text      `json:"pod,omitempty"`
	PodCause   diagnose.Cause `json:"podCause,omitempty"`
	PodChanges []Change       `json:"podChanges,omitempty"`
}

// Reason is why a controller does not go on.
type Reason string

// The reasons.
const (
	Paused           Reason = "paused"
	OutdatedPod      Reason = "outdated-pod"
	DeadlineExceeded Reason = "deadline-exceeded"
)

// Detector finds the Deployments that are paused halfway, or past their deadline for no cause that another detector finds.
type Detector struct {
	// Dependences lists the causes that a change to a pod template can bring about or end.
	Dependences map[diagnose.Cause]Dependence
}

var _ diagnose.Annotator = Detector{}

// Kinds implements [diagnose.Detector].
func (Detector) Kinds() diagnose.Kinds {
	return diagnose.Kinds{Prefetch: state.WorkloadKinds, OnDemand: []*state.Kind{state.Pods, state.ControllerRevisions}}
}

var causes = []diagnose.CauseInfo{{Cause: Stalled, Title: "Stalled rollout"}}

// Causes implements [diagnose.Detector].
func (Detector) Causes() []diagnose.CauseInfo { return causes }

// Status leaves a workload's health to package workload.
func (Detector) Status(*diagnose.Facts, state.Ref, *diagnose.Blocked) diagnose.Status {
	return diagnose.Status{}
}

// Detect implements [diagnose.Detector].
func (Detector) Detect(facts *diagnose.Facts) iter.Seq[diagnose.Symptom] {
	return func(yield func(diagnose.Symptom) bool) {
		for _, deployment := range facts.Cluster.Deployments.Where(hasStopped) {
			ref := deployment.Ref
			symptom := diagnose.Symptom{Object: ref, Workload: ref, Source: ref, Since: stoppedAt(deployment)}
			if facts.Scope.Covers(ref.Namespace) && !yield(symptom) {
				return
			}
		}
	}
}

func hasStopped(d *state.Workload) bool {
	if d.Terminating || d.Unobserved || d.Desired == 0 {
		return false
	}
	if d.Paused {
		return d.Updated < max(d.Existing, d.Desired)
	}
	return d.PastDeadline && (!d.IsUpdated() || d.Ready < d.Desired)
}

// stoppedAt returns when the Deployment was paused, or last made progress.
func stoppedAt(deployment *state.Workload) time.Time {
	if deployment.PastDeadline && !deployment.Rollout.Progressed.IsZero() {
		return deployment.Rollout.Progressed.Add(-deployment.Rollout.Deadline)
	}
	return cmp.Or(deployment.Rollout.Progressed, deployment.Created)
}

// Explain returns nothing where the new pods, or the ReplicaSet that is to make them, have a finding of their own.
func (Detector) Explain(facts *diagnose.Facts, object state.Ref) []diagnose.Finding {
	deployment := facts.Cluster.Workload(object)
	if !object.Is(state.Deployments) || deployment == nil || !hasStopped(deployment) {
		return nil
	}
	// A chain may lead back here, as from a pod through a webhook to the Deployment that serves it.
	type key struct{}
	underWay := diagnose.Memo(facts, key{}, func() map[state.Ref]bool { return map[state.Ref]bool{} })
	if underWay[object] {
		return nil
	}
	underWay[object] = true
	defer delete(underWay, object)
	if deployment.CreateFailure != nil || hasDeeperCause(facts, deployment) {
		return nil
	}
	if deployment.Paused {
		return []diagnose.Finding{paused(facts, deployment)}
	}
	// Where the command line has read only the suspects, the pods of a lost node are not among them.
	facts.Has(state.Pods)
	terminating := terminatingPodsOf(facts, object)
	if deployment.Rollout.Strategy != state.Recreate || len(terminating) == 0 {
		return []diagnose.Finding{pastDeadline(facts, deployment)}
	}
	step := text.Sprintf("%s must go first", terminating[0].Ref())
	if roots := diagnose.Behind(step, facts.Explain(terminating[0].Ref())); len(roots) > 0 {
		return roots
	}
	finding := pastDeadline(facts, deployment)
	finding.Summary = text.Sprintf("The rollout of %s is past its deadline: with the Recreate strategy, no new pod starts until pod %s has gone.",
		object, terminating[0].Name)
	finding.Advice = []diagnose.Advice{{Text: "See why the pod has not stopped:", Command: facts.KubectlOn("describe", terminating[0].Ref())}}
	return []diagnose.Finding{finding}
}

// hasDeeperCause counts a finding that is only waiting too, since the rollout is then on its way again.
func hasDeeperCause(facts *diagnose.Facts, deployment *state.Workload) bool {
	explained := func(object state.Ref) bool { return len(facts.Explain(object)) > 0 }
	return slices.ContainsFunc(suspectsOf(facts, deployment.Ref), func(pod *state.Pod) bool {
		return !IsOutdated(facts, pod) && explained(pod.Ref())
	}) || slices.ContainsFunc(ReplicaSetsOf(facts, deployment.Ref), func(set *state.Workload) bool {
		return set.Ready < set.Desired && explained(set.Ref)
	})
}

func stalled(facts *diagnose.Facts, workload *state.Workload, reason Reason) diagnose.Finding {
	return diagnose.Finding{
		Cause: Stalled, Subject: workload.Ref, Key: string(reason), Details: &Details{Reason: reason, Rollout: Of(facts, workload.Ref)},
	}
}

func updatedCount(workload *state.Workload) text.Text {
	return text.Sprintf("%d of %s updated", workload.Updated, text.Count(int(workload.Desired), "pod"))
}

func paused(facts *diagnose.Facts, deployment *state.Workload) diagnose.Finding {
	finding, lasted := stalled(facts, deployment, Paused), facts.Age(stoppedAt(deployment))
	finding.Since = stoppedAt(deployment)
	finding.Summary = text.Sprintf("The rollout of %s has been paused for %s, with %s.", deployment.Ref, text.Duration(lasted), updatedCount(deployment))
	if lasted < pauseTime {
		return diagnose.AsWaiting(finding, finding.Summary)
	}
	finding.Advice = []diagnose.Advice{{
		Text:    "Unless someone paused it to hold this change back, resume it:",
		Command: facts.KubectlOn("rollout resume", deployment.Ref),
	}}
	return finding
}

func pastDeadline(facts *diagnose.Facts, deployment *state.Workload) diagnose.Finding {
	finding := stalled(facts, deployment, DeadlineExceeded)
	finding.Summary = text.Sprintf("The rollout of %s has made no progress for %s, past its deadline of %s, with %s.", deployment.Ref,
		text.Duration(facts.Age(stoppedAt(deployment))), text.Duration(deployment.Rollout.Deadline), updatedCount(deployment))
	finding.Advice = []diagnose.Advice{{
		Text: "None of its pods that Unstick can see is stuck. Read its conditions and events:", Command: facts.KubectlOn("describe", deployment.Ref),
	}}
	if minReady := deployment.Rollout.MinReady; minReady > 0 {
		finding.Advice = append(finding.Advice, diagnose.Advice{
			Text: text.Sprintf("A new pod counts only once it has stayed ready for %s (minReadySeconds). Check whether they do.", text.Duration(minReady)),
		})
	}
	if progress := Of(facts, deployment.Ref); progress != nil {
		finding.Advice = append(finding.Advice, progress.undoAdvice(facts)...)
	}
	return finding
}
