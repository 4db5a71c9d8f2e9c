// Package queue says why Kueue does not admit a job.
package queue

import (
	"iter"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/custom"
)

// NotAdmitted is the cause that this package introduces.
const NotAdmitted diagnose.Cause = "queue-not-admitted"

// Reason says what keeps a job in its queue.
type Reason string

// The reasons.
const (
	NoQueue       Reason = "no-queue"
	QueueStopped  Reason = "queue-stopped"
	QueueInactive Reason = "queue-inactive"
	NotSelected   Reason = "namespace-not-selected"
	NoFlavor      Reason = "no-flavor"
	// OverQuota means that the job would not fit even if nothing else ran.
	OverQuota          Reason = "over-quota"
	QuotaInUse         Reason = "quota-in-use"
	AdmissionCheck     Reason = "admission-check"
	Deactivated        Reason = "deactivated"
	PodsNotReady       Reason = "pods-not-ready"
	PodGroupIncomplete Reason = "pod-group-incomplete"
	// NoAnswer means that Kueue has not taken the next step.
	NoAnswer Reason = "no-answer"
	// Reported means that only Kueue's message is known.
	Reported Reason = "reported"
)

// Details are the details of queue-not-admitted.
type Details struct {
	diagnose.BaseDetails
	Reason       Reason              `json:"reason"`
	LocalQueue   state.Ref           `json:"localQueue,omitzero"`
	ClusterQueue string              `json:"clusterQueue,omitempty"`
	Cohort       string              `json:"cohort,omitempty"`
	Flavor       string              `json:"flavor,omitempty"`
	Resource     corev1.ResourceName `json:"resource,omitempty"`
	Unit         string              `json:"unit,omitempty"`
	Needed       int64               `json:"needed,omitempty"`
	// Available is what the queue can give now, and Maximum what it could if nothing ran. Both count what it may borrow.
	Available int64    `json:"available,omitempty"`
	Maximum   int64    `json:"maximum,omitempty"`
	ShortBy   int64    `json:"shortBy,omitempty"`
	Holders   []Holder `json:"holders,omitempty"`
}

// Holder is a job that has some of the quota.
type Holder struct {
	Job      state.Ref           `json:"job"`
	Resource corev1.ResourceName `json:"resource"`
	Amount   int64               `json:"amount"`
}

// Detector finds the jobs that wait in a queue. [GatedPods] does the same for pods.
type Detector struct{}

var _ diagnose.StableNamer = Detector{}

// Kinds has the Workloads prefetched, since nothing else shows that a suspended RayJob or the like waits.
func (Detector) Kinds() diagnose.Kinds {
	return diagnose.Kinds{
		Targets: []diagnose.Target{
			{Kind: state.QueuedWorkloads, Aliases: []string{"wl", "kwl"}},
			{Kind: state.LocalQueues, Aliases: []string{"lq", "queue"}},
			{Kind: state.ClusterQueues, Aliases: []string{"cq"}},
		},
		Prefetch: []*state.Kind{state.QueuedWorkloads, state.Jobs},
		OnDemand: []*state.Kind{state.Cohorts, state.ResourceFlavors, state.Namespaces, state.Deployments, state.Pods, state.Events},
	}
}

// Causes implements [diagnose.Detector].
func (Detector) Causes() []diagnose.CauseInfo {
	return []diagnose.CauseInfo{{Cause: NotAdmitted, Title: "Job queue"}}
}

// Detect yields the jobs that wait, the longest waiting first. Workloads that cannot be read are a gap only once something shows that Kueue is in use.
func (Detector) Detect(facts *diagnose.Facts) iter.Seq[diagnose.Symptom] {
	return func(yield func(diagnose.Symptom) bool) {
		if facts.Cluster.Coverage(state.QueuedWorkloads).Completeness == state.Unread {
			facts.AddNeed(diagnose.NeedKind{Kind: state.QueuedWorkloads})
		}
		for _, r := range indexOf(facts).waiting {
			if !facts.Scope.Covers(r.job.Namespace) || r.job.Is(state.Pods) && isGated(facts.Cluster.Pods.Get(r.job.Namespace, r.job.Name)) {
				continue
			}
			if !yield(diagnose.Symptom{Object: r.job, Workload: r.top, Source: r.ref(), Since: r.since}) {
				return
			}
		}
	}
}

// Explain returns why a Workload, or a job other than a pod, waits.
func (Detector) Explain(facts *diagnose.Facts, object state.Ref) []diagnose.Finding {
	r := indexOf(facts).byObject[object]
	if r == nil || object.Is(state.Pods) || object != r.job && object != r.ref() {
		return nil
	}
	return r.explain(facts)
}

