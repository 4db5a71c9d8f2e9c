package admission_test

import (
	"fmt"
	"testing"

	"github.com/unstick-bot/unstick/test/scenario"
)

func refused(said string, webhooks ...string) []string {
	objects := []string{fmt.Sprintf(`{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web, namespace: shop}, spec: {template: {spec: {containers: [{name: app}]}}},
  status: {conditions: [{type: ReplicaFailure, status: "True", reason: FailedCreate, message: %q, lastTransitionTime: "2026-06-01T11:45:00Z"}]}}`, said)}
	for _, name := range webhooks {
		objects = append(objects, fmt.Sprintf(`{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: %s},
  webhooks: [{name: %[1]s.example.com, failurePolicy: Ignore, clientConfig: {url: "https://%[1]s.example.com"},
    rules: [{operations: [CREATE], apiGroups: [""], resources: [pods]}]}]}`, name))
	}
	return objects
}

func TestRefusalsThatNameNoPolicy(t *testing.T) {
	const denied, timeout = "stuck admission-denied", "Timeout: request did not complete within requested timeout - context deadline exceeded"
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"an injected volume is there twice": {
			Objects: refused(`Pod "web-a" is invalid: [spec.volumes[2].name: Duplicate value: "certs", spec.x: Required value]`, "mesh"),
			Want:    denied, Says: []string{"spec.volumes[2].name (Duplicate value)", "mesh.example.com"},
		},
		"a patch does not fit": {
			Objects: refused(`Internal error occurred: replace operation does not apply: doc is missing key: /spec/x`, "mesh"),
			Want:    denied, Says: []string{"mesh.example.com"},
		},
		"another plugin":               {Objects: refused(`pods "web-" is forbidden: pod tolerations (possibly merged) conflict`), Want: denied, Says: []string{"tolerations"}},
		"the controller lacks a right": {Objects: refused(`pods is forbidden: User "x" cannot create resource "pods"`), Want: "stuck unknown"},
		"a webhook that fails open uses up the time": {
			Objects: refused(timeout, "mesh"), Want: "stuck webhook-down", Says: []string{"mesh.example.com", "timeoutSeconds"},
		},
		"either of two may": {Objects: refused(timeout, "mesh", "audit"), Want: "stuck unknown"},
		"no webhook does":   {Objects: refused(timeout), Want: "stuck unknown"},
	})
}
