package startup

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/diagnose/typo"
	"github.com/unstick-bot/unstick/diagnose/units"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/errtext"
	"github.com/unstick-bot/unstick/k8s/state/podspec"
)

const mebibyte = 1 << 20

// ContainerOutOfMemory explains a container that the runtime cannot create within its memory limit.
func ContainerOutOfMemory(facts *diagnose.Facts, c *Container) []diagnose.Finding {
	said, failed := c.startError()
	if !failed {
		return nil
	}
	// An event does not say which container it is about, so it counts only if no container status has the same error.
	if said == "" && !anyStatusBlamesMemory(c.Pod.Suspect) {
		if event := facts.EventsOf(c.Pod.Ref(), c.Pod.UID).Latest("Failed"); event != nil {
			said = event.Message
		}
	}
	if errtext.MemoryLimitError(said) == "" {
		return nil
	}
	crash := &CrashDetails{Container: c.spec.Name, Restarts: c.status.RestartCount}
	finding := killedAtCreation(facts, c.Pod, c.Text(), c.memoryLimit(), crash)
	finding.Evidence = []text.Text{diagnose.Quote("Kubelet", said)}
	return []diagnose.Finding{finding}
}

// startError reports whether the runtime failed at its last try to create or start the container, and returns the error in the status.
func (c *Container) startError() (said string, failed bool) {
	waiting, ended := c.WaitingState(), cmp.Or(c.status.State.Terminated, c.status.LastTerminationState.Terminated)
	switch {
	case waiting.Reason == "RunContainerError" || waiting.Reason == "CreateContainerError":
		if waiting.Message == "" && errtext.NeverStarted(ended) {
			return ended.Message, true
		}
		return waiting.Message, true
	case errtext.NeverStarted(ended) && (c.status.State.Terminated != nil || waiting.Reason == "CrashLoopBackOff"):
		return ended.Message, true
	}
	// With no record of a run, the container may never have had one.
	return "", ended == nil && waiting.Reason == "CrashLoopBackOff"
}

func anyStatusBlamesMemory(pod *corev1.Pod) bool {
	blames := func(status corev1.ContainerStatus) bool {
		said, _ := (&Container{status: &status}).startError()
		return errtext.MemoryLimitError(said) != ""
	}
	return slices.ContainsFunc(pod.Status.InitContainerStatuses, blames) || slices.ContainsFunc(pod.Status.ContainerStatuses, blames)
}

// podMemoryLimit is the sum of the containers' limits, unless the pod sets its own. It is zero where there is none.
func podMemoryLimit(pod *corev1.Pod) *resource.Quantity {
	unlimited := func(container corev1.Container) bool { return container.Resources.Limits.Memory().IsZero() }
	setsItsOwn := pod.Spec.Resources != nil && !pod.Spec.Resources.Limits.Memory().IsZero()
	if !setsItsOwn && slices.ContainsFunc(slices.Concat(pod.Spec.Containers, pod.Spec.InitContainers), unlimited) {
		return &resource.Quantity{}
	}
	limits := resourcehelper.PodLimits(pod, resourcehelper.PodResourcesOptions{ExcludeOverhead: true})
	return limits.Memory()
}

// sandboxLacksMemory reports whether the sandbox failed for want of memory. Under a tiny limit the kernel cannot even make its cgroup.
// A node that has leaked cgroups gives the same error, so there the limit decides.
func sandboxLacksMemory(pod *state.Pod, failed *state.Event) bool {
	limit := podMemoryLimit(pod.Suspect).Value()
	tiny := limit > 0 && limit < mebibyte
	return errtext.MemoryLimitError(failed.Message) != "" || tiny && strings.Contains(failed.Message, "cannot allocate memory")
}

// sandboxOutOfMemory explains a sandbox that does not fit in the pod's limit.
func sandboxOutOfMemory(facts *diagnose.Facts, pod *state.Pod, failed *state.Event) diagnose.Finding {
	containers, workload := slices.Concat(pod.Suspect.Spec.Containers, pod.Suspect.Spec.InitContainers), facts.WorkloadOf(pod)
	// Some tries get as far as the container, and should give the same finding.
	crash := &CrashDetails{}
	if len(containers) > 0 {
		crash.Container = containers[0].Name
	}
	finding := killedAtCreation(facts, pod, text.Sprintf("the pod sandbox of %s", workload), podMemoryLimit(pod.Suspect), crash)
	finding.Evidence = []text.Text{diagnose.QuoteEvent(failed)}
	return finding
}

func killedAtCreation(facts *diagnose.Facts, pod *state.Pod, what text.Text, limit *resource.Quantity, crash *CrashDetails) diagnose.Finding {
	workload := facts.WorkloadOf(pod)
	crash.Reason, crash.MemoryLimit = oomKilled, limit.Value()
	finding := diagnose.Finding{Cause: CrashLoop, Subject: workload, Key: crash.Container, Details: crash}
	if limit.IsZero() {
		finding.Summary = what + " is OOM-killed as it is created. It has no memory limit, so its node runs out of memory."
		finding.Advice = []diagnose.Advice{requestMemoryAdvice(facts, workload)}
		return finding
	}
	written, meant := units.Bytes(crash.MemoryLimit), ""
	// Under a mebibyte, the unit is the mistake: 128m is 0.128 bytes, and 128 is 128 bytes.
	if crash.MemoryLimit < mebibyte {
		written = limit.String()
		if number := strings.TrimSuffix(written, "m"); strings.Trim(number, "0123456789") == "" {
			meant = number + "Mi"
		}
	}
	finding.Summary = text.Sprintf("%s is OOM-killed as it is created: the memory limit of %s is too low to start it.%s",
		what, written, typo.Hint(meant))
	finding.Advice = []diagnose.Advice{facts.EditAdvice(workload, text.Sprintf("Raise the memory limit well above %s, and check its unit", written))}
	if patch := correctUnit(facts, pod, crash.Container, written, meant); patch != nil {
		finding.Advice = []diagnose.Advice{facts.PatchAdvice(text.Sprintf("If %s was meant, correct the unit:", meant), patch)}
	}
	return finding
}

// correctUnit returns the patch for a limit such as 128m, or nil. A bare number may stand for any unit.
// It corrects a request with the same mistake too, or the pod would be placed as if it needed nothing.
func correctUnit(facts *diagnose.Facts, pod *state.Pod, container, written, meant string) *manifest.Patch {
	workload := facts.Cluster.Workload(facts.WorkloadOf(pod))
	if workload == nil || meant == "" || !strings.HasSuffix(written, "m") {
		return nil
	}
	var edits []manifest.Edit
	for _, field := range []string{"limit", "request"} {
		if !slices.Contains(workload.Settings.List(), podspec.Setting{Container: container, Field: "memory " + field, Value: written}) {
			break
		}
		path := diagnose.ContainerPath(&pod.Suspect.Spec, container).Field("resources." + field + "s").Key("memory")
		edits = append(edits, manifest.Edit{Path: path, Before: manifest.Value{Literal: written}, After: manifest.Value{Literal: meant}})
	}
	return facts.WorkloadPatch(workload.Ref, edits...)
}
