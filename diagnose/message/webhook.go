package message

import (
	"strconv"
	"strings"
)

// CallFault is why the API server gets no answer from a webhook or an aggregated API.
type CallFault string

// The faults. They appear in findings as they are spelled here.
const (
	ServiceMissing       CallFault = "service-missing"
	PortMissing          CallFault = "port-missing"
	NoEndpoints          CallFault = "no-ready-endpoints"
	CertificateExpired   CallFault = "certificate-expired"
	CertificateUntrusted CallFault = "certificate-untrusted"
	CertificateMisnamed  CallFault = "certificate-for-another-name"
	TimedOut             CallFault = "timeout"
	ConnectionRefused    CallFault = "connection-refused"
	AddressNotAllowed    CallFault = "address-not-allowed"
	NoTunnel             CallFault = "no-tunnel"
	BadAnswer            CallFault = "bad-answer"
)

var callFaults = []wording[CallFault]{
	means(ServiceMissing, `service \\?"[^"]*" not found`),
	means(PortMissing, `no service port \S+ found`),
	means(NoEndpoints, `no endpoints available`),
	means(CertificateExpired, `certificate has expired or is not yet valid`),
	means(CertificateMisnamed, `certificate is valid for|certificate is not valid for any names|legacy Common Name`),
	means(CertificateUntrusted, `x509: |unable to load root certificates`),
	means(AddressNotAllowed, `Address is not allowed`),
	means(NoTunnel, `No agent available|No SSH tunnels`),
	means(TimedOut, `deadline exceeded|i/o timeout|Client\.Timeout|handshake timeout|timed out|no route to host|no such host|is unreachable`),
	means(ConnectionRefused, `connection refused|connection reset|: EOF`),
}

// ParseCallFault classifies the error of a call that is known to have failed.
func ParseCallFault(text string) CallFault { return firstMeaning(text, callFaults, BadAnswer) }

// WebhookFailure is the API server's report that it could not call a webhook.
type WebhookFailure struct {
	// Webhook names an admission webhook. For a conversion webhook, Converts holds the kind instead.
	Webhook, Converts string
	// Namespace, Service and Port are set where the message shows the address of a Service.
	Namespace, Service string
	Port               int32
	Fault              CallFault
}

var (
	failedWebhook    = compile(`failed calling (?:admission )?webhook \\*"([\w.-]+)\\*"`)
	failedConversion = compile(`conversion webhook for \S+, Kind=(\w+) failed`)
	serviceAddress   = compile(`https://([a-z0-9-]+)\.([a-z0-9-]+)\.svc(?::(\d{1,5}))?[/?]`)
)

// MentionsFailedWebhook is a quick test for the messages that ParseWebhookFailure may accept.
func MentionsFailedWebhook(text string) bool {
	return strings.Contains(text, "failed calling ") || strings.Contains(text, "conversion webhook for ")
}

// ParseWebhookFailure reads an error that the API server gave to a write.
func ParseWebhookFailure(text string) (WebhookFailure, bool) {
	failure := WebhookFailure{Webhook: group(failedWebhook, text)}
	if failure.Webhook == "" {
		if failure.Converts = group(failedConversion, text); failure.Converts == "" {
			return WebhookFailure{}, false
		}
	}
	if match := serviceAddress.FindStringSubmatch(text); match != nil {
		port, _ := strconv.ParseInt(match[3], 10, 32) // With no port it is 0, which stands for 443.
		failure.Service, failure.Namespace, failure.Port = match[1], match[2], int32(port)
	}
	failure.Fault = ParseCallFault(text)
	return failure, true
}
