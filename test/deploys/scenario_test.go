package deploys

import (
	"fmt"
	"math/rand/v2"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

const (
	// scenarioKey is the label and the taint that keep each scenario's pods on its own nodes.
	scenarioKey = "lab/scenario"
	diskDriver  = "ebs.csi.aws.com"
	low, high   = "low", "high"
)

// scenario is a small cluster with what runs on it, and a release for it. Its name is also its namespace's.
type scenario struct {
	*rand.Rand
	name   string
	number int
	nodes  []*corev1.Node
	zones  []string
	// slots is how many disks a node can attach.
	slots     int32
	workloads []*workload
	// quota describes the ResourceQuota, if there is one.
	quota string
	// before is applied first, and release is what is checked.
	before, release []runtime.Object
}

func (s *scenario) chance(percent int) bool { return s.IntN(100) < percent }

func pick[T any](s *scenario, choices ...T) T { return choices[s.IntN(len(choices))] }

func newScenario(seed, number int) *scenario {
	s := &scenario{Rand: rand.New(rand.NewPCG(uint64(seed), uint64(number))), name: fmt.Sprint("s", number), number: number}
	s.drawNodes()
	s.drawNamespace()
	s.drawStorage()
	for i := range pick(s, 0, 1, 1, 2) {
		s.before = append(s.before, s.neighbour(fmt.Sprint("other-", i)).objects(s)...)
	}
	for i := range pick(s, 1, 1, 2, 2, 3) {
		old, next := s.drawWorkload(string(rune('a' + i)))
		if old != nil {
			s.before = append(s.before, old.objects(s)...)
		}
		s.workloads, s.release = append(s.workloads, next), append(s.release, next.objects(s)...)
	}
	if s.chance(25) {
		s.drawQuota()
	}
	return s
}

func amounts(cpu, memory int) corev1.ResourceList {
	return corev1.ResourceList{
		corev1.ResourceCPU:    *resource.NewMilliQuantity(int64(cpu), resource.DecimalSI),
		corev1.ResourceMemory: *resource.NewQuantity(int64(memory)<<20, resource.BinarySI),
	}
}

func (s *scenario) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: s.name, Name: name}
}

func (s *scenario) drawNodes() {
	for i := range 1 + s.IntN(3) {
		s.zones = append(s.zones, fmt.Sprintf("%s-%c", s.name, 'a'+i))
	}
	s.slots = pick[int32](s, 2, 25, 25, 25)
	for i := range 2 + s.IntN(5) {
		name, cpus := fmt.Sprintf("%s-node-%d", s.name, i), pick(s, 2, 4, 4, 8)
		room := amounts(cpus*1000, cpus*pick(s, 2048, 4096))
		room[corev1.ResourcePods] = resource.MustParse(pick(s, "5", "30", "30", "30", "30"))
		node := &corev1.Node{
			ObjectMeta: metav1.ObjectMeta{
				Name: name, Annotations: map[string]string{"volumes.kubernetes.io/controller-managed-attach-detach": "true"},
				Labels: map[string]string{
					scenarioKey: s.name, corev1.LabelHostname: name, corev1.LabelTopologyZone: s.zones[i%len(s.zones)], "disk": pick(s, "ssd", "hdd"),
				},
			},
			Spec:   corev1.NodeSpec{Taints: []corev1.Taint{{Key: scenarioKey, Value: s.name, Effect: corev1.TaintEffectNoSchedule}}},
			Status: corev1.NodeStatus{Capacity: room, Allocatable: room},
		}
		if i > 0 && s.chance(12) {
			node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: "dedicated", Value: "batch", Effect: corev1.TaintEffectNoSchedule})
		}
		node.Spec.Unschedulable = i > 0 && s.chance(5)
		s.nodes = append(s.nodes, node)
	}
}

