package message

import (
	"cmp"
	"strings"
)

var (
	namedVolume      = compile(`[vV]olume "([^"]+)"`)
	mountSummary     = compile(`(?i)^(?:\(combined from similar events\): )?(?:Unable to (?:attach or )?mount volumes|timeout expired waiting for volumes)`)
	unmountedVolumes = compile(`unmounted volumes=\[([^\]]*)\]`)
	specName         = compile(`\(spec\.Name: "([^"]+)"\)`)
	attachError      = compile(`^(?:AttachVolume\.Attach failed|Failed to attach volume|Multi-Attach error)`)
	driverObject     = compile(`(?i)\b(secretproviderclass|secret)\S* "([a-z0-9.-]+)" not found`)
	missingPVC       = compile(`persistentvolumeclaims? "([^"]+)" not found`)
)

// VolumeName returns the PersistentVolume, or the volume of a pod, that an attach or mount error is about, or "".
func VolumeName(text string) string { return cmp.Or(group(specName, text), group(namedVolume, text)) }

// IsAttachError recognises what older releases report as FailedMount, and newer ones as FailedAttachVolume.
func IsAttachError(text string) bool { return attachError.MatchString(text) }

// MissingDriverObject returns the Secret or SecretProviderClass that a storage driver says it cannot find.
func MissingDriverObject(text string) (kind, name string) {
	match := driverObject.FindStringSubmatch(text)
	switch {
	case match == nil:
		return "", ""
	case strings.EqualFold(match[1], "secret"):
		return "Secret", match[2]
	}
	return "SecretProviderClass", match[2]
}

// IsMountSummary recognises the kubelet's "unable to attach or mount", which follows every other volume error and gives no reason.
func IsMountSummary(text string) bool { return mountSummary.MatchString(text) }

// Unmounted returns the pod's volumes that a mount summary lists as not mounted.
func Unmounted(text string) []string { return strings.Fields(group(unmountedVolumes, text)) }

// MissingPVC returns the PVC that the kubelet says does not exist, or "".
func MissingPVC(text string) string { return group(missingPVC, text) }

// MissingConfig is a ConfigMap or Secret, or a key of one, that the kubelet could not find.
type MissingConfig struct {
	// Kind is "ConfigMap" or "Secret".
	Kind string
	// Name is "" for a key that a volume lacks, where the kubelet does not say. Older releases leave out the key too.
	Name string
	Key  string
}

var (
	missingObject    = compile(`(?i)\b(configmap|secret)s? "([^"]+)" not found`)
	missingEnvKey    = compile(`(?i)couldn't find key (\S+) in (configmap|secret) [^/\s]+/([a-z0-9.-]*[a-z0-9])`)
	missingVolumeKey = compile(`references non-existent (config|secret) key(?:: ([\w.-]+))?`)
)

// ParseMissingConfig returns all that a FailedMount event or a container's waiting message says is missing.
func ParseMissingConfig(text string) []MissingConfig {
	var missing []MissingConfig
	for _, match := range missingObject.compiled().FindAllStringSubmatch(text, -1) {
		missing = append(missing, MissingConfig{Kind: configKind(match[1]), Name: match[2]})
	}
	for _, match := range missingEnvKey.compiled().FindAllStringSubmatch(text, -1) {
		missing = append(missing, MissingConfig{Kind: configKind(match[2]), Name: match[3], Key: match[1]})
	}
	for _, match := range missingVolumeKey.compiled().FindAllStringSubmatch(text, -1) {
		missing = append(missing, MissingConfig{Kind: configKind(match[1]), Key: match[2]})
	}
	return missing
}

func configKind(word string) string {
	if strings.EqualFold(word, "secret") {
		return "Secret"
	}
	return "ConfigMap"
}

// PullFault is why an image could not be pulled.
type PullFault string

// The reasons.
const (
	// PullUnexplained is a bare back-off, which repeats long after the error that began it.
	PullUnexplained PullFault = "unexplained"
	PullOther       PullFault = "other"
	PullNotFound    PullFault = "not-found"
	PullDenied      PullFault = "denied"
	// PullMissingOrPrivate is the answer of a registry that will not say which.
	PullMissingOrPrivate PullFault = "missing-or-private"
	PullRateLimited      PullFault = "rate-limited"
	// PullQueued is the kubelet's own limit on pulls per second.
	PullQueued        PullFault = "queued"
	PullUnreachable   PullFault = "unreachable"
	PullTLS           PullFault = "tls"
	PullPlainHTTP     PullFault = "plain-http"
	PullServerError   PullFault = "server-error"
	PullWrongPlatform PullFault = "wrong-platform"
	PullDiskFull      PullFault = "disk-full"
	PullInvalidName   PullFault = "invalid-name"
	PullNever         PullFault = "never-pull"
	PullOldFormat     PullFault = "old-format"
	PullShortName     PullFault = "short-name"
	// PullInterrupted began and was not finished in time.
	PullInterrupted PullFault = "interrupted"
)

