package message

import (
	"slices"
	"strings"
)

// Engine is what enforces an admission policy.
type Engine string

// The engines. They appear in findings as they are spelled here.
const (
	Gatekeeper          Engine = "Gatekeeper"
	Kyverno             Engine = "Kyverno"
	AdmissionPolicy     Engine = "ValidatingAdmissionPolicy"
	Warden              Engine = "GKE Warden"
	BinaryAuthorization Engine = "Binary Authorization"
	ContextConstraints  Engine = "SecurityContextConstraints"
	PodSecurityPolicy   Engine = "PodSecurityPolicy"
	OtherWebhook        Engine = "webhook"
)

// PolicyDenial is a policy's refusal of a request.
type PolicyDenial struct {
	Engine Engine
	// Webhook is "" for an engine that is part of the API server.
	Webhook string
	// Policies are the policies or constraints that the message names, sorted.
	Policies []string
	// Binding is that of a ValidatingAdmissionPolicy.
	Binding string
	// Rules are those of Kyverno's policies that failed, and Paths the fields at which they did.
	Rules, Paths []string
}

var (
	deniedByWebhook  = compile(`(?s)admission webhook \\*"([\w.-]+)\\*" denied the request(.*)`)
	deniedByPolicy   = compile(`ValidatingAdmissionPolicy '([\w.-]+)'(?: with binding '([\w.-]+)')? denied request`)
	constraintName   = compile(`(?m)(?:^:? ?|\\n)\[(?:denied by )?([a-z0-9][a-z0-9.-]*)\] `)
	wardenConstraint = compile(`\[denied by ([a-z0-9.-]+)\]`)
	// Kyverno lists its policies as the keys of a YAML map, which some controllers put on one line.
	kyvernoPolicy    = compile(`(?m)^([a-z0-9][a-z0-9.-]*):(?:$| ')`)
	kyvernoFlattened = compile(`(?:following policies:?|resource violations?:|: Policy)(?:\s|\\n)+([a-z0-9][a-z0-9.-]*)(?::| failed)`)
	kyvernoRule      = compile(`(?m)^  ([a-z0-9][\w.-]*): `)
	kyvernoPath      = compile(`failed\s+at\s+path\s+(/[\w./~-]{1,200})`)
	noConstraint     = compile(`unable to validate against any (security context constraint|pod security policy)`)
)

// ParsePolicyDenial reads the refusal of a webhook that answered, or of a policy that the API server evaluates itself.
func ParsePolicyDenial(text string) (PolicyDenial, bool) {
	if match := deniedByPolicy.FindStringSubmatch(text); match != nil {
		return PolicyDenial{Engine: AdmissionPolicy, Policies: []string{match[1]}, Binding: match[2]}, true
	}
	switch group(noConstraint, text) {
	case "security context constraint":
		return PolicyDenial{Engine: ContextConstraints}, true
	case "pod security policy":
		return PolicyDenial{Engine: PodSecurityPolicy}, true
	}
	match := deniedByWebhook.FindStringSubmatch(text)
	if match == nil {
		return PolicyDenial{}, false
	}
	denial, reason := PolicyDenial{Engine: OtherWebhook, Webhook: match[1]}, match[2]
	switch {
	case strings.Contains(denial.Webhook, "gatekeeper"):
		denial.Engine, denial.Policies = Gatekeeper, everyGroup(constraintName, reason)
	case strings.Contains(denial.Webhook, "kyverno"):
		denial.Engine, denial.Rules, denial.Paths = Kyverno, everyGroup(kyvernoRule, reason), everyGroup(kyvernoPath, reason)
		denial.Policies = append(everyGroup(kyvernoPolicy, reason), everyGroup(kyvernoFlattened, reason)...)
	case strings.HasSuffix(denial.Webhook, ".common-webhooks.networking.gke.io"):
		denial.Engine, denial.Policies = Warden, everyGroup(wardenConstraint, reason)
	case strings.Contains(reason, "Binary Authorization"):
		denial.Engine = BinaryAuthorization
	}
	slices.Sort(denial.Policies)
	denial.Policies, denial.Paths = slices.Compact(denial.Policies), slices.Compact(denial.Paths)
	return denial, true
}

// SecurityRefusal is Pod Security admission's refusal of a pod.
type SecurityRefusal struct {
	Level, Version string
	Violations     []SecurityViolation
}

// SecurityViolation is one check that a pod fails, in the words of k8s.io/pod-security-admission.
type SecurityViolation struct{ Reason, Detail string }

