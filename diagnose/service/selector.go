package service

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/diagnose/typo"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// nameLabels say which program a pod runs.
var nameLabels = []string{"app", "app.kubernetes.io/name", "k8s-app", "name", "run"}

// runtimeLabelWords are in the keys of labels by which a running program picks its leader, or the revision that gets traffic.
var runtimeLabelWords = []string{"role", "leader", "master", "primary", "active", "hash"}

// selectorMissed explains a Service that selects no workload, if it is evident which one it is for.
func selectorMissed(facts *diagnose.Facts, service *corev1.Service) []diagnose.Finding {
	// An operator labels pods as they run, and would put its own selector back.
	if metav1.GetControllerOfNoCopy(service) != nil {
		return nil
	}
	ref, selector := state.Services.RefTo(service), service.Spec.Selector
	workload := intendedWorkload(facts, service, withReplicas(indexOf(facts).byNamespace[service.Namespace]))
	if workload == nil && !canInspectPods(facts, ref) {
		return nil
	}
	backends, known := facts.BackendsOf(ref)
	if backends.Count() > 0 {
		return portLackedByPods(facts, service, backends)
	}
	if workload == nil {
		workload = intendedWorkload(facts, service, barePods(facts, service.Namespace))
	}
	if workload == nil || selectsSomePod(facts, service, known) {
		return nil
	}

	own, unmatched := workload.Pods.Labels, unmatchedKeys(selector, workload.Pods.Labels)
	corrected := correctedSelector(selector, own)
	finding := diagnose.Finding{
		Cause: Unbacked, Subject: ref, Details: &Details{Fault: WrongSelector, Workload: workload.Ref, Unmatched: unmatched},
		Summary: text.Sprintf("%s has no endpoints: it selects %s, and %s has %s.",
			ref, entryText(ref.Namespace, selector, unmatched[0]), workload.Ref, insteadOf(ref.Namespace, unmatched[0], selector, own)),
		Evidence: []text.Text{
			text.Sprintf("Its selector is %s.", selectorText(ref.Namespace, selector)),
			text.Sprintf("The pod labels of %s are %s.", workload.Ref, selectorText(ref.Namespace, own)),
		},
	}
	if len(corrected) == 0 || selectsOthers(facts, corrected, workload) {
		finding.Advice = []diagnose.Advice{{
			Text:    text.Sprintf("If it is meant for %s, give it a selector that only those pods match:", workload.Ref),
			Command: facts.KubectlOn("edit", ref),
		}}
		return []diagnose.Finding{finding}
	}
	finding.Advice = []diagnose.Advice{{
		Text:    text.Sprintf("If it is meant for %s, correct the selector. Its traffic then goes there at once:", workload.Ref),
		Command: facts.KubectlOn("patch", ref, "--type", "json", "-p", jsonPatch("/spec/selector", corrected)),
		Patch:   selectorPatch(facts, service, corrected),
	}}
	return []diagnose.Finding{finding}
}

// pinnedToOldRevision explains a Service that was made from a pod or a ReplicaSet, and so lost its pods with the next rollout.
func pinnedToOldRevision(facts *diagnose.Facts, service *corev1.Service, workload *state.Workload) []diagnose.Finding {
	const key = appsv1.DefaultDeploymentUniqueLabelKey
	ref, hash := state.Services.RefTo(service), service.Spec.Selector[key]
	if hash == "" || len(service.Spec.Selector) == 1 || !workload.Is(state.Deployments) || workload.Ready == 0 {
		return nil
	}
	if set := facts.Cluster.ReplicaSets.Get(ref.Namespace, workload.Name+"-"+hash); set != nil && set.Desired > 0 {
		return nil
	}
	if backends, known := facts.BackendsOf(ref); backends.Count() > 0 || selectsSomePod(facts, service, known) {
		return nil
	}
	selector := maps.Clone(service.Spec.Selector)
	delete(selector, key)
	return []diagnose.Finding{{
		Cause: Unbacked, Subject: ref, Details: &Details{Fault: WrongSelector, Workload: workload.Ref, Unmatched: []string{key}},
		Summary: text.Sprintf("%s has no endpoints: it selects %s, a revision that %s no longer runs.",
			ref, entryText(ref.Namespace, service.Spec.Selector, key), workload.Ref),
		Advice: []diagnose.Advice{{
			Text:    "Select the pods of every revision. Its traffic then goes to them at once:",
			Command: facts.KubectlOn("patch", ref, "--type", "json", "-p", jsonPatch("/spec/selector", selector)),
			Patch:   selectorPatch(facts, service, selector),
		}},
	}}
}

