package lifecycle

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/aws"
	"github.com/unstick-bot/unstick/diagnose/drain"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Wait is an instance that lifecycle hooks hold, and what can be seen of it.
type Wait struct {
	Group    cloud.AWSGroup
	Instance cloud.AWSInstance
	Leaving  bool
	// Hooks are all those that fire at this transition, since AWS does not say which are still open.
	Hooks []Timer
	// Began is the start of the scaling activity, which is a little before the wait's. It is zero if unknown.
	Began time.Time

	Presence aws.NodePresence
	Node     *corev1.Node
	// Pods are the workloads on the node of an instance that is leaving.
	Pods      []*state.Pod
	PodsKnown bool
	// Gaps is what could not be seen of the node and its pods.
	Gaps []diagnose.Gap
}

// Timer is a hook and when it stops waiting for one instance.
type Timer struct {
	cloud.AWSHook
	Allowed bool
	// TimesOut is the earliest moment, since other programs' heartbeats cannot be seen. It is zero if unknown.
	TimesOut time.Time
}

// ownedHooks are prefixes of the names that AWS's own services give their hooks.
var ownedHooks = []struct{ prefix, owner string }{
	{"Launch-LC-Hook", "EKS"},
	{"Terminate-LC-Hook", "EKS"},
	{"CodeDeploy-managed-", "CodeDeploy"},
	{"ecs-managed-", "ECS"},
}

// Owner names the service that made the hook and answers it, or returns "".
func (h Timer) Owner() string {
	for _, owned := range ownedHooks {
		if strings.HasPrefix(h.Name, owned.prefix) {
			return owned.owner
		}
	}
	return ""
}

// HalfSpent reports whether no more than half of the timeout is left.
func (h Timer) HalfSpent(now time.Time) bool { return h.TimesOut.Sub(now) <= h.Timeout/2 }

// Ref names the instance.
func (w *Wait) Ref() state.Ref { return state.Ref{Kind: state.InstanceKind, Name: w.Instance.ID} }

// Waits returns the group's waiting instances, by id. For a group with none it asks nothing.
func Waits(facts *diagnose.Facts, group cloud.AWSGroup) []*Wait {
	var waits []*Wait
	for _, instance := range group.Instances {
		if instance.State.Waiting() {
			waits = append(waits, waitOf(facts, group, instance))
		}
	}
	slices.SortFunc(waits, func(a, b *Wait) int { return cmp.Compare(a.Instance.ID, b.Instance.ID) })
	return waits
}

func waitOf(facts *diagnose.Facts, group cloud.AWSGroup, instance cloud.AWSInstance) *Wait {
	wait := &Wait{Group: group, Instance: instance, Leaving: instance.State.Leaving()}
	underWay := latestActivity(facts, group.Name, func(activity cloud.AWSActivity) bool {
		// An instance that returns to the warm pool waits for the terminate hooks in a Pending state.
		inStep := activity.Leaving() == wait.Leaving || instance.State.Warm()
		return activity.End.IsZero() && inStep && activity.InstanceID() == instance.ID
	})
	wait.Began, wait.Leaving = underWay.Start, wait.Leaving || underWay.Leaving()
	for _, hook := range hooksAt(facts, group.Name, wait.Leaving) {
		timer := Timer{AWSHook: hook, Allowed: facts.AllowedHooks.Allows(group.Name, hook.Name)}
		if !wait.Began.IsZero() {
			timer.TimesOut = timeoutOf(facts, diagnose.Hold{Instance: instance.ID, Hook: hook.Name}, hook, wait.Began)
		}
		wait.Hooks = append(wait.Hooks, timer)
	}
	wait.Gaps = facts.GapsDuring(func() {
		wait.Node, wait.Presence = aws.NodeOfInstance(facts, group, instance.ID)
		if wait.Leaving && wait.Node != nil {
			wait.PodsKnown, wait.Pods = facts.Has(state.Pods), drain.EvictablePods(facts, wait.Node.Name)
		}
	})
	return wait
}

