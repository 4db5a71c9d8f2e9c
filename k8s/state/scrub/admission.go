package scrub

import (
	"encoding/pem"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	nodev1 "k8s.io/api/node/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ValidatingWebhooks keeps which requests each webhook gets, where it is called, and what happens if it does not answer.
func ValidatingWebhooks(object *admissionv1.ValidatingWebhookConfiguration) *admissionv1.ValidatingWebhookConfiguration {
	return &admissionv1.ValidatingWebhookConfiguration{
		ObjectMeta: MetaWithoutLabels(&object.ObjectMeta),
		Webhooks: each(object.Webhooks, func(hook *admissionv1.ValidatingWebhook) admissionv1.ValidatingWebhook {
			return admissionv1.ValidatingWebhook{
				Name: hook.Name, ClientConfig: webhookClient(hook.ClientConfig), FailurePolicy: hook.FailurePolicy, Rules: hook.Rules,
				NamespaceSelector: hook.NamespaceSelector, ObjectSelector: hook.ObjectSelector,
				MatchConditions: each(hook.MatchConditions, matchCondition),
			}
		}),
	}
}

// MutatingWebhooks keeps the same as ValidatingWebhooks.
func MutatingWebhooks(object *admissionv1.MutatingWebhookConfiguration) *admissionv1.MutatingWebhookConfiguration {
	return &admissionv1.MutatingWebhookConfiguration{
		ObjectMeta: MetaWithoutLabels(&object.ObjectMeta),
		Webhooks: each(object.Webhooks, func(hook *admissionv1.MutatingWebhook) admissionv1.MutatingWebhook {
			return admissionv1.MutatingWebhook{
				Name: hook.Name, ClientConfig: webhookClient(hook.ClientConfig), FailurePolicy: hook.FailurePolicy, Rules: hook.Rules,
				NamespaceSelector: hook.NamespaceSelector, ObjectSelector: hook.ObjectSelector,
				MatchConditions: each(hook.MatchConditions, matchCondition),
			}
		}),
	}
}

func matchCondition(condition *admissionv1.MatchCondition) admissionv1.MatchCondition {
	return admissionv1.MatchCondition{Name: condition.Name}
}

// webhookClient drops the URL and the path, which may hold a token, and any key that was pasted into caBundle.
func webhookClient(client admissionv1.WebhookClientConfig) (scrubbed admissionv1.WebhookClientConfig) {
	if service := client.Service; service != nil {
		scrubbed.Service = &admissionv1.ServiceReference{Namespace: service.Namespace, Name: service.Name, Port: service.Port}
	}
	for block, rest := pem.Decode(client.CABundle); block != nil; block, rest = pem.Decode(rest) {
		if block.Type == "CERTIFICATE" {
			scrubbed.CABundle = append(scrubbed.CABundle, pem.EncodeToMemory(&pem.Block{Type: block.Type, Bytes: block.Bytes})...)
		}
	}
	return scrubbed
}

// PriorityClass keeps what admission gives a pod.
func PriorityClass(class *schedulingv1.PriorityClass) *schedulingv1.PriorityClass {
	return &schedulingv1.PriorityClass{
		ObjectMeta: metav1.ObjectMeta{Name: class.Name, CreationTimestamp: class.CreationTimestamp},
		Value:      class.Value, GlobalDefault: class.GlobalDefault, PreemptionPolicy: class.PreemptionPolicy,
	}
}

// RuntimeClass keeps what admission gives a pod.
func RuntimeClass(class *nodev1.RuntimeClass) *nodev1.RuntimeClass {
	return &nodev1.RuntimeClass{
		ObjectMeta: metav1.ObjectMeta{Name: class.Name, CreationTimestamp: class.CreationTimestamp},
		Overhead:   class.Overhead, Scheduling: class.Scheduling,
	}
}

// Lease keeps who holds it, and when it was last renewed.
func Lease(lease *coordinationv1.Lease) *coordinationv1.Lease {
	return &coordinationv1.Lease{
		ObjectMeta: MetaWithoutLabels(&lease.ObjectMeta),
		Spec:       coordinationv1.LeaseSpec{HolderIdentity: lease.Spec.HolderIdentity, RenewTime: lease.Spec.RenewTime},
	}
}
