package deletion

import (
	"slices"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// terminatingIn returns a namespace's pods that are being deleted, by name.
func terminatingIn(facts *diagnose.Facts, namespace string) []*state.Pod {
	type key struct{}
	return diagnose.Memo(facts, key{}, func() map[string][]*state.Pod {
		byNamespace := map[string][]*state.Pod{}
		for _, pod := range facts.TerminatingPods() {
			byNamespace[pod.Namespace] = append(byNamespace[pod.Namespace], pod)
		}
		return byNamespace
	})[namespace]
}

// explainPod skips a pod whose node is gone or not ready, since the node's finding covers it.
//
// A pod's deletion time is the end of its grace period. Once the kubelet is done with the pod it sets the grace period to 0,
// and from then on only finalizers keep it.
func explainPod(facts *diagnose.Facts, pod *state.Pod) []diagnose.Finding {
	d := deletedObject(state.Pods, pod.Stopped)
	running, lastEnded := containerStates(pod.Stopped)
	if facts.Age(d.Since) < stopTime || facts.Age(lastEnded) < stopTime {
		return nil
	}
	if released := pod.Node == "" || ptr.Deref(pod.Stopped.DeletionGracePeriodSeconds, 1) == 0; released && len(d.Finalizers) > 0 {
		return explainPodFinalizer(facts, pod, d)
	}
	facts.Has(state.Nodes)
	node := facts.Cluster.Nodes.Named(pod.Node)
	if lost := node == nil && facts.HasAll(state.Nodes) || node != nil && !state.IsReady(node); lost || pod.Node == "" {
		return nil
	}
	stop := &terminatingPod{deleted: d, pod: pod, running: running, failure: failuresSince(facts, d.Ref, d).Latest("FailedKillPod")}
	if len(running) == 0 {
		stop.driver = missingDriver(facts, pod)
	}
	if noFault := stop.failure == nil && stop.driver == ""; noFault && len(running) == 0 && len(d.Finalizers) > 0 {
		return explainPodFinalizer(facts, pod, d)
	}
	if roots := stop.roots(facts); len(roots) > 0 {
		return roots
	}
	return one(stop.report(facts, node != nil))
}

func explainPodFinalizer(facts *diagnose.Facts, pod *state.Pod, d deleted) []diagnose.Finding {
	h := d.mainFinalizer(facts)
	if roots := h.roots(facts); len(roots) > 0 {
		return roots
	}
	finding := h.report(facts)
	finding.Evidence = append(finding.Evidence, describeBlockedOwner(facts, pod))
	finding.Summary += describePreemptor(facts, pod)
	return one(finding)
}

// containerStates names the containers that still run, and says when the last of the others ended.
func containerStates(pod *corev1.Pod) (running []string, lastEnded time.Time) {
	for _, status := range slices.Concat(pod.Status.ContainerStatuses, pod.Status.InitContainerStatuses) {
		if status.State.Running != nil {
			running = append(running, status.Name)
		}
		if ended := status.State.Terminated; ended != nil && ended.FinishedAt.After(lastEnded) {
			lastEnded = ended.FinishedAt.Time
		}
	}
	return running, lastEnded
}

// describeBlockedOwner is a sentence on a workload that starts no replacement while the pod is there, or "".
func describeBlockedOwner(facts *diagnose.Facts, pod *state.Pod) text.Text {
	top := facts.WorkloadOf(pod)
	workload := facts.Cluster.Workload(top)
	switch {
	case workload != nil && (workload.Terminating || workload.Desired == 0):
	case top.Is(state.StatefulSets), top.Is(state.DaemonSets):
		return text.Sprintf("%s cannot replace the pod until it has gone.", top)
	case workload != nil && workload.Rollout != nil && workload.Rollout.Strategy == state.Recreate && workload.LacksPods():
		return text.Sprintf("%s has the Recreate strategy, and starts no new pod until this one has gone.", top)
	}
	return ""
}

// describePreemptor returns a sentence, with a leading space, on the pod that is nominated for the victim's node. It may return "".
func describePreemptor(facts *diagnose.Facts, victim *state.Pod) text.Text {
	type key struct{}
	highest := diagnose.Memo(facts, key{}, func() map[string]*state.Pod {
		byNode := map[string]*state.Pod{}
		for _, pod := range facts.Suspects() {
			node := pod.Suspect.Status.NominatedNodeName
			if pod.Node == "" && node != "" && (byNode[node] == nil || priorityOf(pod) > priorityOf(byNode[node])) {
				byNode[node] = pod
			}
		}
		return byNode
	})[victim.Node]
	if highest == nil || victim.Finished() || priorityOf(victim) >= priorityOf(highest) {
		return ""
	}
	return text.Sprintf(" It was preempted, and %s waits for its room.", facts.WorkloadOf(highest))
}

// missingDriver names a CSI driver that one of the pod's volumes needs and that is not registered on its node, or returns "".
func missingDriver(facts *diagnose.Facts, pod *state.Pod) string {
	var drivers []string
	for _, source := range pod.Stopped.Spec.Volumes {
		if source.CSI != nil {
			drivers = append(drivers, source.CSI.Driver)
		}
	}
	for _, name := range pod.PVCs {
		if claim := facts.Cluster.PVCs.Get(pod.Namespace, name); claim != nil && facts.Has(state.PVs) {
			if pv := facts.Cluster.PVs.Named(claim.Spec.VolumeName); pv != nil && pv.Spec.CSI != nil {
				drivers = append(drivers, pv.Spec.CSI.Driver)
			}
		}
	}
	if len(drivers) == 0 || !facts.Has(state.CSINodes) {
		return ""
	}
	registered := facts.Cluster.CSINodes.Named(pod.Node)
	for _, driver := range drivers {
		if registered != nil && !slices.ContainsFunc(registered.Spec.Drivers, func(d storagev1.CSINodeDriver) bool { return d.Name == driver }) {
			return driver
		}
	}
	return ""
}

// terminatingPod is a pod that the kubelet has not finished with.
type terminatingPod struct {
	deleted
	pod     *state.Pod
	running []string
	// failure is the kubelet's last FailedKillPod event, or nil.
	failure *state.Event
	// driver is a CSI driver that must unmount a volume and is not on the node.
	driver string
}

func (s *terminatingPod) networkFails() bool {
	return s.failure != nil && containsAny(s.failure.Message, "destroy network", "teardown pod", "networkPlugin", "from CNI network")
}

func containsAny(said string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(said, part) })
}

