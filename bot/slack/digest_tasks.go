package slack

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/bot/slack/blocks"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// DigestStore keeps the digests of every channel.
type DigestStore interface {
	Read(context.Context) (v1alpha1.Digests, error)
	Update(context.Context, func(*v1alpha1.Digests) error) (v1alpha1.Digests, error)
}

// digestState is the part of a channel that sums up many incidents in one message.
type digestState struct {
	store DigestStore
	// digests is nil while they cannot be read.
	digests *v1alpha1.Digests
	// storeFailure is what the last use of the store met, and unstoredPostedAt is when the channel was last told of that.
	storeFailure     error
	unstoredPostedAt time.Time
	// planned is when the tasks were last worked out. planAt is zero unless an incident has changed since, or a reply is waiting.
	planned, planAt time.Time
	// announced holds when the last few cards, digests and broadcasts were posted.
	announced map[burstKey][]time.Time
	// edited holds, by id, when each digest was last sent.
	edited map[string]time.Time
	// gathering holds since when incidents have waited to join each digest.
	gathering map[group]time.Time
}

func newDigestState(store DigestStore) digestState {
	return digestState{
		store: store, announced: map[burstKey][]time.Time{}, edited: map[string]time.Time{}, gathering: map[group]time.Time{},
	}
}

const (
	digestPrefix = "digest-"
	loadKey      = digestPrefix + "load"

	// planDigestsEvery bounds the cost of changes, since planning goes through every incident.
	planDigestsEvery = time.Second
	// burst is how many messages about a cluster may notify a route within a minute before a digest waits its turn.
	burst = 3
	// A storm's incidents take a moment to open, and the digest's first words are what a phone shows.
	gatherFor, gatherAtMost = 3 * time.Second, 15 * time.Second
	editDigestEvery         = 10 * time.Second
	// awaitSecondFor is longer than the usual gap in the slowest storm, so that one that goes on still gets its digest.
	awaitSecondFor = 30 * time.Second
)

func isDigestKey(key string) bool { return strings.HasPrefix(key, digestPrefix) }

// replanDigests follows a digest's own task with the next at once, and takes the changes of incidents in batches.
func (c *channel) replanDigests(stale sets.Set[string], now time.Time) {
	switch {
	case slices.ContainsFunc(stale.UnsortedList(), isDigestKey):
		c.planAt = now
	case len(stale) > 0:
		c.planAt = c.planned.Add(planDigestsEvery)
	}
	if !c.planAt.IsZero() && !now.Before(c.planAt) {
		c.planned, c.planAt = now, time.Time{}
		c.planDigests(now)
	}
}

func (c *channel) planDigestsBy(at time.Time) {
	if c.planAt.IsZero() || at.Before(c.planAt) {
		c.planAt = at
	}
}

func (c *channel) planDigests(now time.Time) {
	maps.DeleteFunc(c.tasks, func(key string, _ *task) bool { return isDigestKey(key) })
	c.add(c.unstoredTask(now))
	if c.digests == nil {
		c.add(&task{key: loadKey, priority: priorityNew, do: c.load})
		return
	}
	newcomers := c.newcomers(now)
	maps.DeleteFunc(c.gathering, func(g group, _ time.Time) bool { return newcomers[g] == nil })
	for g, members := range newcomers {
		c.add(c.joinTask(g, members, now))
	}
	for _, digest := range c.digests.Items {
		if digest.Card.Channel == c.channel.Name {
			c.add(c.digestTask(digest, now))
		}
	}
}

func (c *channel) load(ctx context.Context) error {
	digests, err := c.store.Read(ctx)
	c.digests, c.storeFailure = nil, err
	if err == nil {
		c.digests = &digests
	}
	return err
}

func (c *channel) save(ctx context.Context, change func(*v1alpha1.Digests) error) error {
	digests, err := c.store.Update(ctx, change)
	c.digests = &digests
	if err != nil {
		// The write may have been made. Reading now keeps the task in place, and so its backoff.
		_ = c.load(ctx)
	}
	c.storeFailure = err
	return err
}

func (c *channel) joinTask(g group, newcomers []member, now time.Time) *task {
	key := digestPrefix + string(g.kind) + "/" + g.route
	if c.endsSlowStorm(g, newcomers, now) {
		last := newcomers[0]
		notBefore := latest(c.burstEnds(burstKeysOf(newcomers)), last.audience.Alert.OpenedAt.Add(awaitSecondFor))
		return &task{key: key, priority: priorityNew, notBefore: notBefore, do: func(ctx context.Context) error {
			return c.source.UpdateStatus(ctx, last.Name, func(status *v1alpha1.Progress) error {
				if alert := status.AlertOf(g.route); alert != nil {
					alert.Grouping = ""
				}
				return nil
			})
		}}
	}
	if c.gathering[g].IsZero() {
		c.gathering[g] = now
	}
	// Changes of incidents bring a new plan, which puts this off until there is a lull.
	notBefore := now.Add(min(gatherFor, c.gathering[g].Add(gatherAtMost).Sub(now)))
	return &task{key: key, priority: priorityNew, notBefore: notBefore, do: func(ctx context.Context) error {
		delete(c.gathering, g)
		return c.save(ctx, func(digests *v1alpha1.Digests) error {
			c.join(digests, g, newcomers)
			return nil
		})
	}}
}

