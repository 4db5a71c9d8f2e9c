package fit_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/k8s/saved"
	"github.com/unstick-bot/unstick/k8s/state"
)

// test/agree checks this package against the real scheduler. These tests cover
// what that one generates seldom or never, and the disagreements that it has found.

func modelOf(t *testing.T, objects ...string) *fit.Model {
	t.Helper()
	input, err := saved.Load([]string{"-"}, strings.NewReader(strings.Join(objects, "\n---\n")), nil)
	if err != nil {
		t.Fatal(err)
	}
	return fit.New(input.Cluster)
}

func decode[T any](t *testing.T, text string) *T {
	t.Helper()
	var object T
	if err := yaml.UnmarshalStrict([]byte(text), &object); err != nil {
		t.Fatal(err)
	}
	return &object
}

func demandOf(t *testing.T, model *fit.Model, spec string) *fit.PodInfo {
	t.Helper()
	return model.PodInfo(decode[corev1.Pod](t, pod("new", spec)))
}

func object(version, kind, body string) string {
	return "apiVersion: " + version + "\nkind: " + kind + "\n" + body
}

func node(name, spec, ready string) string {
	return object("v1", "Node", "metadata: {name: "+name+", labels: {host: "+name+", zone: east}}\nspec: {"+spec+"}\n"+
		"status: {allocatable: {pods: 10}, conditions: [{type: Ready, status: '"+ready+"'}]}")
}

func pod(name, spec string) string {
	return object("v1", "Pod", "metadata: {name: "+name+", namespace: shop, labels: {app: "+name+"}}\nspec: {"+spec+"}\nstatus: {phase: Running}")
}

func claim(name, meta, spec, phase string) string {
	return object("v1", "PersistentVolumeClaim", "metadata: {name: "+name+", namespace: shop, "+meta+"}\nspec: {"+spec+"}\nstatus: {phase: "+phase+"}")
}

func volume(name, spec, phase string) string {
	return object("v1", "PersistentVolume", "metadata: {name: "+name+"}\nspec: {"+spec+"}\nstatus: {phase: "+phase+"}")
}

func delayedClass(name, provisioner string) string {
	return object("storage.k8s.io/v1", "StorageClass", "metadata: {name: "+name+"}\nprovisioner: "+provisioner+"\nvolumeBindingMode: WaitForFirstConsumer")
}

func oneSlot(driver string) string {
	return object("storage.k8s.io/v1", "CSINode", "metadata: {name: a}\nspec: {drivers: [{name: "+driver+", allocatable: {count: 1}}]}")
}

func mounting(claim string) string {
	return "volumes: [{name: data, persistentVolumeClaim: {claimName: " + claim + "}}]"
}

func theirAntiAffinity(term string) string {
	return "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{" + term + "}]}}"
}

var nodeA, nodeB = node("a", "", "True"), node("b", "", "True")

