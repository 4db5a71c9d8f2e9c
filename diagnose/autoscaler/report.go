package autoscaler

import (
	"path"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Report is what the cluster autoscaler, on any cloud, has reported that may concern one pod class.
type Report struct {
	// Refused is the NotTriggerScaleUp event, or nil if there is none since the last attempt.
	Refused *state.Event
	Refusal message.ScaleUpRefusal
	// nodeLimit is the MaxNodesTotalReached event, while that limit holds. It is then among the refusal's limits.
	nodeLimit *state.Event
	// Attempted is set if it has tried to add a node for these pods, which shows that one would take them.
	Attempted bool
	// UnderWay is the TriggeredScaleUp event, if that is its latest event for these pods.
	UnderWay *state.Event
	// Tried are the groups that it is known to have tried.
	Tried  []string
	Groups []message.NodeGroup
	// Failures are those on the pods first, then those of groups, which may be other pods' groups.
	Failures []Failure

	// Earlier are recent failures on the pods from before a NotTriggerScaleUp that names no backoff. earlierTried are their groups.
	Earlier      []Failure
	earlierTried []string
	// NotCreated are GKE's recent failures to create a pool, which may have been for other pods.
	NotCreated []Failure
	// CreatesPools is set if GKE has recently created a pool, or tried to.
	CreatesPools bool
}

// Failure is one failed scale-up.
type Failure struct {
	message.ScaleUpFailure
	onPod bool
	// Evidence quotes the autoscaler's message.
	Evidence text.Text
}

// LongestBackoff is how long the autoscaler leaves a failing group alone, with time for the next attempt to fail.
const LongestBackoff = 45 * time.Minute

// ReportOn gathers the events on the pods, the status ConfigMap and the events on that.
func ReportOn(facts *diagnose.Facts, class *scheduling.PodClass) *Report {
	said := scheduling.EventsOf(facts, class)
	report := &Report{}
	attempts := said.WithReason("TriggeredScaleUp", "FailedScaleUp")
	if report.Refused = said.After(attempts.Latest("TriggeredScaleUp", "FailedScaleUp")).Latest("NotTriggerScaleUp"); report.Refused != nil {
		report.Refusal = message.ParseScaleUpRefusal(report.Refused.Message)
	}
	report.Groups = nodeGroups(facts, len(attempts) > 0 || report.Refused != nil)
	// The status has an event for every node removed, so it is filtered before it is sorted.
	status := facts.UnsortedEvents(state.AutoscalerStatus.Ref(metav1.NamespaceSystem, state.AutoscalerStatusName)).
		WithReason("ScaleUpFailed", "ScaleUpTimedOut", "FailedToScaleUpGroup", "CreatedNodeGroup", "FailedToCreateNodeGroup", nodeLimitReason).
		NewestFirst()
	report.addNodeLimit(facts, status.Latest(nodeLimitReason))
	recent := func(event *state.Event) bool { return facts.Age(event.Last) < LongestBackoff }
	var tried []string
	for _, event := range attempts {
		tried = append(tried, message.TriggeredGroups(event.Message)...)
	}
	if len(attempts) > 0 && report.Refused == nil && attempts[0].Reason == "TriggeredScaleUp" {
		report.UnderWay = attempts[0]
	}
	report.CreatesPools = status.Latest("CreatedNodeGroup", "FailedToCreateNodeGroup") != nil
	report.NotCreated = failuresIn(facts, status.WithReason("FailedToCreateNodeGroup").Where(recent).After(report.UnderWay), false)

	// A refusal that names no backoff means that earlier failures of the groups that exist are over.
	if report.Refused != nil && report.Refusal.BackingOff == 0 {
		report.Earlier, report.earlierTried = failuresIn(facts, attempts.WithReason("FailedScaleUp").Where(recent), true), tried
		return report
	}

	report.Attempted, report.Tried = len(attempts) > 0, tried
	report.Failures = failuresIn(facts, attempts.WithReason("FailedScaleUp").Where(func(event *state.Event) bool {
		return attempts[0].Last.Sub(event.Last) < LongestBackoff
	}), true)
	for _, group := range report.Groups {
		if group.BackingOff {
			report.Failures = append(report.Failures, backoffOf(facts, group))
		}
	}
	report.Failures = append(report.Failures,
		failuresIn(facts, status.WithReason("ScaleUpFailed", "ScaleUpTimedOut", "FailedToScaleUpGroup").Where(recent), false)...)
	return report
}

func failuresIn(facts *diagnose.Facts, said diagnose.Events, onPod bool) []Failure {
	var failures []Failure
	for _, event := range said {
		type key struct{ reason, message string }
		failure := diagnose.Memo(facts.Actual(), key{event.Reason, event.Message}, func() Failure {
			return Failure{ScaleUpFailure: message.ParseScaleUpFailure(event.Message), Evidence: diagnose.QuoteEvent(event)}
		})
		failure.onPod = onPod
		failures = append(failures, failure)
	}
	return failures
}

// backoffOf is the failure of a group that is backing off. Every pod class asks for that of every such group.
func backoffOf(facts *diagnose.Facts, group message.NodeGroup) Failure {
	type key message.NodeGroup
	return diagnose.Memo(facts.Actual(), key(group), func() Failure {
		failure := Failure{ScaleUpFailure: message.ParseScaleUpFailure(group.Error), Evidence: diagnose.Quote("Autoscaler status", group.Error)}
		failure.Group = group.Name
		if zone := message.ZoneInPath(group.Name); zone != "" {
			failure.Zones = []string{zone}
		}
		return failure
	})
}

// nodeGroups returns the groups in the autoscaler's status. Not seeing it is a gap only where an autoscaler is known to run.
func nodeGroups(facts *diagnose.Facts, autoscalerRuns bool) []message.NodeGroup {
	unreadable := facts.Cluster.Coverage(state.AutoscalerStatus).Completeness == state.Unreadable
	harmless := unreadable && !autoscalerRuns
	if harmless || !facts.Has(state.AutoscalerStatus) {
		return nil
	}
	status := diagnose.Memo(facts, statusKey{}, func() *message.AutoscalerStatus {
		status, err := message.ParseAutoscalerStatus(facts.Cluster.AutoscalerStatus.Get(metav1.NamespaceSystem, state.AutoscalerStatusName))
		if err != nil {
			return nil
		}
		return &status
	})
	if status == nil {
		facts.AddKindGap(state.AutoscalerStatus, "it is in a format that Unstick does not know")
		return nil
	}
	// The autoscaler writes every ten seconds, so an old status was left by one that has stopped.
	if at := status.At; !at.IsZero() && facts.Age(at) > LongestBackoff {
		return nil
	}
	return status.Groups
}

// statusKey is the Memo key of the parsed status ConfigMap.
type statusKey struct{}

// IgnoreReports hides the autoscaler's status and events. Call it in the change of a WhatIf that would put them out of date.
func IgnoreReports(facts *diagnose.Facts) {
	facts.IgnoreEvents()
	diagnose.Memo(facts, statusKey{}, func() *message.AutoscalerStatus { return &message.AutoscalerStatus{} })
}

// FailuresOf returns the failures on the pods, and those of the groups that were tried or for which maySuit returns true.
func (r *Report) FailuresOf(maySuit func(group string) bool) []Failure {
	return slices.DeleteFunc(slices.Clone(r.Failures), func(failure Failure) bool {
		tried := slices.ContainsFunc(r.Tried, func(group string) bool { return SameGroup(group, failure.Group) })
		return !failure.onPod && !tried && !maySuit(failure.Group)
	})
}

// SameGroup compares groups that are given by name or by URL.
func SameGroup(a, b string) bool { return path.Base(a) == path.Base(b) }

// NodeGroupLabels name a node's pool or group as people know it.
var NodeGroupLabels = []string{
	GKEPoolLabel, "eks.amazonaws.com/nodegroup", "alpha.eksctl.io/nodegroup-name", "kops.k8s.io/instancegroup", "agentpool",
	"kubernetes.azure.com/agentpool",
}

// GKEPoolLabel names a node's GKE node pool.
const GKEPoolLabel = "cloud.google.com/gke-nodepool"

// GroupOf returns the name of the node's pool or group, or "".
func GroupOf(node *corev1.Node) string {
	for _, label := range NodeGroupLabels {
		if name := node.Labels[label]; name != "" {
			return name
		}
	}
	return ""
}

// inGroup reports whether the names show that the node is in one of the autoscaler's groups.
func inGroup(node *corev1.Node, group string) bool {
	if prefix, gke := strings.CutSuffix(path.Base(group), "grp"); gke && node.Labels[GKEPoolLabel] != "" {
		return strings.HasPrefix(node.Name, prefix)
	}
	if _, rest, scaleSet := strings.Cut(node.Spec.ProviderID, "/virtualMachineScaleSets/"); scaleSet {
		name, _, _ := strings.Cut(rest, "/")
		if strings.EqualFold(name, group) {
			return true
		}
	}
	name := GroupOf(node)
	return name != "" && strings.Contains("-"+group+"-", "-"+name+"-")
}

// NodeGroupRef names a GKE pool, an EKS node group or a plain group as a finding's subject.
func NodeGroupRef(name string) state.Ref { return state.Ref{Kind: "NodeGroup", Name: name} }

// UnlistedFailures returns the recent failures on the pods whose group does not exist.
// A later NotTriggerScaleUp lists only existing groups, so it does not show that they are over.
func (r *Report) UnlistedFailures(exists func(group string) bool) []Failure {
	gone := func(group string) bool { return !exists(group) }
	if len(r.earlierTried) > 0 && !slices.ContainsFunc(r.earlierTried, gone) {
		return nil
	}
	return slices.Clone(r.Earlier)
}
