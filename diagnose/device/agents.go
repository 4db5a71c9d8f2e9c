package device

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/nodehealth"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// role is what a DaemonSet does for a device. Each needs those before it.
type role int

const (
	noRole role = iota
	kernelDriver
	containerToolkit
	devicePlugin
	draDriver
)

func (r role) String() string {
	return [...]string{kernelDriver: "driver", containerToolkit: "container toolkit", devicePlugin: "device plugin", draDriver: "DRA driver"}[r]
}

func wordsOf(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("./-_", r) })
}

// roleOf goes by the name, since no API says which DaemonSet serves a device.
func roleOf(name string) role {
	words := wordsOf(name)
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
	}
	switch {
	case has("csi", "exporter", "mps", "validator"):
		return noRole
	case has("dra", "dranet", "kubeletplugin") || has("kubelet") && has("plugin"):
		return draDriver
	case has("plugin", "deviceplugin"):
		return devicePlugin
	case has("toolkit"):
		return containerToolkit
	case has("driver", "installer"):
		return kernelDriver
	}
	return noRole
}

var (
	// commonWords in a device's name do not identify its vendor.
	commonWords = []string{"com", "io", "ai", "org", "net", "k8s", "x", "sigs", "aws", "amazon", "amazonaws", "google", "vpc", "dra", "device", "devices", "pod"}
	gpuMakers   = []string{"nvidia", "amd", "amdgpu", "intel"}
)

// agents are the DaemonSets that make one resource's or one class's devices usable on a node.
type agents struct {
	words []string
	// publisher is the role of the one that tells Kubernetes of the devices.
	publisher role
	// sets are in the order of their roles.
	sets []state.Ref
}

// matchName reports whether a DaemonSet's or a driver's name is for these devices. One that names a maker of GPUs is for that maker's alone.
func (a *agents) matchName(name string) bool {
	words := wordsOf(name)
	ours := func(word string) bool {
		return slices.Contains(a.words, word) || slices.Contains(a.words, strings.TrimSuffix(word, "gpu"))
	}
	if i := slices.IndexFunc(words, func(word string) bool { return slices.Contains(gpuMakers, word) }); i >= 0 {
		return ours(words[i])
	}
	return slices.ContainsFunc(words, ours)
}

func agentsFor(facts *diagnose.Facts, device string, publisher role) *agents {
	facts.Has(state.DaemonSets, state.Pods)
	type key struct {
		device    string
		publisher role
	}
	return diagnose.Memo(facts, key{device, publisher}, func() *agents {
		a := &agents{publisher: publisher, words: slices.DeleteFunc(wordsOf(device), func(word string) bool { return slices.Contains(commonWords, word) })}
		a.words = append(a.words, strings.ReplaceAll(device, ".", ""))
		var all []state.Ref
		for _, set := range facts.Cluster.DaemonSets.Sorted() {
			all = append(all, set.Ref)
		}
		// Saved files may have a pod without its DaemonSet.
		for _, pod := range facts.Suspects() {
			if pod.Owner.Is(state.DaemonSets) {
				all = append(all, pod.Owner)
			}
		}
		a.sets = slices.DeleteFunc(diagnose.Distinct(all), func(set state.Ref) bool {
			role := roleOf(set.Name)
			return role == noRole || role >= devicePlugin && role != publisher || !a.matchName(set.Name)
		})
		slices.SortStableFunc(a.sets, func(x, y state.Ref) int { return cmp.Compare(roleOf(x.Name), roleOf(y.Name)) })
		return a
	})
}

// agentState is how an agent is doing on one node.
type agentState int

const (
	// notFound means that no DaemonSet is named like the publisher.
	notFound agentState = iota
	excludedFromNode
	running
	lacksPod
	podFailing
)

// fault is the most likely reason why a node's agents do not make its devices available.
type fault struct {
	state agentState
	role  role
	node  *corev1.Node
	set   state.Ref
	pod   *state.Pod
	// selectsNodes is set where the DaemonSet is meant for some nodes only.
	selectsNodes bool
	// info is the DaemonSet's pod, if its template is known.
	info *fit.PodInfo
}

