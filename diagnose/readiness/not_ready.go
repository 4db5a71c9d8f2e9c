// Package readiness says why a pod that runs does not become ready: a probe, a readiness gate, or an init container that never ends.
package readiness

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/rollout"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// NotReady is the cause that this package introduces.
const NotReady diagnose.Cause = "not-ready"

// Causes describes it to the engine.
var Causes = []diagnose.CauseInfo{{Cause: NotReady, Title: "Failure to become ready"}}

// Details are the details of not-ready.
type Details struct {
	diagnose.BaseDetails
	Container string    `json:"container,omitempty"`
	Probe     ProbeKind `json:"probe,omitempty"`
	Target    text.Text `json:"target,omitempty"`
	// Fault is a [Fault]'s name.
	Fault   string            `json:"fault,omitempty"`
	Gate    text.Text         `json:"gate,omitempty"`
	Rollout *rollout.Progress `json:"rollout,omitempty"`
}

// wait is the one thing that a pod waits for to become ready.
type wait struct {
	finding diagnose.Finding
	details Details
	// began is when the wait did, and allowed is how long the pod's own spec says that it may take.
	began   time.Time
	allowed time.Duration
	// permanent is set where the probe can never pass.
	permanent bool
}

// Explain is for a suspect on a node in which no other rule has found a fault.
func Explain(facts *diagnose.Facts, pod *state.Pod) []diagnose.Finding {
	var w *wait
	switch {
	case pod.Ready:
	case pod.Phase == corev1.PodPending:
		w = initWait(facts, pod)
	case pod.Phase == corev1.PodRunning && !runsToCompletion(pod):
		w = cmp.Or(initWait(facts, pod), containerWait(facts, pod), gateWait(facts, pod), conditionWait(facts, pod))
	}
	if w == nil {
		return nil
	}
	finding, workload := w.finding, facts.WorkloadOf(pod)
	finding.Cause, finding.Subject, finding.Details = NotReady, workload, &w.details
	if facts.Age(w.began) < w.timeLimit(facts, pod) {
		summary := text.Sprintf("%s has a pod on node %s that has not been ready for %s.", workload, pod.Node, text.Duration(facts.Age(w.began)))
		return []diagnose.Finding{diagnose.AsWaiting(finding, summary)}
	}
	w.details.Rollout = rollout.Of(facts, workload)
	if owner := facts.Cluster.Workload(workload); owner != nil && owner.Rollout != nil && w.details.Rollout == nil {
		finding.Evidence = append(finding.Evidence, text.Sprintf("%s has %d of %s ready.", workload, owner.Ready, text.Count(int(owner.Desired), "pod")))
	}
	return []diagnose.Finding{finding}
}

// runsToCompletion reports whether nothing waits for the pod to be ready: it is a Job's, or one of its containers has ended for good.
func runsToCompletion(pod *state.Pod) bool {
	ended := func(status corev1.ContainerStatus) bool { return status.State.Terminated != nil }
	return pod.Owner.Is(state.Jobs) || slices.ContainsFunc(pod.Suspect.Status.ContainerStatuses, ended)
}

// timeLimit is how long the wait may last. A Deployment that is rolling out says so itself, with its progress deadline.
func (w *wait) timeLimit(facts *diagnose.Facts, pod *state.Pod) time.Duration {
	const longestDeadline = 6 * time.Hour
	usual, owner := max(diagnose.StartTime, w.allowed), facts.Cluster.Workload(facts.WorkloadOf(pod))
	switch {
	case w.permanent:
		return diagnose.ScheduleTime
	case owner == nil || !owner.Is(state.Deployments) || owner.Rollout.Deadline > longestDeadline:
		return usual
	case owner.PastDeadline && !pod.Created.After(owner.Rollout.Progressed) && !w.began.After(owner.Rollout.Progressed):
		return min(owner.Rollout.Deadline, diagnose.ScheduleTime)
	case owner.Rollout.Completed:
		return usual
	}
	return max(usual, owner.Rollout.Deadline)
}

func containerNamed(containers []corev1.Container, name string) *corev1.Container {
	if i := slices.IndexFunc(containers, func(container corev1.Container) bool { return container.Name == name }); i >= 0 {
		return &containers[i]
	}
	return nil
}

