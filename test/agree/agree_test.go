package agree

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/unstick-bot/unstick/test/lab"
)

const (
	podsPerWorld = 25
	// fullRun is the size from which every obstacle, cause and fix must come up.
	fullRun = 2000
	// fullRunLabs share a full run, which mostly waits.
	fullRunLabs = 3
)

func TestAgree(t *testing.T) {
	pods, seed := lab.IntFromEnv(t, "UNSTICK_AGREE_PODS", 150), lab.IntFromEnv(t, "UNSTICK_AGREE_SEED", 1)
	first := lab.IntFromEnv(t, "UNSTICK_AGREE_WORLD", 1)
	end := first + (pods+podsPerWorld-1)/podsPerWorld
	counts := &tally{counts: map[entry]int{}}
	t.Cleanup(func() { judgeBalance(t, counts, pods) })

	labs := 1
	if pods >= fullRun {
		labs = fullRunLabs
	}
	var taken atomic.Int64
	next := func() int { return first + int(taken.Add(1)) - 1 }
	var running sync.WaitGroup
	for range labs {
		running.Go(func() {
			t.Run("lab", func(t *testing.T) {
				s := newStage(t, counts)
				for number := next(); number < end; number = next() {
					s.play(seed, number)
				}
			})
		})
	}
	running.Wait()
}

func (s *stage) play(seed, number int) {
	s.origin = fmt.Sprintf("UNSTICK_AGREE_SEED=%d UNSTICK_AGREE_WORLD=%d UNSTICK_AGREE_PODS=%d", seed, number, podsPerWorld)
	s.create(newWorld(seed, number))
	for i := range podsPerWorld {
		s.compare(s.world.candidate(fmt.Sprint("pod-", i)))
	}
	s.tearDown()
}

func judgeBalance(t *testing.T, counts *tally, pods int) {
	placed := counts.percentPlaced()
	t.Logf("%d%% of the pods were placeable\n%s", placed, counts)
	if pods < fullRun || len(counts.counts) == 0 {
		return
	}
	if placed < 30 || placed > 70 {
		t.Errorf("the generator is lopsided: %d%% of its pods are placeable", placed)
	}
	if missing := counts.missing(); len(missing) > 0 {
		t.Errorf("these never came up: %v", missing)
	}
}
