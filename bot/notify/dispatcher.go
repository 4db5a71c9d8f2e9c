package notify

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/unstick-bot/unstick/bot/health"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// Source is where incidents come from. What it returns must not be changed.
type Source interface {
	Incidents() []*v1alpha1.Incident
	// Incident returns nil for one that has been deleted.
	Incident(name string) *v1alpha1.Incident
	// OnChange passes changed the name of every incident now, and of each that changes later. changed must not block.
	OnChange(changed func(name string))
	// View returns the whole incident, with the offers to show.
	View(*v1alpha1.Incident) View
	// UpdateStatus changes an incident by compare-and-swap.
	UpdateStatus(ctx context.Context, name string, change func(*v1alpha1.Progress) error) error
	// Fenced returns the context for a call that only the leader may make, and that a shutdown waits for.
	Fenced(context.Context) (context.Context, context.CancelFunc, error)
}

// Dispatcher hands incidents to notifiers, for one term of leadership.
type Dispatcher struct {
	Source
	routes Routes
	now    func() time.Time
	log    *zap.Logger

	mutex  sync.Mutex
	health map[v1alpha1.Destination]health.Destination
}

// NewDispatcher returns one that delivers nothing until Run.
func NewDispatcher(source Source, routes Routes, now func() time.Time, log *zap.Logger) *Dispatcher {
	return &Dispatcher{Source: source, routes: routes, now: now, log: log, health: map[v1alpha1.Destination]health.Destination{}}
}

// Routes returns the configured routes.
func (d *Dispatcher) Routes() Routes { return d.routes }

// Now is the clock that all replicas share.
func (d *Dispatcher) Now() time.Time { return d.now() }

// Run delivers until the context ends. Each destination has its own goroutine, so a slow one delays no other.
func (d *Dispatcher) Run(ctx context.Context, factories []Factory) {
	var running sync.WaitGroup
	for _, factory := range factories {
		for destination, notifier := range factory(d) {
			if scheduler, schedules := notifier.(Scheduler); schedules {
				running.Go(func() { scheduler.Schedule(ctx) })
			} else {
				running.Go(func() { d.deliverEach(ctx, destination, notifier) })
			}
		}
	}
	running.Wait()
}

// deliverEach delivers each cluster's incidents in the order in which they change. After an error one comes again, later each time.
func (d *Dispatcher) deliverEach(ctx context.Context, destination v1alpha1.Destination, notifier Notifier) {
	queue := NewQueue(d.Incident)
	defer queue.ShutDown()
	defer context.AfterFunc(ctx, queue.ShutDown)()
	d.OnChange(queue.Add)
	failures := map[string]error{}
	for {
		name, closed := queue.Next()
		if closed || ctx.Err() != nil {
			return
		}
		err := queue.Process(ctx, name, func(incident *v1alpha1.Incident) error {
			var failed error
			for _, delivery := range d.Deliveries(incident, destination) {
				failed = errors.Join(failed, notifier.Notify(ctx, delivery))
			}
			return failed
		})
		delete(failures, name)
		if err != nil {
			d.log.Warn("cannot deliver the incident to "+destination.String(), zap.String("incident", name), zap.Error(err))
			failures[name] = err
		}
		d.Report(healthOf(destination, queue.Len(), failures))
	}
}

func healthOf(destination v1alpha1.Destination, queued int, failures map[string]error) health.Destination {
	status := health.Destination{ID: destination, Backlog: queued + len(failures)}
	for _, failure := range failures {
		status.Failure = failure.Error()
		break
	}
	return status
}

// Deliveries prepares an incident for each route that has a record at a destination, or leads there. The destination is no channel.
// A route that the incident has left is among them, since it must finish what it began.
func (d *Dispatcher) Deliveries(incident *v1alpha1.Incident, destination v1alpha1.Destination) []Delivery {
	var routings []v1alpha1.Routing
	for _, record := range incident.Status.DeliveriesTo(destination) {
		routings = append(routings, v1alpha1.Routing{Route: record.Route()})
	}
	for _, audience := range d.routes.AudiencesAt(incident, destination) {
		recorded := slices.ContainsFunc(routings, func(routing v1alpha1.Routing) bool { return routing.Route == audience.Alert.Route })
		// Nothing new is begun for a route that has left the configuration: the next diagnosis routes the incident again.
		if !recorded && d.routes.Has(audience.Alert.Route) {
			routings = append(routings, v1alpha1.Routing{Route: audience.Alert.Route, Namespaces: audience.Namespaces})
		}
	}
	var deliveries []Delivery
	for _, routing := range routings {
		deliveries = append(deliveries, newDelivery(d.View(incident), destination, d.Record(incident, destination, routing)))
	}
	return deliveries
}

// Delivery prepares an incident for a channel.
func (d *Dispatcher) Delivery(incident *v1alpha1.Incident, channel v1alpha1.Destination) Delivery {
	return newDelivery(d.View(incident), channel, d.Record(incident, channel, v1alpha1.Routing{}))
}

// Record returns the destination's record for one of an incident's routes. A channel's takes the zero Routing.
func (d *Dispatcher) Record(incident *v1alpha1.Incident, destination v1alpha1.Destination, routing v1alpha1.Routing) *Record {
	update := func(ctx context.Context, change func(*v1alpha1.DeliveryRecord) error) error {
		return d.UpdateStatus(ctx, incident.Name, func(status *v1alpha1.Progress) error {
			record := status.DeliveryFor(destination, routing)
			if err := change(&record); err != nil {
				return err
			}
			status.SetDelivery(record)
			return nil
		})
	}
	return NewRecord(incident.Status.DeliveryFor(destination, routing), update, d.Fenced)
}

// Report records how deliveries to one destination are going.
func (d *Dispatcher) Report(destination health.Destination) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.health[destination.ID] = destination
}

// Health returns the last report of each destination, by name.
func (d *Dispatcher) Health() []health.Destination {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return slices.SortedFunc(maps.Values(d.health), func(a, b health.Destination) int {
		return strings.Compare(a.ID.String(), b.ID.String())
	})
}
