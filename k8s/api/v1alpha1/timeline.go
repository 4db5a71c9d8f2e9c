package v1alpha1

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/internal/text"
)

// Entry is one line of an incident's history. Text is for people; code goes by the other fields.
type Entry struct {
	// Number counts from 1 and keeps rising when old entries are dropped.
	Number int         `json:"number"`
	At     metav1.Time `json:"at"`
	Reason Reason      `json:"reason,omitempty"`
	// User is the person who did it, if any. Text then follows their name.
	// +optional
	User Principal `json:"user,omitzero"`
	Text text.Text `json:"text"`
	// Receipt is the id of the change that the entry is about.
	Receipt string `json:"receipt,omitempty"`
	// Incident names the other incident that made that change.
	Incident string `json:"incident,omitempty"`
	// PlanHash is that of the plan that the entry is about, where there is no receipt.
	PlanHash string `json:"planHash,omitempty"`
	// Notify is set where the entry is meant to get people's attention.
	Notify bool `json:"calls,omitempty"`
	// Route is set where the entry is for that route alone.
	Route string `json:"route,omitempty"`
}

// Reason is what a timeline entry reports.
type Reason string

// What a person did. These entries have a User.
const (
	ReasonAcknowledged    Reason = "Acknowledged"
	ReasonSnoozed         Reason = "Snoozed"
	ReasonUnsnoozed       Reason = "Unsnoozed"
	ReasonUngrouped       Reason = "Ungrouped"
	ReasonTicketRequested Reason = "TicketRequested"
	ReasonApproved        Reason = "Approved"
	ReasonEdited          Reason = "Edited"
)

// What became of the problem.
const (
	ReasonReopened     Reason = "Reopened"
	ReasonStuckAgain   Reason = "StuckAgain"
	ReasonCauseChanged Reason = "CauseChanged"
	// ReasonGrown means that the incident blocks many times more than people were told.
	ReasonGrown Reason = "Grown"
	// ReasonJoined means that the incident has come to a route, in a channel that already has its card.
	ReasonJoined Reason = "Joined"
	// ReasonSpread means that it blocks a namespace that the route was not told of, or a workload that its snooze does not cover.
	ReasonSpread Reason = "Spread"
	// ReasonEscalated means that its severity has risen.
	ReasonEscalated Reason = "Escalated"
	// ReasonFlapping means that it keeps coming back, and ReasonStoppedFlapping that it has since stayed stuck.
	ReasonFlapping        Reason = "Flapping"
	ReasonStoppedFlapping Reason = "StoppedFlapping"
	ReasonDeadlineMissed  Reason = "DeadlineMissed"
	// ReasonStillUnready means that the cause has gone and the workloads have not recovered in time.
	ReasonStillUnready  Reason = "StillUnready"
	ReasonEnded         Reason = "Ended"
	ReasonReminder      Reason = "Reminder"
	ReasonSnoozeExpired Reason = "SnoozeExpired"
)

// What became of a fix that was not run. A dry run has a PlanHash.
const (
	ReasonRefused        Reason = "Refused"
	ReasonDryRun         Reason = "DryRun"
	ReasonApprovalLapsed Reason = "ApprovalLapsed"
)

// What became of a change. These entries have a Receipt. A shared change is another Incident's, and fixes this one too.
const (
	ReasonChangeStarted       Reason = "ChangeStarted"
	ReasonChangeEnded         Reason = "ChangeEnded"
	ReasonChangeReverted      Reason = "ChangeReverted"
	ReasonSharedChangeStarted Reason = "SharedChangeStarted"
	ReasonSharedChangeEnded   Reason = "SharedChangeEnded"
	// ReasonRevertExpected warns that another tool manages the target of a shared change.
	ReasonRevertExpected Reason = "RevertExpected"
	// ReasonUndoDelayed means that the planned undo of a temporary change has to wait, and ReasonChangeKept that it was given up.
	ReasonUndoDelayed Reason = "UndoDelayed"
	ReasonChangeKept  Reason = "ChangeKept"
)

// What became of a pull request. A request for one has a User.
const (
	ReasonPullRequestRequested   Reason = "PullRequestRequested"
	ReasonPullRequestDeclined    Reason = "PullRequestDeclined"
	ReasonPullRequestOpened      Reason = "PullRequestOpened"
	ReasonPullRequestConflicting Reason = "PullRequestConflicting"
	ReasonPullRequestMerged      Reason = "PullRequestMerged"
	ReasonPullRequestLive        Reason = "PullRequestLive"
	ReasonPullRequestFixed       Reason = "PullRequestFixed"
	ReasonPullRequestClosed      Reason = "PullRequestClosed"
	ReasonPullRequestUnfollowed  Reason = "PullRequestUnfollowed"
)

// What a pause means for the instances that wait on a lifecycle hook.
const (
	ReasonHoldsContinue Reason = "HoldsContinue"
	ReasonHoldsStopped  Reason = "HoldsStopped"
	ReasonHoldsResumed  Reason = "HoldsResumed"
)

// LastEntry returns the latest timeline entry, or the zero Entry if there is none.
func (p *Progress) LastEntry() Entry {
	if len(p.Timeline) == 0 {
		return Entry{}
	}
	return p.Timeline[len(p.Timeline)-1]
}

// EntriesAfter returns the timeline entries with a higher number.
func (p *Progress) EntriesAfter(number int) []Entry {
	return slices.DeleteFunc(slices.Clone(p.Timeline), func(entry Entry) bool { return entry.Number <= number })
}
