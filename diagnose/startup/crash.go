package startup

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/units"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/errtext"
)

// CrashDetails are the details of crash-loop.
type CrashDetails struct {
	diagnose.BaseDetails
	Container string `json:"container"`
	Restarts  int32  `json:"restarts"`
	// ExitCode is nil where the kubelet has kept no record of the last run.
	ExitCode *int32 `json:"exitCode,omitempty"`
	Reason   string `json:"reason,omitempty"`
	// MemoryLimit is in bytes, and is set for a container that was killed.
	MemoryLimit int64 `json:"memoryLimit,omitempty" unit:"bytes"`
	// Probe is "liveness" or "startup" where one is to blame.
	Probe string `json:"probe,omitempty"`
	// ProbeFault names what is wrong with it. For "too-early", StartSeconds is how long it lets the start take.
	ProbeFault   string `json:"probeFault,omitempty"`
	StartSeconds int    `json:"startSeconds,omitempty"`
}

const oomKilled = "OOMKilled"

const (
	exitKilled     = 137
	exitTerminated = 143
)

// stopCodes are those of a container that the kubelet stops. A server that shuts down in good order ends with 0.
var stopCodes = []int32{0, exitKilled, exitTerminated}

var exitMeanings = map[int32]string{
	1:              "a general error",
	2:              "often bad arguments or a panic",
	126:            "its command is not executable",
	127:            "its command was not found",
	132:            "an instruction that this CPU lacks",
	134:            "it aborted",
	exitKilled:     "killed by SIGKILL",
	139:            "a segmentation fault",
	exitTerminated: "stopped by SIGTERM",
	255:            "a fatal error, or a binary for another architecture",
}

// ContainerCrashing explains a container that keeps ending and being started again.
func ContainerCrashing(facts *diagnose.Facts, c *Container) []diagnose.Finding {
	if !isLooping(facts, c) {
		return nil
	}
	crash := &CrashDetails{Container: c.spec.Name, Restarts: c.status.RestartCount}
	said := facts.EventsOf(c.Pod.Ref(), c.Pod.UID)
	finding := diagnose.Finding{Cause: CrashLoop, Subject: c.workload, Key: c.spec.Name, Details: crash, Since: c.loopingSince(said)}
	logs := diagnose.Advice{Text: "Read the log of its last run:", Command: facts.KubectlOn("logs", c.Pod.Ref(), "-c", c.spec.Name, "--previous")}
	if c.status.State.Terminated != nil {
		logs.Command = facts.KubectlOn("logs", c.Pod.Ref(), "-c", c.spec.Name)
	}
	ended := cmp.Or(c.status.State.Terminated, c.status.LastTerminationState.Terminated)
	if ended != nil {
		crash.ExitCode, crash.Reason = &ended.ExitCode, ended.Reason
		finding.Evidence = []text.Text{lastRun(facts, ended)}
	}

	var why string
	hook, probe := said.Latest("FailedPostStartHook"), c.failedProbe(facts, ended)
	switch {
	case crash.Reason == oomKilled:
		why, finding.Advice = outOfMemory(facts, c, crash)
		finding.Advice = append(finding.Advice, logs)
	case c.WaitingState().Reason == "RunContainerError" || errtext.NeverStarted(ended):
		failed := said.Latest("Failed")
		why, finding.Advice = startError(facts, c, failed)
		finding.Evidence = append(finding.Evidence, diagnose.QuoteEvent(failed), diagnose.Quote("Kubelet", c.WaitingState().Message))
	case c.WaitingState().Reason == "PostStartHookError" || stoppedAround(hook, ended):
		why, finding.Advice = "is stopped because its postStart hook fails", []diagnose.Advice{facts.EditAdvice(c.workload, "Correct the hook"), logs}
		finding.Evidence = append(finding.Evidence, diagnose.QuoteEvent(hook))
	case ended == nil:
		why, finding.Advice = "keeps crashing", []diagnose.Advice{logs}
	case stoppedFor(probe, ended):
		var change diagnose.Advice
		why, change = killedByProbe(facts, c, *probe, ended, crash)
		finding.Evidence, finding.Advice = append(finding.Evidence, diagnose.QuoteEvent(probe.Failed)), []diagnose.Advice{logs, change}
	case ended.ExitCode == 0:
		why = "keeps finishing with exit code 0, and is expected to stay running"
		finding.Advice = []diagnose.Advice{logs, facts.EditAdvice(c.workload, "Keep its command in the foreground, or run it as a Job")}
	default:
		why, finding.Advice = exited(c, crash)
		finding.Advice = slices.Insert(finding.Advice, 0, logs)
		if probe != nil {
			sign := text.Sprintf("The pod was failing its %s probe too", probe.Kind)
			if probe.Failed == nil {
				sign = text.Sprintf("Its last run was as long as one that fails its %s probe from the start", probe.Kind)
			}
			finding.Advice = append(finding.Advice, diagnose.Advice{
				Text: sign + ". Some programs end with this code when the kubelet stops them for that.",
			})
		}
	}
	finding.Summary = text.Sprintf("%s %s; %s.", c, why, text.Count(int(crash.Restarts), "restart"))
	return []diagnose.Finding{finding}
}

