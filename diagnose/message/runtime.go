package message

import (
	"strconv"
	"strings"
)

// How a probe fails.
const (
	ProbeStatus          Fault = "status"
	ProbeRefused         Fault = "refused"
	ProbeTimedOut        Fault = "timeout"
	ProbeDropped         Fault = "no-valid-answer"
	ProbeGotTLS          Fault = "got-tls"
	ProbeGotHTTP2        Fault = "got-http2"
	ProbeGotPlain        Fault = "got-plain"
	ProbeNoCommand       Fault = "no-command"
	ProbeNoHealthService Fault = "no-health-service"
)

// ProbeAnswer is what an Unhealthy event says. Fault is empty where it says no more than that the probe failed.
type ProbeAnswer struct {
	Fault  Fault
	Status int
}

var (
	probeStatus = compile(`statuscode: (\d{3})`)
	probeFaults = []wording[Fault]{
		// These are the first bytes of a TLS alert and of an HTTP/2 SETTINGS frame.
		means(ProbeGotTLS, `malformed HTTP response "\\x15\\x03`),
		means(ProbeGotHTTP2, `malformed HTTP response "\\x00\\x00`),
		means(ProbeGotPlain, `HTTP response to HTTPS client|does not look like a TLS handshake`),
		means(ProbeDropped, `malformed HTTP response|connection reset|EOF$`),
		means(ProbeRefused, `connection refused`),
		means(ProbeNoCommand, `executable file not found`),
		means(ProbeNoHealthService, `does not implement the grpc health protocol`),
		means(ProbeTimedOut, `deadline exceeded|Client\.Timeout|i/o timeout|timed out|did not complete within`),
	}
)

// ParseProbe classifies the message of an Unhealthy event.
func ParseProbe(text string) ProbeAnswer {
	if status, err := strconv.Atoi(group(probeStatus, text)); err == nil {
		return ProbeAnswer{ProbeStatus, status}
	}
	return ProbeAnswer{Fault: firstMeaning(text, probeFaults, "")}
}

// What in a pod's spec the runtime cannot provide.
const (
	NoHandler      Fault = "runtime-handler"
	NoRuntimeClass Fault = "runtime-class"
	NoCommand      Fault = "no-command"
	UnknownUser    Fault = "unknown-user"
	Seccomp        Fault = "seccomp"
	AppArmor       Fault = "apparmor"
	Sysctl         Fault = "sysctl"
	CPULimit       Fault = "cpu-limit"
	LongHostname   Fault = "hostname"
	UserNamespace  Fault = "user-namespace"
	// OCIRuntime is any other refusal by runc or its like.
	OCIRuntime Fault = "oci-runtime"
)

var specFaults = []wording[Fault]{
	means(NoHandler, `no runtime for "|failed to find runtime handler|RuntimeHandler "[^"]*" not supported`),
	means(NoRuntimeClass, `runtimeclass\S* "[^"]*" not found`),
	means(NoCommand, `no command specified`),
	means(UnknownUser, `no users found|unable to find user|no matching entries in passwd`),
	means(Seccomp, `seccomp (?:profile|is not supported|spec opts|filter)`),
	means(AppArmor, `apparmor(?: profile| is not| failed|_parser)`),
	means(Sysctl, `sysctl "|write sysctl|/proc/sys/`),
	means(CPULimit, `(?:cpu\.cfs_quota_us|cpu\.max)\W.*invalid argument`),
	means(LongHostname, `sethostname: invalid argument|FQDN \S+ is too long`),
	means(UserNamespace, `user namespaces? (?:is |are )?not supported|does not support user namespaces`),
	means(OCIRuntime, `OCI runtime create failed|container create failed`),
}

// SpecFault classifies a failure to create a sandbox or a container that the pod's spec may be to blame for.
func SpecFault(text string) Fault { return firstMeaning(text, specFaults, OtherFault) }

// Why the runtime cannot start a container that it has created.
const (
	CommandMissing Fault = "command-missing"
	CommandDenied  Fault = "command-denied"
	MountFailed    Fault = "mount-failed"
)

var startFaults = []wording[Fault]{
	means(MountFailed, `error mounting ".*(?:not|is) a directory`),
	means(CommandDenied, `exec: "[^"]*": (?:permission denied|is a directory)`),
	means(CommandMissing, `exec: "[^"]*": (?:executable file not found|stat .*no such file)`),
}

// StartFault classifies the message of a StartError.
func StartFault(text string) Fault { return firstMeaning(text, startFaults, OtherFault) }

// Eviction is why a kubelet evicts a pod, or turns it away with the reason Evicted.
type Eviction struct {
	// OwnLimit is set where the pod went over a limit of its own on local storage.
	OwnLimit bool
	// Resource is what the node was low on, and Condition is the pressure under which it takes no pods.
	Resource, Condition string
}

var (
	lowResource    = compile(`low on resource: \[?([a-z-]+)`)
	nodeCondition  = compile(`(?:had condition:|was low on resource:) \[(\w+Pressure)`)
	forbiddenName  = compile(`forbidden sysctl: "([\w./-]+)"`)
	overLocalLimit = compile(`ephemeral local storage usage exceeds|exceeded its local ephemeral storage limit|EmptyDir volume "[^"]*" exceeds`)
)

// ParseEviction reads an evicted pod's message.
func ParseEviction(text string) Eviction {
	return Eviction{OwnLimit: overLocalLimit.MatchString(text), Resource: group(lowResource, text), Condition: group(nodeCondition, text)}
}

// ForbiddenSysctl returns the sysctl that the kubelet does not allow, or "".
func ForbiddenSysctl(text string) string { return group(forbiddenName, text) }

// IsRejection recognises the message of a pod that the kubelet did not admit, whatever the reason.
func IsRejection(text string) bool { return strings.HasPrefix(text, "Pod was rejected: ") }

// IsDeviceFailure reports whether an UnexpectedAdmissionError comes from the kubelet's device manager.
func IsDeviceFailure(text string) bool { return strings.Contains(strings.ToLower(text), "device") }
