package source

import (
	"path"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/source/declared"
	"github.com/unstick-bot/unstick/remediate/internal/source/helm"
	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
	"github.com/unstick-bot/unstick/remediate/internal/source/yamltree"
)

// requireUnshared declines a change to a values file that would reach another release: one that the repository declares,
// or one that it only has a values file for.
func (e *editor) requireUnshared(r release, changed helm.Layer, own helm.Values) error {
	if err := e.loadGraph(); err != nil {
		return err
	}
	shared := func(with string) error {
		return repo.Decline("The value in %s is shared with %s, which would change too. "+
			"Change it there if both should, or else override it for this release alone.", changed.Name, with)
	}
	if users := e.graph.Users(changed.Name); len(users) > 0 {
		return shared("the kustomization in " + users[0])
	}
	for _, find := range []func(release, helm.Layer, helm.Values) (string, error){e.declaredSharer, e.parentChart, e.helmfile, e.siblingSharer} {
		if other, err := find(r, changed, own); err != nil {
			return err
		} else if other != "" {
			return shared(other)
		}
	}
	return nil
}

// reaches reports whether the changed layer alters what a chart sees of the values.
func reaches(changed helm.Layer, values helm.Values) bool {
	after := slices.Clone(values)
	for i := range after {
		if after[i].Name == changed.Name {
			after[i].Values = changed.Values
		}
	}
	return !yamltree.Equal(values.Merged(), after.Merged())
}

func (e *editor) declaredSharer(r release, changed helm.Layer, _ helm.Values) (string, error) {
	var words []string
	if r.ChartDir != "" && r.ChartDir != "." && repo.Within(r.ChartDir, changed.Name) {
		words = append(words, path.Base(r.ChartDir))
	}
	applications, err := declared.Find(e.files, e.builder, e.graph, declared.Argo)
	if err != nil {
		return "", err
	}
	releases, err := declared.Find(e.files, e.builder, e.graph, declared.FluxHelm, append(words, "GitRepository")...)
	if err != nil {
		return "", err
	}
	foundOwn := false
	for _, object := range slices.Concat(applications, releases) {
		for _, other := range helm.ReleasesOf(object.Node, func(source *yamltree.Node) bool { return declared.Elsewhere(source, r.live) }) {
			if !slices.Contains(other.Files, changed.Name) && path.Join(other.ChartDir, "values.yaml") != changed.Name {
				continue
			}
			other.MayLackFiles = true
			values, err := e.valuesFiles(other)
			if err != nil && !repo.IsDeclined(err) {
				return "", err
			}
			if err == nil && !reaches(changed, append(values, other.Inline...)) {
				continue
			}
			if foundOwn || !declared.MayBe(object, r.live) || !e.sameFiles(other.Files, r.Files) {
				return object.Text("kind") + " " + object.Ref().Name + " at " + object.Get("kind").Place(), nil
			}
			foundOwn = true
		}
	}
	return "", nil
}

func (e *editor) sameFiles(a, b []string) bool {
	existing := func(names []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !e.files.Has(name) })
	}
	return slices.Equal(existing(a), existing(b))
}

// parentChart returns a chart that depends on the release's own, and so gets its defaults.
func (e *editor) parentChart(r release, changed helm.Layer, _ helm.Values) (string, error) {
	if r.chart == nil || changed.Name != path.Join(r.ChartDir, "values.yaml") {
		return "", nil
	}
	for _, name := range e.files.Files() {
		if path.Base(name) != "Chart.yaml" {
			continue
		}
		file, err := e.builder.Parse(e.files, name)
		if repo.IsDeclined(err) {
			continue
		} else if err != nil {
			return "", err
		}
		dependsOnIt := func(dependency *yamltree.Node) bool {
			local, isLocal := strings.CutPrefix(dependency.Text("repository"), "file://")
			return isLocal && path.Join(path.Dir(name), local) == r.ChartDir
		}
		if path.Join(path.Dir(name), "charts") == path.Dir(r.ChartDir) || slices.ContainsFunc(file.First().Items("dependencies"), dependsOnIt) {
			return "the chart in " + path.Dir(name), nil
		}
	}
	return "", nil
}

// helmfile returns one that has several environments, and gives the file to each.
func (e *editor) helmfile(_ release, changed helm.Layer, _ helm.Values) (string, error) {
	for _, name := range e.files.Files() {
		dir := path.Dir(name)
		if !strings.HasPrefix(path.Base(name), "helmfile.") || !repo.Within(dir, changed.Name) {
			continue
		}
		if lists, err := e.files.Mentions(name, "environments", strings.TrimPrefix(changed.Name, dir+"/")); err != nil || lists {
			return "the other environments of " + name, err
		}
	}
	return "", nil
}

