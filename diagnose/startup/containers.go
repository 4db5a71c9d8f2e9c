package startup

import (
	"github.com/unstick-bot/unstick/internal/text"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Container is one container of a scheduled pod that may be stuck.
type Container struct {
	Pod      *state.Pod
	workload state.Ref
	spec     *corev1.Container
	status   *corev1.ContainerStatus
	role     containerRole
}

type containerRole string

const (
	mainContainer containerRole = "container"
	initContainer containerRole = "init container"
	sidecar       containerRole = "sidecar"
)

func (c *Container) String() string { return c.Text().String() }

// Text gives "init container migrate of Deployment shop/web".
func (c *Container) Text() text.Text {
	return text.Sprintf("%s %s of %s", c.role, c.spec.Name, c.workload)
}

// WaitingState returns why the container is waiting, or a zero state.
func (c *Container) WaitingState() corev1.ContainerStateWaiting {
	return ptr.Deref(c.status.State.Waiting, corev1.ContainerStateWaiting{})
}

// ContainerRules explain one container of a pod that has a node. The first with an answer decides.
type ContainerRules []diagnose.Rule[*Container]

// Explain asks what is wrong with each container that the kubelet has reported on.
func (rules ContainerRules) Explain(facts *diagnose.Facts, pod *state.Pod) []diagnose.Finding {
	var findings []diagnose.Finding
	for _, container := range containersOf(facts, pod) {
		if diagnose.EnoughForOnePod(findings) {
			break
		}
		findings = append(findings, diagnose.FirstAnswer(rules, facts, container)...)
	}
	return findings
}

// containersOf returns the containers that have a status, init containers first.
func containersOf(facts *diagnose.Facts, pod *state.Pod) []*Container {
	var containers []*Container
	pair := func(specs []corev1.Container, statuses []corev1.ContainerStatus, role containerRole) {
		positions := make(map[string]int, len(statuses))
		for i := range statuses {
			positions[statuses[i].Name] = i
		}
		for i := range specs {
			at, reported := positions[specs[i].Name]
			if !reported {
				continue
			}
			container := &Container{Pod: pod, workload: facts.WorkloadOf(pod), spec: &specs[i], status: &statuses[at], role: role}
			if role == initContainer && ptr.Deref(specs[i].RestartPolicy, "") == corev1.ContainerRestartPolicyAlways {
				container.role = sidecar
			}
			containers = append(containers, container)
		}
	}
	pair(pod.Suspect.Spec.InitContainers, pod.Suspect.Status.InitContainerStatuses, initContainer)
	pair(pod.Suspect.Spec.Containers, pod.Suspect.Status.ContainerStatuses, mainContainer)
	return containers
}

// ContainerNotCreated covers a container that the kubelet or the runtime refuses for a reason with no rule of its own.
func ContainerNotCreated(facts *diagnose.Facts, c *Container) []diagnose.Finding {
	reason := c.WaitingState().Reason
	if reason != configError && reason != "CreateContainerError" {
		return nil
	}
	said := c.createError(facts)
	finding := diagnose.Finding{
		Cause: diagnose.Unknown, Subject: c.workload, Key: "create " + c.spec.Name,
		Summary:  text.Sprintf("The kubelet cannot create %s (%s), for a reason that Unstick does not recognise.", c, reason),
		Evidence: []text.Text{diagnose.Quote("Kubelet", said)},
		Advice: []diagnose.Advice{{
			Text: "Check its securityContext, command and mounts against the kubelet's error:", Command: facts.KubectlOn("describe", c.Pod.Ref()),
		}},
	}
	switch fault := message.CreateFault(said); {
	case fault == message.Slow && timeOnNode(facts, c.Pod) < diagnose.ScheduleTime:
		finding = diagnose.AsWaiting(finding, text.Sprintf("%s waits for the kubelet, which timed out and will try again.", c))
	case fault == message.SubPath:
		finding.Cause, finding.Summary = volume.MountFailed, text.Sprintf("The kubelet cannot prepare a subPath mount for %s.", c)
		finding.Advice[0].Text = "Check that the volume which the error names is healthy, and holds the subPath or may be written by root:"
	case fault == message.RootUser:
		finding.Cause, finding.Details = RuntimeRefused, &RuntimeDetails{Container: c.spec.Name, Fault: fault, Node: c.Pod.Node}
		finding.Summary = text.Sprintf("%s sets runAsNonRoot, and its user is root or is not given as a number.", c)
		finding.Advice = []diagnose.Advice{
			facts.EditAdvice(c.workload, "Set runAsUser to the number of a user other than root that the image can run as"),
		}
	case fault != message.Slow && (reason != configError || message.SpecFault(said) != message.OtherFault):
		runtimeRefused(facts, &finding, c.Pod, c.Text(), &RuntimeDetails{Container: c.spec.Name, Fault: message.SpecFault(said)})
	}
	return []diagnose.Finding{finding}
}

const configError = "CreateContainerConfigError"

// createError returns why the kubelet says that it cannot create the container, or "".
func (c *Container) createError(facts *diagnose.Facts) string {
	if said := c.WaitingState().Message; said != "" {
		return said
	}
	if failed := facts.EventsOf(c.Pod.Ref(), c.Pod.UID).Latest("Failed"); failed != nil {
		return failed.Message
	}
	return ""
}