var networkPlugins = []string{"calico-node", "cilium", "aws-node", "flannel", "canal", "multus", "weave-net", "antrea-agent", "anetd", "cni"}

// roots returns what blocks the agent that the kubelet needs, or the webhook that refuses the kubelet's last request.
func (s *terminatingPod) roots(facts *diagnose.Facts) []diagnose.Finding {
	var agents []string
	switch {
	case s.networkFails():
		agents = networkPlugins
	case s.driver != "":
		// ebs.csi.aws.com is served by ebs-csi-node.
		product, _, _ := strings.Cut(s.driver, ".")
		agents = []string{product + "-csi", "csi-" + product}
	case s.failure == nil:
		return s.behind(s.blockedBy(facts, admissionv1.Delete))
	}
	for _, agent := range facts.Suspects() {
		if agent.Node == s.pod.Node && agent.Owner.Is(state.DaemonSets) && containsAny(agent.Owner.Name, agents...) {
			return s.behind(diagnose.Behind(text.Sprintf("%s on its node", agent.Ref()), facts.Explain(agent.Ref())))
		}
	}
	return nil
}

// report has the node as its subject, since the fault is there and the node's other pods share it.
func (s *terminatingPod) report(facts *diagnose.Facts, nodeIsReady bool) diagnose.Finding {
	node := s.pod.Node
	finding, details := s.finding()
	finding.Subject, finding.Key, details.Node = state.Nodes.Ref("", node), "pods", node
	look := diagnose.Advice{Command: facts.KubectlOn("describe", s.Ref)}
	var why text.Text
	switch {
	case s.networkFails():
		why, details.WaitsFor = text.Sprintf("the network plugin on node %s fails to remove its network", node), "its network to be removed"
		look = diagnose.NodePodsAdvice(facts, node, "Find the network plugin's pod on that node, read its log and restart it. The kubelet then tries again:")
	case s.driver != "":
		why, details.WaitsFor = text.Sprintf("driver %s, which must unmount its volume, is not on node %s", s.driver, node), "its volumes to be unmounted"
		look = volume.DriverLogAdvice(facts)
		look.Text = "Run the driver's node plugin on that node again. The kubelet then unmounts the volume:"
	case len(s.running) > 0 && !nodeIsReady:
		why, details.WaitsFor = text.Sprintf("node %s has not reported that container %s stopped",
			node, text.Of(s.Namespace, s.running[0])), "its containers to stop"
		look = diagnose.Advice{Text: "Check that the node is up. If it is, read its kubelet's log:", Command: facts.KubectlOn("describe", finding.Subject)}
	case len(s.running) > 0 || s.failure != nil:
		what := text.Text("it")
		if len(s.running) > 0 {
			what = "container " + text.Of(s.Namespace, s.running[0])
		}
		why, details.WaitsFor = text.Sprintf("the kubelet on node %s has not stopped %s", node, what), "its containers to stop"
		look.Text = "Look on the node for a container runtime that hangs, or a process blocked on a mount (state D). " +
			"Restart the runtime or repair the mount; a reboot clears both. See what the kubelet says:"
	default:
		why, details.WaitsFor = text.Sprintf("no container runs, but the kubelet on node %s has not cleaned up after it", node), "its volumes to be unmounted"
		look.Text = "Look in the kubelet's log on that node for a volume that it cannot unmount, such as a busy or unreachable one. See the pod's volumes:"
	}
	finding.Summary = text.Sprintf("%s is %s past its grace period: %s.", s.Ref, text.Duration(facts.Age(s.Since)), why) + describePreemptor(facts, s.pod)
	finding.Evidence = []text.Text{describeBlockedOwner(facts, s.pod), diagnose.QuoteEvent(s.failure)}
	if len(s.Finalizers) > 0 {
		finding.Evidence = append(finding.Evidence, text.Sprintf("Once it has stopped, it also waits for finalizer %s.",
			text.List(s.Finalizers)).In(s.Namespace))
	}
	finding.Advice = []diagnose.Advice{look, s.forceDeleteAdvice(facts)}
	return finding
}

