package slack

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

const (
	// A digest takes in newcomers while they keep coming, but an edit wakes nobody, so not for ever.
	joinWithin, joinAtMost = 5 * time.Minute, time.Hour
	// recentFor is how long after its end an incident that nobody heard of is still worth a message.
	recentFor = 24 * time.Hour
)

// memberKey names one opening of an incident, or of its alert on one route.
func memberKey(incident *v1alpha1.Incident, openedAt metav1.Time) string {
	return incident.Name + "@" + strconv.FormatInt(openedAt.Unix(), 10)
}

// currentKeys returns those under which a digest may hold the incident as it stands now.
func currentKeys(incident *v1alpha1.Incident) []string {
	keys := []string{memberKey(incident, incident.Status.OpenedAt)}
	for _, alert := range incident.Status.Alerts {
		if incident.Status.OpenedAt.Before(&alert.OpenedAt) {
			keys = append(keys, memberKey(incident, alert.OpenedAt))
		}
	}
	return keys
}

// membersOf leaves out the incidents that have been deleted, or have since opened again.
func (c *channel) membersOf(digest v1alpha1.Digest) []*v1alpha1.Incident {
	var members []*v1alpha1.Incident
	for _, key := range digest.Members {
		name, _, _ := strings.Cut(key, "@")
		if incident := c.source.Incident(name); incident != nil && slices.Contains(currentKeys(incident), key) {
			members = append(members, incident)
		}
	}
	// The keys are sorted, so two openings of one incident are neighbours.
	return slices.Compact(members)
}

func anyRecent(incidents []*v1alpha1.Incident, now time.Time) bool {
	return slices.ContainsFunc(incidents, func(incident *v1alpha1.Incident) bool { return isRecent(incident, now) })
}

func isRecent(incident *v1alpha1.Incident, now time.Time) bool {
	return incident.Status.Ending == nil || now.Sub(incident.Status.Ending.At.Time) < recentFor
}

// serves reports whether the digest is for the route. One with no route, or with one that is no longer configured, is for all.
func (c *channel) serves(digest *v1alpha1.Digest, route string) bool {
	return digest.Route == route || !c.source.Routes().Has(digest.Route)
}

// member is an incident in a digest, or due for one, on one route.
type member struct {
	*v1alpha1.Incident
	audience notify.Audience
}

// awaitsDigest reports whether the route should be told of it, and only a digest will do so.
func (m member) awaitsDigest() bool {
	return m.audience.Alert.Grouped() && m.Status.Ending == nil && m.audience.Alert.Snooze == nil
}

// onRoutesOf returns the incidents on each of the digest's routes in this channel.
func (c *channel) onRoutesOf(digest *v1alpha1.Digest, incidents []*v1alpha1.Incident) []member {
	var members []member
	for _, incident := range incidents {
		for _, audience := range c.audiencesOf(incident) {
			if c.serves(digest, audience.Alert.Route) {
				members = append(members, member{incident, audience})
			}
		}
	}
	return members
}

// heldBy returns those of the incidents that only the digest tells of.
func (c *channel) heldBy(digest *v1alpha1.Digest, incidents []*v1alpha1.Incident) []member {
	return slices.DeleteFunc(c.onRoutesOf(digest, incidents), func(m member) bool { return !m.awaitsDigest() })
}

// group says which digest an incident belongs in. What was missed needs nothing done, so the channel has one digest for all routes.
type group struct {
	kind  v1alpha1.DigestKind
	route string
}

// newcomers returns, for each group, the incidents that belong in a digest here and are in none.
func (c *channel) newcomers(now time.Time) map[group][]member {
	holding := map[string][]*v1alpha1.Digest{}
	for i := range c.digests.Items {
		for _, key := range c.digests.Items[i].Members {
			holding[key] = append(holding[key], &c.digests.Items[i])
		}
	}
	newcomers := map[group][]member{}
	for _, incident := range c.source.Incidents() {
		if !isRecent(incident, now) {
			continue
		}
		for _, audience := range c.audiencesOf(incident) {
			m, route := member{incident, audience}, audience.Alert.Route
			joined := slices.ContainsFunc(holding[memberKey(incident, audience.Alert.OpenedAt)], func(digest *v1alpha1.Digest) bool {
				return digest.Card.Channel == c.channel.Name && c.serves(digest, route)
			})
			ending := incident.Status.Ending
			switch {
			case joined || audience.Alert.Snooze != nil:
			case m.awaitsDigest():
				storm := group{v1alpha1.StormDigest, route}
				newcomers[storm] = append(newcomers[storm], m)
			case ending != nil && ending.Phase != v1alpha1.PhaseIgnored && !c.wasPosted(incident, holding):
				missed := group{kind: v1alpha1.MissedDigest}
				newcomers[missed] = append(newcomers[missed], m)
			}
		}
	}
	return newcomers
}

