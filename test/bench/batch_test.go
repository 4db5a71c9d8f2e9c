package bench

import (
	"fmt"
	"maps"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/k8s/state"
)

const (
	queueLabel    = "kueue.x-k8s.io/queue-name"
	clusterQueues = 4
	// A CronJob keeps this many finished Jobs, by default.
	keptRuns = 3
)

// addBatch adds the CronJobs, and the Jobs that Kueue has admitted. It returns how many pods they have.
func (c *cluster) addBatch() (pods int) {
	add := func(kind *state.Kind, replicas int, finished bool) *workload {
		w := c.newWorkload(kind, pick(c, c.namespaces...), fmt.Sprintf("batch-%d", len(c.batch)))
		w.spec.RestartPolicy, w.finished = corev1.RestartPolicyNever, finished
		c.bindReplicas(w, replicas)
		c.batch, pods = append(c.batch, w), pods+replicas
		return w
	}
	for range c.pods / 200 {
		add(state.CronJobs, keptRuns, true)
	}
	for range c.pods / 100 {
		add(state.Jobs, 1+c.random.IntN(4), c.oneIn(2))
	}
	// Nothing waits for a Job's pod to be ready, so these never become stuck.
	for range c.inFlux() {
		add(state.Jobs, 1, false).unready = true
	}
	return pods
}

func (c *cluster) sendBatch(to sink) {
	queueOf, reserved := map[string]string{}, map[string]int{}
	for i, namespace := range c.namespaces {
		queueOf[namespace] = fmt.Sprintf("queue-%d", i%clusterQueues)
		c.send(to, state.LocalQueues, namespace, "batch", "spec: {clusterQueue: %s}", queueOf[namespace])
	}
	for _, w := range c.batch {
		if w.kind == state.CronJobs {
			c.sendCronJob(w, to)
			continue
		}
		c.sendQueuedJob(w, queueOf[w.namespace], to)
		if !w.finished {
			reserved[queueOf[w.namespace]] += len(w.nodes)
		}
	}
	c.send(to, state.ResourceFlavors, "", "general", "spec: {}")
	for i := range clusterQueues {
		name := fmt.Sprintf("queue-%d", i)
		c.send(to, state.ClusterQueues, "", name, `spec: {namespaceSelector: {}, cohortName: all,
			resourceGroups: [{coveredResources: [pods], flavors: [{name: general, resources: [{name: pods, nominalQuota: %d}]}]}]},
			status: {conditions: [%s], flavorsReservation: [{name: general, resources: [{name: pods, total: %d}]}]}`,
			c.pods, c.condition("Active", "Ready"), reserved[name])
	}
}

// sendCronJob sends one that runs daily, and ran when the cluster was made.
func (c *cluster) sendCronJob(w *workload, to sink) {
	at := c.created.UTC()
	cronJob := &batchv1.CronJob{
		ObjectMeta: c.meta(w.namespace, w.name),
		Spec:       batchv1.CronJobSpec{Schedule: fmt.Sprintf("%d %d * * *", at.Minute(), at.Hour()), TimeZone: new("UTC"), ConcurrencyPolicy: batchv1.ForbidConcurrent},
		Status:     batchv1.CronJobStatus{LastScheduleTime: &c.created, LastSuccessfulTime: &c.created},
	}
	cronJob.Spec.JobTemplate.Spec.Template = w.template()
	cronJob.ManagedFields = c.managedFields("deployer", cronJob.Spec)
	to(state.CronJobs, cronJob)
	for i := range w.nodes {
		run := *w
		run.name, run.nodes = fmt.Sprintf("%s-%d", w.name, i), w.nodes[i:i+1]
		job := c.job(&run)
		job.OwnerReferences = []metav1.OwnerReference{controllerRef(state.CronJobs, cronJob)}
		c.sendJob(&run, job, to)
	}
}

func (c *cluster) sendQueuedJob(w *workload, clusterQueue string, to sink) {
	job := c.job(w)
	job.Labels[queueLabel] = "batch"
	c.sendJob(w, job, to)
	conditions := c.condition("QuotaReserved", "QuotaReserved") + ", " + c.condition("Admitted", "Admitted")
	if w.finished {
		conditions += ", " + c.condition("Finished", "Succeeded")
	}
	queued := c.object(state.QueuedWorkloads, w.namespace, "job-"+w.name, `spec: {queueName: batch,
		podSets: [{name: main, count: %d, template: {spec: {containers: [{resources: {requests: {cpu: %s}}}]}}}]},
		status: {conditions: [%s], admission: {clusterQueue: %s, podSetAssignments: [{flavors: {pods: general}, resourceUsage: {pods: %[1]d}}]}}`,
		len(w.nodes), w.spec.Containers[0].Resources.Requests.Cpu(), conditions, clusterQueue)
	queued.SetOwnerReferences([]metav1.OwnerReference{controllerRef(state.Jobs, job)})
	// A real one has the whole pod template, which these fields stand in for.
	queued.SetManagedFields(append(queued.GetManagedFields(), c.managedFields("kueue", job.Spec)...))
	to(state.QueuedWorkloads, queued)
}

func (c *cluster) job(w *workload) *batchv1.Job {
	pods := int32(len(w.nodes))
	job := &batchv1.Job{
		ObjectMeta: c.meta(w.namespace, w.name),
		Spec:       batchv1.JobSpec{Parallelism: &pods, Completions: &pods, BackoffLimit: new(int32(6)), Selector: selecting(w.labels[appLabel]), Template: w.template()},
		Status:     batchv1.JobStatus{StartTime: &c.created, Active: pods, Ready: &pods},
	}
	job.Labels, job.ManagedFields = maps.Clone(w.labels), c.managedFields("deployer", job.Spec)
	if w.unready {
		job.Status.Ready = new(int32)
	}
	if w.finished {
		job.Status = batchv1.JobStatus{StartTime: &c.created, CompletionTime: &c.created, Succeeded: pods, Conditions: []batchv1.JobCondition{
			{Type: batchv1.JobComplete, Status: corev1.ConditionTrue, LastTransitionTime: c.created},
		}}
	}
	return job
}

func (c *cluster) sendJob(w *workload, job *batchv1.Job, to sink) {
	to(state.Jobs, job)
	for i := range w.nodes {
		pod := c.pod(w, controllerRef(state.Jobs, job), w.labels, i)
		switch {
		case w.finished:
			c.complete(pod)
		case w.unready:
			makeUnready(pod)
			to(state.Events, c.probeFailure(pod))
		}
		to(state.Pods, pod)
	}
}
