package agree

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/remediate/filejournal"
)

var policy = &remediate.Policy{Actions: map[string]remediate.ActionPolicy{"uncordon-node": {Mode: remediate.Approve}}}

// trial is a pod that both sides refused, and its replicas.
type trial struct {
	spec      *corev1.Pod
	waiting   []*corev1.Pod
	predicted prediction
}

func (t trial) replica(suffix string) *corev1.Pod {
	pod := t.spec.DeepCopy()
	pod.Name += "-" + suffix
	return pod
}

// tryFixes tests what Unstick offers or withholds, and leaves no pod waiting and the nodes as they were.
func (s *stage) tryFixes(t trial, findings []remediate.Assessment) {
	if slices.ContainsFunc(findings, func(finding remediate.Assessment) bool { return len(finding.Fixes) > 0 }) {
		s.applyFix(s.withReplicas(t))
		return
	}
	s.deletePods(t.waiting...)
	for _, finding := range findings {
		if wanted, ok := finding.Details.(*scheduling.SelectorDetails); ok && len(finding.Withheld) > 0 {
			s.labelEachNode(t, wanted.Key, wanted.Values[0])
		}
	}
}

func (s *stage) withReplicas(t trial) trial {
	// Pods that share a PVC that is still being bound race each other inside the scheduler.
	if len(t.predicted.Delayed) > 0 {
		return t
	}
	for i := range pick(s.world, 0, 1, 2, 3) {
		pod := s.createPod(t.replica(fmt.Sprint("replica-", i)))
		s.verdictOn(pod)
		t.waiting = append(t.waiting, pod)
	}
	return t
}

func (s *stage) applyFix(t trial) {
	var fixes []remediate.Fix
	for _, finding := range s.findingsOn(t.waiting[0]) {
		fixes = append(fixes, finding.Fixes...)
	}
	if len(fixes) != 1 {
		s.t.Fatalf("%s: with %d replicas waiting there are %d fixes, not one\n%s", s.origin, len(t.waiting), len(fixes), t.predicted)
	}
	fix := fixes[0]
	executor := &remediate.Executor{Policy: policy, Now: anHourOn}
	receipt, err := executor.Start(s.ctx, remediate.Request{
		Cluster: s.product, Journal: filejournal.Journal{Dir: s.t.TempDir()}, Offer: fix.Offer,
		Consent: remediate.Consent{Operator: v1alpha1.Principal{Provider: v1alpha1.ProviderLocal, ID: "test"}},
	})
	s.must(err)
	before := t.predicted.cluster.Nodes.Named(fix.Plan.Target.Name)
	if before.Spec.Unschedulable {
		s.changeNode(before.Name, dropStaleCordonTaint)
	}

	placed := 0
	kept := s.eventually(func() bool {
		placed = len(slices.DeleteFunc(slices.Clone(t.waiting), func(pod *corev1.Pod) bool { return s.verdictNow(pod).node == "" }))
		return placed >= fix.Expect.Placed
	})
	if !kept {
		how := fmt.Sprintf("the fix to %s (%s) promised %d of %d pods and placed %d", fix.Summary, receipt.Outcome, fix.Expect.Placed, len(t.waiting), placed)
		s.disagree(t.predicted, s.verdictNow(t.waiting[len(t.waiting)-1]), how)
	}
	s.tally.addFix(&fix, len(t.waiting))

	if fix.Expect.Placed == len(t.waiting) && kept {
		s.restore(before)
		s.waitUntilNodesSeen()
		return
	}
	// The scheduler may be in the middle of the other pods, so its memory cannot be trusted once they are deleted.
	s.stopScheduler()
	s.deletePods(t.waiting...)
	s.restore(before)
	s.startScheduler()
}

// dropStaleCordonTaint does what the node controller would.
func dropStaleCordonTaint(node *corev1.Node) {
	node.Spec.Taints = slices.DeleteFunc(node.Spec.Taints, func(taint corev1.Taint) bool {
		return taint.Key == corev1.TaintNodeUnschedulable && !node.Spec.Unschedulable
	})
}

func (s *stage) restore(before *corev1.Node) {
	s.changeNode(before.Name, func(node *corev1.Node) { node.Labels, node.Spec = before.Labels, before.Spec })
}

// labelEachNode checks a withheld label-node: the label must not get the pod placed, whichever eligible node has it.
func (s *stage) labelEachNode(t trial, key, value string) {
	s.tally.add("fix", "label-node withheld")
	for _, before := range t.predicted.nodes {
		if _, taken := before.Labels[key]; taken || fit.Drainer(before) != "" {
			continue
		}
		s.changeNode(before.Name, func(node *corev1.Node) { node.Labels[key] = value })
		s.waitUntilNodesSeen()
		pod := s.createPod(t.replica(before.Name))
		if answer := s.verdictOn(pod); answer.node != "" {
			s.disagree(t.predicted, answer, "label-node was withheld, yet labelling "+before.Name+" places the pod")
		} else {
			s.deletePods(pod)
		}
		s.restore(before)
		s.tally.add("fix", "label-node withheld: nodes tried")
	}
	s.waitUntilNodesSeen()
}
