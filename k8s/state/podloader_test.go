package state

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// replica differs from the others in all that real replicas do.
func replica(n int) *corev1.Pod {
	own, at := fmt.Sprint("own-", n), metav1.Unix(int64(1e9+n), 0)
	mounts := []corev1.VolumeMount{{Name: own}}
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{
		Namespace: "shop", Name: own, UID: types.UID("uid-" + own), ResourceVersion: strconv.Itoa(n), CreationTimestamp: at,
		Labels: map[string]string{"app": "web"}, Annotations: map[string]string{"address": own}, ManagedFields: []metav1.ManagedFieldsEntry{{Time: &at}},
	}}
	pod.Spec = corev1.PodSpec{
		NodeName: "node-" + own, Volumes: []corev1.Volume{{Name: own}},
		InitContainers: []corev1.Container{{Name: "setup", VolumeMounts: mounts}}, Containers: []corev1.Container{{Name: "main", VolumeMounts: mounts}},
		Affinity: &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{PreferredDuringSchedulingIgnoredDuringExecution: []corev1.PreferredSchedulingTerm{{Weight: int32(n)}}}},
	}
	pod.Status = corev1.PodStatus{
		Phase: corev1.PodRunning, StartTime: &at, HostIP: own, HostIPs: []corev1.HostIP{{IP: own}}, PodIP: own, PodIPs: []corev1.PodIP{{IP: own}},
		Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastProbeTime: at, LastTransitionTime: at}},
		InitContainerStatuses: []corev1.ContainerStatus{{
			Name: "setup", State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{StartedAt: at, FinishedAt: at, ContainerID: own}},
		}},
		ContainerStatuses: []corev1.ContainerStatus{{
			Name: "main", Ready: true, ContainerID: own, VolumeMounts: []corev1.VolumeMountStatus{{Name: own}},
			State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: at}},
		}},
	}
	return pod
}

// load fails unless a PodLoader gives the records that decoding each pod does.
func load(t *testing.T, pods ...*corev1.Pod) Table[*Pod] {
	t.Helper()
	want, loader := &Cluster{}, &PodLoader{Into: &Cluster{}}
	for _, pod := range pods {
		encoded, _ := pod.Marshal()
		decoded := &corev1.Pod{}
		if err := decoded.Unmarshal(encoded); err != nil {
			t.Fatal(err)
		}
		Pods.Put(want, decoded)
		if err := loader.Put(encoded); err != nil {
			t.Fatal(err)
		}
		clear(encoded)
	}
	if diff := cmp.Diff(want.Pods, loader.Into.Pods); diff != "" {
		t.Errorf("records (-decoded +loaded):\n%s", diff)
	}
	return loader.Into.Pods
}

func TestAReplicaIsNotDecoded(t *testing.T) {
	// Without an owner, only a copied record shares its footprint.
	if pods := load(t, replica(1), replica(2), replica(300)).Sorted(); pods[0].Footprint != pods[2].Footprint {
		t.Error("the last replica was decoded")
	}
}

