package fit

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/pvbind"
)

// binding is how a WaitForFirstConsumer PVC would be served on a node: by an existing volume, or by a new one if that is nil.
type binding struct {
	claim  *corev1.PersistentVolumeClaim
	volume *corev1.PersistentVolume
	node   string
}

// Unbindable returns the first WaitForFirstConsumer PVC that could get no volume on the node, or nil.
func (d *PodInfo) Unbindable(node *corev1.Node) *corev1.PersistentVolumeClaim {
	_, unbindable := d.bind(node)
	return unbindable
}

func (d *PodInfo) bind(node *corev1.Node) (bindings []binding, unbindable *corev1.PersistentVolumeClaim) {
	if len(d.Delayed) == 0 {
		return nil, nil
	}
	taken := maps.Clone(d.model.promised)
	for _, claim := range d.Delayed {
		bound, served := d.model.serve(claim, node, taken)
		if !served {
			return nil, claim
		}
		if bound.volume != nil {
			taken[bound.volume.Name] = bound.volume
		}
		bindings = append(bindings, bound)
	}
	return bindings, nil
}

func (m *Model) serve(claim *corev1.PersistentVolumeClaim, node *corev1.Node, taken map[string]*corev1.PersistentVolume) (binding, bool) {
	if earlier, pinned := m.pinned[state.KeyOf(claim)]; pinned {
		if earlier.volume != nil {
			return earlier, m.Reaches(node, earlier.volume)
		}
		return earlier, earlier.node == node.Name
	}
	class, bound := m.classOf(claim), binding{claim: claim, node: node.Name}
	if selected, provisioning := claim.Annotations[pvbind.SelectedNodeAnnotation]; provisioning {
		return bound, selected == node.Name && Provisions(class, node)
	}
	bound.volume = pvbind.SchedulersChoice(claim, m.unboundOf(class.Name).offeredTo(claim, node), node, taken)
	return bound, bound.volume != nil || Provisions(class, node)
}

// bindingPartitions tries each node only if there are volumes to hand out. Else it is the class that decides.
func (d *PodInfo) bindingPartitions() (partitions []nodeSet) {
	m := d.model
	for _, claim := range d.Delayed {
		class := m.classOf(claim)
		if len(m.pinned) > 0 || m.unboundOf(class.Name).anyFor(claim) {
			return []nodeSet{m.where(m.allNodes(), func(node *corev1.Node) bool { return d.Unbindable(node) != nil })}
		}
		partitions = append(partitions, m.named(claim.Annotations[pvbind.SelectedNodeAnnotation]))
		for _, term := range class.AllowedTopologies {
			for _, wanted := range term.MatchLabelExpressions {
				partitions = append(partitions, m.withValues(wanted.Key, sets.New(wanted.Values...)))
			}
		}
	}
	return partitions
}

// unboundVolumes are those of one class.
type unboundVolumes struct {
	// reserved volumes name their PVC, and local ones their host.
	reserved map[state.Key][]*corev1.PersistentVolume
	local    map[string][]*corev1.PersistentVolume
	others   []*corev1.PersistentVolume
}

func (m *Model) unboundOf(class string) *unboundVolumes {
	return m.unbound.Get(class, func(string) *unboundVolumes {
		u := &unboundVolumes{reserved: map[state.Key][]*corev1.PersistentVolume{}, local: map[string][]*corev1.PersistentVolume{}}
		for _, volume := range m.cluster.PVs.Where(func(volume *corev1.PersistentVolume) bool {
			return volume.Status.Phase != corev1.VolumeBound && pvbind.PVClass(volume) == class
		}) {
			hosts := AffinityValues(volume, corev1.LabelHostname)
			switch ref := volume.Spec.ClaimRef; {
			case ref != nil:
				claim := state.Key{Namespace: ref.Namespace, Name: ref.Name}
				u.reserved[claim] = append(u.reserved[claim], volume)
			case len(hosts) == 1 && len(volume.Spec.NodeAffinity.Required.NodeSelectorTerms) == 1:
				u.local[hosts[0]] = append(u.local[hosts[0]], volume)
			default:
				u.others = append(u.others, volume)
			}
		}
		return u
	})
}

func (u *unboundVolumes) anyFor(claim *corev1.PersistentVolumeClaim) bool {
	return len(u.reserved[state.KeyOf(claim)])+len(u.local)+len(u.others) > 0
}

func (u *unboundVolumes) offeredTo(claim *corev1.PersistentVolumeClaim, node *corev1.Node) []*corev1.PersistentVolume {
	return slices.Concat(u.reserved[state.KeyOf(claim)], u.local[node.Labels[corev1.LabelHostname]], u.others)
}

// Provisions reports whether the class can make a new volume for the node.
func Provisions(class *storagev1.StorageClass, node *corev1.Node) bool {
	if class.Provisioner == "" || class.Provisioner == pvbind.NoProvisioner {
		return false
	}
	allows := func(term corev1.TopologySelectorTerm) bool {
		for _, wanted := range term.MatchLabelExpressions {
			if !labels.Set(node.Labels).Has(wanted.Key) || !slices.Contains(wanted.Values, node.Labels[wanted.Key]) {
				return false
			}
		}
		return len(term.MatchLabelExpressions) > 0
	}
	return len(class.AllowedTopologies) == 0 || slices.ContainsFunc(class.AllowedTopologies, allows)
}
