package custom

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/k8s/state/scrub"
)

// ComputeClass tells GKE which machines to add for the pods that select it.
type ComputeClass struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              ComputeClassSpec `json:"spec"`
}

// ComputeClassSpec is the part of the spec that rules read.
type ComputeClassSpec struct {
	Priorities           []ComputePriority `json:"priorities,omitempty"`
	NodePoolAutoCreation PoolAutoCreation  `json:"nodePoolAutoCreation"`
	NodePoolConfig       PoolConfig        `json:"nodePoolConfig,omitzero"`
	// WhenUnsatisfiable is ScaleUpAnyway where any machine will do if no priority does.
	WhenUnsatisfiable string `json:"whenUnsatisfiable,omitempty"`
}

// PoolConfig is what every pool that a class creates gets.
type PoolConfig struct {
	ServiceAccount string            `json:"serviceAccount,omitempty"`
	NodeLabels     map[string]string `json:"nodeLabels,omitempty"`
	Taints         []corev1.Taint    `json:"taints,omitempty"`
}

// ComputePriority is one kind of machine, the most wanted first.
type ComputePriority struct {
	MachineFamily string `json:"machineFamily,omitempty"`
	MachineType   string `json:"machineType,omitempty"`
	MinCores      int64  `json:"minCores,omitempty"`
	Spot          bool   `json:"spot,omitempty"`
	GPU           struct {
		Type string `json:"type,omitempty"`
	} `json:"gpu"`
	FlexStart struct {
		Enabled bool `json:"enabled"`
	} `json:"flexStart,omitzero"`
	Reservations struct {
		// Affinity is Specific where the nodes must come from a reservation.
		Affinity string `json:"affinity,omitempty"`
	} `json:"reservations,omitzero"`
	NodeLabels map[string]string `json:"nodeLabels,omitempty"`
	Taints     []corev1.Taint    `json:"taints,omitempty"`
}

// PoolAutoCreation lets GKE create node pools for a class.
type PoolAutoCreation struct {
	Enabled bool `json:"enabled"`
}

// ScrubComputeClass keeps what rules read.
func ScrubComputeClass(class *ComputeClass) *ComputeClass {
	return &ComputeClass{ObjectMeta: scrub.MetaWithoutLabels(&class.ObjectMeta), Spec: class.Spec}
}
