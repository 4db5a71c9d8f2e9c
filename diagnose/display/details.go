package display

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/units"
	"github.com/unstick-bot/unstick/internal/text"
)

// Detail is one of a finding's figures, for a person to read.
type Detail struct {
	Name  string
	Value text.Text
}

// Details returns the figures that -o json prints, in their order, with amounts in their usual units.
func Details(details diagnose.Details) []Detail {
	return detailsIn(reflect.ValueOf(details))
}

const maxListItems = 8

var wordBreak = regexp.MustCompile(`([a-z])([A-Z])`)

func detailsIn(record reflect.Value) []Detail {
	record = reflect.Indirect(record)
	// A record that names a resource holds its amounts as state.Amounts does.
	var resource corev1.ResourceName
	if field := record.FieldByName("Resource"); field.IsValid() {
		resource, _ = reflect.TypeAssert[corev1.ResourceName](field)
	}
	unit := unitOf(record, resource)
	var found []Detail
	for _, field := range reflect.VisibleFields(record.Type()) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" || name == "unit" {
			continue
		}
		value := record.FieldByIndex(field.Index)
		if value.IsZero() && (options != "" || !value.CanInt()) {
			continue
		}
		name = strings.ToLower(wordBreak.ReplaceAllString(name, "$1 $2"))
		found = append(found, detailsNamed(name, reflect.Indirect(value), cmp.Or(field.Tag.Get("unit"), unit))...)
	}
	return found
}

// unitOf returns the unit of a record's int64 and float64 figures, or "". A field's own unit tag outranks it.
func unitOf(record reflect.Value, resource corev1.ResourceName) string {
	if measured, has := reflect.TypeAssert[interface{ FigureUnit() string }](record); has {
		return measured.FigureUnit()
	}
	if resource == "" {
		return ""
	}
	// A quota's resource, such as requests.cpu, does not give its unit away.
	if field := record.FieldByName("Unit"); field.Kind() == reflect.String && field.String() != "" {
		return field.String()
	}
	return units.Of(resource)
}

func withUnit(figure int64, unit string) string {
	switch unit {
	case units.Of(corev1.ResourceCPU):
		return units.Amount(corev1.ResourceCPU, figure)
	case units.Of(corev1.ResourceMemory):
		return units.Figure(corev1.ResourceMemory, figure)
	case "", units.Of(corev1.ResourcePods):
		return units.Figure(corev1.ResourcePods, figure)
	case "Mi":
		return fmt.Sprintf("%dMi", figure)
	}
	return fmt.Sprintf("%d %s", figure, unit)
}

// detailsNamed gives each record of a list a line of its own.
func detailsNamed(name string, value reflect.Value, unit string) []Detail {
	if value.Kind() != reflect.Slice {
		return []Detail{{name, detailText(value, unit)}}
	}
	var items []text.Text
	for i := range min(value.Len(), maxListItems) {
		items = append(items, detailText(value.Index(i), unit))
	}
	if more := value.Len() - len(items); more > 0 {
		items = append(items, text.Sprintf("%d more", more))
	}
	if value.Type().Elem().Kind() != reflect.Struct && len(items) > 0 {
		items = []text.Text{text.Join(items, ", ")}
	}
	var lines []Detail
	for _, item := range items {
		lines = append(lines, Detail{name, item})
	}
	return lines
}

func detailText(value reflect.Value, unit string) text.Text {
	switch figure := value.Interface().(type) {
	case time.Time:
		return text.Plain(figure.UTC().Format("2 Jan 15:04:05 UTC"))
	case text.Text:
		return figure
	case text.Texter:
		return figure.Text()
	case fmt.Stringer:
		return text.Plain(figure.String())
	case int64:
		return text.Plain(withUnit(figure, unit))
	case float64:
		return text.Plain(strings.TrimSpace(strconv.FormatFloat(figure, 'f', -1, 64) + " " + unit))
	case bool:
		return "yes" // What is false is left out.
	}
	if value.Kind() != reflect.Struct {
		return text.Plain(fmt.Sprint(value))
	}
	var parts []text.Text
	for _, figure := range detailsIn(value) {
		parts = append(parts, text.Sprintf("%s %s", figure.Name, figure.Value))
	}
	return text.Join(parts, ", ")
}
