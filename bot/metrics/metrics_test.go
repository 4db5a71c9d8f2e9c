package metrics

import (
	"context"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/prometheus/client_golang/prometheus/testutil"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/bot/health"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/headroom"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// store is the Incidents, which outlive every term.
type store struct {
	incidents map[string]*v1alpha1.Incident
	changed   func(string)
	headroom  []*headroom.Report
}

func (s *store) Incidents() []*v1alpha1.Incident         { return slices.Collect(maps.Values(s.incidents)) }
func (s *store) Incident(name string) *v1alpha1.Incident { return s.incidents[name] }
func (s *store) Headroom() []*headroom.Report            { return s.headroom }
func (*store) Paused() bool                              { return true }

func (s *store) OnChange(changed func(string)) {
	s.changed = changed
	for name := range s.incidents {
		changed(name)
	}
}

func (*store) Status() health.Status {
	return health.Status{
		Clusters: []health.Cluster{
			{Name: "us", DiagnosedAt: time.Now(), CacheAge: 4 * time.Second, Gaps: []diagnose.Gap{{What: "quotas"}}},
			{Name: "eu", CacheAge: time.Minute},
		},
		Destinations: []health.Destination{{ID: v1alpha1.SlackChannel("C0OPS"), Backlog: 3, Failure: "down"}},
	}
}

// edit tells of the change twice, as a new list of the incidents would.
func (s *store) edit(name string, change func(*v1alpha1.Progress)) {
	incident := s.incidents[name].DeepCopy()
	if incident == nil {
		incident = &v1alpha1.Incident{
			ObjectMeta: metav1.ObjectMeta{Name: name},
			Spec:       v1alpha1.Diagnosis{Cluster: "us", Cause: "taint", Since: metav1.NewTime(time.Now().Add(-5 * time.Minute))},
			Status:     v1alpha1.Progress{OpenedAt: metav1.Now()},
		}
	}
	change(&incident.Status)
	s.incidents[name] = incident
	s.changed(name)
	s.changed(name)
}

func (s *store) ledBy(t *testing.T, m *Metrics) (resign func()) {
	term, end := context.WithCancel(t.Context())
	go m.Run(term, s)
	synctest.Wait()
	return func() {
		end()
		synctest.Wait()
	}
}

func scrape(m *Metrics) string {
	response := httptest.NewRecorder()
	m.Handler().ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	return response.Body.String()
}

// mustShow compares every series of ours that is not zero, but for the histograms' buckets.
func mustShow(t *testing.T, m *Metrics, want ...string) {
	t.Helper()
	var got []string
	for line := range strings.Lines(scrape(m)) {
		if series, ours := strings.CutPrefix(strings.TrimSpace(line), "unstick_"); ours && !strings.HasSuffix(series, " 0") && !strings.Contains(series, "_bucket") {
			got = append(got, series)
		}
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		t.Errorf("the scrape differs:\n%s", diff)
	}
}

func TestEachEventIsCountedOnceAcrossAFailover(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &store{incidents: map[string]*v1alpha1.Incident{}}
		first, second := New([]string{"us", "eu"}), New([]string{"us", "eu"})
		attempt := func(id string, outcome v1alpha1.Outcome) v1alpha1.Receipt {
			return v1alpha1.Receipt{ID: id, Outcome: outcome, Offer: v1alpha1.Offer{Plan: v1alpha1.Plan{Action: "label-node"}}}
		}

		resign := s.ledBy(t, first)
		s.edit("a", func(*v1alpha1.Progress) {})
		s.edit("a", func(status *v1alpha1.Progress) {
			status.Frozen, status.Receipts = "Blind.", []v1alpha1.Receipt{attempt("r1", v1alpha1.Failed), attempt("r2", v1alpha1.Verifying)}
			status.PullRequest = &v1alpha1.PullRequest{State: v1alpha1.PullRequestOpen}
		})
		counted := []string{
			`incidents_opened_total{cluster="us"} 1`, `time_to_detect_seconds_sum{cluster="us"} 300`, `time_to_detect_seconds_count{cluster="us"} 1`,
			`fixes_total{action="label-node",cluster="us",outcome="failed"} 1`, `pull_requests_total{cluster="us",state="open"} 1`,
		}
		mustShow(t, first, append(counted,
			`leader 1`, `paused 1`, `incidents_open{cause="taint",cluster="us"} 1`, `incidents_frozen{cluster="us"} 1`,
			`cluster_blind{cluster="eu"} 1`, `gaps{cluster="us"} 1`, `cache_age_seconds{cluster="us"} 4`, `cache_age_seconds{cluster="eu"} 60`,
			`delivery_backlog{destination="slack/C0OPS"} 3`, `delivery_failing{destination="slack/C0OPS"} 1`)...)
		mustShow(t, second)
		resign()

		resign = s.ledBy(t, second)
		time.Sleep(10 * time.Minute)
		s.edit("a", func(status *v1alpha1.Progress) {
			status.Receipts[1].Outcome, status.HealthySince = v1alpha1.Fixed, new(metav1.Now())
		})
		time.Sleep(2 * time.Minute)
		s.edit("a", func(status *v1alpha1.Progress) {
			status.Ending = &v1alpha1.Ending{Phase: v1alpha1.PhaseResolved, At: metav1.Now()}
		})
		resign()
		mustShow(t, second, `fixes_total{action="label-node",cluster="us",outcome="fixed"} 1`, `incidents_ended_total{cluster="us",ending="resolved"} 1`,
			`time_to_resolve_seconds_sum{cluster="us"} 600`, `time_to_resolve_seconds_count{cluster="us"} 1`)

		s.ledBy(t, first)()
		mustShow(t, first, counted...)

		defer s.ledBy(t, first)()
		s.edit("a", func(status *v1alpha1.Progress) { status.Ending = nil })
		if opened := testutil.ToFloat64(first.counters.opened.WithLabelValues("us")); opened != 2 {
			t.Errorf("after a reopening, %v incidents have opened, want 2", opened)
		}
	})
}

func TestTheDashboardAndDocsUseOnlyMetricsThatExist(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, m := &store{incidents: map[string]*v1alpha1.Incident{}}, New([]string{"us"})
		defer s.ledBy(t, m)()
		s.edit("a", func(*v1alpha1.Progress) {})
		s.headroom = []*headroom.Report{{Pools: []headroom.Pool{
			{Room: new(int64), Complete: true, Constraints: []headroom.Constraint{{ID: "max", Room: new(int64)}}},
		}}}
		scraped := scrape(m)
		if problems, err := testutil.GatherAndLint(m.registry); err != nil || len(problems) > 0 {
			t.Errorf("the metrics break Prometheus' conventions: %v %v", problems, err)
		}

		name := regexp.MustCompile(`\b(unstick|go)_[a-z_]+[a-z]\b`)
		exported := name.FindAllString(scraped, -1)
		for _, path := range []string{"../../deploy/grafana-dashboard.json", "../../docs/operations.md"} {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			used := name.FindAllString(string(text), -1)
			for _, metric := range used {
				if !slices.Contains(exported, metric) {
					t.Errorf("%s uses %s, which is not exported", path, metric)
				}
			}
			for _, family := range regexp.MustCompile(`# TYPE (unstick_\w+)`).FindAllStringSubmatch(scraped, -1) {
				if !strings.Contains(string(text), family[1]) {
					t.Errorf("%s leaves out %s", path, family[1])
				}
			}
		}
	})
}
