package scrub

import policyv1 "k8s.io/api/policy/v1"

// DisruptionBudget keeps the spec, the status, and the generation that the eviction API compares with the status.
func DisruptionBudget(pdb *policyv1.PodDisruptionBudget) *policyv1.PodDisruptionBudget {
	spec := pdb.Spec
	scrubbed := &policyv1.PodDisruptionBudget{ObjectMeta: FixableMeta(&pdb.ObjectMeta), Status: pdb.Status, Spec: policyv1.PodDisruptionBudgetSpec{
		Selector: spec.Selector, MinAvailable: spec.MinAvailable, MaxUnavailable: spec.MaxUnavailable,
		UnhealthyPodEvictionPolicy: spec.UnhealthyPodEvictionPolicy,
	}}
	scrubbed.Generation, scrubbed.Status.Conditions = pdb.Generation, Conditions(pdb.Status.Conditions)
	return scrubbed
}
