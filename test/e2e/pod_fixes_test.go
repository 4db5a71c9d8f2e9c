package e2e

import (
	"os"
	"strings"
	"testing"

	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/unstick-bot/unstick/remediate"
)

// correct lowers the request in a file of testdata, once the scheduler has refused the namespace's pod.
func (w *world) correct(file, namespace string) {
	w.t.Helper()
	w.lab.AwaitPendingPod(w.t, namespace, "")
	w.lab.Apply(w.t, strings.Replace(string(must(os.ReadFile("testdata/"+file))(w.t)), "100Gi", "1Gi", 1))
}

func TestDeletionsAndACordonFromClickToFixed(t *testing.T) {
	w := newWorld(t, "superseded-pod.yaml", "old-run.yaml", "lost-device.yaml")
	w.config.Policy.Actions = map[string]remediate.ActionPolicy{
		"delete-pod":  {Mode: remediate.Approve, Namespaces: []string{"shop"}},
		"delete-job":  {Mode: remediate.Approve, Namespaces: []string{"reports"}},
		"cordon-node": {Mode: remediate.Approve},
	}
	w.correct("superseded-pod.yaml", "shop")
	w.correct("old-run.yaml", "reports")
	for range 3 {
		w.lab.RejectPod(t, "ml", "faulty")
	}
	w.lab.AwaitPendingPod(t, "ml", "faulty")
	oldPod, oldRun := w.pod("shop", "db-0"), w.lab.AwaitPendingPod(t, "reports", "")
	w.startBot()

	w.click(onCall, w.card("delete pod shop/db-0", "from 100Gi to 1Gi", "Cannot be undone", "[Approve]"), "approve")
	w.click(onCall, w.card("delete Job reports/report-", "starts at once", "Cannot be undone", "[Approve]"), "approve")
	w.click(onCall, w.card("cordon node faulty", "Nothing is evicted", "[Approve]"), "approve")
	w.waitFor("the cordon", func() bool { return w.node("faulty").Spec.Unschedulable })
	w.lab.RejectPod(t, "ml", "faulty")
	w.lab.AdmitPod(t, "ml", "sound")

	w.click(onCall, w.card("Fixed:", "1 more pod became ready", "[Undo]"), "undo")
	w.card("Undone:")
	if w.node("faulty").Spec.Unschedulable {
		t.Error("the node is still cordoned")
	}
	if card := w.card("Fixed:", "pod shop/db-0, is ready on node stateful"); strings.Contains(card.PlainText(), "[Undo]") || w.pod("shop", "db-0").UID == oldPod.UID {
		t.Errorf("the pod is the old one, or its deletion has an undo:\n%s", card.PlainText())
	}
	w.card("Fixed:", "the next run, Job reports/report-")
	if left := w.kubectl("get", "pods", "-n", "reports", "-o", "name"); strings.Contains(left, oldRun.Name) {
		t.Errorf("the old run's pod was left behind: %s", left)
	}
	w.checkRightsToDelete()
}

// checkRightsToDelete tries, as the bot and as dry runs, the deletions that its RBAC or the admission policy must refuse.
func (w *world) checkRightsToDelete() {
	t := w.t
	for _, request := range []authorizationv1.ResourceAttributes{
		{Namespace: "ml", Verb: "delete", Resource: "pods"}, {Namespace: "shop", Verb: "delete", Group: "batch", Resource: "jobs"},
		{Namespace: "shop", Verb: "deletecollection", Resource: "pods"}, {Namespace: "shop", Verb: "create", Resource: "pods", Subresource: "eviction"},
	} {
		if w.botMay(request) {
			t.Errorf("the bot may %+v", request)
		}
	}
	w.lab.Apply(t, `{apiVersion: v1, kind: Pod, metadata: {name: bare, namespace: shop}, spec: {nodeSelector: {for: nothing}, containers: [{name: a, image: a}]}}
---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: slow, namespace: shop}, spec: {selector: {matchLabels: {app: slow}},
  template: {metadata: {labels: {app: slow}, annotations: {lab/kubelet: untouched}}, spec: {nodeName: stateful, containers: [{name: a, image: a}]}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: manual, namespace: reports}, spec: {suspend: true,
  template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}`)
	w.waitFor("the slow pod", func() bool { return strings.Contains(w.kubectl("get", "pods", "-n", "shop", "-o", "name"), "slow-0") })
	var running string
	w.waitFor("the Job's controller to count its ready pod", func() bool {
		running = strings.TrimSpace(w.kubectl("get", "jobs", "-n", "reports", "-o", `jsonpath={.items[?(@.status.ready==1)].metadata.name}`))
		return running != ""
	})

	config := must(clientcmd.BuildConfigFromFlags("", w.botKubeconfig()))(t)
	config.QPS = -1
	bot := dynamic.NewForConfigOrDie(config)
	pods := bot.Resource(schema.GroupVersionResource{Version: "v1", Resource: "pods"}).Namespace("shop")
	jobs := bot.Resource(schema.GroupVersionResource{Group: "batch", Version: "v1", Resource: "jobs"}).Namespace("reports")
	for what, test := range map[string]struct {
		among        dynamic.ResourceInterface
		name, denial string
		change       func(*metav1.DeleteOptions)
	}{
		"a pod that is not ready":  {among: pods, name: "slow-0"},
		"a ready pod":              {among: pods, name: "db-0", denial: "not ready"},
		"a pod with no controller": {among: pods, name: "bare", denial: "controls"},
		"a pod by force":           {pods, "slow-0", "whole grace period", func(o *metav1.DeleteOptions) { o.GracePeriodSeconds = new(int64) }},
		"a pod by its name alone":  {pods, "slow-0", "by its UID", func(o *metav1.DeleteOptions) { o.Preconditions = nil }},
		"a Job with a ready pod":   {among: jobs, name: running, denial: "no ready pod"},
		"a Job that has not ended": {among: jobs, name: "manual", denial: "has ended or is a CronJob's"},
		"a Job without its pods":   {jobs, running, "what that owns", func(o *metav1.DeleteOptions) { o.PropagationPolicy = nil }},
	} {
		uid := must(test.among.Get(t.Context(), test.name, metav1.GetOptions{}))(t).GetUID()
		options := metav1.DeleteOptions{
			DryRun: []string{metav1.DryRunAll}, Preconditions: &metav1.Preconditions{UID: &uid}, PropagationPolicy: new(metav1.DeletePropagationBackground),
		}
		if test.change != nil {
			test.change(&options)
		}
		err := test.among.Delete(t.Context(), test.name, options)
		if denied := err != nil && strings.Contains(err.Error(), test.denial); denied != (test.denial != "") {
			t.Errorf("the bot tried to delete %s, and got %v", what, err)
		}
	}
}
