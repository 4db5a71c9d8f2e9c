package workload

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state/podspec"
	"github.com/unstick-bot/unstick/remediate/internal/gitops"
)

// isFullyCompared reports whether every difference between the revisions can be told. A snapshot has left some out.
func (r *rollback) isFullyCompared() bool {
	return !r.Current.Packed.Digests.Empty() && !r.Previous.Packed.Digests.Empty()
}

// hiddenChanges names the first few parts of the template that differ and whose values are not shown, such as "variable MODE of web".
func (r *rollback) hiddenChanges() (names []text.Text) {
	const maxNamed = 10
	if !r.isFullyCompared() {
		return nil
	}
	shown := r.Current.Settings.Differing(r.Previous.Settings)
	for _, name := range r.Current.Packed.Digests.Differing(r.Previous.Packed.Digests) {
		// Of a container that only one revision has, the image says enough.
		inOneOnly := name.Container != "" && (!hasContainer(r.from, name.Container) || !hasContainer(r.to, name.Container))
		if inOneOnly || slices.Contains(shown, name) {
			continue
		}
		words := name.Field
		if name.Container != "" {
			words += " of " + name.Container
		}
		names = append(names, text.Of(r.namespace, text.Shorten(words, diagnose.MaxEvidence)))
	}
	if len(names) > maxNamed {
		return append(names[:maxNamed], text.Sprintf("%d more", len(names)-maxNamed))
	}
	return names
}

func hasContainer(template *corev1.PodTemplateSpec, name string) bool {
	return slices.ContainsFunc(containersOf(&template.Spec), func(container corev1.Container) bool { return container.Name == name })
}

// describeChanges says in sentences what going back changes.
func (r *rollback) describeChanges() text.Text {
	var sentences []text.Text
	// A finding shows only three changes, but whoever approves the rollback needs to see the rest.
	var shown []text.Text
	for _, change := range r.Changes() {
		shown = append(shown, change.Text())
	}
	if more := len(r.Current.Settings.Differing(r.Previous.Settings)) - len(shown); more > 0 {
		shown = append(shown, text.Plain(text.Count(more, "more setting")))
	}
	if len(shown) > 0 {
		sentences = append(sentences, text.Sprintf("It changes %s.", text.Join(shown, "; ")))
	}
	switch hidden := r.hiddenChanges(); {
	case !r.isFullyCompared():
		sentences = append(sentences, "The input does not show whether commands, environment values or annotations differ.")
	case len(hidden) > 0:
		sentences = append(sentences, text.Sprintf("These differ, and their values are not shown: %s.", text.Join(hidden, ", ")))
	}
	return text.Join(sentences, " ")
}

func (r *rollback) patch(edits []manifest.Edit) manifest.Patch {
	ref := r.Deployment.Ref
	patch := manifest.Patch{Target: ref, Edits: edits, Namespace: r.namespace, Manager: r.facts.Cluster.ManagerOf(ref)}
	return gitops.WithWarning(patch, gitops.Reverts)
}

// owner is the warning for a managed Deployment whose change has no patch.
func (r *rollback) owner() *v1alpha1.Owner {
	patch := r.patch(nil)
	if patch.Manager.Tool() == "" {
		return nil
	}
	return &v1alpha1.Owner{Tool: patch.Manager.Tool(), Warning: patch.Warning, Commit: text.Sprintf(
		"In %s for %s, revert the change that made revision %d.", patch.Manager.Source(), patch.Target, r.Current.Revision)}
}

