package bot

import (
	"context"
	"sync"
	"time"
)

const (
	// firstReadsAtOnce bounds the memory of a start: each list that waits to be decoded holds up to 4 MiB of HTTP/2 buffers.
	firstReadsAtOnce = 4
	// firstReadTurn is how long a cluster that is slow, large or down may keep the next from being read.
	firstReadTurn = time.Second
)

// runCaches starts the clusters' caches a few at a time, and returns once they have all stopped.
func (b *Bot) runCaches(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	turns := make(chan struct{}, firstReadsAtOnce)
	for _, c := range b.clusters {
		turns <- struct{}{}
		running.Go(func() {
			turn, cancel := context.WithTimeout(ctx, firstReadTurn)
			defer cancel()
			// The turn must end even if this goroutine hangs, as in a kubeconfig's exec plugin, which takes no context.
			context.AfterFunc(turn, func() { <-turns })
			// Until there is a connection to share, each kind's list would dial its own. The cache reports any failure.
			_, _ = c.Kube.UID(turn)
			running.Go(func() { c.cache.Run(ctx) })
			_, _ = c.cache.Snapshot(turn)
		})
	}
}

// approversUnknown reports whether a cluster's teams go by the labels of namespaces that have yet to be read.
// Until they are, a team's approver looks like anyone else.
func (b *Bot) approversUnknown(name string) bool {
	c, err := b.clusterNamed(name)
	return err == nil && b.Policy.TeamApprovers != nil && b.Routes.GoByNamespaceLabels() && c.cache.SyncedAt().IsZero()
}
