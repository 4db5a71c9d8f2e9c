package remediate

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/action"
	"github.com/unstick-bot/unstick/remediate/internal/gitops"
	"github.com/unstick-bot/unstick/remediate/internal/placement"
)

// Report is a diagnosis together with the fixes that would work.
type Report struct {
	Findings []Assessment
	Gaps     []diagnose.Gap
	// Standing says how the target is doing, if one was asked about and no finding concerns it.
	Standing string
}

// Assessment is a finding and what can be done about it.
type Assessment struct {
	diagnose.Finding
	Fixes []Fix
	// Withheld says why each of the obvious fixes is not offered.
	Withheld []text.Text
	// Form is set where a person may choose the values of a fix.
	Form *v1alpha1.Form
	// withheldIn is Withheld for each namespace's own pods, where the finding spans several.
	withheldIn map[string][]text.Text
}

// Fix is a change that was found to work, whether or not the policy lets it run.
type Fix struct {
	v1alpha1.Offer
	Params Params
	// Gaps is what the check depends on and could not see. A fix with any cannot run.
	Gaps []diagnose.Gap
	// Simulation is what the fix would do for the pending pods. It is empty where the action places none, or cannot tell.
	Simulation scheduling.Simulation `json:"-"`
	// Patches is the same change as it would be made in a repository. Offer.Owner is rendered from it.
	Patches []manifest.Patch `json:"-"`
}

// Params are a fix's values in the JSON output. Each action has its own type.
type Params interface{ action.Params }

// Confirmed reports whether every fact that the fix depends on could be read.
func (f *Fix) Confirmed() bool { return len(f.Gaps) == 0 }

// FixesFor returns the fixes that could replace an earlier offer, the one with the same plan first.
// A finding that teams share may have a fix of one action for each, and another team's is no substitute.
func (a *Assessment) FixesFor(offer *v1alpha1.Offer) []Fix {
	theirs := placement.HelpedBy(offer)
	fixes := slices.DeleteFunc(slices.Clone(a.Fixes), func(fix Fix) bool {
		helped := placement.HelpedBy(&fix.Offer)
		return len(theirs) > 0 && len(helped) > 0 && len(theirs.Intersection(helped)) == 0
	})
	if i := slices.IndexFunc(fixes, func(fix Fix) bool { return fix.Plan.Hash() == offer.Plan.Hash() }); i > 0 {
		fixes[0], fixes[i] = fixes[i], fixes[0]
	}
	return fixes
}

// Stuck counts the findings that need someone to act.
func (r *Report) Stuck() int {
	stuck := 0
	for i := range r.Findings {
		if r.Findings[i].State == diagnose.Stuck {
			stuck++
		}
	}
	return stuck
}

// Finding returns the finding with the id, or nil.
func (r *Report) Finding(id string) *Assessment {
	for i := range r.Findings {
		if r.Findings[i].ID == id {
			return &r.Findings[i]
		}
	}
	return nil
}

// AssessAll diagnoses the facts and proposes fixes.
func AssessAll(facts *diagnose.Facts, policy *Policy) *Report {
	report := &Report{}
	facts.AllowedHooks, facts.AllowedBuckets = policy.Allow.LifecycleHooks, policy.Allow.BucketGrants
	facts.AllowedLabels = policy.Allow.NodeLabels
	for _, finding := range diagnose.Diagnose(facts) {
		report.Findings = append(report.Findings, assess(facts, finding, policy, nil))
	}
	report.Gaps = facts.Gaps()
	return report
}

// Assess is AssessAll for a scope that a person named. It fails only if the scope's target or namespace cannot be found.
func Assess(facts *diagnose.Facts, policy *Policy) (*Report, error) {
	report := AssessAll(facts, policy)
	var err error
	switch {
	case len(report.Findings) > 0:
	case facts.Scope.Target != (state.Ref{}):
		report.Standing, err = diagnose.Standing(facts)
	default:
		err = diagnose.CheckNamespace(facts)
	}
	if err != nil {
		return nil, err
	}
	report.Gaps = facts.Gaps()
	return report, nil
}

