package gke

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/custom"
)

// tainted finds pods that an empty pool, or a pool of their class, would take but for its taints.
func (o *scaleUpOptions) tainted(facts *diagnose.Facts) []diagnose.Finding {
	var templates []autoscaler.NodeTemplate
	for _, node := range o.emptyPoolNodes(facts) {
		templates = append(templates, poolTemplate(o.cluster, node))
	}
	byDefault := o.mayCreatePools() && o.Blockers[0].Cause != scheduling.NodeSelector
	if applies := o.creation.selected || byDefault; applies && o.creation.forbidden == "" && len(o.creatable) == 0 {
		templates = append(templates, classTemplates(facts, o.Unschedulable, o.creation.object)...)
	}
	findings := autoscaler.TemplatesTainted(facts, o.Unschedulable, templates)
	if findings != nil {
		findings[0].Evidence = append(findings[0].Evidence, diagnose.QuoteEvent(o.report.Refused))
	}
	return findings
}

// emptyPoolTooSmall finds pods that select an autoscaled pool at zero whose machine cannot hold them.
func (o *scaleUpOptions) emptyPoolTooSmall(facts *diagnose.Facts) []diagnose.Finding {
	if len(o.fixed) > 0 {
		return nil
	}
	for _, node := range o.emptyPoolNodes(facts) {
		if findings := autoscaler.TemplateTooSmall(facts, o.Unschedulable, node.Pool.Name, node.Node); findings != nil {
			return findings
		}
	}
	return autoscaler.EmptyGroupTooSmall(facts, o.Unschedulable, o.report)
}

// emptyPoolNodes returns the next node in each zone of each autoscaled pool that has none.
func (o *scaleUpOptions) emptyPoolNodes(facts *diagnose.Facts) (nodes nodeList) {
	for i := range o.cluster.Pools {
		if pool := &o.cluster.Pools[i]; pool.Autoscaling.Enabled && len(PoolMembers(facts, pool.Name, "")) == 0 {
			nodes = append(nodes, poolNodes(facts, o.cluster, pool, pool.Zones)...)
		}
	}
	return nodes
}

func poolTemplate(cluster *cloud.GKECluster, node Node) autoscaler.NodeTemplate {
	pool := node.Pool
	rename := func(startup []corev1.Taint) diagnose.Advice {
		// The flag replaces all of the pool's taints.
		var all []string
		for _, taint := range pool.Taints {
			if slices.ContainsFunc(startup, func(other corev1.Taint) bool { return other.Key == taint.Key }) {
				taint.Key = autoscaler.IgnoredKey(taint.Key)
			}
			all = append(all, taint.Key+"="+taint.Value+":"+taint.Effect)
		}
		return autoscaler.RenameAdvice(startup,
			gcloudOn(cluster, "node-pools update", pool.Name, "--cluster", cluster.ID.Name, "--node-taints", strings.Join(all, ",")))
	}
	return autoscaler.NodeTemplate{
		Owner: autoscaler.NodeGroupRef(pool.Name), Title: "empty pool " + pool.Name, Node: node.Node, StartupAdvice: rename,
		Inspect: gcloudOn(cluster, "node-pools describe", pool.Name, "--cluster", cluster.ID.Name),
	}
}

// classTemplates gives a template for each priority of a class, which may be nil, if the taints of every one keep the pod out.
// They have taints alone, since those decide whatever the machine is.
func classTemplates(facts *diagnose.Facts, u *scheduling.Unschedulable, class *custom.ComputeClass) []autoscaler.NodeTemplate {
	// Where the class has nodes with the taint, they are the better evidence.
	if class == nil || u.Blockers[0].Cause == scheduling.Taint {
		return nil
	}
	ref := state.ComputeClasses.Ref("", class.Name)
	remove := func([]corev1.Taint) diagnose.Advice {
		return diagnose.Advice{Text: "Take the taint out of the class, and keep pods from starting early in another way. A ComputeClass cannot use the taint keys that the autoscaler ignores:",
			Command: facts.KubectlOn("edit", ref)}
	}
	priorities := class.Spec.Priorities
	if len(priorities) == 0 {
		priorities = []custom.ComputePriority{{}}
	}
	var templates []autoscaler.NodeTemplate
	for _, priority := range priorities {
		node := &corev1.Node{Spec: corev1.NodeSpec{Taints: classTaints(class, priority)}}
		if len(u.Info.Untolerated(node, fit.Taint|fit.NotReady)) == 0 {
			return nil
		}
		templates = append(templates, autoscaler.NodeTemplate{
			Owner: ref, Title: "ComputeClass " + class.Name, Node: node, TaintsOnly: true, StartupAdvice: remove,
			Inspect: facts.KubectlOn("get", ref, "-o", "yaml"),
		})
	}
	return templates
}

// classTaints returns the taints of a pool that the class creates. A priority's taint replaces the class's of the same key and effect.
func classTaints(class *custom.ComputeClass, priority custom.ComputePriority) []corev1.Taint {
	taints := slices.Clone(priority.Taints)
	for _, taint := range class.Spec.NodePoolConfig.Taints {
		if !slices.ContainsFunc(priority.Taints, func(own corev1.Taint) bool { return own.MatchTaint(&taint) }) {
			taints = append(taints, taint)
		}
	}
	return slices.DeleteFunc(taints, autoscaler.IgnoresTaint)
}

// classTainted judges the class that a pod selects where the cluster's description cannot be read.
func classTainted(facts *diagnose.Facts, u *scheduling.Unschedulable) []diagnose.Finding {
	name := selected(u.Pod.Suspect, diagnose.ComputeClassLabel)
	if name == "" || len(u.SuitableNodes()) > 0 || !facts.Has(state.ComputeClasses) {
		return nil
	}
	class := facts.Cluster.ComputeClasses.Named(name)
	if class == nil || !class.Spec.NodePoolAutoCreation.Enabled {
		return nil
	}
	return autoscaler.TemplatesTainted(facts, u, classTemplates(facts, u, class))
}
