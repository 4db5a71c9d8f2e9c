package queue

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/custom"
)

// stallTime is how long a job may wait in a queue that admits nothing else either.
const stallTime = 30 * time.Minute

// deactivated finds a Workload that Kueue has given up on.
func deactivated(facts *diagnose.Facts, r *request) []diagnose.Finding {
	if r.isActive() {
		return nil
	}
	evicted := conditionOf(r.workload, "Evicted")
	why := text.Text("its pods did not become ready in time, on each try")
	evidence := []text.Text{diagnose.Quote("Kueue", evicted.Message)}
	if check := r.checkIn("Rejected"); check != nil {
		why, evidence = text.Sprintf("admission check %s rejected it", check.Name), append(evidence, diagnose.Quote(check.Name, check.Message))
	} else if !strings.Contains(evicted.Message, "re-queuing") {
		why = "it failed a step of admission"
	}
	finding := r.finding(r.displayRef(), Deactivated, text.Sprintf("Kueue has deactivated %s, and will not try it again: %s.", r.displayRef(), why),
		r.describeAdvice(facts, "See what went wrong:"),
		diagnose.Advice{Text: "Once that is repaired, put it back in the queue:", Command: kubectlOn(facts, "patch", r.ref(), "--type=merge", "-p", `{"spec":{"active":true}}`)})
	finding.Evidence = evidence
	return []diagnose.Finding{finding}
}

// notReleased finds a job that is admitted, and still suspended or gated.
func notReleased(facts *diagnose.Facts, r *request) []diagnose.Finding {
	if r.workload == nil || !isAdmitted(r.workload) {
		return nil
	}
	// A job that was evicted is suspended before it loses its quota.
	start := slices.MaxFunc([]time.Time{conditionOf(r.workload, "Admitted").LastTransitionTime.Time, r.since}, time.Time.Compare)
	if pod := facts.Cluster.Pods.Get(r.job.Namespace, r.job.Name); pod != nil && r.job.Is(state.Pods) && pod.Created.After(start) {
		start = pod.Created
	}
	return r.kueueStalled(facts, start, diagnose.StartTime, text.Sprintf("%s was admitted %s ago, and Kueue has not let it start",
		r.displayRef(), text.Duration(facts.Age(conditionOf(r.workload, "Admitted").LastTransitionTime.Time))))
}

// checksPending finds a Workload that has its quota, and waits for an admission check.
func checksPending(facts *diagnose.Facts, r *request) []diagnose.Finding {
	if r.workload == nil || r.workload.Status.Admission == nil {
		return nil
	}
	reserved := conditionOf(r.workload, "QuotaReserved").LastTransitionTime.Time
	check := r.checkIn("Pending", "Retry", "Rejected")
	if check == nil {
		return r.kueueStalled(facts, reserved, diagnose.StartTime, text.Sprintf("%s has its quota, and Kueue has not admitted it", r.displayRef()))
	}
	subject := state.Ref{Kind: "AdmissionCheck", Name: check.Name}
	finding := r.finding(subject, AdmissionCheck, text.Sprintf("%s has its quota, and has waited %s for %s.",
		r.displayRef(), text.Duration(facts.Age(reserved)), subject),
		diagnose.Advice{Text: "See which controller answers the check, and whether it is active:", Command: facts.KubectlOn("describe", subject)},
		r.describeAdvice(facts, "See what the check says. One that provisions nodes passes only when the cloud has them:"))
	finding.Evidence = []text.Text{diagnose.Quote(check.Name, check.Message)}
	passed := func(other *custom.QueuedWorkload) bool {
		return isAdmitted(other) && facts.Age(conditionOf(other, "Admitted").LastTransitionTime.Time) < stallTime &&
			slices.ContainsFunc(other.Status.AdmissionChecks, func(own custom.AdmissionCheckState) bool { return own.Name == check.Name })
	}
	type key struct{ queue, check string }
	queue := r.clusterQueueName(facts)
	if diagnose.Memo(facts, key{queue, check.Name}, func() bool { return slices.ContainsFunc(indexOf(facts).byQueue[queue], passed) }) {
		return []diagnose.Finding{diagnose.AsWaiting(finding, finding.Summary+" It is passing other jobs.")}
	}
	return stuckAfter(facts, reserved, stallTime, finding)
}

