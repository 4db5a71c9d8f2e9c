package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Incident is a finding that outlasted its grace period, and all that was said and done about it.
// It has no status subresource, so that one compare-and-swap covers a plan, its approvals and its receipt.
//
// +kubebuilder:object:root=true
// +kubebuilder:printcolumn:name=Cluster,type=string,JSONPath=`.spec.cluster`
// +kubebuilder:printcolumn:name=Namespaces,type=string,JSONPath=`.status.namespaces`
// +kubebuilder:printcolumn:name=Cause,type=string,JSONPath=`.spec.cause`
// +kubebuilder:printcolumn:name=Subject,type=string,JSONPath=`.spec.subject.name`
// +kubebuilder:printcolumn:name=Severity,type=string,JSONPath=`.spec.severity`
// +kubebuilder:printcolumn:name=Blocks,type=integer,JSONPath=`.spec.affectedCount`
// +kubebuilder:printcolumn:name=Phase,type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name=Fix,type=string,JSONPath=`.spec.offers[0].plan.action`
// +kubebuilder:printcolumn:name=Since,type=date,JSONPath=`.spec.since`
// +kubebuilder:printcolumn:name=Summary,type=string,JSONPath=`.spec.summary`,priority=1
type Incident struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Diagnosis `json:"spec"`
	Status Progress  `json:"status"`
}

// IncidentList is a list of Incidents.
//
// +kubebuilder:object:root=true
type IncidentList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Incident `json:"items"`
}

// Diagnosis is the latest state of a finding.
type Diagnosis struct {
	Cluster   string `json:"cluster"`
	FindingID string `json:"findingID"`
	Cause     string `json:"cause"`
	// Title replaces the cause's usual title where that would mislead.
	Title    string      `json:"title,omitempty"`
	Summary  text.Text   `json:"summary"`
	Subject  state.Ref   `json:"subject"`
	Since    metav1.Time `json:"since"`
	Deadline *Deadline   `json:"deadline,omitempty"`
	// Severity is that of all that is blocked. Each route's is in its alert.
	Severity Severity `json:"severity,omitempty"`
	// Affected holds the first few of AffectedCount objects.
	Affected      []state.Ref `json:"affected,omitempty"`
	AffectedCount int         `json:"affectedCount"`
	// Transfers counts the PVCs that wait to be populated.
	Transfers int         `json:"transfers,omitempty"`
	Workloads []state.Ref `json:"workloads,omitempty"`
	// WorkloadCount is set where Workloads holds only some of them.
	WorkloadCount int `json:"workloadCount,omitempty"`
	// Problems is set on the incident that counts a namespace's findings which have no incident of their own.
	Problems int         `json:"problems,omitempty"`
	Chain    []text.Text `json:"chain,omitempty"`
	Evidence []text.Text `json:"evidence,omitempty"`
	Advice   []Advice    `json:"advice,omitempty"`
	Offers   []Offer     `json:"offers,omitempty"`
	// PullRequestOffers holds the fixes and the steps of advice whose target may be defined in a listed repository.
	PullRequestOffers []PullRequestOffer `json:"pullRequestOffers,omitempty"`
	// Form is set where an approver may choose a fix's values.
	Form *Form `json:"form,omitempty"`
	// Withheld says why an obvious fix is not offered.
	Withheld []text.Text `json:"withheld,omitempty"`
	Gaps     []Gap       `json:"gaps,omitempty"`
	// Wordings holds one for each route, where the finding takes several.
	Wordings []Wording `json:"wordings,omitempty"`
}

// Wording is a diagnosis that several teams share, as it reads for an object of one of them.
type Wording struct {
	Object   state.Ref   `json:"object"`
	Summary  text.Text   `json:"summary"`
	Chain    []text.Text `json:"chain,omitempty"`
	Evidence []text.Text `json:"evidence,omitempty"`
	Advice   []Advice    `json:"advice,omitempty"`
	Gaps     []Gap       `json:"gaps,omitempty"`
	Withheld []text.Text `json:"withheld,omitempty"`
	// The counts are of the team's own objects.
	AffectedCount int `json:"affectedCount,omitempty"`
	Transfers     int `json:"transfers,omitempty"`
	WorkloadCount int `json:"workloadCount,omitempty"`
}

// Deadline is when waiting ends by itself.
type Deadline struct {
	At metav1.Time `json:"at"`
	// Event comes before the time, as in "Abandoned as early as".
	Event string `json:"event"`
}

