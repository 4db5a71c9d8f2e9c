package saved

import (
	"regexp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unstick-bot/unstick/k8s/state"
)

var (
	coreEvents = schema.GroupKind{Kind: "Event"}
	newEvents  = schema.GroupKind{Group: eventsv1.GroupName, Kind: "Event"}
)

// coreKindName tells a core kind that is not used from a mistyped one that is, such as "node".
var coreKindName = regexp.MustCompile(`^[A-Z][A-Za-z]*[a-z]$`)

func decode(kind *state.Kind, meta metav1.TypeMeta, raw jsontext.Value) (state.Object, error) {
	if meta.GroupVersionKind().GroupKind() == newEvents {
		var event eventsv1.Event
		err := json.Unmarshal(raw, &event, withoutManagedFields)
		return coreEvent(&event), err
	}
	object := kind.New()
	if kind.Generated {
		return object, json.Unmarshal(raw, object, withoutManagedFields)
	}
	return object, json.Unmarshal(raw, object, withManagedFields)
}

func coreEvent(event *eventsv1.Event) *corev1.Event {
	converted := &corev1.Event{
		ObjectMeta:          event.ObjectMeta,
		InvolvedObject:      event.Regarding,
		Related:             event.Related,
		Type:                event.Type,
		Reason:              event.Reason,
		Action:              event.Action,
		Message:             event.Note,
		Source:              event.DeprecatedSource,
		ReportingController: event.ReportingController,
		ReportingInstance:   event.ReportingInstance,
		EventTime:           event.EventTime,
		FirstTimestamp:      event.DeprecatedFirstTimestamp,
		LastTimestamp:       event.DeprecatedLastTimestamp,
		Count:               event.DeprecatedCount,
	}
	if series := event.Series; series != nil {
		converted.Series = &corev1.EventSeries{Count: series.Count, LastObservedTime: series.LastObservedTime}
	}
	return converted
}

// zeroValues are what `kubectl create --dry-run` leaves in a status.
var zeroValues = []string{"0", "{}", "[]", "null", `""`}

// wasApplied tells an object that a cluster has held from a manifest.
func wasApplied(object state.Object, raw jsontext.Value) bool {
	if _, isEvent := object.(*corev1.Event); isEvent || object.GetUID() != "" || !object.GetCreationTimestamp().Time.IsZero() {
		return true
	}
	var fields struct {
		Status map[string]jsontext.Value `json:"status"`
	}
	if json.Unmarshal(raw, &fields, lenient) != nil {
		return false
	}
	for _, value := range fields.Status {
		if !slices.Contains(zeroValues, string(value)) {
			return true
		}
	}
	return false
}

// isTruncatedPod finds a pod whose YAML stops early, which still parses. The API server gives every pod a phase and,
// further down, a QoS class. Only the phase can be taken away again.
func isTruncatedPod(object state.Object) bool {
	pod, ok := object.(*corev1.Pod)
	if !ok || pod.Status.Phase != "" || pod.Status.QOSClass != "" {
		return false
	}
	return pod.ResourceVersion != "" || len(pod.Spec.Containers) == 0
}

// describe names an object that could not be decoded, as far as it can.
func describe(meta metav1.TypeMeta, raw jsontext.Value) string {
	var fields struct {
		Metadata struct {
			Namespace string `json:"namespace"`
			Name      string `json:"name"`
		} `json:"metadata"`
	}
	if json.Unmarshal(raw, &fields, lenient) != nil || fields.Metadata.Name == "" {
		return "a " + meta.Kind
	}
	return state.Ref{Kind: meta.Kind, Namespace: fields.Metadata.Namespace, Name: fields.Metadata.Name}.String()
}
