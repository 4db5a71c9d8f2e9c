package notify

import (
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate"
)

// NamespaceLookup finds a namespace in a cluster's cache, with no I/O.
// One that is not cached may still exist, if not all of them could be read.
type NamespaceLookup func(cluster, name string) (cached *corev1.Namespace, mayExist bool)

// Router says which route a namespace takes now, and so who may see it.
type Router struct {
	Routes     Routes
	Namespaces NamespaceLookup
}

// RouteOf returns the route that a problem in the namespace would take.
func (r Router) RouteOf(cluster, namespace string, cause diagnose.Cause) *Route {
	return r.Routes.For(r.locate(cluster, namespace).Place, cause)
}

// TeamApprovers returns the approvers of the route that owns a namespace. With a doubt about its labels there are none.
func (r Router) TeamApprovers(cluster, namespace string) []remediate.Approver {
	if owner := r.ownerOf(r.locate(cluster, namespace), ""); owner != nil {
		return owner.Approvers
	}
	return nil
}

// ownerOf returns the route of a problem in the namespace, or nil if that cannot be told.
// Without its labels, a team's namespace would look like one that is left to a later route.
func (r Router) ownerOf(found location, cause diagnose.Cause) *Route {
	if found.Namespace != "" && !found.cached && r.Routes.GoByNamespaceLabels() {
		return nil
	}
	return r.Routes.For(found.Place, cause)
}

// location is a namespace as its cluster's cache has it.
type location struct {
	Place
	cached, mayExist bool
}

func (r Router) locate(cluster, namespace string) location {
	object, mayExist := r.Namespaces(cluster, namespace)
	found := location{Place: Place{Cluster: cluster, Namespace: namespace}, mayExist: mayExist}
	if object != nil {
		found.cached, found.NamespaceLabels = true, object.Labels
	}
	return found
}

// Visibility is the routes whose objects a person or a destination may see.
type Visibility struct {
	router Router
	routes sets.Set[string]
	// Incomplete is set where some channel's members could not be listed, so the person may be entitled to more.
	Incomplete bool
}

func (r Router) visibility(included func(*Route) bool) Visibility {
	visibility := Visibility{router: r, routes: sets.New[string]()}
	for i := range r.Routes {
		if included(&r.Routes[i]) {
			visibility.routes.Insert(r.Routes[i].Name)
		}
	}
	return visibility
}

// All hides nothing.
func (r Router) All() Visibility { return r.visibility(func(*Route) bool { return true }) }

// None hides everything.
func (r Router) None() Visibility { return Visibility{router: r} }

// VisibleTo is what is routed to any of the destinations.
func (r Router) VisibleTo(destinations ...v1alpha1.Destination) Visibility {
	return r.visibility(func(route *Route) bool { return slices.ContainsFunc(destinations, route.LeadsTo) })
}

// VisibleToMember is what is routed to the channel in which a person is asking, and to the others of its kind that they are in.
// isMember is called for all of those at once.
func (r Router) VisibleToMember(askingIn v1alpha1.Destination, isMember func(v1alpha1.Destination) (bool, error)) Visibility {
	var (
		mutex      sync.Mutex
		lookups    sync.WaitGroup
		incomplete bool
	)
	joined := []v1alpha1.Destination{askingIn}
	for _, channel := range r.Routes.Destinations(askingIn.Kind) {
		if channel == askingIn {
			continue
		}
		lookups.Go(func() {
			member, err := isMember(channel)
			mutex.Lock()
			defer mutex.Unlock()
			if err != nil {
				incomplete = true
			} else if member {
				joined = append(joined, channel)
			}
		})
	}
	lookups.Wait()
	visibility := r.VisibleTo(joined...)
	visibility.Incomplete = incomplete
	return visibility
}

// Whole reports whether nothing is hidden.
func (v Visibility) Whole() bool { return v.routes.Len() == len(v.router.Routes) }

// Empty reports whether everything is hidden.
func (v Visibility) Empty() bool { return v.routes.Len() == 0 }

// Covers reports whether v sees all that the other does.
func (v Visibility) Covers(other Visibility) bool { return v.routes.IsSuperset(other.routes) }

// SeesCluster reports whether anything in the cluster can take one of the routes.
func (v Visibility) SeesCluster(cluster string) bool {
	for _, route := range v.router.Routes {
		if route.Clusters != nil && !slices.Contains(route.Clusters, cluster) {
			continue
		}
		if v.routes.Has(route.Name) {
			return true
		}
		// A route that takes all of this cluster leaves nothing for those after it.
		route.Clusters = nil
		if route.MatchesAll() {
			break
		}
	}
	return v.Whole()
}

// ClusterVisibility is a Visibility within one cluster. It caches namespaces, so it serves one request on one goroutine.
type ClusterVisibility struct {
	Visibility
	Cluster string
	located map[string]location
}

// In narrows the visibility to one cluster.
func (v Visibility) In(cluster string) ClusterVisibility {
	return ClusterVisibility{v, cluster, map[string]location{}}
}

func (v ClusterVisibility) locate(namespace string) location {
	found, known := v.located[namespace]
	if !known {
		found = v.router.locate(v.Cluster, namespace)
		v.located[namespace] = found
	}
	return found
}

// MayExist is false only for a namespace that is known not to exist.
func (v ClusterVisibility) MayExist(namespace string) bool { return v.locate(namespace).mayExist }

// receives reports whether a problem in the namespace would take one of the routes.
func (v ClusterVisibility) receives(namespace string, cause diagnose.Cause) bool {
	if v.Whole() {
		return true
	}
	route := v.router.ownerOf(v.locate(namespace), cause)
	return route != nil && v.routes.Has(route.Name)
}

// Owns reports whether the namespace takes one of the routes when no cause sends it elsewhere. Its healthy objects are then visible too.
func (v ClusterVisibility) Owns(namespace string) bool { return v.receives(namespace, "") }

// Sees lets a team see all that is stuck in its own namespace, even where the cause alerts another team.
func (v ClusterVisibility) Sees(namespace string, cause diagnose.Cause) bool {
	return v.Owns(namespace) || v.receives(namespace, cause)
}

// SeesFinding reports whether any workload of the finding is visible.
func (v ClusterVisibility) SeesFinding(finding *diagnose.Finding) bool {
	return slices.ContainsFunc(finding.Workloads, func(workload state.Ref) bool { return v.Sees(workload.Namespace, finding.Cause) })
}
