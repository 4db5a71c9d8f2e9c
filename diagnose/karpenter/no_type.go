package karpenter

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
)

// tooFewTypes explains a pool whose minValues asks for more variety than the types that fit the pod have.
func tooFewTypes(facts *diagnose.Facts, u *scheduling.Unschedulable, t *poolTrial) diagnose.Finding {
	finding := diagnose.Finding{
		Cause: NoPool, Key: "types", Details: t.typeRequirements(),
		Summary: text.Sprintf("Karpenter reports that fewer types suit %s than the minValues of %s ask for.", u.Workload, t.Ref()),
		Advice:  []diagnose.Advice{{Text: "Lower minValues, or allow more types:", Command: facts.KubectlOn("edit", t.Ref())}},
	}
	if scarce := t.TooFewFit; scarce != nil && t.exhaustive {
		finding.Summary = text.Sprintf("%s has minValues %d for %s, and the types that fit %s have only %d.",
			t.Ref(), scarce.MinValues, scarce.Key, u.Workload, len(scarce.Values))
		if len(scarce.Values) > 0 {
			finding.Evidence = []text.Text{text.Sprintf("They have %s.", text.List(scarce.Values))}
		}
	}
	return finding
}

// daemonHoldsPort explains a pool on whose nodes a DaemonSet would take the pod's host port. It has the id that the scheduler's
// rules give a taken port.
func daemonHoldsPort(facts *diagnose.Facts, u *scheduling.Unschedulable, t *poolTrial) diagnose.Finding {
	clash := t.PortClash
	port := fmt.Sprintf("%d/%s", clash.Port.Port, clash.Port.Protocol)
	return diagnose.Finding{
		Cause: scheduling.HostPort, Subject: u.Workload, Key: port,
		Details: &scheduling.PortDetails{Port: clash.Port.Port, Protocol: clash.Port.Protocol, HeldBy: clash.Holder},
		Summary: text.Sprintf("%s needs host port %s, which %s would hold on any new node of %s.", u.Workload, port, clash.Holder, t.Ref()),
		Advice: []diagnose.Advice{
			facts.EditAdvice(u.Workload, "Use another host port, or a Service in its place"),
			{Text: "Or keep the DaemonSet off the pool's nodes. See it:", Command: facts.KubectlOn("get", clash.Holder, "-o", "wide")},
		},
	}
}

// noReservation explains a pool that may launch only reserved capacity, and has no reservation that suits the pod.
func noReservation(facts *diagnose.Facts, u *scheduling.Unschedulable, t *poolTrial) diagnose.Finding {
	finding := diagnose.Finding{
		Cause: NoPool, Key: "types", Details: t.typeRequirements(),
		Summary: text.Sprintf("%s may launch only reserved capacity for %s, and its %s has no capacity reservation that suits.",
			t.Ref(), u.Workload, t.ClassRef()),
		Advice: []diagnose.Advice{
			{Text: "Check that its capacityReservationSelectorTerms select an active reservation, of a type and in a zone that the pod can use:",
				Command: facts.KubectlOn("describe", t.ClassRef())},
			{Text: text.Sprintf("Or allow on-demand as %s too, which is billed on top of any reservation:", nodepool.CapacityTypeLabel),
				Command: facts.KubectlOn("edit", t.Ref())},
		},
	}
	reservations, _ := t.Reservations()
	for _, reservation := range reservations {
		finding.Evidence = append(finding.Evidence, text.Sprintf("It has one for %s in %s.", reservation.InstanceType, reservation.Zone))
	}
	finding.Evidence = diagnose.FirstQuotes(finding.Evidence)
	return finding
}

// maxTypesNamed is how many instance types a sentence lists.
const maxTypesNamed = 3

// typesNotOffered explains a pool with types that fit, none of which Karpenter can get where the pod must run.
func typesNotOffered(facts *diagnose.Facts, u *scheduling.Unschedulable, t *poolTrial) diagnose.Finding {
	launches := slices.Concat(t.Affordable, t.NotOffered)
	var names []string
	for _, launch := range launches[:min(len(launches), maxTypesNamed)] {
		names = append(names, launch.Type.Name)
	}
	where := ""
	if more := len(launches) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	if zones := t.zonesTried(); len(zones) > 0 {
		where = " in " + text.List(zones)
	}
	finding := diagnose.Finding{
		Cause: NoPool, Key: "types", Details: t.typeRequirements(),
		Summary: text.Sprintf("%s allows %s, which would fit %s, but Karpenter finds no offering%s.", t.Ref(), text.List(names), u.Workload, where),
		Advice: []diagnose.Advice{
			{Text: "EC2 does not offer every type in every zone, or as Spot. Allow another type, zone or capacity type:",
				Command: facts.KubectlOn("edit", t.Ref())},
			{Text: "Karpenter says the same for three minutes after EC2 has refused a launch. Look for a refusal:", Command: showLaunchErrors(facts)},
		},
	}
	if len(t.Affordable) == 0 {
		finding.Summary = text.Sprintf("%s allows %s, which would fit %s, but which EC2 does not offer%s.",
			t.Ref(), text.List(names), u.Workload, cmp.Or(where, " where the pod may run"))
		finding.Evidence = []text.Text{text.Sprintf("EC2 offers %s in %s.", names[0], text.List(launches[0].Type.Zones))}
		finding.Advice = []diagnose.Advice{{Text: "Allow another type or zone:", Command: facts.KubectlOn("edit", t.Ref())}}
	} else if t.ReservedOnly(t.needs) {
		finding.Advice[0] = diagnose.Advice{
			Text:    "Only reserved capacity may be launched for it. Check that the class has a reservation with an instance free:",
			Command: facts.KubectlOn("describe", t.ClassRef()),
		}
	}
	return finding
}

// zonesTried prefers Karpenter's own list, which topology rules have narrowed too.
func (t *poolTrial) zonesTried() []string {
	if zones := t.reported.Tried[corev1.LabelTopologyZone]; len(zones) > 0 {
		return zones
	}
	return t.Allows(corev1.LabelTopologyZone, t.needs)
}

// typeRequirements returns details that list the pool's requirements on the instance type.
func (t *poolTrial) typeRequirements() *PoolDetails {
	details := &PoolDetails{NodePool: t.Name}
	for _, requirement := range t.Requirements() {
		if nodepool.DescribesType(requirement.Key) || requirement.Key == corev1.LabelArchStable || !t.OnEC2() {
			details.Requirements = append(details.Requirements, scheduling.DescribeRequirement(requirement))
		}
	}
	return details
}
