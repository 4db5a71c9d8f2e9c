package karpenter

import (
	"cmp"
	"slices"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/nodehealth"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Blocked finds pods that a NodePool is meant for, and says why it launches nothing for them.
func Blocked(facts *diagnose.Facts, u *scheduling.Unschedulable) []diagnose.Finding {
	pools := nodePools(facts, u.PodClass)
	if !u.NeedsNewNode() {
		return nil
	}
	report, needs := reportOn(facts, u), needsOf(facts, u.Info)
	var trials []*poolTrial
	for _, object := range pools {
		if pool := PoolWithClass(facts, object); pool.Match(needs).Count() == 0 {
			trials = append(trials, tryPool(facts, pool, needs, report))
		}
	}
	if failed := launchFailed(facts, u, report, trials); failed != nil {
		return failed
	}
	if len(pools) == 0 {
		return unseenPoolRefuses(facts, u, report)
	}
	// A node that is on its way shows that Karpenter has found a type, whatever Unstick calculates.
	if noteMissingDevice(facts, u, report) || len(trials) == 0 || report.nodeComing && report.refused == nil {
		return nil
	}
	info := withPoolZones(facts, u.Info, pools)
	best, misplaced := furthest(trials, info)
	// Where some pods have a node coming, the scheduler may put their replicas there too, unless a limit has left it too small.
	if limited := best != nil && best.stage == poolAtLimit && best.reported.Fault != 0; report.nodeComing && !limited {
		return nil
	}
	promising := best != nil && (best.stage >= poolAtLimit || best.stage == poolUnknown && report.refused == nil)
	if misplaced != nil && !promising {
		return newNodeMisplaced(facts, u, info, misplaced, report)
	}
	if best.stage == poolCanLaunch || best.stage == poolUnknown {
		return poolShouldLaunch(facts, u, best, report)
	}
	// Unless Karpenter has refused them all, a pool that could not be judged may yet launch a node.
	if report.refused == nil && slices.ContainsFunc(trials, func(t *poolTrial) bool { return t.stage == poolUnknown }) {
		return nil
	}
	if tainted := deviceBehindTaint(facts, u, pools, best); tainted != nil {
		return tainted
	}
	explain := map[poolStage]func(*diagnose.Facts, *scheduling.Unschedulable, *poolTrial) diagnose.Finding{
		poolWithoutTypes: poolAllowsNoType, poolUnreserved: noReservation, poolTooSmall: noTypeFits, poolPortTaken: daemonHoldsPort,
		poolTooFewTypes: tooFewTypes, poolNotOffered: typesNotOffered, poolAtLimit: poolLimitReached, poolNotReady: poolIsNotReady,
	}
	finding := explain[best.stage](facts, u, best)
	finding.Subject = cmp.Or(finding.Subject, best.Ref())
	finding.Evidence = append(finding.Evidence, quoteKarpenter(report.refused))
	return u.ExplainedBy(finding)
}

// furthest returns the pool that gets furthest of those whose node the pod could use, and the first of those whose node it could not.
// One of them may be nil.
func furthest(trials []*poolTrial, info *fit.PodInfo) (best, misplaced *poolTrial) {
	for _, t := range trials {
		switch {
		case len(t.Fitting) > 0 && !t.wouldHelp(info):
			misplaced = cmp.Or(misplaced, t)
		case best == nil || t.stage > best.stage:
			best = t
		}
	}
	return best, misplaced
}

func quoteKarpenter(event *state.Event) text.Text {
	if event == nil {
		return ""
	}
	return diagnose.Quote("Karpenter", event.Message)
}

// poolShouldLaunch keeps the blockers, and adds that a pool matches the pods and has no known reason not to launch.
func poolShouldLaunch(facts *diagnose.Facts, u *scheduling.Unschedulable, t *poolTrial, report podReport) []diagnose.Finding {
	if refused := topologyRefused(facts, u, t, report); refused != nil {
		return refused
	}
	// Karpenter starts over for a pod whose node went to another.
	if report.refused == nil && min(facts.Age(u.Pod.Created), report.sinceNodeTaken(facts)) < diagnose.ScheduleTime {
		return u.Waiting(text.Sprintf("%s waits for Karpenter to launch a node from %s.", u.Workload, t.Ref()))
	}
	could := text.Sprintf("%s is meant for it", t.Ref())
	if t.stage == poolCanLaunch && t.Affordable[0].Type.Name != "" {
		could = text.Sprintf("%s could launch a node for it (%s)", t.Ref(), t.Affordable[0].Type.Name)
	}
	advice := diagnose.Advice{Text: could + ". Check that Karpenter runs, and read its log:", Command: showKarpenter(facts, t.Pool)}
	if t.reported.Fault != 0 {
		advice = diagnose.Advice{
			Text: text.Sprintf("%s, and Karpenter sees no type. It says that also after %s has refused a launch. Look for the refusal:",
				could, cloudOf(t.Pool)),
			Command: showLaunchErrors(facts),
		}
	}
	for i := range u.Blockers {
		// Karpenter has launched that node, and waits for it.
		if u.Blockers[i].Cause == nodehealth.NotJoining {
			continue
		}
		u.Blockers[i].Advice = append([]diagnose.Advice{advice}, u.Blockers[i].Advice...)
		u.Blockers[i].Evidence = append(u.Blockers[i].Evidence, quoteKarpenter(report.refused))
	}
	return nil
}

func cloudOf(pool *nodepool.Pool) string {
	if pool.OnEC2() {
		return "EC2"
	}
	return "the cloud"
}

func showKarpenter(facts *diagnose.Facts, pool *nodepool.Pool) text.Text {
	if pool.AutoMode() {
		return facts.Kubectl("get", "events", "-A", "--field-selector", "source=eks-auto-mode/compute")
	}
	return facts.Kubectl("get", "pods", "-A", "-l", "app.kubernetes.io/name=karpenter")
}

func showLaunchErrors(facts *diagnose.Facts) text.Text {
	return facts.Kubectl("get", "events", "-A", "--field-selector", "involvedObject.kind=NodeClaim,type=Warning")
}
