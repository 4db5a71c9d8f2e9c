package drains

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/unstick-bot/unstick/check/drain"
	"github.com/unstick-bot/unstick/test/lab"
)

const (
	// scenarioKey is the label and the taint that keep a scenario's pods and nodes to themselves.
	scenarioKey = "example.com/scenario"
	diskKey     = "example.com/disk"
	appKey      = "app"
	urgent      = "urgent"
)

// scenario is a few nodes, and a namespace with their workloads and budgets.
type scenario struct {
	*rand.Rand
	number int
	// name is also that of the namespace.
	name string
	// crowded is set for more workloads with fewer faults of their own, whose pods compete for room.
	crowded   bool
	nodes     []*corev1.Node
	workloads []*workload
	budgets   []*policyv1.PodDisruptionBudget

	request drain.Request
	// drained are the nodes that the request names, and left those that the drain has yet to empty.
	drained, left []string
	// inTurn is set to empty one node at a time, as kubectl does. An upgrade may take them all at once.
	inTurn bool
}

type workload struct {
	name string
	// kind is "Pod" for a pod that has no controller.
	kind     string
	replicas int
	ordered  bool
	template corev1.PodTemplateSpec
	// volumes says where the volume of each replica is, if they have any.
	volumes []corev1.NodeSelectorRequirement
	// oneUnready has one replica fail its probe, in a way that its replacement does not.
	oneUnready bool
	traits     []string
}

func pick[T any](s *scenario, choices ...T) T { return choices[s.IntN(len(choices))] }

func (s *scenario) percent(chance int) bool { return s.IntN(100) < chance }

// drawScenario gives the same objects for the same seed and number. The scheduler decides where their pods go.
func drawScenario(seed, number int, crowded bool) *scenario {
	s := &scenario{Rand: rand.New(rand.NewPCG(uint64(seed), uint64(number))), number: number, name: fmt.Sprint("s", number)}
	s.crowded = crowded
	zones := pick(s, 1, 2, 3, 3)
	for i := range 3 + s.IntN(4) {
		s.addNode(fmt.Sprint(s.name, "-n", i), fmt.Sprint("zone-", i%zones))
	}
	workloads := 1 + s.IntN(4)
	if crowded {
		workloads += 3
	}
	for i := range workloads {
		s.addWorkload(fmt.Sprint("app", i))
	}
	for _, w := range s.workloads {
		if s.percent(55) {
			s.addBudget(w)
		}
	}
	if s.percent(8) && !crowded {
		s.addBudget(pick(s, s.workloads...))
	}
	if s.percent(30) {
		agent := s.newWorkload("agent", "DaemonSet", "250m")
		addEmptyDir(s, agent)
		s.workloads = append(s.workloads, agent)
	}
	s.request.Force, s.request.DeleteEmptyDirData, s.inTurn = s.percent(70), s.percent(70), s.percent(60)
	return s
}

func (s *scenario) addNode(name, zone string) {
	room := corev1.ResourceList{
		corev1.ResourceCPU:    resource.MustParse(pick(s, "2", "4", "4", "4", "8")),
		corev1.ResourceMemory: resource.MustParse("16Gi"), corev1.ResourcePods: resource.MustParse(pick(s, "4", "30", "30", "30")),
	}
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{
			scenarioKey: s.name, corev1.LabelHostname: name, corev1.LabelTopologyZone: zone, diskKey: pick(s, "ssd", "hdd"),
		}},
		Spec:   corev1.NodeSpec{Taints: []corev1.Taint{{Key: scenarioKey, Value: s.name, Effect: corev1.TaintEffectNoSchedule}}},
		Status: corev1.NodeStatus{Capacity: room, Allocatable: room},
	}
	switch reserved := len(s.nodes) >= 2; {
	case reserved && s.percent(8):
		node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: "dedicated", Effect: corev1.TaintEffectNoSchedule})
	case reserved && s.percent(4):
		node.Spec.Unschedulable = true
	}
	s.nodes = append(s.nodes, node)
}

func (s *scenario) newWorkload(name, kind, cpu string) *workload {
	requests := corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu), corev1.ResourceMemory: resource.MustParse(pick(s, "256Mi", "1Gi", "4Gi"))}
	return &workload{name: name, kind: kind, replicas: 1, traits: []string{cpu + " CPU"}, template: corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{appKey: name}},
		Spec: corev1.PodSpec{
			NodeSelector: map[string]string{scenarioKey: s.name},
			Tolerations:  []corev1.Toleration{{Key: scenarioKey, Value: s.name}},
			Containers:   []corev1.Container{{Name: "main", Image: "app", Resources: corev1.ResourceRequirements{Requests: requests}}},
			Affinity:     &corev1.Affinity{},
		},
	}}
}

