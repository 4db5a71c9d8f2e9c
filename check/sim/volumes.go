package sim

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/startup"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/diagnose/workload"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/pvbind"
)

func (c *Cluster) createPVC(claim *corev1.PersistentVolumeClaim) {
	if class := workload.AdmittedClass(c.facts, claim); class != "" {
		claim.Spec.StorageClassName = &class
	}
	claim.CreationTimestamp, claim.Status.Phase = metav1.NewTime(c.facts.Now), corev1.ClaimPending
	c.objects.PVCs[state.KeyOf(claim)] = claim
}

func (c *Cluster) storageClassOf(claim *corev1.PersistentVolumeClaim) *storagev1.StorageClass {
	return c.objects.StorageClasses.Named(pvbind.PVCClass(claim))
}

// bindAtOnce gives a volume to a new PVC, which may be nil, that does not wait for its pod. One that has long been pending stays so.
func (c *Cluster) bindAtOnce(claim *corev1.PersistentVolumeClaim) {
	if claim == nil || claim.Status.Phase == corev1.ClaimBound || c.facts.Age(claim.CreationTimestamp.Time) > diagnose.StartTime {
		return
	}
	class := c.storageClassOf(claim)
	if claim.Spec.VolumeName == "" && fit.WaitsForConsumer(class) {
		return
	}
	unbound := c.objects.PVs.Where(func(pv *corev1.PersistentVolume) bool {
		return pv.Status.Phase != corev1.VolumeBound && (claim.Spec.VolumeName == "" || claim.Spec.VolumeName == pv.Name)
	})
	Shuffle(c, unbound)
	const waitsForConsumer = false
	if match := pvbind.ControllersChoice(claim, unbound, waitsForConsumer); match != nil {
		c.bindPVC(claim, match, nil)
		return
	}
	if class == nil || claim.Spec.VolumeName != "" {
		return
	}
	if sites := c.sitesFor(class); len(sites) > 0 {
		c.bindPVC(claim, nil, sites[c.Choose(len(sites))])
	}
}

// sitesFor returns a node for each zone that the provisioner may pick. Those are the zones that have one, unless the class
// lists its own: it then picks any of those, and an empty one gets a stand-in.
func (c *Cluster) sitesFor(class *storagev1.StorageClass) (sites []*corev1.Node) {
	byZone := map[string]*corev1.Node{}
	for _, node := range c.Nodes() {
		if fit.Provisions(class, node) {
			byZone[state.ZoneOf(node)] = node
		}
	}
	for _, zone := range slices.Sorted(maps.Keys(byZone)) {
		sites = append(sites, byZone[zone])
	}
	if len(sites) == 0 {
		return nil
	}
	for _, term := range class.AllowedTopologies {
		for _, allowed := range term.MatchLabelExpressions {
			for _, zone := range allowed.Values {
				if isZoneLabel(allowed.Key) && byZone[zone] == nil {
					sites = append(sites, standIn(sites[0], zone))
				}
			}
		}
	}
	return sites
}

// isZoneLabel is wider than state.ZoneKeys, since a class may list its zones under the label of any CSI driver.
func isZoneLabel(key string) bool { return strings.HasSuffix(key, "/zone") }

// standIn has the model's zone labels, which include the CSI driver's own, with another zone.
func standIn(model *corev1.Node, zone string) *corev1.Node {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{}}}
	for key := range model.Labels {
		if isZoneLabel(key) {
			node.Labels[key] = zone
		}
	}
	return node
}

// bindPVC binds the PVC to the volume or, where that is nil, to one that is provisioned near the node.
func (c *Cluster) bindPVC(claim *corev1.PersistentVolumeClaim, existing *corev1.PersistentVolume, node *corev1.Node) {
	if existing == nil {
		existing = c.provision(claim, node)
	}
	pv, pvc := *existing, *claim
	pv.Spec.ClaimRef, pv.Status.Phase = &corev1.ObjectReference{Namespace: pvc.Namespace, Name: pvc.Name}, corev1.VolumeBound
	pvc.Spec.VolumeName, pvc.Status.Phase = pv.Name, corev1.ClaimBound
	c.objects.PVs[state.KeyOf(&pv)], c.objects.PVCs[state.KeyOf(&pvc)] = &pv, &pvc
	// A pod that shares the PVC was tried while it had no volume.
	maps.DeleteFunc(c.failures, func(class *podClass, _ *failure) bool { return slices.Contains(class.footprint.PVCs, pvc.Name) })
}

func (c *Cluster) provision(claim *corev1.PersistentVolumeClaim, node *corev1.Node) *corev1.PersistentVolume {
	class, name := c.storageClassOf(claim), "(new for "+claim.Namespace+"/"+claim.Name+")"
	pv := &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: name}}
	pv.Spec.StorageClassName, pv.Spec.AccessModes = class.Name, claim.Spec.AccessModes
	pv.Spec.CSI = &corev1.CSIPersistentVolumeSource{Driver: class.Provisioner, VolumeHandle: name}
	var term corev1.NodeSelectorTerm
	for _, key := range c.topologyKeys(class) {
		if value, labelled := node.Labels[key]; labelled {
			term.MatchExpressions = append(term.MatchExpressions,
				corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpIn, Values: []string{value}})
		}
	}
	if len(term.MatchExpressions) > 0 {
		pv.Spec.NodeAffinity = &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{term}}}
	}
	return pv
}

// topologyKeys returns the labels that tie a volume of the class to some nodes: those of one that exists, or else a disk's zone.
func (s *start) topologyKeys(class *storagev1.StorageClass) []string {
	type key string
	return diagnose.Memo(s.facts, key(class.Name), func() (keys []string) {
		for _, pv := range s.facts.Cluster.PVs.Where(func(pv *corev1.PersistentVolume) bool { return pv.Spec.StorageClassName == class.Name }) {
			if affinity := pv.Spec.NodeAffinity; affinity != nil && affinity.Required != nil && len(affinity.Required.NodeSelectorTerms) > 0 {
				for _, wanted := range affinity.Required.NodeSelectorTerms[0].MatchExpressions {
					keys = append(keys, wanted.Key)
				}
				return keys
			}
		}
		if slices.Contains(volume.DiskDrivers, class.Provisioner) {
			return []string{corev1.LabelTopologyZone}
		}
		return nil
	})
}

// attachedVolume returns the volume of the pod's PVC, if only one node at a time can have that.
func (c *Cluster) attachedVolume(pod *state.Pod, name string) *corev1.PersistentVolume {
	claim := c.objects.PVCs.Get(pod.Namespace, name)
	if claim == nil {
		return nil
	}
	pv := c.objects.PVs.Named(claim.Spec.VolumeName)
	if pv == nil || !startup.ForOneNode(pv.Spec.AccessModes) {
		return nil
	}
	if driver, _ := fit.DiskOf(pv); !c.attached[pv.Name] && !slices.Contains(volume.DiskDrivers, driver) {
		return nil
	}
	return pv
}

// holderOfVolume returns a pod that keeps one of this pod's volumes attached to another node, or nil.
func (c *Cluster) holderOfVolume(pod *state.Pod) *state.Pod {
	for _, name := range pod.PVCs {
		if c.attachedVolume(pod, name) == nil {
			continue
		}
		for _, user := range c.model.UsersOf(pod.Namespace, name) {
			if user.Phase == corev1.PodRunning && user.Node != pod.Node {
				return user
			}
		}
	}
	return nil
}

func (c *Cluster) canAttach(pod *state.Pod) bool { return c.holderOfVolume(pod) == nil }
