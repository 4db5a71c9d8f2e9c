package jira

import (
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/bot/ticket"
	"github.com/unstick-bot/unstick/internal/restcall"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// goal is the ending that a closed ticket must state, with the settings for that ending.
type goal struct {
	ending                 v1alpha1.Phase
	transition, resolution setting
}

type setting struct{ key, value string }

func (t *Tracker) goalFor(ending v1alpha1.Phase) goal {
	s := &t.settings
	if ending == v1alpha1.PhaseResolved {
		return goal{ending, setting{"jira.closeTransition", s.CloseTransition}, setting{"jira.resolution", s.Resolution}}
	}
	return goal{ending, setting{"jira.unfixedTransition", s.UnfixedTransition}, setting{"jira.unfixedResolution", s.UnfixedResolution}}
}

// closing is a transition and the resolution that it would be given.
type closing struct {
	transition
	allowed []resolution
	// resolution is nil where the screen has none that fits, or several.
	resolution *resolution
}

// verdict returns the names that the ticket would show for how it ended: its resolution, or else its status.
func (c closing) verdict() []string {
	if c.resolution != nil {
		return c.resolution.names()
	}
	return c.To.names()
}

func (g goal) closings(steps []transition, english map[string]string) []closing {
	var closings []closing
	for _, step := range steps {
		allowed := step.resolutions()
		for i := range allowed {
			allowed[i].english = english[allowed[i].ID]
		}
		closings = append(closings, closing{step, allowed, g.chooseResolution(allowed)})
	}
	return closings
}

func (g goal) chooseResolution(allowed []resolution) *resolution {
	if g.resolution.value != "" {
		return firstListed(allowed, []string{g.resolution.value})
	}
	if slices.ContainsFunc(allowed, func(r resolution) bool { return admitsUnfixed(g.ending, r.names()...) }) {
		allowed = filter(allowed, func(r resolution) bool { return !slices.ContainsFunc(r.names(), saysFixed.MatchString) })
	}
	return describing(allowed, g.ending)
}

// choose picks the status first, unless the configured path has, and then one of the transitions that lead to it.
func (g goal) choose(ref ticket.Ref, all []closing, onPath bool) (closing, error) {
	if !all[0].To.done() {
		return prefer(all, g.nameFits)[0], nil
	}
	if g.transition.value != "" {
		if i := slices.IndexFunc(all, func(c closing) bool { return strings.EqualFold(c.Name, g.transition.value) }); i >= 0 {
			return all[i], nil
		}
		return closing{}, g.unclear(ref, all)
	}
	closings := g.mostTruthful(all)
	if !onPath {
		status := describing(filter(closings, g.nameFits), g.ending)
		if status == nil {
			return closing{}, restcall.Refuse("no transition is known to close %s as %s; set jira.closePath, or %s to one of: %s",
				ref.Key, strings.ToLower(string(g.ending)), g.transition.key, transitionNames(all))
		}
		closings = filter(closings, func(c closing) bool { return c.To.Name == status.To.Name })
	}
	closings = g.bestNamed(closings)
	first := closings[0]
	differs := func(c closing) bool {
		return c.resolution == nil || first.resolution == nil || c.resolution.Name != first.resolution.Name
	}
	if slices.ContainsFunc(closings[1:], differs) {
		return closing{}, g.unclear(ref, closings)
	}
	return first, nil
}

func (g goal) nameFits(c closing) bool { return !misstates(g.ending, c.Name) }

// mostTruthful sets aside the closings that would misstate the ending or lack the configured resolution, unless there are no others.
func (g goal) mostTruthful(closings []closing) []closing {
	closings = prefer(closings, g.nameFits)
	closings = prefer(closings, func(c closing) bool {
		fits := func(r resolution) bool { return g.resolution.value == "" && !misstates(g.ending, r.names()...) }
		return len(c.allowed) == 0 || c.resolution != nil || slices.ContainsFunc(c.allowed, fits)
	})
	admits := func(c closing) bool { return admitsUnfixed(g.ending, append(c.verdict(), c.Name)...) }
	if !slices.ContainsFunc(closings, admits) {
		return closings
	}
	return filter(closings, func(c closing) bool { return admits(c) || !slices.ContainsFunc(c.verdict(), saysFixed.MatchString) })
}

// bestNamed narrows the transitions to one status by their resolutions, and then by their own names.
func (g goal) bestNamed(closings []closing) []closing {
	wanted := namesFor(g.ending)
	if g.resolution.value != "" {
		wanted = []string{g.resolution.value}
	}
	for _, name := range wanted {
		named := filter(closings, func(c closing) bool { return c.resolution != nil && rank([]string{name}, c.verdict()...) == 0 })
		if len(named) > 0 {
			closings = named
			break
		}
	}
	closings = prefer(closings, func(c closing) bool { return g.ending == v1alpha1.PhaseMerged && saysDuplicate.MatchString(c.Name) })
	closings = prefer(closings, func(c closing) bool { return admitsUnfixed(g.ending, append(c.verdict(), c.Name)...) })
	closings = prefer(closings, func(c closing) bool { return strings.EqualFold(c.Name, c.To.Name) })
	return prefer(closings, func(c closing) bool { return saysClose.MatchString(c.Name) })
}

func (g goal) unclear(ref ticket.Ref, closings []closing) error {
	return restcall.Refuse("it is not clear which transition closes %s; set %s to one of: %s",
		ref.Key, g.transition.key, transitionNames(closings))
}

func transitionNames(closings []closing) string {
	var names []string
	for _, c := range closings {
		names = append(names, c.Name)
	}
	return strings.Join(names, ", ")
}

// resolutionName returns the resolution to set, or "" for none.
func (g goal) resolutionName(ref ticket.Ref, c closing) (string, error) {
	optional := g.resolution.value == "" && !c.Fields[resolutionField].Required
	switch {
	case c.resolution != nil:
		return c.resolution.Name, nil
	case len(c.allowed) == 0, optional:
		return "", nil
	}
	var names []string
	for _, resolution := range c.allowed {
		names = append(names, resolution.Name)
	}
	return "", restcall.Refuse("it is not clear which resolution closes %s; set %s to one of: %s",
		ref.Key, g.resolution.key, strings.Join(names, ", "))
}
