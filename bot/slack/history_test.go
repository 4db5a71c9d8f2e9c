package slack

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	standin "github.com/unstick-bot/unstick/test/standin/slack"
)

var historyCount = flag.Int("histories", 4, "how many random histories to play")

const (
	// tellWithin is how long after its grace period, with Slack up, a team may wait: one refresh, a digest's turn, and a lost post.
	tellWithin = 3 * time.Minute
	// spreadWithin is added for a further namespace behind a cause of which the team has been told.
	spreadWithin = 5 * time.Minute
	// sameEpisode is the longest break after which a problem may still be the one that people were told of.
	sameEpisode = resolveAfter + 90*time.Second
)

// history is a random run of troubles, and what a bystander who sees only the cluster and Slack knows of it.
type history struct {
	*simulation
	random *rand.Rand
	story  []string
	// episodes holds, by topic, since when the cause has blocked something in the namespace.
	episodes map[topic]episode
	snoozes  []snoozeSeen
	// lastSeen holds, by key, when each problem was last stuck.
	lastSeen map[string]time.Time
	// sizes holds, by team, how many pods the shared cause has blocked over time.
	sizes map[string][]sizeAt
	// events counts, by team, what could give it a post.
	events       map[string]int
	down         bool
	steadySince  time.Time
	checkedPosts int
}

type topic struct {
	namespace string
	shared    bool
}

type episode struct{ began, lastSeen time.Time }

type snoozeSeen struct {
	channel   string
	at, until time.Time
	shared    bool
	// problems holds the keys of those that were, or had just been, stuck.
	problems []string
}

type sizeAt struct {
	at   time.Time
	pods int
}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (h *history) say(format string, args ...any) {
	h.story = append(h.story, h.now().Sub(epoch).String()+" "+fmt.Sprintf(format, args...))
}

// disturb makes one thing happen.
func (h *history) disturb() {
	team := oneOf(h.random, "shop", "ml", "bank")
	namespace := fmt.Sprint(team, "-", h.random.IntN(3))
	switch roll := h.random.IntN(20); {
	case roll < 6:
		p := problem{namespace: namespace, name: oneOf(h.random, "web", "db"), pods: oneOf(h.random, 1, 1, 2, 50), shared: true}
		h.say("%s has %d pods behind the shared cause", p.key(), p.pods)
		h.events[team]++
		h.stick(p)
	case roll < 8:
		h.say("%s has a lone problem", namespace)
		h.events[team]++
		h.stick(problem{namespace: namespace, name: "lone", pods: 1})
	case roll < 10:
		count, namespaces := oneOf(h.random, 5, 12, 30), oneOf(h.random, 1, 3)
		h.say("%s has a storm of %d in %d namespaces", team, count, namespaces)
		h.events[team]++
		h.stickMany(team, "storm", count, namespaces)
	case roll < 14:
		prefix := oneOf(h.random, team, namespace, namespace+"/web")
		h.say("%s recovers", prefix)
		h.clear(prefix)
	case roll < 17:
		h.snoozeACard(channelOfTeam[team])
	case roll < 18 || roll < 19 && h.down:
		h.down = !h.down
		h.say("Slack is down: %t", h.down)
		h.SetOutage(map[bool]standin.Outage{true: standin.ServerErrors, false: standin.NoOutage}[h.down])
		h.steadySince = h.now()
	case roll < 19:
		h.say("a reply is lost")
		h.LoseNextReply("chat.postMessage")
	default:
		h.say("the bot restarts")
		h.restart()
	}
}

func (h *history) snoozeACard(channel string) {
	cards := slices.DeleteFunc(h.Messages(channel), func(card standin.Message) bool { return len(card.Menus()) == 0 })
	if len(cards) == 0 || h.down {
		return
	}
	card, span := oneOf(h.random, cards...), oneOf(h.random, 10*time.Minute, week)
	if h.snooze(card, span).Answer != nil {
		return
	}
	seen := snoozeSeen{channel: channel, at: h.now(), until: h.now().Add(span), shared: strings.Contains(card.PlainText(), "compute class")}
	for key, at := range h.lastSeen {
		onCard := seen.shared || strings.Contains(card.PlainText(), key)
		if onCard && h.now().Sub(at) < sameEpisode {
			seen.problems = append(seen.problems, key)
		}
	}
	h.snoozes = append(h.snoozes, seen)
	h.say("%s snoozes for %s: %s", channel, span, card.Text)
	for team, own := range channelOfTeam {
		if own == channel {
			h.events[team]++
		}
	}
}

func (h *history) observe() {
	sizes := map[string]int{}
	for key, p := range h.problems {
		h.lastSeen[key] = h.now()
		about := topic{p.namespace, p.shared}
		current, known := h.episodes[about]
		if !known || h.now().Sub(current.lastSeen) > sameEpisode {
			current.began = p.since
		}
		h.episodes[about] = episode{current.began, h.now()}
		if p.shared {
			sizes[p.team()] += p.pods
		}
	}
	for team := range channelOfTeam {
		h.sizes[team] = append(h.sizes[team], sizeAt{h.now(), sizes[team]})
	}
}

// postsAbout returns the posts to a problem's team that are of its card, in that card's thread, or of a digest.
func (h *history) postsAbout(p problem, posts []post) []post {
	return slices.DeleteFunc(slices.Clone(posts), func(each post) bool {
		parent := append(slices.Clone(each.parent.Revisions), each.parent)[0].PlainText()
		own := strings.Contains(parent, "compute class") && p.shared || strings.Contains(parent, p.namespace+"/") && !p.shared
		return !own && !strings.Contains(parent, "at once")
	})
}

