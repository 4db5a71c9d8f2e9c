package slack

import (
	"context"
	"errors"
	"time"

	"go.uber.org/zap"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/unstick-bot/unstick/bot/command"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/slack/blocks"
	"github.com/unstick-bot/unstick/bot/slack/client"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/store"
)

// Schedule is a time of the week.
type Schedule struct {
	Day          time.Weekday
	Hour, Minute int
	Zone         *time.Location
}

// latest returns the last scheduled time that is not after now.
func (s Schedule) latest(now time.Time) time.Time {
	local := now.In(s.Zone)
	due := time.Date(local.Year(), local.Month(), local.Day()-int(local.Weekday()-s.Day+7)%7, s.Hour, s.Minute, 0, 0, s.Zone)
	if due.After(now) {
		return due.AddDate(0, 0, -7)
	}
	return due
}

// Weekly posts the report in each routed channel, once a week.
type Weekly struct {
	app      *App
	store    *store.Document[weeklyPosts]
	schedule Schedule
}

// Weekly returns the report for a schedule. It keeps its record in a ConfigMap of the home cluster.
func (a *App) Weekly(schedule Schedule, home *k8s.Client, namespace string) (Weekly, error) {
	posts, err := store.NewDocument[weeklyPosts](home, namespace, "unstick-report")
	return Weekly{app: a, store: posts, schedule: schedule}, err
}

// weeklyPosts holds the latest report of each channel, by the channel's id.
type weeklyPosts map[string]weeklyPost

type weeklyPost struct {
	Due  time.Time     `json:"due"`
	Card v1alpha1.Card `json:"card"`
}

const (
	weeklyTick = time.Minute
	// weeklyLateness is how late a report may be, after an outage or when the setting is new.
	weeklyLateness = 24 * time.Hour
)

// Term is what the report needs of the notify.Dispatcher.
type Term interface {
	Routes() notify.Routes
	Now() time.Time
	Fenced(context.Context) (context.Context, context.CancelFunc, error)
}

// reporter is a Weekly for one term.
type reporter struct {
	Weekly
	term     Term
	commands *command.Handler
	channels []*poster
	// done is the last time for which every channel is known to have its report.
	done time.Time
}

// Run posts the reports that fall due, until the context ends.
func (w Weekly) Run(ctx context.Context, term Term, commands *command.Handler) {
	r := w.reporter(term, commands)
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		if err := r.step(ctx); err != nil && ctx.Err() == nil {
			w.app.log.Warn("cannot post the weekly report", zap.Error(err))
		}
	}, weeklyTick)
}

func (w Weekly) reporter(term Term, commands *command.Handler) *reporter {
	r := &reporter{Weekly: w, term: term, commands: commands}
	for _, channel := range term.Routes().Destinations(v1alpha1.KindSlack) {
		r.channels = append(r.channels, newPoster(w.app.api, channel, term.Now))
	}
	return r
}

// step moves each channel toward having this week's report.
func (r *reporter) step(ctx context.Context) error {
	now := r.term.Now()
	due := r.schedule.latest(now)
	if due.Equal(r.done) || now.Sub(due) > weeklyLateness {
		return nil
	}
	posts, err := r.store.Read(ctx)
	if err != nil {
		return err
	}
	var results []error
	for _, c := range r.channels {
		switch report := r.tracked(posts, c.channel.Name, due); {
		case report.Pending != nil:
			results = append(results, c.findLostPost(ctx, report))
		case report.ID == "":
			err := c.postFirst(ctx, report, blocks.Answer(r.commands.Report(ctx, c.channel)))
			results = append(results, client.Explain(c.channel.Name, err))
		}
	}
	if len(results) == 0 {
		r.done = due
	}
	return errors.Join(results...)
}

func (r *reporter) tracked(posts weeklyPosts, channel string, due time.Time) tracked {
	cardIn := func(posts weeklyPosts) v1alpha1.Card {
		if post := posts[channel]; !post.Due.Before(due) {
			return post.Card
		}
		return v1alpha1.Card{Channel: channel}
	}
	record := newStoredRecord(cardIn(posts), r.term.Fenced, func(ctx context.Context, change func(*v1alpha1.Card) error) error {
		_, err := r.store.Update(ctx, func(posts *weeklyPosts) error {
			if *posts == nil {
				*posts = weeklyPosts{}
			}
			card := cardIn(*posts)
			err := change(&card)
			(*posts)[channel] = weeklyPost{due, card}
			return err
		})
		return err
	})
	return tracked{Record: record, key: "report " + due.UTC().Format(time.RFC3339)}
}
