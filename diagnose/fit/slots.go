package fit

import (
	"iter"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
)

// Slots is a driver's attachment count on a node that has too few left.
type Slots struct {
	Driver              string
	Needed, Used, Limit int
}

// FullSlots returns the driver whose limit the pod's volumes would pass on the node, or nil.
func (d *PodInfo) FullSlots(node *corev1.Node) *Slots {
	if len(d.PVCs) == 0 || !d.model.lacksSlots(node.Name, len(d.PVCs)) {
		return nil
	}
	for driver, limit := range d.model.limitsOn(node.Name) {
		wanted := sets.New[string]()
		d.model.addDisks(wanted, driver, d.Namespace, d.PVCs)
		if len(wanted) == 0 {
			continue
		}
		// The scheduler asks for a new slot even for a disk that is attached already, unless a pod there uses it.
		held := d.model.disksOn(node.Name, driver)
		slots := Slots{driver, len(wanted.Difference(held.mounted)), held.count, limit}
		if slots.Needed > 0 && slots.Used+slots.Needed > slots.Limit {
			return &slots
		}
	}
	return nil
}

// slotPartitions looks closely only at the nodes that could not give a slot to each of the pod's PVCs.
func (d *PodInfo) slotPartitions() []nodeSet {
	if len(d.PVCs) == 0 {
		return nil
	}
	m := d.model
	nearlyFull := m.nearlyFull.Get(len(d.PVCs), func(claims int) nodeSet {
		return m.where(m.allNodes(), func(node *corev1.Node) bool { return m.lacksSlots(node.Name, claims) })
	})
	return []nodeSet{m.where(nearlyFull, func(node *corev1.Node) bool { return d.FullSlots(node) != nil })}
}

func (m *Model) lacksSlots(node string, claims int) bool {
	// Most nodes are so far below their limits that it does not matter whose the disks are.
	atMost := claims + len(m.attachedTo(node))
	for _, pod := range m.PodsOn(node) {
		atMost += len(pod.PVCs)
	}
	for driver, limit := range m.limitsOn(node) {
		if atMost > limit && m.disksOn(node, driver).count+claims > limit {
			return true
		}
	}
	return false
}

// limitsOn gives each of the node's drivers that has a limit on attachments.
func (m *Model) limitsOn(node string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		csiNode := m.cluster.CSINodes.Named(node)
		if csiNode == nil {
			return
		}
		for _, driver := range csiNode.Spec.Drivers {
			if limit := driver.Allocatable; limit != nil && limit.Count != nil && !yield(driver.Name, int(*limit.Count)) {
				return
			}
		}
	}
}

type nodeDriver struct{ node, driver string }

// heldDisks are those of one driver on one node.
type heldDisks struct {
	mounted sets.Set[string]
	// count includes those that are attached and not mounted.
	count int
}

func (m *Model) disksOn(node, driver string) heldDisks {
	return m.disks.Get(nodeDriver{node, driver}, func(nodeDriver) heldDisks {
		mounted, idle := sets.New[string](), sets.New[string]()
		for _, pod := range m.PodsOn(node) {
			m.addDisks(mounted, driver, pod.Namespace, pod.PVCs)
		}
		for _, volume := range m.attachedTo(node) {
			if owner, handle := DiskOf(volume); owner == driver && !mounted.Has(handle) {
				idle.Insert(handle)
			}
		}
		return heldDisks{mounted, len(mounted) + len(idle)}
	})
}

func (m *Model) addDisks(disks sets.Set[string], driver, namespace string, claims []string) {
	for _, name := range claims {
		claim := m.cluster.PVCs.Get(namespace, name)
		if claim == nil {
			continue
		}
		if volume := m.cluster.PVs.Named(claim.Spec.VolumeName); volume != nil {
			if owner, handle := DiskOf(volume); owner == driver {
				disks.Insert(handle)
			}
		} else if class := m.classOf(claim); class != nil && class.Provisioner == driver {
			disks.Insert("claim " + namespace + "/" + name)
		}
	}
}

func (m *Model) attachedTo(node string) []*corev1.PersistentVolume {
	if m.attached == nil {
		m.attached = map[string][]*corev1.PersistentVolume{}
		for _, attachment := range m.cluster.VolumeAttachments {
			if name := attachment.Spec.Source.PersistentVolumeName; name != nil && m.cluster.PVs.Named(*name) != nil {
				m.attached[attachment.Spec.NodeName] = append(m.attached[attachment.Spec.NodeName], m.cluster.PVs.Named(*name))
			}
		}
	}
	return m.attached[node]
}

// DiskOf returns the CSI driver that serves a volume, and its name for it. Both are "" for a volume that no driver serves.
func DiskOf(volume *corev1.PersistentVolume) (driver, handle string) {
	switch source := volume.Spec; {
	case source.CSI != nil:
		return source.CSI.Driver, source.CSI.VolumeHandle
	case source.GCEPersistentDisk != nil:
		return "pd.csi.storage.gke.io", source.GCEPersistentDisk.PDName
	case source.AWSElasticBlockStore != nil:
		return "ebs.csi.aws.com", source.AWSElasticBlockStore.VolumeID
	}
	return "", ""
}
