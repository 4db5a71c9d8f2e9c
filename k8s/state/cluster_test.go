package state

import (
	"testing"

	"github.com/google/go-cmp/cmp"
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
