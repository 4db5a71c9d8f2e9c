package scheduling

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/pvbind"
)

// ZoneDetails are the details of volume-zone-mismatch.
type ZoneDetails struct {
	diagnose.BaseDetails
	Volumes []volume.Place `json:"volumes"`
	// NodeZones are the zones of the nodes that the pod may use.
	NodeZones []string `json:"nodeZones"`
	// Split is set when the pod's volumes have no place in common, so that no new node would help.
	Split bool `json:"split"`
}

func zonesOf(nodes fit.FilterResults) []string {
	return sets.List(sets.New(nodes.Values(fit.Grouping{Name: "zone", Of: state.ZoneOf})...).Delete(""))
}

// volumeOutOfReach explains nodes that are all somewhere other than the pod's bound volumes.
func volumeOutOfReach(facts *diagnose.Facts, u *Unschedulable, nodes fit.FilterResults) diagnose.Finding {
	zones := &ZoneDetails{NodeZones: zonesOf(nodes)}
	stranded := slices.IndexFunc(u.Info.Bound, func(pv *corev1.PersistentVolume) bool {
		return !slices.ContainsFunc(nodes, func(class fit.EquivalenceClass) bool { return facts.Model().Reaches(class.First, pv) })
	})
	if stranded < 0 || inDifferentZones(u.Info.Bound) {
		return volumesSplit(facts, u, zones)
	}
	pv := u.Info.Bound[stranded]
	place := volume.PlaceOf(pv)
	zones.Volumes = []volume.Place{place}
	pvc := state.PVCs.Ref(u.Pod.Namespace, place.Claim)
	finding := diagnose.Finding{Cause: volume.ZoneMismatch, Subject: state.PVs.RefTo(pv), Details: zones, Related: []state.Ref{pvc}}

	// Some nodes may reach the volume and be ruled out for other reasons.
	there := u.Nodes.Where(func(class fit.EquivalenceClass) bool { return facts.Model().Reaches(class.First, pv) })
	lead := text.Sprintf("The volume of %s is %s", pvc, place.Where())
	driver, _ := fit.DiskOf(pv)
	switch mismatch := volume.EBSMismatchOn(facts, driver, nodes.Nodes()); {
	case mismatch != nil && len(there) == 0:
		// A node in the volume's zone would not help unless it ran the volume's driver.
		finding.Summary = text.Sprintf("%s, and no node can use it: %s.", lead, mismatch.Why())
		finding.Advice = mismatch.PVAdvice(facts, u.Workload)
		return finding
	case len(there) > 0:
		finding.Summary = lead + ", where the pod may use no node."
		closest := there.Closest().First
		finding.Evidence = []text.Text{text.Sprintf("Node %s can reach it, but %s.", closest.Name, DescribeObstacles(u.Info, closest))}
	case len(place.Hosts) > 0:
		finding.Summary = lead + ", which is not in the cluster."
	case len(place.Zones) > 0 && !sets.New(zones.NodeZones...).HasAny(place.Zones...) && len(zones.NodeZones) > 0:
		finding.Summary = text.Sprintf("%s, and the nodes are in %s.", lead, text.List(zones.NodeZones))
	default:
		finding.Summary = lead + ", and no node has the labels that it asks for."
		finding.Advice = []diagnose.Advice{{Text: "The storage driver puts these labels on the nodes that it runs on. Compare:",
			Command: facts.KubectlOn("describe", finding.Subject)}}
	}
	finding.Advice = append(finding.Advice,
		diagnose.Advice{Text: text.Sprintf("Add a node that the pod can use %s. See where the nodes are:", place.Where()),
			Command: facts.Kubectl("get", "nodes", "-L", corev1.LabelTopologyZone)},
		diagnose.Advice{
			Text: "Or restore a snapshot of the volume to a new PVC where the nodes are. Do not just delete the PVC: that can delete its data.",
		})
	finding.Advice = append(finding.Advice, bindingModeAdvice(facts, pv)...)
	return finding
}

func inDifferentZones(volumes []*corev1.PersistentVolume) bool {
	var common sets.Set[string]
	for _, pv := range volumes {
		if zones := sets.New(fit.ZonesOf(pv)...); common == nil && len(zones) > 0 {
			common = zones
		} else if len(zones) > 0 {
			common = common.Intersection(zones)
		}
	}
	return common != nil && len(common) == 0
}

func volumesSplit(facts *diagnose.Facts, u *Unschedulable, zones *ZoneDetails) diagnose.Finding {
	zones.Split = true
	finding := diagnose.Finding{Cause: volume.ZoneMismatch, Subject: u.Workload, Details: zones}
	var places []string
	for _, pv := range u.Info.Bound {
		if place := volume.PlaceOf(pv); pv.Spec.NodeAffinity != nil || len(place.Zones) > 0 {
			zones.Volumes = append(zones.Volumes, place)
			places = append(places, place.Claim+" "+place.Where())
			finding.Related = append(finding.Related, state.PVCs.Ref(u.Pod.Namespace, place.Claim))
		}
	}
	finding.Summary = text.Sprintf("%s mounts volumes that no one node can reach: %s.", u.Workload, text.List(places))
	finding.Advice = append([]diagnose.Advice{{
		Text:    "Restore a snapshot of one volume next to the other, or mount them from separate pods. A new node would not help. See them:",
		Command: facts.Kubectl(slices.Concat([]string{"get", "pvc", "-n", u.Pod.Namespace}, u.Pod.PVCs)...),
	}}, bindingModeAdvice(facts, u.Info.Bound[0])...)
	return finding
}

