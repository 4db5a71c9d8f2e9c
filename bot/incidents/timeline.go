package incidents

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

const (
	maxTimeline = 50
	// MaxEntryLength is the length at which the text of a timeline entry is cut short.
	MaxEntryLength = 600
)

// AddEntry numbers and dates the entry, and appends it to the incident's timeline.
func AddEntry(incident *v1alpha1.Incident, at time.Time, entry v1alpha1.Entry) {
	entry.Number, entry.At, entry.Text = incident.Status.LastEntry().Number+1, *Stamp(at), text.Shorten(entry.Text, MaxEntryLength)
	timeline := append(incident.Status.Timeline, entry)
	// One event may add an entry for each route, and none of those may push out another before it is sent.
	most := max(maxTimeline, 2*len(incident.Status.Alerts))
	incident.Status.Timeline = timeline[max(0, len(timeline)-most):]
}

// HasEntry reports whether the timeline has an entry with the same reason and references.
func HasEntry(incident *v1alpha1.Incident, like v1alpha1.Entry) bool {
	return slices.ContainsFunc(incident.Status.Timeline, func(entry v1alpha1.Entry) bool {
		return entry.Reason == like.Reason && entry.Receipt == like.Receipt && entry.Incident == like.Incident && entry.PlanHash == like.PlanHash
	})
}

// Stamp cuts a time to the seconds that the API keeps, so that an unchanged incident compares equal.
func Stamp(moment time.Time) *metav1.Time {
	return &metav1.Time{Time: moment.Truncate(time.Second)}
}

// Sentence ends a clause with one full stop.
func Sentence(clause text.Text) text.Text { return clause.TrimSuffix(".") + "." }