// noWorkload finds a job for which Kueue has made no Workload.
func noWorkload(facts *diagnose.Facts, r *request) []diagnose.Finding {
	if r.workload != nil {
		return nil
	}
	if finding, found := r.groupIncomplete(facts); found && facts.Has(state.QueuedWorkloads) {
		return stuckAfter(facts, r.since, diagnose.StartTime, finding)
	}
	// Saved files that lack this Workload prove nothing, unless Kueue is seen to be down.
	if controller, _ := downController(facts); controller == nil && (!facts.HasAll(state.QueuedWorkloads) || !isInstalled(facts)) {
		return nil
	}
	return r.kueueStalled(facts, r.since, diagnose.ScheduleTime, text.Sprintf("%s has waited %s, and Kueue has made no Workload for it",
		r.displayRef(), text.Duration(facts.Age(r.since))))
}

func (r *request) groupIncomplete(facts *diagnose.Facts) (diagnose.Finding, bool) {
	pod := facts.Cluster.Pods.Get(r.job.Namespace, r.job.Name)
	if !r.job.Is(state.Pods) || pod.Labels[groupLabel] == "" {
		return diagnose.Finding{}, false
	}
	name := pod.Labels[groupLabel]
	type key struct{}
	sizes := diagnose.Memo(facts, key{}, func() map[state.Key]int {
		sizes := map[state.Key]int{}
		for _, member := range facts.Suspects() {
			if isGated(member) {
				sizes[state.Key{Namespace: member.Namespace, Name: member.Labels[groupLabel]}]++
			}
		}
		return sizes
	})
	present := sizes[state.Key{Namespace: pod.Namespace, Name: name}]
	wanted, err := strconv.Atoi(pod.Suspect.Annotations[groupSizeAnnotation])
	if err != nil || present >= wanted {
		return diagnose.Finding{}, false
	}
	group := state.Ref{Kind: "PodGroup", Namespace: pod.Namespace, Name: name}
	return r.finding(group, PodGroupIncomplete, text.Sprintf("Pod group %s has %d of its %d pods, and Kueue queues it only when it has them all.",
		group.PathText(), present, wanted),
		diagnose.Advice{
			Text:    "Create the other pods, or create the group again with a lower " + groupSizeAnnotation + ". See the ones that exist:",
			Command: facts.Kubectl("get", "pods", "-n", pod.Namespace, "-l", groupLabel+"="+name).In(pod.Namespace),
		}), true
}

// backingOff finds a Workload that was evicted, and is kept out of the queue for a while.
func backingOff(facts *diagnose.Facts, r *request) []diagnose.Finding {
	if r.workload == nil {
		return nil
	}
	requeue, evicted := r.workload.Status.RequeueState, conditionOf(r.workload, "Evicted")
	if requeue.RequeueAt == nil || !requeue.RequeueAt.After(facts.Now) {
		return nil
	}
	reason, why := AdmissionCheck, "an admission check asked for another try"
	if evicted.Reason == "PodsReadyTimeout" {
		reason, why = PodsNotReady, "its pods did not become ready in time"
	}
	finding := r.finding(r.displayRef(), reason, text.Sprintf("Kueue has evicted %s %s: %s. It is queued again in %s.",
		r.displayRef(), text.Count(int(max(requeue.Count, 1)), "time"), why, text.Duration(-facts.Age(requeue.RequeueAt.Time))),
		r.describeAdvice(facts, "See why it was evicted. If its pods found no node, the quota may promise more than the nodes have:"))
	finding.Evidence = []text.Text{diagnose.Quote("Kueue", evicted.Message)}
	const manyTries = 3
	if requeue.Count < manyTries {
		finding = diagnose.AsWaiting(finding, finding.Summary)
	}
	return []diagnose.Finding{finding}
}

