package state

import (
	"cmp"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/component-helpers/storage/ephemeral"

	"github.com/unstick-bot/unstick/k8s/state/intern"
	"github.com/unstick-bot/unstick/k8s/state/podspec"
	"github.com/unstick-bot/unstick/k8s/state/scrub"
)

// Pod is the compact record kept of every pod.
type Pod struct {
	*Footprint
	Name string
	UID  types.UID
	// Version is the resource version, or 0 if that is no number.
	Version     uint64
	Node        string
	Created     time.Time
	Phase       corev1.PodPhase
	Ready       bool
	Terminating bool
	// Suspect is the scrubbed object, kept only for a pod that may be stuck: it has not started, is not ready or keeps restarting.
	Suspect *corev1.Pod
	// Stopped is the scrubbed object of a pod that is being deleted or has failed. Such a pod is no suspect.
	Stopped *corev1.Pod
	// Transfer is set for a pod of GKE Volume Populator.
	Transfer *TransferRun
}

// Footprint is the part of a pod that affects the scheduling of other pods. Replicas share one.
type Footprint struct {
	Namespace    string
	Owner        Ref
	Labels       map[string]string
	Requests     Amounts
	HostPorts    []HostPort
	PVCs         []string
	AntiAffinity []corev1.PodAffinityTerm
	Protection   Protection
	// Constraints is set in the record of a pod that is not a DaemonSet's.
	Constraints podspec.Constraints
	// VMOverhead is set for Karpenter's controller.
	VMOverhead *float64
}

// HostPort is a port that a pod holds on its node. An empty IP means every address.
type HostPort struct {
	IP       string
	Protocol corev1.Protocol
	Port     int32
}

// Clashes reports whether one node cannot have both ports.
func (p HostPort) Clashes(other HostPort) bool {
	sameAddress := p.IP == other.IP || p.IP == "" || other.IP == ""
	return p.Port == other.Port && p.Protocol == other.Protocol && sameAddress
}

// Ref names the pod.
func (p *Pod) Ref() Ref { return Ref{Kind: "Pod", Namespace: p.Namespace, Name: p.Name} }

// Finished reports whether the pod has run to its end, and so takes no room.
func (p *Pod) Finished() bool { return p.Phase == corev1.PodSucceeded || p.Phase == corev1.PodFailed }

// Object returns the scrubbed object, or nil for a pod that is ready or has succeeded.
func (p *Pod) Object() *corev1.Pod { return cmp.Or(p.Suspect, p.Stopped) }

// compactPod must read no field of a healthy pod that podLayout ignores.
func compactPod(c *Cluster, pod *corev1.Pod) (*Pod, bool) {
	footprint := FootprintOf(pod)
	if footprint.Owner.Kind != "DaemonSet" {
		footprint.Constraints = podspec.ConstraintsOf(&pod.Spec)
	}
	record := &Pod{
		Footprint:   c.footprints.share(footprint),
		Name:        pod.Name,
		UID:         pod.UID,
		Version:     versionOf(pod.ResourceVersion),
		Node:        c.nodeNames.share([]byte(pod.Spec.NodeName)),
		Created:     pod.CreationTimestamp.Time,
		Phase:       intern.String(pod.Status.Phase),
		Ready:       PodCondition(pod, corev1.PodReady).Status == corev1.ConditionTrue,
		Terminating: pod.DeletionTimestamp != nil,
		Transfer:    transferRunOf(pod),
	}
	switch {
	case record.Terminating || record.Phase == corev1.PodFailed:
		record.Stopped = c.keep(pod)
	case record.isSuspect(pod):
		record.Suspect = c.keep(pod)
	}
	return record, true
}

func (c *Cluster) keep(pod *corev1.Pod) *corev1.Pod {
	scrubbed := intern.Object(scrub.Pod(pod))
	if c.lastKept != nil {
		shareWithReplica(scrubbed, c.lastKept)
	}
	c.lastKept = scrubbed
	return scrubbed
}

func versionOf(resourceVersion string) uint64 {
	version, err := strconv.ParseUint(resourceVersion, 10, 64)
	if err != nil {
		return 0
	}
	return version
}

func podsOf(c *Cluster) *Table[*Pod] { return &c.Pods }

// PodCondition returns the pod's condition of that type, or a zero one.
func PodCondition(pod *corev1.Pod, kind corev1.PodConditionType) corev1.PodCondition {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == kind {
			return condition
		}
	}
	return corev1.PodCondition{}
}

// FootprintOf counts a pod as the scheduler does: init containers, sidecars, overhead and pod-level requests included.
func FootprintOf(pod *corev1.Pod) *Footprint {
	footprint := &Footprint{
		Namespace:  pod.Namespace,
		Owner:      ownerOf(pod),
		Labels:     pod.Labels,
		Requests:   requestsOf(pod),
		HostPorts:  hostPorts(pod),
		Protection: ProtectionOf(pod),
	}
	footprint.Requests[corev1.ResourcePods] = 1
	footprint.VMOverhead = vmOverheadOf(&pod.Spec)
	seen := map[string]bool{}
	for i := range pod.Spec.Volumes {
		if claim := PVCName(pod, &pod.Spec.Volumes[i]); claim != "" && !seen[claim] {
			seen[claim], footprint.PVCs = true, append(footprint.PVCs, claim)
		}
	}
	if affinity := pod.Spec.Affinity; affinity != nil && affinity.PodAntiAffinity != nil {
		footprint.AntiAffinity = affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	}
	return footprint
}

// PVCName returns the PVC behind one of the pod's volumes, or "".
func PVCName(pod *corev1.Pod, volume *corev1.Volume) string {
	switch {
	case volume.PersistentVolumeClaim != nil:
		return volume.PersistentVolumeClaim.ClaimName
	case volume.Ephemeral != nil:
		return ephemeral.VolumeClaimName(pod, volume)
	}
	return ""
}

func hostPorts(pod *corev1.Pod) []HostPort {
	var ports []HostPort
	add := func(container *corev1.Container) {
		for _, port := range container.Ports {
			// The API server fills this in, but a manifest does not show it.
			if pod.Spec.HostNetwork {
				port.HostPort = port.ContainerPort
			}
			if port.HostPort <= 0 {
				continue
			}
			held := HostPort{IP: port.HostIP, Protocol: port.Protocol, Port: port.HostPort}
			if held.IP == "0.0.0.0" {
				held.IP = ""
			}
			if held.Protocol == "" {
				held.Protocol = corev1.ProtocolTCP
			}
			ports = append(ports, held)
		}
	}
	for i := range pod.Spec.InitContainers {
		// Only sidecars are still listening when the pod runs.
		container := &pod.Spec.InitContainers[i]
		if container.RestartPolicy != nil && *container.RestartPolicy == corev1.ContainerRestartPolicyAlways {
			add(container)
		}
	}
	for i := range pod.Spec.Containers {
		add(&pod.Spec.Containers[i])
	}
	return ports
}
