package bench

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/unstick-bot/unstick/k8s/state"
)

// workload is a Deployment, StatefulSet, DaemonSet, Job or CronJob, and where its pods are.
type workload struct {
	kind            *state.Kind
	namespace, name string
	labels          map[string]string
	spec            corev1.PodSpec
	// nodes holds the node of each pod, or unbound.
	nodes []int
	// terminating holds the node of each pod that has been replaced, and is still shutting down.
	terminating []int
	// finished and unready say how a Job's pods are doing.
	finished, unready bool
	// problem is nil for a healthy workload.
	problem *problem
	// fields is what the API server would record of its pods' field managers.
	fields []metav1.ManagedFieldsEntry
}

const (
	unbound  = -1
	appLabel = "app.kubernetes.io/name"
)

func (c *cluster) newWorkload(kind *state.Kind, namespace, name string) *workload {
	return &workload{
		kind: kind, namespace: namespace, name: name, spec: c.podSpec(name),
		labels: map[string]string{appLabel: name, "app.kubernetes.io/part-of": namespace, "tier": pick(c, "web", "worker", "data")},
	}
}

// requestCPU sets what the first container requests.
func (w *workload) requestCPU(millicores int64) {
	w.spec.Containers[0].Resources.Requests[corev1.ResourceCPU] = *resource.NewMilliQuantity(millicores, resource.DecimalSI)
}

// nodeOf counts the terminating pods after the others.
func (w *workload) nodeOf(pod int) int {
	if pod < len(w.nodes) {
		return w.nodes[pod]
	}
	return w.terminating[pod-len(w.nodes)]
}

func (w *workload) template() corev1.PodTemplateSpec {
	return corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: w.labels}, Spec: w.spec}
}

func selecting(app string) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: map[string]string{appLabel: app}}
}

func onHostOf(namespace, app string) []corev1.PodAffinityTerm {
	return []corev1.PodAffinityTerm{{LabelSelector: selecting(app), Namespaces: []string{namespace}, TopologyKey: corev1.LabelHostname}}
}

func (w *workload) spreadOverZones(maxSkew int32) {
	w.spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{
		{MaxSkew: maxSkew, TopologyKey: corev1.LabelTopologyZone, WhenUnsatisfiable: corev1.DoNotSchedule, LabelSelector: selecting(w.name)},
	}
}

func claimVolume(claim string) corev1.Volume {
	return corev1.Volume{Name: "data", VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim}}}
}

func (c *cluster) sendWorkload(w *workload, to sink) {
	owner, labels := c.sendControllers(w, to)
	if w.problem != nil && w.problem.volumeZone != "" {
		c.sendClaim(w.namespace, w.name, w.problem.volumeZone, to)
	}
	var endpoints []discoveryv1.Endpoint
	for i, node := range slices.Concat(w.nodes, w.terminating) {
		pod := c.pod(w, owner, labels, i)
		if w.kind == state.StatefulSets {
			pod.Name = fmt.Sprintf("%s-%d", w.name, i)
			pod.Labels = maps.Clone(labels)
			pod.Labels[appsv1.StatefulSetPodNameLabel] = pod.Name
			pod.Spec.Volumes = append(pod.Spec.Volumes, claimVolume("data-"+pod.Name))
			volume := c.sendClaim(w.namespace, "data-"+pod.Name, zoneOf(node), to)
			to(state.VolumeAttachments, &storagev1.VolumeAttachment{
				ObjectMeta: c.meta("", "csi-"+c.digest()), Status: storagev1.VolumeAttachmentStatus{Attached: true},
				Spec: storagev1.VolumeAttachmentSpec{Attacher: diskDriver, NodeName: pod.Spec.NodeName, Source: storagev1.VolumeAttachmentSource{PersistentVolumeName: &volume}},
			})
		}
		switch {
		case w.problem != nil:
			to(state.Events, c.afflict(pod, w.problem))
		case i >= len(w.nodes):
			c.terminate(pod)
		case c.oneIn(20):
			c.sendStartEvents(pod, to)
		}
		if node != unbound {
			endpoints = append(endpoints, c.endpointOf(pod))
		}
		to(state.Pods, pod)
	}
	if w.kind != state.DaemonSets {
		c.sendNeighbours(w, endpoints, to)
	}
}

