package remediate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// Ledger is the bot's journal, together with the approvals and choices that a write depends on.
// It is the source of truth, which an Incident only displays. It is a stored format.
type Ledger struct {
	Format int `json:"format"`
	// Serial is the number in the latest receipt's id.
	Serial int `json:"serial"`
	// Entries are in the order in which they began.
	Entries         []Entry                       `json:"entries,omitempty"`
	Approvals       []GivenApproval               `json:"approvals,omitempty"`
	Choices         []GivenChoice                 `json:"choices,omitempty"`
	AutoSuspensions []AutoSuspension              `json:"setbacks,omitempty"`
	PullRequests    []v1alpha1.PullRequestConsent `json:"pullRequests,omitempty"`
}

// Origin is the incident that something belongs to, and its round at the time. A copy of the incident has another UID.
type Origin struct {
	Incident string    `json:"incident"`
	UID      types.UID `json:"uid"`
	Round    int       `json:"round"`
}

// GivenApproval is an approval that the bot itself received, and has not yet used.
type GivenApproval struct {
	Origin
	v1alpha1.Approval
}

// GivenChoice holds the values that the bot itself last received for an incident's fix.
type GivenChoice struct {
	Origin
	Choice v1alpha1.Choice `json:"choice"`
	At     metav1.Time     `json:"at"`
}

// AutoSuspension stops auto for one action in one cluster.
type AutoSuspension struct {
	Cluster string `json:"cluster"`
	Action  string `json:"action"`
	// Reason follows "since", as in "change r1 did not work".
	Reason string      `json:"reason"`
	Until  metav1.Time `json:"until"`
}

const (
	ledgerFormat   = 1
	maxDetail      = 1000
	suspendAutoFor = 24 * time.Hour
	keepChoices    = 7 * 24 * time.Hour
)

// Validate refuses a ledger that this release might misread. The zero value is an empty ledger.
func (l *Ledger) Validate() error {
	if l.Format != ledgerFormat && l.Format != 0 {
		return fmt.Errorf("the ledger has format %d, and this release reads format %d; run the release that wrote it", l.Format, ledgerFormat)
	}
	l.Format = ledgerFormat
	for i := range l.Entries {
		if receipt := &l.Entries[i].Receipt; !receipt.Pending() && receipt.EndedAt == nil {
			return fmt.Errorf("the ledger is damaged: change %s has ended and has no endedAt; give it one", receipt.ID)
		}
	}
	return nil
}

// History returns the receipts.
func (l *Ledger) History() History {
	history := make(History, len(l.Entries))
	for i := range l.Entries {
		history[i] = l.Entries[i].Receipt
	}
	return history
}

// Find returns the entry whose receipt has the id, or nil.
func (l *Ledger) Find(id string) *Entry {
	if i := slices.IndexFunc(l.Entries, func(entry Entry) bool { return entry.Receipt.ID == id }); i >= 0 {
		return &l.Entries[i]
	}
	return nil
}

// Approve records an approval, in place of the same person's earlier one, and drops those that no longer count.
func (l *Ledger) Approve(given GivenApproval, policy *Policy) {
	longest := policy.longest(func(s settings) time.Duration { return s.approvalExpiry })
	l.Approvals = append(slices.DeleteFunc(l.Approvals, func(old GivenApproval) bool {
		replaced := old.Origin == given.Origin && old.User == given.User && old.PlanHash == given.PlanHash
		return replaced || given.At.Sub(old.At.Time) > longest
	}), given)
}

// ApprovalsOf returns the approvals that were given in the incident's round.
func (l *Ledger) ApprovalsOf(origin Origin) (approvals []v1alpha1.Approval) {
	for _, given := range l.Approvals {
		if given.Origin == origin { // guard: approval of this incident
			approvals = append(approvals, given.Approval)
		}
	}
	return approvals
}

// DropApprovals drops the approvals of the incident's round.
func (l *Ledger) DropApprovals(origin Origin) {
	l.Approvals = slices.DeleteFunc(l.Approvals, func(given GivenApproval) bool { return given.Origin == origin })
}

// Choose records a person's values, in place of the incident's earlier ones.
func (l *Ledger) Choose(given GivenChoice) {
	l.Choices = append(slices.DeleteFunc(l.Choices, func(old GivenChoice) bool {
		return old.UID == given.UID || given.At.Sub(old.At.Time) > keepChoices
	}), given)
}

