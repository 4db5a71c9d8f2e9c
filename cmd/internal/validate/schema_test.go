package validate

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// mistakesIn lists what Helm's library has found, in its own words where they name the field.
func mistakesIn(invalid *jsonschema.ValidationError) (mistakes []string) {
	for _, cause := range invalid.Causes {
		mistakes = append(mistakes, mistakesIn(cause)...)
	}
	if len(mistakes) > 0 {
		return mistakes
	}
	field := func(name ...string) string { return strings.Join(slices.Concat(invalid.InstanceLocation, name), ".") }
	switch mistake := invalid.ErrorKind.(type) {
	case *kind.AdditionalProperties:
		for _, name := range mistake.Properties {
			mistakes = append(mistakes, field(name)+": the chart has no such value")
		}
	case *kind.Required:
		for _, name := range mistake.Missing {
			mistakes = append(mistakes, field(name)+": it needs a value")
		}
	default:
		words := mistake.LocalizedString(message.NewPrinter(language.English))
		mistakes = append(mistakes, field()+": "+nullFirst.ReplaceAllString(words, "$1 or null"))
	}
	return mistakes
}

// The chart lists null last among a value's types.
var nullFirst = regexp.MustCompile(`null or (\w+)`)

// probes puts values of every type, and at every limit, in every place that the schema describes.
func probes(s *jsonschema.Schema) []any {
	values := []any{
		nil, true, false, -1.0, 0.0, 1.5, 1023.0, 1024.0, 65535.0, 65536.0, "", "off", "Always", "30s", "Not a name", "sha256:" + strings.Repeat("0", 64),
		strings.Repeat("a", 253), strings.Repeat("a", 254), []any{}, []any{1.0}, map[string]any{}, map[string]any{"other": 1.0},
		"30s\n", `it's "a\b"`,
	}
	if s.Ref != nil {
		return probes(s.Ref)
	}
	properties := map[string]*jsonschema.Schema{}
	maps.Copy(properties, s.Properties)
	if other, has := s.AdditionalProperties.(*jsonschema.Schema); has {
		properties["other"] = other
	}
	for name, property := range properties {
		for _, value := range probes(property) {
			values = append(values, map[string]any{name: value})
		}
	}
	if items, has := s.Items.(*jsonschema.Schema); has {
		for _, value := range probes(items) {
			values = append(values, []any{value})
		}
	}
	return values
}

func TestTheSchemaFindsFaultWhereHelmsLibraryDoes(t *testing.T) {
	library := jsonschema.NewCompiler().MustCompile("../../../deploy/chart/values.schema.json")
	for _, values := range probes(library) {
		var want, got []string
		if invalid, found := errors.AsType[*jsonschema.ValidationError](library.Validate(values)); found {
			want = mistakesIn(invalid)
		}
		for _, mistake := range chartSchema().check(values, nil) {
			withoutHint, _, _ := strings.Cut(mistake, " (it has ")
			got = append(got, withoutHint)
		}
		slices.Sort(want)
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Errorf("%v: got %q, want %q", values, got, want)
		}
	}
}
