package autoscaler

import (
	"slices"
	"strings"
	"time"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/nodehealth"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// FailedScaleUps gives a finding for each fault that the failures name, or scale-up-failed if they name none.
func (p Providers) FailedScaleUps(facts *diagnose.Facts, u *scheduling.Unschedulable, failures []Failure, tried ScaleUpDetails) []diagnose.Finding {
	if findings := p.FaultsReported(facts, u, failures, tried); len(findings) > 0 {
		return findings
	}
	tried.Zones = ZonesFailed(failures)
	finding := diagnose.Finding{
		Cause: ScaleUpFailed, Subject: tried.Subject(u), Details: &tried, Evidence: QuoteFailures(failures),
		Advice: []diagnose.Advice{{Text: "The autoscaler tries again within 30 min. Read the error in its status, or in the cloud's log of the group:",
			Command: StatusCommand(facts)}},
	}
	why := ", for a reason that Unstick cannot name"
	i := slices.IndexFunc(failures, func(failure Failure) bool { return failure.Why != "" })
	if i >= 0 {
		why = ": " + failures[i].Why
	}
	finding.Summary = text.Sprintf("%s needs a new node, and the autoscaler is backing off from %s after a failed scale-up%s.",
		u.Workload, tried.GroupName(), why)
	if setup, named := SetupErrorIn(text.Strings(QuoteFailures(failures))); named && (i < 0 || setup.Action != "" || setup.Name != "") {
		tried.Refused = &setup
		finding.Summary = text.Sprintf("The autoscaler cannot grow %s for %s: %s.", tried.GroupName(), u.Workload, DescribeSetupError(setup))
		finding.Advice = append([]diagnose.Advice{{Text: text.Plain(SetupAdvice(setup))}}, finding.Advice...)
	}
	onlyTimedOut := i >= 0 && tried.Refused == nil && !slices.ContainsFunc(failures, func(failure Failure) bool {
		return failure.Why != "" && failure.Why != message.NotJoinedInTime
	})
	if onlyTimedOut {
		finding.Cause, finding.Key = nodehealth.NotJoining, nodehealth.JoinKey
		finding.Advice[0].Text = "Read a new instance's boot log, and check its credentials and its route to the API server. " +
			"If there is none, read the cloud's log of the group. The autoscaler tries again within 30 min:"
	}
	finding.Advice = append(finding.Advice, p.match(facts, u, failures).FailureAdvice...)
	return []diagnose.Finding{finding}
}

// FaultsReported gives a finding for each fault that the failures name. Faults that last until someone acts come first.
func (p Providers) FaultsReported(facts *diagnose.Facts, u *scheduling.Unschedulable, failures []Failure, tried ScaleUpDetails) []diagnose.Finding {
	own := p.match(facts, u, failures)
	explanations := []struct {
		fault   message.LaunchFault
		explain FaultExplainer
	}{
		{message.OverQuota, p.quotaReported},
		{message.OutOfAddresses, addressesReported},
		{message.OutOfStock, stockoutReported},
	}
	var findings []diagnose.Finding
	for _, e := range explanations {
		if matching := WithFault(failures, e.fault); len(matching) > 0 {
			if explain := own.Faults[e.fault]; explain != nil {
				e.explain = explain
			}
			finding := e.explain(facts, u, matching, tried)
			finding.Evidence = append(finding.Evidence, QuoteFailures(matching)...)
			findings = append(findings, finding)
		}
	}
	return findings
}

// NodeNeverCame finds pods for which the autoscaler asked for a node long ago, if none has joined and it has reported nothing since.
func NodeNeverCame(facts *diagnose.Facts, u *scheduling.Unschedulable, report *Report) []diagnose.Finding {
	asked := report.UnderWay
	if asked == nil || facts.Age(asked.Last) <= diagnose.NodeStartTime || lastJoined(facts).After(asked.Last) {
		return nil
	}
	tried := triedGroup(u, nil, u.SuitableNodes())
	return u.ExplainedBy(diagnose.Finding{
		Cause: ScaleUpFailed, Subject: tried.Subject(u), Details: &tried, Evidence: []text.Text{diagnose.QuoteEvent(asked)},
		Summary: text.Sprintf("The autoscaler asked for %s %s ago, and none has joined.",
			tried.NodeFor(u), text.Duration(facts.Age(asked.Last))),
		Advice: []diagnose.Advice{{Text: "Look for the error in the cloud's log of the group, and in the autoscaler's status:",
			Command: StatusCommand(facts)}},
	})
}

// lastJoined returns when the newest node was made.
func lastJoined(facts *diagnose.Facts) time.Time {
	type key struct{}
	return diagnose.Memo(facts, key{}, func() (newest time.Time) {
		for _, node := range facts.Cluster.Nodes {
			if node.CreationTimestamp.After(newest) {
				newest = node.CreationTimestamp.Time
			}
		}
		return newest
	})
}

// UnseenNodeRules explain a failed scale-up without the nodes. The first with an answer decides.
type UnseenNodeRules []diagnose.Rule[*scheduling.Unschedulable]

// Explain uses the autoscaler's reports on pods for which it tried a scale-up, where the nodes cannot all be seen.
func (rules UnseenNodeRules) Explain(facts *diagnose.Facts, class *scheduling.PodClass) []diagnose.Finding {
	if facts.Cluster.Coverage(state.Nodes).Completeness == state.Unread ||
		scheduling.EventsOf(facts, class).Latest("TriggeredScaleUp", "FailedScaleUp") == nil {
		return nil
	}
	u := scheduling.AsReported(facts, class)
	if waiting := ScaleUpUnderWay(facts, u); waiting != nil || len(ReportOn(facts, class).Failures) == 0 {
		return waiting
	}
	return diagnose.FirstAnswer(rules, facts, u)
}

// WithFault returns the failures that name the fault.
func WithFault(failures []Failure, fault message.LaunchFault) []Failure {
	return slices.DeleteFunc(slices.Clone(failures), func(failure Failure) bool { return !slices.Contains(failure.Faults, fault) })
}

// QuoteFailures returns the first few distinct failures as evidence.
func QuoteFailures(failures []Failure) []text.Text {
	var quoted []text.Text
	for _, failure := range failures {
		quoted = append(quoted, failure.Evidence)
	}
	return diagnose.FirstQuotes(quoted)
}

// JoinEvidence joins the failures' messages, for a parser that reads several errors.
func JoinEvidence(failures []Failure) string {
	var said []string
	for _, failure := range failures {
		said = append(said, failure.Evidence.String())
	}
	return strings.Join(said, "\n")
}

// ZonesFailed returns the zones that the failures name, sorted.
func ZonesFailed(failures []Failure) []string {
	var zones []string
	for _, failure := range failures {
		zones = append(zones, failure.Zones...)
	}
	slices.Sort(zones)
	return slices.Compact(zones)
}

// QuotaNamed returns the first quota that the failures name.
func QuotaNamed(failures []Failure) (message.CloudQuota, bool) {
	for _, failure := range failures {
		if said, named := message.ParseCloudQuota(failure.Evidence.String()); named {
			return said, true
		}
	}
	return message.CloudQuota{}, false
}

func (p Providers) quotaReported(facts *diagnose.Facts, u *scheduling.Unschedulable, failures []Failure, tried ScaleUpDetails) diagnose.Finding {
	if said, named := QuotaNamed(failures); named {
		quota := cloudlimit.ReportedQuota(facts, said)
		return quota.Refuses(tried.NodeFor(u), "The autoscaler then tries again within 30 min.", p.ShowQuota(quota))
	}
	own := p.match(facts, u, failures)
	if own.UnnamedQuota != nil {
		return own.UnnamedQuota(facts, u, failures, tried)
	}
	tried.Zones = ZonesFailed(failures)
	finding := diagnose.Finding{
		Cause: cloudlimit.Quota, Subject: cloudlimit.QuotaRef(cloudlimit.Unnamed), Details: &tried,
		Summary: text.Sprintf("A cloud quota has no room for %s%s. Unstick cannot tell which.", tried.NodeFor(u), InZones(tried.Zones)),
		Advice: []diagnose.Advice{{Text: "Find the quota in the autoscaler's status or the cloud's log of the group, and ask for more:",
			Command: StatusCommand(facts)}},
	}
	if own.QuotaAdvice != nil {
		finding.Advice = append(finding.Advice, own.QuotaAdvice(facts))
	}
	return finding
}

// InZones gives " in a and b", or "" for no zones.
func InZones(zones []string) string {
	if len(zones) == 0 {
		return ""
	}
	return " in " + text.List(zones)
}

func stockoutReported(facts *diagnose.Facts, u *scheduling.Unschedulable, failures []Failure, tried ScaleUpDetails) diagnose.Finding {
	tried.Zones = ZonesFailed(failures)
	if types := EC2Refusal(facts, JoinEvidence(failures)).Types; len(types) > 0 {
		tried.MachineType = types[0]
	}
	finding := diagnose.Finding{
		Cause: cloudlimit.Stockout, Subject: tried.Subject(u), Details: &tried,
		Summary: text.Sprintf("The cloud is out of machines%s, and cannot provide %s.", InZones(tried.Zones), tried.NodeFor(u)),
		Advice: []diagnose.Advice{{Text: "More quota would not help. Allow another machine type or zone, or use a reservation. The autoscaler keeps trying:",
			Command: StatusCommand(facts)}},
	}
	if len(WithFault(failures, message.OverQuota)) > 0 {
		finding.Summary = text.Sprintf("A stockout, as well as a quota, has blocked %s%s. The autoscaler does not say which zone had which.",
			tried.NodeFor(u), InZones(tried.Zones))
		finding.Advice[0].Text = "More quota may not be enough. Allow another machine type or zone, or use a reservation. The autoscaler keeps trying:"
	}
	if len(tried.Zones) > 0 {
		finding.Subject = state.Ref{Kind: "Zone", Name: strings.Join(tried.Zones, ",")}
	}
	if len(u.Info.Bound) > 0 {
		finding.Advice = append(finding.Advice, diagnose.Advice{Text: "A zonal volume ties the pod to its zone, so try another machine type first."})
	}
	return finding
}

func addressesReported(facts *diagnose.Facts, u *scheduling.Unschedulable, failures []Failure, tried ScaleUpDetails) diagnose.Finding {
	tried.Zones = ZonesFailed(failures)
	name, which := cloudlimit.Unnamed, "A subnet or pod range"
	if i := slices.IndexFunc(failures, func(failure Failure) bool { return failure.Range != "" }); i >= 0 {
		name, which = failures[i].Range, "IP range "+failures[i].Range
	} else if subnets := EC2Refusal(facts, JoinEvidence(failures)).Subnets; len(subnets) > 0 {
		name, which = subnets[0], "Subnet "+subnets[0]
	}
	return diagnose.Finding{
		Cause: cloudlimit.IPExhausted, Subject: state.Ref{Kind: "IPRange", Name: name}, Details: &tried,
		Summary: text.Sprintf("%s has no addresses left for %s.", which, tried.NodeFor(u)),
		Advice: []diagnose.Advice{{Text: "More quota or a higher maximum would not help. Add a pod range, widen the nodes' subnet, or remove nodes. See the error:",
			Command: StatusCommand(facts)}},
	}
}

// EC2Refusal parses an error that may be EC2's.
func EC2Refusal(facts *diagnose.Facts, said string) message.EC2Refusal {
	type key string
	return diagnose.Memo(facts, key(said), func() message.EC2Refusal { return message.ParseEC2Refusal(said) })
}
