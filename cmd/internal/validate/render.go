package validate

import (
	"cmp"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	template "github.com/DataDog/datadog-agent/pkg/template/text"
	"github.com/Masterminds/sprig/v3"
	"sigs.k8s.io/yaml"

	"github.com/unstick-bot/unstick/deploy"
	"github.com/unstick-bot/unstick/internal/templatecall"
)

// scope is as much of Helm's top-level object as the chart uses.
type scope struct {
	Values  map[string]any
	Release struct{ Name, Namespace, Service string }
	Chart   struct{ AppVersion string }
	Files   chartFiles
}

// refusal is the message of a template that calls fail.
type refusal struct{ error }

// runTemplates runs the chart's own templates, so that its defaults and checks are written once, and returns the bot's configuration.
func runTemplates(values map[string]any, namespace string) (string, error) {
	chart, err := parseTemplates()
	if err != nil {
		return "", err
	}
	configuration, _ := values["config"].(map[string]any)
	expected, _ := configuration["namespace"].(string)
	top := scope{Values: values}
	top.Release.Name, top.Release.Namespace, top.Release.Service = "unstick", cmp.Or(namespace, expected, "unstick"), "Helm"

	manifests := slices.DeleteFunc(chart.Templates(), func(t *template.Template) bool { return path.Ext(t.Name()) != ".yaml" })
	slices.SortFunc(manifests, func(a, b *template.Template) int { return cmp.Compare(a.Name(), b.Name()) })
	for _, manifest := range manifests {
		err := manifest.Execute(io.Discard, top)
		if refused, found := errors.AsType[refusal](err); found {
			return "", refused
		}
		if err != nil {
			return "", explainByConfig(configuration, err)
		}
	}
	return include(chart, "unstick.config", top)
}

// explainByConfig prefers the bot's error to a template's, which does not name the field that has the wrong type.
func explainByConfig(configuration map[string]any, templateErr error) error {
	text, err := yaml.Marshal(configuration)
	if err != nil {
		return templateErr
	}
	return cmp.Or(embeddedConfiguration(text), templateErr)
}

func parseTemplates() (*template.Template, error) {
	chart := template.New("chart").Option("missingkey=zero")
	helmFunctions := template.FuncMap{
		"include": func(name string, data any) (string, error) { return include(chart, name, data) },
		"fail":    func(message string) (string, error) { return "", refusal{errors.New(message)} },
		"toYaml": func(value any) (string, error) {
			text, err := yaml.Marshal(value)
			return strings.TrimSuffix(string(text), "\n"), err
		},
		"fromYaml": func(text string) (map[string]any, error) { return readValues([]byte(text)) },
	}
	methods := templatecall.Methods{"Get": {chartFiles.Get}}
	chart.Funcs(sprig.HermeticTxtFuncMap()).Funcs(helmFunctions).Funcs(methods.Functions())
	if _, err := chart.ParseFS(deploy.Chart, "chart/templates/*"); err != nil {
		return nil, err
	}
	for _, parsed := range chart.Templates() {
		methods.Rewrite(parsed.Tree)
	}
	return chart, nil
}

func include(chart *template.Template, name string, data any) (string, error) {
	var text strings.Builder
	err := chart.ExecuteTemplate(&text, name, data)
	return text.String(), err
}
