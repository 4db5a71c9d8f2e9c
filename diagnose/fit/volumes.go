package fit

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/pvbind"
)

// storage is the pod's PVCs, sorted by what they mean for placement.
type storage struct {
	// Bound holds the volumes that the pod must be able to reach.
	Bound []*corev1.PersistentVolume
	// Delayed holds the PVCs that get a volume once the pod has a node.
	Delayed []*corev1.PersistentVolumeClaim
	// Unready names the PVCs that hold the pod back whatever the node: absent, being deleted, unbound or without their volume.
	Unready []string
	// Exclusive is set when another pod holds a PVC that only one pod may use.
	Exclusive *PVCHolder
}

// PVCHolder is a pod that mounts a PVC.
type PVCHolder struct {
	PVC    *corev1.PersistentVolumeClaim
	Holder *state.Pod
}

func (d *PodInfo) prepareStorage() {
	cluster := d.model.cluster
	for _, name := range d.PVCs {
		claim := cluster.PVCs.Get(d.Namespace, name)
		if claim == nil || claim.DeletionTimestamp != nil {
			d.Unready = append(d.Unready, name)
			continue
		}
		switch volume := cluster.PVs.Named(claim.Spec.VolumeName); {
		case claim.Status.Phase == corev1.ClaimBound && volume != nil:
			d.Bound = append(d.Bound, volume)
		case claim.Spec.VolumeName == "" && WaitsForConsumer(d.model.classOf(claim)):
			d.Delayed = append(d.Delayed, claim)
		default:
			d.Unready = append(d.Unready, name)
		}
		if slices.Contains(claim.Spec.AccessModes, corev1.ReadWriteOncePod) {
			if users := d.model.UsersOf(d.Namespace, name); len(users) > 0 {
				d.Exclusive = &PVCHolder{claim, users[0]}
			}
		}
	}
	// The scheduler serves the smallest PVC first.
	slices.SortStableFunc(d.Delayed, func(a, b *corev1.PersistentVolumeClaim) int {
		return a.Spec.Resources.Requests.Storage().Cmp(*b.Spec.Resources.Requests.Storage())
	})
}

func (m *Model) classOf(claim *corev1.PersistentVolumeClaim) *storagev1.StorageClass {
	return m.cluster.StorageClasses.Named(pvbind.PVCClass(claim))
}

// WaitsForConsumer reports whether PVCs of the class, which may be nil, get their volume only once a pod has a node.
func WaitsForConsumer(class *storagev1.StorageClass) bool {
	return class != nil && class.VolumeBindingMode != nil && *class.VolumeBindingMode == storagev1.VolumeBindingWaitForFirstConsumer
}

// Unreachable returns the pod's bound volumes that cannot be used from the node.
func (d *PodInfo) Unreachable(node *corev1.Node) []*corev1.PersistentVolume {
	var volumes []*corev1.PersistentVolume
	for _, volume := range d.Bound {
		if !d.model.Reaches(node, volume) {
			volumes = append(volumes, volume)
		}
	}
	return volumes
}

// zoneLabels are the labels by which older volumes say where they are, each with its later name.
var zoneLabels = []struct{ key, later string }{
	{corev1.LabelFailureDomainBetaZone, corev1.LabelTopologyZone},
	{corev1.LabelFailureDomainBetaRegion, corev1.LabelTopologyRegion},
	{corev1.LabelTopologyZone, corev1.LabelTopologyZone},
	{corev1.LabelTopologyRegion, corev1.LabelTopologyRegion},
}

// zoneSeparator joins the zones of a regional disk in one label.
const zoneSeparator = "__"

