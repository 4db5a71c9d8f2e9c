package lease

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
)

func TestARenewalAfterAFreezeDoesNotReviveTheTerm(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := campaign(t, &storedLease{}, "first", 0)
		term := <-r.terms
		synctest.Wait()
		r.missed.Store(int64(leaseDuration))
		time.Sleep(2 * retryPeriod)
		if term.Err() == nil {
			t.Error("the term goes on")
		}
	})
}

func TestALeaderThatStopsHandsOverToOneReplicaAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stored := &storedLease{}
		first := campaign(t, stored, "first", 0)
		<-first.terms
		second, third := campaign(t, stored, "second", 0), campaign(t, stored, "third", 0)
		time.Sleep(time.Minute)
		first.stop()
		for _, wait := range []time.Duration{3 * retryPeriod, time.Minute} {
			if time.Sleep(wait); len(second.terms)+len(third.terms) != 1 {
				t.Fatalf("%s later, the others have begun %d and %d terms", wait, len(second.terms), len(third.terms))
			}
		}
	})
}

func TestTheLeaseIsKeptUntilTheWorkHasReturned(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stored := &storedLease{}
		first := campaign(t, stored, "first", 0)
		<-first.terms
		first.stop()
		synctest.Wait()
		ctx, stop := context.WithCancel(t.Context())
		err := first.Lead(ctx, func(context.Context) error {
			second := campaign(t, stored, "second", 0)
			stop()
			if time.Sleep(time.Minute); len(second.terms) > 0 {
				t.Error("another replica leads while this one still works")
			}
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	})
}

func TestAReplicaLogsWhyItCannotLead(t *testing.T) {
	var cutOff atomic.Bool
	var logged strings.Builder
	ctx := logr.NewContext(t.Context(), funcr.New(func(_, line string) { logged.WriteString(line) }, funcr.Options{}))
	e := &election{leases: connection{storedLease: &storedLease{}, cutOff: &cutOff}, identity: "first", now: time.Now}
	if !e.tryToHold(ctx) || e.hold(ctx, nil) || logged.Len() > 0 {
		t.Fatalf("want a win and then a lost race, both unlogged; got %q", &logged)
	}
	cutOff.Store(true)
	e.tryToHold(ctx)
	e.resign(ctx)
	for _, want := range []string{"cannot take or renew", "cannot read", "cannot give up", errCutOff.Error()} {
		if !strings.Contains(logged.String(), want) {
			t.Errorf("the log lacks %q: %s", want, &logged)
		}
	}
}

// Earlier releases elect with client-go, and an upgrade or a rollback runs one of them beside this one.
func TestClientGosElectorAndThisOneNeverLeadTogether(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var cutOff, leads atomic.Bool
		stored := &storedLease{}
		lock := &resourcelock.LeaseLock{
			Client: connection{storedLease: stored, cutOff: &cutOff}, LockConfig: resourcelock.ResourceLockConfig{Identity: "old"},
		}
		var running sync.WaitGroup
		t.Cleanup(running.Wait)
		running.Go(func() {
			for ctx := logr.NewContext(t.Context(), logr.Discard()); ctx.Err() == nil; {
				leaderelection.RunOrDie(ctx, leaderelection.LeaderElectionConfig{
					Lock: lock, LeaseDuration: leaseDuration, RenewDeadline: renewDeadline, RetryPeriod: retryPeriod,
					Callbacks: leaderelection.LeaderCallbacks{
						OnStartedLeading: func(context.Context) { leads.Store(true) }, OnStoppedLeading: func() { leads.Store(false) },
					},
				})
			}
		})
		synctest.Wait()
		ours := campaign(t, stored, "new", 0)
		if time.Sleep(time.Minute); !leads.Load() || len(ours.terms) > 0 {
			t.Fatal("the old release lost a lease that it renews")
		}

		cutOff.Store(true)
		term := <-ours.terms
		if leads.Load() {
			t.Fatal("both lead")
		}
		cutOff.Store(false)
		if time.Sleep(time.Minute); leads.Load() || term.Err() != nil {
			t.Fatal("this release lost a lease that it renews")
		}

		ours.stop()
		if time.Sleep(3 * retryPeriod); !leads.Load() {
			t.Error("the old release did not take a lease that was given up")
		}
	})
}
