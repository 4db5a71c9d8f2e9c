package deletion

import (
	"iter"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Detector finds the objects that have been deleted and are still there.
type Detector struct{}

var kinds = diagnose.Kinds{
	Targets: []diagnose.Target{{Kind: state.Namespaces, Word: "ns"}, {Kind: state.PVs, Word: "pv"}},
	Prefetch: slices.Concat(state.WorkloadKinds,
		[]*state.Kind{state.Namespaces, state.Nodes, state.PVCs, state.PVs, state.Services, state.Ingresses}),
	OnDemand: []*state.Kind{state.Pods, state.Events, state.VolumeAttachments, state.CSINodes, state.NodeClaims},
}

// Kinds implements [diagnose.Detector].
func (Detector) Kinds() diagnose.Kinds { return kinds }

// Causes implements [diagnose.Detector].
func (Detector) Causes() []diagnose.CauseInfo { return causes }

// Detect yields a namespace after its content, so that a finding is worded for the object that is held.
func (Detector) Detect(facts *diagnose.Facts) iter.Seq[diagnose.Symptom] {
	return func(yield func(diagnose.Symptom) bool) {
		for _, pod := range facts.TerminatingPods() {
			symptom := diagnose.Symptom{
				Object: pod.Ref(), Workload: facts.WorkloadOf(pod), Related: facts.Owners(pod), Since: pod.Stopped.DeletionTimestamp.Time,
			}
			if facts.Scope.Covers(pod.Namespace) && !yield(symptom) {
				return
			}
		}
		facts.HasIn(facts.Scope.Namespace, state.PVCs)
		facts.HasIn(facts.Scope.Namespace, state.Services)
		facts.HasIn(facts.Scope.Namespace, state.Ingresses)
		objects := slices.Clone(deletedContent(facts))
		// Someone who may read only their own namespace gets no gap for the rest of the cluster.
		if target := facts.Scope.Target; facts.Scope.Namespace == "" || target.Is(state.PVs) || target.Is(state.Nodes) {
			facts.Has(state.PVs, state.Nodes, state.Namespaces)
			for _, volume := range facts.Cluster.PVs.Where(isToBeDeleted) {
				objects = append(objects, deletedVolume(volume))
			}
			objects = append(objects, deletedIn(state.Nodes, facts.Cluster.Nodes)...)
		}
		for _, namespace := range facts.Cluster.Namespaces.Where(isDeleted) {
			objects = append(objects, deletedNamespace(namespace))
		}
		for _, object := range objects {
			inScope := object.Namespace == "" || facts.Scope.Covers(object.Namespace) && !facts.IsTemporary(object.Ref)
			if inScope && !yield(diagnose.Symptom{Object: object.Ref, Workload: object.Ref, Since: object.Since}) {
				return
			}
		}
	}
}

func isDeleted[O state.Object](object O) bool { return object.GetDeletionTimestamp() != nil }

func deletedIn[O state.Object](kind *state.Kind, table state.Table[O]) (objects []deleted) {
	for _, object := range table.Where(isDeleted) {
		objects = append(objects, deletedObject(kind, object))
	}
	return objects
}

func deletedWorkload(workload *state.Workload) deleted {
	kind := state.WorkloadKinds[slices.IndexFunc(state.WorkloadKinds, workload.Is)]
	return deleted{workload.Ref, *workload.Deletion, kind, workload.Labels}
}

// deletedContent returns the deleted objects of all namespaces, apart from pods. The result is shared.
func deletedContent(facts *diagnose.Facts) []deleted {
	type key struct{}
	return diagnose.Memo(facts, key{}, func() []deleted {
		cluster := facts.Cluster
		objects := slices.Concat(
			deletedIn(state.PVCs, cluster.PVCs), deletedIn(state.Services, cluster.Services), deletedIn(state.Ingresses, cluster.Ingresses))
		for _, kind := range state.WorkloadKinds {
			for _, workload := range cluster.WorkloadsOf(kind.Name).Where(func(w *state.Workload) bool { return w.Terminating }) {
				objects = append(objects, deletedWorkload(workload))
			}
		}
		return objects
	})
}

// Explain returns what holds an object that has been deleted. It returns nothing while the deletion takes its ordinary course.
func (Detector) Explain(facts *diagnose.Facts, object state.Ref) []diagnose.Finding {
	cluster := facts.Cluster
	switch {
	case object.Is(state.Pods):
		if pod := cluster.Pods.Get(object.Namespace, object.Name); pod != nil && pod.Terminating {
			return explainPod(facts, pod)
		}
	case object.Is(state.PVs):
		if volume := cluster.PVs.Named(object.Name); volume != nil && isToBeDeleted(volume) {
			return explainVolume(facts, volume)
		}
	case object.Is(state.Nodes):
		if node := cluster.Nodes.Named(object.Name); node != nil && isDeleted(node) {
			return explainNode(facts, node)
		}
	case object.Is(state.Namespaces):
		if namespace := cluster.Namespaces.Named(object.Name); namespace != nil && isDeleted(namespace) {
			return explainNamespace(facts, namespace)
		}
	case object.Is(state.PVCs):
		if claim := cluster.PVCs.Get(object.Namespace, object.Name); claim != nil && isDeleted(claim) {
			return explainPVC(facts, claim)
		}
	case object.Is(state.Services):
		if service := cluster.Services.Get(object.Namespace, object.Name); service != nil && isDeleted(service) {
			return explainLoadBalancer(facts, deletedObject(state.Services, service), service.Status.LoadBalancer.Ingress)
		}
	case object.Is(state.Ingresses):
		if ingress := cluster.Ingresses.Get(object.Namespace, object.Name); ingress != nil && isDeleted(ingress) {
			var addresses []corev1.LoadBalancerIngress
			for _, address := range ingress.Status.LoadBalancer.Ingress {
				addresses = append(addresses, corev1.LoadBalancerIngress{IP: address.IP, Hostname: address.Hostname})
			}
			return explainLoadBalancer(facts, deletedObject(state.Ingresses, ingress), addresses)
		}
	default:
		if workload := cluster.Workload(object); workload != nil && workload.Terminating {
			return explainWorkload(facts, deletedWorkload(workload))
		}
	}
	return nil
}

// Status judges namespaces and volumes.
func (Detector) Status(facts *diagnose.Facts, object state.Ref, _ *diagnose.Blocked) diagnose.Status {
	switch {
	case object.Is(state.Namespaces):
		return statusIn(facts, state.Namespaces, facts.Cluster.Namespaces.Named(object.Name), func(*corev1.Namespace) diagnose.Status {
			return diagnose.Status{Health: diagnose.Healthy, Summary: "is active"}
		})
	case object.Is(state.PVs):
		return statusIn(facts, state.PVs, facts.Cluster.PVs.Named(object.Name), func(volume *corev1.PersistentVolume) diagnose.Status {
			return statusOfVolume(facts, volume)
		})
	}
	return diagnose.Status{}
}

// statusIn handles an object that is missing or being deleted, and calls judge for any other.
func statusIn[O interface {
	comparable
	state.Object
}](facts *diagnose.Facts, kind *state.Kind, object O, judge func(O) diagnose.Status) diagnose.Status {
	var absent O
	switch readable := facts.Has(kind); {
	case object == absent && !readable:
		return diagnose.Status{Health: diagnose.HealthUnknown}
	case object == absent:
		return diagnose.Status{Health: diagnose.Gone}
	case isDeleted(object):
		age := text.Duration(facts.Age(object.GetDeletionTimestamp().Time))
		return diagnose.Status{Health: diagnose.Unhealthy, Summary: text.Sprintf("was deleted %s ago, and has not gone yet",
			age), WaitingFor: "has not gone yet"}
	}
	return judge(object)
}
