package source

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/source/chart"
	"github.com/unstick-bot/unstick/remediate/internal/source/field"
	"github.com/unstick-bot/unstick/remediate/internal/source/helm"
	"github.com/unstick-bot/unstick/remediate/internal/source/kustomize"
	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
	"github.com/unstick-bot/unstick/remediate/internal/source/yamltree"
)

// release is the target's Helm release, with all that the repository has of it.
type release struct {
	helm.Release
	// live is the HelmRelease or Application, and chart the chart. Either may be nil.
	live  *yamltree.Node
	chart *chart.Chart
	// inDir is set where the editor's Dir has the manifest of live.
	inDir bool
}

// editHelm makes a patch by changing values, in a file or in the manifest of the release.
func (e *editor) editHelm(given Helm, inDir bool, patch manifest.Patch) error {
	r, err := e.loadRelease(given, patch.Target)
	if err != nil {
		return err
	}
	r.inDir = inDir && e.Dir != ""
	values, err := e.values(r)
	if err != nil {
		return err
	}
	edits, check, err := findValues(r, values, given.Workloads, patch)
	if err != nil {
		return err
	}
	after, err := values.With(edits)
	if err != nil {
		return err
	}
	changed, err := values.Changed(after)
	if err != nil {
		return err
	}
	if r.chart == nil || len(r.chart.Missing) > 0 {
		if err := requireOnly(edits, values, after); err != nil {
			return err
		}
	}
	// A later step can still decline, and then nothing of this patch may remain.
	next := *e
	next.checks = append(slices.Clip(e.checks), check)
	for _, layer := range changed {
		if layer.Edits == nil {
			err = next.writeValuesFile(r, layer, values)
		} else {
			err = next.writeHolder(r, layer)
		}
		if err != nil {
			return err
		}
	}
	*e = next
	return nil
}

func (e *editor) loadRelease(given Helm, target state.Ref) (r release, err error) {
	if r.live, err = fromCluster(given.Release); err != nil {
		return r, err
	}
	if r.live != nil {
		if r.Release, err = helm.ReleaseOf(r.live, given.Chart); err != nil {
			return r, err
		}
	}
	r.Name, r.Namespace, r.ChartDir = cmp.Or(given.Name, r.Name), cmp.Or(r.Namespace, target.Namespace), given.Chart
	if given.ValuesFiles != nil {
		listed := len(r.Files)
		if r.Files = slices.Clone(given.ValuesFiles); listed > len(r.Files) && len(r.Files) > 0 {
			// The others are in another repository, anywhere before the last.
			r.Files = slices.Insert(r.Files, len(r.Files)-1, "")
		}
	}
	if given.Chart == "" {
		return r, nil
	}
	if err := kustomize.RequireNoOverrides(e.files, given.Chart); err != nil {
		return r, err
	}
	r.chart, err = chart.Load(e.files, given.Chart)
	return r, err
}

// values returns the release's layers.
func (e *editor) values(r release) (helm.Values, error) {
	values, err := e.valuesFiles(r.Release)
	if err != nil {
		return nil, err
	}
	for _, reference := range r.From {
		layer, err := e.referencedValues(r, reference)
		if err != nil {
			return nil, err
		}
		values = append(values, layer)
	}
	return append(values, r.Inline...), nil
}

func (e *editor) valuesFiles(r helm.Release) (helm.Values, error) {
	names := r.Files
	if defaults := path.Join(r.ChartDir, "values.yaml"); r.ChartDir != "" && !r.ReplacesDefaults && e.files.Has(defaults) {
		names = append([]string{defaults}, names...)
	}
	var values helm.Values
	for _, name := range names {
		if name == "" {
			values = append(values, helm.Layer{Name: "a values file from elsewhere"})
		} else if e.files.Has(name) || !r.MayLackFiles {
			file, err := e.builder.Parse(e.files, name)
			if err != nil {
				return nil, err
			}
			if len(file.Documents) > 1 {
				return nil, repo.Decline("%s has several documents, which versions of Helm read differently.", name)
			}
			values = append(values, helm.Layer{Name: name, Values: file})
		}
	}
	return values, nil
}

