// Package manifest reads and writes the YAML with which tests and the demo fill a cluster.
package manifest

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/kubernetes/scheme"
	encoder "sigs.k8s.io/yaml"
)

// Parse returns the objects of a multi-document text, in order.
func Parse(text string) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(text))
	for {
		var object *unstructured.Unstructured
		err := decoder.Decode(&object)
		if errors.Is(err, io.EOF) {
			return objects, nil
		}
		if err != nil {
			return nil, fmt.Errorf("reading object %d: %w", len(objects)+1, err)
		}
		if object == nil { // a document of comments only
			continue
		}
		if object.GetAPIVersion() == "" {
			return nil, fmt.Errorf("reading object %d: %s has no apiVersion", len(objects)+1, object.GetKind())
		}
		objects = append(objects, object)
	}
}

// Render writes built-in objects as a chart would, with their kinds and without a status.
func Render(objects ...runtime.Object) (string, error) {
	var documents []string
	for _, object := range objects {
		kinds, _, err := scheme.Scheme.ObjectKinds(object)
		if err != nil {
			return "", err
		}
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
		if err != nil {
			return "", err
		}
		delete(fields, "status")
		fields["apiVersion"], fields["kind"] = kinds[0].ToAPIVersionAndKind()
		document, err := encoder.Marshal(fields)
		if err != nil {
			return "", err
		}
		documents = append(documents, string(document))
	}
	return strings.Join(documents, "---\n"), nil
}
