package notify

import (
	"context"
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// Queue holds the names of incidents, gives them out for each cluster in turn, and backs off each one whose step has failed.
//
// A work queue's own backoff is not enough: a step that stores its intent and then fails
// has changed the incident, and that change would bring it back at once.
type Queue struct {
	workqueue.TypedDelayingInterface[string]
	incident func(name string) *v1alpha1.Incident
	backoff  workqueue.TypedRateLimiter[string]

	mutex   sync.Mutex
	retryAt map[string]time.Time
}

// NewQueue returns a queue whose backoff doubles from 250 ms to a minute. incident returns nil for one that has been deleted.
func NewQueue(incident func(name string) *v1alpha1.Incident) *Queue {
	clusterOf := func(name string) string {
		if found := incident(name); found != nil {
			return found.Spec.Cluster
		}
		return ""
	}
	inTurn := workqueue.NewTypedWithConfig(workqueue.TypedQueueConfig[string]{Queue: &turns{clusterOf: clusterOf, waiting: map[string][]string{}}})
	return &Queue{
		TypedDelayingInterface: workqueue.NewTypedDelayingQueueWithConfig(workqueue.TypedDelayingQueueConfig[string]{Queue: inTurn}),
		incident:               incident,
		backoff:                workqueue.NewTypedItemExponentialFailureRateLimiter[string](250*time.Millisecond, time.Minute),
		retryAt:                map[string]time.Time{},
	}
}

// Next waits for a name that is not backing off. The caller must pass it to Process.
func (q *Queue) Next() (name string, closed bool) {
	for {
		if name, closed = q.Get(); closed || !q.backingOff(name) {
			return name, closed
		}
		q.Done(name)
	}
}

// backingOff reports whether the name has yet to wait, and if so queues it for then.
func (q *Queue) backingOff(name string) bool {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if left := time.Until(q.retryAt[name]); left > 0 {
		q.AddAfter(name, left)
		return true
	}
	delete(q.retryAt, name)
	return false
}

// Process runs step on the incident of a name from Next, unless it has been deleted.
// If step fails, Process returns the error and queues the name again after a backoff. An error during a shutdown is dropped.
func (q *Queue) Process(ctx context.Context, name string, step func(*v1alpha1.Incident) error) error {
	defer q.Done(name)
	incident := q.incident(name)
	if incident != nil {
		if err := step(incident); err != nil && ctx.Err() == nil {
			q.retry(name)
			return err
		}
	}
	// A step that changed the incident may only have cleared the way for the same failure, so it keeps its backoff.
	if q.incident(name) == incident {
		q.backoff.Forget(name)
	}
	return nil
}

func (q *Queue) retry(name string) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.retryAt[name] = time.Now().Add(q.backoff.When(name))
	q.Add(name)
}
