package pvbind

import (
	"fmt"
	"math/rand/v2"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kubernetes "k8s.io/component-helpers/storage/volume"
)

func TestTheNamesAreKubernetes(t *testing.T) {
	for ours, theirs := range map[string]string{
		BindCompletedAnnotation: kubernetes.AnnBindCompleted, SelectedNodeAnnotation: kubernetes.AnnSelectedNode,
		ProvisionerAnnotation: kubernetes.AnnStorageProvisioner, BetaProvisionerAnnotation: kubernetes.AnnBetaStorageProvisioner,
		ProvisionedByAnnotation: kubernetes.AnnDynamicallyProvisioned, NoProvisioner: kubernetes.NotSupportedProvisioner,
	} {
		if ours != theirs {
			t.Errorf("got %s, want %s", ours, theirs)
		}
	}
}

// usually returns the usual value four times in five.
func usually[T any](random *rand.Rand, usual T, others ...T) T {
	if random.IntN(5) > 0 {
		return usual
	}
	return others[random.IntN(len(others))]
}

func randomSize(random *rand.Rand) corev1.ResourceList {
	return usually(random, corev1.ResourceList{corev1.ResourceStorage: *resource.NewQuantity(random.Int64N(4), resource.BinarySI)}, nil)
}

func randomAnnotations(random *rand.Rand) map[string]string {
	const key = corev1.BetaStorageClassAnnotation
	return usually(random, nil, map[string]string{key: ""}, map[string]string{key: "fast"}, map[string]string{key: "slow"})
}

func randomAccessModes(random *rand.Rand) []corev1.PersistentVolumeAccessMode {
	type modes = []corev1.PersistentVolumeAccessMode
	return usually(random, modes{corev1.ReadWriteOnce}, nil, modes{corev1.ReadWriteMany}, modes{corev1.ReadWriteMany, corev1.ReadWriteOnce})
}

func randomVolumeMode(random *rand.Rand) *corev1.PersistentVolumeMode {
	return usually(random, nil, new(corev1.PersistentVolumeFilesystem), new(corev1.PersistentVolumeBlock))
}

func randomPVC(random *rand.Rand) *corev1.PersistentVolumeClaim {
	invalid := &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "tier", Operator: "Near"}}}
	return &corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "data", UID: "1", Annotations: randomAnnotations(random)},
		Spec: corev1.PersistentVolumeClaimSpec{
			StorageClassName: usually(random, new("fast"), nil, new("")), VolumeAttributesClassName: usually(random, nil, new(""), new("gold")),
			AccessModes: randomAccessModes(random), VolumeMode: randomVolumeMode(random),
			Resources: corev1.VolumeResourceRequirements{Requests: randomSize(random)},
			Selector:  usually(random, nil, &metav1.LabelSelector{}, &metav1.LabelSelector{MatchLabels: map[string]string{"tier": "a"}}, invalid),
		},
	}
}

func randomPV(random *rand.Rand, name string) *corev1.PersistentVolume {
	affinity := func(terms ...corev1.NodeSelectorTerm) *corev1.VolumeNodeAffinity {
		return &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{NodeSelectorTerms: terms}}
	}
	zone := func(operator corev1.NodeSelectorOperator) corev1.NodeSelectorTerm {
		return corev1.NodeSelectorTerm{MatchExpressions: []corev1.NodeSelectorRequirement{{Key: "zone", Operator: operator, Values: []string{"a"}}}}
	}
	byName := corev1.NodeSelectorTerm{MatchFields: []corev1.NodeSelectorRequirement{{Key: "metadata.name", Operator: "In", Values: []string{"other"}}}}
	return &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{
			Name: name, Annotations: randomAnnotations(random), DeletionTimestamp: usually(random, nil, &metav1.Time{}),
			Labels: usually(random, map[string]string{"tier": "a"}, nil),
		},
		Spec: corev1.PersistentVolumeSpec{
			StorageClassName: usually(random, "fast", "", "slow"), VolumeAttributesClassName: usually(random, nil, new(""), new("gold")),
			AccessModes: randomAccessModes(random), VolumeMode: randomVolumeMode(random), Capacity: randomSize(random),
			ClaimRef: usually(random, nil, []*corev1.ObjectReference{
				{Namespace: "shop", Name: "data"}, {Namespace: "shop", Name: "data", UID: "1"}, {Namespace: "shop", Name: "data", UID: "2"},
				{Namespace: "bank", Name: "data"}, {Namespace: "shop", Name: "logs"},
			}...),
			NodeAffinity: usually(random, affinity(zone("In")),
				nil, &corev1.VolumeNodeAffinity{}, affinity(), affinity(zone("NotIn")), affinity(zone("Near")), affinity(zone("Near"), zone("In")), affinity(byName)),
		},
		Status: corev1.PersistentVolumeStatus{Phase: usually(random, corev1.VolumeAvailable, corev1.VolumeBound, corev1.VolumeReleased)},
	}
}

func TestTheRulesAreKubernetes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 20_000 {
		pvc, waits := randomPVC(random), random.IntN(2) == 0
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "node", Labels: map[string]string{"zone": usually(random, "a", "b")}}}
		var pvs []*corev1.PersistentVolume
		taken := map[string]*corev1.PersistentVolume{}
		for i := range 8 {
			pv := randomPV(random, fmt.Sprint(i))
			if pvs = append(pvs, pv); usually(random, false, true) {
				taken[pv.Name] = pv
			}
			if PVCClass(pvc) != kubernetes.GetPersistentVolumeClaimClass(pvc) || PVClass(pv) != kubernetes.GetPersistentVolumeClass(pv) ||
				IsReservedFor(pv, pvc) != kubernetes.IsVolumeBoundToClaim(pv, pvc) || HasAccessModes(pv, pvc) != kubernetes.CheckAccessModes(pvc, pv) ||
				HasVolumeMode(pv, pvc) == kubernetes.CheckVolumeModeMismatches(&pvc.Spec, &pv.Spec) {
				t.Fatalf("round %d: the rules differ for\n%v\n%v", round, pvc, pv)
			}
		}
		want, _ := kubernetes.FindMatchingVolume(pvc, pvs, nil, nil, waits, true)
		if got := ControllersChoice(pvc, pvs, waits); got != want {
			t.Fatalf("round %d: the controller takes %v, not %v", round, want, got)
		}
		want, _ = kubernetes.FindMatchingVolume(pvc, pvs, node, taken, waits, true)
		if got := SchedulersChoice(pvc, pvs, node, taken); got != want {
			t.Fatalf("round %d: the scheduler takes %v, not %v", round, want, got)
		}
	}
}
