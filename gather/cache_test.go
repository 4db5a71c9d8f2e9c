package gather

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
)

// askCount is answered with the number of the call.
type askCount struct{ cloud.Asking[int32] }

func (askCount) About() string  { return "the count" }
func (askCount) GapKey() string { return "count" }

func cachedCounts(delay time.Duration) (*Cache, func() (int32, string)) {
	var calls atomic.Int32
	cache := NewCache(Cloud{ask: func(context.Context, cloud.Question) cloud.Answer {
		call := calls.Add(1)
		time.Sleep(delay)
		return cloud.Answered(askCount{}, call)
	}}, time.Now, func() {})
	return cache, func() (int32, string) {
		answer := cache.Cloud().answer(context.Background(), askCount{})
		return cloud.ValueOf(askCount{}, answer), answer.Gap
	}
}

func TestTheCacheRefreshesInTheBackgroundAndNeverServesAVeryOldAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache, ask := cachedCounts(time.Second)
		for _, step := range []struct {
			what   string
			before func()
			want   int32
		}{
			{"the first answer is waited for", func() {}, 1},
			{"it serves for its lifetime", func() { time.Sleep(59 * time.Second) }, 1},
			{"and then while the next is fetched", func() { time.Sleep(2 * time.Second) }, 1},
			{"which takes over", func() { time.Sleep(2 * time.Second) }, 2},
			{"one long past its lifetime is not served", func() { time.Sleep(time.Hour) }, 3},
			{"nor is one from before a change", cache.Clear, 4},
		} {
			step.before()
			if got, gap := ask(); got != step.want {
				t.Errorf("%s: got answer %d (%s), want %d", step.what, got, gap, step.want)
			}
		}
	})
}

func TestASlowCloudIsAGapUntilItAnswers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, ask := cachedCounts(time.Minute)
		if _, gap := ask(); gap == "" {
			t.Error("a question still on its way has no gap")
		}
		time.Sleep(time.Minute)
		if got, gap := ask(); got != 1 {
			t.Errorf("got answer %d (%s), want that of the first and only call", got, gap)
		}
	})
}

func TestADiagnosisStartsWithTheCachesFreshAnswers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache, _ := cachedCounts(time.Second)
		from := Gatherer{Now: time.Now, Source: Saved(&state.Cluster{}), Cloud: cache.Cloud()}
		for _, step := range []struct {
			what       string
			before     func()
			wantRounds int
			want       int32
		}{
			{"the first answer costs a round", func() {}, 2, 1},
			{"a fresh one costs none", func() { time.Sleep(30 * time.Second) }, 1, 1},
			{"one past its lifetime is asked for, so that it is refreshed", func() { time.Sleep(time.Minute) }, 2, 1},
			{"and the new one is at hand", func() { time.Sleep(2 * time.Second) }, 1, 2},
			{"one from before a change is not", cache.Clear, 2, 3},
		} {
			step.before()
			var rounds int
			var got int32
			err := from.Run(t.Context(), diagnose.Scope{}, func(facts *diagnose.Facts) {
				rounds++
				got, _ = diagnose.Ask(facts, askCount{})
			})
			if err != nil || rounds != step.wantRounds || got != step.want {
				t.Errorf("%s: got answer %d in %d rounds (%v), want %d in %d", step.what, got, rounds, err, step.want, step.wantRounds)
			}
		}
	})
}
