package check

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Unsimulated collects the workloads whose placement also depends on what the simulated cluster leaves out.
type Unsimulated struct {
	otherScheduler, gated, withClaims []state.Ref
}

// Add looks at one of the workload's new pods.
func (u *Unsimulated) Add(workload state.Ref, spec *corev1.PodSpec) {
	if cmp.Or(spec.SchedulerName, corev1.DefaultSchedulerName) != corev1.DefaultSchedulerName {
		u.otherScheduler = append(u.otherScheduler, workload)
	}
	if len(spec.SchedulingGates) > 0 {
		u.gated = append(u.gated, workload)
	}
	if len(spec.ResourceClaims) > 0 {
		u.withClaims = append(u.withClaims, workload)
	}
}

// Say returns what cannot be known. Devices could be, so they are a gap.
func (u *Unsimulated) Say(facts *diagnose.Facts) (notKnowable []text.Text) {
	if len(u.withClaims) > 0 {
		facts.AddGap("devices", text.Sprintf("whether a node has free devices for %s", ListOf(u.withClaims)), "Unstick does not simulate ResourceClaims")
	}
	if len(u.otherScheduler) > 0 {
		notKnowable = append(notKnowable,
			text.Sprintf("What another scheduler would do with %s. It is taken to obey the default scheduler's rules.", ListOf(u.otherScheduler)))
	}
	if len(u.gated) > 0 {
		notKnowable = append(notKnowable, text.Sprintf("Whether a controller will remove the scheduling gates of %s.", ListOf(u.gated)))
	}
	return notKnowable
}

// ListOf names each of the objects once.
func ListOf(refs []state.Ref) text.Text {
	var names []text.Text
	for _, ref := range diagnose.Distinct(refs) {
		names = append(names, ref.Text())
	}
	return text.List(names)
}
