package scheduling

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/k8s/state"
)

// PodClass is a group of pods without a node that ask the scheduler for the same thing. It is diagnosed once.
type PodClass struct {
	// Pod is the oldest, and represents the class.
	Pod      *state.Pod
	pods     []*state.Pod
	Workload state.Ref
	// SchedulingKey is what the pods ask for, whoever owns them. It is part of some ids.
	SchedulingKey string
}

// Rules each find blockers of pods that have no node. All are asked.
type Rules []diagnose.Rule[*PodClass]

// Explain returns what blocks a pod that has no node. Pods of one class share the findings.
func (rules Rules) Explain(facts *diagnose.Facts, pod *state.Pod) []diagnose.Finding {
	class := ClassOf(facts, pod)
	return facts.ExplainOnce(class.Pod.Ref(), func() []diagnose.Finding {
		if findings := diagnose.AllAnswers(rules, facts, class); len(findings) > 0 {
			return findings
		}
		return []diagnose.Finding{notPlaced(facts, class)}
	})
}

// ClassOf returns the pod class of a suspect that has no node.
func ClassOf(facts *diagnose.Facts, pod *state.Pod) *PodClass {
	type key struct{}
	return diagnose.Memo(facts.OfCluster(), key{}, func() map[*state.Pod]*PodClass {
		byPod, byKey := map[*state.Pod]*PodClass{}, map[classKey]*PodClass{}
		for _, suspect := range facts.Suspects() {
			if suspect.Node != "" {
				continue
			}
			id := classKeyOf(facts, suspect)
			class := byKey[id]
			if class == nil {
				class = &PodClass{Pod: suspect, Workload: facts.WorkloadOf(suspect), SchedulingKey: id.schedulingKey}
				byKey[id] = class
			}
			class.pods, byPod[suspect] = append(class.pods, suspect), class
		}
		return byPod
	})[pod]
}

// classKey is the same for the pods of one pod class.
type classKey struct {
	owner         state.Ref
	labels        string
	nominated     bool
	schedulingKey string
}

// footprintKey is the part of a classKey that replicas share.
type footprintKey struct{ labels, requests string }

func classKeyOf(facts *diagnose.Facts, pod *state.Pod) classKey {
	type key struct{ footprint *state.Footprint }
	footprint := pod.Footprint
	shared := diagnose.Memo(facts.Actual(), key{footprint}, func() footprintKey {
		return footprintKey{fmt.Sprint(footprint.Labels), fmt.Sprint(footprint.Requests, footprint.HostPorts, footprint.PVCs)}
	})
	spec := &pod.Suspect.Spec
	// Marshalling generated types cannot fail, and sorts their maps.
	rules, _ := (&corev1.PodSpec{
		NodeSelector: spec.NodeSelector, Affinity: spec.Affinity, Tolerations: spec.Tolerations,
		TopologySpreadConstraints: spec.TopologySpreadConstraints, SchedulingGates: spec.SchedulingGates, SchedulerName: spec.SchedulerName,
		ResourceClaims: spec.ResourceClaims,
	}).Marshal()
	return classKey{cmp.Or(pod.Owner, pod.Ref()), shared.labels, pod.Suspect.Status.NominatedNodeName != "", shared.requests + string(rules)}
}

// Size returns how many pods the class has.
func (c *PodClass) Size() int { return len(c.pods) }

// EventsOf returns the events of all the pod class's pods, since autoscalers report on only some of them.
func EventsOf(facts *diagnose.Facts, class *PodClass) diagnose.Events {
	var all diagnose.Events
	for _, pod := range class.pods {
		all = append(all, facts.EventsOf(pod.Ref(), pod.UID)...)
	}
	return all.NewestFirst()
}

// schedulerMessage returns the scheduler's latest message for the pod class, or "".
func schedulerMessage(facts *diagnose.Facts, class *PodClass) string {
	if said := state.PodCondition(class.Pod.Suspect, corev1.PodScheduled).Message; said != "" {
		return said
	}
	for _, event := range EventsOf(facts, class).WithReason("FailedScheduling") {
		// Karpenter uses the same reason.
		if !FromKarpenter(event) {
			return event.Message
		}
	}
	return ""
}

// schedulerReasons parses schedulerMessage.
func schedulerReasons(facts *diagnose.Facts, class *PodClass) message.Scheduling {
	return parseSchedulerMessage(facts, schedulerMessage(facts, class))
}

func parseSchedulerMessage(facts *diagnose.Facts, said string) message.Scheduling {
	type key string
	return diagnose.Memo(facts.Actual(), key(said), func() message.Scheduling { return message.ParseScheduling(said) })
}

// FromKarpenter reports whether Karpenter or EKS Auto Mode wrote the event.
func FromKarpenter(event *state.Event) bool {
	return event.Source == "karpenter" || event.Source == "eks-auto-mode/compute"
}
