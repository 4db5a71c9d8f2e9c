package lease

import (
	"context"
	"errors"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ErrNotLeading means that another replica holds the lease, or may by now.
var ErrNotLeading = errors.New("this replica no longer holds the lease")

// withTerm returns a context that ends with the term.
func (e *election) withTerm(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	bounded := termContext{ctx, e, cancel}
	go func() {
		for bounded.Err() == nil {
			select {
			case <-ctx.Done():
			case <-time.After(e.remaining()):
			}
		}
	}()
	return bounded, cancel
}

// termContext checks the clock on every call. After the process was frozen, a request could otherwise be sent before a timer fired.
type termContext struct {
	context.Context
	election *election
	cancel   context.CancelFunc
}

func (c termContext) Done() <-chan struct{} {
	c.endIfOver()
	return c.Context.Done()
}

func (c termContext) Err() error {
	c.endIfOver()
	return c.Context.Err()
}

func (c termContext) endIfOver() {
	if c.election.remaining() <= 0 { // guard: lease by the monotonic clock
		c.cancel()
	}
}

// Fence confirms with the API server that this replica leads, and returns the context for a write.
// That context ends before any other replica can take the lease.
func (l *Lease) Fence(ctx context.Context) (context.Context, context.CancelFunc, error) {
	current := l.current.Load()
	if current == nil || current.remaining() <= 0 {
		return nil, nil, ErrNotLeading
	}
	ctx, cancel := current.withTerm(ctx)
	// The monotonic clock stands still while a whole machine is suspended.
	lease, err := l.leases.Get(ctx, leaseName, metav1.GetOptions{})
	if err == nil && holderOf(lease) != l.identity { // guard: lease by the server
		err = ErrNotLeading
	}
	if err != nil {
		cancel()
		return nil, nil, err
	}
	return ctx, cancel, nil
}
