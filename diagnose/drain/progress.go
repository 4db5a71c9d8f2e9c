package drain

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Progress says why the drain of an instance's node has not finished.
type Progress struct {
	// Summary is a clause about the machine: "its node still runs 3 pods".
	Summary  text.Text
	Evidence []text.Text
	Advice   diagnose.Advice
	// PDBs are the namespace/name of each PodDisruptionBudget that refuses an eviction.
	PDBs []text.Text
}

// ProgressOf explains a node that should have been drained and still runs the pods.
func ProgressOf(facts *diagnose.Facts, node *corev1.Node, pods []*state.Pod) Progress {
	count, blocked := text.Count(len(pods), "pod"), blockedEvictions(facts, pods)
	progress := Progress{
		Summary: text.Sprintf("its node still runs %s", count),
		Advice: diagnose.Advice{Text: "See what is left on the node:",
			Command: facts.Kubectl("get", "pods", "-A", "--field-selector", "spec.nodeName="+node.Name)},
	}
	for _, eviction := range blocked {
		progress.PDBs = append(progress.PDBs, eviction.names()...)
		progress.Evidence = append(progress.Evidence, eviction.Evidence())
	}
	switch {
	case !node.Spec.Unschedulable && fit.Drainer(node) == "":
		progress.Summary = text.Sprintf("nothing is draining its node, which runs %s", count)
		progress.Advice = diagnose.Advice{
			Text:    "Drain the node, then find out why the termination handler did not:",
			Command: facts.Kubectl("drain", node.Name, "--ignore-daemonsets"),
		}
	case len(blocked) > 0:
		first := blocked[0]
		// The full name would push the pod out of the summary. The evidence spells it out.
		progress.Summary = text.Sprintf("PDB %s blocks the eviction of %s", text.List(first.names()), first.Pod.Ref().PathText())
		progress.Advice = first.Advice(facts)
	case !slices.ContainsFunc(pods, func(pod *state.Pod) bool { return !pod.Terminating }):
		progress.Summary = text.Sprintf("its node has %s still shutting down", count)
	}
	return progress
}
