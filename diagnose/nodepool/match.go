package nodepool

import (
	"maps"
	"slices"
	"strconv"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/custom"
)

// Requirement is a condition on one label. Karpenter adds the operators Gte and Lte.
type Requirement = corev1.NodeSelectorRequirement

// PodNeeds is what a pod asks of a new node.
type PodNeeds struct {
	Requests state.Amounts
	// Alternatives are sets of requirements, of which a node must meet one.
	Alternatives [][]Requirement
	Tolerations  []corev1.Toleration
	HostPorts    []state.HostPort
}

// Conflict is a requirement of a pod that a pool cannot meet.
type Conflict struct {
	Wanted Requirement
	// Offered holds the values that the pool allows, where it is known to allow only some.
	Offered []string
}

// Mismatch is what keeps a pod from a pool, whatever the instance type.
type Mismatch struct {
	Taint     *corev1.Taint
	Conflicts []Conflict
}

// Count returns how many things would have to change.
func (m Mismatch) Count() int {
	if m.Taint != nil {
		return len(m.Conflicts) + 1
	}
	return len(m.Conflicts)
}

// Match compares the pod's tolerations and requirements with the pool's. It needs no instance types.
func (p *Pool) Match(pod PodNeeds) Mismatch {
	m := newMatcher(p)
	_, conflicts := m.meet(pod, nil)
	return Mismatch{m.untolerated(pod), conflicts}
}

// matcher is a pool prepared for many questions.
type matcher struct {
	pool     *Pool
	fixed    map[string]string
	zones    []string
	required map[string][]Requirement

	reservations      []custom.CapacityReservation
	knowsReservations bool
}

func newMatcher(pool *Pool) *matcher {
	m := &matcher{pool: pool, fixed: pool.fixedLabels(), zones: pool.SubnetZones(), required: byKey(pool.Requirements())}
	m.reservations, m.knowsReservations = pool.Reservations()
	return m
}

func byKey(requirements []Requirement) map[string][]Requirement {
	keyed := map[string][]Requirement{}
	for _, requirement := range requirements {
		key := canonical(requirement.Key)
		keyed[key] = append(keyed[key], requirement)
	}
	return keyed
}

// untolerated returns the first of the pool's taints that keeps the pod away, or nil.
func (m *matcher) untolerated(pod PodNeeds) *corev1.Taint {
	const comparisonOperators = true
	for _, taint := range m.pool.template().Taints {
		if taint.Effect != corev1.TaintEffectPreferNoSchedule &&
			!schedulinghelper.TolerationsTolerateTaint(logr.Discard(), pod.Tolerations, &taint, comparisonOperators) {
			return &taint
		}
	}
	return nil
}

// values returns the values of a label that both the pool and the further requirements allow.
func (m *matcher) values(key string, t *cloud.AWSInstanceType, further []Requirement) []string {
	requirements := slices.Clone(m.required[key])
	for _, requirement := range further {
		if canonical(requirement.Key) == key {
			requirements = append(requirements, requirement)
		}
	}
	possible := m.possible(key, t)
	if possible == nil {
		possible = samples(requirements)
	}
	return slices.DeleteFunc(slices.Clone(possible), func(value string) bool {
		return slices.ContainsFunc(requirements, func(r Requirement) bool { return !allows(r, value) })
	})
}

// anyValue stands for a value that no requirement names.
const anyValue = "any"

// samples returns values among which one meets all the requirements, if any value does.
func samples(requirements []Requirement) []string {
	var values []string
	for _, requirement := range requirements {
		if requirement.Operator == corev1.NodeSelectorOpIn {
			return requirement.Values
		}
		if bound, bounded := boundOf(requirement); bounded {
			values = append(values, strconv.Itoa(bound-1), strconv.Itoa(bound), strconv.Itoa(bound+1))
		}
	}
	return append(values, anyValue, absent)
}

func boundOf(requirement Requirement) (bound int, bounded bool) {
	if len(requirement.Values) != 1 {
		return 0, false
	}
	bound, err := strconv.Atoi(requirement.Values[0])
	return bound, err == nil
}

