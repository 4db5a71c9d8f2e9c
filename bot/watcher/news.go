package watcher

import (
	"slices"
	"time"

	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

// spreadEvery keeps a cause that reaches one namespace after another from notifying a route for each.
const spreadEvery = 5 * time.Minute

const snoozeOutgrown = "This is more than the snooze covered, so the snooze has ended."

// newsFor returns what a route must be notified of, or nil. What is only a little more of the same is left to an edit.
func (s *step) newsFor(alert *v1alpha1.Alert, finding *remediate.Assessment, p *part) *v1alpha1.Entry {
	news := func(reason v1alpha1.Reason, words text.Text) *v1alpha1.Entry {
		return &v1alpha1.Entry{Reason: reason, Notify: true, Text: words}
	}
	grownFrom := func(before int) *v1alpha1.Entry {
		return news(v1alpha1.ReasonGrown, text.Sprintf("What this blocks has grown from %d to %d.", before, p.blocked))
	}
	snooze := alert.Snooze
	switch {
	case notify.FarLarger(p.blocked, alert.Told.Blocked):
		return grownFrom(alert.Told.Blocked)
	case snooze != nil && outgrows(snooze, p):
		return grownFrom(snooze.Blocked)
	case isWorse(alert, p):
		return news(v1alpha1.ReasonEscalated, text.Sprintf("The severity has risen from %s to %s.", alert.Severity, p.severity))
	}
	for _, hash := range uncoveredWorkloads(snooze, p) {
		if s.isOverdue(finding, p, p.ofWorkload(hash)) {
			return news(v1alpha1.ReasonSpread, text.Sprintf("This now blocks %s too.", p.workloads[hash]))
		}
	}
	for _, namespace := range untoldNamespaces(alert, p) {
		if s.isOverdue(finding, p, p.inNamespace(namespace)) && (snooze != nil || s.reached(alert.Told.At.Add(spreadEvery))) {
			return news(v1alpha1.ReasonSpread, text.Sprintf("This now blocks workloads in namespace %s too.", text.Of(namespace, namespace)))
		}
	}
	return nil
}

// snoozeCovers reports whether the alert has a snooze, whose author saw all that the part is.
func snoozeCovers(alert *v1alpha1.Alert, p *part) bool {
	snooze := alert.Snooze
	return snooze != nil && !outgrows(snooze, p) && !isWorse(alert, p) &&
		len(uncoveredWorkloads(snooze, p)) == 0 && len(untoldNamespaces(alert, p)) == 0
}

// outgrows allows a snoozed workload some ordinary scaling.
func outgrows(snooze *v1alpha1.Snooze, p *part) bool {
	const fewest = 5
	return p.blocked > 2*snooze.Blocked && p.blocked >= snooze.Blocked+fewest
}

// isWorse is false for an alert that an earlier release stored with no severity.
func isWorse(alert *v1alpha1.Alert, p *part) bool {
	return alert.Severity != "" && p.severity.Compare(alert.Severity) > 0
}

// uncoveredWorkloads returns the hashes of those that the snooze's author did not see. The snooze may be nil.
func uncoveredWorkloads(snooze *v1alpha1.Snooze, p *part) []string {
	if snooze == nil || len(snooze.Workloads) == 0 {
		return nil
	}
	return slices.DeleteFunc(p.workloadHashes(), func(hash string) bool { return slices.Contains(snooze.Workloads, hash) })
}

func untoldNamespaces(alert *v1alpha1.Alert, p *part) []string {
	if len(alert.Told.Namespaces) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.namespaces), func(namespace string) bool {
		return namespace == "" || slices.Contains(alert.Told.Namespaces, v1alpha1.ShortHash(namespace))
	})
}

// toldOf returns what a route knows once it is notified of the part, given the namespaces that it knew of.
func (s *step) toldOf(p *part, known []string) v1alpha1.Told {
	known = slices.Clone(known)
	for _, namespace := range p.namespaces {
		known = append(known, v1alpha1.ShortHash(namespace))
	}
	return v1alpha1.Told{At: *incidents.Stamp(s.at), Blocked: p.blocked, Namespaces: v1alpha1.HashList(known)}
}

// announce notifies a route of news. Whoever acknowledged or snoozed the incident had not seen it, so both end.
func (s *step) announce(incident *v1alpha1.Incident, alert *v1alpha1.Alert, finding *remediate.Assessment, p *part, news v1alpha1.Entry) {
	if alert.Snooze != nil {
		news.Text += " " + snoozeOutgrown
	}
	if alert.Grouped() && !s.storms.keepsGrouped(finding, p) {
		alert.Grouping = ""
	}
	alert.Told, alert.Snooze, alert.Acknowledged, alert.Reminded = s.toldOf(p, alert.Told.Namespaces), nil, nil, false
	news.Notify = hasCard(incident, p.route) || !p.route.HasChat()
	s.tell(incident, alert, news)
}
