package state

import (
	"maps"
	"slices"
	"strings"
)

// Tags on an Auto Scaling group that say whose it is and what its nodes look like.
const (
	AWSClusterTagPrefix    = "kubernetes.io/cluster/"
	AWSAutoscalerTagPrefix = "k8s.io/cluster-autoscaler/"

	awsManagedClusterTag = "eks:cluster-name"
	awsNodeGroupTag      = "eks:nodegroup-name"
	awsTemplatePrefix    = AWSAutoscalerTagPrefix + "node-template/"
)

// AWSGroup is an EC2 Auto Scaling group.
type AWSGroup struct {
	Name              string
	ARN               string
	Min, Max, Desired int32
	Zones             []string
	Subnets           []string
	Instances         []AWSInstance
	// InstanceTypes are those that a mixed instances policy lists. See KnownInstanceTypes.
	InstanceTypes  []string
	LaunchTemplate AWSLaunchTemplate
	// Spot is set where a mixed instances policy launches only Spot instances above its base.
	Spot bool
	// Tags holds only the tags that Kubernetes tools set. Others are free text and may be secret.
	Tags            map[string]string
	HasWarmPool     bool
	LaunchSuspended bool
	// RetainsAbandoned means that an abandoned termination leaves the instance running.
	RetainsAbandoned bool
	Owner            OwnerMark
}

// AWSLaunchTemplate names one version of a launch template. It is zero when a group has none.
type AWSLaunchTemplate struct {
	ID      string
	Version string
}

// Region is the region in the group's ARN, or empty.
func (g AWSGroup) Region() string {
	const regionField = 3
	fields := strings.Split(g.ARN, ":")
	if len(fields) <= regionField {
		return ""
	}
	return fields[regionField]
}

// Clusters lists the clusters that the tags give the group to. EKS's own tag overrules the others.
func (g AWSGroup) Clusters() []string {
	if cluster := g.Tags[awsManagedClusterTag]; cluster != "" {
		return []string{cluster}
	}
	clusters := slices.Collect(maps.Keys(g.tagsUnder(AWSClusterTagPrefix)))
	if len(clusters) == 0 {
		for name := range g.tagsUnder(AWSAutoscalerTagPrefix) {
			if name != "enabled" && !strings.Contains(name, "/") {
				clusters = append(clusters, name)
			}
		}
	}
	slices.Sort(clusters)
	return clusters
}

// BelongsTo reports whether the tags give the group to the cluster.
func (g AWSGroup) BelongsTo(cluster string) bool {
	return slices.Contains(g.Clusters(), cluster)
}

// NodeGroup is the EKS managed node group that owns the group, or empty for a plain group.
func (g AWSGroup) NodeGroup() string {
	return g.Tags[awsNodeGroupTag]
}

// TemplateLabels are the labels that Cluster Autoscaler is told to expect on a new node.
func (g AWSGroup) TemplateLabels() map[string]string {
	return g.tagsUnder(awsTemplatePrefix + "label/")
}

// TemplateResources are the quantities that Cluster Autoscaler is told to expect on a new node.
func (g AWSGroup) TemplateResources() map[string]string {
	return g.tagsUnder(awsTemplatePrefix + "resources/")
}

// TemplateTaints are the taints that Cluster Autoscaler is told to expect on a new node, by key.
// Like the autoscaler, it skips a tag whose value is not "value:Effect".
func (g AWSGroup) TemplateTaints() []Taint {
	var taints []Taint
	tags := g.tagsUnder(awsTemplatePrefix + "taint/")
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		value, effect, _ := strings.Cut(tags[key], ":")
		if effect == "NoSchedule" || effect == "PreferNoSchedule" || effect == "NoExecute" {
			taints = append(taints, Taint{Key: key, Value: value, Effect: effect})
		}
	}
	return taints
}

// KnownInstanceTypes are the types that the group lists or, failing that, runs.
// An empty group that takes its type from a launch template has none.
func (g AWSGroup) KnownInstanceTypes() []string {
	if len(g.InstanceTypes) > 0 {
		return g.InstanceTypes
	}
	var names []string
	for _, instance := range g.Instances {
		if instance.Type != "" && !slices.Contains(names, instance.Type) {
			names = append(names, instance.Type)
		}
	}
	return names
}

// Instance finds one of the group's instances.
func (g AWSGroup) Instance(id string) (AWSInstance, bool) {
	for _, instance := range g.Instances {
		if instance.ID == id {
			return instance, true
		}
	}
	return AWSInstance{}, false
}

func (g AWSGroup) tagsUnder(prefix string) map[string]string {
	tags := map[string]string{}
	for key, value := range g.Tags {
		if name, found := strings.CutPrefix(key, prefix); found && name != "" {
			tags[name] = value
		}
	}
	return tags
}

// AWSNodeGroup is an EKS managed node group.
type AWSNodeGroup struct {
	Name         string
	Max, Desired int32
	// InstanceTypes is empty when the node group's own launch template sets the type.
	InstanceTypes []string
	Labels        map[string]string
	Taints        []Taint
	// Owner is from the node group's own tags, which its Auto Scaling group does not get.
	Owner OwnerMark
}

// AWSNodeGroupUpdate is a change that EKS accepted and carries out in the background.
type AWSNodeGroupUpdate struct {
	Done bool
	// Failure says why a finished update did not succeed, and is otherwise empty.
	Failure string
}

// AWSSubnet is a subnet and its room for new addresses.
type AWSSubnet struct {
	ID            string
	Zone          string
	CIDR          string
	FreeAddresses int32
}