// mustHaveToldEveryTeam is the invariant.
func (h *history) mustHaveToldEveryTeam() {
	if h.down || h.now().Sub(h.steadySince) < tellWithin {
		return
	}
	posts := map[string][]post{}
	for team := range channelOfTeam {
		posts[team] = h.postsTo(team, epoch)
	}
	for _, key := range slices.Sorted(maps.Keys(h.problems)) {
		p := h.problems[key]
		about := h.postsAbout(p, posts[p.team()])
		flaps := slices.ContainsFunc(about, func(each post) bool { return strings.Contains(each.text, "This is flapping") })
		if since, due := h.mustBeToldSince(p); due && !flaps {
			h.checkedPosts++
			if len(about) == 0 || about[len(about)-1].at.Before(since) {
				h.fail("%s has been stuck since %s, and its team has had no post about it since %s", key, p.since.Sub(epoch), since.Sub(epoch))
			}
			if p.shared {
				h.mustHaveToldOfGrowth(p.team(), about[len(about)-1].at)
			}
		}
	}
}

// mustBeToldSince returns the time since which the problem's team must have had a post about it, if it must have had one by now.
func (h *history) mustBeToldSince(p problem) (since time.Time, due bool) {
	since, wait := h.episodes[topic{p.namespace, p.shared}].began, grace+tellWithin
	if p.shared {
		wait += spreadWithin
		// The team has one card for the cause. It may have named the namespace before, while the cause went on elsewhere.
		sizes := h.sizes[p.team()]
		for i, last := len(sizes)-1, h.now(); i >= 0 && last.Sub(sizes[i].at) <= sameEpisode; i-- {
			if sizes[i].pods > 0 {
				since, last = sizes[i].at.Add(-time.Minute), sizes[i].at
			}
		}
	}
	for _, snooze := range h.snoozes {
		switch {
		case snooze.channel != channelOfTeam[p.team()] || snooze.shared != p.shared:
		case slices.Contains(snooze.problems, p.key()) && h.now().Before(snooze.until.Add(tellWithin)):
			return since, false
		case p.shared && p.since.After(snooze.at) && since.Before(snooze.at) && !slices.Contains(snooze.problems, p.key()):
			since = snooze.at
		}
	}
	return since, h.now().Sub(p.since) >= wait
}

func (h *history) mustHaveToldOfGrowth(team string, toldAt time.Time) {
	told, least := 1, 1<<30
	for _, size := range h.sizes[team] {
		if size.at.After(toldAt.Add(-sameEpisode)) && size.at.Before(toldAt.Add(time.Minute)) {
			told = max(told, size.pods)
		}
		if h.now().Sub(size.at) <= tellWithin {
			least = min(least, size.pods)
		}
	}
	if least >= 10*told {
		h.fail("%s was told of at most %d pods at %s, and has long had %d", team, told, toldAt.Sub(epoch), least)
	}
}

// mustHaveKeptToTheLimits allows each trouble the three messages that "make storm" allows an outage, and each incident one card.
func (h *history) mustHaveKeptToTheLimits() {
	for team, channel := range channelOfTeam {
		if posts := h.postsTo(team, epoch); len(posts) > 3*h.events[team] {
			h.fail("%s got %d posts for %d troubles", team, len(posts), h.events[team])
		}
		cards := map[string]bool{}
		for _, message := range h.Messages(channel) {
			name := incidentOn(append(slices.Clone(message.Revisions), message)[0])
			if name != "" && cards[name] {
				h.fail("incident %s has two cards in %s", name, channel)
			}
			cards[name] = true
		}
	}
	h.mustNotHaveBeenLimited()
}

func (h *history) fail(format string, args ...any) {
	h.t.Helper()
	for team := range channelOfTeam {
		for _, each := range h.postsTo(team, epoch) {
			h.story = append(h.story, fmt.Sprintf("post to %s at %s: %.150q", team, each.at.Sub(epoch), each.text))
		}
	}
	h.t.Fatalf("at %s, %s\n%s", h.now().Sub(epoch), fmt.Sprintf(format, args...), strings.Join(h.story, "\n"))
}

// Pass -histories to look further.
func TestEveryTeamWithAProblemPastItsGraceIsNotified(t *testing.T) {
	t.Parallel()
	checked := 0
	for seed := range uint64(*historyCount) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			h := &history{
				simulation: newSimulation(t), random: rand.New(rand.NewPCG(seed, 17)),
				episodes: map[topic]episode{}, lastSeen: map[string]time.Time{}, sizes: map[string][]sizeAt{}, events: map[string]int{},
			}
			run := func(span time.Duration) {
				for end := h.now().Add(span); h.now().Before(end); {
					h.observe()
					h.runFor(min(30*time.Second, end.Sub(h.now())))
					h.observe()
					h.mustHaveToldEveryTeam()
				}
			}
			for h.now().Before(epoch.Add(45 * time.Minute)) {
				h.disturb()
				run(oneOf(h.random, time.Second, 15*time.Second, 15*time.Second, time.Minute, 4*time.Minute))
			}
			h.SetOutage(standin.NoOutage)
			h.down, h.steadySince = false, h.now()
			run(grace + tellWithin + spreadWithin)
			h.mustHaveKeptToTheLimits()
			checked += h.checkedPosts
		})
	}
	if checked == 0 {
		t.Error("no problem outlasted its grace period")
	}
}
