package aws

import (
	"slices"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/diagnose/supply"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Supply returns the nodes that the cluster autoscaler could add for the pod from the Auto Scaling groups that it manages.
func Supply(facts *diagnose.Facts, info *fit.PodInfo) (offer supply.Offer, known bool) {
	report := &autoscaler.Report{Groups: autoscaler.ReportedGroups(facts)}
	if len(report.Groups) == 0 && !autoscaler.HasEvents(facts) {
		return offer, false
	}
	u := &scheduling.Unschedulable{Info: info}
	groups, known := groupsFor(facts, u)
	for _, g := range groups {
		status := message.NodeGroup{}
		at := slices.IndexFunc(report.Groups, func(status message.NodeGroup) bool { return status.Name == g.Name })
		if at >= 0 {
			status = report.Groups[at]
		}
		switch unmanaged := at < 0 && len(report.Groups) > 0; {
		case unmanaged || g.LaunchSuspended || !g.mayTake(u):
		case len(g.members) == 0 && g.node.VCPUs == 0:
			offer.Unknown = text.Sprintf("the size of a node of %s is not known", g.ref())
		default:
			offer.Options = append(offer.Options, supply.Option{
				Group: g.ref(), MachineType: g.node.Type, Models: supply.Known(g.node.Models...), Failing: autoscaler.Failing(status),
				Limits: func() []supply.Limit { return g.limits(facts, report) },
			})
		}
	}
	return offer, known
}

func (g *scalingGroup) limits(facts *diagnose.Facts, report *autoscaler.Report) []supply.Limit {
	maximum := supply.Limit{
		Key: "group " + g.Name, Left: int64(g.maxFor(report)) - int64(min(int(g.Desired), len(g.members))), Each: 1,
		Reached: func(facts *diagnose.Facts, u *scheduling.Unschedulable, _ int64) diagnose.Finding {
			return g.atMax(facts, u, report, nil)
		},
	}
	return append([]supply.Limit{maximum}, VCPULimit(facts, g.ref(), g.node, IsSpot(g.node.Models[0]))...)
}

// VCPULimit returns the vCPU quota that the node counts against, if it can be read. The cluster's own use is the least, since AWS's figure lags.
func VCPULimit(facts *diagnose.Facts, by state.Ref, node NewNode, spot bool) []supply.Limit {
	id, onAWS := Cluster(facts)
	bucket := cloud.AWSVCPUQuotaOf(node.Type, spot)
	if !onAWS || bucket.ID.Code == "" {
		return nil
	}
	quota, known := cloudlimit.AskUse(facts, cloud.AskAWSQuotaUse{EKSClusterID: id, ID: bucket.ID})
	if !known {
		return nil
	}
	return []supply.Limit{{
		Key: bucket.ID.Code, Left: quota.Limit - max(quota.Used, VCPUsIn(facts, bucket)), Each: node.VCPUs,
		Reached: func(facts *diagnose.Facts, u *scheduling.Unschedulable, _ int64) diagnose.Finding {
			return RefusedLaunch{By: by, Node: &node}.overQuota(facts, u, message.EC2Refusal{OnDemandQuota: !spot, SpotQuota: spot})
		},
	}}
}

// EitherVCPULimit is VCPULimit for a node that is Spot while that quota lasts, and On-Demand after that.
func EitherVCPULimit(facts *diagnose.Facts, by state.Ref, node NewNode) []supply.Limit {
	spot, onDemand := VCPULimit(facts, by, node, true), VCPULimit(facts, by, node, false)
	if spot == nil || onDemand == nil {
		return nil
	}
	either := onDemand[0]
	either.Key += " " + spot[0].Key
	// A node takes all its vCPUs from one quota.
	either.Left = max(0, either.Left) + max(0, spot[0].Left-spot[0].Left%max(1, node.VCPUs))
	return []supply.Limit{either}
}
