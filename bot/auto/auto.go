// Package auto decides which fixes and holds run without approval, and says why the others are left to people.
package auto

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/unstick-bot/unstick/bot/health"
	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/bot/ledger"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/store"
	"github.com/unstick-bot/unstick/remediate"
)

// stormCooldown is how long after a storm's latest incident auto stays off in the cluster.
const stormCooldown = 30 * time.Minute

// recheckAfter is how soon an obstacle is looked at again. Most go with time, or with a change elsewhere.
const recheckAfter = 20 * time.Second

// Chooser picks the changes that run without approval. The executor checks the policy again before it writes.
type Chooser struct {
	Incidents *incidents.Store
	Ledger    *ledger.Store
	Policy    *remediate.Policy
	Pause     func() store.PauseState
	// Destinations says how delivery is going, since nothing runs unasked while nobody could be told.
	Destinations func() []health.Destination
	Now          func() time.Time

	attempts attempts
	// notices holds, by incident, the obstacles that were last found.
	notices sync.Map
}

// Next returns the fix or hold to run now, or nil. It calls recheck with the time after which the answer may differ.
func (c *Chooser) Next(incident *v1alpha1.Incident, recheck func(time.Duration)) *v1alpha1.Offer {
	if fix := c.nextFix(incident, recheck); fix != nil {
		return fix
	}
	return c.nextHold(incident, recheck)
}

func (c *Chooser) nextFix(incident *v1alpha1.Incident, recheck func(time.Duration)) *v1alpha1.Offer {
	var obstacles []string
	defer func() { c.noticeChanged(incident.Name, strings.Join(obstacles, "\n")) }()
	for _, offer := range incident.Spec.Offers {
		if offer.Holds || !c.allowed(incident, &offer) {
			continue
		}
		recheck(recheckAfter)
		if obstacle := c.Obstacle(incident, &offer); obstacle != "" {
			obstacles = append(obstacles, obstacle)
		} else if wasDelivered(incident) && // guard: auto and no delivery
			c.attempts.admit(offer.Plan.Hash(), c.Now(), retryAfter) {
			return &offer
		}
	}
	return nil
}

// allowed holds the checks that fixes and holds share.
func (c *Chooser) allowed(incident *v1alpha1.Incident, offer *v1alpha1.Offer) bool {
	dryRunDone := c.Policy.DryRun && incidents.HasEntry(incident, v1alpha1.Entry{Reason: v1alpha1.ReasonDryRun, PlanHash: offer.Plan.Hash()})
	paused := remediate.BarredByPause(c.Pause(), offer.Plan) != ""
	return c.Policy.IsAuto(offer.Plan.Action) && offer.Barred == "" && !paused && incident.Status.Frozen == "" &&
		!dryRunDone && !c.isDuplicate(incident, offer) // guard: auto and a copy
}

// isDuplicate reports whether the offer belongs to another finding, the incident has ended, or an open incident that is at least as
// old has the same finding.
func (c *Chooser) isDuplicate(incident *v1alpha1.Incident, offer *v1alpha1.Offer) bool {
	return offer.Expect.FindingID != incident.Spec.FindingID || incident.Status.Ending != nil ||
		slices.ContainsFunc(c.Incidents.All(), func(other *v1alpha1.Incident) bool {
			return other.Name != incident.Name && other.Status.Ending == nil && other.Spec.FindingID == incident.Spec.FindingID &&
				!incident.CreationTimestamp.Before(&other.CreationTimestamp)
		})
}

// wasDelivered reports whether some destination shows the incident, so that people would learn of a change.
func wasDelivered(incident *v1alpha1.Incident) bool {
	return slices.ContainsFunc(incident.Status.Deliveries, func(record v1alpha1.DeliveryRecord) bool { return record.ID != "" })
}

// Obstacle says why a fix that the policy grants to auto is left to people, in words that follow "since", or returns "".
func (c *Chooser) Obstacle(incident *v1alpha1.Incident, offer *v1alpha1.Offer) string {
	status, plan, ledger, now := &incident.Status, offer.Plan, c.Ledger.Cached(), c.Now()
	if offer.MakesRoom() {
		return "nothing is stuck yet"
	}
	if offer.Owner != nil {
		return offer.Owner.Tool + " would put the change back"
	}
	history := ledger.History()
	if earlier := cmp.Or(history.RevertedBefore(offer), history.MadeBefore(plan)); earlier != nil { // guard: auto and a repeat
		return "change " + earlier.ID + " did this before, and it was put back"
	}
	for _, entry := range ledger.Entries {
		if receipt := &entry.Receipt; entry.UID == incident.UID && receipt.Outcome != v1alpha1.Fixed && !receipt.Offer.Holds {
			return "change " + receipt.ID + " did not settle this incident"
		}
	}
	for _, suspension := range ledger.AutoSuspensionsAt(now) {
		if suspension.Cluster == plan.Cluster && suspension.Action == plan.Action { // guard: auto and a suspension
			return fmt.Sprintf("%s in this cluster. /diagnose resume-auto lets %s run unasked again", suspension.Reason, plan.Action)
		}
	}
	switch {
	case status.AnyAlert(isSnoozed): // guard: auto and a snooze
		return "this incident is snoozed"
	case status.AnyAlert(v1alpha1.Alert.Grouped) || // guard: auto and its own storm
		c.stormIn(incident.Spec.Cluster, now): // guard: auto and the cluster's storm
		return "many things became stuck in this cluster at once"
	case !slices.ContainsFunc(c.Destinations(), func(destination health.Destination) bool {
		return destination.Failure == "" // guard: auto and no destination
	}):
		return "nobody could be told of the change"
	}
	return ""
}

func isSnoozed(alert v1alpha1.Alert) bool { return alert.Snooze != nil }

// stormIn goes by the whole cluster. An outage that gives each of many teams one incident is a storm on no route.
func (c *Chooser) stormIn(cluster string, now time.Time) bool {
	return slices.ContainsFunc(c.Incidents.All(), func(incident *v1alpha1.Incident) bool {
		status := &incident.Status
		if incident.Spec.Cluster != cluster || status.Ending != nil {
			return false
		}
		openedAmongMany := status.AmongMany && now.Sub(status.OpenedAt.Time) < stormCooldown
		return openedAmongMany || status.AnyAlert(func(alert v1alpha1.Alert) bool {
			return alert.Grouped() && now.Sub(alert.OpenedAt.Time) < stormCooldown
		})
	})
}

// noticeChanged has the incident shown again when the obstacles change, since they are not stored on it.
func (c *Chooser) noticeChanged(name, notice string) {
	var changed bool
	if notice == "" {
		_, changed = c.notices.LoadAndDelete(name)
	} else {
		old, _ := c.notices.Swap(name, notice)
		changed = old != notice
	}
	if changed {
		c.Incidents.Touch(name)
	}
}

// attempts keeps a plan that the executor refuses from being tried again at once.
type attempts struct {
	mutex sync.Mutex
	// until holds, by plan hash, when each plan may be tried again.
	until map[string]time.Time
}

const retryAfter = 5 * time.Minute

func (a *attempts) admit(planHash string, now time.Time, backoff time.Duration) bool {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	maps.DeleteFunc(a.until, func(_ string, at time.Time) bool { return !now.Before(at) })
	if _, recent := a.until[planHash]; recent {
		return false
	}
	if a.until == nil {
		a.until = map[string]time.Time{}
	}
	a.until[planHash] = now.Add(backoff)
	return true
}
