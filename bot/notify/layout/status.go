package layout

import (
	"cmp"
	"slices"
	"time"

	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// Status is how an incident stands.
type Status struct {
	Phase v1alpha1.Phase
	// Word is the phase as it is shown.
	Word string
	Tone Tone
	// Temporary is set where the incident was fixed by a change that another tool will revert.
	Temporary bool
	// Detail is a clause to follow the phase. It may be empty.
	Detail string
	// At is when a stuck incident began, or when an incident ended. It is zero in the phases between.
	At time.Time
}

// Tone is how a status should look, such as its color.
type Tone int

// The tones.
const (
	Alarming Tone = iota
	Uncertain
	Busy
	Good
	Failed
	Neutral
)

// howToKeep says what makes a fix last that another tool will revert.
func howToKeep(progress *v1alpha1.Progress) string {
	if awaitsMerge(progress) {
		return "it lasts only once the pull request is merged"
	}
	return "commit the change to keep it"
}

// awaitsMerge reports whether an open pull request makes the same change as a live fix.
func awaitsMerge(progress *v1alpha1.Progress) bool {
	request := progress.PullRequest
	return request.Is(v1alpha1.PullRequestOpen) && incidents.AppliedReceipt(progress.Receipts, &request.Offer) != nil
}

// PhaseWord is "Low" in place of "Stuck" for a headroom card, where nothing is stuck.
func PhaseWord(incident *v1alpha1.Incident, phase v1alpha1.Phase) string {
	if incident.Spec.IsLowHeadroom() && phase == v1alpha1.PhaseStuck {
		return "Low"
	}
	return string(phase)
}

// headroomDetails replace the clauses that speak of something stuck.
var headroomDetails = map[v1alpha1.Phase]string{
	v1alpha1.PhaseRecovering: "watching that room stays above the threshold",
	v1alpha1.PhaseGone:       "the pool no longer exists or grows",
	v1alpha1.PhaseIgnored:    "the route no longer asks for it",
}

func statusOf(incident *v1alpha1.Incident, willBeReverted bool) Status {
	status := phaseStatus(incident, willBeReverted)
	status.Word = PhaseWord(incident, status.Phase)
	if incident.Spec.IsLowHeadroom() {
		status.Detail = cmp.Or(headroomDetails[status.Phase], status.Detail)
		if status.Tone == Alarming {
			status.Tone = Uncertain
		}
	}
	return status
}

// phaseStatus lets a phase outrank the ending, since an undo can run after an incident has ended.
func phaseStatus(incident *v1alpha1.Incident, willBeReverted bool) Status {
	progress := &incident.Status
	switch phase := progress.Phase; {
	case phase == v1alpha1.PhaseApproved:
		return Status{Phase: phase, Tone: Uncertain, Detail: "checking it once more"}
	case phase == v1alpha1.PhaseRunning:
		return Status{Phase: phase, Tone: Busy, Detail: "making the change and watching its effect"}
	case phase == v1alpha1.PhaseFixed && progress.WaitingFor != "":
		return Status{Phase: phase, Tone: Uncertain, Detail: "waiting for the workloads to be ready"}
	case phase == v1alpha1.PhaseFixed && willBeReverted:
		return Status{Phase: phase, Tone: Uncertain, Temporary: true, Detail: howToKeep(progress)}
	case phase == v1alpha1.PhaseFixed:
		return Status{Phase: phase, Tone: Good, Detail: "watching that it stays so"}
	case phase == v1alpha1.PhaseLost:
		return Status{Phase: phase, Tone: Failed, Detail: endings[phase].detail}
	case phase == v1alpha1.PhaseRecovering && progress.StillUnready():
		return Status{Phase: phase, Tone: Alarming, Detail: "the cause has gone, but the workloads are still not ready"}
	case phase == v1alpha1.PhaseRecovering:
		return Status{Phase: phase, Tone: Uncertain, Detail: "the cause has gone"}
	case progress.Ending == nil:
		return Status{Phase: v1alpha1.PhaseStuck, Tone: Alarming, At: incident.Spec.Since.Time}
	}
	phase, at := progress.Ending.Phase, progress.Ending.At.Time
	if phase == v1alpha1.PhaseResolved && willBeReverted {
		return Status{Phase: phase, Tone: Uncertain, Temporary: true, Detail: howToKeep(progress), At: at}
	}
	return Status{Phase: phase, Tone: endings[phase].tone, Detail: endings[phase].detail, At: at}
}

// endings words each ending twice: as a clause for a status line, and as sentences that stand alone.
var endings = map[v1alpha1.Phase]struct {
	tone             Tone
	detail, sentence string
}{
	v1alpha1.PhaseResolved: {Good, "", "Resolved, and nothing is stuck any more"},
	v1alpha1.PhaseGone: {
		Neutral, "what was stuck has failed or no longer exists",
		"Gone, not fixed. What was stuck has failed or no longer exists",
	},
	v1alpha1.PhaseLost: {Failed, "time ran out before it was fixed", "Lost. Time ran out before it was fixed"},
	v1alpha1.PhaseMerged: {
		Neutral, "this cause has gone, and another incident still blocks the workloads",
		"Merged. This cause has gone, but another incident still blocks the workloads",
	},
	v1alpha1.PhaseIgnored: {Neutral, "an ignore rule covers it", "Ignored, not fixed. An ignore rule now covers it"},
}

// Outcome is how an incident ended, for a record such as a ticket.
type Outcome struct {
	// Text has no closing period.
	Text string
	// AwaitsCommit is set where the fix lasts only if someone commits it. Unstick sees that only of its own pull request.
	AwaitsCommit bool
	// AwaitsMerge is set as well where that pull request is open.
	AwaitsMerge bool
}

// outcomeOf returns nil for an incident that is still open.
func outcomeOf(progress *v1alpha1.Progress, willBeReverted bool) *Outcome {
	ending := progress.Ending
	if ending == nil {
		return nil
	}
	revertedSince := slices.ContainsFunc(progress.Receipts, func(receipt v1alpha1.Receipt) bool {
		liveAgain := incidents.PullRequestFor(progress, receipt.Offer.Plan).Is(v1alpha1.PullRequestLive, v1alpha1.PullRequestFixed)
		return receipt.Offer.Owner != nil && !liveAgain && receipt.RevertedAt != nil && !receipt.RevertedAt.Before(&ending.At)
	})
	needsCommit := willBeReverted || revertedSince
	if ending.Phase == v1alpha1.PhaseResolved && needsCommit {
		return &Outcome{Text: "Resolved for now, by a change that will be reverted", AwaitsCommit: true, AwaitsMerge: awaitsMerge(progress)}
	}
	return &Outcome{Text: endings[ending.Phase].sentence}
}
