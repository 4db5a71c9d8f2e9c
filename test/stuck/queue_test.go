//go:build long

package stuck

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/lab/manifest"
	"github.com/unstick-bot/unstick/test/oncall"
)

// Kueue's own definitions judge the objects and the advice here. Its controller does not run, so the tests write its statuses.
const kueueModule = "sigs.k8s.io/kueue@v0.17.0"

// installKueueDefinitions serves one version alone, as old and future releases do.
func installKueueDefinitions(t *testing.T, l *lab.Lab, version string) {
	t.Helper()
	download := exec.CommandContext(t.Context(), "go", "mod", "download", "-json", kueueModule)
	download.Dir = t.TempDir()
	output, err := download.Output()
	var module struct{ Dir string }
	if err != nil || json.Unmarshal(output, &module) != nil {
		t.Fatalf("downloading %s: %v\n%s", kueueModule, err, output)
	}
	for _, resource := range []string{"workloads", "localqueues", "clusterqueues", "cohorts", "resourceflavors"} {
		text, err := os.ReadFile(filepath.Join(module.Dir, "config/components/crd/bases", "kueue.x-k8s.io_"+resource+".yaml"))
		if err != nil {
			t.Fatal(err)
		}
		definitions, err := manifest.Parse(string(text))
		if err != nil {
			t.Fatal(err)
		}
		spec := definitions[0].Object["spec"].(map[string]any)
		kept := slices.DeleteFunc(spec["versions"].([]any), func(one any) bool { return one.(map[string]any)["name"] != version })
		kept[0].(map[string]any)["storage"], spec["versions"] = true, kept
		if text, err = yaml.Marshal(definitions[0].Object); err != nil {
			t.Fatal(err)
		}
		l.Apply(t, string(text))
	}
}

// kueue writes manifests in one version of Kueue's API.
type kueue string

func (k kueue) object(kind, metadata, rest string) string {
	return fmt.Sprintf("{apiVersion: kueue.x-k8s.io/%s, kind: %s, metadata: {%s}, %s}\n---\n", k, kind, metadata, rest)
}

func trueCondition(kind, reason string) string {
	return fmt.Sprintf(`{type: %s, status: "True", reason: %s, message: "", lastTransitionTime: %q}`, kind, reason, time.Now().UTC().Format(time.RFC3339))
}

func (k kueue) clusterQueue(name string, cpu int, more string) string {
	return k.object("ResourceFlavor", "name: $CASE", "spec: {}") + k.object("ClusterQueue", "name: "+name, fmt.Sprintf(
		`spec: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $CASE}}, %s
  resourceGroups: [{coveredResources: [cpu], flavors: [{name: $CASE, resources: [{name: cpu, nominalQuota: %d}]}]}]}, status: {conditions: [%s]}`,
		more, cpu, trueCondition("Active", "Ready")))
}

func (k kueue) localQueue(name, clusterQueue string) string {
	return k.object("LocalQueue", "name: "+name+", namespace: $CASE", "spec: {clusterQueue: "+clusterQueue+"}")
}

func (k kueue) workload(name, queue string, cpu int, status string) string {
	return k.object("Workload", "name: "+name+", namespace: $CASE", fmt.Sprintf(`spec: {queueName: %s, podSets: [{name: main, count: %d,
  template: {spec: {containers: [{name: main, image: train, resources: {requests: {cpu: 1}}}]}}}]}, status: {%s}`, queue, cpu, status))
}

func admittedTo(clusterQueue string, cpu int) string {
	return fmt.Sprintf(`conditions: [%s, %s], admission: {clusterQueue: %s, podSetAssignments: [{name: main, count: %d, flavors: {cpu: $CASE}, resourceUsage: {cpu: %[4]d}}]}`,
		trueCondition("QuotaReserved", "QuotaReserved"), trueCondition("Admitted", "Admitted"), clusterQueue, cpu)
}

// kueuesTurn is what is said of a job once nothing is in its way, since no Kueue runs to admit it.
const kueuesTurn = "no answer from Kueue"

func TestQueues(t *testing.T) {
	for version, cohortField := range map[kueue]string{"v1beta1": "cohort", "v1beta2": "cohortName"} {
		t.Run(string(version), func(t *testing.T) { testQueues(t, version, cohortField) })
	}
}

func testQueues(t *testing.T, k kueue, cohortField string) {
	l := oncall.StartLab(t)
	installKueueDefinitions(t, l, string(k))
	open := func(t *testing.T, name string) *oncall.Case {
		t.Parallel()
		c := oncall.Open(t, l, name)
		c.Later = time.Hour
		return c
	}

	t.Run("a LocalQueue that does not exist", func(t *testing.T) {
		c := open(t, "absent")
		c.Create(k.clusterQueue("$CASE", 4, "") + `{apiVersion: batch/v1, kind: Job, metadata: {name: train, namespace: $CASE, labels: {kueue.x-k8s.io/queue-name: batch}},
  spec: {suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: main, image: train}]}}}}`)
		finding := c.Await("stuck queue-not-admitted", "LocalQueue absent/batch, which does not exist")
		c.Follow(finding, "kubectl create")
		c.Await("stuck queue-not-admitted", "Kueue has made no Workload")
	})

	t.Run("a stopped queue", func(t *testing.T) {
		c := open(t, "stopped")
		c.Create(k.clusterQueue("$CASE", 4, "stopPolicy: Hold,") + k.localQueue("batch", "$CASE") + k.workload("train", "batch", 2, ""))
		c.Follow(c.Await("stuck queue-not-admitted", "is stopped"), "patch clusterqueue")
		c.Await("stuck queue-not-admitted", kueuesTurn)
	})

	t.Run("a job larger than the quota", func(t *testing.T) {
		c := open(t, "large")
		c.Create(k.clusterQueue("$CASE", 4, "") + k.localQueue("batch", "$CASE") + k.workload("train", "batch", 6, ""))
		c.Follow(c.Await("stuck queue-not-admitted", "at most 4 in flavor large, short by 2"), "patch clusterqueue")
		c.Await("stuck queue-not-admitted", kueuesTurn)
	})

	t.Run("quota that another queue has borrowed", func(t *testing.T) {
		c := open(t, "lent")
		cohort := cohortField + ": $CASE,"
		c.Create(k.clusterQueue("$CASE", 4, cohort) + k.clusterQueue("$CASE-to", 2, cohort) + k.localQueue("batch", "$CASE") + k.localQueue("other", "$CASE-to") +
			k.workload("sweep", "other", 5, admittedTo("$CASE-to", 5)) + k.workload("train", "batch", 3, ""))
		finding := c.Await("stuck queue-not-admitted", "has 1 of 6 free in flavor lent, short by 2")
		if listed := c.Follow(finding, "get workloads"); !strings.Contains(listed, "sweep") {
			t.Errorf("the advice does not show the holder:\n%s", listed)
		}
		c.Follow(finding, "reclaimWithinCohort")
		c.Follow(finding, "nominalQuota")
		c.Await("stuck queue-not-admitted", kueuesTurn)
	})
}
