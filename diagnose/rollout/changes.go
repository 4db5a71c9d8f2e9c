package rollout

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state/podspec"
)

// Change is one setting that differs between two revisions. From or To is empty where the setting is absent.
type Change struct {
	Container text.Text `json:"container,omitempty"`
	Field     text.Text `json:"field"`
	From      text.Text `json:"from,omitempty"`
	To        text.Text `json:"to,omitempty"`
}

// Text gives "the image of app from shop:1 to shop:2".
func (c Change) Text() text.Text {
	what := "the " + c.Field
	if c.Container != "" {
		what += " of " + c.Container
	}
	return text.Sprintf("%s from %s to %s", what, cmp.Or(c.From, "none"), cmp.Or(c.To, "none"))
}

// maxChanges bounds a finding's size, since a pod may have hundreds of containers.
const maxChanges = 10

func changesBetween(namespace string, from, to podspec.Settings) []Change {
	type name struct{ container, field string }
	var names []name
	before, after := map[name]string{}, map[name]string{}
	for _, setting := range to.List() {
		names, after[name{setting.Container, setting.Field}] = append(names, name{setting.Container, setting.Field}), setting.Value
	}
	for _, setting := range from.List() {
		key := name{setting.Container, setting.Field}
		if before[key] = setting.Value; after[key] == "" {
			names = append(names, key)
		}
	}
	own := func(value string) text.Text {
		if value == "" {
			return ""
		}
		return text.Of(namespace, value)
	}
	var changes []Change
	for _, key := range names {
		if before[key] != after[key] && len(changes) < maxChanges {
			changes = append(changes, Change{own(key.container), own(key.field), own(before[key]), own(after[key])})
		}
	}
	return changes
}

// DescribeChanges lists the first few differences between two templates of a namespace. It is "" where there are none.
func DescribeChanges(namespace string, from, to podspec.Settings) text.Text {
	return describe(changesBetween(namespace, from, to))
}

// describe lists the first few changes.
func describe(changes []Change) text.Text {
	const shown = 3
	var phrases []text.Text
	for _, change := range changes[:min(len(changes), shown)] {
		phrases = append(phrases, change.Text())
	}
	if more := len(changes) - shown; more > 0 {
		phrases = append(phrases, text.Plain(text.Count(more, "more setting")))
	}
	return text.Join(phrases, "; ")
}

func isRestart(changes []Change) bool {
	return len(changes) == 1 && changes[0].Field.String() == podspec.RestartedField
}

// changesLine is a sentence on what the rollout changes, or "" where the old template is not known.
func (p *Progress) changesLine() text.Text {
	switch {
	case !p.compared:
		return ""
	case isRestart(p.Changes):
		return "The rollout is a restart. It changes no image, resource or probe."
	case len(p.Changes) == 0:
		return "The rollout changes no image, resource or probe. Unstick does not compare commands, environment values or annotations."
	}
	return text.Sprintf("The rollout changes %s.", describe(p.Changes)).In(p.Workload.Namespace)
}

// Dependence says which part of a pod template a cause depends on, and so which change can bring it about or end it.
type Dependence int

// The parts of a template.
const (
	OnImage Dependence = iota + 1
	OnResources
	OnPlacement
	OnAnything
)

// touchedBy reports whether the changes may bear on such a cause. No changes mean that one was made which Unstick cannot see.
func (d Dependence) touchedBy(changes []Change) bool {
	has := func(suffixes ...string) bool {
		return slices.ContainsFunc(changes, func(change Change) bool {
			return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(change.Field.String(), suffix) })
		})
	}
	switch d {
	case OnImage:
		return has(podspec.ImageField) || len(changes) == 0
	case OnResources:
		return has(" request", " limit")
	case OnPlacement:
		return has(podspec.NodeSelectorField) || len(changes) == 0
	}
	return d == OnAnything && !isRestart(changes)
}

// differsIn is like touchedBy, for the fields that podspec.Settings leaves out.
func (d Dependence) differsIn(a, b *corev1.PodSpec) bool {
	same := equality.Semantic.DeepEqual
	switch d {
	case OnImage:
		return !same(a.ImagePullSecrets, b.ImagePullSecrets)
	case OnPlacement:
		return !same(a.Affinity, b.Affinity) || !same(a.Tolerations, b.Tolerations) || !same(a.TopologySpreadConstraints, b.TopologySpreadConstraints)
	}
	return false
}
