package fit

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
)

// requirement is one expression of a node selector or affinity, compiled on its own.
type requirement struct {
	corev1.NodeSelectorRequirement
	selector *nodeaffinity.LazyErrorNodeSelector
}

func (r requirement) metBy(node *corev1.Node) bool {
	// As in the scheduler, a term that does not parse matches nothing.
	met, _ := r.selector.Match(node)
	return met
}

// Unmet returns the requirements of the pod's selector, and of its nearest affinity term, that the node does not meet.
func (d *PodInfo) Unmet(node *corev1.Node) []corev1.NodeSelectorRequirement {
	var fewest []corev1.NodeSelectorRequirement
	for i, alternative := range d.compiledAlternatives() {
		var unmet []corev1.NodeSelectorRequirement
		for _, wanted := range alternative {
			if !wanted.metBy(node) {
				unmet = append(unmet, wanted.NodeSelectorRequirement)
			}
		}
		if i == 0 || len(unmet) < len(fewest) {
			fewest = unmet
		}
	}
	return fewest
}

func (d *PodInfo) selectorPartitions() (partitions []nodeSet) {
	for _, wanted := range slices.Concat(d.compiledAlternatives()...) {
		partitions = append(partitions, d.model.partitionsFor(wanted.NodeSelectorRequirement)...)
	}
	return partitions
}

func (d *PodInfo) compiledAlternatives() [][]requirement {
	if d.alternatives == nil {
		d.alternatives = alternativesOf(&d.Pod.Spec)
	}
	return d.alternatives
}

// alternativesOf returns the ways to satisfy the pod: its node selector together with any one affinity term.
func alternativesOf(spec *corev1.PodSpec) [][]requirement {
	var always []requirement
	for _, key := range slices.Sorted(maps.Keys(spec.NodeSelector)) {
		always = append(always, onLabel(corev1.NodeSelectorRequirement{
			Key: key, Operator: corev1.NodeSelectorOpIn, Values: []string{spec.NodeSelector[key]},
		}))
	}
	if spec.Affinity == nil || spec.Affinity.NodeAffinity == nil || spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution == nil {
		return [][]requirement{always}
	}
	alternatives := [][]requirement{}
	for _, term := range spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms {
		alternative := slices.Clone(always)
		for _, expression := range term.MatchExpressions {
			alternative = append(alternative, onLabel(expression))
		}
		for _, field := range term.MatchFields {
			alternative = append(alternative, compile(field, corev1.NodeSelectorTerm{MatchFields: []corev1.NodeSelectorRequirement{field}}))
		}
		// An empty term matches no node.
		if len(alternative) > len(always) {
			alternatives = append(alternatives, alternative)
		}
	}
	return alternatives
}

func onLabel(wanted corev1.NodeSelectorRequirement) requirement {
	return compile(wanted, corev1.NodeSelectorTerm{MatchExpressions: []corev1.NodeSelectorRequirement{wanted}})
}

func compile(wanted corev1.NodeSelectorRequirement, term corev1.NodeSelectorTerm) requirement {
	return requirement{wanted, nodeaffinity.NewLazyErrorNodeSelector(&corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{term}})}
}

// Meets reports whether the node's labels meet the requirement.
func Meets(node *corev1.Node, wanted corev1.NodeSelectorRequirement) bool {
	return onLabel(wanted).metBy(node)
}

// Alternatives returns the sets of requirements of which a node must meet one.
func Alternatives(spec *corev1.PodSpec) [][]corev1.NodeSelectorRequirement {
	var alternatives [][]corev1.NodeSelectorRequirement
	for _, compiled := range alternativesOf(spec) {
		var alternative []corev1.NodeSelectorRequirement
		for _, wanted := range compiled {
			alternative = append(alternative, wanted.NodeSelectorRequirement)
		}
		alternatives = append(alternatives, alternative)
	}
	return alternatives
}

// InNodeSelector reports whether the pod's node selector, and not only its node affinity, makes the requirement.
func InNodeSelector(spec *corev1.PodSpec, wanted corev1.NodeSelectorRequirement) bool {
	value, selected := spec.NodeSelector[wanted.Key]
	return selected && wanted.Operator == corev1.NodeSelectorOpIn && slices.Equal(wanted.Values, []string{value})
}
