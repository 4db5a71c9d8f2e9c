// Package service finds the Services whose selector, target port or protocol misses the workload that they are evidently for.
//
// It compares Services with pod templates, which every diagnosis reads anyway. Endpoints are read only to confirm a miss.
package service

import (
	"iter"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Unbacked is the cause that this package introduces.
const Unbacked diagnose.Cause = "service-unbacked"

// Details are the details of service-unbacked.
type Details struct {
	diagnose.BaseDetails
	Fault    Fault     `json:"fault"`
	Workload state.Ref `json:"workload"`
	// Unmatched holds the keys of a selector that misses. The rest is set for a port.
	Unmatched     []string `json:"unmatched,omitempty"`
	Port          int32    `json:"port,omitempty"`
	TargetPort    string   `json:"targetPort,omitempty"`
	DeclaredPorts []string `json:"declaredPorts,omitempty"`
}

// Fault is the part of a Service that misses its workload.
type Fault string

// The faults.
const (
	WrongSelector Fault = "selector"
	WrongPort     Fault = "target-port"
	WrongProtocol Fault = "protocol"
)

// applyTime is how long a Service may be ahead of the workload that is applied with it.
const applyTime = 2 * time.Minute

// Detector finds unbacked Services, and says how any Service is doing.
type Detector struct {
	// ReportedElsewhere reports whether another finding covers the Service, as that of a dead webhook does.
	ReportedElsewhere func(*diagnose.Facts, state.Ref) bool
}

var kinds = diagnose.Kinds{
	Targets:  []diagnose.Target{{Kind: state.Services, Word: "service", Aliases: []string{"svc"}}},
	Prefetch: append([]*state.Kind{state.Services}, servingKinds...),
	OnDemand: []*state.Kind{state.EndpointSlices, state.Pods},
}

// Kinds implements [diagnose.Detector].
func (Detector) Kinds() diagnose.Kinds { return kinds }

// Causes implements [diagnose.Detector].
func (Detector) Causes() []diagnose.CauseInfo {
	return []diagnose.CauseInfo{{Cause: Unbacked, Title: "Wrong selector or port", AtLeast: diagnose.Warning}}
}

// Detect yields the Services that miss their workload, and one that a person asks about.
func (d Detector) Detect(facts *diagnose.Facts) iter.Seq[diagnose.Symptom] {
	return func(yield func(diagnose.Symptom) bool) {
		facts.HasIn(facts.Scope.Namespace, state.Services)
		inScope := func(service *corev1.Service) bool {
			return facts.Scope.Covers(service.Namespace) && selectsPods(service)
		}
		for _, service := range facts.Cluster.Services.Where(inScope) {
			ref := state.Services.RefTo(service)
			missed := len(misses(facts, service)) > 0
			if missed && d.ReportedElsewhere != nil && d.ReportedElsewhere(facts, ref) || !missed && facts.Scope.Target != ref {
				continue
			}
			if !yield(diagnose.Symptom{Object: ref, Workload: ref, Since: service.CreationTimestamp.Time}) {
				return
			}
		}
	}
}

func selectsPods(service *corev1.Service) bool {
	return len(service.Spec.Selector) > 0 && service.Spec.Type != corev1.ServiceTypeExternalName && service.DeletionTimestamp == nil
}

// Explain returns how a Service misses its workload. A person who asks about a Service with no ready pod also gets the pods' findings.
func (Detector) Explain(facts *diagnose.Facts, object state.Ref) []diagnose.Finding {
	service := facts.Cluster.Services.Get(object.Namespace, object.Name)
	if !object.Is(state.Services) || service == nil || !selectsPods(service) {
		return nil
	}
	findings := misses(facts, service)
	if len(findings) > 0 || facts.Scope.Target != object {
		return findings
	}
	if backends, _ := facts.BackendsOf(object); len(backends.Ready) > 0 {
		return nil
	}
	for _, workload := range selectedBy(facts, service) {
		if workload.Ready == 0 {
			findings = append(findings, diagnose.Behind(text.Sprintf("%s has no ready endpoint", object), ExplainNoReadyPod(facts, workload))...)
		}
	}
	return findings
}

func misses(facts *diagnose.Facts, service *corev1.Service) []diagnose.Finding {
	if facts.Age(service.CreationTimestamp.Time) < applyTime {
		return nil
	}
	if selected := selectedBy(facts, service); len(selected) > 0 {
		if pinned := pinnedToOldRevision(facts, service, selected[0]); pinned != nil {
			return pinned
		}
		return portsMissed(facts, service, selected)
	}
	return selectorMissed(facts, service)
}

// Status calls a Service healthy once it has a ready endpoint.
func (Detector) Status(facts *diagnose.Facts, object state.Ref, _ *diagnose.Blocked) diagnose.Status {
	if !object.Is(state.Services) {
		return diagnose.Status{}
	}
	readable, service := facts.HasIn(object.Namespace, state.Services), facts.Cluster.Services.Get(object.Namespace, object.Name)
	switch {
	case service == nil && !readable:
		return diagnose.Status{Health: diagnose.HealthUnknown}
	case service == nil:
		return diagnose.Status{Health: diagnose.Gone}
	case service.DeletionTimestamp != nil:
		return diagnose.Status{Health: diagnose.Gone, Summary: "is being deleted"}
	case service.Spec.Type == corev1.ServiceTypeExternalName:
		return diagnose.Status{
			Health: diagnose.Healthy, Summary: text.Sprintf("is not stuck: it is a DNS alias for %s", service.Spec.ExternalName),
		}
	}
	if missed := misses(facts, service); selectsPods(service) && len(missed) > 0 {
		details := missed[0].Details.(*Details)
		return diagnose.Status{Health: diagnose.Unhealthy, Summary: text.Sprintf("misses %s: check its %s", details.Workload, details.Fault)}
	}
	return statusOfEndpoints(facts, service)
}

func statusOfEndpoints(facts *diagnose.Facts, service *corev1.Service) diagnose.Status {
	backends, known := facts.BackendsOf(state.Services.RefTo(service))
	ready := text.Sprintf("%d of %s ready", len(backends.Ready), text.Count(backends.Count(), "endpoint"))
	selected := selectedBy(facts, service)
	switch {
	case len(backends.Ready) > 0 && lackedPort(service, backends) != nil:
		return diagnose.Status{
			Health:  diagnose.Unhealthy,
			Summary: text.Sprintf("has no endpoint for port %d: its pods lack the target port", lackedPort(service, backends).Port),
		}
	case len(backends.Ready) > 0:
		return diagnose.Status{Health: diagnose.Healthy, Summary: "is healthy: " + ready}
	case len(service.Spec.Selector) == 0:
		return diagnose.Status{Health: diagnose.Gone, Summary: "has no selector, so Kubernetes gives it no endpoints"}
	case len(selected) > 0 && len(withReplicas(selected)) == 0:
		return diagnose.Status{Health: diagnose.Gone, Summary: text.Sprintf("has no endpoints, since %s wants no pods", selected[0].Ref)}
	case !known:
		return diagnose.Status{Health: diagnose.HealthUnknown, Summary: "has endpoints that Unstick cannot see"}
	case backends.Count() > 0:
		return diagnose.Status{Health: diagnose.Unhealthy, Summary: "has " + ready}
	case len(selected) > 0:
		return diagnose.Status{Health: diagnose.Unhealthy, Summary: text.Sprintf("has no endpoints, since %s has no running pod", selected[0].Ref)}
	}
	return diagnose.Status{
		Health:  diagnose.Unhealthy,
		Summary: text.Sprintf("has no endpoints: no running pod has the labels %s", selectorText(service.Namespace, service.Spec.Selector)),
	}
}
