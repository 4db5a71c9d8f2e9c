package watcher

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate"
)

const (
	// A finding must be seen for a moment before it is acted on. Watches deliver related changes one by one,
	// so a node that has just been labelled looks, for an instant, as if the scheduler were ignoring it.
	settleToOpen   = 2 * time.Second
	settleToChange = 15 * time.Second
	// cacheLag is how long after a fix the cache may still show the state before it.
	cacheLag = 2 * time.Second
	// refreshEvery limits updates that only change wording or counts, each of which edits a message.
	refreshEvery = time.Minute
	reopenWithin = 30 * time.Minute
)

// step applies one scan to the incidents. It does no I/O.
type step struct {
	*scan
	Alerting
	routes   notify.Routes
	describe func(*remediate.Assessment) v1alpha1.Diagnosis
	streaks  streaks
	storms   storms
	// next is the earliest time at which another scan could change anything.
	next time.Time
}

// reached reports whether the time has come. If it has not, it schedules a scan for then.
func (s *step) reached(moment time.Time) bool {
	if s.at.Before(moment) && moment.Before(s.next) {
		s.next = moment
	}
	return !s.at.Before(moment)
}

func (s *step) settled(finding *remediate.Assessment, settle time.Duration) bool {
	return s.reached(s.streaks[finding.ID].firstSeen.Add(min(settle, s.GracePeriod)))
}

// wouldAlert reports whether a finding has no incident, and will get one if it lasts.
func (s *step) wouldAlert(finding *remediate.Assessment) bool {
	return s.incidentOf[finding.ID] == "" && len(s.alerting(finding)) > 0
}

// alerting returns the parts of a finding that alert once their grace period is over.
func (s *step) alerting(finding *remediate.Assessment) []*part {
	// Without pods, any other finding may be wrong.
	if finding.Cause != diagnose.ClusterUnreadable && s.cluster.Coverage(state.Pods).Completeness == state.Unreadable {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.parts[finding.ID]), func(p *part) bool { return p.quiet })
}

// dueParts returns the parts of a finding whose routes are to be told now.
func (s *step) dueParts(finding *remediate.Assessment) []*part {
	return slices.DeleteFunc(s.alerting(finding), func(p *part) bool { return !s.isOverdue(finding, p, p.whole()) })
}

// isOverdue skips the grace period for a finding with a deadline, since its rule has already waited as long as is safe.
// What an overflow finding counts has had its grace period.
func (s *step) isOverdue(finding *remediate.Assessment, p *part, within scope) bool {
	return finding.Deadline != nil || finding.Cause == diagnose.TooManyProblems || s.reached(s.graceEnds(finding, p, within))
}

func (s *step) graceEnds(finding *remediate.Assessment, p *part, within scope) time.Time {
	return s.streaks[finding.ID].scopes[within].began.Add(ptr.Deref(p.route.GracePeriod, s.GracePeriod))
}

func (s *step) shouldOpen(finding *remediate.Assessment) bool {
	return s.incidentOf[finding.ID] == "" && len(s.dueParts(finding)) > 0 && s.settled(finding, settleToOpen)
}

// describeStable leaves out the countdown to a deadline, which would be wrong a moment after it was shown.
func (s *step) describeStable(finding *remediate.Assessment) v1alpha1.Diagnosis {
	diagnosis := s.describe(finding)
	if finding.Deadline != nil {
		diagnosis.Summary = finding.Deadline.Summary
	}
	return diagnosis
}

