package kube

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

const generatedSuffixLength = 5

func (s *Server) create(w http.ResponseWriter, r request) error {
	next, err := r.sentObject()
	if err != nil {
		return err
	}
	if s.hasEnded(r.namespace) {
		return apierrors.NewNotFound(corev1.Resource("namespaces"), r.namespace)
	}
	if next.GetResourceVersion() != "" {
		return apierrors.NewInternalError(errors.New("resourceVersion should not be set on objects to be created"))
	}
	if next.GetName() == "" && next.GetGenerateName() != "" {
		next.SetName(next.GetGenerateName() + rand.String(generatedSuffixLength))
	}
	r.name = next.GetName()
	problems := validation.ValidateObjectMetaAccessor(next, r.namespace != "", validation.NameIsDNSSubdomain, field.NewPath("metadata"))
	if len(problems) > 0 {
		return apierrors.NewInvalid(next.GroupVersionKind().GroupKind(), r.name, problems)
	}
	next.SetUID("")
	next.SetCreationTimestamp(metav1.Time{})
	next.SetGeneration(0)
	return s.write(w, r, http.StatusCreated, func(current *object) (*object, error) {
		if current != nil {
			return nil, apierrors.NewAlreadyExists(r.resource.GroupResource(), r.name)
		}
		setServerFields(nil, next)
		return next, nil
	})
}

func (s *Server) update(w http.ResponseWriter, r request) error {
	next, err := r.sentObject()
	if err != nil {
		return err
	}
	return s.write(w, r, http.StatusOK, func(current *object) (*object, error) {
		if current == nil {
			return nil, r.notFound()
		}
		if next.GetResourceVersion() == "" && !s.kinds.has(r.resource) {
			problem := field.Invalid(field.NewPath("metadata", "resourceVersion"), 0, "must be specified for an update")
			return nil, apierrors.NewInvalid(next.GroupVersionKind().GroupKind(), r.name, field.ErrorList{problem})
		}
		return r.replace(current, next)
	})
}

var patchTypes = map[types.PatchType]func(document, patch []byte) ([]byte, error){
	types.MergePatchType: jsonpatch.MergePatch,
	types.JSONPatchType: func(document, patch []byte) ([]byte, error) {
		operations, err := jsonpatch.DecodePatch(patch)
		if err != nil {
			return nil, err
		}
		return operations.Apply(document)
	},
}

func (s *Server) patch(w http.ResponseWriter, r request) error {
	apply, known := patchTypes[types.PatchType(r.Header.Get("Content-Type"))]
	if !known {
		return genericError(http.StatusUnsupportedMediaType)
	}
	patch, err := r.bodyAsJSON()
	if err != nil {
		return err
	}
	return s.write(w, r, http.StatusOK, func(current *object) (*object, error) {
		if current == nil {
			return nil, r.notFound()
		}
		before, err := current.MarshalJSON()
		if err != nil {
			return nil, err
		}
		after, err := apply(before, patch)
		if err != nil {
			return nil, err
		}
		next, err := r.decode(after)
		if err != nil {
			return nil, err
		}
		return r.replace(current, next)
	})
}

func (s *Server) delete(w http.ResponseWriter, r request) error {
	body, err := r.bodyAsJSON()
	if err != nil {
		return err
	}
	var options metav1.DeleteOptions
	if len(body) > 0 {
		if err := json.Unmarshal(body, &options); err != nil {
			return err
		}
	}
	_, err = s.attempt(r, options.DryRun, func(current *object) (*object, error) {
		if current == nil {
			return nil, r.notFound()
		}
		return nil, r.check(current, options.Preconditions)
	})
	if err != nil {
		return err
	}
	respond(w, http.StatusOK, metav1.Status{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}, Status: metav1.StatusSuccess})
	return nil
}

func (s *Server) write(w http.ResponseWriter, r request, code int, decide edit) error {
	result, err := s.attempt(r, r.URL.Query()["dryRun"], decide)
	if err != nil {
		return err
	}
	respond(w, code, result)
	return nil
}

func (s *Server) attempt(r request, dryRun []string, decide edit) (*object, error) {
	if len(dryRun) > 0 {
		return decide(s.store.get(r.key))
	}
	return s.store.write(r.key, decide)
}

func (r request) sentObject() (*object, error) {
	body, err := r.bodyAsJSON()
	if err != nil {
		return nil, err
	}
	return r.decode(body)
}

func (r request) decode(body []byte) (*object, error) {
	decoded := &object{}
	if err := decoded.UnmarshalJSON(body); err != nil {
		return nil, err
	}
	if namespace := decoded.GetNamespace(); namespace != "" && namespace != r.namespace {
		return nil, errors.New("the namespace of the provided object does not match the namespace sent on the request")
	}
	if r.name != "" && decoded.GetName() != r.name {
		return nil, fmt.Errorf("the name of the object (%s) does not match the name on the URL (%s)", decoded.GetName(), r.name)
	}
	decoded.SetNamespace(r.namespace)
	return decoded, nil
}

// replace returns what to store when a client sends next in place of current.
func (r request) replace(current, next *object) (*object, error) {
	if uid := next.GetUID(); uid != "" {
		if err := r.check(current, &metav1.Preconditions{UID: &uid}); err != nil {
			return nil, err
		}
	}
	if version := next.GetResourceVersion(); version != "" && version != current.GetResourceVersion() {
		return nil, r.conflict("the object has been modified; please apply your changes to the latest version and try again")
	}
	if r.statusOnly {
		result := withoutFields(current, "status").DeepCopy()
		if status, ok := next.Object["status"]; ok {
			result.Object["status"] = status
		}
		return result, nil
	}
	next.SetCreationTimestamp(metav1.Time{})
	setServerFields(current, next)
	return next, nil
}

func (r request) check(current *object, want *metav1.Preconditions) error {
	switch {
	case want == nil:
		return nil
	case want.UID != nil && *want.UID != current.GetUID():
		return r.conflict("Precondition failed: UID in precondition: %s, UID in object meta: %s", *want.UID, current.GetUID())
	case want.ResourceVersion != nil && *want.ResourceVersion != current.GetResourceVersion():
		return r.conflict("Precondition failed: ResourceVersion in precondition: %s, ResourceVersion in object meta: %s",
			*want.ResourceVersion, current.GetResourceVersion())
	default:
		return nil
	}
}

func (r request) conflict(format string, args ...any) error {
	return apierrors.NewConflict(r.resource.GroupResource(), r.name, fmt.Errorf(format, args...))
}
