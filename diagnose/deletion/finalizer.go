package deletion

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/admission"
	"github.com/unstick-bot/unstick/diagnose/control"
	"github.com/unstick-bot/unstick/diagnose/workload"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// finalizerKind is the kind of a subject that stands for every object which one finalizer holds.
const finalizerKind = "Finalizer"

// pendingFinalizer is a finalizer that has not been removed in time.
type pendingFinalizer struct {
	deleted
	finalizer string
	owner     owner
	// what comes before the finalizer's name in the summary.
	what text.Text
	// removal is the command that removes the finalizer by hand, if there is a safe one, and removes says what it does.
	removal, removes text.Text
	// failures are what the owner has reported on the object since it was deleted.
	failures diagnose.Events
}

// describeFinalizer describes one of the object's own finalizers.
func (d deleted) describeFinalizer(facts *diagnose.Facts, finalizer string) *pendingFinalizer {
	h := &pendingFinalizer{
		deleted: d, finalizer: finalizer, owner: ownerOf(finalizer), what: "held by finalizer",
		removal: removeFinalizer(facts, d.Ref, d.Finalizers, finalizer), removes: "remove the finalizer",
	}
	// A pod's warnings are the kubelet's.
	if !d.Is(state.Pods) {
		h.failures = failuresSince(facts, d.Ref, d)
	}
	return h
}

// mainFinalizer picks the finalizer to report. It prefers a third party's, since Kubernetes' own usually wait for that one or for pods.
func (d deleted) mainFinalizer(facts *diagnose.Facts) *pendingFinalizer {
	first := slices.IndexFunc(d.Finalizers, func(finalizer string) bool {
		o := ownerOf(finalizer)
		return o.guessed || len(o.workloads) > 0
	})
	return d.describeFinalizer(facts, d.Finalizers[max(0, first)])
}

func failuresSince(facts *diagnose.Facts, object state.Ref, d deleted) diagnose.Events {
	return facts.EventsOf(object, "").Where(func(event *state.Event) bool { return event.Warning && !event.Last.Before(d.Since) })
}

// removeFinalizer gives a patch that fails, and removes no other finalizer, if the list has changed in the meantime.
func removeFinalizer(facts *diagnose.Facts, object state.Ref, all []string, finalizer string) text.Text {
	type operation struct {
		Op    string `json:"op"`
		Path  string `json:"path"`
		Value string `json:"value,omitempty"`
	}
	path := "/metadata/finalizers/" + strconv.Itoa(slices.Index(all, finalizer))
	patch, _ := json.Marshal([]operation{{"test", path, finalizer}, {"remove", path, ""}}) // Strings always marshal.
	return facts.KubectlOn("patch", object, "--type=json", "-p", string(patch))
}

// explain follows the finalizer to a webhook that refuses its removal or to a controller that is down, and otherwise reports it.
func (h *pendingFinalizer) explain(facts *diagnose.Facts) []diagnose.Finding {
	if roots := h.roots(facts); len(roots) > 0 {
		return roots
	}
	return one(h.report(facts))
}

func (h *pendingFinalizer) roots(facts *diagnose.Facts) []diagnose.Finding {
	step := text.Sprintf("finalizer %s", h.finalizer)
	if roots := diagnose.Behind(step, h.blockedBy(facts, admissionv1.Update)); len(roots) > 0 {
		return h.behind(roots)
	}
	for _, failure := range h.failures[:min(len(h.failures), 1)] {
		request := admission.Request{Object: h.Ref, Action: "be deleted", Refusal: failure.Message, Reason: failure.Reason, Since: h.Since}
		if roots := workload.Refused(facts, request); len(roots) > 0 {
			return roots
		}
	}
	controller := controllerOf(facts, h.owner)
	if controller == nil || controller.Ready > 0 || h.owner.guessed {
		return nil
	}
	return h.behind(diagnose.Behind(step, whyDown(facts, controller)))
}

// blockedBy returns the webhooks that are down and are asked about that operation on the object.
func (d deleted) blockedBy(facts *diagnose.Facts, operation admissionv1.OperationType) []diagnose.Finding {
	if d.kind == nil {
		return nil
	}
	write := control.Write{Operation: operation, Group: d.kind.Group, Resource: d.kind.Resource, Labels: d.labels}
	if d.kind.Scope != state.ClusterWide {
		write.Namespace = d.Namespace
	}
	return control.WebhooksBlocking(facts, write)
}

// whyDown returns what blocks a controller's pods. The controller may itself wait for the deletion, which then ends the chain.
func whyDown(facts *diagnose.Facts, controller *state.Workload) []diagnose.Finding {
	return facts.ExplainOnce(state.Ref{Kind: finalizerKind, Namespace: controller.Namespace, Name: controller.Name}, func() []diagnose.Finding {
		for _, pod := range facts.Suspects() {
			if pod.Namespace == controller.Namespace && facts.WorkloadOf(pod) == controller.Ref {
				return diagnose.Behind(text.Sprintf("%s has no ready pod", controller.Ref), facts.Explain(pod.Ref()))
			}
		}
		return nil
	})
}

