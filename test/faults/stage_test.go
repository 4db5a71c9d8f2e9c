package faults

import (
	"context"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/test/lab/manifest"
)

// Runs share one control plane, and each is shown its own objects as if they were the whole cluster.
// It has one namespace. What lies in none has a suffix and a label, and a taint keeps other runs' pods off its nodes.
const (
	runKey          = "example.com/run"
	namespacePrefix = "faults"
)

func (r *run) own(name string) string { return name + r.suffix() }
func (r *run) namespace() string      { return r.own(namespacePrefix) }

// narrow turns a list or watch of the whole cluster into one of the run's part.
func (r *run) narrow(address *url.URL) {
	for _, kind := range state.Kinds {
		root := "/apis/" + kind.GroupVersion.String()
		if kind.Group == "" {
			root = "/api/" + kind.Version
		}
		switch query := address.Query(); {
		case address.Path != root+"/"+kind.Resource:
		case query.Get("fieldSelector") == "metadata.name="+metav1.NamespaceSystem:
			// The bot knows a cluster by this namespace.
		case kind.Scope == state.ClusterWide:
			query.Set("labelSelector", strings.Trim(query.Get("labelSelector")+","+runKey+"="+r.namespace(), ","))
			address.RawQuery = query.Encode()
		default:
			address.Path = root + "/namespaces/" + r.namespace() + "/" + kind.Resource
		}
	}
}

// sharedFile reads a scenario of the end-to-end tests.
func sharedFile(name string) (string, error) {
	text, err := os.ReadFile(filepath.Join("..", "e2e", "testdata", name))
	return string(text), err
}

func (r *run) sharedFile(name string) string {
	text, err := sharedFile(name)
	r.must(err)
	return text
}

// apply adds a text's objects to the run's part of the cluster, or only those with the given names. It returns their new names.
func (r *run) apply(yaml string, only ...string) (names []string) {
	r.t.Helper()
	objects, err := manifest.Parse(yaml)
	r.must(err)
	objects = slices.DeleteFunc(objects, func(object *unstructured.Unstructured) bool {
		return only != nil && !slices.Contains(only, object.GetName())
	})
	for _, object := range objects {
		switch {
		case object.GetKind() == state.Namespaces.Name:
			r.renamed[object.GetName()] = r.namespace()
		case object.GetNamespace() != "":
			r.renamed[object.GetNamespace()] = r.namespace()
		default:
			r.renamed[object.GetName()] = r.own(object.GetName())
		}
	}
	for _, object := range objects {
		r.rename(object.Object)
		r.mark(object)
		encoded, err := json.Marshal(object)
		r.must(err)
		r.lab.Apply(r.t, string(encoded))
		names = append(names, object.GetName())
	}
	return names
}

// rename changes every reference to a renamed object.
func (r *run) rename(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			value[key] = r.rename(member)
		}
	case []any:
		for i, item := range value {
			value[i] = r.rename(item)
		}
	case string:
		if name, renamed := r.renamed[value]; renamed {
			return name
		}
	}
	return value
}

func (r *run) mark(object *unstructured.Unstructured) {
	if object.GetNamespace() == "" {
		r.must(unstructured.SetNestedField(object.Object, r.namespace(), "metadata", "labels", runKey))
	}
	path := map[string][]string{
		state.Nodes.Name:        {"spec", "taints"},
		state.Pods.Name:         {"spec", "tolerations"},
		state.Deployments.Name:  {"spec", "template", "spec", "tolerations"},
		state.StatefulSets.Name: {"spec", "template", "spec", "tolerations"},
		state.CronJobs.Name:     {"spec", "jobTemplate", "spec", "template", "spec", "tolerations"},
	}[object.GetKind()]
	if path != nil {
		others, _, err := unstructured.NestedSlice(object.Object, path...)
		r.must(err)
		taint := map[string]any{"key": runKey, "value": r.namespace(), "effect": string(corev1.TaintEffectNoSchedule)}
		r.must(unstructured.SetNestedSlice(object.Object, append(others, taint), path...))
	}
}

func (r *run) patch(path, body string) {
	r.t.Helper()
	r.must(r.lab.Client.CoreV1().RESTClient().Patch(types.MergePatchType).AbsPath(path).SetHeader("Accept", "application/json").Body([]byte(body)).Do(r.t.Context()).Error())
}

func (r *run) addNode(yaml string) { r.newNode = r.apply(yaml)[0] }

var atOnce = metav1.DeleteOptions{GracePeriodSeconds: new(int64)}

func (r *run) removeNewNode() {
	core := r.lab.Client.CoreV1()
	r.must(core.Pods(r.namespace()).DeleteCollection(r.t.Context(), atOnce, metav1.ListOptions{FieldSelector: "spec.nodeName=" + r.newNode}))
	r.must(core.Nodes().Delete(r.t.Context(), r.newNode, atOnce))
}

// clearStage removes what would keep the scheduler busy. Deleting the namespace would cost far more.
func (r *run) clearStage() {
	ctx, client := context.WithoutCancel(r.t.Context()), r.lab.Client
	r.must(client.AppsV1().Deployments(r.namespace()).DeleteCollection(ctx, atOnce, metav1.ListOptions{}))
	r.must(client.AppsV1().StatefulSets(r.namespace()).DeleteCollection(ctx, atOnce, metav1.ListOptions{}))
	r.must(client.BatchV1().CronJobs(r.namespace()).DeleteCollection(ctx, atOnce, metav1.ListOptions{}))
	r.must(client.CoreV1().Pods(r.namespace()).DeleteCollection(ctx, atOnce, metav1.ListOptions{}))
	r.must(client.CoreV1().Nodes().DeleteCollection(ctx, atOnce, metav1.ListOptions{LabelSelector: runKey + "=" + r.namespace()}))
}
