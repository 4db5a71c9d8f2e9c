package karpenter

import (
	"cmp"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/aws"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/nodehealth"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/custom"
)

// registrationTime is how long Karpenter waits for an instance to join, before it replaces the NodeClaim.
const registrationTime = 15 * time.Minute

const unregisteredTaint = "karpenter.sh/unregistered"

// NodeOnItsWay finds pods for which Karpenter has recently asked for a node that is still to come.
func NodeOnItsWay(facts *diagnose.Facts, u *scheduling.Unschedulable) []diagnose.Finding {
	report := reportOn(facts, u)
	if !report.nodeComing {
		return nil
	}
	waited := facts.Age(report.firstAsked(facts))
	if waited > diagnose.NodeStartTime {
		return nil
	}
	evidence := diagnose.QuoteEvent(report.nominations.Latest("Nominated"))
	if evidence == "" {
		evidence = text.Sprintf("The node of NodeClaim %s would take it.", report.claims[0].Name)
	}
	return u.Waiting(text.Sprintf("%s waits for a node that the autoscaler asked for %s ago.", u.Workload, text.Duration(waited)), evidence)
}

// firstAsked returns when Karpenter first asked for a node for the pods. It keeps asking while its nodes are of no use, so the
// first time counts, unless that node went to other pods.
func (r *podReport) firstAsked(facts *diagnose.Facts) time.Time {
	first := r.nominations.Where(func(nomination *state.Event) bool {
		node := r.usedByOthers[nomination]
		return node == nil || !runsWorkloads(facts, node)
	}).FirstSeen()
	if !first.IsZero() || len(r.claims) == 0 {
		return first
	}
	newest := slices.MaxFunc(r.claims, func(a, b *custom.NodeClaim) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) })
	return newest.CreationTimestamp.Time
}

func runsWorkloads(facts *diagnose.Facts, node *corev1.Node) bool {
	facts.Has(state.Pods)
	return slices.ContainsFunc(facts.PodsOn(node.Name), func(pod *state.Pod) bool { return pod.Owner.Kind != state.DaemonSets.Name })
}

// nodeNeverJoined finds pods whose instance runs and has not become a Node. The finding lasts while Karpenter replaces the NodeClaim.
func nodeNeverJoined(facts *diagnose.Facts, u *scheduling.Unschedulable, report podReport) []diagnose.Finding {
	if len(report.nominations)+len(report.claims) == 0 || !SeesNodeClaims(facts) {
		return nil
	}
	abandoned := abandonedLaunch(facts, report)
	abandonedIn := func(pool string) bool { return abandoned != nil && poolOfNomination(abandoned) == pool }
	for _, claim := range report.claims {
		poolName := nodepool.OfClaim(claim)
		if nodepool.HasNotJoined(claim) && (abandonedIn(poolName) || IsOverdue(facts, claim)) {
			finding := NotJoined(facts, " for "+u.Workload.Text(), poolName, claim.CreationTimestamp.Time, claim)
			if abandonedIn(poolName) {
				finding.Evidence = []text.Text{text.Sprintf("NodeClaim %s before it was removed, and had not joined either.",
					message.NominatedClaim(abandoned.Message))}
				noteEarlyTerminations(facts, u, report, &finding)
			}
			return u.ExplainedBy(finding)
		}
		if node := facts.Cluster.Nodes.Named(claim.Status.NodeName); node != nil {
			if stuck := nodehealth.NeverStarted(facts, node); stuck != nil {
				return u.ExplainedBy(stuck...)
			}
		}
	}
	// Between one NodeClaim and the launch of the next.
	launched := slices.ContainsFunc(report.claims, func(claim *custom.NodeClaim) bool { return claim.Has("Launched") })
	if abandoned != nil && !launched && facts.Age(abandoned.Last) < 2*renominateTime {
		finding := NotJoined(facts, " for "+u.Workload.Text(), poolOfNomination(abandoned), abandoned.First, nil)
		noteEarlyTerminations(facts, u, report, &finding)
		return u.ExplainedBy(finding)
	}
	return nil
}

