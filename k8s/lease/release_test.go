package lease

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestALeaderThatWakesLeavesItsSuccessorsLeaseAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stored := &storedLease{}
		r := campaign(t, stored, "first", 0)
		term := <-r.terms
		synctest.Wait()
		stored.mutex.Lock()
		stored.spec.HolderIdentity = new("second")
		stored.version++
		stored.mutex.Unlock()
		r.missed.Store(int64(2 * leaseDuration))
		if term.Err() == nil {
			t.Fatal("the term has not ended")
		}

		time.Sleep(leaseDuration / 2)
		stored.mutex.Lock()
		defer stored.mutex.Unlock()
		if holder := *stored.spec.HolderIdentity; holder != "second" || len(r.terms) > 0 {
			t.Errorf("the lease is held by %q, and the old leader has begun %d more terms", holder, len(r.terms))
		}
	})
}
