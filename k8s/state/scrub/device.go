package scrub

import resourcev1 "k8s.io/api/resource/v1"

// ResourceClaim keeps what is asked for, what was allocated and for whom. A driver's own parameters and data are dropped.
func ResourceClaim(claim *resourcev1.ResourceClaim) *resourcev1.ResourceClaim {
	scrubbed := &resourcev1.ResourceClaim{ObjectMeta: MetaWithoutLabels(&claim.ObjectMeta), Spec: claimSpec(&claim.Spec)}
	scrubbed.Status.ReservedFor = claim.Status.ReservedFor
	if allocation := claim.Status.Allocation; allocation != nil {
		scrubbed.Status.Allocation = &resourcev1.AllocationResult{
			Devices: resourcev1.DeviceAllocationResult{Results: allocation.Devices.Results}, NodeSelector: allocation.NodeSelector,
		}
	}
	return scrubbed
}

// ResourceClaimTemplate keeps what its claims ask for.
func ResourceClaimTemplate(template *resourcev1.ResourceClaimTemplate) *resourcev1.ResourceClaimTemplate {
	return &resourcev1.ResourceClaimTemplate{
		ObjectMeta: MetaWithoutLabels(&template.ObjectMeta), Spec: resourcev1.ResourceClaimTemplateSpec{Spec: claimSpec(&template.Spec.Spec)},
	}
}

func claimSpec(spec *resourcev1.ResourceClaimSpec) resourcev1.ResourceClaimSpec {
	return resourcev1.ResourceClaimSpec{Devices: resourcev1.DeviceClaim{Requests: spec.Devices.Requests, Constraints: spec.Devices.Constraints}}
}

// DeviceClass keeps which devices belong to the class.
func DeviceClass(class *resourcev1.DeviceClass) *resourcev1.DeviceClass {
	return &resourcev1.DeviceClass{
		ObjectMeta: MetaWithoutLabels(&class.ObjectMeta),
		Spec:       resourcev1.DeviceClassSpec{Selectors: class.Spec.Selectors, ExtendedResourceName: class.Spec.ExtendedResourceName},
	}
}

// ResourceSlice keeps the spec, since a selector may read any attribute of a device.
func ResourceSlice(slice *resourcev1.ResourceSlice) *resourcev1.ResourceSlice {
	return &resourcev1.ResourceSlice{ObjectMeta: MetaWithoutLabels(&slice.ObjectMeta), Spec: slice.Spec}
}
