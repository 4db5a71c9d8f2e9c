//go:build long

package stuck

import (
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/oncall"
)

const (
	plainContainer = `containers: [{name: web, image: web}]`
	onlyTheCase    = `{matchLabels: {kubernetes.io/metadata.name: $CASE}}`
	podCreation    = `[{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]`
	byService      = `{service: {namespace: $CASE, name: hook}}`
	hookService    = `{apiVersion: v1, kind: Service, metadata: {name: hook, namespace: $CASE}, spec: {selector: {app: hook}, ports: [{port: 443}]}}`
)

// podWebhook fails closed for the pods of the case's namespace.
func podWebhook(client string) string {
	return `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: $CASE}, webhooks: [{
  name: pods.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: ` + client + `,
  namespaceSelector: ` + onlyTheCase + `, rules: ` + podCreation + `}]}`
}

// awaitRefusals waits until the API server has taken up a new webhook or policy.
func awaitRefusals(t *testing.T, c *oncall.Case) {
	t.Helper()
	lab.WaitFor(t, "pods to be refused", func() bool {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "probe"}, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "a", Image: "a"}}}}
		_, err := c.Client.CoreV1().Pods(c.Name).Create(t.Context(), pod, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		return err != nil
	})
}

// denyingWebhook serves on loopback, and returns its URL and its certificate as a caBundle.
func denyingWebhook(t *testing.T) (url, caBundle string) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		if err := json.NewDecoder(r.Body).Decode(&review); err != nil || review.Request == nil {
			t.Errorf("the webhook got no review: %v", err)
			return
		}
		allowed := strings.Contains(string(review.Request.Object.Raw), "trusted/")
		review.Response = &admissionv1.AdmissionResponse{
			UID: review.Request.UID, Allowed: allowed, Result: &metav1.Status{Message: "images must come from trusted/"},
		}
		if err := json.NewEncoder(w).Encode(review); err != nil {
			t.Error(err)
		}
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server.URL, base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
}

