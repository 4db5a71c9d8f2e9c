package headroom

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/aws"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/gke"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/units"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/pvbind"
)

// storageClasses measures each class of Compute Engine's or EBS's disks that has PVCs, in disks of their median size.
func storageClasses(facts *diagnose.Facts) (pools []Pool) {
	_, onAWS := aws.Cluster(facts)
	onGKE := gke.Project(facts) != ""
	if !onAWS && !onGKE || !facts.Has(state.StorageClasses, state.PVCs) {
		return nil
	}
	for _, class := range facts.Cluster.StorageClasses.Sorted() {
		type key struct{}
		pvcs := diagnose.Lookup(facts, key{}, facts.Cluster.PVCs, pvbind.PVCClass, class.Name)
		ebsType := volume.EBSTypeOf(class)
		if len(pvcs) == 0 || !slices.Contains(volume.DiskDrivers, class.Provisioner) || onAWS != (ebsType != "") {
			continue
		}
		bySize := func(a, b *corev1.PersistentVolumeClaim) int { return cmp.Compare(sizeOf(a), sizeOf(b)) }
		usual := slices.SortedStableFunc(slices.Values(pvcs), bySize)[len(pvcs)/2]
		pool := Pool{Subject: state.StorageClasses.RefTo(class), Unit: Disks, Size: int64(len(pvcs))}
		pool.Each = fmt.Sprintf("%s %s", units.Bytes(sizeOf(usual)), cmp.Or(ebsType, gke.DiskTypeOf(class)))
		pool.fill(facts, func() { pool.add(diskQuotas(facts, class, usual)...) })
		pools = append(pools, pool)
	}
	return pools
}

func sizeOf(pvc *corev1.PersistentVolumeClaim) int64 {
	return state.AmountOf(corev1.ResourceStorage, *pvc.Spec.Resources.Requests.Storage())
}

func diskQuotas(facts *diagnose.Facts, class *storagev1.StorageClass, usual *corev1.PersistentVolumeClaim) []Constraint {
	if ebsType := volume.EBSTypeOf(class); ebsType == "" {
		if uses := gke.QuotasOfDisk(facts, class, usual); len(uses) > 0 {
			return gceQuotas(facts, uses)
		}
	} else if id, known := cloud.AWSVolumeQuota(ebsType); known {
		return ebsQuota(facts, ebsType, id, max(1, units.CeilDiv(sizeOf(usual), 1<<30)))
	}
	cannotSee(facts, text.Sprintf("the quota of %s", state.StorageClasses.RefTo(class)), unknownDiskType)
	return nil
}

const unknownDiskType = "Unstick does not know which quota that type of disk draws on"

func ebsQuota(facts *diagnose.Facts, ebsType string, id cloud.AWSQuotaID, gib int64) []Constraint {
	if !rightAccount(facts) {
		return nil
	}
	cluster, _ := aws.Cluster(facts)
	details := &cloudlimit.QuotaDetails{Provider: message.AWS, Metric: ebsType + "-storage", Unit: "TiB", Region: cluster.Region}
	quota := quotaConstraint(details, details.Metric, gib)
	quota.Unit, quota.step, quota.Details = "GiB", cloud.GiBPerTiB, details
	quota.Advice = []diagnose.Advice{{
		Text:    "Ask for a higher quota, which can take days, or delete volumes that are not needed. See it:",
		Command: aws.Command(facts, "service-quotas", "get-service-quota", "--service-code", id.Service, "--quota-code", id.Code),
	}}
	if use, known := cloudlimit.AskUse(facts, cloud.AskAWSQuotaUse{EKSClusterID: cluster, ID: id}); known {
		quota.measureUse(use, 0)
		details.Limit = new(float64(use.Limit) / cloud.GiBPerTiB)
	}
	return []Constraint{quota}
}
