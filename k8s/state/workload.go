package state

import (
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/k8s/state/intern"
	"github.com/unstick-bot/unstick/k8s/state/podspec"
	"github.com/unstick-bot/unstick/k8s/state/scrub"
	"github.com/unstick-bot/unstick/k8s/state/wellknown"
)

// Workload is the record of a Deployment, ReplicaSet, StatefulSet, DaemonSet or Job.
type Workload struct {
	Ref
	UID     types.UID
	Owner   Ref
	Created time.Time
	// Labels is kept only where there is no Owner, or it is a CronJob. The ReplicaSets and Jobs that controllers make are too many.
	Labels map[string]string
	// Ignore is the value of wellknown.IgnoreAnnotation.
	Ignore string
	// Desired, Existing and Ready count pods.
	Desired, Existing, Ready int32
	// Updated counts the pods of the current revision. A ReplicaSet and a Job have only one.
	Updated     int32
	Terminating bool
	// Unobserved is set until the controller has seen the latest spec. The counts are then those of an earlier one.
	Unobserved bool
	// Paused and PastDeadline are set for a Deployment that is paused, or reports ProgressDeadlineExceeded.
	Paused, PastDeadline bool
	// Revision is the number that kubectl rollout history shows for a Deployment or its ReplicaSet, or 0.
	Revision int64
	// FormerRevision and Packed are set for a Deployment's ReplicaSet, and Packed for a StatefulSet or DaemonSet.
	// Packed.Unpack(Settings) gives its template.
	FormerRevision int64
	Packed         *podspec.Template
	// Settings is empty for a Job.
	Settings podspec.Settings
	// Rollout is set for a Deployment, StatefulSet or DaemonSet.
	Rollout *Rollout
	// Outcome is set for a Job that wants no more pods.
	Outcome JobOutcome
	// CreateFailure is the ReplicaFailure condition, which outlives the events that say the same.
	CreateFailure *Failure
	// Template is kept only while pods are missing, and for a DaemonSet, which takes room on nodes that do not exist yet.
	Template *corev1.PodTemplateSpec
	// VMOverhead is set for Karpenter's controller.
	VMOverhead *float64
	// StatefulSet is kept only for a StatefulSet, while pods are missing.
	StatefulSet *StatefulSetSpec
	// Pods is kept for a Deployment, StatefulSet or DaemonSet, and for a ReplicaSet that wants pods and is not a Deployment's.
	Pods *PodOutline
	// Job is set for a Job.
	Job *JobRun
	// Deletion is set while Terminating.
	Deletion *Deletion
}

// StatefulSetSpec is how a StatefulSet creates its pods.
type StatefulSetSpec struct {
	// Ordered is set when each pod waits until those before it are ready.
	Ordered        bool
	FirstOrdinal   int32
	ClaimTemplates []corev1.PersistentVolumeClaim
}

// JobOutcome says why a Job wants no more pods.
type JobOutcome string

// The outcomes of a Job.
const (
	JobComplete  JobOutcome = "complete"
	JobFailed    JobOutcome = "failed"
	JobSuspended JobOutcome = "suspended"
)

// Failure is a controller's own report that it cannot create pods.
type Failure struct {
	Message string
	Since   time.Time
}

// LacksPods reports whether the controller has yet to create some of its pods.
func (w *Workload) LacksPods() bool {
	return !w.Terminating && (w.Existing < w.Desired || w.CreateFailure != nil)
}

// WorkloadsOf returns the table for a kind's name, or nil if it is no workload.
func (c *Cluster) WorkloadsOf(kind string) Table[*Workload] {
	switch kind {
	case "Deployment":
		return c.Deployments
	case "ReplicaSet":
		return c.ReplicaSets
	case "StatefulSet":
		return c.StatefulSets
	case "DaemonSet":
		return c.DaemonSets
	case "Job":
		return c.Jobs
	}
	return nil
}

// Workload returns the named workload, or nil.
func (c *Cluster) Workload(ref Ref) *Workload {
	return c.WorkloadsOf(ref.GroupKind()).Get(ref.Namespace, ref.Name)
}

func (w Workload) complete(kind string, meta *metav1.ObjectMeta, template *corev1.PodTemplateSpec) (*Workload, bool) {
	w.Ref = Ref{Kind: kind, Namespace: meta.Namespace, Name: meta.Name}
	w.UID, w.Owner, w.Created = meta.UID, ownerOf(meta), meta.CreationTimestamp.Time
	intern.Strings(&w.Namespace, &w.Owner.Namespace, &w.Owner.Kind, &w.Owner.Name)
	w.Terminating, w.Deletion = meta.DeletionTimestamp != nil, DeletionOf(meta)
	if w.Rollout == nil {
		w.Updated = w.Existing
	}
	if kind != "Job" {
		w.Revision, w.Settings = revisionOf(meta), podspec.SettingsOf(template)
	}
	if w.Rollout != nil || kind == "ReplicaSet" && w.Desired > 0 && w.Owner.GroupKind() != "Deployment" {
		w.Pods = OutlineOf(template)
	}
	w.Ignore = scrub.Text(meta.Annotations[wellknown.IgnoreAnnotation])
	if w.Owner == (Ref{}) || w.Owner.Kind == "CronJob" {
		w.Labels = intern.Labels(scrub.Labels(meta.Labels))
	}
	w.VMOverhead = vmOverheadOf(&template.Spec)
	if w.LacksPods() || kind == "DaemonSet" {
		w.Template = intern.Template(scrub.PodTemplate(template))
	}
	return &w, true
}