// Loss is an object that stopped being stuck because it ran out of time.
type Loss struct {
	Object state.Ref `json:"object"`
	Text   text.Text `json:"text"`
}

// PausedHolds is what a pause means for the instances that wait on a lifecycle hook.
type PausedHolds struct {
	// Stopped is set where the pause stops holds too.
	Stopped bool `json:"stopped,omitempty"`
	// Instances holds the ids of those that Text names.
	Instances []string `json:"instances,omitempty"`
	// Text is a few paragraphs for people.
	Text []text.Text `json:"text"`
}

// Advice is a step for a person to take.
type Advice struct {
	Text    text.Text `json:"text"`
	Command text.Text `json:"command,omitempty"`
}

// Gap is something that the diagnosis could not see.
type Gap struct {
	// Key identifies what could not be seen, however What is worded.
	Key    string    `json:"key,omitempty"`
	What   text.Text `json:"what"`
	Reason string    `json:"reason"`
}

// Progress is what has happened to an incident.
type Progress struct {
	// Phase sums up the other fields.
	Phase Phase `json:"phase"`
	// ClearedAt is when the cause was first found to be gone. It is unset while the cause holds.
	ClearedAt *metav1.Time `json:"clearedAt,omitempty"`
	// HealthySince is when the workloads were first seen with nothing left to wait for.
	HealthySince *metav1.Time `json:"healthySince,omitempty"`
	// WaitingFor says what is not ready yet, once the cause has cleared.
	WaitingFor text.Text `json:"waitingFor,omitempty"`
	// Overdue is set once people have been told that the cause has cleared and the workloads are still not ready.
	Overdue bool `json:"overdue,omitempty"`
	// Unready holds the first few workloads that the cause has stopped blocking and that have yet to be seen ready.
	Unready []state.Ref `json:"unready,omitempty"`
	Ending  *Ending     `json:"ending,omitempty"`
	// Recoveries holds one for each route once the cause has cleared, where the workloads take several routes.
	Recoveries []RouteRecovery `json:"recoveries,omitempty"`
	// Lost holds what has run out of time since the incident last became stuck. With any, it ends as Lost.
	Lost []Loss `json:"lost,omitempty"`
	// Holds is set while a pause is in force and the incident has instances that a hold could keep waiting.
	Holds *PausedHolds `json:"holds,omitempty"`
	// Frozen says what can no longer be seen. A frozen incident does not change, end or run fixes.
	Frozen       text.Text    `json:"frozen,omitempty"`
	FrozenReason FrozenReason `json:"frozenReason,omitempty"`
	// Unseen names the resources that were already unreadable at the last diagnosis, and so do not freeze it.
	Unseen []string `json:"unseen,omitempty"`
	// UnseenKeys holds the keys of the same resources, which stay the same when their names are reworded.
	UnseenKeys []string `json:"unseenKeys,omitempty"`

	// Choice holds the values that an approver last gave for the fix, until it runs.
	Choice *Choice `json:"choice,omitempty"`
	// Round rises whenever approvals are used or lapse. An approval counts only in the round that it was given for.
	Round     int        `json:"round"`
	Approvals []Approval `json:"approvals,omitempty"`
	Receipts  []Receipt  `json:"receipts,omitempty"`
	Timeline  []Entry    `json:"timeline,omitempty"`
	// PullRequest is set once a person has asked for one.
	PullRequest *PullRequest `json:"pullRequest,omitempty"`
	// PullRequestRound rises with each request for one, so that a button works once.
	PullRequestRound int `json:"pullRequestRound,omitempty"`
	// AppliedOffer is the pull request that would make the last live fix permanent. It stays on offer after the finding has gone.
	AppliedOffer *PullRequestOffer `json:"appliedOffer,omitempty"`

	// OpenedAt is when the incident was opened, or last reopened.
	// +optional
	OpenedAt metav1.Time `json:"openedAt,omitzero"`
	Routings []Routing   `json:"routings,omitempty"`
	// Alerts holds one for each route that the incident takes, or has taken.
	Alerts []Alert `json:"alerts,omitempty"`
	// AmongMany is set for an incident that opened among many in its cluster, on whichever routes. That stops auto there for a while.
	AmongMany bool `json:"amongMany,omitempty"`
	// StoredStorm and the three fields after it sum up Alerts for a release that knows nothing of those. They are empty in memory.
	StoredStorm        bool             `json:"storm,omitempty"`
	StoredAcknowledged *Acknowledgement `json:"acknowledged,omitempty"`
	StoredSnooze       *Snooze          `json:"snooze,omitempty"`
	StoredReminded     []string         `json:"reminded,omitempty"`
	// Deliveries holds a record for each channel, and for each route's other receivers, once it is about to be told of the incident.
	// Slack's and the first ticket's are stored under cards and ticket instead.
	Deliveries []DeliveryRecord `json:"deliveries,omitempty"`
	// StoredCards and StoredTicket are empty in memory, where Deliveries holds every record.
	StoredCards  []Card  `json:"cards,omitempty"`
	StoredTicket *Ticket `json:"ticket,omitempty"`

	// StoredNamespaces names the namespaces of what is stuck, for kubectl get. It is empty in memory.
	StoredNamespaces string `json:"namespaces,omitempty"`
	// Spans is set only in storage. In memory each sentence holds its own.
	Spans *Spans `json:"spans,omitempty"`
}