// notTried covers a Workload for which no rule found a shortage.
func notTried(facts *diagnose.Facts, r *request) []diagnose.Finding {
	if r.workload == nil {
		return nil
	}
	if findings := r.behindHead(facts); len(findings) > 0 {
		return findings
	}
	reserved, waited := conditionOf(r.workload, "QuotaReserved"), text.Duration(facts.Age(r.since))
	if controller, _ := downController(facts); controller != nil || reserved.Message == "" && facts.Has(state.LocalQueues, state.ClusterQueues) {
		return r.kueueStalled(facts, r.since, diagnose.StartTime, text.Sprintf("%s has waited %s with no answer from Kueue", r.displayRef(), waited))
	}
	if reserved.Reason == "Waiting" {
		if findings := r.behindUnready(facts); len(findings) > 0 {
			return findings
		}
	}
	finding := r.finding(r.localQueue(), Reported, text.Sprintf("%s has waited %s in %s, for a reason that Unstick cannot check.",
		r.displayRef(), waited, r.localQueue()),
		r.describeAdvice(facts, "See what Kueue says now:"))
	limit := stallTime
	shortage, found := message.ParseQueueShortage(reserved.Message)
	switch {
	case found:
		verb := "is in use"
		if !shortage.InUse {
			verb, limit = "is too small for it", diagnose.ScheduleTime
		}
		finding.Summary = text.Sprintf("%s has waited %s in %s. Kueue reports that the quota for %s in flavor %s %s.",
			r.displayRef(), waited, r.localQueue(), shortage.Resource, shortage.Flavor, verb)
	case strings.Contains(reserved.Message, "topology"):
		finding.Summary = text.Sprintf("%s has waited %s in %s. Kueue reports that no part of the nodes' topology has room for its pods together.",
			r.displayRef(), waited, r.localQueue())
	case reserved.Reason == "Inadmissible", strings.Contains(reserved.Message, "LimitRange"), strings.Contains(reserved.Message, "validation failed"):
		finding.Summary = text.Sprintf("Kueue reports that it cannot admit %s as things stand in %s.", r.displayRef(), r.localQueue())
		limit = diagnose.StartTime
	}
	if limit == stallTime && facts.Age(r.lastAdmission(facts)) < stallTime {
		return []diagnose.Finding{diagnose.AsWaiting(finding, finding.Summary+" The queue is moving.")}
	}
	return stuckAfter(facts, r.since, limit, finding)
}

// lastAdmission returns when a job of the same ClusterQueue or, where that is not known, of the same LocalQueue last got quota.
func (r *request) lastAdmission(facts *diagnose.Facts) time.Time {
	queue := r.clusterQueueName(facts)
	type key state.Ref
	return diagnose.Memo(facts, key(r.localQueue()), func() (last time.Time) {
		for name, workloads := range indexOf(facts).byQueue {
			for _, other := range workloads {
				sameQueue := name == queue || other.Namespace == r.job.Namespace && other.Spec.QueueName == r.queueName
				if at := reservedAt(other); sameQueue && at.After(last) {
					last = at
				}
			}
		}
		return last
	})
}

// strictFIFOOrder returns the Workloads that wait for quota in a StrictFIFO queue, in their order. Kueue tries only the first.
func strictFIFOOrder(facts *diagnose.Facts, queue *custom.ClusterQueue) []*request {
	if queue == nil || queue.Spec.QueueingStrategy != "StrictFIFO" {
		return nil
	}
	type key string
	return diagnose.Memo(facts, key(queue.Name), func() (line []*request) {
		for _, r := range indexOf(facts).waiting {
			if r.workload != nil && r.isActive() && r.workload.Status.Admission == nil && r.clusterQueueName(facts) == queue.Name {
				line = append(line, r)
			}
		}
		slices.SortStableFunc(line, func(a, b *request) int { return cmp.Compare(b.workload.Spec.Priority, a.workload.Spec.Priority) })
		return line
	})
}

// behindHead finds a Workload that fits, in a StrictFIFO queue whose first one does not.
func (r *request) behindHead(facts *diagnose.Facts) []diagnose.Finding {
	queue := facts.Cluster.ClusterQueues.Named(r.clusterQueueName(facts))
	line := strictFIFOOrder(facts, queue)
	if len(line) == 0 || line[0].workload == r.workload {
		return nil
	}
	head := line[0]
	findings := quotaShort(facts, head)
	for i := range findings {
		finding := &findings[i]
		finding.Evidence = slices.Concat([]text.Text{text.Capitalize(finding.Summary).In(head.job.Namespace)}, finding.Evidence)
		finding.Summary = text.Sprintf("%s waits behind %s, which does not fit ClusterQueue %s. That queue admits strictly in order.",
			r.displayRef(), head.displayRef(), queue.Name)
	}
	return findings
}

// unblockAdvice is for a queue in which others wait behind a job that does not fit.
func unblockAdvice(facts *diagnose.Facts, queue *custom.ClusterQueue) []diagnose.Advice {
	if len(strictFIFOOrder(facts, queue)) < 2 {
		return nil
	}
	return []diagnose.Advice{{
		Text:    "The queue admits strictly in order. To let the jobs that fit go first, at the risk that large ones wait longer:",
		Command: facts.KubectlOn("patch", state.ClusterQueues.RefTo(queue), "--type=merge", "-p", `{"spec":{"queueingStrategy":"BestEffortFIFO"}}`),
	}}
}