// referencedValues reads an entry of a HelmRelease's valuesFrom, if it is a ConfigMap that is applied along with the release.
func (e *editor) referencedValues(r release, reference *yamltree.Node) (helm.Layer, error) {
	holder := state.Ref{Kind: reference.Text("kind"), Namespace: r.live.Text("metadata", "namespace"), Name: reference.Text("name")}
	unread := helm.Layer{Name: holder.Kind + " " + holder.Name}
	if holder.Kind != state.ConfigMaps.Name || reference.Text("targetPath") != "" || !r.inDir {
		return unread, nil
	}
	build, err := e.buildDir(holder.Kind)
	if err != nil {
		return unread, err
	}
	key := cmp.Or(reference.Text("valuesKey"), "values.yaml")
	index := slices.IndexFunc(build.Objects, func(object kustomize.Object) bool { return object.Is(holder, build.Namespace) })
	if index < 0 || build.Objects[index].Text("data", key) == "" {
		return unread, nil
	}
	layer, err := helm.TextLayer(key+" in "+unread.Name, build.Objects[index].Text("data", key), manifest.Field("data").Key(key))
	layer.Holder = holder.Name
	return layer, err
}

// findValues returns the edits to the values, and a sentence on how sure they are.
func findValues(r release, values helm.Values, workloads []state.Ref, patch manifest.Patch) ([]manifest.Edit, string, error) {
	names := func(edits []manifest.Edit) string {
		var paths []string
		for _, edit := range edits {
			paths = append(paths, edit.Path.String())
		}
		return text.List(paths)
	}
	remote := helm.Remote{Values: values, Workloads: workloads}
	if r.chart != nil {
		rendered, err := helm.Render(r.chart, r.Release, values)
		if err != nil {
			return nil, "", err
		}
		if rendered.Makes(patch.Target) || len(r.chart.Missing) == 0 {
			// Values that could not be read, or what the cluster offers, can turn on more than shows here.
			isUnseen := func(workload state.Ref) bool { return !rendered.Makes(workload) }
			if i := slices.IndexFunc(workloads, isUnseen); i >= 0 && len(r.chart.Missing) == 0 {
				return nil, "", repo.Decline("The release runs %s, which the chart in %s does not make from the values that Unstick can read. "+
					"So it cannot tell what else a value sets.", workloads[i], r.ChartDir)
			}
			edits, err := rendered.Find(patch)
			return edits, "Rendered the chart in " + r.ChartDir + " before and after changing " + names(edits) +
				": only the planned fields of " + patch.Target.String() + " differ.", err
		}
		remote.Dependencies = r.chart.Missing
	}
	edits, err := remote.Find(patch)
	return edits, "The chart is not in this repository, and was not rendered. " + names(edits) + " has the live value, and is the usual name for " +
		"this field. Check that the chart uses it for nothing else, such as a hook.", err
}

// requireOnly declines if other values changed too, as through an alias, where no rendering shows what that does.
func requireOnly(edits []manifest.Edit, before, after helm.Values) error {
	if other, differ := field.Unplanned(before.Merged(), after.Merged(), edits); differ {
		return repo.Decline("The value %s is shared with %s through an anchor. Give it a value of its own.", edits[0].Path, other)
	}
	return nil
}

func (e *editor) writeValuesFile(r release, layer helm.Layer, before helm.Values) error {
	if r.NeedsNewVersion {
		return repo.Decline("The value is in %s, and Flux applies a change there only with a new version of the chart. "+
			"Change both, or set the value in the HelmRelease.", layer.Name)
	}
	if err := e.requireUnshared(r, layer, before); err != nil {
		return err
	}
	e.files = e.files.With(layer.Name, []byte(layer.Values.Text))
	return nil
}

// writeHolder changes values inside the manifest of the release, or of its ConfigMap.
func (e *editor) writeHolder(r release, layer helm.Layer) error {
	group, _, _ := strings.Cut(r.live.Text("apiVersion"), "/")
	patch := manifest.Patch{Target: kustomize.Object{Node: r.live}.Ref(), Edits: layer.Edits(layer.Values)}
	patch.Target.Group = group
	switch {
	case !r.inDir:
		return repo.Decline("The value is in %s, and Unstick does not know which file defines that. Change it there.", layer.Name)
	case len(patch.Edits) == 0:
		return repo.Decline("The change would add or remove %s, and Unstick only changes the value of a parameter.", layer.Name)
	case layer.Holder != "":
		patch.Target = state.ConfigMaps.Ref(patch.Target.Namespace, layer.Holder)
		if err := e.requireOneReader(patch.Target); err != nil {
			return err
		}
	}
	return e.editManifests(patch)
}

// buildDir builds the directory that has the release's manifest, for its objects of one kind.
func (e *editor) buildDir(kind string) (*kustomize.Build, error) {
	applier, err := fromCluster(e.Applier)
	if err != nil {
		return nil, err
	}
	return e.builder.Build(e.files, e.Dir, kustomize.ApplierOf(applier, e.Dir), kind)
}
