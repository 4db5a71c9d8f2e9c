package lease

import (
	"context"
	"errors"
	"sync"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"k8s.io/klog/v2"
	"k8s.io/utils/ptr"
)

type leaseClient interface {
	Get(context.Context, string, metav1.GetOptions) (*coordinationv1.Lease, error)
	Create(context.Context, *coordinationv1.Lease, metav1.CreateOptions) (*coordinationv1.Lease, error)
	Update(context.Context, *coordinationv1.Lease, metav1.UpdateOptions) (*coordinationv1.Lease, error)
}

// election wins the lease for one term, and knows how long its last renewal is valid. Every write is a compare-and-swap.
// It can run against client-go's elector, which earlier releases use and which links every version of every API group.
type election struct {
	leases   leaseClient
	identity string
	// now is the monotonic clock.
	now func() time.Time

	// seen is the Lease as last read or written, and seenSince is when its spec was first seen so.
	// Another replica's lease runs out by that and never by its timestamps, so the replicas' clocks need not agree.
	seen      *coordinationv1.Lease
	seenSince time.Time

	mutex sync.Mutex
	// until is zero before the lease is won. Once it has passed, no renewal moves it.
	until time.Time
}

func holderOf(lease *coordinationv1.Lease) string { return ptr.Deref(lease.Spec.HolderIdentity, "") }

// win waits for the lease, and returns false if the context ends first.
func (e *election) win(ctx context.Context) bool {
	for !e.tryToHold(ctx) {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(wait.Jitter(retryPeriod, 1)):
		}
	}
	return true
}

// keep renews the lease until the context ends.
func (e *election) keep(ctx context.Context) {
	_ = wait.PollUntilContextCancel(ctx, retryPeriod, false, func(ctx context.Context) (bool, error) {
		e.tryToHold(ctx) // If this keeps failing, the term runs out.
		return false, nil
	})
}

// tryToHold takes or renews the lease, unless another replica holds it.
func (e *election) tryToHold(ctx context.Context) bool {
	if e.seen != nil && holderOf(e.seen) == e.identity && e.hold(ctx, e.seen) {
		return true
	}
	stored, err := e.leases.Get(ctx, leaseName, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return e.hold(ctx, nil)
	}
	if err != nil {
		logFailure(ctx, "cannot read the Lease", err)
		return false
	}
	if e.seen == nil || !equality.Semantic.DeepEqual(e.seen.Spec, stored.Spec) {
		e.seenSince = e.now()
	}
	e.seen = stored
	heldByAnother := holderOf(stored) != "" && holderOf(stored) != e.identity
	lasts := time.Duration(ptr.Deref(stored.Spec.LeaseDurationSeconds, 0)) * time.Second
	if heldByAnother && e.now().Sub(e.seenSince) < lasts { // guard: a lease that is being renewed
		return false
	}
	return e.hold(ctx, stored)
}

// hold writes this replica into the stored Lease, or into a new one if that is nil.
func (e *election) hold(ctx context.Context, stored *coordinationv1.Lease) bool {
	// The renewal counts from before the request, since no other replica can have seen it sooner.
	sent := e.now()
	stamp := new(metav1.NewMicroTime(sent))
	lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Name: leaseName}, Spec: coordinationv1.LeaseSpec{
		HolderIdentity: new(e.identity), LeaseDurationSeconds: new(int32(leaseDuration / time.Second)),
		AcquireTime: stamp, RenewTime: stamp, LeaseTransitions: new(int32(0)),
	}}
	var err error
	if stored == nil {
		lease, err = e.leases.Create(ctx, lease, metav1.CreateOptions{})
	} else {
		lease.ObjectMeta = stored.ObjectMeta
		if holderOf(stored) == e.identity {
			lease.Spec.AcquireTime, lease.Spec.LeaseTransitions = stored.Spec.AcquireTime, stored.Spec.LeaseTransitions
		} else {
			lease.Spec.LeaseTransitions = new(ptr.Deref(stored.Spec.LeaseTransitions, 0) + 1)
		}
		lease, err = e.leases.Update(ctx, lease, metav1.UpdateOptions{})
	}
	if err != nil {
		logFailure(ctx, "cannot take or renew the Lease", err)
		return false
	}
	e.seen = lease

	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.until.IsZero() || e.now().Before(e.until) { // guard: a term that has ended
		e.until = sent.Add(renewalGoodFor)
	}
	return true
}

// resign lets another replica take the lease at once. If it fails, the lease runs out by itself.
func (e *election) resign(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), renewDeadline)
	defer cancel()
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		lease, err := e.leases.Get(ctx, leaseName, metav1.GetOptions{})
		if err != nil {
			return err
		}
		if holderOf(lease) != e.identity { // guard: a successor's lease
			return nil
		}
		lease.Spec.HolderIdentity, lease.Spec.LeaseDurationSeconds = new(""), new(int32(1))
		_, err = e.leases.Update(ctx, lease, metav1.UpdateOptions{})
		return err
	})
	if err != nil {
		logFailure(ctx, "cannot give up the Lease", err)
	}
}

// logFailure gives the only sign of why no replica leads. Losing a race to another replica is no failure, and neither is stopping.
func logFailure(ctx context.Context, message string, err error) {
	if !apierrors.IsConflict(err) && !apierrors.IsAlreadyExists(err) && !errors.Is(ctx.Err(), context.Canceled) {
		klog.FromContext(ctx).Error(err, message)
	}
}

func (e *election) remaining() time.Duration {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.until.Sub(e.now())
}
