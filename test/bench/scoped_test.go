package bench

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/test/lab"
)

var smallLabSize = size{nodes: 50, pods: 1_500, stuckPods: 30, shapes: 3}

// scopedCases ask about the namespaces of scopedObjects.
var scopedCases = []struct {
	what, namespace string
	target          []string
	findings        int
}{
	{"a healthy namespace", "healthy", nil, 0},
	{"a healthy Deployment", "healthy", []string{"deploy/app-0"}, 0},
	{"a namespace with a bad image", "bad-image", nil, 1},
	{"a Deployment that crashes", "crash", []string{"deploy/release"}, 1},
}

// scopedObjects gives three namespaces on the cluster's first nodes. They depend only on the seed and on how many nodes they may use.
func scopedObjects(nodes int) objects {
	return objectsFrom(func(to sink) {
		c := &cluster{
			size: size{nodes: nodes}, random: rand.New(rand.NewPCG(*seed, 1)), used: make([]int64, nodes), podsIn: map[string]int{},
			created: metav1.NewTime(time.Now().Add(-time.Hour).Truncate(time.Second)),
		}
		for _, namespace := range []string{"healthy", "bad-image", "crash"} {
			c.send(to, state.Namespaces, "", namespace, "status: {phase: Active}")
			c.send(to, state.ServiceAccounts, namespace, "default", "")
			for i, kind := range append(slices.Repeat([]*state.Kind{state.Deployments}, 5), state.StatefulSets) {
				w := c.newWorkload(kind, namespace, fmt.Sprintf("app-%d", i))
				c.bindReplicas(w, 5)
				c.sendWorkload(w, to)
			}
		}
		c.sendFailedRelease("bad-image", to, corev1.ContainerStatus{
			State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ErrImagePull", Message: "manifest unknown"}},
		})
		c.sendFailedRelease("crash", to, corev1.ContainerStatus{
			State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "CrashLoopBackOff"}}, RestartCount: 9,
			LastTerminationState: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1, StartedAt: c.created, FinishedAt: c.created}},
		})
	})
}

// sendFailedRelease sends a Deployment whose first revision still serves, and whose one pod with a new image has the status.
func (c *cluster) sendFailedRelease(namespace string, to sink, failure corev1.ContainerStatus) {
	const replicas, revisionKey = 3, "deployment.kubernetes.io/revision"
	serving := c.newWorkload(state.Deployments, namespace, "release")
	failing := *serving
	failing.spec = *serving.spec.DeepCopy()
	failing.spec.Containers[0].Image += "-next"
	c.bindReplicas(serving, replicas)
	c.bindReplicas(&failing, 1)

	rolling := &appsv1.RollingUpdateDeployment{MaxSurge: new(intstr.FromInt32(1)), MaxUnavailable: new(intstr.FromInt32(0))}
	deployment := &appsv1.Deployment{
		ObjectMeta: c.meta(namespace, serving.name),
		Spec: appsv1.DeploymentSpec{
			Replicas: new(int32(replicas)), Selector: selecting(serving.name), Template: failing.template(),
			Strategy: appsv1.DeploymentStrategy{Type: appsv1.RollingUpdateDeploymentStrategyType, RollingUpdate: rolling},
		},
		Status: appsv1.DeploymentStatus{Replicas: replicas + 1, UpdatedReplicas: 1, ReadyReplicas: replicas, AvailableReplicas: replicas},
	}
	deployment.Annotations = map[string]string{revisionKey: "2"}
	to(state.Deployments, deployment)
	for revision, w := range []*workload{serving, &failing} {
		hash, count := c.digest()[:10], int32(len(w.nodes))
		set := &appsv1.ReplicaSet{
			ObjectMeta: c.meta(namespace, w.name+"-"+hash),
			Spec:       appsv1.ReplicaSetSpec{Replicas: &count, Selector: selecting(w.name), Template: w.template()},
			Status:     appsv1.ReplicaSetStatus{Replicas: count},
		}
		set.Labels, set.Annotations = maps.Clone(w.labels), map[string]string{revisionKey: strconv.Itoa(revision + 1)}
		set.Labels[appsv1.DefaultDeploymentUniqueLabelKey] = hash
		set.OwnerReferences = []metav1.OwnerReference{controllerRef(state.Deployments, deployment)}
		if w == serving {
			set.Status.ReadyReplicas, set.Status.AvailableReplicas = count, count
		}
		to(state.ReplicaSets, set)
		for i := range w.nodes {
			pod := c.pod(w, controllerRef(state.ReplicaSets, set), set.Labels, i)
			if w != serving {
				makeUnready(pod)
				main := &pod.Status.ContainerStatuses[0]
				failure.Name, failure.Image = main.Name, main.Image
				if *main = failure; failure.RestartCount == 0 {
					pod.Status.Phase = corev1.PodPending
				}
			}
			to(state.Pods, pod)
		}
	}
}

// measureScoped has two labs of its own, whose other namespaces have stuck pods.
func measureScoped(t *testing.T, results *table) {
	const target = 2
	var envs [][]string
	for _, s := range []size{smallLabSize, labSize} {
		l := &filledLab{Lab: lab.Start(t), cluster: newCluster(*seed, s)}
		l.Fill(t, l.cluster.healthyObjects())
		l.Fill(t, scopedObjects(smallLabSize.nodes))
		l.fillStuck(t)
		envs = append(envs, environment(t, l.Kubeconfig))
	}
	for _, c := range scopedCases {
		arguments := append([]string{"-n", c.namespace}, c.target...)
		spent := alternate(t, diagnosing(envs[0], c.findings, arguments...), diagnosing(envs[1], c.findings, arguments...))
		small, large := spent[0], spent[1]
		if c.findings > 0 && !strings.Contains(string(large.output), "rollback-deployment") {
			t.Errorf("no rollback was offered for %s:\n%s", c.what, large.output)
		}
		results.judge("lab: diagnose "+c.what+", 10x the cluster", times(target)+" the time", large.wall <= target*small.wall,
			"%.3f s against %.3f s: %s", large.wall, small.wall, times(large.wall/small.wall))
	}
}
