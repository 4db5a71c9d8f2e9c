package validate

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// schema is as much of JSON Schema as the chart uses. Helm's library for it would double the time that every command takes to start.
// A test compares the two.
type schema struct {
	Draft       string             `json:"$schema"`
	Comment     string             `json:"$comment"`
	Description string             `json:"description"`
	Definitions map[string]*schema `json:"definitions"`
	Ref         string             `json:"$ref"`

	Types      typeNames          `json:"type"`
	Enum       []any              `json:"enum"`
	Properties map[string]*schema `json:"properties"`
	Additional additional         `json:"additionalProperties"`
	Required   []string           `json:"required"`
	Items      *schema            `json:"items"`
	Pattern    *regexp.Regexp     `json:"pattern"`
	MinLength  int                `json:"minLength"`
	MaxLength  *int               `json:"maxLength"`
	Minimum    *float64           `json:"minimum"`
	Maximum    *float64           `json:"maximum"`
}

// typeNames is written as one name or as a list.
type typeNames []string

func (t *typeNames) UnmarshalJSON(text []byte) error {
	if text[0] != '[' {
		text = slices.Concat([]byte("["), text, []byte("]"))
	}
	return json.Unmarshal(text, (*[]string)(t))
}

// additional is written as false or as a schema.
type additional struct {
	forbidden bool
	schema    *schema
}

func (a *additional) UnmarshalJSON(text []byte) error {
	if a.forbidden = string(text) == "false"; a.forbidden {
		return nil
	}
	return json.Unmarshal(text, &a.schema, json.RejectUnknownMembers(true))
}

// chartSchema panics only if the chart that is built into the program is broken, or uses a keyword that schema lacks.
var chartSchema = sync.OnceValue(func() (root *schema) {
	if err := json.Unmarshal(chartFiles{}.bytes("values.schema.json"), &root, json.RejectUnknownMembers(true)); err != nil {
		panic(err)
	}
	return root
})

func checkSchema(values map[string]any) error {
	if mistakes := chartSchema().check(values, nil); len(mistakes) > 0 {
		slices.Sort(mistakes)
		return errors.New(strings.Join(mistakes, "; "))
	}
	return nil
}

// check lists the mistakes in the value at the path, each starting with the name of its field. A nil schema allows anything.
func (s *schema) check(value any, path []string) (mistakes []string) {
	if s == nil {
		return nil
	}
	if s.Ref != "" {
		return chartSchema().Definitions[strings.TrimPrefix(s.Ref, "#/definitions/")].check(value, path)
	}
	under := func(name string) []string { return append(slices.Clip(path), name) }
	report := func(path []string, mistake string) { mistakes = append(mistakes, strings.Join(path, ".")+": "+mistake) }
	if mistake := s.mistakeIn(value); mistake != "" {
		report(path, mistake)
		return mistakes
	}
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			mistakes = append(mistakes, s.Items.check(item, under(strconv.Itoa(i)))...)
		}
	case map[string]any:
		for _, name := range s.Required {
			if _, given := value[name]; !given {
				report(under(name), "it needs a value")
			}
		}
		for name, field := range value {
			switch property, known := s.Properties[name]; {
			case known:
				mistakes = append(mistakes, property.check(field, under(name))...)
			case s.Additional.forbidden:
				report(under(name), "the chart has no such value (it has "+strings.Join(slices.Sorted(maps.Keys(s.Properties)), ", ")+")")
			default:
				mistakes = append(mistakes, s.Additional.schema.check(field, under(name))...)
			}
		}
	}
	return mistakes
}

// mistakeIn judges the value itself, and not what it holds.
func (s *schema) mistakeIn(value any) string {
	text, isText := value.(string)
	number, isNumber := value.(float64)
	length := utf8.RuneCountInString(text)
	isWantedInteger := isNumber && number == math.Trunc(number) && slices.Contains(s.Types, "integer")
	english := message.NewPrinter(language.English)
	switch {
	case s.Types != nil && !slices.Contains(s.Types, typeOf(value)) && !isWantedInteger:
		return fmt.Sprintf("got %s, want %s", typeOf(value), strings.Join(s.Types, " or "))
	case s.Enum != nil && !slices.Contains(s.Enum, value):
		var choices []string
		for _, choice := range s.Enum {
			choices = append(choices, quoted(choice))
		}
		return "value must be one of " + strings.Join(choices, ", ")
	case isText && length < s.MinLength:
		return english.Sprintf("minLength: got %d, want %d", length, s.MinLength)
	case isText && s.MaxLength != nil && length > *s.MaxLength:
		return english.Sprintf("maxLength: got %d, want %d", length, *s.MaxLength)
	case isText && s.Pattern != nil && !s.Pattern.MatchString(text):
		return quoted(text) + " does not match pattern " + quoted(s.Pattern.String())
	case isNumber && s.Minimum != nil && number < *s.Minimum:
		return english.Sprintf("minimum: got %v, want %v", number, *s.Minimum)
	case isNumber && s.Maximum != nil && number > *s.Maximum:
		return english.Sprintf("maximum: got %v, want %v", number, *s.Maximum)
	}
	return ""
}

// quoted escapes what cannot be seen, such as the line break that ends a YAML block.
func quoted(value any) string {
	if text, isText := value.(string); isText {
		text = strconv.Quote(text)
		return "'" + strings.NewReplacer(`\"`, `"`, `'`, `\'`).Replace(text[1:len(text)-1]) + "'"
	}
	return fmt.Sprint(value)
}

func typeOf(value any) string {
	switch value.(type) {
	case bool:
		return "boolean"
	case float64:
		return "number"
	case string:
		return "string"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	}
	return "null"
}
