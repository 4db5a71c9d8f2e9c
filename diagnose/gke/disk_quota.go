package gke

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/units"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// DiskQuotaExceeded finds a PVC whose disk a Compute Engine quota refuses, and compares the disk with that quota's limit and use.
func DiskQuotaExceeded(facts *diagnose.Facts, pvc *corev1.PersistentVolumeClaim) []diagnose.Finding {
	refused := volume.QuotaErrorOf(facts, pvc)
	if refused == nil || refused.Quota.Provider != message.GCP || !isGKE(facts) {
		return nil
	}
	said := refused.Quota
	use := quotaUse(facts, cloud.GCPQuotaNeed{Key: keyOf(facts, said), Amount: diskNeed(facts, pvc, said.Metric)})
	measureUnlisted(facts, use)
	finding := use.finding(said, refused.Disk, "The driver then tries again by itself.")
	if finding.State != diagnose.Waiting && use.Metric == cloud.HyperdiskMLThroughput {
		finding.Advice = append(finding.Advice, idleHyperdiskML(facts, use.Key)...)
	}
	finding.Related, finding.Evidence = []state.Ref{state.PVCs.RefTo(pvc)}, []text.Text{diagnose.QuoteEvent(refused.Event)}
	return []diagnose.Finding{finding}
}

// diskNeed returns how much of the quota the PVC's disk takes, or 0 if its class does not show that.
func diskNeed(facts *diagnose.Facts, pvc *corev1.PersistentVolumeClaim, metric string) int64 {
	class := volume.ClassOf(facts, pvc)
	if class == nil {
		return 0
	}
	diskType, size := DiskTypeOf(class), units.CeilDiv(state.AmountOf(corev1.ResourceStorage,
		*pvc.Spec.Resources.Requests.Storage()), 1<<30)
	if quota, hyperdisk := cloud.HyperdiskQuotaOf(metric); hyperdisk && quota.DiskType == diskType {
		disk := cloud.DefaultHyperdisk(diskType, size)
		if throughput, plain := message.ParseQuantity(class.Parameters["provisioned-throughput-on-create"]); plain {
			disk.Throughput = units.CeilDiv(state.AmountOf(corev1.ResourceStorage, throughput), 1<<20)
		}
		if iops, plain := message.ParseQuantity(class.Parameters["provisioned-iops-on-create"]); plain {
			disk.IOPS = state.AmountOf(corev1.ResourceStorage, iops)
		}
		return quota.Of(disk)
	}
	if own, _ := cloud.GCEDiskMetric(diskType); own != metric {
		return 0
	}
	if class.Parameters["replication-type"] == "regional-pd" {
		return 2 * size
	}
	return size
}

// idleHyperdiskML returns advice on the disks that no instance has attached.
func idleHyperdiskML(facts *diagnose.Facts, key cloud.GCPQuotaKey) []diagnose.Advice {
	disks, listed := diagnose.Ask(facts, cloud.AskGCEDisks{Project: key.Project, Region: key.Region, Type: "hyperdisk-ml"})
	var names []string
	for _, disk := range disks.Disks {
		if !disk.Attached {
			names = append(names, fmt.Sprintf("%s (%s, %d MB/s)", disk.Name, disk.Zone, disk.Throughput))
		}
	}
	lead := "Unattached Hyperdisk ML disks count against it too"
	if len(names) > 0 {
		lead += ": " + text.List(names)
	} else if listed {
		return nil
	}
	return []diagnose.Advice{{
		Text: text.Sprintf("%s. One may back an idle volume, even in another cluster, and deleting it cannot be undone. List them:",
			lead),
		Command: diagnose.ShellCommand("gcloud", "compute", "disks", "list", "--filter", "type~hyperdisk-ml AND -users:*", "--project", key.Project),
	}}
}
