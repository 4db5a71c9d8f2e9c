package workload

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/rollout"
	"github.com/unstick-bot/unstick/diagnose/startup"
	health "github.com/unstick-bot/unstick/diagnose/workload"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/nodefault"
	"github.com/unstick-bot/unstick/remediate/internal/placement"
)

// difference is why a pod's replacement would not be stuck as the pod is.
type difference struct {
	// how follows "its replacement". Where it is "", why may say more than that the replacement would be the same.
	how, why text.Text
	// note holds sentences on what else follows, each after a space.
	note text.Text
	// fault is set where the replacement has only to get another node.
	fault *nodefault.Fault
}

// mayDiffer is a quick test, with no simulation, of whether differenceOf could find anything.
func mayDiffer(facts *diagnose.Facts, pod *state.Pod, finding *diagnose.Finding) bool {
	if pod.Suspect == nil {
		return false
	}
	if finding.Cause == startup.ImagePull {
		return newPullSecrets(facts, pod) != nil
	}
	return isSuperseded(facts, pod) && (pod.Node == "" || finding.Cause == rollout.Stalled) || lacksSidecar(finding) ||
		pod.Node != "" && nodefault.MayBe(finding) && !pod.Owner.Is(state.Jobs)
}

// differenceOf goes by the pod's own findings of the cause, or of any cause if that is "". It may complete next.
func differenceOf(facts *diagnose.Facts, pod *state.Pod, next *corev1.Pod, cause diagnose.Cause) (found difference) {
	for _, own := range facts.Explain(pod.Ref()) {
		if own.State == diagnose.Waiting || cause != "" && own.Cause != cause {
			continue
		}
		stalled, _ := own.Details.(*rollout.Details)
		image, _ := own.Details.(*startup.ImageDetails)
		switch {
		case stalled != nil && stalled.Reason == rollout.OutdatedPod:
			found = newRevision(facts, pod, next, stalled.PodCause)
		case pod.Node == "" && isSuperseded(facts, pod) && len(placement.InfoOf(facts, facts.Model(), pod.Suspect).Feasible()) == 0:
			found = newRevision(facts, pod, next, own.Cause)
		case image != nil && slices.Contains(credentialFaults, image.Fault):
			found = withPullSecrets(facts, pod, next)
		case lacksSidecar(&own):
			found = withSidecar(facts, pod)
		default:
			found = onAnotherNode(facts, pod)
		}
		if found.how != "" {
			break
		}
	}
	return found
}

// isSuperseded reports whether the pod's controller has a newer template, and will not replace the pod by itself.
func isSuperseded(facts *diagnose.Facts, pod *state.Pod) bool {
	controller := facts.Cluster.Workload(pod.Owner)
	return controller != nil && controller.Rollout != nil && rollout.AwaitsReplacement(facts, controller, pod)
}

func newRevision(facts *diagnose.Facts, pod *state.Pod, next *corev1.Pod, cause diagnose.Cause) difference {
	controller := facts.Cluster.Workload(pod.Owner)
	// Once the pod has gone, it no longer counts among the current ones.
	if kept := controller.Rollout.CurrentPods - 1; ordinalOf(pod) < int(controller.Rollout.FirstOrdinal+kept) {
		return difference{why: "its replacement would be of the old revision too, since updateStrategy has no rollingUpdate field"}
	}
	if why := whyStuckAgain(pod.Suspect, next, cause); why != "" {
		return difference{why: "its replacement " + why}
	}
	found := difference{how: "gets the new revision"}
	if changes := rollout.DescribeChangesSince(facts, controller, pod); changes != "" {
		found.how += ", which changes " + changes
	} else if pod.Node != "" {
		found.note = " The revision changes something that Unstick does not compare, such as a command or an environment value."
	}
	if controller.Rollout.Strategy != state.OnDelete && controller.Existing-controller.Updated > 1 {
		found.note += text.Sprintf(" Once it is ready, %s goes on to replace its other pods.", controller.Ref)
	}
	return found
}

// whyStuckAgain says how a new template leaves alone what the pod is stuck on, or returns "".
func whyStuckAgain(pod, next *corev1.Pod, cause diagnose.Cause) text.Text {
	switch {
	case cause == startup.ImagePull && pullsTheSame(pod, next):
		return "would pull the same image in the same way"
	case cause == startup.ConfigMissing && startup.ConfigRequiredBy(&next.Spec).IncludesAll(startup.ConfigRequiredBy(&pod.Spec)):
		return "would need the same ConfigMaps and Secrets"
	}
	return ""
}

