package remediate

import (
	"slices"
	"strconv"
	"time"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate/internal/action"
)

// Allowed is the first step of the guarded path. It refuses an offer that the policy or the history rules out.
func (p *Policy) Allowed(offer *v1alpha1.Offer, history History, now time.Time) error {
	plan := offer.Plan
	a := newActions(p).forPlan(plan)
	if a == nil {
		return refuse(NotAllowed, "there is no action %q", plan.Action)
	}
	s := p.settingsOf(a)
	switch {
	case p.Paused: // guard: policy.paused
		return refuse(NotAllowed, "%s", PausedByPolicy.Reason)
	case s.mode == Off: // guard: mode off
		return refuse(NotAllowed, "%s is off; set policy.actions.%[1]s.mode to approve to use it", s.Name)
	case offer.Holds && !s.holds: // guard: a fix is no hold
		return refuse(NotAllowed, "%s is a fix, and cannot run as a hold", s.Name)
	case s.clusters != nil && !slices.Contains(s.clusters, plan.Cluster): // guard: cluster scope
		return refuse(NotAllowed, "%s is not enabled for cluster %s", s.Name, plan.Cluster)
	}
	for _, workload := range offer.Expect.Workloads {
		if s.namespaces != nil && workload.Namespace != "" && !slices.Contains(s.namespaces, workload.Namespace) { // guard: namespace scope
			return refuse(NotAllowed, "%s is not enabled for namespace %s", s.Name, text.Of(workload.Namespace, workload.Namespace))
		}
	}
	if err := a.Permit(plan); err != nil { // guard: allowlist
		return refuse(NotAllowed, "%v", err)
	}
	if pending := history.pendingChange(offer, p, now); pending != nil { // guard: one change for each target
		return refuse(NotAllowed, "another change to %s is under way (%s)", plan.Target, pending.ID)
	}
	// An undo must stay possible when the ceiling, the cooldown or the hourly budget has been reached.
	if offer.Undoes != "" {
		return nil
	}
	if earlier := history.buildsOnTemporary(plan, now); earlier != nil { // guard: one temporary change for each target
		return refuse(NotAllowed, "change %s to %s has yet to be undone as planned", earlier.ID, plan.Target)
	}
	if err := s.underCeiling(plan, history); err != nil {
		return err
	}
	return s.withinRate(plan, history, now)
}

// underCeiling bounds a raise by the configured ceiling, or by twice the value that was there before Unstick's first change.
func (s settings) underCeiling(plan v1alpha1.Plan, history History) error {
	if !s.Raises {
		return nil
	}
	for _, change := range plan.Changes {
		after, err := strconv.ParseInt(change.After, 10, 64)
		if err != nil {
			return refuse(NotAllowed, "%s would become %q, which is no number", change.Field, change.After)
		}
		if _, configured := s.Ceilings[change.Field]; !configured && s.mode == Auto {
			return refuse(NotAllowed, "auto needs a ceiling for %s in policy.actions.%s.ceilings", change.Field, s.Name)
		}
		if ceiling := s.Ceiling(change.Field, action.Number(history.firstValue(plan, change))); after > ceiling { // guard: ceiling
			return refuse(NotAllowed, "%s would be %d, above its ceiling of %d; set a higher one in policy.actions.%s.ceilings",
				change.Field, after, ceiling, s.Name)
		}
	}
	return nil
}

func (s settings) withinRate(plan v1alpha1.Plan, history History, now time.Time) error {
	inLastHour := 0
	for _, receipt := range history {
		if receipt.Offer.Plan.Action != s.Name || receipt.Offer.Undoes != "" || receipt.Outcome == v1alpha1.Failed {
			continue
		}
		age := now.Sub(receipt.StartedAt.Time)
		if age < time.Hour {
			inLastHour++
		}
		namesake := s.Deletes && receipt.Offer.Plan.Target == plan.Target && receipt.Offer.Plan.Cluster == plan.Cluster
		same := sameTarget(receipt.Offer.Plan, plan) || namesake     // guard: cooldown of a replacement
		if age < s.cooldown && same && !history.undone(receipt.ID) { // guard: cooldown
			return refuse(NotAllowed, "%s changed %s within its cooldown of %s", s.Name, plan.Target, text.Duration(s.cooldown))
		}
	}
	if inLastHour >= s.hourlyBudget { // guard: budget
		return refuse(NotAllowed, "%s has used its budget of %s an hour", s.Name, text.Count(s.hourlyBudget, "change"))
	}
	return nil
}

// Present returns a fresh offer as it is to be shown: with the approvals that it needs, or why it cannot be approved.
func (p *Policy) Present(offer v1alpha1.Offer, history History, now time.Time) v1alpha1.Offer {
	if warning := history.RevertWarning(&offer); warning != "" {
		offer.Check += text.Sprintf(" %s", warning)
	}
	if err := p.Allowed(&offer, history, now); err != nil {
		offer.Barred = text.OfError(err)
		return offer
	}
	s := p.settingsOf(actions.forPlan(offer.Plan))
	offer.Approvals = s.approvals
	if needsPerson := s.mode != Auto || offer.Undoes != "" || offer.MakesRoom(); needsPerson && len(p.ApproversOf(offer.Plan)) == 0 {
		offer.Barred = "no approvers are listed (policy.approvers)"
	}
	return offer
}
