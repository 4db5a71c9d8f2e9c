package queue

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/custom"
)

// The names that Kueue uses on jobs and pods.
const (
	admissionGate       = "kueue.x-k8s.io/admission"
	queueLabel          = "kueue.x-k8s.io/queue-name"
	prebuiltLabel       = "kueue.x-k8s.io/prebuilt-workload-name"
	groupLabel          = "kueue.x-k8s.io/pod-group-name"
	groupSizeAnnotation = "kueue.x-k8s.io/pod-group-total-count"
)

// request is one job's wait for admission.
type request struct {
	// workload is nil where Kueue has made none, or it cannot be seen.
	workload *custom.QueuedWorkload
	// job is what Kueue holds back, and top is its topmost owner or itself.
	job, top  state.Ref
	queueName string
	since     time.Time
}

// index holds every request of the cluster.
type index struct {
	// waiting are the oldest first.
	waiting []*request
	// byObject finds a waiting request by its Workload, its job or that one's owner.
	byObject map[state.Ref]*request
	// byOwner holds the Workloads that have not finished, and byQueue all that have had quota, by ClusterQueue.
	byOwner map[state.Ref]*custom.QueuedWorkload
	byQueue map[string][]*custom.QueuedWorkload
}

func indexOf(facts *diagnose.Facts) *index {
	type key struct{}
	return diagnose.Memo(facts.Actual(), key{}, func() *index {
		i := &index{byObject: map[state.Ref]*request{}, byOwner: map[state.Ref]*custom.QueuedWorkload{}, byQueue: map[string][]*custom.QueuedWorkload{}}
		for _, workload := range facts.Cluster.QueuedWorkloads.Sorted() {
			i.addWorkload(facts, workload)
		}
		for _, job := range facts.Cluster.Jobs.Where(func(job *state.Workload) bool { return isSuspended(job) && job.Labels[queueLabel] != "" }) {
			if i.byOwner[job.Ref] == nil && facts.Cluster.QueuedWorkloads.Get(job.Namespace, job.Labels[prebuiltLabel]) == nil {
				i.waiting = append(i.waiting, &request{job: job.Ref, top: cmp.Or(job.Owner, job.Ref), queueName: job.Labels[queueLabel], since: job.Created})
			}
		}
		slices.SortStableFunc(i.waiting, func(a, b *request) int { return a.since.Compare(b.since) })
		for _, r := range slices.Backward(i.waiting) {
			i.byObject[r.ref()], i.byObject[r.job], i.byObject[r.top] = r, r, r
		}
		return i
	})
}

func (i *index) addWorkload(facts *diagnose.Facts, workload *custom.QueuedWorkload) {
	if admission := workload.Status.Admission; admission != nil {
		i.byQueue[admission.ClusterQueue] = append(i.byQueue[admission.ClusterQueue], workload)
	}
	if isFinished(workload) || workload.DeletionTimestamp != nil {
		return
	}
	for _, owner := range workload.OwnerReferences {
		i.byOwner[refTo(workload.Namespace, owner)] = workload
	}
	job := facts.Cluster.Workload(jobOf(workload))
	if job != nil && (job.Terminating || job.Outcome == state.JobComplete || job.Outcome == state.JobFailed) {
		return
	}
	held := !isAdmitted(workload) || job != nil && isSuspended(job)
	if held && !runsElsewhere(workload) {
		i.waiting = append(i.waiting, requestOf(facts, workload))
	}
}

func isSuspended(job *state.Workload) bool {
	return job.Outcome == state.JobSuspended && !job.Terminating
}

func isFinished(workload *custom.QueuedWorkload) bool {
	return meta.IsStatusConditionTrue(workload.Status.Conditions, "Finished")
}

func isAdmitted(workload *custom.QueuedWorkload) bool {
	return meta.IsStatusConditionTrue(workload.Status.Conditions, "Admitted")
}

