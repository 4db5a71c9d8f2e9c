package message

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const failedCall = `Internal error occurred: failed calling webhook "a.example.com": failed to call webhook: Post "https://hook.policy.svc:8443/v?timeout=10s": `

var callErrors = map[string]CallFault{
	`service "hook" not found`:                      ServiceMissing,
	`no service port 8443 found for service "hook"`: PortMissing,
	`no endpoints available for service "hook"`:     NoEndpoints,
	`tls: failed to verify certificate: x509: certificate has expired or is not yet valid: current time 2026-06-01T11:00:00Z is after`: CertificateExpired,
	`x509: certificate is valid for other.policy.svc, not hook.policy.svc`:                                                             CertificateMisnamed,
	`x509: certificate signed by unknown authority`:                                                                                    CertificateUntrusted,
	`context deadline exceeded`: TimedOut,
	`net/http: request canceled while waiting for connection (Client.Timeout exceeded while awaiting headers)`: TimedOut,
	`dial tcp 10.0.0.9:8443: connect: connection refused`:                                                      ConnectionRefused,
	`EOF`:                    ConnectionRefused,
	`Address is not allowed`: AddressNotAllowed,
	`No agent available`:     NoTunnel,
	`the server could not find the requested resource`: BadAnswer,
}

func TestAFailedCallNamesItsWebhookServiceAndFault(t *testing.T) {
	for said, fault := range callErrors {
		got, _ := ParseWebhookFailure(failedCall + said)
		if diff := cmp.Diff(WebhookFailure{Webhook: "a.example.com", Namespace: "policy", Service: "hook", Port: 8443, Fault: fault}, got); diff != "" {
			t.Errorf("%s:\n%s", said, diff)
		}
	}
}

const (
	byGatekeeper = `admission webhook "validation.gatekeeper.sh" denied the request: `
	byKyverno    = `admission webhook "validate.kyverno.svc-fail" denied the request: `
)

var denials = map[string]PolicyDenial{
	byGatekeeper + "[need-limits] container <web> has no limit\n[allowed-repos] allowed are [trusted] only": {
		Engine: Gatekeeper, Policies: []string{"allowed-repos", "need-limits"},
	},
	byGatekeeper + "[denied by need-owner] label owner": {Engine: Gatekeeper, Policies: []string{"need-owner"}},
	byKyverno + "\n\nresource Pod/shop/web-1 was blocked due to the following policies \n\nrequire-team:\n  check: 'validation error: no team. rule check failed\n" +
		"    at path /metadata/labels/team/'\nno-latest:\n  tag: 'mutable tag'\n": {
		Engine: Kyverno, Policies: []string{"no-latest", "require-team"}, Rules: []string{"check", "tag"},
		Paths: []string{"/metadata/labels/team/"},
	},
	byKyverno + "  resource Pod/shop/ was blocked due to the following policies   verify-images:   signed: no signatures found": {
		Engine: Kyverno, Policies: []string{"verify-images"},
	},
	`admission webhook "warden-validating.common-webhooks.networking.gke.io" denied the request: GKE Warden rejected the request.` +
		"\n" + `Violations details: {"[denied by autogke-disallow-privilege]":["container web is privileged"]}`: {
		Engine: Warden, Policies: []string{"autogke-disallow-privilege"},
	},
	`pods "web-" is forbidden: ValidatingAdmissionPolicy 'repos' with binding 'repos-prod' denied request: no`: {
		Engine: AdmissionPolicy, Policies: []string{"repos"}, Binding: "repos-prod",
	},
	`pods "web-" is forbidden: unable to validate against any security context constraint: [provider "anyuid": Forbidden]`: {Engine: ContextConstraints},
	`admission webhook "a.example.com" denied the request without explanation`:                                             {Engine: OtherWebhook},
}

func TestADenialNamesItsEngineAndPolicies(t *testing.T) {
	for said, want := range denials {
		got, _ := ParsePolicyDenial(said)
		mustQuote(t, said, got.Webhook)
		got.Webhook = ""
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s:\n%s", said, diff)
		}
	}
}

func FuzzRefusals(f *testing.F) {
	seed(f)
	for said := range denials {
		f.Add(said)
	}
	for said := range callErrors {
		f.Add(failedCall + said)
	}
	f.Add(`violates PodSecurity "baseline:v1.30": hostPath volumes (volumes "a", "b"), privileged (container "c" must not)`)
	f.Fuzz(func(t *testing.T, text string) {
		failure, failed := ParseWebhookFailure(text)
		mustQuote(t, text, failure.Webhook, failure.Converts, failure.Namespace, failure.Service)
		if failed && !MentionsFailedWebhook(text) {
			t.Error("the quick test misses a failure")
		}
		denial, _ := ParsePolicyDenial(text)
		mustQuote(t, text, slices.Concat(denial.Policies, denial.Rules, denial.Paths, []string{denial.Webhook, denial.Binding})...)
		if denial.Engine == AdmissionPolicy && len(denial.Policies) != 1 {
			t.Errorf("the policies are %q", denial.Policies)
		}
		refusal, _ := ParseSecurityRefusal(text)
		for _, violation := range refusal.Violations {
			mustQuote(t, text, slices.Concat(violation.Parts(), violation.Capabilities(), []string{violation.Reason, violation.Detail})...)
		}
		mustQuote(t, text, MissingServiceAccount(text), MissingPriorityClass(text), MissingRuntimeClass(text),
			OutsideLimitRange(text), RequestAboveLimit(text), RefusedResource(text), WhyForbidden(text))
		field, problem := InvalidField(text)
		mustQuote(t, text, field, problem)
	})
}