// timeoutOf returns when a hold ends, given Unstick's own heartbeats and no others.
func timeoutOf(facts *diagnose.Facts, hold diagnose.Hold, hook cloud.AWSHook, began time.Time) time.Time {
	renewedAfter := max(0, facts.Heartbeats[hold].Sub(began))
	return began.Add(min(renewedAfter+hook.Timeout, hook.LongestWait()))
}

func hooksAt(facts *diagnose.Facts, group string, leaving bool) []cloud.AWSHook {
	id, _ := aws.Cluster(facts)
	hooks, _ := diagnose.Ask(facts, cloud.AskAWSHooks{EKSClusterID: id, Group: group})
	return slices.DeleteFunc(slices.Clone(hooks), func(hook cloud.AWSHook) bool { return (hook.Transition == cloud.AWSTerminating) != leaving })
}

// readySince is no earlier than the wait, since an instance from a warm pool may have joined long before.
func (w *Wait) readySince() time.Time {
	ready := cmp.Or(state.ReadyCondition(w.Node).LastTransitionTime.Time, w.Node.CreationTimestamp.Time)
	if ready.Before(w.Began) {
		return w.Began
	}
	return ready
}

// since is when the wait began or, where the activities do not say, a later moment at which the node shows it under way.
func (w *Wait) since() time.Time {
	switch {
	case !w.Began.IsZero() || w.Node == nil:
		return w.Began
	case w.Leaving:
		return drain.CordonedAt(w.Node)
	case w.Group.HasWarmPool:
		return state.ReadyCondition(w.Node).LastTransitionTime.Time
	}
	return w.Node.CreationTimestamp.Time
}

const (
	// maxReadyWait is how long an allowlisted hook may hold a Ready node.
	maxReadyWait = time.Minute
	// These replace half the timeout where the hooks cannot be seen.
	maxLaunchWait    = 5 * time.Minute
	maxTerminateWait = 30 * time.Minute
)

// overdue reports whether the wait needs someone to act. Heartbeats extend the timeout, but the instance still counts as stuck.
func (w *Wait) overdue(now time.Time) bool {
	allowed := slices.ContainsFunc(w.Hooks, func(hook Timer) bool { return hook.Allowed })
	if allowed && w.Instance.State == cloud.AWSPendingWait && w.Presence == aws.NodeReady && now.Sub(w.readySince()) >= maxReadyWait {
		return true
	}
	if w.since().IsZero() {
		return false
	}
	waited := now.Sub(w.since())
	if len(w.Hooks) == 0 {
		return waited >= maxTerminateWait || !w.Leaving && waited >= maxLaunchWait
	}
	// A hook that is past its timeout beside one that is not has most likely been answered.
	open := slices.DeleteFunc(slices.Clone(w.Hooks), func(hook Timer) bool { return waited > hook.Timeout && !hook.Allowed })
	return len(open) == 0 || slices.ContainsFunc(open, func(hook Timer) bool { return waited >= hook.Timeout/2 })
}

// decidingHook returns the hook whose timeout ends the wait if nobody answers: the first to abandon, or else the last to continue.
// It is nil if no timeout is known to lie ahead.
func (w *Wait) decidingHook(now time.Time) *Timer {
	ahead := slices.DeleteFunc(slices.Clone(w.Hooks), func(hook Timer) bool { return !hook.TimesOut.After(now) })
	if len(ahead) == 0 {
		return nil
	}
	slices.SortStableFunc(ahead, func(a, b Timer) int { return a.TimesOut.Compare(b.TimesOut) })
	if i := slices.IndexFunc(ahead, func(hook Timer) bool { return hook.DefaultResult != cloud.AWSContinue }); i >= 0 {
		return &ahead[i]
	}
	return &ahead[len(ahead)-1]
}
