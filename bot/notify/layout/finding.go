package layout

import (
	"strings"
	"time"

	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/display"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate"
)

// Finding says what is stuck, why, and what can be done about it.
type Finding struct {
	ID, Cause, Cluster string
	// Headline reads like "Lack of room blocks 3 pods".
	Headline string
	// Cleared is set once the cause has gone. The headline is then in the past tense.
	Cleared bool
	// Since is zero if it is not known.
	Since    time.Time
	Deadline *Deadline
	// Severity is empty if it is not known.
	Severity v1alpha1.Severity

	Summary, Chain, Affects Field
	Fixes                   []Fix
	// Withheld explains why the obvious fixes would not work.
	Withheld         Section
	Advice, Evidence Section
	// Gaps lists what the diagnosis could not see.
	Gaps Section
}

// Deadline is when the wait ends by itself.
type Deadline struct {
	// Event precedes the time, as in "Abandoned as early as".
	Event string
	At    time.Time
}

// OfDiagnosis lays out a finding in its stored form.
func OfDiagnosis(diagnosis *v1alpha1.Diagnosis) Finding {
	finding := Finding{
		ID:       diagnosis.FindingID,
		Cause:    diagnosis.Cause,
		Cluster:  diagnosis.Cluster,
		Headline: HeadlineOf(diagnosis).String(),
		Since:    diagnosis.Since.Time,
		Severity: diagnosis.Severity,
		Summary:  Field{Label: LabelSummary, Text: diagnosis.Summary.String()},
		Affects:  affects(diagnosis.Workloads),
		Withheld: sectionOf(LabelWithheld, text.Strings(diagnosis.Withheld)),
		Evidence: sectionOf(LabelEvidence, text.Strings(diagnosis.Evidence)),
	}
	if deadline := diagnosis.Deadline; deadline != nil {
		finding.Deadline = &Deadline{Event: deadline.Event, At: deadline.At.Time}
	}
	if chain := text.Strings(diagnosis.Chain); len(chain) > 0 {
		finding.Chain = Field{Label: LabelChain, Text: strings.Join(chain, " → "), Items: chain}
	}
	for i := range diagnosis.Offers {
		finding.Fixes = append(finding.Fixes, OfOffer(&diagnosis.Offers[i]))
	}
	for _, advice := range diagnosis.Advice {
		finding.Advice = append(finding.Advice, Field{Label: LabelAdvice, Text: advice.Text.String(), Code: advice.Command.String()})
	}
	var gaps []diagnose.Gap
	for _, gap := range diagnosis.Gaps {
		gaps = append(gaps, diagnose.Gap{What: gap.What, Reason: gap.Reason})
	}
	for _, gap := range diagnose.JoinGaps(gaps) {
		finding.Gaps = append(finding.Gaps, Field{Label: LabelGap, Text: gap.String()})
	}
	return finding
}

// MarkCleared words the finding as one whose cause has gone.
func (f *Finding) MarkCleared(diagnosis *v1alpha1.Diagnosis) {
	f.Cleared, f.Headline = true, HeadlineOf(diagnosis).Past()
}

// OfAssessment lays out a finding that no bot tracks, so no policy blocks its fixes.
func OfAssessment(assessment *remediate.Assessment) Finding {
	diagnosis := incidents.Describe("", assessment, func(offer v1alpha1.Offer) v1alpha1.Offer { return offer })
	// The stored form keeps only a sample of the workloads, and whole seconds.
	diagnosis.Workloads, diagnosis.Since.Time = assessment.Workloads, assessment.Since
	return OfDiagnosis(&diagnosis)
}

// HeadlineOf returns the headline alone, for a list or a count.
func HeadlineOf(d *v1alpha1.Diagnosis) display.Headline {
	if d.IsLowHeadroom() {
		return display.Headline{Title: d.Title}
	}
	return display.HeadlineOf(diagnose.Cause(d.Cause), d.Title, d.Affected, d.AffectedCount, d.Transfers)
}

func affects(workloads []state.Ref) Field {
	if len(workloads) == 0 {
		return Field{}
	}
	names := make([]string, len(workloads))
	for i, workload := range workloads {
		names[i] = workload.String()
	}
	return Field{Label: LabelAffects, Text: text.List(names), Items: names}
}
