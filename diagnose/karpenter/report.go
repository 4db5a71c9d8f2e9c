package karpenter

import (
	"math"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/aws"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/custom"
)

// Karpenter repeats a pod's nomination only every two minutes and its refusal every five, even if they have changed.
// So the newest event can be out of date, and the NodeClaims decide whether a node is coming.
const (
	// renominateTime and refuseAgainTime are those periods, with a round of scheduling to spare.
	renominateTime  = 150 * time.Second
	refuseAgainTime = 330 * time.Second
	// roundTime is how far apart the events of one round of scheduling may be.
	roundTime = 2 * time.Second
)

// podReport is what Karpenter has reported on the pods of one pod class.
type podReport struct {
	nominations diagnose.Events
	// nodeComing is set where Karpenter counts on a node that is not up yet for some of the pods.
	nodeComing bool
	// claims are the NodeClaims of those nodes, as far as they are seen.
	claims []*custom.NodeClaim
	// usedByOthers holds the nodes that came up for a nomination, and do not take the pods.
	usedByOthers map[*state.Event]*corev1.Node
	// refused is the newest FailedScheduling event that still stands, or nil.
	refused *state.Event
	// refusals are that event's reasons for rejecting each pool's instance types.
	refusals []message.PoolRefusal
}

func reportOn(facts *diagnose.Facts, u *scheduling.Unschedulable) podReport {
	class := u.PodClass
	events := scheduling.EventsOf(facts, class).Where(scheduling.FromKarpenter).WithReason("Nominated", "FailedScheduling")
	report := podReport{nominations: events.WithReason("Nominated"), usedByOthers: map[*state.Event]*corev1.Node{}}
	latestEvent := map[state.Ref]*state.Event{}
	for _, event := range events {
		if last := latestEvent[event.Object]; last == nil || event.Last.Equal(last.Last) && event.Reason == "Nominated" {
			latestEvent[event.Object] = event
		}
	}
	var newestRequest time.Time
	for _, nomination := range report.nominations {
		if node := startedNodeOf(facts, nomination); node != nil {
			report.usedByOthers[nomination] = node
		}
		if latestEvent[nomination.Object] == nomination && report.trackNomination(facts, nomination, class.Pod) {
			report.nodeComing = true
			if nomination.First.After(newestRequest) {
				newestRequest = nomination.First
			}
		}
	}
	refused := events.Where(func(event *state.Event) bool { return latestEvent[event.Object] == event }).Latest("FailedScheduling")
	if !report.nodeComing {
		// Refusals are not rate limited, so a pod with no event at all has been assigned to a NodeClaim.
		var after time.Time
		if refused != nil && len(latestEvent) == class.Size() {
			after = refused.Last
		}
		for _, claim := range claimsWithoutNomination(facts, u, after) {
			report.nodeComing, report.claims = true, append(report.claims, claim)
			if claim.CreationTimestamp.After(newestRequest) {
				newestRequest = claim.CreationTimestamp.Time
			}
		}
	}
	if refused == nil {
		return report
	}
	// Nominations are rate limited, so a replica that was refused earlier may be assigned to a new node without an event.
	if superseded := newestRequest.Sub(refused.Last) > roundTime; !superseded || report.tooSmallFor(class) {
		report.refused, report.refusals = refused, message.ParsePoolRefusals(refused.Message)
	}
	return report
}

// trackNomination reports whether a node is still to come for the nomination, and notes its NodeClaim.
func (r *podReport) trackNomination(facts *diagnose.Facts, nomination *state.Event, pod *state.Pod) bool {
	name, age := message.NominatedClaim(nomination.Message), facts.Age(nomination.Last)
	if name == "" || !SeesNodeClaims(facts) {
		return r.usedByOthers[nomination] == nil && age < diagnose.NodeStartTime
	}
	claim := facts.Cluster.NodeClaims.Named(name)
	if claim != nil && claim.DeletionTimestamp == nil && r.usedByOthers[nomination] == nil {
		r.claims = diagnose.Distinct(append(r.claims, claim))
		return true
	}
	if age < renominateTime {
		successors := facts.Cluster.NodeClaims.Where(func(next *custom.NodeClaim) bool {
			later := nodepool.OfClaimNamed(next.Name) == nodepool.OfClaimNamed(name) && !next.CreationTimestamp.Time.Before(nomination.Last)
			return later && next.DeletionTimestamp == nil && !next.Has("Initialized") && podCapacity(next, pod) > 0
		})
		if len(successors) > 0 {
			r.claims = diagnose.Distinct(append(r.claims, successors...))
			return true
		}
	}
	// Karpenter may not yet have replaced a NodeClaim that has just been removed.
	return r.usedByOthers[nomination] == nil && age < renominateTime
}

