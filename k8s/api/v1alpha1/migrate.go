package v1alpha1

import (
	"regexp"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Migrate fills in the reasons and references that the first release (5d6abc9) did not store, and that its CRD drops.
// This file alone knows that release's wording. Do not change it when a sentence is reworded.
func (i *Incident) Migrate() {
	status := &i.Status
	status.unpackDeliveries()
	i.unpackAlerts()
	if status.Frozen != "" && status.FrozenReason == "" {
		status.FrozenReason = frozenReasonOf(status.Frozen.String())
	}
	for n := range i.Spec.Gaps {
		if gap := &i.Spec.Gaps[n]; gap.Key == "" {
			gap.Key = keyOfRewordedGap(gap.What.String())
		}
	}
	var previous Entry
	for n := range status.Timeline {
		entry := &status.Timeline[n]
		if entry.Reason == "" {
			i.migrateEntry(entry, previous)
		}
		previous = *entry
	}
}

// HadGap reports whether the gap was already there at the incident's last diagnosis.
// The first release stored no keys, and its CRD drops them, so a gap that is stored without one is matched by its words.
func (i *Incident) HadGap(key string, what text.Text) bool {
	unseen := slices.Contains(i.Status.UnseenKeys, key)
	if len(i.Status.UnseenKeys) == 0 {
		unseen = slices.Contains(i.Status.Unseen, what.String())
	}
	return unseen || slices.ContainsFunc(i.Spec.Gaps, func(stored Gap) bool {
		if stored.Key == "" {
			return stored.What.String() == what.String()
		}
		return stored.Key == key
	})
}

// keyOfRewordedGap returns the key of a gap that is no longer worded as in the first release, or "".
func keyOfRewordedGap(what string) string {
	if pvc, found := strings.CutPrefix(what, "claim "); found {
		return "pvc/" + pvc
	}
	if pvc, found := strings.CutPrefix(what, "the temporary claims of claim "); found {
		return "temporary-pvcs/" + pvc
	}
	return ""
}

func frozenReasonOf(said string) FrozenReason {
	aboutKind := func(kind *state.Kind) bool { return strings.HasPrefix(said, "Cannot see "+kind.About()+": ") }
	switch {
	case slices.ContainsFunc(state.Kinds, aboutKind):
		return FrozenKindUnreadable
	case strings.HasSuffix(said, " is no longer in the configuration."):
		return FrozenClusterRemoved
	}
	return FrozenFactUnreadable
}

// No prefix starts with another, so the order of the search does not matter.
var reasonByPrefix = map[string]Reason{
	"is on it.":                          ReasonAcknowledged,
	"snoozed this for ":                  ReasonSnoozed,
	"ended the snooze.":                  ReasonUnsnoozed,
	"asked for this card.":               ReasonUngrouped,
	"asked for a ticket.":                ReasonTicketRequested,
	"approved: ":                         ReasonApproved,
	"edited the fix: ":                   ReasonEdited,
	"Reopened: ":                         ReasonReopened,
	"Stuck again: ":                      ReasonStuckAgain,
	"The cause has changed: ":            ReasonCauseChanged,
	"What this blocks has grown from ":   ReasonGrown,
	"Lost: ":                             ReasonDeadlineMissed,
	"The cause has gone":                 ReasonStillUnready,
	"Resolved: ":                         ReasonEnded,
	"Closed: ":                           ReasonEnded,
	"This cause has gone, but incident ": ReasonEnded,
	"Still stuck, and nobody has acknowledged ": ReasonReminder,
	"The snooze is over":                        ReasonSnoozeExpired,
	"Refused, and nothing was changed: ":        ReasonRefused,
	"Dry run, and nothing was changed. ":        ReasonDryRun,
	"The approval has lapsed":                   ReasonApprovalLapsed,
	"Checked again and running, as change ":     ReasonChangeStarted,
	"Reverted: ":                                ReasonChangeReverted,
	"Waiting for change ":                       ReasonSharedChangeStarted,
	"Change ":                                   ReasonSharedChangeEnded,
	"Changes are paused, but holds go on":       ReasonHoldsContinue,
	"Holds are stopped: ":                       ReasonHoldsStopped,
	"The pause has ended":                       ReasonHoldsResumed,
}

var outcomeByLead = map[string]Outcome{
	"Fixed": Fixed, "Held": Held, "Not fixed": NotFixed, "Failed": Failed, "Not undone": Failed, "Undone": Undone, "Outcome unknown": Unknown,
}

var namedChange = regexp.MustCompile(`[Cc]hange ([^\s:]+)(?: of incident ([^\s,]+))?`)

func (i *Incident) migrateEntry(entry *Entry, previous Entry) {
	for prefix, reason := range reasonByPrefix {
		if strings.HasPrefix(entry.Text.String(), prefix) {
			entry.Reason = reason
			i.migrateReferences(entry)
			return
		}
	}
	lead, _, _ := strings.Cut(entry.Text.String(), ": ")
	switch outcome, concludes := outcomeByLead[lead]; {
	case concludes:
		entry.Reason, entry.Receipt = ReasonChangeEnded, i.lastReceiptEnded(outcome, entry)
		if entry.Notify {
			entry.Reason = ReasonChangeReverted
		}
	// What is left has no fixed opening, and carries on from the entry before it.
	case previous.Reason == ReasonSharedChangeStarted:
		entry.Reason, entry.Receipt, entry.Incident = ReasonRevertExpected, previous.Receipt, previous.Incident
	case previous.Reason == ReasonHoldsContinue, previous.Reason == ReasonHoldsStopped:
		entry.Reason = previous.Reason
	}
}

func (i *Incident) migrateReferences(entry *Entry) {
	switch entry.Reason {
	case ReasonChangeStarted, ReasonChangeReverted, ReasonSharedChangeStarted, ReasonSharedChangeEnded:
		if named := namedChange.FindStringSubmatch(entry.Text.String()); named != nil {
			entry.Receipt, entry.Incident = named[1], named[2]
		}
	case ReasonDryRun:
		for _, offer := range i.Spec.Offers {
			if strings.Contains(entry.Text.String(), "would have been to "+offer.Summary.String()+" (") {
				entry.PlanHash = offer.Plan.Hash()
			}
		}
	}
}

// lastReceiptEnded returns the id of the latest change that had ended with the outcome when the entry was made, or "".
func (i *Incident) lastReceiptEnded(outcome Outcome, entry *Entry) string {
	for _, receipt := range slices.Backward(i.Status.Receipts) {
		if receipt.Outcome == outcome && !entry.At.Before(receipt.EndedAt) {
			return receipt.ID
		}
	}
	return ""
}
