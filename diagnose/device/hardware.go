package device

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
)

// hardware is how to tell from a node's labels that it has one maker's accelerators, whether or not they work.
type hardware struct {
	// word is in the name of the resource or the class.
	word     string
	resource corev1.ResourceName
	// labels are set on such nodes by the maker's tools or by Node Feature Discovery.
	labels []string
	// machines are prefixes of instance types.
	machines []string
}

var knownHardware = []hardware{
	{
		"nvidia", "nvidia.com/gpu",
		[]string{
			"nvidia.com/gpu.present", "nvidia.com/gpu.product", "feature.node.kubernetes.io/pci-10de.present",
			"feature.node.kubernetes.io/pci-0300_10de.present", "feature.node.kubernetes.io/pci-0302_10de.present",
		},
		[]string{
			"p3.", "p3dn.", "p4d", "p5.", "p5e", "p6-", "g4dn.", "g5.", "g5g.", "g6.", "g6e.", "gr6.", "a2-", "a3-", "a4-", "g2-standard-", "g4-standard-",
			"Standard_NC",
		},
	},
	{"amd", "amd.com/gpu", []string{"feature.node.kubernetes.io/amd-gpu", "amd.com/gpu.product-name"}, []string{"g4ad."}},
	{"neuron", "aws.amazon.com/neuron", nil, []string{"inf1.", "inf2.", "trn1", "trn2"}},
	{"tpu", "google.com/tpu", []string{"cloud.google.com/gke-tpu-accelerator"}, nil},
}

// acceleratorLabels have a value that starts with the maker's name.
var acceleratorLabels = []string{
	"cloud.google.com/gke-accelerator", "k8s.amazonaws.com/accelerator", "kubernetes.azure.com/accelerator", "accelerator",
	"karpenter.k8s.aws/instance-gpu-manufacturer", "eks.amazonaws.com/instance-gpu-manufacturer",
}

func (h hardware) isOn(node *corev1.Node) bool {
	return slices.ContainsFunc(h.labels, func(key string) bool { return node.Labels[key] != "" && node.Labels[key] != "false" }) ||
		slices.ContainsFunc(acceleratorLabels, func(key string) bool { return strings.HasPrefix(node.Labels[key], h.word) }) ||
		slices.ContainsFunc(h.machines, func(prefix string) bool { return strings.HasPrefix(scheduling.MachineTypeOf(node), prefix) })
}

// hasHardware reports whether the node has accelerators of the maker that a DeviceClass is named after.
func hasHardware(node *corev1.Node, class string) bool {
	return slices.ContainsFunc(knownHardware, func(h hardware) bool { return slices.Contains(wordsOf(class), h.word) && h.isOn(node) })
}

// shouldOffer reports whether the node has the accelerators that an extended resource stands for.
func shouldOffer(node *corev1.Node, resource corev1.ResourceName) bool {
	return slices.ContainsFunc(knownHardware, func(h hardware) bool { return h.resource == resource && h.isOn(node) })
}

// countLabels give the number of a node's GPUs.
var countLabels = []string{
	"nvidia.com/gpu.count", "cloud.google.com/gke-accelerator-count", "karpenter.k8s.aws/instance-gpu-count", "eks.amazonaws.com/instance-gpu-count",
}

// unknownHardware is the trait of a node that neither a cloud nor Node Feature Discovery has described.
var unknownHardware = fit.Trait{Name: "unknown hardware", Has: func(node *corev1.Node) bool {
	for key := range node.Labels {
		if strings.HasPrefix(key, "feature.node.kubernetes.io/") {
			return false
		}
	}
	// These two distributions put their own name in place of a machine type.
	return slices.Contains([]string{"", "k3s", "rke2"}, scheduling.MachineTypeOf(node))
}}
