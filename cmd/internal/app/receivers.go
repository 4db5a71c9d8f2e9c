package app

import (
	"context"
	"fmt"

	"github.com/unstick-bot/unstick/bot"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/receiver"
	"github.com/unstick-bot/unstick/bot/receiver/alertmanager"
	"github.com/unstick-bot/unstick/bot/receiver/pagerduty"
	"github.com/unstick-bot/unstick/bot/receiver/webhook"
	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// addReceivers opens no connection, so a receiver that is down does not keep the bot from starting.
func addReceivers(_ context.Context, options *bot.Options, c *config.Config) error {
	for _, configured := range c.Receivers {
		if _, err := configured.Token(); err != nil {
			return fmt.Errorf("receiver %s: %w", configured.Name, err)
		}
	}
	options.Notifiers = append(options.Notifiers, func(dispatcher *notify.Dispatcher) map[v1alpha1.Destination]notify.Notifier {
		notifiers := map[v1alpha1.Destination]notify.Notifier{}
		for _, configured := range c.Receivers {
			switch destination := configured.Destination(); client := clientOf(configured).(type) {
			case *alertmanager.Client:
				notifiers[destination] = client.Notifier(destination, dispatcher, c.Clusters[0].Name, options.Log)
			case receiver.Sender:
				notifiers[destination] = receiver.New(client, dispatcher)
			}
		}
		return notifiers
	})
	return nil
}

// CheckReceiver confirms that the receiver takes calls, and pages nobody. Its error says how to fix what is wrong.
func CheckReceiver(ctx context.Context, configured config.Receiver) error {
	return clientOf(configured).Check(ctx)
}

type checker interface {
	Check(context.Context) error
}

func clientOf(configured config.Receiver) checker {
	switch {
	case configured.Alertmanager != nil:
		return alertmanager.New(*configured.Alertmanager, configured.Token)
	case configured.PagerDuty != nil:
		return pagerduty.New(*configured.PagerDuty, configured.Token)
	}
	return webhook.New(*configured.Webhook, configured.Token)
}
