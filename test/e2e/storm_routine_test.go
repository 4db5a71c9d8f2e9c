package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/test/lab"
)

// TestStormOfRoutineWork has each kind of routine work take longer than the grace period, all at once.
func TestStormOfRoutineWork(t *testing.T) {
	t.Parallel()
	namespaces := []string{"upgrade", "slow", "queue"}
	w := newWorldAround(t, lab.StartWith(t, lab.Options{Controllers: []string{"disruption"}}))
	w.installCRD()
	w.lab.RunPods(t)
	w.routeEach(namespaces...)
	w.config.Slack.Channel = channelOf("upgrade")
	// No cause is quiet, so that the rules themselves must tell progress from being stuck.
	w.config.QuietCauses = []diagnose.Cause{}
	rounds, linger := 1, 4*time.Second
	if os.Getenv("UNSTICK_STORM") != "" {
		rounds, linger, w.config.GracePeriod.Duration = 3, stormGrace+5*time.Second, stormGrace
	}

	for i := range rounds {
		w.addZoneNode(fmt.Sprint("old-", i), "u")
	}
	w.deploySlow("upgrade", "u", "app", 2*rounds)
	w.lab.Apply(t, `{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web, namespace: upgrade},
  spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}}`)
	w.finishStarting("upgrade", 2*rounds)
	w.openQueue()
	w.startBot()

	for i := range rounds {
		w.addZoneNode(fmt.Sprint("new-", i), "u")
		drained := w.startDrain(fmt.Sprint("old-", i))
		w.deploySlow("slow", "a", fmt.Sprint("app:", i), 1)
		preview := fmt.Sprint("preview-", i)
		w.deleteSlowly(preview)
		w.advanceQueue(i)

		time.Sleep(linger)
		w.deleteNow(preview)
		w.finishStarting("slow", 1)
		w.waitFor("the drain to end", func() bool { w.markReady("upgrade"); return drained() })
		w.finishStarting("upgrade", 2*rounds)
		w.kubectl("delete", "node", fmt.Sprint("old-", i))
	}
	w.mustSay(w.unstick("diagnose", "-n", "queue").stdout, "WAITING", "The queue last moved")

	messages := 0
	for _, namespace := range namespaces {
		messages += len(w.posts(namespace))
	}
	w.count("node upgrade, slow starts, namespace deletions and a busy queue: messages", messages, 0)
	w.count("incidents", len(w.incidents()), 0)
}

// deploySlow applies a Deployment whose pods are not ready until markReady.
func (w *world) deploySlow(namespace, zone, image string, replicas int) {
	w.lab.Apply(w.t, fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: %s}, spec: {replicas: %d,
  selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}, annotations: {%s: %s}}, spec: {%s}}}}`,
		namespace, replicas, lab.KubeletAnnotation, lab.Unready, strings.Replace(zonePodSpec(zone, image), `"1"`, "100m", 1)))
}

func (w *world) markReady(namespace string) {
	const ready = `{"status": {"conditions": [{"type": "Ready", "status": "True"}, {"type": "ContainersReady", "status": "True"}]}}`
	pods := w.lab.Client.CoreV1().Pods(namespace)
	for _, pod := range must(pods.List(w.t.Context(), metav1.ListOptions{FieldSelector: "status.phase=Running"}))(w.t).Items {
		_, err := pods.Patch(w.t.Context(), pod.Name, types.StrategicMergePatchType, []byte(ready), metav1.PatchOptions{}, "status")
		if err != nil && !apierrors.IsNotFound(err) {
			w.t.Fatal(err)
		}
	}
}

func (w *world) finishStarting(namespace string, replicas int) {
	w.waitFor("the pods in "+namespace+" to be ready", func() bool {
		w.markReady(namespace)
		return w.rolledOut(namespace, "web", int32(replicas))
	})
}

// startDrain runs the real kubectl drain, and returns a function that reports whether it has ended.
func (w *world) startDrain(node string) (ended func() bool) {
	drain := exec.CommandContext(w.t.Context(), lab.Program(w.t, "kubectl"), "drain", node)
	drain.Env = w.env
	result := make(chan error, 1)
	go func() { result <- drain.Run() }()
	return func() bool {
		select {
		case err := <-result:
			if err != nil {
				w.t.Fatalf("draining %s: %v", node, err)
			}
			return true
		default:
			return false
		}
	}
}

// deleteSlowly makes a namespace and deletes it. Its pod uses its grace period, until deleteNow.
func (w *world) deleteSlowly(namespace string) {
	w.lab.Namespace(w.t, namespace)
	w.lab.Apply(w.t, fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: app, namespace: %s, annotations: {%s: %s}},
  spec: {nodeName: a-1, terminationGracePeriodSeconds: 300, containers: [{name: main, image: app}]}}`, namespace, lab.KubeletAnnotation, lab.NeverStops))
	w.kubectl("delete", "namespace", namespace, "--wait=false")
}

func (w *world) deleteNow(namespace string) {
	w.kubectl("delete", "pod/app", "-n", namespace, "--force")
}

// openQueue gives Kueue's kinds the loosest of definitions, and fills a queue that has room for one job.
func (w *world) openQueue() {
	for kind, scope := range map[string]string{"Workload": "Namespaced", "LocalQueue": "Namespaced", "ClusterQueue": "Cluster", "ResourceFlavor": "Cluster"} {
		w.lab.Apply(w.t, fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %[1]s.kueue.x-k8s.io,
  annotations: {api-approved.kubernetes.io: unapproved}}, spec: {group: kueue.x-k8s.io, scope: %[3]s, names: {kind: %[2]s, plural: %[1]s},
  versions: [{name: v1beta2, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`,
			strings.ToLower(kind)+"s", kind, scope))
	}
	w.lab.Apply(w.t, `{apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: any}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: ClusterQueue, metadata: {name: shared}, spec: {namespaceSelector: {},
  resourceGroups: [{coveredResources: [cpu], flavors: [{name: any, resources: [{name: cpu, nominalQuota: 4}]}]}]},
  status: {conditions: [`+trueNow("Active")+`]}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: team, namespace: queue}, spec: {clusterQueue: shared}}`)
	for job := range 10 {
		w.putQueued(job, "")
	}
	w.advanceQueue(-1)
}

// advanceQueue plays Kueue: one job ends, and the next is admitted.
func (w *world) advanceQueue(ended int) {
	const admission = `admission: {clusterQueue: shared, podSetAssignments: [{name: main, flavors: {cpu: any}, resourceUsage: {cpu: 4}}]}`
	admitted := trueNow("QuotaReserved") + ", " + trueNow("Admitted")
	if ended >= 0 {
		w.putQueued(ended, admission+", conditions: ["+admitted+", "+trueNow("Finished")+"]")
	}
	w.putQueued(ended+1, admission+", conditions: ["+admitted+"]")
}

func (w *world) putQueued(job int, status string) {
	w.lab.Apply(w.t, fmt.Sprintf(`{apiVersion: kueue.x-k8s.io/v1beta2, kind: Workload, metadata: {name: train-%d, namespace: queue}, spec: {queueName: team,
  podSets: [{name: main, count: 1, template: {spec: {containers: [{name: main, resources: {requests: {cpu: 4}}}]}}}]}, status: {%s}}`, job, status))
}

func trueNow(condition string) string {
	return fmt.Sprintf(`{type: %s, status: "True", reason: %[1]s, lastTransitionTime: %q}`, condition, time.Now().Format(time.RFC3339))
}
