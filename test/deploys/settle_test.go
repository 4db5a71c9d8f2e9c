package deploys

import (
	"fmt"
	"hash/crc32"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/unstick-bot/unstick/k8s/state"
)

// quietRounds is how many times in a row all must try again and change nothing.
const quietRounds = 2

// settle returns once the controllers and the scheduler have nothing left to do. What has failed is tried again by itself
// only after a backoff of up to minutes, so settle has it tried again at once.
func (st *stage) settle() {
	for quiet := 0; quiet < quietRounds; {
		st.awaitIdle()
		before := st.fingerprint()
		st.nudge()
		st.awaitProbe()
		if quiet++; st.awaitIdle() || st.fingerprint() != before {
			quiet = 0
		}
	}
}

// awaitIdle reports whether it had to wait.
func (st *stage) awaitIdle() (waited bool) {
	ticker := time.NewTicker(200 * time.Millisecond)
	defer ticker.Stop()
	var busy string
	defer func() {
		if busy != "" {
			st.t.Log("still busy: " + busy)
		}
	}()
	// The lab's patience starts anew with each step that is made.
	for busy = st.busy(); busy != ""; waited = true {
		before := st.fingerprint()
		st.WaitFor(st.t, "the lab to move on", func() bool {
			<-ticker.C
			busy = st.busy()
			return busy == "" || st.fingerprint() != before
		})
	}
	return waited
}

// busy names something that is sure to move on, or returns "".
func (st *stage) busy() string {
	st.stopChurn()
	if st.runDriver() {
		return "a volume"
	}
	pods := all(st.seen.Core().V1().Pods().Lister())
	for _, pod := range pods {
		unanswered := pod.Spec.NodeName == "" && (state.PodCondition(pod, corev1.PodScheduled).Type == "" || pod.Status.NominatedNodeName != "")
		starting := pod.Spec.NodeName != "" && pod.Status.Phase == corev1.PodPending && (st.canStart(pod) || st.awaitsDisk(pod, pods))
		uncounted := pod.Status.Phase == corev1.PodSucceeded && slices.Contains(pod.Finalizers, batchv1.JobTrackingFinalizer)
		if unanswered || starting || uncounted || pod.DeletionTimestamp != nil {
			return "pod " + pod.Namespace + "/" + pod.Name
		}
	}
	apps := st.seen.Apps().V1()
	for _, d := range all(apps.Deployments().Lister()) {
		if d.Status.ObservedGeneration < d.Generation {
			return "Deployment " + d.Namespace + "/" + d.Name
		}
	}
	for _, set := range all(apps.ReplicaSets().Lister()) {
		if set.Status.ObservedGeneration < set.Generation {
			return "ReplicaSet " + set.Namespace + "/" + set.Name
		}
	}
	return ""
}

// maxPods is many times what any scenario needs.
const maxPods = 70

// stopChurn deletes the workloads of a scenario whose pods replace each other for ever, and so leaves them unfinished.
func (st *stage) stopChurn() {
	for _, pod := range all(st.seen.Core().V1().Pods().Lister()) {
		st.created[pod.Namespace].Insert(pod.UID)
	}
	for _, s := range st.scenarios {
		if st.created[s.name].Len() > maxPods {
			st.t.Logf("%s never comes to rest:\n%s\n%s", s.name, s.describe(), st.describePods(s))
			ctx, apps := st.t.Context(), st.Client.AppsV1()
			st.must(nil, apps.Deployments(s.name).DeleteCollection(ctx, metav1.DeleteOptions{}, metav1.ListOptions{}))
			st.must(nil, apps.StatefulSets(s.name).DeleteCollection(ctx, metav1.DeleteOptions{}, metav1.ListOptions{}))
			st.must(nil, apps.DaemonSets(s.name).DeleteCollection(ctx, metav1.DeleteOptions{}, metav1.ListOptions{}))
			clear(st.created[s.name])
		}
	}
}

// awaitsDisk reports whether one of the pod's disks is attached nowhere, or where no pod uses it.
func (st *stage) awaitsDisk(pod *corev1.Pod, pods []*corev1.Pod) bool {
	return slices.ContainsFunc(st.disksOf(pod), func(disk string) bool {
		node := st.attachedTo(disk)
		return node == "" || !slices.ContainsFunc(pods, func(other *corev1.Pod) bool {
			return other.Spec.NodeName == node && other.Status.Phase != corev1.PodSucceeded && slices.Contains(st.disksOf(other), disk)
		})
	})
}

// fingerprint changes with anything that brings a rollout further.
func (st *stage) fingerprint() (sum uint32) {
	add := func(values ...any) { sum += crc32.ChecksumIEEE(fmt.Append(nil, values...)) }
	for _, pod := range all(st.seen.Core().V1().Pods().Lister()) {
		if pod.Namespace != metav1.NamespaceDefault {
			add(pod.UID, pod.Spec.NodeName, pod.Status.Phase)
		}
	}
	for _, claim := range all(st.seen.Core().V1().PersistentVolumeClaims().Lister()) {
		add(claim.UID, claim.Status.Phase)
	}
	for _, quota := range all(st.seen.Core().V1().ResourceQuotas().Lister()) {
		for name, used := range quota.Status.Used {
			add(quota.UID, name, used.String())
		}
	}
	for _, set := range all(st.seen.Apps().V1().ReplicaSets().Lister()) {
		add(set.UID, set.Generation, set.Status.AvailableReplicas)
	}
	for _, s := range st.scenarios {
		add(s.name, st.unfinished(s))
	}
	return sum
}

