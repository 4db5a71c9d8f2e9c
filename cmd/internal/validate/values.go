package validate

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/unstick-bot/unstick/deploy"
)

// readValues reads the file as Helm does: as YAML 1.1, in which a bare off is false, with each document laid over the one before.
func readValues(file []byte) (map[string]any, error) {
	values := map[string]any{}
	documents := utilyaml.NewYAMLReader(bufio.NewReader(transform.NewReader(bytes.NewReader(file), unicode.BOMOverride(transform.Nop))))
	for {
		text, err := documents.Read()
		if errors.Is(err, io.EOF) {
			return values, nil
		}
		if err != nil {
			return nil, err
		}
		var document any
		if err := yaml.Unmarshal(text, &document); err != nil {
			return nil, err
		}
		fields, isMap := document.(map[string]any)
		if !isMap && document != nil {
			return nil, errors.New("top level: expected fields written as name: value")
		}
		overlay(values, fields)
	}
}

func overlay(values, later map[string]any) {
	for key, value := range later {
		under, wasMap := values[key].(map[string]any)
		if over, isMap := value.(map[string]any); wasMap && isMap {
			overlay(under, over)
		} else {
			values[key] = value
		}
	}
}

func addDefaults(values map[string]any) error {
	defaults, err := readValues(chartFiles{}.bytes("values.yaml"))
	coalesce(values, defaults)
	return err
}

// coalesce fills in what the values leave out. As in Helm, a key that is left empty takes its default away.
func coalesce(values, defaults map[string]any) {
	for key, fallback := range defaults {
		value, given := values[key]
		fields, isMap := value.(map[string]any)
		switch {
		case !given:
			values[key] = fallback
		case value == nil:
			delete(values, key)
		case isMap:
			fallbackFields, _ := fallback.(map[string]any)
			coalesce(fields, fallbackFields)
		}
	}
}

// chartFiles is what a template knows as .Files.
type chartFiles struct{}

// Get returns a file of the chart, or as in Helm, nothing if there is no such file.
func (f chartFiles) Get(name string) string { return string(f.bytes(name)) }

func (chartFiles) bytes(name string) []byte {
	content, _ := deploy.Chart.ReadFile("chart/" + name)
	return content
}
