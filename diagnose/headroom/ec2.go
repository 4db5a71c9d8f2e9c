package headroom

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/aws"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
)

// ec2Node is what a pool would launch next. A zero field is not known.
type ec2Node struct {
	instanceType string
	vCPUs, pods  int64
	spot         bool
	// fallsBack is set where On-Demand is used once Spot is refused.
	fallsBack bool
	subnets   []string
}

func ec2NodeLike(node *corev1.Node) *ec2Node {
	capacity := node.Status.Capacity
	return &ec2Node{instanceType: scheduling.MachineTypeOf(node), vCPUs: capacity.Cpu().Value(), pods: capacity.Pods().Value(), spot: aws.IsSpot(node)}
}

// addEC2Limits adds the vCPU quota and the subnets to each pool on EC2, and returns the subnets as pools of their own.
func addEC2Limits(facts *diagnose.Facts, sources []*nodeSource) []Pool {
	sources = slices.DeleteFunc(slices.Clone(sources), func(source *nodeSource) bool { return source.ec2 == nil })
	if len(sources) == 0 {
		return nil
	}
	if !rightAccount(facts) {
		for _, source := range sources {
			source.fill(facts, func() { rightAccount(facts) })
		}
		return nil
	}
	for _, source := range sources {
		source.fill(facts, func() { source.addVCPUQuota(facts) })
		source.fill(facts, func() { source.addSubnets(facts, sources) })
	}
	return subnetPools(facts, sources)
}

// rightAccount is false, with a gap, where the groups show that the credentials are another account's, whose figures say nothing.
// Groups that cannot be read are no gap here.
func rightAccount(facts *diagnose.Facts) bool {
	type key struct{}
	return diagnose.Memo(facts, key{}, func() bool { return aws.TrustsGroups(facts) }) || aws.TrustsGroups(facts)
}

func (s *nodeSource) addVCPUQuota(facts *diagnose.Facts) {
	node := s.ec2
	if node.vCPUs == 0 || cloud.AWSVCPUQuotaOf(node.instanceType, node.spot).ID.Code == "" {
		cannotSee(facts, text.Sprintf("the vCPU quota of %s", s.Subject), "the size or the family of its instances is not known")
		return
	}
	quota := vCPUQuota(facts, node, node.spot)
	if node.spot && node.fallsBack {
		onDemand := vCPUQuota(facts, node, false)
		if quota.Room == nil || onDemand.Room == nil {
			quota.Room, quota.remarks = nil, append(quota.remarks, "On-Demand takes over after that")
		} else {
			quota.spill, quota.Room = *onDemand.Room, new(*quota.Room+*onDemand.Room)
			quota.remarks = append(quota.remarks, fmt.Sprintf("%d of the nodes would be On-Demand", quota.spill))
		}
	}
	s.add(quota)
}

func vCPUQuota(facts *diagnose.Facts, node *ec2Node, spot bool) Constraint {
	id, _ := aws.Cluster(facts)
	bucket := cloud.AWSVCPUQuotaOf(node.instanceType, spot)
	details := &aws.VCPUQuotaDetails{
		QuotaDetails: cloudlimit.QuotaDetails{Provider: message.AWS, Metric: bucket.Metric(), Unit: "vCPU", Region: id.Region},
		Code:         bucket.ID.Code, ClusterUses: aws.VCPUsIn(facts, bucket), NodeVCPUs: node.vCPUs,
		Node: &aws.NewNode{Type: node.instanceType, VCPUs: node.vCPUs},
	}
	quota := quotaConstraint(&details.QuotaDetails, details.Metric, node.vCPUs)
	quota.Details, quota.Advice = details, []diagnose.Advice{aws.VCPUQuotaAdvice(facts, details.Code)}
	if use, known := cloudlimit.AskUse(facts, cloud.AskAWSQuotaUse{EKSClusterID: id, ID: bucket.ID}); known {
		quota.measureUse(use, details.ClusterUses)
		details.Limit, details.FromAWS = new(float64(use.Limit)), true
	}
	return quota
}