// behindUnready explains a Kueue that admits one job at a time, and waits for the pods of the last.
func (r *request) behindUnready(facts *diagnose.Facts) []diagnose.Finding {
	type key struct{}
	unready := diagnose.Memo(facts, key{}, func() []*custom.QueuedWorkload {
		return facts.Cluster.QueuedWorkloads.Where(func(other *custom.QueuedWorkload) bool {
			return isAdmitted(other) && !isFinished(other) && conditionOf(other, "PodsReady").Status != metav1.ConditionTrue
		})
	})
	if len(unready) == 0 {
		return nil
	}
	job := jobOf(unready[0])
	finding := r.finding(job, PodsNotReady, text.Sprintf("%s waits because Kueue admits nothing until the pods of %s are ready (waitForPodsReady).",
		r.displayRef(), job),
		diagnose.Advice{Text: "See why those pods are not ready:", Command: kubectlOn(facts, "describe", job)})
	finding.Evidence = append(finding.Evidence, stuckHolder(facts, job))
	return stuckAfter(facts, reservedAt(unready[0]), stallTime, finding)
}

// downController returns Kueue's Deployment if it has no ready pod, with what the other rules find wrong with it.
func downController(facts *diagnose.Facts) (*state.Workload, []diagnose.Finding) {
	type key struct{}
	controllers := diagnose.Memo(facts, key{}, func() []*state.Workload {
		return facts.Cluster.Deployments.Where(func(deployment *state.Workload) bool {
			return strings.Contains(deployment.Name, "kueue") && strings.HasSuffix(deployment.Name, "controller-manager")
		})
	})
	if len(controllers) == 0 || slices.ContainsFunc(controllers, func(deployment *state.Workload) bool { return deployment.Ready > 0 }) {
		return nil, nil
	}
	type causesKey struct{}
	facts.Has(state.Pods)
	return controllers[0], diagnose.Memo(facts, causesKey{}, func() []diagnose.Finding { return stuckPodOf(facts, controllers[0].Ref) })
}

// kueueStalled explains a step that Kueue should have taken by now. what is a sentence without its full stop.
func (r *request) kueueStalled(facts *diagnose.Facts, start time.Time, limit time.Duration, what text.Text) []diagnose.Finding {
	controller, causes := downController(facts)
	if controller == nil {
		finding := r.finding(r.displayRef(), NoAnswer, what+".",
			diagnose.Advice{Text: "See what Kueue reports on the job. A WorkloadPriorityClass that does not exist stops it here:", Command: kubectlOn(facts, "describe", r.job)},
			diagnose.Advice{Text: "Check that Kueue runs, and read its log:", Command: facts.Kubectl("get", "pods", "-A", "-l", "app.kubernetes.io/name=kueue")})
		finding.Evidence = append(finding.Evidence, facts.EventsOf(r.job, "").Warnings()...)
		return stuckAfter(facts, start, limit, finding)
	}
	finding := r.finding(controller.Ref, NoAnswer, text.Sprintf("%s: %s has no ready pod.", what, controller.Ref),
		diagnose.Advice{Text: "Bring Kueue back, and it goes on by itself. See why it is down:", Command: facts.KubectlOn("describe", controller.Ref)})
	if controller.Desired == 0 {
		finding.Advice = []diagnose.Advice{{Text: "Kueue is scaled to zero. Unless that is on purpose, start it:", Command: facts.KubectlOn("scale", controller.Ref, "--replicas=1")}}
	}
	for _, cause := range causes {
		finding.Evidence = append(finding.Evidence, text.Capitalize(cause.Summary).In(controller.Namespace))
	}
	return stuckAfter(facts, start, diagnose.ScheduleTime, finding)
}

// stuckPodOf returns what blocks the first stuck pod of an owner.
func stuckPodOf(facts *diagnose.Facts, owner state.Ref) []diagnose.Finding {
	type key struct{}
	first := diagnose.Memo(facts, key{}, func() map[state.Ref]*state.Pod {
		byOwner := map[state.Ref]*state.Pod{}
		for _, pod := range slices.Backward(facts.Suspects()) {
			// A gated pod would lead back here.
			if isGated(pod) {
				continue
			}
			for _, ref := range append(facts.Owners(pod), pod.Ref()) {
				byOwner[ref] = pod
			}
		}
		return byOwner
	})[owner]
	if first == nil {
		return nil
	}
	return slices.DeleteFunc(facts.Explain(first.Ref()), func(finding diagnose.Finding) bool { return finding.State == diagnose.Waiting })
}

// stuckHolder returns a sentence on a job that has quota and does not run, or "".
func stuckHolder(facts *diagnose.Facts, job state.Ref) text.Text {
	if causes := stuckPodOf(facts, job); len(causes) > 0 {
		return text.Sprintf("%s has quota and is stuck itself: %s", job, text.Capitalize(causes[0].Summary).In(job.Namespace))
	}
	return ""
}
