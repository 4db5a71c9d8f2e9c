// Package pods detects the pods that may be stuck. The rules that explain them are in scheduling, startup and the providers'
// packages.
package pods

import (
	"cmp"
	"iter"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/diagnose/startup"
	"github.com/unstick-bot/unstick/diagnose/workload"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Detector finds the pods that have no node, do not start, or keep crashing. Its rules come from other packages.
type Detector struct {
	// Unscheduled explains a pod that has no node, and Scheduled one that has.
	Unscheduled, Scheduled diagnose.Rule[*state.Pod]
	// RuleCauses and RuleReads are what the packages of those rules declare.
	RuleCauses []diagnose.CauseInfo
	RuleReads  []*state.Kind
}

var _ diagnose.StableNamer = Detector{}

// Kinds has no Prefetch, since every diagnosis starts with the pods that may be stuck, and most need no others.
func (d Detector) Kinds() diagnose.Kinds {
	return diagnose.Kinds{Targets: targets, OnDemand: d.RuleReads}
}

var targets = []diagnose.Target{{Kind: state.Pods, Word: "pod", Aliases: []string{"po"}}}

// Causes returns those of the rules.
func (d Detector) Causes() []diagnose.CauseInfo { return d.RuleCauses }

// Detect yields the pods that may be stuck, oldest first.
func (Detector) Detect(facts *diagnose.Facts) iter.Seq[diagnose.Symptom] {
	return func(yield func(diagnose.Symptom) bool) {
		if facts.Cluster.Coverage(state.Pods).Completeness != state.SuspectsOnly {
			facts.HasIn(facts.Scope.Namespace, state.Pods)
		}
		for _, pod := range facts.Suspects() {
			if facts.Scope.Covers(pod.Namespace) && !facts.IsTemporary(pod.Ref()) && !yield(symptomOf(facts, pod)) {
				return
			}
		}
	}
}

func symptomOf(facts *diagnose.Facts, pod *state.Pod) diagnose.Symptom {
	symptom := diagnose.Symptom{
		Object: pod.Ref(), Workload: facts.WorkloadOf(pod), Related: facts.Owners(pod), SharedRelated: unboundPVCs(facts, pod.Footprint),
		Since: cmp.Or(state.PodCondition(pod.Suspect, corev1.PodScheduled).LastTransitionTime.Time, pod.Created),
	}
	if pod.Phase == corev1.PodRunning {
		symptom.Since = cmp.Or(state.PodCondition(pod.Suspect, corev1.PodReady).LastTransitionTime.Time, symptom.Since)
	}
	if pod.Node != "" {
		symptom.Related = append(symptom.Related, state.Nodes.Ref("", pod.Node))
	}
	return symptom
}

// unboundPVCs gives replicas the same slice, since a pod may mount thousands.
func unboundPVCs(facts *diagnose.Facts, footprint *state.Footprint) []state.Ref {
	if len(footprint.PVCs) == 0 {
		return nil
	}
	type key struct{ footprint *state.Footprint }
	return diagnose.Memo(facts, key{footprint}, func() (unbound []state.Ref) {
		for _, name := range footprint.PVCs {
			if pvc := facts.Cluster.PVCs.Get(footprint.Namespace, name); pvc != nil && pvc.Status.Phase != corev1.ClaimBound {
				unbound = append(unbound, state.PVCs.RefTo(pvc))
			}
		}
		return unbound
	})
}

// Explain returns what blocks a pod that may be stuck.
func (d Detector) Explain(facts *diagnose.Facts, object state.Ref) []diagnose.Finding {
	switch pod := suspectNamed(facts, object); {
	case pod == nil:
		return nil
	case pod.Node == "":
		return d.Unscheduled(facts, pod)
	default:
		return d.Scheduled(facts, pod)
	}
}

// suspectNamed returns nil unless the object is a pod that may be stuck.
func suspectNamed(facts *diagnose.Facts, object state.Ref) *state.Pod {
	if pod := facts.Cluster.Pods.Get(object.Namespace, object.Name); object.Is(state.Pods) && pod != nil && pod.Suspect != nil {
		return pod
	}
	return nil
}

// StableName lets generated pods, and Jobs that have the same problem, share a finding.
func (Detector) StableName(facts *diagnose.Facts, cause diagnose.Cause, subject, blocked state.Ref) string {
	pod := suspectNamed(facts, blocked)
	switch {
	case subject == blocked && pod.Suspect.GenerateName != "":
		return pod.Suspect.GenerateName + "*"
	case subject.Kind != state.Jobs.Name:
	case pod.Node == "":
		// Jobs are made by the thousand, under any names. Those that ask for the same thing lack the same thing.
		return scheduling.ClassOf(facts, pod).SchedulingKey
	case cause == startup.ImagePull:
		return "*"
	}
	return subject.Name
}

// Status calls a pod healthy once it is ready or has succeeded.
func (Detector) Status(facts *diagnose.Facts, object state.Ref, _ *diagnose.Blocked) diagnose.Status {
	if !object.Is(state.Pods) {
		return diagnose.Status{}
	}
	pod := facts.Cluster.Pods.Get(object.Namespace, object.Name)
	switch {
	case pod == nil && !facts.Has(state.Pods):
		return diagnose.Status{Health: diagnose.HealthUnknown}
	case pod == nil:
		return diagnose.Status{Health: diagnose.Gone}
	case pod.Phase == corev1.PodFailed && pod.Stopped.Status.Reason != "":
		return diagnose.Status{Health: diagnose.Failed,
			Summary: text.Sprintf("is not stuck: it has ended, and failed with the reason %s", text.Quote(pod.Stopped.Status.Reason))}
	case pod.Phase == corev1.PodFailed:
		return diagnose.Status{Health: diagnose.Failed, Summary: "is not stuck: it has ended, and failed"}
	case pod.Phase == corev1.PodSucceeded:
		return diagnose.Status{Health: diagnose.Healthy, Summary: "has finished successfully", Since: pod.Created}
	case workload.IsServing(pod):
		return diagnose.Status{Health: diagnose.Healthy, Summary: describe(pod), Since: pod.Created}
	}
	return diagnose.Status{Health: diagnose.Unhealthy, Summary: describe(pod), WaitingFor: workload.WhyUnready(pod)}
}

// describe follows the name of a pod that has not ended.
func describe(pod *state.Pod) text.Text {
	switch {
	case pod.Terminating:
		return "is being deleted"
	case pod.Ready:
		return text.Sprintf("is healthy: running and ready on node %s", pod.Node)
	}
	return text.Sprintf("has started on node %s but is not ready; look at its readiness probe and its logs", pod.Node)
}
