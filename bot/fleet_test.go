package bot

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/bot/approval"
	"github.com/unstick-bot/unstick/bot/runner"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/lab"
)

// addSilentCluster adds a cluster that takes requests and answers none, and counts them.
func (p *podBot) addSilentCluster() (requests *atomic.Int64) {
	requests = &atomic.Int64{}
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		<-r.Context().Done()
	}))
	p.t.Cleanup(server.Close)
	kubeconfig := filepath.Join(p.t.TempDir(), "kubeconfig")
	p.must(os.WriteFile(kubeconfig, []byte(strings.Replace(string(p.server.Kubeconfig()), p.server.URL, server.URL, 1)), 0o600))
	client, err := k8s.Connect(kubeconfig, "")
	p.must(err)
	cluster := &remediate.Cluster{Kube: client, Live: gather.Gatherer{ClusterName: "silent", Now: p.clock, Source: gather.Live(client)}}
	p.configure(func(o *Options) { o.Clusters = append(o.Clusters, cluster) })
	return requests
}

func TestClustersAreFirstReadInTurnsAndSilentOnesGiveUpTheirs(t *testing.T) {
	p := newPodBot(t)
	for range firstReadsAtOnce {
		p.addSilentCluster()
	}
	home := p.bot.clusters[0]
	slices.Reverse(p.bot.clusters)
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	began := time.Now()
	running.Go(func() { p.bot.runCaches(ctx) })
	defer running.Wait()
	defer stop()
	lab.WaitFor(t, "the cluster behind the silent ones to be read", func() bool { return !home.cache.SyncedAt().IsZero() })
	if home.cache.SyncedAt().Before(began.Add(firstReadTurn)) {
		t.Error("it was read while the others had every turn")
	}
}

func TestASilentClusterHoldsUpOnlyItsOwnFixes(t *testing.T) {
	p := newPodBot(t)
	click := p.opened()
	requests := p.addSilentCluster()
	for i := range 2 * runner.WorkersPerCluster {
		name := fmt.Sprint("silent-", i)
		diagnosis := *p.bot.Incident(click.Incident).Spec.DeepCopy()
		plan := &diagnosis.Offers[0].Plan
		diagnosis.Cluster, plan.Cluster, plan.Target.Name = "silent", "silent", name
		p.must(p.bot.incidents.Create(t.Context(), &v1alpha1.Incident{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: diagnosis}))
		p.must(p.bot.Approvals.Approve(t.Context(), approval.Click{Incident: name, PlanHash: plan.Hash(), User: click.User}))
	}
	ctx, stop := context.WithCancel(t.Context())
	var acting sync.WaitGroup
	acting.Go(func() { p.bot.runner.Run(ctx) })
	defer acting.Wait()
	defer stop()
	lab.WaitFor(t, "the silent cluster to take all its workers", func() bool { return requests.Load() >= runner.WorkersPerCluster })

	p.must(p.bot.Approvals.Approve(ctx, click))
	lab.WaitFor(t, "the other cluster's fix", func() bool {
		last := p.bot.Incident(click.Incident).Status.LastReceipt()
		return last != nil && last.Outcome != v1alpha1.Writing
	})
	p.mustHavePatched(1)
	if got := requests.Load(); got != runner.WorkersPerCluster {
		t.Errorf("the silent cluster got %d requests, want the first %d to be waiting still", got, runner.WorkersPerCluster)
	}
}
