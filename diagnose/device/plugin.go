package device

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/nodehealth"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/diagnose/units"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/bound"
)

// NotAdvertised finds pods that lack an extended resource, and would fit a node if it offered all the devices that it has.
func NotAdvertised(facts *diagnose.Facts, u *scheduling.Unschedulable) []diagnose.Finding {
	for _, name := range slices.Sorted(maps.Keys(u.Info.Requests)) {
		if !strings.Contains(string(name), "/") {
			continue
		}
		candidates := u.Nodes.Without(fit.Selector).Having(advertisesTooFew(name))
		if len(candidates) == 0 {
			if findings := notAdvertisedAnywhere(facts, u, name); findings != nil {
				return findings
			}
		}
		if len(candidates) == 0 || servedByClaims(facts, name) {
			continue
		}
		facts.Has(state.Pods)
		plugins := agentsFor(facts, string(name), devicePlugin)
		var waiting []diagnose.Finding
		for node := range candidates.Nodes() {
			if !wouldFit(facts, u, node, name) {
				continue
			}
			f := plugins.faultOn(facts, node)
			// A resource that has dropped to zero may just have been taken out of use.
			if f.state == notFound && capacityOf(node, name) == 0 && !shouldOffer(node, name) {
				continue
			}
			finding := notAdvertised(facts, u, f, name)
			if finding.State != diagnose.Waiting {
				return u.ExplainedBy(finding)
			}
			waiting = []diagnose.Finding{finding}
		}
		// If Karpenter keeps replacing new nodes, the finding would be waiting for ever. After RetryTime, leave it to the other rules.
		if waiting != nil && (facts.Age(u.Pod.Created) < diagnose.RetryTime || len(facts.Cluster.NodeClaims) == 0) {
			return waiting
		}
	}
	return nil
}

// notAdvertisedAnywhere is for machines whose labels say nothing of their hardware. If no node offers the resource although its
// plugin has a pod on one that suits the pod, the plugin is the place to look.
func notAdvertisedAnywhere(facts *diagnose.Facts, u *scheduling.Unschedulable, name corev1.ResourceName) []diagnose.Finding {
	if len(u.Nodes.Without(fit.LacksDevice)) > 0 {
		return nil
	}
	offers := fit.Trait{Name: "offers " + string(name), Has: func(node *corev1.Node) bool { return scheduling.Allocatable(node, name) > 0 }}
	candidates := u.Nodes.Without(fit.Selector).Having(unknownHardware)
	if len(candidates) == 0 || len(u.Nodes.Having(offers)) > 0 || servedByClaims(facts, name) {
		return nil
	}
	plugins := agentsFor(facts, string(name), devicePlugin)
	for node := range candidates.Nodes() {
		if f := plugins.faultOn(facts, node); f.pod != nil && wouldFit(facts, u, node, name) {
			finding := notAdvertised(facts, u, f, name)
			if finding.State == diagnose.Waiting {
				return []diagnose.Finding{finding}
			}
			finding.Advice = append(finding.Advice, diagnose.Advice{
				Text: text.Sprintf("No label shows that node %s has such a device. If it has none, look at the node that does, or add one.", node.Name),
			})
			return u.ExplainedBy(finding)
		}
	}
	return nil
}

// advertisesTooFew is the trait of a node that offers less of the resource than it has, or has had.
func advertisesTooFew(name corev1.ResourceName) fit.Trait {
	return fit.Trait{Name: "withholds " + string(name), Has: func(node *corev1.Node) bool {
		offered := scheduling.Allocatable(node, name)
		_, registered := node.Status.Capacity[name]
		return offered < capacityOf(node, name) || offered == 0 && (registered || shouldOffer(node, name))
	}}
}

func capacityOf(node *corev1.Node, name corev1.ResourceName) int64 {
	return state.AmountOf(name, node.Status.Capacity[name])
}

// servedByClaims reports whether a DeviceClass stands in for the resource. Its nodes then need not list it.
func servedByClaims(facts *diagnose.Facts, name corev1.ResourceName) bool {
	if facts.Cluster.Coverage(state.DeviceClasses).Completeness == state.Unread {
		facts.AddNeed(diagnose.NeedKind{Kind: state.DeviceClasses})
	}
	return len(facts.Cluster.DeviceClasses.Where(func(class *resourcev1.DeviceClass) bool {
		return ptr.Deref(class.Spec.ExtendedResourceName, "") == string(name)
	})) > 0
}

