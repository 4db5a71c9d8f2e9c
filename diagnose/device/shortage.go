package device

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/dynamic-resource-allocation/resourceclaim"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// The allocator says only yes or no. This file counts devices to say why.

// requestGroup is the sum of a pod's device requests that have the same class, selectors and tolerations.
type requestGroup struct {
	resourcev1.DeviceSubRequest
	needed int64
}

// requestGroups counts a request with alternatives (firstAvailable) as its last one, which is its minimum.
func (p *podClaims) requestGroups() (requestGroups []requestGroup) {
	for _, claim := range p.unallocated() {
		for _, request := range claim.Spec.Devices.Requests {
			alternatives := alternativesOf(request)
			last := alternatives[len(alternatives)-1]
			if i := slices.IndexFunc(requestGroups, func(other requestGroup) bool { return other.key() == (requestGroup{DeviceSubRequest: last}).key() }); i >= 0 {
				requestGroups[i].needed += countOf(last)
			} else {
				requestGroups = append(requestGroups, requestGroup{last, countOf(last)})
			}
		}
	}
	return requestGroups
}

func (d requestGroup) key() string {
	// Marshalling generated types cannot fail.
	key, _ := (&resourcev1.DeviceSubRequest{DeviceClassName: d.DeviceClassName, Selectors: d.Selectors, Tolerations: d.Tolerations}).Marshal()
	return string(key)
}

// nodeDevices is one node's devices for a requestGroup. Each list is a subset of the one before it.
type nodeDevices struct {
	node                            *corev1.Node
	inClass, matching, usable, free []device
}

func (d requestGroup) candidatesOn(facts *diagnose.Facts, node *corev1.Node) nodeDevices {
	type key struct{ requestGroup, node string }
	return diagnose.Memo(facts, key{d.key(), node.Name}, func() nodeDevices {
		devices, class := inventoryOf(facts), facts.Cluster.DeviceClasses.Named(d.DeviceClassName)
		s := nodeDevices{node: node}
		s.inClass = where(devices.devicesOn(node), func(one device) bool { return one.meets(class.Spec.Selectors) })
		s.matching = where(s.inClass, func(one device) bool { return one.meets(d.Selectors) })
		s.usable = where(s.matching, func(one device) bool { return d.untolerated(one) == nil && devices.isPoolComplete(one.slice) })
		s.free = where(s.usable, func(one device) bool { return len(devices.holders[one.id()]) == 0 })
		return s
	})
}

func where(devices []device, keep func(device) bool) []device {
	return slices.DeleteFunc(slices.Clone(devices), func(one device) bool { return !keep(one) })
}

// isPoolComplete reports whether every slice of the pool is published. No device is allocated from any other pool.
func (i *inventory) isPoolComplete(slice *resourcev1.ResourceSlice) bool {
	return i.published[poolOf(slice)] >= slice.Spec.Pool.ResourceSliceCount
}

func (d requestGroup) untolerated(one device) *resourcev1.DeviceTaint {
	for i, taint := range one.Taints {
		tolerates := func(toleration resourcev1.DeviceToleration) bool {
			return resourceclaim.ToleratesTaint(toleration, taint)
		}
		if taint.Effect != resourcev1.DeviceTaintEffectNone && !slices.ContainsFunc(d.Tolerations, tolerates) {
			return &one.Taints[i]
		}
	}
	return nil
}

// bestNode returns the devices of the node that order ranks highest. The first wins a tie.
func (d requestGroup) bestNode(facts *diagnose.Facts, nodes fit.FilterResults, order func(a, b nodeDevices) int) nodeDevices {
	best := d.candidatesOn(facts, nodes.First())
	for node := range nodes.Nodes() {
		if s := d.candidatesOn(facts, node); order(s, best) > 0 {
			best = s
		}
	}
	return best
}

func byMatchingDevices(a, b nodeDevices) int {
	return cmp.Or(len(a.matching)-len(b.matching), len(a.usable)-len(b.usable), len(a.inClass)-len(b.inClass))
}

