package watcher

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/display"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
)

// maxUnready bounds the workloads that an incident still tracks after its cause has stopped blocking them.
const maxUnready = 20

// trackedWorkloads returns the workloads that must be ready before the incident is resolved.
func trackedWorkloads(incident *v1alpha1.Incident) []state.Ref {
	earlier := slices.DeleteFunc(slices.Clone(incident.Status.Unready), func(ref state.Ref) bool {
		return slices.Contains(incident.Spec.Workloads, ref)
	})
	return slices.Concat(incident.Spec.Workloads, earlier)
}

// recoveryOf checks the incident's workloads that no finding blocks any more, even while its cause still blocks others.
func (s *scan) recoveryOf(facts *diagnose.Facts, incident *v1alpha1.Incident, seen *observation) diagnose.Recovery {
	blocked := sets.New(seen.blockedElsewhere...)
	if finding := cmp.Or(seen.current, seen.successor); finding != nil {
		blocked = sets.New(finding.Workloads...)
	}
	workloads := slices.DeleteFunc(trackedWorkloads(incident), blocked.Has)
	if len(workloads) == 0 {
		return diagnose.Recovery{}
	}
	return facts.RecoveryOf(diagnose.Blocked{
		Workloads: workloads, Affected: incident.Spec.Affected, Partial: len(incident.Spec.Affected) < incident.Spec.AffectedCount,
		Since: incident.Spec.Since.Time, Reported: incident.Status.OpenedAt.Time,
		Cleared: cmp.Or(incident.Status.ClearedAt, incidents.Stamp(s.at)).Time,
	})
}

// awaitRecovery follows an incident whose cause has gone, until its workloads have stayed ready or away for long enough.
func (s *step) awaitRecovery(incident *v1alpha1.Incident, seen observation, refresh bool) {
	status := &incident.Status
	withdrawOffers(incident)
	incident.Spec.Deadline = nil
	if status.ClearedAt == nil {
		status.ClearedAt = incidents.Stamp(s.at)
	}
	shares := s.sharesOf(incident, seen)
	s.recordShares(incident, shares, refresh)
	if waitingFor := seen.waitingFor(); waitingFor != "" { // guard: resolved only once ready
		s.reportUnready(incident, waitingFor, shares, refresh)
		if status.Overdue {
			s.routeAgain(incident, seen.leftBehind)
		}
		return
	}
	status.WaitingFor = ""
	// A pod may be replaced, and ready again, between two passes.
	if status.HealthySince == nil || incidents.Stamp(seen.recovery.Replaced).After(status.HealthySince.Time) {
		status.HealthySince = incidents.Stamp(s.at)
	}
	if s.reached(status.HealthySince.Add(s.resolveAfter(incident))) {
		s.end(incident, seen, shares)
	}
}

// waitingFor says what is not ready, or is empty.
func (o observation) waitingFor() text.Text {
	if o.waiting != nil {
		return o.waiting.Summary
	}
	return o.recovery.WaitingFor
}

// recordShares stores how each route's workloads are doing. Only a refresh rewords what a route waits for.
func (s *step) recordShares(incident *v1alpha1.Incident, shares []share, refresh bool) {
	var recoveries []v1alpha1.RouteRecovery
	for _, share := range shares {
		recovery := ptr.Deref(incident.Status.RecoveryOf(share.route), v1alpha1.RouteRecovery{Route: share.route})
		if waitingFor := share.seen.waitingFor(); waitingFor == "" {
			recovery.WaitingFor = ""
			recovery.Verdict, _ = s.endingOf(incident, share.seen)
		} else if refresh || recovery.WaitingFor == "" {
			recovery.WaitingFor, recovery.Verdict = waitingFor, ""
		}
		recoveries = append(recoveries, recovery)
	}
	incident.Status.Recoveries = recoveries
}

const notOverYet = "The cause has gone, but this is not over yet: "

