package jira

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/unstick-bot/unstick/bot/ticket"
	"github.com/unstick-bot/unstick/internal/restcall"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

type status struct {
	Name, UntranslatedName string
	StatusCategory         struct{ Key string }
}

func (s status) done() bool { return s.StatusCategory.Key == "done" }

func (s status) names() []string { return []string{s.Name, cmp.Or(s.UntranslatedName, s.Name)} }

type transition struct {
	ID, Name string
	To       status
	// Fields is the transition's screen, by id.
	Fields map[string]screenField
}

func (t transition) names() []string { return t.To.names() }

// resolutions returns those to choose from. An optional one is not set on the way to a status that is still open.
func (t transition) resolutions() []resolution {
	if asked := t.Fields[resolutionField]; asked.Required || t.To.done() {
		return asked.resolutions()
	}
	return nil
}

// Close takes one step to a done status, or follows the configured path from as far along as it can.
func (t *Tracker) Close(ctx context.Context, ref ticket.Ref, ending v1alpha1.Phase) error {
	goal := t.goalFor(ending)
	ahead := slices.Clone(t.settings.ClosePath)
	slices.Reverse(ahead)
	for {
		offered, err := t.transitions(ctx, ref, nil)
		if err != nil {
			return err
		}
		steps := towardsClosed(offered, ahead)
		if len(steps) == 0 {
			return noWay("close", ref, offered, "jira.closePath")
		}
		english, err := t.englishResolutions(ctx, ref, steps)
		if err != nil {
			return err
		}
		next, err := goal.choose(ref, goal.closings(steps, english), len(ahead) > 0)
		if err != nil {
			return err
		}
		resolution, err := goal.resolutionName(ref, next)
		if err != nil {
			return err
		}
		if err := t.take(ctx, ref, &next.transition, resolution); err != nil {
			return err
		}
		if ahead = ahead[:rank(ahead, next.names()...)]; len(ahead) == 0 {
			return nil
		}
	}
}

// towardsClosed returns the transitions to the furthest status of the configured path, which comes end first.
// With no path, it returns those to any done status.
func towardsClosed(offered []transition, ahead []string) []transition {
	if len(ahead) == 0 {
		return filter(offered, func(step transition) bool { return step.To.done() })
	}
	furthest := firstListed(offered, ahead)
	return filter(offered, func(step transition) bool { return furthest != nil && step.To.Name == furthest.To.Name })
}

// Reopen takes one step to a status that is not done.
func (t *Tracker) Reopen(ctx context.Context, ref ticket.Ref) error {
	offered, err := t.transitions(ctx, ref, nil)
	if err != nil {
		return err
	}
	open := slices.DeleteFunc(slices.Clone(offered), func(step transition) bool { return step.To.done() })
	var next *transition
	if name := t.settings.ReopenStatus; name != "" {
		next = firstListed(open, []string{name})
	} else if len(open) > 0 {
		next = cmp.Or(firstListed(open, reopenedNames), &open[0])
	}
	if next == nil {
		return noWay("reopen", ref, offered, "jira.reopenStatus")
	}
	var resolution string
	if asked := next.Fields[resolutionField]; asked.Required && len(asked.resolutions()) > 0 {
		resolution = asked.resolutions()[0].Name
	}
	return t.take(ctx, ref, next, resolution)
}

func noWay(verb string, ref ticket.Ref, offered []transition, setting string) error {
	var statuses []string
	for _, transition := range offered {
		statuses = append(statuses, transition.To.Name)
	}
	return restcall.Refuse("the workflow has no step that is known to %s %s (next statuses: %s); %s it by hand, and check %s and the Transition Issues permission",
		verb, ref.Key, text.List(statuses), verb, setting)
}

func (t *Tracker) transitions(ctx context.Context, ref ticket.Ref, header http.Header) ([]transition, error) {
	var offered struct{ Transitions []transition }
	err := t.call(ctx, http.MethodGet, pathOf(ref.Key)+transitionsPath+"?expand=transitions.fields", header, nil, &offered)
	return offered.Transitions, err
}