// notOffered explains nodes of which none could serve the claims even if its devices were free.
func (p *podClaims) notOffered(facts *diagnose.Facts, u *scheduling.Unschedulable, nodes fit.FilterResults, answer *allocation) diagnose.Finding {
	if broken, found := p.brokenDriver(facts, nodes.Without(fit.Taint)); found {
		return broken
	}
	if elsewhere := u.Nodes.Having(inSet("offers "+answer.key, answer.offered)); len(elsewhere) > 0 {
		node, class := elsewhere.Closest().First, p.requestGroups()[0].DeviceClassName
		return diagnose.Finding{
			Cause: Unavailable, Subject: p.workload, Key: class, Details: &Details{Reason: NoMatch, DeviceClass: class, Node: node.Name},
			Summary: text.Sprintf("%s needs devices of class %s, and may run on no node that has them, such as %s: %s.", p.workload, class, node.Name,
				cmp.Or(scheduling.DescribeObstacles(u.Info, node), "another of its claims is allocated elsewhere")),
			Advice: []diagnose.Advice{facts.EditAdvice(p.workload, "Let the pod run on a node that has the devices")},
		}
	}
	for _, d := range p.requestGroups() {
		if best := d.bestNode(facts, nodes, byMatchingDevices); int64(len(best.usable)) < d.needed {
			return p.tooFew(facts, d, best, nodes)
		}
	}
	first := p.requestGroups()[0]
	finding := diagnose.Finding{
		Cause: Unavailable, Subject: p.workload, Key: first.DeviceClassName,
		Details: &Details{Reason: NoMatch, DeviceClass: first.DeviceClassName, Needed: first.needed},
		Summary: text.Sprintf("No node has devices that meet all the requests of %s together, though each request alone has enough.", p.workload),
		Advice: []diagnose.Advice{
			{Text: "Compare the claim's constraints and capacity with the devices of one node:", Command: slicesCommand(facts)},
			p.changeClaimAdvice(facts, "Ask for less, or drop a constraint"),
		},
	}
	for _, claim := range p.unallocated() {
		for _, constraint := range claim.Spec.Devices.Constraints {
			if constraint.MatchAttribute != nil {
				finding.Summary = text.Sprintf("%s needs devices with the same %s, and no node has enough of those.",
					p.workload, string(*constraint.MatchAttribute))
			}
		}
	}
	return finding
}

// tooFew explains requests that even the best node cannot meet.
func (p *podClaims) tooFew(facts *diagnose.Facts, d requestGroup, best nodeDevices, nodes fit.FilterResults) diagnose.Finding {
	class, node, wants := d.DeviceClassName, best.node.Name, describeDevices(d.needed, d.DeviceClassName)
	details := &Details{Reason: NoMatch, DeviceClass: class, Needed: d.needed, Available: int64(len(best.usable)), Node: node}
	finding := diagnose.Finding{Cause: Unavailable, Subject: p.workload, Key: class, Details: details}
	onNode := facts.Kubectl("get", "resourceslices", "--field-selector", "spec.nodeName="+node, "-o", "yaml")
	switch {
	case len(best.inClass) == 0:
		return p.nonePublished(facts, d, nodes)
	case len(best.matching) == 0:
		finding.Summary = text.Sprintf("The selector of %s matches no device of class %s, of which node %s has %d.", p.workload, class, node, len(best.inClass))
		finding.Evidence = append(finding.Evidence, d.attributeEvidence(facts, nodes)...)
		finding.Advice = []diagnose.Advice{
			p.changeClaimAdvice(facts, "Correct the selector"+p.selectorsText(d.DeviceSubRequest)),
			{Text: "Or add a node with such a device. See what this one has:", Command: onNode},
		}
	case int64(len(best.matching)) < d.needed:
		finding.Summary = text.Sprintf("%s needs %s on one node; the largest, %s, has %d, short by %d.",
			p.workload, wants, node, len(best.matching), d.needed-int64(len(best.matching)))
		finding.Advice = []diagnose.Advice{
			{Text: text.Sprintf("Add a node with %d such devices. See what this one has:", d.needed), Command: onNode},
			p.changeClaimAdvice(facts, text.Sprintf("Or ask for at most %d", len(best.matching))),
		}
	default:
		details.Reason, finding.Subject = NotOffered, state.Nodes.RefTo(best.node)
		why := "their driver has published only a part of their pool"
		if i := slices.IndexFunc(best.matching, func(one device) bool { return d.untolerated(one) != nil }); i >= 0 {
			why = "the driver has tainted them " + d.untolerated(best.matching[i]).Key
		}
		finding.Summary = text.Sprintf("%s needs %s, and %d of the %d on node %s cannot be used: %s.",
			p.workload, wants, len(best.matching)-len(best.usable), len(best.matching), node, why)
		finding.Advice = []diagnose.Advice{
			{Text: "See what the driver publishes:", Command: onNode},
			diagnose.NodePodsAdvice(facts, node, "Find the driver's pod on that node, and read its log:"),
		}
	}
	return finding
}