// endsSlowStorm reports whether one incident would start a digest by itself, just after others had their cards.
// Its own card is no more messages than that, and has the buttons.
func (c *channel) endsSlowStorm(g group, newcomers []member, now time.Time) bool {
	last := newcomers[0]
	if g.kind != v1alpha1.StormDigest || len(newcomers) > 1 || last.Spec.Problems > 0 {
		return false
	}
	// An old CRD stores one grouping for all routes, and would undo the change again and again.
	groupedElsewhere := last.Status.AnyAlert(func(alert v1alpha1.Alert) bool { return alert.Grouped() && alert.Route != g.route })
	afterCards := c.burstEnds(burstKeysOf(newcomers)).After(last.audience.Alert.OpenedAt.Time)
	return afterCards && !groupedElsewhere && c.currentDigest(c.digests, g, newcomers, now) < 0
}

// digestTask returns the next step toward a digest that shows how its incidents stand, or nil.
func (c *channel) digestTask(digest v1alpha1.Digest, now time.Time) *task {
	members := c.membersOf(digest)
	if !anyRecent(members, now) {
		return nil
	}
	mentions := func(incidents []*v1alpha1.Incident) []string { return c.mentionsFor(c.onRoutesOf(&digest, incidents)) }
	stored, shown := c.trackedDigest(digest), blocks.Digest(digest, members, blocks.Channel{Visible: c.visibleHere, Mentions: mentions})
	t := &task{key: digest.ID, priority: priorityNew, limiter: c.posts}
	if digest.Kind == v1alpha1.MissedDigest {
		t.priority = priorityMissed
	}
	routed := slices.ContainsFunc(members, c.reaches)
	held := c.heldBy(&digest, members)
	switch reply := cmp.Or(c.digestUpdateTask(digest, stored, shown, held), c.digestMentionTask(stored, shown, held)); {
	case stored.Pending != nil:
		t.do = func(ctx context.Context) error { return c.findLostPost(ctx, stored) }
	case stored.ID == "" && !routed:
		return nil
	case stored.ID == "":
		t.announces = burstKeysOf(c.onRoutesOf(&digest, members))
		if digest.Kind == v1alpha1.StormDigest && now.Sub(digest.StartedAt.Time) < time.Minute {
			t.notBefore = c.burstEnds(t.announces)
		}
		t.do = func(ctx context.Context) error { return c.postFirst(ctx, stored, shown) }
	case reply != nil:
		// This comes first since in a storm there may always be another edit to make.
		t.limiter, t.announces, t.do = reply.limiter, reply.announces, reply.do
	case stored.Hash != shown.Hash():
		t.limiter, t.notBefore = c.edits, c.edited[digest.ID].Add(editDigestEvery)
		t.do = func(ctx context.Context) error {
			maps.DeleteFunc(c.edited, func(_ string, at time.Time) bool { return c.now().Sub(at) > editDigestEvery })
			c.edited[digest.ID] = c.now()
			return c.edit(ctx, stored, shown)
		}
	default:
		return nil
	}
	return stored.abandonedUnless(routed, t)
}

// digestMentionTask mentions nobody for a member that is snoozed, or has a card of its own to do so.
func (c *channel) digestMentionTask(stored tracked, shown *blocks.Message, held []member) *task {
	if len(held) == 0 {
		return nil
	}
	return c.mentionTask(stored, shown, shown.Mentioned, c.mentionsFor(held))
}

func (c *channel) trackedDigest(digest v1alpha1.Digest) tracked {
	record := newStoredRecord(digest.Card, c.source.Fenced, func(ctx context.Context, change func(*v1alpha1.Card) error) error {
		return c.changeDigest(ctx, digest.ID, func(stored *v1alpha1.Digest) error { return change(&stored.Card) })
	})
	return tracked{Record: record, key: digest.ID, subject: "the digest above"}
}

func (c *channel) changeDigest(ctx context.Context, id string, change func(*v1alpha1.Digest) error) error {
	return c.save(ctx, func(digests *v1alpha1.Digests) error {
		i := slices.IndexFunc(digests.Items, func(stored v1alpha1.Digest) bool { return stored.ID == id })
		if i < 0 {
			return errors.New("the digest has been deleted")
		}
		return change(&digests.Items[i])
	})
}
