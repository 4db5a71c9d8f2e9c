package watcher

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// A problem flaps once it has come back flapReturns times within flapWindow. It is then kept open, which damps it for every kind of
// receiver at once, until it has stayed away or stayed stuck for flapSettles.
const (
	flapReturns = 3
	flapWindow  = 2 * time.Hour
	flapSettles = 30 * time.Minute
)

// calmFor returns how long workloads must stay ready or away before their incident or alert ends.
func (s *step) calmFor(flapping bool) time.Duration {
	if flapping {
		return max(s.ResolveAfter, flapSettles)
	}
	return s.ResolveAfter
}

func (s *step) resolveAfter(incident *v1alpha1.Incident) time.Duration {
	return s.calmFor(incident.Status.CombinedAlert().Flapping)
}

// countReturn follows the reopening of an alert, and says so if that makes it flap.
func (s *step) countReturn(incident *v1alpha1.Incident, alert *v1alpha1.Alert) {
	s.addReturn(alert)
	if alert.Flapping = len(alert.Returns) == flapReturns; alert.Flapping {
		s.tell(incident, alert, v1alpha1.Entry{
			Reason: v1alpha1.ReasonFlapping, Notify: true,
			Text: text.Sprintf("This is flapping: it has come back %d times within %s. It now stays open until it has been gone for %s, "+
				"and each return is not announced.", flapReturns, text.Duration(flapWindow), text.Duration(s.calmFor(true))),
		})
	}
}

func (s *step) addReturn(alert *v1alpha1.Alert) {
	returns := slices.DeleteFunc(append(alert.Returns, *incidents.Stamp(s.at)), func(at metav1.Time) bool {
		return s.at.Sub(at.Time) > flapWindow
	})
	alert.Returns = returns[max(0, len(returns)-flapReturns):]
}

// noteFlap records that a cause which had gone is back, before its incident ended.
func (s *step) noteFlap(incident *v1alpha1.Incident) {
	for i := range incident.Status.Alerts {
		if alert := &incident.Status.Alerts[i]; alert.LeftAt == nil {
			s.noteFlapOf(alert)
		}
	}
}

func (s *step) noteFlapOf(alert *v1alpha1.Alert) {
	if alert.Flapping {
		s.addReturn(alert)
	}
}

// endFlapping notifies a route whose problem has come back to stay, since that return was not announced.
func (s *step) endFlapping(incident *v1alpha1.Incident) {
	status := &incident.Status
	for i := range status.Alerts {
		alert := &status.Alerts[i]
		if !alert.Flapping || alert.LeftAt != nil || len(alert.Returns) == 0 || !stillStuck(status) || status.Frozen != "" {
			continue
		}
		if s.reached(alert.Returns[len(alert.Returns)-1].Add(flapSettles)) {
			alert.Flapping, alert.Returns, alert.Acknowledged, alert.Reminded, alert.Told.At = false, nil, nil, false, *incidents.Stamp(s.at)
			s.tell(incident, alert, v1alpha1.Entry{
				Reason: v1alpha1.ReasonStoppedFlapping, Notify: true,
				Text: text.Sprintf("This has stopped flapping, and has now been stuck for %s.", text.Duration(flapSettles)),
			})
		}
	}
}