func (f fault) isFailing() bool { return f.state >= lacksPod }

// faultOn returns the first agent that fails on the node, since the others wait for it. If none fails, it returns the publisher's state.
func (a *agents) faultOn(facts *diagnose.Facts, node *corev1.Node) fault {
	best := fault{role: a.publisher, node: node}
	for _, set := range a.sets {
		f := stateOn(facts, set, node)
		if f.isFailing() {
			return f
		}
		selected := f.state == excludedFromNode && f.info.Selects(node)
		if f.role == a.publisher && (f.state > best.state || selected && best.state == excludedFromNode) {
			best = f
		}
	}
	return best
}

func stateOn(facts *diagnose.Facts, ref state.Ref, node *corev1.Node) fault {
	f := fault{role: roleOf(ref.Name), node: node, set: ref, pod: podOn(facts, ref, node.Name)}
	set := facts.Cluster.Workload(ref)
	if set != nil {
		type key state.Ref
		f.info = diagnose.Memo(facts, key(ref), func() *fit.PodInfo { return facts.Model().PodInfo(&corev1.Pod{Spec: set.Template.Spec}) })
		f.selectsNodes = len(fit.Alternatives(&set.Template.Spec)) > 0 && slices.ContainsFunc(fit.Alternatives(&set.Template.Spec)[0],
			func(wanted corev1.NodeSelectorRequirement) bool {
				return !strings.HasPrefix(wanted.Key, "kubernetes.io/")
			})
	}
	switch {
	case f.pod != nil && f.pod.Suspect != nil:
		f.state = podFailing
	case f.pod != nil:
		f.state = running
	case set == nil:
	case f.info.Obstacles(node).Has(fit.Selector | fit.Taint):
		f.state = excludedFromNode
	case set.LacksPods():
		f.state = lacksPod
	default:
		// Its pod was not saved.
		f.state = running
	}
	return f
}

// podOn returns a DaemonSet's pod for the node, which may not be bound to it yet.
func podOn(facts *diagnose.Facts, set state.Ref, node string) *state.Pod {
	type key state.Ref
	return diagnose.Memo(facts, key(set), func() map[string]*state.Pod {
		byNode := map[string]*state.Pod{}
		for _, pod := range facts.PodsIn(set.Namespace) {
			if pod.Owner != set || pod.Finished() || pod.Terminating {
				continue
			}
			if node := intendedNode(pod); byNode[node] == nil || byNode[node].Name < pod.Name {
				byNode[node] = pod
			}
		}
		return byNode
	})[node]
}

func intendedNode(pod *state.Pod) string {
	if pod.Node != "" || pod.Suspect == nil {
		return pod.Node
	}
	for _, wanted := range slices.Concat(fit.Alternatives(&pod.Suspect.Spec)...) {
		if wanted.Key == metav1.ObjectNameField && len(wanted.Values) == 1 {
			return wanted.Values[0]
		}
	}
	return ""
}

// causes returns what the other rules find wrong with a failing agent.
func (f fault) causes(facts *diagnose.Facts) []diagnose.Finding {
	switch {
	case f.state == lacksPod:
		return facts.Explain(f.set)
	// A pod with claims of its own could lead back here.
	case f.state == podFailing && len(f.pod.Suspect.Spec.ResourceClaims) == 0:
		return facts.Explain(f.pod.Ref())
	}
	return nil
}

