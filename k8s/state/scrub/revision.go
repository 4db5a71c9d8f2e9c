package scrub

import (
	"encoding/json"

	jsonv2 "github.com/go-json-experiment/json"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/k8s/state/bound"
)

// revisionData is the patch that a StatefulSet or DaemonSet stores for each of its revisions.
type revisionData struct {
	Spec struct {
		Template corev1.PodTemplateSpec `json:"template"`
	} `json:"spec"`
}

// ControllerRevision keeps the number and the pod template.
func ControllerRevision(revision *appsv1.ControllerRevision) *appsv1.ControllerRevision {
	scrubbed := &appsv1.ControllerRevision{ObjectMeta: Meta(&revision.ObjectMeta), Revision: revision.Revision}
	if template := RevisionTemplate(revision); template != nil {
		var data revisionData
		data.Spec.Template = *template
		scrubbed.Data.Raw, _ = json.Marshal(data) // What was decoded can be encoded.
	}
	return scrubbed
}

// RevisionTemplate returns the scrubbed pod template, or nil. Other controllers store anything at all in a revision.
func RevisionTemplate(revision *appsv1.ControllerRevision) *corev1.PodTemplateSpec {
	var data revisionData
	err := jsonv2.Unmarshal(revision.Data.Raw, &data, jsonv2.WithUnmarshalers(jsonv2.UnmarshalFunc(bound.DecodeQuantity)))
	if err != nil || len(data.Spec.Template.Spec.Containers) == 0 {
		return nil
	}
	return new(PodTemplate(&data.Spec.Template))
}
