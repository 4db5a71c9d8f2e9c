package bench

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/diagnose/startup"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate"
)

// problem is one way for a Deployment to be stuck.
type problem struct {
	cause diagnose.Cause
	spoil func(*cluster, *workload)
	// refusal is the scheduler's word on a pod that gets no node. Without one, the pod has a node and its container waits.
	refusal string
	// crowded is set if other pods are what is in the way, so that the scheduler looks for some to preempt.
	crowded bool
	waiting corev1.ContainerStateWaiting
	// volumeZone is set if the pods share a volume there.
	volumeZone string
}

const unselected = "node(s) didn't match Pod's node affinity/selector"

// problems are dealt out in turn. The first can be told only from every bound pod.
var problems = []*problem{
	{cause: scheduling.InsufficientResources, refusal: "Insufficient cpu", crowded: true, spoil: func(c *cluster, w *workload) { w.requestCPU(c.mostFreeCPU()) }},
	{cause: scheduling.NodeSelector, refusal: unselected, spoil: func(_ *cluster, w *workload) { w.spec.NodeSelector = map[string]string{poolLabel: "generl"} }},
	{cause: scheduling.Taint, refusal: "node(s) had untolerated taint {dedicated: gpu}", spoil: func(_ *cluster, w *workload) {
		w.requestCPU(100)
		w.spec.NodeSelector = map[string]string{poolLabel: "gpu"}
	}},
	{cause: scheduling.InsufficientResources, refusal: "Insufficient cpu", spoil: func(_ *cluster, w *workload) { w.requestCPU(500_000) }},
	{cause: scheduling.NodeSelector, refusal: unselected, spoil: func(_ *cluster, w *workload) {
		w.spec.NodeSelector = map[string]string{diagnose.ComputeClassLabel: w.name}
	}},
	{cause: scheduling.PodAffinity, refusal: "node(s) didn't match pod anti-affinity rules", crowded: true, spoil: func(_ *cluster, w *workload) {
		w.spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: onHostOf(metav1.NamespaceSystem, "logs")}}
	}},
	{cause: scheduling.PodAffinity, refusal: "node(s) didn't match pod affinity rules", spoil: func(_ *cluster, w *workload) {
		w.spec.Affinity = &corev1.Affinity{PodAffinity: &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: onHostOf(w.namespace, "cache")}}
	}},
	{cause: scheduling.TopologySpread, refusal: "node(s) didn't match pod topology spread constraints (missing required label)", spoil: func(_ *cluster, w *workload) {
		w.spreadOverZones(1)
		w.spec.TopologySpreadConstraints[0].TopologyKey = "example.com/rack"
	}},
	{cause: scheduling.HostPort, refusal: "node(s) didn't have free ports for the requested pod ports", crowded: true, spoil: func(_ *cluster, w *workload) {
		w.spec.Containers[0].Ports[0].HostPort = firstDaemonPort
	}},
	{cause: volume.ZoneMismatch, refusal: "node(s) didn't match PersistentVolume's node affinity", volumeZone: "zone-f", spoil: mountOwnClaim},
	{cause: volume.PVCMissing, refusal: `persistentvolumeclaim "data" not found`, spoil: mountOwnClaim},
	{cause: startup.ImagePull, spoil: func(*cluster, *workload) {}, waiting: corev1.ContainerStateWaiting{Reason: "ErrImagePull", Message: "manifest unknown"}},
}

func mountOwnClaim(_ *cluster, w *workload) { w.spec.Volumes = []corev1.Volume{claimVolume(w.name)} }

func (c *cluster) addStuck(p *problem, replicas int) {
	w := c.newWorkload(state.Deployments, pick(c, c.namespaces...), fmt.Sprintf("stuck-%d", len(c.stuck)))
	w.problem, w.nodes = p, slices.Repeat([]int{unbound}, replicas)
	p.spoil(c, w)
	if p.refusal == "" {
		// These pods request no CPU, so that the nodes' sizes and free room stay as the other problems found them.
		for i := range w.spec.Containers {
			delete(w.spec.Containers[i].Resources.Requests, corev1.ResourceCPU)
		}
		w.nodes = nil
		c.bindReplicas(w, replicas)
	}
	c.stuck = append(c.stuck, w)
}

