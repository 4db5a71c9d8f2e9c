package diagnose_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/test/scenario"
)

// unpullable returns a pod of the owner whose image does not exist.
func unpullable(namespace, name, owner string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: %s, creationTimestamp: "2026-06-01T11:00:00Z",
  ownerReferences: [%s]}, spec: {nodeName: a, containers: [{name: app, image: "app:2"}]}, status: {phase: Pending, containerStatuses: [
  {name: app, image: "app:2", state: {waiting: {reason: ImagePullBackOff, message: 'Back-off pulling image "app:2": not found'}}}]}}`,
		name, namespace, owner)
}

func TestSeverity(t *testing.T) {
	owner := func(apiVersion, kind string) string {
		return fmt.Sprintf(`{apiVersion: %s, kind: %s, name: app, uid: u, controller: true}`, apiVersion, kind)
	}
	deployed, operated := owner("apps/v1", "Deployment"), owner("db.example/v1", "Cluster")
	deployment := func(status string) string {
		return `{apiVersion: apps/v1, kind: Deployment, metadata: {name: app, namespace: shop}, spec: {replicas: 2}, status: {replicas: 3, ` + status + `}}`
	}
	const stalled = `conditions: [{type: Progressing, status: "False", reason: ProgressDeadlineExceeded}]`
	ready := `{apiVersion: v1, kind: Pod, metadata: {name: ready, namespace: shop, ownerReferences: [` + operated + `]},
  spec: {nodeName: a, containers: [{name: app}]}, status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}`
	job := `{apiVersion: batch/v1, kind: Job, metadata: {name: app, namespace: shop}, status: {active: 1}}`

	for name, test := range map[string]struct {
		owner, other string
		want         diagnose.Severity
		down         int
	}{
		"no ready pod is left":                   {deployed, deployment("readyReplicas: 0"), diagnose.Critical, 1},
		"one of two pods is ready":               {deployed, deployment("readyReplicas: 1"), diagnose.Warning, 0},
		"the old pods all serve":                 {deployed, deployment("readyReplicas: 2"), diagnose.Info, 0},
		"they serve, and the rollout is overdue": {deployed, deployment("readyReplicas: 2, " + stalled), diagnose.Warning, 0},
		"a Job serves nobody":                    {owner("batch/v1", "Job"), job, diagnose.Info, 1},
		"nor does a pod with no owner":           {"", "", diagnose.Info, 0},
		"an operator's only pod":                 {operated, "", diagnose.Critical, 1},
		"one of an operator's two pods":          {operated, ready, diagnose.Warning, 0},
	} {
		t.Run(name, func(t *testing.T) {
			findings := scenario.Diagnose(t, scenario.ReadyNode("a", "", ""), unpullable("shop", "new", test.owner), test.other)
			if len(findings) != 1 || findings[0].Severity != test.want || len(findings[0].Impact.Down) != test.down {
				t.Errorf("want %s with %d down, got %+v", test.want, test.down, findings)
			}
		})
	}
}

func TestSeverityIsEachTeamsOwn(t *testing.T) {
	waiting := func(namespace, owner string) string {
		return fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: p, namespace: %s, creationTimestamp: "2026-06-01T11:00:00Z",
  ownerReferences: [%s]}, spec: {containers: [{name: app}]}, status: {phase: Pending,
  conditions: [{type: PodScheduled, status: "False", reason: Unschedulable}]}}`, namespace, owner)
	}
	findings := scenario.Diagnose(t, scenario.ReadyNode("a", "", "unschedulable: true"),
		waiting("shop", `{apiVersion: db.example/v1, kind: Cluster, name: db, uid: u, controller: true}`), waiting("lab", ""))
	if len(findings) != 1 || findings[0].Severity != diagnose.Critical {
		t.Fatalf("want one critical finding, got %+v", findings)
	}
	if worded, _ := findings[0].WordedFor(func(namespace string) bool { return namespace == "lab" }); worded.Severity != diagnose.Info {
		t.Errorf("the team with only a bare pod gets %s", worded.Severity)
	}
}

func TestAdviceNamesTheManager(t *testing.T) {
	const mistyped = `{apiVersion: v1, kind: Pod, metadata: {name: p, namespace: shop, creationTimestamp: "2026-06-01T11:00:00Z",
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: u, controller: true}]},
  spec: {nodeSelector: {disk: sdd}, containers: [{name: app}]}, status: {phase: Pending,
  conditions: [{type: PodScheduled, status: "False", reason: Unschedulable}]}}`
	for marks, want := range map[string]string{
		`annotations: {argocd.argoproj.io/tracking-id: "store:apps/Deployment:shop/web"}`:            "Argo CD Application store manages Deployment shop/web",
		`labels: {app.kubernetes.io/instance: store}, managedFields: [{manager: argocd-controller}]`: "Argo CD Application store manages",
		`labels: {kustomize.toolkit.fluxcd.io/name: apps}`:                                           "Make the change in the Kustomization's source.",
		`annotations: {meta.helm.sh/release-name: web}`:                                              "Helm release web manages",
		`labels: {app.kubernetes.io/instance: store}`:                                                "",
	} {
		deployment := `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop, ` + marks + `}, status: {replicas: 1}}`
		said := scenario.Render(t, scenario.Diagnose(t, scenario.ReadyNode("a", "disk: ssd", ""), mistyped, deployment))
		if !strings.Contains(said, want) || strings.Count(said, " manages ") != min(len(want), 1) {
			t.Errorf("with %s, want %q once, got:\n%s", marks, want, said)
		}
	}
}