// pullsTheSame reports whether next asks in the same way for an image that the pod cannot get.
func pullsTheSame(pod, next *corev1.Pod) bool {
	sameLogin := accountOf(pod) == accountOf(next) &&
		(len(next.Spec.ImagePullSecrets) == 0 || slices.Equal(pod.Spec.ImagePullSecrets, next.Spec.ImagePullSecrets))
	return sameLogin && slices.ContainsFunc(unpulled(pod), func(failing corev1.Container) bool {
		return slices.ContainsFunc(containersOf(&next.Spec), func(c corev1.Container) bool {
			return c.Image == failing.Image && (c.ImagePullPolicy == failing.ImagePullPolicy || c.ImagePullPolicy == "")
		})
	})
}

// unpulled returns the containers whose image the kubelet cannot get.
func unpulled(pod *corev1.Pod) []corev1.Container {
	statuses := slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
	return slices.DeleteFunc(containersOf(&pod.Spec), func(c corev1.Container) bool {
		return !slices.ContainsFunc(statuses, func(status corev1.ContainerStatus) bool {
			return status.Name == c.Name && status.State.Waiting != nil && slices.Contains(startup.PullReasons, status.State.Waiting.Reason)
		})
	})
}

func containersOf(spec *corev1.PodSpec) []corev1.Container {
	return slices.Concat(spec.InitContainers, spec.Containers)
}

func accountOf(pod *corev1.Pod) string { return cmp.Or(pod.Spec.ServiceAccountName, "default") }

// credentialFaults are those that credentials could end.
var credentialFaults = []message.PullFault{message.PullDenied, message.PullMissingOrPrivate, message.PullRateLimited, message.PullUnexplained}

// newPullSecrets returns those that admission would copy from the ServiceAccount to a new pod, if the pod has others or none.
func newPullSecrets(facts *diagnose.Facts, pod *state.Pod) []corev1.LocalObjectReference {
	own := pod.Suspect.Spec.ImagePullSecrets
	if len(own) > 0 {
		template := health.TemplateOf(facts, pod.Owner)
		if template == nil || len(template.Spec.ImagePullSecrets) > 0 || rollout.IsOutdated(facts, pod) {
			return nil
		}
	}
	facts.HasIfReadable(state.ServiceAccounts)
	account := facts.Cluster.ServiceAccounts.Get(pod.Namespace, accountOf(pod.Suspect))
	isNew := func(secret corev1.LocalObjectReference) bool { return !slices.Contains(own, secret) }
	if account == nil || !slices.ContainsFunc(account.PullSecrets, isNew) {
		return nil
	}
	return account.PullSecrets
}

func withPullSecrets(facts *diagnose.Facts, pod *state.Pod, next *corev1.Pod) difference {
	secrets := newPullSecrets(facts, pod)
	if secrets == nil {
		return difference{}
	}
	next.Spec.ImagePullSecrets = secrets
	var names []string
	for _, secret := range secrets {
		names = append(names, secret.Name)
	}
	return difference{
		how:  text.Sprintf("gets the imagePullSecrets that ServiceAccount %s has now (%s)", accountOf(next), text.List(names)),
		note: " Unstick reads no Secret, so it cannot tell whether the registry accepts them.",
	}
}

func lacksSidecar(finding *diagnose.Finding) bool {
	details, ofVolume := finding.Details.(*startup.VolumeDetails)
	return ofVolume && details.Fault == message.SidecarNotInjected
}

// withSidecar takes a newer pod that is ready as proof that the webhook, which adds a sidecar only to a new pod, works again.
func withSidecar(facts *diagnose.Facts, pod *state.Pod) difference {
	gotIt := func(other *state.Pod) bool {
		return other.Owner == pod.Owner && IsUp(other) && other.Created.After(pod.Created)
	}
	if !slices.ContainsFunc(facts.PodsIn(pod.Namespace), gotIt) {
		return difference{why: "no newer pod shows that the webhook adds the sidecar again"}
	}
	return difference{how: "gets the sidecar, as a newer pod of its controller did"}
}

func onAnotherNode(facts *diagnose.Facts, pod *state.Pod) difference {
	fault := nodefault.OfPod(facts, pod)
	switch {
	case fault == nil:
		return difference{}
	case !fault.IsSpecificToNode():
		return difference{why: fault.WhyUncertain}
	}
	return difference{how: text.Sprintf("stays off node %s, which %s", pod.Node, fault.What()), fault: fault}
}
