package controller_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/check"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/test/lab/manifest"
	"github.com/unstick-bot/unstick/test/scenario"
)

// beforeItStuck returns a scenario's cluster without its one stuck pod, and that pod's spec.
func beforeItStuck(t *testing.T, name string, replacements ...string) (world, *corev1.Pod) {
	objects, err := os.ReadFile(filepath.Join(scenario.Folder(t, name), "objects.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	w := load(t, strings.NewReplacer(replacements...).Replace(string(objects)))
	stuck := w.cluster.Pods.Where(func(pod *state.Pod) bool { return pod.Node == "" })[0]
	state.Pods.Remove(w.cluster, state.Key{Namespace: stuck.Namespace, Name: stuck.Name})
	state.Namespaces.Put(w.cluster, &corev1.Namespace{ObjectMeta: metaOf("", stuck.Namespace)})
	state.ServiceAccounts.Put(w.cluster, &corev1.ServiceAccount{ObjectMeta: metaOf(stuck.Namespace, "default")})
	stuck.Suspect.Spec.Containers[0].Image = "app"
	return w, &corev1.Pod{ObjectMeta: metaOf(stuck.Namespace, stuck.Name), Spec: stuck.Suspect.Spec}
}

func TestALimitIsForetoldInTheWordsOfItsDiagnosis(t *testing.T) {
	for _, name := range []string{
		"gke-pool-is-at-its-total-maximum", "gke-limit-has-no-room-for-the-class", "gke-has-no-limit-for-the-gpu",
		"gke-quota-is-too-small-for-a-boot-disk", "gke-pod-range-has-no-block-left", "aws-group-is-at-its-maximum",
		"nodepool-is-blocked-below-its-limit", "nodepool-is-at-its-limit-and-aws-unread",
	} {
		t.Run(name, func(t *testing.T) {
			diagnosed := diagnose.Diagnose(scenario.Load(t, name).Facts)[0]
			w, pod := beforeItStuck(t, name)
			rendered, err := manifest.Render(pod)
			if err != nil {
				t.Fatal(err)
			}
			report := w.check(t, rendered)
			if !slices.ContainsFunc(report.Findings, func(finding diagnose.Finding) bool {
				return finding.State == diagnose.Stuck && finding.Cause == diagnosed.Cause && finding.Summary.String() == diagnosed.Summary.String()
			}) {
				t.Errorf("diagnose says %s: %s\ncheck says:\n%s", diagnosed.Cause, diagnosed.Summary, wordsOf(report))
			}
		})
	}
}

func TestNodesAreAddedUpToTheLimit(t *testing.T) {
	status := func(size, most int) string {
		return fmt.Sprintf(`apiVersion: v1
kind: ConfigMap
metadata: {name: cluster-autoscaler-status, namespace: kube-system}
data:
  status: |
    Cluster-autoscaler status at 2026-06-01 11:59:50.1 +0000 UTC:
    NodeGroups:
      Name:        %s
      Health:      Healthy (ready=%d unready=0 notStarted=0 longNotStarted=0 registered=%[2]d longUnregistered=0 cloudProviderTarget=%[2]d (minSize=0, maxSize=%d))`,
			map[bool]string{true: "apps", false: "spare"}[size > 0], size, most)
	}
	cases := map[string]verdictCase{
		"room for all":          {[]string{nodeA, status(1, 3)}, []string{app{replicas: 3, cpu: 3}.manifest()}, check.Fine, "add about 2 nodes"},
		"one too many":          {[]string{nodeA, status(1, 3)}, []string{app{replicas: 4, cpu: 3}.manifest()}, check.Stuck, "maximum of 3 nodes"},
		"too big for a new one": {[]string{nodeA, status(1, 3)}, []string{app{replicas: 1, cpu: 5}.manifest()}, check.Stuck, "more than any node"},
		"an empty group":        {[]string{nodeA, status(0, 3)}, []string{app{replicas: 1, cpu: 5}.manifest()}, check.Uncertain, "node group spare has no node"},
		"a surge at the maximum": {
			[]string{nodeA, status(1, 1), app{cpu: 3}.runningOn("a")}, []string{app{replicas: 1, cpu: 3}.manifest()}, check.Stuck, "0 of 1 new pods ready",
		},
	}
	for name, c := range cases {
		t.Run(name, c.run)
	}
}

// The quota has 600 GB free, a node's boot disk takes 200, and each node holds one of the pods.
func TestACloudQuotaCountsTheNodesThatTheReleaseAdds(t *testing.T) {
	for replicas, want := range map[int]string{3: "add about 3 nodes", 4: "stuck cloud-quota GCP quota SSD_TOTAL_GB (limit 1000 GB, us-central1) has 1000 in use"} {
		w, _ := beforeItStuck(t, "gke-quota-is-too-small-for-a-boot-disk", "usage: 400, limit: 500", "usage: 400, limit: 1000")
		w.cluster.AutoscalerStatus = nil
		if said := wordsOf(w.check(t, app{replicas: replicas, cpu: 5}.manifest())); !strings.Contains(said, want) {
			t.Errorf("for %d replicas, want %q, got:\n%s", replicas, want, said)
		}
	}
}

// withQuotas follows a scenario's first line with the figures that a snapshot saves.
func withQuotas(quotas string) []string {
	return []string{"# want:", "kind: unstick#quotas\nquotas: {" + quotas + "}\n---\n# want:"}
}

// Each pod needs a node of 8 vCPU, and the cluster's own node has 2.
func TestAVCPUQuotaCountsTheWholeAccount(t *testing.T) {
	const onDemand, spot = "aws-quota-use/us-west-2/L-1216C47A: ", ", aws-quota-use/us-west-2/L-34B43A08: "
	for name, test := range map[string]struct {
		markets, quotas string
		want            check.Verdict
	}{
		"others leave enough":      {"on-demand", onDemand + "{limit: 100, used: 84}", check.Fine},
		"others leave too little":  {"on-demand", onDemand + "{limit: 100, used: 85}", check.Stuck},
		"their use is not known":   {"on-demand", onDemand + "{limit: 100, unread: denied}", check.Incomplete},
		"one node from each quota": {"spot, on-demand", onDemand + "{limit: 100, used: 92}" + spot + "{limit: 32, used: 24}", check.Fine},
		"nothing is reserved":      {"reserved, on-demand", onDemand + "{limit: 100, used: 85}", check.Stuck},
		"both are too small":       {"spot, on-demand", onDemand + "{limit: 100, used: 88}" + spot + "{limit: 32, used: 28}", check.Stuck},
	} {
		t.Run(name, func(t *testing.T) {
			w, _ := beforeItStuck(t, "nodepool-is-blocked-below-its-limit", append(withQuotas(test.quotas), "cpu: '20'", "cpu: '200'",
				"requirements: [", "requirements: [{key: karpenter.sh/capacity-type, operator: In, values: ["+test.markets+"]}, ")...)
			if report := w.check(t, app{replicas: 2, cpu: 5}.manifest()); report.Verdict() != test.want {
				t.Errorf("want %s, got %s:\n%s", test.want, report.Verdict(), wordsOf(report))
			}
		})
	}
}

func TestAFamilysQuotaWhoseUseIsUnreadIsAGap(t *testing.T) {
	quotas := withQuotas("gcp-quota-use/acme/us-central1/CPUS_PER_VM_FAMILY/C4: {limit: 100, unread: Monitoring is off}")
	w, _ := beforeItStuck(t, "gke-quota-is-too-small-for-a-boot-disk", append(quotas, "n2-standard-8", "c4-standard-8", "limit: 500", "limit: 1000")...)
	if said := wordsOf(w.check(t, app{replicas: 1, cpu: 5}.manifest())); !strings.Contains(said, "Monitoring is off") {
		t.Errorf("want the gap, got:\n%s", said)
	}
}

func TestANodeThatFailsToComeForOthersIsNotCountedOn(t *testing.T) {
	for _, name := range []string{"nodepool-meets-a-stockout", "nodepool-may-not-launch"} {
		objects, err := os.ReadFile(filepath.Join(scenario.Folder(t, name), "objects.yaml"))
		if err != nil {
			t.Fatal(err)
		}
		_, pod := beforeItStuck(t, name)
		pod.ObjectMeta = metaOf("shop", "another")
		rendered, err := manifest.Render(pod)
		if err != nil {
			t.Fatal(err)
		}
		report := load(t, string(objects), shop).check(t, rendered)
		if said := wordsOf(report); report.Verdict() != check.Uncertain || !strings.Contains(said, "wait for such a node are stuck now") {
			t.Errorf("%s: got %s:\n%s", name, report.Verdict(), said)
		}
	}
}
