package control

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// WebhookFailed explains an error in which the API server says that it could not call a webhook. It returns nil for any other.
// The refused writes were in the namespace, and began at since. The caller adds the error as evidence.
func WebhookFailed(facts *diagnose.Facts, said, namespace string, since time.Time) []diagnose.Finding {
	failure, failed := message.ParseWebhookFailure(said)
	if !failed {
		return nil
	}
	address := state.ServicePort{Namespace: failure.Namespace, Name: failure.Service, Port: failure.Port}
	w := webhookOutage{name: text.Sprintf("webhook %s", failure.Webhook), webhook: failure.Webhook, since: since}
	if failure.Converts != "" {
		w.name, w.webhook = text.Sprintf("the conversion webhook of %s", failure.Converts), failure.Converts
		return []diagnose.Finding{w.explain(facts, address, failure.Fault)}
	}
	named := hooksNamed(facts, failure.Webhook, address, namespace)
	w.hooks = hooksWhere(named, func(h hook) bool { return !h.FailsOpen })
	switch {
	case len(w.hooks) > 0:
		address = w.hooks[0].Service
	case len(named) > 0:
		return []diagnose.Finding{w.cleared(named[0].configuration.Ref, "now lets requests through when it is down")}
	// A managed control plane has webhooks of its own, which are not listed and have no Service.
	case address.Name != "" && facts.HasAll(state.ValidatingWebhooks) && facts.HasAll(state.MutatingWebhooks):
		return []diagnose.Finding{w.cleared(state.Services.Ref(address.Namespace, address.Name), "has been removed, or calls another Service now")}
	}
	return []diagnose.Finding{w.explain(facts, address, failure.Fault)}
}

// hooksNamed tells apart the webhooks of one name, which two installations of a program have, by their address and their namespaces.
func hooksNamed(facts *diagnose.Facts, name string, address state.ServicePort, namespace string) []hook {
	named := hooksWhere(hooksOf(facts), func(h hook) bool { return h.Name == name && (address.Name == "" || sameService(h.Service, address)) })
	if len(named) > 1 {
		if covering := hooksWhere(named, func(h hook) bool { return h.coversNamespace(facts, namespace) }); len(covering) > 0 {
			return covering
		}
	}
	return named
}

// WebhooksBlocking returns a finding for the first webhook that would get the write, fails closed, and cannot answer.
// It goes by the objects alone, so it cannot see a timeout or a bad serving certificate.
func WebhooksBlocking(facts *diagnose.Facts, write Write) []diagnose.Finding {
	for _, h := range hooksOf(facts) {
		if !h.FailsOpen && h.receives(facts, write) && h.fault(facts) != "" {
			return []diagnose.Finding{h.explain(facts)}
		}
	}
	return nil
}

// fault is what the objects show to be wrong with the webhook, or "".
func (h hook) fault(facts *diagnose.Facts) message.CallFault {
	if fault := backendOf(facts, h.Service).fault; fault != "" || !h.caExpired(facts) {
		return fault
	}
	return message.CertificateExpired
}

func (h hook) caExpired(facts *diagnose.Facts) bool {
	return !h.CAExpires.IsZero() && h.CAExpires.Before(facts.Now)
}

// explain is for a webhook that has a fault.
func (h hook) explain(facts *diagnose.Facts) diagnose.Finding {
	w := webhookOutage{name: text.Sprintf("webhook %s", h.Name), webhook: h.Name, hooks: []hook{h}}
	return w.explain(facts, h.Service, h.fault(facts))
}

func sameService(a, b state.ServicePort) bool {
	return a.Name != "" && a.Namespace == b.Namespace && a.Name == b.Name
}

// webhookOutage is a webhook that does not answer. All the webhooks of one Service share a finding.
type webhookOutage struct {
	outage
	name    text.Text
	webhook string
	// hooks are the failing one and then its siblings. It is empty where the configuration was not read.
	hooks []hook
	// since is when a request was first refused, or zero.
	since time.Time
}

func (w webhookOutage) cleared(subject state.Ref, how text.Text) diagnose.Finding {
	return diagnose.Finding{
		Cause: WebhookDown, State: diagnose.Waiting, Subject: subject, Since: w.since,
		Summary: text.Sprintf("%s %s. What it refused is tried again within 17 min.", w.name, how),
	}
}

