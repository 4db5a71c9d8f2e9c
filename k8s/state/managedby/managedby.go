// Package managedby tells from an object's metadata whether Argo CD, Flux, Helm or Terraform manages it, and so would revert a fix.
package managedby

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Manager is what applies an object from Git or from a chart. It is zero if none is known.
type Manager struct {
	Kind Kind
	// Name is that of the Application, Kustomization or release, after its namespace if that is known. Terraform gives none.
	Name string
}

// Kind is what a tool calls the thing that it applies.
type Kind string

// The kinds of manager.
const (
	ArgoApplication   Kind = "Application"
	FluxKustomization Kind = "Kustomization"
	FluxHelmRelease   Kind = "HelmRelease"
	HelmRelease       Kind = "release"
	TerraformResource Kind = "resource"
)

const (
	// ownerLabel holds "terraform" where that leaves no mark of its own, or "none" to overrule every mark.
	ownerLabel     = "unstick-owner"
	managedByLabel = "app.kubernetes.io/managed-by"

	argoTracking      = "argocd.argoproj.io/tracking-id"
	argoInstanceLabel = "argocd.argoproj.io/instance"
	// Charts set instanceLabel too, so it names an Application only on an object that Argo CD has written.
	instanceLabel = "app.kubernetes.io/instance"

	fluxKustomize = "kustomize.toolkit.fluxcd.io/"
	fluxHelm      = "helm.toolkit.fluxcd.io/"
	fluxReconcile = fluxKustomize + "reconcile"
	fluxApply     = fluxKustomize + "ssa"

	helmRelease   = "meta.helm.sh/release-name"
	helmNamespace = "meta.helm.sh/release-namespace"

	controllerManager = "kube-controller-manager"
)

// Annotations are those that Of reads.
var Annotations = []string{argoTracking, fluxReconcile, fluxApply, helmRelease, helmNamespace}

// Labels are those that Of reads.
var Labels = []string{
	ownerLabel, managedByLabel, argoInstanceLabel, instanceLabel, fluxReconcile, fluxApply,
	fluxKustomize + "name", fluxKustomize + "namespace", fluxHelm + "name", fluxHelm + "namespace",
}

// fieldManagers holds the tools' field managers.
var fieldManagers = map[string]Kind{
	"argocd-controller": ArgoApplication, "argocd-application-controller": ArgoApplication,
	"kustomize-controller": FluxKustomization, "helm-controller": FluxHelmRelease, "helm": HelmRelease,
	"Terraform": TerraformResource, "HashiCorp": TerraformResource,
}

// Reads reports whether Of reads the entry: that of a tool that applies the object, or of the controller that made a PVC from a template.
func Reads(object metav1.Object, entry metav1.ManagedFieldsEntry) bool {
	// An entry without fields has been picked before, for a snapshot.
	wrote := func(field string) bool {
		return entry.FieldsV1 == nil || bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(`"f:`+field+`"`))
	}
	switch kind := fieldManagers[entry.Manager]; {
	case kind == TerraformResource:
		// kubernetes_labels and kubernetes_annotations manage only the keys that they list.
		return wrote("spec")
	case kind != "":
		return true
	}
	return entry.Manager == controllerManager && object.GetNamespace() != "" && wrote("labels")
}

// Of returns the manager of an object.
func Of(kind schema.GroupKind, object metav1.Object) Manager {
	if strings.EqualFold(object.GetLabels()[ownerLabel], "none") {
		return Manager{}
	}
	if application := trackingApplication(kind, object); application != "" {
		return Manager{ArgoApplication, application}
	}
	var writers []Kind
	for _, entry := range object.GetManagedFields() {
		if !Reads(object, entry) {
			continue
		}
		if entry.Manager == controllerManager {
			return Manager{}
		}
		writers = append(writers, fieldManagers[entry.Manager])
	}
	if metav1.GetControllerOfNoCopy(object) != nil {
		return Manager{}
	}
	manager := fromMarks(object, writers)
	// A node's labels come from its pool, unless the tool itself wrote them. Terraform only labels and taints nodes.
	ownsNode := manager.Kind != TerraformResource && slices.Contains(writers, manager.Kind)
	if kind == (schema.GroupKind{Kind: "Node"}) && !ownsNode {
		return Manager{}
	}
	return manager
}

// trackingApplication reads APP:GROUP/KIND:NAMESPACE/NAME. Like Argo CD, it ignores a copy that names another object.
func trackingApplication(kind schema.GroupKind, object metav1.Object) string {
	application, tracked, _ := strings.Cut(object.GetAnnotations()[argoTracking], ":")
	path, ofKind := strings.CutPrefix(tracked, kind.Group+"/"+kind.Kind+":")
	namespace, name, _ := strings.Cut(path, "/")
	// For a cluster-wide object it holds the Application's destination namespace.
	otherNamespace := object.GetNamespace() != "" && namespace != object.GetNamespace()
	if !ofKind || name != object.GetName() || otherNamespace {
		return ""
	}
	return applicationName(application)
}

// applicationName reads NAMESPACE_NAME, the form for an Application outside Argo CD's own namespace.
func applicationName(instance string) string { return strings.Replace(instance, "_", "/", 1) }

func fromMarks(object metav1.Object, writers []Kind) Manager {
	labels, annotations := object.GetLabels(), object.GetAnnotations()
	declared := cmp.Or(labels[ownerLabel], labels[managedByLabel])
	named := func(kind Kind, namespace, name string) Manager {
		if namespace != "" {
			name = namespace + "/" + name
		}
		return Manager{kind, name}
	}
	switch {
	case labels[fluxKustomize+"name"] != "" && !fluxSkips(object):
		return named(FluxKustomization, labels[fluxKustomize+"namespace"], labels[fluxKustomize+"name"])
	case labels[fluxHelm+"name"] != "":
		return named(FluxHelmRelease, labels[fluxHelm+"namespace"], labels[fluxHelm+"name"])
	case labels[argoInstanceLabel] != "":
		return Manager{ArgoApplication, applicationName(labels[argoInstanceLabel])}
	case labels[instanceLabel] != "" && slices.Contains(writers, ArgoApplication):
		return Manager{ArgoApplication, applicationName(labels[instanceLabel])}
	case annotations[helmRelease] != "":
		return named(HelmRelease, annotations[helmNamespace], annotations[helmRelease])
	case slices.Contains(writers, TerraformResource), strings.EqualFold(declared, "terraform"):
		return Manager{Kind: TerraformResource}
	}
	return Manager{}
}

// fluxSkips reports whether a Kustomization is told not to reconcile the object. Flux takes these as labels or as annotations.
func fluxSkips(object metav1.Object) bool {
	says := func(key, value string) bool {
		return strings.EqualFold(object.GetAnnotations()[key], value) || strings.EqualFold(object.GetLabels()[key], value)
	}
	return says(fluxReconcile, "disabled") || says(fluxApply, "Ignore") || says(fluxApply, "IfNotPresent")
}