// runsElsewhere reports whether MultiKueue has sent the job to another cluster. Its copy here may stay suspended or gated.
func runsElsewhere(workload *custom.QueuedWorkload) bool {
	return workload != nil && slices.ContainsFunc(workload.Status.AdmissionChecks, func(check custom.AdmissionCheckState) bool {
		return strings.HasPrefix(check.Message, "The workload got reservation on")
	})
}

func isStopped(policy string) bool { return policy == "Hold" || policy == "HoldAndDrain" }

// conditionOf returns a zero condition where the Workload has none of the type, or is nil.
func conditionOf(workload *custom.QueuedWorkload, kind string) metav1.Condition {
	if workload == nil {
		return metav1.Condition{}
	}
	return ptr.Deref(meta.FindStatusCondition(workload.Status.Conditions, kind), metav1.Condition{})
}

// jobOf returns the Workload's first owner, or the Workload itself.
func jobOf(workload *custom.QueuedWorkload) state.Ref {
	if len(workload.OwnerReferences) == 0 {
		return state.QueuedWorkloads.RefTo(workload)
	}
	return refTo(workload.Namespace, workload.OwnerReferences[0])
}

func refTo(namespace string, owner metav1.OwnerReference) state.Ref {
	return state.Ref{Group: state.CustomGroup(owner.APIVersion), Kind: owner.Kind, Namespace: namespace, Name: owner.Name}
}

func topOf(facts *diagnose.Facts, job state.Ref) state.Ref {
	if pod := facts.Cluster.Pods.Get(job.Namespace, job.Name); pod != nil && job.Is(state.Pods) {
		return facts.WorkloadOf(pod)
	}
	if owned := facts.Cluster.Workload(job); owned != nil {
		return cmp.Or(owned.Owner, job)
	}
	return job
}

func requestOf(facts *diagnose.Facts, workload *custom.QueuedWorkload) *request {
	r := &request{workload: workload, job: jobOf(workload), queueName: workload.Spec.QueueName, since: workload.CreationTimestamp.Time}
	r.top = topOf(facts, r.job)
	if evicted := conditionOf(workload, "Evicted"); evicted.Status == metav1.ConditionTrue {
		r.since = evicted.LastTransitionTime.Time
	}
	return r
}

func requestOfPod(facts *diagnose.Facts, pod *state.Pod) *request {
	workload := facts.Cluster.QueuedWorkloads.Get(pod.Namespace, cmp.Or(pod.Labels[prebuiltLabel], pod.Labels[groupLabel]))
	for _, owner := range append([]state.Ref{pod.Ref()}, facts.Owners(pod)...) {
		workload = cmp.Or(workload, indexOf(facts).byOwner[owner])
	}
	r := &request{queueName: pod.Labels[queueLabel], since: pod.Created}
	if workload != nil && !isFinished(workload) {
		r = requestOf(facts, workload)
	}
	r.job, r.top = pod.Ref(), facts.WorkloadOf(pod)
	return r
}

// ref names the Workload, or the job if it has none.
func (r *request) ref() state.Ref {
	if r.workload == nil {
		return r.job
	}
	return state.QueuedWorkloads.RefTo(r.workload)
}

// displayRef names the job in findings. For a pod, that is its top-level owner.
func (r *request) displayRef() state.Ref {
	if r.job.Is(state.Pods) {
		return r.top
	}
	return r.job
}

func (r *request) localQueue() state.Ref { return state.LocalQueues.Ref(r.job.Namespace, r.queueName) }

// kueueMessage returns Kueue's reason why the Workload has no quota, or "".
func (r *request) kueueMessage() string {
	if reserved := conditionOf(r.workload, "QuotaReserved"); reserved.Status == metav1.ConditionFalse {
		return reserved.Message
	}
	return ""
}

func (r *request) isActive() bool {
	return r.workload == nil || ptr.Deref(r.workload.Spec.Active, true)
}