var (
	violatesSecurity  = compile(`violates PodSecurity \\*"(baseline|restricted):(latest|v1\.\d{1,3})\\*": (.*)`)
	securityViolation = compile(`(?:^|, )([A-Za-z][\w !=-]*?) \(([^()]*)\)`)
	addedCapabilities = compile(`must not include ((?:"[A-Z_]+"(?:, )?)+) in securityContext`)
	violatingParts    = compile(`\b(?:container|volume)s? ((?:"[a-z0-9-]+"(?:, )?)+)`)
)

// ParseSecurityRefusal reads a FailedCreate event or a ReplicaFailure condition.
func ParseSecurityRefusal(text string) (SecurityRefusal, bool) {
	match := violatesSecurity.FindStringSubmatch(text)
	if match == nil {
		return SecurityRefusal{}, false
	}
	refusal := SecurityRefusal{Level: match[1], Version: match[2]}
	for _, violation := range securityViolation.compiled().FindAllStringSubmatch(match[3], -1) {
		refusal.Violations = append(refusal.Violations, SecurityViolation{violation[1], violation[2]})
	}
	return refusal, true
}

// Parts returns the names of the containers and volumes that the violation blames.
func (v SecurityViolation) Parts() []string { return quotedIn(violatingParts, v.Detail) }

// Capabilities returns those that the violation forbids a container to add.
func (v SecurityViolation) Capabilities() []string { return quotedIn(addedCapabilities, v.Detail) }

func quotedIn(list *lazyRegexp, text string) (names []string) {
	for _, each := range everyGroup(list, text) {
		names = append(names, commaList(strings.ReplaceAll(each, `"`, ""))...)
	}
	return names
}

var (
	missingAccount  = compile(`serviceaccounts? \\*"([a-z0-9.-]+)\\*" not found`)
	missingPriority = compile(`no PriorityClass with name ([a-z0-9.-]+) was found`)
	missingRuntime  = compile(`RuntimeClass \\*"([a-z0-9.-]+)\\*" not found`)
	outsideRange    = compile(`(?:maximum|minimum) (\S+) usage per (?:Container|Pod)|(\S+) max limit to request ratio per`)
	aboveLimit      = compile(`resources\.requests\S*: Invalid value: \S+ must be less than or equal to (\S+) limit`)
)

// MissingServiceAccount returns the ServiceAccount for the lack of which a pod was refused, or "".
func MissingServiceAccount(text string) string { return group(missingAccount, text) }

// MissingPriorityClass returns the PriorityClass for the lack of which a pod was refused, or "".
func MissingPriorityClass(text string) string { return group(missingPriority, text) }

// MissingRuntimeClass returns the RuntimeClass for the lack of which a pod was refused, or "".
func MissingRuntimeClass(text string) string { return group(missingRuntime, text) }

// OutsideLimitRange returns the resource for which a LimitRange refused a pod, or "".
func OutsideLimitRange(text string) string {
	if match := outsideRange.FindStringSubmatch(text); match != nil {
		return strings.TrimPrefix(match[1]+match[2], "[")
	}
	return ""
}

// RequestAboveLimit returns the resource of which a refused pod requests more than its limit, or "".
// A template is checked for that when it is written, so the limit was added later.
func RequestAboveLimit(text string) string { return group(aboveLimit, text) }

var (
	invalidField = compile(`Pod \\*"[^"]*" is invalid: \[?([\w.\[\]/-]{1,200}): (Invalid value|Required value|Duplicate value|Not found|Forbidden|Unsupported value|Too long)`)
	forbiddenPod = compile(`pods (?:\\*"[^"]*" )?is forbidden: (.+)`)
	unusedPatch  = compile(`operation does not apply|[jJ]son[pP]atch|Internal error occurred: (?:v1\.Pod\.|json: cannot unmarshal)`)
	slowRequest  = compile(`Timeout: request did not complete within|(?:^|: )Internal error occurred: (?:admission plugin .* failed to complete|context deadline exceeded)`)
)

// InvalidField returns the field for which a pod failed validation, and the kind of error, such as "Duplicate value". Both may be "".
func InvalidField(text string) (field, problem string) {
	if match := invalidField.FindStringSubmatch(text); match != nil {
		return match[1], match[2]
	}
	return "", ""
}

// WhyForbidden returns the words in which an admission plugin refuses a pod, or "". A lack of rights is not admission's refusal.
func WhyForbidden(text string) string {
	if why := group(forbiddenPod, text); !strings.HasPrefix(why, "User ") {
		return why
	}
	return ""
}

// IsUnusablePatch recognises the error for a mutating webhook's answer that cannot be applied. It does not name the webhook.
func IsUnusablePatch(text string) bool { return unusedPatch.MatchString(text) }

// IsRequestTimeout recognises a write that ran out of time as a whole.
func IsRequestTimeout(text string) bool { return slowRequest.MatchString(text) }