func (w webhookOutage) explain(facts *diagnose.Facts, address state.ServicePort, reported message.CallFault) diagnose.Finding {
	siblings := hooksWhere(hooksOf(facts), func(h hook) bool { return !h.FailsOpen && sameService(h.Service, address) })
	w.outage, w.hooks = outageOf(facts, backendOf(facts, address), reported), diagnose.Distinct(slices.Concat(w.hooks, siblings))
	if w.recovered() {
		return w.cleared(w.ref, text.Sprintf("is back, with %s", text.Count(w.ready, "ready endpoint")))
	}
	finding, details := w.finding(configurationsOf(w.hooks))
	finding.Cause, finding.Subject, finding.Since = WebhookDown, w.subject(siblings), cmp.Or(w.since, w.downSince(facts))
	finding.Summary = text.Sprintf("%s is down: %s.", w.name, w.describe())
	finding.Chain = slices.Insert(finding.Chain, 0, w.name)
	details.Webhooks = []string{w.webhook}
	for _, h := range w.hooks {
		details.Webhooks = diagnose.Distinct(append(details.Webhooks, h.Name))
	}
	if len(w.hooks) > 0 {
		first := w.hooks[0]
		finding.Evidence = append(finding.Evidence, text.Sprintf(
			"%s has failurePolicy Fail, so the API server refuses the writes that it covers: %s.", first.configuration.Ref, coverage(facts, w.hooks)))
		if first.caExpired(facts) {
			finding.Evidence = append(finding.Evidence, text.Sprintf("The CA in its caBundle expired %s ago.", text.Duration(facts.Age(first.CAExpires))))
			finding.Since = cmp.Or(finding.Since, first.CAExpires)
		}
	}

	deadlock := w.deadlock()
	switch details.Circle = deadlock != ""; {
	case details.Circle:
		finding.Summary += " It refuses the pods that it needs to come back."
		finding.Chain = append(finding.Chain, deadlock)
		finding.Advice = slices.Concat(
			w.failOpenAdvice("Break the circle: let requests through unchecked until the webhook is back, and then set Fail again"),
			w.adviceAfterDeadlock(),
			[]diagnose.Advice{{Text: "So that it cannot happen again, make its namespaceSelector leave out the namespaces that it depends on."}})
	case w.mayBeTransient(cmp.Or(finding.Since, w.registered())):
		return diagnose.AsWaiting(finding, text.Sprintf("%s may be starting or restarting: %s.", w.name, w.describe()))
	case w.isOrphaned() && len(w.hooks) > 0:
		finding.Summary += " It may be left over from an uninstall."
		finding.Advice = slices.Concat(w.removalAdvice(), w.repairAdvice())
	case w.isOrphaned():
		finding.Advice = append(w.repairAdvice(), w.findAdvice("If it was uninstalled, remove what still calls it"))
	default:
		finding.Advice = append(w.repairAdvice(),
			w.failOpenAdvice("As a last resort, let requests through without its checks and changes. Set Fail again once it is back")...)
	}
	return finding
}

// subject is the same whichever of a Service's webhooks failed.
func (w webhookOutage) subject(siblings []hook) state.Ref {
	switch {
	case w.why == message.ServiceMissing && len(siblings) > 0:
		return siblings[0].configuration.Ref
	case w.ref.Name != "":
		return w.ref
	case len(w.hooks) > 0:
		return w.hooks[0].configuration.Ref
	}
	return state.Ref{Kind: "Webhook", Name: w.webhook}
}

// registered is when the newest configuration was made. An outage cannot be older.
func (w webhookOutage) registered() (at time.Time) {
	for _, h := range w.hooks {
		if h.configuration.Created.After(at) {
			at = h.configuration.Created
		}
	}
	return at
}

func (w webhookOutage) covers(workload *state.Workload) bool {
	write := CreatePod(workload.Namespace, workload.Pods.Labels)
	return slices.ContainsFunc(w.hooks, func(h hook) bool { return h.receives(w.facts, write) })
}

// deadlock says how the webhook blocks the pods that it needs to recover, or returns "".
func (w webhookOutage) deadlock() text.Text {
	switch w.why {
	case message.ServiceMissing, message.PortMissing:
		return ""
	case message.NoEndpoints:
		if w.diagnosis.cycle {
			return "its own pods cannot be created while it is down"
		}
	}
	// A new certificate takes a restart, and so a new pod.
	needsPod := w.why == message.CertificateExpired || w.why == message.CertificateUntrusted || w.scaledToZero() != nil
	if own := w.workloads(w.facts); needsPod && len(own) > 0 && w.covers(own[0]) {
		return text.Sprintf("it covers the pods of %s, which serves it", own[0].Ref)
	}
	if w.why != message.NoEndpoints && w.why != message.TimedOut || !w.lacksNetwork() {
		return ""
	}
	for _, set := range w.facts.Cluster.DaemonSets.Where(func(set *state.Workload) bool { return set.LacksPods() && set.Template.Spec.HostNetwork }) {
		if w.covers(set) || w.hasRefused(set) {
			return text.Sprintf("it refuses the pods of %s, without which its nodes have no network", set.Ref)
		}
	}
	return ""
}

