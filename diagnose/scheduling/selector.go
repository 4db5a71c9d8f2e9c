package scheduling

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/typo"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

const affinityTitle = "Unmatched node affinity"

// SelectorDetails are the details of node-selector and compute-class-missing.
type SelectorDetails struct {
	diagnose.BaseDetails
	Key      string                      `json:"key"`
	Operator corev1.NodeSelectorOperator `json:"operator"`
	Values   []string                    `json:"values"`
	// NodeValues are the values that nodes have for the key.
	NodeValues []string `json:"nodeValues"`
	DidYouMean string   `json:"didYouMean,omitempty"`
	// AlsoUnmet holds the other requirements that the closest node does not meet.
	AlsoUnmet []string `json:"alsoUnmet,omitempty"`
	Closest   string   `json:"closest"`
}

// Requirement returns the one that is blamed.
func (s *SelectorDetails) Requirement() corev1.NodeSelectorRequirement {
	return corev1.NodeSelectorRequirement{Key: s.Key, Operator: s.Operator, Values: s.Values}
}

// selectorUnmatched explains a selector or node affinity that none of the nodes meets.
func selectorUnmatched(facts *diagnose.Facts, u *Unschedulable, nodes fit.FilterResults) diagnose.Finding {
	closest, unmet, failing := closestToSelector(u, nodes)
	if len(unmet) == 0 {
		return diagnose.Finding{
			Cause: NodeSelector, Title: affinityTitle, Subject: u.Workload,
			Summary: text.Sprintf("%s has a required node affinity with no requirement in it, which matches no node.", u.Workload),
			Advice:  []diagnose.Advice{facts.EditAdvice(u.Workload, "Fill in the node affinity or remove it")},
		}
	}
	// Report first the requirement that the most nodes fail.
	slices.SortStableFunc(unmet, func(a, b corev1.NodeSelectorRequirement) int {
		return failing[DescribeRequirement(b)] - failing[DescribeRequirement(a)]
	})
	wanted := unmet[0]
	selector := &SelectorDetails{
		Key: wanted.Key, Operator: wanted.Operator, Values: wanted.Values, NodeValues: sets.List(labelsOfNodes(facts)[wanted.Key]),
		Closest: closest.First.Name,
	}
	for _, other := range unmet[1:] {
		selector.AlsoUnmet = append(selector.AlsoUnmet, DescribeRequirement(other))
	}

	finding := diagnose.Finding{Cause: NodeSelector, Subject: u.Workload, Key: wanted.Key, Details: selector}
	if !fit.InNodeSelector(&u.Pod.Suspect.Spec, wanted) {
		finding.Title = affinityTitle
	}
	noun := u.nodeNoun(fit.Selector)
	switch {
	case wanted.Key == metav1.ObjectNameField:
		finding.Summary = text.Sprintf("%s %s, and no such node suits it.", u.Workload, u.Requires(wanted))
	case failing[DescribeRequirement(wanted)] < nodes.Size():
		finding.Summary = text.Sprintf("%s %s labels that no one %s has together: the closest lacks %s.",
			u.Workload, u.VerbFor(wanted), noun, DescribeRequirement(wanted))
	default:
		selector.DidYouMean = nearLabel(facts, wanted, selector.NodeValues)
		finding.Summary = text.Sprintf("%s %s, which no %s has.%s", u.Workload, u.Requires(wanted), noun, typo.Hint(selector.DidYouMean))
	}
	if len(selector.NodeValues) > 0 {
		finding.Evidence = []text.Text{text.Sprintf("Nodes have %s: %s.", wanted.Key, text.List(selector.NodeValues))}
	}
	if len(selector.AlsoUnmet) > 0 {
		finding.Evidence = append(finding.Evidence, text.Sprintf("The closest node, %s, also lacks %s.",
			closest.First.Name, text.List(selector.AlsoUnmet)))
	}
	add := diagnose.Advice{Text: text.Sprintf("Add a node that matches %s. See what the nodes have:", DescribeRequirement(wanted)),
		Command: facts.Kubectl("get", "nodes", "-L", wanted.Key)}
	finding.Advice = []diagnose.Advice{add, facts.EditAdvice(u.Workload, text.Sprintf("Or correct the %s", u.SourceOf(wanted)))}
	if selector.DidYouMean != "" {
		if correct, certain := correctSelector(facts, u, wanted); certain {
			add.Text = text.Sprintf("Or add a node that matches %s. See what the nodes have:", DescribeRequirement(wanted))
			finding.Advice = []diagnose.Advice{correct, add}
		}
	}
	return finding
}

