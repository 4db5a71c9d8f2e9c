package v1alpha1

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// RequestLifetime is how long after its creation an ApprovalRequest can still be taken.
const RequestLifetime = time.Minute

// ApprovalRequest asks the bot to record a Kubernetes user's approval. It is a resource of its own, so that whoever may approve
// needs no right to write an Incident. The bot answers it once, and later deletes it.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Incident,type=string,JSONPath=`.spec.incident`
// +kubebuilder:printcolumn:name=User,type=string,JSONPath=`.spec.user`
// +kubebuilder:printcolumn:name=Answer,type=string,JSONPath=`.status.answer`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type ApprovalRequest struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="an approval is never changed"
	Spec RequestedApproval `json:"spec"`
	// +optional
	Status RequestStatus `json:"status,omitzero"`
}

// ApprovalRequestList is a list of ApprovalRequests.
//
// +kubebuilder:object:root=true
type ApprovalRequestList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ApprovalRequest `json:"items"`
}

// RequestedApproval names what a person was shown. It carries none of the plan's values.
type RequestedApproval struct {
	// User is the caller's name in Kubernetes. The admission policy refuses any other.
	// +kubebuilder:validation:MaxLength=1024
	User string `json:"user"`
	// +kubebuilder:validation:MaxLength=253
	Incident string `json:"incident"`
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MinLength=1
	IncidentUID types.UID `json:"incidentUID"`
	Round       int       `json:"round"`
	// +kubebuilder:validation:MaxLength=64
	PlanHash string `json:"planHash"`
}

// Principal returns the person who approves.
func (a RequestedApproval) Principal() Principal {
	return Principal{Provider: ProviderKubernetes, ID: a.User}
}

// RequestStatus is the bot's answer. It is empty until there is one.
type RequestStatus struct {
	Answer RequestAnswer `json:"answer,omitempty"`
	// Reason says why the approval was not recorded.
	Reason string `json:"reason,omitempty"`
}

// RequestAnswer is what the bot did with a request.
type RequestAnswer string

// The answers.
const (
	RequestRecorded RequestAnswer = "Recorded"
	RequestRefused  RequestAnswer = "Refused"
	// RequestRepeat means that the bot cannot go by this request, and will consider a new one.
	RequestRepeat RequestAnswer = "Repeat"
)