// isLooping recognises a crash loop at any point of its cycle: backing off, just ended, or running again for the moment.
func isLooping(facts *diagnose.Facts, c *Container) bool {
	now, last := c.status.State, c.status.LastTerminationState.Terminated
	switch {
	case now.Waiting != nil:
		return slices.Contains([]string{"CrashLoopBackOff", "RunContainerError", "PostStartHookError"}, now.Waiting.Reason)
	case now.Terminated != nil:
		if !c.restartsAfter(now.Terminated) || c.status.RestartCount == 0 || awaitsSandbox(c.Pod) && now.Terminated.Reason == "Unknown" {
			return false
		}
		// The kubelet backs off for 5 minutes at most, so two ends further apart than this had a steady run between them.
		return last == nil || now.Terminated.FinishedAt.Sub(last.FinishedAt.Time) < state.StableRunTime+5*time.Minute
	case now.Running == nil || !state.KeepsRestarting(c.status):
		return false
	}
	// It has recovered once it has run for longer than last time. The margin is larger if it is not ready.
	up, ran := facts.Age(now.Running.StartedAt.Time), last.FinishedAt.Sub(last.StartedAt.Time)
	if c.status.Ready {
		return up <= ran
	}
	return up <= max(2*ran, diagnose.ScheduleTime)
}

func (c *Container) restartsAfter(ended *corev1.ContainerStateTerminated) bool {
	policy := c.Pod.Suspect.Spec.RestartPolicy
	switch {
	case c.role == sidecar:
		return true
	case policy == corev1.RestartPolicyNever:
		return false
	}
	return ended.ExitCode != 0 || c.role == mainContainer && policy != corev1.RestartPolicyOnFailure
}

func lastRun(facts *diagnose.Facts, ended *corev1.ContainerStateTerminated) text.Text {
	// A container that never started has the Unix epoch as its start time.
	if ended.StartedAt.Unix() <= 0 || ended.FinishedAt.IsZero() {
		return ""
	}
	return text.Sprintf("Its last run lasted %s and ended %s ago with exit code %d.",
		text.Duration(ended.FinishedAt.Sub(ended.StartedAt.Time)), text.Duration(facts.Age(ended.FinishedAt.Time)), ended.ExitCode)
}

