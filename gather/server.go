package gather

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Live asks the API server, at first only for what shows whether anything is stuck.
func Live(client *k8s.Client) Source { return server{client, k8s.Current}.source() }

// Recent is Live for a diagnosis that no write depends on. It lets the server answer from its own cache,
// and starts the diagnosis of one namespace with that namespace alone.
func Recent(client *k8s.Client) Source {
	s := server{client, k8s.Recent}
	source := s.source()
	source.part = &Source{start: s.namespace, read: s.readPart}
	return source
}

type server struct {
	client    *k8s.Client
	freshness k8s.Freshness
}

func (s server) source() Source {
	return Source{start: s.suspects, startWithPods: s.everyPod, startWithNodes: s.nodes, read: s.read}
}

func (s server) read(ctx context.Context, kind *state.Kind, scope diagnose.Scope) *state.Cluster {
	return s.client.ReadAsOf(ctx, kind, scope.Namespace, s.freshness)
}

// batch reads kinds side by side, each once.
type batch map[*state.Kind]func() *state.Cluster

func (b batch) start(ctx context.Context, read reader, scope diagnose.Scope, kinds ...*state.Kind) {
	for _, kind := range kinds {
		if b[kind] == nil {
			b[kind] = sync.OnceValue(func() *state.Cluster { return read(ctx, kind, scope) })
			go b[kind]()
		}
	}
}

// addTo waits for the reads.
func (b batch) addTo(cluster *state.Cluster) *state.Cluster {
	for kind, result := range b {
		cluster.Adopt(kind, result())
	}
	return cluster
}

// suspects starts with the pods that may be stuck, or with every pod if one lacks room.
func (s server) suspects(ctx context.Context, scope diagnose.Scope, prefetch []*state.Kind) (*state.Cluster, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	reads := batch{}
	// The server's cache answers the first request at once, so that one goes alone:
	// it opens the connection that the others share, and the longest of them depends on its answer.
	if s.freshness != k8s.Recent {
		reads.start(ctx, s.read, scope, prefetch...)
	}
	if pods := s.client.CachedPods(ctx); pods != nil {
		reads.start(ctx, s.read, scope, prefetch...)
		return reads.addTo(pods), nil
	}
	cluster, err := s.client.NotStarted(ctx, scope.Namespace, s.freshness)
	if err != nil {
		return nil, podsUnreadable(err)
	}
	if scheduling.DependsOnBoundPods(cluster) {
		reads.start(ctx, s.read, scope, rules.PlacementKinds()...)
	}
	reads.start(ctx, s.read, scope, prefetch...)
	s.startWebhookEndpoints(ctx, scope, reads)
	if every := reads[state.Pods]; every == nil || every().Coverage(state.Pods).Completeness != state.Complete {
		delete(reads, state.Pods)
		if _, err := s.addTroubled(ctx, cluster, scope); err != nil {
			return nil, err
		}
	}
	return reads.addTo(cluster), nil
}

// addTroubled completes the suspects, and returns the nodes of the scope's pods.
func (s server) addTroubled(ctx context.Context, cluster *state.Cluster, scope diagnose.Scope) (sets.Set[string], error) {
	var name string
	if scope.Target.Kind == state.Pods.Name {
		name = scope.Target.Name
	}
	nodes, err := s.client.AddTroubled(ctx, cluster, scope.Namespace, name, s.freshness)
	if err != nil {
		return nil, podsUnreadable(err)
	}
	return nodes, nil
}

// startWebhookEndpoints adds to the batch what shows that the webhooks are up, which spares a read of every Service's endpoints.
func (s server) startWebhookEndpoints(ctx context.Context, scope diagnose.Scope, reads batch) {
	validating, mutating := reads[state.ValidatingWebhooks], reads[state.MutatingWebhooks]
	if scope.Namespace != "" || validating == nil || mutating == nil {
		return
	}
	reads.start(ctx, func(ctx context.Context, _ *state.Kind, _ diagnose.Scope) *state.Cluster {
		services := sets.New[string]()
		for _, configuration := range slices.Concat(validating().ValidatingWebhooks.Sorted(), mutating().MutatingWebhooks.Sorted()) {
			for _, webhook := range configuration.Webhooks {
				services.Insert(webhook.Service.Name)
			}
		}
		return s.client.ReadEndpointsOf(ctx, sets.List(services.Delete("")), s.freshness)
	}, scope, state.EndpointSlices)
}

func (s server) everyPod(ctx context.Context, scope diagnose.Scope, prefetch []*state.Kind) (*state.Cluster, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	reads := batch{}
	reads.start(ctx, s.read, scope, append(rules.PlacementKinds(), prefetch...)...)
	if coverage := reads[state.Pods]().Coverage(state.Pods); coverage.Completeness == state.Unreadable {
		return nil, podsUnreadable(errors.New(coverage.Reason))
	}
	return reads.addTo(&state.Cluster{}), nil
}

func podsUnreadable(err error) error { return fmt.Errorf("cannot read pods: %w", err) }
