package autoscaler

import (
	"cmp"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Refused explains from the autoscaler's own reports why no node is added. It works for any cloud that cannot be read.
func (p Providers) Refused(facts *diagnose.Facts, u *scheduling.Unschedulable) []diagnose.Finding {
	report := ReportOn(facts, u.PodClass)
	if report.Refused == nil && !report.Attempted && len(report.Groups)+len(report.Failures)+len(report.Refusal.Limits) == 0 {
		return nil
	}
	suited := u.SuitableNodes()
	maySuit := func(group string) bool { return MaySuit(u, report, suited, group) }
	backingOff := report.Refusal.BackingOff > 0
	failures := report.FailuresOf(func(group string) bool {
		return (report.Attempted && len(report.Tried) == 0 || backingOff) && maySuit(group) || len(suited.Having(MemberOf(group))) > 0
	})
	unlisted := backingOff && len(report.Failures) == 0 && (len(suited) > 0 || report.Attempted)

	limits := report.LimitsFor(u, suited.Nodes())
	switch {
	case len(failures) > 0 || unlisted:
		findings := p.FailedScaleUps(facts, u, failures, triedGroup(u, failures, suited))
		for i := range findings {
			findings[i].Evidence = append(findings[i].Evidence, diagnose.QuoteEvent(report.Refused))
		}
		if len(suited) == 0 && !report.Attempted {
			// Nothing shows that a node of that group would take the pods.
			return append(findings, u.Blockers...)
		}
		return u.ExplainedBy(findings...)
	case len(limits) > 0 && (len(suited) > 0 || len(u.Nodes) == 0 || p.match(facts, u, nil).CreatesGroups):
		return u.ExplainedBy(p.ClusterLimitReported(facts, u, report, limits))
	case len(suited) > 0:
		if overdue := NodeNeverCame(facts, u, report); overdue != nil {
			return overdue
		}
		return p.groupMaxReported(facts, u, report, suited)
	}
	return nil
}

// MemberOf selects the nodes in one of the autoscaler's node groups.
func MemberOf(group string) fit.Trait {
	return fit.Trait{Name: "group " + group, Has: func(node *corev1.Node) bool { return inGroup(node, group) }}
}

// MaySuit reports whether a new node of the group may suit the pods. It is false if the group's present nodes do not.
func MaySuit(u *scheduling.Unschedulable, report *Report, suited fit.FilterResults, group string) bool {
	if len(u.Nodes.Having(MemberOf(group))) > 0 {
		return len(suited.Having(MemberOf(group))) > 0
	}
	empty := slices.ContainsFunc(report.Groups, func(g message.NodeGroup) bool { return g.Name == group && g.Registered == 0 })
	return len(suited) > 0 || report.Attempted || empty
}

// triedGroup names the group that failed to grow, as far as the failures and the nodes tell.
func triedGroup(u *scheduling.Unschedulable, failures []Failure, suited fit.FilterResults) ScaleUpDetails {
	for _, failure := range failures {
		if members := u.Nodes.Having(MemberOf(failure.Group)); len(members) > 0 {
			return groupDetails(members.First())
		}
		if failure.Group != "" {
			return ScaleUpDetails{Group: path.Base(failure.Group)}
		}
	}
	if len(suited.Values(fit.Grouping{Name: "group", Of: GroupOf})) == 1 {
		return groupDetails(suited.First())
	}
	return ScaleUpDetails{}
}

// groupMaxReported finds pods whose group the autoscaler reports at its maximum size.
func (p Providers) groupMaxReported(facts *diagnose.Facts, u *scheduling.Unschedulable, report *Report, suited fit.FilterResults) []diagnose.Finding {
	var full *ScaleUpDetails
	for _, group := range report.Groups {
		members := suited.Having(MemberOf(group.Name))
		switch atMax := group.Max > 0 && group.Target >= group.Max; {
		case !atMax && len(members) > 0:
			return nil
		case atMax && len(members) > 0:
			named := groupDetails(members.First())
			named.Max, full = group.Max, &named
		case atMax && full == nil && report.Refusal.AtMax > 0 && len(u.Nodes.Having(MemberOf(group.Name))) == 0:
			full = &ScaleUpDetails{Group: path.Base(group.Name), Max: group.Max}
		}
	}
	if full == nil {
		if report.Refusal.AtMax == 0 || len(report.Groups) > 0 {
			return nil
		}
		named := triedGroup(u, nil, suited)
		full = &named
	}
	finding := full.atMax(facts, u, "the autoscaler reports", p.match(facts, u, nil).RaiseGroupMax)
	finding.Evidence = []text.Text{diagnose.QuoteEvent(report.Refused)}
	return u.ExplainedBy(finding)
}

// atMax words the finding. source comes before the group's name, and raise may replace the general advice.
func (g ScaleUpDetails) atMax(facts *diagnose.Facts, u *scheduling.Unschedulable, source, raise text.Text) diagnose.Finding {
	size := ""
	if g.Max > 0 {
		size = " of " + text.Count(g.Max, "node")
	}
	raise = cmp.Or(raise, "Raise the group's maximum in the cloud, or free room on its nodes. See each group's size:")
	return diagnose.Finding{
		Cause: NodeGroupMax, Subject: g.Subject(u), Details: &g,
		Summary: text.Sprintf("%s needs a new node, and %s %s at its maximum%s.", u.Workload, source, g.GroupName(), size),
		Advice:  []diagnose.Advice{{Text: raise, Command: StatusCommand(facts)}},
	}
}

// StatusCommand gives the command that shows the autoscaler's status ConfigMap.
func StatusCommand(facts *diagnose.Facts) text.Text {
	return facts.Kubectl("describe", "configmap", state.AutoscalerStatusName, "-n", "kube-system")
}

// ScaleUpUnderWay finds pods for which an autoscaler has recently asked for a node, with no failure or refusal since.
func ScaleUpUnderWay(facts *diagnose.Facts, u *scheduling.Unschedulable) []diagnose.Finding {
	said := scheduling.EventsOf(facts, u.PodClass)
	asked := said.WithReason("TriggeredScaleUp")
	if len(asked) == 0 {
		return nil
	}
	if refused := said.Latest("FailedScaleUp", "NotTriggerScaleUp"); refused != nil && !refused.Last.Before(asked[0].Last) {
		return nil
	}
	// An autoscaler whose nodes never arrive keeps asking, so the first time counts.
	first := asked.FirstSeen()
	if facts.Age(first) > diagnose.NodeStartTime {
		return nil
	}
	return u.Waiting(text.Sprintf("%s waits for a node that the autoscaler asked for %s ago.",
		u.Workload, text.Duration(facts.Age(first))), diagnose.QuoteEvent(asked[0]))
}
