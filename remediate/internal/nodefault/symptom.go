package nodefault

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/device"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/diagnose/startup"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// symptom is how a pod that has a node fails to start there. detail tells apart two of one kind.
type symptom struct {
	kind   kind
	detail string
}

type kind int

const (
	none kind = iota
	// ofSpec is the runtime's refusal of something that no node would accept.
	ofSpec
	noSandbox
	noContainer
	noDriver
	noSlot
	noMount
	noDevice
)

var descriptions = map[kind]text.Text{
	noSandbox:   "sets up no pod sandbox",
	noContainer: "has a runtime that refuses what the others of its pool run",
	noDriver:    "does not run a CSI driver that its pods need",
	noSlot:      "can attach no more disks",
	noMount:     "cannot mount what the others of its pool do",
	noDevice:    "cannot prepare its devices",
}

// installedFaults are those of something that is set up on each node. OtherFault is any error of the runtime's own.
var installedFaults = []message.Fault{message.NoHandler, message.Seccomp, message.AppArmor, message.UserNamespace, message.OtherFault}

func symptomOf(finding *diagnose.Finding) symptom {
	switch details := finding.Details.(type) {
	case *startup.RuntimeDetails:
		if !slices.Contains(installedFaults, details.Fault) {
			return symptom{kind: ofSpec}
		}
		return symptom{noContainer, string(details.Fault)}
	case *startup.VolumeDetails:
		switch details.Fault {
		case message.DriverMissing:
			return symptom{noDriver, details.Driver}
		case message.PathMissing, message.MountHelper:
			return symptom{noMount, string(details.Fault)}
		}
	case *volume.SlotDetails:
		return symptom{noSlot, details.Driver}
	case *device.Details:
		if details.Reason == device.NotPrepared {
			return symptom{kind: noDevice}
		}
	default:
		if finding.Key == startup.SandboxKey && finding.Cause != startup.CrashLoop {
			return symptom{kind: noSandbox}
		}
	}
	return symptom{}
}

// symptomOfPod is none unless all that keeps the pod from starting on its node is one symptom.
func symptomOfPod(facts *diagnose.Facts, pod *state.Pod) symptom {
	if pod.Node == "" || pod.Suspect == nil || pod.Phase != corev1.PodPending {
		return symptom{}
	}
	var found []symptom
	for _, finding := range facts.Explain(pod.Ref()) {
		if finding.State != diagnose.Waiting {
			found = append(found, symptomOf(&finding))
		}
	}
	if found = diagnose.Distinct(found); len(found) != 1 {
		return symptom{}
	}
	return found[0]
}

// affectedPods are the pods that have one symptom, oldest first.
type affectedPods struct {
	byNode map[string][]*state.Pod
	nodes  map[string]bool
}

func podsBySymptom(facts *diagnose.Facts) map[symptom]affectedPods {
	type key struct{}
	return diagnose.Memo(facts, key{}, func() map[symptom]affectedPods {
		found := map[symptom]affectedPods{}
		for _, pod := range facts.Suspects() {
			s := symptomOfPod(facts, pod)
			if s.kind == none {
				continue
			}
			if found[s].byNode == nil {
				found[s] = affectedPods{map[string][]*state.Pod{}, map[string]bool{}}
			}
			found[s].byNode[pod.Node], found[s].nodes[pod.Node] = append(found[s].byNode[pod.Node], pod), true
		}
		return found
	})
}

// PoolOf names the node's pool, group or Karpenter NodePool. It is "" for all the nodes that have none.
func PoolOf(node *corev1.Node) string {
	return cmp.Or(node.Labels[nodepool.PoolLabel], autoscaler.GroupOf(node))
}
