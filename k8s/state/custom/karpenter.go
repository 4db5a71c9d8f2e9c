package custom

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/unstick-bot/unstick/k8s/state/scrub"
)

// NodePool says what nodes Karpenter may launch.
type NodePool struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		Template struct {
			Metadata struct {
				Labels map[string]string `json:"labels,omitempty"`
			} `json:"metadata"`
			Spec NodeTemplate `json:"spec"`
		} `json:"template"`
		Disruption struct {
			ConsolidationPolicy string `json:"consolidationPolicy,omitempty"`
			ConsolidateAfter    string `json:"consolidateAfter,omitempty"`
		} `json:"disruption,omitzero"`
		Limits Quantities `json:"limits,omitempty"`
		Weight int32      `json:"weight,omitempty"`
		// Replicas is set on a static pool, which launches nothing for a pod.
		Replicas *int64 `json:"replicas,omitempty"`
	} `json:"spec"`
	Status struct {
		// Resources is the capacity of the pool's nodes, which is what limits count.
		Resources  Quantities         `json:"resources,omitempty"`
		Conditions []metav1.Condition `json:"conditions,omitempty"`
	} `json:"status"`
}

// NodeTemplate describes a pool's nodes.
type NodeTemplate struct {
	Requirements []PoolRequirement `json:"requirements,omitempty"`
	Taints       []corev1.Taint    `json:"taints,omitempty"`
	NodeClassRef struct {
		Kind string `json:"kind,omitempty"`
		Name string `json:"name"`
	} `json:"nodeClassRef"`
	// Kubelet was here in v1beta1, and is on the class since.
	Kubelet *Kubelet `json:"kubelet,omitempty"`
}

// PoolRequirement is a condition on one label of a pool's nodes.
type PoolRequirement struct {
	corev1.NodeSelectorRequirement `json:",inline"`
	// MinValues is how many values of the label the types that suit a pod must have between them.
	MinValues int `json:"minValues,omitempty"`
}

// Kubelet holds the settings that decide what a node offers. A value may be an expression and not a number.
type Kubelet struct {
	MaxPods        *intstr.IntOrString            `json:"maxPods,omitempty"`
	PodsPerCore    int64                          `json:"podsPerCore,omitempty"`
	KubeReserved   map[corev1.ResourceName]string `json:"kubeReserved,omitempty"`
	SystemReserved map[corev1.ResourceName]string `json:"systemReserved,omitempty"`
	EvictionHard   map[string]string              `json:"evictionHard,omitempty"`
}

// NodeClass is an EC2NodeClass, or the NodeClass of EKS Auto Mode.
type NodeClass struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		// A class gives its nodes a Role, or else an InstanceProfile.
		Role             string `json:"role,omitempty"`
		InstanceProfile  string `json:"instanceProfile,omitempty"`
		AMIFamily        string `json:"amiFamily,omitempty"`
		AMISelectorTerms []struct {
			Alias string `json:"alias,omitempty"`
		} `json:"amiSelectorTerms,omitempty"`
		Kubelet             *Kubelet      `json:"kubelet,omitempty"`
		BlockDeviceMappings []BlockDevice `json:"blockDeviceMappings,omitempty"`
		InstanceStorePolicy string        `json:"instanceStorePolicy,omitempty"`
		// EphemeralStorage is Auto Mode's.
		EphemeralStorage struct {
			Size *Quantity `json:"size,omitempty"`
		} `json:"ephemeralStorage"`
	} `json:"spec"`
	Status struct {
		Subnets []struct {
			ID   string `json:"id"`
			Zone string `json:"zone"`
		} `json:"subnets,omitempty"`
		CapacityReservations []CapacityReservation `json:"capacityReservations,omitempty"`
		Conditions           []metav1.Condition    `json:"conditions,omitempty"`
	} `json:"status"`
}

// CapacityReservation is an EC2 reservation that a class has selected.
type CapacityReservation struct {
	InstanceType string `json:"instanceType"`
	Zone         string `json:"availabilityZone"`
	// State is "expiring" once nothing more can be launched into it.
	State string `json:"state,omitempty"`
}

// BlockDevice is one of a node's disks.
type BlockDevice struct {
	DeviceName string `json:"deviceName,omitempty"`
	RootVolume bool   `json:"rootVolume,omitempty"`
	EBS        struct {
		VolumeSize *Quantity `json:"volumeSize,omitempty"`
	} `json:"ebs"`
}

// NodeClaim is one node that Karpenter has decided to launch. It gets the node's labels once EC2 has accepted.
type NodeClaim struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		// TerminationGracePeriod bounds the drain. Without it, Karpenter waits for ever.
		TerminationGracePeriod string `json:"terminationGracePeriod,omitempty"`
	} `json:"spec,omitzero"`
	Status struct {
		// Allocatable is set once the instance is launched, and NodeName once it has joined.
		Allocatable Quantities         `json:"allocatable,omitempty"`
		NodeName    string             `json:"nodeName,omitempty"`
		Conditions  []metav1.Condition `json:"conditions,omitempty"`
	} `json:"status"`
}

// ScrubNodePool keeps what rules read.
func ScrubNodePool(pool *NodePool) *NodePool {
	spec, status := pool.Spec, pool.Status
	spec.Template.Metadata.Labels = scrub.Labels(spec.Template.Metadata.Labels)
	status.Conditions = scrub.Conditions(status.Conditions)
	return &NodePool{ObjectMeta: scrub.FixableMeta(&pool.ObjectMeta), Spec: spec, Status: status}
}

// ScrubNodeClass keeps what rules read.
func ScrubNodeClass(class *NodeClass) *NodeClass {
	status := class.Status
	status.Conditions = scrub.Conditions(status.Conditions)
	return &NodeClass{ObjectMeta: scrub.MetaWithoutLabels(&class.ObjectMeta), Spec: class.Spec, Status: status}
}

// ScrubNodeClaim keeps what rules read.
func ScrubNodeClaim(claim *NodeClaim) *NodeClaim {
	status := claim.Status
	status.Conditions = scrub.Conditions(status.Conditions)
	return &NodeClaim{ObjectMeta: scrub.Meta(&claim.ObjectMeta), Spec: claim.Spec, Status: status}
}

// Has reports whether the condition, such as "Launched", is true.
func (c *NodeClaim) Has(condition string) bool {
	return meta.IsStatusConditionTrue(c.Status.Conditions, condition)
}

// ReasonOf returns the reason of the condition, or "".
func (c *NodeClaim) ReasonOf(condition string) string {
	if found := meta.FindStatusCondition(c.Status.Conditions, condition); found != nil {
		return found.Reason
	}
	return ""
}
