//go:build long

package stuck

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/client-go/tools/cache"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/oncall"
)

// revisionOf returns the manifest of a workload "web" whose pods the simulated kubelet treats as the script says.
func revisionOf(kind, spec, script, podSpec string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: %s, metadata: {name: web, namespace: $CASE}, spec: {%s, selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web}, annotations: {%s: %q}}, spec: {%s}}}}`, kind, spec, lab.KubeletAnnotation, script, podSpec)
}

// refusePods plays a kubelet for the case's untouched pods. A pod for which refusal gives no status is left to run.
func refusePods(t *testing.T, c *oncall.Case, refusal func(*corev1.Pod) *corev1.PodStatus) {
	pods := c.Client.CoreV1().Pods(c.Name)
	// After a failed write, the next resync tries again.
	handle := func(object any) {
		pod := object.(*corev1.Pod).DeepCopy()
		status := refusal(pod)
		switch {
		case pod.Annotations[lab.KubeletAnnotation] != lab.Untouched:
		case status == nil || pod.DeletionTimestamp != nil:
			delete(pod.Annotations, lab.KubeletAnnotation)
			_, _ = pods.Update(t.Context(), pod, metav1.UpdateOptions{})
		case pod.Status.StartTime == nil:
			status.StartTime, status.QOSClass = new(metav1.Now()), pod.Status.QOSClass
			pod.Status = *status
			_, _ = pods.UpdateStatus(t.Context(), pod, metav1.UpdateOptions{})
		}
	}
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: cache.NewListWatchFromClient(c.Client.CoreV1().RESTClient(), "pods", c.Name, fields.OneTermNotEqualSelector("spec.nodeName", "")),
		ObjectType:    &corev1.Pod{},
		ResyncPeriod:  time.Second,
		// A new pod waits for the next resync, which keeps the churn to about a pod a second, as on a real node.
		Handler: cache.ResourceEventHandlerFuncs{UpdateFunc: func(_, object any) { handle(object) }},
	})
	var running sync.WaitGroup
	running.Go(func() { informer.RunWithContext(t.Context()) })
	t.Cleanup(running.Wait)
}

// awaitStatus waits for a controller to count a new pod. With the clock moved on, the pod is stuck before that.
func awaitStatus(c *oncall.Case, target, field string, count int) {
	c.Shell(fmt.Sprintf("kubectl wait %s -n %s --timeout=1m --for='jsonpath={.status.%s}=%d'", target, c.Name, field, count))
}

func TestRollouts(t *testing.T) {
	l := oncall.StartLab(t)
	const (
		first  = `containers: [{name: web, image: "web:1", readinessProbe: {httpGet: {port: 8080, path: /ready}}}]`
		second = `containers: [{name: web, image: "web:2", readinessProbe: {httpGet: {port: 8080, path: /ready}}}]`
	)

	t.Run("a new pod that is never ready", func(t *testing.T) {
		t.Parallel()
		c := oncall.Open(t, l, "unready")
		const spec = "replicas: 2, progressDeadlineSeconds: 5"
		c.Create(revisionOf("Deployment", spec, "", first))
		c.AwaitHealthy("deploy/web")
		c.Create(revisionOf("Deployment", spec, lab.Unready, second))
		c.Later = time.Minute
		finding := c.Await("stuck not-ready")
		if chain := text.Join(finding.Chain, " → ").String(); !strings.Contains(chain, "past its deadline → revision 2 has 0 of 2 pods ready, and revision 1 has 2") {
			t.Errorf("the chain is %s", chain)
		}
		c.Record("lab-rollout-never-ready")
		c.Follow(finding, "rollout undo")
		c.AwaitHealthy("deploy/web")
	})

	t.Run("a rollback that did not help", func(t *testing.T) {
		t.Parallel()
		c := oncall.Open(t, l, "back")
		const spec = "replicas: 1, strategy: {type: Recreate}"
		for i, podSpec := range []string{first, second, first} {
			c.Create(revisionOf("Deployment", spec, lab.Unready, podSpec))
			c.Shell(fmt.Sprintf(`kubectl wait deploy/web -n back --timeout=1m --for='jsonpath={.metadata.annotations.deployment\.kubernetes\.io/revision}=%d'`, i+1))
			awaitStatus(c, "deploy/web", "updatedReplicas", 1)
		}
		c.Later = 20 * time.Minute
		finding := c.Await("stuck not-ready")
		c.Record("lab-rollout-rolled-back-in-vain")
		if advice := fmt.Sprint(finding.Advice); strings.Contains(advice, "rollout undo") {
			t.Errorf("the advice goes to the revision that was rolled back from: %s", advice)
		}
	})

	t.Run("a paused change", func(t *testing.T) {
		t.Parallel()
		c := oncall.Open(t, l, "paused")
		c.Create(revisionOf("Deployment", "replicas: 2", "", first))
		c.AwaitHealthy("deploy/web")
		c.Create(revisionOf("Deployment", "replicas: 2, paused: true", "", second))
		c.Await("waiting rollout-stalled")
		c.Later = time.Hour
		finding := c.Await("stuck rollout-stalled", "0 of 2 pods updated")
		c.Record("lab-rollout-paused")
		c.Follow(finding, "rollout resume")
		c.AwaitHealthy("deploy/web")
	})

	for kind, spec := range map[string]string{"StatefulSet": "replicas: 2", "DaemonSet": "updateStrategy: {type: OnDelete}"} {
		t.Run("a "+kind+" that is already corrected", func(t *testing.T) {
			t.Parallel()
			word := strings.ToLower(kind)
			c := oncall.Open(t, l, word)
			c.Later = 20 * time.Minute
			c.Create(revisionOf(kind, spec, lab.Unready, first))
			c.Await("stuck not-ready")
			c.Create(revisionOf(kind, spec, "", second))
			finding := c.Await("stuck rollout-stalled", "old revision")
			c.Record("lab-rollout-" + word + "-keeps-old-pod")
			c.Follow(finding, "delete pod")
			c.AwaitHealthy(word + "/web")
		})
	}

	t.Run("a StatefulSet's bad update", func(t *testing.T) {
		t.Parallel()
		c := oncall.Open(t, l, "update")
		c.Create(revisionOf("StatefulSet", "replicas: 2", "", first))
		c.AwaitHealthy("sts/web")
		c.Create(revisionOf("StatefulSet", "replicas: 2", lab.Unready, second))
		awaitStatus(c, "sts/web", "updatedReplicas", 1)
		c.Later = 20 * time.Minute
		finding := c.Await("stuck not-ready")
		c.Record("lab-rollout-statefulset-never-ready")
		c.Follow(finding, "rollout undo")
		c.Follow(c.Await("stuck rollout-stalled"), "delete pod")
		c.AwaitHealthy("sts/web")
	})

	t.Run("a new revision with no room", func(t *testing.T) {
		t.Parallel()
		c := oncall.Open(t, l, "large")
		c.Create(revisionOf("Deployment", "replicas: 1", "", `containers: [{name: web, image: web, resources: {requests: {cpu: 100m}}}]`))
		c.AwaitHealthy("deploy/web")
		c.Create(revisionOf("Deployment", "replicas: 1", "", `containers: [{name: web, image: web, resources: {requests: {cpu: 100}}}]`))
		awaitStatus(c, "deploy/web", "replicas", 2)
		c.Later = 5 * time.Minute
		finding := c.Await("stuck insufficient-resources")
		c.Record("lab-rollout-has-no-room")
		c.Follow(finding, "rollout undo")
		c.AwaitHealthy("deploy/web")
	})

	t.Run("a node that has lost a device", func(t *testing.T) {
		t.Parallel()
		c := oncall.Open(t, l, "device")
		c.Create(`{apiVersion: v1, kind: Node, metadata: {name: device-node, labels: {faulty: "yes"}}, spec: {taints: [{key: gpu, effect: NoSchedule}]},
  status: {allocatable: {cpu: 64, memory: 256Gi, pods: 500}, conditions: [{type: Ready, status: "True"}]}}`)
		refusePods(t, c, func(pod *corev1.Pod) *corev1.PodStatus {
			if pod.Spec.NodeName != "device-node" {
				return nil
			}
			return &corev1.PodStatus{Phase: corev1.PodFailed, Reason: "UnexpectedAdmissionError",
				Message: "Pod was rejected: Allocate failed due to no healthy devices present; cannot allocate unhealthy devices nvidia.com/gpu, which is unexpected"}
		})
		c.Create(revisionOf("Deployment", "replicas: 1", lab.Untouched, `tolerations: [{key: gpu, operator: Exists}], containers: [{name: web, image: web}],
  affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, preference: {matchExpressions: [{key: faulty, operator: Exists}]}}]}}`))
		finding := c.Await("stuck kubelet-rejected, waiting unknown", "device-node")
		c.Follow(finding, "cordon")
		c.AwaitHealthy("deploy/web")
	})

	t.Run("an image that runs as root", func(t *testing.T) {
		t.Parallel()
		c := oncall.Open(t, l, "root")
		refusePods(t, c, func(pod *corev1.Pod) *corev1.PodStatus {
			if pod.Spec.SecurityContext.RunAsUser != nil {
				return nil
			}
			waiting := &corev1.ContainerStateWaiting{Reason: "CreateContainerConfigError", Message: "container has runAsNonRoot and image will run as root"}
			return &corev1.PodStatus{Phase: corev1.PodPending, ContainerStatuses: []corev1.ContainerStatus{{Name: "web", State: corev1.ContainerState{Waiting: waiting}}}}
		})
		c.Create(revisionOf("Deployment", "replicas: 1", lab.Untouched, `securityContext: {runAsNonRoot: true}, containers: [{name: web, image: web}]`))
		c.Edit(c.Await("stuck runtime-refused"), `s/^( +)runAsNonRoot: true/&\n\1runAsUser: 1000/`)
		c.AwaitHealthy("deploy/web")
	})
}
