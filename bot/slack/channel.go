package slack

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"go.uber.org/zap"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/workqueue"

	"github.com/unstick-bot/unstick/bot/health"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/slack/client"
	"github.com/unstick-bot/unstick/internal/outcome"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// source is what a channel needs of the notify.Dispatcher.
type source interface {
	Incidents() []*v1alpha1.Incident
	Incident(name string) *v1alpha1.Incident
	OnChange(func(name string))
	Routes() notify.Routes
	Delivery(*v1alpha1.Incident, v1alpha1.Destination) notify.Delivery
	UpdateStatus(ctx context.Context, name string, change func(*v1alpha1.Progress) error) error
	Fenced(context.Context) (context.Context, context.CancelFunc, error)
	Report(health.Destination)
}

// channel is the notify.Scheduler of one Slack channel. It makes one call at a time, the most urgent first.
// Each call is worked out from the latest state, so changes that come faster than Slack's limits are sent as one.
type channel struct {
	*poster
	source       source
	log          *zap.Logger
	posts, edits *client.Limiter
	// stormLimit is how many new incidents in a minute get a card each.
	stormLimit int
	digestState
	// presumed holds the keys of the cards whose mentions have been presumed.
	// An old CRD drops that field, so one try must be enough.
	presumed sets.Set[string]

	mutex sync.Mutex
	stale sets.Set[string]
	wake  chan struct{}

	// tasks and retryAt are keyed by an incident's name or a digest's id.
	tasks    map[string]*task
	retryAt  map[string]time.Time
	backoff  workqueue.TypedRateLimiter[string]
	reviewed time.Time
	// probeAt is set while Slack seems to be down.
	probeAt time.Time
	failure string
}

var _ notify.Scheduler = (*channel)(nil)

// task is the next call for one card or digest.
type task struct {
	key      string
	priority priority
	// affected counts what is stuck, and breaks a tie.
	affected int
	// unreadable marks the card of a cluster that cannot be read. Many may come at once, and must neither delay
	// the cards of other clusters nor push those into a digest.
	unreadable bool
	// newCardFor names the routes of a card that a digest could stand in for.
	newCardFor []string
	// announces says which routes it notifies, and of which clusters.
	announces []burstKey
	// limiter is nil for a call that is far from any of Slack's rate limits.
	limiter   *client.Limiter
	notBefore time.Time
	do        func(context.Context) error
}

func (t *task) precedes(other *task) bool {
	return cmp.Or(cmp.Compare(t.priority, other.priority), other.affected-t.affected, cmp.Compare(t.key, other.key)) < 0
}

// priority orders tasks, the lowest first.
type priority int

const (
	priorityDeadline priority = iota
	// priorityAwaited is for what a person is watching for.
	priorityAwaited
	priorityNew
	priorityUpdate
	// priorityMissed is for what has already ended.
	priorityMissed
)

const (
	// reviewEvery catches what changes with time alone, such as a cooldown that bars an undo.
	reviewEvery = time.Minute

	// The backoff doubles with each failure in a row.
	minBackoff       = 250 * time.Millisecond
	maxBackoff       = time.Minute
	maxProbeInterval = 15 * time.Second
	// outageKey counts the failures of Slack itself.
	outageKey = "outage"
)

func (a *App) newChannel(destination v1alpha1.Destination, from source, storms Storms, now func() time.Time) *channel {
	return &channel{
		poster: newPoster(a.api, destination, now), source: from, log: a.log, posts: client.NewPostLimiter(), edits: a.edits,
		stormLimit: storms.Limit, digestState: newDigestState(storms.Digests), presumed: sets.New[string](),
		stale: sets.New[string](), wake: make(chan struct{}, 1), tasks: map[string]*task{}, retryAt: map[string]time.Time{},
		backoff: workqueue.NewTypedItemExponentialFailureRateLimiter[string](minBackoff, maxBackoff),
	}
}

// audiencesOf returns the incident's audiences in this channel.
func (c *channel) audiencesOf(incident *v1alpha1.Incident) []notify.Audience {
	return c.source.Routes().AudiencesAt(incident, c.channel)
}

func (c *channel) reaches(incident *v1alpha1.Incident) bool {
	return c.source.Routes().Reach(incident, c.channel)
}

