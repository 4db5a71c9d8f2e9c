package state

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/k8s/state/scrub"
	"github.com/unstick-bot/unstick/k8s/state/wellknown"
)

// DataSource is a GCPDataSource: where a transfer copies from, and as whom.
type DataSource struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		CloudStorage struct {
			ServiceAccountName string `json:"serviceAccountName,omitempty"`
			URI                string `json:"uri,omitempty"`
		} `json:"cloudStorage"`
	} `json:"spec"`
}

func scrubDataSource(source *DataSource) *DataSource {
	spec := source.Spec
	spec.CloudStorage.URI = scrub.Text(spec.CloudStorage.URI)
	return &DataSource{ObjectMeta: scrub.FixableMeta(&source.ObjectMeta), Spec: spec}
}

// DataSourceName returns the GCPDataSource that fills the PVC, or "".
func DataSourceName(claim *corev1.PersistentVolumeClaim) string {
	if source := claim.Spec.DataSourceRef; source != nil && source.Kind == DataSources.Name {
		return source.Name
	}
	if source := claim.Spec.DataSource; source != nil && source.Kind == DataSources.Name {
		return source.Name
	}
	return ""
}

// ServiceAccount is the record of a Kubernetes service account.
type ServiceAccount struct {
	// GoogleAccount is the Google service account that it acts as, if any.
	GoogleAccount string
	// PullSecrets are given to a pod that names none, when it is created.
	PullSecrets []corev1.LocalObjectReference
}

func compactServiceAccount(_ *Cluster, account *corev1.ServiceAccount) (*ServiceAccount, bool) {
	return &ServiceAccount{GoogleAccount: account.Annotations[wellknown.GoogleAccountAnnotation], PullSecrets: account.ImagePullSecrets}, true
}

// TransferRun is how a transfer's pod is doing. It is kept even once the pod has ended.
type TransferRun struct {
	// PVC is the temporary PVC that the pod fills.
	PVC            string
	ServiceAccount string
	// RunningSince is zero unless the container is running.
	RunningSince time.Time
	// Ended is zero until the container has ended.
	Ended time.Time
	// Failure is the latest run that failed, or nil. Its message holds only the phrases that errtext recognizes.
	Failure *corev1.ContainerStateTerminated
}

func transferRunOf(pod *corev1.Pod) *TransferRun {
	claim := wellknown.PrimePVCOf(pod)
	if claim == "" {
		return nil
	}
	run := &TransferRun{PVC: claim, ServiceAccount: pod.Spec.ServiceAccountName}
	for i := range pod.Status.ContainerStatuses {
		status := scrub.TransferStatus(&pod.Status.ContainerStatuses[i])
		if running := status.State.Running; running != nil {
			run.RunningSince = running.StartedAt.Time
		}
		if ended := status.State.Terminated; ended != nil {
			run.Ended = ended.FinishedAt.Time
		}
		for _, ended := range []*corev1.ContainerStateTerminated{status.State.Terminated, status.LastTerminationState.Terminated} {
			if ended != nil && ended.ExitCode != 0 {
				run.Failure = ended
				break
			}
		}
	}
	return run
}
