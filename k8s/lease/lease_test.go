package lease

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	coordinationclient "k8s.io/client-go/kubernetes/typed/coordination/v1"
)

// storedLease is the API server's side of an election, with compare-and-swap.
type storedLease struct {
	mutex   sync.Mutex
	spec    coordinationv1.LeaseSpec
	version int
}

// replica campaigns in a synctest bubble. Its own clock is skew ahead of the server's.
type replica struct {
	*Lease
	terms  chan context.Context
	stop   context.CancelFunc
	cutOff atomic.Bool
	// missed is time that has passed for it while none of its goroutines ran.
	missed atomic.Int64
}

// connection is one replica's way to the stored lease. It serves client-go's elector too.
type connection struct {
	coordinationclient.LeaseInterface
	*storedLease
	cutOff *atomic.Bool
}

var errCutOff = errors.New("no route to the API server")

func (s *storedLease) object() *coordinationv1.Lease {
	return &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{ResourceVersion: strconv.Itoa(s.version)}, Spec: *s.spec.DeepCopy()}
}

func (c connection) Leases(string) coordinationclient.LeaseInterface { return c }

func (c connection) Get(context.Context, string, metav1.GetOptions) (*coordinationv1.Lease, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.cutOff.Load() {
		return nil, errCutOff
	}
	if c.version == 0 {
		return nil, apierrors.NewNotFound(schema.GroupResource{}, leaseName)
	}
	return c.object(), nil
}

func (c connection) Update(_ context.Context, lease *coordinationv1.Lease, _ metav1.UpdateOptions) (*coordinationv1.Lease, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.cutOff.Load() {
		return nil, errCutOff
	}
	if lease.ResourceVersion != strconv.Itoa(c.version) {
		return nil, apierrors.NewConflict(schema.GroupResource{}, leaseName, errors.New("it has changed"))
	}
	c.version++
	c.spec = *lease.Spec.DeepCopy()
	return c.object(), nil
}

func (c connection) Create(ctx context.Context, lease *coordinationv1.Lease, _ metav1.CreateOptions) (*coordinationv1.Lease, error) {
	return c.Update(ctx, &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{ResourceVersion: "0"}, Spec: lease.Spec}, metav1.UpdateOptions{})
}

func campaign(t *testing.T, stored *storedLease, identity string, skew time.Duration) *replica {
	ctx, stop := context.WithCancel(t.Context())
	r := &replica{terms: make(chan context.Context, 10), stop: stop}
	r.Lease = &Lease{
		check:      func(context.Context) error { return nil },
		leases:     connection{storedLease: stored, cutOff: &r.cutOff},
		identity:   identity,
		serverTime: func(context.Context) (time.Time, error) { return time.Now().Truncate(time.Second), nil },
		monotonic:  func() time.Time { return time.Now().Add(time.Duration(r.missed.Load())) },
		clock:      &serverClock{reading: time.Now().Add(skew), started: time.Now()},
	}
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	running.Go(func() {
		if err := r.Lead(ctx, func(term context.Context) error {
			r.terms <- term
			<-term.Done()
			return nil
		}); err != nil {
			t.Error(err)
		}
	})
	return r
}

func (r *replica) mustFence(t *testing.T) context.Context {
	t.Helper()
	write, cancel, err := r.Fence(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(cancel)
	return write
}

func TestFailoverTakesUnderThirtySecondsAndTheOldWriteHasEnded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stored := &storedLease{}
		first := campaign(t, stored, "first", 10*time.Minute)
		<-first.terms
		second := campaign(t, stored, "second", -10*time.Minute)
		write := first.mustFence(t)
		time.Sleep(time.Minute)
		if write.Err() != nil || len(second.terms) > 0 {
			t.Fatal("a leader that renews its lease lost it")
		}

		first.cutOff.Store(true)
		lost := time.Now()
		<-write.Done()
		ended := time.Now()
		<-second.terms
		if took := time.Since(lost); took >= 30*time.Second || time.Since(ended) < leaseDuration-renewalGoodFor {
			t.Errorf("failover took %s, and the old leader's write ended %s before it", took, time.Since(ended))
		}
	})
}

func TestALeaderThatWasFrozenPastItsLeaseCannotWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := campaign(t, &storedLease{}, "first", 0)
		term := <-r.terms
		write := r.mustFence(t)
		synctest.Wait()
		r.missed.Store(int64(leaseDuration))

		// No timer has fired yet, as in the first instant after a freeze.
		request, cancel := context.WithTimeout(write, time.Minute)
		defer cancel()
		if request.Err() == nil || term.Err() == nil {
			t.Error("a request could still leave")
		}
	})
}

func TestALeaderWhoseClockStoodStillAsksTheServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stored := &storedLease{}
		r := campaign(t, stored, "first", 0)
		<-r.terms
		synctest.Wait()
		stored.mutex.Lock()
		stored.spec.HolderIdentity = new("second")
		stored.mutex.Unlock()
		if _, _, err := r.Fence(t.Context()); !errors.Is(err, ErrNotLeading) {
			t.Errorf("got %v, want %v", err, ErrNotLeading)
		}
	})
}

func TestAReplicaKeepsTheServersTimeWhateverItsOwn(t *testing.T) {
	for _, skew := range []time.Duration{-10 * time.Minute, 0, 10 * time.Minute} {
		synctest.Test(t, func(t *testing.T) {
			r := campaign(t, &storedLease{}, "first", skew)
			<-r.terms
			slow := func(context.Context) (time.Time, error) {
				defer time.Sleep(time.Minute)
				return time.Now().Truncate(time.Second), nil
			}
			if err := r.clock.correct(t.Context(), slow); err != nil {
				t.Fatal(err)
			}
			if off := time.Until(r.Now()).Abs(); off > time.Second {
				t.Errorf("with a skew of %s the replica is %s from the server", skew, off)
			}
		})
	}
}
