package device

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Offered keeps the nodes that could serve the pod's claims if no device were in use. It is a [scheduling.ClaimFilter].
func Offered(facts *diagnose.Facts, u *scheduling.Unschedulable, nodes fit.FilterResults) (fit.FilterResults, []diagnose.Finding) {
	p := claimsOf(facts, u.Pod, u.SchedulerSays(facts))
	answer := p.allocate(facts)
	if answer == nil {
		return nodes, nil
	}
	for _, claim := range p.claims {
		if claim.Status.Allocation == nil {
			continue
		}
		if nodes = nodes.Having(canAccess(claim)); len(nodes) == 0 {
			return nil, p.withClaims(p.allocatedElsewhere(facts, u, claim))
		}
	}
	offering := nodes.Having(inSet("offers "+answer.key, answer.offered))
	if failing := nodes.Having(inSet("fails "+answer.key, sets.KeySet(answer.failures))); len(failing) > 0 {
		facts.Has(state.Pods)
		if reached := failing.Exactly(0); len(reached) > 0 || len(offering) == 0 {
			return nil, p.withClaims(p.allocatorFails(facts, answer.failures[append(reached, failing...).First().Name]))
		}
	}
	if len(offering) == 0 {
		return nil, p.withClaims(p.notOffered(facts, u, nodes, answer))
	}
	return offering, nil
}

// Free keeps the nodes that can serve the pod's claims now. It is a [scheduling.ClaimFilter].
func Free(facts *diagnose.Facts, u *scheduling.Unschedulable, nodes fit.FilterResults) (fit.FilterResults, []diagnose.Finding) {
	p := claimsOf(facts, u.Pod, u.SchedulerSays(facts))
	answer := p.allocate(facts)
	if answer == nil {
		return nodes, nil
	}
	if free := nodes.Having(inSet("frees "+answer.key, answer.free)); len(free) > 0 {
		return free, nil
	}
	// Report a failed driver first: busy devices on the other nodes are normal.
	if broken, found := p.brokenDriver(facts, u.Nodes.Exactly(0).Except(nodes)); found {
		return nil, p.withClaims(broken)
	}
	return nil, p.withClaims(p.inUse(facts, nodes))
}

// Allocatable returns the nodes on which the pod's claims can be served now. It reports false where that cannot be worked out.
func Allocatable(facts *diagnose.Facts, pod *state.Pod) (nodes sets.Set[string], known bool) {
	return claimsOf(facts, pod, "").allocatable(facts)
}

func (p *podClaims) allocatable(facts *diagnose.Facts) (nodes sets.Set[string], known bool) {
	answer := p.allocate(facts)
	if answer == nil {
		return nil, false
	}
	nodes = answer.free.Clone()
	for _, claim := range p.claims {
		if claim.Status.Allocation == nil {
			continue
		}
		reaches := canAccess(claim).Has
		for name := range nodes {
			if !reaches(facts.Cluster.Nodes.Named(name)) {
				nodes.Delete(name)
			}
		}
	}
	return nodes, true
}

// explainedByState reports whether Offered and Free can explain the pod. Saved files may lack the claims that hold the devices.
func (p *podClaims) explainedByState(facts *diagnose.Facts) bool {
	nodes, known := p.allocatable(facts)
	if !known || facts.HasAll(state.ResourceClaims) {
		return known
	}
	takes := func(node *corev1.Node) bool { return nodes.Has(node.Name) }
	return !slices.ContainsFunc(scheduling.PodInfoOf(facts, p.pod).Feasible(), takes)
}

func inSet(name string, nodes sets.Set[string]) fit.Trait {
	return fit.Trait{Name: name, Has: func(node *corev1.Node) bool { return nodes.Has(node.Name) }}
}

// canAccess is the trait of the nodes that can use an allocated claim.
func canAccess(claim *resourcev1.ResourceClaim) fit.Trait {
	trait := fit.Trait{Name: "reaches claim " + claim.Namespace + "/" + claim.Name, Has: func(*corev1.Node) bool { return true }}
	if wanted := claim.Status.Allocation.NodeSelector; wanted != nil {
		selector := nodeaffinity.NewLazyErrorNodeSelector(wanted)
		trait.Has = func(node *corev1.Node) bool {
			// A term that does not parse matches nothing.
			matches, _ := selector.Match(node)
			return matches
		}
	}
	return trait
}

func (p *podClaims) allocatedElsewhere(facts *diagnose.Facts, u *scheduling.Unschedulable, claim *resourcev1.ResourceClaim) diagnose.Finding {
	ref, details := state.ResourceClaims.RefTo(claim), &Details{Reason: InUse, Holders: holdersOf(claim)}
	where := text.Text("a node that is not among the cluster's")
	finding := diagnose.Finding{Cause: Unavailable, Subject: ref, Key: "allocated", Details: details}
	if there := u.Nodes.Having(canAccess(claim)); len(there) > 0 {
		details.Node = there.First().Name
		where = text.Sprintf("node %s, which the pod cannot use", details.Node)
		if why := scheduling.DescribeObstacles(u.Info, there.First()); why != "" {
			finding.Evidence = []text.Text{text.Sprintf("Node %s: %s.", details.Node, why)}
		}
	}
	finding.Summary = text.Sprintf("%s shares %s, whose devices are on %s.", p.workload, ref, where)
	finding.Evidence = append(finding.Evidence, text.Sprintf("It stays there while it is held by %s.", listRefs(details.Holders)))
	finding.Advice = []diagnose.Advice{
		facts.EditAdvice(p.workload, "Let the pod run beside the claim's other pods, or give it devices of its own with resourceClaimTemplateName"),
	}
	return finding
}

