package deletion

import (
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
)

// The finalizers that rules treat by name.
const (
	PVCProtection = "kubernetes.io/pvc-protection"
	pvProtection  = "kubernetes.io/pv-protection"
)

// owner is the program that adds a finalizer and removes it again.
type owner struct {
	// nameParts are substrings of its finalizers' names.
	nameParts []string
	name      string
	// workloads are parts of the name of its Deployment or StatefulSet. There are none where it runs in the control plane.
	workloads []string
	// waitsFor completes "It waits for …", and leaves completes "That leaves …".
	waitsFor, leaves string
	// guessed is set where all this was inferred from the finalizer's domain.
	guessed bool
}

const (
	loadBalancerGone   = "the cloud to delete the load balancer"
	loadBalancerLeft   = "the load balancer, its address and its firewall rules in the cloud, where they are still billed and reachable"
	cloudResourcesGone = "the cloud resource to be deleted"
	cloudResourcesLeft = "the cloud resources that they stand for running and billed, with nothing to manage them"
)

// owners are tried in order, so a particular finalizer comes before its domain.
var owners = []owner{
	{nameParts: []string{PVCProtection}, name: "the PVC protection controller",
		waitsFor: "every pod that names the PVC to be deleted", leaves: "any pod that still mounts it writing to a volume that may be deleted"},
	{nameParts: []string{pvProtection}, name: "the PV protection controller",
		waitsFor: "the volume's PVC to be deleted", leaves: "its PVC Lost, so that no pod can mount it again"},
	{nameParts: []string{"batch.kubernetes.io/job-tracking"}, name: "the Job controller",
		waitsFor: "the pod's result to be counted in its Job", leaves: "the result uncounted, so a Job that still exists may run that work again"},
	{nameParts: []string{"foregroundDeletion"}, name: "the garbage collector",
		waitsFor: "all that the object owns to be deleted", leaves: "what it owns to be deleted in the background"},
	{nameParts: []string{"service.kubernetes.io/load-balancer-cleanup"}, name: "the cloud controller manager",
		waitsFor: loadBalancerGone, leaves: loadBalancerLeft},
	{nameParts: []string{"gke.networking.io/", "networking.gke.io/"}, name: "GKE's load balancer controller",
		waitsFor: loadBalancerGone, leaves: loadBalancerLeft},
	{nameParts: []string{"service.eks.amazonaws.com/", "ingress.eks.amazonaws.com/"}, name: "EKS Auto Mode",
		waitsFor: loadBalancerGone, leaves: loadBalancerLeft},
	{nameParts: []string{"service.k8s.aws/", "ingress.k8s.aws/", "elbv2.k8s.aws/"}, name: "the AWS Load Balancer Controller",
		workloads: []string{"aws-load-balancer-controller", "aws-lb-controller", "alb-controller"}, waitsFor: loadBalancerGone, leaves: loadBalancerLeft},
	{nameParts: []string{"external-attacher/"}, name: "the CSI driver",
		waitsFor: "the disk to be detached", leaves: "the disk attached to its machine, with nothing to detach it"},
	{nameParts: []string{"external-provisioner.volume.kubernetes.io/", "kubernetes.io/pv-controller"}, name: "the volume's provisioner",
		waitsFor: "the disk to be deleted", leaves: "the disk and its data in the storage system, where it is still billed"},
	{nameParts: []string{"provisioner.storage.kubernetes.io/cloning-protection"}, name: "the CSI driver",
		waitsFor: "a clone of the PVC to be finished", leaves: "that clone without its source"},
	{nameParts: []string{"snapshot.storage.kubernetes.io/pvc-as-source-protection"}, name: "the snapshot controller", workloads: []string{"snapshot-controller"},
		waitsFor: "a VolumeSnapshot of the PVC to be ready or deleted", leaves: "that snapshot without its source, so it may be incomplete"},
	{nameParts: []string{"snapshot.storage.kubernetes.io/"}, name: "the snapshot controller", workloads: []string{"snapshot-controller"},
		waitsFor: "the snapshot to be deleted", leaves: "the snapshots in the storage system, where they are still billed"},
	{nameParts: []string{"resource.kubernetes.io/delete-protection"}, name: "the resource claim controller",
		waitsFor: "every pod that uses the device to be deleted", leaves: "the device free for another pod while it may be in use"},
	{nameParts: []string{"karpenter.sh/", "karpenter.k8s.aws/"}, name: "Karpenter", workloads: []string{"karpenter"},
		waitsFor: "the machine to be shut down", leaves: "the machine running and billed, with nothing to manage it"},
	{nameParts: []string{"workflows.argoproj.io/"}, name: "Argo Workflows", workloads: []string{"workflow-controller"},
		waitsFor: "the workflow's results to be recorded", leaves: "the result unrecorded, so a workflow that still runs may fail or repeat that step"},
	{nameParts: []string{"argocd.argoproj.io"}, name: "Argo CD", workloads: []string{"application-controller"},
		waitsFor: "the application's sync or deletion to end", leaves: "whatever Argo CD has yet to delete running, with nothing to manage it"},
	{nameParts: []string{"finalizers.fluxcd.io"}, name: "Flux", workloads: []string{"kustomize-controller", "helm-controller", "source-controller"},
		waitsFor: "what it installed to be removed", leaves: "what Flux installed running, with nothing to manage it"},
	{nameParts: []string{"kueue.x-k8s.io/"}, name: "Kueue", workloads: []string{"kueue"},
		waitsFor: "its workload to finish or be deleted", leaves: "the workload's quota reserved until the Workload is deleted"},
	{nameParts: []string{"cert-manager.io"}, name: "cert-manager", workloads: []string{"cert-manager"},
		waitsFor: "the ACME challenge to be cleaned up", leaves: "the challenge's DNS record in place"},
	{nameParts: []string{"cattle.io/"}, name: "Rancher", workloads: []string{"cattle-cluster-agent", "rancher"},
		waitsFor: "Rancher's own records of it to be removed", leaves: "Rancher's records and role bindings for it in place"},
	{nameParts: []string{"crossplane.io"}, name: "Crossplane", waitsFor: cloudResourcesGone, leaves: cloudResourcesLeft, guessed: true,
		workloads: []string{"crossplane"}},
	{nameParts: []string{"cnrm.cloud.google.com/"}, name: "Config Connector", workloads: []string{"cnrm-controller-manager"},
		waitsFor: cloudResourcesGone, leaves: cloudResourcesLeft},
	{nameParts: []string{"services.k8s.aws/"}, name: "an AWS controller (ACK)", waitsFor: cloudResourcesGone, leaves: cloudResourcesLeft, guessed: true},
	{nameParts: []string{"longhorn.io"}, name: "Longhorn", workloads: []string{"longhorn-manager"},
		waitsFor: "its volumes and replicas to be removed", leaves: "the replicas' data on the nodes' disks"},
	{nameParts: []string{"rook.io"}, name: "Rook", workloads: []string{"rook-ceph-operator"},
		waitsFor: "all that depends on it in Ceph to be removed", leaves: "volumes that use it without their storage, and Ceph's data on the disks"},
}

