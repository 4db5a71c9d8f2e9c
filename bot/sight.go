package bot

import (
	"context"
	"slices"
	"sync"

	"go.uber.org/zap"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Sight is the routes whose objects a person or a channel may see.
type Sight struct {
	bot    *Bot
	routes sets.Set[string]
	// Unsure is set where some channel's members could not be listed, so that the person may be due more.
	Unsure bool
}

func (b *Bot) sightOf(included func(*Route) bool) Sight {
	sight := Sight{bot: b, routes: sets.New[string]()}
	for i := range b.Routes {
		if included(&b.Routes[i]) {
			sight.routes.Insert(b.Routes[i].Name)
		}
	}
	return sight
}

// WholeSight hides nothing.
func (b *Bot) WholeSight() Sight { return b.sightOf(func(*Route) bool { return true }) }

// NoSight hides everything.
func (b *Bot) NoSight() Sight { return Sight{bot: b} }

// ChannelSight is what is routed to one channel.
func (b *Bot) ChannelSight(channel string) Sight {
	return b.sightOf(func(route *Route) bool { return route.Channel == channel })
}

// MemberSight is what is routed to the channel in which a person is asking, and to the others that they are in.
func (b *Bot) MemberSight(ctx context.Context, user, askingIn string) Sight {
	var (
		mutex  sync.Mutex
		asking sync.WaitGroup
		unsure bool
	)
	joined := sets.New(askingIn)
	for _, channel := range b.Channels() {
		if channel == askingIn || b.Directory == nil {
			continue
		}
		asking.Go(func() {
			members, err := b.Directory.ChannelMembers(ctx, channel)
			mutex.Lock()
			defer mutex.Unlock()
			if err != nil {
				unsure = true
				b.Log.Warn("cannot tell who is in a channel", zap.Error(err))
			} else if slices.Contains(members, user) {
				joined.Insert(channel)
			}
		})
	}
	asking.Wait()
	sight := b.sightOf(func(route *Route) bool { return joined.Has(route.Channel) })
	sight.Unsure = unsure
	return sight
}

// Channels returns the channels that the routes lead to, sorted.
func (b *Bot) Channels() []string {
	channels := sets.New[string]()
	for _, route := range b.Routes {
		channels.Insert(route.Channel)
	}
	return sets.List(channels.Delete(""))
}

// Whole reports whether nothing is hidden.
func (s Sight) Whole() bool { return s.routes.Len() == len(s.bot.Routes) }

// Empty reports whether everything is.
func (s Sight) Empty() bool { return s.routes.Len() == 0 }

// Covers reports whether s sees all that the other does.
func (s Sight) Covers(other Sight) bool { return s.routes.IsSuperset(other.routes) }

// SeesCluster reports whether anything in the cluster can take one of the routes.
func (s Sight) SeesCluster(cluster string) bool {
	for _, route := range s.bot.Routes {
		if route.Clusters != nil && !slices.Contains(route.Clusters, cluster) {
			continue
		}
		if s.routes.Has(route.Name) {
			return true
		}
		// A route that takes all of this cluster leaves nothing for those after it.
		route.Clusters = nil
		if route.MatchesAll() {
			break
		}
	}
	return s.Whole()
}

// location is a namespace as its cluster's cache has it.
type location struct {
	Place
	held, mayExist bool
}

func (b *Bot) locate(cluster, namespace string) location {
	found := location{Place: Place{Cluster: cluster, Namespace: namespace}, mayExist: true}
	if w, err := b.watcherOf(cluster); err == nil {
		object, mayExist := w.cache.Namespace(namespace)
		found.mayExist = mayExist
		if object != nil {
			found.held, found.NamespaceLabels = true, object.Labels
		}
	}
	return found
}

// lens is a sight turned on one cluster, for one question on one goroutine.
type lens struct {
	Sight
	cluster string
	located map[string]location
}

func (s Sight) on(cluster string) lens { return lens{s, cluster, map[string]location{}} }

func (l lens) locate(namespace string) location {
	found, known := l.located[namespace]
	if !known {
		found = l.bot.locate(l.cluster, namespace)
		l.located[namespace] = found
	}
	return found
}

// takes reports whether a problem in the namespace would take one of the routes.
func (l lens) takes(namespace string, cause diagnose.Cause) bool {
	if l.Whole() {
		return true
	}
	found := l.locate(namespace)
	// Without its labels, a team's namespace would pass for one that is left to the last route.
	byLabel := func(route Route) bool { return len(route.NamespaceLabels) > 0 }
	if namespace != "" && !found.held && slices.ContainsFunc(l.bot.Routes, byLabel) {
		return false
	}
	return l.routes.Has(l.bot.Routes.For(found.Place, cause).Name)
}

// owns reports whether the namespace takes one of the routes when no cause sends it elsewhere. Its healthy objects are then in sight too.
func (l lens) owns(namespace string) bool { return l.takes(namespace, "") }

// sees lets a team see all that is stuck in its own namespace, even where the cause alerts another.
func (l lens) sees(namespace string, cause diagnose.Cause) bool {
	return l.owns(namespace) || l.takes(namespace, cause)
}

func (l lens) seesFinding(finding *diagnose.Finding) bool {
	return slices.ContainsFunc(finding.Workloads, func(workload state.Ref) bool { return l.sees(workload.Namespace, finding.Cause) })
}
