package e2e

import (
	"regexp"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/unstick-bot/unstick/diagnose/drain"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/lab"
)

// newBlockedDrain has a cordoned node whose one pod a budget holds, and another node with room for just one more.
func newBlockedDrain(t *testing.T) *world {
	t.Helper()
	t.Parallel()
	w := newWorldAround(t, lab.StartWith(t, lab.Options{Controllers: []string{"disruption"}}))
	w.installCRD()
	w.applyFile("testdata/single-replica.yaml")
	w.lab.RunPods(t)
	w.config.Policy.Actions = map[string]remediate.ActionPolicy{"add-replica": {Mode: remediate.Approve, Namespaces: []string{"shop"}}}
	w.lab.CordonAnHourAgo(t, "old", "shop", "gateway")
	w.lab.Apply(t, `{apiVersion: v1, kind: Node, metadata: {name: new}, status: {allocatable: {cpu: 1, pods: 9}, conditions: [{type: Ready, status: "True"}]}}`)
	return w
}

func (w *world) gatewayReplicas() int32 {
	w.t.Helper()
	return *must(w.lab.Client.AppsV1().Deployments("shop").Get(w.t.Context(), "gateway", metav1.GetOptions{}))(w.t).Spec.Replicas
}

func (w *world) drainOldNode() { w.kubectl("drain", "old", "--timeout=2m") }

func TestAReplicaFreesADrainAndIsTakenAwayAfterARestart(t *testing.T) {
	w := newBlockedDrain(t)
	w.config.ResolveAfter.Duration = 2 * time.Second
	bot := w.startBot()
	card := w.card("from 1 to 2 replicas, and back to 1 after the drain of node old", "would fit on node new", "unless someone else has scaled it", "[Approve]")
	checkScaleRights(t, w)
	w.click(onCall, card, "approve")
	w.card("Fixed:", "allows the eviction", "[Undo]")

	w.crash(bot)
	w.drainOldNode()
	if got := w.gatewayReplicas(); got != 2 {
		t.Fatalf("with no bot running, the Deployment has %d replicas", got)
	}
	w.startReplica()
	done := w.card("Resolved", "Fixed:", "Undone:", "is back at 1 replica")
	w.waitForThread(done, "as planned, since its pods have left node old")
	w.waitFor("only the pod on the new node to be left", func() bool {
		pods := must(w.lab.Client.CoreV1().Pods("shop").List(t.Context(), metav1.ListOptions{}))(t).Items
		return len(pods) == 1 && pods[0].Spec.NodeName == "new"
	})
	if receipts := w.incidents()[0].Status.Receipts; len(receipts) != 2 || strings.Contains(done.PlainText(), "[Undo]") {
		t.Errorf("want two receipts and nothing left to undo, got %+v and:\n%s", receipts, done.PlainText())
	}
}

// checkScaleRights tries, as dry runs, what the chart's role and admission policy leave the bot.
func checkScaleRights(t *testing.T, w *world) {
	w.lab.Apply(t, `{apiVersion: apps/v1, kind: Deployment, metadata: {name: gateway, namespace: default},
  spec: {replicas: 0, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: main, image: a}]}}}}`)
	apps := must(kubernetes.NewForConfig(must(clientcmd.BuildConfigFromFlags("", w.botKubeconfig()))(t)))(t).AppsV1()
	patch := func(namespace, replicas string, subresource ...string) error {
		return apps.RESTClient().Patch(types.MergePatchType).Namespace(namespace).Resource("deployments").Name("gateway").SubResource(subresource...).
			Param("dryRun", metav1.DryRunAll).Body([]byte(`{"spec": {"replicas": ` + replicas + `}}`)).Do(t.Context()).Error()
	}
	says := func(err error, phrase string) bool { return err != nil && strings.Contains(err.Error(), phrase) }
	w.waitFor("the policy to refuse two more replicas", func() bool { return says(patch("shop", "3", "scale"), "only by one replica") })
	if err := patch("shop", "0", "scale"); !says(err, "only by one replica") {
		t.Errorf("scaling to zero got %v", err)
	}
	if err := patch("shop", "2"); !says(err, "cannot patch") {
		t.Errorf("a patch of the whole Deployment got %v", err)
	}
	if err := patch("default", "1", "scale"); !says(err, "cannot patch") {
		t.Errorf("scaling in another namespace got %v", err)
	}
}

func TestTheCommandLineTakesItsReplicaAwayUnlessSomeoneHasScaled(t *testing.T) {
	w := newBlockedDrain(t)
	w.config.Policy.Actions["add-replica"] = remediate.ActionPolicy{Mode: remediate.Approve, Cooldown: &metav1.Duration{}}
	add := func() (receipt string) {
		added := w.expect(0, []string{"fix", w.idOf(drain.Blocked), "--yes", "--wait", "1s"}, "Fixed:", "nothing undoes it by itself")
		return regexp.MustCompile(`Receipt: (\S+)`).FindStringSubmatch(added.stdout)[1]
	}
	scale := func(replicas string) { w.kubectl("scale", "-n", "shop", "deployment/gateway", "--replicas="+replicas) }

	first := add()
	scale("3")
	scale("2")
	w.kubectl("uncordon", "old")
	w.kubectl("taint", "node", "old", "node.kubernetes.io/unschedulable-")
	w.expect(0, []string{"fix", first, "--yes"}, "It is not undone: someone else has set the replicas")
	if got := w.gatewayReplicas(); got != 2 {
		t.Fatalf("the Deployment has %d replicas, want the 2 that a person set", got)
	}

	w.kubectl("annotate", "pods", "-n", "shop", "--field-selector=spec.nodeName=old", "controller.kubernetes.io/pod-deletion-cost=1")
	w.expect(0, []string{"undo", first, "--yes"}, "Undone:")
	w.waitFor("the extra pod to go", func() bool { return len(w.podsOnNode("new")) == 0 && len(w.podsOnNode("old")) == 1 })
	w.lab.CordonAnHourAgo(t, "old", "shop", "gateway")
	second := add()
	w.drainOldNode()
	w.expect(0, []string{"fix", second, "--yes"}, "Undone: Deployment shop/gateway is back at 1 replica")
}
