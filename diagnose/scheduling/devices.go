package scheduling

import (
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
)

// ClaimFilter keeps the nodes that can serve a pod's ResourceClaims. Where there is none, it returns why instead.
type ClaimFilter func(facts *diagnose.Facts, u *Unschedulable, nodes fit.FilterResults) (fit.FilterResults, []diagnose.Finding)

// ClaimFilters stand for the scheduler's filter on ResourceClaims. Package fit leaves it out, since it cannot tell the devices of a new node.
type ClaimFilters struct {
	// Offered keeps the nodes that have the devices, and Free those on which they are not in use.
	Offered, Free ClaimFilter
	// Capacity replaces NodeCheck's for pods that these filters block. The other rules would take any new node for one with the devices.
	Capacity []diagnose.Rule[*Unschedulable]
}

// narrow keeps every node for a pod that claims no devices.
func (filter ClaimFilter) narrow(facts *diagnose.Facts, u *Unschedulable, nodes fit.FilterResults) (fit.FilterResults, []diagnose.Finding) {
	if filter == nil || len(u.Pod.Suspect.Spec.ResourceClaims) == 0 {
		return nodes, nil
	}
	left, blockers := filter(facts, u, nodes)
	u.lacksDevices = len(blockers) > 0
	return left, blockers
}

// SchedulerSays returns the scheduler's latest message for the class, or "".
func (c *PodClass) SchedulerSays(facts *diagnose.Facts) string { return schedulerMessage(facts, c) }
