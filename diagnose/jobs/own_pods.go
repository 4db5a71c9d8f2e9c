package jobs

import (
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/diagnose/units"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// gang is the pods of one Job, or of a custom resource such as a PyTorchJob.
type gang struct {
	// job is nil for a custom resource.
	job     *state.Workload
	owner   state.Ref
	running []*state.Pod
	wanted  int
	// runsInBatches is set for a Job that makes progress with only some of its pods running at a time.
	runsInBatches bool
}

// gangOf returns nil for a Job whose pods have only just started, or that has had a success and made no progress since.
func gangOf(facts *diagnose.Facts, owner state.Ref) *gang {
	g := &gang{job: facts.Cluster.Workload(owner), owner: owner}
	severalAtOnce := owner.Is(state.Jobs) && g.job != nil && g.job.Job.Parallelism > 1
	if isCustom := owner.Group != "" && strings.HasSuffix(owner.Kind, "Job"); !severalAtOnce && !isCustom || !facts.Has(state.Pods) {
		return nil
	}
	type key state.Ref
	return diagnose.Memo(facts, key(owner), func() *gang {
		if severalAtOnce && g.job.Job.Succeeded > 0 {
			if g.runsInBatches = makesProgress(facts, g.job); !g.runsInBatches {
				return nil
			}
		}
		for _, pod := range PodsOf(facts, owner) {
			if pod.Phase == corev1.PodSucceeded && !g.runsInBatches {
				return nil
			}
			if pod.Finished() || pod.Terminating {
				continue
			}
			if g.wanted++; pod.Phase == corev1.PodRunning || pod.Node != "" && isWorking(pod) {
				g.running = append(g.running, pod)
			}
		}
		if !g.runsInBatches && !slices.ContainsFunc(g.running, func(pod *state.Pod) bool { return facts.Age(pod.Created) > diagnose.StartTime }) {
			return nil
		}
		return g
	})
}

// heldByOwnPods replaces a finding whose obstacle is the pod's own siblings. Where they wait for each other, none ever ends.
func heldByOwnPods(facts *diagnose.Facts, pod *state.Pod, findings []diagnose.Finding) []diagnose.Finding {
	if len(findings) != 1 || !isStuck(findings[0]) || pod.Phase != corev1.PodPending {
		return findings
	}
	if held := heldByDrivers(facts, pod, findings[0]); held != nil {
		return held
	}
	switch findings[0].Details.(type) {
	case *scheduling.ResourceDetails, *scheduling.PortDetails, *scheduling.AffinityDetails, *volume.HolderDetails:
		if g := gangOf(facts, pod.Owner); g != nil {
			if held := g.holds(facts, pod, findings[0].Details); held != "" {
				return []diagnose.Finding{g.finding(facts, pod, held, findings[0])}
			}
		}
	}
	return findings
}

// holds says what the running pods have that the pod needs, or returns "".
func (g *gang) holds(facts *diagnose.Facts, pod *state.Pod, details diagnose.Details) text.Text {
	isOwn := func(ref *state.Ref) bool {
		return ref != nil && slices.ContainsFunc(g.running, func(sibling *state.Pod) bool { return sibling.Ref() == *ref })
	}
	switch details := details.(type) {
	case *scheduling.PortDetails:
		if isOwn(&details.HeldBy) {
			return text.Sprintf("host port %d", details.Port)
		}
	case *scheduling.AffinityDetails:
		if isOwn(details.Pod) {
			return "the only places that their anti-affinity allows"
		}
	case *volume.HolderDetails:
		if isOwn(details.HeldBy) {
			return text.Sprintf("volume %s", details.Volume)
		}
	case *scheduling.ResourceDetails:
		var total int64
		for _, sibling := range g.running {
			total = state.SumOf(total, sibling.Requests[details.Resource])
		}
		if !details.BiggerThanAnyNode && g.wouldFreeRoom(facts, pod) {
			return text.Plain(units.Amount(details.Resource, total))
		}
	}
	return ""
}

// wouldFreeRoom reports whether some node would take the pod if the running pods left it.
func (g *gang) wouldFreeRoom(facts *diagnose.Facts, pod *state.Pod) bool {
	class := scheduling.ClassOf(facts, pod)
	type key struct {
		class *scheduling.PodClass
		owner state.Ref
	}
	return diagnose.Memo(facts, key{class, g.owner}, func() bool {
		freed := map[string]state.Amounts{}
		for _, sibling := range g.running {
			if freed[sibling.Node] == nil {
				freed[sibling.Node] = state.Amounts{}
			}
			for name, amount := range sibling.Requests {
				freed[sibling.Node][name] = state.SumOf(freed[sibling.Node][name], amount)
			}
		}
		info := scheduling.PodInfoOf(facts, class.Pod)
		for node, shortfalls := range info.ShortfallsOn(info.Filter().Exactly(fit.NoRoom)) {
			if !slices.ContainsFunc(shortfalls, func(short fit.Shortfall) bool { return freed[node.Name][short.Resource] < short.Needed-short.Free }) {
				return true
			}
		}
		return false
	})
}

// finding keeps the obstacle's advice, since adding capacity is the one fix that loses no work.
func (g *gang) finding(facts *diagnose.Facts, pod *state.Pod, held text.Text, obstacle diagnose.Finding) diagnose.Finding {
	details := &Details{Reason: OwnPodsHold, Placed: len(g.running), Wanted: g.wanted, PodCause: obstacle.Cause}
	holding := text.Sprintf("%s runs %d of its %d pods, and those hold what the rest need: %s.", g.owner, details.Placed, details.Wanted, held)
	if g.runsInBatches {
		return diagnose.AsWaiting(obstacle, text.Sprintf("%s has room for %d of its %d pods, and gets through them in turn.",
			g.owner, details.Placed, details.Wanted))
	}
	if g.job != nil {
		details.Run = &Run{Job: g.job.Ref, UID: g.job.UID}
		obstacle.Advice = slices.Concat(obstacle.Advice, []diagnose.Advice{{
			Text:    "Its own pods hold what the rest need. If they work independently, let it run only as many at a time as fit:",
			Command: facts.KubectlOn("patch", g.job.Ref, "-p", `{"spec":{"parallelism":`+strconv.Itoa(details.Placed)+`}}`),
		}})
	}
	// Pods without an index cannot address each other, so the rest are likely to get their turn.
	if g.job != nil && !g.job.Job.Indexed {
		obstacle.Evidence = slices.Concat([]text.Text{holding}, obstacle.Evidence)
		return obstacle
	}
	return diagnose.Finding{
		Cause: Stuck, Subject: facts.WorkloadOf(pod), Key: string(OwnPodsHold) + " " + g.owner.Name, Details: details, Related: obstacle.Related,
		Summary:  holding + " If its pods wait for each other, it never ends.",
		Chain:    []text.Text{text.Sprintf("%s waits for its own pods", g.owner), text.Plain(string(obstacle.Cause))},
		Evidence: slices.Concat([]text.Text{text.Capitalize(obstacle.Summary).In(pod.Namespace)}, obstacle.Evidence),
		Advice: slices.Concat([]diagnose.Advice{{
			Text: "See whether the running pods work, or wait for the others:", Command: facts.KubectlOn("logs", g.running[0].Ref(), "--all-containers", "--tail=50"),
		}}, obstacle.Advice),
	}
}
