package workload

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/rollout"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Status calls a workload healthy once it has all its pods ready and of the current revision, or has completed.
// It also judges a CronJob, or an owner that no detector has as a target, by its pods alone.
func (Detector) Status(facts *diagnose.Facts, object state.Ref, earlier *diagnose.Blocked) diagnose.Status {
	if i := slices.IndexFunc(state.WorkloadKinds, object.Is); i >= 0 {
		facts.Has(state.WorkloadKinds[i])
	} else if earlier == nil || facts.Detectors.KindOf(object) != nil && !object.Is(state.CronJobs) {
		return diagnose.Status{}
	}
	workload := facts.Cluster.Workload(object)
	switch {
	case workload == nil && earlier == nil:
		return diagnose.Status{Health: diagnose.Gone}
	case workload == nil:
	case workload.Outcome == state.JobComplete:
		return diagnose.Status{Health: diagnose.Healthy, Summary: "has finished successfully"}
	case workload.Outcome == state.JobFailed:
		return diagnose.Status{Health: diagnose.Failed, Summary: "is not stuck: it has ended, and failed"}
	case workload.Outcome == state.JobSuspended:
		return diagnose.Status{Health: diagnose.Gone, Summary: "is suspended"}
	case earlier == nil:
		return byReplicaCounts(workload)
	case workload.Terminating, workload.Desired == 0 && !object.Is(state.Jobs):
		return diagnose.Status{Health: diagnose.Gone}
	}
	// After a finding, the controller's counts may lag or may be those of an old revision, so the pods decide.
	status := statusOfPods(facts, sortPods(facts, object, *earlier), podsDesired(facts, object))
	if status.Health == diagnose.Healthy && workload != nil {
		if outdated := whyOutdated(workload); outdated != "" {
			return diagnose.Status{Health: diagnose.Unhealthy, Summary: outdated}
		}
	}
	return status
}

// whyOutdated follows the name of a workload whose pods are not all of the revision that was asked for. Otherwise it is "".
func whyOutdated(workload *state.Workload) text.Text {
	rollout := workload.Rollout
	switch {
	case workload.Unobserved:
		return "has a change that its controller has not seen yet"
	case rollout == nil, workload.Updated >= workload.Existing-rollout.Partition:
		return ""
	}
	count := text.Sprintf("has %d of %s updated, and %d of an old revision",
		workload.Updated, text.Count(int(workload.Desired), "pod"), workload.Existing-workload.Updated)
	switch {
	case workload.Paused:
		return count + "; its rollout is paused"
	case workload.PastDeadline:
		return count + "; its rollout is past its deadline"
	case rollout.Strategy == state.OnDelete:
		return count + "; with the OnDelete strategy, a pod is updated only once it is deleted"
	}
	return count + "; its rollout has not finished"
}

// byReplicaCounts goes by the controller's status, which spares a read of every pod.
func byReplicaCounts(workload *state.Workload) diagnose.Status {
	// While a workload shrinks, the counts do not say whether the pods that are ready are those that stay.
	wanted := max(workload.Desired, workload.Existing)
	ready := fmt.Sprintf("%d of %s ready", workload.Ready, text.Count(int(wanted), "pod"))
	switch outdated := whyOutdated(workload); {
	case workload.Terminating:
		return diagnose.Status{Health: diagnose.Gone, Summary: "is being deleted"}
	case workload.Desired == 0:
		return diagnose.Status{Health: diagnose.Gone, Summary: "wants no pods"}
	case outdated != "":
		return diagnose.Status{Health: diagnose.Unhealthy, Summary: outdated}
	case workload.Ready < wanted:
		return diagnose.Status{Health: diagnose.Unhealthy, Summary: text.Sprintf("has %s, and none stuck in a way that Unstick knows", ready)}
	case !workload.IsUpdated():
		return diagnose.Status{Health: diagnose.Healthy, Summary: text.Sprintf("has %s; its partition keeps the first %d on an old revision",
			ready, min(workload.Rollout.Partition, workload.Desired))}
	}
	return diagnose.Status{Health: diagnose.Healthy, Summary: text.Sprintf("is healthy: %s", ready)}
}

// podsOfWorkload returns the workload's pods, in no order.
func podsOfWorkload(facts *diagnose.Facts, workload state.Ref) []*state.Pod {
	facts.Has(state.Pods)
	type key string
	return slices.Clone(diagnose.Memo(facts, key(workload.Namespace), func() map[state.Ref][]*state.Pod {
		byWorkload := map[state.Ref][]*state.Pod{}
		for _, pod := range facts.PodsIn(workload.Namespace) {
			owner := facts.WorkloadOf(pod)
			byWorkload[owner] = append(byWorkload[owner], pod)
		}
		return byWorkload
	})[workload])
}

// podsDesired counts both revisions of a rollout, so that ready pods of the old one do not stand in for the new.
func podsDesired(facts *diagnose.Facts, ref state.Ref) int {
	var own, revisions int32
	if workload := facts.Cluster.Workload(ref); workload != nil {
		own = workload.Desired
	}
	for _, set := range rollout.ReplicaSetsOf(facts, ref) {
		revisions += set.Desired
	}
	return int(max(own, revisions))
}

// IsServing reports whether a pod is ready. A Job's has only to run, since it serves nobody.
func IsServing(pod *state.Pod) bool {
	forJob := pod.Owner.Kind == state.Jobs.Name && pod.RunsSteadily()
	return pod.Phase == corev1.PodRunning && !pod.Terminating && (pod.Ready || forJob)
}

// WhyUnready follows the pod's name.
func WhyUnready(pod *state.Pod) text.Text {
	switch {
	case pod.Terminating:
		return "is still terminating"
	case pod.Phase == corev1.PodFailed:
		return "has failed or was evicted"
	case pod.Node == "":
		return "has no node yet"
	case pod.Phase != corev1.PodRunning:
		return "has a node and has not started"
	}
	return "is running and is not ready"
}