// claimsWithoutNomination returns the launched NodeClaims whose node would take the pods. Karpenter writes only about ten nominations in
// a round, so many pods get none. For pods that it has refused, only a NodeClaim counts that is newer and not known to be another's.
func claimsWithoutNomination(facts *diagnose.Facts, u *scheduling.Unschedulable, refused time.Time) []*custom.NodeClaim {
	if len(nodePools(facts, u.PodClass)) == 0 || !SeesNodeClaims(facts) {
		return nil
	}
	type key struct{}
	starting := diagnose.Memo(facts, key{}, func() []*custom.NodeClaim {
		return facts.Cluster.NodeClaims.Where(func(claim *custom.NodeClaim) bool {
			return claim.DeletionTimestamp == nil && claim.Has("Launched") && !claim.Has("Initialized") && len(claim.Status.Allocatable) > 0
		})
	})
	var claims []*custom.NodeClaim
	for _, claim := range starting {
		pool := facts.Cluster.NodePools.Named(claim.Labels[nodepool.PoolLabel])
		forOthers := !refused.IsZero() && (!claim.CreationTimestamp.After(refused) || nominatedClaims(facts)[claim.Name])
		if pool == nil || forOthers {
			continue
		}
		joined := facts.Cluster.Nodes.Named(claim.Status.NodeName)
		if full := joined != nil && u.Info.Obstacles(joined)&(fit.NoRoom|fit.TooSmall) == fit.NoRoom; full {
			continue
		}
		node := &corev1.Node{Spec: corev1.NodeSpec{Taints: pool.Spec.Template.Spec.Taints}}
		node.Labels, node.Status.Allocatable = claim.Labels, corev1.ResourceList(claim.Status.Allocatable)
		var zones []string
		if zone := state.ZoneOf(node); zone != "" {
			zones = []string{zone}
		}
		if u.Info.Obstacles(aws.InEachZone(node, zones)[0]) == 0 {
			claims = append(claims, claim)
		}
	}
	return claims
}

// nominatedClaims holds the names of the NodeClaims that any pod was nominated for.
func nominatedClaims(facts *diagnose.Facts) map[string]bool {
	type key struct{}
	return diagnose.Memo(facts, key{}, func() map[string]bool {
		names := map[string]bool{}
		for _, event := range facts.Cluster.Events {
			if event.Reason == "Nominated" {
				names[message.NominatedClaim(event.Message)] = true
			}
		}
		return names
	})
}

// SeesNodeClaims asks for the NodeClaims, unless they cannot be had. The events say enough for that to be no gap.
func SeesNodeClaims(facts *diagnose.Facts) bool {
	return facts.HasIfReadable(state.NodeClaims)
}

// startedNodeOf returns the nomination's node if that has finished starting, or nil.
func startedNodeOf(facts *diagnose.Facts, nomination *state.Event) *corev1.Node {
	name, nodes := message.NominatedClaim(nomination.Message), facts.Cluster.Nodes
	if name != "" && SeesNodeClaims(facts) {
		if claim := facts.Cluster.NodeClaims.Named(name); claim != nil && claim.Has("Initialized") {
			return nodes.Named(claim.Status.NodeName)
		}
		return nil
	}
	initialized := func(node *corev1.Node) bool { return node.Labels[nodepool.InitializedLabel] == "true" }
	if node := nodes.Named(message.NominatedNode(nomination.Message)); node != nil {
		if initialized(node) || node.Labels[nodepool.PoolLabel] == "" && state.IsReady(node) {
			return node
		}
		return nil
	}
	// A pool counts its NodeClaims as nodes. If it counts no more than are up, the newest of those is the one.
	pool := facts.Cluster.NodePools.Named(nodepool.OfClaimNamed(name))
	if pool == nil {
		return nil
	}
	up := nodes.Where(func(node *corev1.Node) bool { return node.Labels[nodepool.PoolLabel] == pool.Name && initialized(node) })
	counted, counts := pool.Status.Resources[nodepool.NodeCount]
	if !counts || len(up) == 0 || counted.Value() > int64(len(up)) {
		return nil
	}
	newest := slices.MaxFunc(up, func(a, b *corev1.Node) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) })
	if newest.CreationTimestamp.Time.Before(nomination.First) {
		return nil
	}
	return newest
}

// podCapacity is the most such pods that the NodeClaim's node could hold. Before the launch, nothing bounds it.
func podCapacity(claim *custom.NodeClaim, pod *state.Pod) int64 {
	held := int64(math.MaxInt32)
	for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
		if offered, known := claim.Status.Allocatable[name]; known && pod.Requests[name] > 0 {
			held = min(held, state.AmountOf(name, offered)/pod.Requests[name])
		}
	}
	return held
}

// tooSmallFor reports whether the nodes on their way are known not to hold all of the pods.
func (r *podReport) tooSmallFor(class *scheduling.PodClass) bool {
	var held int64
	for _, claim := range r.claims {
		held += podCapacity(claim, class.Pod)
	}
	return len(r.claims) > 0 && held < int64(class.Size())
}

// sinceNodeTaken returns how long ago the last node came up that went to other pods. If none has, that is forever.
func (r *podReport) sinceNodeTaken(facts *diagnose.Facts) time.Duration {
	since := time.Duration(math.MaxInt64)
	for _, node := range r.usedByOthers {
		since = min(since, facts.Age(node.CreationTimestamp.Time))
	}
	return since
}

func (r *podReport) refusalOf(pool string) message.PoolRefusal {
	for _, name := range []string{pool, ""} {
		if i := slices.IndexFunc(r.refusals, func(refusal message.PoolRefusal) bool { return refusal.Pool == name }); i >= 0 {
			return r.refusals[i]
		}
	}
	return message.PoolRefusal{}
}

// onUnseenPools returns Karpenter's reasons for rejecting the pools' types, if the pools were not saved or cannot be read.
func (r *podReport) onUnseenPools(facts *diagnose.Facts) []message.PoolRefusal {
	if facts.Cluster.Coverage(state.NodePools).Completeness != state.Unreadable {
		return nil
	}
	return r.refusals
}
