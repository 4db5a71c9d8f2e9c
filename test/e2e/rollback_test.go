package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/people"
	"github.com/unstick-bot/unstick/test/standin/slack"
)

func (w *world) shopWeb() *appsv1.Deployment {
	w.t.Helper()
	return must(w.lab.Client.AppsV1().Deployments("shop").Get(w.t.Context(), "web", metav1.GetOptions{}))(w.t)
}

// releaseWeb gives shop/web a revision with a secret value, and a change cause that names it.
func (w *world) releaseWeb(name, cpu string) {
	w.t.Helper()
	w.kubectl("patch", "deployment", "web", "-n", "shop", "-p", `{"metadata": {"annotations": {"kubernetes.io/change-cause": "`+name+`"}},
  "spec": {"template": {"spec": {"containers": [{"name": "main", "args": ["planted-`+name+`"], "env": [{"name": "DB_URL", "value": "planted-`+name+`"}],
  "readinessProbe": {"tcpSocket": {"port": 80}}, "resources": {"requests": {"cpu": "`+cpu+`"}}}]}}}}`)
}

func (w *world) waitForWebToServe() {
	w.t.Helper()
	w.kubectl("rollout", "status", "deployment/web", "-n", "shop", "--timeout=2m")
}

func (w *world) mustHaveWebAt(name string) {
	w.t.Helper()
	web := w.shopWeb()
	if value, cause := web.Spec.Template.Spec.Containers[0].Env[0].Value, web.Annotations["kubernetes.io/change-cause"]; value != "planted-"+name || cause != name {
		w.t.Fatalf("the Deployment has the variable %q and the change cause %q, want those of %s", value, cause, name)
	}
}

func TestABadRolloutIsRolledBackOnApprovalWithinTheChartsRights(t *testing.T) {
	w := newEmptyWorld(t)
	w.lab.Namespace(t, botNamespace)
	w.applyFile("testdata/rollout.yaml")
	w.lab.RunPods(t)
	w.slack.SetMembers(slack.ChannelID, onCall)
	w.releaseWeb("good", "1")
	w.waitForWebToServe()
	w.config.Policy.Approvers = append(w.config.Policy.Approvers, people.KubernetesApprovers(approverUser)...)
	w.config.Policy.Actions = map[string]remediate.ActionPolicy{"rollback-deployment": {Mode: remediate.Approve, Namespaces: []string{"shop"}}}
	w.config = w.release(w.config, "install", "--set", "replicas=0")
	w.mustNarrowRollbacks()
	w.expect(0, []string{"doctor", "--as", botUser}, "RBAC for rollback-deployment", "admission of workload changes", "0 failed, 0 warnings")

	w.releaseWeb("bad", "100")
	bot := w.startReplicaWith(w.config)
	first := w.card("roll Deployment shop/web back from revision 3 to revision 2", "revision 2 is serving, with 2 ready pods",
		"the cpu request of main from 100 to 1", "variable DB_URL of main, arguments of main", "[Approve]")

	// The click races with the watch. The card refuses it if the watch wins, and the executor if not.
	w.kubectl("patch", "deployment", "web", "-n", "shop", "-p", `{"spec": {"progressDeadlineSeconds": 900}}`)
	w.waitFor("a connection to Slack", func() bool { return w.slack.Connections() == 1 })
	w.click(onCall, first, "approve")
	w.waitFor("a refusal", func() bool {
		return strings.Contains(textOf(w.slack.Ephemerals(onCall)), "out of date") || strings.Contains(w.channelText(), "nothing was changed")
	})
	w.mustHaveWebAt("bad")

	var second slack.Message
	w.waitFor("the card to offer the plan for the changed Deployment", func() bool {
		second = w.card("[Approve]")
		incident := w.incidents()[0]
		return incident.Spec.Offers[0].Plan.Generation == w.shopWeb().Generation && strings.Contains(second.Buttons()[0].Value, incident.Spec.Offers[0].Plan.Hash())
	})
	w.click(onCall, second, "approve")
	w.card("Fixed:", "Deployment shop/web has 2 of 2 pods ready", "[Undo]")
	w.mustHaveWebAt("good")

	approver := w.lab.KubeconfigFor(t, approverUser)
	w.expect(0, []string{"approve", w.incidents()[0].Name, "--undo", "--yes", "--kubeconfig", approver}, "the revision that it was rolled back from")
	w.waitFor("the undo", func() bool { return strings.Contains(w.channelText(), "Undone:") })
	w.mustHaveWebAt("bad")

	w.card("back from revision 5 to revision 4", "[Approve]")
	w.expect(0, []string{"approve", w.incidents()[0].Name, "--yes", "--kubeconfig", approver}, "template of ReplicaSet")
	w.waitFor("the second rollback to be verified", func() bool {
		receipts := w.incidents()[0].Status.Receipts
		return len(receipts) == 3 && receipts[2].Succeeded()
	})
	w.mustHaveWebAt("good")

	stored := string(must(json.Marshal(w.incidents()))(t)) + w.kubectl("get", "configmaps,events", "-n", botNamespace, "-o", "json")
	for where, content := range map[string]string{"the channel": w.channelText(), "the bot's records": stored, "the log": bot.log.String()} {
		if strings.Contains(content, "planted") {
			t.Errorf("a secret value is in %s:\n%s", where, content)
		}
	}
}