func (s *terminatingPod) forceDeleteAdvice(facts *diagnose.Facts) diagnose.Advice {
	risk := "Its processes, address and mounts may stay on the node"
	switch {
	case len(s.running) == 0:
		risk = "Its address and mounts may stay on the node, and keep its disks attached there"
	case len(s.pod.PVCs) > 0 || s.pod.Owner.Is(state.StatefulSets):
		risk = "It may go on running beside its replacement, and two writers can corrupt its data, so first make sure that it has stopped"
	}
	return diagnose.Advice{
		Text:    text.Sprintf("Only as a last resort, delete the pod without the kubelet. %s:", risk),
		Command: facts.KubectlOn("delete", s.Ref, "--force", "--grace-period=0"),
	}
}

// VictimStays finds pods for which the scheduler has preempted others that do not go.
func VictimStays(facts *diagnose.Facts, u *scheduling.Unschedulable) []diagnose.Finding {
	node := u.Pod.Suspect.Status.NominatedNodeName
	if node == "" {
		return nil
	}
	var roots []diagnose.Finding
	var slowest *state.Pod
	for _, victim := range facts.TerminatingPods() {
		if victim.Node != node || victim.Finished() || priorityOf(victim) >= priorityOf(u.Pod) {
			continue
		}
		roots = append(roots, facts.Explain(victim.Ref())...)
		if slowest == nil || victim.Stopped.DeletionTimestamp.After(slowest.Stopped.DeletionTimestamp.Time) {
			slowest = victim
		}
	}
	if roots = diagnose.Behind(text.Sprintf("%s waits for the pods that it preempted", u.Workload), roots); len(roots) > 0 {
		return roots
	}
	if slowest == nil {
		return nil
	}
	return victimInGrace(facts, u, slowest)
}

func priorityOf(pod *state.Pod) int32 { return ptr.Deref(pod.Object().Spec.Priority, 0) }

// victimInGrace covers a victim that uses a grace period of hours. The scheduler preempts nothing else for the pod in the meantime.
func victimInGrace(facts *diagnose.Facts, u *scheduling.Unschedulable, victim *state.Pod) []diagnose.Finding {
	d := deletedObject(state.Pods, victim.Stopped)
	left := -facts.Age(d.Since)
	grace := time.Duration(ptr.Deref(victim.Stopped.DeletionGracePeriodSeconds, 0)) * time.Second
	preempted := d.Since.Add(-grace)
	if min(facts.Age(preempted), facts.Age(u.Pod.Created)) < diagnose.StartTime || left < stopTime {
		return u.Waiting(text.Sprintf("%s waits for pods of lower priority to leave node %s.", u.Workload, victim.Node))
	}
	finding, details := d.finding()
	details.Node, details.WaitsFor = victim.Node, "its grace period to end"
	finding.Key, finding.Since = "grace", preempted
	finding.Summary = text.Sprintf("%s waits for preempted %s to leave node %s, and that pod has %s of its grace period left.",
		u.Workload, d.Ref, victim.Node, text.Duration(left))
	finding.Advice = []diagnose.Advice{
		{Text: "See whether it is still finishing its work, or ignores the signal to stop:", Command: facts.KubectlOn("logs", d.Ref, "--all-containers", "--tail=50")},
		{Text: "If it can lose what it has not saved, cut its grace period short:", Command: facts.KubectlOn("delete", d.Ref, "--grace-period=30", "--wait=false")},
	}
	return one(finding)
}
