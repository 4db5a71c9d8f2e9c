package deploy

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/check"
	"github.com/unstick-bot/unstick/check/release"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/admission"
	"github.com/unstick-bot/unstick/diagnose/control"
	"github.com/unstick-bot/unstick/diagnose/startup"
	"github.com/unstick-bot/unstick/diagnose/workload"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/unapplied"
)

// checkPods reports whether the workload's new pods would reach the choice of a node.
func (c *checker) checkPods(w *release.Workload) bool {
	if w.Replicas == 0 && !w.Is(state.DaemonSets) {
		return true
	}
	if w.Revision != release.Changed {
		c.checkPresentPods(w)
	}
	if w.Revision == release.Unchanged && !w.AddsPods() {
		return true
	}
	pod := recordOf(w, w.Pod)
	blocking := slices.Concat(c.refusals(w), c.volumeFindings(w, pod))
	findings := slices.Concat(blocking, c.configFindings(pod), c.hookOrder(w), c.schedulerAbsent(w), c.criticalOnGKE(w))
	switch {
	case w.AddsPods(), w.ReplacesPods():
	case w.Revision == release.MaybeChanged:
		findings = uncertain(findings, release.OnlyIfChanged)
	default:
		findings = uncertain(findings, "Its update is paused, partitioned or OnDelete, so this may show only once a pod is replaced.")
	}
	c.found.Add(w.Symptom(), findings...)
	c.unknown.addPod(c.Facts, w)
	return !slices.ContainsFunc(blocking, isStuck)
}

// recordOf gives a pod of the workload as the rules take it.
func recordOf(w *release.Workload, pod *corev1.Pod) *state.Pod {
	record := &state.Pod{Footprint: state.FootprintOf(pod), Name: w.Name, Suspect: pod}
	if !w.Is(state.Pods) {
		record.Owner = w.Ref
	}
	return record
}

func isStuck(finding diagnose.Finding) bool {
	return finding.State == "" || finding.State == diagnose.Stuck
}

// uncertain returns the findings as ones that may not come about, with the reason.
func uncertain(findings []diagnose.Finding, why text.Text) []diagnose.Finding {
	findings = slices.Clone(findings)
	for i := range findings {
		if finding := &findings[i]; isStuck(*finding) {
			finding.State, finding.Evidence = check.MayGetStuck, slices.Concat(finding.Evidence, []text.Text{why})
		}
	}
	return findings
}

// refusals says why the API server would not create the pods.
func (c *checker) refusals(w *release.Workload) (findings []diagnose.Finding) {
	request := admission.Request{Object: w.Ref, Action: "create a pod", Template: w.Template}
	if w.Is(state.Pods) {
		request.Action = "be created"
	}
	mutable := slices.Concat(
		admission.WouldBreachLimitRange(c.Facts, request), workload.NewQuotaLedger(c.Facts, w.Namespace).Unstated(w.Ref, w.Pod))
	for _, refusal := range admission.WouldRefuse(c.Facts, request) {
		if _, bySecurity := refusal.Details.(*admission.SecurityDetails); bySecurity {
			mutable = append(mutable, refusal)
		} else {
			findings = append(findings, c.unlessItReturns(refusal))
		}
	}
	if mutators := control.MayReceive(c.Facts, state.MutatingWebhooks, control.CreatePod(w.Namespace, w.Pod.Labels)); len(mutators) > 0 {
		mutable = uncertain(mutable, text.Sprintf("The pod first goes through %s, which may change that.", webhooks("mutating", mutators)))
	}
	return append(findings, mutable...)
}

func (c *checker) configFindings(pod *state.Pod) (findings []diagnose.Finding) {
	lacking, unknown := startup.WouldLackConfig(c.Facts, pod, func(ref state.Ref) ([]string, bool) {
		object, found := c.Find(ref)
		// A manifest with no data is a placeholder that something else fills.
		return object.Keys, found && len(object.Keys) > 0
	})
	c.unknown.config = append(c.unknown.config, unknown...)
	for i, finding := range lacking {
		if object, found := c.Find(finding.Subject); found && (object.Kind == nil || c.Exists(object)) {
			finding = uncertain(lacking[i:i+1], "Its manifest lacks the key. Applying that keeps a key only if something else has added it.")[0]
		}
		findings = append(findings, finding)
	}
	return findings
}

// schedulerAbsent is never sure, since a profile of the default scheduler leaves no trace before its first pod.
func (c *checker) schedulerAbsent(w *release.Workload) []diagnose.Finding {
	if w.Pod.Spec.SchedulerName == corev1.DefaultSchedulerName || w.Pod.Spec.NodeName != "" {
		return nil
	}
	return uncertain(control.WouldLackScheduler(c.Facts, w.Ref, w.Pod.Spec.SchedulerName), "A profile of the default scheduler may have that name.")
}

// hookOrder finds a hook that needs what Helm creates only once the hook has ended.
func (c *checker) hookOrder(w *release.Workload) (findings []diagnose.Finding) {
	if own, _ := c.Find(w.Ref); !release.IsPreInstallHook(own) {
		return nil
	}
	config, claims := startup.ConfigRequiredBy(&w.Pod.Spec), state.FootprintOf(w.Pod).PVCs
	needs := func(object unapplied.Object) bool {
		return object.Kind == state.ServiceAccounts && object.GetName() == w.Pod.Spec.ServiceAccountName ||
			object.Kind == state.PVCs && slices.Contains(claims, object.GetName()) ||
			config.Includes(&startup.ConfigDetails{Kind: object.Ref().Kind, Name: object.GetName()})
	}
	for _, object := range c.Objects {
		if object.GetNamespace() != w.Namespace || release.IsPreInstallHook(object) || !needs(object) || !c.isNew(object) {
			continue
		}
		findings = append(findings, diagnose.Finding{
			Cause: startup.ConfigMissing, State: check.MayGetStuck, Title: "Order of hooks", Subject: object.Ref(), Key: "hook",
			Summary:  text.Sprintf("%s is a hook that needs %s, which Helm creates only after the hook has ended.", w.Ref, object.Ref()),
			Evidence: []text.Text{"A tool that ignores hooks, such as kubectl apply, creates both at once."},
			Advice:   []diagnose.Advice{c.Facts.EditAdvice(object.Ref(), "Make it a hook too, with a lower helm.sh/hook-weight")},
		})
	}
	return findings
}

// isNew reports whether the object is known not to exist yet. A Secret is, only if its namespace is new too.
func (c *checker) isNew(object unapplied.Object) bool {
	live := c.Facts.Actual()
	if object.Kind == nil {
		return live.HasAll(state.Namespaces) && live.Cluster.Namespaces.Named(object.GetNamespace()) == nil
	}
	return live.HasAll(object.Kind) && !c.Exists(object)
}

// checkPresentPods reports what holds the pods of a workload whose template stays as it is, since the deploy would wait for them too.
func (c *checker) checkPresentPods(w *release.Workload) {
	examined := 0
	for _, pod := range c.Facts.Suspects() {
		// Those without a node are placed again when the rollout is played.
		if pod.Node == "" || c.Facts.WorkloadOf(pod) != w.Ref || examined >= diagnose.FewFindings {
			continue
		}
		examined++
		findings := slices.DeleteFunc(c.Facts.Actual().Explain(pod.Ref()), func(finding diagnose.Finding) bool {
			_, mayBeFixed := c.Find(finding.Subject)
			return !isStuck(finding) || mayBeFixed && finding.Subject != w.Ref
		})
		c.found.Add(w.Symptom(), uncertain(findings, "Its pods have this problem now, and the release does not seem to change them.")...)
	}
}
