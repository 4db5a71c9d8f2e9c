package control

import (
	"iter"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Detector finds the webhooks and APIServices that are down while nothing in the cluster waits for them: a refusal of kubectl
// or Helm leaves no trace. It goes after the detectors that hand over to this package.
type Detector struct{}

var registrations = []*state.Kind{state.MutatingWebhooks, state.ValidatingWebhooks, state.APIServices}

var kinds = diagnose.Kinds{
	Targets:  []diagnose.Target{{Kind: state.MutatingWebhooks}, {Kind: state.ValidatingWebhooks}, {Kind: state.APIServices}},
	Prefetch: registrations,
	OnDemand: []*state.Kind{state.Services, state.EndpointSlices, state.Namespaces, state.Nodes, state.Events, state.SchedulerLease},
}

// Kinds implements [diagnose.Detector].
func (Detector) Kinds() diagnose.Kinds { return kinds }

// Causes implements [diagnose.Detector].
func (Detector) Causes() []diagnose.CauseInfo { return causes }

// Detect yields nothing within one namespace, whose people may not read these kinds.
func (Detector) Detect(facts *diagnose.Facts) iter.Seq[diagnose.Symptom] {
	return func(yield func(diagnose.Symptom) bool) {
		target := facts.Scope.Target
		var objects []state.Ref
		switch {
		case slices.ContainsFunc(registrations, target.Is):
			objects = []state.Ref{target}
		case facts.Scope.Namespace == "":
			objects = configurationsOf(hooksOf(facts))
			for _, api := range unavailableAPIs(facts) {
				objects = append(objects, state.APIServices.RefTo(api))
			}
		}
		for _, object := range objects {
			if !yield(diagnose.Symptom{Object: object, Workload: object, Fallback: true}) {
				return
			}
		}
	}
}

// Explain implements [diagnose.Detector].
func (Detector) Explain(facts *diagnose.Facts, object state.Ref) (findings []diagnose.Finding) {
	if object.Is(state.APIServices) && facts.Has(state.APIServices) {
		if api := facts.Cluster.APIServices.Named(object.Name); api != nil && isDown(api) {
			return []diagnose.Finding{explainAPI(facts, api)}
		}
	}
	var explained []state.ServicePort
	for _, h := range failClosedHooksIn(facts, object) {
		if !slices.Contains(explained, h.Service) && h.fault(facts) != "" && h.inUse(facts) {
			explained, findings = append(explained, h.Service), append(findings, h.explain(facts))
		}
	}
	return findings
}

// failClosedHooksIn returns a configuration's webhooks that fail closed.
func failClosedHooksIn(facts *diagnose.Facts, object state.Ref) []hook {
	if !object.Is(state.MutatingWebhooks) && !object.Is(state.ValidatingWebhooks) {
		return nil
	}
	return hooksWhere(hooksOf(facts), func(h hook) bool { return h.configuration.Ref == object && !h.FailsOpen })
}

// Status implements [diagnose.Detector].
func (Detector) Status(facts *diagnose.Facts, object state.Ref, earlier *diagnose.Blocked) diagnose.Status {
	i := slices.IndexFunc(registrations, object.Is)
	switch {
	case i < 0:
		return diagnose.Status{}
	case !facts.Has(registrations[i]):
		return diagnose.Status{Health: diagnose.HealthUnknown}
	case !registrations[i].Has(facts.Cluster, state.Key{Name: object.Name}):
		return diagnose.Status{Health: diagnose.Gone}
	case !object.Is(state.APIServices):
		return statusOfWebhooks(facts, failClosedHooksIn(facts, object), earlier)
	case availability(facts.Cluster.APIServices.Named(object.Name)).Status == metav1.ConditionTrue:
		return diagnose.Status{Health: diagnose.Healthy, Summary: "is healthy: available"}
	}
	return diagnose.Status{Health: diagnose.Unhealthy, Summary: "is not available"}
}

// statusOfWebhooks cannot call a webhook. It claims only that the faults which objects show are absent, which ends an earlier finding.
func statusOfWebhooks(facts *diagnose.Facts, closed []hook, earlier *diagnose.Blocked) diagnose.Status {
	for _, h := range closed {
		b, fault := backendOf(facts, h.Service), h.fault(facts)
		switch {
		case fault != "" && earlier != nil && !h.inUse(facts):
		case fault != "":
			return diagnose.Status{
				Health:  diagnose.Unhealthy,
				Summary: text.Sprintf("has webhook %s down: %s", h.Name, outageOf(facts, b, message.CertificateExpired).describe()),
			}
		case !b.counted && (earlier == nil || h.Service.Name != ""):
			return diagnose.Status{Health: diagnose.HealthUnknown, Summary: text.Sprintf("has webhook %s, whose server Unstick cannot see", h.Name)}
		}
	}
	if len(closed) == 0 {
		return diagnose.Status{Health: diagnose.Healthy, Summary: "blocks nothing: its webhooks let requests through when they are down"}
	}
	return diagnose.Status{Health: diagnose.Healthy, Summary: "has ready endpoints behind its webhooks, and no refusal on record"}
}
