package workload

import (
	"iter"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/admission"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Refused explains any refusal of the API server: a webhook that is down, a policy, or a quota. It returns nil for another error.
// The finding is waiting where the objects show that the reason has gone.
func Refused(facts *diagnose.Facts, r admission.Request) []diagnose.Finding {
	return diagnose.FirstAnswer([]diagnose.Rule[admission.Request]{objectOverQuota, admission.Refused}, facts, r)
}

// OperatorDetector finds the objects whose controllers report in events that a quota or a dead webhook refuses them, such as a
// custom resource that cannot have its Service. Unstick knows such an object only by those events.
type OperatorDetector struct{}

// Kinds implements [diagnose.Detector].
func (OperatorDetector) Kinds() diagnose.Kinds {
	return diagnose.Kinds{Prefetch: []*state.Kind{state.ResourceQuotas}, OnDemand: append([]*state.Kind{state.Events}, admission.Reads...)}
}

// Causes returns those that Refused brings in.
func (OperatorDetector) Causes() []diagnose.CauseInfo { return admission.Causes }

// Detect asks for events only where a quota has no room for some kind of object. Otherwise it uses them if they are at hand.
func (OperatorDetector) Detect(facts *diagnose.Facts) iter.Seq[diagnose.Symptom] {
	return func(yield func(diagnose.Symptom) bool) {
		isFull := func(quota *corev1.ResourceQuota) bool {
			return facts.Scope.Covers(quota.Namespace) && hasNoRoomForObjects(quota)
		}
		if len(facts.Cluster.ResourceQuotas.Where(isFull)) > 0 {
			facts.HasIn(facts.Scope.Namespace, state.Events)
		}
		// A panic here says nothing about the objects of other detectors.
		var objects []state.Ref
		facts.Recover(func() { objects = slices.SortedFunc(maps.Keys(reportedRefusals(facts)), state.Ref.Compare) })
		for _, object := range objects {
			if facts.Scope.Covers(object.Namespace) && !yield(diagnose.Symptom{Object: object, Workload: object}) {
				return
			}
		}
	}
}

// reportedRefusals returns each object's refusals, apart from those that the rules of its own kind read.
func reportedRefusals(facts *diagnose.Facts) map[state.Ref]diagnose.Events {
	type key struct{}
	return diagnose.Memo(facts.Actual(), key{}, func() map[state.Ref]diagnose.Events {
		judged := append([]*state.Kind{state.Pods, state.PVCs, state.Nodes, state.Namespaces, state.CronJobs}, state.WorkloadKinds...)
		byObject := map[state.Ref]diagnose.Events{}
		for _, event := range facts.Cluster.Events {
			var refused bool
			switch {
			case !event.Warning:
			case strings.Contains(event.Message, "exceeded quota: "):
				refused = !slices.ContainsFunc(judged, event.Object.Is) || slices.Contains(madeByOperators, message.RefusedResource(event.Message))
			case message.MentionsFailedWebhook(event.Message):
				// One failed call means little, and nothing shows that a later one went through.
				keepsFailing := event.Last.Sub(event.First) > diagnose.ScheduleTime && facts.Age(event.Last) < diagnose.RetryTime
				refused = keepsFailing && !slices.ContainsFunc(judged, event.Object.Is)
			}
			if refused {
				byObject[event.Object] = append(byObject[event.Object], event)
			}
		}
		return byObject
	})
}

// madeByOperators are what no controller of Kubernetes' own creates for a workload.
var madeByOperators = []string{"services", "secrets", "configmaps"}

// Explain implements [diagnose.Detector].
func (OperatorDetector) Explain(facts *diagnose.Facts, object state.Ref) []diagnose.Finding {
	refusals := slices.Clone(reportedRefusals(facts)[object]).NewestFirst()
	if len(refusals) == 0 {
		return nil
	}
	latest := refusals[0]
	succeeded := func(event *state.Event) bool {
		return !event.Warning && event.Last.Sub(latest.Last) > diagnose.ScheduleTime
	}
	if slices.ContainsFunc(facts.UnsortedEvents(object), succeeded) {
		return nil
	}
	r := admission.Request{Object: object, Action: "be reconciled", Refusal: latest.Message, Reason: latest.Reason, Since: refusals.FirstSeen()}
	if resource := message.RefusedResource(latest.Message); resource != "" {
		r.Action = text.Sprintf("create more %s", resource)
	}
	return slices.DeleteFunc(Refused(facts, r), func(finding diagnose.Finding) bool { return finding.State == diagnose.Waiting })
}

// Status leaves such an object to the detector of its kind, or else to its pods.
func (OperatorDetector) Status(*diagnose.Facts, state.Ref, *diagnose.Blocked) diagnose.Status {
	return diagnose.Status{}
}
