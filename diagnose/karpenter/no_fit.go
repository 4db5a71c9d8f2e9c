package karpenter

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"golang.org/x/text/language"
	textmessage "golang.org/x/text/message"
	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/diagnose/units"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/wellknown"
)

// NoFitDetails are the details of karpenter-no-fit. Only the pool is known where no type could be judged.
type NoFitDetails struct {
	diagnose.BaseDetails
	NodePool string `json:"nodePool"`
	// InstanceType is the allowed type that comes closest.
	InstanceType string          `json:"instanceType,omitempty"`
	Shortfalls   []TypeShortfall `json:"shortfalls,omitempty"`
	Memory       *MemoryDetails  `json:"memoryMi,omitempty"`
	SmallestFit  string          `json:"smallestFit,omitempty"`
	// OverheadToFit is the highest VM_MEMORY_OVERHEAD_PERCENT at which the closest type would fit.
	OverheadToFit float64 `json:"overheadToFit,omitempty"`

	Pool     *nodepool.Pool     `json:"-"`
	Widening *nodepool.Widening `json:"-"`
}

// TypeShortfall is a resource of which the closest type has too little.
type TypeShortfall struct {
	Resource    corev1.ResourceName `json:"resource"`
	Unit        string              `json:"unit"`
	Pod         int64               `json:"pod"`
	DaemonSets  int64               `json:"daemonSets"`
	Allocatable int64               `json:"allocatable"`
	ShortBy     int64               `json:"shortBy"`
}

// MemoryDetails are Karpenter's subtraction, in Mi.
type MemoryDetails struct {
	Advertised  int64 `json:"advertised"`
	VMOverhead  int64 `json:"vmOverhead"`
	Reserved    int64 `json:"reserved"`
	Eviction    int64 `json:"eviction"`
	Allocatable int64 `json:"allocatable"`
	Needed      int64 `json:"needed"`
	ShortBy     int64 `json:"shortBy"`
}

// FigureUnit completes each of the figures.
func (MemoryDetails) FigureUnit() string { return "Mi" }

// noTypeFits explains a pool none of whose types holds the pod together with the DaemonSets.
func noTypeFits(facts *diagnose.Facts, u *scheduling.Unschedulable, t *poolTrial) diagnose.Finding {
	noFit := &NoFitDetails{NodePool: t.Name, Pool: t.Pool}
	finding := diagnose.Finding{Cause: NoFit, Key: noFitKey(u.Workload), Details: noFit}
	if !t.described || len(t.Allowed) == 0 {
		finding.Summary = text.Sprintf("Karpenter reports that no instance type of %s fits %s. Unstick cannot check that without the types.",
			t.Ref(), u.Workload)
		overheads := "DaemonSets, and by default 7.5% of memory,"
		if !t.OnEC2() {
			overheads = "DaemonSets and the kubelet's reserves"
		}
		finding.Advice = []diagnose.Advice{
			{Text: text.Sprintf("Allow a larger type, or lower the pod's requests. %s come off each node first:", overheads),
				Command: facts.KubectlOn("edit", t.Ref())},
			{Text: text.Sprintf("Karpenter says the same after %s has refused a launch. Look for a refusal:", cloudOf(t.Pool)),
				Command: showLaunchErrors(facts)},
		}
		for _, usage := range t.Usage(nil) {
			finding.Evidence = append(finding.Evidence, text.Sprintf("The pool %s. Karpenter tries no type that would exceed that.", usesOf(usage)))
		}
		return finding
	}

	closest := t.Closest()
	noFit.InstanceType = closest.Type.Name
	for _, short := range closest.Shortfalls() {
		pod := t.needs.Requests[short.Resource]
		noFit.Shortfalls = append(noFit.Shortfalls, TypeShortfall{
			short.Resource, units.Of(short.Resource), pod, short.Needed - pod, short.Allocatable, short.Needed - short.Allocatable,
		})
		if short.Resource == corev1.ResourceMemory {
			noFit.Memory = memoryDetails(closest)
		}
	}
	if noFit.Widening = t.Widen(t.needs, t.types, closest.Type); noFit.Widening != nil {
		noFit.SmallestFit = noFit.Widening.Type.Name
	}
	if noFit.Memory != nil && len(noFit.Shortfalls) == 1 && !t.AutoMode() {
		noFit.OverheadToFit, _ = t.OverheadToFit(closest.Type, closest.Needed(corev1.ResourceMemory))
	}
	finding.Summary = noFit.summary(u, t, closest)
	finding.Evidence = slices.Concat(noFit.arithmetic(facts, t, closest), realNodeEvidence(facts, noFit, closest))
	finding.Advice = noFit.advice(facts, u, t)
	return finding
}

