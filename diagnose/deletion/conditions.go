package deletion

import (
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

// Remaining is how many objects of one resource a namespace still holds.
type Remaining struct {
	// Name is as kubectl takes it, such as "pods" or "certificates.cert-manager.io".
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// conditions are what the namespace controller reported on its last try. Nothing else shows the objects that Unstick does not read.
type conditions struct {
	// discovery, refusal and left are its messages, or empty where that step went well.
	discovery, refusal string
	left               []string
	// groups are the API groups that do not answer, as "metrics.k8s.io/v1beta1".
	groups     []string
	resources  []Remaining
	finalizers []string
}

func readConditions(reported []corev1.NamespaceCondition) (c conditions) {
	for _, condition := range reported {
		if condition.Status != corev1.ConditionTrue {
			continue
		}
		switch said := condition.Message; condition.Type {
		case corev1.NamespaceDeletionDiscoveryFailure:
			c.discovery, c.groups = said, failingGroups(said)
		case corev1.NamespaceDeletionContentFailure:
			// This error only repeats that some content has finalizers.
			if errors := strings.Count(said, "unexpected items still remain"); !strings.Contains(said, ", "+strconv.Itoa(errors)+" remaining: ") {
				c.refusal = said
			}
		case corev1.NamespaceContentRemaining:
			c.left, c.resources = append(c.left, said), parseCounts(said, "has", validation.IsDNS1123Subdomain)
		case corev1.NamespaceFinalizersRemaining:
			c.left = append(c.left, said)
			for _, finalizer := range parseCounts(said, "in", validation.IsQualifiedName) {
				c.finalizers = append(c.finalizers, finalizer.Name)
			}
		}
	}
	return c
}

// parseCounts reads a list such as "Some resources are remaining: pods. has 2 resource instances, …".
func parseCounts(said, verb string, faultsOf func(string) []string) (list []Remaining) {
	words := strings.Fields(said)
	for i := 1; i+2 < len(words); i++ {
		count, err := strconv.ParseUint(words[i+1], 10, 31)
		name := strings.TrimSuffix(words[i-1], ".")
		if words[i] == verb && words[i+2] == "resource" && err == nil && len(faultsOf(name)) == 0 {
			list = append(list, Remaining{name, int(count)})
		}
	}
	return list
}

// failingGroups reads "… the complete list of server APIs: metrics.k8s.io/v1beta1: the server is currently unable …, …".
func failingGroups(said string) (groups []string) {
	_, list, _ := strings.Cut(said, "server APIs: ")
	for entry := range strings.SplitSeq(list, ", ") {
		groupVersion, _, _ := strings.Cut(entry, ": ")
		group, version, _ := strings.Cut(groupVersion, "/")
		if len(validation.IsDNS1123Subdomain(group))+len(validation.IsDNS1035Label(version)) == 0 {
			groups = append(groups, groupVersion)
		}
	}
	return groups
}
