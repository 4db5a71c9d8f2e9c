package namespaces

import (
	"encoding/json"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/scenario"
	"github.com/unstick-bot/unstick/test/standin/kube"
)

var everyTarget = flag.Bool("targets", false, "also ask about each object, which takes several times as long")

// gather.Recent starts with the namespace's part, and gather.Live does not.
func TestEachScenarioGivesTheSameReportFromAPart(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(scenario.Folder(t, "*"), "objects.yaml"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no scenarios: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
			t.Parallel()
			client, scopes := serve(t, path)
			for _, scope := range scopes {
				if diff := cmp.Diff(report(t, gather.Live(client), scope), report(t, gather.Recent(client), scope)); diff != "" {
					t.Errorf("%+v (-whole +part):\n%s", scope, diff)
				}
			}
		})
	}
}

// A proxy need not publish an address, so only the other namespace's Ingress shows that this one lacks something.
func TestAFindingThatRestsOnAnotherNamespaceIsKept(t *testing.T) {
	client, _ := serve(t, filepath.Join("testdata", "ingress-left-out.yaml"))
	scope := diagnose.Scope{Namespace: "shop"}
	whole := report(t, gather.Live(client), scope)
	if !strings.Contains(whole, "storefront") {
		t.Fatalf("the whole cluster shows nothing wrong with the Ingress:\n%s", whole)
	}
	if diff := cmp.Diff(whole, report(t, gather.Recent(client), scope)); diff != "" {
		t.Errorf("-whole +part:\n%s", diff)
	}
}

// Otherwise the comparisons here would be of the whole with itself.
func TestAHealthyNamespaceIsDiagnosedFromItsPart(t *testing.T) {
	client, _ := serve(t, filepath.Join("testdata", "ingress-left-out.yaml"))
	var last state.Completeness
	err := gather.Gatherer{Now: time.Now, Source: gather.Recent(client)}.Run(t.Context(), diagnose.Scope{Namespace: "edge"}, func(facts *diagnose.Facts) {
		diagnose.Diagnose(facts)
		last = facts.Cluster.Coverage(state.Ingresses).Completeness
	})
	if err != nil || last != state.InScope {
		t.Errorf("got completeness %d and the error %v; want only the namespace's Ingresses", last, err)
	}
}

func TestACheckIsNeverGivenAPart(t *testing.T) {
	client, _ := serve(t, filepath.Join("testdata", "ingress-left-out.yaml"))
	from := gather.Gatherer{Now: time.Now, Source: gather.Recent(client)}.WithEveryPod()
	err := from.Run(t.Context(), diagnose.Scope{Namespace: "edge"}, func(facts *diagnose.Facts) {
		for _, kind := range []*state.Kind{state.Pods, state.Nodes, state.Services} {
			if facts.Cluster.Coverage(kind).Completeness != state.Complete {
				t.Errorf("not all %s were read", kind.Resource)
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
}

func report(t *testing.T, source gather.Source, scope diagnose.Scope) string {
	from := gather.Gatherer{ClusterName: "test", Now: func() time.Time { return scenario.Noon }, Source: source}
	found, err := remediate.Examine(t.Context(), from, scope, &remediate.Policy{})
	if err != nil {
		return err.Error()
	}
	text, err := json.MarshalIndent(found, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// serve adds what a real cluster would have, and a part is selected by: the namespaces, and the labels that hold names.
func serve(t *testing.T, path string) (*k8s.Client, []diagnose.Scope) {
	server := kube.New()
	t.Cleanup(server.Close)
	objects, namespaces := objectsIn(t, path), sets.New("kube-system")
	var scopes []diagnose.Scope
	for _, object := range objects {
		if namespace := object.GetNamespace(); namespace != "" {
			namespaces.Insert(namespace)
			scope, err := rules.Detectors.ParseScope([]string{object.GetKind(), object.GetName()}, namespace, "")
			if err == nil && *everyTarget {
				scopes = append(scopes, scope)
			}
		}
	}
	for name := range namespaces {
		scopes = append(scopes, diagnose.Scope{Namespace: name})
		namespace := &unstructured.Unstructured{}
		namespace.SetGroupVersionKind(state.Namespaces.WithKind(state.Namespaces.Name))
		namespace.SetName(name)
		objects = slices.Insert(objects, 0, namespace)
	}
	nameLabels := map[string]string{state.Nodes.Name: corev1.LabelHostname, state.Namespaces.Name: corev1.LabelMetadataName}
	for _, object := range objects {
		if label := nameLabels[object.GetKind()]; label != "" {
			object.SetLabels(labels.Merge(labels.Set{label: object.GetName()}, object.GetLabels()))
		}
		text, err := object.MarshalJSON()
		if err = errors.Join(err, server.Apply(string(text))); err != nil {
			t.Fatal(err)
		}
	}
	client, err := k8s.Connect(server.KubeconfigFile(t), "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Conn().HTTP.CloseIdleConnections)
	return client, scopes
}

// objectsIn leaves out the saved output of a cloud's tools.
func objectsIn(t *testing.T, path string) (objects []*unstructured.Unstructured) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(string(text)))
	for {
		var document json.RawMessage
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return objects
		} else if err != nil {
			t.Fatal(err)
		}
		if object := (&unstructured.Unstructured{}); object.UnmarshalJSON(document) == nil && object.GetAPIVersion() != "" && object.GetName() != "" {
			objects = append(objects, object)
		}
	}
}
