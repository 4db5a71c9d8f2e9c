package startup

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/readiness"
	"github.com/unstick-bot/unstick/k8s/state"
)

// failedProbe returns the liveness or startup probe that failed about when the run ended, or nil.
// Where no event is left, it returns the one whose time ran out just as the run ended.
func (c *Container) failedProbe(facts *diagnose.Facts, ended *corev1.ContainerStateTerminated) *readiness.Probe {
	if ended == nil {
		return nil
	}
	var reported *readiness.Probe
	probes := []readiness.Probe{readiness.ProbeOf(facts, c.Pod, c.spec, readiness.Startup), readiness.ProbeOf(facts, c.Pod, c.spec, readiness.Liveness)}
	for i, probe := range probes {
		recent := probe.Failed != nil && ended.FinishedAt.Sub(probe.Failed.Last) < diagnose.RetryTime
		if recent && (reported == nil || probe.Failed.Last.After(reported.Failed.Last)) {
			reported = &probes[i]
		}
	}
	if reported != nil || facts.HasAllIn(c.Pod.Namespace, state.Events) && len(facts.UnsortedEvents(c.Pod.Ref())) > 0 {
		return reported
	}
	for i, probe := range probes {
		if probe.NeverPassed(ended) {
			return &probes[i]
		}
	}
	return nil
}

// stoppedFor reports whether the run ended as one does that the kubelet stops for the probe.
func stoppedFor(probe *readiness.Probe, ended *corev1.ContainerStateTerminated) bool {
	// A Go program that is process 1 and has no handler ends with this code on SIGTERM, as it does on a panic.
	const exitOfGo = 2
	switch {
	case probe == nil:
		return false
	case probe.Failed != nil:
		return stoppedAround(probe.Failed, ended) || ended.ExitCode == exitOfGo && probe.NeverPassed(ended)
	}
	return slices.Contains(stopCodes, ended.ExitCode)
}

// killedByProbe says whether the probe is wrong, fires before the start can finish, or finds a program that has stopped answering.
func killedByProbe(
	facts *diagnose.Facts, c *Container, probe readiness.Probe, ended *corev1.ContainerStateTerminated, crash *CrashDetails,
) (why string, change diagnose.Advice) {
	fault := probe.Fault()
	crash.Probe, crash.ProbeFault = string(probe.Kind), fault.Name
	_, allowed := probe.Allows()
	switch {
	case fault.MayBeSlowStart() && probe.NeverPassed(ended):
		crash.ProbeFault, crash.StartSeconds = readiness.TooEarly, int(allowed.Seconds())
		early := probe.TooEarly()
		return early.What, facts.EditAdvice(c.workload, early.Change)
	case fault.What != "":
		why = fmt.Sprintf("is killed because %s %s", probe.Name(), fault.What)
	default:
		why = fmt.Sprintf("is killed for failing %s, with exit code %d", probe.Name(), ended.ExitCode)
	}
	fault.Change = cmp.Or(fault.Change, "Check the probe's port and path. If the program is only slow to start, give it more time with a startupProbe")
	return why, probe.Advice(facts, c.workload, fault)
}
