package gather

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/k8s/state"
)

// The diagnosis of one namespace starts with that namespace's part of each kind, so that it costs the same in a cluster of any size.
// At the first sign that anything else matters, it starts again as any other diagnosis does.

func isWithinNamespace(scope diagnose.Scope) bool {
	return scope.Namespace != "" && (scope.Target == state.Ref{} || scope.Target.Namespace == scope.Namespace)
}

// namespace starts with one namespace's suspects, its objects and the nodes of its pods. It returns nil if a pod has no node.
func (s server) namespace(ctx context.Context, scope diagnose.Scope, prefetch []*state.Kind) (*state.Cluster, error) {
	cluster, err := s.client.NotStarted(ctx, scope.Namespace, s.freshness)
	if err != nil {
		return nil, podsUnreadable(err)
	}
	if len(cluster.Pods.Where(func(pod *state.Pod) bool { return pod.Suspect != nil && pod.Node == "" })) > 0 {
		return nil, nil
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	reads := batch{}
	early := slices.DeleteFunc(slices.Clone(prefetch), func(kind *state.Kind) bool { return kind == state.Nodes || kind == state.PVs })
	reads.start(ctx, s.readPart, scope, early...)
	nodes, err := s.addTroubled(ctx, cluster, scope)
	if err != nil {
		return nil, err
	}
	readNodes := func(ctx context.Context, kind *state.Kind, _ diagnose.Scope) *state.Cluster {
		return s.client.ReadNamed(ctx, kind, corev1.LabelHostname, sets.List(nodes), s.freshness)
	}
	reads.start(ctx, readNodes, scope, state.Nodes)
	return reads.addTo(cluster), nil
}

func (s server) readPart(ctx context.Context, kind *state.Kind, scope diagnose.Scope) *state.Cluster {
	switch {
	case kind == state.Namespaces:
		// kube-system identifies the cluster.
		return s.client.ReadNamed(ctx, kind, corev1.LabelMetadataName, []string{scope.Namespace, metav1.NamespaceSystem}, s.freshness)
	case kind.Scope == state.AnyNamespace && kind != state.DaemonSets: // Those are few, and are asked for with the other workloads.
		return s.client.ReadPart(ctx, kind, scope.Namespace, s.freshness)
	}
	return s.read(ctx, kind, scope)
}

// leavesNamespace reports whether facts that hold only one namespace's part are not enough.
// A rule may look at a prefetched kind without asking for it, so only the causes that are known to be local may rest on a part.
func leavesNamespace(facts *diagnose.Facts) bool {
	wantsTheRest := func(need diagnose.Need) bool {
		wanted, isKind := need.(diagnose.NeedKind)
		return !isKind || facts.Cluster.Coverage(wanted.Kind).Completeness == state.InScope
	}
	return slices.ContainsFunc(facts.Needs(), wantsTheRest) || len(diagnose.UnreadableKinds(facts.Cluster)) > 0 ||
		slices.ContainsFunc(diagnose.Diagnose(facts), func(finding diagnose.Finding) bool { return !rules.IsLocal(finding.Cause) })
}