func TestObstacles(t *testing.T) {
	boundData := claim("data", "", "volumeName: data", "Bound")
	dataDisk := volume("data", "csi: {driver: disks, volumeHandle: data}", "Bound")
	attached := object("storage.k8s.io/v1", "VolumeAttachment", "metadata: {name: data}\nspec: {attacher: disks, nodeName: a, source: {persistentVolumeName: data}}")
	tainted := func(key string) []string {
		return []string{node("a", "taints: [{key: "+key+", effect: NoSchedule}]", "True")}
	}
	tests := map[string]struct {
		objects []string
		spec    string
		want    fit.Obstacles
	}{
		"a failed node is closed before its controller taints it": {objects: []string{node("a", "", "False")}, want: fit.NotReady},
		"a silent node is closed before its controller taints it": {objects: []string{node("a", "", "Unknown")}, want: fit.NotReady},
		"an agent's start-up taint means not ready":               {objects: tainted("node.cilium.io/agent-not-ready"), want: fit.NotReady},
		"a drain's taint means cordoned":                          {objects: tainted("karpenter.sh/disrupted"), want: fit.Cordoned},
		"a toleration may compare numbers": {
			objects: []string{node("a", "taints: [{key: tier, value: '900', effect: NoSchedule}]", "True")},
			spec:    "tolerations: [{key: tier, operator: Gt, value: '800'}]",
		},
		"a claim that is being provisioned for another node closes this one": {
			objects: []string{nodeA, delayedClass("fast", "disks"), claim("data", "annotations: {volume.kubernetes.io/selected-node: b}", "storageClassName: fast", "Pending")},
			spec:    mounting("data"), want: fit.NoVolume,
		},
		"a disk that is attached and unused takes one slot and needs another": {
			objects: []string{nodeA, oneSlot("disks"), boundData, dataDisk, attached},
			spec:    mounting("data"), want: fit.AttachLimit,
		},
		"a disk that a pod on the node uses needs no slot": {
			objects: []string{nodeA, oneSlot("disks"), boundData, dataDisk, attached, pod("old", "nodeName: a, "+mounting("data"))},
			spec:    mounting("data"),
		},
		"an in-tree disk counts against the driver that took it over": {
			objects: []string{
				nodeA, oneSlot("ebs.csi.aws.com"), pod("old", "nodeName: a, "+mounting("legacy")),
				claim("legacy", "", "volumeName: legacy", "Bound"), volume("legacy", "awsElasticBlockStore: {volumeID: vol-1}", "Bound"),
				boundData, volume("data", "csi: {driver: ebs.csi.aws.com, volumeHandle: vol-2}", "Bound"),
			},
			spec: mounting("data"), want: fit.AttachLimit,
		},
		"a namespace that was not saved is still selected by its name": {
			objects: []string{nodeA, pod("old", "nodeName: a")},
			spec:    theirAntiAffinity("topologyKey: host, labelSelector: {}, namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: shop}}"),
			want:    fit.AntiAffinity,
		},
		"a selector that does not parse matches no pod": {
			objects: []string{nodeA, pod("old", "nodeName: a")},
			spec:    theirAntiAffinity("topologyKey: host, labelSelector: {matchExpressions: [{key: app, operator: Like}]}"),
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			model := modelOf(t, test.objects...)
			if got := demandOf(t, model, test.spec).Obstacles(model.Nodes()[0]); got != test.want {
				t.Errorf("obstacles are %b, want %b", got, test.want)
			}
		})
	}
}

func TestUnreadyClaimLeavesNoNodeFeasible(t *testing.T) {
	for name, data := range map[string]string{
		"absent":                  claim("other", "", "", "Pending"),
		"unbound":                 claim("data", "", "", "Pending"),
		"bound to an absent disk": claim("data", "", "volumeName: gone", "Bound"),
		"being deleted":           claim("data", "deletionTimestamp: '2026-01-01T00:00:00Z'", "volumeName: data", "Bound"),
	} {
		t.Run(name, func(t *testing.T) {
			info := demandOf(t, modelOf(t, nodeA, data, volume("data", "", "Bound")), mounting("data"))
			if diff := cmp.Diff([]string{"data"}, info.Unready); diff != "" || len(info.Feasible()) > 0 {
				t.Errorf("%d nodes are feasible; unready claims (-want +got):\n%s", len(info.Feasible()), diff)
			}
		})
	}
}

func TestOwnAntiAffinityIsBlamedBeforeAnothers(t *testing.T) {
	model := modelOf(t, nodeA, pod("old", "nodeName: a, "+theirAntiAffinity("topologyKey: host, labelSelector: {}")))
	conflict := demandOf(t, model, theirAntiAffinity("topologyKey: zone, labelSelector: {}")).AntiAffinityConflict(model.Nodes()[0])
	if conflict == nil || conflict.Theirs || conflict.Term.TopologyKey != "zone" {
		t.Errorf("got %+v, want the pod's own term on zone", conflict)
	}
}

func TestSpreadLeavesOutTerminatingPods(t *testing.T) {
	staying := pod("new", "nodeName: a")
	leaving := strings.Replace(staying, "namespace: shop", "namespace: shop, deletionTimestamp: '2026-01-01T00:00:00Z'", 1)
	const spread = "topologySpreadConstraints: [{topologyKey: host, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: new}}}]"
	for twin, want := range map[string]int{staying: 1, leaving: 2} {
		if got := len(demandOf(t, modelOf(t, nodeA, nodeB, twin), spread).Feasible()); got != want {
			t.Errorf("%d nodes are feasible, want %d, beside:\n%s", got, want, twin)
		}
	}
}

