package capacity

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"go.uber.org/zap"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/remediate/lowroom"
)

// cardKey has at most one open card. Each route has its own, since each has its own thresholds.
type cardKey struct{ route, findingID string }

func keyOf(card *v1alpha1.Incident) cardKey {
	if len(card.Status.Routings) == 0 {
		return cardKey{findingID: card.Spec.FindingID}
	}
	return cardKey{card.Status.Routings[0].Route, card.Spec.FindingID}
}

func (m *Monitor) openCards() []*v1alpha1.Incident {
	return slices.DeleteFunc(m.config.Incidents.InCluster(m.config.Cluster), func(incident *v1alpha1.Incident) bool {
		return !incident.Spec.IsLowHeadroom() || incident.Status.Ending != nil
	})
}

func (m *Monitor) hasCard(key cardKey) bool {
	return slices.ContainsFunc(m.openCards(), func(card *v1alpha1.Incident) bool { return keyOf(card) == key })
}

// openDue opens a card for each limit that every measurement in the route's waiting time has found low.
func (m *Monitor) openDue(ctx context.Context, seen *measurement) error {
	lowSince := map[cardKey]time.Time{}
	var results []error
	for _, route := range m.routes {
		for i := range seen.low[route.Name].Findings {
			finding := &seen.low[route.Name].Findings[i]
			if lowroom.LevelOf(&finding.Finding) != lowroom.Low {
				continue
			}
			key := cardKey{route.Name, finding.ID}
			lowSince[key] = cmp.Or(m.lowSince[key], seen.at)
			if seen.at.Sub(lowSince[key]) >= route.Headroom.For && !m.hasCard(key) {
				results = append(results, m.open(ctx, key, m.describe(finding, lowSince[key]), seen.at))
			}
		}
	}
	m.lowSince = lowSince
	return errors.Join(results...)
}

func (m *Monitor) describe(finding *remediate.Assessment, since time.Time) v1alpha1.Diagnosis {
	diagnosis := incidents.Describe(m.config.Cluster, finding, m.config.Presenter())
	diagnosis.Since = *incidents.Stamp(since)
	incidents.FitDiagnosis(&diagnosis, incidents.MaxDiagnosisBytes)
	return diagnosis
}

// open takes the first free name, so that a creation whose reply was lost is not made twice.
func (m *Monitor) open(ctx context.Context, key cardKey, diagnosis v1alpha1.Diagnosis, at time.Time) error {
	name := key.findingID
	for n := 2; m.config.Incidents.Get(name) != nil; n++ {
		name = key.findingID + "-" + strconv.Itoa(n)
	}
	now, pools := *incidents.Stamp(at), diagnosis.AffectedCount
	card := &v1alpha1.Incident{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: diagnosis, Status: v1alpha1.Progress{
		Phase: v1alpha1.PhaseStuck, OpenedAt: now, Routings: []v1alpha1.Routing{{Route: key.route}},
		Alerts: []v1alpha1.Alert{{
			Route: key.route, OpenedAt: now, Severity: diagnosis.Severity, Blocked: pools, Told: v1alpha1.Told{At: now, Blocked: pools},
		}},
	}}
	if err := m.config.Incidents.Create(ctx, card); err != nil {
		return err
	}
	m.config.Log.Info("incident opened",
		zap.String("incident", name), zap.String("cluster", m.config.Cluster), zap.String("summary", diagnosis.Summary.String()))
	return nil
}

// update never notifies: whatever happens to an open card is an edit, or a line in its thread.
func (m *Monitor) update(ctx context.Context, name string, seen *measurement) error {
	card := m.config.Incidents.Get(name)
	if card == nil {
		return nil
	}
	route := m.routeOf(card)
	return m.config.Incidents.Transition(ctx, name, func(card *v1alpha1.Incident) error {
		if route != nil && keyOf(card).route != route.Name {
			card.Status.Routings = []v1alpha1.Routing{{Route: route.Name}}
			for i := range card.Status.Alerts {
				card.Status.Alerts[i].Route = route.Name
			}
		}
		if card.Status.Ending == nil && !seen.predates(card.Status.LastReceipt()) {
			m.advance(card, route, seen)
		}
		return nil
	})
}

// routeOf hands the card of a route that has been renamed to one that lacks it. It returns nil if no route wants the card.
func (m *Monitor) routeOf(card *v1alpha1.Incident) *notify.Route {
	key := keyOf(card)
	if m.config.Routes.Has(key.route) {
		return m.route(key.route)
	}
	for _, route := range m.routes {
		if !m.hasCard(cardKey{route.Name, key.findingID}) {
			return route
		}
	}
	return nil
}

// predates reports whether the measurement may not show the result of the change yet. The receipt may be nil.
func (s *measurement) predates(receipt *v1alpha1.Receipt) bool {
	return receipt != nil && (receipt.Pending() || receipt.EndedAt != nil && s.at.Before(receipt.EndedAt.Add(settleTime)))
}

// advance clears a card once there is ample room, and takes that back only below the threshold. In between, it stays as it is.
func (m *Monitor) advance(card *v1alpha1.Incident, route *notify.Route, seen *measurement) {
	status := &card.Status
	status.Frozen, status.FrozenReason = "", ""
	if route == nil {
		end(card, v1alpha1.PhaseIgnored, "Closed: the route no longer asks for headroom cards.", seen.at)
		return
	}
	wanted, finding := route.Headroom, seen.low[route.Name].Finding(card.Spec.FindingID)
	pools := slices.DeleteFunc(slices.Clone(card.Spec.Workloads), func(pool state.Ref) bool { return !wanted.Watches(pool) })
	standing := lowroom.Judge(seen.report, card.Spec.FindingID, pools, wanted.Below)
	switch {
	case standing.Level == lowroom.Unknown:
		status.Frozen, status.FrozenReason, status.HealthySince = standing.Summary, v1alpha1.FrozenFactUnreadable, nil
	case finding != nil && (status.ClearedAt == nil || lowroom.LevelOf(&finding.Finding) == lowroom.Low):
		card.Spec, status.ClearedAt, status.HealthySince = m.describe(finding, card.Spec.Since.Time), nil, nil
	case len(pools) == 0:
		end(card, v1alpha1.PhaseIgnored, "Closed: the route now leaves these pools out.", seen.at)
	default:
		card.Spec.Offers = nil
		now := incidents.Stamp(seen.at)
		status.ClearedAt, status.HealthySince = cmp.Or(status.ClearedAt, now), cmp.Or(status.HealthySince, now)
		switch {
		case seen.at.Sub(status.HealthySince.Time) < wanted.ResolveAfter:
		case standing.Level == lowroom.Gone:
			end(card, v1alpha1.PhaseGone, "Closed: "+standing.Summary+".", seen.at)
		default:
			end(card, v1alpha1.PhaseResolved, "Resolved: "+standing.Summary+".", seen.at)
		}
	}
}

func end(card *v1alpha1.Incident, phase v1alpha1.Phase, words text.Text, at time.Time) {
	card.Spec.Offers, card.Status.Ending = nil, &v1alpha1.Ending{Phase: phase, At: *incidents.Stamp(at)}
	incidents.AddEntry(card, at, v1alpha1.Entry{Reason: v1alpha1.ReasonEnded, Text: words})
}
