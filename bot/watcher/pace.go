package watcher

import (
	"slices"
	"sync"
	"time"

	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

const (
	// debounce gathers the changes of a busy cluster into one diagnosis.
	debounce = time.Second
	// maxDebounce is the longest that a change waits to be diagnosed.
	maxDebounce = 5 * time.Second
	// slowdown multiplies the time that a pass took, to give the time before the next. So passes take a tenth of a core.
	slowdown = 10
)

// Pacer spaces out the passes of several watchers, as if they were all one cluster's. The zero value is ready.
//
// With passes of 4 ms, one busy cluster waits only the debounce, and a hundred wait 4 s each.
type Pacer struct {
	mutex sync.Mutex
	// paidAt is when the passes so far will have taken no more than their share of the time.
	paidAt time.Time
}

// charge counts a pass, and returns how long its watcher should wait.
func (p *Pacer) charge(took time.Duration) time.Duration {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	wait := min(max(0, time.Until(p.paidAt))+slowdown*took, maxDebounce)
	p.paidAt = time.Now().Add(wait)
	return wait
}

// debounceAfter returns how long changes wait after a pass that took so long, writes and cloud calls included.
func (w *Watcher) debounceAfter(took time.Duration, own []*v1alpha1.Incident) time.Duration {
	wait := max(debounce, (slowdown-1)*took)
	if w.config.Pacer != nil {
		wait = max(wait, min(w.config.Pacer.charge(w.diagnosedIn), w.config.longestYield(own)))
	}
	return min(wait, maxDebounce)
}

// longestYield is how long a cluster with these incidents may wait for the sake of others.
func (c *Config) longestYield(own []*v1alpha1.Incident) time.Duration {
	// A workload that fails for a moment must be seen to, or its incident would be resolved too soon.
	recovering := func(incident *v1alpha1.Incident) bool {
		return incident.Status.HealthySince != nil && incident.Status.Ending == nil && !incident.Spec.IsLowHeadroom()
	}
	if slices.ContainsFunc(own, recovering) {
		return 0
	}
	// A new problem must have been seen, and have settled, by the end of its grace period.
	grace := c.Alerting.GracePeriod
	for _, route := range c.Routes {
		grace = min(grace, ptr.Deref(route.GracePeriod, grace))
	}
	return grace - settleToOpen
}
