// Package approval records what approvers say of a fix: that it may run, or which values it should use. It changes nothing else.
package approval

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/unstick-bot/unstick/bot/audit"
	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/bot/ledger"
	"github.com/unstick-bot/unstick/internal/outcome"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/store"
	"github.com/unstick-bot/unstick/remediate"
)

// Recorder checks and stores approvals and edits.
type Recorder struct {
	Incidents *incidents.Store
	Ledger    *ledger.Store
	Policy    *remediate.Policy
	// Groups may be nil, and then nobody is in any group.
	Groups    remediate.Groups
	Presenter func() incidents.Presenter
	// WatcherOf fails for a cluster that is not in the configuration.
	WatcherOf func(cluster string) (Watcher, error)
	Audit     *audit.Log
	Now       func() time.Time
}

// Watcher diagnoses one cluster.
type Watcher interface {
	// Wake asks for a diagnosis now.
	Wake()
}

// Click is a person's approval. It names a plan by its hash, and carries none of its values.
type Click struct {
	Incident string
	// UID is that of the incident that was shown. A button has none.
	UID      types.UID
	Round    int
	PlanHash string
	User     v1alpha1.Principal
}

// ErrMaybeApproved is an approval that the cluster neither confirmed nor refused. If it was stored, the fix will run.
var ErrMaybeApproved = errors.New("your approval may or may not have been stored; the card will show it if it was")

var (
	errUnderWay = errors.New("a change is already approved and under way")
	errOutdated = errors.New("that button is out of date: the plan has changed, or has already been used. The card shows how things stand")
)

// Approve records an approval, which the bot then acts on. The error is a sentence for the person who clicked.
func (r *Recorder) Approve(ctx context.Context, click Click) error {
	origin, who := remediate.Origin{Incident: click.Incident}, []v1alpha1.Principal{click.User}
	var offer *v1alpha1.Offer
	err := store.ErrNoIncident
	if incident := r.Incidents.Get(click.Incident); incident != nil {
		origin, offer = incidents.OriginOf(incident), incidents.OfferWithHash(incident, click.PlanHash)
		err = r.approve(ctx, incident, click)
	}
	switch {
	case err == nil:
		r.Audit.Write(ctx, origin, audit.OfOffer(audit.Approval, offer, who, ""))
	case errors.Is(err, ErrMaybeApproved):
		r.Audit.Write(ctx, origin, audit.OfOffer(audit.Approval, offer, who, err.Error()))
	default:
		r.Audit.Write(ctx, origin, audit.OfOffer(audit.Refusal, offer, who, err.Error()))
	}
	return err
}

// TurnedAway audits a click that a chat system refused without passing it on, such as one from outside the workspace.
func (r *Recorder) TurnedAway(ctx context.Context, user v1alpha1.Principal, why error) {
	r.Audit.Write(ctx, remediate.Origin{}, audit.Record{Kind: audit.Refusal, Who: []v1alpha1.Principal{user}, Detail: why.Error()})
}

// IsApprover reports whether the person may approve anything.
func (r *Recorder) IsApprover(ctx context.Context, user v1alpha1.Principal) bool {
	return r.Policy.ApproverOfAny(ctx, r.Groups, user) == nil
}

// approve writes the ledger first. An approval counts only once it is in both the ledger and the Incident, so one that is edited into
// an Incident never does.
func (r *Recorder) approve(ctx context.Context, incident *v1alpha1.Incident, click Click) error {
	group, err := r.approverOf(ctx, click.User, incident, incidents.OfferWithHash(incident, click.PlanHash))
	if err != nil {
		return err
	}
	if _, err := r.offerFor(incident, click); err != nil {
		return err
	}
	given := remediate.GivenApproval{
		Origin:   incidents.OriginOf(incident),
		Approval: v1alpha1.Approval{User: click.User, Group: group, PlanHash: click.PlanHash, At: *incidents.Stamp(r.Now())},
	}
	err = r.Ledger.Update(ctx, func(ledger *remediate.Ledger) error {
		ledger.Approve(given, r.Policy)
		return nil
	})
	if err != nil {
		return fmt.Errorf("your approval was not stored: %w", err)
	}
	var accepted bool
	err = r.Incidents.Transition(ctx, click.Incident, func(incident *v1alpha1.Incident) error {
		offer, err := r.offerFor(incident, click)
		accepted = err == nil
		if !accepted {
			return err
		}
		incident.Status.Approvals = append(incident.Status.Approvals, given.Approval)
		incidents.AddEntry(incident, r.Now(), v1alpha1.Entry{
			Reason: v1alpha1.ReasonApproved, User: click.User, PlanHash: click.PlanHash,
			Text: "approved: " + offer.Restrict(offer.Summary) + ".",
		})
		return nil
	})
	if err != nil && accepted && !outcome.IsRefused(err) && !errors.Is(err, store.ErrNoIncident) {
		return fmt.Errorf("%w (%w)", ErrMaybeApproved, err)
	}
	return err
}

// approverOf returns the group that makes the user an approver. The offer is nil for an outdated click, which only an approver is told
// about.
func (r *Recorder) approverOf(
	ctx context.Context, user v1alpha1.Principal, incident *v1alpha1.Incident, offer *v1alpha1.Offer,
) (group v1alpha1.Principal, err error) {
	if offer == nil {
		// A team's approver is one only for the plans that are inside its namespaces.
		for _, current := range incidents.Offers(incident) {
			if _, err := r.Policy.Approver(ctx, r.Groups, user, current.Plan); err == nil {
				return v1alpha1.Principal{}, nil
			}
		}
		return v1alpha1.Principal{}, r.Policy.ApproverOfAny(ctx, r.Groups, user)
	}
	return r.Policy.Approver(ctx, r.Groups, user, offer.Plan)
}

// offerFor returns the offer that the click is for, if it can be approved now.
func (r *Recorder) offerFor(incident *v1alpha1.Incident, click Click) (*v1alpha1.Offer, error) {
	status := &incident.Status
	offer := incidents.OfferWithHash(incident, click.PlanHash)
	switch {
	case incidents.IsBusy(incident) || incidents.ApprovedOffer(incident, r.Policy, r.Now()) != nil:
		return nil, errUnderWay
	case offer == nil || click.Round != status.Round: // guard: button of this round
		return nil, errOutdated
	case click.UID != "" && click.UID != incident.UID: // guard: request for this incident
		return nil, errors.New("that was another incident of the same name, which no longer exists")
	case status.Frozen != "": // guard: frozen incident
		return nil, fmt.Errorf("the incident is frozen. %s", status.Frozen)
	case incidents.HasApproved(incident, click.User, click.PlanHash):
		return nil, errors.New("you have already approved this, and it needs someone else too")
	case slices.ContainsFunc(status.Approvals, func(given v1alpha1.Approval) bool {
		return given.PlanHash == click.PlanHash && given.User.Provider != click.User.Provider
	}):
		return nil, errors.New("a change's approvals must all come from Slack or all from the command line, since one person may use both; " +
			"approve it the way that the first person did, or wait until their approval expires")
	}
	if _, err := r.WatcherOf(incident.Spec.Cluster); err != nil {
		return nil, err
	}
	if barred := r.Presenter()(*offer).Barred.String(); barred != "" {
		return nil, errors.New(barred)
	}
	return offer, nil
}