func allows(requirement Requirement, value string) bool {
	switch requirement.Operator {
	case corev1.NodeSelectorOpIn:
		return slices.Contains(requirement.Values, value)
	case corev1.NodeSelectorOpNotIn:
		return !slices.Contains(requirement.Values, value)
	case corev1.NodeSelectorOpExists:
		return value != absent
	case corev1.NodeSelectorOpDoesNotExist:
		return value == absent
	}
	bound, bounded := boundOf(requirement)
	number, err := strconv.Atoi(value)
	if !bounded || err != nil {
		return false
	}
	switch requirement.Operator {
	case corev1.NodeSelectorOpGt:
		return number > bound
	case corev1.NodeSelectorOpLt:
		return number < bound
	case "Gte":
		return number >= bound
	case "Lte":
		return number <= bound
	}
	return false
}

// excluding returns the labels by which the pool's own requirements rule out the type, sorted.
func (m *matcher) excluding(t *cloud.AWSInstanceType) []string {
	var keys []string
	for key := range m.required {
		if len(m.values(key, t, nil)) == 0 {
			keys = append(keys, key)
		}
	}
	// A template label, such as the architecture, narrows the types as a requirement does.
	for key, fixed := range m.fixed {
		if value, described := m.pool.typeLabel(key, t); described && value != fixed {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// meet returns the first alternative that a node of the type could meet, or else the conflicts of the nearest one.
func (m *matcher) meet(pod PodNeeds, t *cloud.AWSInstanceType) (met []Requirement, conflicts []Conflict) {
	for i, alternative := range pod.Alternatives {
		var found []Conflict
		for j, wanted := range alternative {
			// Adding the requirements one at a time finds the one that leaves no value.
			if key := canonical(wanted.Key); len(m.values(key, t, alternative[:j+1])) == 0 {
				found = append(found, Conflict{wanted, named(m.values(key, t, nil))})
			}
		}
		if len(found) == 0 {
			return alternative, nil
		}
		if i == 0 || len(found) < len(conflicts) {
			conflicts = found
		}
	}
	return nil, conflicts
}

// named returns the values, or nothing if they are only samples.
func named(values []string) []string {
	if slices.Contains(values, anyValue) || slices.Contains(values, absent) {
		return nil
	}
	return values
}

// labels returns those of one node that meets the pool's requirements and the alternative.
func (m *matcher) labels(t *cloud.AWSInstanceType, met []Requirement) map[string]string {
	labels := maps.Clone(m.fixed)
	keys := slices.AppendSeq([]string{corev1.LabelInstanceTypeStable, corev1.LabelArchStable, CapacityTypeLabel}, maps.Keys(m.required))
	for _, requirement := range met {
		keys = append(keys, requirement.Key)
	}
	for _, key := range keys {
		if values := m.values(canonical(key), t, met); len(values) > 0 && values[0] != absent {
			labels[key] = values[0]
		}
	}
	return labels
}

// NamedTypes returns the instance types to which the requirements of pool and pod confine a launch, or nothing if they name none.
func (p *Pool) NamedTypes(pod PodNeeds) []string {
	if types := p.Allows(corev1.LabelInstanceTypeStable, pod); len(types) > 0 {
		return types
	}
	var types []string
	for _, family := range p.Allows(p.prefix()+"instance-family", pod) {
		for _, size := range p.Allows(p.prefix()+"instance-size", pod) {
			types = append(types, family+"."+size)
		}
	}
	return types
}

// NamedFamilies returns the types, families or categories that the requirements name. Each is the start of a type's name.
func (p *Pool) NamedFamilies(pod PodNeeds) []string {
	for _, key := range []string{corev1.LabelInstanceTypeStable, p.prefix() + "instance-family", p.prefix() + "instance-category"} {
		if values := p.Allows(key, pod); len(values) > 0 {
			return values
		}
	}
	return nil
}

// Allows returns the values of a label that both pool and pod allow, or nothing if those cannot be listed.
func (p *Pool) Allows(key string, pod PodNeeds) []string {
	m := newMatcher(p)
	var values []string
	for _, alternative := range pod.Alternatives {
		values = append(values, m.values(key, nil, alternative)...)
	}
	slices.Sort(values)
	return named(slices.Compact(values))
}

// Within reports whether the type's labels have one of the listed values each. A label that says nothing of the type is skipped.
func (p *Pool) Within(t *cloud.AWSInstanceType, lists map[string][]string) bool {
	for key, values := range lists {
		if value, described := p.typeLabel(key, t); described && !slices.Contains(values, value) {
			return false
		}
	}
	return true
}
