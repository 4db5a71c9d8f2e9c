package remediate

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/lazy"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/action"
	"github.com/unstick-bot/unstick/remediate/internal/placement"
)

// maxSeparateNamespaces bounds the namespaces for which an action is tried again, on their pods alone.
const maxSeparateNamespaces = 16

// teams makes sure that each namespace of a finding is offered only fixes that help its own pods.
//
// One fix for all comes first, since a limit has to be raised for everything that waits behind it.
// A namespace that it does not help gets a fix of its own, or its own reason why there is none.
type teams struct {
	facts       *diagnose.Facts
	finding     *diagnose.Finding
	byNamespace lazy.Map[string, diagnose.Finding]
}

// teamFix is a fix and the namespaces that it helps.
type teamFix struct {
	*Fix
	helps sets.Set[string]
}

func (t *teams) assess(assessment *Assessment, a action.Action, propose func(diagnose.Finding) proposal) {
	forAll := propose(*t.finding)
	if forAll.form != nil {
		assessment.Form = forAll.form
	}
	if forAll.withheld != "" {
		assessment.Withheld = append(assessment.Withheld, forAll.withheld)
	}
	if !t.finding.Shared() {
		if forAll.fix != nil {
			assessment.Fixes = append(assessment.Fixes, *forAll.fix)
		}
		return
	}

	var fixes []teamFix
	left := t.finding.Namespaces()
	if forAll.fix != nil {
		fixes = append(fixes, t.withEffects(t.finding, forAll.fix))
		left = slices.DeleteFunc(left, fixes[0].helps.Has)
	}
	for _, namespace := range left[:min(len(left), maxSeparateNamespaces)] {
		alone := t.byNamespace.Get(namespace, func(string) diagnose.Finding { return t.narrowTo(sets.New(namespace)) })
		own := propose(alone)
		if own.fix == nil {
			assessment.withholdIn(namespace, own.withheld)
			continue
		}
		i := slices.IndexFunc(fixes, func(other teamFix) bool { return compete(a, other.Plan, own.fix.Plan) })
		if i < 0 {
			fixes = append(fixes, t.withEffects(&alone, own.fix))
		} else if joint, found := t.join(fixes[i], namespace, a, propose); found {
			fixes[i] = joint
		} else {
			assessment.withholdIn(namespace, action.OthersComeFirst(a.Traits().Name))
		}
	}
	for _, fix := range fixes {
		assessment.Fixes = append(assessment.Fixes, *fix.Fix)
	}
}

// compete reports whether two plans of the action would free the same capacity, which the first pods in the queue would take.
func compete(a action.Action, one, other v1alpha1.Plan) bool {
	return sameTarget(one, other) && (a.Traits().Raises || one.Hash() == other.Hash())
}

// join looks for one change that helps the namespace as well as all that the fix helps.
func (t *teams) join(fix teamFix, namespace string, a action.Action, propose func(diagnose.Finding) proposal) (joint teamFix, found bool) {
	// Where the fix is known to leave pods waiting, there is no room for more.
	if fix.Simulation.Placed < fix.Simulation.Waiting {
		return joint, false
	}
	namespaces := fix.helps.Clone().Insert(namespace)
	both := t.narrowTo(namespaces)
	proposed := propose(both).fix
	if proposed == nil || !compete(a, fix.Plan, proposed.Plan) {
		return joint, false
	}
	joint = t.withEffects(&both, proposed)
	return joint, joint.helps.Equal(namespaces)
}

// narrowTo narrows the finding to the namespaces. One workload of each other namespace stays,
// since a change may serve those too and the policy limits actions by namespace.
func (t *teams) narrowTo(namespaces sets.Set[string]) diagnose.Finding {
	part, _ := t.finding.WordedFor(namespaces.Has)
	others := slices.DeleteFunc(firstAndOnePerNamespace(t.finding.Workloads, 0),
		func(workload state.Ref) bool { return namespaces.Has(workload.Namespace) })
	part.Workloads = append(part.Workloads, others...)
	return part
}

// withEffects records what a fix that was proposed for the finding would do in each of its namespaces.
func (t *teams) withEffects(finding *diagnose.Finding, fix *Fix) teamFix {
	return teamFix{fix, placement.RecordEffects(t.facts, finding, fix.Simulation, &fix.Offer)}
}

func (a *Assessment) withholdIn(namespace string, why text.Text) {
	if why == "" {
		return
	}
	if a.withheldIn == nil {
		a.withheldIn = map[string][]text.Text{}
	}
	a.withheldIn[namespace] = append(a.withheldIn[namespace], why)
}

// WordedFor is Finding.WordedFor, with the Withheld of the first wanted namespace that has any. It returns no fixes.
func (a *Assessment) WordedFor(wanted func(namespace string) bool) (worded Assessment, found bool) {
	if worded.Finding, found = a.Finding.WordedFor(wanted); !found {
		return worded, false
	}
	if !a.Shared() {
		worded.Withheld = a.Withheld
	}
	for _, namespace := range worded.Namespaces() {
		if worded.Withheld == nil {
			worded.Withheld = a.withheldIn[namespace]
		}
	}
	return worded, true
}
