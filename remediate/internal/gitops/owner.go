package gitops

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state/managedby"
)

// Reverts is the usual effect of a tool's next run.
const Reverts = "will revert this change"

// ObjectPatch returns the patch to a Kubernetes object's manifest. effect completes "Its next sync …".
func ObjectPatch(kind *state.Kind, object state.Object, effect string, edits ...manifest.Edit) manifest.Patch {
	patch := manifest.Patch{Target: kind.RefTo(object), Edits: edits, Namespace: object.GetNamespace(), Manager: kind.ManagerOf(object)}
	return WithWarning(patch, effect)
}

// WithWarning returns the patch with a warning, if a tool manages its target. effect completes "Its next sync …".
func WithWarning(patch manifest.Patch, effect string) manifest.Patch {
	if patch.Manager.Tool() != "" {
		patch.Warning = patch.Manager.Warning(patch.Target.Text(), patch.Namespace, effect)
	}
	return patch
}

// MarkedBy returns the patch with Terraform as its manager, if the mark is Terraform's.
// marked is the cloud resource that has the mark, in words, and consequence is a sentence without its full stop.
func MarkedBy(p manifest.Patch, mark cloud.OwnerMark, marked, consequence string) manifest.Patch {
	if mark.Terraform() {
		p.Manager = managedby.Manager{Kind: managedby.TerraformResource}
		p.Warning = text.Sprintf("Terraform manages %s (%s). %s.", marked, mark, consequence)
	}
	return p
}

// NextApplyReverts is the usual consequence for MarkedBy.
const NextApplyReverts = "Its next apply " + Reverts

// OwnerOf says which tool manages the patches' targets, and what to commit. It returns nil if none does.
func OwnerOf(patches []manifest.Patch) *v1alpha1.Owner {
	var owner *v1alpha1.Owner
	for _, patch := range patches {
		switch tool := patch.Manager.Tool(); {
		case tool == "":
		case owner == nil:
			owner = &v1alpha1.Owner{Tool: tool, Warning: patch.Warning, Commit: instruction(patch)}
		default:
			owner.Warning += " " + patch.Warning
			owner.Commit += " " + instruction(patch)
		}
	}
	return owner
}

// Instruction tells a person how to make the patches by hand, whether or not a tool is known to manage their targets.
func Instruction(patches []manifest.Patch) text.Text {
	var sentences []text.Text
	for _, patch := range patches {
		sentences = append(sentences, instruction(patch))
	}
	return text.Join(sentences, " ")
}

// instruction tells a person how to make a managed patch by hand.
func instruction(p manifest.Patch) text.Text {
	return text.Of(p.Namespace, describeEdits(p))
}

func describeEdits(p manifest.Patch) string {
	describe := inHCL
	if p.Resource == "" {
		describe = inManifest
	}
	var settings []string
	for _, edit := range p.Edits {
		settings = append(settings, describe(edit))
	}
	switch {
	case p.Adds != "":
		last := len(settings) - 1
		arguments := strings.Join(settings[:last], ", ") + " and " + settings[last]
		return fmt.Sprintf("Add the %s there, or else add a %s with %s.", p.Adds, p.Resource, arguments)
	case p.Resource != "":
		return fmt.Sprintf("In its %s, set %s.", p.Resource, strings.Join(settings, " and "))
	}
	return fmt.Sprintf("In %s for %s, set %s.", cmp.Or(p.Manager.Source(), "the manifest"), p.Target.String(), strings.Join(settings, " and "))
}

// itemField splits a path that ends in a field of a list's element.
func itemField(path manifest.Path) (list manifest.Path, item manifest.Step, field string, ok bool) {
	last := len(path) - 1
	if last < 2 || !path[last-1].IsItem() {
		return nil, manifest.Step{}, "", false
	}
	return path[:last-1], path[last-1], path[last].Name, true
}

func inManifest(e manifest.Edit) string {
	after := e.After.String()
	if e.After.IsZero() {
		after = "null"
	}
	if list, item, field, ok := itemField(e.Path); ok {
		return fmt.Sprintf("the %s of %s in %s to %s", field, item.Equals, list, after)
	}
	return fmt.Sprintf("%s to %s", e.Path, after)
}

func inHCL(e manifest.Edit) string {
	if list, item, field, ok := itemField(e.Path); ok {
		return fmt.Sprintf("%s = %s in the %s block with %s = %q", field, e.After, list, item.Where, item.Equals)
	}
	return fmt.Sprintf("%s = %s", e.Path, e.After)
}
