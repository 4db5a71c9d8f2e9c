package notify

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

// Describe returns a finding as its incident stores it: with a wording for each route that shares it, and cut to size.
func (r Router) Describe(cluster string, finding *remediate.Assessment, present incidents.Presenter) v1alpha1.Diagnosis {
	diagnosis := incidents.Describe(cluster, finding, present)
	diagnosis.Wordings = r.wordings(cluster, finding)
	incidents.FitDiagnosis(&diagnosis, incidents.MaxDiagnosisBytes)
	return diagnosis
}

// wordings returns the finding as it reads for each route's own objects, or nil unless it takes several routes.
func (r Router) wordings(cluster string, finding *remediate.Assessment) []v1alpha1.Wording {
	if len(r.Routes) < 2 {
		return nil
	}
	// A route that goes by workloads' labels may have any of the namespaces, so each then needs its own wording.
	byLabels := slices.ContainsFunc(r.Routes, func(route Route) bool { return len(route.Labels) > 0 })
	var routes []string
	namespaces := map[string]sets.Set[string]{}
	for _, namespace := range finding.Namespaces() {
		route := namespace
		if !byLabels {
			route = r.RouteOf(cluster, namespace, finding.Cause).Name
		}
		if namespaces[route] == nil {
			routes, namespaces[route] = append(routes, route), sets.New[string]()
		}
		namespaces[route].Insert(namespace)
	}
	if len(routes) < 2 {
		return nil
	}
	var wordings []v1alpha1.Wording
	for _, route := range routes {
		worded, _ := finding.WordedFor(namespaces[route].Has)
		wordings = append(wordings, incidents.WordingOf(worded))
	}
	return wordings
}
