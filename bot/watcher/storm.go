package watcher

import (
	"iter"
	"slices"
	"time"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

const (
	stormWindow = time.Minute
	// minFlood is the fewest incidents in one namespace that count as a flood, however low the storm limit is.
	minFlood = 4
	// gatherFor is the longest that an incident waits to see whether others, whose grace is about to end, open with it.
	gatherFor = 10 * time.Second
)

// opening is an incident's coming to a route.
type opening struct {
	namespace string
	blocked   int
	severity  v1alpha1.Severity
}

// openings are keyed by route.
type openings map[string][]opening

func (o openings) add(finding *remediate.Assessment, parts []*part) {
	if !mayGroup(finding) {
		return
	}
	for _, p := range parts {
		o[p.route.Name] = append(o[p.route.Name], opening{p.namespaces[0], p.blocked, p.severity})
	}
}

func (o openings) clone() openings {
	cloned := openings{}
	for route, all := range o {
		cloned[route] = slices.Clone(all)
	}
	return cloned
}

// storms says what is grouped in one pass over one cluster.
type storms struct {
	limit int
	// opened holds what has opened in the last minute, or does so in this pass.
	opened openings
	// withNews counts, by route, the grouped incidents that have news in this pass.
	withNews map[string]int
	// clusterWide is set if many incidents open about now, on whichever routes.
	clusterWide bool
}

// mayGroup is false for what must never wait in a digest.
func mayGroup(finding *remediate.Assessment) bool {
	return finding.Deadline == nil && finding.Cause != diagnose.ClusterUnreadable
}

// includes reports whether a part that opens now is in a storm on its route.
func (s storms) includes(finding *remediate.Assessment, p *part) bool {
	return s.wouldInclude(finding, p, s.opened)
}

// wouldInclude counts only the openings that are about as large and as severe, so that a trickle of small problems hides no outage.
//
// A flood in one namespace is a storm there only, and the route's other namespaces are still notified one by one.
// Several floods suggest an outage, so each after the first counts as one incident towards the route's limit.
func (s storms) wouldInclude(finding *remediate.Assessment, p *part, opened openings) bool {
	if !mayGroup(finding) {
		return false
	}
	counts := map[string]int{}
	for _, other := range opened[p.route.Name] {
		alike := !notify.FarLarger(p.blocked, other.blocked) && other.severity.Compare(p.severity) >= 0
		if alike || finding.Cause == diagnose.TooManyProblems {
			counts[other.namespace]++
		}
	}
	floods, others := 0, 0
	calm := func(namespace string) bool { return counts[namespace] <= s.limit || counts[namespace] < minFlood }
	for namespace, count := range counts {
		if !calm(namespace) {
			floods++
		} else {
			others += count
		}
	}
	return others+max(0, floods-1) > s.limit || !slices.ContainsFunc(p.namespaces, calm)
}

// keepsGrouped reports whether a grouped incident with news stays in its digest, which then tells of all such together.
func (s storms) keepsGrouped(finding *remediate.Assessment, p *part) bool {
	return finding.Cause == diagnose.TooManyProblems || s.withNews[p.route.Name] > s.limit
}

// countStorms counts what has really opened on each route. ready are the findings that are due, and have room for an incident.
// It returns those of them that open now, and do not wait for others.
func (s *step) countStorms(known []*v1alpha1.Incident, ready []*remediate.Assessment) []*remediate.Assessment {
	s.storms = storms{limit: s.Storm.Limit(), opened: openings{}, withNews: map[string]int{}, clusterWide: s.manyInCluster(known)}
	for _, incident := range known {
		s.countOpenings(incident)
	}
	ifAllOpen := s.storms.opened.clone()
	for _, finding := range ready {
		ifAllOpen.add(finding, s.dueParts(finding))
	}
	imminent := ifAllOpen.clone()
	for finding := range s.withoutIncident() {
		if len(s.dueParts(finding)) == 0 {
			imminent.add(finding, s.partsDueWithin(finding, gatherFor))
		}
	}
	ready = slices.DeleteFunc(ready, func(finding *remediate.Assessment) bool { return s.awaitsOthers(finding, ifAllOpen, imminent) })
	for _, finding := range ready {
		s.storms.opened.add(finding, s.dueParts(finding))
	}
	return ready
}

// manyInCluster goes by all routes together. A fix that runs unasked cannot wait to be sure, so what is about to open counts too.
func (s *step) manyInCluster(known []*v1alpha1.Incident) bool {
	count := 0
	for _, incident := range known {
		if incident.Spec.Deadline == nil && s.at.Sub(incident.Status.OpenedAt.Time).Abs() < stormWindow {
			count++
		}
	}
	for finding := range s.withoutIncident() {
		if mayGroup(finding) && len(s.partsDueWithin(finding, stormWindow)) > 0 {
			count++
		}
	}
	return count > s.Storm.Limit()
}

// withoutIncident yields the findings that had no open incident when the pass began.
func (s *step) withoutIncident() iter.Seq[*remediate.Assessment] {
	return func(yield func(*remediate.Assessment) bool) {
		for i := range s.report.Findings {
			finding := &s.report.Findings[i]
			if _, open := s.observations[s.incidentOf[finding.ID]]; !open && !yield(finding) {
				return
			}
		}
	}
}

func (s *step) partsDueWithin(finding *remediate.Assessment, span time.Duration) []*part {
	return slices.DeleteFunc(s.alerting(finding), func(p *part) bool { return s.graceEnds(finding, p, p.whole()).Sub(s.at) >= span })
}

// countOpenings adds the routes that an incident has just come to, or comes to in this pass.
func (s *step) countOpenings(incident *v1alpha1.Incident) {
	for _, audience := range s.routes.Audiences(incident) {
		if alert := audience.Alert; incident.Spec.Deadline == nil && s.at.Sub(alert.OpenedAt.Time).Abs() < stormWindow {
			s.storms.opened[alert.Route] = append(s.storms.opened[alert.Route], opening{firstOf(audience.Namespaces), alert.Blocked, alert.Severity})
		}
	}
	seen := s.observations[incident.Name]
	finding := seen.current
	if finding == nil && seen.successor != nil && s.settled(seen.successor, settleToChange) {
		finding = seen.successor
	}
	if finding == nil {
		return
	}
	s.storms.opened.add(finding, s.joining(incident, finding))
	for _, p := range s.parts[finding.ID] {
		if alert := incident.Status.AlertOf(p.route.Name); alert != nil && alert.Grouped() && s.newsFor(alert, finding, p) != nil {
			s.storms.withNews[p.route.Name]++
		}
	}
}

// awaitsOthers reports whether a finding that would get a card now would be grouped a moment later, on each of its routes.
// So even the first incidents of an outage share its digest, and one whose neighbours recover gets its card.
func (s *step) awaitsOthers(finding *remediate.Assessment, now, imminent openings) bool {
	return !slices.ContainsFunc(s.dueParts(finding), func(p *part) bool {
		stormAhead := !s.storms.wouldInclude(finding, p, now) && s.storms.wouldInclude(finding, p, imminent)
		return !stormAhead || s.reached(s.graceEnds(finding, p, p.whole()).Add(gatherFor))
	})
}
