package state

import (
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestAChangeReachesNoClone(t *testing.T) {
	original := &Cluster{}
	Pods.Put(original, replica(1))
	first := original.Clone()
	Pods.Put(original, replica(2))
	second, third := original.Clone(), original.Clone()
	Pods.Remove(original, Key{"shop", "own-1"})
	Pods.Put(third, replica(3))

	var got [][]string
	for _, cluster := range []*Cluster{original, first, second, third} {
		got = append(got, cluster.Pods.NamesIn("shop"))
	}
	want := [][]string{{"own-2"}, {"own-1"}, {"own-1", "own-2"}, {"own-1", "own-2", "own-3"}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("pods of the original and of each clone (-want +got):\n%s", diff)
	}
}

func TestEachTableOfAClusterHasOneKindInTheSameOrder(t *testing.T) {
	var tables, filled []string
	for field := range reflect.TypeFor[Cluster]().Fields() {
		if field.IsExported() {
			tables = append(tables, field.Name)
		}
	}
	for _, kind := range Kinds {
		cluster, object := &Cluster{}, kind.New()
		object.SetNamespace(kind.Namespace)
		// Of some kinds only one name, or one kind of owner, is kept.
		object.SetName(strings.TrimPrefix(kind.FieldSelector, "metadata.name="))
		object.SetOwnerReferences([]metav1.OwnerReference{{Kind: "StatefulSet", Controller: new(true)}})
		kind.Put(cluster, object)
		for _, table := range tables {
			if reflect.ValueOf(cluster).Elem().FieldByName(table).Len() > 0 {
				filled = append(filled, table)
			}
		}
	}
	if diff := cmp.Diff(tables, filled); diff != "" {
		t.Errorf("tables (-of Cluster +filled by Kinds):\n%s", diff)
	}
}
