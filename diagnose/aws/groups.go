package aws

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// scalingGroup is an Auto Scaling group, with what it would launch.
type scalingGroup struct {
	cloud.AWSGroup
	members []*corev1.Node
	node    NewNode
}

// ref uses the name that people know, which is also the one that the nodes give without AWS.
func (g *scalingGroup) ref() state.Ref {
	name := g.NodeGroup()
	if len(g.members) > 0 {
		name = cmp.Or(name, autoscaler.GroupOf(g.members[0]))
	}
	return autoscaler.NodeGroupRef(cmp.Or(name, g.Name))
}

// groupsFor models each of the cluster's groups: on its own nodes as the autoscaler does, or else on its tags and its type.
func groupsFor(facts *diagnose.Facts, u *scheduling.Unschedulable) (groups []*scalingGroup, known bool) {
	type key string
	described, known := Groups(facts)
	for _, description := range described {
		group := diagnose.Memo(facts, key(description.Name), func() scalingGroup { return withMembers(facts, description) })
		if len(group.members) > 0 {
			// The model has left out the members' DaemonSet pods, if those can be seen.
			facts.Has(state.Pods)
		} else {
			group.node = newNodeOfEmpty(facts, description, u)
		}
		groups = append(groups, &group)
	}
	return groups, known
}

// withMembers finds the group's nodes, and models a new one on them if there are any.
func withMembers(facts *diagnose.Facts, description cloud.AWSGroup) scalingGroup {
	group := scalingGroup{AWSGroup: description, members: nodesOfGroup(facts, description)}
	if len(group.members) > 0 {
		group.node = newNodeLike(facts, group.members)
	}
	return group
}

