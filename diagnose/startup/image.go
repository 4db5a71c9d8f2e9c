package startup

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// ImageDetails are the details of image-pull.
type ImageDetails struct {
	diagnose.BaseDetails
	Image       string            `json:"image"`
	Container   string            `json:"container"`
	Registry    string            `json:"registry"`
	Fault       message.PullFault `json:"fault"`
	PullSecrets []string          `json:"pullSecrets,omitempty"`
	// MissingSecrets are those of PullSecrets that the kubelet cannot find.
	MissingSecrets []string `json:"missingSecrets,omitempty"`
}

// PullReasons are those for which a container waits while its image cannot be had.
var PullReasons = []string{
	"ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull", "ImageInspectError", "RegistryUnavailable",
	"SignatureValidationFailed",
}

// registryFaults stop every image of the registry.
var registryFaults = []message.PullFault{
	message.PullRateLimited, message.PullUnreachable, message.PullServerError, message.PullTLS, message.PullPlainHTTP,
}

// ImageNotPulled explains a container whose image the node cannot get.
func ImageNotPulled(facts *diagnose.Facts, c *Container) []diagnose.Finding {
	if !slices.Contains(PullReasons, c.WaitingState().Reason) {
		return nil
	}
	said := facts.EventsOf(c.Pod.Ref(), c.Pod.UID)
	fault, evidence := pullFault(facts, c, said)
	if fault == message.PullUnexplained {
		if other, told := pullAnswers(facts)[c.imageKey()]; told {
			fault, evidence = other.fault, other.evidence
		}
	}
	image := &ImageDetails{Image: c.spec.Image, Container: c.spec.Name, Registry: registryOf(c.spec.Image), Fault: fault}
	unread := pullSecretWarning(said)
	for _, secret := range c.Pod.Suspect.Spec.ImagePullSecrets {
		image.PullSecrets = append(image.PullSecrets, secret.Name)
		if unread != nil && slices.Contains(message.UnreadPullSecrets(unread.Message), secret.Name) {
			image.MissingSecrets = append(image.MissingSecrets, secret.Name)
		}
	}
	finding := diagnose.Finding{
		Cause: ImagePull, Subject: c.workload, Key: c.spec.Image, Details: image, Evidence: []text.Text{evidence, diagnose.QuoteEvent(unread)},
	}
	if fault == message.PullQueued && timeOnNode(facts, c.Pod) < diagnose.StartTime {
		return []diagnose.Finding{diagnose.AsWaiting(finding, text.Sprintf("%s waits for its turn to pull %s.", c.workload, shortImage(image.Image)))}
	}
	if slices.Contains(registryFaults, fault) {
		finding.Subject, finding.Key = state.Ref{Kind: "Registry", Name: image.Registry}, string(fault)
	}
	why, advice := explainPull(facts, c, image)
	finding.Summary, finding.Advice = text.Sprintf("%s cannot pull %s: %s.", c.workload, shortImage(image.Image), why), advice
	return []diagnose.Finding{finding}
}

// pullSecretWarning returns the kubelet's warning of missing pull secrets, or nil.
// The kubelet repeats it before each try, so one that later failures have left behind is out of date.
func pullSecretWarning(said diagnose.Events) *state.Event {
	warning, failed := said.Latest("FailedToRetrieveImagePullSecret"), said.Latest("Failed")
	if warning != nil && failed != nil && failed.Last.Sub(warning.Last) > diagnose.ScheduleTime {
		return nil
	}
	return warning
}

type pullAnswer struct {
	fault    message.PullFault
	evidence text.Text
}

func (c *Container) imageKey() state.Key {
	return state.Key{Namespace: c.Pod.Namespace, Name: c.spec.Image}
}

// pullAnswers lets a pod whose own events have expired learn the reason from another with the same image.
func pullAnswers(facts *diagnose.Facts) map[state.Key]pullAnswer {
	type key struct{}
	return diagnose.Memo(facts, key{}, func() map[state.Key]pullAnswer {
		answers := map[state.Key]pullAnswer{}
		for _, pod := range facts.Suspects() {
			for _, c := range containersOf(facts, pod) {
				if _, known := answers[c.imageKey()]; known || !slices.Contains(PullReasons, c.WaitingState().Reason) {
					continue
				}
				if fault, evidence := pullFault(facts, c, facts.EventsOf(pod.Ref(), pod.UID)); fault != message.PullUnexplained {
					answers[c.imageKey()] = pullAnswer{fault, evidence}
				}
			}
		}
		return answers
	})
}

