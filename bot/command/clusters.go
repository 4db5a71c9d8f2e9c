package command

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/unstick-bot/unstick/bot/command/grammar"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/typo"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate"
)

// Cluster is a watched cluster. Questions are answered from its cache.
type Cluster interface {
	Name() string
	// KubeContext is its name in a kubeconfig, if it has one.
	KubeContext() string
	// Synced reports whether the cache has been filled.
	Synced() bool
	// Snapshot copies the cache. It waits until that is synced.
	Snapshot(context.Context) (*state.Cluster, error)
	// Assess diagnoses a snapshot. What the cloud has not answered by the end of the context becomes a gap.
	Assess(context.Context, *state.Cluster, diagnose.Scope) *remediate.Report
	// Gather is Assess for a check of the whole cluster. Only the last call of evaluate counts.
	Gather(ctx context.Context, snapshot *state.Cluster, evaluate func(*diagnose.Facts))
	// RecentReport returns the last diagnosis of the whole cluster, which must not be changed, or nil if that is stale.
	RecentReport() *remediate.Report
}

func (h *Handler) visibleClusters(visibility notify.Visibility) []Cluster {
	return slices.DeleteFunc(slices.Clone(h.config.Clusters), func(cluster Cluster) bool { return !visibility.SeesCluster(cluster.Name()) })
}

// clustersFor returns the visible clusters that the question is about.
func (h *Handler) clustersFor(visibility notify.Visibility, q grammar.Question) ([]Cluster, error) {
	all := h.visibleClusters(visibility)
	var named, inContext []Cluster
	for _, cluster := range all {
		if strings.EqualFold(cluster.Name(), q.Cluster) {
			named = append(named, cluster)
		}
		if q.Context != "" && hasContext(cluster, q.Context) {
			inContext = append(inContext, cluster)
		}
	}
	switch {
	case named != nil:
		return named, nil
	case q.Cluster != "":
		return nil, fmt.Errorf("no cluster is named %q; %s", q.Cluster, clusterHint(q.Cluster, all))
	case inContext != nil:
		return inContext, nil
	}
	return all, nil
}

func hasContext(cluster Cluster, name string) bool {
	return name == cluster.Name() || name == cluster.KubeContext()
}

// clusterHint lists the clusters and, since a long list is cut short, names the closest match too.
func clusterHint(mistyped string, clusters []Cluster) string {
	var names []string
	for _, cluster := range clusters {
		names = append(names, cluster.Name())
	}
	hint := "there is " + text.List(names)
	if nearest := typo.NearestOfMany(strings.ToLower(mistyped), slices.Clone(names)); nearest != "" && len(names) > 1 {
		hint += ". The nearest name is " + nearest
	}
	return hint
}

// syncTimeout is how long a question waits just after a start, while no cluster has been read yet.
const syncTimeout = 10 * time.Second

// waitForAnySync returns once one cache is synced, so that a dead cluster does not delay the answer.
func waitForAnySync(ctx context.Context, clusters []Cluster) {
	if slices.ContainsFunc(clusters, Cluster.Synced) {
		return
	}
	ctx, done := context.WithTimeout(ctx, syncTimeout)
	defer done()
	var waiting sync.WaitGroup
	for _, cluster := range clusters {
		waiting.Go(func() {
			_, _ = cluster.Snapshot(ctx) // Only the wait matters.
			done()
		})
	}
	waiting.Wait()
}
