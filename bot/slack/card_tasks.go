package slack

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/slack/blocks"
	"github.com/unstick-bot/unstick/bot/slack/client"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// Notify makes the next call toward a card that shows the incident and a thread that holds its history.
// Recording that call changes the incident, which brings the next.
func (c *channel) Notify(ctx context.Context, delivery notify.Delivery) error {
	if next := c.cardTask(delivery); next != nil {
		return next.do(ctx)
	}
	return nil
}

// planCard returns a task that delivers the incident, with the priority and the rate limit of the call that this will make, or nil.
func (c *channel) planCard(incident *v1alpha1.Incident) *task {
	// This spares the redaction of each incident in a storm, and of those that belong to other channels.
	if !needsCard(&incident.Status, incident.Status.Delivery(c.channel), c.audiencesOf(incident)) {
		return nil
	}
	delivery := c.source.Delivery(incident, c.channel)
	next := c.cardTask(delivery)
	if next != nil {
		if next.unreadable = incident.Spec.Cause == string(diagnose.ClusterUnreadable); !next.unreadable {
			next.affected = incident.Spec.AffectedCount
		}
		next.do = func(ctx context.Context) error { return c.Notify(ctx, delivery) }
	}
	return next
}

// needsCard reports whether the incident has a card here, may have one, or should get one.
func needsCard(status *v1alpha1.Progress, card v1alpha1.DeliveryRecord, audiences []notify.Audience) bool {
	if card.ID != "" || card.Pending != nil {
		return true
	}
	return status.Ending == nil && slices.ContainsFunc(audiences, func(audience notify.Audience) bool {
		deletedWhileSnoozed := audience.Alert.Snooze != nil && card.Hash != ""
		return !audience.Alert.Grouped() && !deletedWhileSnoozed
	})
}

// ungrouped returns the audiences that no digest tells.
func ungrouped(audiences []notify.Audience) []notify.Audience {
	return slices.DeleteFunc(slices.Clone(audiences), func(audience notify.Audience) bool { return audience.Alert.Grouped() })
}

// unanswered returns the audiences that have neither acknowledged nor snoozed.
func unanswered(audiences []notify.Audience) []notify.Audience {
	return slices.DeleteFunc(slices.Clone(audiences), func(audience notify.Audience) bool {
		return audience.Alert.Acknowledged != nil || audience.Alert.Snooze != nil
	})
}

// cardTask returns the next call for an incident's card, or nil.
func (c *channel) cardTask(delivery notify.Delivery) *task {
	incident, status := delivery.Incident, &delivery.Incident.Status
	card := tracked{Record: delivery.Record, key: string(incident.UID), subject: "incident " + incident.Name, ended: status.Ending != nil}
	if !needsCard(status, card.DeliveryRecord, delivery.Audiences) {
		return nil
	}
	unsent := status.EntriesAfter(card.Told.Entry)
	next := c.nextCardCall(delivery, card, unsent)
	if next == nil {
		return nil
	}
	next.key = incident.Name
	switch {
	case incident.Spec.Deadline != nil:
		next.priority = priorityDeadline
	case card.Pending != nil:
		next.priority = priorityNew
	case isAwaited(status, card.DeliveryRecord, unsent):
		next.priority = priorityAwaited
	case incident.Spec.IsLowHeadroom():
		// It neither delays the card of something that is stuck, nor helps to push one into a digest.
		next.priority, next.announces = priorityUpdate, nil
	case card.ID == "":
		next.priority, next.newCardFor = priorityNew, notify.RouteNames(ungrouped(delivery.Audiences))
	case len(next.announces) > 0:
		next.priority = priorityNew
	default:
		next.priority = priorityUpdate
	}
	// A card with a deadline does not count toward the burst that delays a digest.
	if card.ID == "" && incident.Spec.Deadline != nil {
		next.announces = nil
	}
	return card.abandonedUnless(delivery.Routed(), next)
}

