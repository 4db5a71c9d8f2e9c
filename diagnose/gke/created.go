package gke

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/version"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/custom"
)

// poolCreation is what GKE would go by in creating a pool for a pod.
type poolCreation struct {
	// class is the pod's compute class, or "". Unless it is selected, it is the cluster's default one.
	class    string
	selected bool
	// object is nil for a class that is built in, missing or cannot be read.
	object     *custom.ComputeClass
	priorities []custom.ComputePriority
	// anyFamily is set where the priorities are only Unstick's estimate of GKE's free choice.
	anyFamily bool
	// forbidden says why no pool would be created even with auto-provisioning on.
	forbidden string
	// byClass is set where the release lets the class create pools without the cluster's auto-provisioning.
	byClass bool
	// unseen is set where the pod may have a default class that cannot be read.
	unseen bool
}

// defaultComputeClass applies to pods that select none, on a cluster that has turned that on.
const defaultComputeClass = "default"

// classesCreatePoolsSince is the first release in which a class needs no cluster-wide auto-provisioning.
var classesCreatePoolsSince = version.MustParseSemantic("1.33.3-gke.1136000")

// knownClassFamilies are used where there is no ComputeClass to read: GKE's built-in classes, and the one in its guide to transfers.
var knownClassFamilies = map[string][]string{"Balanced": {"n2", "n2d"}, "Scale-Out": {"t2d", "t2a"}, transferComputeClass: {"c3", "c3d"}}

func poolCreationFor(facts *diagnose.Facts, cluster *cloud.GKECluster, pod *corev1.Pod) poolCreation {
	creation := classFor(facts, cluster, pod)
	if class := creation.object; class != nil {
		creation.priorities = slices.Clone(class.Spec.Priorities)
		if len(creation.priorities) > 0 && class.Spec.WhenUnsatisfiable != "ScaleUpAnyway" {
			return creation
		}
	}
	families := knownClassFamilies[creation.class]
	if family := selected(pod, machineFamilyLabel); family != "" {
		families = []string{family}
	} else if families == nil {
		families, creation.anyFamily = []string{"e2", "n2", "n2d", "t2a"}, true
	}
	for _, family := range families {
		priority := custom.ComputePriority{
			MachineFamily: family, MachineType: selected(pod, corev1.LabelInstanceTypeStable), Spot: selected(pod, spotLabel) == "true",
		}
		priority.GPU.Type, priority.FlexStart.Enabled = selected(pod, acceleratorLabel), selected(pod, flexStartLabel) == "true"
		creation.priorities = append(creation.priorities, priority)
	}
	return creation
}

// classFor finds the pod's compute class, and whether it lets GKE create pools.
func classFor(facts *diagnose.Facts, cluster *cloud.GKECluster, pod *corev1.Pod) poolCreation {
	name := selected(pod, diagnose.ComputeClassLabel)
	if name == "" && !cluster.Autoscaling.DefaultClass {
		return poolCreation{}
	}
	seen := facts.Has(state.ComputeClasses)
	creation := poolCreation{class: cmp.Or(name, defaultComputeClass), selected: name != ""}
	creation.object = facts.Cluster.ComputeClasses.Named(creation.class)
	switch class := creation.object; {
	case class == nil && !creation.selected:
		return poolCreation{unseen: !seen}
	case class == nil && seen && (!cluster.Autopilot || name == transferComputeClass):
		creation.forbidden = "there is no ComputeClass " + name
	case class == nil:
	case class.Spec.NodePoolAutoCreation.Enabled || cluster.Autopilot:
		running, err := version.ParseSemantic(cluster.Version)
		creation.byClass = err == nil && running.AtLeast(classesCreatePoolsSince)
	default:
		creation.forbidden = "ComputeClass " + creation.class + " does not set nodePoolAutoCreation.enabled"
	}
	return creation
}

