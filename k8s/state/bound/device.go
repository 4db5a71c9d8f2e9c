package bound

import resourcev1 "k8s.io/api/resource/v1"

func boundDeviceRequests(requests []resourcev1.DeviceRequest) {
	for _, request := range requests {
		if request.Exactly != nil {
			boundCapacity(request.Exactly.Capacity)
		}
		for _, alternative := range request.FirstAvailable {
			boundCapacity(alternative.Capacity)
		}
	}
}

func boundCapacity(capacity *resourcev1.CapacityRequirements) {
	if capacity == nil {
		return
	}
	for name, quantity := range capacity.Requests {
		if boundQuantity(&quantity) {
			capacity.Requests[name] = quantity
		}
	}
}
