package faults

import (
	"context"
	"net/http"
	"sync"
	"syscall"
	"time"

	"github.com/unstick-bot/unstick/test/standin/aws"
)

// kind is a way for things to go wrong.
type kind struct {
	name string
	// strike runs while the request, or its reply, is held.
	strike func(*run, *exchange)
	// cuts is set where what was held is then dropped.
	cuts bool
	// causesFailover is set where the other replica must take over.
	causesFailover bool
	// skews holds the clocks of the leader and the standby.
	skews [2]skew
}

const tenMinutes = skew(10 * time.Minute)

var (
	kill = &kind{name: "SIGKILL", strike: killReplica, cuts: true, causesFailover: true}

	shortFreeze = &kind{name: "a freeze until the other replica leads", strike: freezeReplica, causesFailover: true}
	longFreeze  = &kind{name: "a freeze until the other replica has finished", strike: freezeReplica, causesFailover: true}

	apiRestart = &kind{name: "a restart of the API server", strike: func(r *run, _ *exchange) { r.participant.holdForRestart() }}

	brokenWatches  = &kind{name: "broken watches", strike: func(r *run, _ *exchange) { r.breakWatches() }}
	expiredWatches = &kind{name: "expired watches", strike: expireWatches}
	stalledWatch   = &kind{name: "a stalled watch of pods", strike: func(r *run, _ *exchange) { time.AfterFunc(stallLasts, r.podWatch.begin()) }}
	// The watch never recovers, so only the check before the write can see the new pod.
	unseenPod = &kind{name: "a stalled watch of pods, and a pod that defeats the fix", strike: func(r *run, _ *exchange) {
		r.podWatch.begin()
		r.asPerson(r.crowd)
		r.seen.contestedAt = time.Now()
	}}

	droppedSocket = &kind{name: "Slack dropping the socket", strike: func(r *run, _ *exchange) { r.slack.Disconnect() }}
	redelivery    = &kind{name: "Slack redelivering the clicks", strike: func(r *run, _ *exchange) { r.pressAgain() }}
	slackLimited  = slackAnswering("429 from Slack", http.StatusTooManyRequests)
	slackFailing  = slackAnswering("500 from Slack", http.StatusInternalServerError)

	lostReply          = &kind{name: "a lost reply", strike: func(*run, *exchange) {}, cuts: true}
	expiredCredentials = &kind{name: "expired credentials", strike: expireCredentials}

	fastLeader  = skewed("the leader's clock ten minutes fast", tenMinutes, 0)
	slowLeader  = skewed("the leader's clock ten minutes slow", -tenMinutes, 0)
	fastStandby = skewed("the standby's clock ten minutes fast", 0, tenMinutes)
	slowStandby = skewed("the standby's clock ten minutes slow", 0, -tenMinutes)

	contest = &kind{name: "a person changing what was approved", strike: func(r *run, _ *exchange) {
		r.asPerson(r.contest)
		r.seen.contestedAt = time.Now()
	}}
	editOtherField = &kind{name: "a person changing another field", strike: func(r *run, _ *exchange) { r.asPerson(r.editOtherField) }}
)

const stallLasts = 5 * time.Second

func killReplica(_ *run, x *exchange) { x.from.process.Kill() }

func freezeReplica(r *run, x *exchange) {
	r.must(x.from.process.Signal(syscall.SIGSTOP))
	r.frozen = x.from
}

func (r *run) thaw() {
	if r.frozen != nil {
		r.must(r.frozen.process.Signal(syscall.SIGCONT))
		r.frozen = nil
	}
}

// skewed has the leader killed, so that the times that one clock has stored are read by the other.
func skewed(name string, leader, standby skew) *kind {
	return &kind{name: name + ", and SIGKILL", strike: killReplica, cuts: true, causesFailover: true, skews: [2]skew{leader, standby}}
}

func slackAnswering(name string, status int) *kind {
	return &kind{name: name, strike: func(r *run, x *exchange) { r.slack.FailNext(x.slackMethod(), status) }}
}

func (r *run) breakWatches() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.endWatches()
	r.watches, r.endWatches = context.WithCancel(r.t.Context())
}

func expireWatches(r *run, _ *exchange) {
	r.mutex.Lock()
	r.expiredPaths = map[string]bool{}
	r.mutex.Unlock()
	r.breakWatches()
}

// watchExpires is true once for each kind that is watched, after the watches have been expired.
func (r *run) watchExpires(path string) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.expiredPaths == nil || r.expiredPaths[path] {
		return false
	}
	r.expiredPaths[path] = true
	return true
}

func (r *run) someWatchHasExpired() bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return len(r.expiredPaths) > 0
}

// expiryLasts is longer than resolveAfter, so a bot that took an unreadable cluster for a healthy one would say so.
const expiryLasts = 5 * time.Second

// expireCredentials has the API server and both clouds refuse every request for a while.
func expireCredentials(r *run, _ *exchange) {
	r.mutex.Lock()
	r.expiredUntil = time.Now().Add(expiryLasts)
	r.mutex.Unlock()
	r.aws.Fail(aws.AnyAction, aws.ExpiredCredentials)
	time.AfterFunc(expiryLasts, r.aws.Heal)
	r.breakWatches()
}

// restart is one restart of the API server, which serves several runs that are each held at their own step.
type restart struct {
	ready, held sync.WaitGroup
	over        chan struct{}
}

// participant is one run's part in a restart.
type participant struct {
	*restart
	isReady, isHeld func()
}

func (r *restart) newParticipant() *participant {
	r.ready.Add(1)
	r.held.Add(1)
	return &participant{r, sync.OnceFunc(r.ready.Done), sync.OnceFunc(r.held.Done)}
}

// awaitOthers comes before the press of the button, so that no request is held for long.
func (s *participant) awaitOthers() {
	s.isReady()
	s.ready.Wait()
}

func (s *participant) holdForRestart() {
	s.isHeld()
	<-s.over
}

// leave keeps a run that has failed from holding up the others.
func (s *participant) leave() {
	s.isReady()
	s.isHeld()
}
