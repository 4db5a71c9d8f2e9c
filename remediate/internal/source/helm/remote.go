package helm

import (
	"regexp"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/source/field"
	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
	"github.com/unstick-bot/unstick/remediate/internal/source/yamltree"
)

// Remote is a release whose chart cannot be rendered.
type Remote struct {
	Values Values
	// Dependencies are the keys under which a wrapping chart passes values on. It is empty where there is no such chart.
	Dependencies []string
	// Workloads are all that the release runs.
	Workloads []state.Ref
}

// Find returns the edits to the values that make the patch in a chart which names its values in the usual way.
// Each value must be set already, to the live one, and must plainly belong to the target.
func (r Remote) Find(patch manifest.Patch) ([]manifest.Edit, error) {
	if !slices.Contains(r.Workloads, patch.Target) {
		return nil, repo.Decline("The chart is not in this repository, so Unstick cannot tell which of its values belong to %s alone.", patch.Target)
	}
	merged := r.Values.Merged()
	var edits []manifest.Edit
	for _, edit := range patch.Edits {
		var found []manifest.Edit
		for _, scope := range r.scopes(merged, patch.Target, edit) {
			found = append(found, conventional(merged, scope, edit)...)
		}
		switch {
		case len(found) == 0:
			return nil, repo.Decline("The chart is not in this repository, and no value of a usual name sets %s for %s alone. "+
				"Look the value up in the chart's documentation.", edit.Path, patch.Target)
		case len(found) > 1:
			return nil, repo.Decline("The chart is not in this repository, so Unstick cannot tell whether %s or %s sets %s.",
				found[0].Path, found[1].Path, edit.Path)
		}
		edits = append(edits, found[0])
	}
	if field.Made(merged, edits...) {
		return nil, field.Committed(patch)
	}
	for _, edit := range edits {
		if node := field.Find(merged, edit.Path); !field.Is(node, edit.Path, edit.Before) {
			return nil, field.Differs(edit, field.ValueOf(node), node.Place())
		}
	}
	return edits, nil
}

// scopes returns the maps of the values that belong to the target alone, and to the container that the edit names:
// the top one in a release with one workload, or one that is named like the end of the target's name.
func (r Remote) scopes(merged *yamltree.Node, target state.Ref, edit manifest.Edit) []manifest.Path {
	tops := []manifest.Path{nil}
	if len(r.Dependencies) > 0 {
		tops = nil
		for _, name := range r.Dependencies {
			tops = append(tops, manifest.Path(nil).Field(name))
		}
	}
	// A sidecar is not named like its workload, and has values of its own.
	if container, _ := splitAtContainer(edit.Path); !strings.Contains("-"+target.Name+"-", "-"+container+"-") && container != "" {
		return nil
	}
	var scopes []manifest.Path
	for _, top := range tops {
		if len(tops) > 1 && !strings.Contains(target.Name, top[0].Name) {
			continue
		}
		if len(r.Workloads) == 1 {
			scopes = append(scopes, top)
		}
		for key := range field.Find(merged, top).Entries {
			isNamedSo := func(workload state.Ref) bool { return strings.HasSuffix(workload.Name, "-"+kebab(key)) }
			isOther := func(workload state.Ref) bool { return workload != target && isNamedSo(workload) }
			if isNamedSo(target) && !slices.ContainsFunc(r.Workloads, isOther) {
				scopes = append(scopes, top.Field(key))
			}
		}
	}
	return scopes
}

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

func kebab(key string) string { return strings.ToLower(wordStart.ReplaceAllString(key, "$1-$2")) }

func splitAtContainer(path manifest.Path) (container string, rest manifest.Path) {
	if i := slices.IndexFunc(path, func(step manifest.Step) bool { return step.Name == "containers" }); i >= 0 && i+2 < len(path) {
		return path[i+1].Equals, path[i+2:]
	}
	return "", nil
}

// conventional returns the edit as it would be for each value in the scope that is set, and usually stands for the field.
func conventional(merged *yamltree.Node, scope manifest.Path, edit manifest.Edit) []manifest.Edit {
	var paths []manifest.Path
	switch _, inContainer := splitAtContainer(edit.Path); {
	case edit.Before.IsZero() || edit.After.IsZero():
	case inContainer.String() == "image" && field.Find(merged, scope.Field("image")).Is(yamltree.Map):
		return imageTag(merged, scope.Field("image"), edit)
	case len(inContainer) > 0 && slices.Contains([]string{"image", "resources", "livenessProbe", "readinessProbe", "startupProbe"}, inContainer[0].Name):
		paths = append(paths, slices.Concat(scope, inContainer))
	case edit.Path.String() == "spec.replicas" && field.Find(merged, scope).Text("autoscaling", "enabled") != "true":
		paths = append(paths, scope.Field("replicaCount"), scope.Field("replicas"))
	case len(edit.Path) > 2 && slices.Contains([]string{"spec.strategy", "spec.updateStrategy"}, edit.Path[:2].String()):
		for _, name := range []string{"strategy", "updateStrategy", "deploymentStrategy"} {
			paths = append(paths, slices.Concat(scope.Field(name), edit.Path[2:]))
		}
	}
	var edits []manifest.Edit
	for _, path := range paths {
		if field.Find(merged, path).IsScalar() {
			edits = append(edits, manifest.Edit{Path: path, Before: edit.Before, After: edit.After})
		}
	}
	return edits
}

// imageTag returns the edit of an image's tag, if nothing else of the image changes. A digest would outrank the tag.
func imageTag(merged *yamltree.Node, at manifest.Path, edit manifest.Edit) []manifest.Edit {
	before, after, image := field.ParseImage(edit.Before.Text), field.ParseImage(edit.After.Text), field.Find(merged, at)
	onlyTag := before.Name == after.Name && before.Digest+after.Digest == "" && after.Tag != ""
	if !onlyTag || image.Text("tag") == "" || !strings.HasSuffix(before.Name, image.Text("repository")) {
		return nil
	}
	return []manifest.Edit{{Path: at.Field("tag"), Before: manifest.Value{Text: before.Tag}, After: manifest.Value{Text: after.Tag}}}
}
