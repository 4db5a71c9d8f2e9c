package layout_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/bot/notify/layout"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
)

var (
	began = metav1.NewTime(time.Date(2027, 1, 1, 3, 0, 0, 0, time.UTC))
	ended = metav1.NewTime(began.Add(time.Hour))

	managedFix = v1alpha1.Offer{
		Summary: "raise the limit", Check: "The pod would get a node.", UndoNote: "Can be undone.", Reversible: true,
		Plan:  v1alpha1.Plan{Action: "raise", Target: state.Nodes.Ref("", "big"), Changes: []v1alpha1.Change{{Field: "limit", After: "10"}}},
		Owner: &v1alpha1.Owner{Tool: "Flux", Warning: "Flux will revert this.", Commit: "limit: 10"},
	}
)

func incidentWith(status v1alpha1.Progress) *v1alpha1.Incident {
	pod := state.Pods.Ref("shop", "web")
	return &v1alpha1.Incident{
		Spec: v1alpha1.Diagnosis{
			FindingID: "f1", Cluster: "prod", Cause: "taint", Title: "A rule that blocks pods", Summary: "It is tainted.", Since: began,
			Affected: []state.Ref{pod}, AffectedCount: 2, Workloads: []state.Ref{pod},
			Chain: []text.Text{"pod", "node"}, Evidence: []text.Text{"0/1 nodes"}, Withheld: []text.Text{"It would not help."},
			Advice: []v1alpha1.Advice{{Text: "Look: here.", Command: "kubectl get nodes"}}, Offers: []v1alpha1.Offer{managedFix},
			Gaps: []v1alpha1.Gap{{What: "nodes", Reason: "forbidden"}, {What: "events", Reason: "forbidden"}},
		},
		Status: status,
	}
}

func TestEveryPartOfADiagnosisHasItsField(t *testing.T) {
	want := layout.Finding{
		ID: "f1", Cause: "taint", Cluster: "prod", Headline: "A rule that blocks pods blocks 2 pods", Since: began.Time,
		Summary: layout.Field{Label: "Problem", Text: "It is tainted."},
		Chain:   layout.Field{Label: "Chain", Text: "pod → node", Items: []string{"pod", "node"}},
		Affects: layout.Field{Label: "Affects", Text: "pod shop/web", Items: []string{"pod shop/web"}},
		Fixes: []layout.Fix{{
			Summary: layout.Field{Label: "Fix", Text: "raise the limit"},
			Check:   layout.Field{Label: "Checked", Text: "The pod would get a node. Can be undone."},
			Owner:   layout.Field{Label: "Will be reverted", Text: "Flux will revert this.", Code: "limit: 10"},
			Plan: layout.Plan{
				Hash: managedFix.Plan.Hash(), Action: "raise", Target: "node big",
				Changes: []layout.Change{{Field: "limit", Before: "(not set)", After: "10"}},
			},
		}},
		Withheld: layout.Section{{Label: "No fix", Text: "It would not help."}},
		Advice:   layout.Section{{Label: "What to do", Text: "Look: here.", Code: "kubectl get nodes"}},
		Evidence: layout.Section{{Label: "Evidence", Text: "0/1 nodes"}},
		Gaps:     layout.Section{{Label: "Not seen", Text: "Cannot see events, nodes: forbidden"}},
	}
	if diff := cmp.Diff(want, layout.OfDiagnosis(&incidentWith(v1alpha1.Progress{}).Spec)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestOnlyTheHeadlinesVerbChangesOnceTheCauseHasGone(t *testing.T) {
	doc := layout.OfIncident(incidentWith(v1alpha1.Progress{ClearedAt: &ended}), nil)
	if want := "A rule that blocks pods blocked 2 pods"; doc.Headline != want {
		t.Errorf("got %q, want %q", doc.Headline, want)
	}
}

func TestAHeadlineCountsATransfersPVCOnce(t *testing.T) {
	diagnosis := v1alpha1.Diagnosis{Title: "A quota", Affected: []state.Ref{state.PVCs.Ref("ml", "weights")}, AffectedCount: 3, Transfers: 1}
	if got, want := layout.HeadlineOf(&diagnosis).String(), "A quota blocks 1 transfer and 2 PVCs"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyALastingResolutionLooksGood(t *testing.T) {
	inPlace := v1alpha1.Receipt{ID: "r1", Offer: managedFix, Outcome: v1alpha1.Fixed}
	for name, test := range map[string]struct {
		ending       v1alpha1.Phase
		receipts     []v1alpha1.Receipt
		tone         layout.Tone
		awaitsCommit bool
	}{
		"resolved":                        {ending: v1alpha1.PhaseResolved, tone: layout.Good},
		"resolved by a fix that reverts":  {v1alpha1.PhaseResolved, []v1alpha1.Receipt{inPlace}, layout.Uncertain, true},
		"gone, with such a fix in place":  {v1alpha1.PhaseGone, []v1alpha1.Receipt{inPlace}, layout.Neutral, false},
		"lost":                            {ending: v1alpha1.PhaseLost, tone: layout.Failed},
		"ignored":                         {ending: v1alpha1.PhaseIgnored, tone: layout.Neutral},
		"blocked by another incident now": {ending: v1alpha1.PhaseMerged, tone: layout.Neutral},
	} {
		ending := &v1alpha1.Ending{Phase: test.ending, At: ended}
		doc := layout.OfIncident(incidentWith(v1alpha1.Progress{Phase: test.ending, Ending: ending, Receipts: test.receipts}), nil)
		if doc.Status.Phase != test.ending || doc.Status.Tone != test.tone || doc.Outcome.AwaitsCommit != test.awaitsCommit {
			t.Errorf("%s: got %+v and %+v", name, doc.Status, doc.Outcome)
		}
	}
}

func TestAnUndoSaysWhatItDoesAndWhichEarlierChangeItReverses(t *testing.T) {
	earlier := v1alpha1.Receipt{ID: "r1", Offer: managedFix, Outcome: v1alpha1.NotFixed}
	latest := v1alpha1.Receipt{ID: "r2", Offer: v1alpha1.Offer{Summary: "uncordon it"}, Outcome: v1alpha1.Fixed}
	undos := []v1alpha1.Offer{{Undoes: "r1", Summary: "lower the limit"}, {Undoes: "r2", Summary: "cordon it again"}}
	fixes := layout.OfIncident(incidentWith(v1alpha1.Progress{Receipts: []v1alpha1.Receipt{earlier, latest}}), undos).Fixes

	got := []layout.Field{fixes[0].Summary, fixes[0].StillInPlace, fixes[1].Summary, fixes[1].StillInPlace}
	want := []layout.Field{
		{Label: "Undo", Text: "lower the limit"}, {Label: "Still in place", Text: "raise the limit"},
		{Label: "Undo", Text: "cordon it again"}, {},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestApprovalsCountOnlyForTheirOwnPlan(t *testing.T) {
	incident := incidentWith(v1alpha1.Progress{Approvals: []v1alpha1.Approval{{PlanHash: managedFix.Plan.Hash()}, {PlanHash: "another"}}})
	if given := layout.OfIncident(incident, incident.Spec.Offers).Fixes[0].ApprovalsGiven; given != 1 {
		t.Errorf("got %d approvals, want 1", given)
	}
}
