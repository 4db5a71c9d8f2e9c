package diagnose

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Events is a list of events, newest first.
type Events []*state.Event

// EventsOf returns the events about an object, newest first, without those of an earlier object of the same name.
func (f *Facts) EventsOf(object state.Ref, uid types.UID) Events {
	f.HasIn(object.Namespace, state.Events)
	var found Events
	for _, event := range f.UnsortedEvents(object) {
		if uid == "" || event.ObjectUID == "" || event.ObjectUID == uid {
			found = append(found, event)
		}
	}
	return found.NewestFirst()
}

// UnsortedEvents is for an object with so many events that they are best filtered before they are sorted.
// The result is shared, and must not be changed. It records no need or gap.
func (f *Facts) UnsortedEvents(object state.Ref) Events {
	if f.eventsIgnored {
		return nil
	}
	type key struct{}
	actual := f.Actual()
	return Memo(actual, key{}, func() map[state.Ref]Events {
		byObject := map[state.Ref]Events{}
		for _, event := range actual.Cluster.Events {
			byObject[event.Object] = append(byObject[event.Object], event)
		}
		return byObject
	})[object]
}

// IgnoreEvents hides every object's events. It is for a WhatIf whose change would put them out of date.
func (f *Facts) IgnoreEvents() { f.eventsIgnored = true }

// NewestFirst sorts the events in place, and returns them.
func (e Events) NewestFirst() Events {
	slices.SortFunc(e, func(a, b *state.Event) int {
		return cmp.Or(b.Last.Compare(a.Last), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Message, b.Message))
	})
	return e
}

// WithReason returns the events that have one of the reasons.
func (e Events) WithReason(reasons ...string) Events {
	return e.Where(func(event *state.Event) bool { return slices.Contains(reasons, event.Reason) })
}

// Where returns the events that keep accepts.
func (e Events) Where(keep func(*state.Event) bool) Events {
	return slices.DeleteFunc(slices.Clone(e), func(event *state.Event) bool { return !keep(event) })
}

// After returns the events that were last seen after the given one. For nil it returns them all.
func (e Events) After(progress *state.Event) Events {
	return e.Where(func(event *state.Event) bool { return progress == nil || event.Last.After(progress.Last) })
}

// FirstSeen returns when the first of the events first happened, or the zero time.
func (e Events) FirstSeen() time.Time {
	if len(e) == 0 {
		return time.Time{}
	}
	return slices.MinFunc(e, func(a, b *state.Event) int { return a.First.Compare(b.First) }).First
}

// Latest returns the newest event with one of the reasons, or nil.
func (e Events) Latest(reasons ...string) *state.Event {
	if matching := e.WithReason(reasons...); len(matching) > 0 {
		return matching[0]
	}
	return nil
}

// Warnings quotes the newest few warnings.
func (e Events) Warnings() []text.Text {
	var quoted []text.Text
	for _, event := range e {
		if event.Warning {
			quoted = append(quoted, QuoteEvent(event))
		}
	}
	return FirstQuotes(quoted)
}

// Quote gives another program's message as evidence. It returns "" for an empty message.
func Quote(speaker, said string) text.Text {
	if said == "" {
		return ""
	}
	return text.Sprintf("%s: %s", speaker, text.Quote(said))
}

// QuoteEvent gives an event as evidence, or "" for nil.
func QuoteEvent(event *state.Event) text.Text {
	if event == nil {
		return ""
	}
	return Quote(event.Reason, event.Message)
}

// FirstQuotes keeps the first three distinct quotes.
func FirstQuotes(quoted []text.Text) []text.Text {
	quoted = Distinct(quoted)
	return quoted[:min(len(quoted), 3)]
}