// nextCardCall sets only the task's call, its limiter and what it announces.
func (c *channel) nextCardCall(delivery notify.Delivery, card tracked, unsent []v1alpha1.Entry) *task {
	if card.Pending != nil {
		return &task{limiter: c.posts, do: func(ctx context.Context) error { return c.findLostPost(ctx, card) }}
	}
	incident, status, routed := delivery.Incident, &delivery.Incident.Status, delivery.Routed()
	shown, open := blocks.MovedCard(incident), routed && status.Ending == nil
	if routed {
		shown = blocks.Card(incident, delivery.Offers, delivery.Audiences, notify.Mentions(unanswered(delivery.Audiences), c.channel))
	}
	var mention *task
	broadcasts, withCard := len(notifiedBy(delivery, unsent)) > 0, ungrouped(delivery.Audiences)
	// A broadcast reply will mention those whom it is for, and in a storm the digest does.
	if open && len(withCard) > 0 && !broadcasts {
		due := slices.DeleteFunc(notify.Mentions(withCard, c.channel), func(id string) bool { return !slices.Contains(shown.Mentioned, id) })
		mention = c.mentionTask(card, shown, delivery.Mentions(), due)
	}
	switch {
	case card.ID == "":
		post := func(ctx context.Context) error { return c.postFirst(ctx, card, shown) }
		return &task{limiter: c.posts, announces: burstKeys(incident, withCard), do: post}
	case open && c.movedLongAgo(card, incident):
		return &task{do: func(ctx context.Context) error {
			// The new card says how things stand, and the history stays in the old one's thread.
			told := v1alpha1.Checkpoint{Entry: status.LastEntry().Number}
			return card.Save(ctx, func(record *v1alpha1.DeliveryRecord) {
				*record = v1alpha1.DeliveryRecord{Destination: c.channel, Told: told}
			})
		}}
	case mention != nil:
		return mention
	// All channels share the limit on edits, so a broadcast does not wait for one.
	case card.Hash != shown.Hash() && !broadcasts:
		return &task{limiter: c.edits, do: func(ctx context.Context) error { return c.edit(ctx, card, shown) }}
	case !routed:
		return nil
	case len(unsent) > 0 && !isThreadMuted(status):
		reply, through, notified := nextReply(delivery, unsent)
		post := func(ctx context.Context) error { return c.postReply(ctx, card, reply, through) }
		return &task{limiter: c.posts, announces: burstKeys(incident, notified), do: post}
	case card.URL == "":
		return &task{do: func(ctx context.Context) error { return c.link(ctx, card) }}
	}
	return nil
}

// movedLongAgo reports whether the card says that it no longer concerns the channel, and is too old for an edit to be noticed.
// It is false for a return that is not to get a post of its own.
func (c *channel) movedLongAgo(card tracked, incident *v1alpha1.Incident) bool {
	if alert := incident.Status.CombinedAlert(); alert.Flapping || alert.Snooze != nil || alert.Grouped() {
		return false
	}
	posted, _ := strconv.ParseFloat(card.ID, 64) // Slack's ids are Unix times.
	return c.now().Sub(time.Unix(int64(posted), 0)) > time.Hour && card.Hash == blocks.MovedCard(incident).Hash()
}

// abandonedUnless gives up the card or digest of a channel that is no longer routed to, if the bot has been shut out of it too.
func (t tracked) abandonedUnless(routed bool, next *task) *task {
	do := next.do
	next.do = func(ctx context.Context) error {
		err := do(ctx)
		if !routed && client.IsChannelClosed(err) {
			return t.forget(ctx)
		}
		return err
	}
	return next
}

const (
	backlogKey = "backlog"
	// minBacklog is how many of a route's cards may always wait to be posted.
	minBacklog = 10
)

// foldBacklog puts a route's waiting cards in a digest if they are too many. They pile up in an outage of Slack, or when many clusters
// fail together. Other routes keep their cards, and the route's other receivers are served as before.
func (c *channel) foldBacklog() {
	delete(c.tasks, backlogKey)
	type backlog struct {
		route      string
		unreadable bool
	}
	waiting := map[backlog][]string{}
	for name, t := range c.tasks {
		for _, route := range t.newCardFor {
			b := backlog{route, t.unreadable}
			waiting[b] = append(waiting[b], name)
		}
	}
	for b, names := range waiting {
		if len(names) > max(minBacklog, c.stormLimit) {
			c.add(&task{key: backlogKey, priority: priorityAwaited, do: func(ctx context.Context) error { return c.fold(ctx, b.route, names) }})
			return
		}
	}
}

func (c *channel) fold(ctx context.Context, route string, names []string) error {
	var failures []error
	for _, name := range names {
		if c.source.Incident(name) == nil {
			continue
		}
		failures = append(failures, c.source.UpdateStatus(ctx, name, func(status *v1alpha1.Progress) error {
			if alert := status.AlertOf(route); alert != nil && !alert.Grouped() {
				alert.Grouping = v1alpha1.GroupedInBacklog
			}
			return nil
		}))
		c.changed(name)
	}
	return errors.Join(failures...)
}
