// Package v1alpha1 defines the Incident resource and the receipts in it. Both are stored formats:
// add fields freely, and never rename one or change its meaning.
//
// +kubebuilder:object:generate=true
// +groupName=unstick-bot.github.io
package v1alpha1

//go:generate go run sigs.k8s.io/controller-tools/cmd/controller-gen@v0.23.0 object crd paths=. output:crd:dir=../../../deploy/crd
//go:generate cp ../../../deploy/crd/unstick-bot.github.io_incidents.yaml ../../../deploy/chart/files/crd.yaml
//go:generate cp ../../../deploy/crd/unstick-bot.github.io_approvalrequests.yaml ../../../deploy/chart/files/requests-crd.yaml

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is where the API serves Incidents.
var GroupVersion = schema.GroupVersion{Group: "unstick-bot.github.io", Version: "v1alpha1"}

// AddToScheme lets a client encode and decode Incidents and ApprovalRequests.
func AddToScheme(scheme *runtime.Scheme) {
	scheme.AddKnownTypes(GroupVersion, &Incident{}, &IncidentList{}, &ApprovalRequest{}, &ApprovalRequestList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
}
