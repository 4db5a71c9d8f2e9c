package lifecycle

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Explains reports whether the diagnosis has a stuck hook's finding for the node's instance, which also tells of the node and its drain.
func Explains(facts *diagnose.Facts, node *corev1.Node) bool {
	return inScope(facts.Scope) && slices.ContainsFunc(allFindings(facts), func(finding diagnose.Finding) bool {
		return finding.State != diagnose.Waiting && slices.Contains(finding.Related, state.Nodes.RefTo(node))
	})
}

// inScope is false for a namespace, and for any target but a node.
func inScope(scope diagnose.Scope) bool {
	return scope == diagnose.Scope{} || scope.Target.Is(state.Nodes)
}
