package gke

import (
	"slices"
	"strings"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
)

// GKE backs off from a pool that it could not create, or has removed again, without saying so:
// a refusal counts only the groups that exist. The failure event is then the only evidence.

// creationFailures returns the recent failures of pools that GKE tried to create for the pods, and the nodes that it tried.
func (o *scaleUpOptions) creationFailures(facts *diagnose.Facts) (failures []autoscaler.Failure, tried nodeList) {
	if len(o.growable) > 0 || !o.mayCreatePools() || o.limits.ClusterWide() {
		return nil, nil
	}
	if len(o.creatable) > 0 && len(o.withinLimits(facts, o.creatable)) == 0 {
		return nil, nil
	}
	failures = o.report.UnlistedFailures(func(group string) bool {
		pool, _ := o.cluster.PoolOfGroup(group)
		return pool != nil
	})
	ownAttempt := len(failures) > 0 || o.report.Attempted
	declined := o.report.Refused != nil
	if !ownAttempt && !declined && facts.Age(o.Pod.Created) < diagnose.ScheduleTime {
		// GKE has yet to look at the pods, and may choose another machine for them.
		return nil, nil
	}
	for _, failure := range o.report.NotCreated {
		machineType := message.CreatedPoolMachine(failure.Group)
		nodes := o.creatableLike(machineType)
		forThesePods := len(nodes) > 0
		switch {
		case len(o.creatable) == 0:
			// Unstick does not know every machine family.
			forThesePods = forThesePods || ownAttempt
		case machineType == "":
			// On Autopilot the pool's name has no machine type.
			forThesePods = ownAttempt || declined && !o.namesOtherMachine(facts, failure)
		}
		if forThesePods {
			failures, tried = append(failures, failure), append(tried, nodes...)
		}
	}
	return failures, tried
}

// creatableLike returns the nodes of a machine type that GKE chose, if it may have chosen it for the pods.
func (o *scaleUpOptions) creatableLike(machineType string) nodeList {
	family, _, _ := strings.Cut(machineType, "-")
	estimates := o.creatable.where(func(node Node) bool { return node.Shape.Machine.Family() == family })
	machine, known := cloud.GCEMachineFromName(machineType)
	if !known || len(estimates) == 0 && !o.creation.anyFamily {
		return estimates
	}
	shape, priority := cloud.GCENode{Machine: machine}, o.creation.priorities[0]
	if len(estimates) > 0 {
		shape.Accelerators = estimates[0].Shape.Accelerators
	}
	for _, candidate := range o.creation.priorities {
		if candidate.MachineFamily == family || candidate.MachineType == machineType {
			priority = candidate
			break
		}
	}
	return o.creation.inZones(o.cluster, priority, shape, o.Info)
}

// namesOtherMachine reports whether the failure is over a quota that none of the pods' nodes would draw on.
func (o *scaleUpOptions) namesOtherMachine(facts *diagnose.Facts, failure autoscaler.Failure) bool {
	said, named := message.ParseCloudQuota(failure.Evidence.String())
	return named && !slices.ContainsFunc(o.creatable, func(node Node) bool {
		return slices.ContainsFunc(nodeQuotas(facts, node, said.Metric), func(use *QuotaDetails) bool { return use.Metric == said.Metric })
	})
}

// creationFailedUnseen uses GKE's events where the cluster's description cannot be read, for pods that no existing kind of node suits.
func (c CapacityCheck) creationFailedUnseen(facts *diagnose.Facts, u *scheduling.Unschedulable) []diagnose.Finding {
	report := autoscaler.ReportOn(facts, u.PodClass)
	if len(report.Earlier) == 0 || len(u.SuitableNodes()) > 0 || report.LimitsFor(u, nodeList{}.models()).ClusterWide() {
		return nil
	}
	failures := report.UnlistedFailures(func(group string) bool {
		listed := slices.ContainsFunc(report.Groups, func(other message.NodeGroup) bool { return autoscaler.SameGroup(other.Name, group) })
		return listed || len(u.Nodes.Having(autoscaler.MemberOf(group))) > 0
	})
	if len(failures) == 0 {
		return nil
	}
	// The pod's event gives the kind of fault, and the status event its details.
	for _, failure := range report.NotCreated {
		if len(failure.Faults) > 0 && len(autoscaler.WithFault(failures, failure.Faults[0])) > 0 && len(report.NotCreated) == 1 {
			failures = append(failures, failure)
		}
	}
	findings := c.Providers.FailedScaleUps(facts, u, failures, autoscaler.ScaleUpDetails{})
	for i := range findings {
		findings[i].Evidence = append(findings[i].Evidence, diagnose.QuoteEvent(report.Refused))
	}
	return u.ExplainedBy(findings...)
}