// loopingSince returns when the loop began. The pod's Ready condition does not say, since each run may set it anew.
func (c *Container) loopingSince(said diagnose.Events) time.Time {
	status := &c.Pod.Suspect.Status
	onNode := cmp.Or(state.PodCondition(c.Pod.Suspect, corev1.PodScheduled).LastTransitionTime.Time, c.Pod.Created)
	turned := cmp.Or(state.PodCondition(c.Pod.Suspect, corev1.PodReady).LastTransitionTime.Time, onNode)
	began := said.WithReason("BackOff").Where(func(event *state.Event) bool {
		return strings.Contains(event.Message, "restarting") && (event.Container == "" || event.Container == c.spec.Name)
	}).FirstSeen()
	if ended := cmp.Or(c.status.State.Terminated, c.status.LastTerminationState.Terminated); began.IsZero() && ended != nil {
		began = firstCrash(ended, c.status.RestartCount)
	}
	switch {
	case status.Phase != corev1.PodRunning:
		return onNode
	case began.IsZero() || turned.Before(began):
		return turned
	}
	return slices.MaxFunc([]time.Time{began, onNode}, time.Time.Compare)
}

// firstCrash counts back from the last crash: each restart took one run, and a back-off that doubles from 10 s to 5 min.
// It returns the zero time where the last run was no part of a loop.
func firstCrash(last *corev1.ContainerStateTerminated, restarts int32) time.Time {
	const firstBackOff, longestBackOff, mostCounted = 10 * time.Second, 5 * time.Minute, 10_000
	ran := max(0, last.FinishedAt.Sub(last.StartedAt.Time))
	if ran >= state.StableRunTime {
		return time.Time{}
	}
	at, backOff := last.FinishedAt.Time, firstBackOff
	for range min(restarts, mostCounted) {
		at, backOff = at.Add(-ran-backOff), min(2*backOff, longestBackOff)
	}
	return at
}

// stoppedAround reports whether the run ended as one that the kubelet stops does, at about the time of the event.
// A program that crashes fails its probes too, but ends with a code of its own.
func stoppedAround(event *state.Event, ended *corev1.ContainerStateTerminated) bool {
	return event != nil && ended != nil && slices.Contains(stopCodes, ended.ExitCode) &&
		ended.FinishedAt.Sub(event.Last) < diagnose.RetryTime
}

func (c *Container) memoryLimit() *resource.Quantity {
	limit := c.spec.Resources.Limits.Memory()
	if shared := c.Pod.Suspect.Spec.Resources; limit.IsZero() && shared != nil {
		return shared.Limits.Memory()
	}
	return limit
}

func requestMemoryAdvice(facts *diagnose.Facts, workload state.Ref) diagnose.Advice {
	return facts.EditAdvice(workload, "Request the memory that it really uses, so that it gets a node with room")
}

func outOfMemory(facts *diagnose.Facts, c *Container, crash *CrashDetails) (string, []diagnose.Advice) {
	if crash.MemoryLimit = c.memoryLimit().Value(); crash.MemoryLimit == 0 {
		return "is killed because its node runs out of memory (OOMKilled, with no limit set)",
			[]diagnose.Advice{requestMemoryAdvice(facts, c.workload)}
	}
	limit := units.Bytes(crash.MemoryLimit)
	return "runs out of memory at its limit of " + limit + " (OOMKilled)",
		[]diagnose.Advice{facts.EditAdvice(c.workload, text.Sprintf("Raise its memory limit above %s, or make it use less", limit))}
}

func exited(c *Container, crash *CrashDetails) (string, []diagnose.Advice) {
	why := fmt.Sprintf("keeps failing with exit code %d", *crash.ExitCode)
	if meaning := exitMeanings[*crash.ExitCode]; meaning != "" {
		why += " (" + meaning + ")"
	}
	if *crash.ExitCode != exitKilled || c.memoryLimit().IsZero() {
		return why, nil
	}
	crash.MemoryLimit = c.memoryLimit().Value()
	return why, []diagnose.Advice{{
		Text: text.Sprintf("A failed liveness probe ends like this, and so can a child process that reaches the memory limit of %s.",
			units.Bytes(crash.MemoryLimit)),
	}}
}
