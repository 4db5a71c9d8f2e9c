// Package wellknown holds the annotations, names and variables that must survive scrubbing because rules read them.
package wellknown

import (
	"math"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// IgnoreAnnotation, on a namespace, a workload, a pod or a PVC, keeps its problems from alerting. It holds "true" or a list of causes.
const IgnoreAnnotation = "unstick-bot.github.io/ignore"

// GoogleAccountAnnotation names the Google service account that a ServiceAccount acts as, under Workload Identity.
const GoogleAccountAnnotation = "iam.gke.io/gcp-service-account"

// The names that GKE Volume Populator uses.
const (
	// PopulatorNamespace is GKE's own, and holds the temporary PVC of every team's transfer.
	PopulatorNamespace = "gke-managed-volumepopulator"
	// PrimePVCPrefix starts the name of a temporary PVC. The UID of the PVC to fill follows, and then a suffix for each zone.
	PrimePVCPrefix = "prime-"
	// TransferJobAnnotation names, on a zone's temporary PVC, the Job that fills it.
	TransferJobAnnotation = "volume-populator.datalayer.gke.io/pd-transfer-requestid"
	// TransferFailedReason is the reason of the event that repeats the end of a transfer's log.
	TransferFailedReason = "TransferContainerFailed"
)

// PrimePVCOf returns the temporary PVC that a transfer's pod mounts, or "" for any other pod.
func PrimePVCOf(pod *corev1.Pod) string {
	for i := range pod.Spec.Volumes {
		if source := pod.Spec.Volumes[i].PersistentVolumeClaim; source != nil && strings.HasPrefix(source.ClaimName, PrimePVCPrefix) {
			return source.ClaimName
		}
	}
	return ""
}

// VMOverheadVariable tells Karpenter's controller what fraction of an instance's memory is lost to the hypervisor and the OS.
// It is the only value that is kept of any container's environment.
const VMOverheadVariable = "VM_MEMORY_OVERHEAD_PERCENT"

// VMOverheadIn returns the fraction that the variable sets, or nil if it is another variable or its value is not valid.
func VMOverheadIn(variable corev1.EnvVar) *float64 {
	if variable.Name != VMOverheadVariable {
		return nil
	}
	share, err := strconv.ParseFloat(variable.Value, 64)
	if err != nil || math.IsNaN(share) || share < 0 || share >= 1 {
		return nil
	}
	return &share
}

const (
	// RevisionAnnotation numbers the revisions of a Deployment and its ReplicaSets.
	RevisionAnnotation = "deployment.kubernetes.io/revision"
	// RevisionHistoryAnnotation lists the earlier numbers of a ReplicaSet that its Deployment has gone back to.
	RevisionHistoryAnnotation = RevisionAnnotation + "-history"
	// RestartedAnnotation is how kubectl rollout restart changes a pod template.
	RestartedAnnotation = "kubectl.kubernetes.io/restartedAt"
)
