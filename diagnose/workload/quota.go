package workload

import (
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/rollout"
	"github.com/unstick-bot/unstick/diagnose/units"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/bound"
)

// QuotaDetails are the details of namespace-quota.
type QuotaDetails struct {
	diagnose.BaseDetails
	Quota    string     `json:"quota,omitempty"`
	Exceeded []QuotaUse `json:"exceeded,omitempty"`
	// Scopes are those of the quota, or of the one that the namespace lacks.
	Scopes []string `json:"scopes,omitempty"`
	// Unstated are resources that the quota counts and that Containers do not state.
	Unstated   []corev1.ResourceName `json:"unstated,omitempty"`
	Containers []string              `json:"containers,omitempty"`
}

// QuotaUse is one resource of a ResourceQuota, with what the next pod needs of it.
type QuotaUse struct {
	Resource corev1.ResourceName `json:"resource"`
	Unit     string              `json:"unit"`
	Needed   int64               `json:"needed"`
	Used     int64               `json:"used"`
	Limit    int64               `json:"limit"`
	ShortBy  int64               `json:"shortBy"`
}

func (u QuotaUse) show(value int64) string { return units.Figure(baseResource(u.Resource), value) }

func quotaUseOf(name corev1.ResourceName, needed, used, hard corev1.ResourceList) QuotaUse {
	base := baseResource(name)
	use := QuotaUse{
		Resource: name, Unit: units.Of(base),
		Needed: state.AmountOf(base, needed[name]), Used: state.AmountOf(base, used[name]), Limit: state.AmountOf(base, hard[name]),
	}
	use.ShortBy = use.Used + use.Needed - use.Limit
	if use.Limit == bound.MaxAmount {
		// Amounts that were capped to avoid overflow cannot be compared.
		total := used[name].DeepCopy()
		total.Add(needed[name])
		use.ShortBy = int64(total.Cmp(hard[name])) * bound.MaxAmount
	}
	return use
}

// exceededBy returns the resources that the need would take past their limit.
func exceededBy(needed, used, hard corev1.ResourceList) []QuotaUse {
	var exceeded []QuotaUse
	for _, name := range slices.Sorted(maps.Keys(hard)) {
		if use := quotaUseOf(name, needed, used, hard); use.Needed > 0 && use.ShortBy > 0 {
			exceeded = append(exceeded, use)
		}
	}
	return exceeded
}

// QuotaRefused finds a controller whose next pod a ResourceQuota refuses.
func QuotaRefused(facts *diagnose.Facts, workload *state.Workload) []diagnose.Finding {
	a := attemptOf(facts, workload)
	if a == nil {
		return nil
	}
	refusal, refused := message.ParseQuotaRefusal(a.refusal)
	// Quota is the last step of admission, so any other refusal comes first.
	if a.refusal != "" && !refused {
		return nil
	}
	if countsObjects(refusal.Requested) {
		return objectOverQuota(facts, a.request())
	}
	if findings := quotaUnusable(facts, a, refusal); findings != nil {
		return findings
	}
	var findings []diagnose.Finding
	for _, quota := range quotasIn(facts, a.Namespace) {
		findings = append(findings, checkQuota(facts, a, quota, refusal)...)
	}
	if len(findings) > 0 || !refused {
		return findings
	}
	if quotaUnseen(facts, a.Namespace, refusal) {
		return []diagnose.Finding{reportedQuota(facts, a, refusal)}
	}
	if a.silent {
		return []diagnose.Finding{{
			Cause: diagnose.Unknown, Subject: a.top, Key: "create", Since: a.since, Evidence: []text.Text{a.quoteRefusal()},
			Summary: text.Sprintf("%s lacks %s, though %s has room again, and its controller has not tried for over %s.",
				a.top, a.missingPods(), refuser(a, refusal), text.Duration(diagnose.RetryTime)),
			Advice: []diagnose.Advice{{
				Text: "Check that the controller manager runs, and what it last said:", Command: facts.KubectlOn("describe", a.Ref),
			}},
		}}
	}
	return []diagnose.Finding{quotaHasRoomAgain(a, refusal)}
}

// quotaUnseen reports whether the quota that the refusal names may exist without having been read.
func quotaUnseen(facts *diagnose.Facts, namespace string, refusal message.QuotaRefusal) bool {
	return refusal.Quota != "" && facts.Cluster.ResourceQuotas.Get(namespace, refusal.Quota) == nil && !facts.HasAll(state.ResourceQuotas)
}

func refuser(a *attempt, refusal message.QuotaRefusal) text.Text {
	if refusal.Quota == "" {
		return text.Sprintf("the quota of namespace %s", a.Namespace)
	}
	return state.ResourceQuotas.Ref(a.Namespace, refusal.Quota).Text()
}

func quotaHasRoomAgain(a *attempt, refusal message.QuotaRefusal) diagnose.Finding {
	return diagnose.Finding{
		Cause: NamespaceQuota, State: diagnose.Waiting, Subject: a.top, Since: a.since, Evidence: []text.Text{a.quoteRefusal()},
		Summary: text.Sprintf("%s no longer stands in the way of %s, whose controller tries again within 17 min.", refuser(a, refusal), a.top),
	}
}