// Chose reports whether a person gave these values for the incident.
func (l *Ledger) Chose(incident types.UID, choice v1alpha1.Choice) bool {
	return slices.ContainsFunc(l.Choices, func(given GivenChoice) bool { return given.UID == incident && given.Choice == choice })
}

// Begin adds an entry, under an id that no other has had, which it returns. It fails if there is no room.
func (l *Ledger) Begin(entry Entry, policy *Policy) (id string, err error) {
	l.Serial++
	target, _, _ := strings.Cut(entry.Receipt.ID, "-")
	entry.Receipt.ID = target + "-" + strconv.Itoa(l.Serial)
	l.Entries = append(l.Entries, entry)
	return entry.Receipt.ID, l.prune(policy, entry.Receipt.StartedAt.Time)
}

// Save stores a receipt's progress, and reports whether it had any. A late save by a former leader never moves a receipt backwards.
func (l *Ledger) Save(receipt *v1alpha1.Receipt) (saved bool) {
	entry := l.Find(receipt.ID)
	if entry == nil || !entry.Receipt.Pending() {
		return false
	}
	stored := &entry.Receipt
	if stored.Outcome == v1alpha1.Verifying && receipt.Outcome == v1alpha1.Writing { // guard: receipt never goes back
		return false
	}
	// A change that was made, and whose effect cannot be read, says nothing for or against the action.
	effectUnseen := stored.Outcome == v1alpha1.Verifying && receipt.Outcome == v1alpha1.Unknown && stored.Offer.Undoes == ""
	stored.Outcome, stored.Operation, stored.EndedAt = receipt.Outcome, receipt.Operation, receipt.EndedAt
	stored.Detail = text.Shorten(receipt.Detail, maxDetail)
	stored.UnansweredAt = cmp.Or(stored.UnansweredAt, receipt.UnansweredAt)
	stored.RevertedAt = cmp.Or(stored.RevertedAt, receipt.RevertedAt)
	if !stored.Replacing() {
		stored.Replacement = ""
	}
	if !stored.Pending() {
		trim(stored)
		if !effectUnseen {
			l.updateAutoSuspensions(stored)
		}
	}
	return true
}

// trim keeps only the parts of an ended receipt that the limits, an undo and the revert warning need.
func trim(receipt *v1alpha1.Receipt) {
	offer := &receipt.Offer
	offer.Expect = v1alpha1.Expectation{FindingID: offer.Expect.FindingID, Workloads: firstAndOnePerNamespace(offer.Expect.Workloads, 0)}
	offer.Check, offer.UndoNote, offer.Choice, offer.Effects = "", "", nil, nil
}

// updateAutoSuspensions suspends auto after a change that did not work or that a person undid,
// and lifts the suspension once a change that a person approved has worked.
func (l *Ledger) updateAutoSuspensions(ended *v1alpha1.Receipt) {
	var reason string
	switch undone := l.Find(ended.Offer.Undoes); {
	case ended.Offer.Holds:
		return
	case undone != nil && ByAuto(&undone.Receipt):
		reason = "a person undid change " + undone.Receipt.ID
		if !ended.Succeeded() {
			reason = "a person tried to undo change " + undone.Receipt.ID
		}
	case ended.Offer.Undoes != "", ended.Succeeded() && ByAuto(ended):
		return
	case ended.Outcome == v1alpha1.Unknown:
		reason = "change " + ended.ID + " was not seen to work"
	case !ended.Succeeded():
		reason = "change " + ended.ID + " did not work"
	}
	plan, now := ended.Offer.Plan, ended.EndedAt.Time
	l.AutoSuspensions = slices.DeleteFunc(l.AutoSuspensions, func(old AutoSuspension) bool {
		replaced := old.Cluster == plan.Cluster && old.Action == plan.Action
		return replaced || !now.Before(old.Until.Time)
	})
	if reason != "" {
		until := metav1.NewTime(now.Add(suspendAutoFor))
		l.AutoSuspensions = append(l.AutoSuspensions, AutoSuspension{Cluster: plan.Cluster, Action: plan.Action, Reason: reason, Until: until})
	}
}

// AutoSuspensionsAt returns the suspensions that are in force.
func (l *Ledger) AutoSuspensionsAt(now time.Time) []AutoSuspension {
	return slices.DeleteFunc(slices.Clone(l.AutoSuspensions), func(s AutoSuspension) bool { return !now.Before(s.Until.Time) })
}
