package message

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// QuotaRefusal is the API server's refusal of an object because of a ResourceQuota.
type QuotaRefusal struct {
	// Quota is "" where the object is refused for the lack of one.
	Quota string
	// Requested, Used and Limited hold the resources that would pass their limit.
	Requested, Used, Limited corev1.ResourceList
	// Unstated holds the resources that containers must state and do not.
	Unstated []Unstated
	// Uncounted is set where the quota's controller has yet to work out what is used.
	Uncounted bool
	// LimitedScopes and LimitedResources are what the API server admits only under a quota, as its limitedResources say.
	LimitedScopes    []corev1.ScopedResourceSelectorRequirement
	LimitedResources []corev1.ResourceName
}

// Unstated is a resource and, from Kubernetes 1.24 or so, the containers that omit it.
type Unstated struct {
	Resource   corev1.ResourceName
	Containers []string
}

var (
	exceededQuota    = compile(`exceeded quota: ([a-z0-9.-]+)(?:, requested: (\S+), used: (\S+), limited: (\S+))?`)
	failedQuota      = compile(`failed quota: ([a-z0-9.-]+): must specify (.*)`)
	uncountedQuota   = compile(`status unknown for quota: ([a-z0-9.-]+)`)
	limitedScopes    = compile(`insufficient quota to match these scopes: (.*)`)
	printedScope     = compile(`\{([A-Za-z]{1,40}) (In|NotIn|Exists|DoesNotExist) \[([a-z0-9. -]*)\]`)
	limitedResources = compile(`insufficient quota to consume: ([\w./,-]+)`)
	refusedPVC       = compile(`persistentvolumeclaims \\?"([a-z0-9.-]+)\\?" is forbidden: `)
	refusedResource  = compile(`([a-z][a-z0-9.]*) \\*["'][\w.:-]*\\*["'] is forbidden: `)
	passingRefusal   = compile(`the object has been modified|already exists|because it is being terminated`)
)

// ParseQuotaRefusal reads a FailedCreate event or a ReplicaFailure condition.
func ParseQuotaRefusal(text string) (QuotaRefusal, bool) {
	if match := exceededQuota.FindStringSubmatch(text); match != nil {
		return QuotaRefusal{Quota: match[1], Requested: resourceList(match[2]), Used: resourceList(match[3]), Limited: resourceList(match[4])}, true
	}
	if quota := group(uncountedQuota, text); quota != "" {
		return QuotaRefusal{Quota: quota, Uncounted: true}, true
	}
	match := failedQuota.FindStringSubmatch(text)
	if match == nil {
		return parseQuotaRequired(text)
	}
	refusal := QuotaRefusal{Quota: match[1]}
	for entry := range strings.SplitSeq(match[2], "; ") {
		resources, containers, _ := strings.Cut(entry, " for: ")
		for _, name := range commaList(resources) {
			refusal.Unstated = append(refusal.Unstated, Unstated{corev1.ResourceName(name), commaList(containers)})
		}
	}
	return refusal, true
}

func parseQuotaRequired(text string) (refusal QuotaRefusal, required bool) {
	for _, scope := range printedScope.compiled().FindAllStringSubmatch(group(limitedScopes, text), -1) {
		refusal.LimitedScopes = append(refusal.LimitedScopes, corev1.ScopedResourceSelectorRequirement{
			ScopeName: corev1.ResourceQuotaScope(scope[1]), Operator: corev1.ScopeSelectorOperator(scope[2]), Values: commaList(scope[3]),
		})
	}
	for _, name := range commaList(group(limitedResources, text)) {
		refusal.LimitedResources = append(refusal.LimitedResources, corev1.ResourceName(name))
	}
	return refusal, len(refusal.LimitedScopes)+len(refusal.LimitedResources) > 0
}

// RefusedPVC returns the PVC that the API server is said to have refused to create, or "".
func RefusedPVC(text string) string { return group(refusedPVC, text) }

// IsTransientRefusal recognises a failure to create a pod that needs no action: a write conflict, or a namespace that is being deleted.
func IsTransientRefusal(text string) bool { return passingRefusal.MatchString(text) }

func resourceList(text string) corev1.ResourceList {
	list := corev1.ResourceList{}
	for _, entry := range commaList(text) {
		name, value, _ := strings.Cut(entry, "=")
		if quantity, plain := ParseQuantity(value); plain {
			list[corev1.ResourceName(name)] = quantity
		}
	}
	return list
}

// RefusedResource returns the resource, such as "services", of which the API server refused to create one. It is "" for no such error.
func RefusedResource(text string) string { return group(refusedResource, text) }

// IsAboutReplicaSet recognises a Deployment's failure to create its ReplicaSet, as opposed to a pod.
func IsAboutReplicaSet(text string) bool {
	return strings.Contains(text, "ailed to create new replica set")
}