// initWait finds an init container that has not ended, or a sidecar that has not started or is not ready.
func initWait(facts *diagnose.Facts, pod *state.Pod) *wait {
	for _, status := range pod.Suspect.Status.InitContainerStatuses {
		spec := containerNamed(pod.Suspect.Spec.InitContainers, status.Name)
		if spec == nil || status.State.Running == nil {
			continue
		}
		if ptr.Deref(spec.RestartPolicy, "") == corev1.ContainerRestartPolicyAlways {
			if !ptr.Deref(status.Started, true) || pod.Phase == corev1.PodRunning && !status.Ready {
				return probeWait(facts, pod, "sidecar", spec, &status)
			}
			continue
		}
		w := &wait{began: status.State.Running.StartedAt.Time, details: Details{Container: spec.Name}}
		w.finding = diagnose.Finding{
			Key: spec.Name,
			Summary: text.Sprintf("Init container %s of %s has been running for %s, and the other containers wait for it.",
				spec.Name, facts.WorkloadOf(pod), text.Duration(facts.Age(w.began))),
			Advice: []diagnose.Advice{
				{Text: "See what it waits for:", Command: facts.KubectlOn("logs", pod.Ref(), "-c", spec.Name)},
				{Text: "If it is meant to keep running, make it a sidecar with restartPolicy: Always."},
			},
		}
		return w
	}
	return nil
}

func containerWait(facts *diagnose.Facts, pod *state.Pod) *wait {
	for _, status := range pod.Suspect.Status.ContainerStatuses {
		if spec := containerNamed(pod.Suspect.Spec.Containers, status.Name); spec != nil && status.State.Running != nil && !status.Ready {
			return probeWait(facts, pod, "container", spec, &status)
		}
	}
	return nil
}

func probeWait(facts *diagnose.Facts, pod *state.Pod, role string, spec *corev1.Container, status *corev1.ContainerStatus) *wait {
	probe, workload := ProbeOf(facts, pod, spec, Readiness), facts.WorkloadOf(pod)
	startup := ProbeOf(facts, pod, spec, Startup)
	if !ptr.Deref(status.Started, true) && (startup.Spec != nil || startup.Failed != nil) {
		probe = startup
	}
	fault := probe.Fault()
	w := &wait{began: unreadySince(pod, status), permanent: fault.Certain, details: Details{Container: spec.Name, Fault: fault.Name}}
	_, w.allowed = probe.Allows()
	if probe.Kind == Readiness {
		// A readiness probe's failures limit nothing. Only its delay, after the start, says how long is expected.
		_, w.allowed = startup.Allows()
		w.allowed += time.Duration(ptr.Deref(probe.Spec, corev1.Probe{}).InitialDelaySeconds)*time.Second + diagnose.ScheduleTime
	}
	why := ""
	if probe.Spec != nil || probe.Failed != nil {
		why = ": " + probe.Name() + " " + cmp.Or(fault.What, "fails")
		w.details.Probe, w.details.Target = probe.Kind, text.Of(pod.Namespace, probe.Target())
	}
	w.finding = diagnose.Finding{
		Key:      spec.Name,
		Summary:  text.Sprintf("%s %s of %s is not ready after %s%s.", role, spec.Name, workload, text.Duration(facts.Age(w.began)), why),
		Evidence: []text.Text{diagnose.QuoteEvent(probe.Failed)},
		Advice:   []diagnose.Advice{{Text: "See what the program waits for:", Command: facts.KubectlOn("logs", pod.Ref(), "-c", spec.Name)}},
	}
	if killer := killedWhileStarting(facts, pod, spec, status); killer != nil {
		fault = killer.TooEarly()
		w.details.Probe, w.details.Target, w.details.Fault = killer.Kind, text.Of(pod.Namespace, killer.Target()), fault.Name
		w.finding.Summary = text.Sprintf("%s %s of %s %s.", role, spec.Name, workload, fault.What)
	}
	if fault.Change != "" {
		w.finding.Advice = slices.Insert(w.finding.Advice, 0, probe.Advice(facts, workload, fault))
	}
	if status.RestartCount > 0 {
		w.finding.Evidence = append(w.finding.Evidence, text.Sprintf("It has had %s.", text.Count(int(status.RestartCount), "restart")))
	}
	return w
}

// killedWhileStarting returns the probe that ended the last run, where the runs are too long to make a crash loop. It may return nil.
func killedWhileStarting(facts *diagnose.Facts, pod *state.Pod, spec *corev1.Container, status *corev1.ContainerStatus) *Probe {
	last := status.LastTerminationState.Terminated
	if last == nil || last.Reason == "OOMKilled" || unreadySince(pod, status).After(last.FinishedAt.Time) {
		return nil
	}
	for _, kind := range []ProbeKind{Startup, Liveness} {
		if probe := ProbeOf(facts, pod, spec, kind); probe.NeverPassed(last) && probe.Fault().MayBeSlowStart() {
			return &probe
		}
	}
	return nil
}