func (s *scenario) addWorkload(name string) {
	kind := pick(s, "Deployment", "Deployment", "Deployment", "Deployment", "Deployment", "StatefulSet", "StatefulSet", "StatefulSet",
		"ReplicaSet", pick(s, "Job", "Pod"))
	w := s.newWorkload(name, kind, pick(s, "100m", "250m", "500m", "500m", "1", "1", "1500m", "2"))
	if s.crowded && (kind == "Job" || kind == "Pod") {
		w.kind, kind = "Deployment", "Deployment"
	}
	if kind != "Job" && kind != "Pod" {
		w.replicas, w.ordered = pick(s, 1, 2, 2, 3, 3, 3, 4, 5), kind == "StatefulSet" && s.percent(60)
	}
	for _, trait := range traits {
		if s.crowded && s.percent(50) {
			continue
		}
		if s.percent(trait.chance) && trait.apply(s, w) {
			w.traits = append(w.traits, trait.name)
		}
	}
	s.workloads = append(s.workloads, w)
}

// traits each report whether they suit the workload.
var traits = []struct {
	name   string
	chance int
	apply  func(*scenario, *workload) bool
}{
	{"one to a node", 18, func(_ *scenario, w *workload) bool { return keepApart(w, w, corev1.LabelHostname) }},
	{"one to a zone", 5, func(_ *scenario, w *workload) bool { return keepApart(w, w, corev1.LabelTopologyZone) }},
	{"away from app0", 6, func(s *scenario, w *workload) bool {
		return len(s.workloads) > 0 && keepApart(w, s.workloads[0], corev1.LabelHostname)
	}},
	{"near app0", 7, func(s *scenario, w *workload) bool {
		if len(s.workloads) > 0 {
			near := corev1.PodAffinityTerm{LabelSelector: s.workloads[0].selector(), TopologyKey: pick(s, corev1.LabelTopologyZone, corev1.LabelHostname)}
			w.template.Spec.Affinity.PodAffinity = &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{near}}
		}
		return len(s.workloads) > 0
	}},
	{"spread", 18, func(s *scenario, w *workload) bool {
		w.template.Spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{{
			MaxSkew: pick[int32](s, 1, 1, 2), TopologyKey: pick(s, corev1.LabelTopologyZone, corev1.LabelHostname), LabelSelector: w.selector(),
			WhenUnsatisfiable: pick(s, corev1.DoNotSchedule, corev1.DoNotSchedule, corev1.DoNotSchedule, corev1.ScheduleAnyway),
			NodeTaintsPolicy:  pick(s, nil, nil, new(corev1.NodeInclusionPolicyHonor)),
		}}
		return true
	}},
	{"host port", 8, func(_ *scenario, w *workload) bool {
		w.template.Spec.Containers[0].Ports = []corev1.ContainerPort{{ContainerPort: 80, HostPort: 8080}}
		return true
	}},
	{"on ssd", 10, func(_ *scenario, w *workload) bool {
		w.template.Spec.NodeSelector[diskKey] = "ssd"
		return true
	}},
	{"tolerates dedicated", 10, func(_ *scenario, w *workload) bool { return tolerate(w, "dedicated") }},
	{"tolerates the cordon", 3, func(_ *scenario, w *workload) bool { return tolerate(w, corev1.TaintNodeUnschedulable) }},
	{"zonal volumes", 30, func(s *scenario, w *workload) bool { return addVolumes(s, w, corev1.LabelTopologyZone) }},
	{"local volumes", 10, func(s *scenario, w *workload) bool { return addVolumes(s, w, corev1.LabelHostname) }},
	{"emptyDir", 10, addEmptyDir},
	{"never ready", 5, func(_ *scenario, w *workload) bool {
		w.template.Annotations = map[string]string{lab.KubeletAnnotation: lab.Unready}
		return true
	}},
	{"one not ready", 8, func(_ *scenario, w *workload) bool {
		w.oneUnready = w.replicas > 1
		return w.oneUnready
	}},
	{"high priority", 5, func(_ *scenario, w *workload) bool {
		w.template.Spec.PriorityClassName = urgent
		return true
	}},
}

func (w *workload) selector() *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: w.template.Labels}
}

func keepApart(w, from *workload, key string) bool {
	affinity := w.template.Spec.Affinity
	if affinity.PodAntiAffinity == nil {
		affinity.PodAntiAffinity = &corev1.PodAntiAffinity{}
	}
	terms := &affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	*terms = append(*terms, corev1.PodAffinityTerm{LabelSelector: from.selector(), TopologyKey: key})
	return true
}

func tolerate(w *workload, key string) bool {
	w.template.Spec.Tolerations = append(w.template.Spec.Tolerations, corev1.Toleration{Key: key, Operator: corev1.TolerationOpExists})
	return true
}

