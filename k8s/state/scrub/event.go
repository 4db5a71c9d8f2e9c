package scrub

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/k8s/state/errtext"
	"github.com/unstick-bot/unstick/k8s/state/wellknown"
)

// Event keeps all but the labels, most annotations and what EventMessage cuts.
func Event(event *corev1.Event) *corev1.Event {
	scrubbed := *event
	scrubbed.ObjectMeta = MetaWithoutLabels(&event.ObjectMeta)
	scrubbed.Message = EventMessage(event)
	return &scrubbed
}

// EventMessage cuts the messages in which the kubelet repeats a container's command or its output.
func EventMessage(event *corev1.Event) string {
	switch event.Reason {
	case "Unhealthy", "ProbeWarning":
		probe, output, _ := strings.Cut(event.Message, ":")
		if phrase := errtext.ProbeError(output); phrase != "" {
			return Text(probe) + ": " + phrase
		}
		return Text(probe)
	case "FailedPostStartHook", "FailedPreStopHook":
		return "The lifecycle hook failed"
	case wellknown.TransferFailedReason:
		return transferEvent(event.Message)
	}
	return Text(event.Message)
}

// transferEvent keeps the populator's own message, and a summary of the log that follows them.
func transferEvent(text string) string {
	const lead = "with message:"
	if own, log, found := strings.Cut(text, lead); found {
		return strings.TrimSpace(Text(own) + lead + " " + errtext.SummarizeBucketError(log))
	}
	return errtext.SummarizeBucketError(text)
}
