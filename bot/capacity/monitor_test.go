package capacity

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"

	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/store"
)

type countedSource struct{ runs atomic.Int64 }

func (s *countedSource) Run(_ context.Context, _ diagnose.Scope, evaluate func(*diagnose.Facts)) error {
	s.runs.Add(1)
	evaluate(&diagnose.Facts{Cluster: &state.Cluster{}})
	return nil
}

func TestWithoutCardsOnlyAReaderCausesMeasurements(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		source := &countedSource{}
		m := New(Config{
			Facts: source, Incidents: &incidents.Store{Incidents: &store.Incidents{}}, Routes: notify.Routes{{Name: "default"}},
			Interval: DefaultInterval, Log: zap.NewNop(), Now: time.Now,
		})
		go m.Run(t.Context())
		m.Wake()
		time.Sleep(time.Hour)
		if runs := source.runs.Load(); runs != 0 {
			t.Fatalf("it measured %d times unasked", runs)
		}
		for i := range 230 {
			if report := m.Latest(); report == nil && i > 0 {
				t.Fatalf("scrape %d got no report", i)
			}
			time.Sleep(15 * time.Second)
		}
		if runs := source.runs.Load(); runs != 6 {
			t.Errorf("it measured %d times in an hour of scrapes, want 6", runs)
		}
		time.Sleep(time.Hour)
		if m.Latest() != nil {
			t.Error("an old report is still given")
		}
	})
}