// checkQuota works out whether the quota, as it is now, would admit the next pod.
func checkQuota(facts *diagnose.Facts, a *attempt, quota *corev1.ResourceQuota, refusal message.QuotaRefusal) []diagnose.Finding {
	ref, pod, hard := state.ResourceQuotas.RefTo(quota), admittedPod(facts, a.Workload), quota.Status.Hard
	claims := nextPVCs(facts, a.Workload)
	if len(claims) == 1 {
		a.claim = claims[0].Name
	}
	needed := pvcUsage(facts, quota, claims...)
	var unstated []message.Unstated
	if coversPod(quota, pod) {
		maps.Copy(needed, podUsage(pod))
		unstated = unstatedIn(pod, hard)
	}
	if refusal.Quota == quota.Name {
		// Webhooks add containers that the template does not show, and the refusal has counted them.
		needed = withRefused(needed, refusal.Requested, a)
		if len(unstated) == 0 {
			unstated = injectedUnstated(pod, hard, refusal)
		}
	}
	// A LimitRange that could not be read may supply the values that the containers omit.
	if len(unstated) > 0 && (len(refusal.Unstated) > 0 || a.refusal == "" && facts.HasAll(state.LimitRanges)) {
		return []diagnose.Finding{resourcesUnstated(facts, a, ref, unstated)}
	}
	exceeded := exceededBy(needed, quota.Status.Used, hard)
	if len(exceeded) == 0 || a.refusal == "" && countLags(facts, a) {
		return nil
	}
	return []diagnose.Finding{quotaExceeded(facts, a, ref, exceeded)}
}

// withRefused raises the need to what the API server counted. Only a ReplicaSet's or Job's template cannot have changed since.
func withRefused(needed, requested corev1.ResourceList, a *attempt) corev1.ResourceList {
	fixed := a.Kind == state.ReplicaSets.Name || a.Kind == state.Jobs.Name
	for name, quantity := range requested {
		if own, counted := needed[name]; !counted || fixed && quantity.Cmp(own) > 0 {
			needed[name] = quantity
		}
	}
	return needed
}

// injectedUnstated returns what the refusal says of containers that are not in the template, while the quota still counts it.
func injectedUnstated(pod *corev1.Pod, hard corev1.ResourceList, refusal message.QuotaRefusal) []message.Unstated {
	inTemplate := func(name string) bool {
		return slices.ContainsFunc(slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers), func(c corev1.Container) bool {
			return c.Name == name
		})
	}
	return slices.DeleteFunc(slices.Clone(refusal.Unstated), func(entry message.Unstated) bool {
		_, counted := hard[entry.Resource]
		return !counted || len(entry.Containers) == 0 || slices.ContainsFunc(entry.Containers, inTemplate)
	})
}

// countLags reports whether the pods exist and the controller has yet to count them, so that the quota's use includes them.
func countLags(facts *diagnose.Facts, a *attempt) bool {
	live := slices.DeleteFunc(podsOwnedBy(facts, a.Workload), (*state.Pod).Finished)
	return len(live) >= int(a.Desired)
}

// reportedQuota goes by the refusal alone, where the quota could not be read.
func reportedQuota(facts *diagnose.Facts, a *attempt, refusal message.QuotaRefusal) diagnose.Finding {
	quota := state.ResourceQuotas.Ref(a.Namespace, refusal.Quota)
	if len(refusal.Unstated) > 0 {
		return resourcesUnstated(facts, a, quota, refusal.Unstated)
	}
	return quotaExceeded(facts, a, quota, exceededBy(refusal.Requested, refusal.Used, refusal.Limited))
}

func quotaExceeded(facts *diagnose.Facts, a *attempt, quota state.Ref, exceeded []QuotaUse) diagnose.Finding {
	short := &QuotaDetails{Quota: quota.Name, Exceeded: exceeded}
	finding := diagnose.Finding{
		Cause: NamespaceQuota, Subject: quota, Since: a.since, Details: short,
		Summary:  text.Sprintf("%s is reported to have no room for a pod of %s.", quota, a.top),
		Evidence: []text.Text{a.quoteRefusal()},
		Advice: []diagnose.Advice{{
			Text: "Free some of it by scaling down other work in the namespace. See what is used:", Command: facts.KubectlOn("describe", quota),
		}},
	}
	if object := facts.Cluster.ResourceQuotas.Get(quota.Namespace, quota.Name); object != nil && len(scopesOf(object)) > 0 {
		short.Scopes = describeScopes(scopesOf(object))
		finding.Evidence = append(finding.Evidence, text.Sprintf("It counts only what has %s.", text.List(short.Scopes)))
	}
	if len(exceeded) == 0 {
		return finding
	}
	first := exceeded[0]
	finding.Key = string(first.Resource)
	finding.Summary = text.Sprintf("%s has %s of %s %s used, and %s needs %s more: short by %s.",
		quota, first.show(first.Used), first.show(first.Limit), first.Resource, a.requester(first.Resource), first.show(first.Needed), first.show(first.ShortBy))
	if countsPVCs(first.Resource) {
		finding.Advice = []diagnose.Advice{freePVCsAdvice(facts, quota.Namespace)}
	}
	for _, use := range exceeded[1:] {
		finding.Evidence = append(finding.Evidence, text.Sprintf("It is also short by %s of %s.", use.show(use.ShortBy), use.Resource))
	}
	// A request that overflows an integer is a mistake in the pod, so do not suggest it as a quota.
	pods := int64(max(1, a.Desired-a.Existing))
	if !slices.ContainsFunc(exceeded, func(use QuotaUse) bool { return use.Needed >= (bound.MaxAmount-use.Used)/pods }) {
		finding.Advice = append(finding.Advice,
			raiseAdvice(facts, text.Sprintf("Or have its owner raise it, here by enough for %s:", a.missingPods()), quota, exceeded, pods))
	}
	if isSurge(facts, a) {
		finding.Advice = append(finding.Advice, facts.RollWithoutSurge(a.top, "Or let the rollout stop an old pod before it starts a new one:"))
	}
	return finding
}

