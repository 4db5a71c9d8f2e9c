package slack

import (
	"slices"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/slack/blocks"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

const maxEntriesPerReply = 8

// nextReply renders the first few of the entries for the card's thread. It returns the number of the last, and whom it notifies.
func nextReply(delivery notify.Delivery, unsent []v1alpha1.Entry) (m *blocks.Message, through int, notified []notify.Audience) {
	count := min(len(unsent), maxEntriesPerReply)
	entries, later := unsent[:count], notify.RouteNames(notifiedBy(delivery, unsent[count:]))
	// Of a route's broadcasts that have piled up in an outage or a snooze, only the last is made.
	notified = slices.DeleteFunc(notifiedBy(delivery, entries), func(audience notify.Audience) bool {
		return slices.Contains(later, audience.Alert.Route)
	})
	// Routes that share the channel each have an entry for one event.
	shown := slices.CompactFunc(slices.Clone(entries), func(a, b v1alpha1.Entry) bool {
		return a.Route != b.Route && a.User == b.User && a.Text == b.Text
	})
	return blocks.ThreadReply(shown, len(notified) > 0, notify.Mentions(notified, delivery.Record.Destination)), entries[count-1].Number, notified
}

// notifiedBy returns the audiences whose attention the entries should get. After an outage or a snooze one may be out of date.
func notifiedBy(delivery notify.Delivery, entries []v1alpha1.Entry) []notify.Audience {
	status := &delivery.Incident.Status
	return slices.DeleteFunc(slices.Clone(delivery.Audiences), func(audience notify.Audience) bool {
		alert := audience.Alert
		stillNotifies := func(entry v1alpha1.Entry) bool {
			own := entry.Route == "" || entry.Route == alert.Route
			endedSince := status.Ending != nil && !status.Ending.At.Before(&entry.At)
			answeredReminder := entry.Reason == v1alpha1.ReasonReminder && alert.Acknowledged != nil
			return entry.Notify && own && !endedSince && !answeredReminder
		}
		return alert.Grouped() || quietBySnooze(status, alert) || !slices.ContainsFunc(entries, stillNotifies)
	})
}

// isAwaited reports whether someone is likely to be watching the card: they have pressed a button, or a fix has news.
func isAwaited(status *v1alpha1.Progress, card v1alpha1.DeliveryRecord, unsent []v1alpha1.Entry) bool {
	fixHasNews := (len(status.Receipts) > 0 || status.PullRequest != nil) && status.LastEntry().Number > card.Told.Entry
	return fixHasNews || slices.ContainsFunc(unsent, func(entry v1alpha1.Entry) bool { return !entry.User.IsZero() })
}

// isThreadMuted reports whether the thread is to stay silent. A change made since the snooze is posted all the same.
func isThreadMuted(status *v1alpha1.Progress) bool {
	last, alert := status.LastReceipt(), status.CombinedAlert()
	noChangeSince := func() bool { return last == nil || last.StartedAt.Before(&alert.Snooze.At) }
	return quietBySnooze(status, alert) && noChangeSince()
}

// quietBySnooze is false while holds are stopped: whoever snoozed the incident counted on them.
func quietBySnooze(status *v1alpha1.Progress, alert v1alpha1.Alert) bool {
	return alert.Snooze != nil && !status.HoldsStopped()
}
