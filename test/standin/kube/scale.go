package kube

import (
	"encoding/json"
	"net/http"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
)

// scale serves a merge patch of the scale subresource that sets the replicas, and nothing else of it.
func (s *Server) scale(w http.ResponseWriter, r request) error {
	if r.verb() != "patch" || r.Header.Get("Content-Type") != string(types.MergePatchType) {
		return genericError(http.StatusMethodNotAllowed)
	}
	if code := s.refusal(r.resource.Resource + "/scale"); code != 0 {
		return r.refused(code)
	}
	scale := autoscalingv1.Scale{TypeMeta: metav1.TypeMeta{APIVersion: "autoscaling/v1", Kind: "Scale"}}
	if err := json.NewDecoder(r.Body).Decode(&scale); err != nil {
		return err
	}
	scaled, err := s.attempt(r, r.URL.Query()["dryRun"], func(current *object) (*object, error) {
		if current == nil {
			return nil, r.notFound()
		}
		next := current.DeepCopy()
		next.SetResourceVersion(scale.ResourceVersion)
		if err := unstructured.SetNestedField(next.Object, int64(scale.Spec.Replicas), "spec", "replicas"); err != nil {
			return nil, err
		}
		return r.replace(current, next)
	})
	if err != nil {
		return err
	}
	scale.Name, scale.Namespace, scale.ResourceVersion = r.name, r.namespace, scaled.GetResourceVersion()
	respond(w, http.StatusOK, scale)
	return nil
}