// adviceAfterDeadlock says what to do once pods can be created again. Controllers retry the refused ones by themselves.
func (w webhookOutage) adviceAfterDeadlock() []diagnose.Advice {
	if w.why == message.NoEndpoints && w.scaledToZero() == nil || w.why == message.TimedOut {
		return []diagnose.Advice{w.listPodsAdvice("Controllers try again within 17 min. Watch its pods come back")}
	}
	return w.repairAdvice()
}

// lacksNetwork reports whether the webhook's pods wait for a node that is ready, or for their network.
func (w webhookOutage) lacksNetwork() bool {
	return slices.ContainsFunc(w.suspectPods(w.facts), func(pod *state.Pod) bool {
		if w.facts.EventsOf(pod.Ref(), pod.UID).Latest("FailedCreatePodSandBox", "NetworkNotReady") != nil {
			return true
		}
		w.facts.Has(state.Nodes)
		for _, node := range w.facts.Cluster.Nodes {
			if mayRunIt := pod.Node == "" || pod.Node == node.Name; mayRunIt && message.NodeFault(state.ReadyCondition(node).Message) == message.NetworkPlugin {
				return true
			}
		}
		return false
	})
}

func (w webhookOutage) hasRefused(workload *state.Workload) bool {
	refusal := w.facts.EventsOf(workload.Ref, workload.UID).Latest("FailedCreate")
	if refusal == nil {
		return false
	}
	failure, _ := message.ParseWebhookFailure(refusal.Message)
	return failure.Webhook == w.webhook || sameService(state.ServicePort{Namespace: failure.Namespace, Name: failure.Service},
		state.ServicePort{Namespace: w.ref.Namespace, Name: w.ref.Name})
}

// findAdvice is the advice where the configuration was not read.
func (w webhookOutage) findAdvice(words text.Text) diagnose.Advice {
	return diagnose.Advice{
		Text: text.Sprintf("%s. Find %s:", words, w.name),
		Command: w.facts.Kubectl("get", "validatingwebhookconfigurations,mutatingwebhookconfigurations,customresourcedefinitions",
			"-o", "custom-columns=KIND:.kind,NAME:.metadata.name,WEBHOOKS:.webhooks[*].name,CONVERTED BY:.spec.conversion.webhook.clientConfig.service.name"),
	}
}

// failOpenAdvice changes as few webhooks as will do: the failing one, and its siblings that would refuse a pod next.
func (w webhookOutage) failOpenAdvice(words text.Text) (advice []diagnose.Advice) {
	if len(w.hooks) == 0 {
		return []diagnose.Advice{w.findAdvice("See what calls it")}
	}
	isNeeded := func(h hook) bool { return h == w.hooks[0] || slices.ContainsFunc(h.Rules, coversPods) }
	needed := hooksWhere(w.hooks, isNeeded)
	for _, configuration := range configurationsOf(needed) {
		var steps []string
		for _, h := range hooksWhere(needed, func(h hook) bool { return h.configuration.Ref == configuration }) {
			steps = append(steps, h.patchOpWithTest(`{"op":"add","path":"/webhooks/%d/failurePolicy","value":"Ignore"}`))
		}
		advice = append(advice, diagnose.Advice{Text: words + ":", Command: w.patch(configuration, steps)})
		words = "And the same for this one"
	}
	return advice
}

// removalAdvice deletes the configurations that call only the lost Service, and takes its webhooks out of the others.
func (w webhookOutage) removalAdvice() (advice []diagnose.Advice) {
	words := text.Plain("If it was uninstalled, remove what it left. What it checked or added to objects is then no longer enforced")
	for _, configuration := range configurationsOf(w.hooks) {
		all := hooksWhere(hooksOf(w.facts), func(h hook) bool { return h.configuration.Ref == configuration })
		lost := hooksWhere(all, func(h hook) bool { return sameService(h.Service, w.hooks[0].Service) })
		command := w.facts.KubectlOn("delete", configuration)
		if len(lost) < len(all) {
			var steps []string
			for _, h := range slices.Backward(lost) {
				steps = append(steps, h.patchOpWithTest(`{"op":"remove","path":"/webhooks/%d"}`))
			}
			command = w.patch(configuration, steps)
		}
		advice, words = append(advice, diagnose.Advice{Text: words + ":", Command: command}), "And this one"
	}
	return advice
}

// patchOpWithTest is a step of a JSON patch that fails if the webhook has moved in its list.
func (h hook) patchOpWithTest(format string) string {
	return fmt.Sprintf(`{"op":"test","path":"/webhooks/%d/name","value":%s},`+format, h.index, strconv.Quote(h.Name), h.index)
}

func (w webhookOutage) patch(configuration state.Ref, steps []string) text.Text {
	return w.facts.KubectlOn("patch", configuration, "--type=json", "-p", "["+strings.Join(steps, ",")+"]")
}
