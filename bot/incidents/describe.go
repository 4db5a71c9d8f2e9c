package incidents

import (
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

// MaxAffected bounds the objects that an Incident lists.
const MaxAffected = 20

// Describe puts a finding in the form in which it is stored and shown.
func Describe(cluster string, finding *remediate.Assessment, present Presenter) v1alpha1.Diagnosis {
	diagnosis := v1alpha1.Diagnosis{
		Cluster: cluster, FindingID: finding.ID, Cause: string(finding.Cause), Title: finding.Title, Summary: finding.Summary,
		Subject: finding.Subject, Since: *Stamp(finding.Since), Severity: v1alpha1.Severity(finding.Severity),
		Affected: finding.Affected[:min(len(finding.Affected), MaxAffected)], AffectedCount: len(finding.Affected),
		Problems: ProblemsIn(finding), Transfers: len(finding.Transfers), Workloads: remediate.TrackedWorkloads(finding.Workloads),
		Chain: finding.Chain, Evidence: finding.Evidence, Withheld: finding.Withheld, Form: openForm(cluster, finding, present),
	}
	if len(diagnosis.Workloads) < len(finding.Workloads) {
		diagnosis.WorkloadCount = len(finding.Workloads)
	}
	if deadline := finding.Deadline; deadline != nil {
		diagnosis.Deadline = &v1alpha1.Deadline{At: *Stamp(deadline.At), Event: deadline.Event}
	}
	for _, advice := range finding.Advice {
		diagnosis.Advice = append(diagnosis.Advice, v1alpha1.Advice{Text: advice.Text, Command: advice.Command})
	}
	for _, gap := range finding.Gaps {
		diagnosis.Gaps = append(diagnosis.Gaps, v1alpha1.Gap{Key: gap.Key, What: gap.What, Reason: gap.Reason})
	}
	for _, fix := range finding.Fixes {
		offer := present(fix.Offer)
		if !fix.Confirmed() {
			offer.Barred = text.Sprintf("it could not be fully checked. %s", fix.Gaps[0])
		}
		diagnosis.Offers = append(diagnosis.Offers, offer)
	}
	return diagnosis
}

// openForm returns the finding's form if the policy would let its action run, or nil.
func openForm(cluster string, finding *remediate.Assessment, present Presenter) *v1alpha1.Form {
	if finding.Form == nil {
		return nil
	}
	blank := v1alpha1.Offer{Plan: v1alpha1.Plan{Action: finding.Form.Action, Cluster: cluster, Target: finding.Subject}}
	blank.Expect.Workloads = finding.Workloads
	if present(blank).Barred != "" {
		return nil
	}
	return finding.Form
}

// ProblemsIn returns how many findings an overflow finding counts, or 0 for any other.
func ProblemsIn(finding *remediate.Assessment) int {
	if count, ok := finding.Details.(*diagnose.OverflowDetails); ok {
		return count.Problems
	}
	return 0
}

// WordingOf stores a shared finding as it reads for one team.
func WordingOf(worded remediate.Assessment) v1alpha1.Wording {
	d := Describe("", &worded, nil)
	return v1alpha1.Wording{
		Object: worded.Affected[0], Summary: d.Summary, Chain: d.Chain, Evidence: d.Evidence,
		Advice: d.Advice, Gaps: d.Gaps, Withheld: d.Withheld,
		AffectedCount: d.AffectedCount, Transfers: d.Transfers, WorkloadCount: len(worded.Workloads),
	}
}
