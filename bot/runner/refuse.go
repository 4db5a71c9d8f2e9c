package runner

import (
	"context"
	"slices"
	"time"

	"github.com/unstick-bot/unstick/bot/audit"
	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

// precheck refuses for reasons that the executor cannot see: the incident is frozen, or it claims something that the ledger does not.
func (r *Runner) precheck(incident *v1alpha1.Incident, offer *v1alpha1.Offer) *remediate.Refusal {
	switch ledger := r.Ledger.Cached(); {
	case incident.Status.Frozen != "":
		return &remediate.Refusal{Guard: remediate.NoLongerRight, Reason: "the incident is frozen. " + incident.Status.Frozen}
	case offer.Choice != nil && !ledger.Chose(incident.UID, *offer.Choice): // guard: choice in the ledger
		return &remediate.Refusal{
			Guard:  remediate.NotApproved,
			Reason: "the ledger does not show that anyone chose its values; press Edit and give them again",
		}
	case offer.Undoes != "" && incidents.OwnEntry(ledger, incident, offer.Undoes) == nil: // guard: undo of this incident's change
		return &remediate.Refusal{
			Guard:  remediate.NotAllowed,
			Reason: text.Sprintf("the ledger has no change %s for this Incident; put it back by hand", offer.Undoes),
		}
	}
	return nil
}

// refuse audits a refusal and tells the incident. It spends the approvals, unless what was refused is an automatic hold.
func (r *Runner) refuse(ctx context.Context, incident *v1alpha1.Incident, request remediate.Request, refusal *remediate.Refusal) error {
	record := audit.OfOffer(audit.Refusal, &request.Offer, []v1alpha1.Principal{v1alpha1.AutoPolicy}, refusal.Reason.String())
	if !request.Consent.Auto {
		record.Who = approversOf(incident, &request.Offer)
	}
	entry := v1alpha1.Entry{Reason: v1alpha1.ReasonRefused, Text: "Refused, and nothing was changed: " + incidents.Sentence(refusal.Reason)}
	if refusal.Guard == remediate.DryRun {
		record.Kind, entry.Reason, entry.PlanHash = audit.DryRun, v1alpha1.ReasonDryRun, request.Offer.Plan.Hash()
		entry.Text = "Dry run, and nothing was changed. " + remediate.DescribeDryRun(&request.Offer)
	}
	r.Audit.Write(ctx, incidents.OriginOf(incident), record)
	automaticHold := request.Consent.Auto && request.Offer.Holds
	return r.recordRefusal(ctx, incident, func(incident *v1alpha1.Incident) {
		if !automaticHold {
			incidents.NextRound(incident)
		}
		incidents.AddEntry(incident, r.Now(), entry)
		for i, offer := range incident.Spec.Offers {
			if fresh := refusal.Fresh; fresh != nil && offer.Plan.Hash() == request.Offer.Plan.Hash() {
				incident.Spec.Offers[i] = r.Presenter()(fresh.Offer)
			}
		}
	})
}

// recordRefusal applies a refusal to the incident, unless its round has changed since.
func (r *Runner) recordRefusal(ctx context.Context, incident *v1alpha1.Incident, refuse func(*v1alpha1.Incident)) error {
	origin := incidents.OriginOf(incident)
	err := r.Incidents.Transition(ctx, incident.Name, func(incident *v1alpha1.Incident) error {
		if incidents.OriginOf(incident) == origin {
			refuse(incident)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return r.dropVoidApprovals(ctx, incident.Name)
}

// dropVoidApprovals removes the approvals of past rounds from the ledger, so that restoring an old Incident revives none.
func (r *Runner) dropVoidApprovals(ctx context.Context, name string) error {
	incident := r.Incidents.Get(name)
	voided := func(given remediate.GivenApproval) bool {
		return given.UID == incident.UID && given.Round < incident.Status.Round
	}
	if incident == nil || !slices.ContainsFunc(r.Ledger.Cached().Approvals, voided) { // guard: voided approval is spent
		return nil
	}
	return r.Ledger.Update(ctx, func(ledger *remediate.Ledger) error {
		ledger.Approvals = slices.DeleteFunc(ledger.Approvals, voided)
		return nil
	})
}

const recheckApprovalsAfter = 20 * time.Second

// dropLapsedApprovals clears approvals that have expired or whose plan is no longer on offer.
func (r *Runner) dropLapsedApprovals(ctx context.Context, incident *v1alpha1.Incident, recheck func(time.Duration)) error {
	if len(incident.Status.Approvals) > 0 && r.ApproversUnknown(incident.Spec.Cluster) {
		recheck(time.Second)
		return nil
	}
	for _, approval := range incident.Status.Approvals {
		why, offer := "the plan has changed", incidents.OfferWithHash(incident, approval.PlanHash)
		if offer != nil {
			why = r.Executor.Policy.WhyLapsed(approval, offer.Plan, r.Now())
		}
		if why == "" {
			recheck(recheckApprovalsAfter)
			continue
		}
		record := audit.OfOffer(audit.Refusal, offer, []v1alpha1.Principal{approval.User}, "the approval has lapsed: "+why)
		r.Audit.Write(ctx, incidents.OriginOf(incident), record)
		return r.recordRefusal(ctx, incident, func(incident *v1alpha1.Incident) {
			incidents.NextRound(incident)
			incidents.AddEntry(incident, r.Now(), v1alpha1.Entry{
				Reason: v1alpha1.ReasonApprovalLapsed,
				Text:   text.Sprintf("The approval has lapsed, and nothing was changed: %s.", why),
			})
		})
	}
	return nil
}

// freezeUnconfigured freezes an incident whose cluster has left the configuration. A watcher unfreezes it if the cluster comes back.
func (r *Runner) freezeUnconfigured(ctx context.Context, incident *v1alpha1.Incident) error {
	if incident.Status.Ending != nil {
		return nil
	}
	return r.Incidents.Transition(ctx, incident.Name, func(incident *v1alpha1.Incident) error {
		incident.Status.Frozen = incidents.Sentence(text.Sprintf("Cluster %s is no longer in the configuration", incident.Spec.Cluster))
		incident.Status.FrozenReason = v1alpha1.FrozenClusterRemoved
		if len(incident.Status.Approvals) > 0 {
			incidents.NextRound(incident)
			incidents.AddEntry(incident, r.Now(), v1alpha1.Entry{
				Reason: v1alpha1.ReasonApprovalLapsed,
				Text:   "The approval has lapsed, and nothing was changed: the cluster is no longer in the configuration.",
			})
		}
		return nil
	})
}