func memoryDetails(launch *nodepool.Launch) *MemoryDetails {
	m := launch.Memory
	memory := &MemoryDetails{
		Advertised: m.Advertised / nodepool.Mi, VMOverhead: miUp(m.VMOverhead), Reserved: miUp(m.Reserved), Eviction: miUp(m.Eviction),
		Needed: miUp(launch.Needed(corev1.ResourceMemory)),
	}
	memory.Allocatable = memory.Advertised - memory.VMOverhead - memory.Reserved - memory.Eviction
	memory.ShortBy = memory.Needed - memory.Allocatable
	return memory
}

func miUp(bytes int64) int64 { return units.CeilDiv(bytes, nodepool.Mi) }

var grouped = textmessage.NewPrinter(language.English)

// exactAmount is units.Amount, with memory to the Mi, since Karpenter refuses a pod for a single one.
func exactAmount(resource corev1.ResourceName, value int64) string {
	if resource == corev1.ResourceMemory {
		return grouped.Sprintf("%d Mi", value/nodepool.Mi)
	}
	return units.Amount(resource, value)
}

func (n *NoFitDetails) summary(u *scheduling.Unschedulable, t *poolTrial, closest *nodepool.Launch) text.Text {
	worst := n.Shortfalls[0]
	if fit.IsDevice(worst.Resource) && worst.Allocatable == 0 {
		has := "none"
		if devices := devicesIn(closest.Allocatable); len(devices) > 0 {
			has = text.List(devices)
		}
		return text.Sprintf("%s needs %s, which no type of %s offers: the closest, %s, has %s.",
			u.Workload, units.Amount(worst.Resource, worst.Pod), t.Ref(), n.InstanceType, has)
	}
	needed, shortBy, bare := worst.Pod+worst.DaemonSets, worst.ShortBy, units.Figure
	if worst.Resource == corev1.ResourceMemory {
		needed, shortBy, bare = n.Memory.Needed*nodepool.Mi, n.Memory.ShortBy*nodepool.Mi, exactAmount
	}
	needs := exactAmount(worst.Resource, needed)
	if worst.DaemonSets > 0 {
		needs += " with DaemonSets"
	}
	return text.Sprintf("%s needs %s. The closest type of %s, %s, offers %s: short by %s.",
		u.Workload, needs, t.Ref(), n.InstanceType, bare(worst.Resource, needed-shortBy), bare(worst.Resource, shortBy))
}

func devicesIn(amounts state.Amounts) []string {
	var devices []string
	for _, name := range slices.Sorted(maps.Keys(amounts)) {
		if fit.IsDevice(name) && amounts[name] > 0 {
			devices = append(devices, units.Amount(name, amounts[name]))
		}
	}
	return devices
}

// arithmetic shows how allocatable resources were calculated, and on what assumptions.
func (n *NoFitDetails) arithmetic(facts *diagnose.Facts, t *poolTrial, closest *nodepool.Launch) []text.Text {
	daemons := text.Count(closest.Daemons, "DaemonSet")
	if t.HasReportedDaemons() {
		daemons = "the DaemonSets by Karpenter's own count"
	}
	var lines []text.Text
	for _, short := range n.Shortfalls {
		if short.Resource != corev1.ResourceMemory {
			line := fmt.Sprintf("%s offers %s. The pod needs %s",
				n.InstanceType, units.Amount(short.Resource, short.Allocatable), units.Figure(short.Resource, short.Pod))
			if short.DaemonSets > 0 {
				line += fmt.Sprintf(", and %s another %s", daemons, units.Figure(short.Resource, short.DaemonSets))
			}
			lines = append(lines, text.Sprintf("%s.", line))
			continue
		}
		m, source := n.Memory, strconv.FormatFloat(t.VMOverhead*100, 'g', 4, 64)+"%"
		switch {
		case closest.Memory.Discovered:
			source = "as on a real node"
		case settingsOf(facts).VMOverhead == nil:
			source += ", the default"
		}
		lines = append(lines,
			text.Plain(grouped.Sprintf("%s has %d Mi, less VM overhead %d (%s), reserved %d and eviction %d, which leaves %d.",
				n.InstanceType, m.Advertised, m.VMOverhead, source, m.Reserved, m.Eviction, m.Allocatable)),
			text.Plain(grouped.Sprintf("The pod needs %d Mi, and %s another %d, together %d: short by %d Mi.",
				miUp(short.Pod), daemons, m.Needed-miUp(short.Pod), m.Needed, m.ShortBy)))
	}
	if !t.exhaustive {
		lines = append(lines, "Only the saved instance types were tried. The pool may allow one that comes closer.")
	}
	switch {
	case t.AutoMode():
		lines = append(lines, "EKS Auto Mode does not publish what it reserves on a node, so these figures are an estimate.")
	case t.UsesExpressions():
		lines = append(lines, "The class's kubelet settings hold expressions, for which these figures use the defaults.")
	}
	return lines
}

