package watcher

import (
	"slices"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// stillStuck checks more than the phase, which is recomputed only after a step.
func stillStuck(status *v1alpha1.Progress) bool {
	blocked := status.Phase == v1alpha1.PhaseStuck && status.ClearedAt == nil
	return status.Ending == nil && (blocked || status.StillUnready())
}

// endSnoozes removes each expired snooze, and notifies its route if the problem is still there.
// It waits while that is unclear, as between a pod and its replacement, since nothing else would notify them if the problem came back.
func (s *step) endSnoozes(incident *v1alpha1.Incident) {
	status := &incident.Status
	for i := range status.Alerts {
		alert := &status.Alerts[i]
		over := status.Ending != nil || alert.EndedAt != nil
		inDoubt := !over && (alert.LeftAt != nil || status.ClearedAt != nil && !status.StillUnready())
		if alert.Snooze == nil || !s.reached(alert.Snooze.Until.Time) || inDoubt {
			continue
		}
		if alert.Snooze = nil; !over && status.NeedsAttention(alert.Route) {
			// An acknowledgement from before the snooze would keep a pager silent.
			alert.Acknowledged = nil
			s.tell(incident, alert, v1alpha1.Entry{
				Reason: v1alpha1.ReasonSnoozeExpired, Notify: true,
				Text: "The snooze is over, and this is still stuck.",
			})
		}
	}
}

// remind sends one reminder on each route that wants it, if nobody there has done anything since it was last notified.
func (s *step) remind(incident *v1alpha1.Incident) {
	status := &incident.Status
	if !stillStuck(status) || status.Frozen != "" || incident.Spec.IsLowHeadroom() {
		return
	}
	for i := range status.Alerts {
		alert := &status.Alerts[i]
		after := s.routes.Named(alert.Route).RemindAfter
		pending := after > 0 && alert.LeftAt == nil && !alert.Reminded && !alert.Grouped() && status.NeedsAttention(alert.Route)
		if pending && !isAttended(status, alert) && s.reached(alert.Told.At.Add(after)) {
			alert.Reminded = true
			s.tell(incident, alert, v1alpha1.Entry{
				Reason: v1alpha1.ReasonReminder, Notify: true,
				Text: text.Sprintf("Still stuck, and nobody has acknowledged it in %s. This is the only reminder.", text.Duration(after)),
			})
		}
	}
}

// isAttended counts an approval only where one route takes the incident, since it does not say whose team gave it.
func isAttended(status *v1alpha1.Progress, alert *v1alpha1.Alert) bool {
	return alert.Acknowledged != nil || alert.Snooze != nil || slices.ContainsFunc(status.Timeline, func(entry v1alpha1.Entry) bool {
		own := entry.Route == alert.Route || entry.Route == "" && len(status.Routings) == 1
		return own && !entry.User.IsZero() && !entry.At.Before(&alert.Told.At)
	})
}
