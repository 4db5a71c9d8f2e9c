package incidents

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
)

// An Incident stays under 64 kB whatever tenants write. All sizes are of JSON, in which one character may take six bytes.
const (
	// maxIncidentBytes leaves room for the metadata, the spans' checksum, and the managed fields that the API server adds.
	maxIncidentBytes  = 57_000
	MaxDiagnosisBytes = 36_000
	// maxTextBytes is enough for any ordinary sentence.
	maxTextBytes = 1500
	// maxNameBytes is more than Kubernetes or a cloud allows, but nothing checks the name of an owner or a mounted claim.
	maxNameBytes = 260
	maxKindBytes = 70
	// maxRoutedNamespaces is for one route. Who may see a namespace that is left out is decided by the configured routes.
	maxRoutedNamespaces = 50
	// minTimelineBytes is kept before any of the diagnosis is given up.
	minTimelineBytes = 8000
)

// fit drops what matters least until the incident fits. Every route, alert and delivery record stays, so each team is still told.
// A second call changes nothing.
func fit(incident *v1alpha1.Incident) {
	spec, status := &incident.Spec, &incident.Status
	FitDiagnosis(spec, MaxDiagnosisBytes)
	clipProgress(status)
	if IsFull(incident) {
		withholdOffers(spec, fullNote, func(offer v1alpha1.Offer) bool { return !offer.Holds })
	}
	excess := func() int { return jsonSize(spec) + jsonSize(status) + spansSize(incident) - maxIncidentBytes }
	for _, shrink := range []func(){
		func() { slimReceipts(status.Receipts) },
		func() { status.Receipts = withoutOldReceipts(status.Receipts, excess()) },
		func() { dropOldEntries(status, max(minTimelineBytes, jsonSize(status.Timeline)-excess())) },
		func() { keepRoutedNamespaces(status, 1) },
		func() { dropHashes(status) },
		func() { shortenRecoveries(status) },
		func() { status.AppliedOffer = nil },
		func() { FitDiagnosis(spec, jsonSize(spec)+spansSize(spec)-excess()) },
		func() { status.Unready = first(status.Unready, 1) },
		func() { dropOldEntries(status, jsonSize(status.Timeline)-excess()) },
	} {
		if excess() <= 0 {
			return
		}
		shrink()
	}
}

func clipProgress(status *v1alpha1.Progress) {
	status.WaitingFor, status.Frozen = clip(status.WaitingFor, maxTextBytes), clip(status.Frozen, maxTextBytes)
	status.Unready = clipRefs(status.Unready)
	clipPullRequest(status.PullRequest)
	for i := range status.Recoveries {
		status.Recoveries[i].WaitingFor = clip(status.Recoveries[i].WaitingFor, maxTextBytes)
	}
	for i := range status.Receipts {
		status.Receipts[i].Detail = clip(status.Receipts[i].Detail, maxTextBytes)
	}
	keepRoutedNamespaces(status, maxRoutedNamespaces)
	for i := range status.Deliveries {
		audience := &status.Deliveries[i].Audience
		audience.Namespaces = first(audience.Namespaces, maxRoutedNamespaces)
	}
}

// dropHashes leaves each route to be told only of what grows.
func dropHashes(status *v1alpha1.Progress) {
	for i := range status.Alerts {
		alert := &status.Alerts[i]
		alert.Workloads, alert.Told.Namespaces = nil, nil
		if alert.Snooze != nil {
			alert.Snooze.Workloads = nil
		}
	}
}

func shortenRecoveries(status *v1alpha1.Progress) {
	for i := range status.Recoveries {
		if recovery := &status.Recoveries[i]; recovery.WaitingFor != "" {
			recovery.WaitingFor = "A workload is not ready."
		}
	}
}

func keepRoutedNamespaces(status *v1alpha1.Progress, most int) {
	for i := range status.Routings {
		status.Routings[i].Namespaces = first(status.Routings[i].Namespaces, most)
	}
}

// dropOldEntries always keeps the last entry, from which the next takes its number.
func dropOldEntries(status *v1alpha1.Progress, bytes int) {
	for size := jsonSize(status.Timeline); size > bytes && len(status.Timeline) > 1; status.Timeline = status.Timeline[1:] {
		size -= jsonSize(status.Timeline[0])
	}
}

func jsonSize[T any](value T) int {
	encoded, _ := json.Marshal(value) // The stored types hold nothing that JSON cannot.
	return len(encoded)
}

func first[T any](items []T, most int) []T { return items[:min(len(items), most)] }

// spansSize is what the spans of the value's sentences add to it in storage.
func spansSize[T any](value *T) int { return jsonSize(v1alpha1.ListSpans(value)) }

// clip cuts a sentence to the size, at the end of a word if one is near, since half a name in a quote may escape redaction.
func clip(sentence text.Text, bytes int) text.Text {
	const widestEscape, ellipsis, longestWord = 6, "…", 320
	words := sentence.String()
	// Most texts are too short to need encoding.
	if len(words)*widestEscape <= bytes {
		return sentence
	}
	if len(words) <= bytes && jsonSize(words) <= bytes {
		return sentence
	}
	end, size := 0, jsonSize(ellipsis)
	for i, char := range words {
		end, size = i, size+jsonSize(string(char))-len(`""`)
		if size > bytes {
			break
		}
	}
	if space := strings.LastIndexByte(words[:end], ' '); space > 0 && end-space < longestWord {
		end = space
	}
	return sentence.Cut(end) + ellipsis
}

func clipString(words string, bytes int) string { return clip(text.Plain(words), bytes).String() }

// clipRef cuts only names that are too long to be valid, so the result cannot name another object.
func clipRef(ref state.Ref) state.Ref {
	ref.Group, ref.Kind = clipString(ref.Group, maxNameBytes), clipString(ref.Kind, maxKindBytes)
	ref.Name = clipString(ref.Name, maxNameBytes)
	return ref
}

func clipRefs(refs []state.Ref) []state.Ref { return mapped(refs, clipRef) }

// mapped returns a copy, since a finding may share the list.
func mapped[T any](items []T, change func(T) T) []T {
	items = slices.Clone(items)
	for i := range items {
		items[i] = change(items[i])
	}
	return items
}
