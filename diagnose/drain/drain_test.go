package drain_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/unstick-bot/unstick/test/scenario"
)

// Each case is diagnosed at noon.
const (
	cordonedAtTen = `unschedulable: true, taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule, timeAdded: "2026-06-01T10:00:00Z"}]`
	eksUpdate     = `taints: [{key: eks.amazonaws.com/nodegroup, value: unschedulable, effect: NoSchedule}]`
	scaleDown     = `taints: [{key: ToBeDeletedByClusterAutoscaler, value: "1780311600", effect: NoSchedule}]`
	doNotDisrupt  = `annotations: {karpenter.sh/do-not-disrupt: "true"},`

	deletedNode = `{apiVersion: v1, kind: Node, metadata: {name: a, deletionTimestamp: "2026-06-01T10:00:00Z", finalizers: [karpenter.sh/termination]},
  spec: {taints: [{key: karpenter.sh/disrupted, effect: NoSchedule}]}, status: {conditions: [{type: Ready, status: "True"}]}}`
)

var openNode = scenario.ReadyNode("b", "", "")

func node(spec string) string { return scenario.ReadyNode("a", "", spec) }

func claim(spec, conditions string) string {
	return fmt.Sprintf(`{apiVersion: karpenter.sh/v1, kind: NodeClaim, metadata: {name: apps-a}, spec: {%s}, status: {nodeName: a, conditions: [%s]}}`,
		spec, conditions)
}

// pod is ready, and belongs to a Deployment named after its app.
func pod(app, suffix, node, meta string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %[1]s-%[2]s, namespace: shop, creationTimestamp: "2026-06-01T08:00:00Z", %[4]s
  labels: {app: %[1]s, pod-template-hash: 5d}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: %[1]s-5d, uid: u, controller: true}]},
  spec: {nodeName: %[3]s, containers: [{name: main, image: app}]}, status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}`,
		app, suffix, node, meta)
}

func with(manifest string, pairs ...string) string {
	return strings.NewReplacer(pairs...).Replace(manifest)
}

func web(replicas int) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}, spec: {replicas: %d},
  status: {replicas: %[1]d, readyReplicas: %[1]d, updatedReplicas: %[1]d, availableReplicas: %[1]d}}`, replicas)
}

// budget selects the app web. It last began or ceased to allow evictions at the time.
func budget(spec string, expected, healthy, needed int, changed string) string {
	return fmt.Sprintf(`{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web, namespace: shop},
  spec: {selector: {matchLabels: {app: web}}, %s}, status: {expectedPods: %d, currentHealthy: %d, desiredHealthy: %d, disruptionsAllowed: %d,
  conditions: [{type: DisruptionAllowed, lastTransitionTime: "2026-06-01T%s:00Z"}]}}`, spec, expected, healthy, needed, max(0, healthy-needed), changed)
}

var (
	lastPod    = pod("web", "1", "a", "")
	needsItAll = budget("minAvailable: 1", 1, 1, 1, "08:00")
)

