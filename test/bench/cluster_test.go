package bench

import (
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/unstick-bot/unstick/k8s/state"
)

// size is how much a generated cluster holds. Its stuck pods come on top of the healthy ones.
type size struct{ nodes, pods, stuckPods, shapes int }

var (
	labSize = size{nodes: 500, pods: 15_000, stuckPods: 300, shapes: 3}
	tenth   = size{nodes: 500, pods: 15_000, stuckPods: 500, shapes: 30}
	half    = size{nodes: 2_500, pods: 75_000, stuckPods: 2_500, shapes: 150}
	largest = size{nodes: 5_000, pods: 150_000, stuckPods: 5_000, shapes: 300}
)

var (
	zones       = []string{"zone-a", "zone-b", "zone-c"}
	machineCPUs = []int64{4, 8, 16, 32, 64, 96}
	gpuTaint    = corev1.Taint{Key: "dedicated", Value: "gpu", Effect: corev1.TaintEffectNoSchedule}
)

const (
	poolLabel  = "example.com/pool"
	diskDriver = "disk.example.com"
	// Every gpuEvery-th node is tainted, and runs only daemons.
	gpuEvery = 25
)

// cluster is drawn from a seed: its workloads, their sizes and rules, where their pods run, and so the nodes' sizes.
type cluster struct {
	size
	random     *rand.Rand
	created    metav1.Time
	namespaces []string
	// used holds the millicores that the healthy pods request on each node.
	used []int64
	// podsIn counts each namespace's bound pods that have not finished.
	podsIn map[string]int
	// batch holds the Jobs and CronJobs, which are healthy too.
	healthy, batch, stuck []*workload
}

func newCluster(seed uint64, s size) *cluster {
	c := &cluster{size: s, random: rand.New(rand.NewPCG(seed, 0)), used: make([]int64, s.nodes), podsIn: map[string]int{}}
	c.created = metav1.NewTime(time.Now().Add(-time.Hour).Truncate(time.Second))
	for i := range s.nodes/20 + 1 + c.random.IntN(s.nodes/10+1) {
		c.namespaces = append(c.namespaces, fmt.Sprintf("team-%d", i))
	}
	c.addDaemons("logs")
	c.addDaemons("metrics")
	for left := s.pods - 2*s.nodes - c.addBatch() - c.inFlux(); left > 0; {
		// Most workloads are small, and a few run on up to half of the nodes.
		replicas := min(left, s.nodes/2, 1+int(math.Exp(2.5+1.2*c.random.NormFloat64())))
		c.addService(replicas)
		left -= replicas
	}
	c.addTerminating()
	for i := range s.shapes {
		c.addStuck(problems[i%len(problems)], (s.stuckPods+i)/s.shapes)
	}
	return c
}

func pick[T any](c *cluster, choices ...T) T { return choices[c.random.IntN(len(choices))] }

func (c *cluster) oneIn(n int) bool { return c.random.IntN(n) == 0 }

func (c *cluster) createdText() string { return c.created.UTC().Format(time.RFC3339) }

// inFlux is how many healthy pods are terminating, and how many more are not ready.
func (c *cluster) inFlux() int { return 1 + c.pods/1000 }

// addTerminating gives some Deployments a replaced pod, on the node after their last replica's.
func (c *cluster) addTerminating() {
	for left := c.inFlux(); left > 0; {
		if w := pick(c, c.healthy...); w.kind == state.Deployments {
			last := slices.Concat(w.nodes, w.terminating)[len(w.nodes)+len(w.terminating)-1]
			node := c.untaintedFrom(last + 1)
			w.terminating, left = append(w.terminating, node), left-1
			c.reserve(w, node)
		}
	}
}

func (c *cluster) addDaemons(name string) {
	w := c.newWorkload(state.DaemonSets, metav1.NamespaceSystem, name)
	w.spec.Tolerations = append(w.spec.Tolerations, corev1.Toleration{Operator: corev1.TolerationOpExists})
	w.spec.Containers[0].Ports[0].HostPort = firstDaemonPort + int32(len(c.healthy))
	w.requestCPU(100)
	for node := range c.nodes {
		c.bind(w, node)
	}
	c.healthy = append(c.healthy, w)
}

const firstDaemonPort = 9100

func (c *cluster) addService(replicas int) {
	kind := state.Deployments
	if replicas < 20 && c.random.IntN(6) == 0 {
		kind = state.StatefulSets
	}
	w := c.newWorkload(kind, pick(c, c.namespaces...), fmt.Sprintf("service-%d", len(c.healthy)))
	switch c.random.IntN(8) {
	case 0:
		w.spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: onHostOf(w.namespace, w.name)}}
	case 1:
		w.spreadOverZones(1)
	}
	c.bindReplicas(w, replicas)
	c.healthy = append(c.healthy, w)
}

// bindReplicas puts each replica on an untainted node of its own.
func (c *cluster) bindReplicas(w *workload, replicas int) {
	for node := c.untaintedFrom(c.random.IntN(c.nodes)); len(w.nodes) < replicas; node = c.untaintedFrom(node + 1) {
		c.bind(w, node)
	}
}

func (c *cluster) untaintedFrom(node int) int {
	if node %= c.nodes; node%gpuEvery == 0 {
		return c.untaintedFrom(node + 1)
	}
	return node
}

func (c *cluster) bind(w *workload, node int) {
	w.nodes = append(w.nodes, node)
	if !w.finished {
		c.reserve(w, node)
	}
}

func (c *cluster) reserve(w *workload, node int) {
	c.podsIn[w.namespace]++
	for _, container := range w.spec.Containers {
		c.used[node] += container.Resources.Requests.Cpu().MilliValue()
	}
}