// unreadySince counts from the container's start, unless it was as unready through a long run before that.
func unreadySince(pod *state.Pod, status *corev1.ContainerStatus) time.Time {
	changed, started := state.PodCondition(pod.Suspect, corev1.PodReady).LastTransitionTime.Time, status.State.Running.StartedAt.Time
	last := status.LastTerminationState.Terminated
	afterLongRun := last != nil && last.FinishedAt.Sub(last.StartedAt.Time) >= state.StableRunTime && !changed.After(last.StartedAt.Time)
	// The kubelet may have no record of the last run.
	afterUnknownRuns := last == nil && status.RestartCount > 1
	if changed.After(started) || !changed.IsZero() && (afterLongRun || afterUnknownRuns) {
		return changed
	}
	return cmp.Or(started, pod.Created)
}

// gateOwner is the controller that sets the conditions with a prefix.
type gateOwner struct {
	prefix string
	check  text.Text
}

var gateOwners = []gateOwner{
	{"target-health.", "The AWS Load Balancer Controller sets it once the pod passes its target group's health check. " +
		"Check that health check, the security groups and the controller's log."},
	{"cloud.google.com/load-balancer-neg-ready", "GKE sets it once the pod passes its load balancer's health check. " +
		"Check that health check, and the firewall rule that lets it in."},
}

// gateWait finds a readiness gate that holds back a pod whose containers are ready.
func gateWait(facts *diagnose.Facts, pod *state.Pod) *wait {
	if !containersAreReady(pod) {
		return nil
	}
	for _, gate := range pod.Suspect.Spec.ReadinessGates {
		condition, name := state.PodCondition(pod.Suspect, gate.ConditionType), string(gate.ConditionType)
		if condition.Status == corev1.ConditionTrue {
			continue
		}
		w := &wait{began: waitingSince(pod), details: Details{Gate: text.Of(pod.Namespace, name)}}
		gateStatus, check := "is "+string(condition.Status), text.Text("A controller outside the pod sets that condition. Check that it runs, and read its log.")
		if condition.Status == "" {
			gateStatus = "has never been set"
		}
		if i := slices.IndexFunc(gateOwners, func(owner gateOwner) bool { return strings.HasPrefix(name, owner.prefix) }); i >= 0 {
			check = gateOwners[i].check
		}
		w.finding = diagnose.Finding{
			Key: "readiness gate",
			Summary: text.Sprintf("%s is not ready after %s, though its containers are: readiness gate %s %s.",
				facts.WorkloadOf(pod), text.Duration(facts.Age(w.began)), name, gateStatus),
			Evidence: []text.Text{diagnose.Quote("Gate", strings.TrimSpace(condition.Reason+" "+condition.Message))},
			Advice:   []diagnose.Advice{{Text: check + " See the pod's conditions:", Command: facts.KubectlOn("describe", pod.Ref())}},
		}
		if condition.Status == "" {
			w.finding.Advice = append(w.finding.Advice,
				facts.EditAdvice(facts.WorkloadOf(pod), "If the template has the gate and no controller sets it any more, remove it from readinessGates"))
		}
		return w
	}
	return nil
}

func containersAreReady(pod *state.Pod) bool {
	statuses := pod.Suspect.Status.ContainerStatuses
	return len(statuses) > 0 && !slices.ContainsFunc(statuses, func(status corev1.ContainerStatus) bool { return !status.Ready })
}

// waitingSince returns when the containers became ready or the pod stopped being so, whichever is later.
func waitingSince(pod *state.Pod) time.Time {
	return slices.MaxFunc([]time.Time{
		pod.Created, state.PodCondition(pod.Suspect, corev1.PodReady).LastTransitionTime.Time,
		state.PodCondition(pod.Suspect, corev1.ContainersReady).LastTransitionTime.Time,
	}, time.Time.Compare)
}

// conditionWait finds a pod that was marked unready while its node was out of reach, and that the kubelet has not marked ready again.
func conditionWait(facts *diagnose.Facts, pod *state.Pod) *wait {
	node := facts.Cluster.Nodes.Named(pod.Node)
	marked := state.PodCondition(pod.Suspect, corev1.PodReady).Status == corev1.ConditionFalse
	if !marked || !containersAreReady(pod) || node == nil || !state.IsReady(node) {
		return nil
	}
	w := &wait{began: slices.MaxFunc([]time.Time{waitingSince(pod), state.ReadyCondition(node).LastTransitionTime.Time}, time.Time.Compare)}
	w.finding = diagnose.Finding{
		Key: "stale condition",
		Summary: text.Sprintf("%s has a pod that is marked not ready, though its containers are ready and node %s has been for %s.",
			facts.WorkloadOf(pod), pod.Node, text.Duration(facts.Age(w.began))),
		Advice: []diagnose.Advice{{
			Text:    "The kubelet has not reported the pod's status since the node was out of reach. Restart the kubelet, or replace the pod. See its conditions:",
			Command: facts.KubectlOn("describe", pod.Ref()),
		}},
	}
	return w
}