func poolOfNomination(nomination *state.Event) string {
	return nodepool.OfClaimNamed(message.NominatedClaim(nomination.Message))
}

// abandonedLaunch returns the nomination for the last NodeClaim that was removed without its instance having joined, once that has
// gone on for long: with one NodeClaim that timed out, or with a series of instances that were terminated. Otherwise it returns nil.
func abandonedLaunch(facts *diagnose.Facts, report podReport) *state.Event {
	var last *state.Event
	since := facts.Now
	for _, nomination := range report.nominations {
		name := message.NominatedClaim(nomination.Message)
		claim := facts.Cluster.NodeClaims.Named(name)
		joined := message.NominatedNode(nomination.Message) != "" || claim != nil && claim.Has("Registered")
		refused := namesClaim(launchFailures(facts), name)
		if name == "" || joined || since.Sub(nomination.Last) > registrationTime+renominateTime {
			return nil
		}
		if nomination.First.Before(since) {
			since = nomination.First
		}
		if kept := claim != nil && claim.DeletionTimestamp == nil; kept || refused {
			continue
		}
		last = cmp.Or(last, nomination)
		// Karpenter repeats a nomination for as long as it waits, unless rate limiting drops the event.
		timedOut := slices.ContainsFunc(report.claims, func(next *custom.NodeClaim) bool {
			return (next.CreationTimestamp.Sub(last.First) - registrationTime).Abs() < renominateTime
		})
		if timedOut || last.Last.Sub(nomination.First) >= aws.LaunchRound {
			return last
		}
	}
	return nil
}

// noteEarlyTerminations rewords the finding where NodeClaims follow each other faster than Karpenter's timeout.
// The cloud is then ending the instances, and their access to the cluster is not in question.
func noteEarlyTerminations(facts *diagnose.Facts, u *scheduling.Unschedulable, report podReport, finding *diagnose.Finding) {
	const minClaims = 3
	var claims []string
	first, last := facts.Now, time.Time{}
	for _, nomination := range report.nominations {
		name := message.NominatedClaim(nomination.Message)
		refused := namesClaim(launchFailures(facts), name)
		if nodepool.OfClaimNamed(name) != finding.Subject.Name || nomination.Object != u.Pod.Ref() || refused {
			continue
		}
		claims = append(claims, name)
		first, last = slices.MinFunc([]time.Time{first, nomination.First}, time.Time.Compare), cmp.Or(last, nomination.First)
	}
	count := len(diagnose.Distinct(claims))
	if count < minClaims || last.Sub(first)/time.Duration(count-1) > registrationTime/2 {
		return
	}
	finding.Summary = text.Sprintf("%s has launched %d instances for %s in %s. Each was gone within about %s, and none has joined the cluster.",
		finding.Subject, count, u.Workload, text.Duration(facts.Age(first)), text.Duration(last.Sub(first)/time.Duration(count-1)))
	finding.Advice[0].Text = "The cloud ends them before they can join. Find one, and read why it was terminated:"
	if pool := facts.Cluster.NodePools.Named(finding.Subject.Name); pool != nil && PoolWithClass(facts, pool).OnEC2() {
		finding.Advice = []diagnose.Advice{{
			Text: "EC2 ends them before they can join, most often because the KMS key of an encrypted volume may not be used. Read its reason:",
			Command: aws.Command(facts, "ec2", "describe-instances", "--filters", "Name=tag:"+nodepool.PoolLabel+",Values="+pool.Name,
				"Name=instance-state-name,Values=terminated", "--query", "Reservations[].Instances[].[InstanceId,StateReason.Message]", "--output", "text"),
		}}
	}
}

