package notify

import (
	"path"
	"slices"
	"time"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Headroom says when a route gets a card for a limit that leaves little room.
type Headroom struct {
	Below v1alpha1.Room
	// Except holds the names of pools to leave out, or patterns such as gpu-*.
	Except []string
	// For is how long room must be low before a card opens, and ResolveAfter how long it must be back before the card ends.
	For, ResolveAfter time.Duration
}

// Watches reports whether the pool may get a card.
func (h *Headroom) Watches(pool state.Ref) bool {
	return !slices.ContainsFunc(h.Except, func(pattern string) bool {
		matched, _ := path.Match(pattern, pool.Name) // The configuration has refused a malformed pattern.
		return matched
	})
}

// WatchesHeadroom reports whether the route wants the cluster's cards. Of its conditions only the clusters count: a pool has no namespace.
func (r *Route) WatchesHeadroom(cluster string) bool {
	return r.Headroom != nil && (r.Clusters == nil || slices.Contains(r.Clusters, cluster))
}

// withoutPaging returns the route as a headroom card takes it: to its channel with no mention, and to its tracker only on request.
func (r *Route) withoutPaging() *Route {
	quiet := *r
	quiet.Receivers, quiet.RemindAfter = nil, 0
	for _, receiver := range r.Receivers {
		if receiver.IsChat() || receiver.Kind == v1alpha1.KindTickets {
			quiet.Receivers = append(quiet.Receivers, Receiver{Destination: receiver.Destination, OnRequest: !receiver.IsChat()})
		}
	}
	return &quiet
}

// SeesHeadroom is for those who get the cluster's own problems, or its headroom cards.
func (v ClusterVisibility) SeesHeadroom() bool {
	return v.Owns("") || slices.ContainsFunc(v.router.Routes, func(route Route) bool {
		return v.routes.Has(route.Name) && route.WatchesHeadroom(v.Cluster)
	})
}
