package oncall

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/yaml"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/test/scenario"
)

var record = flag.Bool("record", false, "save each case's state as a scenario in diagnose/testdata")

var timestamp = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d`)

// Record saves the case's objects as the named scenario, if the tests run with -record. Times are moved so that now is noon.
// Shared objects that the scenario needs are named in also; the nodes of the case's pods are always saved.
func (c *Case) Record(name string, also ...string) {
	c.t.Helper()
	if !*record {
		return
	}
	want := scenario.Causes(c.Findings())
	var documents []string
	for _, object := range c.objects(also) {
		object.SetManagedFields(nil)
		object.SetResourceVersion("")
		unstructured.RemoveNestedField(object.Object, "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
		document, err := yaml.Marshal(object.Object)
		if err != nil {
			c.t.Fatal(err)
		}
		documents = append(documents, string(document))
	}
	text := "# want: " + want + "\n# Recorded by " + c.t.Name() + ".\n" + c.atNoon(strings.Join(documents, "---\n"))

	folder := scenario.Folder(c.t, name)
	if err := os.MkdirAll(folder, 0o755); err != nil {
		c.t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, "objects.yaml"), []byte(text), 0o644); err != nil {
		c.t.Fatal(err)
	}
	findings := diagnose.Diagnose(scenario.Load(c.t, name).Facts)
	rendered := scenario.Render(c.t, findings)
	if got := scenario.Causes(findings); got != want {
		c.t.Errorf("the lab gives %s, and its recording %s:\n%s", want, got, rendered)
	}
	if err := os.WriteFile(filepath.Join(folder, "expected.txt"), []byte(rendered), 0o644); err != nil {
		c.t.Fatal(err)
	}
}

func (c *Case) atNoon(text string) string {
	const layout = "2006-01-02T15:04:05"
	shift := scenario.Noon.Sub(c.now().Truncate(time.Second))
	return timestamp.ReplaceAllStringFunc(text, func(stamp string) string {
		at, err := time.Parse(layout, stamp)
		if err != nil || at.IsZero() {
			return stamp
		}
		return at.Add(shift).Format(layout)
	})
}

// objects returns the case's objects as the API server gives them, so that a scenario also serves rules that read more.
func (c *Case) objects(also []string) []unstructured.Unstructured {
	c.t.Helper()
	client := dynamic.NewForConfigOrDie(c.Config)
	var kept []unstructured.Unstructured
	var listed []schema.GroupVersionResource
	// Pods are the first kind, so their nodes are known in time.
	for _, kind := range state.Kinds {
		resource := kind.WithResource(kind.Resource)
		if slices.Contains(listed, resource) {
			continue
		}
		listed = append(listed, resource)
		list, err := client.Resource(resource).List(c.t.Context(), metav1.ListOptions{FieldSelector: kind.FieldSelector})
		if apierrors.IsNotFound(err) {
			continue
		} else if err != nil {
			c.t.Fatalf("listing %s: %v", kind.Resource, err)
		}
		for _, object := range list.Items {
			about := aboutWhat(&object)
			if !c.owns(about) && !slices.Contains(also, about.Name) || about.Name == "kube-root-ca.crt" {
				continue
			}
			if node, _, _ := unstructured.NestedString(object.Object, "spec", "nodeName"); node != "" {
				also = append(also, node)
			}
			kept = append(kept, object)
		}
	}
	return kept
}

// aboutWhat names the object itself or, for an event, the object that it tells of.
func aboutWhat(object *unstructured.Unstructured) state.Ref {
	if name, isEvent, _ := unstructured.NestedString(object.Object, "involvedObject", "name"); isEvent {
		namespace, _, _ := unstructured.NestedString(object.Object, "involvedObject", "namespace")
		return state.Ref{Namespace: namespace, Name: name}
	}
	return state.Ref{Namespace: object.GetNamespace(), Name: object.GetName()}
}
