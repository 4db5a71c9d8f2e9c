package slack

import (
	"context"
	"slices"
	"time"

	"github.com/unstick-bot/unstick/bot/slack/blocks"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// storeIsDown reports whether the digests have been out of reach for about a minute.
func (c *channel) storeIsDown() bool {
	// The backoffs between so many failures add up to 64 s.
	const failures = 9
	for key := range c.retryAt {
		if isDigestKey(key) && c.backoff.NumRequeues(key) >= failures {
			return c.storeFailure != nil
		}
	}
	return false
}

// unstoredTask tells of a storm whose digest cannot be stored, or returns nil. Nothing records that post, so a restart repeats it.
func (c *channel) unstoredTask(now time.Time) *task {
	if !c.storeIsDown() {
		return nil
	}
	untold := slices.DeleteFunc(c.heldBy(&v1alpha1.Digest{}, c.source.Incidents()), func(m member) bool {
		return m.audience.Alert.OpenedAt.Time.Before(c.unstoredPostedAt)
	})
	if len(untold) == 0 {
		return nil
	}
	m := blocks.UnstoredDigest(len(untold), c.mentionsFor(untold), c.storeFailure)
	post := func(ctx context.Context) error {
		_, err := c.api.Post(ctx, c.channel.Name, m.Options(blocks.AllBlocks)...)
		if err == nil {
			c.unstoredPostedAt = now.Truncate(time.Second)
		}
		return err
	}
	return &task{
		key: digestPrefix + "unstored", priority: priorityNew, limiter: c.posts, notBefore: c.unstoredPostedAt.Add(joinWithin), do: post,
	}
}
