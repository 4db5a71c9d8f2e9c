package state

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/unstick-bot/unstick/k8s/state/intern"
	"github.com/unstick-bot/unstick/k8s/state/scrub"
)

// Event is the record of a Kubernetes Event. Anyone who can write events can forge one.
type Event struct {
	Object    Ref
	ObjectUID types.UID
	// Container is set where the event is about one container of a pod.
	Container string
	Warning   bool
	Reason    string
	Message   string
	Source    string
	// Host is the node of a kubelet that reports.
	Host  string
	First time.Time
	Last  time.Time
}

// routineReasons make up most of a healthy cluster's events and explain nothing.
var routineReasons = []string{
	"Scheduled", "Pulled", "Created", "Started", "Killing", "Completed", "SawCompletedJob",
	"SuccessfulCreate", "SuccessfulDelete", "ScalingReplicaSet", "LeaderElection",
}

func withoutRoutineEvents() string {
	return "reason!=" + strings.Join(routineReasons, ",reason!=")
}

func compactEvent(_ *Cluster, event *corev1.Event) (*Event, bool) {
	if slices.Contains(routineReasons, event.Reason) {
		return nil, false
	}
	about := event.InvolvedObject
	record := &Event{
		Object:    Ref{Kind: about.Kind, Namespace: about.Namespace, Name: about.Name},
		ObjectUID: about.UID,
		Container: containerIn(about.FieldPath),
		Warning:   event.Type == corev1.EventTypeWarning,
		Reason:    event.Reason,
		Message:   scrub.EventMessage(event),
		Source:    cmp.Or(event.Source.Component, event.ReportingController),
		Host:      event.Source.Host,
		First:     cmp.Or(event.FirstTimestamp.Time, event.EventTime.Time, event.CreationTimestamp.Time),
		Last:      LastSeen(event),
	}
	intern.Strings(&record.Object.Kind, &record.Object.Namespace, &record.Reason, &record.Message, &record.Source, &record.Host)
	return record, true
}

// containerIn reads a path such as "spec.containers{web}".
func containerIn(fieldPath string) string {
	_, name, _ := strings.Cut(fieldPath, "{")
	return strings.TrimSuffix(name, "}")
}

// LastSeen returns when the event last happened, whichever Event API wrote it.
func LastSeen(event *corev1.Event) time.Time {
	if event.Series != nil && !event.Series.LastObservedTime.IsZero() {
		return event.Series.LastObservedTime.Time
	}
	return cmp.Or(event.LastTimestamp.Time, event.EventTime.Time, event.FirstTimestamp.Time, event.CreationTimestamp.Time)
}
