package diagnose

import (
	"slices"
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/k8s/state"
)

// WorkloadOf returns what a person would edit to change the pod: its topmost owner, or the pod itself.
func (f *Facts) WorkloadOf(pod *state.Pod) state.Ref {
	if owners := f.Owners(pod); len(owners) > 0 {
		return owners[len(owners)-1]
	}
	return pod.Ref()
}

// Owners returns the pod's controller, that one's controller, and so on.
func (f *Facts) Owners(pod *state.Pod) []state.Ref {
	if pod.Owner == (state.Ref{}) {
		return nil
	}
	owners := []state.Ref{pod.Owner}
	if workload := f.Cluster.Workload(pod.Owner); workload != nil {
		if workload.Owner != (state.Ref{}) {
			owners = append(owners, workload.Owner)
		}
		return owners
	}
	// A Deployment names its ReplicaSets after itself, so the answer is the same where those were not saved.
	hash := pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey]
	if name, named := strings.CutSuffix(pod.Owner.Name, "-"+hash); named && pod.Owner.Is(state.ReplicaSets) {
		owners = append(owners, state.Deployments.Ref(pod.Namespace, name))
	}
	if name := cronJobOf(pod); name != "" {
		owners = append(owners, state.CronJobs.Ref(pod.Namespace, name))
	}
	return owners
}

// cronJobOf reads the name of a pod's Job. A CronJob adds the minute of the run, counted from 1970, to its own.
func cronJobOf(pod *state.Pod) string {
	const longestRun = 30 * 24 * time.Hour
	at := strings.LastIndex(pod.Owner.Name, "-")
	minute, err := strconv.ParseInt(pod.Owner.Name[at+1:], 10, 32)
	if err != nil || at < 0 || !pod.Owner.Is(state.Jobs) || pod.Created.Sub(time.Unix(minute*60, 0)).Abs() > longestRun {
		return ""
	}
	return pod.Owner.Name[:at]
}

// PodsOf returns the pods of the workloads, in no order. A transfer's pod counts for the PVC that it fills.
func (f *Facts) PodsOf(workloads []state.Ref) []*state.Pod {
	f.Has(state.Pods)
	wanted, namespaces := sets.New(workloads...), sets.New[string]()
	for _, workload := range workloads {
		namespaces.Insert(workload.Namespace)
	}
	isWanted := func(pod *state.Pod) bool { return wanted.Has(f.WorkloadOf(pod)) }
	var pods []*state.Pod
	for namespace := range namespaces {
		for _, group := range f.Census().GroupsIn(namespace) {
			// Where their owner is held, replicas have the same workload.
			if f.Cluster.Workload(group.Owner) == nil || isWanted(group.Pods[0]) {
				pods = append(pods, slices.DeleteFunc(slices.Clone(group.Pods), func(pod *state.Pod) bool { return !isWanted(pod) })...)
			}
		}
	}
	for _, pod := range f.TransferPods() {
		if namespaces.Has(pod.Namespace) && !isWanted(pod) && wanted.Has(f.onBehalfOf(pod.Ref())) {
			pods = append(pods, pod)
		}
	}
	return pods
}