func selectorPatch(facts *diagnose.Facts, service *corev1.Service, selector map[string]string) *manifest.Patch {
	return facts.PatchOf(state.Services, service, manifest.SetMap(manifest.Field("spec.selector"), service.Spec.Selector, selector)...)
}

// canInspectPods reports whether to look at pods that no known workload owns. Fetching them all is worth it only for a person who asks.
func canInspectPods(facts *diagnose.Facts, service state.Ref) bool {
	if facts.Scope.Target == service {
		return facts.HasIn(service.Namespace, state.Pods)
	}
	return facts.Cluster.Coverage(state.Pods).Completeness >= state.Partial
}

// barePods returns a synthetic workload for each pod that has no controller, or whose controller was not saved. Replicas share one.
func barePods(facts *diagnose.Facts, namespace string) []*state.Workload {
	type key string
	return diagnose.Memo(facts, key(namespace), func() []*state.Workload {
		byRef := map[state.Ref]*state.Pod{}
		for _, pod := range facts.PodsIn(namespace) {
			ref := facts.WorkloadOf(pod)
			serves := ref.Is(state.Pods) || slices.ContainsFunc(servingKinds, ref.Is)
			if first := byRef[ref]; serves && pod.Ready && facts.Cluster.Workload(ref) == nil && (first == nil || pod.Name < first.Name) {
				byRef[ref] = pod
			}
		}
		var outlines []*state.Workload
		for _, ref := range slices.SortedFunc(maps.Keys(byRef), state.Ref.Compare) {
			own := maps.Clone(byRef[ref].Labels)
			maps.DeleteFunc(own, func(key, _ string) bool { return slices.Contains(controllerLabels, key) })
			outlines = append(outlines, &state.Workload{Ref: ref, Desired: 1, Pods: &state.PodOutline{Labels: own}})
		}
		return slices.DeleteFunc(outlines, func(outline *state.Workload) bool { return len(outline.Pods.Labels) == 0 })
	})
}

// selectsSomePod looks for a pod that has no address yet or, where the endpoints are not known, for any.
func selectsSomePod(facts *diagnose.Facts, service *corev1.Service, endpointsKnown bool) bool {
	pods := facts.Suspects()
	if !endpointsKnown {
		facts.Has(state.Pods)
		pods = facts.PodsIn(service.Namespace)
	}
	selector := labels.SelectorFromValidatedSet(service.Spec.Selector)
	return slices.ContainsFunc(pods, func(pod *state.Pod) bool {
		return pod.Namespace == service.Namespace && !pod.Finished() && selector.Matches(labels.Set(pod.Labels))
	})
}

// intendedWorkload returns the one workload that is named as the Service is or, failing that, the one whose labels nearly match
// and that no other Service selects. A Service that has merely outlived its workload has neither.
func intendedWorkload(facts *diagnose.Facts, service *corev1.Service, workloads []*state.Workload) *state.Workload {
	var named, near []*state.Workload
	for _, workload := range workloads {
		switch own := workload.Pods.Labels; {
		case len(unmatchedKeys(service.Spec.Selector, own)) == 0:
			return nil
		case stem(service.Name) == stem(workload.Name), isSecondServiceOf(service, workload):
			named = append(named, workload)
		case nearlyMatches(service.Spec.Selector, workload) && len(servicesOf(facts, workload)) == 0:
			near = append(near, workload)
		}
	}
	if len(named) == 0 {
		named = near
	}
	if len(named) != 1 || lacksRuntimeLabel(service.Spec.Selector, named[0].Pods.Labels) {
		return nil
	}
	return named[0]
}

// serviceSuffixes end the name of a further Service for the same pods, as "canary" or "ui" would not.
var serviceSuffixes = []string{"metrics", "headless", "external", "internal", "public", "lb", "nodeport"}

// isSecondServiceOf reports whether the Service has the workload's name with one of the serviceSuffixes, and selects its app label.
func isSecondServiceOf(service *corev1.Service, workload *state.Workload) bool {
	word, found := strings.CutPrefix(stem(service.Name), stem(workload.Name)+"-")
	return found && slices.Contains(serviceSuffixes, word) && slices.ContainsFunc(nameLabels, func(key string) bool {
		return service.Spec.Selector[key] != "" && service.Spec.Selector[key] == workload.Pods.Labels[key]
	})
}

