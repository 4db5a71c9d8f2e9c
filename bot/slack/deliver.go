package slack

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/unstick-bot/unstick/bot"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// Run keeps the cards and digests up to date and takes people's requests, until the context ends.
func (n *Notifier) Run(ctx context.Context, b *bot.Bot) error {
	digests, err := k8s.NewDocument[v1alpha1.Digests](b.Home, b.Namespace, "unstick-digests")
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return n.listen(ctx, b) })
	for _, id := range channelsOf(b) {
		c := n.newChannel(id, channelSources{b, b.Routes, digests, b.Alerting.Storm}, time.Now)
		b.OnChange(c.changed)
		group.Go(func() error {
			c.run(ctx)
			return nil
		})
	}
	return group.Wait()
}

// channelsOf includes those of earlier configurations, whose cards must not keep their buttons.
func channelsOf(b *bot.Bot) []string {
	var ids []string
	for _, route := range b.Routes {
		ids = append(ids, route.Channel)
	}
	for _, incident := range b.Incidents() {
		for _, card := range incident.Status.Cards {
			ids = append(ids, card.Channel)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
