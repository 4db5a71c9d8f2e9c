package startup

import (
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// RuntimeDetails are the details of runtime-refused.
type RuntimeDetails struct {
	diagnose.BaseDetails
	// Container is empty where the sandbox is refused.
	Container    string        `json:"container,omitempty"`
	Fault        message.Fault `json:"fault"`
	Node         string        `json:"node"`
	RuntimeClass string        `json:"runtimeClass,omitempty"`
}

// specFaults say what in the spec the runtime cannot provide, and what to change.
var specFaults = map[message.Fault]struct{ why, change text.Text }{
	message.NoHandler: {"the runtime has no handler for its RuntimeClass",
		"Select nodes that have the handler, or remove runtimeClassName if the pod does not need that runtime"},
	message.NoRuntimeClass: {"its RuntimeClass no longer exists", "Create the RuntimeClass again, or correct runtimeClassName"},
	message.NoCommand:      {"neither it nor its image has a command", "Set command, or use an image that has an entrypoint"},
	message.UnknownUser:    {"the image has no such user", "Set runAsUser to the number of a user that the image can run as"},
	message.Seccomp:        {"its seccomp profile cannot be loaded", "Install the profile on the nodes, or correct seccompProfile"},
	message.AppArmor:       {"its AppArmor profile cannot be applied", "Load the profile on the nodes, or correct appArmorProfile"},
	message.Sysctl:         {"one of its sysctls cannot be set", "Correct or remove the sysctl that the error names"},
	message.CPULimit:       {"the kernel refuses its CPU limit", "Raise its CPU limit to at least 10m, and check its unit"},
	message.LongHostname:   {"its hostname is longer than the kernel allows", "Shorten its name or subdomain, or remove setHostnameAsFQDN"},
	message.UserNamespace:  {"the node does not support user namespaces", "Select nodes that support them, or remove hostUsers: false"},
}

// runtimeRefused makes the finding one of runtime-refused. what is the container or the sandbox.
func runtimeRefused(facts *diagnose.Facts, finding *diagnose.Finding, pod *state.Pod, what text.Text, details *RuntimeDetails) {
	finding.Cause, finding.Details, details.Node = RuntimeRefused, details, pod.Node
	known, isKnown := specFaults[details.Fault]
	if !isKnown {
		finding.Summary = text.Sprintf("The runtime on node %s refuses to create %s.", pod.Node, what)
		return
	}
	if class := pod.Suspect.Spec.RuntimeClassName; class != nil && details.Fault == message.NoHandler {
		details.RuntimeClass, known.why = *class, text.Sprintf("the runtime has no handler for RuntimeClass %s", *class)
	}
	finding.Summary = text.Sprintf("Node %s cannot create %s: %s.", pod.Node, what, known.why)
	finding.Advice = []diagnose.Advice{facts.EditAdvice(facts.WorkloadOf(pod), known.change)}
	if details.Fault == message.NoHandler {
		finding.Advice = append(finding.Advice, diagnose.NodePodsAdvice(facts, pod.Node,
			"Or add the handler to the runtime's configuration. If a DaemonSet installs it, as NVIDIA's toolkit does, check its pod on the node:"))
	}
}
