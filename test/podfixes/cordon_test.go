package podfixes

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/standin/kube"
)

const deviceLost = "Pod was rejected: Allocate failed due to device plugin GetPreferredAllocation rpc failed with err: GPU is lost, which is unexpected"

// rejections are four pods in a row that a node's kubelet has rejected.
func rejections(owner, node, reason, podSpec string) (pods []string) {
	_, name, _ := strings.Cut(owner, "/")
	for i := range 4 {
		pods = append(pods, pod{
			name: fmt.Sprintf("%s-%s%d", name, node, i), owner: owner, node: node, created: fmt.Sprintf("11:5%d", 5+i), spec: podSpec,
			status: fmt.Sprintf("phase: Failed, reason: %s, message: %q", reason, deviceLost),
		}.String())
	}
	return pods
}

func rejectedOn(owner, node, podSpec string) []string {
	return rejections(owner, node, "UnexpectedAdmissionError", podSpec)
}

var (
	// lostDevice is a node that rejects every pod of a ReplicaSet, beside a sound one.
	lostDevice = plus(rejectedOn("ReplicaSet/web", "a", ""), node("a", "", ""), node("b", "", ""), replicaSet("web", 1, 0, app("web:1")))

	// unsupported are rejections for a reason that says nothing of whether other nodes would take the pod.
	unsupported = rejections("ReplicaSet/web", "a", "PodLevelResourcesNotSupported", "")

	stranded = pod{name: "web-x", owner: "ReplicaSet/web", node: "a", status: creating}
	running  = pod{name: "web-y", owner: "ReplicaSet/web", node: "b", created: "10:00", status: ready}
	// brokenNetwork is a node on which a pod gets no sandbox, while its twin runs on another.
	brokenNetwork = []string{
		node("a", "", ""), node("b", "", ""), replicaSet("web", 2, 1, app("web:1")), stranded.String(), noNetwork(stranded), running.String(),
	}

	patchOfA = kube.Write{Verb: http.MethodPatch, Path: "/api/v1/nodes/a"}
)

func TestANodeThatRejectsPodsIsCordonedAndCanBeUncordoned(t *testing.T) {
	r := newRig(t, "cordon-node", lostDevice...)
	receipt := r.run(r.offer("cordon node a, which rejects pod after pod", "would then be placed on another node", "Nothing is evicted"))
	r.apply(running.with(func(p *pod) { p.created, p.status = "12:00", creating }))
	r.advance(receipt, time.Minute, v1alpha1.Verifying)
	r.apply(running.with(func(p *pod) { p.created = "12:00" }))
	r.advance(receipt, time.Minute, v1alpha1.Fixed, "1 more pod became ready")
	r.mustHaveWritten(patchOfA)

	// The bounds of a cordon do not hold back its undo.
	r.apply(node("b", "", cordoned))
	history, err := r.journal.History(t.Context())
	r.check(err)
	undo, err := history.UndoOf(receipt.ID)
	r.check(err)
	r.mustSay(undo.Summary.String(), "uncordon node a")
	r.advance(r.run(undo), time.Second, v1alpha1.Undone)
	r.mustHaveWritten(patchOfA, patchOfA)
}