// No Service here ever gets a ready endpoint, so the API server calls nothing but the test's own servers.
func TestAdmission(t *testing.T) {
	l := oncall.StartLab(t, "endpointslice")
	open := func(t *testing.T, name string) *oncall.Case {
		c := oncall.Open(t, l, name)
		c.Later, c.Patience = 5*time.Minute, time.Minute
		return c
	}
	enforce := func(c *oncall.Case, level string) {
		c.Create(`{apiVersion: v1, kind: Namespace, metadata: {name: $CASE, labels: {pod-security.kubernetes.io/enforce: ` + level + `}}}`)
	}

	// It breaks discovery for everyone, so it runs before the others.
	t.Run("an APIService left behind", func(t *testing.T) {
		c := open(t, "scanner")
		c.Create(`{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.$CASE.example.com},
  spec: {group: $CASE.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 1, service: {namespace: $CASE, name: storage}}}`)
		finding := c.Await("stuck apiservice-down", "does not exist")
		c.Record("lab-apiservice-left-behind")
		c.Follow(finding, "delete apiservice")
		c.Await("nothing")
	})

	t.Run("the restricted level", func(t *testing.T) {
		t.Parallel()
		c := open(t, "strict")
		enforce(c, "restricted")
		awaitRefusals(t, c)
		c.Create(deployment("2", `initContainers: [{name: migrate, image: web}], `+plainContainer))
		finding := c.Await("stuck admission-denied", "restricted", "runAsNonRoot")
		c.Record("lab-pod-security-restricted")
		c.Follow(finding, "patch deployment")
		c.AwaitHealthy("deploy/web")
	})

	t.Run("a pod that needs the host", func(t *testing.T) {
		t.Parallel()
		c := open(t, "agents")
		enforce(c, "restricted")
		awaitRefusals(t, c)
		c.Create(deployment("1", `hostPID: true, volumes: [{name: root, hostPath: {path: /}}], `+plainContainer))
		finding := c.Await("stuck admission-denied", "hostPID")
		c.Record("lab-pod-security-host-access")
		c.Follow(finding, "enforce=privileged")
		c.AwaitHealthy("deploy/web")
	})

	for name, test := range map[string]struct{ first, spec, summary, command, scenario string }{
		"account": {spec: "serviceAccountName: billing", summary: "ServiceAccount", command: "create serviceaccount", scenario: "service-account-missing"},
		"urgent":  {spec: "priorityClassName: urgent", summary: "PriorityClass", command: "create priorityclass", scenario: "priority-class-missing"},
		"gvisor": {
			first: `{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: gvisor}, handler: runsc}`,
			spec:  "runtimeClassName: gvisr", summary: "Did you mean gvisor?", command: "patch deployment", scenario: "runtime-class-mistyped",
		},
	} {
		t.Run(test.scenario, func(t *testing.T) {
			t.Parallel()
			c := open(t, name)
			c.Create(deployment("1", test.spec+", "+plainContainer) + test.first)
			finding := c.Await("stuck admission-denied", test.summary)
			c.Record("lab-" + test.scenario)
			c.Follow(finding, test.command)
			c.AwaitHealthy("deploy/web")
		})
	}

	t.Run("a LimitRange whose default is below the request", func(t *testing.T) {
		t.Parallel()
		c := open(t, "ranged")
		c.Create(`{apiVersion: v1, kind: LimitRange, metadata: {name: defaults, namespace: $CASE}, spec: {limits: [{type: Container, default: {cpu: 500m}}]}}
---
` + deployment("1", `containers: [{name: web, image: web, resources: {requests: {cpu: 700m}}}]`))
		finding := c.Await("stuck admission-denied", "700m", "500m")
		c.Record("lab-limit-range-default-below-request")
		c.Edit(finding, `s/cpu: 700m/cpu: 400m/`)
		c.AwaitHealthy("deploy/web")
	})

	t.Run("a ValidatingAdmissionPolicy", func(t *testing.T) {
		t.Parallel()
		c := open(t, "registries")
		c.Create(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: $CASE}, spec: {
  matchConstraints: {resourceRules: ` + podCreation + `},
  validations: [{expression: "object.spec.containers.all(c, c.image.startsWith('trusted/'))", message: images must come from trusted/}]}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: $CASE}, spec: {
  policyName: $CASE, validationActions: [Deny], matchResources: {namespaceSelector: ` + onlyTheCase + `}}}`)
		awaitRefusals(t, c)
		c.Create(deployment("1", plainContainer))
		finding := c.Await("stuck admission-denied", "ValidatingAdmissionPolicy registries")
		c.Record("lab-admission-policy-denies")
		if policy := c.Follow(finding, "validatingadmissionpolicy/"); !strings.Contains(policy, "startsWith") {
			t.Errorf("the command does not show the policy:\n%s", policy)
		}
		c.Edit(finding, `s,image: web,image: trusted/web,`)
		c.AwaitHealthy("deploy/web")
	})

	t.Run("a webhook that denies", func(t *testing.T) {
		t.Parallel()
		c := open(t, "denied")
		url, caBundle := denyingWebhook(t)
		c.Create(podWebhook(`{url: "` + url + `", caBundle: ` + caBundle + `}`))
		awaitRefusals(t, c)
		c.Create(deployment("1", plainContainer))
		c.Edit(c.Await("stuck admission-denied", "pods.example.com"), `s,image: web,image: trusted/web,`)
		c.AwaitHealthy("deploy/web")
	})

	t.Run("a webhook whose certificate is not trusted", func(t *testing.T) {
		t.Parallel()
		c := open(t, "untrusted")
		url, _ := denyingWebhook(t)
		c.Create(podWebhook(`{url: "` + url + `"}`))
		awaitRefusals(t, c)
		c.Create(deployment("1", plainContainer))
		finding := c.Await("stuck webhook-down", "caBundle")
		c.Record("lab-webhook-certificate-untrusted")
		c.Follow(finding, "failurePolicy")
		c.AwaitHealthy("deploy/web")
	})

	t.Run("a webhook left behind", func(t *testing.T) {
		t.Parallel()
		c := open(t, "uninstalled")
		c.Create(podWebhook(byService))
		alone := c.Await("stuck webhook-down", "does not exist")
		awaitRefusals(t, c)
		c.Create(deployment("1", plainContainer) + strings.ReplaceAll(deployment("2", plainContainer), "web", "api"))
		lab.WaitFor(t, "one finding for both Deployments", func() bool {
			findings := c.Findings()
			return len(findings) == 1 && len(findings[0].Affected) == 2 && findings[0].ID == alone.ID
		})
		c.Record("lab-webhook-left-behind")
		c.Follow(alone, "delete validatingwebhookconfiguration")
		c.AwaitHealthy("deploy/web")
	})

	t.Run("a webhook that refuses its own pods", func(t *testing.T) {
		t.Parallel()
		c := open(t, "circle")
		c.Create(podWebhook(byService) + "\n---\n" + hookService)
		awaitRefusals(t, c)
		c.Create(deployment("1", plainContainer) + `{apiVersion: apps/v1, kind: Deployment, metadata: {name: hook, namespace: $CASE}, spec: {
  selector: {matchLabels: {app: hook}}, template: {metadata: {labels: {app: hook}, annotations: {lab/kubelet: untouched}}, spec: {` + plainContainer + `}}}}`)
		finding := c.Await("stuck webhook-down", "the pods that it needs")
		c.Record("lab-webhook-refuses-its-own-pods")
		c.Follow(finding, "failurePolicy")
		lab.WaitFor(t, "the pods of both Deployments", func() bool {
			pods, err := c.Client.CoreV1().Pods(c.Name).List(t.Context(), metav1.ListOptions{})
			return err == nil && len(pods.Items) == 2
		})
	})

	t.Run("a quota on ReplicaSets", func(t *testing.T) {
		t.Parallel()
		c := open(t, "counted")
		c.Create(`{apiVersion: v1, kind: ResourceQuota, metadata: {name: objects, namespace: $CASE}, spec: {hard: {count/replicasets.apps: 0}},
  status: {hard: {count/replicasets.apps: 0}, used: {count/replicasets.apps: 0}}}
---
` + deployment("1", plainContainer))
		finding := c.Await("stuck namespace-quota", "cannot create a ReplicaSet")
		c.Record("lab-quota-of-replicasets")
		c.Follow(finding, "patch resourcequota")
		c.AwaitHealthy("deploy/web")
	})

	t.Run("a schedulerName that nothing serves", func(t *testing.T) {
		t.Parallel()
		c := open(t, "unserved")
		c.Create(deployment("2", "schedulerName: batch, "+plainContainer))
		finding := c.Await("stuck scheduler-down", "batch")
		c.Record("lab-scheduler-name-unserved", oncall.Node)
		c.Edit(finding, `/schedulerName/d`)
		c.AwaitHealthy("deploy/web")
	})
}