var pullFaults = []wording[PullFault]{
	means(PullUnexplained, `^(?:Back-off pulling image\s*|(?:Error: )?(?:ErrImagePull|ImagePullBackOff))?$`),
	means(PullQueued, `pull QPS exceeded`),
	means(PullRateLimited, `toomanyrequests|Too Many Requests|rate limit|rate exceeded`),
	means(PullWrongPlatform, `no match for platform|no matching manifest for|no image found in (?:manifest list|image index)|cannot be used on this platform`),
	means(PullDiskFull, `no space left on device`),
	means(PullOldFormat, `schema ?1 |manifest\.v1\+prettyjws|Docker Image Format v1|media type\s+is no longer supported`),
	means(PullShortName, `short.name (?:mode is enforcing|resolution enforced|.*did not resolve)`),
	means(PullMissingOrPrivate, `does not exist or may require|or it may not exist|requested access to the resource is denied|insufficient_scope`),
	// The kubelet tries each credential and then none. A "not found" to one of them outranks a refusal of another.
	means(PullNotFound, `: not found|manifest unknown|name unknown|404 Not Found|manifest for \S+ not found|code = NotFound|(?:repository|image|tag) \S+ not found|was deleted or has expired`),
	means(PullDenied, `unauthorized|forbidden|denied|no basic auth credentials|authentication required|authorization failed|failed to authorize.*status`),
	means(PullPlainHTTP, `HTTP response to HTTPS client`),
	means(PullTLS, `x509:|tls: `),
	means(PullServerError, `Internal Server Error|Service Unavailable|Bad Gateway|Gateway Time-?out`),
	means(PullInterrupted, `context canceled|unexpected EOF|failed to extract layer.*deadline exceeded`),
	means(PullUnreachable, `no such host|i/o timeout|connection refused|connection reset|network is unreachable|no route to host|`+
		`dial tcp|handshake timeout|Client\.Timeout|deadline exceeded`),
}

var quoted = compile(`"[^"\s]*"`)

// ParsePull classifies a pull error, from an event or a container's waiting message.
func ParsePull(text string) PullFault {
	// An image may be called anything, "denied" included.
	return firstMeaning(quoted.compiled().ReplaceAllString(strings.TrimSpace(text), ""), pullFaults, PullOther)
}

var unreadSecrets = compile(`image pull secrets \(([^)]*)\)`)

// UnreadPullSecrets returns the Secrets that a FailedToRetrieveImagePullSecret event names.
func UnreadPullSecrets(text string) []string {
	return strings.Fields(strings.ReplaceAll(group(unreadSecrets, text), ",", " "))
}

var (
	createFaults = []wording[Fault]{
		means(RootUser, `has runAsNonRoot and|breaks non-root policy`),
		means(SubPath, `failed to (?:prepare|create) subPath`),
		means(Slow, `failed to reserve container name`),
		slow,
	}
	sandboxFaults = []wording[Fault]{
		means(NoAddress, `failed to assign an IP address|no IP addresses available|no (?:more )?(?:IPs|free addresses|available addresses)\b|range is full|IPAM allocated only 0`),
		means(NetworkPlugin, `\bcni\b|failed to set ?up network|network for pod`),
	}
)

// Runtime is a container runtime that is down or does not answer.
const Runtime Fault = "runtime"

var nodeFaults = []wording[Fault]{
	// "container runtime network not ready" is about the plugin. PLEG is the kubelet's listing of the runtime's containers.
	means(Runtime, `container runtime (?:is down|(?:is )?not (?:ready|running|responding)|status check)|RuntimeReady=false|PLEG is not healthy`),
	means(NetworkPlugin, `NetworkReady=false|NetworkPluginNotReady|network (?:plugin is )?not ready`),
}

// NodeFault classifies the message of a Ready condition that is false.
func NodeFault(text string) Fault { return firstMeaning(text, nodeFaults, OtherFault) }

// CreateFault classifies the kubelet's reason for not creating a container.
func CreateFault(text string) Fault { return firstMeaning(text, createFaults, OtherFault) }

// SandboxFault classifies a FailedCreatePodSandBox message.
func SandboxFault(text string) Fault { return firstMeaning(text, sandboxFaults, OtherFault) }
