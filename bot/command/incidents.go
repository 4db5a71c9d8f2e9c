package command

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/unstick-bot/unstick/bot/command/grammar"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/notify/layout"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Incidents reads the stored incidents, with no I/O. They must not be changed.
type Incidents interface {
	All() []*v1alpha1.Incident
	// Get returns nil if there is none of that name.
	Get(name string) *v1alpha1.Incident
}

// errNotVisible is the same for what is gone and for what is another team's, so that it reveals nothing.
var errNotVisible = errors.New("that is no longer there, or is not routed to a channel that you are in")

// visibleIncident returns the named incident, redacted.
func (h *Handler) visibleIncident(visibility notify.Visibility, name string) (notify.View, error) {
	if incident := h.config.Incidents.Get(name); incident != nil {
		if view, visible := h.config.Router.View(incident, h.config.Offers(incident)).Seen(visibility); visible {
			return view, nil
		}
	}
	return notify.View{}, errNotVisible
}

// visibleIncidents returns those of the candidates that are in the question's cluster and namespace, redacted.
func (h *Handler) visibleIncidents(visibility notify.Visibility, q grammar.Question, candidates []*v1alpha1.Incident) []*v1alpha1.Incident {
	inNamespace := func(workload state.Ref) bool { return workload.Namespace == q.Namespace }
	var found []*v1alpha1.Incident
	for _, incident := range candidates {
		if q.Cluster != "" && !strings.EqualFold(incident.Spec.Cluster, q.Cluster) {
			continue
		}
		view, visible := h.config.Router.View(incident, nil).Seen(visibility)
		if !visible {
			continue
		}
		if q.Namespace == "" || slices.ContainsFunc(view.Incident.Spec.Workloads, inNamespace) {
			found = append(found, view.Incident)
		}
	}
	return found
}

// listIncidents lists the open incidents, each with a button that leads to its card.
func (h *Handler) listIncidents(visibility notify.Visibility, channel v1alpha1.Destination, query grammar.Query) *Answer {
	ended := func(incident *v1alpha1.Incident) bool {
		return incident.Status.Ending != nil && !incident.Status.PullRequest.Pending()
	}
	open := h.visibleIncidents(visibility, query.Question, slices.DeleteFunc(slices.Clone(h.config.Incidents.All()), ended))
	// Another team's pull request does not keep an incident in this team's list.
	open = slices.DeleteFunc(open, ended)
	if len(open) == 0 {
		return notice("No incident is open. /diagnose also shows what is within its grace period, ignored or quiet.")
	}
	answer := headed(text.Count(len(open), "open incident"))
	answer.add(h.pageOfIncidents(visibility, channel, query, open))
	return answer
}

func (h *Handler) pageOfIncidents(visibility notify.Visibility, channel v1alpha1.Destination, query grammar.Query, found []*v1alpha1.Incident) List {
	slices.SortFunc(found, func(a, b *v1alpha1.Incident) int { return cmp.Or(layout.WorstFirst(a, b), cmp.Compare(a.Name, b.Name)) })
	return pageOf(found, query, maxListed, func(incident *v1alpha1.Incident) []Block {
		headline, summary := layout.HeadlineOf(&incident.Spec), layout.OneLine(incident)
		title := headline.String()
		if incident.Status.ClearedAt != nil {
			title = headline.Past()
		}
		if incident.Status.Ending != nil {
			summary = string(layout.LabelPastSummary) + ": " + summary
		}
		return []Block{
			Headline{title, incident.Spec.Cluster, incidentState(incident, h.config.Now())},
			Row{summary, h.cardButton(visibility, channel, incident)},
		}
	})
}

// incidentState reads like "stuck 14 min · has a fix · snoozed".
func incidentState(incident *v1alpha1.Incident, now time.Time) string {
	status, alert := &incident.Status, incident.Status.CombinedAlert()
	words := []string{strings.ToLower(layout.PhaseWord(incident, status.Phase))}
	if status.Phase == v1alpha1.PhaseStuck {
		words[0] = withAge(words[0], incident.Spec.Since.Time, now)
	}
	if state := layout.PullRequestState(incident); state != "" {
		words = append(words, state)
	}
	if status.Ending != nil {
		words[0] += " " + text.Duration(now.Sub(status.Ending.At.Time)) + " ago"
		return strings.Join(words, " · ")
	}
	if severity := incident.Spec.Severity; severity != "" && status.ClearedAt == nil {
		words = append(words, string(severity))
	}
	if deadline := incident.Spec.Deadline; deadline != nil && status.ClearedAt == nil {
		words = append(words, timeLeft(deadline.At.Time, now))
	}
	for _, flag := range []struct {
		word string
		set  bool
	}{
		{"frozen", status.Frozen != ""},
		{"has a fix", len(incident.Spec.Offers) > 0},
		{"in a digest", alert.Grouped()},
		{"acknowledged", alert.Acknowledged != nil},
		{"snoozed", alert.Snooze != nil},
		{"flapping", alert.Flapping},
	} {
		if flag.set {
			words = append(words, flag.word)
		}
	}
	return strings.Join(words, " · ")
}

func (h *Handler) cardButton(visibility notify.Visibility, channel v1alpha1.Destination, incident *v1alpha1.Incident) Button {
	if incident.Status.Ending == nil && incident.Status.AnyAlert(v1alpha1.Alert.Grouped) {
		return Button{"Show card", grammar.ShowCard{Incident: incident.Name, FromList: true}}
	}
	if link := h.cardLink(visibility, channel, incident); link != "" {
		return Button{"Open card", grammar.OpenLink{URL: link}}
	}
	return Button{"Details", grammar.IncidentDetails{Incident: incident.Name}}
}

// cardLink prefers the card in the caller's channel, and never links to one in another team's. It returns "" if there is none.
func (h *Handler) cardLink(visibility notify.Visibility, channel v1alpha1.Destination, incident *v1alpha1.Incident) (link string) {
	for _, card := range incident.Status.Deliveries {
		routedThere := h.config.Router.VisibleTo(card.Destination)
		if card.Kind != channel.Kind || card.URL == "" || routedThere.Empty() || !visibility.Covers(routedThere) {
			continue
		}
		if link == "" || card.Destination == channel {
			link = card.URL
		}
	}
	return link
}