// realNodeEvidence compares a real node with the estimate, which is often too low.
func realNodeEvidence(facts *diagnose.Facts, n *NoFitDetails, closest *nodepool.Launch) []text.Text {
	type key struct{}
	nodes := diagnose.Lookup(facts, key{}, facts.Cluster.Nodes, scheduling.MachineTypeOf, n.InstanceType)
	if n.Memory == nil || len(nodes) == 0 {
		return nil
	}
	has, needed := scheduling.Allocatable(nodes[0], corev1.ResourceMemory), closest.Needed(corev1.ResourceMemory)
	outcome := "which is too little as well"
	if has >= needed {
		outcome = "which would leave " + exactAmount(corev1.ResourceMemory, has-needed) + " spare"
	}
	return []text.Text{text.Sprintf("Node %s, a real %s, offers %s, %s.",
		nodes[0].Name, n.InstanceType, exactAmount(corev1.ResourceMemory, has), outcome)}
}

// ConsolidationWarning gives the side effect of allowing more types in a pool that consolidates.
const ConsolidationWarning = "What is added is open to the whole pool, so consolidation may drain healthy nodes to move their pods to it, if that is cheaper."

func (n *NoFitDetails) advice(facts *diagnose.Facts, u *scheduling.Unschedulable, t *poolTrial) []diagnose.Advice {
	var advice []diagnose.Advice
	var most []string
	for _, short := range n.Shortfalls {
		if short.Resource == corev1.ResourceEphemeralStorage {
			advice = append(advice, diagnose.Advice{Text: "Give the nodes a larger disk:", Command: facts.KubectlOn("edit", t.ClassRef())})
		}
		if left := short.Pod - short.ShortBy; left > 0 {
			most = append(most, exactAmount(short.Resource, left))
		}
	}
	if w, worst := n.Widening, n.Shortfalls[0].Resource; w != nil {
		advice = append(advice, diagnose.Advice{
			Text: text.Sprintf("Allow %s, the smallest similar type that fits (it offers %s). The pool rules it out by %s:",
				w.Type.Name, exactAmount(worst, w.Allocatable[worst]), text.List(w.Excluding)),
			Command: facts.KubectlOn("edit", t.Ref()),
		})
		if t.Consolidates() {
			advice = append(advice, diagnose.Advice{Text: ConsolidationWarning})
		}
	}
	if len(advice) == 0 {
		advice = []diagnose.Advice{{Text: "No type that Unstick has seen, of that architecture, would fit. See what the pool allows:",
			Command: facts.KubectlOn("get", t.Ref(), "-o", "yaml")}}
	}
	if len(most) == len(n.Shortfalls) {
		advice = append(advice, facts.EditAdvice(u.Workload, text.Sprintf("Or lower the pod's requests to at most %s in all",
			text.List(most))))
	}
	if n.OverheadToFit > 0 {
		advice = append(advice, diagnose.Advice{Text: text.Sprintf("Or set Karpenter's %s to at most %g. That applies to every NodePool: a type with more overhead is launched, proves too small, and is launched again.",
			wellknown.VMOverheadVariable, n.OverheadToFit)})
	}
	if t.HasReportedDaemons() || slices.ContainsFunc(n.Shortfalls, func(short TypeShortfall) bool { return short.Resource == corev1.ResourcePods }) {
		advice = append(advice, diagnose.Advice{Text: "Or keep some DaemonSets off these nodes. Before v1.14 Karpenter also counts those for Windows, unless the pool requires kubernetes.io/os. See them:",
			Command: facts.Kubectl("get", "daemonsets", "-A")})
	}
	return advice
}

// noFitKey names the workload in a finding's id. A PVC can own a pod, and ids that are already stored call it a claim.
func noFitKey(workload state.Ref) string {
	if workload.Is(state.PVCs) {
		return "claim " + workload.Path()
	}
	return workload.String()
}
