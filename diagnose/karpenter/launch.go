package karpenter

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/aws"
	"github.com/unstick-bot/unstick/diagnose/azure"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// launchAnswerTime is how long after a nomination EC2's refusal would have come.
const launchAnswerTime = time.Minute

// launchFailures returns EC2's refusals. Karpenter deletes a NodeClaim at once for lack of capacity, and keeps it for other errors.
func launchFailures(facts *diagnose.Facts) diagnose.Events {
	facts.Has(state.Events)
	SeesNodeClaims(facts)
	type key struct{}
	return diagnose.Memo(facts, key{}, func() diagnose.Events { return refusalsIn(facts.Cluster, facts.Now) })
}

func refusalsIn(cluster *state.Cluster, now time.Time) diagnose.Events {
	var refusals diagnose.Events
	for _, event := range cluster.Events {
		// A NodeClaim is in no namespace. An event that gives it one is a tenant's, and not Karpenter's.
		if event.Object == state.NodeClaims.Ref("", event.Object.Name) && event.Reason == "InsufficientCapacityError" {
			refusals = append(refusals, event)
		}
	}
	for _, nodeClaim := range cluster.NodeClaims {
		launched := meta.FindStatusCondition(nodeClaim.Status.Conditions, "Launched")
		if launched != nil && launched.Status != metav1.ConditionTrue && launched.Reason != "AwaitingReconciliation" {
			refusals = append(refusals, &state.Event{
				Object: state.NodeClaims.RefTo(nodeClaim), Reason: launched.Reason, Message: launched.Message,
				First: nodeClaim.CreationTimestamp.Time, Last: now,
			})
		}
	}
	return refusals.NewestFirst()
}

// namesClaim reports whether one of the failures is that of the NodeClaim.
func namesClaim(failures diagnose.Events, name string) bool {
	return slices.ContainsFunc(failures, func(failure *state.Event) bool { return failure.Object.Name == name })
}

// launchFailed finds pods for which Karpenter asked for a node that the cloud refused.
func launchFailed(facts *diagnose.Facts, u *scheduling.Unschedulable, report podReport, trials []*poolTrial) []diagnose.Finding {
	unseen := report.onUnseenPools(facts)
	if len(trials)+len(report.nominations)+len(unseen) == 0 {
		return nil
	}
	var nominated []string
	for _, event := range report.nominations {
		nominated = append(nominated, message.NominatedClaim(event.Message))
	}
	trialOf := func(nodeClaim string) *poolTrial {
		if i := slices.IndexFunc(trials, func(t *poolTrial) bool { return t.Name == nodepool.OfClaimNamed(nodeClaim) }); i >= 0 {
			return trials[i]
		}
		return nil
	}
	failures := launchFailures(facts).Where(func(failure *state.Event) bool {
		t := trialOf(failure.Object.Name)
		if slices.Contains(nominated, failure.Object.Name) {
			return t == nil || t.stage != poolAtLimit
		}
		reportedToo := slices.ContainsFunc(unseen, func(refusal message.PoolRefusal) bool {
			return refusal.Pool == nodepool.OfClaimNamed(failure.Object.Name) && refusal.Fault == message.NoTypeFits
		})
		recent := facts.Age(failure.Last) < autoscaler.LongestBackoff && u.Pod.Created.Sub(failure.Last) < aws.LaunchRound
		shared := t != nil && t.mayShare(autoscaler.EC2Refusal(facts, failure.Message))
		return recent && (reportedToo || shared)
	})
	if len(failures) == 0 || report.hasNewerLaunch(facts, failures) {
		return nodeNeverJoined(facts, u, report)
	}
	newest := failures[0]
	failures = failures.Where(func(failure *state.Event) bool {
		return nodepool.OfClaimNamed(failure.Object.Name) == nodepool.OfClaimNamed(newest.Object.Name) && newest.Last.Sub(failure.Last) < aws.LaunchRound
	})

	launch := aws.RefusedLaunch{By: state.NodePools.Ref("", nodepool.OfClaimNamed(newest.Object.Name)), Inspect: showLaunchErrors(facts)}
	for _, failure := range failures {
		launch.Errors = append(launch.Errors, diagnose.QuoteEvent(failure))
	}
	t := trialOf(newest.Object.Name)
	if t != nil {
		t.describe(&launch, u)
	}
	var finding diagnose.Finding
	cloudName := "EC2"
	switch {
	case azure.Matches(u, nil), t != nil && t.ClassRef().Kind == "AKSNodeClass", message.FromAzure(launch.Errors[0].String()):
		finding, cloudName = azure.LaunchRefused(facts, u, launch.By, nodeClaimFailures(failures)), "Azure"
	case t != nil && !t.OnEC2():
		finding = diagnose.Finding{
			Cause: autoscaler.ScaleUpFailed, Subject: launch.By, Details: &autoscaler.ScaleUpDetails{Group: t.Name},
			Summary:  text.Sprintf("%s cannot launch a node for %s: its cloud refuses.", launch.By, u.Workload),
			Evidence: diagnose.FirstQuotes(launch.Errors),
			Advice: []diagnose.Advice{{Text: "See the cloud's answers in the NodeClaims' conditions and events:",
				Command: facts.Kubectl("describe", "nodeclaims")}},
		}
	default:
		finding = launch.Explain(facts, u)
	}
	// Karpenter goes on to its next choice at once, and that mostly works.
	if finding.Cause == cloudlimit.Stockout && facts.Age(failures.FirstSeen()) < diagnose.ScheduleTime && report.refused == nil {
		return u.Waiting(text.Sprintf("%s waits for Karpenter, which %s has just refused, to try another type or zone.",
			u.Workload, cloudName), launch.Errors[0])
	}
	return u.ExplainedBy(finding)
}