// closestToSelector returns the nodes that miss the selector by least, what they miss, and how many nodes miss each requirement.
func closestToSelector(
	u *Unschedulable, nodes fit.FilterResults,
) (closest fit.EquivalenceClass, fewest []corev1.NodeSelectorRequirement, failing map[string]int) {
	failing = map[string]int{}
	for i, class := range nodes {
		unmet := u.Info.Unmet(class.First)
		var seen []string
		for _, requirement := range unmet {
			seen = append(seen, DescribeRequirement(requirement))
		}
		for _, requirement := range diagnose.Distinct(seen) {
			failing[requirement] += class.Size
		}
		if i == 0 || cmp.Or(len(unmet)-len(fewest), class.Obstacles.Count()-closest.Obstacles.Count()) < 0 {
			closest, fewest = class, unmet
		}
	}
	return closest, fewest, failing
}

// SourceOf names the part of the pod's spec that makes the requirement.
func (u *Unschedulable) SourceOf(wanted corev1.NodeSelectorRequirement) string {
	if fit.InNodeSelector(&u.Pod.Suspect.Spec, wanted) {
		return "node selector"
	}
	return "node affinity"
}

// Requires gives "selects disk=ssd", or "has a node affinity for disk=ssd".
func (u *Unschedulable) Requires(wanted corev1.NodeSelectorRequirement) string {
	return u.VerbFor(wanted) + " " + DescribeRequirement(wanted)
}

// VerbFor gives "selects" or "has a node affinity for", by where the pod makes the requirement.
func (u *Unschedulable) VerbFor(wanted corev1.NodeSelectorRequirement) string {
	if fit.InNodeSelector(&u.Pod.Suspect.Spec, wanted) {
		return "selects"
	}
	return "has a node affinity for"
}

// nodeRulesOf names all that narrows the pod's nodes, for when it is not known which is at fault.
func nodeRulesOf(spec *corev1.PodSpec) string {
	switch {
	case spec.Affinity == nil || spec.Affinity.NodeAffinity == nil ||
		spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution == nil:
		return "node selector"
	case len(spec.NodeSelector) == 0:
		return "node affinity"
	}
	return "node selector or node affinity"
}

// DescribeRequirement gives "disk=ssd", or "zone in (a, b)".
func DescribeRequirement(requirement corev1.NodeSelectorRequirement) string {
	values := strings.Join(requirement.Values, ", ")
	switch requirement.Operator {
	case corev1.NodeSelectorOpIn:
		if len(requirement.Values) == 1 {
			return requirement.Key + "=" + values
		}
		return requirement.Key + " in (" + values + ")"
	case corev1.NodeSelectorOpNotIn:
		return requirement.Key + " not in (" + values + ")"
	case corev1.NodeSelectorOpDoesNotExist:
		return "the absence of " + requirement.Key
	case corev1.NodeSelectorOpGt:
		return requirement.Key + " above " + values
	case corev1.NodeSelectorOpLt:
		return requirement.Key + " below " + values
	}
	return "the label " + requirement.Key
}

func labelsOfNodes(facts *diagnose.Facts) map[string]sets.Set[string] {
	type key struct{}
	return diagnose.Memo(facts, key{}, func() map[string]sets.Set[string] {
		values := map[string]sets.Set[string]{}
		for _, node := range facts.Cluster.Nodes {
			for label, value := range node.Labels {
				if values[label] == nil {
					values[label] = sets.New[string]()
				}
				values[label].Insert(value)
			}
		}
		return values
	})
}

// nearLabel returns the label that the requirement is probably a typo of, or "".
func nearLabel(facts *diagnose.Facts, wanted corev1.NodeSelectorRequirement, nodeValues []string) string {
	if wanted.Operator != corev1.NodeSelectorOpIn && wanted.Operator != corev1.NodeSelectorOpExists {
		return ""
	}
	if len(nodeValues) == 0 {
		return nearKey(facts, wanted)
	}
	// arm64 is not a typo of amd64, nor is one zone a typo of the next.
	if wanted.Key == corev1.LabelArchStable || wanted.Key == corev1.LabelInstanceTypeStable || slices.Contains(state.ZoneKeys, wanted.Key) {
		return ""
	}
	for _, value := range wanted.Values {
		if near := typo.Nearest(value, nodeValues); near != "" {
			return wanted.Key + "=" + near
		}
	}
	return ""
}

func nearKey(facts *diagnose.Facts, wanted corev1.NodeSelectorRequirement) string {
	keys := sets.New[string]()
	for key, values := range labelsOfNodes(facts) {
		if len(wanted.Values) == 0 || values.HasAny(wanted.Values...) {
			keys.Insert(key)
		}
	}
	return typo.Nearest(wanted.Key, sets.List(keys))
}
