package chart

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	template "github.com/DataDog/datadog-agent/pkg/template/text"
	"github.com/Masterminds/sprig/v3"
	"sigs.k8s.io/yaml"

	"github.com/unstick-bot/unstick/remediate/internal/source/yamltree"
)

// functions returns Helm's functions, each one metered. Those that are random, slow or look outside give a fixed answer,
// so that two renderings differ only by their values.
func (r *Renderer) functions() template.FuncMap {
	functions := sprig.HermeticTxtFuncMap()
	for name := range functions {
		if strings.HasPrefix(name, "gen") {
			functions[name] = func(...any) map[string]any { return map[string]any{"Cert": "fixed", "Key": "fixed"} }
		}
	}
	for _, name := range strings.Fields(`randAlpha randAlphaNum randAscii randNumeric randBytes uuidv4 shuffle genPrivateKey
		bcrypt htpasswd derivePassword encryptAES date dateInZone ago getHostByName`) {
		functions[name] = func(inputs ...any) string { return fmt.Sprintf("fixed%x", fmt.Sprint(inputs...)) }
	}
	maps.Copy(functions, template.FuncMap{
		"include": r.include, "tpl": r.tpl, "toYaml": toYAML, "mustToYaml": toYAML, "toYamlPretty": toYAML, "toToml": toYAML,
		"fromYaml": decoded[map[string]any], "fromYamlArray": decoded[[]any], "fromJsonArray": decoded[[]any],
		"lookup":   func(...any) map[string]any { return map[string]any{} },
		"now":      func() time.Time { return time.Time{} },
		"randInt":  func(lowest, _ int) int { return lowest },
		"required": required,
		// These are built into templates, and are listed to be metered.
		"eq": equal, "ne": func(a, b any) bool { return !equal(a, b) },
		"print": fmt.Sprint, "printf": fmt.Sprintf, "println": fmt.Sprintln,
		"html": template.HTMLEscaper, "js": template.JSEscaper, "urlquery": template.URLQueryEscaper,
		printedFunction: func(value any) any { return value },
		stepFunction:    func() string { return "" },
	})
	for _, name := range []string{"merge", "mustMerge", "mergeOverwrite", "mustMergeOverwrite"} {
		functions[name] = mergeCopies(strings.HasSuffix(name, "Overwrite"))
	}
	for name, function := range functions {
		functions[name] = r.guard(name, function)
	}
	return functions
}

// mergeCopies merges as sprig does. It copies what it takes, since maps that hold each other would have it recurse for ever.
func mergeCopies(overwrite bool) func(map[string]any, ...map[string]any) map[string]any {
	var merge func(into, from map[string]any)
	merge = func(into, from map[string]any) {
		for key, value := range from {
			old, isMap := into[key].(map[string]any)
			more, bothMaps := value.(map[string]any)
			if set, _ := template.IsTrue(into[key]); isMap && bothMaps {
				merge(old, more)
			} else if overwrite || !set {
				into[key] = value
			}
		}
	}
	return func(into map[string]any, sources ...map[string]any) map[string]any {
		if into == nil {
			into = map[string]any{}
		}
		for _, source := range sources {
			merge(into, copyMaps(source))
		}
		return into
	}
}

func copyMaps(source map[string]any) map[string]any {
	copied := maps.Clone(source)
	for key, value := range copied {
		if inner, isMap := value.(map[string]any); isMap {
			copied[key] = copyMaps(inner)
		}
	}
	return copied
}

// toYAML returns "" on failure, as Helm's does.
func toYAML(value any) string {
	text, _ := yaml.Marshal(value)
	return strings.TrimSuffix(string(text), "\n")
}

func decoded[T any](text string) (value T, err error) {
	file, err := yamltree.Parse("a text", text)
	if err == nil {
		value, _ = plain(file.First()).(T)
	}
	return value, err
}

// equal stands in for eq, whose error prints its arguments however large they are.
func equal(first any, others ...any) bool {
	same := func(other any) bool {
		a, b := reflect.ValueOf(first), reflect.ValueOf(other)
		if a.CanInt() && b.CanInt() {
			return a.Int() == b.Int()
		}
		return a.Comparable() && a.Equal(b)
	}
	return slices.ContainsFunc(others, same)
}

func required(message string, value any) (any, error) {
	if value == nil || value == "" {
		return nil, errors.New(message)
	}
	return value, nil
}
