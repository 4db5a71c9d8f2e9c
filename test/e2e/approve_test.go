package e2e

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/store"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/people"
)

const approverUser, unlistedUser = "on-call@example.com", "bystander@example.com"

func TestAFixIsApprovedFromTheCommandLineOnlyInTheCallersOwnName(t *testing.T) {
	w := newEmptyWorld(t)
	w.lab.Namespace(t, botNamespace)
	w.applyFile("testdata/compute-class.yaml")
	w.lab.RunPods(t)
	w.dropSlackTokens()
	w.config.Slack = config.Default().Slack
	w.config.Policy.Approvers = people.KubernetesApprovers(approverUser)
	w.config.Policy.Actions = map[string]remediate.ActionPolicy{"label-node": {Mode: remediate.Approve}}
	w.config = w.release(w.config, "install", "--set", "replicas=0")
	w.kubectl("create", "rolebinding", "unlisted", "-n", botNamespace, "--role", "unstick-approver", "--user", unlistedUser)
	w.waitFor("both users to have the role", func() bool {
		return w.may(unlistedUser, ownResource("create", "approvalrequests", "")) && w.may(approverUser, ownResource("create", "approvalrequests", ""))
	})
	approver, unlisted := w.lab.KubeconfigFor(t, approverUser), w.lab.KubeconfigFor(t, unlistedUser)
	as := func(kubeconfig string, arguments ...string) []string {
		return append(arguments, "--kubeconfig", kubeconfig)
	}
	requestsOf := func(kubeconfig string) *store.Requests {
		return must(store.NewRequests(must(k8s.Connect(kubeconfig, ""))(t), botNamespace))(t)
	}
	w.waitFor("the policy to vouch for requests", func() bool { return requestsOf(approver).CheckVouched(t.Context()) == nil })
	doctor := []string{"doctor", "--as", botUser}
	w.mustSay(w.unstick(doctor...).stdout, "the API server vouches for who approves", "0 failed")

	bot := w.startReplicaWith(w.config)
	w.waitFor("an incident with a fix", func() bool { return len(w.incidents()) == 1 && len(w.incidents()[0].Spec.Offers) == 1 })
	incident, patches := w.incidents()[0], w.nodePatches()
	w.mustList(approver, &incident)

	w.mustGrantNoOtherWrite(approverUser)
	shown := v1alpha1.RequestedApproval{
		User: approverUser, Incident: incident.Name, IncidentUID: incident.UID, Round: incident.Status.Round, PlanHash: incident.Spec.Offers[0].Plan.Hash(),
	}
	for _, kubeconfig := range []string{unlisted, w.lab.Kubeconfig} {
		if _, err := requestsOf(kubeconfig).Create(t.Context(), shown); err == nil || !strings.Contains(err.Error(), "the caller's own name") {
			t.Fatalf("a request in another's name got %v, want a denial", err)
		}
	}
	w.expect(2, as(unlisted, "approve", incident.Name, "--yes"), "refused the approval of Kubernetes:"+unlistedUser, "not listed")
	w.expect(2, as(approver, "approve", incident.Name), "label node fit-", "pass --yes")
	w.expect(2, as(approver, "approve", incident.Name, "--yes", "--plan", "other"), "not on offer")
	w.expect(2, as(approver, "approve", incident.Name, "--yes", "--undo"), "no change to undo")
	w.mustHavePatchedNodes(patches, "before an approver approved")

	said := w.expect(0, as(approver, "approve", incident.Name, "--yes"), "cloud.google.com/compute-class", shown.PlanHash, "Approved as Kubernetes:"+approverUser)
	t.Log(said.stdout)
	w.waitFor("the fix to work", func() bool {
		return slices.ContainsFunc(w.incidents()[0].Status.Receipts, func(receipt v1alpha1.Receipt) bool { return receipt.Succeeded() })
	})
	w.waitForLog(bot, `"audit"`, `"who":["Kubernetes:`+approverUser)
	t.Log(w.expect(0, as(approver, "incidents", incident.Name), "Kubernetes:"+approverUser+" approved").stdout)
	replayed := w.mustBeRefused(requestsOf(approver), shown, "out of date")
	if err := requestsOf(w.lab.Kubeconfig).Answer(t.Context(), *replayed, v1alpha1.RequestStatus{}); err == nil ||
		!strings.Contains(err.Error(), "only Unstick's service account") {
		t.Errorf("an administrator took back the bot's answer and got %v, want a denial", err)
	}
	w.mustHavePatchedNodes(patches+1, "after one approval and its replay")

	bindings := w.lab.Client.AdmissionregistrationV1().ValidatingAdmissionPolicyBindings()
	if err := bindings.Delete(t.Context(), "unstick-approvals."+botNamespace, metav1.DeleteOptions{}); err != nil {
		t.Fatal(err)
	}
	w.waitFor("the policy to lapse", func() bool { return errors.Is(requestsOf(approver).CheckVouched(t.Context()), store.ErrNotVouched) })
	w.expect(2, as(approver, "approve", incident.Name, "--undo", "--yes"), "not in force", "do not count")
	w.expect(1, doctor, "do not count", "admissionPolicy.enabled=true")
	status := w.incidents()[0].Status
	shown.Round, shown.PlanHash = status.Round, status.LastReceipt().Offer.Plan.Reversed().Hash()
	w.mustBeRefused(requestsOf(unlisted), shown, "not in force")
	w.mustHavePatchedNodes(patches+1, "after a request that nothing vouched for")
}