// cpus sizes a node: the smallest machine that holds its pods.
func (c *cluster) cpus(node int) int64 {
	for _, cpus := range machineCPUs {
		if cpus*1000 >= c.used[node] {
			return cpus
		}
	}
	return c.used[node]/1000 + 1
}

func (c *cluster) mostFreeCPU() (millicores int64) {
	for node, used := range c.used {
		millicores = max(millicores, c.cpus(node)*1000-used)
	}
	return millicores
}

func nodeName(node int) string { return fmt.Sprintf("node-%05d", node) }

func zoneOf(node int) string { return zones[node%len(zones)] }

func (c *cluster) meta(namespace, name string) metav1.ObjectMeta {
	uid := fmt.Sprintf("%08x-0000-4000-8000-%012x", c.random.Uint32(), c.random.Uint64()>>16)
	return metav1.ObjectMeta{Namespace: namespace, Name: name, UID: types.UID(uid), CreationTimestamp: c.created}
}

// node has no address, so that nothing can make the API server dial a kubelet.
func (c *cluster) node(i int) *corev1.Node {
	cpus := c.cpus(i)
	node := &corev1.Node{ObjectMeta: c.meta("", nodeName(i))}
	node.Labels = map[string]string{
		corev1.LabelHostname: node.Name, corev1.LabelOSStable: "linux", corev1.LabelArchStable: "amd64",
		corev1.LabelTopologyRegion: "region", corev1.LabelTopologyZone: zoneOf(i),
		corev1.LabelInstanceTypeStable: fmt.Sprintf("standard-%d", cpus), poolLabel: "general",
		"example.com/capacity-type": pick(c, "spot", "on-demand"), "example.com/image": pick(c, "2026.10", "2026.11"),
	}
	if i%gpuEvery == 0 {
		node.Labels[poolLabel], node.Spec.Taints = "gpu", []corev1.Taint{gpuTaint}
	}
	node.Status.Capacity = corev1.ResourceList{
		corev1.ResourceCPU: *resource.NewQuantity(cpus, resource.DecimalSI), corev1.ResourceMemory: *resource.NewQuantity(cpus<<33, resource.BinarySI),
		corev1.ResourcePods: resource.MustParse("110"), corev1.ResourceEphemeralStorage: resource.MustParse("100Gi"),
	}
	node.Status.Allocatable = node.Status.Capacity
	note := func(kind corev1.NodeConditionType, status corev1.ConditionStatus, message string) {
		node.Status.Conditions = append(node.Status.Conditions, corev1.NodeCondition{
			Type: kind, Status: status, Reason: "Kubelet" + string(kind), Message: message, LastHeartbeatTime: c.created, LastTransitionTime: c.created,
		})
	}
	note(corev1.NodeMemoryPressure, corev1.ConditionFalse, "kubelet has sufficient memory available")
	note(corev1.NodeDiskPressure, corev1.ConditionFalse, "kubelet has no disk pressure")
	note(corev1.NodePIDPressure, corev1.ConditionFalse, "kubelet has sufficient PID available")
	note(corev1.NodeReady, corev1.ConditionTrue, "kubelet is posting ready status")
	for range 10 + c.random.IntN(30) {
		image := pick(c, c.healthy...).spec.Containers[0].Image
		node.Status.Images = append(node.Status.Images, corev1.ContainerImage{Names: []string{image, image + "@sha256:" + c.digest()}, SizeBytes: 1 << 27})
	}
	return node
}

func (c *cluster) digest() string {
	return fmt.Sprintf("%016x%016x%016x%016x", c.random.Uint64(), c.random.Uint64(), c.random.Uint64(), c.random.Uint64())
}

// objects are made as they are asked for, since the largest cluster's would fill gigabytes.
type objects = iter.Seq2[*state.Kind, state.Object]

// sink takes one object.
type sink func(*state.Kind, state.Object)

func objectsFrom(send func(sink)) objects {
	return func(yield func(*state.Kind, state.Object) bool) {
		wanted := true
		send(func(kind *state.Kind, object state.Object) {
			object.GetObjectKind().SetGroupVersionKind(kind.WithKind(kind.Name))
			wanted = wanted && yield(kind, object)
		})
	}
}

func (c *cluster) healthyObjects() objects { return objectsFrom(c.sendHealthy) }

func (c *cluster) stuckObjects() objects { return objectsFrom(c.sendStuck) }

func (c *cluster) allObjects() objects {
	return objectsFrom(func(to sink) {
		c.sendHealthy(to)
		c.sendStuck(to)
	})
}

func (c *cluster) sendHealthy(to sink) {
	for _, name := range append([]string{metav1.NamespaceSystem}, c.namespaces...) {
		to(state.Namespaces, &corev1.Namespace{ObjectMeta: c.meta("", name), Status: corev1.NamespaceStatus{Phase: corev1.NamespaceActive}})
	}
	for i := range c.nodes {
		to(state.Nodes, c.node(i))
		driver := storagev1.CSINodeDriver{Name: diskDriver, NodeID: nodeName(i), Allocatable: &storagev1.VolumeNodeResources{Count: new(int32(25))}}
		to(state.CSINodes, &storagev1.CSINode{ObjectMeta: c.meta("", nodeName(i)), Spec: storagev1.CSINodeSpec{Drivers: []storagev1.CSINodeDriver{driver}}})
	}
	c.sendShared(to)
	c.sendBatch(to)
	for _, w := range c.healthy {
		c.sendWorkload(w, to)
	}
}

func (c *cluster) sendStuck(to sink) {
	for _, w := range c.stuck {
		c.sendWorkload(w, to)
	}
}
