package deploy

import (
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/check"
	"github.com/unstick-bot/unstick/check/release"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/admission"
	"github.com/unstick-bot/unstick/diagnose/control"
	"github.com/unstick-bot/unstick/diagnose/loadbalancer"
	"github.com/unstick-bot/unstick/diagnose/typo"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/unapplied"
)

func symptomOf(object state.Ref) diagnose.Symptom {
	return diagnose.Symptom{Object: object, Workload: object}
}

// checkObjects finds the manifests that the API server would not take, or that no controller would.
func (c *checker) checkObjects() {
	for _, object := range c.Objects {
		c.found.Add(symptomOf(object.Ref()),
			slices.Concat(c.namespaceRefuses(object), c.webhookRefuses(object), c.pvcChangeRefused(object), c.ingressClassMissing(object))...)
	}
	for _, w := range c.Workloads {
		c.found.Add(w.Symptom(), c.selectorChanged(w)...)
	}
}

func resourceOf(object unapplied.Object) schema.GroupResource {
	if object.Kind == nil {
		return corev1.Resource("secrets")
	}
	return object.Kind.WithResource(object.Kind.Resource).GroupResource()
}

func (c *checker) namespaceRefuses(object unapplied.Object) []diagnose.Finding {
	name := object.GetNamespace()
	namespace, ref := c.Facts.Cluster.Namespaces.Named(name), state.NamespaceRef(name)
	finding := diagnose.Finding{Cause: admission.Denied, Subject: ref}
	switch {
	case name == "":
		return nil
	case namespace == nil && c.Facts.HasAll(state.Namespaces):
		nearest := diagnose.Memo(c.Facts, ref, func() string { return typo.Nearest(name, c.Facts.Cluster.Namespaces.NamesIn("")) })
		finding.Title, finding.Summary = "Missing namespace", text.Sprintf("%s does not exist, and the manifests do not create it.%s", ref, typo.Hint(nearest))
		finding.Advice = []diagnose.Advice{
			{Text: "Add it to the manifests, or create it:", Command: c.Facts.Kubectl("create", "namespace", name)},
			{Text: "If the tool that deploys them creates it, check with --create-namespace."},
		}
	case namespace != nil && namespace.DeletionTimestamp != nil:
		finding.Title, finding.Summary = "Deleted namespace", text.Sprintf("%s is being deleted, so nothing can be created in it.", ref)
		finding.Advice = []diagnose.Advice{{Text: "Deploy once it has gone. See what holds it up:", Command: c.Facts.KubectlOn("describe", ref)}}
	default:
		return nil
	}
	return []diagnose.Finding{finding}
}

// webhookRefuses finds a webhook that is down, and would get the manifest itself.
func (c *checker) webhookRefuses(object unapplied.Object) (findings []diagnose.Finding) {
	resource := resourceOf(object)
	write := control.Write{
		Operation: admissionv1.Create, Group: resource.Group, Resource: resource.Resource,
		Namespace: object.GetNamespace(), Labels: object.GetLabels(),
	}
	// The API server calls no webhook for a webhook's own configuration.
	if resource.Group == admissionv1.GroupName {
		return nil
	}
	if c.Exists(object) && !release.IsHook(object) {
		write.Operation = admissionv1.Update
	}
	c.unknown.addWrite(c.Facts, write)
	for _, finding := range control.WebhooksBlocking(c.Facts, write) {
		findings = append(findings, c.unlessItReturns(finding))
	}
	return findings
}

// unlessItReturns is unsure of a webhook that has only just gone down, or whose Service the release holds.
func (c *checker) unlessItReturns(finding diagnose.Finding) diagnose.Finding {
	details, isWebhook := finding.Details.(*control.Details)
	if !isWebhook {
		return finding
	}
	if finding.State == diagnose.Waiting {
		finding.State, finding.Advice = check.MayGetStuck, []diagnose.Advice{{Text: "Check again in a few minutes."}}
	}
	if _, inRelease := c.Find(details.Service); inRelease {
		return uncertain([]diagnose.Finding{finding}, "The release holds that Service, and may bring the webhook back.")[0]
	}
	return finding
}

// selectorChanged sees only a change that leaves out the present pods, since the live selector is not kept.
func (c *checker) selectorChanged(w *release.Workload) []diagnose.Finding {
	if w.Live == nil || w.Live.Pods == nil || w.Selector() == nil {
		return nil
	}
	if selector, err := metav1.LabelSelectorAsSelector(w.Selector()); err != nil || selector.Matches(labels.Set(w.Live.Pods.Labels)) {
		return nil
	}
	return c.immutable(w.Ref, "selector", "Keep the present selector, or deploy it under a new name and then delete the old one")
}

func (c *checker) pvcChangeRefused(object unapplied.Object) []diagnose.Finding {
	claim, isPVC := object.Object.(*corev1.PersistentVolumeClaim)
	live := c.Facts.Actual().Cluster.PVCs.Get(object.GetNamespace(), object.GetName())
	if !isPVC || live == nil {
		return nil
	}
	const keep = "Keep the present value, or copy the data to a new PVC"
	size, liveSize := claim.Spec.Resources.Requests.Storage(), live.Spec.Resources.Requests.Storage()
	switch class := claim.Spec.StorageClassName; {
	case class != nil && live.Spec.StorageClassName != nil && *class != *live.Spec.StorageClassName:
		return c.immutable(object.Ref(), "storageClassName", keep)
	case !slices.Equal(claim.Spec.AccessModes, live.Spec.AccessModes):
		return c.immutable(object.Ref(), "accessModes", keep)
	case size.Cmp(*liveSize) < 0 && size.Cmp(*live.Status.Capacity.Storage()) <= 0:
		return c.immutable(object.Ref(), "size to a smaller one", keep)
	case size.Cmp(*liveSize) > 0 && c.Facts.HasAll(state.StorageClasses):
		if own := volume.ClassOf(c.Facts, live); own == nil || !ptr.Deref(own.AllowVolumeExpansion, false) {
			return c.immutable(object.Ref(), "size, unless its StorageClass has allowVolumeExpansion", keep)
		}
	}
	return nil
}

// ingressClassMissing leaves alone an Ingress that keeps the class that it has.
func (c *checker) ingressClassMissing(object unapplied.Object) []diagnose.Finding {
	ingress, isIngress := object.Object.(*networkingv1.Ingress)
	live := c.Facts.Actual().Cluster.Ingresses.Get(object.GetNamespace(), object.GetName())
	if !isIngress || live != nil && ptr.Equal(live.Spec.IngressClassName, ingress.Spec.IngressClassName) {
		return nil
	}
	return uncertain(loadbalancer.WouldLackClass(c.Facts, ingress), "Some controllers serve a class that has no IngressClass.")
}

func (c *checker) immutable(object state.Ref, field string, advice text.Text) []diagnose.Finding {
	return []diagnose.Finding{{
		Cause: admission.Denied, Title: "Immutable field", Subject: object, Key: "immutable",
		Summary: text.Sprintf("%s exists already, and the API server refuses to change its %s.", object, field),
		Advice:  []diagnose.Advice{c.Facts.EditAdvice(object, advice)},
	}}
}
