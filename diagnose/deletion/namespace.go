package deletion

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/admission"
	"github.com/unstick-bot/unstick/diagnose/control"
	"github.com/unstick-bot/unstick/diagnose/jobs"
	"github.com/unstick-bot/unstick/diagnose/workload"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// recheckTime is how long conditions may list content that has gone. The controller sleeps for half the longest grace period.
const recheckTime = 12 * time.Hour

const namespaceController = "Namespace controller"

// contentKinds are those whose deleted objects are explained by themselves.
var contentKinds = slices.Concat([]*state.Kind{state.Pods, state.PVCs, state.Services, state.Ingresses}, state.WorkloadKinds)

func deletedNamespace(namespace *corev1.Namespace) deleted {
	d := deletedObject(state.Namespaces, namespace)
	d.Ref = state.NamespaceRef(namespace.Name)
	return d
}

// terminatingNamespace is a namespace that is being deleted.
type terminatingNamespace struct {
	deleted
	conditions
	namespace *corev1.Namespace
}

// explainNamespace reports each thing that holds the namespace, since all of them have to be fixed.
func explainNamespace(facts *diagnose.Facts, namespace *corev1.Namespace) []diagnose.Finding {
	e := &terminatingNamespace{deletedNamespace(namespace), readConditions(namespace.Status.Conditions), namespace}
	if facts.Age(e.Since) < cleanupTime {
		return e.waiting(facts)
	}
	content := e.content(facts)
	var roots []diagnose.Finding
	for _, object := range content {
		roots = append(roots, facts.Explain(object)...)
	}
	findings := slices.Concat(e.discoveryFails(facts), e.deletionFails(facts), e.behind(roots))
	// An operator's objects often wait for their pods and PVCs, so they are blamed only once those have gone.
	if len(content) == 0 && e.refusal == "" {
		findings = append(findings, e.explainRemainingContent(facts)...)
	}
	switch {
	case len(findings) > 0:
		return findings
	case len(content) > 0:
		return e.waiting(facts)
	}
	return e.explainOwnFinalizers(facts)
}

func (e *terminatingNamespace) newFinding() (diagnose.Finding, *Details) {
	finding, details := e.finding()
	details.Remaining = e.resources
	finding.Evidence = e.quotes()
	return finding, details
}

func (e *terminatingNamespace) quotes() (quoted []text.Text) {
	for _, said := range slices.Concat([]string{e.discovery, e.refusal}, e.left) {
		quoted = append(quoted, diagnose.Quote(namespaceController, said))
	}
	return quoted
}

func (e *terminatingNamespace) waiting(facts *diagnose.Facts) []diagnose.Finding {
	finding, _ := e.newFinding()
	return one(diagnose.AsWaiting(finding, text.Sprintf("%s was deleted %s ago, and is being emptied.", e.Ref, text.Duration(facts.Age(e.Since)))))
}

// content returns the deleted objects in the namespace that Unstick reads.
func (e *terminatingNamespace) content(facts *diagnose.Facts) (objects []state.Ref) {
	for _, pod := range terminatingIn(facts, e.Name) {
		objects = append(objects, pod.Ref())
	}
	for _, object := range deletedContent(facts) {
		if object.Namespace == e.Name {
			objects = append(objects, object.Ref)
		}
	}
	return objects
}

