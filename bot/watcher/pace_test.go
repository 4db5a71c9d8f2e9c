package watcher

import (
	"testing"
	"testing/synctest"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

func TestBusyClustersShareOneBudget(t *testing.T) {
	const pass = 4 * time.Millisecond
	recovering := &v1alpha1.Incident{Status: v1alpha1.Progress{HealthySince: &metav1.Time{}}}
	for name, test := range map[string]struct {
		others int
		lull   time.Duration
		grace  *time.Duration
		own    []*v1alpha1.Incident
		want   time.Duration
	}{
		"one cluster waits only the debounce":          {want: debounce},
		"a hundred wait for each other":                {others: 99, own: []*v1alpha1.Incident{{}}, want: 4 * time.Second},
		"no number waits longer than the limit":        {others: 1000, want: maxDebounce},
		"a busy spell leaves no debt":                  {others: 1000, lull: maxDebounce, want: debounce},
		"a route's short grace period is still kept":   {others: 99, grace: new(5 * time.Second), want: 5*time.Second - settleToOpen},
		"a recovery is watched as closely as if alone": {others: 99, own: []*v1alpha1.Incident{{}, recovering}, want: debounce},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				w := New(Config{Pacer: &Pacer{}, Alerting: Alerting{GracePeriod: time.Minute}, Routes: notify.Routes{{GracePeriod: test.grace}}})
				for range test.others {
					w.config.Pacer.charge(pass)
				}
				time.Sleep(test.lull)
				w.diagnosedIn = pass
				if got := w.debounceAfter(pass, test.own); got != test.want {
					t.Errorf("changes wait %s, want %s", got, test.want)
				}
			})
		})
	}
}

func TestAChangeDoesNotPutOffAPassThatIsDue(t *testing.T) {
	for name, test := range map[string]struct{ change, due, want time.Duration }{
		"a grace period ends within the debounce": {change: 2 * time.Second, due: 3 * time.Second, want: 3 * time.Second},
		"a change comes within the debounce":      {change: 2 * time.Second, due: MaxInterval, want: maxDebounce},
		"a change comes after it":                 {change: 7 * time.Second, due: MaxInterval, want: 7 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				changed, began := make(chan struct{}, 1), time.Now()
				time.AfterFunc(test.change, func() { changed <- struct{}{} })
				New(Config{Changed: changed}).await(t.Context(), time.After(test.due), time.After(maxDebounce))
				if got := time.Since(began); got != test.want {
					t.Errorf("the next pass began after %s, want %s", got, test.want)
				}
			})
		})
	}
}
