package alertmanager

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/unstick-bot/unstick/bot/health"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/receiver"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

const (
	// resendEvery brings the alerts back to a replica that has restarted, since it keeps them only in memory.
	resendEvery = time.Minute
	retryEvery  = 5 * time.Second
	// syncTimeout bounds how long a replica that does not answer can delay the next round for the others.
	syncTimeout = 15 * time.Second
)

// Notifier is a notify.Scheduler. It compares what each replica holds with the incidents, so a new leader needs no memory of the last.
type Notifier struct {
	client      *Client
	destination v1alpha1.Destination
	source      *notify.Dispatcher
	home        string
	log         *zap.Logger

	// sent is what was last posted, and dueAt is when to post again even if nothing changes.
	sent  []alert
	dueAt time.Time
	// owned holds the UIDs of the incidents that alerts may be firing for, including those deleted in this term.
	owned sets.Set[string]
}

// Notifier returns the notifier for one term of leadership. home is the name of the home cluster.
func (c *Client) Notifier(destination v1alpha1.Destination, source *notify.Dispatcher, home string, log *zap.Logger) *Notifier {
	return &Notifier{client: c, destination: destination, source: source, home: home, log: log, owned: sets.New[string]()}
}

// Schedule posts the alerts within a second of a change, and again at intervals.
func (n *Notifier) Schedule(ctx context.Context) {
	var changed atomic.Bool
	n.source.OnChange(func(string) { changed.Store(true) })
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		if changed.Swap(false) || !n.source.Now().Before(n.dueAt) {
			n.Sync(ctx)
		}
	}, time.Second)
}

// Sync brings every replica up to date, if the alerts have changed or are due, and reports how that went.
func (n *Notifier) Sync(ctx context.Context) {
	incidents, now := n.source.Incidents(), n.source.Now()
	deliveries := n.firing(incidents)
	var alerts []alert
	for _, delivery := range deliveries {
		alerts = append(alerts, alertsOf(delivery)...)
	}
	if now.Before(n.dueAt) && reflect.DeepEqual(alerts, n.sent) {
		return
	}
	n.sent, n.dueAt = alerts, now.Add(n.interval())
	posted, err := n.syncReplicas(ctx, alerts, incidents)
	if posted {
		for _, delivery := range deliveries {
			// Failing to store this loses no alert, and the next round tries again.
			_ = n.Notify(ctx, delivery)
		}
	}
	status := health.Destination{ID: n.destination}
	if err != nil && ctx.Err() == nil {
		n.log.Warn("cannot deliver the alerts to "+n.destination.String(), zap.Error(err))
		status.Backlog, status.Failure = len(deliveries), err.Error()
		n.dueAt = now.Add(min(retryEvery, n.interval()))
	}
	n.source.Report(status)
}

// Notify records that Alertmanager has the incident, which lets an automatic fix go ahead.
func (n *Notifier) Notify(ctx context.Context, delivery notify.Delivery) error {
	if delivery.Record.ID != "" {
		return nil
	}
	return delivery.Record.Save(ctx, func(record *v1alpha1.DeliveryRecord) { record.ID = delivery.Incident.Name })
}

// interval lets three heartbeats in a row be lost.
func (n *Notifier) interval() time.Duration {
	if heartbeat := n.client.settings.Heartbeat.Duration; heartbeat > 0 {
		return min(heartbeat/4, resendEvery)
	}
	return resendEvery
}

// firing leaves out what has come back under a snooze. What was snoozed while it fired goes on, since it has not recovered.
func (n *Notifier) firing(incidents []*v1alpha1.Incident) (deliveries []notify.Delivery) {
	for _, incident := range incidents {
		if incident.Status.Ending == nil {
			deliveries = append(deliveries, n.source.Deliveries(incident, n.destination)...)
		}
	}
	return slices.DeleteFunc(deliveries, func(delivery notify.Delivery) bool {
		own := delivery.Alert()
		return !receiver.IsFiring(delivery, n.source.Routes()) || own.Snooze != nil && own.Snooze.At.Before(&own.OpenedAt)
	})
}

// syncReplicas reports whether any replica has the alerts, and what went wrong with any other.
func (n *Notifier) syncReplicas(ctx context.Context, alerts []alert, incidents []*v1alpha1.Incident) (posted bool, err error) {
	byUID := map[string]*v1alpha1.Incident{}
	for _, incident := range incidents {
		byUID[string(incident.UID)] = incident
		n.owned.Insert(string(incident.UID))
	}
	// The fence reads the lease, so no heartbeat is sent while the home cluster is down.
	ctx, unfence, err := n.source.Fenced(ctx)
	if err != nil {
		return false, err
	}
	defer unfence()
	ctx, cancel := context.WithTimeout(ctx, syncTimeout)
	defer cancel()

	var outgoing []alert
	now, wanted := n.source.Now(), sets.New[string]()
	if within := n.client.settings.Heartbeat.Duration; within > 0 {
		outgoing = heartbeats(n.home, now, within)
	}
	for _, each := range alerts {
		each.EndsAt = now.Add(lifetime)
		outgoing = append(outgoing, each)
		wanted.Insert(each.Labels.String())
	}
	failures := make([]error, len(n.client.replicas))
	var anyPosted atomic.Bool
	var running sync.WaitGroup
	for i, r := range n.client.replicas {
		running.Go(func() {
			// An alert ends only after the one that replaces it has begun.
			if failures[i] = r.post(ctx, outgoing); failures[i] == nil {
				anyPosted.Store(true)
				failures[i] = n.endOthers(ctx, r, wanted, byUID)
			}
		})
	}
	running.Wait()
	if err = errors.Join(failures...); err == nil {
		n.owned = sets.KeySet(byUID)
	}
	return anyPosted.Load(), err
}

// endOthers ends this bot's alerts whose labels are no longer wanted.
func (n *Notifier) endOthers(ctx context.Context, r replica, wanted sets.Set[string], byUID map[string]*v1alpha1.Incident) error {
	listed, err := r.list(ctx)
	if err != nil {
		return err
	}
	var over []alert
	for _, each := range listed {
		uid := each.Annotations[uidAnnotation]
		ours := n.owned.Has(uid) && each.Annotations[receiverAnnotation] == n.destination.Name
		if !ours || wanted.Has(each.Labels.String()) {
			continue
		}
		var deliveries []notify.Delivery
		if incident := byUID[uid]; incident != nil {
			deliveries = n.source.Deliveries(incident, n.destination)
		}
		over = append(over, ended(each, deliveries))
	}
	return r.post(ctx, over)
}
