package headroom_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/headroom"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/remediate/snapshot"
)

// result is a report, with the checks that tests make of it.
type result struct {
	headroom.Report
	t *testing.T
}

// compute also checks what must hold of every report.
func compute(t *testing.T, from gather.Gatherer) result {
	t.Helper()
	report, err := from.Headroom(t.Context())
	if err != nil || len(diagnose.Bugs(report.Gaps)) > 0 {
		t.Fatal(err, report.Gaps)
	}
	for _, pool := range report.Pools {
		if pool.Complete != (len(pool.Gaps) == 0) {
			t.Errorf("%s is complete: %t, and has the gaps %v", pool.Subject, pool.Complete, pool.Gaps)
		}
	}
	return result{report, t}
}

func ofFiles(t *testing.T, documents ...string) result {
	t.Helper()
	files, err := gather.LoadFiles("test", cloud.Site{}, []string{"-"}, strings.NewReader("---\n"+strings.Join(documents, "\n---\n")))
	if err != nil {
		t.Fatal(err)
	}
	return compute(t, files.Gatherer)
}

func (r result) pool(name string) *headroom.Pool {
	r.t.Helper()
	for i := range r.Pools {
		if r.Pools[i].Subject.Name == name {
			return &r.Pools[i]
		}
	}
	r.t.Fatalf("no pool %s among %q; gaps: %v", name, r.headings(), r.Gaps)
	return nil
}

func (r result) headings() (headings []string) {
	for _, pool := range r.Pools {
		headings = append(headings, pool.Subject.Name+": "+pool.RoomPhrase())
	}
	return headings
}

// expect compares the pool's room, and then its constraints in order as "ROOM TITLE".
func (r result) expect(name string, want ...string) {
	r.t.Helper()
	pool := r.pool(name)
	got := []string{pool.RoomPhrase()}
	for _, constraint := range pool.Constraints {
		room := "?"
		if constraint.Room != nil {
			room = fmt.Sprint(*constraint.Room)
		}
		got = append(got, room+" "+constraint.Title)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		r.t.Errorf("pool %s (-want +got):\n%s\ngaps: %v", name, diff, pool.Gaps)
	}
}

func (r result) constraint(pool, title string) *headroom.Constraint {
	r.t.Helper()
	constraints := r.pool(pool).Constraints
	for i := range constraints {
		if strings.HasPrefix(constraints[i].Title, title) {
			return &constraints[i]
		}
	}
	r.t.Fatalf("pool %s has no constraint %q", pool, title)
	return nil
}

// expectGap wants the constraint to have no room, not even zero, and the pool and the report to say why.
func (r result) expectGap(pool, title, reason string) {
	r.t.Helper()
	if room := r.constraint(pool, title).Room; room != nil {
		r.t.Errorf("%s of %s has room for %d, though a figure could not be read", title, pool, *room)
	}
	mustSay(r.t, r.pool(pool).Gaps, reason)
	mustSay(r.t, r.Gaps, reason)
}

func mustSay[T any](t *testing.T, said T, phrase string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(said), phrase) {
		t.Errorf("want %q in: %v", phrase, said)
	}
}

func equal[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// expectSameFromSnapshot wants every pool, figure and gap of the live cluster.
func expectSameFromSnapshot(t *testing.T, cluster *remediate.Cluster) {
	t.Helper()
	dir := t.TempDir()
	if _, err := snapshot.Save(t.Context(), cluster, &remediate.Policy{}, dir); err != nil {
		t.Fatal(err)
	}
	files, err := gather.LoadFiles(cluster.Live.ClusterName, cloud.Site{}, []string{dir}, nil)
	if err != nil {
		t.Fatal(err)
	}
	withoutDetails := cmp.FilterPath(func(path cmp.Path) bool { return path.Last().String() == ".Details" }, cmp.Ignore())
	options := []cmp.Option{withoutDetails, cmp.AllowUnexported(headroom.Constraint{})}
	if diff := cmp.Diff(compute(t, cluster.Live).Report, compute(t, files.Gatherer).Report, options...); diff != "" {
		t.Errorf("(-live +snapshot):\n%s", diff)
	}
}

// node takes labels and capacity as YAML without the braces.
func node(name, providerID, labels, capacity string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Node, metadata: {name: %s, labels: {%s}}, spec: {providerID: %q},
  status: {capacity: {%s}, conditions: [{type: Ready, status: "True"}]}}`, name, labels, providerID, capacity)
}

func storage(class, provisioner, parameters string, sizes ...string) (documents []string) {
	documents = []string{fmt.Sprintf(`{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: %s}, provisioner: %s, parameters: {%s}}`,
		class, provisioner, parameters)}
	for i, size := range sizes {
		documents = append(documents, fmt.Sprintf(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: %[1]s-%d, namespace: shop},
  spec: {storageClassName: %[1]s, resources: {requests: {storage: %[3]s}}}, status: {phase: Bound}}`, class, i, size))
	}
	return documents
}

// autoscalerStatus takes each group as "NAME TARGET MAX".
func autoscalerStatus(groups ...string) string {
	status := "nodeGroups:\n"
	for _, group := range groups {
		fields := strings.Fields(group)
		status += fmt.Sprintf("- {name: %q, health: {cloudProviderTarget: %s, maxSize: %s}}\n", fields[0], fields[1], fields[2])
	}
	return fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap, metadata: {name: cluster-autoscaler-status, namespace: kube-system, uid: a},
  data: {status: %q}}`, status)
}

func TestWithNoCloudTheAutoscalersStatusGivesAnUpperBound(t *testing.T) {
	r := ofFiles(t,
		node("a", "", "agentpool: web", "cpu: 4"), node("b", "", "agentpool: web-spot", "cpu: 4"), node("c", "", "agentpool: manual", "cpu: 4"),
		autoscalerStatus("aks-web-123-vmss 1 4", "aks-web-spot-456-vmss 1 1", "aks-gpu-789-vmss 0 2"))
	equal(t, []string{
		"web-spot: no room for more nodes", "aks-gpu-789-vmss: room for at most 2 more nodes", "web: room for at most 3 more nodes",
		"manual: room unknown",
	}, r.headings())
	mustSay(t, r.pool("web").Gaps, "the quotas and addresses of NodeGroup web")
}

func TestTheZonesOfAGKEPoolAreAddedUpWithoutItsDescription(t *testing.T) {
	r := ofFiles(t,
		node("gke-prod-web-aaaa-x1", "gce://acme/us-east1-b/gke-prod-web-aaaa-x1",
			"cloud.google.com/gke-nodepool: web, node.kubernetes.io/instance-type: n2-standard-8", "cpu: 8"),
		autoscalerStatus("https://compute/zones/b/gke-prod-web-aaaa-grp 4 3", "https://compute/zones/c/gke-prod-web-bbbb-grp 0 3"))
	equal(t, []string{"web: room for at most 3 more nodes"}, r.headings())
	r.expectGap("web", "quota N2_CPUS", "gcloud compute regions describe us-east1")
	mustSay(t, r.pool("web").Gaps, "gcloud container clusters describe")
}

func TestAClusterWithNoPoolsIsAGapAndNotUnlimited(t *testing.T) {
	r := ofFiles(t, node("a", "", "", "cpu: 4"))
	equal(t, 0, len(r.Pools))
	mustSay(t, r.Gaps, "Cannot see what adds nodes")
}
