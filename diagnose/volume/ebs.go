package volume

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// EKS has two drivers for EBS. Auto Mode's nodes run only their own, which runs nowhere else.
const (
	ebsDriver         = "ebs.csi.aws.com"
	autoModeEBSDriver = "ebs.csi.eks.amazonaws.com"
	inTreeEBSDriver   = "kubernetes.io/aws-ebs"

	computeTypeLabel = "eks.amazonaws.com/compute-type"
)

// EBSTypeOf returns the type of the class's volumes, or "" if they are not EBS's.
func EBSTypeOf(class *storagev1.StorageClass) string {
	switch class.Provisioner {
	case ebsDriver, autoModeEBSDriver:
		return cmp.Or(class.Parameters["type"], "gp3")
	case inTreeEBSDriver:
		return cmp.Or(class.Parameters["type"], "gp2")
	}
	return ""
}

// EBSMismatch is an EBS driver that is asked to serve nodes of the other one.
type EBSMismatch struct {
	// right is the driver for those nodes.
	right string
	// mixed is set where the cluster also has nodes that the wrong driver can serve.
	mixed bool
}

// ebsDriverOf returns the driver that can run on the node, if it is on EKS at all.
func ebsDriverOf(facts *diagnose.Facts, node *corev1.Node) string {
	if node.Labels[computeTypeLabel] == "auto" || registeredOn(facts, node.Name, autoModeEBSDriver) {
		return autoModeEBSDriver
	}
	return ebsDriver
}

// EBSMismatchOn returns nil unless there are nodes, and the driver is the wrong one for each of them.
func EBSMismatchOn(facts *diagnose.Facts, driver string, nodes iter.Seq[*corev1.Node]) *EBSMismatch {
	if driver == inTreeEBSDriver {
		driver = ebsDriver
	}
	if driver != ebsDriver && driver != autoModeEBSDriver {
		return nil
	}
	var right string
	for node := range nodes {
		if right = ebsDriverOf(facts, node); right == driver || registeredOn(facts, node.Name, driver) {
			return nil
		}
	}
	if right == "" {
		return nil
	}
	return &EBSMismatch{right: right, mixed: ebsDrivers(facts).Has(driver)}
}

// ebsDrivers returns the EBS drivers that the cluster's nodes can run.
func ebsDrivers(facts *diagnose.Facts) sets.Set[string] {
	type key struct{}
	return diagnose.Memo(facts, key{}, func() sets.Set[string] {
		drivers := sets.New[string]()
		for _, node := range facts.Cluster.Nodes {
			drivers.Insert(ebsDriverOf(facts, node))
		}
		return drivers
	})
}

// EBSMismatchAt is EBSMismatchOn for the named node, or for all nodes if the name is "".
func EBSMismatchAt(facts *diagnose.Facts, driver, name string) *EBSMismatch {
	facts.Has(state.Nodes)
	if name == "" {
		type key string
		return diagnose.Memo(facts, key(driver), func() *EBSMismatch { return EBSMismatchOn(facts, driver, maps.Values(facts.Cluster.Nodes)) })
	}
	if node := facts.Cluster.Nodes.Named(name); node != nil {
		return EBSMismatchOn(facts, driver, slices.Values([]*corev1.Node{node}))
	}
	return nil
}

// Why says in a clause which driver the nodes need.
func (m *EBSMismatch) Why() text.Text {
	if m.right == autoModeEBSDriver {
		return text.Sprintf("%s cannot serve EKS Auto Mode nodes, which need %s", ebsDriver, autoModeEBSDriver)
	}
	return text.Sprintf("%s serves only EKS Auto Mode nodes, and other nodes need %s", autoModeEBSDriver, ebsDriver)
}

// affinity gives the node affinity that keeps a pod where its volume's driver runs.
func (m *EBSMismatch) affinity() string {
	if m.right == autoModeEBSDriver {
		return computeTypeLabel + " NotIn auto"
	}
	return computeTypeLabel + " In auto"
}

// PVCAdvice is for a PVC that has no volume yet, and so no data to lose.
func (m *EBSMismatch) PVCAdvice(facts *diagnose.Facts, claim state.Ref) diagnose.Advice {
	return diagnose.Advice{
		Text:    text.Sprintf("Use a StorageClass with provisioner %s: create the PVC again with it, and correct any template that it came from:", m.right),
		Command: facts.KubectlOn("get", claim, "-o", "yaml"),
	}
}

// PVAdvice is for a volume that exists, whose driver cannot be changed.
func (m *EBSMismatch) PVAdvice(facts *diagnose.Facts, workload state.Ref) []diagnose.Advice {
	keep := text.Sprintf("Keep the pod on nodes of its volume's driver, with the node affinity %s", m.affinity())
	if !m.mixed {
		keep = text.Sprintf("Add nodes that run its volume's driver, and give the pod the node affinity %s", m.affinity())
	}
	return []diagnose.Advice{
		facts.EditAdvice(workload, keep),
		{
			Text: text.Sprintf("Or move the data to a volume of %s, such as through a snapshot. Do not just delete the PVC: that can delete its data.", m.right),
		},
	}
}
