package drain_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/unstick-bot/unstick/check"
	"github.com/unstick-bot/unstick/check/drain"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/k8s/saved"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/test/scenario"
)

// test/drains compares with real drains. These cases are for the words, and for what the lab cannot play.

func node(name, zone string) string {
	return scenario.ReadyNode(name, "topology.kubernetes.io/zone: "+zone+", kops.k8s.io/instancegroup: apps", "")
}

var nodeA, nodeB, nodeC = node("a", "east"), node("b", "west"), node("c", "west")

// app is a workload in namespace shop, whose pods each request some of a node's 4 CPUs.
type app struct {
	name, kind string
	cpu        int
	// meta and spec add to those of its pods, and setSpec to its own.
	meta, spec, setSpec string
}

// on returns the workload with a pod on each of the nodes. The pod on "b?" is not ready.
func (a app) on(nodes ...string) string {
	spec := fmt.Sprintf("containers: [{name: main, image: app, resources: {requests: {cpu: %d}}}], %s", a.cpu, a.spec)
	workload := func(kind, owner string) string {
		return fmt.Sprintf(`{apiVersion: apps/v1, kind: %s, metadata: {name: %s, namespace: shop, %s},
  spec: {replicas: %d, template: {metadata: {labels: {app: %[2]s}}, spec: {%[5]s}}, %[6]s}, status: {replicas: %[4]d, readyReplicas: %[4]d}}`,
			kind, a.name, owner, len(nodes), spec, a.setSpec)
	}
	ownedBy := func(apiVersion, kind string) string {
		return fmt.Sprintf("ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: u, controller: true}],", apiVersion, kind, a.name)
	}
	var objects []string
	var owner string
	switch a.kind {
	case "":
		objects, owner = []string{workload("Deployment", ""), workload("ReplicaSet", ownedBy("apps/v1", "Deployment"))}, ownedBy("apps/v1", "ReplicaSet")
	case "StatefulSet", "DaemonSet":
		objects, owner = []string{workload(a.kind, "")}, ownedBy("apps/v1", a.kind)
	case "Cluster":
		owner = ownedBy("db.example.com/v1", a.kind)
	}
	for i, name := range nodes {
		name, unready := strings.CutSuffix(name, "?")
		objects = append(objects, fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %s-%d, namespace: shop, uid: %[1]s-%[2]d, labels: {app: %[1]s},
  creationTimestamp: %[3]s, %[4]s %[5]s}, spec: {nodeName: %[6]s, %[7]s}, status: {phase: Running, conditions: [{type: Ready, status: %[8]q}]}}`,
			a.name, i, scenario.MinutesAgo(600), owner, a.meta, name, spec, map[bool]string{false: "True", true: "False"}[unready]))
	}
	return strings.Join(objects, "\n---\n")
}

func budget(name string, needed, healthy, replicas int) string {
	return fmt.Sprintf(`{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: %s, namespace: shop},
  spec: {minAvailable: %d, selector: {matchLabels: {app: web}}},
  status: {desiredHealthy: %[2]d, currentHealthy: %[3]d, expectedPods: %[4]d, disruptionsAllowed: %[5]d}}`, name, needed, healthy, replicas, max(0, healthy-needed))
}

func volumeAt(key, value string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: shop, annotations: {pv.kubernetes.io/bind-completed: "yes"}},
  spec: {volumeName: disk}, status: {phase: Bound}}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, status: {phase: Bound},
  spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: %s, operator: In, values: [%s]}]}]}}}}`, key, value)
}

var ephemeralVolume = strings.NewReplacer(
	"name: data,", "name: web-0-tmp, ownerReferences: [{apiVersion: v1, kind: Pod, name: web-0, uid: web-0, controller: true}],",
	"volumeName: disk", "volumeName: disk, storageClassName: fast",
).Replace(volumeAt("topology.kubernetes.io/zone", "east")) + `
---
{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}, provisioner: disk.example.com, volumeBindingMode: WaitForFirstConsumer}`

func deadWebhook(resource string) string {
	return fmt.Sprintf(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: guard},
  webhooks: [{name: guard.example.com, failurePolicy: Fail, clientConfig: {service: {namespace: guard, name: gone}},
  rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [%q]}]}]}`, resource)
}

func autoscalerUpTo(nodes int) string {
	return fmt.Sprintf(`apiVersion: v1
