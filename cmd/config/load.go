package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// MaxBytes is the size of the largest configuration, which is also the most that a ConfigMap holds.
const MaxBytes = 1 << 20

// Load reads and checks the file at path. With no path it returns the defaults.
func Load(path string) (*Config, error) {
	if path == "" {
		return Default(), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the configuration: %w; check --config", err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && (info.IsDir() || info.Size() > MaxBytes) {
		return nil, fmt.Errorf("configuration %s: expected a YAML file of at most 1 MiB; check --config", path)
	}
	config, err := Parse(file)
	if err != nil {
		return nil, fmt.Errorf("configuration %s: %w", path, err)
	}
	return config, nil
}

// Parse reads YAML 1.2, in which "mode: off" is a word and not a boolean, and decodes it as JSON, whose errors carry a path.
func Parse(text io.Reader) (*Config, error) {
	decoder := yaml.NewDecoder(text)
	var document, second any
	if err := decoder.Decode(&document); err != nil && !errors.Is(err, io.EOF) {
		return nil, errors.New(strings.Join(strings.Fields(err.Error()), " "))
	}
	if err := decoder.Decode(&second); second != nil || err != nil && !errors.Is(err, io.EOF) {
		return nil, errors.New("it has more than one YAML document; remove the --- and join them")
	}
	config := Default()
	if document == nil {
		return config, nil
	}
	encoded, err := json.Marshal(withoutNulls(document), json.Deterministic(true))
	if err == nil {
		err = json.Unmarshal(encoded, config, json.RejectUnknownMembers(true))
	}
	if err != nil {
		return nil, nameTheField(err)
	}
	if err := config.resolveApprovers(); err != nil {
		return nil, err
	}
	return config, config.validate()
}

// withoutNulls lets a key whose value is commented out keep its default.
func withoutNulls(document any) any {
	if fields, ok := document.(map[string]any); ok {
		maps.DeleteFunc(fields, func(_ string, value any) bool { return value == nil })
	}
	return document
}

func nameTheField(err error) error {
	mistake, found := errors.AsType[*json.SemanticError](err)
	if !found {
		return err
	}
	field := fieldPath(mistake.JSONPointer)
	if errors.Is(err, json.ErrUnknownName) {
		return fmt.Errorf("%s: no such field; the fields here are %s", field, strings.Join(fieldsOf(mistake.GoType), ", "))
	}
	return fmt.Errorf("%s: expected %s", cmp.Or(field, "top level"), expected(mistake.GoType))
}

func fieldPath(pointer jsontext.Pointer) string {
	var path strings.Builder
	for token := range pointer.Tokens() {
		if _, err := strconv.Atoi(token); err == nil {
			path.WriteString("[" + token + "]")
		} else {
			path.WriteString("." + token)
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}

func fieldsOf(parent reflect.Type) []string {
	var names []string
	for _, field := range reflect.VisibleFields(parent) {
		if !field.Anonymous {
			names = append(names, field.Tag.Get("json"))
		}
	}
	return names
}

func expected(goType reflect.Type) string {
	switch {
	case goType == nil:
		return "plain YAML values"
	case goType == reflect.TypeFor[metav1.Duration]():
		return "a duration such as 90s, 5m or 1h"
	}
	switch goType.Kind() {
	case reflect.String:
		return "text; put it in quotes if it looks like a number"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list, such as [a, b]"
	case reflect.Int, reflect.Int64:
		return "a whole number"
	}
	return "fields written as name: value"
}
