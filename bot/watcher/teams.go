package watcher

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
)

// share is the part of an incident that takes one route.
type share struct {
	route     string
	workloads []state.Ref
	seen      observation
}

// sharesOf splits what was seen of an incident's workloads by route. It returns nil unless they take several.
func (s *step) sharesOf(incident *v1alpha1.Incident, seen observation) []share {
	var shares []share
	workloads := trackedWorkloads(incident)
	if seen.current != nil {
		// These have not alerted, and have not recovered either.
		workloads = slices.DeleteFunc(workloads, sets.New(seen.current.Workloads...).Has)
	}
	for _, workload := range workloads {
		route := s.routeOf(incident, workload)
		i := slices.IndexFunc(shares, func(other share) bool { return other.route == route })
		if i < 0 {
			i, shares = len(shares), append(shares, share{route: route})
		}
		shares[i].workloads = append(shares[i].workloads, workload)
	}
	if len(shares) < 2 {
		return nil
	}
	for i := range shares {
		shares[i].seen = seen.of(shares[i].workloads)
	}
	return shares
}

// routeOf goes by the incident's own alerts and routings where it can, which outlast the workload, its namespace and their labels.
func (s *step) routeOf(incident *v1alpha1.Incident, workload state.Ref) string {
	status := &incident.Status
	var inNamespace []string
	for _, routing := range status.Routings {
		if slices.Contains(routing.Namespaces, workload.Namespace) {
			inNamespace = append(inNamespace, routing.Route)
		}
	}
	// Routes that go by labels may share a namespace.
	for _, alert := range status.Alerts {
		byLabels := len(s.routes.Named(alert.Route).Labels) > 0
		if byLabels && hasWorkload(alert, workload) {
			return alert.Route
		}
		if byLabels && len(inNamespace) > 1 {
			inNamespace = slices.DeleteFunc(inNamespace, func(route string) bool { return route == alert.Route })
		}
	}
	if len(inNamespace) > 0 {
		return s.routes.Named(inNamespace[0]).Name
	}
	return s.routes.For(notify.PlaceIn(s.cluster, incident.Spec.Cluster, workload.Namespace), diagnose.Cause(incident.Spec.Cause)).Name
}

// routeAgain brings back the routes that the incident left when its cause stopped blocking their workloads, since those are not ready.
func (s *step) routeAgain(incident *v1alpha1.Incident, workloads []state.Ref) {
	status := &incident.Status
	for _, workload := range workloads {
		route := s.routeOf(incident, workload)
		if takes(incident, route) {
			continue
		}
		p := &part{route: s.routes.Named(route), namespaces: []string{workload.Namespace}, blocked: 1}
		status.Routings = append(status.Routings, p.routing())
		if alert := status.AlertOf(route); alert != nil {
			alert.LeftAt, alert.EndedAt = nil, nil
		} else {
			status.Alerts = append(status.Alerts, v1alpha1.Alert{Route: route, OpenedAt: *incidents.Stamp(s.at), Told: s.toldOf(p, nil)})
		}
	}
}

// of returns what was seen of some of the workloads of an incident whose cause has gone.
func (o observation) of(workloads []state.Ref) observation {
	own, namespaces := sets.New(workloads...), sets.New[string]()
	for _, workload := range workloads {
		namespaces.Insert(workload.Namespace)
	}
	part := observation{recovery: o.recovery.Of(own.Has)}
	if own.HasAny(o.blockedElsewhere...) {
		part.blockedBy = o.blockedBy
	}
	if o.waiting != nil && own.HasAny(o.waiting.Workloads...) {
		if worded, found := o.waiting.WordedFor(namespaces.Has); found {
			part.waiting = &worded
		}
	}
	return part
}