func (p *podClaims) allocatorFails(facts *diagnose.Facts, failure error) diagnose.Finding {
	if breaksConstraint(failure) {
		return diagnose.Finding{
			Cause: Unavailable, Subject: p.workload, Key: "constraint-fails", Details: &Details{Reason: NoMatch},
			Summary:  text.Sprintf("%s asks for all of a node's devices under a constraint that they do not meet, so the scheduler gives up on its pods.", p.workload),
			Evidence: []text.Text{diagnose.Quote("Allocator", failure.Error())},
			Advice:   []diagnose.Advice{p.changeClaimAdvice(facts, "Drop the constraint, or ask for a count")},
		}
	}
	return diagnose.Finding{
		Cause: Unavailable, Subject: p.workload, Key: "selector-fails", Details: &Details{Reason: NoMatch},
		Summary:  text.Sprintf("A device selector of %s ends in an error, so the scheduler gives up on its pods.", p.workload),
		Evidence: []text.Text{diagnose.Quote("Allocator", failure.Error())},
		Advice: []diagnose.Advice{
			{Text: "A selector may read only attributes that every device it meets has, or must test for them with has(). See the attributes:", Command: slicesCommand(facts)},
			p.changeClaimAdvice(facts, "Unless the fault is in the class's, correct the selector"+p.selectorsText(p.requests()...)),
		},
	}
}

// reported covers claims that the scheduler cannot allocate, where what it went by cannot all be seen.
func (p *podClaims) reported(facts *diagnose.Facts) diagnose.Finding {
	if facts.Has(state.Nodes) {
		if broken, found := p.brokenDriver(facts, scheduling.PodInfoOf(facts, p.pod).Filter().Without(fit.Selector|fit.Taint)); found {
			return broken
		}
	}
	details, wants := &Details{Reason: Reported}, text.Text("the devices")
	finding := diagnose.Finding{Cause: Unavailable, Subject: p.workload, Details: details}
	if requests := p.requests(); len(requests) > 0 && requests[0].DeviceClassName != "" {
		details.DeviceClass, details.Needed, finding.Key = requests[0].DeviceClassName, countOf(requests[0]), requests[0].DeviceClassName
		wants = describeDevices(details.Needed, details.DeviceClass)
		if details.Holders = holdersInClass(facts, details.DeviceClass); len(details.Holders) > 0 {
			finding.Evidence = []text.Text{text.Sprintf("Devices of that class are held by %s.", listRefs(details.Holders))}
		}
	}
	finding.Summary = text.Sprintf("The scheduler finds no node with %s free for %s. Unstick cannot confirm that from what it sees.", wants, p.workload)
	finding.Evidence = append(finding.Evidence, diagnose.Quote("Scheduler", p.said))
	finding.Advice = []diagnose.Advice{
		{Text: "See which nodes publish devices. If one is absent, check its DRA driver:", Command: facts.Kubectl("get", "resourceslices")},
		{Text: "See which claims hold the devices:", Command: facts.Kubectl("get", "resourceclaims", "-A")},
	}
	return finding
}

func holdersInClass(facts *diagnose.Facts, class string) []state.Ref {
	type key string
	return diagnose.Memo(facts, key(class), func() (holders []state.Ref) {
		asks := func(request resourcev1.DeviceRequest) bool {
			return alternativesOf(request)[0].DeviceClassName == class
		}
		for _, claim := range facts.Cluster.ResourceClaims.Sorted() {
			if claim.Status.Allocation != nil && slices.ContainsFunc(claim.Spec.Devices.Requests, asks) {
				holders = append(holders, holdersOf(claim)...)
			}
		}
		return holders[:min(len(holders), maxHolders)]
	})
}

// maxHolders is how many holders a finding lists.
const maxHolders = 10

// countOf takes a request for all devices to need at least one.
func countOf(request resourcev1.DeviceSubRequest) int64 { return cmp.Or(request.Count, 1) }

func describeDevices(count int64, class string) text.Text {
	return text.Sprintf("%s of class %s", text.Count(int(count), "device"), class)
}

func slicesCommand(facts *diagnose.Facts) text.Text {
	return facts.Kubectl("get", "resourceslices", "-o", "yaml")
}

func listRefs(refs []state.Ref) text.Text {
	names := make([]text.Text, len(refs))
	for i, ref := range refs {
		names[i] = ref.Text()
	}
	return text.List(names)
}
