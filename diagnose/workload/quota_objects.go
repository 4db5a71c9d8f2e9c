package workload

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/admission"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// countedKind returns what kubectl calls the objects that the resource counts. It is "" for what pods and PVCs use.
func countedKind(name corev1.ResourceName) string {
	switch name {
	case corev1.ResourceServices, corev1.ResourceServicesLoadBalancers, corev1.ResourceServicesNodePorts:
		return "services"
	case corev1.ResourceSecrets, corev1.ResourceConfigMaps, corev1.ResourceReplicationControllers:
		return string(name)
	}
	if kind, counted := strings.CutPrefix(string(name), "count/"); counted && kind != "pods" && !countsPVCs(name) {
		return kind
	}
	return ""
}

func countsObjects(list corev1.ResourceList) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(list)), func(name corev1.ResourceName) bool { return countedKind(name) != "" })
}

// hasNoRoomForObjects reports whether the quota would refuse one more of a kind that it counts.
func hasNoRoomForObjects(quota *corev1.ResourceQuota) bool {
	for name, hard := range quota.Status.Hard {
		if used := quota.Status.Used[name]; countedKind(name) != "" && used.Cmp(hard) >= 0 {
			return true
		}
	}
	return false
}

// objectOverQuota explains a quota's refusal of a request that is not a controller's for its pod, by the quota as it is now.
func objectOverQuota(facts *diagnose.Facts, r admission.Request) []diagnose.Finding {
	refusal, _ := message.ParseQuotaRefusal(r.Refusal)
	if len(refusal.Requested) == 0 {
		return nil
	}
	ref := state.ResourceQuotas.Ref(r.Object.Namespace, refusal.Quota)
	var exceeded []QuotaUse
	facts.Has(state.ResourceQuotas)
	if quota := facts.Cluster.ResourceQuotas.Get(ref.Namespace, ref.Name); quota != nil {
		exceeded = exceededBy(refusal.Requested, quota.Status.Used, quota.Status.Hard)
	} else if quotaUnseen(facts, ref.Namespace, refusal) {
		exceeded = exceededBy(refusal.Requested, refusal.Used, refusal.Limited)
	}
	if len(exceeded) == 0 {
		return []diagnose.Finding{{
			Cause: NamespaceQuota, State: diagnose.Waiting, Subject: ref, Since: r.Since, Evidence: []text.Text{r.Quote()},
			Summary: text.Sprintf("%s no longer stands in the way of %s.", ref, r.Object),
		}}
	}
	return []diagnose.Finding{noRoomFor(facts, r, ref, exceeded)}
}

// ConfigOverQuota wraps the rules for a pod that has a node. It blames a quota that is used up for a ConfigMap or Secret that
// does not exist, since a refusal of kubectl or Helm leaves no event.
type ConfigOverQuota struct {
	Rules diagnose.Rule[*state.Pod]
	// IsMissing reports whether a finding's subject is such an object, and its name no typo.
	IsMissing func(diagnose.Finding) bool
}

// Explain returns what blocks the pod.
func (c ConfigOverQuota) Explain(facts *diagnose.Facts, pod *state.Pod) []diagnose.Finding {
	findings := slices.Clone(c.Rules(facts, pod))
	for i, missing := range findings {
		if missing.State == diagnose.Waiting || !c.IsMissing(missing) {
			continue
		}
		plural := corev1.ResourceName(strings.ToLower(missing.Subject.Kind) + "s")
		r := admission.Request{Object: facts.WorkloadOf(pod), Action: text.Sprintf("get the missing %s", missing.Subject)}
		if full := WouldExceedQuota(facts, r, plural, "count/"+plural); full != nil {
			findings[i] = full[0]
			findings[i].Related, findings[i].Advice = []state.Ref{missing.Subject}, append(full[0].Advice, missing.Advice...)
		}
	}
	return findings
}

// WouldExceedQuota finds the first quota that has no room for one more object, which counts under the given names.
// It leaves no gap: every diagnosis of a live cluster prefetches the quotas, and finding none claims nothing.
func WouldExceedQuota(facts *diagnose.Facts, r admission.Request, names ...corev1.ResourceName) []diagnose.Finding {
	needed := corev1.ResourceList{}
	for _, name := range names {
		needed[name] = *resource.NewQuantity(1, resource.DecimalSI)
	}
	for _, quota := range diagnose.InNamespace(facts, state.ResourceQuotas, facts.Cluster.ResourceQuotas, r.Object.Namespace) {
		if exceeded := exceededBy(needed, quota.Status.Used, quota.Status.Hard); len(exceeded) > 0 {
			return []diagnose.Finding{noRoomFor(facts, r, state.ResourceQuotas.RefTo(quota), exceeded)}
		}
	}
	return nil
}

func noRoomFor(facts *diagnose.Facts, r admission.Request, ref state.Ref, exceeded []QuotaUse) diagnose.Finding {
	finding := diagnose.Finding{Cause: NamespaceQuota, Subject: ref, Since: r.Since, Evidence: []text.Text{r.Quote()}}
	first := exceeded[0]
	finding.Key, finding.Details = string(first.Resource), &QuotaDetails{Quota: ref.Name, Exceeded: exceeded}
	finding.Summary = text.Sprintf("%s has %s of %s %s used, so %s: short by %s.",
		ref, first.show(first.Used), first.show(first.Limit), first.Resource, r.Step(), first.show(first.ShortBy))
	for _, use := range exceeded[1:] {
		finding.Evidence = append(finding.Evidence, text.Sprintf("It is also short by %s of %s.", use.show(use.ShortBy), use.Resource))
	}
	finding.Advice = []diagnose.Advice{
		freeObjectsAdvice(facts, ref, first.Resource),
		raiseAdvice(facts, "Or have its owner raise it, here by just enough:", ref, exceeded, 1),
	}
	if first.Needed > first.Limit {
		finding.Advice = finding.Advice[1:]
		finding.Advice[0].Text = "Deleting others would not make room. Do without it, or have the quota's owner raise it, here by just enough:"
	}
	return finding
}

// leftovers say where the objects of a kind pile up.
var leftovers = map[string]text.Text{
	"replicasets.apps": ". A Deployment keeps its old revisions, up to its revisionHistoryLimit",
	"jobs.batch":       ". Finished Jobs count too: set ttlSecondsAfterFinished, or lower a CronJob's history limits",
	"secrets":          ". Helm keeps a Secret for each revision of a release, up to --history-max",
}

func freeObjectsAdvice(facts *diagnose.Facts, quota state.Ref, name corev1.ResourceName) diagnose.Advice {
	kind := countedKind(name)
	if kind == "" {
		return diagnose.Advice{Text: "Free some of it. See what is used:", Command: facts.KubectlOn("describe", quota)}
	}
	words := "Delete those that are no longer needed" + leftovers[kind]
	if name == corev1.ResourceServicesNodePorts {
		words += ". Each port of a LoadBalancer takes a node port too, unless allocateLoadBalancerNodePorts is false"
	}
	return diagnose.Advice{Text: words + ". See them:", Command: facts.Kubectl("get", "-n", quota.Namespace, "--", kind).In(quota.Namespace)}
}
