package eviction

import "k8s.io/apimachinery/pkg/util/intstr"

// Needed returns how many healthy pods the budget would ask for, out of so many replicas.
// The disruption controller rounds a percentage up, whichever field has it.
func (b *Budget) Needed(replicas int32) int32 {
	scaled := func(value *intstr.IntOrString) int32 {
		// The API server has validated the value.
		count, _ := intstr.GetScaledValueFromIntOrPercent(value, int(replicas), true)
		return int32(count)
	}
	switch {
	case b.Spec.MaxUnavailable != nil:
		return max(0, replicas-scaled(b.Spec.MaxUnavailable))
	case b.Spec.MinAvailable != nil:
		return scaled(b.Spec.MinAvailable)
	}
	return b.Status.DesiredHealthy
}

// Allows returns how many evictions the budget would allow, with so many of the replicas healthy.
func (b *Budget) Allows(healthy, replicas int32) int32 { return max(0, healthy-b.Needed(replicas)) }

// After returns the budget as the disruption controller would have it with so many more healthy pods, or fewer.
// Each pod that goes is replaced, so it needs as many as before.
func (b *Budget) After(moreHealthy int32) *Budget {
	pdb := *b.PodDisruptionBudget
	if refusal := b.Refusal(); refusal == "" || refusal == NoneToSpare {
		pdb.Status.CurrentHealthy += moreHealthy
		pdb.Status.DisruptionsAllowed = max(0, pdb.Status.CurrentHealthy-pdb.Status.DesiredHealthy)
	}
	return &Budget{&pdb, b.selector}
}

// MaxReplicasAdded bounds the search of ReplicasToAdd.
const MaxReplicasAdded = 10

// ReplicasToAdd returns how many more healthy replicas would let one pod go.
// It reports false where no reasonable number would, as under maxUnavailable 0 or minAvailable 100%.
func (b *Budget) ReplicasToAdd(healthy, replicas int32) (more int32, helps bool) {
	for more = range int32(MaxReplicasAdded + 1) {
		if b.Allows(healthy+more, replicas+more) > 0 {
			return more, true
		}
	}
	return 0, false
}

// Setting gives the spec as in "minAvailable 1", or "" if it has neither field.
func (b *Budget) Setting() string {
	switch {
	case b.Spec.MaxUnavailable != nil:
		return "maxUnavailable " + b.Spec.MaxUnavailable.String()
	case b.Spec.MinAvailable != nil:
		return "minAvailable " + b.Spec.MinAvailable.String()
	}
	return ""
}
