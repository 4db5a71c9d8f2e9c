package lab

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"net/http"
	"path"
	"testing"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/unstick-bot/unstick/k8s/state"
)

const putsAtOnce = 16

// Fill writes objects straight into etcd, which is many times quicker than through the API server, and checks nothing.
// It defines each custom kind, with no schema.
// It stops the controller manager for good, which would otherwise act on a workload whose pods have yet to arrive.
// It returns once the scheduler has seen the bound pods.
func (l *Lab) Fill(t testing.TB, objects iter.Seq2[*state.Kind, state.Object]) {
	t.Helper()
	l.plane.processes[controllerManagerStep].stop()
	bound, err := l.plane.boundPodsSeen()
	if err != nil {
		t.Fatal(err)
	}
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: putsAtOnce}}
	defer client.CloseIdleConnections()
	var putting errgroup.Group
	putting.SetLimit(putsAtOnce)
	codec := protobuf.NewSerializer(scheme.Scheme, scheme.Scheme)
	defined := map[*state.Kind]bool{}
	encode := func(kind *state.Kind, object state.Object) ([]byte, error) {
		if !kind.Custom {
			return runtime.Encode(codec, object.(runtime.Object))
		}
		if !defined[kind] {
			defined[kind] = true
			l.Apply(t, definitionOf(kind))
		}
		return json.Marshal(object)
	}
	for kind, object := range objects {
		value, err := encode(kind, object)
		if err != nil {
			t.Fatal(err)
		}
		// One put each: a watch that is resumed within a transaction loses the rest of it.
		putting.Go(func() error {
			return l.plane.put(client, path.Join("/registry", folderOf(kind), object.GetNamespace(), object.GetName()), value)
		})
		if pod, isPod := object.(*corev1.Pod); isPod && pod.Spec.NodeName != "" && pod.Status.Phase != corev1.PodSucceeded {
			bound++
		}
	}
	if err := putting.Wait(); err != nil {
		t.Fatalf("writing to etcd: %v", err)
	}
	WaitFor(t, "the scheduler to see the bound pods", func() bool {
		seen, err := l.plane.boundPodsSeen()
		return err == nil && seen >= bound
	})
}

// put goes through etcd's JSON gateway.
func (c *controlPlane) put(client *http.Client, key string, value []byte) error {
	body, _ := json.Marshal(map[string][]byte{"key": []byte(key), "value": value}) // Bytes always marshal.
	response, err := client.Post(c.etcdURL+"/v3/kv/put", "application/json", bytes.NewReader(body))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if answer, _ := io.ReadAll(response.Body); response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", response.Status, answer)
	}
	return nil
}

func definitionOf(kind *state.Kind) string {
	scope := "Namespaced"
	if kind.Scope == state.ClusterWide {
		scope = "Cluster"
	}
	return fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %s.%s},
  spec: {group: %[2]s, scope: %s, names: {kind: %s, plural: %[1]s},
    versions: [{name: %[5]s, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`,
		kind.Resource, kind.Group, scope, kind.Name, kind.Version)
}

// folderOf names where etcd keeps a kind. Some kept their first name there.
func folderOf(kind *state.Kind) string {
	switch {
	case kind == state.Nodes:
		return "minions"
	case kind == state.Services:
		return "services/specs"
	case kind == state.Ingresses:
		return "ingress"
	case kind.Custom:
		return path.Join(kind.Group, kind.Resource)
	}
	return kind.Resource
}
