package autoscaler

import (
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
)

// GroupCheck goes by the groups in the autoscaler's status, which include those that have no node to judge them by.
type GroupCheck struct {
	// RuledOut names the groups of which the cloud shows that a new node would not take the pods.
	RuledOut  func(*diagnose.Facts, *scheduling.Unschedulable) []string
	Providers Providers
}

// Explain finds pods that the autoscaler has yet to look at, and those that it refuses a node from a group at zero.
func (c GroupCheck) Explain(facts *diagnose.Facts, u *scheduling.Unschedulable) []diagnose.Finding {
	if !u.NeedsNewNode() {
		return nil
	}
	report := ReportOn(facts, u.PodClass)
	groups := c.candidates(facts, u, report)
	empty := slices.DeleteFunc(slices.Clone(groups), func(group message.NodeGroup) bool { return group.Registered > 0 })

	limits := report.LimitsFor(u, fit.FilterResults{}.Nodes())
	if len(limits) > 0 && slices.ContainsFunc(empty, canGrow) {
		return u.ExplainedBy(c.Providers.ClusterLimitReported(facts, u, report, limits))
	}
	if report.Refused != nil {
		return emptyGroupRefused(facts, u, report, empty)
	}
	if report.Attempted && len(empty) > 0 {
		return NodeNeverCame(facts, u, report)
	}
	// The autoscaler looks every ten seconds, and leaves a GPU pod alone for its first thirty.
	early := !report.Attempted && facts.Age(u.Pod.Created) < diagnose.ScheduleTime
	if early && slices.ContainsFunc(groups, canGrow) && !slices.ContainsFunc(u.Blockers, u.FixableInPlace) {
		return u.Waiting(text.Sprintf("%s waits for the autoscaler, which has a node group with room that may suit it.", u.Workload))
	}
	return nil
}

func canGrow(group message.NodeGroup) bool { return group.Target < group.Max && !group.BackingOff }

// candidates leaves out the groups whose nodes, or the cloud, show that a new node would not take the pods.
func (c GroupCheck) candidates(facts *diagnose.Facts, u *scheduling.Unschedulable, report *Report) []message.NodeGroup {
	if len(report.Groups) == 0 {
		return nil
	}
	suited, ruledOut := u.SuitableNodes(), c.RuledOut(facts, u)
	return slices.DeleteFunc(slices.Clone(report.Groups), func(group message.NodeGroup) bool {
		unsuited := group.Registered > 0 && !MaySuit(u, report, suited, group.Name)
		return unsuited || slices.Contains(ruledOut, group.Name)
	})
}

// emptyGroupRefused explains a refusal by the groups at zero that may suit the pods.
func emptyGroupRefused(facts *diagnose.Facts, u *scheduling.Unschedulable, report *Report, empty []message.NodeGroup) []diagnose.Finding {
	maxZero := slices.IndexFunc(empty, func(group message.NodeGroup) bool { return group.Max == 0 })
	if maxZero >= 0 && report.Refusal.AtMax > 0 && len(u.SuitableNodes()) == 0 {
		full := &ScaleUpDetails{Group: path.Base(empty[maxZero].Name)}
		// The autoscaler skips such a group before it tries the pods there, so the blockers stay.
		return append([]diagnose.Finding{{
			Cause: NodeGroupMax, Subject: full.Subject(u), Details: full,
			Summary:  text.Sprintf("%s needs a new node, and %s, which may suit it, has a maximum of 0.", u.Workload, full.GroupName()),
			Evidence: []text.Text{diagnose.QuoteEvent(report.Refused)},
			Advice:   []diagnose.Advice{{Text: "If the group is meant for the pod, raise its maximum. See each group's size:", Command: StatusCommand(facts)}},
		}}, u.Blockers...)
	}
	if findings := EmptyGroupTooSmall(facts, u, report); findings != nil || len(empty) == 0 {
		return findings
	}
	// Any other reason, such as a taint, may be that of a group for other pods, so it is only quoted.
	u.Blockers[0].Evidence = append([]text.Text{diagnose.QuoteEvent(report.Refused)}, u.Blockers[0].Evidence...)
	return nil
}

// EmptyGroupTooSmall finds pods that no existing node is meant for, and that the autoscaler finds too large for a group that is.
func EmptyGroupTooSmall(facts *diagnose.Facts, u *scheduling.Unschedulable, report *Report) []diagnose.Finding {
	short := report.Refusal.Insufficient
	if len(short) == 0 || !selectsNoNode(u) {
		return nil
	}
	return u.ExplainedBy(diagnose.Finding{
		Cause: scheduling.InsufficientResources, Subject: u.Workload, Key: short[0],
		Summary: text.Sprintf("%s needs a node from an empty node group, and the autoscaler reports that one would have too little %s.",
			u.Workload, text.List(short)),
		Evidence: []text.Text{diagnose.QuoteEvent(report.Refused)},
		Advice: []diagnose.Advice{
			{Text: "Use a larger machine type. The autoscaler sizes an empty group's node from its template, less its DaemonSets. See the groups:",
				Command: StatusCommand(facts)},
			facts.EditAdvice(u.Workload, "Or lower the pod's requests"),
		},
	})
}

// TemplateTooSmall is EmptyGroupTooSmall by Unstick's own arithmetic. node is what the empty group would add, less its DaemonSets.
func TemplateTooSmall(facts *diagnose.Facts, u *scheduling.Unschedulable, group string, node *corev1.Node) []diagnose.Finding {
	obstacles := u.Info.Obstacles(node)
	if !obstacles.Has(fit.TooSmall) || obstacles&^(fit.TooSmall|fit.NoRoom) != 0 || !selectsNoNode(u) {
		return nil
	}
	return u.ExplainedBy(diagnose.Finding{
		Cause: scheduling.InsufficientResources, Subject: u.Workload, Key: string(u.Info.Shortfalls(node)[0].Resource),
		Summary: text.Sprintf("%s would not fit a new node of the empty node group %s: after DaemonSets, %s.",
			u.Workload, group, scheduling.DescribeObstacles(u.Info, node)),
		Advice: []diagnose.Advice{
			{Text: "Add a node group like it with a larger machine type. A higher maximum would not help."},
			facts.EditAdvice(u.Workload, "Or lower the pod's requests"),
		},
	})
}

// selectsNoNode reports whether the cluster has nodes, and the pods' selector or tolerations rule out every worker.
func selectsNoNode(u *scheduling.Unschedulable) bool {
	return len(u.Nodes) > 0 && len(u.Nodes.Without(fit.Selector|fit.Taint).Lacking(fit.ControlPlane)) == 0
}
