package state

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unstick-bot/unstick/internal/text"
)

// Ref names an object in the cluster or a resource in its cloud.
type Ref struct {
	// Group is the API group of an owner that is a custom resource. It tells Volcano's Job from the built-in one.
	Group string `json:"group,omitempty"`
	Kind  string `json:"kind"`
	// +optional
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// The kinds of an EC2 instance and of its Auto Scaling group.
const (
	InstanceKind = "Instance"
	GroupKind    = "AutoScalingGroup"
)

// Ref names an object of this kind.
func (k *Kind) Ref(namespace, name string) Ref {
	return Ref{Kind: k.Name, Namespace: namespace, Name: name}
}

// RefTo names the given object of this kind.
func (k *Kind) RefTo(object metav1.Object) Ref { return k.Ref(object.GetNamespace(), object.GetName()) }

// NamespaceRef names a namespace as lying in itself, so that a problem with it goes to its own team.
func NamespaceRef(name string) Ref { return Namespaces.Ref(name, name) }

// Is reports whether the object is of the kind, and not a custom resource whose kind has the same name.
func (r Ref) Is(kind *Kind) bool { return r.Kind == kind.Name && r.Group == "" }

// GroupKind is the kind with any group, as in "Job.batch.volcano.sh".
func (r Ref) GroupKind() string { return schema.GroupKind{Group: r.Group, Kind: r.Kind}.String() }

// Path is "namespace/name", or the name alone where there is no namespace.
func (r Ref) Path() string {
	if r.Namespace == "" || r.Kind == "Namespace" {
		return r.Name
	}
	return r.Namespace + "/" + r.Name
}

// PathText is Path, which other teams may not see.
func (r Ref) PathText() text.Text { return text.Of(r.Namespace, r.Path()) }

// String reads as in a sentence: "pod shop/web-0", "Deployment shop/web".
func (r Ref) String() string { return r.Noun() + " " + r.Path() }

// Text is String, of which other teams see only the kind.
func (r Ref) Text() text.Text { return text.Plain(r.Noun()) + " " + r.PathText() }

// Noun is the word for the kind in a sentence, such as "pod" or "Deployment".
func (r Ref) Noun() string {
	switch r.GroupKind() {
	case "Pod", "Node", "Namespace", InstanceKind:
		return strings.ToLower(r.Kind)
	case "PersistentVolumeClaim":
		return "PVC"
	case "PersistentVolume":
		return "volume"
	}
	if r.Group != "" && slices.ContainsFunc(WorkloadKinds, func(kind *Kind) bool { return kind.Name == r.Kind }) {
		return r.GroupKind()
	}
	return r.Kind
}

// Compare orders by namespace, kind and name.
func (r Ref) Compare(other Ref) int {
	return cmp.Or(cmp.Compare(r.Namespace, other.Namespace), cmp.Compare(r.Kind, other.Kind), cmp.Compare(r.Name, other.Name),
		cmp.Compare(r.Group, other.Group))
}

// ownerOf names the object's controller, or nothing.
func ownerOf(object metav1.Object) Ref {
	owner := metav1.GetControllerOfNoCopy(object)
	// A static pod's mirror is owned by its node, which is no workload.
	if owner == nil || owner.Kind == "Node" {
		return Ref{}
	}
	return Ref{Group: CustomGroup(owner.APIVersion), Kind: owner.Kind, Namespace: object.GetNamespace(), Name: owner.Name}
}

// CustomGroup returns the API group, or "" for those of Kubernetes' own workloads. A custom resource's group must hold a dot.
func CustomGroup(apiVersion string) string {
	if group, _, found := strings.Cut(apiVersion, "/"); found && strings.Contains(group, ".") {
		return group
	}
	return ""
}
