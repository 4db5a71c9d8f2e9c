// Package receiver tells pagers and other programs of incidents. Its subpackages speak to one kind each.
package receiver

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/notify/layout"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// Alert is an incident as one route may see it. Its JSON is part of the webhook's body, so it may only gain fields.
type Alert struct {
	Incident   string            `json:"incident"`
	Cluster    string            `json:"cluster"`
	Route      string            `json:"route"`
	Namespaces []string          `json:"namespaces,omitempty"`
	Cause      string            `json:"cause"`
	FindingID  string            `json:"findingID"`
	Severity   v1alpha1.Severity `json:"severity"`
	OpenedAt   time.Time         `json:"openedAt"`
	Deadline   time.Time         `json:"deadline,omitzero"`

	Headline  string   `json:"headline"`
	Summary   string   `json:"summary"`
	Chain     []string `json:"chain,omitempty"`
	Workloads []string `json:"workloads,omitempty"`
	Fixes     []string `json:"fixes,omitempty"`
	Advice    []Advice `json:"advice,omitempty"`
	Gaps      []string `json:"gaps,omitempty"`
	CardURL   string   `json:"cardURL,omitempty"`

	// Storm is set if it opened among many on its route.
	Storm        bool      `json:"storm,omitempty"`
	Acknowledged bool      `json:"acknowledged,omitempty"`
	SnoozedUntil time.Time `json:"snoozedUntil,omitzero"`
	// Ending is empty until the whole incident has ended.
	Ending v1alpha1.Phase `json:"ending,omitempty"`
}

// Advice is a step for a person to take.
type Advice struct {
	Text    string `json:"text"`
	Command string `json:"command,omitempty"`
}

// Describe returns what a delivery says.
func Describe(delivery notify.Delivery) Alert {
	doc, own := layout.OfIncident(delivery.Incident, delivery.Offers), delivery.Alert()
	alert := Alert{
		Incident: doc.Name, Cluster: doc.Cluster, Route: delivery.Record.Route(), Namespaces: delivery.Audience.Namespaces,
		Cause: doc.Cause, FindingID: doc.ID, Severity: severityOf(own), OpenedAt: own.OpenedAt.UTC(),
		Headline: doc.Headline, Summary: doc.Summary.Text, Chain: doc.Chain.Items, Workloads: doc.Affects.Items, Gaps: doc.Gaps.Texts(),
		CardURL: delivery.Audience.Route.Card(delivery.Incident).URL,
		Storm:   own.Grouping == v1alpha1.GroupedInStorm, Acknowledged: own.Acknowledged != nil,
	}
	if doc.Deadline != nil {
		alert.Deadline = doc.Deadline.At.UTC()
	}
	for _, fix := range doc.Fixes {
		if !fix.IsUndo {
			alert.Fixes = append(alert.Fixes, fix.Summary.Text)
		}
	}
	for _, advice := range doc.Advice {
		alert.Advice = append(alert.Advice, Advice{advice.Text, advice.Code})
	}
	if own.Snooze != nil {
		alert.SnoozedUntil = own.Snooze.Until.UTC()
	}
	if ending := delivery.Incident.Status.Ending; ending != nil {
		alert.Ending = ending.Phase
	}
	return alert
}

// Title says what is stuck and where, in one line.
func (a Alert) Title() string {
	parts := []string{a.Headline, a.Cluster}
	if len(a.Workloads) > 0 {
		parts = append(parts, a.Workloads[0])
	}
	return strings.Join(parts, " · ")
}

// Text is the diagnosis in plain lines.
func (a Alert) Text() string {
	lines := []string{a.Summary}
	add := func(label layout.Label, values ...string) {
		for _, value := range slices.DeleteFunc(slices.Clone(values), func(value string) bool { return value == "" }) {
			lines = append(lines, string(label)+": "+value)
		}
	}
	add(layout.LabelChain, strings.Join(a.Chain, " → "))
	add(layout.LabelAffects, strings.Join(a.Workloads, ", "))
	add(layout.LabelFix, a.Fixes...)
	for _, advice := range a.Advice {
		add(layout.LabelAdvice, strings.TrimSpace(advice.Text+"\n"+advice.Command))
	}
	add(layout.LabelGap, a.Gaps...)
	return strings.Join(lines, "\n")
}

// Size is 1+, 10+, 100+ and so on, by how much was stuck at the route's last news. Tenfold growth, which is news, always changes it.
func Size(alert v1alpha1.Alert) string {
	return "1" + strings.Repeat("0", len(strconv.Itoa(alert.Told.Blocked))-1) + "+"
}

// IsFiring is Delivery.Firing, except on a route that has left the configuration. What a receiver was told there
// goes on firing until it ends or passes to another route, since renaming a route is no recovery.
func IsFiring(delivery notify.Delivery, routes notify.Routes) bool {
	if routes.Has(delivery.Record.Route()) {
		return delivery.Firing()
	}
	alert := delivery.Alert()
	told := delivery.Record.ID != "" || delivery.Record.Pending != nil
	open := delivery.Incident.Status.Ending == nil && alert.EndedAt == nil
	passedOn := alert.OpenedAt.Time.IsZero()
	return !passedOn && (delivery.Firing() || told && open)
}

// severityOf takes an alert that an earlier release stored, with no severity, for a warning.
func severityOf(alert v1alpha1.Alert) v1alpha1.Severity {
	return cmp.Or(alert.Severity, v1alpha1.SeverityWarning)
}
