package controller_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/check"
	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s/saved"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/test/deploys/verdict"
	"github.com/unstick-bot/unstick/test/scenario"
)

// test/deploys compares with the real controllers. These cases are for the words, and for what the lab cannot play.

type world struct {
	cluster   *state.Cluster
	documents gather.Documents
}

func load(t *testing.T, objects ...string) (w world) {
	input, err := saved.Load([]string{"-"}, strings.NewReader("# objects\n"+strings.Join(objects, "\n---\n")), w.documents.Add)
	if err != nil {
		t.Fatal(err)
	}
	for _, kind := range state.Kinds {
		input.Cluster.SetCoverage(kind, state.Coverage{Completeness: state.Complete})
	}
	w.cluster = input.Cluster
	return w
}

func (w world) check(t *testing.T, manifests ...string) *check.Report {
	from := gather.Gatherer{
		Now: func() time.Time { return scenario.Noon }, Source: gather.Saved(w.cluster), Cloud: w.documents.Cloud(cloud.Site{}, w.cluster),
	}
	return verdict.Predict(t, from, "# release\n"+strings.Join(manifests, "\n---\n"))
}

func metaOf(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name}
}

func wordsOf(report *check.Report) string {
	var out strings.Builder
	for _, finding := range report.Findings {
		fmt.Fprintln(&out, finding.State, finding.Cause, finding.Summary, finding.Evidence)
		for _, advice := range finding.Advice {
			fmt.Fprintln(&out, advice.Text, advice.Command)
		}
	}
	fmt.Fprintln(&out, report.Gaps)
	return out.String()
}

const shop = `{apiVersion: v1, kind: Namespace, metadata: {name: shop}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: shop}}`

var (
	nodeA = scenario.ReadyNode("a", "kops.k8s.io/instancegroup: apps", "")
	nodeB = scenario.ReadyNode("b", "", "")
)

// app is a Deployment in namespace shop, whose pods each request some of a node's 4 CPUs.
type app struct {
	name, image   string
	replicas, cpu int
	// podSpec and spec add to its pods' spec, and to its own.
	podSpec, spec string
}

func (a app) pod(image string) string {
	return fmt.Sprintf(`containers: [{name: main, image: %q, imagePullPolicy: IfNotPresent, resources: {requests: {cpu: %d}}}],
  restartPolicy: Always, securityContext: {}, schedulerName: default-scheduler, terminationGracePeriodSeconds: 30, %s`, image, a.cpu, a.podSpec)
}

func (a app) object(kind, name, image, meta, status string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: %s, metadata: {name: %s, namespace: shop, %s}, status: {%s},
  spec: {replicas: %d, selector: {matchLabels: {app: %s}}, template: {metadata: {labels: {app: %[6]s}}, spec: {%s}}, %s}}`,
		kind, name, meta, status, a.replicas, cmp.Or(a.name, "web"), a.pod(image), a.spec)
}

func (a app) manifest() string {
	return a.object("Deployment", cmp.Or(a.name, "web"), cmp.Or(a.image, "app:2"), "", "")
}

func (a app) runningOn(nodes ...string) string {
	a.name, a.replicas = cmp.Or(a.name, "web"), len(nodes)
	owner := func(kind, name string) string {
		return fmt.Sprintf("ownerReferences: [{apiVersion: apps/v1, kind: %s, name: %s, uid: u, controller: true}]", kind, name)
	}
	status := fmt.Sprintf("replicas: %d, readyReplicas: %[1]d", len(nodes))
	objects := []string{a.object("Deployment", a.name, "app:1", "", status), a.object("ReplicaSet", a.name+"-1", "app:1", owner("Deployment", a.name), status)}
	for i, node := range nodes {
		objects = append(objects, fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %s-1-%d, namespace: shop, labels: {app: %[1]s}, %[3]s},
  spec: {nodeName: %s, %s}, status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}`, a.name, i, owner("ReplicaSet", a.name+"-1"), node, a.pod("app:1")))
	}
	return strings.Join(objects, "\n---\n")
}

type verdictCase struct {
	cluster, release []string
	want             check.Verdict
	words            string
}

func (c verdictCase) run(t *testing.T) {
	report := load(t, append(c.cluster, shop)...).check(t, c.release...)
	if said := wordsOf(report); report.Verdict() != c.want || !strings.Contains(said, c.words) {
		t.Errorf("want %s with %q, got %s:\n%s", c.want, c.words, report.Verdict(), said)
	}
}

