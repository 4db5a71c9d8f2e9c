package startup

import (
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/k8s/state"
)

// startError says why the runtime cannot start the container. failed is the kubelet's last Failed event, or nil.
func startError(facts *diagnose.Facts, c *Container, failed *state.Event) (string, []diagnose.Advice) {
	said := c.WaitingState().Message
	if failed != nil && (failed.Container == "" || failed.Container == c.spec.Name) {
		said += " " + failed.Message
	}
	const cannot = "cannot be started by the runtime"
	switch message.StartFault(said) {
	case message.CommandMissing:
		return cannot + ", because its command is not in the image", []diagnose.Advice{facts.EditAdvice(c.workload, "Correct its command or its image")}
	case message.CommandDenied:
		return cannot + ", because its command is not executable", []diagnose.Advice{
			facts.EditAdvice(c.workload, "Run it through its interpreter, or use an image in which its user may execute it"),
		}
	case message.MountFailed:
		return cannot + ", because a volume cannot be mounted at its path", []diagnose.Advice{
			facts.EditAdvice(c.workload, "Correct the mountPath or subPath. A directory cannot be mounted over a file, nor a file over a directory"),
		}
	}
	return cannot + ", often because its command is not in the image", []diagnose.Advice{{
		Text: "Check its command and mounts against the runtime's error:", Command: facts.KubectlOn("describe", c.Pod.Ref()),
	}}
}
