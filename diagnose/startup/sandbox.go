package startup

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// SandboxKey is the key of every finding on a pod's sandbox, whatever its cause.
const SandboxKey = "sandbox"

// SandboxFailed finds a pod whose network or runtime could not be set up.
func SandboxFailed(facts *diagnose.Facts, pod *state.Pod) []diagnose.Finding {
	if !awaitsSandbox(pod) {
		return nil
	}
	said := facts.EventsOf(pod.Ref(), pod.UID)
	failed := said.After(said.Latest("Pulling")).Latest("FailedCreatePodSandBox")
	if failed == nil {
		return nil
	}
	if sandboxLacksMemory(pod, failed) {
		return []diagnose.Finding{sandboxOutOfMemory(facts, pod, failed)}
	}
	workload := facts.WorkloadOf(pod)
	finding := diagnose.Finding{
		Cause: diagnose.Unknown, Subject: workload, Key: SandboxKey,
		Summary:  text.Sprintf("%s cannot get a pod sandbox on node %s: the container runtime refuses.", workload, pod.Node),
		Evidence: []text.Text{diagnose.QuoteEvent(failed)},
		Advice: []diagnose.Advice{{
			Text: "Check its runtimeClassName, sysctls and limits against the runtime's error:", Command: facts.KubectlOn("describe", pod.Ref()),
		}},
	}
	switch message.SandboxFault(failed.Message) {
	case message.NoAddress:
		finding.Cause, finding.Subject = cloudlimit.IPExhausted, podNetwork
		finding.Summary = text.Sprintf("The network plugin on node %s has no IP address to give to %s.", pod.Node, workload)
		finding.Advice = []diagnose.Advice{
			diagnose.NodePodsAdvice(facts, pod.Node,
				"Check the free addresses of the node's subnet or pod range. If few pods run there, the plugin has leaked them:"),
		}
	case message.NetworkPlugin:
		finding.Subject = podNetwork
		finding.Summary = text.Sprintf("The network plugin on node %s fails, so %s gets no pod sandbox.", pod.Node, workload)
		finding.Advice = []diagnose.Advice{diagnose.NodePodsAdvice(facts, pod.Node, "Find the plugin's pod on that node, and read its log:")}
	default:
		if fault := message.SpecFault(failed.Message); fault != message.OtherFault {
			runtimeRefused(facts, &finding, pod, text.Sprintf("a pod sandbox for %s", workload), &RuntimeDetails{Fault: fault})
		}
	}
	// A first try often fails while the plugin starts or fetches more addresses.
	if timeOnNode(facts, pod) < diagnose.ScheduleTime {
		finding = diagnose.AsWaiting(finding, text.Sprintf("%s waits for its pod sandbox on node %s.", workload, pod.Node))
	}
	return []diagnose.Finding{finding}
}

// podNetwork is the subject of what goes wrong in the network plugin, whichever pods and nodes it hits.
var podNetwork = state.Ref{Kind: "NetworkPlugin", Name: "cni"}

// awaitsSandbox reports whether the kubelet has yet to get to the pod's containers. It mounts the volumes first, and then makes the sandbox.
func awaitsSandbox(pod *state.Pod) bool {
	sandbox := state.PodCondition(pod.Suspect, corev1.PodReadyToStartContainers).Status
	begun := func(container corev1.ContainerStatus) bool {
		if waiting := container.State.Waiting; waiting != nil {
			return waiting.Reason != "" && waiting.Reason != "ContainerCreating" && waiting.Reason != "PodInitializing"
		}
		// After a reboot, containers that once ran wait for a new sandbox.
		return container.State.Running != nil || container.State.Terminated != nil && sandbox != corev1.ConditionFalse
	}
	status := &pod.Suspect.Status
	return sandbox != corev1.ConditionTrue && !slices.ContainsFunc(status.InitContainerStatuses, begun) &&
		!slices.ContainsFunc(status.ContainerStatuses, begun)
}
