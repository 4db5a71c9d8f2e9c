package scheduling

import (
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/nodehealth"
	"github.com/unstick-bot/unstick/diagnose/typo"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// untoleratedTaint explains nodes that are all reserved for other work.
func untoleratedTaint(facts *diagnose.Facts, u *Unschedulable, nodes fit.FilterResults) diagnose.Finding {
	// Suggest a control-plane node only if there is no other.
	offered := preferring(u.tolerable(nodes), nodes)
	offered = preferring(offered.Lacking(fit.ControlPlane), offered)
	closest := preferring(offered.Lacking(fit.Drained), offered).Closest().First
	taints := u.Info.Untolerated(closest, fit.Taint)
	if nodehealth.StillStarting(facts, closest, taints) {
		return nodehealth.ExplainUnready(facts, closest)
	}
	named := nodehealth.NewDetails([]string{closest.Name}, taints)
	finding := diagnose.Finding{
		Cause: Taint, Subject: u.Workload, Key: taints[0].Key, Details: named,
		Summary: text.Sprintf("%s does not tolerate %s, and every %s that suits it is tainted.",
			u.Workload, text.List(named.Taints), u.nodeNoun(fit.Selector|fit.Taint)),
		Evidence: []text.Text{text.Sprintf("The closest node is %s.", closest.Name)},
	}
	if startup := u.LikelyStartupTaints(closest); len(startup) > 0 {
		finding.Advice = []diagnose.Advice{diagnose.NodePodsAdvice(facts, closest.Name,
			"Leave the taint as it is: by its name, it keeps pods off until the node is set up. Check the agent that should remove it:")}
		return finding
	}
	if !u.MayTolerateAll(closest) {
		finding.Advice = []diagnose.Advice{{
			Text: "Leave the taint as it is: it keeps ordinary pods off nodes that are for system add-ons or are being emptied. " +
				"Add a node for ordinary pods, or find out why none comes:", Command: facts.Kubectl("get", "nodes", "--watch"),
		}}
		return finding
	}

	finding.Summary += NearToleration(u, taints[0])
	finding.Advice = []diagnose.Advice{TolerateAdvice(facts, u, taints)}
	remove := facts.Kubectl("taint", "node", closest.Name, taints[0].Key+":"+string(taints[0].Effect)+"-")
	switch {
	case !slices.ContainsFunc(taints, isControlPlane):
		finding.Advice = append(finding.Advice, diagnose.Advice{Text: "Or, if the taint is a leftover, remove it:", Command: remove})
	case nodes.Size() == u.Nodes.Size() && len(nodes.Lacking(fit.ControlPlane)) == 0:
		// Where there are no workers at all, every workload has the same problem.
		finding.Subject = state.Nodes.RefTo(nodes.First())
		finding.Summary = text.Sprintf("The cluster has only control-plane nodes, and %s does not tolerate %s.",
			u.Workload, text.List(named.Taints))
		finding.Advice = append(finding.Advice, diagnose.Advice{Text: "Or add a worker node. To run ordinary pods on the control plane instead, remove the taint:",
			Command: remove})
	}
	return finding
}

func isControlPlane(taint corev1.Taint) bool { return state.IsControlPlaneRole(taint.Key, taint.Value) }

// tolerable keeps the nodes whose taints the pod may be told to tolerate.
func (u *Unschedulable) tolerable(nodes fit.FilterResults) fit.FilterResults {
	return nodes.Where(func(class fit.EquivalenceClass) bool { return u.MayTolerateAll(class.First) })
}

// MayTolerateAll reports whether the pod may be told to tolerate every taint that reserves the node against it.
func (u *Unschedulable) MayTolerateAll(node *corev1.Node) bool {
	return !slices.ContainsFunc(u.Info.Untolerated(node, fit.Taint), func(taint corev1.Taint) bool { return !fit.MayTolerate(taint) })
}

// LikelyStartupTaints returns the node's untolerated taints that are not known start-up taints, but are named like them.
func (u *Unschedulable) LikelyStartupTaints(node *corev1.Node) []corev1.Taint {
	return slices.DeleteFunc(u.Info.Untolerated(node, fit.Taint), func(taint corev1.Taint) bool { return !fit.LooksLikeStartup(taint) })
}

// NearToleration points out a toleration that was meant for the taint and misses it.
func NearToleration(u *Unschedulable, taint corev1.Taint) text.Text {
	for _, toleration := range u.Pod.Suspect.Spec.Tolerations {
		if toleration.Key == taint.Key || typo.Nearest(toleration.Key, []string{taint.Key}) != "" {
			near := corev1.Taint{Key: toleration.Key, Value: toleration.Value, Effect: toleration.Effect}
			return text.Sprintf(" It tolerates %s instead.", near.ToString())
		}
	}
	return ""
}

// TolerateAdvice says how to make the workload tolerate the taints.
func TolerateAdvice(facts *diagnose.Facts, u *Unschedulable, taints []corev1.Taint) diagnose.Advice {
	const text = "If the pod belongs there, tolerate the taint"
	path := "/spec/template/spec/tolerations"
	switch u.Workload.GroupKind() {
	case state.Pods.Name:
		path = "/spec/tolerations"
	case state.Deployments.Name, state.StatefulSets.Name, state.DaemonSets.Name:
	default:
		return facts.EditAdvice(u.Workload, text)
	}
	// The list is replaced whole, since the template may have none to append to.
	tolerations := slices.Clone(u.Pod.Suspect.Spec.Tolerations)
	if u.Workload.Kind != state.Pods.Name {
		tolerations = slices.DeleteFunc(tolerations, addedByDefault)
	}
	for _, taint := range taints {
		tolerations = append(tolerations, corev1.Toleration{Key: taint.Key, Value: taint.Value, Effect: taint.Effect})
	}
	type operation struct {
		Op    string              `json:"op"`
		Path  string              `json:"path"`
		Value []corev1.Toleration `json:"value"`
	}
	patch, _ := json.Marshal([]operation{{"add", path, tolerations}}) // Plain structs always marshal.
	return diagnose.Advice{Text: text + ":", Command: facts.KubectlOn("patch", u.Workload, "--type=json", "-p", string(patch))}
}

// addedByDefault recognises the two tolerations that admission gives every pod.
func addedByDefault(toleration corev1.Toleration) bool {
	const defaultSeconds = 300
	return (toleration.Key == corev1.TaintNodeNotReady || toleration.Key == corev1.TaintNodeUnreachable) &&
		toleration.TolerationSeconds != nil && *toleration.TolerationSeconds == defaultSeconds
}