// reportUnready records what is not ready. It tells each route once, when the incident would otherwise have ended.
func (s *step) reportUnready(incident *v1alpha1.Incident, waitingFor text.Text, shares []share, refresh bool) {
	status := &incident.Status
	status.HealthySince = nil
	due := !status.Overdue && s.reached(status.ClearedAt.Add(s.ResolveAfter))
	if refresh || due || status.WaitingFor == "" {
		status.WaitingFor = waitingFor
	}
	status.Overdue = status.Overdue || due
	justSaid := due && status.LastEntry().Reason == v1alpha1.ReasonStillUnready
	say := func(route string, words text.Text) {
		if !justSaid {
			incidents.AddEntry(incident, s.at, v1alpha1.Entry{Reason: v1alpha1.ReasonStillUnready, Route: route, Text: words})
		}
	}
	if due && shares == nil {
		say("", notOverYet+waitingFor)
	}
	for _, share := range shares {
		switch own := status.RecoveryOf(share.route); {
		case own.WaitingFor != "" && status.Overdue && !own.Overdue:
			own.WaitingFor, own.Overdue = share.seen.waitingFor(), true
			say(share.route, notOverYet+own.WaitingFor)
		case own.WaitingFor == "" && due:
			say(share.route, "The cause has gone. This incident stays open for other workloads, and no longer waits for "+
				display.ListRefs(share.workloads)+".")
		}
	}
}

// end closes the incident. Where the routes' workloads came out differently, each route is told of its own.
func (s *step) end(incident *v1alpha1.Incident, seen observation, shares []share) {
	status := &incident.Status
	ending, words := s.endingOf(incident, seen)
	status.Ending, status.Overdue = &v1alpha1.Ending{Phase: ending, At: *incidents.Stamp(s.at)}, false
	say := func(route string, words text.Text) {
		incidents.AddEntry(incident, s.at, v1alpha1.Entry{Reason: v1alpha1.ReasonEnded, Route: route, Text: words})
	}
	differs := slices.ContainsFunc(shares, func(share share) bool {
		_, own := s.endingOf(incident, share.seen)
		return own != words
	})
	if !differs {
		say("", words)
		return
	}
	for _, share := range shares {
		_, own := s.endingOf(incident, share.seen)
		// Routes may share a channel, so each entry says whose it is.
		say(share.route, own+" This is about "+display.ListRefs(share.workloads)+".")
	}
	for _, audience := range s.routes.Audiences(incident) {
		if status.RecoveryOf(audience.Route.Name) == nil {
			say(audience.Route.Name, words)
		}
	}
}

const stillBlocksOthers = " The cause still blocks other workloads, which have not alerted."

func (s *step) endingOf(incident *v1alpha1.Incident, seen observation) (ending v1alpha1.Phase, words text.Text) {
	switch recovery := seen.recovery; {
	case len(incident.Status.Lost) > 0:
		return v1alpha1.PhaseLost, "Closed: time ran out before it was fixed."
	case isClusterUnreadable(incident):
		return v1alpha1.PhaseResolved, "Resolved: the cluster can be read again."
	case seen.blockedBy != "":
		return v1alpha1.PhaseMerged, text.Sprintf("This cause has gone, but incident %s still blocks the same workloads.", seen.blockedBy)
	case seen.current != nil && (len(recovery.Ready) == 0 || len(recovery.Failed) > 0):
		return v1alpha1.PhaseGone, "Closed: what was reported has failed or no longer exists." + stillBlocksOthers
	case seen.current != nil:
		return v1alpha1.PhaseResolved, "Resolved: what was reported is ready." + stillBlocksOthers
	case len(recovery.Ready) == 0:
		return v1alpha1.PhaseGone, "Closed: what was stuck has failed or no longer exists."
	case len(recovery.Failed) > 0:
		return v1alpha1.PhaseGone, "Closed: " + display.ListRefs(recovery.Failed) + " failed. The rest is ready."
	}
	return v1alpha1.PhaseResolved, text.Sprintf("Resolved: nothing has been stuck for %s.", text.Duration(s.resolveAfter(incident)))
}
