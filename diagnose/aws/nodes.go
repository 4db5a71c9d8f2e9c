package aws

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/custom"
)

// NewNode is what a pool or group would launch.
type NewNode struct {
	Type  string
	VCPUs int64
	// Models are the node as it would join, less its DaemonSets, in each zone that it could be in.
	Models []*corev1.Node
}

// Takes reports whether a new node would take the pod.
func (n NewNode) Takes(info *fit.PodInfo) bool {
	return slices.ContainsFunc(n.Models, func(model *corev1.Node) bool { return info.Obstacles(model) == 0 })
}

// ModelsFor returns the models, those first that suit the first of the pods best.
func (n NewNode) ModelsFor(facts *diagnose.Facts, pods []*state.Pod) []*corev1.Node {
	if len(pods) == 0 {
		return n.Models
	}
	return BestFirst(n.Models, scheduling.PodInfoOf(facts, pods[0]))
}

// BestFirst sorts the nodes by how few obstacles they have for the pod.
func BestFirst(models []*corev1.Node, info *fit.PodInfo) []*corev1.Node {
	return slices.SortedStableFunc(slices.Values(models), func(a, b *corev1.Node) int {
		return info.Obstacles(a).Count() - info.Obstacles(b).Count()
	})
}

func newNodeLike(facts *diagnose.Facts, members []*corev1.Node) NewNode {
	return NewNode{scheduling.MachineTypeOf(members[0]), members[0].Status.Capacity.Cpu().Value(), scheduling.NextNodesLike(facts, members)}
}

// newNodeOfEmpty models a node of an empty group. An unknown type is assumed to be big enough for the pod, except for devices.
func newNodeOfEmpty(facts *diagnose.Facts, group cloud.AWSGroup, u *scheduling.Unschedulable) NewNode {
	id, _ := Cluster(facts)
	labels, taints := group.TemplateLabels(), group.TemplateTaints()
	labels[corev1.LabelOSStable] = cmp.Or(labels[corev1.LabelOSStable], "linux")
	if name := group.NodeGroup(); name != "" {
		managed, _ := diagnose.Ask(facts, cloud.AskAWSNodeGroup{EKSClusterID: id, Group: name})
		maps.Copy(labels, managed.Labels)
		labels["eks.amazonaws.com/nodegroup"] = name
		taints = append(taints, managed.Taints...)
	}

	var node NewNode
	room := maps.Clone(u.Info.Requests)
	maps.DeleteFunc(room, func(name corev1.ResourceName, _ int64) bool {
		return fit.IsDevice(name) && group.TemplateResources()[string(name)] == ""
	})
	if node.Type = TypeOfGroup(facts, group); node.Type != "" {
		labels[corev1.LabelInstanceTypeStable] = node.Type
		if described, size := SizeOfType(facts, node.Type); described != nil {
			node.VCPUs, labels[corev1.LabelArchStable], room = int64(described.VCPUs), described.Architecture, size.Allocatable
			// The disk is the launch template's, and is not read.
			room[corev1.ResourceEphemeralStorage] = u.Info.Requests[corev1.ResourceEphemeralStorage]
		}
	}
	model := &corev1.Node{}
	model.Labels, model.Status.Allocatable = labels, room.List()
	model.Spec.Taints = autoscaler.TemplateTaints(taints)
	if node.VCPUs > 0 {
		model = scheduling.WithoutMatchingDaemonSets(facts, model)
		// The size of the disk is not known, so it is assumed to hold the DaemonSets too.
		model.Status.Allocatable[corev1.ResourceEphemeralStorage] = room.List()[corev1.ResourceEphemeralStorage]
	}
	node.Models = InEachZone(model, group.Zones)
	return node
}

// TypeOfGroup returns the first instance type that the group, its node group or its launch template names, or "".
func TypeOfGroup(facts *diagnose.Facts, group cloud.AWSGroup) string {
	id, _ := Cluster(facts)
	types := group.KnownInstanceTypes()
	if name := group.NodeGroup(); len(types) == 0 && name != "" {
		managed, _ := diagnose.Ask(facts, cloud.AskAWSNodeGroup{EKSClusterID: id, Group: name})
		types = managed.InstanceTypes
	}
	if len(types) > 0 {
		return types[0]
	}
	if group.LaunchTemplate.ID == "" {
		return ""
	}
	name, _ := diagnose.Ask(facts, cloud.AskAWSLaunchType{EKSClusterID: id, Template: group.LaunchTemplate})
	return name
}

// SizeOfType returns nil for a type that EC2 has not described. EKS's images reserve as Karpenter expects.
func SizeOfType(facts *diagnose.Facts, name string) (*cloud.AWSInstanceType, nodepool.Size) {
	catalog := InstanceTypes(facts).Types
	i := slices.IndexFunc(catalog, func(t cloud.AWSInstanceType) bool { return t.Name == name })
	if i < 0 {
		return nil, nodepool.Size{}
	}
	plain := nodepool.Pool{NodePool: &custom.NodePool{}, VMOverhead: nodepool.DefaultVMOverhead}
	return &catalog[i], plain.SizeOf(&catalog[i])
}

// InEachZone copies a new node into each AWS zone. With no zones, it returns one unchanged copy.
func InEachZone(like *corev1.Node, zones []string) []*corev1.Node {
	if len(zones) == 0 {
		return []*corev1.Node{scheduling.CopyNode(like, scheduling.NewNodeName)}
	}
	var nodes []*corev1.Node
	for _, zone := range zones {
		node := scheduling.CopyNode(like, scheduling.NewNodeName)
		for _, key := range append([]string{nodepool.AutoModeZoneLabel}, state.ZoneKeys...) {
			node.Labels[key] = zone
		}
		node.Labels[corev1.LabelTopologyRegion] = cloud.AWSRegionOf(zone)
		node.Labels[corev1.LabelFailureDomainBetaRegion] = cloud.AWSRegionOf(zone)
		nodes = append(nodes, node)
	}
	return nodes
}

// InstanceTypes returns the region's types, or some, or none.
func InstanceTypes(facts *diagnose.Facts) cloud.AWSCatalog {
	id, _ := Cluster(facts)
	catalog, _ := diagnose.Ask(facts, cloud.AskAWSInstanceTypes{EKSClusterID: id})
	return catalog
}
