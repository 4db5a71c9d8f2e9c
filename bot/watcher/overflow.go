package watcher

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

const (
	// maxOpenPerNamespace keeps one tenant from filling etcd, and the bot's time, with Incidents.
	maxOpenPerNamespace = 50
	// recountEvery limits the updates of an overflow incident, whose count may change all the time.
	recountEvery = 10 * time.Second
)

// occupancy counts the open incidents of each namespace, by cause.
type occupancy map[string]map[diagnose.Cause]int

func occupancyOf(open []*v1alpha1.Incident) occupancy {
	o := occupancy{}
	for _, incident := range open {
		if !isOverflow(incident) {
			o.add(routedNamespaces(incident), diagnose.Cause(incident.Spec.Cause))
		}
	}
	return o
}

func (o occupancy) add(namespaces []string, cause diagnose.Cause) {
	for _, namespace := range namespaces {
		if o[namespace] == nil {
			o[namespace] = map[diagnose.Cause]int{}
		}
		o[namespace][cause]++
	}
}

// hasRoom reports whether any of the namespaces can take another incident, so that a full one never silences another.
// The first incident of a cause may exceed the limit, up to twice it, since it may take another route. Cluster-scoped findings have no
// limit.
func (o occupancy) hasRoom(namespaces []string, cause diagnose.Cause) bool {
	return slices.ContainsFunc(namespaces, func(namespace string) bool {
		open := 0
		for _, count := range o[namespace] {
			open += count
		}
		roomForNewCause := o[namespace][cause] == 0 && open < 2*maxOpenPerNamespace
		return namespace == "" || open < maxOpenPerNamespace || roomForNewCause
	})
}

func routedNamespaces(incident *v1alpha1.Incident) (namespaces []string) {
	for _, routing := range incident.Status.Routings {
		namespaces = append(namespaces, routing.Namespaces...)
	}
	return namespaces
}

// isOverflow reports whether the incident stands for the findings that a full namespace has no room for.
func isOverflow(incident *v1alpha1.Incident) bool {
	return incident.Spec.Cause == string(diagnose.TooManyProblems)
}

// releaseSuccessors keeps an overflow incident from adopting a finding that it counts as its new cause. It stays open while any is
// stuck.
func (s *scan) releaseSuccessors(open []*v1alpha1.Incident) {
	for _, incident := range open {
		if seen := s.observations[incident.Name]; isOverflow(incident) && seen.successor != nil && !s.ignores(seen.successor) {
			delete(s.incidentOf, seen.successor.ID)
			seen.successor, seen.waiting = nil, seen.successor
			s.observations[incident.Name] = seen
		}
	}
}

// countOverflow makes one overflow finding for each namespace, of the findings that are due there and have no room.
// It hands that to the namespace's open overflow incident, and returns those that have no incident yet.
func (s *step) countOverflow(cluster string, open []*v1alpha1.Incident, occupied occupancy) (due []*remediate.Assessment) {
	counting := map[string]*v1alpha1.Incident{}
	for _, incident := range open {
		if isOverflow(incident) {
			counting[incident.Spec.Subject.Name] = incident
		}
	}
	rest, overdue := map[string][]*diagnose.Finding{}, sets.New[string]()
	for i := range s.report.Findings {
		finding := &s.report.Findings[i]
		if !s.wouldAlert(finding) {
			continue
		}
		namespaces := namespacesOf(s.dueParts(finding))
		if occupied.hasRoom(namespaces, finding.Cause) {
			continue
		}
		// An open overflow incident does not wait for a finding to settle, or it would seem to clear at each restart.
		settled := s.settled(finding, settleToOpen)
		for _, namespace := range namespaces {
			rest[namespace] = append(rest[namespace], &finding.Finding)
			if settled {
				overdue.Insert(namespace)
			}
		}
	}

	facts := &diagnose.Facts{Detectors: rules.Detectors, ClusterName: cluster, Cluster: s.cluster}
	for _, namespace := range slices.Sorted(maps.Keys(rest)) {
		count := &remediate.Assessment{Finding: diagnose.Overflow(facts, namespace, rest[namespace], maxOpenPerNamespace)}
		count.Severity = slices.MaxFunc(rest[namespace], func(a, b *diagnose.Finding) int { return a.Severity.Compare(b.Severity) }).Severity
		s.parts[count.ID], s.streaks[count.ID] = partsOf(facts, &Config{Routes: s.routes}, &count.Finding), streak{began: cmp.Or(count.Since, s.at)}
		for _, p := range s.parts[count.ID] {
			p.severity = v1alpha1.Severity(count.Severity)
		}
		if len(s.dueParts(count)) == 0 {
			continue
		}
		if incident := counting[namespace]; incident != nil {
			recovery := s.observations[incident.Name].recovery
			recovery.Unready = slices.DeleteFunc(recovery.Unready, sets.New(count.Workloads...).Has)
			s.observations[incident.Name] = observation{current: count, recovery: recovery}
		} else if overdue.Has(namespace) {
			due = append(due, count)
		}
	}
	for namespace, incident := range counting {
		if seen := s.observations[incident.Name]; seen.current == nil && seen.blockedBy == "" {
			seen.blockedBy = openedFromOverflow(open, incident, namespace)
			s.observations[incident.Name] = seen
		}
	}
	return due
}

// openedFromOverflow names an incident that is still stuck and that the overflow incident may have counted, or returns "".
// An overflow incident stores only some of its workloads, so their recovery does not show that all have recovered.
func openedFromOverflow(open []*v1alpha1.Incident, count *v1alpha1.Incident, namespace string) string {
	for _, incident := range open {
		stuck := incident.Status.ClearedAt == nil || incident.Status.WaitingFor != ""
		if stuck && incident.Status.OpenedAt.After(count.Status.OpenedAt.Time) && slices.Contains(routedNamespaces(incident), namespace) {
			return incident.Name
		}
	}
	return ""
}

// overflowCountChanged reports whether this is an overflow incident whose count is out of date.
func overflowCountChanged(incident *v1alpha1.Incident, seen observation) bool {
	return isOverflow(incident) && seen.current != nil && incidents.ProblemsIn(seen.current) != incident.Spec.Problems
}
