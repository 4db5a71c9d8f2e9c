package aws

import (
	"cmp"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// VCPUQuotaDetails are the details of cloud-quota for EC2's vCPU quotas.
type VCPUQuotaDetails struct {
	cloudlimit.QuotaDetails
	// Code is the quota's in Service Quotas, or "" if the instance family is not known.
	Code string `json:"code,omitempty"`
	// ClusterUses counts this cluster's nodes. The account's other instances count against the quota too.
	ClusterUses int64 `json:"clusterUses"`
	NodeVCPUs   int64 `json:"nodeVCPUs,omitempty"`

	Node    *NewNode `json:"-"`
	FromAWS bool     `json:"-"`
	// FromNodeClaim is set where the error is on a NodeClaim, which no tenant can write on.
	FromNodeClaim bool `json:"-"`
}

func (l RefusedLaunch) overQuota(facts *diagnose.Facts, u *scheduling.Unschedulable, refusal message.EC2Refusal) diagnose.Finding {
	id, _ := Cluster(facts)
	if !refusal.OnDemandQuota && !refusal.SpotQuota {
		quota := &cloudlimit.QuotaDetails{Provider: message.AWS, Metric: cloudlimit.Unnamed, Region: id.Region}
		service := "ec2"
		if said, named := message.ParseCloudQuota(strings.Join(text.Strings(l.Errors), "\n")); named {
			quota.Metric, quota.Limit, quota.Unit, service = said.Metric, said.Limit, said.Unit, "ebs"
		}
		shown := *quota
		if quota.Metric == cloudlimit.Unnamed && refusal.OtherQuota != "" {
			shown.Metric = "on " + refusal.OtherQuota
		}
		return diagnose.Finding{
			Cause: cloudlimit.Quota, Subject: cloudlimit.QuotaRef(quota.Metric), Details: quota,
			Summary: text.Sprintf("%s has no room for a new node of %s, which %s needs.", shown.Title(), l.By, u.Workload),
			Advice: []diagnose.Advice{{Text: "Ask for more of the quota that the error names:",
				Command: Command(facts, "service-quotas", "list-service-quotas", "--service-code", service)}},
		}
	}

	// Karpenter falls back from Spot to On-Demand, so where both are refused the On-Demand quota is reported.
	spot := !refusal.OnDemandQuota
	bucket := l.bucket(spot)
	quota := &VCPUQuotaDetails{
		QuotaDetails: cloudlimit.QuotaDetails{Provider: message.AWS, Metric: bucket.Metric(), Limit: refusal.Limit, Unit: "vCPU", Region: id.Region},
		Code:         bucket.ID.Code, ClusterUses: VCPUsIn(facts, bucket), Node: l.Node, FromAWS: l.fromAWS,
		FromNodeClaim: l.By.Kind == state.NodePools.Name,
	}
	shown, node := quota.QuotaDetails, "a new node"
	advice := diagnose.Advice{Text: "Ask for a higher quota for the instance family, or stop instances that count against it:",
		Command: Command(facts, "service-quotas", "list-service-quotas", "--service-code", "ec2")}
	var evidence []text.Text
	if l.Node != nil {
		quota.NodeVCPUs, node = l.Node.VCPUs, fmt.Sprintf("one %s (%d vCPU)", l.Node.Type, l.Node.VCPUs)
	}
	if quota.Code != "" {
		advice = VCPUQuotaAdvice(facts, quota.Code)
		evidence = append(evidence, text.Sprintf("This cluster's nodes use %d vCPU of it. The account's other instances count too.",
			quota.ClusterUses))
		if standing, known := diagnose.Ask(facts, cloud.AskAWSQuota{EKSClusterID: id, ID: bucket.ID}); known {
			shown.Limit = cmp.Or(shown.Limit, &standing.Value)
		}
	}
	return diagnose.Finding{
		Cause: cloudlimit.Quota, Subject: cloudlimit.QuotaRef(quota.Metric),
		Details: quota, Evidence: evidence, Advice: []diagnose.Advice{advice},
		Summary: text.Sprintf("%s has no room for %s for %s.", shown.Title(), node, u.Workload),
	}
}

// bucket is the quota that the launch counts against. If the types count against different quotas, it is known only where
// the node's type is.
func (l RefusedLaunch) bucket(spot bool) cloud.AWSVCPUQuota {
	if l.Node != nil {
		return cloud.AWSVCPUQuotaOf(l.Node.Type, spot)
	}
	var buckets []cloud.AWSVCPUQuota
	for _, name := range l.Types {
		buckets = append(buckets, cloud.AWSVCPUQuotaOf(name, spot))
	}
	if buckets = diagnose.Distinct(buckets); len(buckets) == 1 {
		return buckets[0]
	}
	return cloud.AWSVCPUQuota{Spot: spot}
}

// VCPUsIn adds up the cluster's own nodes that count against the quota.
func VCPUsIn(facts *diagnose.Facts, bucket cloud.AWSVCPUQuota) int64 {
	type key cloud.AWSVCPUQuota
	return diagnose.Memo(facts, key(bucket), func() (vCPUs int64) {
		for _, node := range facts.Cluster.Nodes {
			if cloud.AWSVCPUQuotaOf(scheduling.MachineTypeOf(node), IsSpot(node)) == bucket {
				vCPUs += node.Status.Capacity.Cpu().Value()
			}
		}
		return vCPUs
	})
}

// IsSpot goes by the labels of Karpenter, EKS and eksctl.
func IsSpot(node *corev1.Node) bool {
	return node.Labels[nodepool.CapacityTypeLabel] == "spot" || node.Labels["eks.amazonaws.com/capacityType"] == "SPOT" ||
		node.Labels["node-lifecycle"] == "spot"
}

// VCPUQuotaAdvice is for the quota with that code.
func VCPUQuotaAdvice(facts *diagnose.Facts, code string) diagnose.Advice {
	return diagnose.Advice{Text: "Ask for a higher quota, or stop instances that count against it. See it:",
		Command: Command(facts, "service-quotas", "get-service-quota", "--service-code", "ec2", "--quota-code", code)}
}

// Provider explains the autoscaler's failures that quote EC2's vCPU quota error, which gives no quota's name.
var Provider = autoscaler.Provider{
	Name:         message.AWS,
	QuotaCommand: quotaCommand,
	Matches: func(facts *diagnose.Facts, _ *scheduling.Unschedulable, failures []autoscaler.Failure) bool {
		refusal := autoscaler.EC2Refusal(facts, autoscaler.JoinEvidence(failures))
		return refusal.OnDemandQuota || refusal.SpotQuota
	},
	UnnamedQuota: func(facts *diagnose.Facts, u *scheduling.Unschedulable, failures []autoscaler.Failure, tried autoscaler.ScaleUpDetails) diagnose.Finding {
		return RefusedLaunch{By: tried.Subject(u)}.overQuota(facts, u, autoscaler.EC2Refusal(facts, autoscaler.JoinEvidence(failures)))
	},
}
