package control

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/typo"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/podspec"
)

// leaseTime is how old the scheduler's Lease may look. It is renewed every few seconds, and kept to the minute.
const leaseTime = 2 * time.Minute

// SchedulerDetails are the details of scheduler-down.
type SchedulerDetails struct {
	diagnose.BaseDetails
	SchedulerName string `json:"schedulerName"`
	// LeaseHolder and LeaseRenewed are known for the default scheduler.
	LeaseHolder  string    `json:"leaseHolder,omitempty"`
	LeaseRenewed time.Time `json:"leaseRenewed,omitzero"`
	// Server is the pod or workload that evidently runs the scheduler, and Root is what holds it.
	Server state.Ref      `json:"server,omitzero"`
	Root   diagnose.Cause `json:"root,omitempty"`
}

// SchedulerCheck comes before the rules for a pod that has no node: with no scheduler, room and autoscalers do not matter.
type SchedulerCheck struct {
	Placement diagnose.Rule[*state.Pod]
}

// Explain returns what blocks a pod that has no node.
func (c SchedulerCheck) Explain(facts *diagnose.Facts, pod *state.Pod) []diagnose.Finding {
	return diagnose.FirstAnswer([]diagnose.Rule[*state.Pod]{bindingRefused, c.unanswered, c.Placement}, facts, pod)
}

// bindingRefused finds a pod that the scheduler has placed and cannot bind.
func bindingRefused(facts *diagnose.Facts, pod *state.Pod) []diagnose.Finding {
	scheduled := state.PodCondition(pod.Suspect, corev1.PodScheduled)
	if scheduled.Reason != corev1.PodReasonSchedulerError {
		return nil
	}
	findings := WebhookFailed(facts, scheduled.Message, pod.Namespace, scheduled.LastTransitionTime.Time)
	for i := range findings {
		findings[i].Evidence = append(findings[i].Evidence, diagnose.Quote("Scheduler", scheduled.Message))
	}
	return findings
}

func (c SchedulerCheck) unanswered(facts *diagnose.Facts, pod *state.Pod) []diagnose.Finding {
	if facts.Age(pod.Created) < diagnose.ScheduleTime || isAnswered(facts, pod) {
		return nil
	}
	s := schedulerNamed(facts, schedulerOf(pod))
	if s.provenDown(facts) {
		return []diagnose.Finding{s.explain(facts, pod)}
	}
	// A missing PodScheduled condition is weak evidence, so prefer any other cause.
	findings := c.Placement(facts, pod)
	isKnown := func(finding diagnose.Finding) bool { return finding.Cause != diagnose.Unknown }
	if slices.ContainsFunc(findings, isKnown) || s.answeredSince(facts, pod) {
		return findings
	}
	return []diagnose.Finding{s.explain(facts, pod)}
}

// WouldLackScheduler explains a workload whose pods would name a scheduler that has placed no pod, and that no workload evidently runs.
func WouldLackScheduler(facts *diagnose.Facts, workload state.Ref, name string) []diagnose.Finding {
	s := schedulerNamed(facts, name)
	if s.isDefault() || s.workload != nil || !facts.HasAll(state.Pods) || s.hasAnswered(facts, time.Time{}) || s.hasPlaced(facts) {
		return nil
	}
	finding := diagnose.Finding{Cause: SchedulerDown, Subject: state.Ref{Kind: "Scheduler", Name: name}, Details: &SchedulerDetails{SchedulerName: name}}
	finding.Summary, finding.Advice = s.unserved(facts, workload, text.Sprintf("%s names scheduler %s, which has placed none of the cluster's pods",
		workload, name))
	return []diagnose.Finding{finding}
}

func (s scheduler) hasPlaced(facts *diagnose.Facts) bool {
	type key struct{}
	return diagnose.Memo(facts, key{}, func() map[string]bool {
		names, seen := map[string]bool{}, map[podspec.Constraints]bool{}
		for _, group := range facts.Census().Groups() {
			if !seen[group.Constraints] && slices.ContainsFunc(group.Pods, func(pod *state.Pod) bool { return pod.Node != "" }) {
				spec, _ := group.Constraints.Unpack()
				names[spec.SchedulerName], seen[group.Constraints] = true, true
			}
		}
		return names
	})[s.name]
}

func schedulerOf(pod *state.Pod) string {
	return cmp.Or(pod.Suspect.Spec.SchedulerName, corev1.DefaultSchedulerName)
}