// advance applies what was seen to an open incident. refresh allows changes that only reword it.
func (s *step) advance(incident *v1alpha1.Incident, seen observation, refresh bool) {
	status := &incident.Status
	if seen.newGap != nil {
		status.Frozen, status.FrozenReason, status.HealthySince = seen.newGap.Text(), frozenReason(seen.newGap), nil
		s.widen(incident, seen.current, refresh)
		return
	}
	status.Frozen, status.FrozenReason = "", ""
	if s.predatesChange(status.LastReceipt()) {
		s.widen(incident, seen.current, refresh)
		return
	}
	s.recordLosses(incident, seen.losses)
	unready := seen.recovery.Unready[:min(len(seen.recovery.Unready), maxUnready)]
	switch {
	case s.ignores(seen.current), s.ignores(seen.successor):
		withdrawOffers(incident)
		incident.Spec.Deadline = nil
		status.Ending, status.Recoveries = &v1alpha1.Ending{Phase: v1alpha1.PhaseIgnored, At: *incidents.Stamp(s.at)}, nil
		incidents.AddEntry(incident, s.at, v1alpha1.Entry{
			Reason: v1alpha1.ReasonEnded,
			Text:   "Closed: it is still stuck, but an ignore rule covers it.",
		})
	case seen.current != nil && s.blocksOnlyUntold(incident, seen.current):
		s.awaitRecovery(incident, seen, refresh)
	case seen.current != nil:
		// A finding may come and go with each short-lived pod, so this is not said after a short break, or twice in a row.
		hadCleared := status.ClearedAt != nil && s.at.Sub(status.ClearedAt.Time) > settleToChange
		if hadCleared && status.LastEntry().Reason != v1alpha1.ReasonStuckAgain {
			incidents.AddEntry(incident, s.at, v1alpha1.Entry{Reason: v1alpha1.ReasonStuckAgain, Text: "Stuck again: " + seen.current.Summary})
		}
		if hadCleared {
			s.noteFlap(incident)
		}
		diagnosis := s.describeStable(seen.current)
		sameFixes := sameOffers(incident.Spec.Offers, diagnosis.Offers) && ptr.Equal(incident.Spec.Form, diagnosis.Form) &&
			slices.EqualFunc(incident.Spec.PullRequestOffers, diagnosis.PullRequestOffers, samePullRequest)
		changed := status.ClearedAt != nil || !sameFixes || !sameDeadline(&incident.Spec, &diagnosis)
		if refresh || changed || len(s.joining(incident, seen.current)) > 0 {
			s.setDiagnosis(incident, diagnosis)
			s.route(incident, seen.current)
			status.Unready = unready
		}
	case seen.successor != nil:
		withdrawOffers(incident)
		status.HealthySince = nil
		if s.settled(seen.successor, settleToChange) {
			incidents.AddEntry(incident, s.at, v1alpha1.Entry{
				Reason: v1alpha1.ReasonCauseChanged,
				Text:   "The cause has changed: " + seen.successor.Summary,
			})
			s.setDiagnosis(incident, s.describeStable(seen.successor))
			s.route(incident, seen.successor)
			status.Unready = unready
			incidents.NextRound(incident)
		}
	default:
		s.awaitRecovery(incident, seen, refresh)
	}
}

// widen adds to what an incident blocks while its diagnosis must otherwise stand, as it may for days behind a quota request.
// So a team that the cause reaches meanwhile is told. The finding may be nil.
func (s *step) widen(incident *v1alpha1.Incident, finding *remediate.Assessment, refresh bool) {
	if finding == nil {
		return
	}
	hasNews := func(p *part) bool {
		alert := incident.Status.AlertOf(p.route.Name)
		return alert != nil && s.newsFor(alert, finding, p) != nil
	}
	if len(s.joining(incident, finding)) == 0 && (!refresh || !slices.ContainsFunc(s.dueParts(finding), hasNews)) {
		return
	}
	spec, status, fresh := &incident.Spec, &incident.Status, s.describeStable(finding)
	// The cause may have gone before the diagnosis had to stand, and come back since.
	status.ClearedAt, status.HealthySince, status.WaitingFor, status.Overdue, status.Recoveries = nil, nil, "", false, nil
	// The workloads that the cause no longer blocks must still be seen ready.
	kept := slices.DeleteFunc(slices.Clone(spec.Workloads), sets.New(finding.Workloads...).Has)
	unready := diagnose.Distinct(slices.Concat(status.Unready, kept))
	status.Unready = unready[:min(len(unready), maxUnready)]
	if len(kept) > 0 {
		// The words may be about one of those, and must not pass for another team's own.
		spec.Summary, spec.Chain, spec.Evidence = fresh.Summary, fresh.Chain, fresh.Evidence
		spec.Advice, spec.Withheld = fresh.Advice, fresh.Withheld
	}
	spec.Affected, spec.AffectedCount, spec.Transfers, spec.Severity = fresh.Affected, fresh.AffectedCount, fresh.Transfers, fresh.Severity
	spec.Workloads, spec.WorkloadCount, spec.Wordings = fresh.Workloads, fresh.WorkloadCount, fresh.Wordings
	s.route(incident, finding)
}

// predatesChange reports whether the scan may not show the result of the change yet. The receipt may be nil.
func (s *step) predatesChange(receipt *v1alpha1.Receipt) bool {
	if receipt == nil {
		return false
	}
	justEnded := receipt.EndedAt != nil && !s.reached(receipt.EndedAt.Add(cacheLag))
	return receipt.Pending() || justEnded
}

