package autoscaler

import (
	"slices"

	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
)

// defaultPriorityCutoff is the default of --expendable-pods-priority-cutoff. The autoscaler adds no node for a pod below it.
const defaultPriorityCutoff = -10

// IgnoresPods is BelowPriorityCutoff where the status ConfigMap shows that an autoscaler runs.
func IgnoresPods(facts *diagnose.Facts, u *scheduling.Unschedulable) []diagnose.Finding {
	if findings := BelowPriorityCutoff(facts, u); findings != nil && len(nodeGroups(facts, false)) > 0 {
		return findings
	}
	return nil
}

// BelowPriorityCutoff keeps the blockers of pods whose priority is too low for the autoscaler, and says so.
// No maximum or limit matters to such pods.
func BelowPriorityCutoff(facts *diagnose.Facts, u *scheduling.Unschedulable) []diagnose.Finding {
	priority := schedulinghelper.PodPriority(u.Pod.Suspect)
	if Serves(u.Pod.Suspect) || !u.NeedsNewNode() {
		return nil
	}
	// The autoscaler puts no event on a pod that it ignores, so any event shows that its cutoff was lowered.
	if scheduling.EventsOf(facts.Actual(), u.PodClass).Latest("TriggeredScaleUp", "NotTriggerScaleUp", "FailedScaleUp") != nil {
		return nil
	}
	blockers := slices.Clone(u.Blockers)
	first := &blockers[0]
	why := text.Sprintf("Its priority is %d. By default the autoscaler adds no node for a pod below %d, and it has put no event on this one.",
		priority, defaultPriorityCutoff)
	first.Evidence = slices.Concat([]text.Text{why}, first.Evidence)
	raise := text.Sprintf("If the autoscaler should add a node for the pod, give it a priority class of %d or more", defaultPriorityCutoff)
	first.Advice = slices.Concat([]diagnose.Advice{facts.EditAdvice(u.Workload, raise)}, first.Advice)
	return blockers
}
