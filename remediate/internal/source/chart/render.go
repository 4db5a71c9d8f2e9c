package chart

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	template "github.com/DataDog/datadog-agent/pkg/template/text"

	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
	"github.com/unstick-bot/unstick/remediate/internal/source/yamltree"
)

// Renderer renders one release with different values. All its renderings share one budget.
type Renderer struct {
	chart     *Chart
	release   map[string]any
	templates *template.Template
	// manifests has the names of each chart's templates that make objects.
	manifests map[*Chart][]string
	sandbox
}

// NewRenderer parses the templates of a chart and of its subcharts.
func NewRenderer(chart *Chart, release, namespace string) (*Renderer, error) {
	r := &Renderer{chart: chart, manifests: map[*Chart][]string{}, release: map[string]any{
		"Name": release, "Namespace": namespace, "Service": "Helm", "Revision": 1, "IsInstall": true, "IsUpgrade": false,
	}}
	r.templates = template.New("").Option("missingkey=zero").Funcs(r.functions()).Funcs(methods.Functions())
	return r, r.parseChart(chart, chart.Name)
}

// parseChart takes subcharts first, so that a parent's definitions win.
func (r *Renderer) parseChart(chart *Chart, fullName string) error {
	for _, subchart := range chart.Subcharts {
		if err := r.parseChart(subchart, path.Join(fullName, "charts", subchart.Name)); err != nil {
			return err
		}
	}
	dir := path.Join(chart.Dir, "templates")
	for pending := slices.Clone(chart.files.Children(dir)); len(pending) > 0; pending = pending[1:] {
		file := pending[0]
		if chart.files.IsDir(file) {
			pending = append(pending, chart.files.Children(file)...)
			continue
		}
		content, err := chart.files.Read(file)
		if err != nil {
			return err
		}
		name := path.Join(fullName, "templates", strings.TrimPrefix(file, dir))
		if err := r.parse(name, string(content)); err != nil {
			return r.failure(err)
		}
		if !strings.HasPrefix(path.Base(file), "_") && path.Base(file) != "NOTES.txt" {
			r.manifests[chart] = append(r.manifests[chart], name)
		}
	}
	return nil
}

func (r *Renderer) parse(name, text string) error {
	if _, err := r.templates.New(name).Parse(text); err != nil {
		return err
	}
	for _, parsed := range r.templates.Templates() {
		r.meter(parsed.Tree)
	}
	return nil
}

// Render returns the files that the chart makes from values that include its own defaults.
func (r *Renderer) Render(values *yamltree.Node) ([]*yamltree.File, error) {
	r.steps = 0
	return r.render(r.chart, values)
}

func (r *Renderer) render(chart *Chart, values *yamltree.Node) ([]*yamltree.File, error) {
	var files []*yamltree.File
	for _, subchart := range chart.Subcharts {
		if own := subchart.valuesOf(values); own != nil {
			more, err := r.render(subchart, own)
			if err != nil {
				return nil, err
			}
			files, values = append(files, more...), values.With(own, subchart.Name)
		}
	}
	about := map[string]any{"Name": chart.Name}
	for _, key := range []string{"Version", "AppVersion", "Description", "Type", "Home"} {
		about[key] = chart.metadata.Text(strings.ToLower(key[:1]) + key[1:])
	}
	about["Annotations"] = plain(Merge(&yamltree.Node{Kind: yamltree.Map}, chart.metadata.Get("annotations")))
	scope := map[string]any{
		"Values": plain(Merge(&yamltree.Node{Kind: yamltree.Map}, values)), "Release": r.release, "Chart": about,
		"Capabilities": capabilities{}, "Files": chartFiles{chart},
	}
	for _, name := range r.manifests[chart] {
		scope["Template"] = map[string]any{"Name": name, "BasePath": name[:strings.LastIndex(name, "/templates/")] + "/templates"}
		text, err := r.include(name, scope)
		if err != nil {
			return nil, r.failure(err)
		}
		file, err := yamltree.Parse(name, strings.ReplaceAll(text, "<no value>", ""))
		if err != nil {
			return nil, repo.Decline("Unstick cannot render the chart in %s: %s does not yield valid YAML.", r.chart.Dir, name)
		}
		files = append(files, file)
	}
	return files, nil
}