// attributeEvidence lists the values that the class's devices have for each attribute or capacity which the selectors name.
func (d requestGroup) attributeEvidence(facts *diagnose.Facts, nodes fit.FilterResults) (lines []text.Text) {
	values := map[string]sets.Set[string]{}
	note := func(qualified resourcev1.QualifiedName, value string) {
		name := string(qualified)[strings.LastIndex(string(qualified), "/")+1:]
		if slices.ContainsFunc(d.Selectors, func(selector resourcev1.DeviceSelector) bool { return strings.Contains(selector.CEL.Expression, name) }) {
			values[name] = values[name].Union(sets.New(value))
		}
	}
	for node := range nodes.Nodes() {
		for _, one := range d.candidatesOn(facts, node).inClass {
			for name, attribute := range one.Attributes {
				note(name, valueOf(attribute))
			}
			for name, capacity := range one.Capacity {
				note(name, capacity.Value.String())
			}
		}
	}
	for _, name := range sets.List(sets.KeySet(values)) {
		lines = append(lines, text.Sprintf("The devices have %s %s.", name, text.List(sets.List(values[name]))))
	}
	return diagnose.FirstQuotes(lines)
}

func valueOf(attribute resourcev1.DeviceAttribute) string {
	switch {
	case attribute.IntValue != nil:
		return fmt.Sprint(*attribute.IntValue)
	case attribute.BoolValue != nil:
		return fmt.Sprint(*attribute.BoolValue)
	}
	return fmt.Sprintf("%q", ptr.Deref(cmp.Or(attribute.StringValue, attribute.VersionValue), ""))
}

// nonePublished explains a class that has no device on any of the nodes, where no driver is seen to fail.
func (p *podClaims) nonePublished(facts *diagnose.Facts, d requestGroup, nodes fit.FilterResults) diagnose.Finding {
	class := state.DeviceClasses.Ref("", d.DeviceClassName)
	details := &Details{Reason: NotOffered, DeviceClass: class.Name, Needed: d.needed}
	need := text.Sprintf("%s needs %s", p.workload, describeDevices(d.needed, class.Name))
	finding := diagnose.Finding{
		Cause: Unavailable, Subject: class, Key: class.Name, Details: details,
		Summary: need + ", and no ResourceSlice offers one on a node that it may use.",
		Advice: []diagnose.Advice{
			{Text: "Add a node with such a device, and check that its DRA driver runs and publishes a ResourceSlice:", Command: facts.Kubectl("get", "resourceslices")},
			{Text: "If it does, compare its devices with the class's selector:", Command: facts.KubectlOn("get", class, "-o", "yaml")},
		},
	}
	drivers := agentsFor(facts, class.Name, draDriver)
	for node := range nodes.Nodes() {
		// A driver that publishes other devices is at work, and the node may simply have none of these.
		if len(inventoryOf(facts).local[node.Name]) > 0 || !hasHardware(node, class.Name) {
			continue
		}
		details.Node = node.Name
		drivers.faultOn(facts, node).addTo(facts, &finding, need, text.Sprintf("node %s publishes none", node.Name))
		break
	}
	return finding
}