// NotJoined takes a nil claim for one that has been removed. purpose reads like " for Deployment shop/web", or is empty.
func NotJoined(facts *diagnose.Facts, purpose text.Text, pool string, launched time.Time, claim *custom.NodeClaim) diagnose.Finding {
	role, as := nodeRoleOf(facts, facts.Cluster.NodePools.Named(pool)), ""
	if role != "" {
		as = " with role " + role
	}
	details := &autoscaler.ScaleUpDetails{Group: pool, Role: role}
	find := facts.Kubectl("describe", "nodeclaims", "-l", nodepool.PoolLabel+"="+pool)
	if claim != nil {
		details.MachineType, find = claim.Labels[corev1.LabelInstanceTypeStable], facts.KubectlOn("describe", state.NodeClaims.RefTo(claim))
	}
	finding := diagnose.Finding{
		Cause: nodehealth.NotJoining, Subject: state.NodePools.Ref("", pool), Key: nodehealth.JoinKey, Details: details,
		Summary: text.Sprintf("NodePool %s launched an instance%s%s %s ago, and it has not joined the cluster.",
			pool, as, purpose, text.Duration(facts.Age(launched))),
		Advice: []diagnose.Advice{{
			Text: text.Sprintf("Check that %s has access to the cluster, and that the subnet and security groups reach the API server. "+
				"Find the instance:", roleTitle(role)),
			Command: find,
		}},
	}
	if claim != nil && claim.ReasonOf("Registered") == "UnregisteredTaintNotFound" {
		finding.Summary = text.Sprintf("NodePool %s launched an instance%s, and Karpenter refuses its node: it joined without the taint %s.",
			pool, purpose, unregisteredTaint)
		finding.Advice[0].Text = text.Sprintf("In the node class's user data, start the kubelet with --register-with-taints=%s:NoExecute. "+
			"See the class that the NodeClaim names:", unregisteredTaint)
	}
	return finding
}

// podENI is the network interface of a pod that has security groups of its own.
const podENI corev1.ResourceName = "vpc.amazonaws.com/pod-eni"

// noteMissingDevice reports whether the node launched for the pods has joined without a device that they need, and says so in the
// blockers. Karpenter goes on expecting the device, and so launches no other node.
func noteMissingDevice(facts *diagnose.Facts, u *scheduling.Unschedulable, report podReport) bool {
	for _, claim := range report.claims {
		node := facts.Cluster.Nodes.Named(claim.Status.NodeName)
		if node == nil || !state.IsReady(node) || facts.Age(report.firstAsked(facts)) <= diagnose.NodeStartTime {
			continue
		}
		for _, device := range slices.Sorted(maps.Keys(u.Info.Requests)) {
			if !fit.IsDevice(device) || u.Info.Requests[device] == 0 || scheduling.Allocatable(node, device) > 0 {
				continue
			}
			machine := cmp.Or(scheduling.MachineTypeOf(node), claim.Labels[corev1.LabelInstanceTypeStable], "a node")
			check := "Check that its device plugin runs on that node, and tolerates the node's taints:"
			if device == podENI {
				check = "Check that aws-node has ENABLE_POD_ENI set there, and that the cluster's VPC resource controller supports the type:"
			}
			advice := []diagnose.Advice{
				diagnose.NodePodsAdvice(facts, node.Name, text.Sprintf("Karpenter launched %s for it, which has not offered %s in %s, "+
					"and launches no other while it waits. %s", machine, device, text.Duration(facts.Age(node.CreationTimestamp.Time)), check)),
				{
					Text: text.Sprintf("If the type cannot offer it, exclude the type in NodePool %s, and then delete NodeClaim %s, which drains "+
						"its node. See it first:", nodepool.OfClaim(claim), claim.Name),
					Command: facts.KubectlOn("describe", state.NodeClaims.RefTo(claim)),
				},
			}
			for i := range u.Blockers {
				u.Blockers[i].Advice = slices.Concat(advice, u.Blockers[i].Advice)
			}
			return true
		}
	}
	return false
}
