package watcher

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate"
)

// observation is what one scan shows of one open incident.
type observation struct {
	// current is the incident's own finding, if it still holds.
	current *remediate.Assessment
	// successor is another cause that now blocks the same workloads and has no incident.
	successor *remediate.Assessment
	// waiting is a finding that says that the objects that were stuck are now making progress.
	waiting *remediate.Assessment
	// blockedBy names another incident that blocks the same workloads, and blockedElsewhere holds all that such incidents block.
	blockedBy        string
	blockedElsewhere []state.Ref
	// recovery is how the workloads are doing that no finding blocks any more.
	recovery diagnose.Recovery
	// leftBehind holds the unready workloads that the cause stopped blocking before the others, unless they are ignored.
	leftBehind []state.Ref
	// losses are the incident's objects that have run out of time.
	losses []diagnose.Loss
	// newGap is something that could be read for the incident's diagnosis and cannot be now. It freezes the incident.
	newGap *diagnose.Gap
}

// scan is one diagnosis of a cluster, matched with its open incidents.
type scan struct {
	at           time.Time
	cluster      *state.Cluster
	report       *remediate.Report
	observations map[string]observation
	// incidentOf holds, by finding id, the name of the open incident that has the finding.
	incidentOf map[string]string
	// parts holds, by id, what each stuck finding blocks on each route.
	parts map[string][]*part
	// unreadable holds the kinds that cannot be read.
	unreadable []diagnose.Gap
}

func newScan(facts *diagnose.Facts, config *Config, open []*v1alpha1.Incident) *scan {
	policy, ignore := config.Policy, config.Alerting.Ignore
	report := remediate.AssessAll(facts, policy)
	// A cluster that cannot be read is a problem of its own, since its silence would otherwise pass for health.
	if finding, blind := diagnose.UnreadableCluster(facts); blind {
		report.Findings = append(report.Findings, remediate.Assessment{Finding: finding})
	}
	s := &scan{
		at: facts.Now, cluster: facts.Cluster, report: report, unreadable: diagnose.UnreadableKinds(facts.Cluster),
		observations: map[string]observation{}, incidentOf: map[string]string{}, parts: map[string][]*part{},
	}
	for i := range report.Findings {
		if finding := &report.Findings[i].Finding; finding.State == diagnose.Stuck {
			s.parts[finding.ID] = partsOf(facts, config, finding)
		}
	}
	for _, incident := range open {
		report.Choose(facts, policy, incident.Status.Choice)
		if report.Finding(incident.Spec.FindingID) != nil {
			s.incidentOf[incident.Spec.FindingID] = incident.Name
		}
	}
	for _, incident := range open {
		s.observations[incident.Name] = s.observe(facts, ignore, incident)
	}
	return s
}

func (s *scan) observe(facts *diagnose.Facts, ignore []IgnoreRule, incident *v1alpha1.Incident) observation {
	if isClusterUnreadable(incident) {
		return observation{current: s.report.Finding(incident.Spec.FindingID)}
	}
	var seen observation
	losses, gaps := facts.Losses(diagnose.Cause(incident.Spec.Cause), incident.Spec.Subject, undecidedObjects(incident))
	seen.losses, gaps = losses, slices.Concat(s.unreadable, gaps)
	if s.incidentOf[incident.Spec.FindingID] == incident.Name {
		seen.current = s.report.Finding(incident.Spec.FindingID)
	} else {
		gaps = append(gaps, s.findSuccessors(&seen, incident)...)
	}
	seen.recovery = s.recoveryOf(facts, incident, &seen)
	seen.leftBehind = slices.DeleteFunc(slices.Clone(incident.Status.Unready), func(workload state.Ref) bool {
		return !slices.Contains(seen.recovery.Unready, workload) || lookUp(facts, workload).isIgnored(ignore, diagnose.Cause(incident.Spec.Cause))
	})
	gaps = append(diagnose.WithoutLaterKinds(gaps), seen.recovery.Gaps...)
	seen.newGap = firstNewGap(incident, gaps)
	// A frozen incident cannot take a new cause, so one that blocks others too must open an incident of its own.
	if seen.newGap != nil && seen.successor != nil && s.reachesBeyond(incident, seen.successor) {
		delete(s.incidentOf, seen.successor.ID)
		seen.successor = nil
	}
	return seen
}

// reachesBeyond reports whether the finding may alert in a namespace that the incident is not routed for.
func (s *scan) reachesBeyond(incident *v1alpha1.Incident, finding *remediate.Assessment) bool {
	known := sets.New(routedNamespaces(incident)...).Insert("")
	return slices.ContainsFunc(s.parts[finding.ID], func(p *part) bool { return !p.quiet && !known.HasAll(p.namespaces...) })
}

// firstNewGap returns the gap that freezes the incident, or nil. Unreadable pods always do.
func firstNewGap(incident *v1alpha1.Incident, gaps []diagnose.Gap) *diagnose.Gap {
	for _, gap := range gaps {
		if !incident.HadGap(gap.Key, gap.What) || gap.Kind == state.Pods {
			return &gap
		}
	}
	return nil
}

// findSuccessors records what blocks the incident's workloads now that its own cause does not, and returns those findings' gaps.
func (s *scan) findSuccessors(seen *observation, incident *v1alpha1.Incident) (gaps []diagnose.Gap) {
	workloads, affected := sets.New(trackedWorkloads(incident)...), sets.New(incident.Spec.Affected...)
	for i := range s.report.Findings {
		finding := &s.report.Findings[i]
		switch {
		case !workloads.HasAny(finding.Workloads...):
			continue
		case finding.State == diagnose.Waiting:
			// A busy workload always has some new pod starting, which must not keep the incident open.
			if !affected.HasAny(finding.Affected...) {
				continue
			}
			seen.waiting = finding
		case s.incidentOf[finding.ID] != "":
			seen.blockedBy, seen.blockedElsewhere = s.incidentOf[finding.ID], append(seen.blockedElsewhere, finding.Workloads...)
		case seen.successor == nil && !s.longUnderWay(incident):
			seen.successor, s.incidentOf[finding.ID] = finding, incident.Name
		}
		gaps = append(gaps, finding.Gaps...)
	}
	return gaps
}

// longUnderWay reports whether the incident has long been waiting on a change, as it may for days on a quota request.
// It cannot take a new cause until the change ends, so that cause must open an incident of its own.
func (s *scan) longUnderWay(incident *v1alpha1.Incident) bool {
	const long = 5 * time.Minute
	pending := incident.Status.PendingReceipt()
	return pending != nil && s.at.Sub(pending.StartedAt.Time) > long
}

func (s *scan) ignores(finding *remediate.Assessment) bool {
	return finding != nil && finding.State == diagnose.Stuck && len(s.parts[finding.ID]) == 0
}

func (s *scan) unreadableKinds() (keys, names []string) {
	for _, gap := range s.unreadable {
		keys, names = append(keys, gap.Key), append(names, gap.What.String())
	}
	return keys, names
}

func isClusterUnreadable(incident *v1alpha1.Incident) bool {
	return incident.Spec.Cause == string(diagnose.ClusterUnreadable)
}