func nodesOfGroup(facts *diagnose.Facts, group cloud.AWSGroup) (nodes []*corev1.Node) {
	for _, instance := range group.Instances {
		if node := nodesByInstance(facts)[instance.ID]; node != nil {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// GroupCheck finds pods whose Auto Scaling groups cannot launch, or may not grow.
type GroupCheck struct {
	// ServedElsewhere reports whether something other than the groups, such as a NodePool, is meant to add the pods' nodes.
	ServedElsewhere func(*diagnose.Facts, *scheduling.Unschedulable) bool
	// Providers explain what only the autoscaler's reports show.
	Providers autoscaler.Providers
}

// takes reports whether a new node of the group would take the pods.
func (g *scalingGroup) takes(u *scheduling.Unschedulable) bool {
	return g.node.Takes(u.Info) && (len(g.members) == 0 || !scheduling.AgentHoldsPort(u.Info, g.members[0]))
}

// mayTake is like takes, but assumes that an unknown instance type has the pods' devices.
func (g *scalingGroup) mayTake(u *scheduling.Unschedulable) bool {
	if sizeKnown := len(g.members) > 0 || g.node.VCPUs > 0; sizeKnown {
		return g.takes(u)
	}
	return slices.ContainsFunc(g.node.Models, func(model *corev1.Node) bool {
		return u.Info.Obstacles(model)&^(fit.LacksDevice|fit.TooSmall|fit.NoRoom) == 0
	})
}

// GroupsRuledOut names the Auto Scaling groups of which a new node would not take the pods.
func GroupsRuledOut(facts *diagnose.Facts, u *scheduling.Unschedulable) (names []string) {
	groups, _ := groupsFor(facts, u)
	for _, group := range groups {
		if !group.mayTake(u) {
			names = append(names, group.Name)
		}
	}
	return names
}

// Explain returns nothing for a cluster that is not on AWS.
func (c GroupCheck) Explain(facts *diagnose.Facts, u *scheduling.Unschedulable) []diagnose.Finding {
	id, onAWS := Cluster(facts)
	if !onAWS || !u.NeedsNewNode() {
		return nil
	}
	report := autoscaler.ReportOn(facts, u.PodClass)
	autoscaled := report.Refused != nil || report.Attempted || len(report.Groups) > 0
	if !autoscaled && id.Name == "" {
		return nil
	}
	all, known := groupsFor(facts, u)
	if !known {
		return unseenGroupRefused(facts, u, report)
	}
	groups := slices.DeleteFunc(slices.Clone(all), func(g *scalingGroup) bool {
		return !g.takes(u) && !slices.Contains(report.Tried, g.Name)
	})
	if len(groups) == 0 {
		if tainted := c.emptyGroupsTainted(facts, u, report, all); tainted != nil {
			return tainted
		}
		return c.emptyGroupTooSmall(facts, u, all)
	}
	for _, group := range groups {
		if finding, failing := group.cannotLaunch(facts, u, report); failing {
			return u.ExplainedBy(finding)
		}
	}
	// A group with instances yet to join has room on its way, unless the autoscaler has counted those and still wants more.
	mayGrow := func(g *scalingGroup) bool {
		return g.Desired < g.maxFor(report) || len(g.members) < int(g.Desired) && report.Refusal.AtMax == 0
	}
	if slices.ContainsFunc(groups, mayGrow) || !autoscaled {
		return nil
	}
	fullest := slices.MaxFunc(groups, func(a, b *scalingGroup) int { return len(a.members) - len(b.members) })
	limits := report.LimitsFor(u, slices.Values(fullest.node.Models))
	if limits.OnNodeCount() {
		finding := c.Providers.ClusterLimitReported(facts, u, report, limits)
		finding.Evidence = append(finding.Evidence, text.Sprintf("Node group %s is at its maximum too.", fullest.ref().Name))
		return u.ExplainedBy(finding)
	}
	return u.ExplainedBy(fullest.atMax(facts, u, report, limits))
}

// emptyGroupTooSmall finds pods that select a group at zero whose instance type cannot hold them.
func (c GroupCheck) emptyGroupTooSmall(facts *diagnose.Facts, u *scheduling.Unschedulable, groups []*scalingGroup) []diagnose.Finding {
	for _, group := range groups {
		if len(group.members) > 0 || group.node.VCPUs == 0 {
			continue
		}
		findings := autoscaler.TemplateTooSmall(facts, u, group.ref().Name, BestFirst(group.node.Models, u.Info)[0])
		if findings != nil && !c.ServedElsewhere(facts, u) {
			return findings
		}
	}
	return nil
}

// maxFor returns the size at which the autoscaler stops. For a group that it is given as --nodes=MIN:MAX:NAME, it keeps to
// the flag's maximum.
func (g *scalingGroup) maxFor(report *autoscaler.Report) int32 {
	for _, status := range report.Groups {
		if status.Name == g.Name && status.Max > 0 && status.Max < int(g.Max) {
			return int32(status.Max)
		}
	}
	return g.Max
}

func (g *scalingGroup) cannotLaunch(
	facts *diagnose.Facts, u *scheduling.Unschedulable, report *autoscaler.Report,
) (finding diagnose.Finding, failing bool) {
	reported := slices.DeleteFunc(slices.Clone(report.Failures), func(failure autoscaler.Failure) bool { return failure.Group != g.Name })
	// The autoscaler lowers the desired size again after a failure.
	if len(g.members) >= int(g.Desired) && len(reported) == 0 && report.Refusal.BackingOff == 0 && !report.Attempted {
		return finding, false
	}
	if g.LaunchSuspended {
		return diagnose.Finding{
			Cause: autoscaler.ScaleUpFailed, Subject: g.ref(), Details: &autoscaler.ScaleUpDetails{Group: g.ref().Name},
			Summary: text.Sprintf("%s needs a new node, and launches are suspended in node group %s.", u.Workload, g.ref().Name),
			Advice: []diagnose.Advice{{Text: "Find out who suspended them, then resume:",
				Command: Command(facts, "autoscaling", "resume-processes", "--auto-scaling-group-name", g.Name, "--scaling-processes", "Launch")}},
		}, true
	}
	launch := RefusedLaunch{
		By: g.ref(), Types: g.KnownInstanceTypes(), Subnets: g.Subnets,
		Inspect: Command(facts, "autoscaling", "describe-scaling-activities", "--auto-scaling-group-name", g.Name, "--max-items", "5"),
	}
	if g.node.VCPUs > 0 {
		launch.Node = &g.node
	}
	activities, known := Activities(facts, g.Name)
	launch.Errors, launch.fromAWS = failedLaunches(facts, activities), known
	if !known {
		launch.Errors = autoscaler.QuoteFailures(slices.DeleteFunc(reported, func(failure autoscaler.Failure) bool {
			return len(failure.Faults) == 0
		}))
	}
	switch {
	case len(launch.Errors) > 0:
		return launch.Explain(facts, u), true
	case report.Attempted:
		return g.neverJoined(facts, u, activities)
	}
	return finding, false
}

// failedLaunches quotes the recent launches that EC2 refused, back to the last one that it did not.
func failedLaunches(facts *diagnose.Facts, activities []cloud.AWSActivity) []text.Text {
	var said []text.Text
	for _, activity := range activities {
		switch {
		case !strings.HasPrefix(activity.Description, "Launching"):
		case facts.Age(activity.Start) > autoscaler.LongestBackoff, activity.Status != "Failed" &&
			activity.Status != "Cancelled", activity.Abandoned():
			return said
		default:
			said = append(said, diagnose.Quote("Scaling activity", cmp.Or(activity.Message, activity.Description)))
		}
	}
	return said
}

// unseenGroupRefused reads EC2's error from the autoscaler, so that the finding is the same one when AWS cannot be read.
func unseenGroupRefused(facts *diagnose.Facts, u *scheduling.Unschedulable, report *autoscaler.Report) []diagnose.Finding {
	suited := u.SuitableNodes()
	for _, failure := range report.Failures {
		if len(failure.Faults) == 0 {
			continue
		}
		if members := slices.Collect(suited.Having(autoscaler.MemberOf(failure.Group)).Nodes()); len(members) > 0 {
			launch := RefusedLaunch{
				By: autoscaler.NodeGroupRef(autoscaler.GroupOf(members[0])), Errors: []text.Text{failure.Evidence},
				Node: new(newNodeLike(facts, members)), Inspect: autoscaler.StatusCommand(facts),
			}
			return u.ExplainedBy(launch.Explain(facts, u))
		}
	}
	return nil
}

// GroupDetails are the details of node-group-max for an Auto Scaling group.
type GroupDetails struct {
	diagnose.BaseDetails
	Group            string `json:"group"`
	AutoScalingGroup string `json:"autoScalingGroup"`
	Managed          bool   `json:"managed"`
	MachineType      string `json:"machineType,omitempty"`
	Max              int32  `json:"max"`
	// AutoscalerMax is set where the autoscaler stops below the group's maximum.
	AutoscalerMax int32 `json:"autoscalerMax,omitempty"`

	Node NewNode `json:"-"`
	// ClusterLimited is set where a cluster-wide limit keeps another group from growing, and may do the same to this one.
	ClusterLimited bool `json:"-"`
}

func (g *scalingGroup) details(report *autoscaler.Report) *GroupDetails {
	details := &GroupDetails{
		Group: g.ref().Name, AutoScalingGroup: g.Name, Managed: g.NodeGroup() != "", MachineType: g.node.Type, Max: g.Max, Node: g.node,
	}
	if held := g.maxFor(report); held < g.Max {
		details.AutoscalerMax = held
	}
	return details
}

// RaiseAdvice sets the maximum where it takes effect.
func (g *GroupDetails) RaiseAdvice(facts *diagnose.Facts, to int64) diagnose.Advice {
	switch id, _ := Cluster(facts); {
	case g.AutoscalerMax > 0:
		return diagnose.Advice{
			Text: text.Sprintf("Raise the maximum in the autoscaler's --nodes=MIN:%d:%s. If it has no such flag, it reads the group's within a minute or two. See its status:",
				g.AutoscalerMax, g.AutoScalingGroup),
			Command: autoscaler.StatusCommand(facts),
		}
	case g.Managed:
		return diagnose.Advice{Text: "Raise the maximum through EKS, not on its Auto Scaling group, and leave the desired size to the autoscaler:",
			Command: Command(facts, "eks", "update-nodegroup-config", "--cluster-name", id.Name, "--nodegroup-name", g.Group,
				"--scaling-config", fmt.Sprint("maxSize=", to))}
	}
	return diagnose.Advice{Text: "Raise the maximum, and leave the desired size to the autoscaler:",
		Command: Command(facts, "autoscaling", "update-auto-scaling-group", "--auto-scaling-group-name", g.AutoScalingGroup,
			"--max-size", fmt.Sprint(to))}
}

func (g *scalingGroup) atMax(facts *diagnose.Facts, u *scheduling.Unschedulable, report *autoscaler.Report, limits autoscaler.Limits) diagnose.Finding {
	full := g.details(report)
	finding := diagnose.Finding{
		Cause: autoscaler.NodeGroupMax, Subject: g.ref(), Details: full,
		Evidence: []text.Text{diagnose.QuoteEvent(report.Refused)}, Advice: []diagnose.Advice{full.RaiseAdvice(facts, int64(g.Max)+1)},
		Summary: text.Sprintf("%s needs a new node, and node group %s is at its maximum of %s.",
			u.Workload, full.Group, text.Count(int(g.Max), "node")),
	}
	if full.AutoscalerMax > 0 {
		finding.Summary = text.Sprintf("%s needs a new node. The autoscaler holds node group %s at %s, though AWS allows %d: a --nodes flag overrides that.",
			u.Workload, full.Group, text.Count(int(full.AutoscalerMax), "node"), g.Max)
	}
	if full.ClusterLimited = limits.ClusterWide(); full.ClusterLimited {
		finding.Advice = append(finding.Advice, diagnose.Advice{
			Text: "Check the autoscaler's --cores-total, --memory-total and --gpu-total too: one already keeps another group from growing."})
	}
	if missing := int(g.Desired) - len(g.members); missing > 0 {
		finding.Evidence = append(finding.Evidence, text.Sprintf("Of the group's %d, %d are not nodes of the cluster.", g.Desired, missing))
	}
	return finding
}