// mustNarrowRollbacks has the bot's own identity try what a rollback never does, as dry runs.
func (w *world) mustNarrowRollbacks() {
	w.t.Helper()
	if w.botMay(authorizationv1.ResourceAttributes{Namespace: "default", Verb: "patch", Group: "apps", Resource: "deployments"}) {
		w.t.Error("the bot may patch Deployments outside the action's namespaces")
	}
	bot := kubernetes.NewForConfigOrDie(must(clientcmd.BuildConfigFromFlags("", w.botKubeconfig()))(w.t))
	patch := func(body string) error {
		_, err := bot.AppsV1().Deployments("shop").Patch(w.t.Context(), "web", types.StrategicMergePatchType, []byte(body), metav1.PatchOptions{DryRun: []string{metav1.DryRunAll}})
		return err
	}
	denied := func(err error) bool { return err != nil && strings.Contains(err.Error(), "Unstick may change") }
	w.waitFor("the policy to refuse the bot a pause", func() bool { return denied(patch(`{"spec": {"paused": true}}`)) })
	pod := func(fields string) string { return `{"spec": {"template": {"spec": {` + fields + `}}}}` }
	for _, body := range []string{
		`{"spec": {"replicas": 0}}`, `{"metadata": {"labels": {"a": "b"}}}`, `{"metadata": {"annotations": {"a": "b"}}}`,
		pod(`"serviceAccountName": "other"`), pod(`"hostPID": true`), pod(`"volumes": [{"name": "a", "hostPath": {"path": "/data"}}]`),
		pod(`"initContainers": [{"name": "a", "image": "a", "securityContext": {"privileged": true}}]`),
		pod(`"containers": [{"name": "main", "securityContext": {"capabilities": {"add": ["NET_ADMIN"]}}}]`),
	} {
		if err := patch(body); !denied(err) {
			w.t.Errorf("the bot's patch %s got %v, want a denial", body, err)
		}
	}
}

func TestTheCommandLineRollsBackARecreatedDeploymentAndKeepsARefusalsSecrets(t *testing.T) {
	w := newWorld(t, "rollout.yaml")
	w.kubectl("patch", "deployment", "web", "-n", "shop", "-p", `{"spec": {"strategy": {"type": "Recreate", "rollingUpdate": null}}}`)
	w.releaseWeb("good", "2")
	w.waitForWebToServe()
	w.releaseWeb("bad", "100")
	w.waitUntilRefused("shop", 2)
	w.waitFor("the controller to count the new pods", func() bool { return w.shopWeb().Status.UpdatedReplicas == 2 })
	id := w.idOf(scheduling.InsufficientResources)
	w.expect(2, []string{"fix", id, "--yes"}, "rollback-deployment is off")
	w.config.Policy.Actions = map[string]remediate.ActionPolicy{"rollback-deployment": {Mode: remediate.Approve}}

	w.lab.Apply(t, `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: quotes}, spec: {
  matchConstraints: {resourceRules: [{apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [UPDATE]}]},
  validations: [{expression: "false", messageExpression: "'no ' + object.spec.template.spec.containers[0].env[0].value"}]}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: quotes}, spec: {policyName: quotes, validationActions: [Deny]}}`)
	isDenied := func() bool {
		_, err := w.lab.Client.AppsV1().Deployments("shop").Update(t.Context(), w.shopWeb(), metav1.UpdateOptions{DryRun: []string{metav1.DryRunAll}})
		return err != nil && strings.Contains(err.Error(), "no planted-bad")
	}
	w.waitFor("the policy to be in force", isDenied)
	refused := w.unstick("fix", id, "--yes")
	w.mustSay(refused.stdout+refused.stderr, "nothing was changed", "ValidatingAdmissionPolicy 'quotes'")
	w.kubectl("delete", "validatingadmissionpolicybinding", "quotes")
	w.waitFor("the policy to lapse", func() bool { return !isDenied() })

	fixed := w.expect(0, []string{"fix", id, "--yes"}, "revision 2 is not serving", "Fixed: Deployment shop/web has 2 of 2 pods ready")
	w.mustHaveWebAt("good")
	w.expect(0, []string{"diagnose", "deploy/web", "-n", "shop"}, "is healthy")
	if said := refused.stdout + refused.stderr + fixed.stdout; strings.Contains(said, "planted") {
		t.Errorf("a secret value is in:\n%s", said)
	}
}