// edits turn the current template into the previous one. There are none if anything differs but images, resources, or the
// timing, port or path of a probe: a partial rollback would give a template that has never run.
func (r *rollback) edits() (edits []manifest.Edit) {
	if !r.isFullyCompared() || len(r.Current.Packed.Digests.Differing(r.Previous.Packed.Digests)) > 0 {
		return nil
	}
	// The time of a restart is set on the live object, and is in no repository.
	ofWholePod := func(name podspec.Name) bool { return name.Container == "" && name.Field != podspec.RestartedField }
	if slices.ContainsFunc(r.Current.Settings.Differing(r.Previous.Settings), ofWholePod) {
		return nil
	}
	// The digests are equal, so the containers are the same and in the same order, and so are the kinds of their probes.
	spec := manifest.Field("spec.template.spec")
	for i, from := range r.from.Spec.InitContainers {
		edits = append(edits, containerEdits(spec.Field("initContainers").Item("name", from.Name), &from, &r.to.Spec.InitContainers[i])...)
	}
	for i, from := range r.from.Spec.Containers {
		edits = append(edits, containerEdits(spec.Field("containers").Item("name", from.Name), &from, &r.to.Spec.Containers[i])...)
	}
	return slices.DeleteFunc(edits, func(edit manifest.Edit) bool { return edit.Before.String() == edit.After.String() })
}

// containerEdits also returns the edits that change nothing.
func containerEdits(path manifest.Path, from, to *corev1.Container) []manifest.Edit {
	return slices.Concat(
		[]manifest.Edit{manifest.SetText(path.Field("image"), from.Image, to.Image)},
		resourceEdits(path.Field("resources.requests"), from.Resources.Requests, to.Resources.Requests),
		resourceEdits(path.Field("resources.limits"), from.Resources.Limits, to.Resources.Limits),
		probeEdits(path.Field("readinessProbe"), from.ReadinessProbe, to.ReadinessProbe),
		probeEdits(path.Field("livenessProbe"), from.LivenessProbe, to.LivenessProbe),
		probeEdits(path.Field("startupProbe"), from.StartupProbe, to.StartupProbe),
	)
}

func resourceEdits(path manifest.Path, from, to corev1.ResourceList) (edits []manifest.Edit) {
	valueIn := func(list corev1.ResourceList, name corev1.ResourceName) manifest.Value {
		if amount, set := list[name]; set {
			return manifest.Value{Literal: amount.String()}
		}
		return manifest.Value{}
	}
	for _, name := range diagnose.Distinct(slices.Concat(slices.Sorted(maps.Keys(from)), slices.Sorted(maps.Keys(to)))) {
		edits = append(edits, manifest.Edit{Path: path.Key(string(name)), Before: valueIn(from, name), After: valueIn(to, name)})
	}
	return edits
}

func probeEdits(path manifest.Path, from, to *corev1.Probe) (edits []manifest.Edit) {
	if from == nil || to == nil {
		return nil
	}
	set := func(field string, before, after manifest.Value) {
		edits = append(edits, manifest.Edit{Path: path.Field(field), Before: before, After: after})
	}
	// The API server leaves out a zero.
	number := func(value int32) manifest.Value {
		if value == 0 {
			return manifest.Value{}
		}
		return manifest.Number(value)
	}
	switch {
	case from.HTTPGet != nil:
		set("httpGet.path", manifest.Value{Text: from.HTTPGet.Path}, manifest.Value{Text: to.HTTPGet.Path})
		set("httpGet.port", manifest.IntOrString(&from.HTTPGet.Port), manifest.IntOrString(&to.HTTPGet.Port))
	case from.TCPSocket != nil:
		set("tcpSocket.port", manifest.IntOrString(&from.TCPSocket.Port), manifest.IntOrString(&to.TCPSocket.Port))
	case from.GRPC != nil:
		set("grpc.port", number(from.GRPC.Port), number(to.GRPC.Port))
	}
	set("initialDelaySeconds", number(from.InitialDelaySeconds), number(to.InitialDelaySeconds))
	set("timeoutSeconds", number(from.TimeoutSeconds), number(to.TimeoutSeconds))
	set("periodSeconds", number(from.PeriodSeconds), number(to.PeriodSeconds))
	set("failureThreshold", number(from.FailureThreshold), number(to.FailureThreshold))
	return edits
}
