package diagnose_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state/managedby"
	"github.com/unstick-bot/unstick/test/scenario"
)

func TestEachScenariosPatchStartsFromTheSavedValue(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join("testdata", "*", "expected.txt"))
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for _, path := range paths {
		if expected, err := os.ReadFile(path); err != nil || !strings.Contains(string(expected), "  edit: ") {
			continue
		}
		s := scenario.Load(t, filepath.Base(filepath.Dir(path)))
		for _, finding := range diagnose.Diagnose(s.Facts) {
			for _, advice := range finding.PatchedAdvice() {
				target := advice.Patch.Target
				if err := scenario.ApplyPatch(savedObject(t, s.Folder, target.Kind, target.Name), advice.Patch, true); err != nil {
					t.Errorf("%s: %v", s.Folder, err)
				}
				checked++
			}
		}
	}
	if checked == 0 {
		t.Error("no scenario has a patch")
	}
}

func savedObject(t *testing.T, folder, kind, name string) *unstructured.Unstructured {
	t.Helper()
	objects, err := os.ReadFile(filepath.Join(folder, "objects.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	for document := range strings.SplitSeq(string(objects), "\n---\n") {
		object := &unstructured.Unstructured{}
		if yaml.Unmarshal([]byte(document), &object.Object) == nil && object.GetKind() == kind && object.GetName() == name {
			return object
		}
	}
	t.Fatalf("%s has no %s %s", folder, kind, name)
	return nil
}

// selecting returns a Deployment and its pod that waits. They have different selectors where the template has been changed since.
func selecting(metadata, template, pod string) []string {
	return []string{
		fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop, %s},
  spec: {template: {spec: {nodeSelector: {%s}, containers: [{name: web}]}}}, status: {replicas: 1}}`, metadata, template),
		fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: web-1-a, namespace: shop, creationTimestamp: %s, labels: {pod-template-hash: "1"},
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-1, uid: r, controller: true}]},
  spec: {nodeSelector: {%s}, containers: [{name: web}]}, status: {phase: Pending}}`, scenario.MinutesAgo(30), pod),
	}
}

func TestANodeSelectorIsPatchedOnlyWhereTheEditIsCertain(t *testing.T) {
	const operated = "ownerReferences: [{apiVersion: example.com/v1, kind: App, name: web, uid: a, controller: true}]"
	wants := func(selector string) []string { return selecting("", selector, selector) }
	node := func(labels string) string { return scenario.ReadyNode("a", labels, "") }
	for name, test := range map[string]struct {
		objects []string
		want    string
	}{
		"a slip in the value": {append(wants("disk: sdd"), node("disk: ssd")), `spec.template.spec.nodeSelector["disk"]: "sdd" → "ssd"`},
		"a slip in the key": {
			append(wants("dsik: ssd"), node("disk: ssd")),
			`spec.template.spec.nodeSelector["disk"]: none → "ssd"; spec.template.spec.nodeSelector["dsik"]: "ssd" → none`,
		},
		"two values that it may be a slip for": {append(wants("disk: sdd"), node("disk: ssd"), scenario.ReadyNode("b", "disk: hdd", "")), ""},
		"other hardware":                       {append(wants("gpu: a100"), node("gpu: h100")), ""},
		"another pool":                         {append(wants("pool: pool-a"), node("pool: pool-b")), ""},
		"a name with a word added":             {append(wants("pool: batch"), node("pool: batch-spot")), ""},
		"a node that would not take the pod": {
			append(wants("disk: sdd"), scenario.ReadyNode("a", "disk: ssd", "taints: [{key: team, effect: NoSchedule}]")), "",
		},
		"a selector that admission added":     {append(selecting("", "", "disk: sdd"), node("disk: ssd")), ""},
		"a Deployment that an operator makes": {append(selecting(operated, "disk: sdd", "disk: sdd"), node("disk: ssd")), ""},
	} {
		t.Run(name, func(t *testing.T) {
			findings := scenario.Diagnose(t, test.objects...)
			var got string
			for _, finding := range findings {
				for _, advice := range finding.PatchedAdvice() {
					got += scenario.DescribeEdits(advice.Patch)
				}
			}
			if len(findings) == 0 || got != test.want {
				t.Errorf("got the edits %q, want %q:\n%s", got, test.want, scenario.Render(t, findings))
			}
		})
	}
}

func TestAPatchOfAdviceNamesItsTargetsManager(t *testing.T) {
	const tracked = "annotations: {argocd.argoproj.io/tracking-id: 'store:apps/Deployment:shop/web'}"
	findings := scenario.Diagnose(t, append(selecting(tracked, "disk: sdd", "disk: sdd"), scenario.ReadyNode("a", "disk: ssd", ""))...)
	steps := findings[0].PatchedAdvice()
	if len(steps) != 1 {
		t.Fatalf("want one patch:\n%s", scenario.Render(t, findings))
	}
	patch := steps[0].Patch
	if want := (managedby.Manager{Kind: managedby.ArgoApplication, Name: "store"}); patch.Manager != want || patch.Namespace != "shop" || patch.Warning == "" {
		t.Errorf("got %+v, want a patch of namespace shop with a warning about %v", patch, want)
	}
}
