package agree

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/metadata"
	volumehelper "k8s.io/component-helpers/storage/volume"

	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/test/lab"
)

// schedulerName is that of a kube-scheduler that is started anew for each world, since
// nothing tells when a running one has caught up on every kind. The lab's own ignores these pods.
const schedulerName = "agree"

// schedulerConfig keeps the default filters. Scoring is replaced by "the first node by name", so that a seed
// always plays out the same way, and so that the choice also rules out every node before it.
// Each scheduler has a lease of its own, so that it ends with the API server if the test is killed.
const schedulerConfig = `
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
clientConnection: {kubeconfig: %q, qps: 2000, burst: 4000}
leaderElection: {resourceName: %q, leaseDuration: 2m, renewDeadline: 1m, retryPeriod: 10s}
podInitialBackoffSeconds: 1
podMaxBackoffSeconds: 1
profiles:
- schedulerName: ` + schedulerName + `
  plugins:
    score: {disabled: [{name: "*"}], enabled: [{name: NodeAffinity}]}
  pluginConfig:
  - name: NodeAffinity
    args:
      addedAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
`

// startScheduler starts a scheduler that sees all that exists now: it judges no pod before it has listed every kind.
func (s *stage) startScheduler() {
	s.waitForServerCache()
	config := fmt.Appendf(nil, schedulerConfig, s.lab.Kubeconfig, s.uniqueName("scheduler"))
	for i := range maxNodes {
		const preference = "        - {weight: %d, preference: {matchFields: [{key: metadata.name, operator: In, values: [%s]}]}}\n"
		config = fmt.Appendf(config, preference, maxNodes-i, nodeName(i))
	}
	path := filepath.Join(s.t.TempDir(), "scheduler.yaml")
	s.must(os.WriteFile(path, config, 0o600))

	var log strings.Builder
	scheduler := exec.Command(lab.Program(s.t, "kube-scheduler"), "--config="+path, "--secure-port=0")
	scheduler.Stderr, scheduler.Env = &log, []string{}
	s.must(scheduler.Start())
	s.stopScheduler = sync.OnceFunc(func() {
		_ = scheduler.Process.Kill() // It fails only if the scheduler has ended, which is reported below.
		if err := scheduler.Wait(); scheduler.ProcessState.Exited() {
			s.t.Errorf("the scheduler ended by itself: %v\n%s", err, &log)
		}
	})
	s.t.Cleanup(s.stopScheduler)
}

// waitForServerCache waits on the API server's own cache, from which a scheduler takes its first lists.
func (s *stage) waitForServerCache() {
	client := metadata.NewForConfigOrDie(s.lab.Config)
	versions := func(kind *state.Kind, options metav1.ListOptions) map[string]string {
		list, err := client.Resource(kind.WithResource(kind.Resource)).List(s.ctx, options)
		s.must(err)
		byName := map[string]string{}
		for _, item := range list.Items {
			byName[item.Namespace+"/"+item.Name] = item.ResourceVersion
		}
		return byName
	}
	for _, kind := range []*state.Kind{
		state.Namespaces, state.Nodes, state.Pods, state.PVCs, state.PVs, state.StorageClasses, state.CSINodes, state.VolumeAttachments,
		state.DeviceClasses, state.ResourceSlices, state.ResourceClaims,
	} {
		s.waitFor("the cache of "+kind.Resource, func() bool {
			return maps.Equal(versions(kind, metav1.ListOptions{}), versions(kind, metav1.ListOptions{ResourceVersion: "0"}))
		})
	}
}

// waitUntilNodesSeen returns once the scheduler has seen every change to nodes so far. Those reach it in order, so it marks
// a node and waits until a pod that selects the mark, and fits nowhere, is refused for its size.
func (s *stage) waitUntilNodesSeen() {
	const markKey = "example.com/mark"
	mark := s.uniqueName("barrier")
	s.changeNode(nodeName(0), func(node *corev1.Node) { node.Labels[markKey] = mark })
	huge := corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("1000")}}
	pod := s.createPod(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: mark, Namespace: namespaces[0]}, Spec: corev1.PodSpec{
		SchedulerName: schedulerName, NodeSelector: map[string]string{markKey: mark},
		Tolerations: []corev1.Toleration{{Operator: corev1.TolerationOpExists}},
		Containers:  []corev1.Container{{Name: "main", Image: "example.com/app", Resources: huge}},
	}})
	s.waitFor("the scheduler to see the nodes", func() bool { return strings.Contains(s.verdictNow(pod).refusal, "Insufficient cpu") })
	s.deletePods(pod)
}

// verdict is the scheduler's answer: a node or a refusal. It is zero until there is one.
type verdict struct{ node, refusal string }

func (v verdict) String() string {
	if v.node != "" {
		return "placed on " + v.node
	}
	return v.refusal
}

// verdictOn waits for the scheduler's first answer.
func (s *stage) verdictOn(pod *corev1.Pod) verdict {
	var answer verdict
	s.waitFor("a verdict on "+pod.Name, func() bool {
		answer = s.verdictNow(pod)
		return answer != verdict{}
	})
	return answer
}

// verdictNow also plays the storage driver, without which a pod that needs a new volume is never bound.
func (s *stage) verdictNow(pod *corev1.Pod) verdict {
	pod = s.current(pod)
	claims := state.FootprintOf(pod).PVCs
	if pod.Spec.NodeName != "" {
		for _, claim := range claims {
			s.waitUntilBound(claim)
		}
		return verdict{node: pod.Spec.NodeName}
	}
	for _, claim := range claims {
		s.provision(s.claim(claim))
	}
	if condition := state.PodCondition(pod, corev1.PodScheduled); condition.Reason != corev1.PodReasonSchedulingGated {
		return verdict{refusal: condition.Message}
	}
	return verdict{}
}

func (s *stage) provision(claim *corev1.PersistentVolumeClaim) {
	node := claim.Annotations[volumehelper.AnnSelectedNode]
	if node == "" || claim.Spec.VolumeName != "" {
		return
	}
	volume := newVolume(claim.Name, *claim.Spec.StorageClassName, 1)
	volume.Spec.Capacity, volume.Spec.NodeAffinity = claim.Spec.Resources.Requests, affinityTo(corev1.LabelHostname, node)
	volume.Spec.ClaimRef = &corev1.ObjectReference{Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID}
	if _, err := s.admin.CoreV1().PersistentVolumes().Create(s.ctx, volume, metav1.CreateOptions{}); !apierrors.IsAlreadyExists(err) {
		s.must(err)
	}
}
