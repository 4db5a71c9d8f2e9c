// Package cache keeps the results of slow lookups, and runs one lookup at a time for each key.
//
// A lookup runs in the background, so a caller that gives up does not fail the others that wait for it.
// Failures are cached too, so that a service which is down is not called in a loop.
package cache

import (
	"context"
	"maps"
	"sync"
	"time"
)

// Forever is the lifetime of a value that does not expire.
const Forever = 100 * 365 * 24 * time.Hour

// Lifetime says how long the result of a load is used.
type Lifetime struct {
	// Fresh is how long the value, or the error, is used before the key is loaded again.
	Fresh time.Duration
	// Stale is how much longer a value is still served, while the next load runs or fails.
	Stale time.Duration
}

// Config describes a cache. Only OnLoad may be left out.
type Config[K comparable, V any] struct {
	// Load looks a key up. It gives a lifetime with an error too.
	Load func(context.Context, K) (V, Lifetime, error)
	// Timeout bounds each load.
	Timeout time.Duration
	Now     func() time.Time
	// OnLoad is called after the result of a load has been stored.
	OnLoad func()
}

// Cache is safe for concurrent use. Callers share its values, and must not change them.
type Cache[K comparable, V any] struct {
	config Config[K, V]

	mutex   sync.Mutex
	entries map[K]*entry[V]
}

type entry[V any] struct {
	// value is from the last load that succeeded, and is served until expiresAt.
	value     V
	expiresAt time.Time
	// err is from the last load.
	err      error
	reloadAt time.Time
	// loading is closed when the load under way ends, and is nil if there is none.
	loading chan struct{}
}

// New returns an empty cache.
func New[K comparable, V any](config Config[K, V]) *Cache[K, V] {
	return &Cache[K, V]{config: config, entries: map[K]*entry[V]{}}
}

// Get returns the key's value, and starts a load if one is due. It waits for that only if it has no value to serve.
func (c *Cache[K, V]) Get(ctx context.Context, key K) (V, error) {
	c.mutex.Lock()
	now := c.config.Now()
	e := c.entryFor(ctx, key, now)
	value, usable := e.value, now.Before(e.expiresAt)
	c.mutex.Unlock()
	if usable {
		return value, nil
	}
	return c.wait(ctx, e)
}

// Latest is Get for a caller whose cached value did not work. It waits for a load that is under way,
// and returns the error of the last load even if an earlier value has not expired.
func (c *Cache[K, V]) Latest(ctx context.Context, key K) (V, error) {
	c.mutex.Lock()
	e := c.entryFor(ctx, key, c.config.Now())
	c.mutex.Unlock()
	return c.wait(ctx, e)
}

// Fresh returns, in no order, the values for which Get would neither wait nor start a load.
func (c *Cache[K, V]) Fresh() (values []V) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	now := c.config.Now()
	for _, e := range c.entries {
		if now.Before(e.expiresAt) && (e.loading != nil || now.Before(e.reloadAt)) {
			values = append(values, e.value)
		}
	}
	return values
}

// RefreshIf starts a load ahead of time, if none is under way and condition accepts the cached value.
// That value is served until the load succeeds. condition must not call the cache.
func (c *Cache[K, V]) RefreshIf(ctx context.Context, key K, condition func(V) bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if e := c.entries[key]; e != nil && e.loading == nil && condition(e.value) {
		c.startLoad(ctx, key, e)
	}
}

// Clear drops every entry. The result of a load that is under way goes only to the callers that already wait for it.
func (c *Cache[K, V]) Clear() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	clear(c.entries)
}

// entryFor returns the key's entry, and starts its load if that is due. It also evicts what has expired. It needs the lock.
func (c *Cache[K, V]) entryFor(ctx context.Context, key K, now time.Time) *entry[V] {
	maps.DeleteFunc(c.entries, func(_ K, e *entry[V]) bool {
		return e.loading == nil && !now.Before(e.reloadAt) && !now.Before(e.expiresAt)
	})
	e := c.entries[key]
	if e == nil {
		e = &entry[V]{}
		c.entries[key] = e
	}
	if e.loading == nil && !now.Before(e.reloadAt) {
		c.startLoad(ctx, key, e)
	}
	return e
}

// startLoad needs the lock.
func (c *Cache[K, V]) startLoad(ctx context.Context, key K, e *entry[V]) {
	e.loading = make(chan struct{})
	go func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), c.config.Timeout)
		defer cancel()
		value, lifetime, err := c.config.Load(ctx, key)

		c.mutex.Lock()
		e.err, e.reloadAt = err, c.config.Now().Add(lifetime.Fresh)
		if err == nil {
			e.value, e.expiresAt = value, e.reloadAt.Add(lifetime.Stale)
		}
		close(e.loading)
		e.loading = nil
		c.mutex.Unlock()

		if c.config.OnLoad != nil {
			c.config.OnLoad()
		}
	}()
}

// wait returns the result of the load that is under way, or else of the last one.
func (c *Cache[K, V]) wait(ctx context.Context, e *entry[V]) (V, error) {
	var none V
	c.mutex.Lock()
	loading := e.loading
	c.mutex.Unlock()
	if loading != nil {
		select {
		case <-loading:
		case <-ctx.Done():
			return none, ctx.Err()
		}
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if e.err != nil {
		return none, e.err
	}
	return e.value, nil
}