// RouteRecovery is how one route's workloads are doing, in an incident that teams share. It has either a WaitingFor or a Verdict.
type RouteRecovery struct {
	Route string `json:"route"`
	// WaitingFor says what is not ready yet.
	WaitingFor text.Text `json:"waitingFor,omitempty"`
	// Overdue is set once the route has been told that its workloads are still not ready.
	Overdue bool `json:"overdue,omitempty"`
	// Verdict is the ending that these workloads alone would give the incident.
	Verdict Phase `json:"verdict,omitempty"`
}

// RecoveryOf returns the route's entry in Recoveries, or nil.
func (p *Progress) RecoveryOf(route string) *RouteRecovery {
	for i := range p.Recoveries {
		if p.Recoveries[i].Route == route {
			return &p.Recoveries[i]
		}
	}
	return nil
}

// NeedsAttention is false for a route that only waits for other routes' workloads.
func (p *Progress) NeedsAttention(route string) bool {
	own := p.RecoveryOf(route)
	return own == nil || own.WaitingFor != ""
}

// LastReceipt returns the latest change, or nil.
func (p *Progress) LastReceipt() *Receipt {
	if len(p.Receipts) == 0 {
		return nil
	}
	return &p.Receipts[len(p.Receipts)-1]
}

// PendingReceipt returns the change under way, or nil. An incident runs one at a time.
func (p *Progress) PendingReceipt() *Receipt {
	if last := p.LastReceipt(); last != nil && last.Pending() {
		return last
	}
	return nil
}

// StillUnready reports whether the cause has long gone and the workloads are not ready. Someone has to look.
func (p *Progress) StillUnready() bool { return p.Overdue && p.WaitingFor != "" }

// HoldsStopped reports whether a pause leaves the incident's instances without holds.
func (p *Progress) HoldsStopped() bool { return p.Holds != nil && p.Holds.Stopped }

// FrozenReason is why an incident is frozen.
type FrozenReason string

// The reasons.
const (
	// FrozenKindUnreadable means that a whole kind of object cannot be read. The sentence names no object.
	FrozenKindUnreadable FrozenReason = "KindUnreadable"
	// FrozenFactUnreadable means that something else that the diagnosis rests on cannot be read.
	FrozenFactUnreadable FrozenReason = "FactUnreadable"
	// FrozenClusterRemoved means that the cluster is no longer in the configuration.
	FrozenClusterRemoved FrozenReason = "ClusterRemoved"
)

// Phase is an incident's state in a word.
type Phase string

// The phases. The last five are endings.
const (
	PhaseStuck      Phase = "Stuck"
	PhaseApproved   Phase = "Approved"
	PhaseRunning    Phase = "Running"
	PhaseFixed      Phase = "Fixed"
	PhaseRecovering Phase = "Recovering"
	PhaseResolved   Phase = "Resolved"
	PhaseGone       Phase = "Gone"
	// PhaseLost means that what was stuck ran out of time. It is shown from then on, even before the incident ends.
	PhaseLost Phase = "Lost"
	// PhaseMerged means that the cause is gone and another incident still blocks the same workloads.
	PhaseMerged Phase = "Merged"
	// PhaseIgnored means that an ignore rule has come to cover all that is stuck.
	PhaseIgnored Phase = "Ignored"
)

// Ending is how and when an incident ended.
type Ending struct {
	Phase Phase       `json:"phase"`
	At    metav1.Time `json:"at"`
}