// isAnswered reports whether a scheduler has looked at the pod, or may be right not to: it skips one with a gate or a missing claim.
func isAnswered(facts *diagnose.Facts, pod *state.Pod) bool {
	held := len(pod.Suspect.Spec.SchedulingGates)+len(pod.Suspect.Spec.ResourceClaims) > 0
	if held || pod.Node != "" || state.PodCondition(pod.Suspect, corev1.PodScheduled).Status != "" {
		return true
	}
	// Autoscalers too write events only for a pod that a scheduler has refused.
	return len(facts.EventsOf(pod.Ref(), pod.UID)) > 0
}

// scheduler is what the cluster shows of the scheduler of one name.
type scheduler struct {
	name  string
	lease state.Lease
	// workload evidently runs a scheduler of this name, or is nil. troubled is one of its pods that may be stuck, or nil.
	workload   *state.Workload
	suspectPod *state.Pod
}

func schedulerNamed(facts *diagnose.Facts, name string) scheduler {
	s := scheduler{name: name}
	if s.isDefault() && facts.Has(state.SchedulerLease) {
		s.lease = facts.Cluster.SchedulerLease.Get(metav1.NamespaceSystem, state.SchedulerLeaseName)
	}
	type key string
	return diagnose.Memo(facts, key(name), func() scheduler {
		if found := schedulerWorkloads(facts, s.isRunBy); len(found) > 0 {
			s.workload = found[0]
		}
		isOwn := func(pod *state.Pod) bool {
			if s.isDefault() {
				return pod.Namespace == metav1.NamespaceSystem && pod.Labels["component"] == state.SchedulerLeaseName
			}
			return s.workload != nil && facts.WorkloadOf(pod) == s.workload.Ref
		}
		if i := slices.IndexFunc(facts.Suspects(), isOwn); i >= 0 {
			s.suspectPod = facts.Suspects()[i]
		}
		return s
	})
}

func (s scheduler) isDefault() bool { return s.name == corev1.DefaultSchedulerName }

// isRunBy goes by names, since a scheduler's own is in its configuration: "volcano" is run by "volcano-scheduler".
func (s scheduler) isRunBy(workload string) bool {
	return !s.isDefault() && strings.Contains(workload, strings.TrimSuffix(s.name, "-scheduler")+"-scheduler")
}

func schedulerWorkloads(facts *diagnose.Facts, named func(string) bool) []*state.Workload {
	keep := func(workload *state.Workload) bool { return named(workload.Name) }
	return slices.Concat(facts.Cluster.Deployments.Where(keep), facts.Cluster.StatefulSets.Where(keep))
}

func (s scheduler) leaseLapsed(facts *diagnose.Facts) bool {
	return !s.lease.Renewed.IsZero() && facts.Age(s.lease.Renewed) > leaseTime
}

// provenDown reports whether the objects show it, or the name is one that no workload serves and no pod has had an answer from.
func (s scheduler) provenDown(facts *diagnose.Facts) bool {
	switch {
	case s.isDefault():
		return s.leaseLapsed(facts) || s.lease.Renewed.IsZero() && s.suspectPod != nil
	case s.workload != nil:
		return s.workload.Ready == 0
	}
	return !s.hasAnswered(facts, time.Time{})
}

// hasAnswered reports whether a pod that names the scheduler, and was created after the time, got an answer.
func (s scheduler) hasAnswered(facts *diagnose.Facts, after time.Time) bool {
	type key struct{}
	newest, answered := diagnose.Memo(facts, key{}, func() map[string]time.Time {
		newest := map[string]time.Time{}
		for _, pod := range facts.Suspects() {
			scheduled := state.PodCondition(pod.Suspect, corev1.PodScheduled)
			if pod.Node == "" && scheduled.Reason == corev1.PodReasonUnschedulable {
				newest[schedulerOf(pod)] = pod.Created
			}
		}
		return newest
	})[s.name]
	return answered && newest.After(after)
}

// answeredSince reports whether the scheduler has worked since the pod was created, and so holds it back for its own reasons.
func (s scheduler) answeredSince(facts *diagnose.Facts, pod *state.Pod) bool {
	if s.hasAnswered(facts, pod.Created) {
		return true
	}
	if !s.isDefault() || !facts.Has(state.Pods) {
		return false
	}
	type key struct{}
	return diagnose.Memo(facts, key{}, func() (newest time.Time) {
		for _, other := range facts.Cluster.Pods {
			// Skip pods with no owner: they may be static pods, which no scheduler places.
			if other.Node != "" && other.Owner != (state.Ref{}) && other.Created.After(newest) {
				newest = other.Created
			}
		}
		return newest
	}).After(pod.Created)
}

