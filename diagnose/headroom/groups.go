package headroom

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/aws"
)

// scalingGroups returns EKS's node groups and the plain Auto Scaling groups.
func scalingGroups(facts *diagnose.Facts) (sources []*nodeSource) {
	groups, known := aws.Groups(facts)
	if !rightAccount(facts) || !known {
		return nil
	}
	// While eksctl replaces a node group, or where two have one label, names repeat.
	named := map[string]bool{}
	for _, group := range groups {
		details, members := aws.DescribeGroup(facts, group)
		name := details.Group
		if named[name] {
			name = group.Name
		}
		named[name] = true
		source := newSource(autoscaler.NodeGroupRef(name), members)
		source.Size, source.Fixed, source.groups = int64(group.Desired), group.Min == group.Max, []string{group.Name}
		source.fill(facts, func() { source.measureGroup(facts, group, details) })
		sources = append(sources, source)
	}
	return sources
}

func (s *nodeSource) measureGroup(facts *diagnose.Facts, group cloud.AWSGroup, details *aws.GroupDetails) {
	maximum := groupMaximum(autoscaler.NodeGroupRef(details.Group), group.Name)
	maximum.measure(int64(cmp.Or(details.AutoscalerMax, details.Max)), int64(group.Desired))
	if details.AutoscalerMax > 0 {
		maximum.remarks = []string{fmt.Sprintf("the autoscaler stops there, though AWS allows %d", details.Max)}
	}
	maximum.Details, maximum.Advice = details, []diagnose.Advice{details.RaiseAdvice(facts, maximum.suggested())}
	s.add(maximum)
	if s.Fixed {
		s.Notes = append(s.Notes, "Its minimum is its maximum, so it does not autoscale.")
	}
	if group.LaunchSuspended {
		s.Notes = append(s.Notes, "Its launches are suspended, so it adds no node whatever the room.")
	}

	if len(s.members) > 0 {
		s.ec2 = ec2NodeLike(s.usualNode())
	} else {
		s.ec2 = &ec2Node{instanceType: aws.TypeOfGroup(facts, group)}
		if described, size := aws.SizeOfType(facts, s.ec2.instanceType); described != nil {
			s.ec2.vCPUs, s.ec2.pods = int64(described.VCPUs), size.Capacity[corev1.ResourcePods]
		}
	}
	s.ec2.spot, s.ec2.subnets = s.ec2.spot || group.Spot, group.Subnets
	s.Each, details.MachineType = s.ec2.instanceType, s.ec2.instanceType
	details.Node = aws.NewNode{Type: s.ec2.instanceType, VCPUs: s.ec2.vCPUs}
}
