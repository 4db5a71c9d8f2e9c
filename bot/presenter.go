package bot

import (
	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

// presenter applies the policy, the history and the pause as they stand now.
func (b *Bot) presenter() incidents.Presenter {
	return incidents.NewPresenter(b.Policy, b.ledger.History(), b.Pauser.State(), b.Now())
}

// shown adds to an offer what depends on the moment: whether an undo can be approved, and the notices about a dry run and auto.
func (b *Bot) shown(incident *v1alpha1.Incident, offer v1alpha1.Offer) v1alpha1.Offer {
	if offer.Undoes != "" {
		offer = b.presenter()(offer)
	}
	// A bare user id tells a reader nothing, and a mention would notify its owner of every new card.
	if pause := b.Pauser.State(); !pause.By.IsZero() && remediate.BarredByPause(pause, offer.Plan) != "" {
		pause.Reason = pause.Unsigned
		offer.Barred = text.Sprintf("%s. /diagnose status says by whom, and how to resume", remediate.BarredByPause(pause, offer.Plan))
	}
	if offer.Barred != "" {
		return offer
	}
	var notices []text.Text
	if b.Policy.DryRun {
		notices = append(notices, "Dry run: nothing is changed, even on approval. "+remediate.DescribeDryRun(&offer))
	}
	if offer.Undoes != "" && incidents.PullRequestFor(&incident.Status, offer.Plan.Reversed()).IsMerged() {
		notices = append(notices, "The pull request is merged, so an undo lasts only if that is reverted too.")
	}
	if b.Policy.IsAuto(offer.Plan.Action) && offer.Undoes == "" && !offer.Holds {
		if obstacle := b.auto.Obstacle(incident, &offer); obstacle != "" {
			notices = append(notices, text.Sprintf("Not run automatically, since %s.", obstacle))
		}
	}
	offer.Notice = text.Join(notices, " ")
	return offer
}

// describer describes a cluster's findings, with offers as the policy and the history stand now.
func (b *Bot) describer(cluster string) func(*remediate.Assessment) v1alpha1.Diagnosis {
	router, present := b.Router(), b.presenter()
	return func(finding *remediate.Assessment) v1alpha1.Diagnosis {
		diagnosis := router.Describe(cluster, finding, present)
		incidents.OfferPullRequests(&diagnosis, b.pullRequests.OffersFor(cluster, finding))
		return diagnosis
	}
}
