package kube

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/kubernetes/scheme"
)

// request is a call to one resource. Its key has no name when it addresses a collection.
type request struct {
	*http.Request
	key
	statusOnly, scaleOnly bool
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", runtime.ContentTypeJSON)
	if r.Method != http.MethodGet {
		s.recordWrite(r)
	}
	if err := s.route(w, r); err != nil {
		known, isStatus := errors.AsType[*apierrors.StatusError](err)
		if !isStatus {
			known = apierrors.NewBadRequest(err.Error())
		}
		status := known.Status()
		status.APIVersion, status.Kind = "v1", "Status"
		respond(w, int(status.Code), status)
	}
}

func (s *Server) route(w http.ResponseWriter, httpRequest *http.Request) error {
	if httpRequest.URL.Path == "/version" {
		respond(w, http.StatusOK, version.Info{Major: "1", Minor: "34", GitVersion: "v1.34.3+standin"})
		return nil
	}
	// Discovery says only that the group and version are served, as any is.
	if groupVersion, found := strings.CutPrefix(httpRequest.URL.Path, "/apis/"); found && strings.Count(groupVersion, "/") == 1 {
		respond(w, http.StatusOK, metav1.APIResourceList{GroupVersion: groupVersion})
		return nil
	}
	r, ok := parseRequest(httpRequest)
	if !ok {
		return genericError(http.StatusNotFound)
	}
	if code := s.refusal(r.resource.Resource); code != 0 {
		return r.refused(code)
	}
	if r.scaleOnly {
		return s.scale(w, r)
	}
	switch r.verb() {
	case "get":
		return s.get(w, r)
	case "list":
		return s.list(w, r)
	case "watch":
		return s.watch(w, r)
	case "create":
		return s.create(w, r)
	case "update":
		return s.update(w, r)
	case "patch":
		return s.patch(w, r)
	case "delete":
		return s.delete(w, r)
	default:
		return genericError(http.StatusMethodNotAllowed)
	}
}

// parseRequest reads /api/v1 or /apis/GROUP/VERSION, then [/namespaces/NS]/RESOURCE[/NAME[/status|/scale]].
func parseRequest(httpRequest *http.Request) (request, bool) {
	r := request{Request: httpRequest}
	parts := strings.Split(strings.Trim(httpRequest.URL.Path, "/"), "/")
	switch {
	case len(parts) > 2 && parts[0] == "api":
		r.resource.Version, parts = parts[1], parts[2:]
	case len(parts) > 3 && parts[0] == "apis":
		r.resource.Group, r.resource.Version, parts = parts[1], parts[2], parts[3:]
	default:
		return r, false
	}
	if len(parts) > 2 && parts[0] == "namespaces" && parts[2] != "status" {
		r.namespace, parts = parts[1], parts[2:]
	}
	r.resource.Resource = parts[0]
	if len(parts) > 1 {
		r.name = parts[1]
	}
	r.statusOnly = len(parts) == 3 && parts[2] == "status"
	r.scaleOnly = len(parts) == 3 && parts[2] == "scale"
	return r, len(parts) <= 2 || r.statusOnly || r.scaleOnly
}

// verb names the request as RBAC does, or is empty if the stand-in does not serve it.
func (r request) verb() string {
	if r.name != "" {
		return map[string]string{
			http.MethodGet: "get", http.MethodPut: "update", http.MethodPatch: "patch", http.MethodDelete: "delete",
		}[r.Method]
	}
	if watch := r.URL.Query().Get("watch"); r.Method == http.MethodGet && (watch == "true" || watch == "1") {
		return "watch"
	}
	return map[string]string{http.MethodGet: "list", http.MethodPost: "create"}[r.Method]
}

func (r request) refused(code int) error {
	switch code {
	case http.StatusForbidden:
		scope := "at the cluster scope"
		if r.namespace != "" {
			scope = fmt.Sprintf("in the namespace %q", r.namespace)
		}
		//nolint:staticcheck // The API server's own wording.
		reason := fmt.Errorf("User %q cannot %s resource %q in API group %q %s", "standin", r.verb(), r.resource.Resource, r.resource.Group, scope)
		return apierrors.NewForbidden(r.resource.GroupResource(), r.name, reason)
	case http.StatusInternalServerError:
		return apierrors.NewInternalError(errors.New("the stand-in was told to fail"))
	default:
		return genericError(code)
	}
}

// bodyAsJSON also reads protobuf, which client-go sends for built-in kinds.
func (r request) bodyAsJSON() ([]byte, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil || r.Header.Get("Content-Type") != runtime.ContentTypeProtobuf {
		return body, err
	}
	decoded, kind, err := scheme.Codecs.UniversalDeserializer().Decode(body, nil, nil)
	if err != nil {
		return nil, err
	}
	decoded.GetObjectKind().SetGroupVersionKind(*kind)
	return json.Marshal(decoded)
}

func genericError(code int) error {
	err := apierrors.NewGenericServerResponse(code, "", schema.GroupResource{}, "", http.StatusText(code), 0, false)
	err.ErrStatus.Details = &metav1.StatusDetails{}
	return err
}

func respond(w http.ResponseWriter, code int, body any) {
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(body) // fails only when the client has gone
}
