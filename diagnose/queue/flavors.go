package queue

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/bound"
	"github.com/unstick-bot/unstick/k8s/state/custom"
)

// needsOf returns the least that a pod set can start with. exact is false where Kueue has not given its own totals,
// which leave out the resources that it is set to ignore.
func needsOf(workload *custom.QueuedWorkload, set *custom.PodSet) (needs state.Amounts, exact bool) {
	count := int64(max(ptr.Deref(set.MinCount, set.Count), 0))
	needs = state.Amounts{}
	if i := slices.IndexFunc(workload.Status.ResourceRequests, func(own custom.PodSetRequest) bool { return own.Name == set.Name }); i >= 0 && set.Count > 0 {
		for name, total := range state.AmountsOf(corev1.ResourceList(workload.Status.ResourceRequests[i].Resources)) {
			if needs[name] = total; count != int64(set.Count) {
				needs[name] = saturatingProduct(total/int64(set.Count), count)
			}
		}
		exact = true
	} else {
		spec := corev1.PodSpec{InitContainers: containersOf(set.Template.Spec.InitContainers), Containers: containersOf(set.Template.Spec.Containers)}
		for name, amount := range state.FootprintOf(&corev1.Pod{Spec: spec}).Requests {
			needs[name] = saturatingProduct(amount, count)
		}
	}
	needs[corev1.ResourcePods] = count
	maps.DeleteFunc(needs, func(_ corev1.ResourceName, amount int64) bool { return amount == 0 })
	return needs, exact
}

func saturatingProduct(amount, count int64) int64 {
	if count > 0 && amount > bound.MaxAmount/count {
		return bound.MaxAmount
	}
	return amount * count
}

// containersOf defaults each missing request to its limit, as the API server will.
func containersOf(asked []custom.PodSetContainer) (containers []corev1.Container) {
	for _, container := range asked {
		requests := corev1.ResourceList{}
		maps.Copy(requests, container.Resources.Limits)
		maps.Copy(requests, container.Resources.Requests)
		containers = append(containers, corev1.Container{RestartPolicy: container.RestartPolicy, Resources: corev1.ResourceRequirements{Requests: requests}})
	}
	return containers
}

// uncovered returns a resource for which the queue has no quota at all, or "".
func (r *request) uncovered(queue *custom.ClusterQueue) corev1.ResourceName {
	for i := range r.workload.Spec.PodSets {
		needs, exact := needsOf(r.workload, &r.workload.Spec.PodSets[i])
		for _, name := range slices.Sorted(maps.Keys(needs)) {
			covers := func(group custom.ResourceGroup) bool { return slices.Contains(group.CoveredResources, name) }
			counted := exact || strings.Contains(r.kueueMessage(), "resource "+string(name)+" unavailable")
			if name != corev1.ResourcePods && counted && !slices.ContainsFunc(queue.Spec.ResourceGroups, covers) {
				return name
			}
		}
	}
	return ""
}

// unsuitable says why a pod set cannot use a flavor, or returns "". said is Kueue's message.
func unsuitable(facts *diagnose.Facts, set *custom.PodSet, group custom.ResourceGroup, name, said string) text.Text {
	flavor, spec := facts.Cluster.ResourceFlavors.Named(name), &set.Template.Spec
	refused := strings.Contains(said, "flavor "+name+" doesn't match")
	switch {
	case flavor == nil && refused:
		return text.Sprintf("%s does not match its node selector", name)
	case flavor == nil:
		return ""
	}
	for _, taint := range flavor.Spec.NodeTaints {
		if fit.KeepsOff(&taint, slices.Concat(spec.Tolerations, flavor.Spec.Tolerations)) {
			return text.Sprintf("%s has the taint %s", name, taint.ToString())
		}
	}
	// Kueue ignores the labels that no flavor of the group sets. One that only the others set counts here if Kueue says so.
	keys := sets.KeySet(flavor.Spec.NodeLabels)
	for _, sibling := range group.Flavors {
		if other := facts.Cluster.ResourceFlavors.Named(sibling.Name); other != nil && refused {
			keys = keys.Union(sets.KeySet(other.Spec.NodeLabels))
		}
	}
	node := &corev1.Node{}
	node.Labels = flavor.Spec.NodeLabels
	var unmet text.Text
	for _, alternative := range fit.Alternatives(&corev1.PodSpec{NodeSelector: spec.NodeSelector, Affinity: spec.Affinity}) {
		i := slices.IndexFunc(alternative, func(wanted corev1.NodeSelectorRequirement) bool {
			return keys.Has(wanted.Key) && !fit.Meets(node, wanted)
		})
		if i < 0 {
			return ""
		}
		unmet = cmp.Or(unmet, text.Sprintf("%s lacks %s", name, scheduling.DescribeRequirement(alternative[i])))
	}
	return unmet
}

// shortage is a resource of which a flavor has too little.
type shortage struct {
	flavorResource
	// needed includes what the Workload's earlier pod sets take.
	needed, room int64
}

func (s shortage) share() float64 { return float64(max(s.room, 0)) / float64(s.needed) }

// assign gives each pod set the first suitable flavor that has room, as Kueue does, and returns the first thing that is in the way:
// the shortage in the flavor that comes closest, or why no flavor suits.
func (r *request) assign(facts *diagnose.Facts, queue *custom.ClusterQueue, room func(*quotaNode) int64) (short *shortage, unsuited []text.Text) {
	taken := map[flavorResource]int64{}
	for i := range r.workload.Spec.PodSets {
		set := &r.workload.Spec.PodSets[i]
		needs, _ := needsOf(r.workload, set)
		for _, group := range queue.Spec.ResourceGroups {
			wanted := slices.DeleteFunc(slices.Clone(group.CoveredResources), func(name corev1.ResourceName) bool { return needs[name] == 0 })
			if len(wanted) == 0 {
				continue
			}
			// The worst shortage of a flavor, or nil.
			shortageIn := func(flavor string) (worst *shortage) {
				for _, name := range wanted {
					in := flavorResource{flavor, name}
					s := &shortage{in, state.SumOf(taken[in], needs[name]), room(quotaNodesIn(facts, in)[queue.Name])}
					if s.needed > s.room && (worst == nil || s.share() < worst.share()) {
						worst = s
					}
				}
				return worst
			}
			var chosen string
			short, unsuited = nil, nil
			for _, flavor := range group.Flavors {
				if why := unsuitable(facts, set, group, flavor.Name, r.kueueMessage()); why != "" {
					unsuited = append(unsuited, why)
				} else if s := shortageIn(flavor.Name); s == nil {
					chosen = flavor.Name
					break
				} else if short == nil || s.isCloserThan(short, facts, queue) {
					short = s
				}
			}
			if chosen == "" {
				return short, unsuited
			}
			for _, name := range wanted {
				taken[flavorResource{chosen, name}] = state.SumOf(taken[flavorResource{chosen, name}], needs[name])
			}
		}
	}
	return nil, nil
}

// isCloserThan puts first a flavor in which waiting can help.
func (s *shortage) isCloserThan(other *shortage, facts *diagnose.Facts, queue *custom.ClusterQueue) bool {
	couldFit := func(s *shortage) bool { return s.needed <= quotaNodesIn(facts, s.flavorResource)[queue.Name].maximum() }
	if couldFit(s) != couldFit(other) {
		return couldFit(s)
	}
	return s.share() > other.share()
}
