package aws

import (
	corev1 "k8s.io/api/core/v1"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
)

// DescribeGroup gives a group's maximum as a finding would, and its nodes. It reads no pods, so the details have no Node.
func DescribeGroup(facts *diagnose.Facts, description cloud.AWSGroup) (*GroupDetails, []*corev1.Node) {
	group := scalingGroup{AWSGroup: description, members: nodesOfGroup(facts, description)}
	return group.details(&autoscaler.Report{Groups: autoscaler.ReportedGroups(facts)}), group.members
}