// mayShare reports whether a refusal that the pool got for another pod could be what blocks this one too.
func (t *poolTrial) mayShare(refusal message.EC2Refusal) bool {
	couldAsk := t.stage == poolCanLaunch || t.stage == poolNotOffered && len(t.Affordable) > 0
	if !couldAsk && (t.exhaustive || t.stage == poolAtLimit) {
		return false
	}
	return len(refusal.Types) == 0 || slices.ContainsFunc(refusal.Types, func(name string) bool {
		return !t.exhaustive && !t.knows(name) ||
			slices.ContainsFunc(t.Fitting, func(launch *nodepool.Launch) bool { return launch.Type.Name == name })
	})
}

// hasNewerLaunch reports whether the latest nomination is for a node that EC2 did not refuse.
func (r *podReport) hasNewerLaunch(facts *diagnose.Facts, failures diagnose.Events) bool {
	if len(r.nominations) == 0 || r.refused != nil {
		return false
	}
	latest := r.nominations[0]
	name := message.NominatedClaim(latest.Message)
	if nodeClaim := facts.Cluster.NodeClaims.Named(name); nodeClaim != nil && nodeClaim.Has("Launched") {
		return true
	}
	return !namesClaim(failures, name) && latest.Last.After(failures[0].Last) && facts.Age(latest.First) > launchAnswerTime
}

// describe adds what the pool would have launched.
func (t *poolTrial) describe(launch *aws.RefusedLaunch, u *scheduling.Unschedulable) {
	launch.Types, launch.Zones = t.NamedFamilies(t.needs), t.Allows(corev1.LabelTopologyZone, t.needs)
	if len(t.Fitting) > 0 {
		smallest := t.Fitting[0]
		launch.Types = nil
		for _, fitting := range t.Fitting {
			launch.Types = append(launch.Types, fitting.Type.Name)
		}
		launch.Node = &aws.NewNode{Type: smallest.Type.Name, VCPUs: int64(smallest.Type.VCPUs), Models: modelsOf(t.Pool, smallest, u.Info)}
	}
	if t.Class != nil {
		launch.Role, launch.Profile = t.Class.Spec.Role, t.Class.Spec.InstanceProfile
		for _, subnet := range t.Class.Status.Subnets {
			if slices.Contains(launch.Zones, subnet.Zone) {
				launch.Subnets = append(launch.Subnets, subnet.ID)
			}
		}
	}
}

func nodeClaimFailures(refused diagnose.Events) []autoscaler.Failure {
	var failures []autoscaler.Failure
	for _, event := range refused {
		failures = append(failures, autoscaler.Failure{ScaleUpFailure: message.ParseScaleUpFailure(diagnose.QuoteEvent(event).String()),
			Evidence: diagnose.QuoteEvent(event)})
	}
	return failures
}
