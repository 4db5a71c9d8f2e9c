package scheduling

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/drain"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/nodehealth"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// NodeCheck runs the scheduler's filters, and then asks whether a node will be added.
type NodeCheck struct {
	// Refine let a provider reword a blocker that it knows more about.
	Refine []func(facts *diagnose.Facts, u *Unschedulable, blocker *diagnose.Finding)
	// Capacity ask whether a node will come for pods that fit none, and if not, why. The first with an answer replaces the blockers.
	Capacity []diagnose.Rule[*Unschedulable]
	Claims   ClaimFilters
	// NodesUnseen is used instead where the nodes cannot all be read.
	NodesUnseen diagnose.Rule[*PodClass]
}

// Explain finds pods that fit no node, and says what blocks them on the nodes that were intended for them.
func (c NodeCheck) Explain(facts *diagnose.Facts, class *PodClass) []diagnose.Finding {
	if len(class.Pod.Suspect.Spec.SchedulingGates) > 0 {
		return nil
	}
	if !facts.Has(state.Nodes) && !schedulerReportsNoNodes(facts, class) {
		return c.NodesUnseen(facts, class)
	}
	u := &Unschedulable{PodClass: class, Info: podInfoIn(facts, facts.Model(), class.Pod), facts: facts}
	u.Nodes = u.Info.Filter()
	u.excluded = excludedControlPlane(facts, u)
	u.Blockers = findBlockers(facts, u, c.Claims)
	if len(u.Blockers) == 0 {
		return nil
	}
	for i := range u.Blockers {
		for _, refine := range c.Refine {
			refine(facts, u, &u.Blockers[i])
		}
	}
	if contradictedBySchedulerOnUnsavedNodes(facts, u) {
		return c.NodesUnseen(facts, class)
	}
	for i := range u.Blockers {
		blocker := &u.Blockers[i]
		blocker.Evidence = append(blocker.Evidence, u.tally(), u.controlPlaneEvidence(), diagnose.Quote("Scheduler", schedulerMessage(facts, class)))
	}
	capacity := c.Capacity
	if u.lacksDevices {
		capacity = c.Claims.Capacity
	} else if offering, _ := c.Claims.Offered.narrow(facts, u, u.Nodes); len(offering) > 0 {
		u.Nodes = offering
	}
	if explained := diagnose.FirstAnswer(capacity, facts, u); explained != nil {
		return explained
	}
	return u.Blockers
}

// schedulerReportsNoNodes explains saved files without a Node: a cluster that scales from zero has none to save.
func schedulerReportsNoNodes(facts *diagnose.Facts, class *PodClass) bool {
	_, none := schedulerReasons(facts, class).Find(message.NoNodes)
	return none
}

// podInfoIn prepares a pod for the model, asking for the kinds that its placement depends on, bound pods aside.
func podInfoIn(facts *diagnose.Facts, model *fit.Model, pod *state.Pod) *fit.PodInfo {
	info := model.PodInfo(pod.Suspect)
	if len(pod.PVCs) > 0 {
		facts.Has(state.PVCs, state.PVs)
	}
	if len(info.Bound) < len(pod.PVCs) {
		facts.Has(state.StorageClasses)
	}
	if info.ReadsNamespaces {
		facts.Has(state.Namespaces)
	}
	return info
}

// requireBoundPods asks for what decides whether a node that suits the pod has room for it now.
func requireBoundPods(facts *diagnose.Facts, pod *state.Pod) {
	facts.Has(state.Pods)
	if len(pod.PVCs) > 0 {
		facts.Has(state.CSINodes, state.VolumeAttachments)
	}
}

// findBlockers narrows the nodes to those intended for the pod, one permanent property at a time.
// A step that would leave none is a blocker. Among those left, the one that comes closest decides.
//
// So a pod that needs a GPU, where the GPU node is tainted and full, has two blockers,
// and the small nodes without a GPU play no part.
func findBlockers(facts *diagnose.Facts, u *Unschedulable, claims ClaimFilters) []diagnose.Finding {
	if len(u.Nodes) == 0 {
		return []diagnose.Finding{noNodes(facts, u)}
	}
	candidates := u.Nodes.Except(u.excluded)
	intended := candidates.Without(fit.Selector)
	if len(intended) == 0 {
		blockers := []diagnose.Finding{selectorUnmatched(facts, u, candidates)}
		if len(u.Nodes.Without(fit.VolumeZone)) == 0 {
			blockers = append(blockers, volumeOutOfReach(facts, u, u.Nodes))
		}
		return blockers
	}

	intended, blockers := claims.Offered.narrow(facts, u, intended)
	if len(blockers) > 0 {
		return blockers
	}
	steps := []struct {
		obstacle fit.Obstacles
		explain  func(*diagnose.Facts, *Unschedulable, fit.FilterResults) diagnose.Finding
	}{
		{fit.LacksDevice, biggerThanAnyNode},
		{fit.Taint, untoleratedTaint},
		{fit.VolumeZone, volumeOutOfReach},
		{fit.NoVolume, noVolumeForNode},
		{fit.TooSmall, biggerThanAnyNode},
	}
	for _, step := range steps {
		if left := intended.Without(step.obstacle); len(left) > 0 {
			intended = left
			continue
		}
		blockers = append(blockers, step.explain(facts, u, intended))
		// A toleration, where one is in order, would make these nodes usable, so the search goes on. After any other step it ends.
		if intended = u.tolerable(intended); step.obstacle != fit.Taint || len(intended) == 0 {
			return blockers
		}
	}
	requireBoundPods(facts, u.Pod)
	intended, inUse := claims.Free.narrow(facts, u, intended)
	if len(inUse) > 0 {
		return append(blockers, inUse...)
	}
	return append(blockers, transientBlockers(facts, u, intended)...)
}

