package blocks

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/slack-go/slack"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/bot/command"
	"github.com/unstick-bot/unstick/bot/command/grammar"
	"github.com/unstick-bot/unstick/bot/notify/layout"
	"github.com/unstick-bot/unstick/diagnose/display"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

const (
	maxCausesInDigest    = 6
	maxIncidentsInDigest = 5
)

// Channel is what a digest needs to know of the channel that it is for.
type Channel struct {
	// Visible returns an incident as the channel may see it, or nil if it is not routed there.
	Visible func(*v1alpha1.Incident) *v1alpha1.Incident
	// Mentions returns the users and groups to notify of the incidents.
	Mentions func([]*v1alpha1.Incident) []string
}

// Digest summarizes many incidents: how many, of what causes, and the worst few.
func Digest(digest v1alpha1.Digest, members []*v1alpha1.Incident, c Channel) *Message {
	clusters := sets.New[string]()
	for _, incident := range members {
		clusters.Insert(incident.Spec.Cluster)
	}
	where := " · " + text.List(sets.List(clusters))
	members = slices.Clone(members)
	for i, incident := range members {
		// For an incident that teams share, show only this channel's counts and fixes.
		if len(incident.Status.Routings) > 1 {
			members[i] = cmp.Or(c.Visible(incident), incident)
		}
	}
	slices.SortStableFunc(members, layout.WorstFirst)
	if digest.Kind == v1alpha1.MissedDigest {
		return c.missedDigest(text.Count(len(digest.Members), "problem")+" came and went"+where, members)
	}
	deleted := len(digest.Members) - len(members)
	return c.stormDigest(digest, text.Count(deleted+problemsIn(members...), "problem")+" at once"+where, members)
}

// problemsIn counts an incident as one, unless it stands for the findings over its namespace's limit of incidents.
func problemsIn(incidents ...*v1alpha1.Incident) (count int) {
	for _, incident := range incidents {
		if count++; incident.Spec.Problems > 0 && incident.Status.ClearedAt == nil {
			count += incident.Spec.Problems - 1
		}
	}
	return count
}

func oldestFirst(a, b *v1alpha1.Incident) int { return a.Spec.Since.Compare(b.Spec.Since.Time) }

func (c Channel) stormDigest(digest v1alpha1.Digest, title string, members []*v1alpha1.Incident) *Message {
	open := slices.DeleteFunc(slices.Clone(members), func(incident *v1alpha1.Incident) bool { return incident.Status.Ending != nil })
	m := &Message{fallback: title}
	m.header(title)
	if len(open) == 0 {
		m.statusLine(statusLine{emoji: emojis[layout.Good], bold: "None is open any longer"})
		// Slack refuses an edit that removes all of a message's rich text.
		m.causes(members)
		return m
	}
	status := statusLine{emoji: emojis[layout.Alarming], bold: fmt.Sprintf("%d open", problemsIn(open...))}
	if ended := len(digest.Members) - len(open); ended > 0 {
		status.rest = fmt.Sprintf(" · %d ended", ended)
	}
	status.rest += " · the oldest stuck since"
	status.at = slices.MinFunc(open, oldestFirst).Spec.Since.Time
	m.statusLine(status)

	m.mention(c.Mentions(open))
	m.fallback += ". Mostly: " + m.causes(open)

	withoutCard := slices.DeleteFunc(open, func(incident *v1alpha1.Incident) bool { return !incident.Status.AnyAlert(v1alpha1.Alert.Grouped) })
	for _, incident := range withoutCard[:min(len(withoutCard), maxIncidentsInDigest)] {
		summary := c.summaryOf(incident)
		if len(incident.Spec.Offers) > 0 {
			summary += " There is a fix."
		}
		m.row(summary, command.Button{Label: "Show card", Request: grammar.ShowCard{Incident: incident.Name}})
	}
	withheld := "a card, a ticket or an automatic fix"
	if !slices.ContainsFunc(withoutCard, func(incident *v1alpha1.Incident) bool {
		return incident.Status.CombinedAlert().Grouping == v1alpha1.GroupedInStorm
	}) {
		withheld = "a card or an automatic fix"
	}
	m.note("None of these gets " + withheld + " until someone asks for its card. To see them all: /diagnose incidents")
	return m
}

func (c Channel) missedDigest(title string, members []*v1alpha1.Incident) *Message {
	m := &Message{fallback: title + ". There is nothing to do."}
	m.header(title)
	m.statusLine(statusLine{emoji: emojis[layout.Neutral], bold: "Over", rest: " · each began and ended while this channel could not be told"})
	m.causes(members)
	for _, incident := range members[:min(len(members), maxIncidentsInDigest)] {
		lasted := text.Duration(incident.Status.Ending.At.Sub(incident.Spec.Since.Time))
		ending := cmp.Or(c.Visible(incident), incident).Status.Ending
		m.lines(line(fmt.Sprintf("%s after %s:", ending.Phase, lasted), c.summaryOf(incident)))
	}
	return m
}

// summaryOf returns the incident's sentence as this channel may see it.
func (c Channel) summaryOf(incident *v1alpha1.Incident) string {
	if seen := c.Visible(incident); seen != nil {
		return layout.OneLine(seen)
	}
	return "This one is no longer routed here."
}

// causes adds a line for each of the commonest causes, and returns the first one's title.
func (m *Message) causes(incidents []*v1alpha1.Incident) string {
	type tally struct {
		incidents int
		// blocked is keyed by a noun such as "pod", since one cause can block several kinds.
		blocked map[string]int
	}
	tallies := map[string]*tally{}
	for _, incident := range incidents {
		title := layout.HeadlineOf(&incident.Spec).Title
		if tallies[title] == nil {
			tallies[title] = &tally{blocked: map[string]int{}}
		}
		tallies[title].incidents += problemsIn(incident)
		tallies[title].blocked[display.NounOf(incident.Spec.Affected)] += incident.Spec.AffectedCount
	}
	titles := slices.SortedFunc(maps.Keys(tallies), func(a, b string) int {
		return cmp.Or(tallies[b].incidents-tallies[a].incidents, cmp.Compare(a, b))
	})
	var lines []slack.RichTextElement
	for _, title := range titles[:min(len(titles), maxCausesInDigest)] {
		sum := tallies[title]
		var blocked []string
		for _, noun := range slices.Sorted(maps.Keys(sum.blocked)) {
			blocked = append(blocked, text.Count(sum.blocked[noun], noun))
		}
		lines = append(lines, line(title+":", text.Count(sum.incidents, "problem")+", "+text.List(blocked)))
	}
	if more := len(titles) - maxCausesInDigest; more > 0 {
		lines = append(lines, line("", "And "+text.Count(more, "other cause")+"."))
	}
	m.lines(lines...)
	return titles[0]
}

// UnstoredDigest announces a storm whose digest cannot be stored.
func UnstoredDigest(problems int, mentions []string, failure error) *Message {
	m := notice(text.Count(problems, "problem") + " at once, and Unstick cannot store their digest. To see them: /diagnose incidents")
	m.mention(mentions)
	m.note(failure.Error())
	return m
}
