package nodehealth

import (
	"iter"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/drain"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Detector finds the nodes that are down or never finished starting, and the pods that cannot finish terminating on them.
type Detector struct {
	// HeldByHook, if set, reports whether a lifecycle hook's finding already explains the node.
	HeldByHook func(*diagnose.Facts, *corev1.Node) bool
}

var kinds = diagnose.Kinds{
	Targets:  []diagnose.Target{{Kind: state.Nodes, Word: "node", Aliases: []string{"no"}}},
	Prefetch: []*state.Kind{state.Nodes},
	OnDemand: []*state.Kind{state.NodeClaims, state.NodePools},
}

// Kinds implements [diagnose.Detector].
func (Detector) Kinds() diagnose.Kinds { return kinds }

// Causes implements [diagnose.Detector].
func (Detector) Causes() []diagnose.CauseInfo { return causes }

// Detect yields the terminating pods, and then the nodes. A node belongs to no namespace, so one namespace's diagnosis has only its pods.
func (d Detector) Detect(facts *diagnose.Facts) iter.Seq[diagnose.Symptom] {
	return func(yield func(diagnose.Symptom) bool) {
		if !drain.SeesNodes(facts) {
			return
		}
		for _, pod := range facts.TerminatingPods() {
			if !facts.Scope.Covers(pod.Namespace) || !isStranded(facts, pod) {
				continue
			}
			symptom := diagnose.Symptom{
				Object: pod.Ref(), Workload: facts.WorkloadOf(pod), Related: facts.Owners(pod), Since: pod.Stopped.DeletionTimestamp.Time,
			}
			if node := facts.Cluster.Nodes.Named(pod.Node); node != nil {
				symptom.Since = downSince(node)
			}
			if !yield(symptom) {
				return
			}
		}
		for _, node := range facts.Cluster.Nodes.Where(func(node *corev1.Node) bool { return d.isSymptom(facts, node) }) {
			ref := state.Nodes.RefTo(node)
			if !yield(diagnose.Symptom{Object: ref, Workload: ref, Since: downSince(node)}) {
				return
			}
		}
	}
}

// isSymptom holds for a node that is overdue. One that is starting or restarting is reported only if it is the target.
func (d Detector) isSymptom(facts *diagnose.Facts, node *corev1.Node) bool {
	asked := facts.Scope.Target == state.Nodes.RefTo(node)
	switch {
	case !asked && facts.Scope != diagnose.Scope{}, !isUnusable(facts, node):
		return false
	case asked:
		return true
	}
	// A deleted node that has no pod left waits only for its finalizers.
	leaving := node.DeletionTimestamp != nil && runsOnlyAgents(facts, node)
	unreported := state.ReadyCondition(node).Status == ""
	return !leaving && !unreported && !isDeallocated(facts, node) && !IsNew(facts, node) && recentDowntime(facts, node) == "" &&
		(d.HeldByHook == nil || !d.HeldByHook(facts, node))
}

func isUnusable(facts *diagnose.Facts, node *corev1.Node) bool {
	return !state.IsReady(node) || keepsStartupTaint(facts, node)
}

// isStranded reports whether the pod is terminating, and its node is not there to confirm that it has stopped.
func isStranded(facts *diagnose.Facts, pod *state.Pod) bool {
	if pod.Node == "" || !awaitsKubelet(pod) || !drain.SeesNodes(facts) {
		return false
	}
	if node := facts.Cluster.Nodes.Named(pod.Node); node != nil {
		return !state.IsReady(node) && state.ReadyCondition(node).Status != ""
	}
	return facts.HasAll(state.Nodes) && facts.Age(pod.Stopped.DeletionTimestamp.Time) > lostTime
}

// Explain implements [diagnose.Detector].
func (Detector) Explain(facts *diagnose.Facts, object state.Ref) []diagnose.Finding {
	if object.Is(state.Nodes) && facts.Has(state.Nodes) {
		node := facts.Cluster.Nodes.Named(object.Name)
		if node == nil || !isUnusable(facts, node) {
			return nil
		}
		return facts.ExplainOnce(object, func() []diagnose.Finding {
			finding := ExplainUnready(facts, node)
			finding.Title = titleOf(node)
			if finding.State != diagnose.Waiting {
				if roots := agentStuck(facts, node); len(roots) > 0 {
					return roots
				}
			}
			return []diagnose.Finding{finding}
		})
	}
	pod := facts.Cluster.Pods.Get(object.Namespace, object.Name)
	if !object.Is(state.Pods) || pod == nil || !isStranded(facts, pod) {
		return nil
	}
	if node := facts.Cluster.Nodes.Named(pod.Node); node != nil {
		return []diagnose.Finding{ExplainUnready(facts, node)}
	}
	return []diagnose.Finding{{
		Cause: NotReady, Subject: state.Nodes.Ref("", pod.Node),
		Summary: text.Sprintf("Node %s no longer exists, and %s is still terminating on it.", pod.Node, pod.Ref()),
		Advice: []diagnose.Advice{{
			Text:    "The controller manager should have removed the pod. Once you know that the machine is off, do so yourself:",
			Command: facts.KubectlOn("delete", pod.Ref(), "--force", "--grace-period=0"),
		}},
	}}
}

// Status calls a node healthy while it is ready and under no pressure.
func (Detector) Status(facts *diagnose.Facts, object state.Ref, _ *diagnose.Blocked) diagnose.Status {
	if !object.Is(state.Nodes) {
		return diagnose.Status{}
	}
	readable, node := facts.Has(state.Nodes), facts.Cluster.Nodes.Named(object.Name)
	switch {
	case node == nil && !readable:
		return diagnose.Status{Health: diagnose.HealthUnknown}
	case node == nil:
		return diagnose.Status{Health: diagnose.Gone}
	case !state.IsReady(node):
		return diagnose.Status{Health: diagnose.Unhealthy, Summary: "is not ready"}
	}
	if taints := StartupTaints(facts, node); len(taints) > 0 {
		return diagnose.Status{Health: diagnose.Unhealthy, Summary: text.Sprintf("is ready, and still has the taint %s", text.List(taints))}
	}
	underPressure := func(condition corev1.NodeCondition) bool {
		return strings.HasSuffix(string(condition.Type), "Pressure") && condition.Status == corev1.ConditionTrue
	}
	if i := slices.IndexFunc(node.Status.Conditions, underPressure); i >= 0 {
		return diagnose.Status{Health: diagnose.Unhealthy,
			Summary: text.Sprintf("reports %s; no pod is waiting for it", node.Status.Conditions[i].Type)}
	}
	if node.Spec.Unschedulable {
		return diagnose.Status{Health: diagnose.Healthy, Summary: "is ready but cordoned; no pod is waiting for it"}
	}
	return diagnose.Status{Health: diagnose.Healthy, Summary: "is healthy: ready, with no pod stuck on it"}
}
