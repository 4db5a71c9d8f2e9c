package faults

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/test/standin/aws"
	"github.com/unstick-bot/unstick/test/standin/gcp"
	"github.com/unstick-bot/unstick/test/standin/slack"
	"github.com/unstick-bot/unstick/test/standin/tracker"
)

// run is one installation of two replicas, one problem and one fault.
type run struct {
	script
	*bench
	t *testing.T
	// participant is set where the fault is a restart of the API server.
	participant *participant

	slack      *slack.Server
	gcp        *gcp.Server
	aws        *aws.Server
	tracker    *tracker.Server
	toStandIns http.RoundTripper
	config     *config.Config
	replicas   [2]*replica
	// gcpTarget returns what the action changes in Google Cloud, if anything.
	gcpTarget func() any
	// faultRequests hands the request that is to be struck to the run's own goroutine.
	faultRequests chan faultRequest

	// These belong to that goroutine.
	renamed  map[string]string
	newNode  string
	frozen   *replica
	presses  []*pressed
	pressing sync.WaitGroup
	seen     evidence
	consenting

	// cloudTurn lets one request or person at a time into the clouds.
	cloudTurn sync.Mutex
	cloudLogs cloudLogs

	podWatch stall

	mutex sync.Mutex
	progress
}

// progress is what the proxies and the run tell each other.
type progress struct {
	phase phase
	// chosen is set once a request has been picked for the fault. victim made it.
	chosen   bool
	victim   *replica
	struckAt time.Time
	// takenOverAt is when the other replica could first take a click.
	takenOverAt time.Time
	// checkedToken holds the replicas that have asked for a socket's address once, as each does at its start.
	checkedToken []*replica

	ledger ledger
	// intent is set from when one is stored until a write or an outcome follows.
	intent struct {
		by *replica
		at time.Time
		// readPause tells the executor's look at the lease, which comes next, from those that come before a post or a ticket.
		readPause bool
	}
	claims []claim

	watches      context.Context
	endWatches   context.CancelFunc
	expiredPaths map[string]bool
	expiredUntil time.Time
	skipped      time.Duration
}

func (r *run) now() progress {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.progress
}

func (r *run) skippedTime() time.Duration { return r.now().skipped }

func (r *run) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// noteProgress follows a request that has succeeded.
func (r *run) noteProgress(x *exchange) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	switch {
	case x.ledger != nil:
		if !r.receiptIs(x.ledger.last(), isWriting) {
			r.intent.by = nil
		} else if len(x.ledger.Entries) > len(r.ledger.Entries) {
			r.intent.by, r.intent.at, r.intent.readPause = x.from, time.Now(), false
		}
		r.ledger = *x.ledger
	case x.changesWorld():
		r.intent.by = nil
	case x.slackMethod() == "apps.connections.open" && !slices.Contains(r.checkedToken, x.from):
		r.checkedToken = append(r.checkedToken, x.from)
	case x.slackMethod() == "apps.connections.open" && r.victim != nil && x.from != r.victim && r.takenOverAt.IsZero():
		r.takenOverAt = time.Now()
	}
}

// notePauseRead follows any request, since a pause that is not set is not found.
func (r *run) notePauseRead(x *exchange) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if x.readsPause() && r.aboutToWrite(x.from) {
		r.intent.readPause = true
	}
}

// due is true for one request of a run.
func (r *run) due(side side, x *exchange) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.chosen || side != r.fault.side || r.phase != r.fault.phase || !r.fault.at.is(r, x) {
		return false
	}
	r.chosen = true
	return true
}

func (r *run) strikeIfDue(side side, x *exchange) bool { return r.due(side, x) && r.strike(x) }

type faultRequest struct {
	*exchange
	dealt chan struct{}
}

// strike holds the request until the fault has been dealt, and reports whether it was.
func (r *run) strike(x *exchange) bool {
	next := faultRequest{x, make(chan struct{})}
	select {
	case r.faultRequests <- next:
		<-next.dealt
		return true
	case <-r.t.Context().Done():
		return false
	}
}

func (r *run) deal(next faultRequest) {
	defer close(next.dealt)
	began := time.Now()
	r.fault.strike(r, next.exchange)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.victim, r.struckAt = next.from, began
}

const pollEvery = 200 * time.Millisecond

// await deals the fault when its moment comes, and keeps the world going, until done is true.
func (r *run) await(what string, done func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(*patienceFlag); !done(); {
		if time.Now().After(deadline) {
			r.t.Fatalf("waited %s for %s", *patienceFlag, what)
		}
		select {
		case next := <-r.faultRequests:
			r.deal(next)
		case <-time.After(pollEvery):
		}
		if r.fault.kind == shortFreeze && !r.now().takenOverAt.IsZero() {
			r.thaw()
		}
		r.skipWaitForUnsentWrite()
	}
}

// watchFor gives the bot time to do what it must not. A slow machine makes that a weaker test, and never fails it.
func (r *run) watchFor(span time.Duration) {
	end := time.Now().Add(span)
	r.await("time to pass", func() bool { return time.Now().After(end) })
}

// skipWaitForUnsentWrite moves the API server's date on, where the fault has come between an intent and its write.
// The bot cannot know that nothing was sent, and would wait for up to 45 minutes.
func (r *run) skipWaitForUnsentWrite() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	const unsentAfter = 5 * time.Second
	if (r.fault.causesFailover || r.fault.cuts) && r.intent.by != nil && r.intent.at.Before(r.struckAt) && time.Since(r.struckAt) > unsentAfter {
		r.skipped = r.settles
	}
}
