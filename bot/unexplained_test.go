package bot

import (
	"slices"
	"testing"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/deletion"
	"github.com/unstick-bot/unstick/diagnose/pods"
	"github.com/unstick-bot/unstick/diagnose/readiness"
	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
)

// leaveUnreadyPodsUnexplained restarts the bot without the rules for a pod that stays unready or terminating.
// Those would give the incident a new cause, and an incident must not be resolved even where no rule does.
func (p *podBot) leaveUnreadyPodsUnexplained() {
	var detectors diagnose.Detectors
	for _, detector := range rules.Detectors {
		switch own := detector.(type) {
		case deletion.Detector:
			continue
		case pods.Detector:
			explain := own.Scheduled
			own.Scheduled = func(facts *diagnose.Facts, pod *state.Pod) []diagnose.Finding {
				return slices.DeleteFunc(explain(facts, pod), func(finding diagnose.Finding) bool { return finding.Cause == readiness.NotReady })
			}
			detector = own
		}
		detectors = append(detectors, detector)
	}
	p.cluster.Live.Detectors = detectors
	p.restart()
}

func TestAPodThatStaysUnreadyGivesItsIncidentANewCause(t *testing.T) {
	p := newPodBot(t)
	p.remove(state.Pods, "ml", "job")
	p.putNode("", reserved)
	p.block("", "app")
	p.putOwned("app", "", "unready")
	p.runFor(diagnose.StartTime + refreshEvery)
	if cause := p.only(v1alpha1.PhaseStuck).Spec.Cause; cause != string(readiness.NotReady) {
		t.Errorf("the cause is %s", cause)
	}
}