kind: ConfigMap
metadata: {name: cluster-autoscaler-status, namespace: kube-system}
data:
  status: |
    Cluster-autoscaler status at 2026-06-01 11:59:50.1 +0000 UTC:
    NodeGroups:
      Name:        apps
      Health:      Healthy (ready=2 unready=0 notStarted=0 longNotStarted=0 registered=2 longUnregistered=0 cloudProviderTarget=2 (minSize=1, maxSize=%d))
      ScaleUp:     NoActivity (ready=2 cloudProviderTarget=2)`, nodes)
}

func factsOf(t *testing.T, objects ...string) *diagnose.Facts {
	t.Helper()
	const account = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: shop}}"
	input, err := saved.Load([]string{"-"}, strings.NewReader("# objects\n"+strings.Join(append(objects, account), "\n---\n")), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, kind := range state.Kinds {
		input.Cluster.SetCoverage(kind, state.Coverage{Completeness: state.Complete})
	}
	return &diagnose.Facts{Detectors: rules.Detectors, Now: scenario.Noon, Cluster: input.Cluster}
}

func wordsOf(report *check.Report) string {
	var out strings.Builder
	for _, finding := range report.Findings {
		fmt.Fprintln(&out, finding.State, finding.Cause, finding.Summary, finding.Chain, finding.Evidence)
		for _, advice := range finding.Advice {
			fmt.Fprintln(&out, advice.Text, advice.Command)
		}
	}
	return fmt.Sprintln(&out, report.Gaps, report.NotKnowable, report.Summary)
}

func TestTheDrainOfNodeA(t *testing.T) {
	const (
		mounts   = "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]"
		emptyDir = "volumes: [{name: tmp, emptyDir: {}}]"
		apart    = "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: " +
			"[{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}}"
		spread = "topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule, " +
			"labelSelector: {matchLabels: {app: web}}}]"
		protected = `annotations: {karpenter.sh/do-not-disrupt: "true"}`
	)
	web, big := app{name: "web", cpu: 1}, app{name: "web", cpu: 3}
	filler := func(cpu int, nodes ...string) string { return app{name: "filler", cpu: cpu}.on(nodes...) }
	webWith := func(spec string, nodes ...string) string { return app{name: "web", cpu: 1, spec: spec}.on(nodes...) }
	for name, c := range map[string]struct {
		objects []string
		flags   bool
		want    check.Verdict
		// says holds phrases, of which those that start with "!" must be absent.
		says []string
	}{
		"a budget lets the pods go one by one": {
			objects: []string{nodeA, nodeB, web.on("a", "a", "a"), budget("web", 2, 3, 3)}, want: check.Fine,
			says: []string{"The drain of node a, with 3 pods to evict, would finish. It needs no new node."},
		},
		"a budget needs every replica": {
			objects: []string{nodeA, nodeB, web.on("a", "b"), budget("web", 2, 2, 2)}, want: check.Stuck,
			says: []string{"PDB shop/web would block the drain of node a: it needs 2 healthy pods to stay", "Evictions allowed: 0", "--replicas=3"},
		},
		"another replica is down": {
			objects: []string{nodeA, nodeB, web.on("a", "b?"), budget("web", 1, 1, 2)}, want: check.Stuck, says: []string{"only 1 of 2 are healthy"},
		},
		"two budgets select the pod": {
			objects: []string{nodeA, nodeB, web.on("a", "b"), budget("web", 1, 2, 2), budget("all", 1, 2, 2)}, want: check.Stuck,
			says: []string{"a pod with two can never be evicted"},
		},
		"a budget waits for a replacement that has no room": {
			objects: []string{nodeA, nodeB, web.on("a", "a"), filler(4, "b"), budget("web", 1, 2, 2)}, want: check.Stuck,
			says: []string{"the pods that go first would not be replaced", "Evictions allowed: 1", "stuck insufficient-resources", "!uncordon"},
		},
		"every other node has a replica": {
			objects: []string{nodeA, nodeB, webWith(apart, "a", "b")}, want: check.Stuck, says: []string{"stuck pod-affinity", "!uncordon"},
		},
		"the cordoned zone still counts in the spread": {
			objects: []string{nodeA, nodeB, webWith(spread, "a", "b")}, want: check.Stuck, says: []string{"stuck topology-spread"},
		},
		"a local volume": {
			objects: []string{nodeA, nodeB, webWith(mounts, "a"), volumeAt("kubernetes.io/hostname", "a")}, want: check.Stuck,
			says: []string{"its volume is on node a", "move its data first"},
		},
		"the only node in its volume's zone": {
			objects: []string{nodeA, nodeB, webWith(mounts, "a"), volumeAt("topology.kubernetes.io/zone", "east")}, want: check.Stuck,
			says: []string{"its volume is in east", "add a node like this one", "!uncordon"},
		},
		"the autoscaler adds a node in that zone": {
			objects: []string{nodeA, nodeB, webWith(mounts, "a"), volumeAt("topology.kubernetes.io/zone", "east"), autoscalerUpTo(5)},
			want:    check.Fine, says: []string{"The autoscaler would have to add 1 node."},
		},
		"the group is at its maximum": {
			objects: []string{nodeA, nodeB, big.on("a", "b"), autoscalerUpTo(2)}, want: check.Stuck, says: []string{"stuck node-group-max"},
		},
		"the scheduler may give the small pod the only room for the big one": {
			objects: []string{nodeA, nodeB, nodeC, big.on("a"), app{name: "small", cpu: 1}.on("a"), filler(1, "b", "c", "c", "c")},
			want:    check.Uncertain, says: []string{"may-get-stuck insufficient-resources", "may get stuck, on 1 problem"},
		},
		"there is room for either of two, but not for both": {
			objects: []string{nodeA, nodeB, app{name: "web", cpu: 2}.on("a"), app{name: "api", cpu: 2}.on("a"), filler(2, "b")},
			want:    check.Stuck, says: []string{"Some pod is left over however the drain goes"},
		},
		"an ordered StatefulSet waits for an earlier pod": {
			objects: []string{nodeA, nodeB, app{name: "db", kind: "StatefulSet"}.on("b?", "a")}, want: check.Stuck,
			says: []string{"would not make db-1 again while db-0 is not ready"},
		},
		"its ConfigMap has been deleted since it started": {
			objects: []string{nodeA, nodeB, webWith("volumes: [{name: settings, configMap: {name: settings}}]", "a")}, want: check.Stuck,
			says: []string{"stuck config-missing"},
		},
		"its ServiceAccount has been deleted": {
			objects: []string{nodeA, nodeB, webWith("serviceAccountName: gone", "a")}, want: check.Stuck, says: []string{"stuck admission-denied"},
		},
		"a bare pod and an emptyDir": {
			objects: []string{nodeA, nodeB, app{name: "debug", kind: "Pod"}.on("a"), webWith(emptyDir, "a")}, want: check.Stuck,
			says: []string{"drain with --force", "drain with --delete-emptydir-data"},
		},
		"the same with kubectl's flags": {
			objects: []string{nodeA, nodeB, app{name: "debug", kind: "Pod"}.on("a"), webWith(emptyDir, "a")}, flags: true, want: check.Fine,
		},
		"a DaemonSet's pod stays": {
			objects: []string{nodeA, app{name: "logs", kind: "DaemonSet", spec: emptyDir}.on("a")}, want: check.Fine, says: []string{"0 pods to evict"},
		},
		"do-not-disrupt on a node of Karpenter's": {
			objects: []string{scenario.ReadyNode("a", "karpenter.sh/nodepool: apps", ""), nodeB, app{name: "web", meta: protected}.on("a")},
			want:    check.Uncertain, says: []string{"Karpenter evicts no pod with the annotation", "kubectl drain ignores"},
		},
		"safe-to-evict is only noted": {
			objects: []string{nodeA, nodeB, app{name: "web", meta: `annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: "false"}`}.on("a")},
			want:    check.Fine, says: []string{"the cluster autoscaler would leave its node alone"},
		},
		"an operator may lift its budget": {
			objects: []string{nodeA, nodeB, app{name: "web", kind: "Cluster"}.on("a"), budget("web", 1, 1, 1)}, want: check.Uncertain,
			says: []string{"may make way once it sees the cordon", "What the operator of"},
		},
		"an operator's pod keeps its node selector": {
			objects: []string{nodeA, nodeB, app{name: "db", kind: "Cluster", spec: "nodeSelector: {topology.kubernetes.io/zone: east}"}.on("a")},
			want:    check.Stuck, says: []string{"no node suits it but those that are drained", "it lacks"},
		},
		"a pod that tolerates everything comes back": {
			objects: []string{nodeA, webWith("tolerations: [{operator: Exists}]", "a")}, want: check.Fine, says: []string{"may start on node a"},
		},
		"a pod preempts one that then has no room": {
			objects: []string{nodeA, nodeB, app{name: "web", cpu: 3, spec: "priority: 1000"}.on("a"), filler(3, "b")}, want: check.Stuck,
			says: []string{"is preempted for Deployment shop/web"},
		},
		"the kubelet has stopped reporting": {
			objects: []string{strings.Replace(nodeA, `"True"`, "Unknown", 1), nodeB, web.on("a")}, want: check.Stuck, says: []string{"would never end"},
		},
		"a webhook that is down would refuse the eviction": {
			objects: []string{nodeA, nodeB, web.on("a"), deadWebhook("pods/eviction")}, want: check.Stuck, says: []string{"webhook-down", "cannot be evicted"},
		},
		"it would refuse an operator's new pod": {
			objects: []string{nodeA, nodeB, app{name: "db", kind: "Cluster"}.on("a"), deadWebhook("pods")}, want: check.Stuck, says: []string{"webhook-down"},
		},
		"a finalizer holds a pod already": {
			objects: []string{nodeA, nodeB, app{name: "web", meta: "finalizers: [example.com/hold], deletionTimestamp: " + scenario.MinutesAgo(90)}.on("a")},
			want:    check.Stuck, says: []string{"deletion-stuck"},
		},
		"an ephemeral volume does not tie the pod to its zone": {
			objects: []string{nodeA, nodeB, webWith("volumes: [{name: tmp, ephemeral: {}}]", "a"), ephemeralVolume}, want: check.Fine,
		},
		"a StatefulSet would make the pod from a template that has grown": {
			objects: []string{nodeA, nodeB, strings.NewReplacer("cpu: 1}}}], }}", "cpu: 9}}}]}}", "labels: {app: db},\n", "labels: {controller-revision-hash: db-1},",
				"readyReplicas: 1", "observedGeneration: 1, updateRevision: db-2").Replace(app{name: "db", kind: "StatefulSet", cpu: 1}.on("a"))},
			want: check.Stuck, says: []string{"9 CPU"},
		},
		"devices are not simulated": {
			objects: []string{nodeA, nodeB, webWith("resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]", "a")}, want: check.Incomplete,
		},
	} {
		t.Run(name, func(t *testing.T) {
			report, err := drain.Check(factsOf(t, c.objects...), drain.Request{Nodes: []string{"node/a"}, Force: c.flags, DeleteEmptyDirData: c.flags})
			if err != nil {
				t.Fatal(err)
			}
			said := wordsOf(report)
			if report.Verdict() != c.want || len(diagnose.Bugs(report.Gaps)) > 0 {
				t.Errorf("got %s, want %s", report.Verdict(), c.want)
			}
			for _, phrase := range append(c.says, "!%!", "!…") {
				if bare, unwanted := strings.CutPrefix(phrase, "!"); strings.Contains(said, bare) == unwanted {
					t.Errorf("want %q", phrase)
				}
			}
			t.Log(said)
		})
	}
}

func TestARequestThatNamesNoNodeIsAnError(t *testing.T) {
	facts := factsOf(t, node("worker-1", "east"), node("ip-10-0-0-1.ec2.internal", "west"))
	for want, request := range map[string]drain.Request{
		"name the nodes to drain": {Selector: " "},
		"not both":                {Nodes: []string{"worker-1"}, Selector: "a=b"},
		"is not a label selector": {Selector: "a in b"},
		`"wroker-1" was not found; the nearest name is`:  {Nodes: []string{"worker-1", "wroker-1"}},
		"the nearest name is ip-10-0-0-1.ec2.internal":   {Nodes: []string{"ip-10-0-0-1"}},
		"the nodes have east and west as":                {Selector: "topology.kubernetes.io/zone=north"},
		"the nearest is topology.kubernetes.io/zone":     {Selector: "zone=east"},
		`no node matches all of "topology.kubernetes.io`: {Selector: "topology.kubernetes.io/zone=west,kubernetes.io/hostname=worker-1"},
	} {
		if _, err := drain.Check(facts, request); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", request, err, want)
		}
	}
}

func TestWhatCannotBeReadIsNeverFine(t *testing.T) {
	for kind, isError := range map[*state.Kind]bool{state.Nodes: true, state.Pods: true, state.PDBs: false} {
		facts := factsOf(t, nodeA, nodeB, app{name: "web"}.on("a"))
		facts.Cluster.SetCoverage(kind, state.Coverage{Completeness: state.Unreadable, Reason: "forbidden"})
		report, err := drain.Check(facts, drain.Request{Nodes: []string{"a"}})
		if isError != (err != nil) || !isError && report.Verdict() != check.Incomplete {
			t.Errorf("without %s: got %+v, %v", kind.Resource, report, err)
		}
	}
}