func frozenReason(gap *diagnose.Gap) v1alpha1.FrozenReason {
	if gap.Kind != nil {
		return v1alpha1.FrozenKindUnreadable
	}
	return v1alpha1.FrozenFactUnreadable
}

func withdrawOffers(incident *v1alpha1.Incident) {
	incident.Spec.Offers, incident.Spec.Form, incident.Spec.PullRequestOffers, incident.Status.Choice = nil, nil, nil, nil
}

// setDiagnosis replaces the incident's diagnosis. It keeps the earlier start time, since replacing pods must not reset it.
func (s *step) setDiagnosis(incident *v1alpha1.Incident, diagnosis v1alpha1.Diagnosis) {
	if since := incident.Spec.Since; diagnosis.Since.IsZero() || !since.IsZero() && since.Before(&diagnosis.Since) {
		diagnosis.Since = since
	}
	incident.Spec = diagnosis
	status := &incident.Status
	// Losses from an earlier episode remain only in the timeline.
	if status.Phase == v1alpha1.PhaseLost {
		status.Lost = nil
	}
	status.ClearedAt, status.HealthySince, status.Ending = nil, nil, nil
	status.UnseenKeys, status.Unseen = s.unreadableKinds()
	status.WaitingFor, status.Overdue, status.Unready, status.Recoveries = "", false, nil, nil
}

func sameOffers(a, b []v1alpha1.Offer) bool {
	return slices.EqualFunc(a, b, func(a, b v1alpha1.Offer) bool {
		return a.Plan.Hash() == b.Plan.Hash() && a.Barred.String() == b.Barred.String() && a.Approvals == b.Approvals && a.Owner.Equal(b.Owner)
	})
}

func samePullRequest(a, b v1alpha1.PullRequestOffer) bool {
	return a.Hash == b.Hash && a.Plan.Hash() == b.Plan.Hash()
}

// sameDeadline also compares the affected objects, since each is tracked until its deadline.
func sameDeadline(a, b *v1alpha1.Diagnosis) bool {
	if a.Deadline == nil || b.Deadline == nil {
		return a.Deadline == b.Deadline
	}
	return a.Deadline.At.Equal(&b.Deadline.At) && slices.Equal(a.Affected, b.Affected)
}

// reopens reports whether a finding is a recurrence of an ended incident. A snoozed incident can reopen until its snooze ends.
func (s *step) reopens(incident *v1alpha1.Incident, finding *remediate.Assessment) bool {
	ending := incident.Status.Ending
	if ending == nil || incident.Spec.FindingID != finding.ID {
		return false
	}
	return s.at.Sub(ending.At.Time) < reopenWithin || isSnoozed(incident)
}

// expired reports whether an incident can be deleted. One with a change that can be undone, or a pull request to follow, is kept.
func (s *step) expired(incident *v1alpha1.Incident) bool {
	ending := incident.Status.Ending
	if ending == nil || s.at.Sub(ending.At.Time) <= max(s.Retention(), reopenWithin) {
		return false
	}
	pending := incident.Status.PendingReceipt() != nil || incident.Status.PullRequest.Pending()
	return !isSnoozed(incident) && !pending && len(incidents.Offers(incident)) == 0
}

// undecidedObjects returns the affected objects that have been neither fixed nor lost to their deadline.
func undecidedObjects(incident *v1alpha1.Incident) []state.Ref {
	return slices.DeleteFunc(slices.Clone(incident.Spec.Affected), func(object state.Ref) bool {
		fixed := slices.ContainsFunc(incident.Status.Receipts, func(receipt v1alpha1.Receipt) bool {
			return receipt.Outcome == v1alpha1.Fixed && slices.Contains(receipt.Offer.Expect.Workloads, object)
		})
		return fixed || slices.ContainsFunc(incident.Status.Lost, func(loss v1alpha1.Loss) bool { return loss.Object == object })
	})
}

// recordLosses stores the objects that ran out of time, so that the incident does not end as resolved.
func (s *step) recordLosses(incident *v1alpha1.Incident, losses []diagnose.Loss) {
	for _, loss := range losses {
		if slices.Contains(undecidedObjects(incident), loss.Object) {
			lost := append(incident.Status.Lost, v1alpha1.Loss(loss))
			incident.Status.Lost = lost[max(0, len(lost)-incidents.MaxAffected):]
			incidents.AddEntry(incident, s.at, v1alpha1.Entry{Reason: v1alpha1.ReasonDeadlineMissed, Text: "Lost: " + loss.Text})
		}
	}
}
