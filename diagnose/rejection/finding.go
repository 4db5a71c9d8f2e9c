package rejection

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/nodehealth"
	"github.com/unstick-bot/unstick/diagnose/units"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/podspec"
)

// Details are the details of kubelet-rejected.
type Details struct {
	diagnose.BaseDetails
	// Reason is the kubelet's.
	Reason string `json:"reason"`
	Pods   int    `json:"pods"`
	// Nodes are those that failed the pods, the latest first.
	Nodes []string `json:"nodes,omitempty"`
	// NodeAtFault is set where the subject is a node, and the fault would not follow the pod to another.
	NodeAtFault bool      `json:"nodeAtFault,omitempty"`
	Sysctl      text.Text `json:"sysctl,omitempty"`
}

// fault is what the kubelet's reason means.
type fault struct {
	why text.Text
	// change is what to change in the template, and check is what to look at on the node. The node is at fault where only check is set.
	change, check text.Text
}

func (r *streak) finding(facts *diagnose.Facts) diagnose.Finding {
	last := r.last()
	details := &Details{Reason: last.reason, Pods: len(r.failures)}
	finding := diagnose.Finding{
		Cause: KubeletRejected, Subject: r.workload, Key: last.reason, Since: r.failures[0].at, Details: details,
		Evidence: []text.Text{diagnose.Quote(last.reason, last.message)},
	}
	var nodes []string
	for _, failed := range slices.Backward(r.failures) {
		finding.Related = append(finding.Related, failed.pod)
		if failed.node != "" {
			nodes = append(nodes, failed.node)
		}
	}
	nodes = diagnose.Distinct(nodes)
	details.Nodes = nodes[:min(len(nodes), nodehealth.MaxNodesNamed)]
	for _, node := range details.Nodes {
		finding.Related = append(finding.Related, state.Nodes.Ref("", node))
	}

	found := r.faultOf(facts, details)
	who, verb := text.Sprintf("%s have", text.Count(len(nodes), "node")), "rejected"
	switch len(nodes) {
	case 0:
		who = "The kubelet has"
	case 1:
		who = text.Sprintf("Node %s has", nodes[0])
	}
	if last.ran {
		verb = "evicted"
	}
	finding.Summary = text.Sprintf("%s %s %s of %s in %s: %s.",
		who, verb, text.Count(len(r.failures), "pod"), r.workload, text.Duration(facts.Age(finding.Since)), found.why)
	if len(r.failures) < minRounds {
		finding.Summary = text.Sprintf("%s rejected the latest pod of %s, and will reject the next: %s.", who, r.workload, found.why)
	}

	if details.NodeAtFault = found.change == "" && len(nodes) == 1; details.NodeAtFault {
		finding.Subject = state.Nodes.Ref("", nodes[0])
		// A DaemonSet's pods tolerate a cordon.
		if !r.controller.Is(state.DaemonSets) {
			finding.Advice = []diagnose.Advice{{
				Text: "Keep new pods off the node until it is repaired. Those that run there stay:", Command: facts.Kubectl("cordon", nodes[0]),
			}}
		}
	}
	if found.change != "" {
		finding.Advice = append(finding.Advice, facts.EditAdvice(r.workload, found.change))
	}
	if found.check != "" && len(nodes) > 0 {
		finding.Advice = append(finding.Advice, diagnose.Advice{Text: found.check + ":", Command: facts.Kubectl("describe", "node", nodes[0])})
	}
	if len(finding.Advice) == 0 {
		finding.Advice = []diagnose.Advice{{Text: "See which node its pods go to:", Command: facts.KubectlOn("describe", r.controller)}}
	}
	return finding
}

