package release

import (
	"maps"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/workload"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/custom"
	"github.com/unstick-bot/unstick/k8s/state/pvbind"
	"github.com/unstick-bot/unstick/k8s/state/unapplied"
)

// Applied is a cluster at the moment when a release has been applied, and no pod has yet been created or deleted.
type Applied struct {
	*Release
	// Facts have the release's objects, and the PVCs that its StatefulSets would create. New PVCs are Pending, unless a volume is there for them.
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
	return object.Kind != nil && object.Kind.Has(a.Facts.Actual().Cluster, state.KeyOf(object.Object))
}

// keptAsLive are the kinds whose live object says more than its manifest, and whose spec a deploy hardly changes.
var keptAsLive = []*state.Kind{state.PVs, state.Nodes, state.APIServices, state.EC2NodeClasses, state.AutoNodeClasses}

// putAll goes in stages, since the later ones read the earlier. Rules memoize, so the workloads are read through a WhatIf.
func (a *Applied) putAll() {
	for _, namespace := range a.Namespaces() {
		a.addDefaultAccount(namespace)
	}
	for _, object := range a.Objects {
		later := object.Kind == nil || object.Kind == state.PVCs || templateOf(object.Object) != nil
		kept := slices.Contains(keptAsLive, object.Kind) && a.Exists(object)
		if !later && !kept {
			a.put(object.Kind, a.asStored(object))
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
	object.SetCreationTimestamp(metav1.NewTime(a.Facts.Now))
	kind.Put(a.Facts.Cluster, object)
}

// addDefaultAccount does what the controller manager does for a new namespace.
func (a *Applied) addDefaultAccount(namespace string) {
	if a.Facts.HasAll(state.Namespaces) && a.Facts.Cluster.Namespaces.Named(namespace) == nil {
		a.put(state.ServiceAccounts, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "default"}})
	}
}

// asStored returns a copy of the manifest with what applying it keeps of the live object, and what controllers add at once.
func (a *Applied) asStored(manifest unapplied.Object) state.Object {
	live, stored := a.Facts.Actual().Cluster, copyOf(manifest.Object)
	switch object := stored.(type) {
	case *corev1.Namespace:
		if before := live.Namespaces.Named(object.Name); before != nil {
			object.Labels, object.DeletionTimestamp = labels.Merge(before.Labels, object.Labels), before.DeletionTimestamp
		}
	case *corev1.ResourceQuota:
		object.Status = corev1.ResourceQuotaStatus{Hard: object.Spec.Hard}
		a.Facts.WhatIf(func(before *diagnose.Facts) { before.Cluster = live }, func(before *diagnose.Facts) {
			object.Status.Used = workload.CountQuotaUse(before, object)
		})
		if before := live.ResourceQuotas.Get(object.Namespace, object.Name); before != nil {
			maps.Copy(object.Status.Used, before.Status.Used)
		}
	case *custom.NodePool:
		if before := live.NodePools.Named(object.Name); before != nil {
			pool := *object
			pool.Status = before.Status
			return &pool
		}
	// A new webhook has no pods yet. That is no outage: tools register it last, or controllers try again.
	case *admissionv1.MutatingWebhookConfiguration:
		for i := 0; i < len(object.Webhooks) && !a.Exists(manifest); i++ {
			object.Webhooks[i].FailurePolicy = new(admissionv1.Ignore)
		}
	case *admissionv1.ValidatingWebhookConfiguration:
		for i := 0; i < len(object.Webhooks) && !a.Exists(manifest); i++ {
			object.Webhooks[i].FailurePolicy = new(admissionv1.Ignore)
		}
	}
	return stored
}

func (a *Applied) putPVC(claim *corev1.PersistentVolumeClaim, from state.Ref) {
	if !a.Facts.Has(state.PVCs) || a.Facts.Cluster.PVCs.Get(claim.Namespace, claim.Name) != nil {
		return
	}
	if class := workload.AdmittedClass(a.Facts, claim); class != "" {
		claim.Spec.StorageClassName = &class
	}
	a.bind(claim)
	a.Facts.Manifests.Positions[state.PVCs.RefTo(claim)] = a.Facts.Manifests.Positions[from]
	a.put(state.PVCs, claim)
	a.NewPVCs = append(a.NewPVCs, NewPVC{a.Facts.Cluster.PVCs.Get(claim.Namespace, claim.Name), from})
}

// bind gives the PVC the existing volume that the volume controller would, so that no two count on the same one.
func (a *Applied) bind(claim *corev1.PersistentVolumeClaim) {
	a.Facts.Has(state.PVs, state.StorageClasses)
	cluster, named := a.Facts.Cluster, claim.Spec.VolumeName
	delayed := named == "" && fit.WaitsForConsumer(cluster.StorageClasses.Named(pvbind.PVCClass(claim)))
	free := cluster.PVs.Where(func(volume *corev1.PersistentVolume) bool {
		return volume.Status.Phase == corev1.VolumeAvailable && (named == "" || named == volume.Name) && pvbind.HasAccessModes(volume, claim)
	})
	volume := pvbind.ControllersChoice(claim, free, delayed)
	if volume == nil {
		return
	}
	volume = volume.DeepCopy()
	volume.Spec.ClaimRef, volume.Status.Phase = &corev1.ObjectReference{Namespace: claim.Namespace, Name: claim.Name}, corev1.VolumeBound
	state.PVs.Put(cluster, volume)
	claim.Spec.VolumeName, claim.Status.Phase = volume.Name, corev1.ClaimBound
	claim.Annotations = labels.Merge(claim.Annotations, labels.Set{pvbind.BindCompletedAnnotation: "yes"})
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