// nudge makes a change without meaning to each object that waits.
func (st *stage) nudge() {
	st.nudges++
	ctx, options := st.t.Context(), metav1.PatchOptions{}
	touch := fmt.Appendf(nil, `{"metadata":{"annotations":{"lab/nudge":"%d"}}}`, st.nudges)
	apps := st.seen.Apps().V1()
	for _, quota := range all(st.seen.Core().V1().ResourceQuotas().Lister()) {
		recount := fmt.Appendf(nil, `{"spec":{"hard":{"count/secrets":"%d"}}}`, 100+st.nudges)
		st.must(st.Client.CoreV1().ResourceQuotas(quota.Namespace).Patch(ctx, quota.Name, types.MergePatchType, recount, options))
	}
	for _, set := range all(apps.ReplicaSets().Lister()) {
		if set.Status.Replicas < *set.Spec.Replicas {
			st.unlessGone(st.Client.AppsV1().ReplicaSets(set.Namespace).Patch(ctx, set.Name, types.MergePatchType, touch, options))
		}
	}
	for _, set := range all(apps.StatefulSets().Lister()) {
		st.must(st.Client.AppsV1().StatefulSets(set.Namespace).Patch(ctx, set.Name, types.MergePatchType, touch, options))
	}
	for _, set := range all(apps.DaemonSets().Lister()) {
		st.must(st.Client.AppsV1().DaemonSets(set.Namespace).Patch(ctx, set.Name, types.MergePatchType, touch, options))
	}
	for _, job := range all(st.seen.Batch().V1().Jobs().Lister()) {
		if job.Status.CompletionTime == nil {
			st.unlessGone(st.Client.BatchV1().Jobs(job.Namespace).Patch(ctx, job.Name, types.MergePatchType, touch, options))
		}
	}
	// The scheduler tries again for a pod that comes to tolerate more, since another scenario's taint is among its reasons.
	tolerate := fmt.Appendf(nil, `[{"op":"add","path":"/spec/tolerations/-","value":{"key":"lab/nudge-%d","operator":"Exists"}}]`, st.nudges)
	for _, pod := range all(st.seen.Core().V1().Pods().Lister()) {
		if pod.Spec.NodeName == "" {
			st.unlessGone(st.Client.CoreV1().Pods(pod.Namespace).Patch(ctx, pod.Name, types.JSONPatchType, tolerate, options))
		}
	}
}

// awaitProbe queues a Job behind all the work, and waits for the scheduler to refuse its pod and for its controller to count that.
// The latter takes the second for which that controller gathers changes, which is also the scheduler's backoff.
func (st *stage) awaitProbe() {
	ctx, jobs := st.t.Context(), st.Client.BatchV1().Jobs(metav1.NamespaceDefault)
	template := corev1.PodTemplateSpec{Spec: corev1.PodSpec{
		Containers: []corev1.Container{{Name: "main", Image: "app"}}, RestartPolicy: corev1.RestartPolicyNever, PriorityClassName: low,
	}}
	probe, err := jobs.Create(ctx, &batchv1.Job{ObjectMeta: metav1.ObjectMeta{GenerateName: "probe-"}, Spec: batchv1.JobSpec{Template: template}}, metav1.CreateOptions{})
	st.must(nil, err)
	pods := st.seen.Core().V1().Pods().Lister().Pods(metav1.NamespaceDefault)
	st.WaitFor(st.t, "the scheduler to refuse "+probe.Name, func() bool {
		return slices.ContainsFunc(all(pods), func(pod *corev1.Pod) bool { return len(pod.Status.Conditions) > 0 })
	})
	st.must(jobs.Patch(ctx, probe.Name, types.MergePatchType, []byte(`{"spec":{"suspend":true}}`), metav1.PatchOptions{}))
	st.WaitFor(st.t, "the pod of "+probe.Name+" to go", func() bool { return len(all(pods)) == 0 })
	st.must(nil, jobs.Delete(ctx, probe.Name, metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)}))
}

// unfinished names the release's workloads that do not have what they ask for, much as kubectl rollout status judges it.
func (st *stage) unfinished(s *scenario) (names []string) {
	for _, w := range s.workloads {
		if !st.isFinished(s.name, w) {
			names = append(names, w.name)
		}
	}
	return names
}

func (st *stage) isFinished(namespace string, w *workload) bool {
	apps, wanted := st.seen.Apps().V1(), int32(w.replicas)
	switch w.kind {
	case "Deployment":
		d, err := apps.Deployments().Lister().Deployments(namespace).Get(w.name)
		return err == nil && d.Status.UpdatedReplicas == wanted && d.Status.Replicas == wanted && d.Status.AvailableReplicas == wanted
	case "StatefulSet":
		set, err := apps.StatefulSets().Lister().StatefulSets(namespace).Get(w.name)
		return err == nil && set.Status.Replicas == wanted && set.Status.ReadyReplicas == wanted && set.Status.UpdatedReplicas >= wanted-w.partition
	case "DaemonSet":
		set, err := apps.DaemonSets().Lister().DaemonSets(namespace).Get(w.name)
		if err != nil {
			return false
		}
		// A surge pod that waits shows in none of the counts.
		waits := func(pod *corev1.Pod) bool {
			return pod.Labels["app"] == w.name && pod.Status.Phase == corev1.PodPending
		}
		return set.Status.UpdatedNumberScheduled == set.Status.DesiredNumberScheduled && set.Status.NumberAvailable == set.Status.DesiredNumberScheduled &&
			!slices.ContainsFunc(all(st.seen.Core().V1().Pods().Lister().Pods(namespace)), waits)
	case "Pod":
		pod, err := st.seen.Core().V1().Pods().Lister().Pods(namespace).Get(w.name)
		return err == nil && pod.Status.Phase == corev1.PodRunning
	}
	job, err := st.seen.Batch().V1().Jobs().Lister().Jobs(namespace).Get(w.name)
	return err == nil && job.Status.Succeeded >= wanted
}
