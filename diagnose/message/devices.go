package message

import "strings"

var (
	missingTemplate    = compile(`resourceclaimtemplate\S* "([^"]+)" not found`)
	missingClaim       = compile(`(?i)resourceclaim(?:\.resource\.k8s\.io)? "([^"]+)" not found|could not find ResourceClaim "(?:[^"/]+/)?([^"]+)"`)
	missingDeviceClass = compile(`device class (\S+) does not exist`)
	unregisteredDriver = compile(`DRA driver (\S+) is not registered|plugin name (\S+) not found in the list of registered DRA plugins`)
	queueShortage      = compile(`insufficient (unused )?quota for (\S+) in flavor ([^\s,]+)`)
)

// MissingClaimTemplate returns the ResourceClaimTemplate that a FailedResourceClaimCreation event calls missing, or "".
func MissingClaimTemplate(said string) string { return group(missingTemplate, said) }

// MissingResourceClaim returns the ResourceClaim that the scheduler or the kubelet calls missing, or "".
func MissingResourceClaim(said string) string { return eitherGroup(missingClaim, said) }

// MissingDeviceClass returns the DeviceClass that the scheduler calls missing, or "".
func MissingDeviceClass(said string) string { return group(missingDeviceClass, said) }

// UnregisteredDriver returns the DRA driver that a kubelet says has not registered with it, or "".
func UnregisteredDriver(said string) string { return eitherGroup(unregisteredDriver, said) }

// RefusesClaims reports whether the scheduler turned a node down for the pod's ResourceClaims.
func RefusesClaims(said string) bool {
	return strings.Contains(said, "cannot allocate all claims") || strings.Contains(said, "resourceclaim not available on the node")
}

func eitherGroup(pattern *lazyRegexp, said string) string {
	if match := pattern.FindStringSubmatch(said); match != nil {
		return match[1] + match[2]
	}
	return ""
}

// QueueShortage is Kueue's report of too little quota.
type QueueShortage struct {
	Resource, Flavor string
	// InUse is set where there is enough quota, and other Workloads hold it.
	InUse bool
}

// ParseQueueShortage reads a Workload's QuotaReserved condition. Of several flavors it takes one that is only in use, if there is one.
func ParseQueueShortage(said string) (shortage QueueShortage, found bool) {
	for _, match := range queueShortage.compiled().FindAllStringSubmatch(said, -1) {
		if inUse := match[1] != ""; !found || inUse && !shortage.InUse {
			shortage, found = QueueShortage{Resource: match[2], Flavor: match[3], InUse: inUse}, true
		}
	}
	return shortage, found
}