// pullFault goes by the newest message that gives a reason. Bare back-offs follow it for as long as the pod lives.
func pullFault(facts *diagnose.Facts, c *Container, said diagnose.Events) (fault message.PullFault, evidence text.Text) {
	waiting := c.WaitingState()
	fault, evidence = parsePull(facts, waiting.Message), diagnose.Quote("Kubelet", waiting.Message)
	switch waiting.Reason {
	case "InvalidImageName":
		return message.PullInvalidName, evidence
	case "ErrImageNeverPull":
		return message.PullNever, evidence
	}
	for _, event := range said.WithReason("Failed") {
		vague := fault == message.PullUnexplained || fault == message.PullQueued
		if !vague || !strings.Contains(event.Message, `"`+c.spec.Image+`"`) {
			continue
		}
		if told := parsePull(facts, event.Message); told != message.PullUnexplained {
			fault, evidence = told, diagnose.QuoteEvent(event)
		}
	}
	return fault, evidence
}

// explainPull returns a clause for the summary, and what to do.
func explainPull(facts *diagnose.Facts, c *Container, image *ImageDetails) (text.Text, []diagnose.Advice) {
	correct := facts.EditAdvice(c.workload, text.Sprintf("Correct the image of %s %s", c.role, c.spec.Name))
	look := diagnose.Advice{
		Text: "Check the name and tag against the registry:", Command: diagnose.ShellCommand("docker", "manifest", "inspect", "--", image.Image),
	}
	describe := facts.KubectlOn("describe", c.Pod.Ref())
	if len(image.MissingSecrets) > 0 && (image.Fault == message.PullDenied || image.Fault == message.PullMissingOrPrivate) {
		secret := state.Ref{Kind: secretKind, Namespace: c.Pod.Namespace, Name: image.MissingSecrets[0]}
		return text.Sprintf("the registry denies access, and the kubelet cannot find the pull secret %s", text.Of(secret.Namespace, secret.Name)),
			[]diagnose.Advice{
				{
					Text:    text.Sprintf("Create %s with a login for %s. The kubelet tries again within 5 minutes. See what is there:", secret, image.Registry),
					Command: facts.Kubectl("get", "secret", "-n", secret.Namespace),
				},
				facts.EditAdvice(c.workload, "Or correct the name in imagePullSecrets, here or in the pod's ServiceAccount"),
			}
	}
	switch image.Fault {
	case message.PullNotFound:
		return "the registry has no such image or tag", []diagnose.Advice{look, correct}
	case message.PullMissingOrPrivate:
		return "it is missing or private, and the registry does not say which", []diagnose.Advice{look, correct, credentialsAdvice(facts, c, image)}
	case message.PullDenied:
		look.Text = "Some registries answer the same for a repository that does not exist. Check the name:"
		return "the registry denies access", []diagnose.Advice{credentialsAdvice(facts, c, image), look}
	case message.PullRateLimited:
		return "the registry's rate limit is used up", []diagnose.Advice{
			facts.EditAdvice(c.workload,
				text.Sprintf("Wait for the limit to reset, or pull from a mirror, or log in to %s with imagePullSecrets", image.Registry)),
		}
	case message.PullQueued:
		return "the kubelet keeps reaching its own limit on pulls per second", []diagnose.Advice{{
			Text: "Start fewer pods at once on the node, or raise its registryPullQPS:", Command: describe,
		}}
	case message.PullUnreachable:
		return "the node cannot reach the registry", []diagnose.Advice{{
			Text: text.Sprintf("Check that %s is spelled right and is up, and the DNS, NAT, proxy and firewall of node %s:",
				image.Registry, c.Pod.Node),
			Command: describe,
		}}
	case message.PullServerError:
		look.Text = text.Sprintf("Check the health of %s and of any proxy or mirror in front of it. See whether it answers from here:", image.Registry)
		return "the registry answers with a server error", []diagnose.Advice{look}
	case message.PullPlainHTTP:
		return "the registry speaks plain HTTP, and the node expects TLS", []diagnose.Advice{{
			Text:    text.Sprintf("Check the port of %s. Serve it with TLS, or list it as an http:// host in the nodes' container runtime:", image.Registry),
			Command: describe,
		}}
	case message.PullTLS:
		return "the node cannot set up TLS with the registry", []diagnose.Advice{{
			Text:    text.Sprintf("Give %s a valid certificate, or have the nodes' container runtime trust its authority:", image.Registry),
			Command: describe,
		}}
	case message.PullWrongPlatform:
		look.Text = "Build the image for that platform, or select nodes that it is built for. See its platforms:"
		return text.Sprintf("it is not built for %s", platformOf(facts.Cluster.Nodes.Named(c.Pod.Node))), []diagnose.Advice{look}
	case message.PullDiskFull:
		return "the node's disk is full", []diagnose.Advice{{
			Text: "Free space on the node, or use nodes with a larger disk:", Command: facts.Kubectl("describe", "node", c.Pod.Node),
		}}
	case message.PullOldFormat:
		return "it is in an old format that the runtime no longer reads", []diagnose.Advice{
			facts.EditAdvice(c.workload, "Use a newer tag, or build and push the image again"),
		}
	case message.PullShortName:
		return "the runtime needs a fully qualified name", []diagnose.Advice{
			facts.EditAdvice(c.workload, "Put the registry, such as docker.io, in front of the name"),
		}
	case message.PullInterrupted:
		return "the download is cut off or runs out of time", []diagnose.Advice{{
			Text: "Check the image's size against the node's network, disk and runtimeRequestTimeout:", Command: describe,
		}}
	case message.PullInvalidName:
		return "that is not a valid image name", []diagnose.Advice{correct}
	case message.PullNever:
		return "imagePullPolicy is Never, and the node does not have it", []diagnose.Advice{
			facts.EditAdvice(c.workload, "Load the image onto the node, or set imagePullPolicy to IfNotPresent"),
		}
	case message.PullUnexplained:
		return "only back-off events remain, without the registry's error", []diagnose.Advice{
			look, {Text: "The kubelet tries again within 5 minutes, and then gives the reason:", Command: describe},
		}
	}
	return "the reason is not one that Unstick recognises", []diagnose.Advice{{Text: "Read the kubelet's error in full:", Command: describe}, look}
}

