package drain

import (
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/check"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/control"
	"github.com/unstick-bot/unstick/diagnose/drain"
	"github.com/unstick-bot/unstick/diagnose/eviction"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/wellknown"
)

// This file has what holds a pod however the other pods fare.

// checkTermination finds the pods that a drain would wait for in vain after evicting them.
func (c *checker) checkTermination(node *corev1.Node, pods []*state.Pod) {
	for _, pod := range pods {
		switch {
		case drain.IsSilent(node):
			c.add(pod, diagnose.Stuck, diagnose.Finding{
				Cause: drain.Blocked, Title: "Unreachable node", Subject: state.Nodes.RefTo(node),
				Details: &drain.Details{Reason: drain.Unreachable, Nodes: []string{node.Name}, DrainedBy: drain.UnknownDrainer},
				Summary: text.Sprintf("The kubelet of node %s has stopped reporting, so the pods that a drain evicts would never end.", node.Name),
				Advice: []diagnose.Advice{{
					Text:    "Bring the node back first, or shut its machine down for good and then delete the node. See when it last reported:",
					Command: c.facts.Kubectl("describe", "node", node.Name),
				}},
			})
		case pod.Terminating:
			c.add(pod, diagnose.Stuck, diagnose.Behind(text.Sprintf("drain of node %s", node.Name), c.facts.Explain(pod.Ref()))...)
		}
	}
}

// checkFlags finds the pods for which kubectl drain would not begin.
func (c *checker) checkFlags() {
	for _, pod := range c.all {
		if pod.Owner == (state.Ref{}) && !c.Force {
			finding := c.refusedByKubectl(pod, drain.NoController, "Pod with no controller")
			finding.Summary = text.Sprintf("Without --force, kubectl drain would refuse %s: a pod has no controller, so nothing would replace it.",
				nameNodes(c.figures.Nodes))
			finding.Advice = []diagnose.Advice{{Text: "If such pods may be lost, drain with --force. To keep one, save it and create it again afterwards:",
				Command: c.facts.KubectlOn("get", pod.Ref(), "-o", "yaml")}}
			c.add(pod, diagnose.Stuck, finding)
		}
		if !c.DeleteEmptyDirData && c.replacementOf(pod).emptyDir {
			finding := c.refusedByKubectl(pod, drain.EmptyDir, "Local data")
			finding.Summary = text.Sprintf("Without --delete-emptydir-data, kubectl drain would refuse %s: a pod would lose the data in its emptyDir.",
				nameNodes(c.figures.Nodes))
			finding.Advice = []diagnose.Advice{{Text: "If that is only scratch space, drain with --delete-emptydir-data. The check takes that flag too."}}
			c.add(pod, diagnose.Stuck, finding)
		}
	}
}

// refusedByKubectl starts one finding for all pods, since one flag answers for them all.
func (c *checker) refusedByKubectl(pod *state.Pod, reason drain.Reason, title string) diagnose.Finding {
	return diagnose.Finding{
		Cause: drain.Blocked, Title: title, Subject: state.Nodes.RefTo(c.nodes[0]), Key: string(reason),
		Details: &drain.Details{Reason: reason, Nodes: []string{pod.Node}, DrainedBy: "kubectl drain"},
	}
}

func (c *checker) checkWebhooks() {
	blocking := map[string][]diagnose.Finding{}
	for _, pod := range c.all {
		findings, known := blocking[pod.Namespace]
		if !known {
			write := control.Write{Operation: admissionv1.Create, Resource: "pods/eviction", Namespace: pod.Namespace}
			findings = c.behind(diagnose.Behind(text.Sprintf("%s cannot be evicted", pod.Ref()), control.WebhooksBlocking(c.facts, write)))
			blocking[pod.Namespace] = findings
		}
		c.add(pod, diagnose.Stuck, findings...)
	}
}

// checkAnnotations finds the pods that only an autoscaler's drain leaves alone. The cluster autoscaler then picks another node,
// so that is only noted. But Karpenter is how its nodes are replaced, and it waits.
func (c *checker) checkAnnotations() {
	type group struct {
		annotation, autoscaler string
		state                  diagnose.State
	}
	var groups []group
	pods := map[group][]*state.Pod{}
	add := func(pod *state.Pod, g group) {
		if drain.AnnotationHolding(c.facts, pod) == g.annotation {
			g.state = diagnose.Stuck
		}
		groups, pods[g] = append(groups, g), append(pods[g], pod)
	}
	for _, pod := range c.all {
		if until, holds := eviction.DoNotDisrupt(pod, c.facts.Now); holds {
			g := group{wellknown.DoNotDisruptAnnotation, "Karpenter", diagnose.Waiting}
			if until.IsZero() && c.facts.Cluster.Nodes.Named(pod.Node).Labels[nodepool.PoolLabel] != "" {
				g.state = check.MayGetStuck
			}
			add(pod, g)
		}
		if pod.Protection.NotSafeToEvict {
			add(pod, group{wellknown.SafeToEvictAnnotation, "the cluster autoscaler", diagnose.Waiting})
		}
	}
	for _, g := range diagnose.Distinct(groups) {
		for _, planned := range drain.WouldBeLeftAlone(c.facts, pods[g], g.annotation, g.autoscaler) {
			if g.state == diagnose.Waiting {
				planned.Finding = diagnose.AsWaiting(planned.Finding, text.Sprintf("%s has the annotation %s, for which %s would leave its node alone. "+
					"kubectl drain ignores it.", planned.Subject, g.annotation, g.autoscaler))
			}
			planned.Evidence = append(planned.Evidence, "kubectl drain ignores the annotation, and would evict the pod.")
			for _, pod := range planned.Pods {
				c.add(pod, g.state, planned.Finding)
			}
		}
	}
}

// noteLimits says what the play takes on trust.
func (c *checker) noteLimits() {
	var jobs, operated []state.Ref
	var unsimulated check.Unsimulated
	for _, pod := range c.all {
		workload, spec := c.facts.WorkloadOf(pod), &c.replacementOf(pod).pod.Spec
		switch {
		case pod.Owner == (state.Ref{}):
			continue
		case pod.Owner.Is(state.Jobs):
			jobs = append(jobs, workload)
		case pod.Owner.Group != "":
			operated = append(operated, workload)
		}
		unsimulated.Add(workload, spec)
	}
	note := func(format string, workloads []state.Ref) {
		if len(workloads) > 0 {
			c.notKnowable = append(c.notKnowable, text.Sprintf(format, check.ListOf(workloads)))
		}
	}
	note("Whether %s would run again: an evicted pod loses its work, and counts towards the Job's backoffLimit.", jobs)
	note("What the operator of %s would do. It is taken to make the same pod again.", operated)
	c.notKnowable = append(c.notKnowable, unsimulated.Say(c.facts)...)
	if slices.ContainsFunc(c.all, func(pod *state.Pod) bool { return pod.Owner != (state.Ref{}) }) {
		c.notKnowable = append(c.notKnowable,
			"Whether a new pod can pull its image, find its Secrets and pass its probes. It is taken to start as the old one did.")
	}
}
