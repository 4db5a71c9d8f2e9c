package k8s

import (
	"context"
	"time"

	"github.com/unstick-bot/unstick/k8s/internal/apiserver"
	"github.com/unstick-bot/unstick/k8s/state"
)

// headStartPerPod is how long the watch has to prove itself before the server is made to list: about a tenth of what a list takes.
const headStartPerPod = 5 * time.Microsecond

// cached is CachedPods for any kind. The others change too seldom for their watches to prove anything soon.
func (c *Client) cached(ctx context.Context, kind *state.Kind) *state.Cluster {
	if kind == state.Pods {
		return c.CachedPods(ctx)
	}
	if cache := c.cache.Load(); cache != nil {
		return cache.unchanged(ctx, kind)
	}
	return nil
}

// CachedPods returns the cache's pods once it is proved that they include every write made before the call.
// It returns nil if there is no cache, or no proof. The caller must then list them.
//
// There are two proofs. Where pods keep changing, the watch soon passes the server's current version.
// Where they do not, a quiet watch looks just like a stalled one, and only a list of the pods' versions can tell.
func (c *Client) CachedPods(ctx context.Context) *state.Cluster {
	cache := c.cache.Load()
	if cache == nil {
		return nil
	}
	held, follower := cache.followPods()
	if follower == nil {
		return nil
	}
	defer cache.unfollow(follower)
	// The head start counts from the answer, which can take longer than that while the server lists the other kinds.
	now, ok := c.readHead(ctx)
	if !ok {
		return cache.unchanged(ctx, state.Pods)
	}

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	byWatch := make(chan *state.Cluster, 1)
	go func() {
		pods := cache.podsOnceCaughtUp(ctx, follower, now)
		if byWatch <- pods; pods != nil {
			cancel()
		}
	}()
	apiserver.Sleep(ctx, time.Duration(held)*headStartPerPod)
	if ctx.Err() == nil {
		if pods := cache.unchanged(ctx, state.Pods); pods != nil {
			return pods
		}
	}
	cancel()
	return <-byWatch
}