// siblingSharer looks for the values file of an environment whose release is declared elsewhere.
// Such a file counts if it may be laid over the changed one, and leaves the value alone.
func (e *editor) siblingSharer(r release, changed helm.Layer, own helm.Values) (string, error) {
	isLast := len(r.Files) > 0 && r.Files[len(r.Files)-1] == changed.Name
	isDefaults := r.chart != nil && changed.Name == path.Join(r.ChartDir, "values.yaml")
	inBaseDir := baseName.MatchString(path.Base(path.Dir(changed.Name)))
	isBase := !isLast || isDefaults || inBaseDir || baseName.MatchString(path.Base(changed.Name))
	below := own[:1+slices.IndexFunc(own, func(layer helm.Layer) bool { return layer.Name == changed.Name })]
	// values-prod-eu.yaml is laid over values-prod.yaml, as that is over values.yaml.
	stem := strings.TrimSuffix(changed.Name, path.Ext(changed.Name))
	mayBeFarOver, known := e.fartherValues(r, changed.Name, isDefaults, isBase), own.Merged()
	for _, name := range e.files.Files() {
		extends := strings.HasPrefix(name, stem+"-") || strings.HasPrefix(name, stem+".") || strings.HasPrefix(name, stem+"_")
		isOwn := slices.ContainsFunc(own, func(layer helm.Layer) bool { return layer.Name == name })
		mayBeOver := extends || (isBase && e.liesBeside(name, changed.Name, r, isDefaults))
		if isOwn || !repo.IsYAML(name) || (!mayBeOver && !mayBeFarOver(name)) {
			continue
		}
		file, err := e.builder.Parse(e.files, name)
		if err != nil && !repo.IsDeclined(err) {
			return "", err
		}
		// A file that lies farther off counts only if it looks like values for the same chart.
		if !mayBeOver && (err != nil || !sharesKey(file.First(), known)) {
			continue
		}
		if err != nil {
			return name, nil //nolint:nilerr // A file that cannot be read may leave the value alone.
		}
		isManifest := file.First().Get("apiVersion") != nil
		if !isManifest && reaches(changed, append(slices.Clip(below), helm.Layer{Name: name, Values: file})) {
			return "the release that uses " + name, nil
		}
	}
	return "", nil
}

// sharesKey passes over a key that holds another sort of value, as the volumes of a Compose file do.
func sharesKey(values, known *yamltree.Node) bool {
	for key, value := range values.Entries {
		own := known.Get(key)
		if own != nil && (!own.IsSet() || !value.IsSet() || own.Kind == value.Kind || (own.IsScalar() && value.IsScalar())) {
			return true
		}
	}
	return false
}

// fartherValues returns a test for the other files that may be laid over the changed one. For a chart's defaults they are
// named after the chart, unless it is the only one. For a common file they lie below its directory. None is hidden, or in a chart.
func (e *editor) fartherValues(r release, changed string, isDefaults, isBase bool) func(name string) bool {
	var charts []string
	for _, name := range e.files.Files() {
		if path.Base(name) == "Chart.yaml" {
			charts = append(charts, path.Dir(name))
		}
	}
	isOnlyChart := !slices.ContainsFunc(charts, func(dir string) bool { return !repo.Within(r.ChartDir, dir) })
	return func(name string) bool {
		switch {
		case strings.Contains("/"+name, "/."), slices.ContainsFunc(charts, func(dir string) bool { return repo.Within(dir, name) }):
			return false
		case isDefaults:
			return isOnlyChart || strings.Contains(name, path.Base(r.ChartDir))
		}
		return (isBase || path.Base(changed) == "values.yaml") && repo.Within(path.Dir(changed), name)
	}
}

// liesBeside reports whether a file lies where another environment's values would.
func (e *editor) liesBeside(name, changed string, r release, forDefaults bool) bool {
	if inChart := strings.TrimPrefix(name, r.ChartDir+"/"); r.chart != nil && repo.Within(r.ChartDir, name) {
		top, _, _ := strings.Cut(inChart, "/")
		isChartsOwn := slices.Contains([]string{"templates", "charts", "crds", "ci", "tests", "files", "Chart.yaml"}, top) || top[0] == '.'
		if isChartsOwn || forDefaults {
			return !isChartsOwn
		}
	}
	theirs := strings.Split(name, "/")
	return slices.ContainsFunc(r.Files, func(own string) bool {
		ours := strings.Split(own, "/")
		i := differingPart(ours, theirs)
		if i < 0 || (r.chart != nil && own == path.Join(r.ChartDir, "values.yaml")) {
			return false
		}
		// apps/cart/values-prod.yaml is laid over apps/cart/values.yaml, if there is one, and not over apps/web/values.yaml.
		rest, inSameDir := strings.CutPrefix(changed, path.Join(ours[:i+1]...)+"/")
		return !inSameDir || baseName.MatchString(ours[i]) || !e.files.Has(path.Join(path.Join(theirs[:i+1]...), rest))
	})
}

// requireOneReader declines a change to a ConfigMap from which several HelmReleases take values.
func (e *editor) requireOneReader(configMap state.Ref) error {
	build, err := e.buildDir("HelmRelease")
	if err != nil {
		return err
	}
	var readers []string
	for _, object := range build.Objects {
		// The live name may have gained a prefix and a hash.
		reads := func(reference *yamltree.Node) bool {
			return reference.Text("kind") == configMap.Kind && strings.Contains(configMap.Name, reference.Text("name"))
		}
		if slices.ContainsFunc(object.Items("spec", "valuesFrom"), reads) {
			readers = append(readers, object.Ref().Name)
		}
	}
	if len(readers) > 1 {
		return repo.Decline("The value is in %s, which the HelmReleases %s and %s both read. Override it for this release alone.",
			configMap, readers[0], readers[1])
	}
	return nil
}
