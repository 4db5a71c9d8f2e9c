package watcher

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"go.uber.org/zap"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

// due returns the findings that get an incident now: first those with a deadline, then the others, round-robin by namespace.
func (s *step) due() []*remediate.Assessment {
	var urgent, others []*remediate.Assessment
	for i := range s.report.Findings {
		switch finding := &s.report.Findings[i]; {
		case !s.shouldOpen(finding):
		case finding.Deadline != nil:
			urgent = append(urgent, finding)
		default:
			others = append(others, finding)
		}
	}
	namespaceOf := func(finding *remediate.Assessment) string { return s.parts[finding.ID][0].namespaces[0] }
	return append(urgent, incidents.Interleave(others, namespaceOf)...)
}

// openDue opens an incident for each finding that is due and has room, and counts the rest.
func (w *Watcher) openDue(ctx context.Context, s *step, known, open []*v1alpha1.Incident) {
	occupied := occupancyOf(open)
	var starting []*remediate.Assessment
	for _, finding := range s.due() {
		if namespaces := namespacesOf(s.dueParts(finding)); finding.Deadline != nil || occupied.hasRoom(namespaces, finding.Cause) {
			occupied.add(namespaces, finding.Cause)
			s.incidentOf[finding.ID], starting = finding.ID, append(starting, finding)
		}
	}
	starting = append(starting, s.countOverflow(w.config.Cluster, open, occupied)...)
	for _, finding := range s.countStorms(known, starting) {
		w.writes.do("finding "+finding.ID, func() error { return w.open(ctx, s, finding, known) })
	}
}

// open starts an incident for the finding, or reopens the one that it had a short while ago.
func (w *Watcher) open(ctx context.Context, s *step, finding *remediate.Assessment, known []*v1alpha1.Incident) error {
	begin := func(incident *v1alpha1.Incident) {
		incident.Spec.Since = *incidents.Stamp(s.streaks[finding.ID].began)
		status := &incident.Status
		for i := range status.Alerts {
			alert := &status.Alerts[i]
			alert.LeftAt, alert.EndedAt = cmp.Or(alert.LeftAt, incidents.Stamp(s.at)), cmp.Or(alert.EndedAt, incidents.Stamp(s.at))
		}
		status.OpenedAt, status.Routings, status.AmongMany = *incidents.Stamp(s.at), nil, s.storms.clusterWide && mayGroup(finding)
		s.setDiagnosis(incident, s.describeStable(finding))
		s.route(incident, finding)
	}
	recurs := func(incident *v1alpha1.Incident) bool {
		return s.reopens(incident, finding) && !incidents.IsFull(incident)
	}
	if i := slices.IndexFunc(known, recurs); i >= 0 {
		return w.config.Incidents.Transition(ctx, known[i].Name, func(incident *v1alpha1.Incident) error {
			begin(incident)
			incidents.NextRound(incident)
			// Whether its change is still live has to be seen again.
			if request := incident.Status.PullRequest; request.Is(v1alpha1.PullRequestLive, v1alpha1.PullRequestFixed) {
				request.State, request.ChangedAt = v1alpha1.PullRequestMerged, *incidents.Stamp(s.at)
			}
			return nil
		})
	}
	// The name depends only on what was known before the scan, so a create whose reply was lost is not made twice.
	name := finding.ID
	for n := 2; slices.ContainsFunc(known, func(incident *v1alpha1.Incident) bool { return incident.Name == name }); n++ {
		name = finding.ID + "-" + strconv.Itoa(n)
	}
	incident := &v1alpha1.Incident{ObjectMeta: metav1.ObjectMeta{Name: name}, Status: v1alpha1.Progress{Phase: v1alpha1.PhaseStuck}}
	begin(incident)
	if err := w.config.Incidents.Create(ctx, incident); err != nil {
		return err
	}
	w.config.Log.Info("incident opened",
		zap.String("incident", name), zap.String("cluster", w.config.Cluster), zap.String("summary", finding.Summary.String()))
	return nil
}

func firstOf(namespaces []string) string {
	if len(namespaces) == 0 {
		return ""
	}
	return namespaces[0]
}
