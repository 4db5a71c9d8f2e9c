package rollout_test

import (
	"fmt"
	"testing"

	"github.com/unstick-bot/unstick/test/scenario"
)

var node = scenario.ReadyNode("node-a", "", "")

const (
	pulling  = "waiting: {reason: ImagePullBackOff}"
	crashing = "waiting: {reason: CrashLoopBackOff}"
)

func stuckPod(name, ownerKind, owner, image, state string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: shop, creationTimestamp: "2026-06-01T11:00:00Z",
  labels: {controller-revision-hash: web-old}, ownerReferences: [{kind: %s, name: %s, controller: true}]},
  spec: {nodeName: node-a, containers: [{name: app, image: %q}]}, status: {phase: Pending, containerStatuses: [{name: app, state: {%s}}]}}`,
		name, ownerKind, owner, image, state)
}

func TestAStatefulSetsOutdatedPod(t *testing.T) {
	objects := func(spec, container string) []string {
		return []string{node, stuckPod("web-0", "StatefulSet", "web", "web:typo", pulling), fmt.Sprintf(`{apiVersion: apps/v1, kind: StatefulSet,
  metadata: {name: web, namespace: shop}, spec: {%s, template: {spec: {containers: [{name: app, %s}]}}},
  status: {observedGeneration: 2, replicas: 1, currentRevision: web-old, updateRevision: web-new}}`, spec, container)}
	}
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"the image is corrected": {
			Objects: objects("replicas: 1", `image: "web:1"`),
			Want:    "stuck rollout-stalled", Says: []string{"from web:typo to web:1", "kubectl delete pod/web-0"}, Never: []string{"kubectl edit"},
		},
		"the change leaves the image as it is": {
			Objects: objects("replicas: 1", `image: "web:typo", resources: {limits: {cpu: 1}}`),
			Want:    "stuck image-pull", Says: []string{"delete the pod afterwards"},
		},
		"a partition would give the replacement the old revision": {
			Objects: objects("updateStrategy: {rollingUpdate: {partition: 1}}", `image: "web:1"`), Want: "stuck image-pull", Never: []string{"kubectl delete"},
		},
	})
}

// deployment is past its deadline, with one new pod and two old ones.
func deployment(spec, oldTemplate, newTemplate string, oldReady int) []string {
	set := func(revision, pods, ready int, template string) string {
		return fmt.Sprintf(`{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web-%d, namespace: shop, annotations: {deployment.kubernetes.io/revision: "%[1]d"},
  ownerReferences: [{kind: Deployment, name: web, controller: true}]}, spec: {replicas: %d, template: {%[4]s}}, status: {replicas: %[2]d, readyReplicas: %[3]d}}`,
			revision, pods, ready, template)
	}
	return []string{node, set(1, 2, oldReady, oldTemplate), set(2, 1, 0, newTemplate), fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment,
  metadata: {name: web, namespace: shop}, spec: {%s, template: {%s}}, status: {observedGeneration: 2, replicas: 3, updatedReplicas: 1, readyReplicas: %d,
  conditions: [{type: Progressing, status: "False", reason: ProgressDeadlineExceeded, lastUpdateTime: "2026-06-01T11:10:00Z"}]}}`, spec, newTemplate, oldReady)}
}

func TestADeploymentPastItsDeadline(t *testing.T) {
	const (
		first     = `spec: {containers: [{name: app, image: "web:1", env: [{name: KEY, value: hunter1}]}]}`
		newImage  = `spec: {containers: [{name: app, image: "web:2"}]}`
		newValue  = `spec: {containers: [{name: app, image: "web:1", env: [{name: KEY, value: hunter2}]}]}`
		restarted = `metadata: {annotations: {kubectl.kubernetes.io/restartedAt: now}}, ` + first
		undo      = "rollout undo deployment/web -n shop --to-revision=1"
	)
	pod := func(state string) string { return stuckPod("web-2-a", "ReplicaSet", "web-2", "web:2", state) }
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"a new image cannot be pulled": {
			Objects: append(deployment("replicas: 2", first, newImage, 2), pod(pulling)),
			Want:    "stuck image-pull", Says: []string{undo, "2 ready pods", "from web:1 to web:2"},
		},
		"the old revision has the same image": {
			Objects: append(deployment("replicas: 2", first, newValue, 2), pod(pulling)), Want: "stuck image-pull", Never: []string{"undo"},
		},
		"a new value may be why it crashes": {
			Objects: append(deployment("replicas: 2", first, newValue, 2), pod(crashing)), Want: "stuck crash-loop", Says: []string{undo}, Never: []string{"hunter"},
		},
		"a restart changes nothing to undo": {
			Objects: append(deployment("replicas: 2", first, restarted, 2), pod(crashing)), Want: "stuck crash-loop", Never: []string{"undo"},
		},
		"the old revision fails too": {
			Objects: append(deployment("replicas: 2", first, newImage, 0), pod(crashing)), Want: "stuck crash-loop", Never: []string{"undo"},
		},
		"a paused rollout whose new pod crashes is not to be resumed": {
			Objects: append(deployment("replicas: 2, paused: true", first, newImage, 2), pod(crashing)), Want: "stuck crash-loop", Never: []string{"resume", "undo"},
		},
		"no pod shows why": {
			Objects: deployment("replicas: 2", first, newImage, 2), Want: "stuck rollout-stalled", Says: []string{"no progress for 60 min", "1 of 2 pods updated", undo},
		},
	})
}

func TestAStatefulSetThatNowToleratesTheTaint(t *testing.T) {
	objects := func(tolerations string) []string {
		return []string{`{apiVersion: v1, kind: Node, metadata: {name: node-a}, spec: {taints: [{key: data, effect: NoSchedule}]},
  status: {allocatable: {cpu: 4, memory: 8Gi, pods: 110}, conditions: [{type: Ready, status: "True"}]}}`,
			`{apiVersion: v1, kind: Pod, metadata: {name: web-0, namespace: shop, creationTimestamp: "2026-06-01T11:00:00Z",
  labels: {controller-revision-hash: web-old}, ownerReferences: [{kind: StatefulSet, name: web, controller: true}]},
  spec: {containers: [{name: app, image: "web:1"}]}, status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: Unschedulable}]}}`,
			fmt.Sprintf(`{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: web, namespace: shop},
  spec: {replicas: 3, template: {spec: {tolerations: [%s], containers: [{name: app, image: "web:2"}]}}},
  status: {observedGeneration: 2, replicas: 1, currentRevision: web-old, updateRevision: web-new}}`, tolerations)}
	}
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"beside a new image":    {Objects: objects("{key: data, operator: Exists}"), Want: "stuck rollout-stalled", Never: []string{"kubectl patch"}},
		"only the image is new": {Objects: objects(""), Want: "stuck taint"},
	})
}