func (s *scenario) drawNamespace() {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.name}}
	if s.chance(15) {
		namespace.Labels = map[string]string{"pod-security.kubernetes.io/enforce": "baseline"}
	}
	s.before = append(s.before, namespace, &corev1.ConfigMap{ObjectMeta: s.meta("settings")})
	if s.chance(20) {
		item := corev1.LimitRangeItem{Type: corev1.LimitTypeContainer, DefaultRequest: amounts(pick(s, 100, 500, 1500), 256), Default: amounts(2000, 4096)}
		if s.chance(50) {
			item.Max = amounts(2000, 8192)
		}
		s.before = append(s.before, &corev1.LimitRange{ObjectMeta: s.meta("limits"), Spec: corev1.LimitRangeSpec{Limits: []corev1.LimitRangeItem{item}}})
	}
}

// The scenario's StorageClasses, after its name.
const (
	delayedClass   = "-delayed"
	immediateClass = "-immediate"
	localClass     = "-local"
	missingClass   = "-missing"
)

func (s *scenario) drawStorage() {
	zones := []corev1.TopologySelectorTerm{{
		MatchLabelExpressions: []corev1.TopologySelectorLabelRequirement{{Key: corev1.LabelTopologyZone, Values: s.zones}},
	}}
	class := func(suffix, provisioner string, mode storagev1.VolumeBindingMode) runtime.Object {
		return &storagev1.StorageClass{
			ObjectMeta: metav1.ObjectMeta{Name: s.name + suffix}, Provisioner: provisioner, VolumeBindingMode: &mode, AllowedTopologies: zones,
		}
	}
	s.before = append(s.before,
		class(delayedClass, diskDriver, storagev1.VolumeBindingWaitForFirstConsumer),
		class(immediateClass, diskDriver, storagev1.VolumeBindingImmediate),
		class(localClass, "kubernetes.io/no-provisioner", storagev1.VolumeBindingWaitForFirstConsumer))
	for _, node := range s.nodes[:min(len(s.nodes), 3)] {
		volume := &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: node.Name}, Spec: volumeSpec(s.name+localClass, corev1.LabelHostname, node.Name)}
		volume.Spec.Local = &corev1.LocalVolumeSource{Path: "/mnt/disk"}
		s.before = append(s.before, volume)
	}
}

var oneGiB = corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}

func volumeSpec(class, key, value string) corev1.PersistentVolumeSpec {
	return corev1.PersistentVolumeSpec{
		StorageClassName: class, Capacity: oneGiB, AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
		NodeAffinity: &corev1.VolumeNodeAffinity{Required: nodesWith(key, value)},
	}
}

func nodesWith(key string, values ...string) *corev1.NodeSelector {
	return &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{
		MatchExpressions: []corev1.NodeSelectorRequirement{{Key: key, Operator: corev1.NodeSelectorOpIn, Values: values}},
	}}}
}

// drawQuota sets the limit near what the release needs in the end, since that is where its surge decides.
func (s *scenario) drawQuota() {
	var pods, cpu int64
	for _, w := range s.workloads {
		count := w.replicas
		if w.kind == "DaemonSet" {
			count = len(s.nodes)
		}
		pods, cpu = pods+int64(count), cpu+int64(count*max(w.cpu, 100))
	}
	for _, object := range s.before {
		if replicas, each := sizeOfNeighbour(object); replicas > 0 {
			pods, cpu = pods+replicas, cpu+replicas*each
		}
	}
	hard := corev1.ResourceList{}
	switch slack := pick[int64](s, -1, 0, 0, 1, 2, 6); pick(s, "pods", "requests", "requests", "limits") {
	case "pods":
		hard[corev1.ResourcePods] = *resource.NewQuantity(max(1, pods+slack), resource.DecimalSI)
	case "requests":
		hard[corev1.ResourceRequestsCPU] = *resource.NewMilliQuantity(max(500, cpu+500*slack), resource.DecimalSI)
	default:
		hard[corev1.ResourceLimitsCPU] = *resource.NewMilliQuantity(max(500, 2*cpu+1000*slack), resource.DecimalSI)
	}
	quota := &corev1.ResourceQuota{ObjectMeta: s.meta("quota"), Spec: corev1.ResourceQuotaSpec{Hard: hard}}
	s.before = append(s.before, quota)
	for name, limit := range hard {
		s.quota = fmt.Sprint("quota ", name, "=", &limit)
	}
}