// wouldFit tries the pod on the node with its devices back. Where their number is unknown, they are taken to be enough.
func wouldFit(facts *diagnose.Facts, u *scheduling.Unschedulable, node *corev1.Node, name corev1.ResourceName) bool {
	count := capacityOf(node, name)
	for _, label := range countLabels {
		if labelled, err := strconv.ParseInt(node.Labels[label], 10, 32); err == nil && count == 0 && shouldOffer(node, name) {
			count = labelled
		}
	}
	if count == 0 {
		count = bound.MaxAmount
	}
	repaired := *node
	repaired.Status.Allocatable = corev1.ResourceList{}
	maps.Copy(repaired.Status.Allocatable, node.Status.Allocatable)
	repaired.Status.Allocatable[name] = *resource.NewQuantity(count, resource.DecimalSI)

	obstacles := u.Info.Obstacles(&repaired)
	if nodehealth.IsNew(facts, node) {
		obstacles &^= fit.NotReady
	}
	// If no other node has the device, ignore taints: the plugin has to be fixed either way.
	if len(u.Nodes.Without(fit.Selector|fit.LacksDevice)) == 0 {
		obstacles &^= fit.Taint
	}
	return obstacles == 0
}

func notAdvertised(facts *diagnose.Facts, u *scheduling.Unschedulable, f fault, name corev1.ResourceName) diagnose.Finding {
	node := f.node
	offered, capacity := scheduling.Allocatable(node, name), capacityOf(node, name)
	finding := diagnose.Finding{
		Cause: Unavailable, Key: string(name),
		Details: &Details{Reason: NotOffered, Resource: name, Needed: u.Info.Requests[name], Available: offered, Node: node.Name},
	}
	need := text.Sprintf("%s needs %s", u.Workload, units.Amount(name, u.Info.Requests[name]))
	if others := offeredInstead(node, name); len(others) > 0 && capacity == 0 {
		finding.Subject = u.Workload
		finding.Summary = text.Sprintf("%s, and node %s offers its devices as %s instead.", need, node.Name, text.List(others))
		finding.Advice = []diagnose.Advice{
			facts.EditAdvice(u.Workload, "Ask for one of those"),
			{Text: "Or change how the device plugin partitions or shares the devices. See what the node offers:", Command: facts.Kubectl("describe", "node", node.Name)},
		}
		return finding
	}
	lack := text.Sprintf("node %s offers none", node.Name)
	if capacity > 0 {
		lack = text.Sprintf("node %s offers %d of its %d", node.Name, offered, capacity)
		finding.Evidence = []text.Text{"The kubelet leaves out the devices that their plugin calls unhealthy, and all of them while the plugin is away."}
	}
	if taints := u.Info.Untolerated(node, fit.Taint); len(taints) > 0 {
		finding.Evidence = append(finding.Evidence, text.Sprintf("The pod also lacks a toleration for the node's taint %s.", taints[0].ToString()))
	}
	f.addTo(facts, &finding, need, lack)
	if f.state == running && capacity > 0 && finding.State != diagnose.Waiting {
		finding.Subject = state.Nodes.RefTo(node)
		finding.Summary = text.Sprintf("%s, and %s: its device plugin runs, and calls the rest unhealthy.", need, lack)
		finding.Advice[1].Text = "A plugin seldom calls a device healthy again by itself. If the log shows a hardware error, drain and reboot the node, or replace it."
	}
	return finding
}

// offeredInstead lists the node's other resources of the same maker, as after its GPUs are partitioned.
func offeredInstead(node *corev1.Node, name corev1.ResourceName) (others []string) {
	domain, _, _ := strings.Cut(string(name), "/")
	if !slices.ContainsFunc(wordsOf(domain), func(word string) bool { return slices.Contains(gpuMakers, word) }) {
		return nil
	}
	for other := range state.AmountsOf(node.Status.Allocatable) {
		if strings.HasPrefix(string(other), domain+"/") {
			others = append(others, string(other))
		}
	}
	slices.Sort(others)
	return others
}