var placeInError = regexp.MustCompile(`template: (\S+?:\d+)`)

// TooMuch is the error for a chart that has passed a limit.
func (r *Renderer) TooMuch() error {
	return repo.Decline("Rendering the chart in %s takes more work than Unstick allows.", r.chart.Dir)
}

// failure says where a template failed, and not why: its own message can hold any value.
func (r *Renderer) failure(err error) error {
	if errors.Is(err, errTooMuch) {
		return r.TooMuch()
	}
	place := "a template"
	if match := placeInError.FindStringSubmatch(err.Error()); match != nil {
		place = match[1]
	}
	var missing string
	if len(r.chart.Missing) > 0 {
		missing = fmt.Sprintf(" It may need the dependency %s, which is not in the repository.", r.chart.Missing[0])
	}
	return repo.Decline("Unstick cannot render the chart in %s: it fails at %s.%s", r.chart.Dir, place, missing)
}

func (r *Renderer) include(name string, data any) (string, error) {
	if r.depth++; r.depth > maxIncludeDepth {
		return "", errTooMuch
	}
	defer func() { r.depth-- }()
	out := &meteredText{sandbox: &r.sandbox}
	err := r.templates.ExecuteTemplate(out, name, data)
	return out.text.String(), err
}

func (r *Renderer) tpl(text string, data any) (string, error) {
	if !strings.Contains(text, "{{") {
		return text, nil
	}
	name := "tpl " + text
	if r.templates.Lookup(name) == nil {
		if err := errors.Join(r.spend(parseCost*len(text)+len(r.metered)), r.parse(name, text)); err != nil {
			return "", err
		}
	}
	rendered, err := r.include(name, data)
	return strings.ReplaceAll(rendered, "<no value>", ""), err
}

// capabilities claims a recent cluster with every API, so that a value's every use shows.
type capabilities struct {
	KubeVersion kubeVersion
	APIVersions apiVersions
}

type kubeVersion struct{}

func (kubeVersion) Major() string        { return "1" }
func (kubeVersion) Minor() string        { return "34" }
func (kubeVersion) Version() string      { return "v1.34.0" }
func (v kubeVersion) GitVersion() string { return v.Version() }
func (v kubeVersion) String() string     { return v.Version() }

type apiVersions struct{}

func (apiVersions) Has(string) bool { return true }

// chartFiles is a template's .Files.
type chartFiles struct{ chart *Chart }

// Get returns "" for a file that is not in the chart, as Helm does.
func (f chartFiles) Get(name string) (string, error) {
	name = path.Join(f.chart.Dir, name)
	if !repo.Within(f.chart.Dir, name) || !f.chart.files.Has(name) {
		return "", nil
	}
	content, err := f.chart.files.Read(name)
	return string(content), err
}

// Glob takes a pattern within one directory.
func (f chartFiles) Glob(pattern string) (fileSet, error) {
	if strings.Contains(pattern, "**") || strings.ContainsAny(path.Dir(pattern), "*{") {
		return nil, errors.ErrUnsupported
	}
	found := fileSet{}
	for _, file := range f.chart.files.Children(path.Join(f.chart.Dir, path.Dir(pattern))) {
		name := path.Join(path.Dir(pattern), path.Base(file))
		if matches, _ := path.Match(pattern, name); matches && !f.chart.files.IsDir(file) {
			var err error
			if found[name], err = f.Get(name); err != nil {
				return nil, err
			}
		}
	}
	return found, nil
}

type fileSet map[string]string

func (s fileSet) AsConfig() string {
	byBase := map[string]string{}
	for name, content := range s {
		byBase[path.Base(name)] = content
	}
	return toYAML(byBase)
}

// AsSecrets leaves out the encoding, which hides no difference.
func (s fileSet) AsSecrets() string { return s.AsConfig() }
