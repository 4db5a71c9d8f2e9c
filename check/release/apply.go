package release

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/workload"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/unapplied"
)

// Applied is a cluster at the moment when a release has been applied, and no pod has yet been created or deleted.
type Applied struct {
	*Release
	// Facts have the release's objects, and the PVCs that its StatefulSets would create. New PVCs are Pending.
	// Pods, ReplicaSets and the use of quotas are as before. Facts.Actual() has none of the release.
	Facts *diagnose.Facts
	// Workloads are in the manifests' order.
	Workloads []*Workload
	// NewPVCs are those that do not exist yet.
	NewPVCs []NewPVC
}

// NewPVC is a PVC that the release creates, and the manifest that it comes from: its own, or a StatefulSet's.
type NewPVC struct {
	*corev1.PersistentVolumeClaim
	From state.Ref
}

// Apply calls look on the cluster with the release applied. The needs and gaps of look reach the facts.
func (r *Release) Apply(facts *diagnose.Facts, look func(*Applied)) {
	for _, object := range r.Objects {
		if object.Kind != nil {
			facts.Has(object.Kind)
		}
	}
	applied := &Applied{Release: r}
	facts.WhatIf(func(changed *diagnose.Facts) {
		changed.Cluster, changed.Manifests = facts.Cluster.Clone(), r.manifests(facts.Cluster)
		applied.Facts = changed
		applied.putAll()
	}, func(*diagnose.Facts) { look(applied) })
}

func (r *Release) manifests(live *state.Cluster) *diagnose.Manifests {
	manifests := &diagnose.Manifests{Positions: map[state.Ref]string{}}
	for _, object := range r.Objects {
		manifests.Positions[object.Ref()] = object.Position.String()
		if object.Kind == state.Namespaces {
			manifests.Positions[state.NamespaceRef(object.GetName())] = object.Position.String()
		}
	}
	manifests.Exists = func(ref state.Ref) bool {
		i := slices.IndexFunc(state.Kinds, ref.Is)
		if i < 0 || live.Coverage(state.Kinds[i]).Completeness != state.Complete {
			return manifests.Positions[ref] == ""
		}
		if state.Kinds[i].Scope == state.ClusterWide {
			ref.Namespace = ""
		}
		return state.Kinds[i].Has(live, state.Key{Namespace: ref.Namespace, Name: ref.Name})
	}
	return manifests
}

// Exists reports whether the cluster had the object before the release.
func (a *Applied) Exists(object unapplied.Object) bool {
	return object.Kind != nil && object.Kind.Has(a.Facts.Actual().Cluster, state.Key{Namespace: object.GetNamespace(), Name: object.GetName()})
}

// keptAsLive are the kinds whose live object says more than its manifest, and whose spec a deploy hardly changes.
var keptAsLive = []*state.Kind{state.PVs, state.Nodes, state.APIServices, state.NodePools, state.EC2NodeClasses, state.AutoNodeClasses}

// putAll goes in stages, since the later ones read the earlier. Rules memoize, so each stage reads through a WhatIf of its own.
func (a *Applied) putAll() {
	for _, object := range a.Objects {
		later := object.Kind == nil || object.Kind == state.PVCs || templateOf(object.Object) != nil
		if !later && !(slices.Contains(keptAsLive, object.Kind) && a.Exists(object)) {
			a.put(object.Kind, copyOf(object.Object))
		}
	}
	a.Facts.WhatIf(func(*diagnose.Facts) {}, func(facts *diagnose.Facts) {
		for _, object := range a.Objects {
			if w := workloadOf(facts, object); w != nil {
				a.Workloads = append(a.Workloads, w)
			}
		}
	})
	for _, object := range a.Objects {
		if claim, isPVC := object.Object.(*corev1.PersistentVolumeClaim); isPVC {
			a.putPVC(claim.DeepCopy(), object.Ref())
		}
	}
	for _, w := range a.Workloads {
		a.putWorkload(w)
		for _, claim := range w.PVCs() {
			a.putPVC(claim, w.Ref)
		}
	}
}

func (a *Applied) put(kind *state.Kind, object state.Object) {
	cluster := a.Facts.Cluster
	object.SetCreationTimestamp(metav1.NewTime(a.Facts.Now))
	switch object := object.(type) {
	case *corev1.Namespace:
		a.mergeNamespace(object)
	case *corev1.ResourceQuota:
		object.Status = corev1.ResourceQuotaStatus{Hard: object.Spec.Hard}
		if live := cluster.ResourceQuotas.Get(object.Namespace, object.Name); live != nil {
			object.Status.Used = live.Status.Used
		}
	}
	kind.Put(cluster, object)
}

// mergeNamespace keeps the labels that others have set, as applying does. A new namespace gets its default ServiceAccount.
func (a *Applied) mergeNamespace(namespace *corev1.Namespace) {
	live := a.Facts.Cluster.Namespaces.Named(namespace.Name)
	if live == nil {
		a.put(state.ServiceAccounts, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace.Name, Name: "default"}})
		return
	}
	namespace.DeletionTimestamp = live.DeletionTimestamp
	for key, value := range live.Labels {
		if !metav1.HasLabel(namespace.ObjectMeta, key) {
			metav1.SetMetaDataLabel(&namespace.ObjectMeta, key, value)
		}
	}
}

func (a *Applied) putPVC(claim *corev1.PersistentVolumeClaim, from state.Ref) {
	if !a.Facts.Has(state.PVCs) || a.Facts.Cluster.PVCs.Get(claim.Namespace, claim.Name) != nil {
		return
	}
	if class := workload.AdmittedClass(a.Facts, claim); class != "" {
		claim.Spec.StorageClassName = &class
	}
	a.put(state.PVCs, claim)
	a.NewPVCs = append(a.NewPVCs, NewPVC{a.Facts.Cluster.PVCs.Get(claim.Namespace, claim.Name), from})
}

// putWorkload stores the new spec with the live counts.
func (a *Applied) putWorkload(w *Workload) {
	i := slices.IndexFunc(state.WorkloadKinds, w.Is)
	if i < 0 || w.Is(state.Jobs) && w.Live != nil {
		return
	}
	a.put(state.WorkloadKinds[i], w.Object)
	if record, live := a.Facts.Cluster.Workload(w.Ref), w.Live; live != nil {
		record.UID, record.Created, record.Revision = live.UID, live.Created, live.Revision
		record.Existing, record.Ready, record.Updated = live.Existing, live.Ready, live.Updated
		if w.Is(state.DaemonSets) {
			record.Desired = live.Desired
		}
	}
}
