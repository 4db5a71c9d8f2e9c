package k8s

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/k8s/internal/apiserver"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Cache keeps a compact copy of a cluster up to date.
//
// It does not use informers, which hold a whole list in memory before they transform it, and do not report going stale.
type Cache struct {
	client  *Client
	changed chan struct{}
	synced  chan struct{}

	mutex    sync.Mutex
	cluster  state.Cluster
	syncedAt time.Time
	// lastContact is when the server last answered a probe. The kinds that have a watch were current then.
	lastContact time.Time
	// staleSince holds when each kind that has lost its watch was last known to be current.
	staleSince map[*state.Kind]time.Time
	checksums  map[*state.Kind]*checksum
	pods       podWatch
}

// NewCache returns an empty cache, which Run fills.
// From then on, the client's lists reuse the cache's records of unchanged objects.
func (c *Client) NewCache() *Cache {
	now := time.Now()
	cache := &Cache{
		client: c, changed: make(chan struct{}, 1), synced: make(chan struct{}),
		lastContact: now, staleSince: map[*state.Kind]time.Time{state.Pods: now}, checksums: map[*state.Kind]*checksum{},
	}
	c.cache.Store(cache)
	return cache
}

// Run lists and watches every kind until the context ends. A kind is marked unreadable for as long as that fails.
func (c *Cache) Run(ctx context.Context) {
	// The client outlives a term as leader, and must not keep its copy of the cluster.
	defer c.client.cache.CompareAndSwap(c, nil)
	synced := sync.OnceFunc(func() {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.syncedAt = time.Now()
		close(c.synced)
	})
	for ctx.Err() == nil {
		c.runWhileReachable(ctx, synced)
	}
}

// runWhileReachable watches every kind until the server stops answering or turns out to be another cluster.
// It then leaves them all unreadable.
func (c *Cache) runWhileReachable(ctx context.Context, allTried func()) {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	var tried, running sync.WaitGroup
	tried.Add(len(state.Kinds) + 1)
	for _, kind := range state.Kinds {
		running.Go(func() { c.listAndWatch(ctx, kind, sync.OnceFunc(tried.Done)) })
	}
	running.Go(func() {
		asked := sync.OnceFunc(tried.Done)
		defer asked()
		end(probeServer(ctx, c.client.UID, func(lastContact time.Time) {
			c.noteContact(lastContact)
			asked()
		}))
	})
	tried.Wait()
	allTried()
	running.Wait()
}

// Changed receives once after any number of changes.
func (c *Cache) Changed() <-chan struct{} { return c.changed }

// Snapshot returns the cluster as it stands, once every kind has been tried.
func (c *Cache) Snapshot(ctx context.Context) (*state.Cluster, error) {
	select {
	case <-c.synced:
	case <-ctx.Done():
		return nil, fmt.Errorf("the cluster is still being read: %w", ctx.Err())
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	cluster := c.cluster.Clone()
	// One cluster under two names would have every incident, and every fix, twice.
	if err := c.client.Duplicate(); err != nil {
		for _, kind := range state.Kinds {
			cluster.SetCoverage(kind, state.Coverage{Completeness: state.Unreadable, Reason: err.Error()})
		}
	}
	return cluster, nil
}

// Namespace looks up a namespace without a snapshot. One that is not held may still exist, if not all of them could be read.
func (c *Cache) Namespace(name string) (held *corev1.Namespace, mayExist bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	held = c.cluster.Namespaces.Named(name)
	return held, held != nil || c.cluster.Coverage(state.Namespaces).Completeness != state.Complete
}

// SyncedAt returns when Snapshot stopped waiting, or zero if it still does.
func (c *Cache) SyncedAt() time.Time {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.syncedAt
}

// Age returns how long ago all that the cache holds was last known to be current.
// Until pods have been read, that is counted from the start. Another kind that was never read does not count.
func (c *Cache) Age() time.Duration {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	age := time.Since(c.lastContact)
	for _, at := range c.staleSince {
		age = max(age, time.Since(at))
	}
	return age
}

func (c *Cache) noteContact(at time.Time) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if at.After(c.lastContact) {
		c.lastContact = at
	}
}

// markStale keeps the earliest time, since a watch that fails again brings the kind no closer to current.
func (c *Cache) markStale(kind *state.Kind) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if _, already := c.staleSince[kind]; !already {
		c.staleSince[kind] = c.lastContact
	}
}

func (c *Cache) markCurrent(kind *state.Kind) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	delete(c.staleSince, kind)
}

// crdPollInterval paces the watch of an optional kind that the cluster does not have.
const crdPollInterval = 5 * time.Minute

