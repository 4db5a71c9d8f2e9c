package state

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// StableRunTime is how long a container must run for the kubelet to forget its earlier crashes.
const StableRunTime = 10 * time.Minute

// frequentRestarts is how many restarts make a ready container worth a look.
const frequentRestarts = 3

// Signs are what shows whether a pod in phase Running may be stuck. They can be read from a container's status,
// or from the pod's row in the API server's table, which the command line screens before it fetches any such pod.
type Signs struct {
	Terminating, Ready bool
	Restarts           int32
	// ShortRun is set where the container was last restarted after a short run. A row shows only that the restart was recent.
	ShortRun bool
}

// MayBeStuck is the one definition of the symptoms of a running pod.
func (s Signs) MayBeStuck() bool { return s.Terminating || !s.Ready || s.keepsRestarting() }

func (s Signs) keepsRestarting() bool { return s.ShortRun && s.Restarts >= frequentRestarts }

func signsOf(container *corev1.ContainerStatus) Signs {
	running, last := container.State.Running != nil, container.LastTerminationState.Terminated
	return Signs{
		Ready: container.Ready, Restarts: container.RestartCount,
		ShortRun: running && last != nil && last.FinishedAt.Sub(last.StartedAt.Time) < StableRunTime,
	}
}

// KeepsRestarting reports whether a running container has restarted often, last after a short run.
// Without a readiness probe, such a container is ready between its crashes.
func KeepsRestarting(container *corev1.ContainerStatus) bool {
	return signsOf(container).keepsRestarting()
}

// MayBeStuckTerminating reports whether the pod is being deleted, and is replaced only once it has gone.
func (p *Pod) MayBeStuckTerminating() bool {
	return p.Terminating && p.Owner.Kind == StatefulSets.Name
}

// RunsSteadily reports whether the pod runs and none of its containers is down or restarting. It may not be ready.
func (p *Pod) RunsSteadily() bool {
	if p.Phase != corev1.PodRunning || p.Suspect == nil {
		return p.Phase == corev1.PodRunning
	}
	return !anyContainer(p.Suspect, func(container *corev1.ContainerStatus) bool {
		down := container.State.Running == nil || container.RestartCount > 0
		return KeepsRestarting(container) || down && !container.Ready
	})
}

// isSuspect reports whether the pod may be stuck in a way that takes its spec and status to explain.
func (p *Pod) isSuspect(pod *corev1.Pod) bool {
	switch {
	case p.Finished():
		return false
	case p.Phase != corev1.PodRunning, PodCondition(pod, corev1.PodReady).Status == corev1.ConditionFalse:
		return true
	}
	return anyContainer(pod, func(container *corev1.ContainerStatus) bool { return signsOf(container).MayBeStuck() })
}

// anyContainer passes over the containers that have completed at their first try.
func anyContainer(pod *corev1.Pod, troubled func(*corev1.ContainerStatus) bool) bool {
	counts := func(container corev1.ContainerStatus) bool {
		ended := container.State.Terminated
		completed := ended != nil && ended.ExitCode == 0 && container.RestartCount == 0
		return !completed && troubled(&container)
	}
	return slices.ContainsFunc(pod.Status.ContainerStatuses, counts) || slices.ContainsFunc(pod.Status.InitContainerStatuses, counts)
}
