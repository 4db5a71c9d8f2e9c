package notify

import (
	"slices"

	"github.com/unstick-bot/unstick/bot/notify/redact"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
)

// View is an incident prepared for showing. What it points to must not be changed.
type View struct {
	Incident *v1alpha1.Incident
	// Offers are the fixes and undos to show. One that is barred gets no button.
	Offers []v1alpha1.Offer
	// Audiences are those to whom the incident is routed. Each is shown only what For leaves. A Delivery has only its own.
	Audiences []Audience

	router Router
}

// View returns the whole incident, with nothing hidden yet.
func (r Router) View(incident *v1alpha1.Incident, offers []v1alpha1.Offer) View {
	return View{Incident: incident, Offers: offers, Audiences: r.Routes.Audiences(incident), router: r}
}

// At returns the audience of a destination, which several routes may share, and whether the incident is routed there.
func (v View) At(destination v1alpha1.Destination) (audience Audience, routed bool) {
	for _, each := range v.Audiences {
		if !each.Reaches(destination) {
			continue
		}
		if !routed {
			audience.Route, routed = each.Route, true
		}
		audience.Namespaces = append(audience.Namespaces, each.Namespaces...)
	}
	return audience, routed
}

// For returns the view as one audience may see it: without other teams' objects.
// An offer that is left keeps its whole plan, and so its hash.
func (v View) For(audience Audience) View {
	if len(v.router.Routes) < 2 {
		return v
	}
	return v.redacted(v.router.visibility(audience.Route.sameTeam), audience.Namespaces)
}

// Seen returns the view as a person or a channel may see it, and whether they may at all.
func (v View) Seen(visibility Visibility) (View, bool) {
	diagnosis := &v.Incident.Spec
	inCluster := visibility.In(diagnosis.Cluster)
	routed := slices.ContainsFunc(v.Audiences, func(audience Audience) bool { return visibility.routes.Has(audience.Route.Name) })
	if !routed && !slices.ContainsFunc(diagnosis.Workloads, func(ref state.Ref) bool { return v.shows(inCluster, ref.Namespace) }) {
		return View{}, false
	}
	seen := v.redacted(visibility, nil)
	if routed && !visibility.Whole() {
		seen = seen.narrowedTo(slices.DeleteFunc(slices.Clone(v.Audiences), func(audience Audience) bool {
			return !visibility.routes.Has(audience.Route.Name)
		}))
	}
	return seen, true
}

// narrowedTo leaves only what belongs to some audiences: their alerts, their severity, their entries and their tickets.
func (v View) narrowedTo(audiences []Audience) View {
	foreign := func(route string) bool {
		return route != "" && !slices.ContainsFunc(audiences, func(audience Audience) bool {
			return audience.Route.Name == route || audience.Alert.Route == route
		})
	}
	narrowed := *v.Incident
	status := &narrowed.Status
	status.Alerts = nil
	sharesTicket := false
	for _, audience := range audiences {
		status.Alerts, sharesTicket = append(status.Alerts, audience.Alert), sharesTicket || audience.Alert.SharesTicket
	}
	status.Timeline = slices.DeleteFunc(slices.Clone(status.Timeline), func(entry v1alpha1.Entry) bool { return foreign(entry.Route) })
	status.Deliveries = slices.DeleteFunc(slices.Clone(status.Deliveries), func(record v1alpha1.DeliveryRecord) bool {
		shared := sharesTicket && record.Kind == v1alpha1.KindTickets
		return foreign(record.Route()) && !shared
	})
	narrowed.Spec.Severity = status.CombinedAlert().Severity
	v.Incident, v.Audiences = &narrowed, audiences
	return v
}

// shows goes by the incident's own routing where it can, which outlasts the namespace and its labels.
func (v View) shows(visibility ClusterVisibility, namespace string) bool {
	routed := false
	for _, audience := range v.Audiences {
		if slices.Contains(audience.Namespaces, namespace) {
			if routed = true; visibility.routes.Has(audience.Route.Name) {
				return true
			}
		}
	}
	if routed {
		return visibility.Owns(namespace)
	}
	return visibility.Sees(namespace, diagnose.Cause(v.Incident.Spec.Cause))
}

func (v View) redacted(visibility Visibility, granted []string) View {
	if visibility.Whole() {
		return v
	}
	inCluster, whole := visibility.In(v.Incident.Spec.Cluster), v
	r := inCluster.Redactor(&v.Incident.Spec, func(namespace string) bool {
		return slices.Contains(granted, namespace) || whole.shows(inCluster, namespace)
	})
	r.AlsoBlocked(v.Incident.Status.Routings)
	v.Incident = v.Incident.DeepCopy()
	routes := visibility.routes.Clone()
	for _, audience := range v.Audiences {
		if slices.ContainsFunc(audience.Namespaces, r.Sees) {
			routes.Insert(audience.Route.Name)
		}
	}
	narrowRecovery(&v.Incident.Status, routes, v.Audiences)
	r.Diagnosis(&v.Incident.Spec)
	r.Progress(&v.Incident.Status)
	v.Offers = r.WithoutHiddenUndos(r.Offers(v.Offers), whole.Incident.Status.Receipts)
	return v
}

// Redactor hides the namespaces of a diagnosis that sees does not accept.
func (v ClusterVisibility) Redactor(diagnosis *v1alpha1.Diagnosis, sees func(namespace string) bool) *redact.Redactor {
	return redact.New(diagnosis, sees, v.MayExist)
}
