package k8s

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/k8s/state"
)

// position is a point in the history of a cluster's pods. The zero value is an unknown one.
type position struct {
	version uint64
	pods    int
}

// positionAt is unknown where the resource version is no number, and so has no order.
func positionAt(resourceVersion string, pods int) position {
	version, err := strconv.ParseUint(resourceVersion, 10, 64)
	if err != nil {
		return position{}
	}
	return position{version, pods}
}

func (p position) known() bool { return p.version != 0 }

// podWatch says how far the cache's pods have got. The cache's lock guards it.
type podWatch struct {
	// at is known from a list until its watch breaks. A watch that resumes after that may be following a restored etcd.
	at        position
	followers []*follower
	// relist ends the watch, so that the pods are listed again.
	relist   func()
	listedAt time.Time
}

// follower holds each position since it began to follow.
type follower struct {
	passed []position
	moved  chan struct{}
}

func (w *podWatch) moveTo(next position) {
	w.at = next
	for _, f := range w.followers {
		f.passed = append(f.passed, next)
		select {
		case f.moved <- struct{}{}:
		default:
		}
	}
}

// advance follows an event. Only a new list makes an unknown position known again.
func (w *podWatch) advance(next position) {
	if next.version <= w.at.version || !w.at.known() { // guard: unbroken pod watch
		next = position{}
	}
	w.moveTo(next)
}

// losePosition is for a watch that has broken or ended.
func (c *Cache) losePosition(kind *state.Kind) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if kind == state.Pods {
		c.pods.moveTo(position{})
	}
}

const (
	// renewalSlack is how far from its list, or from the timeout of the last one, a watch may open and still count as unbroken.
	renewalSlack = 10 * time.Second
	// minRelistInterval keeps a server on which no watch can be proved from having its pods listed over and over.
	minRelistInterval = 5 * time.Minute
)

// followPods also returns the number of pods. There is no follower while they cannot be read.
func (c *Cache) followPods() (held int, _ *follower) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.cluster.Coverage(state.Pods).Completeness != state.Complete {
		return 0, nil
	}
	f := &follower{passed: []position{c.pods.at}, moved: make(chan struct{}, 1)}
	c.pods.followers = append(c.pods.followers, f)
	return len(c.cluster.Pods), f
}

func (c *Cache) unfollow(f *follower) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.pods.followers = slices.DeleteFunc(c.pods.followers, func(other *follower) bool { return other == f })
}

// head is the newest position that the server has, and its first pod there.
type head struct {
	position
	first metav1.PartialObjectMetadata
}

// readHead lists one pod consistently, which costs a few milliseconds. It reports false if the reply does not count the others.
func (c *Client) readHead(ctx context.Context) (now head, ok bool) {
	listed, err := c.metadataSource(state.Pods, 1).open(ctx, metav1.ListOptions{})
	if err != nil {
		return head{}, false
	}
	err = listed.passTo(protobufOnly(state.Pods, now.first.Unmarshal))
	if err != nil || listed.RemainingItemCount == nil {
		return head{}, false
	}
	now.position = positionAt(listed.ResourceVersion, 1+int(*listed.RemainingItemCount))
	return now, now.known()
}

var errRelist = errors.New("the watch of pods cannot be shown to follow the server")

// podsOnceCaughtUp returns the pods once their watch has reached the server's head, or nil if that would prove nothing.
// A watch brings changes in order, so one that has reached a version has brought all those before it.
func (c *Cache) podsOnceCaughtUp(ctx context.Context, f *follower, now head) *state.Cluster {
	for {
		if pods, decided := c.podsIfCaughtUp(f, now); decided {
			return pods
		}
		select {
		case <-f.moved:
		case <-ctx.Done():
			return nil
		}
	}
}

func (c *Cache) podsIfCaughtUp(f *follower, now head) (pods *state.Cluster, decided bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if !f.sharesHistory(now, c.cluster.Pods) {
		// The versions and counts of two histories may agree later by chance, so only a new list lets the watch prove anything again.
		c.pods.moveTo(position{})
		if time.Since(c.pods.listedAt) >= minRelistInterval {
			c.pods.relist()
		}
		return nil, true
	}
	if c.pods.at.version < now.version { // guard: pod watch has caught up
		return nil, false
	}
	return c.cluster.Only(state.Pods), true
}

// sharesHistory reports whether nothing so far shows that the watch follows another history than the one that led to the head.
// Versions of different histories do not compare.
func (f *follower) sharesHistory(now head, held state.Table[*state.Pod]) bool {
	if slices.Contains(f.passed, position{}) {
		return false
	}
	// The first position was taken before the head was read, so only another history can have put it ahead.
	if f.passed[0].version > now.version { // guard: pod watch ahead of the server
		return false
	}
	if f.passed[len(f.passed)-1].version < now.version {
		return true
	}
	then := f.passed[0]
	for _, passed := range f.passed {
		if passed.version <= now.version {
			then = passed
		}
	}
	first := held.Get(now.first.Namespace, now.first.Name)
	return then.pods == now.pods && // guard: as many pods as the server had
		first != nil && first.UID == now.first.UID // guard: pods of the same cluster
}
