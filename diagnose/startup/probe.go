package startup

import (
	"cmp"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/readiness"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// failedProbe returns the liveness or startup probe that failed about when the run ended, or nil.
// Where no event is left, it returns the one whose time ran out just as a signal ended the run.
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
	if reported != nil || facts.HasAll(state.Events) && len(facts.UnsortedEvents(c.Pod.Ref())) > 0 {
		return reported
	}
	for i, probe := range probes {
		if (ended.ExitCode == exitKilled || ended.ExitCode == exitTerminated) && c.neverPassed(probe, ended) {
			return &probes[i]
		}
	}
	return nil
}

// neverPassed reports whether the run lasted as long as one does that fails the probe from the start.
func (c *Container) neverPassed(probe readiness.Probe, ended *corev1.ContainerStateTerminated) bool {
	const slack = 15 * time.Second
	if probe.Spec == nil || probe.Kind == readiness.Liveness && c.spec.StartupProbe != nil {
		return false
	}
	least, most := probe.Allows()
	if ended.ExitCode == exitKilled {
		grace := cmp.Or(probe.Spec.TerminationGracePeriodSeconds, c.Pod.Suspect.Spec.TerminationGracePeriodSeconds)
		most += time.Duration(ptr.Deref(grace, corev1.DefaultTerminationGracePeriodSeconds)) * time.Second
	}
	ran := ended.FinishedAt.Sub(ended.StartedAt.Time)
	return ran >= least && ran <= most+slack
}

// killedByProbe says whether the probe is wrong, fires before the start can finish, or finds a program that has stopped answering.
func killedByProbe(
	facts *diagnose.Facts, c *Container, probe readiness.Probe, ended *corev1.ContainerStateTerminated, crash *CrashDetails,
) (why string, change diagnose.Advice) {
	fault := probe.Fault()
	crash.Probe, crash.ProbeFault = string(probe.Kind), fault.Name
	_, allowed := probe.Allows()
	mayBeStarting := fault.Change == "" || fault.Name == string(message.ProbeTimedOut)
	switch {
	case mayBeStarting && c.neverPassed(probe, ended):
		crash.ProbeFault, crash.StartSeconds = "too-early", int(allowed.Seconds())
		more := text.Text("If it needs longer to start, add a startupProbe, which holds the liveness probe back")
		if probe.Kind == readiness.Startup {
			more = "If it needs longer to start, raise the startup probe's failureThreshold"
		}
		return fmt.Sprintf("is killed before it has started: %s allows it only %s", probe.Name(), text.Duration(allowed)), facts.EditAdvice(c.workload, more)
	case fault.What != "":
		why = fmt.Sprintf("is killed because %s %s", probe.Name(), fault.What)
	default:
		why = fmt.Sprintf("is killed for failing %s, with exit code %d", probe.Name(), ended.ExitCode)
	}
	return why, facts.EditAdvice(c.workload,
		cmp.Or(fault.Change, "Check the probe's port and path. If the program is only slow to start, give it more time with a startupProbe"))
}
