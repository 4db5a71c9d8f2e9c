package workload

import (
	"cmp"
	"iter"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Detector finds the controllers that have not created all their pods.
type Detector struct {
	// Rules explain such a controller. The first with an answer decides.
	Rules []diagnose.Rule[*state.Workload]
}

var kinds = diagnose.Kinds{
	Targets: []diagnose.Target{
		{Kind: state.Deployments, Word: "deployment", Aliases: []string{"deploy"}},
		{Kind: state.ReplicaSets, Aliases: []string{"rs"}},
		{Kind: state.StatefulSets, Word: "statefulset", Aliases: []string{"sts"}},
		{Kind: state.DaemonSets, Word: "daemonset", Aliases: []string{"ds"}},
		{Kind: state.Jobs, Word: "job"},
	},
	Prefetch: state.WorkloadKinds,
	OnDemand: []*state.Kind{
		state.Pods, state.Events, state.ResourceQuotas, state.LimitRanges, state.PVCs, state.StorageClasses,
	},
}

// Kinds implements [diagnose.Detector].
func (Detector) Kinds() diagnose.Kinds { return kinds }

// Causes implements [diagnose.Detector].
func (Detector) Causes() []diagnose.CauseInfo { return causes }

// Detect yields each controller that lacks pods, under the name of its owner if it has one.
func (Detector) Detect(facts *diagnose.Facts) iter.Seq[diagnose.Symptom] {
	return func(yield func(diagnose.Symptom) bool) {
		facts.Has(state.WorkloadKinds...)
		lacking := func(workload *state.Workload) bool {
			return workload.LacksPods() && facts.Scope.Covers(workload.Namespace) && !facts.IsTemporary(workload.Ref)
		}
		for _, kind := range state.WorkloadKinds {
			for _, workload := range facts.Cluster.WorkloadsOf(kind.Name).Where(lacking) {
				top := cmp.Or(workload.Owner, workload.Ref)
				symptom := diagnose.Symptom{Object: top, Workload: top, Source: workload.Ref, Related: []state.Ref{workload.Ref}, Since: workload.Created}
				if !yield(symptom) {
					return
				}
			}
		}
	}
}

// Explain returns why a controller cannot create its pods.
func (d Detector) Explain(facts *diagnose.Facts, object state.Ref) []diagnose.Finding {
	if workload := facts.Cluster.Workload(object); workload != nil && workload.LacksPods() {
		return diagnose.FirstAnswer(d.Rules, facts, workload)
	}
	return nil
}
