package watcher

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate"
)

func takes(incident *v1alpha1.Incident, route string) bool {
	return slices.ContainsFunc(incident.Status.Routings, func(routing v1alpha1.Routing) bool { return routing.Route == route })
}

// joining returns the parts of a finding that are due on routes which its incident does not take yet.
func (s *step) joining(incident *v1alpha1.Incident, finding *remediate.Assessment) []*part {
	return slices.DeleteFunc(s.dueParts(finding), func(p *part) bool { return takes(incident, p.route.Name) })
}

// blocksOnlyUntold reports whether the cause has left the incident's namespaces, and goes on only where it is quiet or within its grace.
func (s *step) blocksOnlyUntold(incident *v1alpha1.Incident, finding *remediate.Assessment) bool {
	parts, routed := s.parts[finding.ID], sets.New(routedNamespaces(incident)...).Insert("")
	if slices.ContainsFunc(parts, func(p *part) bool { return takes(incident, p.route.Name) }) {
		return false
	}
	stillHere := slices.ContainsFunc(finding.Workloads, func(workload state.Ref) bool { return routed.Has(workload.Namespace) })
	return len(parts) > 0 && !stillHere && len(s.dueParts(finding)) == 0
}

// route brings the incident's routings and alerts up to date with its finding, and tells each route what is new to it.
func (s *step) route(incident *v1alpha1.Incident, finding *remediate.Assessment) {
	status, due := &incident.Status, s.dueParts(finding)
	parts := slices.DeleteFunc(slices.Clone(s.parts[finding.ID]), func(p *part) bool {
		return !takes(incident, p.route.Name) && !slices.Contains(due, p)
	})
	if len(parts) == 0 {
		// A new cause may take other routes, and an open incident must not be left with none.
		parts = s.parts[finding.ID]
	}
	s.renameAlerts(status, parts)
	status.Routings = nil
	for _, p := range parts {
		status.Routings = append(status.Routings, p.routing())
		s.updateAlert(incident, finding, p)
	}
	for i := range status.Alerts {
		if alert := &status.Alerts[i]; alert.LeftAt == nil && !takes(incident, alert.Route) {
			alert.LeftAt = incidents.Stamp(s.at)
		}
	}
}

// renameAlerts hands the alert of a route that has left the configuration to the route that now takes its workloads.
// A change of name then repeats no message or ticket, and ends no snooze.
func (s *step) renameAlerts(status *v1alpha1.Progress, parts []*part) {
	for i := range status.Alerts {
		alert := &status.Alerts[i]
		if s.routes.Has(alert.Route) {
			continue
		}
		heir := slices.IndexFunc(parts, func(p *part) bool {
			sameWorkloads := len(alert.Workloads) == 0 || slices.ContainsFunc(alert.Workloads, p.blocks)
			return sameWorkloads && status.AlertOf(p.route.Name) == nil
		})
		if heir >= 0 {
			alert.SharesTicket = alert.SharesTicket || status.TicketOf(alert.Route).IsTicketed()
			alert.Route = parts[heir].route.Name
		}
	}
}

func (p *part) blocks(workloadHash string) bool {
	_, found := p.workloads[workloadHash]
	return found
}

func (s *step) updateAlert(incident *v1alpha1.Incident, finding *remediate.Assessment, p *part) {
	status := &incident.Status
	alert := status.AlertOf(p.route.Name)
	switch {
	case alert == nil:
		status.Alerts = append(status.Alerts, v1alpha1.Alert{Route: p.route.Name})
		alert = &status.Alerts[len(status.Alerts)-1]
		s.openAlert(alert, finding, p)
		if hasCard(incident, p.route) {
			s.tell(incident, alert, v1alpha1.Entry{Reason: v1alpha1.ReasonJoined, Notify: true, Text: "This now blocks your team's workloads too."})
		}
	case alert.EndedAt != nil:
		s.reopenAlert(incident, alert, finding, p)
	default:
		if alert.LeftAt != nil {
			alert.LeftAt = nil
			s.noteFlapOf(alert)
		}
		if news := s.newsFor(alert, finding, p); news != nil {
			s.announce(incident, alert, finding, p, *news)
		}
	}
	alert.Severity, alert.Blocked, alert.Workloads = alert.Severity.Max(p.severity), p.blocked, v1alpha1.HashList(p.workloadHashes())
	if finding.Deadline != nil {
		alert.Grouping = ""
	}
}

// openAlert starts an alert afresh. Only the problem's returns are kept, and that it has a ticket under another name.
func (s *step) openAlert(alert *v1alpha1.Alert, finding *remediate.Assessment, p *part) {
	*alert = v1alpha1.Alert{Route: alert.Route, OpenedAt: *incidents.Stamp(s.at), Returns: alert.Returns, SharesTicket: alert.SharesTicket}
	alert.Told = s.toldOf(p, nil)
	if s.storms.includes(finding, p) {
		alert.Grouping = v1alpha1.GroupedInStorm
	}
}

// reopenAlert tells a route that its problem has come back. A snooze holds only if it covers all that has.
func (s *step) reopenAlert(incident *v1alpha1.Incident, alert *v1alpha1.Alert, finding *remediate.Assessment, p *part) {
	before := *alert
	s.openAlert(alert, finding, p)
	entry := v1alpha1.Entry{Reason: v1alpha1.ReasonReopened, Notify: true, Text: "Reopened: " + finding.Summary}
	if snoozeCovers(&before, p) {
		alert.Snooze, alert.Told, alert.Severity, alert.Grouping = before.Snooze, before.Told, before.Severity, ""
		alert.Told.At = alert.OpenedAt
	}
	s.tell(incident, alert, entry)
	if before.Snooze != nil && alert.Snooze == nil {
		s.tell(incident, alert, v1alpha1.Entry{Reason: v1alpha1.ReasonSpread, Notify: true, Text: snoozeOutgrown})
	}
	s.countReturn(incident, alert)
}

// tell adds a timeline entry for one route.
func (s *step) tell(incident *v1alpha1.Incident, alert *v1alpha1.Alert, entry v1alpha1.Entry) {
	entry.Route = alert.Route
	incidents.AddEntry(incident, s.at, entry)
}

// hasCard reports whether the route's channel has the incident's card, or may have. A card that is yet to come notifies by itself.
func hasCard(incident *v1alpha1.Incident, route *notify.Route) bool {
	return slices.ContainsFunc(incident.Status.Deliveries, func(record v1alpha1.DeliveryRecord) bool {
		return record.IsChat() && route.LeadsTo(record.Destination) && (record.ID != "" || record.Pending != nil)
	})
}

// endAlerts ends the alerts of the routes that the incident has left, once their workloads have stayed ready or away.
func (s *step) endAlerts(incident *v1alpha1.Incident) {
	status := &incident.Status
	for i := range status.Alerts {
		alert := &status.Alerts[i]
		if alert.LeftAt == nil || alert.EndedAt != nil || status.Frozen != "" {
			continue
		}
		unready := slices.ContainsFunc(status.Unready, func(workload state.Ref) bool { return hasWorkload(*alert, workload) })
		if !unready && s.reached(alert.LeftAt.Add(s.calmFor(alert.Flapping))) {
			alert.EndedAt = incidents.Stamp(s.at)
		}
	}
}

func hasWorkload(alert v1alpha1.Alert, workload state.Ref) bool {
	return slices.Contains(alert.Workloads, v1alpha1.WorkloadHash(workload))
}

func isSnoozed(incident *v1alpha1.Incident) bool {
	return slices.ContainsFunc(incident.Status.Alerts, func(alert v1alpha1.Alert) bool { return alert.Snooze != nil })
}