// wasPosted reports whether the incident had a card or a place in a digest, here or in a channel that its routes have since left.
// So a channel that is new to the configuration does not hear of yesterday's incidents as missed.
func (c *channel) wasPosted(incident *v1alpha1.Incident, holding map[string][]*v1alpha1.Digest) bool {
	routes := c.source.Routes()
	counts := func(channel v1alpha1.Destination) bool {
		anotherTeams := slices.ContainsFunc(incident.Status.Alerts, func(alert v1alpha1.Alert) bool {
			return routes.Named(alert.Route).LeadsTo(channel)
		})
		return channel == c.channel || !anotherTeams
	}
	hadCard := slices.ContainsFunc(incident.Status.Deliveries, func(card v1alpha1.DeliveryRecord) bool {
		used := card.Hash != "" || card.ID != "" || card.Pending != nil
		return card.Kind == v1alpha1.KindSlack && used && counts(card.Destination)
	})
	return hadCard || slices.ContainsFunc(currentKeys(incident), func(key string) bool {
		return slices.ContainsFunc(holding[key], func(digest *v1alpha1.Digest) bool { return counts(v1alpha1.SlackChannel(digest.Card.Channel)) })
	})
}

// join adds the incidents to the group's current digest, or starts one. It drops the digests that are history.
func (c *channel) join(digests *v1alpha1.Digests, g group, newcomers []member) {
	now := c.now()
	digests.Items = slices.DeleteFunc(digests.Items, func(digest v1alpha1.Digest) bool { return !anyRecent(c.membersOf(digest), now) })
	i := c.currentDigest(digests, g, newcomers, now)
	if i < 0 {
		id := fmt.Sprint(digestPrefix, g.kind, "-", c.channel.Name, "-", v1alpha1.ShortHash(g.route), "-", now.UnixMilli())
		i, digests.Items = len(digests.Items), append(digests.Items, v1alpha1.Digest{
			ID: id, Kind: g.kind, Route: g.route, Card: v1alpha1.Card{Channel: c.channel.Name}, StartedAt: metav1.NewTime(now),
		})
	}
	digest := &digests.Items[i]
	if digest.Route != g.route {
		digest.Route, digest.Told = g.route, toldAfter(nil, c.heldBy(digest, c.membersOf(*digest)))
		digest.Told.Updates = digest.Card.Told
	}
	if digest.Told != nil {
		// What has ended since it was told is news if it comes again.
		stillOpen := sets.New(toldAfter(nil, c.heldBy(digest, c.membersOf(*digest))).Topics...)
		digest.Told.Topics = sets.List(stillOpen.Intersection(sets.New(digest.Told.Topics...)))
	}
	keys := sets.New(digest.Members...)
	for _, m := range newcomers {
		openedAt := m.audience.Alert.OpenedAt
		if g.kind == v1alpha1.MissedDigest {
			openedAt = m.Status.OpenedAt
		}
		keys.Insert(memberKey(m.Incident, openedAt))
	}
	digest.Members, digest.JoinedAt = sets.List(keys), metav1.NewTime(now)
	if unposted := digest.Card.Timestamp == "" && digest.Card.PostingSince == nil; unposted && g.kind == v1alpha1.StormDigest {
		digest.Told = toldAfter(nil, c.heldBy(digest, c.membersOf(*digest)))
	}
}

// currentDigest returns the index of the digest that takes in the newcomers, or -1.
func (c *channel) currentDigest(digests *v1alpha1.Digests, g group, newcomers []member, now time.Time) int {
	return slices.IndexFunc(digests.Items, func(digest v1alpha1.Digest) bool {
		if digest.Card.Channel != c.channel.Name || digest.Kind != g.kind || !c.isOnlyFor(&digest, g.route) {
			return false
		}
		return digest.Card.Content == "" || c.mayTakeIn(digest, newcomers, now)
	})
}

// isOnlyFor is also true for a digest with no configured route, such as an earlier release's, if all its members are the route's.
func (c *channel) isOnlyFor(digest *v1alpha1.Digest, route string) bool {
	if digest.Route == route || !c.serves(digest, route) {
		return digest.Route == route
	}
	members := c.onRoutesOf(digest, c.membersOf(*digest))
	return len(members) > 0 && !slices.ContainsFunc(members, func(m member) bool { return m.audience.Alert.Route != route })
}

// mayTakeIn reports whether the newcomers belong in a digest that has been posted.
// After a storm's first minute, they must be more of what is still open in it.
func (c *channel) mayTakeIn(digest v1alpha1.Digest, newcomers []member, now time.Time) bool {
	if now.Sub(digest.JoinedAt.Time).Abs() >= joinWithin || now.Sub(digest.StartedAt.Time).Abs() >= joinAtMost {
		return false
	}
	type clusterCause struct{ cluster, cause string }
	open := sets.New[clusterCause]()
	for _, incident := range c.membersOf(digest) {
		if incident.Status.Ending == nil {
			open.Insert(clusterCause{incident.Spec.Cluster, incident.Spec.Cause})
		}
	}
	return digest.Kind == v1alpha1.MissedDigest || !slices.ContainsFunc(newcomers, func(m member) bool {
		late := m.audience.Alert.OpenedAt.Sub(digest.StartedAt.Time) > time.Minute
		return late && !open.Has(clusterCause{m.Spec.Cluster, m.Spec.Cause})
	})
}

func (c *channel) mentionsFor(members []member) []string {
	var audiences []notify.Audience
	for _, m := range members {
		audiences = append(audiences, m.audience)
	}
	return notify.Mentions(audiences, c.channel)
}

// visibleHere returns the incident as this channel may see it, or nil if it is not routed here.
func (c *channel) visibleHere(incident *v1alpha1.Incident) *v1alpha1.Incident {
	if !c.reaches(incident) {
		return nil
	}
	return c.source.Delivery(incident, c.channel).Incident
}