func (s scheduler) explain(facts *diagnose.Facts, pod *state.Pod) diagnose.Finding {
	details := &SchedulerDetails{SchedulerName: s.name, LeaseHolder: s.lease.Holder, LeaseRenewed: s.lease.Renewed}
	workload := facts.WorkloadOf(pod)
	finding := diagnose.Finding{Cause: SchedulerDown, Subject: state.Ref{Kind: "Scheduler", Name: s.name}, Details: details}
	silence := text.Sprintf("%s has had no answer from scheduler %s in %s", workload, s.name, text.Duration(facts.Age(pod.Created)))
	switch {
	case s.isDefault():
		finding.Summary, finding.Advice = silence+s.describeLease(facts)+".", defaultSchedulerAdvice(facts)
	case s.workload == nil:
		finding.Summary, finding.Advice = s.unserved(facts, workload, silence)
	default:
		details.Server = s.workload.Ref
		finding.Summary = text.Sprintf("%s: %s has %d of %s ready.", silence, s.workload.Ref, s.workload.Ready, text.Count(int(s.workload.Desired), "pod"))
		finding.Advice = []diagnose.Advice{{
			Text: "See whether it leads, serves that name and may read what it needs:", Command: facts.KubectlOn("logs", s.workload.Ref, "--tail=50"),
		}}
		if s.workload.Desired == 0 {
			finding.Summary = text.Sprintf("%s: %s is scaled to 0.", silence, s.workload.Ref)
			finding.Advice = []diagnose.Advice{{Text: "Start it again:", Command: facts.KubectlOn("scale", s.workload.Ref, "--replicas=1")}}
		}
	}
	if s.suspectPod != nil && s.provenDown(facts) {
		s.addRootCause(facts, &finding, details)
	}
	return finding
}

// addRootCause adds what holds the scheduler's own pod.
func (s scheduler) addRootCause(facts *diagnose.Facts, finding *diagnose.Finding, details *SchedulerDetails) {
	own := s.suspectPod
	details.Server = own.Ref()
	// A pod that waits for a scheduler itself could lead back here.
	if !facts.Scope.Covers(own.Namespace) || !isAnswered(facts, own) {
		return
	}
	for _, root := range facts.Explain(own.Ref()) {
		if root.State != diagnose.Waiting && len(root.Advice) > 0 {
			details.Root = root.Cause
			finding.Chain = []text.Text{finding.Subject.Text(), text.Sprintf("%s: %s", own.Ref(), root.Cause)}
			finding.Evidence = []text.Text{text.Capitalize(root.Summary).In(own.Namespace)}
			first := root.Advice[0]
			first.Text = text.Sprintf("Bring %s back. %s", own.Ref(), first.Text.In(own.Namespace))
			finding.Advice = slices.Insert(finding.Advice, 0, first)
			return
		}
	}
}

func (s scheduler) describeLease(facts *diagnose.Facts) text.Text {
	switch {
	case s.leaseLapsed(facts):
		return text.Sprintf(": no kube-scheduler has renewed its Lease for %s", text.Duration(facts.Age(s.lease.Renewed)))
	case !s.lease.Renewed.IsZero():
		return ", though kube-scheduler holds its Lease"
	}
	return ""
}

func defaultSchedulerAdvice(facts *diagnose.Facts) []diagnose.Advice {
	return []diagnose.Advice{
		{
			Text:    "Read kube-scheduler's log, for an expired certificate, a bad configuration or a missing right:",
			Command: facts.Kubectl("logs", "-n", metav1.NamespaceSystem, "-l", "component=kube-scheduler", "--tail=50"),
		},
		{
			Text:    "On a managed cluster, tell the provider. See who last led, and when:",
			Command: facts.Kubectl("get", "lease", state.SchedulerLeaseName, "-n", metav1.NamespaceSystem, "-o", "yaml"),
		},
	}
}

// unserved explains a schedulerName that matches no workload. It hedges, since the name may be a profile of the default scheduler.
func (s scheduler) unserved(facts *diagnose.Facts, workload state.Ref, silence text.Text) (text.Text, []diagnose.Advice) {
	known := []string{corev1.DefaultSchedulerName}
	for _, other := range schedulerWorkloads(facts, func(name string) bool { return strings.HasSuffix(name, "-scheduler") }) {
		known = append(known, other.Name)
	}
	hint := text.Of(workload.Namespace, typo.Hint(typo.Nearest(s.name, known)))
	if s.name == "default" || s.name == state.SchedulerLeaseName {
		hint = text.Plain(typo.Hint(corev1.DefaultSchedulerName))
	}
	// Within one namespace, the workloads of the others were not read.
	if facts.Scope.Namespace == "" {
		silence += ": nothing seems to serve that schedulerName"
	}
	return silence + "." + hint, []diagnose.Advice{
		{Text: "Install or start that scheduler. See which ones hold a Lease:", Command: facts.Kubectl("get", "leases", "-A")},
		facts.EditAdvice(workload, "Or, if the pods need none of their own, remove schedulerName"),
	}
}