// ownerOf falls back on the finalizer's domain, such as "keda" in finalizer.keda.sh.
func ownerOf(finalizer string) owner {
	for _, known := range owners {
		if slices.ContainsFunc(known.nameParts, func(part string) bool { return strings.Contains(finalizer, part) }) {
			return known
		}
	}
	return owner{workloads: productsIn(finalizer), leaves: "undone whatever its controller would clean up, inside the cluster or outside", guessed: true}
}

var commonWords = []string{"finalizer", "finalizers", "kubernetes", "x-k8s", "example", "operator", "controller", "github", "cloud", "apps"}

// productsIn returns the words of a domain that may name a product, the most significant first.
func productsIn(name string) (words []string) {
	const shortest = 4
	domain, _, _ := strings.Cut(name, "/")
	for _, word := range slices.Backward(strings.Split(domain, ".")) {
		if len(word) >= shortest && !slices.Contains(commonWords, word) {
			words = append(words, word)
		}
	}
	return words
}

// auxiliaryWords mark the workloads that are installed with a controller, have a similar name, and remove no finalizer.
var auxiliaryWords = []string{"webhook", "cainjector", "metrics", "dashboard", "exporter"}

// controllerOf finds the owner's workload, or nil. Of several, one that is ready is preferred, so that a leftover is not blamed.
func controllerOf(facts *diagnose.Facts, o owner) *state.Workload {
	type key string
	return diagnose.Memo(facts, key(strings.Join(o.workloads, " ")), func() *state.Workload {
		var found []*state.Workload
		for _, part := range o.workloads {
			named := func(w *state.Workload) bool {
				isHelper := slices.ContainsFunc(auxiliaryWords, func(word string) bool { return strings.Contains(w.Name, word) })
				return !w.Terminating && !isHelper && (strings.Contains(w.Name, part) || w.Labels["app.kubernetes.io/name"] == part)
			}
			cluster := facts.Cluster
			found = slices.Concat(found, cluster.Deployments.Where(named), cluster.StatefulSets.Where(named), cluster.DaemonSets.Where(named))
		}
		if len(found) == 0 {
			return nil
		}
		return found[max(0, slices.IndexFunc(found, func(w *state.Workload) bool { return w.Ready > 0 }))]
	})
}
