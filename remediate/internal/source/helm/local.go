package helm

import (
	"cmp"
	"slices"

	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/source/chart"
	"github.com/unstick-bot/unstick/remediate/internal/source/field"
	"github.com/unstick-bot/unstick/remediate/internal/source/kustomize"
	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
)

const maxCandidates = 200

// Rendered is a release whose chart is in the repository.
type Rendered struct {
	chart     *chart.Chart
	renderer  *chart.Renderer
	namespace string
	values    Values
	before    *kustomize.Build
}

// Render renders a release as it is.
func Render(c *chart.Chart, release Release, values Values) (*Rendered, error) {
	renderer, err := chart.NewRenderer(c, release.Name, release.Namespace)
	if err != nil {
		return nil, err
	}
	r := &Rendered{chart: c, renderer: renderer, namespace: release.Namespace, values: values}
	r.before, err = r.build(values)
	return r, err
}

func (r *Rendered) build(values Values) (*kustomize.Build, error) {
	files, err := r.renderer.Render(values.Merged())
	build := &kustomize.Build{Namespace: r.namespace}
	for _, file := range files {
		build.Objects = append(build.Objects, kustomize.Objects(file)...)
	}
	return build, err
}

// Makes reports whether the chart's own templates, or those of a subchart in the repository, make the target.
func (r *Rendered) Makes(target state.Ref) bool {
	return slices.ContainsFunc(r.before.Objects, func(object kustomize.Object) bool { return object.Is(target, r.namespace) })
}

// Find returns the edits to the values that make the patch, and change nothing else that the chart renders.
func (r *Rendered) Find(patch manifest.Patch) ([]manifest.Edit, error) {
	index, err := r.before.Find(patch.Target, "the chart in "+r.chart.Dir)
	if err != nil {
		return nil, err
	}
	object := r.before.Objects[index].Node
	if err := field.RequireLive(object, patch); err != nil {
		return nil, err
	}
	// Keys are removed last, so that no map is empty on the way.
	ordered := slices.Clone(patch.Edits)
	slices.SortStableFunc(ordered, func(a, b manifest.Edit) int {
		return cmp.Compare(min(len(b.After.String()), 1), min(len(a.After.String()), 1))
	})
	var accepted []manifest.Edit
	for i, edit := range ordered {
		if field.Made(object, edit) {
			continue
		}
		guesses := candidates(r.values.Merged(), r.before.Objects[index].Node, edit)
		if len(guesses) > maxCandidates {
			return nil, repo.Decline("Over %d values could set %s, which is more than Unstick tries.", maxCandidates, edit.Path)
		}
		var working []candidate
		var obstacle error
		for _, guess := range guesses {
			after, err := r.try(slices.Concat(accepted, guess))
			switch {
			case r.renderer.Exhausted():
				return nil, r.renderer.TooMuch()
			case err != nil:
				obstacle = cmp.Or(obstacle, obstacleIn(guess, edit, err))
				continue
			case len(after.Objects) != len(r.before.Objects) || !field.Made(after.Objects[index].Node, ordered[:i+1]...):
				continue
			}
			if other := r.alsoSet(after, index, patch, guess); other != "" {
				obstacle = repo.Decline("The value %s also sets %s. Give %s a value of its own, or change both by hand.", guess[0].Path, other, patch.Target)
			} else {
				working, object = append(working, guess), after.Objects[index].Node
			}
		}
		switch {
		case len(working) > 1:
			return nil, repo.Decline("Either of the values %s and %s would set %s.", working[0][0].Path, working[1][0].Path, edit.Path)
		case len(working) == 0:
			return nil, cmp.Or(obstacle, repo.Decline("No value of the release sets %s of %s. Look in the template %s, or in the chart's appVersion "+
				"or a subchart's defaults.", edit.Path, patch.Target, object.File.Name))
		}
		accepted = append(accepted, working[0]...)
	}
	return accepted, nil
}

func (r *Rendered) try(edits []manifest.Edit) (*kustomize.Build, error) {
	values, err := r.values.With(edits)
	if err != nil {
		return nil, err
	}
	return r.build(values)
}

// obstacleIn keeps the error of a guess only if the value is named like the field. Any other guess was probably wrong.
func obstacleIn(guess candidate, edit manifest.Edit, err error) error {
	name := edit.Path[len(edit.Path)-1].Name
	if slices.ContainsFunc(guess[0].Path, func(step manifest.Step) bool { return step.Name == name }) {
		return err
	}
	return nil
}

// alsoSet names what else a guess changes, or could change in a dependency that is not rendered.
func (r *Rendered) alsoSet(after *kustomize.Build, index int, patch manifest.Patch, guess candidate) string {
	for _, edit := range guess {
		if missing := missingReader(r.chart, edit.Path); missing != "" {
			return "what the dependency " + missing + " makes of it"
		}
	}
	return r.before.Unplanned(after, index, patch.Edits)
}

// missingReader returns a dependency that is given the value and is not in the repository, or "".
func missingReader(c *chart.Chart, path manifest.Path) string {
	isGlobal := path[0].Name == "global"
	for _, name := range c.Missing {
		if isGlobal || name == path[0].Name {
			return name
		}
	}
	for _, subchart := range c.Subcharts {
		var missing string
		if isGlobal {
			missing = missingReader(subchart, path)
		} else if subchart.Name == path[0].Name && len(path) > 1 {
			missing = missingReader(subchart, path[1:])
		}
		if missing != "" {
			return missing
		}
	}
	return ""
}
