package diagnose

import (
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Manifests turns advice on objects that are about to be applied into advice on their files.
// A kubectl command would not find such an object, or its change would be overwritten.
type Manifests struct {
	// Positions says where each object is defined, as in "web.yaml:12".
	Positions map[state.Ref]string
	// Exists reports whether the cluster has the object already.
	Exists func(state.Ref) bool

	// instead holds what replaces each command. A step whose replacement is empty is dropped.
	instead map[text.Text]text.Text
}

func (m *Manifests) has(object state.Ref) bool { return m != nil && m.Positions[object] != "" }

func (m *Manifests) note(command text.Text, verb string, object state.Ref, arguments []string) {
	if m == nil {
		return
	}
	if m.instead == nil {
		m.instead = map[text.Text]text.Text{}
	}
	isOption := func(word string) bool {
		return word == "-p" || word == "--overwrite" || strings.HasPrefix(word, "--type")
	}
	values := strings.Join(slices.DeleteFunc(slices.Clone(arguments), isOption), " ")
	switch exists := m.Exists(object); {
	case m.has(object) && isEdit(verb) && values != "":
		m.instead[command] = text.Sprintf(" (%s): %s", m.Positions[object], values)
	case m.has(object) && (isEdit(verb) || !exists):
		m.instead[command] = text.Sprintf(" (%s).", m.Positions[object])
	case !exists:
		m.instead[command] = ""
	}
}

func (m *Manifests) redirect(steps []Advice) []Advice {
	if m == nil {
		return steps
	}
	var redirected []Advice
	for _, step := range steps {
		switch instead, replaced := m.instead[step.Command]; {
		case !replaced:
			redirected = append(redirected, step)
		case instead != "":
			redirected = append(redirected, Advice{Text: step.Text.TrimSuffix(":") + instead})
		}
	}
	return redirected
}
