package app

import (
	"context"
	"fmt"

	"github.com/unstick-bot/unstick/bot"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/slack"
	"github.com/unstick-bot/unstick/bot/slack/client"
	"github.com/unstick-bot/unstick/bot/ticket"
	"github.com/unstick-bot/unstick/bot/ticket/github"
	"github.com/unstick-bot/unstick/bot/ticket/jira"
	"github.com/unstick-bot/unstick/bot/ticket/servicenow"
	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/store"
)

// destinations has an entry for each kind of destination. Each adds the notifiers that the configuration asks for, if any.
// Its error stops the replica, so it is for a mistake that a person must fix, and not for an outage.
var destinations = []func(context.Context, *bot.Options, *config.Config) error{
	addSlack,
	addTickets,
	addReceivers,
}

var _ notify.Namer = (*client.Directory)(nil)

// addSlack also makes Slack the directory of people, and serves its buttons, its commands and the weekly report.
func addSlack(ctx context.Context, options *bot.Options, c *config.Config) error {
	settings, err := c.Slack.Settings()
	if err != nil {
		return err
	}
	if settings == nil {
		if c.Slack.Channel != "" {
			options.Log.Warn("nothing is posted to Slack: there is a channel but no tokens; set SLACK_BOT_TOKEN and SLACK_APP_TOKEN")
		}
		return nil
	}
	api := client.New(*settings, options.Log)
	if err := api.CheckTokens(ctx); err != nil {
		return err
	}
	digests, err := store.NewDocument[v1alpha1.Digests](options.Home, options.Namespace, slack.DigestsConfigMap)
	if err != nil {
		return err
	}
	people := client.NewDirectory(api, options.Now)
	app := slack.New(api, people, options.Log)
	options.Directory = people
	options.Notifiers = append(options.Notifiers, app.Channels(slack.Storms{Limit: options.Alerting.Storm.Limit(), Digests: digests}))
	options.Services = append(options.Services, func(ctx context.Context, b *bot.Bot) {
		app.Listen(ctx, b.Commands(c.Slack.Diagnose), b.SetChatConnected)
	})
	if c.Slack.WeeklyReport == nil {
		return nil
	}
	return addWeeklyReport(options, app, c.Slack)
}

func addWeeklyReport(options *bot.Options, app *slack.App, settings config.Slack) error {
	schedule, err := settings.WeeklyReport.Schedule()
	if err != nil {
		return err
	}
	weekly, err := app.Weekly(schedule, options.Home, options.Namespace)
	if err != nil {
		return err
	}
	options.Services = append(options.Services, func(ctx context.Context, b *bot.Bot) {
		weekly.Run(ctx, b.Dispatcher, b.Commands(settings.Diagnose))
	})
	return nil
}

// addTickets opens no connection, so a tracker that is down does not keep the bot from starting.
func addTickets(_ context.Context, options *bot.Options, c *config.Config) error {
	trackers := map[string]ticket.Tracker{}
	for _, destination := range c.Tickets {
		tracker, err := trackerOf(destination)
		if err != nil {
			return fmt.Errorf("ticket destination %s: %w", destination.Name, err)
		}
		trackers[destination.Name] = tracker
	}
	names, _ := options.Directory.(notify.Namer)
	options.Notifiers = append(options.Notifiers, ticket.Notifiers(trackers, names))
	return nil
}

// CheckTracker confirms, by reading alone, that the destination can take tickets. Its error says how to fix what is wrong.
func CheckTracker(ctx context.Context, destination config.TicketDestination) error {
	tracker, err := trackerOf(destination)
	if err != nil {
		return err
	}
	return tracker.Check(ctx)
}

func trackerOf(destination config.TicketDestination) (ticket.Tracker, error) {
	if _, err := destination.Token(); err != nil {
		return nil, err
	}
	if destination.Jira != nil {
		return jira.New(*destination.Jira, destination.Token), nil
	}
	if destination.ServiceNow != nil {
		return servicenow.New(*destination.ServiceNow, destination.Token), nil
	}
	return github.New(*destination.GitHub, destination.Token)
}
