// Package lease elects one leader among the bot's replicas, and fences its writes so that a former leader cannot make one.
package lease

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/internal/apiserver"
)

const (
	leaseName     = "unstick"
	leaseDuration = 15 * time.Second
	renewDeadline = 10 * time.Second
	retryPeriod   = 2 * time.Second
	// leaseTimeout leaves time for another try when a request stalls.
	leaseTimeout = renewDeadline / 2
	// renewalGoodFor is less than leaseDuration, so that a write is canceled before the next leader can look for its effect.
	renewalGoodFor = renewDeadline + retryPeriod
	setClockEvery  = time.Minute
)

// Lease is one replica's handle on the leader election.
type Lease struct {
	check      func(context.Context) error
	leases     leaseClient
	identity   string
	serverTime func(context.Context) (time.Time, error)
	monotonic  func() time.Time
	clock      *serverClock
	current    atomic.Pointer[election]
}

// New returns the lease of a namespace, for the replica with that identity. It opens no connection.
func New(client *k8s.Client, namespace, identity string) (*Lease, error) {
	return newLease(client.Conn(), namespace, identity)
}

func newLease(conn *apiserver.Conn, namespace, identity string) (*Lease, error) {
	impatient := *conn
	impatient.HTTP = new(*conn.HTTP)
	impatient.HTTP.Timeout = leaseTimeout
	leases, err := leasesOf(&impatient, namespace)
	if err != nil {
		return nil, err
	}
	return &Lease{
		check:  func(ctx context.Context) error { return check(ctx, conn, namespace) },
		leases: leases, identity: identity, serverTime: conn.Time, monotonic: time.Now, clock: newServerClock(),
	}, nil
}

func leasesOf(conn *apiserver.Conn, namespace string) (leaseClient, error) {
	return apiserver.Typed[coordinationv1.Lease](conn, coordinationv1.SchemeGroupVersion.WithResource("leases"), namespace)
}

// Now tells the API server's time, from the start of Lead. Every replica has the same, whatever its own clock says.
func (l *Lease) Now() time.Time { return l.clock.now() }

// Lead runs work whenever this replica holds the lease, until the context ends or work fails.
// The context of work ends when the lease may have been lost, and the lease is given up only once work has returned.
func (l *Lease) Lead(ctx context.Context, work func(context.Context) error) error {
	if err := l.check(ctx); err != nil {
		return err
	}
	if err := l.clock.correct(ctx, l.serverTime); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go wait.UntilWithContext(ctx, l.setClock, setClockEvery)
	for ctx.Err() == nil {
		if err := l.leadOnce(ctx, work); err != nil {
			return err
		}
	}
	return nil
}

func (l *Lease) setClock(ctx context.Context) {
	_ = l.clock.correct(ctx, l.serverTime) // On failure the clock keeps its last correction.
}

// Check reports a missing namespace or permission, which the election would retry for ever.
func Check(ctx context.Context, client *k8s.Client, namespace string) error {
	return check(ctx, client.Conn(), namespace)
}

func check(ctx context.Context, conn *apiserver.Conn, namespace string) error {
	leases, err := leasesOf(conn, namespace)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, apiserver.RequestTimeout)
	defer cancel()
	lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: leaseName}}
	_, err = leases.Create(ctx, lease, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
	switch {
	case apierrors.IsNotFound(err):
		return fmt.Errorf("namespace %s does not exist; run: kubectl create namespace %[1]s", namespace)
	case apierrors.IsAlreadyExists(err):
		return nil
	}
	return conn.Explain(err, "create leases in namespace "+namespace)
}

func (l *Lease) leadOnce(ctx context.Context, work func(context.Context) error) error {
	current := &election{leases: l.leases, identity: l.identity, now: l.monotonic}
	l.current.Store(current)
	if !current.win(ctx) {
		return nil
	}
	defer current.resign(ctx)
	renewing, stopRenewing := context.WithCancel(context.WithoutCancel(ctx))
	var renewals sync.WaitGroup
	renewals.Go(func() { current.keep(renewing) })
	defer renewals.Wait()
	defer stopRenewing()

	term, end := current.withTerm(ctx)
	defer end()
	l.setClock(term)
	if err := work(term); term.Err() == nil {
		return err
	}
	return nil
}
