package decode

import (
	"reflect"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/randfill"
)

func TestRevisionsAreDecodedAsTheyWouldBeAlone(t *testing.T) {
	fill := randfill.NewWithSeed(1).NilChance(0.5).NumElements(1, 2).MaxDepth(9)
	set := &appsv1.ReplicaSet{}
	changes := []func(*corev1.PodSpec){
		func(spec *corev1.PodSpec) {
			fill.Fill(set)
			spec.Containers = append(spec.Containers, corev1.Container{Name: "main"})
		},
		func(*corev1.PodSpec) { fill.Fill(&set.ObjectMeta) },
		func(spec *corev1.PodSpec) { spec.Containers[0].Image += "-next" },
		func(spec *corev1.PodSpec) { spec.Containers[len(spec.Containers)-1].Image = "" },
		func(spec *corev1.PodSpec) { spec.Containers[0].Name += "-next" },
		func(spec *corev1.PodSpec) { spec.Containers[0].Args = append(spec.Containers[0].Args, "--next") },
		func(spec *corev1.PodSpec) { spec.InitContainers = []corev1.Container{{Image: "first"}} },
		func(spec *corev1.PodSpec) { spec.InitContainers[0].Image = "second" },
		func(spec *corev1.PodSpec) { spec.Volumes = append(spec.Volumes, corev1.Volume{Name: "next"}) },
		func(spec *corev1.PodSpec) { spec.Containers = nil },
	}
	var decoder ReplicaSets
	var want, got []*appsv1.ReplicaSet
	for i := range 10 * len(changes) {
		changes[i%len(changes)](&set.Spec.Template.Spec)
		encoded, err := set.Marshal()
		if err != nil {
			t.Fatal(err)
		}
		alone := &appsv1.ReplicaSet{}
		shared, err := decoder.Next(encoded)
		if err != nil || alone.Unmarshal(encoded) != nil {
			t.Fatalf("revision %d: %v", i, err)
		}
		alone.ManagedFields = nil
		want, got = append(want, alone), append(got, shared)
		if _, err := new(ReplicaSets).Next(encoded[:len(encoded)-1]); err == nil {
			t.Errorf("revision %d was decoded though it was cut short", i)
		}
	}
	// A later revision must not have changed an earlier one.
	for i := range want {
		if !reflect.DeepEqual(want[i], got[i]) {
			t.Errorf("revision %d is\n%v\nand alone it is\n%v", i, got[i], want[i])
		}
	}
}