func (r *streak) faultOf(facts *diagnose.Facts, details *Details) fault {
	last := r.last()
	switch reason := last.reason; {
	case reason == sysctlForbidden:
		name := message.ForbiddenSysctl(last.message)
		details.Sysctl = text.Of(r.workload.Namespace, name)
		sysctl := cmp.Or(text.Plain(name), "that it sets")
		return fault{
			why:    text.Sprintf("the sysctl %s is not allowed", sysctl),
			change: "Remove the sysctl from securityContext, or select nodes whose kubelet has it in allowedUnsafeSysctls",
		}
	case reason == appArmor:
		return fault{why: "its AppArmor profile cannot be enforced", change: "Remove the profile, or select nodes that have AppArmor"}
	case reason == wrongOS:
		return fault{why: "it is for another operating system", change: "Add a nodeSelector on kubernetes.io/os that matches spec.os"}
	case reason == smtError:
		return fault{why: "the CPU manager hands out only whole cores (" + smtError + ")", change: "Request a multiple of the threads that a core has"}
	case reason == topologyError:
		return fault{
			why:    "its CPUs, memory and devices fit in no one NUMA node (" + topologyError + ")",
			change: "The scheduler does not see NUMA nodes. Request less, or select nodes with another topology policy",
		}
	case last.ran:
		return r.evictionFault(facts)
	case reason == admissionError && message.IsDeviceFailure(last.message):
		return fault{
			why:   "it cannot get its devices (" + admissionError + ")",
			check: "Check the node's devices, and read the log of its device plugin. A device that is lost often needs a reboot",
		}
	}
	return r.placementFault(facts)
}

// placementFault is for a pod that the scheduler should never have put on the node.
func (r *streak) placementFault(facts *diagnose.Facts) fault {
	last := r.last()
	found := fault{why: text.Sprintf("the kubelet's reason is %s", last.reason), check: "Compare the node with the kubelet's message"}
	switch condition := message.ParseEviction(last.message).Condition; {
	case condition != "":
		found = fault{why: text.Sprintf("the node reports %s", condition), check: "Relieve the pressure on the node"}
		if !r.controller.Is(state.DaemonSets) {
			found.change = "If it tolerates every taint, narrow its tolerations, so that the scheduler avoids such a node"
		}
	case strings.HasPrefix(last.reason, outOf):
		found.why = text.Sprintf("the kubelet finds no room for it (%s)", last.reason)
		found.check = "The kubelet counts pods that the scheduler does not, such as static pods or those still stopping. See what the node holds"
	case last.reason == nodeAffinity:
		found.why = "it does not match the node's labels (" + nodeAffinity + ")"
		found.check = "If the labels do match, the kubelet has an old copy of them, and needs a restart"
	}
	if controller := facts.Cluster.Workload(r.controller); controller != nil && controller.Settings.Value(podspec.NodeNameField) != "" {
		found.why += ", and nodeName skips the scheduler"
		found.change, found.check = "Remove nodeName, so that the scheduler finds a node that takes the pod", ""
	}
	return found
}

func (r *streak) evictionFault(facts *diagnose.Facts) fault {
	eviction := message.ParseEviction(r.last().message)
	if !eviction.OwnLimit {
		resource := cmp.Or(eviction.Resource, "a resource")
		return fault{
			why:    text.Sprintf("the node runs low on %s", resource),
			change: text.Sprintf("Pods that use more than they request go first. Request what it really uses of %s", resource),
			check:  "See what else uses the node",
		}
	}
	found := fault{
		why:    "each goes over its limit on local storage",
		change: "Raise its ephemeral-storage limit or its emptyDir's sizeLimit, or have it write and log less",
	}
	if pod := facts.Cluster.Pods.Get(r.workload.Namespace, r.last().pod.Name); pod != nil && pod.Stopped != nil {
		var limits []text.Text
		for _, container := range pod.Stopped.Spec.Containers {
			if limit, set := container.Resources.Limits[corev1.ResourceEphemeralStorage]; set {
				limits = append(limits, text.Sprintf("%s for %s", units.Bytes(limit.Value()), container.Name))
			}
		}
		for _, volume := range pod.Stopped.Spec.Volumes {
			if volume.EmptyDir != nil && volume.EmptyDir.SizeLimit != nil {
				limits = append(limits, text.Sprintf("%s for emptyDir %s", units.Bytes(volume.EmptyDir.SizeLimit.Value()), volume.Name))
			}
		}
		if len(limits) > 0 {
			found.why += text.Sprintf(" (%s)", text.List(limits))
		}
	}
	return found
}