// discoveryFails covers an aggregated API that does not answer. It holds every namespace, since any might have objects of it.
func (e *terminatingNamespace) discoveryFails(facts *diagnose.Facts) []diagnose.Finding {
	if e.discovery == "" {
		return nil
	}
	if roots := control.APIServicesDown(facts, e.groups...); len(roots) > 0 {
		if stuck := e.behind(roots); len(stuck) > 0 {
			return stuck
		}
		return roots
	}
	finding, details := e.newFinding()
	finding.Key, details.WaitsFor = "discovery", "every API group to answer"
	finding.Summary = text.Sprintf("%s: its controller cannot list every API, so cannot tell that it is empty.", e.summaryPrefix(facts))
	finding.Advice = []diagnose.Advice{{
		Text:    "Find the APIService that is not available. Repair its server, or delete the APIService if that was uninstalled:",
		Command: facts.Kubectl("get", "apiservices"),
	}}
	if len(e.groups) == 0 {
		return one(finding)
	}
	group, version, _ := strings.Cut(e.groups[0], "/")
	finding.Subject = state.APIServices.Ref("", version+"."+group)
	// The conditions change only at the controller's next try.
	changed := func(c metav1.Condition) bool { return facts.Age(c.LastTransitionTime.Time) < cleanupTime }
	if api := facts.Cluster.APIServices.Named(finding.Subject.Name); api == nil || slices.ContainsFunc(api.Status.Conditions, changed) {
		return e.waiting(facts)
	}
	finding.Summary = text.Sprintf("%s: its controller cannot list %s, though that is marked available.", e.summaryPrefix(facts), finding.Subject)
	finding.Advice[0] = diagnose.Advice{
		Text:    "Ask it yourself, and repair or upgrade the server behind it. The namespace then goes by itself:",
		Command: facts.Kubectl("get", "--raw", "/apis/"+e.groups[0]),
	}
	return one(finding)
}

// deletionFails covers content that the controller is not allowed to delete, or cannot read.
func (e *terminatingNamespace) deletionFails(facts *diagnose.Facts) []diagnose.Finding {
	if e.refusal == "" {
		return nil
	}
	if roots := workload.Refused(facts, admission.Request{
		Object: e.Ref, Action: "delete its content", Refusal: e.refusal, Reason: namespaceController, Since: e.Since,
	}); len(roots) > 0 {
		return roots
	}
	finding, details := e.newFinding()
	finding.Key, details.WaitsFor = "content", "its content to be deleted"
	finding.Summary = text.Sprintf("%s: its controller gets an error when it deletes the content.", e.summaryPrefix(facts))
	finding.Advice = []diagnose.Advice{{Text: "Correct what the error names, and it is tried again:", Command: facts.KubectlOn("describe", e.Ref)}}
	return one(finding)
}

// unreadResources returns the remaining resources whose objects Unstick does not have.
func (e *terminatingNamespace) unreadResources(facts *diagnose.Facts) []Remaining {
	return slices.DeleteFunc(slices.Clone(e.resources), func(left Remaining) bool {
		i := slices.IndexFunc(contentKinds, func(kind *state.Kind) bool {
			return kind.WithResource(kind.Resource).GroupResource().String() == left.Name
		})
		return i >= 0 && facts.HasAll(contentKinds[i])
	})
}

// explainRemainingContent covers objects that are known only from the namespace's conditions, which do not say which has which finalizer.
func (e *terminatingNamespace) explainRemainingContent(facts *diagnose.Facts) []diagnose.Finding {
	left := e.unreadResources(facts)
	if len(left) == 0 {
		return nil
	}
	finalizer := e.firstFinalizer()
	related := slices.DeleteFunc(slices.Clone(left), func(r Remaining) bool { return !sameProduct(finalizer, r.Name) })
	if len(related) > 0 {
		left = related
	}
	var names []string
	var counts []text.Text
	for _, resource := range left {
		names, counts = append(names, resource.Name), append(counts, text.Sprintf("%d %s", resource.Count, resource.Name))
	}
	get := facts.Kubectl("get", strings.Join(names, ","), "-n", e.Name, "-o")
	list := diagnose.Advice{
		Text: "See what is left:", Command: (get + " custom-columns=KIND:.kind,NAME:.metadata.name,FINALIZERS:.metadata.finalizers").In(e.Name),
	}
	if len(counts) > 1 {
		counts[0] += " and more"
	}
	// Kubernetes' own finalizers wait for pods, and removing them frees nothing.
	if finalizer == "" {
		finding, _ := e.newFinding()
		finding.Summary, finding.Advice = text.Sprintf("%s: it still holds %s.", e.summaryPrefix(facts), counts[0]), []diagnose.Advice{list}
		return one(finding)
	}
	h := &pendingFinalizer{
		deleted: e.deleted, finalizer: finalizer, owner: ownerOf(finalizer), what: text.Sprintf("with %s held by", counts[0]),
		removes: "remove every finalizer from those objects",
		removal: (get + " name | xargs " + facts.Kubectl("patch", "-n", e.Name, "--type=merge", "-p", `{"metadata":{"finalizers":null}}`)).In(e.Name),
	}
	if len(related) == 0 && len(left) > 1 && len(e.finalizers) > 1 {
		// Some of these objects are another controller's, whose cleanup must not be skipped too.
		h.removes, h.removal = "remove that finalizer from the objects that have it, with kubectl edit", ""
	}
	// The finalizer is not on the namespace, so the webhooks of namespaces are not asked.
	h.kind = nil
	if roots := h.roots(facts); len(roots) > 0 {
		return roots
	}
	finding := h.report(facts)
	details := finding.Details.(*Details)
	details.Finalizers, details.Remaining = diagnose.Distinct(append([]string{finalizer}, e.finalizers...)), e.resources
	finding.Evidence, finding.Advice = append(finding.Evidence, e.quotes()...), slices.Insert(finding.Advice, 0, list)
	finding.Advice = slices.Insert(finding.Advice, 1, e.deadWebhookAdvice(facts, left)...)
	return one(finding)
}

