package config_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/unstick-bot/unstick/cmd/config"
)

// fieldsUnder returns the path of each field that takes a value, such as routes[].name.
func fieldsUnder(path string, goType reflect.Type) []string {
	decodesItself := func(t reflect.Type) bool { return reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) }
	switch kind := goType.Kind(); {
	case decodesItself(goType), kind == reflect.Slice && decodesItself(goType.Elem()):
	case kind == reflect.Pointer:
		return fieldsUnder(path, goType.Elem())
	case kind == reflect.Slice && goType.Elem().Kind() == reflect.Struct:
		return fieldsUnder(path+"[]", goType.Elem())
	case kind == reflect.Map && goType.Elem().Kind() == reflect.Struct:
		return fieldsUnder(path+".NAME", goType.Elem())
	case kind == reflect.Struct:
		var paths []string
		for _, field := range reflect.VisibleFields(goType) {
			if field.IsExported() && !field.Anonymous && field.Tag.Get("json") != "-" {
				name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				paths = append(paths, fieldsUnder(path+"."+name, field.Type)...)
			}
		}
		return paths
	}
	return []string{strings.TrimPrefix(path, ".")}
}

func TestTheReferenceListsEveryFieldAndNoOther(t *testing.T) {
	page, err := os.ReadFile(filepath.Join("..", "..", "docs", "configuration.md"))
	if err != nil {
		t.Fatal(err)
	}
	code := regexp.MustCompile("`([^`]+)`")
	var listed []string
	section := ""
	for line := range strings.Lines(string(page)) {
		switch {
		case strings.HasPrefix(line, "## `"):
			section = code.FindStringSubmatch(line)[1] + "."
		case strings.HasPrefix(line, "| `"):
			for _, name := range code.FindAllStringSubmatch(strings.Split(line, "|")[1], -1) {
				listed = append(listed, section+name[1])
			}
		}
	}
	accepted := fieldsUnder("", reflect.TypeFor[config.Config]())
	slices.Sort(accepted)
	slices.Sort(listed)
	if diff := cmp.Diff(accepted, listed); diff != "" {
		t.Errorf("fields in docs/configuration.md (-accepted +listed):\n%s", diff)
	}
}
