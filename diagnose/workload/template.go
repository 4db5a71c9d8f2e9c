package workload

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
)

// TemplateOf returns the template of a pod's controller or of a CronJob, or nil if it is not kept. It must not be changed.
func TemplateOf(facts *diagnose.Facts, ref state.Ref) *corev1.PodTemplateSpec {
	if cronJob := facts.Cluster.CronJobs.Get(ref.Namespace, ref.Name); cronJob != nil && ref.Is(state.CronJobs) {
		return &cronJob.Spec.JobTemplate.Spec.Template
	}
	switch workload := facts.Cluster.Workload(ref); {
	case workload == nil:
		return nil
	case workload.Packed != nil:
		return workload.Packed.Unpack(workload.Settings)
	case workload.Job != nil:
		return cmp.Or(workload.Template, workload.Job.Template)
	default:
		return workload.Template
	}
}