func credentialsAdvice(facts *diagnose.Facts, c *Container, image *ImageDetails) diagnose.Advice {
	if len(image.PullSecrets) == 0 {
		return facts.EditAdvice(c.workload, text.Sprintf("The pod has no imagePullSecrets. If the image is private, add one, or let the nodes' identity read from %s",
			image.Registry))
	}
	return diagnose.Advice{
		Text:    text.Sprintf("Check that its pull secrets exist in this namespace and hold a current login for %s:", image.Registry),
		Command: facts.Kubectl(slices.Concat([]string{"get", "secret", "-n", c.Pod.Namespace, "--"}, image.PullSecrets)...),
	}
}

func platformOf(node *corev1.Node) string {
	if node == nil || node.Labels[corev1.LabelArchStable] == "" {
		return "the node's platform"
	}
	return cmp.Or(node.Labels[corev1.LabelOSStable], "linux") + "/" + node.Labels[corev1.LabelArchStable]
}

func registryOf(image string) string {
	if host, _, nested := strings.Cut(image, "/"); nested && (strings.ContainsAny(host, ".:") || host == "localhost") {
		return host
	}
	return "docker.io"
}

// shortImage leaves room in a summary for the reason, by cutting a digest and then the start of a long path.
func shortImage(image string) string {
	const digestShown, longest = len("sha256:") + 12, 64
	if name, digest, pinned := strings.Cut(image, "@"); pinned {
		image = name + "@" + text.Shorten(digest, digestShown+1)
	}
	if runes := []rune(image); len(runes) > longest {
		return "…" + string(runes[len(runes)-longest+1:])
	}
	return image
}

// parsePull classifies a pull error.
func parsePull(facts *diagnose.Facts, said string) message.PullFault {
	type key string
	return diagnose.Memo(facts, key(said), func() message.PullFault { return message.ParsePull(said) })
}
