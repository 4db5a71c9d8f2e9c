package aws

import (
	"iter"
	"slices"
	"time"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/nodehealth"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// neverJoined finds that the group's latest instance has been in service for a while and still has no Node.
func (g *scalingGroup) neverJoined(
	facts *diagnose.Facts, u *scheduling.Unschedulable, activities []cloud.AWSActivity,
) (finding diagnose.Finding, failing bool) {
	i := slices.IndexFunc(activities, func(activity cloud.AWSActivity) bool { return !activity.Leaving() })
	if i < 0 {
		return finding, false
	}
	instance, _ := g.Instance(activities[i].InstanceID())
	if facts.Age(activities[i].Start) < LaunchRound || !lacksNode(facts, g.AWSGroup, instance) {
		return finding, false
	}
	finding = g.notJoined(facts, instance, activities[i].Start)
	finding.Summary = text.Sprintf("%s needs a new node. %s", u.Workload, finding.Summary)
	return finding, true
}

func lacksNode(facts *diagnose.Facts, group cloud.AWSGroup, instance cloud.AWSInstance) bool {
	if instance.State != cloud.AWSInService {
		return false
	}
	_, presence := NodeOfInstance(facts, group, instance.ID)
	return presence == NodeAbsent
}

func (g *scalingGroup) notJoined(facts *diagnose.Facts, instance cloud.AWSInstance, launched time.Time) diagnose.Finding {
	return diagnose.Finding{
		Cause: nodehealth.NotJoining, Subject: g.ref(), Key: nodehealth.JoinKey,
		Details: &autoscaler.ScaleUpDetails{Group: g.ref().Name, MachineType: instance.Type},
		Summary: text.Sprintf("Node group %s launched %s %s ago, and it has not joined the cluster.",
			g.ref().Name, instance.ID, text.Duration(facts.Age(launched))),
		Advice: []diagnose.Advice{BootLogAdvice(facts, instance.ID)},
	}
}

// JoinDetector finds the instances that are in service and have no Node, whether or not a pod waits for them.
type JoinDetector struct{}

// Kinds implements [diagnose.Detector].
func (JoinDetector) Kinds() diagnose.Kinds {
	return diagnose.Kinds{OnDemand: []*state.Kind{state.Nodes}}
}

// Causes implements [diagnose.Detector].
func (JoinDetector) Causes() []diagnose.CauseInfo { return nil }

// Detect needs every node, since one that was not saved would look like an instance that has not joined.
func (JoinDetector) Detect(facts *diagnose.Facts) iter.Seq[diagnose.Symptom] {
	return func(yield func(diagnose.Symptom) bool) {
		if facts.Scope != (diagnose.Scope{}) || !facts.HasAll(state.Nodes) {
			return
		}
		groups, _ := Groups(facts)
		for _, group := range groups {
			for _, instance := range group.Instances {
				ref := state.Ref{Kind: state.InstanceKind, Name: instance.ID}
				if nodesByInstance(facts)[instance.ID] == nil && !yield(diagnose.Symptom{Object: ref, Workload: ref, Fallback: true}) {
					return
				}
			}
		}
	}
}

// Explain goes by the launch's activity. Without one the instance is old, and its Node may have been deleted on purpose.
func (JoinDetector) Explain(facts *diagnose.Facts, object state.Ref) []diagnose.Finding {
	group, instance, nodeless := withoutNode(facts, object)
	if !nodeless {
		return nil
	}
	activities, _ := Activities(facts, group.Name)
	i := slices.IndexFunc(activities, func(activity cloud.AWSActivity) bool { return activity.InstanceID() == instance.ID })
	if i < 0 || activities[i].Leaving() || facts.Age(activities[i].Start) < diagnose.NodeStartTime || facts.Age(activities[i].Start) > recentLaunch {
		return nil
	}
	finding := group.notJoined(facts, instance, activities[i].Start)
	finding.Since = activities[i].Start
	return []diagnose.Finding{finding}
}

// recentLaunch is how long after its launch an instance without a Node is taken never to have had one.
const recentLaunch = 24 * time.Hour

func withoutNode(facts *diagnose.Facts, object state.Ref) (g *scalingGroup, instance cloud.AWSInstance, nodeless bool) {
	if object.Kind != state.InstanceKind {
		return nil, instance, false
	}
	groups, _ := Groups(facts)
	for _, group := range groups {
		if instance, member := group.Instance(object.Name); member {
			g = &scalingGroup{AWSGroup: group, members: nodesOfGroup(facts, group)}
			// A group can carry the cluster's tag and run something else, such as a bastion.
			runsNodes := len(g.members) > 0 || group.NodeGroup() != ""
			return g, instance, runsNodes && lacksNode(facts, group, instance)
		}
	}
	return nil, instance, false
}

// Status denies that an instance in service is healthy while it has no Node.
func (JoinDetector) Status(facts *diagnose.Facts, object state.Ref, _ *diagnose.Blocked) diagnose.Status {
	if _, _, nodeless := withoutNode(facts, object); nodeless {
		return diagnose.Status{Health: diagnose.Unhealthy, Summary: "is in service and has not joined the cluster"}
	}
	return diagnose.Status{}
}