func addEmptyDir(_ *scenario, w *workload) bool {
	scratch := corev1.Volume{Name: "scratch", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}
	w.template.Spec.Volumes = append(w.template.Spec.Volumes, scratch)
	return true
}

// addVolumes gives each replica a volume at another node, or in that node's zone.
func addVolumes(s *scenario, w *workload, key string) bool {
	if w.volumes != nil || w.kind != "StatefulSet" && w.replicas > 1 {
		return false
	}
	first := s.IntN(len(s.nodes))
	for i := range w.replicas {
		place := s.nodes[(first+i)%len(s.nodes)].Labels[key]
		w.volumes = append(w.volumes, corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpIn, Values: []string{place}})
	}
	if w.kind != "StatefulSet" {
		source := corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: w.claim(0)}}
		w.template.Spec.Volumes = append(w.template.Spec.Volumes, corev1.Volume{Name: "data", VolumeSource: source})
	}
	return true
}

func (w *workload) claim(replica int) string { return fmt.Sprintf("data-%s-%d", w.name, replica) }

// addBudget mostly draws what people write, and now and then what they should not.
func (s *scenario) addBudget(w *workload) {
	spec := policyv1.PodDisruptionBudgetSpec{
		Selector: w.selector(), UnhealthyPodEvictionPolicy: pick(s, nil, nil, new(policyv1.AlwaysAllow)),
	}
	if s.percent(5) {
		spec.Selector = &metav1.LabelSelector{}
	}
	if s.percent(55) {
		spec.MaxUnavailable = new(intstr.Parse(pick(s, "1", "1", "1", "1", "1", "2", "25%", "50%", "0")))
	} else {
		allButOne := fmt.Sprint(w.replicas - 1)
		spec.MinAvailable = new(intstr.Parse(pick(s, allButOne, allButOne, allButOne, "1", "1", "2", "50%", "75%")))
	}
	if s.crowded {
		spec.Selector, spec.MinAvailable, spec.MaxUnavailable = w.selector(), nil, new(intstr.FromInt(1))
	}
	meta := metav1.ObjectMeta{Name: fmt.Sprint("budget", len(s.budgets)), Namespace: s.name}
	s.budgets = append(s.budgets, &policyv1.PodDisruptionBudget{ObjectMeta: meta, Spec: spec})
}

// chooseNodes takes one node that has something to evict, or that and another, or its whole zone.
func (s *scenario) chooseNodes(pods []corev1.Pod) {
	busy := slices.DeleteFunc(slices.Clone(s.nodes), func(node *corev1.Node) bool {
		return !slices.ContainsFunc(pods, func(pod corev1.Pod) bool { return pod.Spec.NodeName == node.Name && !isAgent(pod) })
	})
	if len(busy) == 0 {
		busy = s.nodes
	}
	first := pick(s, busy...)
	zone := first.Labels[corev1.LabelTopologyZone]
	inZone := slices.DeleteFunc(slices.Clone(s.nodes), func(node *corev1.Node) bool { return node.Labels[corev1.LabelTopologyZone] != zone })
	switch other := pick(s, s.nodes...); {
	case len(inZone) < len(s.nodes) && s.percent(25):
		s.request.Selector = fmt.Sprintf("%s=%s,%s=%s", scenarioKey, s.name, corev1.LabelTopologyZone, zone)
		for _, node := range inZone {
			s.drained = append(s.drained, node.Name)
		}
	case other != first && s.percent(20):
		s.drained = []string{first.Name, other.Name}
		s.request.Nodes = s.drained
	default:
		s.drained = []string{first.Name}
		s.request.Nodes = s.drained
	}
	s.left = s.drained
}

func (s *scenario) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "drain %+v, one node at a time: %t\n", s.request, s.inTurn)
	for _, node := range s.nodes {
		room := node.Status.Allocatable
		fmt.Fprintf(&out, "node %s: %s, %s, %s CPU, %s pods, %d taints, cordoned: %t\n", node.Name,
			node.Labels[corev1.LabelTopologyZone], node.Labels[diskKey], room.Cpu(), room.Pods(), len(node.Spec.Taints)-1, node.Spec.Unschedulable)
	}
	for _, w := range s.workloads {
		fmt.Fprintf(&out, "%s %s: %d replicas, ordered: %t, %s\n", w.kind, w.name, w.replicas, w.ordered, strings.Join(w.traits, ", "))
	}
	for _, pdb := range s.budgets {
		fmt.Fprintf(&out, "PDB %s of %v: minAvailable %s, maxUnavailable %s, always allows unready pods: %t\n",
			pdb.Name, pdb.Spec.Selector.MatchLabels, pdb.Spec.MinAvailable, pdb.Spec.MaxUnavailable, pdb.Spec.UnhealthyPodEvictionPolicy != nil)
	}
	return out.String()
}