// Reaches reports whether the node meets the volume's node affinity and zone labels.
func (m *Model) Reaches(node *corev1.Node, volume *corev1.PersistentVolume) bool {
	if !m.meetsAffinity(node, volume) {
		return false
	}
	if len(volume.Labels) == 0 {
		return true
	}
	nodeIsZoned, agrees := false, true
	for _, label := range zoneLabels {
		at, labelled := node.Labels[label.key]
		nodeIsZoned = nodeIsZoned || labelled
		if !labelled {
			at = node.Labels[label.later]
		}
		if wanted := volume.Labels[label.key]; wanted != "" && !slices.Contains(strings.Split(wanted, zoneSeparator), at) {
			agrees = false
		}
	}
	// A node with no zone labels at all is taken to be in a cluster of one zone.
	return agrees || !nodeIsZoned
}

// reachPartitions splits the nodes by every property that Reaches reads.
func (d *PodInfo) reachPartitions() (partitions []nodeSet) {
	for _, volume := range d.Bound {
		read := requirementsOf(volume)
		for _, label := range zoneLabels {
			if wanted := volume.Labels[label.key]; wanted != "" {
				for _, other := range zoneLabels {
					read = append(read, corev1.NodeSelectorRequirement{Key: other.key, Values: strings.Split(wanted, zoneSeparator)})
				}
			}
		}
		for _, wanted := range read {
			partitions = append(partitions, d.model.partitionsFor(wanted)...)
		}
	}
	return partitions
}

// meetsAffinity is the scheduler's CheckNodeAffinity, but compiles the volume's terms once and not for each node.
func (m *Model) meetsAffinity(node *corev1.Node, volume *corev1.PersistentVolume) bool {
	affinity := volume.Spec.NodeAffinity
	if affinity == nil || affinity.Required == nil {
		return true
	}
	compiled := m.affinities.Get(volume, func(*corev1.PersistentVolume) *nodeaffinity.LazyErrorNodeSelector {
		return nodeaffinity.NewLazyErrorNodeSelector(affinity.Required)
	})
	// The scheduler gives it only the labels, so a term on the node's name plays no part.
	met, _ := compiled.Match(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Labels: node.Labels}})
	return met
}

// ZonesOf returns the sorted zones that a volume can be used from, or nothing if it names none.
func ZonesOf(volume *corev1.PersistentVolume) []string {
	var zones []string
	for _, key := range state.ZoneKeys {
		zones = append(zones, AffinityValues(volume, key)...)
		if label := volume.Labels[key]; label != "" {
			zones = append(zones, strings.Split(label, zoneSeparator)...)
		}
	}
	slices.Sort(zones)
	return slices.Compact(zones)
}

// AffinityValues returns the values that the volume's node affinity accepts for a label.
func AffinityValues(volume *corev1.PersistentVolume, key string) []string {
	var values []string
	for _, wanted := range requirementsOf(volume) {
		if wanted.Key == key && wanted.Operator == corev1.NodeSelectorOpIn {
			values = append(values, wanted.Values...)
		}
	}
	return values
}

// requirementsOf returns those of every term of the volume's node affinity.
func requirementsOf(volume *corev1.PersistentVolume) (all []corev1.NodeSelectorRequirement) {
	if affinity := volume.Spec.NodeAffinity; affinity != nil && affinity.Required != nil {
		for _, term := range affinity.Required.NodeSelectorTerms {
			all = append(all, term.MatchExpressions...)
		}
	}
	return all
}

// IsDefaultClass reports whether PVCs that name no StorageClass are given this one.
func IsDefaultClass(class *storagev1.StorageClass) bool {
	return class.Annotations[DefaultClassAnnotation] == "true" || class.Annotations[betaDefaultClassAnnotation] == "true"
}

const (
	// DefaultClassAnnotation marks the default StorageClass.
	DefaultClassAnnotation     = "storageclass.kubernetes.io/is-default-class"
	betaDefaultClassAnnotation = "storageclass.beta.kubernetes.io/is-default-class"
)

// AllowedZones returns the zones in the class's allowedTopologies.
func AllowedZones(class *storagev1.StorageClass) []string {
	var zones []string
	for _, term := range class.AllowedTopologies {
		for _, allowed := range term.MatchLabelExpressions {
			if slices.Contains(state.ZoneKeys, allowed.Key) {
				zones = append(zones, allowed.Values...)
			}
		}
	}
	return zones
}
