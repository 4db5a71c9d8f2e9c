package diagnose

import (
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// editingVerbs are the kubectl commands whose change a tool that applies the object would take back.
var editingVerbs = []string{"edit", "patch", "scale", "set", "label", "annotate", "rollout undo", "rollout resume"}

func isEdit(verb string) bool {
	return slices.ContainsFunc(editingVerbs, func(editing string) bool { return strings.HasPrefix(verb, editing) })
}

const revertsByHand = "will revert a change made by hand"

// managerWarnings holds, for each suggested command that changes a managed object, what to say of its manager.
func (f *Facts) managerWarnings() map[text.Text]text.Text {
	type key struct{}
	return Memo(f.Actual(), key{}, func() map[text.Text]text.Text { return map[text.Text]text.Text{} })
}

func (f *Facts) noteChange(command text.Text, verb string, object state.Ref) {
	edits := isEdit(verb)
	if !edits && verb != "delete" {
		return
	}
	manager := f.Cluster.ManagerOf(object)
	if manager.Tool() == "" {
		return
	}
	effect, lasting := revertsByHand, "Make the change in"
	if !edits {
		effect, lasting = "will create it again", "To be rid of it, remove it from"
	}
	warning := text.Sprintf("%s %s %s.", manager.Warning(object.Text(), object.Namespace, effect), lasting, manager.Source())
	f.managerWarnings()[command] = warning.In(object.Namespace)
}

// withManagerWarnings follows the first step that changes each managed object with a word on its manager.
func (f *Facts) withManagerWarnings(steps []Advice) []Advice {
	warnings := f.managerWarnings()
	if len(warnings) == 0 {
		return steps
	}
	var warned []Advice
	for _, step := range steps {
		warned = append(warned, step)
		if warning := (Advice{Text: warnings[step.Command]}); warning.Text != "" && !slices.Contains(warned, warning) {
			warned = append(warned, warning)
		}
	}
	return warned
}