// deadWebhookAdvice warns of a dead webhook that refuses updates of what is left, since a finalizer is removed by an update.
func (e *terminatingNamespace) deadWebhookAdvice(facts *diagnose.Facts, left []Remaining) []diagnose.Advice {
	for _, remaining := range left {
		resource, group, _ := strings.Cut(remaining.Name, ".")
		write := control.Write{Operation: admissionv1.Update, Group: group, Resource: resource, Namespace: e.Name}
		if down := control.WebhooksBlocking(facts, write); len(down) > 0 && len(down[0].Advice) > 0 {
			first := down[0].Advice[0]
			first.Text = text.Sprintf("Nobody can remove the finalizer while a webhook of %s is down. %s", remaining.Name, first.Text)
			return []diagnose.Advice{first}
		}
	}
	return nil
}

// firstFinalizer returns one that is left on the content and waits for more than pods, or "".
func (e *terminatingNamespace) firstFinalizer() string {
	for _, finalizer := range e.finalizers {
		if finalizer != PVCProtection && finalizer != "foregroundDeletion" {
			return finalizer
		}
	}
	return ""
}

func sameProduct(finalizer, resource string) bool {
	words := productsIn(finalizer)
	return len(words) > 0 && strings.Contains(resource, words[0])
}

// explainOwnFinalizers covers a namespace that seems empty, so that its own finalizers must be the cause.
func (e *terminatingNamespace) explainOwnFinalizers(facts *diagnose.Facts) []diagnose.Finding {
	if len(e.Finalizers) > 0 {
		return e.mainFinalizer(facts).explain(facts)
	}
	for _, name := range e.namespace.Spec.Finalizers {
		if name == corev1.FinalizerKubernetes {
			continue
		}
		quoted, _ := json.Marshal(name) // A string always marshals.
		h := e.describeFinalizer(facts, string(name))
		h.removal = facts.KubectlOn("get", e.Ref, "-o", "json") + " | " + diagnose.ShellCommand("jq", ".spec.finalizers -= ["+string(quoted)+"]") +
			" | " + facts.Kubectl("replace", "--raw", "/api/v1/namespaces/"+e.Name+"/finalize", "-f", "-").In(e.Name)
		return h.explain(facts)
	}
	if len(e.resources) > 0 && facts.Age(e.Since) < recheckTime {
		return e.waiting(facts)
	}
	finding, details := e.newFinding()
	details.Owner, details.WaitsFor = "the namespace controller", "its content to be deleted"
	finding.Summary = text.Sprintf("%s, and the namespace controller reports nothing that holds it.", e.summaryPrefix(facts))
	finding.Advice = []diagnose.Advice{
		jobs.ControllerManagerAdvice(facts),
		{Text: "See whether anything is left in the namespace:", Command: (facts.Kubectl("api-resources", "--verbs=list", "--namespaced", "-o", "name") +
			" | xargs -n 1 " + facts.Kubectl("get", "--show-kind", "--ignore-not-found", "-n", e.Name)).In(e.Name)},
	}
	return one(finding)
}
