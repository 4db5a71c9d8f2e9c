package watcher

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
)

// part is what a finding blocks on one route, less what is ignored.
type part struct {
	route *notify.Route
	// namespaces are sorted. A cluster-scoped object gives "".
	namespaces []string
	blocked    int
	// workloads holds the first workload of each v1alpha1.WorkloadHash.
	workloads map[string]state.Ref
	severity  v1alpha1.Severity
	// quiet is set where the route is not to be told of this cause.
	quiet bool
	// since holds when the oldest object of each scope may have become stuck.
	since map[scope]time.Time
	// waiting holds the oldest of its pods that are not ready.
	waiting []waitingPod
}

// scope is all of a route's part, or one of its namespaces, or one of its workloads. Each has a grace period of its own.
type scope struct{ route, namespace, workload string }

func (p *part) whole() scope { return scope{route: p.route.Name} }

func (p *part) inNamespace(namespace string) scope {
	return scope{route: p.route.Name, namespace: v1alpha1.ShortHash(namespace)}
}

func (p *part) ofWorkload(hash string) scope { return scope{route: p.route.Name, workload: hash} }

// partsOf splits a finding by route, in the order of each part's first namespace. It is empty if all is ignored.
func partsOf(facts *diagnose.Facts, config *Config, finding *diagnose.Finding) []*part {
	var parts []*part
	// partOf holds nil for a workload that is ignored.
	partOf := map[state.Ref]*part{}
	for i, ref := range stuckObjects(finding) {
		object := lookUp(facts, ref)
		known, seen := partOf[object.workload]
		if object.isIgnored(config.Alerting.Ignore, finding.Cause) {
			partOf[object.workload] = known
			continue
		}
		route := config.Routes.For(object.place, finding.Cause)
		at := slices.IndexFunc(parts, func(p *part) bool { return p.route == route })
		if at < 0 {
			at, parts = len(parts), append(parts, &part{route: route, workloads: map[string]state.Ref{}, since: map[scope]time.Time{}})
		}
		p := parts[at]
		if pod := object.pod; pod != nil && !isThrough(pod) && len(p.waiting) < maxTrackedPods {
			p.waiting = append(p.waiting, waitingPod{ref, route.Name, pod.Node != ""})
		}
		if p.blocked++; seen && known == p {
			continue
		}
		// The finding began with its first object. A later pod must not have its grace period used up by that one's wait.
		since := cmp.Or(finding.Since, facts.Now)
		if i > 0 && object.pod != nil && object.pod.Created.After(since) {
			since = object.pod.Created
		}
		partOf[object.workload] = p
		p.add(ref.Namespace, object.workload, since)
	}
	for _, p := range parts {
		own := finding.RatedFor(func(workload state.Ref) bool {
			if owner, seen := partOf[workload]; seen {
				return owner == p
			}
			return len(parts) == 1 || slices.Contains(p.namespaces, workload.Namespace)
		})
		quiet := config.Alerting.QuietCauses
		if p.route.QuietCauses != nil {
			quiet = p.route.QuietCauses
		}
		p.severity, p.quiet = v1alpha1.Severity(own.Severity), quiet.Silence(&own)
	}
	slices.SortStableFunc(parts, func(a, b *part) int { return cmp.Compare(a.namespaces[0], b.namespaces[0]) })
	return parts
}

// stuckObjects returns the finding's affected objects, oldest first.
// If any pod waits, those are only pods. A team with just a PVC or a workload behind the cause must be told too.
func stuckObjects(finding *diagnose.Finding) []state.Ref {
	if !finding.Shared() {
		return finding.Affected
	}
	withPods := sets.New[string]()
	for _, object := range finding.Affected {
		withPods.Insert(object.Namespace)
	}
	others := slices.DeleteFunc(slices.Clone(finding.Workloads), func(ref state.Ref) bool { return withPods.Has(ref.Namespace) })
	return slices.Concat(finding.Affected, others)
}

func (p *part) add(namespace string, workload state.Ref, since time.Time) {
	if at, known := slices.BinarySearch(p.namespaces, namespace); !known {
		p.namespaces = slices.Insert(p.namespaces, at, namespace)
	}
	hash := v1alpha1.WorkloadHash(workload)
	if _, known := p.workloads[hash]; !known {
		p.workloads[hash] = workload
	}
	for _, each := range []scope{p.whole(), p.inNamespace(namespace), p.ofWorkload(hash)} {
		if earlier, known := p.since[each]; !known || since.Before(earlier) {
			p.since[each] = since
		}
	}
}

func (p *part) routing() v1alpha1.Routing {
	routing := v1alpha1.Routing{Route: p.route.Name}
	for _, namespace := range p.namespaces {
		if namespace != "" {
			routing.Namespaces = append(routing.Namespaces, namespace)
		}
	}
	return routing
}

func (p *part) workloadHashes() []string { return slices.Sorted(maps.Keys(p.workloads)) }

// namespacesOf returns those of all the parts, sorted.
func namespacesOf(parts []*part) []string {
	var namespaces []string
	for _, p := range parts {
		namespaces = append(namespaces, p.namespaces...)
	}
	slices.Sort(namespaces)
	return slices.Compact(namespaces)
}