// report gives one finding to all that the finalizer holds, unless its owner has said what is wrong with this object.
func (h *pendingFinalizer) report(facts *diagnose.Facts) diagnose.Finding {
	finding, details := h.finding()
	details.setOwner(h.owner)
	finding.Summary = text.Sprintf("%s, %s %s", h.summaryPrefix(facts), h.what, h.finalizer)
	if len(h.failures) == 0 {
		finding.Subject = state.Ref{Kind: finalizerKind, Name: h.finalizer}
	}
	if h.owner.waitsFor != "" {
		finding.Evidence = []text.Text{text.Sprintf("The finalizer belongs to %s, and waits for %s.", h.owner.name, h.owner.waitsFor)}
	}
	finding.Evidence = append(finding.Evidence, h.failures.Warnings()...)

	controller := controllerOf(facts, h.owner)
	if controller != nil {
		details.Controller = &controller.Ref
	}
	verdict, advice := h.adviseOn(facts, controller)
	finding.Summary += verdict
	finding.Advice = append(advice, h.lastResort())
	return finding
}

func (h *pendingFinalizer) lastResort() diagnose.Advice {
	words := text.Sprintf("Only as a last resort, %s. That leaves %s", h.removes, h.owner.leaves)
	if h.removal == "" {
		return diagnose.Advice{Text: words + "."}
	}
	return diagnose.Advice{Text: words + ":", Command: h.removal}
}

// adviseOn returns the end of the summary, and the steps that have the owner do its work. controller may be nil.
func (h *pendingFinalizer) adviseOn(facts *diagnose.Facts, controller *state.Workload) (text.Text, []diagnose.Advice) {
	name := cmp.Or(h.owner.name, "its controller")
	describe := facts.KubectlOn("describe", h.Ref)
	switch {
	case controller != nil:
		return h.adviseOnWorkload(facts, controller)
	case len(h.failures) > 0:
		return text.Sprintf("; %s reports an error.",
			name), []diagnose.Advice{{Text: "Correct what the error names, and it is tried again:", Command: describe}}
	case len(h.owner.workloads) == 0 && !h.owner.guessed:
		return text.Sprintf(", which %s has not removed.", name), []diagnose.Advice{{
			Text:    text.Sprintf("It waits for %s. Check that %s runs, and that no admission webhook refuses its update:", h.owner.waitsFor, name),
			Command: describe,
		}}
	}
	search := diagnose.Advice{
		Text:    text.Sprintf("Find %s and read its log. If it was uninstalled, install it again until this deletion is done:", name),
		Command: facts.Kubectl("get", "deployments,statefulsets", "-A"),
	}
	// In a namespace's scope, the workloads of other namespaces are not read.
	if !h.owner.guessed && facts.Scope.Namespace == "" && facts.HasAll(state.Deployments) && facts.HasAll(state.StatefulSets) {
		search.Text = text.Sprintf("Unless %s runs outside the cluster or under another name, install it again until this deletion is done:", name)
		return text.Sprintf("; no workload of %s is to be found.", name), []diagnose.Advice{search}
	}
	return text.Sprintf(", which %s has not removed.", name), []diagnose.Advice{search}
}

func (h *pendingFinalizer) adviseOnWorkload(facts *diagnose.Facts, controller *state.Workload) (text.Text, []diagnose.Advice) {
	whose := text.Sprintf("%s should remove it", controller.Ref)
	if h.owner.guessed {
		whose = text.Sprintf("Going by its name, %s should remove it", controller.Ref)
	}
	switch {
	case controller.Desired == 0 && !controller.Is(state.DaemonSets):
		return text.Sprintf("; %s is scaled to zero.", controller.Ref), []diagnose.Advice{{
			Text:    whose + ". Unless it was stopped on purpose, start it:",
			Command: facts.KubectlOn("scale", controller.Ref, "--replicas=1"),
		}}
	case controller.Ready == 0:
		return text.Sprintf("; %s has no ready pod.", controller.Ref), []diagnose.Advice{{
			Text: whose + ". See why it is down:", Command: facts.KubectlOn("describe", controller.Ref),
		}}
	}
	return text.Sprintf(", which %s has not removed.", cmp.Or(h.owner.name, "its controller")), []diagnose.Advice{{
		Text: whose + ", and is running. Read why it does not:", Command: facts.KubectlOn("logs", controller.Ref, "--all-containers", "--tail=200"),
	}}
}

// explainWorkload follows a foreground deletion to the pods that it waits for.
func explainWorkload(facts *diagnose.Facts, d deleted) []diagnose.Finding {
	if facts.Age(d.Since) < cleanupTime || len(d.Finalizers) == 0 {
		return nil
	}
	type key struct{}
	pods := diagnose.Memo(facts, key{}, func() map[state.Ref][]*state.Pod {
		byOwner := map[state.Ref][]*state.Pod{}
		for _, pod := range facts.TerminatingPods() {
			for _, owner := range facts.Owners(pod) {
				byOwner[owner] = append(byOwner[owner], pod)
			}
		}
		return byOwner
	})[d.Ref]
	var roots []diagnose.Finding
	for _, pod := range pods {
		roots = append(roots, facts.Explain(pod.Ref())...)
	}
	if len(pods) > 0 {
		return d.behind(roots)
	}
	return d.mainFinalizer(facts).explain(facts)
}
