package agree

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/device"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/gke"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/nodehealth"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/diagnose/volume"
)

// filterNames join the two filters that some releases word alike.
var filterNames = map[message.Filter]string{
	message.NotNamed: "not named", message.Unschedulable: "unschedulable", message.NotReady: "taint", message.Taint: "taint",
	message.Selector: "selector", message.HostPort: "host port", message.Resources: "short of", message.ClaimInUse: "claim in use",
	message.VolumeCount: "attach limit", message.VolumeZone: "volume zone", message.NoVolume: "no volume",
	message.Spread: "spread", message.PodAffinity: "pod affinity",
}

// The finer reasons within a filter, in the scheduler's words.
const (
	missingLabel = "missing required label"
	ownAnti      = "pod anti-affinity"
	theirAnti    = "existing pods anti-affinity"
)

// claimsReason joins a claim that cannot be allocated with one that is allocated elsewhere.
const claimsReason = "resource claims"

func reasonName(filter message.Filter, detail string) string {
	return strings.TrimSpace(filterNames[filter] + " " + detail)
}

// schedulerReasons counts the nodes that the scheduler turned down for each reason.
func schedulerReasons(refusal string) map[string]int {
	counts := map[string]int{}
	for _, reason := range message.ParseScheduling(refusal).Reasons {
		var detail string
		for _, finer := range []string{missingLabel, ownAnti, theirAnti} {
			if strings.Contains(reason.Text, finer) {
				detail = "(" + finer + ")"
			}
		}
		if reason.Filter == message.Resources {
			detail = reason.Name
		} else if message.RefusesClaims(reason.Text) {
			detail = claimsReason
		} else if filterNames[reason.Filter] == "" {
			detail = reason.Text
		}
		counts[reasonName(reason.Filter, detail)] += reason.Nodes
	}
	return counts
}

// reasons counts what the scheduler should say, if Unstick is right.
func (p prediction) reasons() map[string]int {
	named := namedNodes(p.Pod)
	// Terms that contradict themselves are refused without a count.
	if named != nil && named.Len() == 0 && !slices.ContainsFunc(p.nodes, p.Selects) {
		return map[string]int{filterNames[message.Selector]: 0}
	}
	counts := map[string]int{}
	for _, node := range p.nodes {
		if named != nil && !named.Has(node.Name) && !p.Selects(node) {
			counts[filterNames[message.NotNamed]]++
			continue
		}
		for _, reason := range p.firstFilterFailed(node) {
			counts[reason]++
		}
	}
	return counts
}

// namedNodes returns the only nodes that the scheduler looks at when every affinity term names its node, or else nil.
func namedNodes(pod *corev1.Pod) sets.Set[string] {
	if pod.Spec.Affinity == nil || pod.Spec.Affinity.NodeAffinity == nil {
		return nil
	}
	named := sets.New[string]()
	for _, term := range pod.Spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms {
		inTerm := sets.New[string]()
		for _, field := range term.MatchFields {
			if field.Operator == corev1.NodeSelectorOpIn {
				inTerm.Insert(field.Values...)
			}
		}
		switch inTerm.Len() {
		case 0:
			return nil
		case 1:
			named = named.Union(inTerm)
		}
	}
	return named
}

// firstFilterFailed takes the node's obstacles in the order of the scheduler, which stops at the first filter that fails.
func (p prediction) firstFilterFailed(node *corev1.Node) []string {
	obstacles := p.Obstacles(node)
	only := func(filter message.Filter) []string { return []string{filterNames[filter]} }
	isCordon := func(taint corev1.Taint) bool { return taint.Key == corev1.TaintNodeUnschedulable }
	hasAffinity := func(volume *corev1.PersistentVolume) bool { return volume.Spec.NodeAffinity != nil }
	switch {
	case slices.ContainsFunc(p.Untolerated(node, fit.Cordoned), isCordon):
		return only(message.Unschedulable)
	case obstacles.Has(fit.Taint | fit.Pressure | fit.Cordoned | fit.NotReady):
		return only(message.Taint)
	case obstacles.Has(fit.Selector):
		return only(message.Selector)
	case obstacles.Has(fit.HostPort):
		return only(message.HostPort)
	case obstacles.Has(fit.NoRoom):
		var reasons []string
		for _, short := range p.Shortfalls(node) {
			reasons = append(reasons, reasonName(message.Resources, string(short.Resource)))
		}
		return reasons
	case obstacles.Has(fit.PVCInUse):
		return only(message.ClaimInUse)
	case obstacles.Has(fit.AttachLimit):
		return only(message.VolumeCount)
	// One filter checks both node affinity and binding. Zone labels come after it.
	case obstacles.Has(fit.NoVolume) && slices.ContainsFunc(p.Unreachable(node), hasAffinity):
		return append(only(message.NoVolume), only(message.VolumeZone)...)
	case obstacles.Has(fit.NoVolume):
		return only(message.NoVolume)
	case obstacles.Has(fit.VolumeZone):
		return only(message.VolumeZone)
	case obstacles.Has(fit.Spread) && p.Skew(node).Unlabelled:
		return []string{reasonName(message.Spread, "("+missingLabel+")")}
	case obstacles.Has(fit.Spread):
		return only(message.Spread)
	case obstacles.Has(fit.Affinity):
		return only(message.PodAffinity)
	case obstacles.Has(fit.AntiAffinity) && p.AntiAffinityConflict(node).Theirs:
		return []string{reasonName(message.PodAffinity, "("+theirAnti+")")}
	case obstacles.Has(fit.AntiAffinity):
		return []string{reasonName(message.PodAffinity, "("+ownAnti+")")}
	case p.lacksDevices(node):
		return []string{claimsReason}
	}
	return nil
}

// obstaclesOfCause gives the obstacles that justify each cause.
var obstaclesOfCause = map[diagnose.Cause]fit.Obstacles{
	scheduling.InsufficientResources: fit.NoRoom,
	scheduling.NodeSelector:          fit.Selector,
	gke.ComputeClassMissing:          fit.Selector,
	scheduling.Taint:                 fit.Taint | fit.Pressure,
	scheduling.NodeCordoned:          fit.Cordoned,
	nodehealth.NotReady:              fit.NotReady,
	scheduling.HostPort:              fit.HostPort,
	scheduling.PodAffinity:           fit.Affinity | fit.AntiAffinity,
	scheduling.TopologySpread:        fit.Spread,
	volume.ZoneMismatch:              fit.VolumeZone | fit.NoVolume,
	volume.PVCUnbindable:             fit.NoVolume,
	volume.InUse:                     fit.PVCInUse,
	volume.AttachLimit:               fit.AttachLimit,
}

// causeHolds reports whether the finding's cause holds on the node that it names, or on some node if it names none.
func (p prediction) causeHolds(finding *diagnose.Finding) bool {
	var named string
	switch figures := finding.Details.(type) {
	case *scheduling.ReportedDetails:
		return false
	case *device.Details:
		return p.deviceCauseHolds(figures)
	case *scheduling.SelectorDetails:
		return !slices.ContainsFunc(p.nodes, p.Selects)
	case *scheduling.ResourceDetails:
		named = figures.Closest[0].Node
	case *nodehealth.Details:
		named = figures.Nodes[0]
	case *scheduling.PortDetails:
		named = figures.Node
	case *volume.SlotDetails:
		named = figures.Node
	}
	return finding.State == diagnose.Stuck && slices.ContainsFunc(p.nodes, func(node *corev1.Node) bool {
		return (named == "" || named == node.Name) && p.Obstacles(node).Has(obstaclesOfCause[finding.Cause])
	})
}
