package slack

import (
	"context"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/slack/blocks"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// updateDigestEvery is the least time between two replies that say that a storm has spread.
const updateDigestEvery = time.Minute

// topicsOf returns what a post must have covered for the member to be more of the same.
func topicsOf(m member) []string {
	// An incident that counts a full namespace's problems brings no cause of its own.
	if m.Spec.Problems > 0 {
		return nil
	}
	namespaces := m.audience.Namespaces
	if len(namespaces) == 0 {
		namespaces = []string{""}
	}
	var topics []string
	for _, namespace := range namespaces {
		topics = append(topics, v1alpha1.ShortHash(m.Spec.Cluster, namespace, m.Spec.Cause))
		for _, severity := range []v1alpha1.Severity{v1alpha1.SeverityWarning, v1alpha1.SeverityCritical} {
			if m.audience.Alert.Severity.Compare(severity) >= 0 {
				topics = append(topics, v1alpha1.ShortHash(m.Spec.Cluster, namespace, m.Spec.Cause, string(severity)))
			}
		}
	}
	return topics
}

// toldAfter returns what a digest will have said once a post tells of the members. before may be nil.
func toldAfter(before *v1alpha1.DigestTold, held []member) *v1alpha1.DigestTold {
	told, topics := &v1alpha1.DigestTold{}, sets.New[string]()
	if before != nil {
		told.Updates = before.Updates + 1
		topics.Insert(before.Topics...)
	}
	for _, m := range held {
		told.Blocked += m.audience.Alert.Blocked
		topics.Insert(topicsOf(m)...)
	}
	told.Topics = sets.List(topics)
	return told
}

// digestUpdateTask returns the next step toward a reply that tells what edits alone have added to a digest, or nil.
// The reply is first stored as due, so that it is posted once whatever happens next.
func (c *channel) digestUpdateTask(digest v1alpha1.Digest, stored tracked, shown *blocks.Message, held []member) *task {
	before := digest.Told
	if before == nil || stored.ID == "" || len(held) == 0 {
		return nil
	}
	after, keys := toldAfter(before, held), burstKeysOf(held)
	if stored.Told.Entry < before.Updates {
		reply := blocks.DigestUpdate(shown, after.Blocked, c.mentionsFor(held))
		return &task{limiter: c.posts, announces: keys, do: func(ctx context.Context) error { return c.postReply(ctx, stored, reply, before.Updates) }}
	}
	if len(after.Topics) == len(before.Topics) && !notify.FarLarger(after.Blocked, before.Blocked) {
		return nil
	}
	notBefore := latest(c.burstEnds(keys), before.UpdatedAt.Add(updateDigestEvery))
	if c.now().Before(notBefore) {
		// Edits go on meanwhile.
		c.planDigestsBy(notBefore)
		return nil
	}
	return &task{do: func(ctx context.Context) error {
		after.UpdatedAt = metav1.NewTime(c.now())
		return c.changeDigest(ctx, digest.ID, func(digest *v1alpha1.Digest) error {
			digest.Told = after
			return nil
		})
	}}
}

// burstKey is one route's messages about one cluster.
type burstKey struct{ route, cluster string }

func burstKeys(incident *v1alpha1.Incident, audiences []notify.Audience) []burstKey {
	var keys []burstKey
	for _, audience := range audiences {
		keys = append(keys, burstKey{audience.Alert.Route, incident.Spec.Cluster})
	}
	return keys
}

func burstKeysOf(members []member) []burstKey {
	var keys []burstKey
	for _, m := range members {
		if key := (burstKey{m.audience.Alert.Route, m.Spec.Cluster}); !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

func (c *channel) announce(keys []burstKey) {
	for _, key := range keys {
		times := append(c.announced[key], c.now())
		c.announced[key] = times[max(0, len(times)-burst):]
	}
}

// burstEnds returns when each of the routes may be notified of each of the clusters again.
func (c *channel) burstEnds(keys []burstKey) (end time.Time) {
	for _, key := range keys {
		if times := c.announced[key]; len(times) == burst {
			end = latest(end, times[0].Add(time.Minute))
		}
	}
	return end
}