// selected returns the value that the pod requires of a node label, or "".
func selected(pod *corev1.Pod, key string) string {
	if value := pod.Spec.NodeSelector[key]; value != "" {
		return value
	}
	affinity := pod.Spec.Affinity
	if affinity == nil || affinity.NodeAffinity == nil || affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution == nil {
		return ""
	}
	for _, term := range affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms {
		for _, wanted := range term.MatchExpressions {
			if wanted.Key == key && wanted.Operator == corev1.NodeSelectorOpIn && len(wanted.Values) > 0 {
				return wanted.Values[0]
			}
		}
	}
	return ""
}

// nodesFor returns, for each priority, the smallest node of a new pool that would take the pod.
func (c poolCreation) nodesFor(cluster *cloud.GKECluster, info *fit.PodInfo) nodeList {
	var nodes nodeList
	for _, priority := range c.priorities {
		for _, shape := range shapesOf(priority) {
			if fitting := c.inZones(cluster, priority, shape, info); len(fitting) > 0 && shape.Machine.CPUs >= priority.MinCores {
				nodes = append(nodes, fitting...)
				break
			}
		}
	}
	return nodes
}

func shapesOf(priority custom.ComputePriority) []cloud.GCENode {
	if machine, known := cloud.GCEMachineFromName(priority.MachineType); known && (priority.GPU.Type == "" || len(machine.Accelerators) > 0) {
		return []cloud.GCENode{{Machine: machine}}
	}
	if priority.GPU.Type != "" {
		return cloud.GCENodesWithGPU(priority.GPU.Type)
	}
	var shapes []cloud.GCENode
	for _, machine := range cloud.GCEMachinesOf(cmp.Or(priority.MachineFamily, "e2")) {
		shapes = append(shapes, cloud.GCENode{Machine: machine})
	}
	return shapes
}

// inZones returns the machine as a node of the priority, in each zone where it would take the pod.
func (c poolCreation) inZones(cluster *cloud.GKECluster, priority custom.ComputePriority, shape cloud.GCENode, info *fit.PodInfo) nodeList {
	reservation := selected(info.Pod, reservationLabel)
	shape.BootDisk, shape.Private = cloud.GKEBootDiskFor(shape.Machine, cluster.Autoscaling.BootDisk), cluster.PrivateNodes
	shape.Spot, shape.FlexStart = priority.Spot, priority.FlexStart.Enabled
	shape.Reserved = reservation != "" || priority.Reservations.Affinity == "Specific"
	model := plannedNode(shape, defaultMaxPods)
	if c.object != nil {
		maps.Copy(model.Labels, c.object.Spec.NodePoolConfig.NodeLabels)
		maps.Copy(model.Labels, priority.NodeLabels)
		model.Spec.Taints = append(model.Spec.Taints, classTaints(c.object, priority)...)
	}
	if reservation != "" {
		for _, key := range []string{reservationLabel, "cloud.google.com/reservation-affinity", "cloud.google.com/reservation-project"} {
			if value := selected(info.Pod, key); value != "" {
				model.Labels[key] = value
			}
		}
	}
	if c.class != "" {
		model.Labels[diagnose.ComputeClassLabel] = c.class
	}
	// GKE gives a new pool a custom label only if the pod also tolerates a taint with the same key.
	for _, toleration := range info.Pod.Spec.Tolerations {
		if _, taken := model.Labels[toleration.Key]; !taken && selected(info.Pod, toleration.Key) != "" {
			model.Labels[toleration.Key] = selected(info.Pod, toleration.Key)
		}
	}
	zones := cluster.Autoscaling.Zones
	if len(zones) == 0 {
		zones = cluster.Zones
	}
	var nodes nodeList
	// Most machines do not suit the pod, so one copy is tried in every zone.
	trial := scheduling.CopyNode(model, scheduling.NewNodeName)
	for _, zone := range slices.Sorted(slices.Values(zones)) {
		if setZone(trial, zone); info.Obstacles(trial) == 0 {
			nodes = append(nodes, Node{Zone: zone, Shape: shape, Node: inZone(model, zone)})
		}
	}
	return nodes
}
