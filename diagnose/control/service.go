package control

import (
	"slices"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
)

// ReportsService reports whether a webhook or an APIService that is down has a finding which leads to the Service.
// Within one namespace none has, since they are not read there.
func ReportsService(facts *diagnose.Facts, service state.Ref) bool {
	if facts.Scope.Namespace != "" {
		return false
	}
	address := state.ServicePort{Namespace: service.Namespace, Name: service.Name}
	calls := func(h hook) bool {
		return sameService(h.Service, address) && !h.FailsOpen && h.fault(facts) != "" && h.inUse(facts)
	}
	serves := func(api *state.APIService) bool { return sameService(*api.Spec.Service, address) }
	return slices.ContainsFunc(hooksOf(facts), calls) || slices.ContainsFunc(unavailableAPIs(facts), serves)
}
