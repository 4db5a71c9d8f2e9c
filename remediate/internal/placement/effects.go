package placement

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
)

const maxEffects = 30

// RecordEffects sets what a fix for the finding would do in each of its namespaces, and returns those that it helps.
func RecordEffects(facts *diagnose.Facts, finding *diagnose.Finding, simulated scheduling.Simulation, fix *v1alpha1.Offer) sets.Set[string] {
	namespaces := finding.Namespaces()
	effects, positions := make([]v1alpha1.Effect, len(namespaces)), map[string]int{}
	for i, namespace := range namespaces {
		effects[i].Namespace, positions[namespace] = namespace, i
	}
	effectOn := func(pod *state.Pod) *v1alpha1.Effect { return &effects[positions[finding.NamespaceOf(pod)]] }
	if simulated.Placed > 0 {
		for _, pod := range scheduling.PendingPods(facts, finding) {
			effectOn(pod).Waiting++
		}
		for _, pod := range simulated.PlacedPods {
			effectOn(pod).Placed++
		}
		if simulated.ObstacleOf != nil {
			effectOn(simulated.ObstacleOf).Obstacle = simulated.Obstacle
		}
	}
	fix.Effects = effects
	helps := HelpedBy(fix)
	if len(effects) > maxEffects {
		fix.Effects = slices.DeleteFunc(effects, func(effect v1alpha1.Effect) bool {
			// A fix that helps too many namespaces to list is offered to all of them.
			// Keep the effect with the obstacle, which says whose pod the check describes.
			return effect.Obstacle == "" && (len(helps) > maxEffects || !effect.Helps())
		})
		if len(helps) > maxEffects && len(fix.Effects) > 0 {
			fix.Effects[0].Placed = 0
		}
	}
	return helps
}

// HelpedBy returns the namespaces that an offer is known to help. It is empty for one that is for all that its finding blocks.
func HelpedBy(offer *v1alpha1.Offer) sets.Set[string] {
	namespaces := sets.New[string]()
	for _, effect := range offer.Effects {
		if effect.Helps() {
			namespaces.Insert(effect.Namespace)
		}
	}
	return namespaces
}
