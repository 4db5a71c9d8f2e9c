package nodepool

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/k8s/state/custom"
)

// allowedOf returns those of the zones that the class has a subnet in, and that the pool and the further requirements allow.
func (m *matcher) allowedOf(zones []string, further []Requirement) []string {
	if len(zones) == 0 {
		return nil
	}
	within := Requirement{Key: corev1.LabelTopologyZone, Operator: corev1.NodeSelectorOpIn, Values: zones}
	return m.values(within.Key, nil, append(slices.Clip(further), within))
}

// isOffered is also true where the type's zones are not known.
func (m *matcher) isOffered(t *cloud.AWSInstanceType, met []Requirement) bool {
	return len(t.Zones) == 0 || len(m.allowedOf(t.Zones, met)) > 0
}

// onlyReserved is the list of capacity types that confines a launch to the class's capacity reservations.
var onlyReserved = []string{"reserved"}

// ReservedOnly reports whether pool and pod allow no capacity type but reserved.
func (p *Pool) ReservedOnly(pod PodNeeds) bool {
	return slices.Equal(p.Allows(CapacityTypeLabel, pod), onlyReserved)
}

// Reservations returns those that the class can launch into. They are not known where its status was not seen.
func (p *Pool) Reservations() (active []custom.CapacityReservation, known bool) {
	if p.Class == nil || p.AutoMode() {
		return nil, false
	}
	status := &p.Class.Status
	for _, reservation := range status.CapacityReservations {
		if reservation.State != "expiring" {
			active = append(active, reservation)
		}
	}
	return active, len(status.Subnets)+len(status.CapacityReservations) > 0
}

func (m *matcher) needsReservation(t *cloud.AWSInstanceType, met []Requirement) bool {
	return m.knowsReservations && slices.Equal(m.values(CapacityTypeLabel, t, met), onlyReserved)
}

// reservedZones returns the zones in which the type has a reservation, of those that the requirements allow.
func (m *matcher) reservedZones(t *cloud.AWSInstanceType, met []Requirement) []string {
	var zones []string
	for _, reservation := range m.reservations {
		if reservation.InstanceType == t.Name {
			zones = append(zones, reservation.Zone)
		}
	}
	slices.Sort(zones)
	return m.allowedOf(slices.Compact(zones), met)
}

func (m *matcher) lacksReservation(t *cloud.AWSInstanceType, met []Requirement) bool {
	return m.needsReservation(t, met) && len(m.reservedZones(t, met)) == 0
}