func (c *channel) changed(name string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.stale.Insert(name)
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// Schedule implements notify.Scheduler.
func (c *channel) Schedule(ctx context.Context) {
	c.source.OnChange(c.changed)
	for ctx.Err() == nil {
		select {
		case <-time.After(c.step(ctx)):
		case <-c.wake:
		case <-ctx.Done():
		}
	}
}

// step does one task, or returns how long it is until one can be done.
func (c *channel) step(ctx context.Context) (pause time.Duration) {
	defer func() {
		c.source.Report(health.Destination{ID: c.channel, Backlog: len(c.tasks), Failure: c.failure})
	}()
	now := c.now()
	c.plan(now)
	if now.Before(c.probeAt) {
		return c.probeAt.Sub(now)
	}
	if !c.probeAt.IsZero() {
		c.probe(ctx)
		return 0
	}
	next, soonest := c.pick(now)
	if next == nil {
		return soonest.Sub(now)
	}
	if next.limiter != nil {
		next.limiter.Take(now)
	}
	err := next.do(ctx)
	c.changed(next.key)
	if ctx.Err() == nil {
		c.handleResult(next, err)
	}
	return 0
}

// plan works out the tasks of all that has changed.
func (c *channel) plan(now time.Time) {
	c.mutex.Lock()
	stale := c.stale
	c.stale = sets.New[string]()
	c.mutex.Unlock()
	if now.Sub(c.reviewed) >= reviewEvery {
		c.reviewed = now
		for key := range c.tasks {
			stale.Insert(key)
		}
		for _, incident := range c.source.Incidents() {
			stale.Insert(incident.Name)
		}
		stale.Insert(loadKey)
	}
	for name := range stale {
		delete(c.tasks, name)
		if incident := c.source.Incident(name); incident != nil {
			c.add(c.planCard(incident))
		}
	}
	if len(stale) > 0 {
		c.foldBacklog()
	}
	c.replanDigests(stale, now)
	for key := range c.retryAt {
		if c.tasks[key] == nil {
			c.clearBackoff(key)
		}
	}
	if len(c.retryAt) == 0 && c.probeAt.IsZero() {
		c.failure = ""
	}
}

func (c *channel) add(t *task) {
	if t != nil {
		c.tasks[t.key] = t
	}
}

// pick returns the most urgent task that can be done now, or else when to look again.
func (c *channel) pick(now time.Time) (next *task, soonest time.Time) {
	soonest = cmp.Or(c.planAt, c.reviewed.Add(reviewEvery))
	for key, t := range c.tasks {
		at := latest(t.notBefore, c.retryAt[key])
		if t.limiter != nil {
			at = latest(at, t.limiter.ReadyAt(now))
		}
		switch {
		case at.After(now):
			if at.Before(soonest) {
				soonest = at
			}
		case next == nil || t.precedes(next):
			next = t
		}
	}
	return next, soonest
}

// handleResult decides what must wait after a failure: all calls of that kind, the whole channel, or the one task.
func (c *channel) handleResult(done *task, err error) {
	now := c.now()
	wait, limited := outcome.RetryAfter(err)
	switch {
	case err == nil:
		c.clearBackoff(done.key)
		c.announce(done.announces)
		return
	case limited:
		cmp.Or(done.limiter, c.posts).PauseUntil(now.Add(wait))
		c.retryAt[done.key] = now.Add(wait)
		return
	case errors.Is(err, notify.ErrInFlight):
		c.retryAt[done.key] = now.Add(searchEvery)
		return
	case client.IsChannelClosed(err):
		c.posts.PauseUntil(now.Add(maxProbeInterval))
	case client.IsOutage(err):
		c.scheduleProbe()
	}
	c.retryAt[done.key] = now.Add(c.backoff.When(done.key))
	c.failure = client.Explain(c.channel.Name, err).Error()
	c.log.Warn("cannot deliver to Slack", zap.String("channel", c.channel.Name), zap.String("about", done.key), zap.String("error", c.failure))
}

func (c *channel) clearBackoff(key string) {
	delete(c.retryAt, key)
	c.backoff.Forget(key)
}

func (c *channel) scheduleProbe() {
	c.probeAt = c.now().Add(min(c.backoff.When(outageKey), maxProbeInterval))
}

// probe checks whether Slack is back.
// Trying each post in an outage would leave the outcome of each unknown, to be searched for afterwards.
func (c *channel) probe(ctx context.Context) {
	if err := c.api.Ping(ctx); err != nil {
		c.scheduleProbe()
		c.failure = err.Error()
		return
	}
	c.probeAt = time.Time{}
	c.backoff.Forget(outageKey)
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
