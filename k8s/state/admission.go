package state

import (
	"cmp"
	"crypto/x509"
	"encoding/pem"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/k8s/state/scrub"
)

// WebhookConfiguration is the record of a ValidatingWebhookConfiguration or a MutatingWebhookConfiguration.
type WebhookConfiguration struct {
	Ref
	Created  time.Time
	Webhooks []Webhook
}

// Webhook is one entry of a configuration, with the API server's defaults filled in.
type Webhook struct {
	Name string
	// Service is unset for a webhook that is called by its URL.
	Service ServicePort
	// FailsOpen is set where a request goes through even if the webhook does not answer.
	FailsOpen bool
	Rules     []admissionv1.RuleWithOperations
	// A selector that is nil matches everything.
	NamespaceSelector, ObjectSelector *metav1.LabelSelector
	// Conditional is set where matchConditions narrow the rules.
	Conditional bool
	// CAExpires is when the last certificate of caBundle expires. It is zero if there is none.
	CAExpires time.Time
}

// ServicePort is where the API server calls a webhook or an aggregated API.
type ServicePort struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// Port is 0 where it is the default, 443.
	Port int32 `json:"port,omitempty"`
}

func compactValidatingWebhooks(_ *Cluster, object *admissionv1.ValidatingWebhookConfiguration) (*WebhookConfiguration, bool) {
	record := newWebhookConfiguration("ValidatingWebhookConfiguration", object)
	for _, hook := range object.Webhooks {
		record.add(hook.ClientConfig, Webhook{
			Name: hook.Name, FailsOpen: ptr.Deref(hook.FailurePolicy, "") == admissionv1.Ignore, Rules: hook.Rules,
			NamespaceSelector: hook.NamespaceSelector, ObjectSelector: hook.ObjectSelector, Conditional: len(hook.MatchConditions) > 0,
		})
	}
	return record, true
}

func compactMutatingWebhooks(_ *Cluster, object *admissionv1.MutatingWebhookConfiguration) (*WebhookConfiguration, bool) {
	record := newWebhookConfiguration("MutatingWebhookConfiguration", object)
	for _, hook := range object.Webhooks {
		record.add(hook.ClientConfig, Webhook{
			Name: hook.Name, FailsOpen: ptr.Deref(hook.FailurePolicy, "") == admissionv1.Ignore, Rules: hook.Rules,
			NamespaceSelector: hook.NamespaceSelector, ObjectSelector: hook.ObjectSelector, Conditional: len(hook.MatchConditions) > 0,
		})
	}
	return record, true
}

func newWebhookConfiguration(kind string, object metav1.Object) *WebhookConfiguration {
	return &WebhookConfiguration{Ref: Ref{Kind: kind, Name: object.GetName()}, Created: object.GetCreationTimestamp().Time}
}

func (c *WebhookConfiguration) add(client admissionv1.WebhookClientConfig, hook Webhook) {
	if service := client.Service; service != nil {
		hook.Service = ServicePort{Namespace: service.Namespace, Name: service.Name, Port: ptr.Deref(service.Port, 0)}
	}
	for block, rest := pem.Decode(client.CABundle); block != nil; block, rest = pem.Decode(rest) {
		if certificate, err := x509.ParseCertificate(block.Bytes); err == nil && certificate.NotAfter.After(hook.CAExpires) {
			hook.CAExpires = certificate.NotAfter
		}
	}
	c.Webhooks = append(c.Webhooks, hook)
}

// APIService registers one version of an API group. It is declared here to spare a dependency on the aggregator.
type APIService struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              APIServiceSpec   `json:"spec"`
	Status            APIServiceStatus `json:"status"`
}

// APIServiceSpec is the part of the spec that rules read.
type APIServiceSpec struct {
	Group   string `json:"group,omitempty"`
	Version string `json:"version,omitempty"`
	// Service is nil for a group that the API server serves itself, as it does for custom resources.
	Service *ServicePort `json:"service,omitempty"`
}

// APIServiceStatus holds the result of the API server's own check.
type APIServiceStatus struct {
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

func scrubAPIService(api *APIService) *APIService {
	return &APIService{
		ObjectMeta: scrub.MetaWithoutLabels(&api.ObjectMeta), Spec: api.Spec,
		Status: APIServiceStatus{Conditions: scrub.Conditions(api.Status.Conditions)},
	}
}

// SchedulerLeaseName is the Lease in kube-system that the leading default scheduler renews.
const SchedulerLeaseName = "kube-scheduler"

// Lease is the record of a leader's Lease.
type Lease struct {
	Holder string
	// Renewed is rounded down to the minute, so that the record does not change with each renewal.
	Renewed time.Time
}

func compactSchedulerLease(_ *Cluster, lease *coordinationv1.Lease) (Lease, bool) {
	renewed := cmp.Or(ptr.Deref(lease.Spec.RenewTime, metav1.MicroTime{}).Time, lease.CreationTimestamp.Time)
	record := Lease{Holder: ptr.Deref(lease.Spec.HolderIdentity, ""), Renewed: renewed.Truncate(time.Minute).UTC()}
	return record, lease.Namespace == metav1.NamespaceSystem && lease.Name == SchedulerLeaseName
}