// preferring returns the better nodes, or all if there are none.
func preferring(better, all fit.FilterResults) fit.FilterResults {
	if len(better) > 0 {
		return better
	}
	return all
}

// transientObstacle is a temporary obstacle on a node that suits the pod.
type transientObstacle struct {
	obstacle fit.Obstacles
	// explain gets the nodes that come closest, the closest first.
	explain func(*diagnose.Facts, *Unschedulable, fit.FilterResults) diagnose.Finding
}

// transientObstacles are ordered with the most abnormal first, which breaks a tie between nodes.
// If three replicas with anti-affinity have three nodes and one is full, the cause is the full node and not the anti-affinity.
func transientObstacles() []transientObstacle {
	return []transientObstacle{
		{fit.Cordoned, cordoned},
		{fit.NotReady, func(facts *diagnose.Facts, _ *Unschedulable, nodes fit.FilterResults) diagnose.Finding {
			return nodehealth.ExplainUnready(facts, nodes.First())
		}},
		{fit.Pressure, underPressure},
		{fit.AttachLimit, attachLimit},
		{fit.NoRoom, noRoom},
		{fit.HostPort, hostPortTaken},
		{fit.Affinity, affinityUnmet},
		{fit.AntiAffinity, antiAffinityViolated},
		{fit.Spread, skewed},
		{fit.PVCInUse, pvcInUse},
	}
}

func transientBlockers(facts *diagnose.Facts, u *Unschedulable, intended fit.FilterResults) []diagnose.Finding {
	transient := transientObstacles()
	rank := func(class fit.EquivalenceClass) int {
		return slices.IndexFunc(transient, func(p transientObstacle) bool { return class.Obstacles.Has(p.obstacle) })
	}
	// Skip nodes that are being drained, unless there are no others: no pod will be placed there.
	stalled := intended.Except(intended.Without(fit.Cordoned)).Having(drain.Stalled(facts))
	intended = preferring(intended.WithoutDraining().Except(stalled), intended)
	obstacles := slices.MinFunc(intended, func(a, b fit.EquivalenceClass) int {
		return cmp.Or(a.Obstacles.Count()-b.Obstacles.Count(), rank(a)-rank(b))
	}).Obstacles
	alike := intended.Exactly(obstacles)

	// A dead node is often cordoned too, and the pressure that it last reported is out of date.
	if obstacles.Has(fit.NotReady) {
		obstacles &^= fit.Cordoned | fit.Pressure
	}
	var blockers []diagnose.Finding
	for _, p := range transient {
		if obstacles.Has(p.obstacle) {
			blockers = append(blockers, p.explain(facts, u, alike))
		}
	}
	return blockers
}

// obstacleWords complete "3 nodes …", in the order in which a node is counted.
var obstacleWords = []struct {
	obstacles fit.Obstacles
	words     string
}{
	{fit.Selector, "not selected by the pod"},
	{fit.Taint, "tainted"},
	{fit.VolumeZone | fit.NoVolume, "out of reach of its volume"},
	{fit.TooSmall, "too small"},
	{fit.NotReady, "not ready"},
	{fit.Cordoned, "cordoned"},
	{fit.Pressure, "under pressure"},
	{fit.AttachLimit, "out of volume slots"},
	{fit.NoRoom, "too full"},
	{fit.HostPort, "with its host port taken"},
	{fit.Affinity, "ruled out by pod affinity"},
	{fit.AntiAffinity, "ruled out by anti-affinity"},
	{fit.Spread, "ruled out by topology spread"},
}

// tally counts the nodes by obstacle, or returns "" if there are too few for that to add anything.
func (u *Unschedulable) tally() text.Text {
	var parts []string
	uncounted := u.Nodes
	for _, entry := range obstacleWords {
		rest := uncounted.Without(entry.obstacles)
		if n := uncounted.Size() - rest.Size(); n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, entry.words))
		}
		uncounted = rest
	}
	if len(parts) < 2 {
		return ""
	}
	return text.Sprintf("Of %d nodes: %s.", u.Nodes.Size(), strings.Join(parts, ", "))
}

// DependsOnBoundPods reports whether the scheduler says that one of the pods is kept off a node by the pods there.
func DependsOnBoundPods(cluster *state.Cluster) bool {
	for _, pod := range cluster.Pods {
		if pod.Suspect != nil && pod.Node == "" && message.SoughtVictims(state.PodCondition(pod.Suspect, corev1.PodScheduled).Message) {
			return true
		}
	}
	return false
}