func ownResource(verb, resource, subresource string) authorizationv1.ResourceAttributes {
	return authorizationv1.ResourceAttributes{
		Namespace: botNamespace, Verb: verb, Group: v1alpha1.GroupVersion.Group, Resource: resource, Subresource: subresource,
	}
}

func (w *world) mustGrantNoOtherWrite(user string) {
	w.t.Helper()
	writes := []authorizationv1.ResourceAttributes{ownResource("create", "incidents", "")}
	for _, verb := range []string{"update", "patch", "delete"} {
		writes = append(writes, ownResource(verb, "incidents", ""), ownResource(verb, "approvalrequests", ""), ownResource(verb, "approvalrequests", "status"))
	}
	for _, write := range writes {
		if w.may(user, write) {
			w.t.Errorf("an approver may %s %s %s", write.Verb, write.Resource, write.Subresource)
		}
	}
}

// mustList checks each way to list the one incident, whose pod is in namespace ml.
func (w *world) mustList(kubeconfig string, incident *v1alpha1.Incident) {
	w.t.Helper()
	list := func(flags ...string) []string {
		return append([]string{"incidents", "--kubeconfig", kubeconfig}, flags...)
	}
	w.t.Log(w.expect(0, list("-n", "ml"), "SEVERITY", incident.Name, string(incident.Spec.Severity), "label-node").stdout)
	w.expect(0, list("-n", "shop"), "No open incident matches")
	w.expect(0, list("-o", "yaml"), "id: ", "cause: compute-class-missing")
	var listed struct {
		Incidents []struct {
			Severity   v1alpha1.Severity
			Namespaces []string
		}
	}
	said := w.expect(0, list("-o", "json")).stdout
	if err := json.Unmarshal([]byte(said), &listed); err != nil || len(listed.Incidents) != 1 ||
		listed.Incidents[0].Severity == "" || !slices.Equal(listed.Incidents[0].Namespaces, []string{"ml"}) {
		w.t.Errorf("the list is %s (%v)", said, err)
	}
	table := w.kubectl("get", "incidents", "-n", botNamespace, "--kubeconfig", kubeconfig)
	w.mustSay(strings.Join(strings.Fields(table), " "), "CLUSTER NAMESPACES CAUSE", "lab ml compute-class-missing")
}

// mustBeRefused makes a request as unstick approve never would, and returns it with the bot's answer.
func (w *world) mustBeRefused(requests *store.Requests, approval v1alpha1.RequestedApproval, reason string) *v1alpha1.ApprovalRequest {
	w.t.Helper()
	request := must(requests.Create(w.t.Context(), approval))(w.t)
	w.waitFor("the bot's answer", func() bool {
		request = must(requests.Get(w.t.Context(), request.Name))(w.t)
		return request.Status.Answer != ""
	})
	if got := request.Status; got.Answer != v1alpha1.RequestRefused || !strings.Contains(got.Reason, reason) {
		w.t.Errorf("the bot answered %+v, want a refusal that says %q", got, reason)
	}
	return request
}