// StableName lets jobs that have the same problem share a finding. They are made by the thousand, under any names.
func (Detector) StableName(_ *diagnose.Facts, _ diagnose.Cause, subject, blocked state.Ref) string {
	if subject == blocked {
		return "*"
	}
	return subject.Name
}

// Status calls a job that waits in a queue unhealthy, though it looks merely suspended.
func (Detector) Status(facts *diagnose.Facts, object state.Ref, _ *diagnose.Blocked) diagnose.Status {
	if r := indexOf(facts).byObject[object]; r != nil && !r.isPaused() {
		if r.workload == nil && !facts.Has(state.QueuedWorkloads) {
			return diagnose.Status{Health: diagnose.HealthUnknown, Summary: "is suspended, and may be waiting in its queue"}
		}
		return diagnose.Status{Health: diagnose.Unhealthy, Summary: "waits for Kueue to admit it"}
	}
	for _, kind := range []*state.Kind{state.QueuedWorkloads, state.LocalQueues, state.ClusterQueues} {
		switch {
		case !object.Is(kind):
		case !facts.Has(kind):
			return diagnose.Status{Health: diagnose.HealthUnknown}
		case !kind.Has(facts.Cluster, state.Key{Namespace: object.Namespace, Name: object.Name}):
			return diagnose.Status{Health: diagnose.Gone}
		case kind == state.QueuedWorkloads:
			return statusOfWorkload(facts.Cluster.QueuedWorkloads.Get(object.Namespace, object.Name))
		default:
			return statusOfQueue(facts, object)
		}
	}
	return diagnose.Status{}
}

func statusOfWorkload(workload *custom.QueuedWorkload) diagnose.Status {
	switch finished := meta.FindStatusCondition(workload.Status.Conditions, "Finished"); {
	case isFinished(workload) && finished.Reason == "Failed":
		return diagnose.Status{Health: diagnose.Failed, Summary: "is not stuck: it has ended, and failed"}
	case isFinished(workload):
		return diagnose.Status{Health: diagnose.Healthy, Summary: "has finished"}
	case isAdmitted(workload):
		return diagnose.Status{Health: diagnose.Healthy, Summary: "has been admitted; ask about its job to see how that runs"}
	}
	return diagnose.Status{Health: diagnose.Gone, Summary: "is deactivated, or is being deleted"}
}

func statusOfQueue(facts *diagnose.Facts, object state.Ref) diagnose.Status {
	name := object.Name
	if local := facts.Cluster.LocalQueues.Get(object.Namespace, object.Name); object.Is(state.LocalQueues) {
		if name = local.Spec.ClusterQueue; isStopped(local.Spec.StopPolicy) {
			return diagnose.Status{Health: diagnose.Unhealthy, Summary: "is stopped"}
		}
	}
	if !facts.Has(state.ClusterQueues, state.QueuedWorkloads) {
		return diagnose.Status{Health: diagnose.HealthUnknown}
	}
	switch queue := facts.Cluster.ClusterQueues.Named(name); {
	case queue == nil:
		return diagnose.Status{Health: diagnose.Unhealthy, Summary: text.Sprintf("leads to ClusterQueue %s, which was not found", name)}
	case !meta.IsStatusConditionTrue(queue.Status.Conditions, "Active"):
		return diagnose.Status{Health: diagnose.Unhealthy, Summary: "cannot admit anything, since the ClusterQueue is not active"}
	case queue.Status.PendingWorkloads > 0:
		return diagnose.Status{Health: diagnose.HealthUnknown, Summary: text.Sprintf("is active, with %s waiting in the ClusterQueue",
			text.Count(int(queue.Status.PendingWorkloads), "job"))}
	}
	return diagnose.Status{Health: diagnose.Healthy, Summary: "is healthy: active, with nothing waiting"}
}

// GatedPods explains the pods that Kueue holds at a scheduling gate, and leaves other gates to [scheduling.HeldByGate].
func GatedPods(facts *diagnose.Facts, class *scheduling.PodClass) []diagnose.Finding {
	if isGated(class.Pod) {
		if findings := requestOfPod(facts, class.Pod).explain(facts); len(findings) > 0 {
			return findings
		}
	}
	return scheduling.HeldByGate(facts, class)
}

func isGated(pod *state.Pod) bool {
	return pod != nil && pod.Suspect != nil && slices.Contains(pod.Suspect.Spec.SchedulingGates, corev1.PodSchedulingGate{Name: admissionGate})
}
