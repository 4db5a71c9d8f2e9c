package diagnose

import (
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// ShellCommand quotes each word for a POSIX shell. Every suggested command is built through it.
func ShellCommand(words ...string) text.Text { return text.Plain(shellescape.QuoteCommand(words)) }

// Kubectl gives a kubectl command for the cluster that was diagnosed.
func (f *Facts) Kubectl(arguments ...string) text.Text {
	words := []string{"kubectl"}
	if f.KubeContext != "" {
		words = append(words, "--context", f.KubeContext)
	}
	return ShellCommand(append(words, arguments...)...)
}

// KubectlOn gives a command on one object, such as "kubectl describe pod/web-0 -n shop". The verb may be several words.
// The whole command belongs to the object's namespace, so other teams are not shown the step.
func (f *Facts) KubectlOn(verb string, object state.Ref, more ...string) text.Text {
	arguments := append(strings.Fields(verb), KubectlKind(object.GroupKind())+"/"+object.Name)
	if object.Namespace != "" && !object.Is(state.Namespaces) {
		arguments = append(arguments, "-n", object.Namespace)
	}
	command := f.Kubectl(slices.Concat(arguments, more)...).In(object.Namespace)
	f.noteChange(command, verb, object)
	f.Manifests.note(command, verb, object, more)
	return command
}

// KubectlKind gives the word for a kind in a kubectl command.
func KubectlKind(kind string) string {
	switch kind {
	case state.PVCs.Name:
		return "pvc"
	case state.PVs.Name:
		return "pv"
	}
	return strings.ToLower(kind)
}

// EditAdvice says to change a workload's pod template. Pods and Jobs do not allow that, and have to be made again.
func (f *Facts) EditAdvice(workload state.Ref, change text.Text) Advice {
	if !editable(workload) && !f.Manifests.has(workload) {
		command := f.KubectlOn("get", workload, "-o", "yaml")
		f.noteChange(command, "edit", workload)
		return Advice{Text: text.Sprintf("%s, then create the %s again:", change, workload.Kind), Command: command}
	}
	return Advice{Text: change + ":", Command: f.KubectlOn("edit", workload)}
}

func editable(workload state.Ref) bool {
	return workload.Kind != state.Pods.Name && workload.Kind != state.Jobs.Name
}

// RollWithoutSurge follows the text with the change that has a Deployment stop an old pod before it starts a new one.
func (f *Facts) RollWithoutSurge(deployment state.Ref, words text.Text) Advice {
	const patch = `{"spec":{"strategy":{"rollingUpdate":{"maxSurge":0,"maxUnavailable":1}}}}`
	advice := Advice{Text: words, Command: f.KubectlOn("patch", deployment, "-p", patch)}
	if live := f.Cluster.Workload(deployment); live != nil && live.Rollout != nil && live.Rollout.Strategy == state.RollingUpdate {
		path, rolling := manifest.Field("spec.strategy.rollingUpdate"), live.Rollout.Rolling
		advice.Patch = f.WorkloadPatch(deployment,
			manifest.Edit{Path: path.Field("maxSurge"), Before: manifest.IntOrString(rolling.MaxSurge), After: manifest.Value{Literal: "0"}},
			manifest.Edit{Path: path.Field("maxUnavailable"), Before: manifest.IntOrString(rolling.MaxUnavailable), After: manifest.Value{Literal: "1"}})
	}
	return advice
}

// NodePodsAdvice follows the text with the command that lists a node's pods.
func NodePodsAdvice(facts *Facts, node string, words text.Text) Advice {
	return Advice{Text: words, Command: facts.Kubectl("get", "pods", "-A", "-o", "wide", "--field-selector", "spec.nodeName="+node)}
}
