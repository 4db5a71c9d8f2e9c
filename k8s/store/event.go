package store

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/internal/apiserver"
)

// recordAnnotation holds an event's record for programs to read.
const recordAnnotation = "unstick-bot.github.io/record"

// IncidentEvent is something that happened to an Incident.
type IncidentEvent struct {
	Incident        string
	UID             types.UID
	At              time.Time
	Reason, Message string
	// Record is the same as JSON.
	Record string
}

// Record creates one Event. It does without client-go's recorder, which merges similar events and drops those of a burst.
func (s *Incidents) Record(ctx context.Context, event IncidentEvent) error {
	events, err := apiserver.Typed[corev1.Event](s.conn, corev1.SchemeGroupVersion.WithResource("events"), s.namespace)
	if err != nil {
		return err
	}
	_, err = events.Create(ctx, &corev1.Event{
		ObjectMeta: metav1.ObjectMeta{GenerateName: event.Incident + "-", Annotations: map[string]string{recordAnnotation: event.Record}},
		InvolvedObject: corev1.ObjectReference{
			APIVersion: v1alpha1.GroupVersion.String(), Kind: "Incident", Namespace: s.namespace, Name: event.Incident, UID: event.UID,
		},
		Type: corev1.EventTypeNormal, Reason: event.Reason, Message: event.Message, Source: corev1.EventSource{Component: "unstick"},
		FirstTimestamp: metav1.NewTime(event.At), LastTimestamp: metav1.NewTime(event.At), Count: 1,
	}, metav1.CreateOptions{})
	return s.conn.Explain(err, "create events in namespace "+s.namespace)
}