func TestRollouts(t *testing.T) {
	const (
		apart = `affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
  {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}}`
		noSurge = "strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}"
		mounts  = "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]"
		disk    = `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: shop}, spec: {volumeName: disk}, status: {phase: Bound}}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, status: {phase: Bound},
  spec: {accessModes: [ReadWriteOnce], csi: {driver: ebs.csi.aws.com, volumeHandle: disk}}}`
		quota = `{apiVersion: v1, kind: ResourceQuota, metadata: {name: team, namespace: shop}, spec: {hard: {pods: 2}}, status: {hard: {pods: 2}, used: {pods: 2}}}`
		class = `{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 100}`
		job   = `{apiVersion: batch/v1, kind: Job, metadata: {name: migrate, namespace: shop}, spec: {parallelism: 5, completions: 5,
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: app, resources: {requests: {cpu: 3}}}]}}}}`
	)
	on := func(objects ...string) []string { return append(objects, nodeA, nodeB) }
	release := func(apps ...app) (manifests []string) {
		for _, a := range apps {
			manifests = append(manifests, a.manifest())
		}
		return manifests
	}
	spread, stateful := app{cpu: 1, podSpec: apart}.runningOn("a", "b"), app{cpu: 1, podSpec: mounts}.runningOn("a")
	stateless := app{cpu: 1}.runningOn("a")
	cases := map[string]verdictCase{
		"a surge meets its own anti-affinity": {on(spread), release(app{replicas: 2, cpu: 1, podSpec: apart}), check.Stuck, "Let one old pod stop first"},
		"without a surge it does not":         {on(spread), release(app{replicas: 2, cpu: 1, podSpec: apart, spec: noSurge}), check.Fine, ""},
		"nor with Recreate":                   {on(spread), release(app{replicas: 2, cpu: 1, podSpec: apart, spec: "strategy: {type: Recreate}"}), check.Fine, ""},
		"nor while it is paused":              {on(spread), release(app{replicas: 2, cpu: 1, podSpec: apart, spec: "paused: true"}), check.Fine, ""},
		"a template that may be the same": {
			on(spread), release(app{replicas: 2, cpu: 1, podSpec: apart, image: "app:1"}), check.Uncertain, "only if the pod template changes",
		},
		"it may be the same, and more replicas fit only then": {
			on(app{cpu: 1, podSpec: apart}.runningOn("a")), release(app{replicas: 2, cpu: 1, podSpec: apart, image: "app:1"}),
			check.Uncertain, "only if the pod template changes",
		},
		"it may be the same, and more replicas never fit": {
			on(spread), release(app{replicas: 3, cpu: 1, podSpec: apart, image: "app:1"}), check.Stuck, "Only 2 of its 3 pods would run",
		},
		"a quota has no room for the next ReplicaSet": {
			on(strings.ReplaceAll(quota, "pods: 2", "count/replicasets.apps: 1"), stateless), release(app{replicas: 1, cpu: 1}), check.Stuck, "count/replicasets.apps",
		},
		"a surge meets the quota": {
			on(quota, app{cpu: 1}.runningOn("a", "b")), release(app{replicas: 2, cpu: 1}), check.Stuck, "stop an old pod before it starts a new one",
		},
		"the new pod may land beside its disk": {on(disk, stateful), release(app{replicas: 1, cpu: 1, podSpec: mounts}), check.Uncertain, "is deadlocked"},
		"the new pod cannot land beside it":    {on(disk, stateful), release(app{replicas: 1, cpu: 4, podSpec: mounts}), check.Stuck, "is deadlocked"},
		"two workloads want the last room": {
			[]string{nodeA}, release(app{replicas: 1, cpu: 3}, app{name: "api", replicas: 1, cpu: 3}), check.Stuck, "gets stuck in any case",
		},
		"preemption makes room": {
			on(class, app{name: "batch", cpu: 4}.runningOn("a", "b")), release(app{replicas: 1, cpu: 1, podSpec: "priorityClassName: urgent"}),
			check.Fine, "preempting about 1 pod of lower priority, such as one of Deployment shop/batch",
		},
		"a Job runs a few pods at a time": {on(), []string{job}, check.Fine, ""},
		"very many replicas":              {on(), release(app{replicas: 2_000_000_000, cpu: 1}), check.Stuck, "needs 1 CPU"},
	}
	for name, c := range cases {
		t.Run(name, c.run)
	}
}

func TestADiskMayBeMadeInAnAllowedZoneThatHasNoNode(t *testing.T) {
	const volume = `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: shop},
  spec: {storageClassName: disks, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`
	web := app{replicas: 1, cpu: 1, podSpec: "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]"}
	for zones, want := range map[string]check.Verdict{"east": check.Fine, "east, west": check.Uncertain} {
		report := load(t, shop, scenario.ReadyNode("a", "topology.kubernetes.io/zone: east", ""),
			`{apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: a}, spec: {drivers: [{name: ebs.csi.aws.com, nodeID: a}]}}`,
			`{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: disks}, provisioner: ebs.csi.aws.com, volumeBindingMode: Immediate,
  allowedTopologies: [{matchLabelExpressions: [{key: topology.kubernetes.io/zone, values: [`+zones+`]}]}]}`).check(t, volume, web.manifest())
		if report.Verdict() != want {
			t.Errorf("with zones %s, want %s, got %s:\n%s", zones, want, report.Verdict(), wordsOf(report))
		}
	}
}
