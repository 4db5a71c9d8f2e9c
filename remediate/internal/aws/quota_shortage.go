package aws

import (
	"cmp"
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/aws"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/loadbalancer"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/resize"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/k8s/state"
)

// shortage is how much more of a quota the pods or PVCs need, in the quota's own unit.
type shortage struct {
	id           cloud.AWSQuotaID
	metric, unit string
	// statedLimit is the limit that the error states, or nil.
	statedLimit *float64
	// forOne is enough for one of them, and forAll for every one.
	forOne, forAll int64
	// confirms reports whether evidence that no tenant can write shows that a quota of this value is too small.
	confirms func(facts *diagnose.Facts, value float64) bool
}

func shortageOf(facts *diagnose.Facts, finding *diagnose.Finding) (shortage, bool) {
	switch quota := finding.Details.(type) {
	case *aws.VCPUQuotaDetails:
		return vCPUShortage(facts, finding, quota), quota.Code != ""
	case *loadbalancer.AWSQuotaDetails:
		return loadBalancerShortage(finding, quota), true
	case *cloudlimit.QuotaDetails:
		if short, known := storageQuota(quota); known {
			return storageShortage(facts, finding, quota, short), true
		}
	}
	return shortage{}, false
}

// vCPUQuota names the quota, with no amounts yet.
func vCPUQuota(quota *aws.VCPUQuotaDetails) shortage {
	return shortage{id: cloud.AWSQuotaID{Service: "ec2", Code: quota.Code}, metric: quota.Metric, unit: "vCPU", statedLimit: quota.Limit}
}

// storageQuota names the quota, with no amounts yet, if it is one of EBS.
func storageQuota(quota *cloudlimit.QuotaDetails) (shortage, bool) {
	volumeType, isStorage := strings.CutSuffix(quota.Metric, "-storage")
	id, known := cloud.AWSVolumeQuota(volumeType)
	return shortage{id: id, metric: quota.Metric, unit: "TiB"}, quota.Provider == message.AWS && isStorage && known
}

// vCPUShortage adds to the limit and not to what is in use, which Service Quotas does not tell.
func vCPUShortage(facts *diagnose.Facts, finding *diagnose.Finding, quota *aws.VCPUQuotaDetails) shortage {
	short := vCPUQuota(quota)
	alike := func(a, b *aws.VCPUQuotaDetails) bool { return reflect.DeepEqual(a.Node, b.Node) }
	for _, part := range scheduling.PartsOf(facts, finding, alike) {
		least, all := vCPUsFor(facts, part.Details.Node, part.Pods)
		short.forOne, short.forAll = cmp.Or(short.forOne, least), short.forAll+all
	}
	short.confirms = func(_ *diagnose.Facts, value float64) bool {
		statedByKarpenter := quota.FromNodeClaim && quota.Limit != nil
		return quota.FromAWS || statedByKarpenter || float64(quota.ClusterUses+short.forOne) > value
	}
	return short
}

// vCPUsFor returns what one such node takes, and what all that the pods need do.
func vCPUsFor(facts *diagnose.Facts, node *aws.NewNode, pods []*state.Pod) (one, all int64) {
	if node != nil {
		_, nodes := scheduling.SimulateOnNewNodes(facts, pods, scheduling.MaxNewNodes, node.ModelsFor(facts, pods)...)
		return node.VCPUs, int64(max(nodes, 1)) * node.VCPUs
	}
	// The type is not known. Sizes go up in doubles, so twice the request covers a node.
	for _, pod := range pods {
		vCPUs := 2 * max(2, (pod.Requests[corev1.ResourceCPU]+999)/1000)
		one, all = max(one, vCPUs), state.SumOf(all, vCPUs)
	}
	return one, all
}

func loadBalancerShortage(finding *diagnose.Finding, quota *loadbalancer.AWSQuotaDetails) shortage {
	// Ingresses may share one load balancer, so this can be more than is needed.
	waiting := max(1, int64(len(finding.Workloads)))
	return shortage{
		id: quota.Type.Quota(), metric: quota.Metric, unit: "load balancers", forOne: 1, forAll: waiting,
		confirms: func(_ *diagnose.Facts, value float64) bool { return quota.Used != nil && float64(*quota.Used) >= value },
	}
}

func storageShortage(facts *diagnose.Facts, finding *diagnose.Finding, quota *cloudlimit.QuotaDetails, short shortage) shortage {
	const tebibyte = 1 << 40
	var bytes int64
	for _, pvc := range facts.Cluster.PVCs {
		wanted := resize.Growth(pvc)
		if pvc.Status.Phase == corev1.ClaimPending {
			wanted = state.AmountOf(corev1.ResourceStorage, *pvc.Spec.Resources.Requests.Storage())
		}
		if wanted > 0 && finding.Concerns(state.PVCs.RefTo(pvc)) {
			bytes = state.SumOf(bytes, wanted)
		}
	}
	needed := max(1, (bytes+tebibyte-1)/tebibyte)
	short.forOne, short.forAll = needed, needed
	short.confirms = func(facts *diagnose.Facts, value float64) bool {
		cluster, _ := aws.Cluster(facts)
		usedGiB, known := diagnose.Ask(facts, cloud.AskAWSStorage{
			EKSClusterID: cluster, VolumeType: strings.TrimSuffix(quota.Metric, "-storage"),
		})
		return known && float64(usedGiB<<30+bytes) > value*tebibyte
	}
	if quota.Limit != nil {
		short.statedLimit = quota.Limit
		if strings.HasPrefix(quota.Unit, "G") {
			short.statedLimit = new(*quota.Limit / 1024)
		}
	}
	return short
}