func TestACordonThatLetsARolloutGoOnIsFixed(t *testing.T) {
	deployment := func(pods int) string {
		return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop, creationTimestamp: %s},
  spec: {replicas: 1, template: {spec: {%s}}}, status: {replicas: %d, updatedReplicas: 1, readyReplicas: 1}}`, at("01:00"), app("web:1"), pods)
	}
	revision := func(number, desired, ready int) string {
		metadata := fmt.Sprintf(`namespace: shop, annotations: {deployment.kubernetes.io/revision: "%d"}, %s`, number, ownedBy("Deployment/web"))
		return strings.Replace(replicaSet(fmt.Sprint("web-", number), desired, ready, app("web:1")), "namespace: shop", metadata, 1)
	}
	old := pod{name: "web-1-x", owner: "ReplicaSet/web-1", node: "b", created: "10:00", status: ready}
	r := newRig(t, "cordon-node", plus(rejectedOn("ReplicaSet/web-2", "a", ""),
		node("a", "", ""), node("b", "", ""), deployment(2), revision(1, 1, 1), revision(2, 1, 0), old.String())...)
	receipt := r.run(r.offer("cordon node a"))
	r.advance(receipt, time.Second, v1alpha1.Verifying)
	r.apply(deployment(1), revision(1, 0, 0), revision(2, 1, 1), old.with(func(p *pod) { p.metadata = "deletionTimestamp: " + at("12:00") }),
		pod{name: "web-2-x", owner: "ReplicaSet/web-2", node: "b", created: "12:00", status: ready}.String())
	r.advance(receipt, time.Minute, v1alpha1.Fixed)
}

func TestACordonEvictsNothingAndSaysWhatIsLeftToDo(t *testing.T) {
	r := newRig(t, "cordon-node", brokenNetwork...)
	receipt := r.run(r.offer("sets up no pod sandbox", "first of two steps"))
	r.advance(receipt, time.Second, v1alpha1.NotFixed, "still has 1 stuck pod", "delete-pod")
	r.mustHaveWritten(patchOfA)
	r.action = "delete-pod"
	r.offer("delete pod shop/web-x", "fits on node b")
}

// pool returns more sound nodes, of which the first few are cordoned.
func pool(labels string, size, closed int) (nodes []string) {
	for i := range size {
		nodes = append(nodes, node(fmt.Sprintf("n%02d", i), labels, map[bool]string{true: cordoned}[i < closed]))
	}
	return nodes
}

func TestCordonNodeNever(t *testing.T) {
	const onlyA = `affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
  {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [a]}]}]}}}`
	neighbour := func(templateSpec, podSpec string) []string {
		return []string{
			`{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db, namespace: shop}, spec: {replicas: 1, template: {spec: {` + templateSpec + `}}},
  status: {replicas: 1, readyReplicas: 1}}`,
			pod{name: "db-0", owner: "StatefulSet/db", node: "a", spec: podSpec, status: ready}.String(),
		}
	}
	const localDisk = `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-db-0, namespace: shop}, spec: {volumeName: local}, status: {phase: Bound}}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: local}, status: {phase: Bound},
  spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [a]}]}]}}}}`
	testNever(t, "cordon-node", lostDevice, map[string]never{
		"takes a second node of a small pool": {change: pool("", 17, 1), because: "1 of 19 nodes cordoned"},
		"takes more than a tenth of a pool":   {change: pool("", 27, 2), because: "the limit is 2"},
		"takes a node beside a draining one": {
			change: []string{node("c", "", "taints: [{key: ToBeDeletedByClusterAutoscaler, effect: NoSchedule}]")}, because: "cordoned or draining",
		},
		"takes the pods' last node":     {change: []string{node("b", "", "taints: [{key: team, effect: NoSchedule}]")}, because: "last node that ReplicaSet shop/web fits"},
		"takes a neighbour's last node": {change: neighbour(app("db")+", "+onlyA, ""), because: "last node that StatefulSet shop/db fits"},
		"takes a local volume's node": {
			change:  plus(neighbour(app("db"), app("db")+", volumes: [{name: v, persistentVolumeClaim: {claimName: data-db-0}}]"), localDisk),
			because: "last node that StatefulSet shop/db fits",
		},
		"takes a CronJob's last node": {
			change: []string{cronJob(`schedule: "0 0 1 1 *"`, app("web:1")+", "+onlyA)}, because: "last node that CronJob shop/report fits",
		},

		"acts on a fault of the spec": {
			change: rejections("ReplicaSet/web", "a", "SysctlForbidden", ""), because: "would follow it to any node", notAtTheWrite: true,
		},
		"acts on a feature that every kubelet may lack": {change: unsupported, because: "nothing shows", notAtTheWrite: true},
		"acts on a fault that has followed the pods":    {change: rejectedOn("ReplicaSet/web", "b", ""), because: "on several nodes", notAtTheWrite: true},
		"acts on a fault that another node has too": {
			change: plus(rejectedOn("Runner/other", "c", ""), node("c", "", "taints: [{key: team, effect: NoSchedule}]")), because: "such as c", notAtTheWrite: true,
		},
		"acts for pods that tolerate a cordon": {
			change: rejectedOn("ReplicaSet/web", "a", app("web:1")+", tolerations: [{operator: Exists}]"), because: "node a again", notAtTheWrite: true,
		},
		"acts where no other node has room": {
			change:  plus(rejectedOn("ReplicaSet/web", "a", requesting("2")), pod{name: "large", node: "b", spec: requesting("3"), status: ready}.String()),
			because: "would not help", notAtTheWrite: true,
		},
	})

	withSecret := stranded.with(func(p *pod) { p.spec = app("web:1") + ", volumes: [{name: v, secret: {secretName: tls}}]" })
	testNever(t, "cordon-node", brokenNetwork, map[string]never{
		"acts with no pod running elsewhere": {
			change: []string{running.with(func(p *pod) { p.owner = "" })}, because: "nothing shows", notAtTheWrite: true,
		},
		"acts on an event about a pod that may lack a Secret": {change: []string{withSecret}, because: "nothing shows", notAtTheWrite: true},
		"acts on a node where pods start": {
			change: []string{pod{name: "later", node: "a", created: "11:45", status: ready}.String()}, because: "a newer pod has started", notAtTheWrite: true,
		},
	})
}

func TestRejectionsThatOnlyEventsTellOfCordonNothing(t *testing.T) {
	objects := []string{node("a", "", ""), node("b", "", ""), `{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: web, namespace: shop, uid: web},
  spec: {replicas: 1, template: {spec: {` + app("web:1") + `}}}, status: {replicas: 1}}`,
		`{apiVersion: v1, kind: Event, metadata: {name: again, namespace: shop}, type: Warning, reason: RecreatingFailedPod, firstTimestamp: ` + at("11:50") + `,
  lastTimestamp: ` + at("11:59") + `, involvedObject: {apiVersion: apps/v1, kind: StatefulSet, namespace: shop, name: web, uid: web}}`,
		rejectedOn("StatefulSet/web", "a", "")[3],
	}
	r := newRig(t, "cordon-node", objects...)
	offers, withheld := r.assess()
	for _, offer := range offers {
		r.run(offer)
	}
	r.mustHaveWritten()
	r.mustSay(withheld, "known only from events")
}

func TestTwoCordonsDoNotShareOnePoolsAllowance(t *testing.T) {
	other := pod{name: "api-x", owner: "ReplicaSet/api", node: "c", status: creating}
	tainted := func(name string) string { return node(name, "", "taints: [{key: api, effect: NoSchedule}]") }
	other.spec = app("web:1") + ", tolerations: [{key: api}]"
	r := newRig(t, "cordon-node", plus(lostDevice, tainted("c"), tainted("d"), replicaSet("api", 2, 1, other.spec), other.String(), noNetwork(other),
		other.with(func(p *pod) { p.name, p.node, p.status = "api-y", "d", ready }))...)
	offers, withheld := r.assess()
	if len(offers) != 2 {
		t.Fatalf("%d offers: %s", len(offers), withheld)
	}
	// The first executor still holds its lock.
	second := *r
	second.executor = &remediate.Executor{Now: r.executor.Now, Policy: r.executor.Policy}
	r.journal.afterBegin = func() { second.run(offers[1]) }
	receipt, err := r.start(offers[0])
	r.check(err)
	r.mustSay(receipt.Detail.String(), "nothing was changed", "the limit is 1")
	r.mustHaveWritten(kube.Write{Verb: http.MethodPatch, Path: "/api/v1/nodes/" + offers[1].Plan.Target.Name})
}

func TestWhereCordonNodeIsOffered(t *testing.T) {
	theirs := pod{name: "ledger", namespace: "bank", owner: "ReplicaSet/ledger", node: "a", status: creating}
	noHandler := plus(brokenNetwork, warning(stranded, "FailedCreatePodSandBox",
		`Failed to create pod sandbox: rpc error: code = Unknown desc = failed to get sandbox runtime: no runtime for "nvidia" is configured`))
	const driver = "disk.example.com"
	csiNode := func(name, drivers string) string {
		return `{apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: ` + name + `}, spec: {drivers: [` + drivers + `]}}`
	}
	noDriver := plus(brokenNetwork, csiNode("a", ""), csiNode("b", "{name: "+driver+"}"),
		stranded.with(func(p *pod) { p.spec = app("web:1") + ", volumes: [{name: v, csi: {driver: " + driver + "}}]" }),
		warning(stranded, "FailedMount", `MountVolume.SetUp failed for volume "v" : driver name `+driver+` not found in the list of registered CSI drivers`))

	checkProposals(t, "cordon-node", map[string]proposalCase{
		"the second node of twenty":      {objects: plus(lostDevice, pool("", 18, 1)...), says: "cordon node a"},
		"a pool beside one with cordons": {objects: plus(lostDevice, pool("karpenter.sh/nodepool: other", 3, 2)...), says: "cordon node a"},
		"a kubelet that finds no room":   {objects: plus(lostDevice, rejections("ReplicaSet/web", "a", "OutOfcpu", "")...), says: "cordon node a"},
		"a feature that the pool's other kubelets have": {
			objects: plus(plus(lostDevice, unsupported...), replicaSet("web", 2, 1, app("web:1")), running.String()), says: "cordon node a",
		},
		"a runtime with no handler":            {objects: noHandler, says: "has a runtime that refuses"},
		"a CSI driver that is not on the node": {objects: noDriver, says: "does not run a CSI driver"},
		"addresses that have leaked": {
			objects: plus(brokenNetwork, warning(stranded, "FailedCreatePodSandBox", "failed to allocate for range 0: no IP addresses available in range set")),
			says:    "sets up no pod sandbox",
		},
		"two teams' pods with no twin": {
			objects: plus(brokenNetwork, running.with(func(p *pod) { p.owner = "" }), theirs.String(), noNetwork(theirs)), says: "2 stuck pods",
		},

		"a handler that the whole pool lacks": {objects: plus(noHandler, node("b", "agentpool: gpu", "")), withheld: "nothing shows"},
		"a driver that a third node lacks":    {objects: plus(noDriver, node("c", "", ""), csiNode("c", "")), withheld: "node c, which has the same fault"},
		"a network that fails on every node": {
			objects:  plus(brokenNetwork, theirs.with(func(p *pod) { p.node = "b" }), noNetwork(theirs)),
			withheld: "the same fault on 1 other node",
		},
		"a DaemonSet's pods": {
			objects: plus(rejectedOn("DaemonSet/agent", "a", ""), node("a", "", ""), node("b", "", "")), withheld: "go to a cordoned node too",
		},
	})
}
