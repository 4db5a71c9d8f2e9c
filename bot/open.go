package bot

import (
	"context"
	"slices"
	"strconv"
	"time"

	"go.uber.org/zap"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

// due returns the findings that are to get an incident now, those with a deadline first.
func (s *step) due() []*remediate.Assessment {
	var urgent, others []*remediate.Assessment
	for i := range s.report.Findings {
		switch finding := &s.report.Findings[i]; {
		case !s.deservesIncident(finding):
		case finding.Deadline != nil:
			urgent = append(urgent, finding)
		default:
			others = append(others, finding)
		}
	}
	return append(urgent, others...)
}

// open starts an incident for the finding, or reopens the one that it had a short while ago.
func (w *watcher) open(ctx context.Context, s *step, finding *remediate.Assessment, known []*v1alpha1.Incident, storm bool) error {
	begin := func(incident *v1alpha1.Incident) {
		incident.Spec.Since = *stamp(s.streaks[finding.ID].began)
		s.restate(incident, s.lasting(finding))
		status := &incident.Status
		status.OpenedAt, status.Acknowledged, status.Reminded = *stamp(s.at), nil, nil
		status.Storm = storm && finding.Deadline == nil && finding.Cause != diagnose.ClusterUnreadable
	}
	if i := slices.IndexFunc(known, func(incident *v1alpha1.Incident) bool { return s.reopens(incident, finding) }); i >= 0 {
		return w.bot.update(ctx, known[i].Name, func(incident *v1alpha1.Incident) error {
			begin(incident)
			nextRound(incident)
			call(incident, s.at, "", "Reopened: "+finding.Summary)
			return nil
		})
	}
	// The name follows from what was known before the survey, so a create whose reply was lost is not made twice.
	name := finding.ID
	for n := 2; slices.ContainsFunc(known, func(incident *v1alpha1.Incident) bool { return incident.Name == name }); n++ {
		name = finding.ID + "-" + strconv.Itoa(n)
	}
	incident := &v1alpha1.Incident{ObjectMeta: metav1.ObjectMeta{Name: name}, Status: v1alpha1.Progress{Phase: v1alpha1.PhaseStuck}}
	begin(incident)
	if err := w.bot.incidents.Create(ctx, incident); err != nil {
		return err
	}
	w.bot.Log.Info("incident opened", zap.String("incident", name), zap.String("cluster", w.cluster.Name()), zap.String("summary", finding.Summary))
	return nil
}

const stormWindow = time.Minute

// stormy reports whether the incidents that open now are a few of many.
// Findings whose grace is about to end count too, so that the first of an outage's hundreds gets no card either.
func (s *step) stormy(known []*v1alpha1.Incident) bool {
	count := 0
	for _, incident := range known {
		if incident.Spec.Deadline == nil && s.at.Sub(incident.Status.OpenedAt.Time).Abs() < stormWindow {
			count++
		}
	}
	for i := range s.report.Findings {
		finding := &s.report.Findings[i]
		if s.alerts(finding) && finding.Deadline == nil && s.graceEnds(finding).Sub(s.at) < stormWindow {
			count++
		}
	}
	return count > s.Storm.Limit()
}