// isPaused reports whether the Workload was deactivated on purpose: by a person, or at the end of the time that it was given.
func (r *request) isPaused() bool {
	if r.isActive() {
		return false
	}
	evicted := conditionOf(r.workload, "Evicted")
	byKueue := strings.Contains(evicted.Message, " due to ") || r.checkIn("Rejected") != nil
	return !byKueue || strings.Contains(evicted.Message, "maximum execution time")
}

// checkIn returns the first admission check in one of the states, or nil.
func (r *request) checkIn(states ...string) *custom.AdmissionCheckState {
	for i, check := range r.workload.Status.AdmissionChecks {
		if slices.Contains(states, check.State) {
			return &r.workload.Status.AdmissionChecks[i]
		}
	}
	return nil
}

// kubectlOn gives the Workload its group, since Kubernetes has a kind of the same name.
func kubectlOn(facts *diagnose.Facts, verb string, object state.Ref, more ...string) text.Text {
	if object.Is(state.QueuedWorkloads) {
		object.Group = state.QueuedWorkloads.Group
	}
	return facts.KubectlOn(verb, object, more...)
}

func (r *request) describeAdvice(facts *diagnose.Facts, words text.Text) diagnose.Advice {
	return diagnose.Advice{Text: words, Command: kubectlOn(facts, "describe", r.ref())}
}

// finding starts one that quotes Kueue.
func (r *request) finding(subject state.Ref, reason Reason, summary text.Text, advice ...diagnose.Advice) diagnose.Finding {
	return diagnose.Finding{
		Cause: NotAdmitted, Subject: subject, Key: string(reason), Summary: summary, Advice: advice,
		Details: &Details{Reason: reason}, Evidence: []text.Text{diagnose.Quote("Kueue", r.kueueMessage())},
	}
}

// stuckAfter returns the finding as stuck once the limit has passed since start, and as waiting before that.
func stuckAfter(facts *diagnose.Facts, start time.Time, limit time.Duration, finding diagnose.Finding) []diagnose.Finding {
	if facts.Age(start) < limit {
		finding = diagnose.AsWaiting(finding, finding.Summary)
	}
	return []diagnose.Finding{finding}
}

// rules are in the order of the steps that a job goes through.
var rules = []diagnose.Rule[*request]{deactivated, notReleased, checksPending, queueUnusable, noWorkload, backingOff, quotaShort, notTried}

func (r *request) explain(facts *diagnose.Facts) []diagnose.Finding {
	facts.Has(state.QueuedWorkloads)
	if runsElsewhere(r.workload) {
		sent := r.finding(r.displayRef(), AdmissionCheck, "")
		return []diagnose.Finding{diagnose.AsWaiting(sent, text.Sprintf("%s has been sent to another cluster by MultiKueue.", r.displayRef()))}
	}
	if r.isPaused() {
		if !r.job.Is(state.Pods) {
			return nil
		}
		paused := r.finding(r.displayRef(), Deactivated, "")
		return []diagnose.Finding{diagnose.AsWaiting(paused, text.Sprintf("%s waits until its Workload is activated again.", r.displayRef()))}
	}
	findings := diagnose.FirstAnswer(rules, facts, r)
	for i := range findings {
		findings[i].Related = append(slices.Clone(findings[i].Related), r.ref(), r.localQueue())
		details, own := findings[i].Details.(*Details)
		if !own || r.queueName == "" {
			continue
		}
		details.LocalQueue, details.ClusterQueue = r.localQueue(), r.clusterQueueName(facts)
		findings[i].Related = append(findings[i].Related, state.ClusterQueues.Ref("", details.ClusterQueue))
	}
	return findings
}

// clusterQueueName returns "" where it is not known.
func (r *request) clusterQueueName(facts *diagnose.Facts) string {
	if r.workload != nil && r.workload.Status.Admission != nil {
		return r.workload.Status.Admission.ClusterQueue
	}
	if local := facts.Cluster.LocalQueues.Get(r.job.Namespace, r.queueName); local != nil {
		return local.Spec.ClusterQueue
	}
	return ""
}
