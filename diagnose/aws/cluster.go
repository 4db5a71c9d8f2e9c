// Package aws says why EC2 or an Auto Scaling group gives no node, and knows which groups and instances are the cluster's.
package aws

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Cluster names the cluster in AWS, from the configuration and the nodes. A question about a region needs no name.
// It records no gap, since a cluster that is not known to be on AWS has nothing to be asked there.
func Cluster(facts *diagnose.Facts) (id cloud.EKSClusterID, onAWS bool) {
	id = facts.Cloud.EKS
	if id.Name != "" && id.Region != "" || facts.Cloud.GKE != (cloud.GKEClusterID{}) {
		return id, id.Name != ""
	}
	if facts.Cluster.Coverage(state.Nodes).Completeness == state.Unread {
		facts.AddNeed(diagnose.NeedKind{Kind: state.Nodes})
	}
	type key struct{}
	nodes := diagnose.Memo(facts.OfCluster(), key{}, func() clusterOfNodes { return eksOf(facts.Cluster) })
	return id.Or(nodes.id), nodes.onAWS || id != cloud.EKSClusterID{}
}

type clusterOfNodes struct {
	id    cloud.EKSClusterID
	onAWS bool
}

// eksOf gives no name where the nodes disagree on it, since a node's label must not point at another cluster's groups.
func eksOf(cluster *state.Cluster) clusterOfNodes {
	var found clusterOfNodes
	ambiguous := false
	for _, node := range cluster.Nodes.Sorted() {
		if id, onAWS := cloud.EKSClusterOfNode(node.Spec.ProviderID, node.Labels); onAWS {
			found = clusterOfNodes{found.id.Or(id), true}
			ambiguous = ambiguous || id.Name != "" && id.Name != found.id.Name
		}
	}
	if ambiguous {
		found.id.Name = ""
	}
	return found
}

// Groups returns the cluster's own Auto Scaling groups. Nothing is asked, and nothing known, unless it is on AWS.
func Groups(facts *diagnose.Facts) (groups []cloud.AWSGroup, known bool) {
	id, onAWS := Cluster(facts)
	if !onAWS {
		return nil, false
	}
	return diagnose.Ask(facts, cloud.AskAWSGroups{EKSClusterID: id})
}

// Activities returns the latest scaling activities of one of the cluster's groups, newest first.
func Activities(facts *diagnose.Facts, group string) (activities []cloud.AWSActivity, known bool) {
	id, _ := Cluster(facts)
	return diagnose.Ask(facts, cloud.AskAWSActivities{EKSClusterID: id, Group: group})
}

// Command gives an AWS CLI command for the cluster's region.
func Command(facts *diagnose.Facts, arguments ...string) text.Text {
	words := append([]string{"aws"}, arguments...)
	if id, _ := Cluster(facts); id.Region != "" {
		words = append(words, "--region", id.Region)
	}
	return diagnose.ShellCommand(words...)
}

// TrustsGroups is false, with a gap, where the groups run instances and hold none of the cluster's nodes.
// A tag is only a name, and with credentials for another account it finds the groups of another cluster with the same name.
func TrustsGroups(facts *diagnose.Facts) bool {
	groups, _ := Groups(facts)
	nodes, running := nodesByInstance(facts), false
	for _, group := range groups {
		for _, instance := range group.Instances {
			if nodes[instance.ID] != nil {
				return true
			}
			running = running || instance.State == cloud.AWSInService
		}
	}
	if !running || len(nodes) == 0 {
		return true
	}
	facts.AddGap("aws-groups-owner", "whose the Auto Scaling groups are",
		"none of their instances is a node here, so they may be another cluster's of the same name; check the AWS account and region")
	return false
}

// nodesByInstance puts every node without a provider id under "".
func nodesByInstance(facts *diagnose.Facts) map[string]*corev1.Node {
	type key struct{}
	return diagnose.Memo(facts.OfCluster(), key{}, func() map[string]*corev1.Node {
		nodes := map[string]*corev1.Node{}
		for _, node := range facts.Cluster.Nodes.Sorted() {
			if instance := cloud.AWSInstanceID(node.Spec.ProviderID); instance != "" || node.Spec.ProviderID == "" {
				nodes[instance] = node
			}
		}
		return nodes
	})
}

// NodePresence says whether an instance has a Node, and whether that is ready.
type NodePresence string

// The presences. A node with no Ready condition at all is not ready.
const (
	NodeUnseen  NodePresence = "unknown"
	NodeAbsent  NodePresence = "absent"
	NodeUnready NodePresence = "not-ready"
	NodeReady   NodePresence = "ready"
)

// NodeOfInstance matches by provider id alone. A node gets that a moment after it registers, and until then may be any instance's.
func NodeOfInstance(facts *diagnose.Facts, group cloud.AWSGroup, id string) (*corev1.Node, NodePresence) {
	if !facts.Has(state.Nodes) {
		return nil, NodeUnseen
	}
	nodes := nodesByInstance(facts)
	switch node, nameless := nodes[id], nodes[""]; {
	case node != nil && state.IsReady(node):
		return node, NodeReady
	case node != nil:
		return node, NodeUnready
	case nameless != nil:
		facts.AddGap("node-instance/"+nameless.Name, text.Sprintf("the instance of node %s", nameless.Name), "it has no provider id")
		return nil, NodeUnseen
	case len(group.Clusters()) > 1:
		facts.AddGap("instance-owner/"+id,
			text.Sprintf("whose instance %s is", id), "its group is tagged for clusters "+text.List(group.Clusters()))
		return nil, NodeUnseen
	case !TrustsGroups(facts):
		return nil, NodeUnseen
	}
	return nil, NodeAbsent
}

// Group returns one of the cluster's groups. If the groups are known and it is not among them, it is empty.
func Group(facts *diagnose.Facts, name string) (group cloud.AWSGroup, known bool) {
	groups, known := Groups(facts)
	if i := slices.IndexFunc(groups, func(group cloud.AWSGroup) bool { return group.Name == name }); i >= 0 {
		group = groups[i]
	}
	return group, known
}

// BootLogAdvice is for an instance that runs and does not join the cluster.
func BootLogAdvice(facts *diagnose.Facts, instance string) diagnose.Advice {
	return diagnose.Advice{
		Text:    "Read the boot log, then check the user data, the node role's access to the cluster and the route to the API server:",
		Command: Command(facts, "ec2", "get-console-output", "--instance-id", instance, "--output", "text"),
	}
}