func TestWhatHoldsADrain(t *testing.T) {
	const stuck = "stuck drain-blocked"
	replacement := with(pod("web", "2", "b", ""), "Running", "Pending", `"True"}]`, `"False"}],
  containerStatuses: [{name: main, state: {waiting: {reason: ImagePullBackOff, message: "manifest unknown"}}}]`)
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"an EKS update leaves no time on the node": {
			Objects: []string{node(eksUpdate), openNode, lastPod, web(1), needsItAll}, Want: stuck,
			Says: []string{"PDB shop/web blocks the drain of node a", "--replicas=2"},
		},
		"a GKE upgrade has marked the node": {
			Objects: []string{scenario.ReadyNode("a", "operation.gke.io/type: drain", cordonedAtTen), lastPod, web(1), needsItAll}, Want: stuck,
			Says: []string{"for 2 h", "No other node takes pods now"},
		},
		"a percentage rounds up to every replica": {
			Objects: []string{node(cordonedAtTen), openNode, lastPod, pod("web", "2", "b", ""), web(2), budget("minAvailable: 80%", 2, 2, 2, "08:00")},
			Want:    stuck, Says: []string{"--replicas=5"},
		},
		"an autoscaler would undo the scaling": {
			Objects: []string{node(cordonedAtTen), openNode, lastPod, web(1), needsItAll,
				`{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web, namespace: shop},
  spec: {scaleTargetRef: {kind: Deployment, name: web}, maxReplicas: 1}}`},
			Want: stuck, Says: []string{`"minReplicas":2,"maxReplicas":2`}, Never: []string{"--replicas"},
		},
		"a second replica could not mount the volume": {
			Objects: []string{node(cordonedAtTen), openNode, web(1), needsItAll,
				with(lastPod, "containers:", "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}], containers:"),
				`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: shop}, spec: {accessModes: [ReadWriteOnce]}, status: {phase: Bound}}`},
			Want: stuck, Says: []string{"If it may be down"}, Never: []string{"--replicas"},
		},
		"an operator keeps the budget": {
			Objects: []string{node(cordonedAtTen), openNode, needsItAll, with(lastPod, "apps/v1, kind: ReplicaSet", "postgresql.cnpg.io/v1, kind: Cluster")},
			Want:    stuck, Says: []string{"An operator runs this"}, Never: []string{"patch", "--replicas"},
		},
		"the drainer warns on the node, and has yet to reach another pod": {
			Objects: []string{node(cordonedAtTen), openNode, lastPod, pod("other", "1", "a", ""), web(1), needsItAll,
				`{apiVersion: v1, kind: Event, metadata: {name: e, namespace: default}, involvedObject: {kind: Node, name: a},
  type: Warning, reason: Drain, lastTimestamp: "2026-06-01T11:58:00Z"}`},
			Want: stuck,
		},
		"Longhorn keeps the budget": {
			Objects: []string{node(cordonedAtTen), openNode, needsItAll, with(lastPod, "apps/v1, kind: ReplicaSet", "longhorn.io/v1beta2, kind: InstanceManager")},
			Want:    stuck, Says: []string{"Disruption budget blocks the eviction of 1 pod", "last healthy replica"}, Never: []string{"patch"},
		},
		"only the drained node suits the replacement": {
			Objects: []string{node(cordonedAtTen), openNode, lastPod, web(2), budget("maxUnavailable: 1", 2, 1, 1, "10:00"),
				with(pod("web", "2", "b", ""), "nodeName: b", "nodeSelector: {kubernetes.io/hostname: a}", "Running", "Pending", "08:00", "10:00",
					`Ready, status: "True"`, `PodScheduled, status: "False", reason: Unschedulable`)},
			Want: "stuck node-cordoned", Says: []string{"waiting will not help"}, Never: []string{"will be back"},
		},
		"one budget on two nodes is one finding": {
			Objects: []string{node(cordonedAtTen), scenario.ReadyNode("c", "", cordonedAtTen), lastPod, pod("web", "2", "c", ""), web(2),
				budget("maxUnavailable: 0", 2, 2, 2, "08:00")},
			Want: stuck, Says: []string{"node a and 1 more"}, Never: []string{"--replicas"},
		},
		"the controller has not seen the budget": {
			Objects: []string{node(cordonedAtTen), lastPod, with(budget("minAvailable: 0", 1, 1, 0, "08:00"), "{name: web,", "{generation: 2, name: web,")},
			Want:    stuck, Says: []string{"kube-controller-manager"},
		},
		"the replacement cannot pull its image": {
			Objects: []string{node(cordonedAtTen), openNode, lastPod, replacement, web(2), budget("maxUnavailable: 1", 2, 1, 1, "10:00")},
			Want:    "stuck image-pull", Says: []string{"The drain of node a waits for this"},
		},
		"a pod asks Karpenter to leave it alone": {
			Objects: []string{deletedNode, claim("", ""), pod("web", "1", "a", doNotDisrupt)}, Want: stuck,
			Says: []string{"annotate pod/web-1 -n shop karpenter.sh/do-not-disrupt-", "terminationGracePeriod"},
		},
		"a pod is not safe for the autoscaler to evict": {
			Objects: []string{node(scaleDown), pod("web", "1", "a", `annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: "false"},`)},
			Want:    stuck, Says: []string{"for 60 min", "safe-to-evict-"},
		},
		"nothing evicts the pods of a deleted node": {
			Objects: []string{deletedNode, lastPod}, Want: stuck, Says: []string{"nothing has evicted them", "--dry-run=server"},
		},
		"Karpenter can never begin to replace a drifted node": {
			Objects: []string{scenario.ReadyNode("a", "karpenter.sh/nodepool: apps", ""), lastPod, web(1), budget("minAvailable: 1", 1, 1, 1, "01:00"),
				claim("", `{type: Drifted, status: "True", lastTransitionTime: "2026-05-20T00:00:00Z"}`)},
			Want: stuck, Says: []string{"kept drifted node a from being replaced"},
		},
	})
}

func TestWhatOnlyLooksLikeABlockedDrain(t *testing.T) {
	const waiting = "waiting drain-blocked"
	other := pod("other", "1", "a", "")
	starting := with(pod("web", "2", "b", ""), "Running", "Pending", `"True"`, `"False"`, "08:00", "11:53")
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"a cordon beside a pod that a drain would have evicted": {Objects: []string{node(cordonedAtTen), lastPod, other, needsItAll}, Want: "nothing"},
		"a node that waits its turn in an EKS update":           {Objects: []string{node(eksUpdate), lastPod, other, needsItAll}, Want: "nothing"},
		"a cordon under a budget that has long had room": {
			Objects: []string{node(cordonedAtTen), lastPod, budget("minAvailable: 1", 2, 2, 1, "08:00")}, Want: "nothing",
		},
		"a cordon of a pod with an annotation that only Karpenter reads": {
			Objects: []string{node(cordonedAtTen), pod("web", "1", "a", doNotDisrupt)}, Want: "nothing",
		},
		"a drain that has just begun": {Objects: []string{node(with(cordonedAtTen, "10:00", "11:58")), lastPod, needsItAll}, Want: waiting},
		"a long drain whose latest replacement is starting": {
			Objects: []string{node(cordonedAtTen), openNode, lastPod, starting, budget("maxUnavailable: 1", 2, 1, 1, "11:53")},
			Want:    "waiting drain-blocked, waiting unknown",
		},
		"a NodeClaim that bounds the wait": {
			Objects: []string{deletedNode, claim("terminationGracePeriod: 24h", ""), pod("web", "1", "a", doNotDisrupt)}, Want: waiting,
			Says: []string{"for at most 22 h more"},
		},
		"an annotation that runs out": {Objects: []string{deletedNode, pod("web", "1", "a", with(doNotDisrupt, "true", "6h"))}, Want: waiting},
		"a Job that is left to finish": {
			Objects: []string{deletedNode, with(pod("web", "1", "a", doNotDisrupt), "apps/v1, kind: ReplicaSet", "batch/v1, kind: Job")}, Want: waiting,
		},
		"Karpenter has only tainted the node": {
			Objects: []string{node(`taints: [{key: karpenter.sh/disrupted, effect: NoSchedule}]`), lastPod, needsItAll}, Want: "nothing",
		},
	})
}