func compactDeployment(_ *Cluster, d *appsv1.Deployment) (*Workload, bool) {
	workload := Workload{Desired: ptr.Deref(d.Spec.Replicas, 1), Existing: d.Status.Replicas, Ready: d.Status.ReadyReplicas}
	for _, c := range d.Status.Conditions {
		noPod := c.Type == appsv1.DeploymentReplicaFailure && c.Status == corev1.ConditionTrue && c.Reason == "FailedCreate"
		if noReplicaSet := c.Status == corev1.ConditionFalse && c.Reason == "ReplicaSetCreateError"; noPod || noReplicaSet {
			workload.CreateFailure = &Failure{scrub.Text(c.Message), c.LastTransitionTime.Time}
		}
	}
	workload.readDeploymentRollout(d)
	return workload.complete("Deployment", &d.ObjectMeta, &d.Spec.Template)
}

func compactReplicaSet(cluster *Cluster, r *appsv1.ReplicaSet) (*Workload, bool) {
	workload := Workload{Desired: ptr.Deref(r.Spec.Replicas, 1), Existing: r.Status.Replicas, Ready: r.Status.ReadyReplicas}
	for _, c := range r.Status.Conditions {
		if c.Type == appsv1.ReplicaSetReplicaFailure && c.Status == corev1.ConditionTrue && c.Reason == "FailedCreate" &&
			workload.Existing < workload.Desired {
			workload.CreateFailure = &Failure{scrub.Text(c.Message), c.LastTransitionTime.Time}
		}
	}
	if ownerOf(r).GroupKind() == "Deployment" {
		workload.FormerRevision, workload.Packed = podspec.FormerRevision(r), cluster.templates.Pack(&r.Spec.Template)
	}
	return workload.complete("ReplicaSet", &r.ObjectMeta, &r.Spec.Template)
}

func compactStatefulSet(cluster *Cluster, s *appsv1.StatefulSet) (*Workload, bool) {
	workload := Workload{Desired: ptr.Deref(s.Spec.Replicas, 1), Existing: s.Status.Replicas, Ready: s.Status.ReadyReplicas}
	if workload.LacksPods() {
		workload.StatefulSet = &StatefulSetSpec{
			Ordered:        s.Spec.PodManagementPolicy != appsv1.ParallelPodManagement,
			FirstOrdinal:   ptr.Deref(s.Spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start,
			ClaimTemplates: scrub.VolumeClaimTemplates(s),
		}
	}
	workload.readStatefulSetRollout(s)
	workload.Packed = cluster.templates.Pack(&s.Spec.Template)
	return workload.complete("StatefulSet", &s.ObjectMeta, &s.Spec.Template)
}

func compactDaemonSet(cluster *Cluster, d *appsv1.DaemonSet) (*Workload, bool) {
	workload := Workload{Desired: d.Status.DesiredNumberScheduled, Existing: d.Status.CurrentNumberScheduled, Ready: d.Status.NumberReady}
	workload.readDaemonSetRollout(d)
	workload.Packed = cluster.templates.Pack(&d.Spec.Template)
	return workload.complete("DaemonSet", &d.ObjectMeta, &d.Spec.Template)
}

func compactJob(_ *Cluster, j *batchv1.Job) (*Workload, bool) {
	workload := Workload{Existing: j.Status.Active, Ready: ptr.Deref(j.Status.Ready, 0), Outcome: outcomeOf(j), Job: jobRunOf(j)}
	parallelism := ptr.Deref(j.Spec.Parallelism, 1)
	switch {
	case workload.Outcome != "":
	case j.Spec.Completions != nil:
		workload.Desired = max(0, min(parallelism, *j.Spec.Completions-j.Status.Succeeded))
	case j.Status.Succeeded == 0:
		workload.Desired = parallelism
	}
	return workload.complete("Job", &j.ObjectMeta, &j.Spec.Template)
}

func outcomeOf(job *batchv1.Job) JobOutcome {
	for _, condition := range job.Status.Conditions {
		if condition.Status != corev1.ConditionTrue {
			continue
		}
		switch condition.Type {
		case batchv1.JobComplete, batchv1.JobSuccessCriteriaMet:
			return JobComplete
		case batchv1.JobFailed, batchv1.JobFailureTarget:
			return JobFailed
		}
	}
	if ptr.Deref(job.Spec.Suspend, false) {
		return JobSuspended
	}
	return ""
}

func vmOverheadOf(spec *corev1.PodSpec) *float64 {
	for i := range spec.Containers {
		for _, variable := range spec.Containers[i].Env {
			if share := wellknown.VMOverheadIn(variable); share != nil {
				return share
			}
		}
	}
	return nil
}