func TestPlaceSettlesDelayedClaims(t *testing.T) {
	model := modelOf(t, nodeA, nodeB,
		delayedClass("local", "kubernetes.io/no-provisioner"), volume("only", "storageClassName: local", "Available"),
		claim("first", "", "storageClassName: local", "Pending"), claim("second", "", "storageClassName: local", "Pending"),
		delayedClass("fast", "disks"), claim("made", "", "storageClassName: fast", "Pending"))
	feasible := func() map[string]int {
		counts := map[string]int{}
		for _, name := range []string{"first", "second", "made"} {
			counts[name] = len(demandOf(t, model, mounting(name)).Feasible())
		}
		return counts
	}
	if diff := cmp.Diff(map[string]int{"first": 2, "second": 2, "made": 2}, feasible()); diff != "" {
		t.Errorf("feasible nodes before (-want +got):\n%s", diff)
	}
	model.Place(demandOf(t, model, mounting("first")), model.Nodes()[0])
	model.Place(demandOf(t, model, mounting("made")), model.Nodes()[0])
	if diff := cmp.Diff(map[string]int{"first": 2, "second": 0, "made": 1}, feasible()); diff != "" {
		t.Errorf("feasible nodes after (-want +got):\n%s", diff)
	}
}

func TestUnmetTakesTheNearestTerm(t *testing.T) {
	model := modelOf(t, nodeA)
	info := demandOf(t, model, `nodeSelector: {disk: ssd}, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
  {}, {matchExpressions: [{key: gpu, operator: Exists}, {key: zone, operator: DoesNotExist}]},
  {matchExpressions: [{key: zone, operator: Exists}, {key: rack, operator: Exists}]}]}}}`)
	want := []corev1.NodeSelectorRequirement{{Key: "disk", Operator: "In", Values: []string{"ssd"}}, {Key: "rack", Operator: "Exists"}}
	if diff := cmp.Diff(want, info.Unmet(model.Nodes()[0])); diff != "" {
		t.Errorf("unmet (-want +got):\n%s", diff)
	}
}

func TestDrainer(t *testing.T) {
	for text, want := range map[string]string{
		"spec: {unschedulable: true}":                                                "",
		"spec: {taints: [{key: karpenter.sh/disrupted}]}":                            "Karpenter",
		"spec: {taints: [{key: eks.amazonaws.com/nodegroup, value: unschedulable}]}": "an EKS node group update",
		"metadata: {labels: {eks.amazonaws.com/nodegroup: web}}":                     "",
		"metadata: {labels: {aws-node-termination-handler/managed: ''}}":             "",
		"metadata: {annotations: {weave.works/kured-reboot-in-progress: now}}":       "kured, for a reboot",
		"metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}":                      "whoever deleted it",
	} {
		if got := fit.Drainer(decode[corev1.Node](t, text)); got != want {
			t.Errorf("%s: the drainer is %q, want %q", text, got, want)
		}
	}
}

func TestAPodPlacedInAForkTakesRoomNowhereElse(t *testing.T) {
	node := &corev1.Node{Status: corev1.NodeStatus{Allocatable: state.Amounts{corev1.ResourcePods: 3}.List()}}
	node.Name = "only"
	cluster := &state.Cluster{}
	state.Nodes.Put(cluster, node)
	state.Pods.Put(cluster, &corev1.Pod{Spec: corev1.PodSpec{NodeName: node.Name}})
	model := fit.New(cluster)
	used, unused := model.Fork(cluster), model.Fork(cluster)
	for range 2 {
		info := used.PodInfo(&corev1.Pod{})
		used.Place(info, info.Feasible()[0])
	}
	var free []int64
	for _, m := range []*fit.Model{model, used, unused} {
		free = append(free, m.Free(m.PodInfo(&corev1.Pod{}).Filter(), corev1.ResourcePods))
	}
	if diff := cmp.Diff([]int64{2, 0, 2}, free); diff != "" {
		t.Errorf("free pod slots in the model, the fork and another fork (-want +got):\n%s", diff)
	}
}

func TestATwinAsksItsCallersTraitsAgain(t *testing.T) {
	model := modelOf(t, node("a", "", "True"))
	having := func(m *fit.Model, has bool) int {
		return demandOf(t, m, "").Filter().Having(fit.Trait{Name: "by events", Has: func(*corev1.Node) bool { return has }}).Size()
	}
	if before, twin, after := having(model, true), having(model.Twin(), false), having(model, false); before != 1 || twin != 0 || after != 1 {
		t.Errorf("got %d nodes, %d in the twin and %d afterwards; want 1, 0 and 1", before, twin, after)
	}
}
