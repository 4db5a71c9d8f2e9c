package hpa

import (
	"fmt"
	"slices"
	"strings"

	autoscalingv2 "k8s.io/api/autoscaling/v2"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/typo"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"

	"k8s.io/utils/ptr"
)

var scalable = []*state.Kind{state.Deployments, state.StatefulSets, state.ReplicaSets}

const appsVersion = "apps/v1"

func targetOf(hpa *autoscalingv2.HorizontalPodAutoscaler) state.Ref {
	target := hpa.Spec.ScaleTargetRef
	return state.Ref{Group: state.CustomGroup(target.APIVersion), Kind: target.Kind, Namespace: hpa.Namespace, Name: target.Name}
}

// explainTarget is for an autoscaler that cannot read its target's scale.
func (a inactive) explainTarget() []diagnose.Finding {
	if a.target.Is(state.DaemonSets) {
		return a.finding(text.Sprintf("%s has one pod for each node, and cannot be scaled", a.target), a.remove("It has no effect. Remove it:"))
	}
	a.facts.Has(scalable...)
	at := slices.IndexFunc(scalable, func(kind *state.Kind) bool {
		return a.target.Group == "" && strings.EqualFold(kind.Name, a.target.Kind)
	})
	if at < 0 {
		return a.explainCustomTarget()
	}
	kind, written := scalable[at], a.hpa.Spec.ScaleTargetRef
	workload := a.facts.Cluster.Workload(kind.Ref(a.target.Namespace, a.target.Name))
	switch {
	case workload != nil && a.details.Fault == message.TargetKindUnknown && (written.APIVersion != appsVersion || written.Kind != kind.Name):
		return a.finding(text.Sprintf("its target has apiVersion %q and kind %s, and must have %s and %s",
			written.APIVersion, written.Kind, appsVersion, kind.Name),
			a.retarget("Correct it.", workload))
	case workload != nil && a.details.Fault == message.TargetMissing:
		// The target has been created since the autoscaler last looked.
		return nil
	case workload == nil && (a.facts.HasAll(kind) || a.details.Fault == message.TargetMissing):
		return a.explainMissingTarget()
	}
	return a.explainCustomTarget()
}

// explainCustomTarget goes by the error alone.
func (a inactive) explainCustomTarget() []diagnose.Finding {
	switch a.details.Fault {
	case message.TargetMissing:
		return a.explainMissingTarget()
	case message.TargetKindUnknown:
		return a.finding(text.Sprintf("the cluster serves no %s in %q", a.target.Kind, a.hpa.Spec.ScaleTargetRef.APIVersion),
			a.edit("Install that resource, or correct scaleTargetRef:"))
	}
	return a.finding(text.Sprintf("it cannot read the scale of %s", a.target),
		a.describe("The target needs a scale subresource that the autoscaler's controller may read. See the error:"))
}

func (a inactive) explainMissingTarget() []diagnose.Finding {
	a.details.Fault = message.TargetMissing
	why := text.Sprintf("its target, %s, does not exist", a.target)
	remove := a.remove("If the target is gone for good, remove the autoscaler:")
	if meant := a.intendedTarget(); meant != nil {
		return a.finding(why, a.retarget(text.Sprintf("If it is meant for %s, point it there.", meant.Ref), meant), remove)
	}
	return a.finding(why, a.edit("Set scaleTargetRef to the workload that it is for:"), remove)
}

// intendedTarget returns the workload of the same or nearly the same name that has no autoscaler, or nil.
func (a inactive) intendedTarget() *state.Workload {
	var names []string
	byName := map[string]*state.Workload{}
	for _, kind := range []*state.Kind{state.Deployments, state.StatefulSets} {
		table := a.facts.Cluster.WorkloadsOf(kind.Name)
		for _, workload := range diagnose.Lookup(a.facts, workloadsKey{kind}, table, func(w *state.Workload) string { return w.Namespace }, a.ref.Namespace) {
			if len(a.autoscalersOf(workload.Ref)) == 0 {
				names, byName[workload.Name] = append(names, workload.Name), workload
			}
		}
	}
	if same := byName[a.target.Name]; same != nil {
		return same
	}
	return byName[typo.Nearest(a.target.Name, names)]
}

type workloadsKey struct{ kind *state.Kind }

func (a inactive) autoscalersOf(target state.Ref) []*autoscalingv2.HorizontalPodAutoscaler {
	type key struct{}
	return diagnose.Lookup(a.facts, key{}, a.facts.Cluster.HPAs, targetOf, target)
}

// retarget warns that the autoscaler acts at once, since its bounds may be far from the workload's size.
func (a inactive) retarget(lead text.Text, workload *state.Workload) diagnose.Advice {
	patch := fmt.Sprintf(`{"spec":{"scaleTargetRef":{"apiVersion":%q,"kind":%q,"name":%q}}}`, appsVersion, workload.Kind, workload.Name)
	advice := diagnose.Advice{
		Text: text.Sprintf("%s The autoscaler then sets its replicas, now %d, to between %d and %d:",
			lead, workload.Desired, ptr.Deref(a.hpa.Spec.MinReplicas, 1), a.hpa.Spec.MaxReplicas),
		Command: a.facts.KubectlOn("patch", a.ref, "-p", patch),
	}
	path, written := manifest.Field("spec.scaleTargetRef"), a.hpa.Spec.ScaleTargetRef
	if written.Name == workload.Name || typo.Certain(written.Name, []string{workload.Name}) != "" {
		advice.Patch = a.facts.PatchOf(state.HPAs, a.hpa, manifest.SetText(path.Field("apiVersion"), written.APIVersion, appsVersion),
			manifest.SetText(path.Field("kind"), written.Kind, workload.Kind), manifest.SetText(path.Field("name"), written.Name, workload.Name))
	}
	return advice
}

func (a inactive) remove(words text.Text) diagnose.Advice {
	return diagnose.Advice{Text: words, Command: a.facts.KubectlOn("delete", a.ref)}
}

// explainAmbiguousSelector is for an autoscaler whose pods another one selects too. The controller then stops them both.
func (a inactive) explainAmbiguousSelector() []diagnose.Finding {
	a.details.Fault = Rivals
	competing := a.autoscalersOf(a.target)
	list := diagnose.Advice{Command: a.facts.Kubectl("get", "hpa", "-n", a.ref.Namespace).In(a.ref.Namespace)}
	if len(competing) < 2 {
		list.Text = "Give each workload a selector that no other's pods match. The error names the autoscalers. See their targets:"
		return a.finding(text.Sprintf("the selector of %s also matches pods of another autoscaler", a.target), list)
	}
	list.Text = "Keep one, with all the metrics in it, and delete the rest. Compare them:"
	names := text.Of(a.ref.Namespace, text.List(typo.NamesOf(competing)))
	return withSubject(a.target, "rivals", a.finding(text.Sprintf("%s has %d autoscalers, %s", a.target, len(competing), names), list))
}