func freePVCsAdvice(facts *diagnose.Facts, namespace string) diagnose.Advice {
	return diagnose.Advice{
		Text:    "Scaling down frees none of it. Delete a PVC only if its data is no longer needed. See the PVCs:",
		Command: facts.Kubectl("get", "pvc", "-n", namespace),
	}
}

func raiseAdvice(facts *diagnose.Facts, words text.Text, ref state.Ref, exceeded []QuotaUse, pods int64) diagnose.Advice {
	hard := corev1.ResourceList{}
	for _, use := range exceeded {
		enough := use.Used + use.Needed*pods
		switch base := baseResource(use.Resource); {
		case base == corev1.ResourceCPU:
			hard[use.Resource] = *resource.NewMilliQuantity(enough, resource.DecimalSI)
		case units.InBytes(base):
			hard[use.Resource] = *resource.NewQuantity(enough, resource.BinarySI)
		default:
			hard[use.Resource] = *resource.NewQuantity(enough, resource.DecimalSI)
		}
	}
	encoded, _ := json.Marshal(hard) // Quantities always marshal.
	advice := diagnose.Advice{Text: words, Command: facts.KubectlOn("patch", ref, "--type=merge", "-p", `{"spec":{"hard":`+string(encoded)+`}}`)}
	quota := facts.Cluster.ResourceQuotas.Get(ref.Namespace, ref.Name)
	if quota == nil {
		return advice
	}
	var edits []manifest.Edit
	for _, use := range exceeded {
		before, set := quota.Spec.Hard[use.Resource]
		after := hard[use.Resource]
		// The status may lag behind a spec that has been raised already.
		if !set || before.Cmp(after) >= 0 {
			return advice
		}
		edits = append(edits, manifest.Edit{
			Path:   manifest.Field("spec.hard").Key(string(use.Resource)),
			Before: manifest.Value{Literal: before.String()}, After: manifest.Value{Literal: after.String()},
		})
	}
	advice.Patch = facts.PatchOf(state.ResourceQuotas, quota, edits...)
	return advice
}

// isSurge reports whether the pod is a rollout's extra one, with old pods still running.
func isSurge(facts *diagnose.Facts, a *attempt) bool {
	older := func(set *state.Workload) bool { return set != a.Workload && set.Existing > 0 }
	return a.top.Kind == state.Deployments.Name && a.Kind != state.Pods.Name && slices.ContainsFunc(rollout.ReplicaSetsOf(facts, a.top), older)
}

func resourcesUnstated(facts *diagnose.Facts, a *attempt, quota state.Ref, unstated []message.Unstated) diagnose.Finding {
	omitted := &QuotaDetails{Quota: quota.Name}
	var names []string
	for _, entry := range unstated {
		names = append(names, string(entry.Resource))
		omitted.Unstated = append(omitted.Unstated, entry.Resource)
		omitted.Containers = diagnose.Distinct(append(omitted.Containers, entry.Containers...))
	}
	who, resources := "a container", text.List(names)
	if len(omitted.Containers) == 1 {
		who = "container " + omitted.Containers[0]
	} else if len(omitted.Containers) > 1 {
		who = "containers " + text.List(omitted.Containers)
	}
	return diagnose.Finding{
		Cause: NamespaceQuota, Subject: a.top, Key: quota.Name, Since: a.since, Details: omitted, Related: []state.Ref{quota},
		Summary:  text.Sprintf("%s can create no pod: quota %s needs %s to state %s.", a.top, quota.Name, who, resources),
		Evidence: []text.Text{a.quoteRefusal()},
		Advice: []diagnose.Advice{
			facts.EditAdvice(a.top, text.Sprintf("State %s for every container, init containers included", resources)),
			{
				Text:    "Or give the namespace a LimitRange with defaults. See the ones that it has:",
				Command: facts.Kubectl("get", "limitrange", "-n", a.Namespace),
			},
		},
	}
}