func bindingModeAdvice(facts *diagnose.Facts, pv *corev1.PersistentVolume) []diagnose.Advice {
	facts.Has(state.StorageClasses)
	class := facts.Cluster.StorageClasses.Named(pvbind.PVClass(pv))
	if class == nil || fit.WaitsForConsumer(class) {
		return nil
	}
	return []diagnose.Advice{{Text: text.Sprintf("StorageClass %s makes a volume before its pod has a node. A class with volumeBindingMode: WaitForFirstConsumer prevents this.",
		class.Name)}}
}

// noVolumeForNode explains nodes for which a WaitForFirstConsumer PVC could get no volume.
func noVolumeForNode(facts *diagnose.Facts, u *Unschedulable, nodes fit.FilterResults) diagnose.Finding {
	pvc := u.Info.Unbindable(nodes.Closest().First)
	ref := state.PVCs.RefTo(pvc)
	class := facts.Cluster.StorageClasses.Named(pvbind.PVCClass(pvc))
	if selected := pvc.Annotations[pvbind.SelectedNodeAnnotation]; selected != "" && !slices.Contains(nodes.Names(nodes.Size()), selected) {
		return diagnose.Finding{
			Cause: volume.PVCUnbindable, Subject: ref,
			Summary: text.Sprintf("%s is tied to node %s, which is gone or does not suit the pod.", ref, selected),
			Advice: []diagnose.Advice{{Text: "Let the scheduler choose again:",
				Command: facts.KubectlOn("annotate", ref, pvbind.SelectedNodeAnnotation+"-")}},
		}
	}
	if class.Provisioner == pvbind.NoProvisioner || len(class.AllowedTopologies) == 0 {
		return volume.NoMatchingPV(facts, pvc, nodes)
	}
	place := volume.Place{Claim: pvc.Name, Zones: fit.AllowedZones(class)}
	classRef := state.StorageClasses.RefTo(class)
	finding := diagnose.Finding{
		Cause: volume.ZoneMismatch, Subject: classRef, Related: []state.Ref{ref},
		Details: &ZoneDetails{Volumes: []volume.Place{place}, NodeZones: zonesOf(nodes)},
		Summary: text.Sprintf("%s makes volumes only where its allowedTopologies say, and no node for %s has those labels.", classRef, ref),
		Advice: []diagnose.Advice{{Text: "Add a node there, or use a class that allows the nodes' zones:",
			Command: facts.KubectlOn("get", classRef, "-o", "yaml")}},
	}
	if mismatch := volume.EBSMismatchOn(facts, class.Provisioner, nodes.Nodes()); mismatch != nil {
		finding.Summary = text.Sprintf("%s makes no volume for %s on these nodes: %s.", classRef, ref, mismatch.Why())
		finding.Advice = []diagnose.Advice{mismatch.PVCAdvice(facts, ref)}
	} else if len(place.Zones) > 0 && !sets.New(zonesOf(nodes)...).HasAny(place.Zones...) {
		finding.Summary = text.Sprintf("%s makes volumes only %s, and the nodes for %s are in %s.",
			classRef, place.Where(), ref, text.List(zonesOf(nodes)))
	}
	return finding
}

// attachLimit explains nodes that cannot attach another volume.
func attachLimit(facts *diagnose.Facts, u *Unschedulable, nodes fit.FilterResults) diagnose.Finding {
	node := nodes.First()
	slots := u.Info.FullSlots(node)
	return diagnose.Finding{
		Cause: volume.AttachLimit, Subject: u.Workload, Key: slots.Driver,
		Details: &volume.SlotDetails{Driver: slots.Driver, Node: node.Name, Needed: slots.Needed, Used: slots.Used, Limit: slots.Limit},
		Summary: text.Sprintf("%s needs %s of %s, and the closest node, %s, uses %d of its %d.",
			u.Workload, text.Count(slots.Needed, "volume slot"), slots.Driver, node.Name, slots.Used, slots.Limit),
		Advice: []diagnose.Advice{{Text: "Add a node where the volume is, or move a pod with volumes off this one. See what is attached:",
			Command: facts.Kubectl("get", "volumeattachments")}},
	}
}

// pvcInUse explains a ReadWriteOncePod PVC that another pod uses.
func pvcInUse(facts *diagnose.Facts, u *Unschedulable, _ fit.FilterResults) diagnose.Finding {
	held := u.Info.Exclusive
	pvc, holder := state.PVCs.RefTo(held.PVC), held.Holder.Ref()
	return diagnose.Finding{
		Cause: volume.InUse, Subject: pvc,
		Details: &volume.HolderDetails{Volume: held.PVC.Spec.VolumeName, Node: held.Holder.Node, HeldBy: &holder},
		Summary: text.Sprintf("%s allows one pod at a time (ReadWriteOncePod), and %s has it.", pvc, holder),
		Advice: []diagnose.Advice{{Text: "Stop that pod first, or give each pod its own PVC. A Deployment needs the Recreate strategy:",
			Command: facts.KubectlOn("get", holder, "-o", "wide")}},
	}
}
