package control

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// APIServicesDown returns a finding for each Service whose APIServices are unavailable. Groups, if given, narrow that.
//
// A group with its version, as in "metrics.k8s.io/v1beta1", is one that the API server has reported as failing.
// It gets a finding even where its APIService was not read.
func APIServicesDown(facts *diagnose.Facts, groups ...string) (findings []diagnose.Finding) {
	var explained []state.ServicePort
	for _, api := range unavailableAPIs(facts) {
		version, group, _ := strings.Cut(api.Name, ".")
		wanted := len(groups) == 0 || slices.Contains(groups, group) || slices.Contains(groups, group+"/"+version)
		if wanted && !slices.Contains(explained, *api.Spec.Service) {
			explained, findings = append(explained, *api.Spec.Service), append(findings, explainAPI(facts, api))
		}
	}
	for _, name := range groups {
		group, version, reported := strings.Cut(name, "/")
		ref := state.APIServices.Ref("", version+"."+group)
		if reported && facts.Cluster.APIServices.Named(ref.Name) == nil && !facts.HasAll(state.APIServices) {
			findings = append(findings, reportedAPI(facts, ref))
		}
	}
	return findings
}

func availability(api *state.APIService) metav1.Condition {
	return *cmp.Or(meta.FindStatusCondition(api.Status.Conditions, "Available"), &metav1.Condition{})
}

func isDown(api *state.APIService) bool {
	return api.Spec.Service != nil && availability(api).Status == metav1.ConditionFalse
}

func unavailableAPIs(facts *diagnose.Facts) []*state.APIService {
	facts.Has(state.APIServices)
	type key struct{}
	return diagnose.Memo(facts, key{}, func() []*state.APIService { return facts.Cluster.APIServices.Where(isDown) })
}

// faultOfCondition translates the Available condition of an APIService.
func faultOfCondition(available metav1.Condition) message.CallFault {
	switch available.Reason {
	case "ServiceNotFound":
		return message.ServiceMissing
	case "ServicePortError":
		return message.PortMissing
	case "EndpointsNotFound", "MissingEndpoints":
		return message.NoEndpoints
	}
	return message.ParseCallFault(available.Message)
}

const discoveryEffect = "While it is unavailable, discovery fails for every client, and no namespace can finish deleting."

// explainAPI names the first of the Service's unavailable APIServices, so that they share a finding.
func explainAPI(facts *diagnose.Facts, api *state.APIService) diagnose.Finding {
	var refs []state.Ref
	address := *api.Spec.Service
	for _, sibling := range slices.Backward(unavailableAPIs(facts)) {
		if sameService(*sibling.Spec.Service, address) {
			api, refs = sibling, slices.Insert(refs, 0, state.APIServices.RefTo(sibling))
		}
	}
	ref, available := state.APIServices.RefTo(api), availability(api)
	o := outageOf(facts, backendOf(facts, address), faultOfCondition(available))
	finding, _ := o.finding(refs)
	finding.Cause, finding.Subject, finding.Since = APIServiceDown, ref, cmp.Or(available.LastTransitionTime.Time, api.CreationTimestamp.Time)
	finding.Summary = text.Sprintf("%s has been unavailable for %s: %s.", ref, text.Duration(facts.Age(finding.Since)), o.describe())
	finding.Chain = slices.Insert(finding.Chain, 0, ref.Text())
	finding.Evidence = append(finding.Evidence, diagnose.Quote(cmp.Or(available.Reason, "Available"), available.Message), discoveryEffect)
	switch {
	case o.recovered():
		// The condition is checked every 30 seconds, so it is the truth unless the endpoints have only just come.
		finding.Summary = text.Sprintf("%s is still reported unavailable, though %s has %s.", ref, o.serverName(), text.Count(o.ready, "ready endpoint"))
		finding.Advice = []diagnose.Advice{{
			Text: "If that lasts, check that the pods have the Service's target port:", Command: facts.KubectlOn("describe", o.ref),
		}}
	case o.isOrphaned():
		finding.Advice = append([]diagnose.Advice{removeAPIs(facts, refs)}, o.repairAdvice()...)
	default:
		finding.Advice = o.repairAdvice()
	}
	if o.mayBeTransient(finding.Since) {
		return diagnose.AsWaiting(finding, text.Sprintf("%s may be starting or restarting: %s.", ref, o.describe()))
	}
	return finding
}

func removeAPIs(facts *diagnose.Facts, refs []state.Ref) diagnose.Advice {
	arguments := []string{"delete", "apiservice"}
	for _, ref := range refs {
		arguments = append(arguments, ref.Name)
	}
	return diagnose.Advice{
		Text:    "If its server was uninstalled, remove the registration. Any objects that the server stored are then never cleaned up:",
		Command: facts.Kubectl(arguments...),
	}
}

func reportedAPI(facts *diagnose.Facts, ref state.Ref) diagnose.Finding {
	return diagnose.Finding{
		Cause: APIServiceDown, Subject: ref, Details: &Details{Registrations: []state.Ref{ref}}, Chain: []text.Text{ref.Text()},
		Summary:  text.Sprintf("%s is reported not to answer.", ref),
		Evidence: []text.Text{discoveryEffect},
		Advice: []diagnose.Advice{
			{Text: "See which Service it calls and why that fails, and repair it:", Command: facts.KubectlOn("describe", ref)},
			removeAPIs(facts, []state.Ref{ref}),
		},
	}
}
