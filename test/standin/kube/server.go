// Package kube is a small in-memory Kubernetes API on loopback, for the demo and fast tests.
//
// It serves any group, version and resource, always as JSON, and answers a list that asks for a Table or for
// metadata with whole objects. Its discovery lists no resources, and it has no schemas, defaulting, finalizers or controllers.
package kube

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/test/lab/manifest"
)

// Server is a running stand-in. It is safe for concurrent use.
type Server struct {
	URL string

	http  *httptest.Server
	kinds builtInKinds
	store *store

	mu       sync.Mutex
	writes   []Write
	refusals map[string]int
	// gone holds the namespaces in which nothing can be created.
	gone   []string
	closed bool
}

// Write is a mutating request, whether or not it succeeded.
type Write struct {
	Verb string // the HTTP method
	Path string
}

// New starts an empty cluster.
func New() *Server {
	s := &Server{kinds: newBuiltInKinds(), store: newStore(), refusals: map[string]int{}}
	s.http = httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = s.http.URL
	return s
}

// Close ends every watch and stops the server.
func (s *Server) Close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.store.wakeWatchers()
	s.http.Close()
}

// Kubeconfig returns the content of a kubeconfig file that reaches the server.
func (s *Server) Kubeconfig() []byte {
	return fmt.Appendf(nil, `apiVersion: v1
kind: Config
current-context: standin
clusters: [{name: standin, cluster: {server: %q}}]
contexts: [{name: standin, context: {cluster: standin, user: standin}}]
users: [{name: standin, user: {}}]
`, s.URL)
}

// KubeconfigFile writes Kubeconfig to a file that lasts as long as the test, and returns its path.
func (s *Server) KubeconfigFile(t testing.TB) string {
	t.Helper()
	path := t.TempDir() + "/kubeconfig"
	if err := os.WriteFile(path, s.Kubeconfig(), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Apply creates or replaces each object of a multi-document text, keeping its status and any uid
// and creationTimestamp. An object of a custom kind with no namespace is cluster-scoped.
// Watchers see the changes; Writes does not.
func (s *Server) Apply(yaml string) error {
	objects, err := manifest.Parse(yaml)
	if err != nil {
		return err
	}
	for _, object := range objects {
		if object.GetName() == "" {
			return fmt.Errorf("applying a %s: it has no metadata.name", object.GetKind())
		}
		resource, _ := meta.UnsafeGuessKindToResource(object.GroupVersionKind())
		if object.GetNamespace() == "" && s.kinds.namespaced(resource) {
			object.SetNamespace(metav1.NamespaceDefault)
		}
		s.store.put(key{resource: resource, namespace: object.GetNamespace(), name: object.GetName()}, object)
	}
	return nil
}

// Writes returns every mutating request so far, oldest first.
func (s *Server) Writes() []Write {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.writes)
}

// Refuse makes a resource, such as "pods", answer with an HTTP status, and ends its open watches.
// A code of 0 clears the refusal.
func (s *Server) Refuse(resource string, code int) {
	s.mu.Lock()
	s.refusals[resource] = code
	s.mu.Unlock()
	s.store.wakeWatchers()
}

// EndNamespace refuses to create anything more in a namespace, as a server does once that has been deleted.
func (s *Server) EndNamespace(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.gone = append(s.gone, name)
}

func (s *Server) hasEnded(namespace string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Contains(s.gone, namespace)
}

// refusal returns the HTTP status with which a resource is refused, or 0.
func (s *Server) refusal(resource string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return http.StatusServiceUnavailable
	}
	return s.refusals[resource]
}

func (s *Server) recordWrite(r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writes = append(s.writes, Write{Verb: r.Method, Path: r.URL.Path})
}