// afflict gives the pod the problem's status, and returns the event that goes with it.
func (c *cluster) afflict(pod *corev1.Pod, p *problem) *corev1.Event {
	event := c.event(state.Pods, pod, corev1.EventTypeWarning, "", "")
	if p.refusal == "" {
		pod.Status.Phase, pod.Status.Conditions[0].Status = corev1.PodPending, corev1.ConditionFalse
		main := &pod.Status.ContainerStatuses[0]
		main.Ready, main.Started, main.State = false, new(false), corev1.ContainerState{Waiting: &p.waiting}
		event.Reason, event.Message = "Failed", fmt.Sprintf("Failed to pull image %q: %s", main.Image, p.waiting.Message)
		return event
	}
	preemption := "Preemption is not helpful for scheduling"
	if p.crowded {
		preemption = "No preemption victims found for incoming pod"
	}
	event.Reason = "FailedScheduling"
	event.Message = fmt.Sprintf("0/%[1]d nodes are available: %[1]d %[2]s. preemption: 0/%[1]d nodes are available: %[1]d %[3]s.", c.nodes, p.refusal, preemption)
	pod.Status.Conditions = []corev1.PodCondition{{
		Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable, Message: event.Message, LastTransitionTime: c.created,
	}}
	return event
}

// compact returns the cluster as the bot holds it.
func (c *cluster) compact() *state.Cluster { return compact(c.allObjects()) }

func compact(all objects) *state.Cluster {
	held := &state.Cluster{}
	for kind, object := range all {
		kind.Put(held, object)
	}
	for _, kind := range state.Kinds {
		held.SetCoverage(kind, state.Coverage{Completeness: state.Complete})
	}
	return held
}

func assess(t testing.TB, held *state.Cluster) *remediate.Report {
	t.Helper()
	return must(remediate.Assess(&diagnose.Facts{Detectors: rules.Detectors, Now: time.Now(), Cluster: held}, &remediate.Policy{}))(t)
}

func TestAGeneratedClusterHasItsPodsAndOnlyItsProblems(t *testing.T) {
	c := newCluster(1, size{nodes: 30, pods: 600, stuckPods: 2 * len(problems), shapes: len(problems)})
	held := c.compact()
	if len(held.Pods) != c.pods+c.stuckPods {
		t.Errorf("got %d pods, want %d", len(held.Pods), c.pods+c.stuckPods)
	}
	want, got := map[string][]diagnose.Cause{}, map[string][]diagnose.Cause{}
	for _, w := range c.stuck {
		want[w.name] = []diagnose.Cause{w.problem.cause}
	}
	for _, finding := range assess(t, held).Findings {
		got[finding.Workloads[0].Name] = append(got[finding.Workloads[0].Name], finding.Cause)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("causes (-want +got):\n%s", diff)
	}
}

// BenchmarkPass is for profiles of what the bot does after a pod changes: a snapshot, a diagnosis and its fixes.
func BenchmarkPass(b *testing.B) {
	for name, s := range map[string]size{"lab": labSize, "tenth": tenth, "half": half, "largest": largest} {
		b.Run(name, func(b *testing.B) { timePasses(b, newCluster(*seed, s).compact(), cloud.Cloud{}) })
	}
}

func timePasses(b *testing.B, held *state.Cluster, answers cloud.Cloud) {
	b.ReportAllocs()
	runtime.GC()
	began := ownCPUTime(b)
	for b.Loop() {
		state.Pods.Put(held, &corev1.Pod{Status: corev1.PodStatus{Phase: corev1.PodSucceeded}})
		remediate.AssessAll(&diagnose.Facts{Detectors: rules.Detectors, Now: time.Now(), Cluster: held.Clone(), Cloud: answers}, &remediate.Policy{})
	}
	b.ReportMetric(float64((ownCPUTime(b)-began).Microseconds())/1000/float64(b.N), "cpu-ms/op")
}
