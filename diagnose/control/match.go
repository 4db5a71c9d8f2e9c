package control

import (
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Write is a request to the API server, as a webhook's rules see it.
type Write struct {
	Operation admissionv1.OperationType
	// Resource may have a subresource, as in "pods/eviction".
	Group, Resource string
	// Namespace is "" for a cluster-wide object. Labels are the object's.
	Namespace string
	Labels    map[string]string
}

// CreatePod is the write that makes a pod.
func CreatePod(namespace string, podLabels map[string]string) Write {
	return Write{Operation: admissionv1.Create, Resource: state.Pods.Resource, Namespace: namespace, Labels: podLabels}
}

// hook is a webhook with its place in its configuration.
type hook struct {
	*state.Webhook
	configuration *state.WebhookConfiguration
	index         int
}

// hooksOf returns every webhook, in the order in which the API server calls them.
func hooksOf(facts *diagnose.Facts) []hook {
	facts.Has(state.MutatingWebhooks, state.ValidatingWebhooks)
	type key struct{}
	return diagnose.Memo(facts, key{}, func() (hooks []hook) {
		for _, configuration := range slices.Concat(facts.Cluster.MutatingWebhooks.Sorted(), facts.Cluster.ValidatingWebhooks.Sorted()) {
			for i := range configuration.Webhooks {
				hooks = append(hooks, hook{&configuration.Webhooks[i], configuration, i})
			}
		}
		return hooks
	})
}

func hooksWhere(hooks []hook, keep func(hook) bool) (kept []hook) {
	for _, h := range hooks {
		if keep(h) {
			kept = append(kept, h)
		}
	}
	return kept
}

func configurationsOf(hooks []hook) (refs []state.Ref) {
	for _, h := range hooks {
		refs = append(refs, h.configuration.Ref)
	}
	return diagnose.Distinct(refs)
}

// receives reports whether the webhook is certain to be called for the write. Its matchConditions are not evaluated.
func (h hook) receives(facts *diagnose.Facts, write Write) bool {
	covered := slices.ContainsFunc(h.Rules, func(rule admissionv1.RuleWithOperations) bool { return ruleCovers(rule, write) })
	if h.Conditional || !covered || !selects(h.ObjectSelector, write.Labels) {
		return false
	}
	if write.Group == "" && strings.HasPrefix(write.Resource, state.Namespaces.Resource) {
		return selects(h.NamespaceSelector, write.Labels)
	}
	return h.coversNamespace(facts, write.Namespace)
}

// coversNamespace is false where the answer depends on a namespace that was not read.
func (h hook) coversNamespace(facts *diagnose.Facts, name string) bool {
	if name == "" || selectsAll(h.NamespaceSelector) {
		return true
	}
	facts.HasIn(name, state.Namespaces)
	namespace := facts.Cluster.Namespaces.Named(name)
	return namespace != nil && selects(h.NamespaceSelector, labelsOf(namespace))
}

// labelsOf adds the label that the API server gives every namespace, which a file may lack.
func labelsOf(namespace *corev1.Namespace) labels.Set {
	return labels.Merge(namespace.Labels, labels.Set{corev1.LabelMetadataName: namespace.Name})
}

func ruleCovers(rule admissionv1.RuleWithOperations, write Write) bool {
	if scope := rule.Scope; scope != nil && *scope != admissionv1.AllScopes && (*scope == admissionv1.ClusterScope) != (write.Namespace == "") {
		return false
	}
	resource, subresource, _ := strings.Cut(write.Resource, "/")
	return listed(rule.Operations, write.Operation) && listed(rule.APIGroups, write.Group) &&
		slices.ContainsFunc(rule.Resources, func(pattern string) bool {
			main, sub, _ := strings.Cut(pattern, "/")
			return (main == "*" || main == resource) && (sub == "*" || sub == subresource)
		})
}

func listed[T ~string](list []T, value T) bool {
	return slices.Contains(list, value) || slices.Contains(list, "*")
}

func selectsAll(selector *metav1.LabelSelector) bool {
	return selector == nil || len(selector.MatchLabels)+len(selector.MatchExpressions) == 0
}

func selects(selector *metav1.LabelSelector, set labels.Set) bool {
	if selectsAll(selector) {
		return true
	}
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	return err == nil && parsed.Matches(set)
}

// inUse reports whether ordinary requests reach the webhook. One that objects must opt in to, or that covers no namespace or
// only resources that have been removed, refuses nothing.
func (h hook) inUse(facts *diagnose.Facts) bool {
	if len(h.resources(facts)) == 0 || !selects(h.ObjectSelector, nil) {
		return false
	}
	if selects(h.NamespaceSelector, nil) {
		return true
	}
	facts.Has(state.Namespaces)
	for _, namespace := range facts.Cluster.Namespaces {
		if selects(h.NamespaceSelector, labelsOf(namespace)) {
			return true
		}
	}
	return false
}

// resources names what the webhook's rules cover, without the groups that the cluster no longer serves.
func (h hook) resources(facts *diagnose.Facts) (names []string) {
	for _, rule := range h.Rules {
		if !slices.ContainsFunc(rule.APIGroups, func(group string) bool { return mayBeServed(facts, group) }) {
			continue
		}
		for _, resource := range rule.Resources {
			if strings.HasPrefix(resource, "*") {
				resource = "every resource"
				if !slices.Contains(rule.APIGroups, "*") && rule.APIGroups[0] != "" {
					resource += " of " + rule.APIGroups[0]
				}
			}
			names = append(names, resource)
		}
	}
	return names
}

// mayBeServed relies on the APIService that the API server registers for the group of each custom resource.
func mayBeServed(facts *diagnose.Facts, group string) bool {
	if !strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io") || !facts.HasAll(state.APIServices) {
		return true
	}
	for _, api := range facts.Cluster.APIServices {
		if api.Spec.Group == group {
			return true
		}
	}
	return false
}

// coverage gives "pods and deployments".
func coverage(facts *diagnose.Facts, hooks []hook) string {
	var names []string
	for _, h := range hooks {
		names = append(names, h.resources(facts)...)
	}
	return text.List(diagnose.Distinct(names))
}

func coversPods(rule admissionv1.RuleWithOperations) bool {
	return ruleCovers(rule, CreatePod(metav1.NamespaceDefault, nil))
}