// addTo makes the agent the finding's subject. need says what the pod needs, and lack what the node does not do.
func (f fault) addTo(facts *diagnose.Facts, finding *diagnose.Finding, need, lack text.Text) {
	details := finding.Details.(*Details)
	finding.Subject, details.Agent = cmp.Or(f.set, state.Nodes.RefTo(f.node)), f.set
	finding.Related = append(finding.Related, state.Nodes.RefTo(f.node))
	if f.pod != nil {
		details.Agent = f.pod.Ref()
	}
	var why text.Text
	why, finding.Advice = f.describe(facts)
	finding.Summary = text.Sprintf("%s, and %s: %s.", need, lack, why)
	if details.Agent != (state.Ref{}) {
		finding.Chain = []text.Text{need, state.Nodes.RefTo(f.node).Text(), details.Agent.Text()}
	}

	causes := f.causes(facts)
	stuck := slices.IndexFunc(causes, func(cause diagnose.Finding) bool { return cause.State != diagnose.Waiting })
	if stuck >= 0 {
		root := causes[stuck]
		finding.Chain = append(finding.Chain, text.Plain(string(root.Cause)))
		finding.Evidence = slices.Concat([]text.Text{text.Capitalize(root.Summary).In(f.set.Namespace)}, finding.Evidence)
		finding.Advice = nil
		for _, advice := range root.Advice {
			finding.Advice = append(finding.Advice, diagnose.Advice{Text: advice.Text.In(f.set.Namespace), Command: advice.Command.In(f.set.Namespace)})
		}
		finding.Advice = slices.Insert(finding.Advice, 0, diagnose.Advice{Text: text.Sprintf("Repair the %s first: a new node would run the same one.", f.role)})
	}
	// Agents often fail for a few minutes on a new node, while the driver is being built.
	settling := nodehealth.IsNew(facts, f.node) && (stuck < 0 || facts.Age(f.node.CreationTimestamp.Time) < diagnose.StartTime)
	if settling || len(causes) > 0 && stuck < 0 {
		*finding = diagnose.AsWaiting(*finding, text.Sprintf("%s, and waits for the %s on node %s.", need, f.role, f.node.Name))
	}
}

func (f fault) describe(facts *diagnose.Facts) (why text.Text, advice []diagnose.Advice) {
	logs := diagnose.NodePodsAdvice(facts, f.node.Name, text.Sprintf("Find the %s's pod on that node, and read its log:", f.role))
	if f.pod != nil {
		logs = diagnose.Advice{Text: text.Sprintf("Read the %s's log:", f.role), Command: facts.KubectlOn("logs", f.pod.Ref(), "--all-containers", "--tail=50")}
	}
	switch f.state {
	case podFailing:
		return text.Sprintf("its %s, %s, is not ready", f.role, f.pod.Ref()), []diagnose.Advice{logs}
	case lacksPod:
		return text.Sprintf("its %s, %s, has no pod there", f.role, f.set),
			[]diagnose.Advice{{Text: "See why the DaemonSet has no pod:", Command: facts.KubectlOn("describe", f.set)}}
	case running:
		return text.Sprintf("its %s, %s, runs and reports no device", f.role, f.set), []diagnose.Advice{
			logs, {Text: "The usual causes are a driver that is not loaded, a container runtime that is not set up for the device, and a fault in the hardware."},
		}
	case excludedFromNode:
		if unmet := f.info.Unmet(f.node); len(unmet) > 0 {
			wanted := scheduling.DescribeRequirement(unmet[0])
			return text.Sprintf("its %s, %s, runs only on nodes with %s", f.role, f.set, text.Of(f.set.Namespace, wanted)),
				[]diagnose.Advice{facts.EditAdvice(f.set, "Label the node, or correct the DaemonSet's node selector")}
		}
		if taints := f.info.Untolerated(f.node, fit.Taint); len(taints) > 0 {
			return text.Sprintf("its %s, %s, does not tolerate %s", f.role, f.set, taints[0].ToString()),
				[]diagnose.Advice{facts.EditAdvice(f.set, text.Sprintf("Give the DaemonSet a toleration for %s", taints[0].ToString()))}
		}
	case notFound:
	}
	return text.Sprintf("Unstick finds no %s for it", f.role),
		[]diagnose.Advice{diagnose.NodePodsAdvice(facts, f.node.Name, text.Sprintf("Install the %s, or find its pod among the node's and read its log:", f.role))}
}
