package rollout

import (
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/podspec"
)

// UnlessOutdated wraps a rule on pods. Where the template has changed since a stuck pod was made, and the controller
// will not replace the pod, that is the root: to edit the template again would do nothing.
func (d Detector) UnlessOutdated(rule diagnose.Rule[*state.Pod]) diagnose.Rule[*state.Pod] {
	return func(facts *diagnose.Facts, pod *state.Pod) []diagnose.Finding {
		findings := rule(facts, pod)
		workload := facts.Cluster.Workload(facts.WorkloadOf(pod))
		isStuck := func(finding diagnose.Finding) bool { return finding.State != diagnose.Waiting }
		if workload == nil || workload.Rollout == nil || !slices.ContainsFunc(findings, isStuck) || !AwaitsReplacement(facts, workload, pod) {
			return findings
		}
		changes := changesSince(facts, workload, pod)
		remains := func(finding diagnose.Finding) bool {
			dependence := d.Dependences[finding.Cause]
			return isStuck(finding) && !dependence.touchedBy(changes) && (dependence != OnPlacement || !placesElsewhere(workload, pod))
		}
		if slices.ContainsFunc(findings, remains) {
			return findings
		}
		own := findings[slices.IndexFunc(findings, isStuck)]
		if workload.Paused {
			return []diagnose.Finding{pausedWithStuckPod(facts, workload, own)}
		}
		return []diagnose.Finding{outdatedPod(facts, workload, pod, own, changes)}
	}
}

// placesElsewhere reports whether the template, where it is kept, has a toleration that the pod lacks, or another affinity.
func placesElsewhere(workload *state.Workload, pod *state.Pod) bool {
	// A DaemonSet gives each pod an affinity of its own.
	if workload.Template == nil || workload.Is(state.DaemonSets) {
		return false
	}
	template, own := &workload.Template.Spec, &pod.Suspect.Spec
	isNew := func(toleration corev1.Toleration) bool {
		return !slices.ContainsFunc(own.Tolerations, func(had corev1.Toleration) bool { return had.MatchToleration(&toleration) })
	}
	return slices.ContainsFunc(template.Tolerations, isNew) || !equality.Semantic.DeepEqual(template.Affinity, own.Affinity)
}

// AwaitsReplacement reports whether the pod stays as it is until someone acts, and would then get the new template.
func AwaitsReplacement(facts *diagnose.Facts, workload *state.Workload, pod *state.Pod) bool {
	if workload.Unobserved || !workload.Paused && !keepsUnreadyPods(workload) || !IsOutdated(facts, pod) {
		return false
	}
	ordinal, err := strconv.Atoi(strings.TrimPrefix(pod.Name, workload.Name+"-"))
	if rollout := workload.Rollout; err == nil && rollout.Partition > 0 && ordinal-int(rollout.FirstOrdinal) < int(rollout.Partition) {
		return false
	}
	// Where a pod of the new revision is in trouble too, the template is not known to be right.
	type key state.Ref
	return diagnose.Memo(facts, key(workload.Ref), func() bool {
		return !slices.ContainsFunc(suspectsOf(facts, workload.Ref), func(other *state.Pod) bool { return !IsOutdated(facts, other) })
	})
}

// DescribeChangesSince lists the first few ways in which a pod's replacement would differ. It is "" where none can be seen.
func DescribeChangesSince(facts *diagnose.Facts, workload *state.Workload, pod *state.Pod) text.Text {
	return describe(changesSince(facts, workload, pod))
}

// changesSince returns how the template differs from the one that the pod was made from.
func changesSince(facts *diagnose.Facts, workload *state.Workload, pod *state.Pod) []Change {
	if set := facts.Cluster.Workload(pod.Owner); set != nil && set != workload {
		return changesBetween(pod.Namespace, set.Settings, workload.Settings)
	}
	if revision := facts.Cluster.ControllerRevisions.Get(pod.Namespace, revisionOf(pod)); revision != nil && !revision.Settings.Empty() {
		return changesBetween(pod.Namespace, revision.Settings, workload.Settings)
	}
	// Admission adds to a pod, so what only the pod has is no change.
	own := podspec.SettingsOf(&corev1.PodTemplateSpec{ObjectMeta: pod.Suspect.ObjectMeta, Spec: pod.Suspect.Spec})
	return slices.DeleteFunc(changesBetween(pod.Namespace, own, workload.Settings), func(change Change) bool { return change.To == "" })
}

func outdatedPod(facts *diagnose.Facts, workload *state.Workload, pod *state.Pod, own diagnose.Finding, changes []Change) diagnose.Finding {
	finding := stalled(facts, workload, OutdatedPod)
	finding.Details = &Details{
		Reason: OutdatedPod, Rollout: Of(facts, workload.Ref), Pod: text.Of(pod.Namespace, pod.Name), PodCause: own.Cause, PodChanges: changes,
	}
	why := "it replaces no pod while one is not ready"
	if workload.Rollout.Strategy == state.OnDelete {
		why = "its OnDelete strategy replaces no pod"
	}
	finding.Summary = text.Sprintf("Pod %s is stuck on an old revision. %s has a newer template, but %s.", pod.Name, workload.Ref, why)
	finding.Chain = []text.Text{text.Sprintf("%s of an old revision", pod.Ref()), text.Plain(string(own.Cause))}
	finding.Evidence = slices.Concat([]text.Text{text.Capitalize(own.Summary).In(pod.Namespace)}, own.Evidence)
	words := text.Text("The template has been changed already. Delete the pod, and its replacement gets the new revision")
	if len(changes) > 0 {
		words += text.Sprintf(", which changes %s", describe(changes))
	}
	finding.Advice = []diagnose.Advice{{Text: words.In(pod.Namespace) + ":", Command: deletePod(facts, pod)}}
	return finding
}

func pausedWithStuckPod(facts *diagnose.Facts, deployment *state.Workload, own diagnose.Finding) diagnose.Finding {
	finding := stalled(facts, deployment, Paused)
	finding.Summary = text.Sprintf("%s is paused, so its newer template does not replace the old pods that are stuck.", deployment.Ref)
	finding.Evidence = slices.Concat([]text.Text{text.Capitalize(own.Summary).In(deployment.Namespace)}, own.Evidence)
	finding.Advice = []diagnose.Advice{{
		Text: "The template has been changed already. Resume the rollout:", Command: facts.KubectlOn("rollout resume", deployment.Ref),
	}}
	return finding
}

// deletePod does not have kubectl wait, since it can mistake a StatefulSet's replacement for the pod, and never return.
func deletePod(facts *diagnose.Facts, pod *state.Pod) text.Text {
	return facts.KubectlOn("delete", pod.Ref(), "--wait=false")
}
