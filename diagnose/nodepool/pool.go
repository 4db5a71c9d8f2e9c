// Package nodepool works out what a NodePool could launch for a pod, with the arithmetic that Karpenter uses on AWS.
package nodepool

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/custom"
)

// DefaultVMOverhead is the share of advertised memory that Karpenter subtracts by default.
const DefaultVMOverhead = 0.075

// Pool is a NodePool with everything else that decides what it launches.
type Pool struct {
	*custom.NodePool
	// Class is nil where it could not be seen. Its defaults then apply.
	Class      *custom.NodeClass
	VMOverhead float64
	// Discovered holds the memory that real nodes have shown, by instance type. It replaces the estimate.
	Discovered map[string]int64
	Daemons    []Daemon
}

// Daemon is a DaemonSet whose pod may land on a new node.
type Daemon struct {
	state.Ref
	PodNeeds
}

// AnyPod asks for nothing, so that only a pool's own requirements count.
var AnyPod = PodNeeds{Alternatives: [][]Requirement{nil}}

// AutoMode reports whether EKS runs the pool. It reserves memory by rules that it does not publish.
func (p *Pool) AutoMode() bool { return p.template().NodeClassRef.Kind == state.AutoNodeClasses.Name }

// OnEC2 reports whether the pool launches EC2 instances. Of another cloud's pool, neither the class nor the types are known.
func (p *Pool) OnEC2() bool {
	kind := p.template().NodeClassRef.Kind
	return kind == "" || kind == state.EC2NodeClasses.Name || p.AutoMode()
}

// Consolidates reports whether Karpenter replaces nodes that run pods, once the pool allows a cheaper way to hold them.
func (p *Pool) Consolidates() bool {
	return p.Spec.Disruption.ConsolidationPolicy != "WhenEmpty" && p.Spec.Disruption.ConsolidateAfter != "Never"
}

// ClassRef names the pool's class.
func (p *Pool) ClassRef() state.Ref {
	if !p.OnEC2() {
		return state.Ref{Kind: p.template().NodeClassRef.Kind, Name: p.template().NodeClassRef.Name}
	}
	return p.ClassKind().Ref("", p.template().NodeClassRef.Name)
}

// ClassKind is the kind of the class of a pool on EC2.
func (p *Pool) ClassKind() *state.Kind {
	if p.AutoMode() {
		return state.AutoNodeClasses
	}
	return state.EC2NodeClasses
}

// Ref names the pool.
func (p *Pool) Ref() state.Ref { return state.NodePools.RefTo(p.NodePool) }

func (p *Pool) template() *custom.NodeTemplate { return &p.Spec.Template.Spec }

// Requirements are the pool's own.
func (p *Pool) Requirements() []Requirement {
	var requirements []Requirement
	for _, requirement := range p.template().Requirements {
		requirements = append(requirements, requirement.NodeSelectorRequirement)
	}
	return requirements
}

func (p *Pool) kubelet() custom.Kubelet {
	switch {
	case p.template().Kubelet != nil:
		return *p.template().Kubelet
	case p.Class != nil && p.Class.Spec.Kubelet != nil:
		return *p.Class.Spec.Kubelet
	}
	return custom.Kubelet{}
}

// family is a group of node images that size a node alike.
type family int

const (
	amazonLinux family = iota
	bottlerocket
	windows
)

func (p *Pool) family() family {
	if p.AutoMode() {
		return bottlerocket
	}
	if p.Class == nil {
		return amazonLinux
	}
	name := p.Class.Spec.AMIFamily
	for _, term := range p.Class.Spec.AMISelectorTerms {
		name = cmp.Or(name, term.Alias)
	}
	switch name = strings.ToLower(name); {
	case strings.HasPrefix(name, "bottlerocket"):
		return bottlerocket
	case strings.HasPrefix(name, "windows"):
		return windows
	}
	return amazonLinux
}

// SubnetZones returns the zones in which the class has a subnet, or nothing if that is not known.
func (p *Pool) SubnetZones() []string {
	if p.Class == nil {
		return nil
	}
	var zones []string
	for _, subnet := range p.Class.Status.Subnets {
		zones = append(zones, subnet.Zone)
	}
	slices.Sort(zones)
	return slices.Compact(zones)
}

// NodeCount is the resource by which a pool limits its number of nodes.
const NodeCount corev1.ResourceName = "nodes"

// Usage is one limit, with what the pool's nodes take of it and what new ones would add.
type Usage struct {
	Resource           corev1.ResourceName
	Limit, Used, Added int64
}

// Usage lists every limit, by name.
func (p *Pool) Usage(added state.Amounts) []Usage {
	var all []Usage
	for _, name := range slices.Sorted(maps.Keys(p.Spec.Limits)) {
		all = append(all, Usage{name, state.AmountOf(name, p.Spec.Limits[name]), state.AmountOf(name, p.Status.Resources[name]), added[name]})
	}
	return all
}

// Excesses lists the limits that the added capacity would exceed. Limits count whole nodes, not requests.
func (p *Pool) Excesses(added state.Amounts) []Usage {
	return slices.DeleteFunc(p.Usage(added), func(u Usage) bool { return u.Used+u.Added <= u.Limit })
}

// CompareUsage orders by the share of the limit that is in use.
func CompareUsage(a, b Usage) int {
	return cmp.Compare(float64(a.Used)/float64(a.Limit), float64(b.Used)/float64(b.Limit))
}

// RoomFor returns how many such nodes, up to most, the limits allow on top of the capacity that is already planned.
func (p *Pool) RoomFor(launch *Launch, planned state.Amounts, most int) int {
	for _, usage := range p.Usage(planned) {
		if each := launch.Capacity[usage.Resource]; each > 0 {
			most = int(min(int64(most), (usage.Limit-usage.Used-usage.Added)/each))
		}
	}
	return max(most, 0)
}

// WithLimits returns the pool with other limits.
func (p *Pool) WithLimits(limits state.Amounts) *Pool {
	changed, object := *p, *p.NodePool
	object.Spec.Limits = custom.Quantities(limits.List())
	changed.NodePool = &object
	return &changed
}

// WithUsage returns the pool as it would be if its nodes took that much.
func (p *Pool) WithUsage(used state.Amounts) *Pool {
	changed, object := *p, *p.NodePool
	object.Status.Resources = custom.Quantities(used.List())
	changed.NodePool = &object
	return &changed
}

// WithReportedDaemons returns the pool with one placeholder for all DaemonSets, which brings the pod's requests up to what
// Karpenter says it needs.
func (p *Pool) WithReportedDaemons(stated state.Amounts, pod PodNeeds) *Pool {
	if len(stated) == 0 {
		return p
	}
	rest := PodNeeds{
		Requests: state.Amounts{}, Alternatives: [][]Requirement{nil}, Tolerations: []corev1.Toleration{{Operator: corev1.TolerationOpExists}},
	}
	for name, amount := range stated {
		rest.Requests[name] = max(0, amount-pod.Requests[name])
	}
	changed := *p
	changed.Daemons = []Daemon{{PodNeeds: rest}}
	return &changed
}

// HasReportedDaemons reports whether the pool came from WithReportedDaemons.
func (p *Pool) HasReportedDaemons() bool { return len(p.Daemons) == 1 && p.Daemons[0].Name == "" }