func (c *Cache) listAndWatch(ctx context.Context, kind *state.Kind, tried func()) {
	defer tried()
	delay := apiserver.RelistBackoff()
	for ctx.Err() == nil {
		var versions *checksum
		listed, version, err := c.client.fillWith(ctx, kind, "", metav1.ListOptions{}, func(cluster *state.Cluster) receiver {
			versions = newChecksum(kind)
			return versions.adding(storingIn(kind, cluster))
		})
		// A list that failed leaves nothing current, whatever its error.
		routine := false
		if err == nil {
			watching, endWatch := context.WithCancelCause(ctx)
			c.adopt(kind, listed, versions, version, func() { endWatch(errRelist) })
			tried()
			err = c.watchFrom(watching, kind, version)
			endWatch(nil)
			c.losePosition(kind)
			if kind.Optional() && IsNotFound(err) {
				c.markCurrent(kind)
				apiserver.Sleep(ctx, crdPollInterval)
				continue
			}
			c.markStale(kind)
			routine = apiserver.NeedsList(err) || errors.Is(context.Cause(watching), errRelist)
		}
		if ctx.Err() != nil {
			break
		}
		if !routine {
			c.markUnreadable(kind, err)
		}
		tried()
		apiserver.Sleep(ctx, delay())
	}
	// A kind that is already unreadable keeps its reason, which would otherwise change back and forth on every card.
	if c.isReadable(kind) {
		c.markUnreadable(kind, context.Cause(ctx))
	}
}

// adopt replaces a kind with a new list of it. relist ends the watch that is about to start from there.
func (c *Cache) adopt(kind *state.Kind, listed *state.Cluster, versions *checksum, version string, relist func()) {
	c.change(func(cluster *state.Cluster) bool {
		cluster.Adopt(kind, listed)
		c.checksums[kind] = versions
		delete(c.staleSince, kind)
		if kind == state.Pods {
			c.pods.relist, c.pods.listedAt = relist, time.Now()
			c.pods.moveTo(positionAt(version, len(cluster.Pods)))
		}
		return true
	})
}

func (c *Cache) successor(kind *state.Kind) *state.Cluster {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.cluster.Successor(kind)
}

func (c *Cache) isReadable(kind *state.Kind) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.cluster.Coverage(kind).Completeness != state.Unreadable
}

func (c *Cache) apply(kind *state.Kind, event watch.EventType, object state.Object) {
	c.change(func(cluster *state.Cluster) bool {
		key := state.Key{Namespace: object.GetNamespace(), Name: object.GetName()}
		if kind == state.Pods {
			defer func() { c.pods.advance(positionAt(object.GetResourceVersion(), len(cluster.Pods))) }()
		}
		if event == watch.Deleted {
			c.checksums[kind].remove(key)
			return kind.Remove(cluster, key)
		}
		c.checksums[kind].put(versionOf(object))
		if kind == state.SchedulerLease {
			// It is renewed every two seconds, which must not set off a diagnosis each time.
			before := cluster.SchedulerLease[key]
			return kind.Put(cluster, object) && cluster.SchedulerLease[key] != before
		}
		// A new list would not have an object that is no longer kept.
		return kind.Put(cluster, object) || kind.Remove(cluster, key)
	})
}

func (c *Cache) markUnreadable(kind *state.Kind, err error) {
	c.change(func(cluster *state.Cluster) bool {
		wasUnreadable := cluster.Coverage(kind).Completeness == state.Unreadable
		cluster.SetCoverage(kind, state.Coverage{Completeness: state.Unreadable, Reason: err.Error()})
		return !wasUnreadable
	})
}

func (c *Cache) change(alter func(*state.Cluster) (changed bool)) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if alter(&c.cluster) {
		select {
		case c.changed <- struct{}{}:
		default:
		}
	}
}

// watchFrom applies the kind's changes until it cannot go on without a new list.
func (c *Cache) watchFrom(ctx context.Context, kind *state.Kind, version string) error {
	source, err := c.client.sourceOf(kind, "")
	if err != nil {
		return err
	}
	due := time.Now()
	// The kind counts as stale while its watch is being resumed.
	start := func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
		c.markStale(kind)
		began := time.Now()
		watcher, err := source.watch(ctx, options)
		if err != nil || time.Since(due).Abs() > renewalSlack { // guard: pod watch that was cut
			c.losePosition(kind)
		}
		due = began.Add(time.Duration(*options.TimeoutSeconds) * time.Second)
		if err == nil {
			c.markCurrent(kind)
		}
		return watcher, err
	}
	return c.client.conn.Explain(apiserver.KeepWatching(ctx, start, kind.FieldSelector, version, func(event watch.Event) error {
		object, err := objectOf(kind, event.Object)
		if err == nil {
			c.apply(kind, event.Type, object)
		}
		return err
	}), "watch them")
}