func TestAPodThatOnlyLooksLikeAReplicaKeepsItsOwnRecord(t *testing.T) {
	oneCPU := corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("1")}}
	main := func(pod *corev1.Pod) *corev1.ContainerStatus { return &pod.Status.ContainerStatuses[0] }
	for name, change := range map[string]func(*corev1.Pod){
		"another namespace":   func(p *corev1.Pod) { p.Namespace = "ml" },
		"another label":       func(p *corev1.Pod) { p.Labels["app"] = "db" },
		"an owner":            func(p *corev1.Pod) { p.OwnerReferences = []metav1.OwnerReference{{Name: "web", Controller: new(true)}} },
		"being deleted":       func(p *corev1.Pod) { p.DeletionTimestamp = &p.CreationTimestamp },
		"a protection":        func(p *corev1.Pod) { p.Annotations["karpenter.sh/do-not-disrupt"] = "true" },
		"failed":              func(p *corev1.Pod) { p.Status.Phase = corev1.PodFailed },
		"a request":           func(p *corev1.Pod) { p.Spec.Containers[0].Resources = oneCPU },
		"a resize":            func(p *corev1.Pod) { main(p).Resources = &oneCPU },
		"a host port":         func(p *corev1.Pod) { p.Spec.Containers[0].Ports = []corev1.ContainerPort{{HostPort: 80}} },
		"a claim of its own":  func(p *corev1.Pod) { p.Spec.Volumes[0].Ephemeral = &corev1.EphemeralVolumeSource{} },
		"pending":             func(p *corev1.Pod) { p.Status.Phase = corev1.PodPending },
		"not ready":           func(p *corev1.Pod) { p.Status.Conditions[0].Status = corev1.ConditionFalse },
		"a failed first step": func(p *corev1.Pod) { p.Status.InitContainerStatuses[0].State.Terminated.ExitCode = 1 },
		"a container down":    func(p *corev1.Pod) { main(p).Ready, main(p).State = false, corev1.ContainerState{} },
		"a node of its own": func(p *corev1.Pod) {
			byName := []corev1.NodeSelectorRequirement{{Key: metav1.ObjectNameField, Values: []string{p.Name}}}
			p.Spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution = &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchFields: byName}}}
		},
		"a zone of its own": func(p *corev1.Pod) {
			byZone := []corev1.NodeSelectorRequirement{{Key: corev1.LabelTopologyZone, Values: []string{p.Name}}}
			p.Spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution = &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchExpressions: byZone}}}
		},
		"an anti-affinity": func(p *corev1.Pod) {
			p.Spec.Affinity.PodAntiAffinity = &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{TopologyKey: "zone"}}}
		},
		"a last run that was short for one and long for the other": func(p *corev1.Pod) {
			ended := &corev1.ContainerStateTerminated{StartedAt: p.CreationTimestamp, FinishedAt: metav1.NewTime(time.Unix(1e9+2, 0).Add(StableRunTime))}
			main(p).RestartCount, main(p).LastTerminationState.Terminated = frequentRestarts, ended
		},
	} {
		t.Run(name, func(t *testing.T) {
			first, second := replica(2), replica(3)
			change(first)
			change(second)
			load(t, replica(1), first, second, replica(4))
		})
	}
}

func TestANewListKeepsOnlyTheRecordsThatAreStillRight(t *testing.T) {
	for name, test := range map[string]struct {
		before, after string
		uidSuffix     types.UID
		kept          bool
	}{
		"the same version":               {before: "7", after: "7", kept: true},
		"a later version":                {before: "7", after: "8"},
		"another pod of the same name":   {before: "7", after: "7", uidSuffix: "-new"},
		"no version":                     {},
		"a version that is not a number": {before: "a", after: "b"},
	} {
		pod := replica(1)
		pod.ResourceVersion = test.before
		old := &Cluster{Pods: load(t, pod, replica(2))}
		// Only a record that was read anew has the new node.
		pod.ResourceVersion, pod.UID, pod.Spec.NodeName = test.after, pod.UID+test.uidSuffix, "elsewhere"
		encoded, _ := pod.Marshal()
		loader := &PodLoader{Into: old.Successor(Pods)}
		if err := loader.Put(encoded); err != nil {
			t.Fatal(err)
		}
		got := loader.Into.Pods.Sorted()
		if kept := got[0] == old.Pods.Get("shop", "own-1"); len(got) != 1 || kept != test.kept || !kept && got[0].Node != "elsewhere" {
			t.Errorf("%s: got %+v; want the old record kept: %v", name, got[0], test.kept)
		}
	}
}

func TestADamagedReplicaIsAnError(t *testing.T) {
	loader := &PodLoader{Into: &Cluster{}}
	encoded, _ := replica(1).Marshal()
	if err := loader.Put(encoded); err != nil {
		t.Fatal(err)
	}
	if loader.Put(encoded[:len(encoded)-1]) == nil {
		t.Error("a pod that was cut short was taken")
	}
}
