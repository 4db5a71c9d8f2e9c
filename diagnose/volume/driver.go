package volume

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/pvbind"
)

// registeredOn reports whether the node's CSINode lists the driver.
func registeredOn(facts *diagnose.Facts, node, driver string) bool {
	return DriverOnNode(facts, node, driver) != nil
}

// DriverOnNode returns the driver's entry in the node's CSINode, or nil.
func DriverOnNode(facts *diagnose.Facts, node, driver string) *storagev1.CSINodeDriver {
	facts.Has(state.CSINodes)
	if object := facts.Cluster.CSINodes.Named(node); object != nil {
		if i := slices.IndexFunc(object.Spec.Drivers, func(entry storagev1.CSINodeDriver) bool { return entry.Name == driver }); i >= 0 {
			return &object.Spec.Drivers[i]
		}
	}
	return nil
}

// DriverAbsentFrom reports whether the node is known to lack the driver.
func DriverAbsentFrom(facts *diagnose.Facts, node, driver string) bool {
	return driver != "" && !registeredOn(facts, node, driver) && facts.Cluster.CSINodes.Named(node) != nil
}

// DriversRunning returns the drivers that any node has registered.
func DriversRunning(facts *diagnose.Facts) []string {
	facts.Has(state.CSINodes)
	type key struct{}
	return diagnose.Memo(facts, key{}, func() []string {
		names := sets.New[string]()
		for _, node := range facts.Cluster.CSINodes {
			for _, entry := range node.Spec.Drivers {
				names.Insert(entry.Name)
			}
		}
		return sets.List(names)
	})
}

// InstallDriverAdvice is for a driver that runs on no node. otherwise follows "Install the driver, or".
func InstallDriverAdvice(facts *diagnose.Facts, otherwise string) diagnose.Advice {
	advice := "Install the driver, or " + otherwise + "."
	if running := DriversRunning(facts); len(running) > 0 {
		advice += " The nodes run " + text.List(running) + "."
	}
	return diagnose.Advice{Text: text.Sprintf("%s See the drivers that are installed:", advice), Command: facts.Kubectl("get", "csidrivers")}
}

// DriverPodAdvice is for a driver that is not registered on one node.
func DriverPodAdvice(facts *diagnose.Facts, node string) diagnose.Advice {
	return diagnose.NodePodsAdvice(facts, node,
		"Install the driver, or check that its DaemonSet tolerates the node's taints and that its pod there is healthy:")
}

// nodeChosenFor returns the node that the PVC's volume is to be made for, or "". A provisioner that fails may clear the choice.
func nodeChosenFor(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) string {
	var named string
	if failed := EventsOf(facts, claim).Latest("ProvisioningFailed"); failed != nil {
		named = message.NodeWithoutTopology(failed.Message)
	}
	return cmp.Or(claim.Annotations[pvbind.SelectedNodeAnnotation], named)
}

// provisionerElsewhere returns a clause and what to do if the PVC's provisioner does not run where the volume is needed, or else "".
func provisionerElsewhere(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) (text.Text, []diagnose.Advice) {
	driver, node := provisionerOf(facts, claim), nodeChosenFor(facts, claim)
	ref := state.PVCs.RefTo(claim)
	if mismatch := EBSMismatchAt(facts, driver, node); mismatch != nil {
		advice := []diagnose.Advice{mismatch.PVCAdvice(facts, ref)}
		if mismatch.mixed {
			advice = append(advice, diagnose.Advice{
				Text:    text.Sprintf("Or give its pod the node affinity %s, and then let the scheduler choose again:", mismatch.affinity()),
				Command: facts.KubectlOn("annotate", ref, pvbind.SelectedNodeAnnotation+"-"),
			})
		} else if DriverRunsNowhere(facts, mismatch.right) && mismatch.right == ebsDriver {
			advice = append(advice, diagnose.Advice{Text: "No node runs " + ebsDriver + " yet: it comes with the add-on aws-ebs-csi-driver."})
		}
		return mismatch.Why(), advice
	}
	// A provisioner that is not a CSI driver does not have to register on any node.
	if node != "" && driverPresenceOf(facts, driver).hasTopology && DriverAbsentFrom(facts, node, driver) {
		return text.Sprintf("%s is not registered on node %s, which was chosen for it", driver, node), []diagnose.Advice{DriverPodAdvice(facts, node)}
	}
	return "", nil
}