// brokenDriver finds a node that publishes no device of a claimed class, and whose driver is failing or has no pod.
func (p *podClaims) brokenDriver(facts *diagnose.Facts, nodes fit.FilterResults) (diagnose.Finding, bool) {
	for _, d := range p.requestGroups() {
		drivers := agentsFor(facts, d.DeviceClassName, draDriver)
		if len(drivers.sets) == 0 {
			continue
		}
		for node := range nodes.Nodes() {
			publishes := func(slice *resourcev1.ResourceSlice) bool { return drivers.matchName(slice.Spec.Driver) }
			if slices.ContainsFunc(inventoryOf(facts).local[node.Name], publishes) {
				continue
			}
			// A driver with no node selector also fails on the nodes that have no such device.
			fault := drivers.faultOn(facts, node)
			if !fault.isFailing() || !hasHardware(node, d.DeviceClassName) && !fault.selectsNodes {
				continue
			}
			finding := diagnose.Finding{
				Cause: Unavailable, Key: d.DeviceClassName, Details: &Details{Reason: NotOffered, DeviceClass: d.DeviceClassName, Needed: d.needed, Node: node.Name},
			}
			lack := text.Sprintf("node %s publishes no ResourceSlice", node.Name)
			if !facts.HasAll(state.ResourceSlices) {
				lack = text.Sprintf("finds none on node %s", node.Name)
			}
			fault.addTo(facts, &finding, text.Sprintf("%s needs %s", p.workload, describeDevices(d.needed, d.DeviceClassName)), lack)
			return finding, true
		}
	}
	return diagnose.Finding{}, false
}

// inUse explains nodes that have the devices, and have given too many of them to other claims.
func (p *podClaims) inUse(facts *diagnose.Facts, nodes fit.FilterResults) diagnose.Finding {
	byFree := func(a, b nodeDevices) int { return len(a.free) - len(b.free) }
	requestGroups := p.requestGroups()
	d, best := requestGroups[0], requestGroups[0].bestNode(facts, nodes, byFree)
	for _, other := range requestGroups[1:] {
		if s := other.bestNode(facts, nodes, byFree); other.needed-int64(len(s.free)) > d.needed-int64(len(best.free)) {
			d, best = other, s
		}
	}
	if d.AllocationMode == resourcev1.DeviceAllocationModeAll {
		d.needed = int64(len(best.matching))
	}
	free, wants := int64(len(best.free)), describeDevices(d.needed, d.DeviceClassName)
	details := &Details{Reason: InUse, DeviceClass: d.DeviceClassName, Needed: d.needed, Available: free, Node: best.node.Name}
	// A device can also be held through another that overlaps it, as a whole GPU is through its partitions.
	for _, one := range slices.Concat(best.usable, where(inventoryOf(facts).devicesOn(best.node), func(device) bool { return free >= d.needed })) {
		for _, claim := range inventoryOf(facts).holders[one.id()] {
			details.Holders = append(details.Holders, holdersOf(claim)...)
		}
	}
	holders := diagnose.Distinct(details.Holders)
	details.Holders = holders[:min(len(holders), maxHolders)]
	finding := diagnose.Finding{
		Cause: Unavailable, Subject: p.workload, Key: d.DeviceClassName, Details: details,
		Summary: text.Sprintf("%s needs %s; the emptiest node, %s, has %d of %d free, short by %d.",
			p.workload, wants, best.node.Name, free, len(best.usable), d.needed-free),
		Evidence: []text.Text{text.Sprintf("Its devices are held by %s.", listRefs(holders))},
		Advice: []diagnose.Advice{{
			Text: "Add a node with such devices, or end a pod that holds some. See the claims:", Command: facts.Kubectl("get", "resourceclaims", "-A"),
		}},
	}
	if free >= d.needed {
		finding.Summary = text.Sprintf("%s needs %s, and other claims leave no set that meets all its requests, as on node %s.",
			p.workload, wants, best.node.Name)
	}
	if p.workload.Is(state.Deployments) && slices.ContainsFunc(holders, func(holder state.Ref) bool { return p.replaces(facts, holder) }) {
		finding.Evidence = append(finding.Evidence, "The rollout keeps an old pod, with its devices, until a new one is ready.")
		finding.Advice = slices.Insert(finding.Advice, 0,
			facts.RollWithoutSurge(p.workload, "Let the rollout stop an old pod first. The Deployment is then one pod short for a while:"))
	}
	return finding
}

// replaces reports whether the holder is a pod of another revision of the same Deployment, whose rollout waits for a new pod first.
func (p *podClaims) replaces(facts *diagnose.Facts, holder state.Ref) bool {
	old := facts.Cluster.Pods.Get(holder.Namespace, holder.Name)
	// Creation times are cut to the second, so they may be equal.
	return holder.Is(state.Pods) && old != nil && !old.Terminating && old.Owner != p.pod.Owner && !old.Created.After(p.pod.Created) &&
		facts.WorkloadOf(old) == p.workload
}
