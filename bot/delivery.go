package bot

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// Router routes by the namespaces in each cluster's cache.
func (b *Bot) Router() notify.Router { return notify.Router{Routes: b.Routes, Namespaces: b.namespace} }

func (b *Bot) namespace(cluster, name string) (cached *corev1.Namespace, mayExist bool) {
	if c, err := b.clusterNamed(cluster); err == nil {
		return c.cache.Namespace(name)
	}
	return nil, true
}

// Incidents returns every incident that is kept, by name. They must not be changed.
func (b *Bot) Incidents() []*v1alpha1.Incident { return b.incidents.All() }

// Incident returns the named incident, or nil.
func (b *Bot) Incident(name string) *v1alpha1.Incident { return b.incidents.Get(name) }

// View returns the whole incident, with the offers that can be approved now.
func (b *Bot) View(incident *v1alpha1.Incident) notify.View {
	var offers []v1alpha1.Offer
	status := &incident.Status
	if status.Phase != v1alpha1.PhaseApproved && status.Phase != v1alpha1.PhaseRunning && status.Frozen == "" {
		for _, offer := range incidents.Offers(incident) {
			offers = append(offers, b.shown(incident, offer))
		}
	}
	return b.Router().View(b.pullRequests.Shown(incident), offers)
}

// UpdateStatus stores what a destination has been told, by compare-and-swap.
func (b *Bot) UpdateStatus(ctx context.Context, name string, change func(*v1alpha1.Progress) error) error {
	return b.incidents.Update(ctx, name, func(incident *v1alpha1.Incident) error { return change(&incident.Status) })
}

// OnChange passes changed the name of every incident now, and of each that changes for the rest of the term. It must not block.
func (b *Bot) OnChange(changed func(name string)) {
	b.incidents.OnChange(changed)
}