func assess(facts *diagnose.Facts, finding diagnose.Finding, policy *Policy, choice *v1alpha1.Choice) Assessment {
	assessment := Assessment{Finding: finding}
	unfixable := isOnlyReported(&finding) && !finding.Shared()
	if finding.State != diagnose.Stuck || unfixable {
		return assessment
	}
	// Ask for the UID now, so that it is fetched in the same round as the other facts.
	facts.ClusterUID()
	finding.Workloads = TrackedWorkloads(finding.Workloads)
	teams := teams{facts: facts, finding: &finding}
	for _, a := range newActions(policy) {
		teams.assess(&assessment, a, func(part diagnose.Finding) proposal { return proposeFor(a, facts, part, policy, choice) })
	}
	return assessment
}

// isOnlyReported reports whether the finding is based on a message alone, which anyone can write.
func isOnlyReported(finding *diagnose.Finding) bool {
	_, reported := finding.Details.(*scheduling.ReportedDetails)
	return reported
}

// proposal is an action.Proposal whose fix is complete.
type proposal struct {
	fix      *Fix
	withheld text.Text
	form     *v1alpha1.Form
}

// proposeFor asks an action for its fix, and fills in the fields that are the same for every action.
func proposeFor(
	a action.Action, facts *diagnose.Facts, finding diagnose.Finding, policy *Policy, choice *v1alpha1.Choice,
) (proposed proposal) {
	if isOnlyReported(&finding) {
		return proposal{}
	}
	name := a.Traits().Name
	if !facts.Recover(func() { proposed = proposeWithPatches(a, facts, &finding, policy.settingsOf(a).Limits, choice) }) {
		proposed.withheld = text.Sprintf("A bug in Unstick kept it from checking %s.", name)
	}
	if proposed.form != nil {
		proposed.form.Action = name
	}
	fix := proposed.fix
	if fix == nil {
		return proposed
	}
	fix.Plan.Action, fix.Plan.Cluster, fix.Plan.ClusterUID = name, facts.ClusterName, facts.ClusterUID()
	fix.Expect.FindingID = finding.ID
	if fix.Expect.Workloads == nil {
		fix.Expect.Workloads = finding.Workloads
	}
	// A rule that panicked might have named another cause.
	fix.Gaps = append(fix.Gaps, diagnose.Bugs(finding.Gaps)...)
	if !fix.Reversible {
		fix.UndoNote = cmp.Or(fix.UndoNote, "Cannot be undone.")
	}
	return proposed
}

// proposeWithPatches is action.Propose, and adds what to commit and which tool would revert the fix.
func proposeWithPatches(
	a action.Action, facts *diagnose.Facts, finding *diagnose.Finding, limits action.Limits, choice *v1alpha1.Choice,
) proposal {
	own := action.Propose(a, facts, finding, limits, choice)
	proposed := proposal{withheld: own.Withheld, form: own.Form}
	if own.Fix == nil {
		return proposed
	}
	proposed.fix = &Fix{Offer: own.Fix.Offer, Params: own.Fix.Params, Gaps: own.Fix.Gaps, Simulation: own.Fix.Simulation}
	if patcher, patches := a.(action.Patcher); patches {
		proposed.fix.Patches = patcher.Patches(facts, own.Fix.Plan)
		proposed.fix.Owner = cmp.Or(gitops.OwnerOf(proposed.fix.Patches), own.Fix.Owner)
		proposed.fix.PatchHash = gitops.Hash(proposed.fix.Patches)
	}
	return proposed
}

// maxRecorded keeps an Incident far below the API's size limit. Each pod without an owner is a workload of its own.
const maxRecorded = 500

// TrackedWorkloads returns the workloads that are stored and tracked: the first ones,
// and one from each further namespace, since the policy limits actions by namespace.
func TrackedWorkloads(workloads []state.Ref) []state.Ref {
	return firstAndOnePerNamespace(workloads, maxRecorded)
}

func firstAndOnePerNamespace(workloads []state.Ref, first int) []state.Ref {
	var recorded []state.Ref
	namespaces := sets.New[string]()
	for _, workload := range workloads {
		if len(recorded) < first || !namespaces.Has(workload.Namespace) {
			recorded = append(recorded, workload)
			namespaces.Insert(workload.Namespace)
		}
	}
	return recorded
}

// Examine gathers the facts for a scope and assesses them.
func Examine(ctx context.Context, from gather.Gatherer, scope diagnose.Scope, policy *Policy) (*Report, error) {
	var report *Report
	var notFound error
	if err := from.Run(ctx, scope, func(facts *diagnose.Facts) { report, notFound = Assess(facts, policy) }); err != nil {
		return nil, err
	}
	return report, notFound
}