// sendControllers returns the owner and the labels of the workload's pods.
func (c *cluster) sendControllers(w *workload, to sink) (metav1.OwnerReference, map[string]string) {
	meta, selector, template := c.meta(w.namespace, w.name), selecting(w.name), w.template()
	meta.Labels, meta.ManagedFields = w.labels, c.managedFields("deployer", template)
	owner := controllerRef(w.kind, &meta)
	replicas, ready := int32(len(w.nodes)), int32(len(w.nodes))
	if w.problem != nil {
		ready = 0
	}
	if w.kind != state.Deployments {
		c.sendRevisions(w, owner, to)
	}
	switch w.kind {
	case state.DaemonSets:
		to(w.kind, &appsv1.DaemonSet{
			ObjectMeta: meta, Spec: appsv1.DaemonSetSpec{Selector: selector, Template: template},
			Status: appsv1.DaemonSetStatus{DesiredNumberScheduled: replicas, CurrentNumberScheduled: replicas, NumberReady: ready, NumberAvailable: ready},
		})
		return owner, w.labels
	case state.StatefulSets:
		to(w.kind, &appsv1.StatefulSet{
			ObjectMeta: meta, Spec: appsv1.StatefulSetSpec{Replicas: &replicas, Selector: selector, Template: template},
			Status: appsv1.StatefulSetStatus{Replicas: replicas, ReadyReplicas: ready, AvailableReplicas: ready},
		})
		return owner, w.labels
	}
	to(w.kind, &appsv1.Deployment{
		ObjectMeta: meta, Spec: appsv1.DeploymentSpec{Replicas: &replicas, Selector: selector, Template: template},
		Status: appsv1.DeploymentStatus{Replicas: replicas, UpdatedReplicas: replicas, ReadyReplicas: ready, AvailableReplicas: ready},
	})
	newSet := func(replicas, ready int32) *appsv1.ReplicaSet {
		hash := c.digest()[:10]
		set := &appsv1.ReplicaSet{
			ObjectMeta: c.meta(w.namespace, w.name+"-"+hash),
			Spec:       appsv1.ReplicaSetSpec{Replicas: &replicas, Selector: selector, Template: template},
			Status:     appsv1.ReplicaSetStatus{Replicas: replicas, ReadyReplicas: ready, AvailableReplicas: ready},
		}
		set.Labels, set.OwnerReferences, set.ManagedFields = maps.Clone(w.labels), []metav1.OwnerReference{owner}, meta.ManagedFields
		set.Labels[appsv1.DefaultDeploymentUniqueLabelKey] = hash
		return set
	}
	// Earlier rollouts leave empty ReplicaSets behind, up to ten by default.
	for range c.random.IntN(11) {
		to(state.ReplicaSets, newSet(0, 0))
	}
	current := newSet(replicas, ready)
	to(state.ReplicaSets, current)
	return controllerRef(state.ReplicaSets, current), current.Labels
}

func (c *cluster) sendRevisions(w *workload, owner metav1.OwnerReference, to sink) {
	// Plain values always marshal.
	patch, _ := json.Marshal(appsv1.StatefulSet{Spec: appsv1.StatefulSetSpec{Template: w.template()}})
	for i := range 1 + c.random.Int64N(5) {
		revision := &appsv1.ControllerRevision{ObjectMeta: c.meta(w.namespace, w.name+"-"+c.digest()[:10]), Revision: i + 1, Data: runtime.RawExtension{Raw: patch}}
		revision.Labels, revision.OwnerReferences = w.labels, []metav1.OwnerReference{owner}
		to(state.ControllerRevisions, revision)
	}
}

// sendClaim returns the name of the PVC's volume.
func (c *cluster) sendClaim(namespace, name, zone string, to sink) string {
	storage := corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("20Gi")}
	modes := []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	claim := &corev1.PersistentVolumeClaim{ObjectMeta: c.meta(namespace, name)}
	volume := &corev1.PersistentVolume{ObjectMeta: c.meta("", "pvc-"+string(claim.UID))}
	claim.Annotations = map[string]string{"pv.kubernetes.io/bind-completed": "yes"}
	claim.Spec = corev1.PersistentVolumeClaimSpec{AccessModes: modes, Resources: corev1.VolumeResourceRequirements{Requests: storage}, VolumeName: volume.Name}
	claim.Status = corev1.PersistentVolumeClaimStatus{Phase: corev1.ClaimBound, AccessModes: modes, Capacity: storage}
	inZone := corev1.NodeSelectorRequirement{Key: corev1.LabelTopologyZone, Operator: corev1.NodeSelectorOpIn, Values: []string{zone}}
	volume.Spec = corev1.PersistentVolumeSpec{
		AccessModes: modes, Capacity: storage, ClaimRef: &corev1.ObjectReference{Namespace: namespace, Name: name, UID: claim.UID},
		PersistentVolumeSource: corev1.PersistentVolumeSource{CSI: &corev1.CSIPersistentVolumeSource{Driver: diskDriver, VolumeHandle: volume.Name}},
		NodeAffinity: &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{
			NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchExpressions: []corev1.NodeSelectorRequirement{inZone}}},
		}},
	}
	claim.Spec.StorageClassName, volume.Spec.StorageClassName = new(storageClass), storageClass
	volume.Status.Phase = corev1.VolumeBound
	to(state.PVs, volume)
	to(state.PVCs, claim)
	return volume.Name
}
