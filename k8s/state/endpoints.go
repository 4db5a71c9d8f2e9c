package state

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/utils/ptr"
)

// EndpointSlice is the compact record of some of a Service's endpoints.
type EndpointSlice struct {
	// Service is in the slice's own namespace.
	Service string
	// Ports are those of the Service's ports that these endpoints have. A named target port that the pods lack is left out.
	Ports     []EndpointPort
	Endpoints []Endpoint
	// Changed is when a pod or the Service last changed the slice, or zero if the slice does not say.
	Changed time.Time
}

// EndpointPort is the port on the pods behind one of a Service's ports.
type EndpointPort struct {
	// Name is that of the Service's port.
	Name     string
	Protocol corev1.Protocol
	Port     int32
}

// Endpoint is one backend of a Service.
type Endpoint struct {
	// Pod is "" for a backend that is no pod, as in a slice that a person wrote.
	Pod                string
	Ready, Terminating bool
}

func compactEndpointSlice(_ *Cluster, slice *discoveryv1.EndpointSlice) (*EndpointSlice, bool) {
	record := &EndpointSlice{Service: slice.Labels[discoveryv1.LabelServiceName], Endpoints: make([]Endpoint, len(slice.Endpoints))}
	if changed, err := time.Parse(time.RFC3339Nano, slice.Annotations[corev1.EndpointsLastChangeTriggerTime]); err == nil {
		record.Changed = changed
	}
	for _, port := range slice.Ports {
		record.Ports = append(record.Ports, EndpointPort{
			Name: ptr.Deref(port.Name, ""), Protocol: ptr.Deref(port.Protocol, corev1.ProtocolTCP), Port: ptr.Deref(port.Port, 0),
		})
	}
	for i := range slice.Endpoints {
		endpoint := &slice.Endpoints[i]
		// The API says to read an unset condition as ready.
		record.Endpoints[i] = Endpoint{Ready: ptr.Deref(endpoint.Conditions.Ready, true), Terminating: ptr.Deref(endpoint.Conditions.Terminating, false)}
		if target := endpoint.TargetRef; target != nil && target.Kind == "Pod" {
			record.Endpoints[i].Pod = target.Name
		}
	}
	return record, true
}

// Backends are the endpoints of one Service, over all its slices.
type Backends struct {
	// Ready and Unready hold each pod once, though it is in a slice for each address family.
	Ready, Unready []Endpoint
	// Ports are those that at least one endpoint has.
	Ports []EndpointPort
	// Changed is the latest of the slices' times.
	Changed time.Time
}

// BackendsOf gathers a Service's endpoints from the slices of its namespace.
func BackendsOf(service string, inNamespace []*EndpointSlice) Backends {
	var backends Backends
	seen := map[string]bool{}
	for _, slice := range inNamespace {
		if slice.Service != service {
			continue
		}
		if slice.Changed.After(backends.Changed) {
			backends.Changed = slice.Changed
		}
		for _, port := range slice.Ports {
			if len(slice.Endpoints) > 0 && !slices.Contains(backends.Ports, port) {
				backends.Ports = append(backends.Ports, port)
			}
		}
		for _, endpoint := range slice.Endpoints {
			if endpoint.Pod != "" && seen[endpoint.Pod] {
				continue
			}
			seen[endpoint.Pod] = true
			if endpoint.Ready {
				backends.Ready = append(backends.Ready, endpoint)
			} else {
				backends.Unready = append(backends.Unready, endpoint)
			}
		}
	}
	return backends
}

// Count is the number of endpoints, ready or not.
func (b Backends) Count() int { return len(b.Ready) + len(b.Unready) }