// stem drops the word for an object's kind from its name.
func stem(name string) string {
	for _, word := range []string{"service", "svc", "deployment", "deploy"} {
		name = strings.TrimSuffix(name, "-"+word)
	}
	return name
}

// nearlyMatches reports whether the selector names the workload's program, apart from a typo, and has at most one other thing wrong.
func nearlyMatches(selector map[string]string, workload *state.Workload) bool {
	own, unmatched := workload.Pods.Labels, unmatchedKeys(selector, workload.Pods.Labels)
	// Another release of a chart, or another of its components, is another workload.
	otherPart := func(key string) bool {
		_, has := own[key]
		return has && slices.Contains([]string{"app.kubernetes.io/instance", "app.kubernetes.io/component", "release", "component"}, key)
	}
	if len(unmatched) > 1 || slices.ContainsFunc(unmatched, otherPart) {
		return false
	}
	return slices.ContainsFunc(nameLabels, func(key string) bool {
		wanted := selector[key]
		sameName := func(other string) bool { return own[other] == wanted }
		return wanted != "" && (wanted == stem(workload.Name) || slices.ContainsFunc(nameLabels, sameName) || isTypo(wanted, own[key]))
	})
}

// isTypo does not take "web-canary" or "web2" for "web": those are names of their own.
func isTypo(wanted, actual string) bool {
	const digits = "0123456789"
	numbered := strings.TrimRight(wanted, digits) == strings.TrimRight(actual, digits)
	wordAdded := strings.Count(wanted, "-") != strings.Count(actual, "-") && max(len(wanted)-len(actual), len(actual)-len(wanted)) > 1
	return actual != "" && !numbered && !wordAdded && typo.Nearest(wanted, []string{actual}) != ""
}

// lacksRuntimeLabel reports whether the selector only lacks a label that a pod gets as it runs. Without it, writes would reach a replica.
func lacksRuntimeLabel(selector, own map[string]string) bool {
	return slices.ContainsFunc(unmatchedKeys(selector, own), func(key string) bool {
		elected := slices.ContainsFunc(runtimeLabelWords, func(word string) bool { return strings.Contains(strings.ToLower(key), word) })
		return elected && !isTypo(selector[key], own[key])
	})
}

// correctedSelector keeps what matches, and takes the pods' own label in place of each entry that does not.
func correctedSelector(selector, own map[string]string) map[string]string {
	corrected := map[string]string{}
	for key := range selector {
		if meant := intendedKey(key, selector, own); meant != "" {
			corrected[meant] = own[meant]
		}
	}
	return corrected
}

// intendedKey returns the pods' label that stands for one of the selector's keys, or "".
func intendedKey(key string, selector, own map[string]string) string {
	if _, has := own[key]; has {
		return key
	}
	keys := slices.Sorted(maps.Keys(own))
	// A release often has its program's name, and its label would select the release's other programs too.
	for _, other := range slices.Concat(nameLabels, keys) {
		if _, taken := selector[other]; !taken && own[other] == selector[key] && slices.Contains(keys, other) {
			return other
		}
	}
	if slices.Contains(nameLabels, key) {
		if i := slices.IndexFunc(keys, func(other string) bool { return slices.Contains(nameLabels, other) }); i >= 0 {
			return keys[i]
		}
	}
	return ""
}

func selectsOthers(facts *diagnose.Facts, selector map[string]string, workload *state.Workload) bool {
	return slices.ContainsFunc(indexOf(facts).byNamespace[workload.Namespace], func(other *state.Workload) bool {
		return other != workload && len(unmatchedKeys(selector, other.Pods.Labels)) == 0
	})
}

// insteadOf gives the label that the pods have in place of one that the selector asks for.
func insteadOf(namespace, key string, selector, own map[string]string) text.Text {
	if meant := intendedKey(key, selector, own); meant != "" {
		return entryText(namespace, own, meant)
	}
	return "no such pod label"
}

func entryText(namespace string, all map[string]string, key string) text.Text {
	return text.Of(namespace, key+"="+all[key])
}

func selectorText(namespace string, all map[string]string) text.Text {
	return text.Of(namespace, labels.FormatLabels(all))
}

// jsonPatch gives a JSON patch that sets one field.
func jsonPatch[V map[string]string | string | int32](path string, value V) string {
	encoded, _ := json.Marshal(value) // These types always encode.
	return `[{"op":"add","path":"` + path + `","value":` + string(encoded) + `}]`
}
