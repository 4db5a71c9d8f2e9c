package scrub

import (
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
)

// Deployment keeps the replicas, the strategy, the template and the status.
func Deployment(d *appsv1.Deployment) *appsv1.Deployment {
	status := d.Status
	status.Conditions = conditionMessages(status.Conditions, func(c *appsv1.DeploymentCondition) *string { return &c.Message })
	return &appsv1.Deployment{ObjectMeta: Meta(&d.ObjectMeta), Status: status, Spec: appsv1.DeploymentSpec{
		Replicas: d.Spec.Replicas, Selector: d.Spec.Selector, Strategy: d.Spec.Strategy, Template: PodTemplate(&d.Spec.Template),
		Paused: d.Spec.Paused, ProgressDeadlineSeconds: d.Spec.ProgressDeadlineSeconds, MinReadySeconds: d.Spec.MinReadySeconds,
		RevisionHistoryLimit: d.Spec.RevisionHistoryLimit,
	}}
}

// ReplicaSet keeps the replicas, the template and the status.
func ReplicaSet(r *appsv1.ReplicaSet) *appsv1.ReplicaSet {
	status := r.Status
	status.Conditions = conditionMessages(status.Conditions, func(c *appsv1.ReplicaSetCondition) *string { return &c.Message })
	return &appsv1.ReplicaSet{ObjectMeta: Meta(&r.ObjectMeta), Status: status, Spec: appsv1.ReplicaSetSpec{
		Replicas: r.Spec.Replicas, Selector: r.Spec.Selector, Template: PodTemplate(&r.Spec.Template),
	}}
}

// StatefulSet keeps what decides which pods and PVCs it creates, and the status.
func StatefulSet(s *appsv1.StatefulSet) *appsv1.StatefulSet {
	status := s.Status
	status.Conditions = nil
	return &appsv1.StatefulSet{ObjectMeta: Meta(&s.ObjectMeta), Status: status, Spec: appsv1.StatefulSetSpec{
		Replicas: s.Spec.Replicas, Selector: s.Spec.Selector, Template: PodTemplate(&s.Spec.Template),
		PodManagementPolicy: s.Spec.PodManagementPolicy, Ordinals: s.Spec.Ordinals, VolumeClaimTemplates: VolumeClaimTemplates(s),
		UpdateStrategy: s.Spec.UpdateStrategy, MinReadySeconds: s.Spec.MinReadySeconds,
	}}
}

// VolumeClaimTemplates returns a StatefulSet's, scrubbed as PVCs.
func VolumeClaimTemplates(s *appsv1.StatefulSet) []corev1.PersistentVolumeClaim {
	return each(s.Spec.VolumeClaimTemplates, func(claim *corev1.PersistentVolumeClaim) corev1.PersistentVolumeClaim { return *PVC(claim) })
}

// DaemonSet keeps the strategy, the template and the status.
func DaemonSet(d *appsv1.DaemonSet) *appsv1.DaemonSet {
	status := d.Status
	status.Conditions = nil
	return &appsv1.DaemonSet{ObjectMeta: Meta(&d.ObjectMeta), Status: status, Spec: appsv1.DaemonSetSpec{
		Selector: d.Spec.Selector, Template: PodTemplate(&d.Spec.Template),
		UpdateStrategy: d.Spec.UpdateStrategy, MinReadySeconds: d.Spec.MinReadySeconds,
	}}
}

// Job keeps what decides how many pods it runs, the template and the status.
func Job(j *batchv1.Job) *batchv1.Job {
	status := j.Status
	status.Conditions = conditionMessages(status.Conditions, func(c *batchv1.JobCondition) *string { return &c.Message })
	return &batchv1.Job{ObjectMeta: Meta(&j.ObjectMeta), Status: status, Spec: jobSpec(&j.Spec)}
}

func jobSpec(spec *batchv1.JobSpec) batchv1.JobSpec {
	return batchv1.JobSpec{
		Parallelism: spec.Parallelism, Completions: spec.Completions, CompletionMode: spec.CompletionMode,
		Suspend: spec.Suspend, ActiveDeadlineSeconds: spec.ActiveDeadlineSeconds, Template: PodTemplate(&spec.Template),
	}
}

// CronJob keeps what decides when it creates a Job, that Job's spec and the status.
func CronJob(c *batchv1.CronJob) *batchv1.CronJob {
	return &batchv1.CronJob{ObjectMeta: Meta(&c.ObjectMeta), Status: c.Status, Spec: batchv1.CronJobSpec{
		Schedule: c.Spec.Schedule, TimeZone: c.Spec.TimeZone, StartingDeadlineSeconds: c.Spec.StartingDeadlineSeconds,
		ConcurrencyPolicy: c.Spec.ConcurrencyPolicy, Suspend: c.Spec.Suspend,
		JobTemplate: batchv1.JobTemplateSpec{Spec: jobSpec(&c.Spec.JobTemplate.Spec)},
	}}
}
