package agree

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/yaml"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/device"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate"
)

// prediction is Unstick's arithmetic for a pod that the scheduler has not yet judged.
type prediction struct {
	*fit.PodInfo
	nodes   []*corev1.Node
	cluster *state.Cluster
	// allocatable holds the nodes that can serve the pod's ResourceClaims. It is nil for a pod that has none.
	allocatable sets.Set[string]
}

// Feasible adds the filter on ResourceClaims to package fit's.
func (p prediction) Feasible() []*corev1.Node {
	return slices.DeleteFunc(p.PodInfo.Feasible(), p.lacksDevices)
}

func (p prediction) lacksDevices(node *corev1.Node) bool {
	return p.allocatable != nil && !p.allocatable.Has(node.Name)
}

// compare puts one pod to Unstick and then to the scheduler. A pod that is placed stays, so the world fills up.
func (s *stage) compare(spec *corev1.Pod) {
	gated := spec.DeepCopy()
	gated.Spec.SchedulingGates = []corev1.PodSchedulingGate{{Name: "example.com/hold"}}
	pod := s.createPod(gated)
	predicted := s.predict(pod)
	s.liftGates(pod)
	answer := s.verdictOn(pod)
	s.tally.addPod(predicted, answer)

	feasible := predicted.Feasible()
	if answer.node != "" {
		if len(feasible) == 0 || feasible[0].Name != answer.node {
			s.disagree(predicted, answer, "the scheduler's node is not the first of those that Unstick calls feasible")
		}
		return
	}
	if ours, theirs := predicted.reasons(), schedulerReasons(answer.refusal); len(feasible) > 0 || !maps.Equal(ours, theirs) {
		s.disagree(predicted, answer, fmt.Sprintf("Unstick finds %d feasible nodes and counts %v; the scheduler counts %v", len(feasible), ours, theirs))
		s.deletePods(pod)
		return
	}
	findings := s.findingsOn(pod)
	if len(findings) == 0 {
		s.disagree(predicted, answer, "Unstick reports nothing")
	}
	for _, finding := range findings {
		s.tally.add("cause", string(finding.Cause))
		if !predicted.causeHolds(&finding.Finding) {
			s.disagree(predicted, answer, fmt.Sprintf("the cause %s (%s) does not hold: %s", finding.Cause, finding.State, finding.Summary))
		}
	}
	// No fix is offered for a pod with claims.
	if predicted.allocatable != nil {
		s.deletePods(pod)
		return
	}
	s.tryFixes(trial{spec: spec, waiting: []*corev1.Pod{pod}, predicted: predicted}, findings)
}

// predict reads the cluster as the product does, while the gate holds the pod back.
func (s *stage) predict(pod *corev1.Pod) prediction {
	var predicted prediction
	var heldByGate bool
	s.must(s.product.Live.Run(s.ctx, diagnose.Scope{}, func(facts *diagnose.Facts) {
		record := *facts.Cluster.Pods.Get(pod.Namespace, pod.Name)
		facts.Has(state.Nodes)
		heldByGate = len(scheduling.PodInfoOf(facts, &record).Feasible()) == 0 && slices.ContainsFunc(diagnose.Diagnose(facts), func(finding diagnose.Finding) bool {
			return finding.Cause == scheduling.Gated && finding.Concerns(record.Ref())
		})
		record.Suspect = record.Suspect.DeepCopy()
		record.Suspect.Spec.SchedulingGates = nil
		predicted = prediction{PodInfo: scheduling.PodInfoOf(facts, &record), nodes: facts.Cluster.Nodes.Sorted(), cluster: facts.Cluster}
		if len(pod.Spec.ResourceClaims) > 0 {
			// Where Unstick cannot tell, this is nil, and the scheduler's refusals then disagree.
			predicted.allocatable, _ = device.Allocatable(facts, &record)
		}
	}))
	if answer := s.verdictNow(pod); !heldByGate || answer != (verdict{}) {
		s.disagree(predicted, answer, "both should hold the pod at its gate")
	}
	return predicted
}

func (s *stage) findingsOn(pod *corev1.Pod) []remediate.Assessment {
	report, err := remediate.Examine(s.ctx, s.product.Live, diagnose.Scope{}, policy)
	s.must(err)
	return slices.DeleteFunc(report.Findings, func(finding remediate.Assessment) bool {
		return !slices.Contains(finding.Affected, state.Pods.RefTo(pod))
	})
}

func (s *stage) disagree(predicted prediction, answer verdict, how string) {
	s.t.Helper()
	s.tally.add("result", "disagreements")
	s.t.Errorf("%s, pod %s: %s\nScheduler: %s\n%s", s.origin, predicted.Pod.Name, how, answer, predicted)
}

// String gives Unstick's verdict on each node, with all that it rests on.
func (p prediction) String() string {
	var out strings.Builder
	model := fit.New(p.cluster)
	for _, node := range p.nodes {
		fmt.Fprintf(&out, "Unstick on %s: %v %s\n", node.Name, obstacleNamesIn(p.Obstacles(node)), scheduling.DescribeObstacles(p.PodInfo, node))
		fmt.Fprintf(&out, "    labels %v\n    taints %v, allocatable %v\n", node.Labels, node.Spec.Taints, state.AmountsOf(node.Status.Allocatable))
		for _, pod := range model.PodsOn(node.Name) {
			fmt.Fprintf(&out, "    %s %v requests %v, ports %v, claims %v, terminating %t\n", pod.Ref(), pod.Labels, pod.Requests, pod.HostPorts, pod.PVCs, pod.Terminating)
		}
	}
	for _, volume := range p.Bound {
		fmt.Fprintf(&out, "Volume %s: labels %v, zones %v\n", volume.Name, volume.Labels, fit.ZonesOf(volume))
	}
	for _, attachment := range p.cluster.VolumeAttachments.Sorted() {
		fmt.Fprintf(&out, "Volume %s is attached to %s\n", *attachment.Spec.Source.PersistentVolumeName, attachment.Spec.NodeName)
	}
	if p.allocatable != nil {
		fmt.Fprintf(&out, "Unstick can allocate its claims on %v\n%s", sets.List(p.allocatable), p.devices())
	}
	spec, _ := yaml.Marshal(p.Pod.Spec) // API types always marshal.
	fmt.Fprintf(&out, "Pod in %s with %v:\n%s", p.Namespace, p.Labels, spec)
	return out.String()
}
