// Package tracker is what the stand-ins for trackers and receivers share: the issues, the request log, injected failures,
// what a person can do to an issue, and a page that shows one.
package tracker

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"
)

// Method names a kind of call, the same in each tracker.
type Method string

// The methods. The first three are writes.
const (
	CreateIssue   Method = "create issue"
	CreateComment Method = "create comment"
	ChangeState   Method = "change state"
	GetIssue      Method = "get issue"
	ListIssues    Method = "list issues"
	ListComments  Method = "list comments"
	GetProject    Method = "get project"
	// GetSettings covers the reads of permissions, issue types and workflows.
	GetSettings Method = "get settings"
)

// The methods of a Git host. The first four are writes.
const (
	// CreateObject stores a blob, a tree or a commit that no branch leads to yet.
	CreateObject      Method = "create object"
	CreateBranch      Method = "create branch"
	DeleteBranch      Method = "delete branch"
	CreatePullRequest Method = "create pull request"
	GetPullRequest    Method = "get pull request"
	ListPullRequests  Method = "list pull requests"
	GetBranch         Method = "get branch"
	GetCommit         Method = "get commit"
	GetTree           Method = "get tree"
	GetBlob           Method = "get blob"
	GetArchive        Method = "get archive"
	// GetToken covers an app's search for its installation, and its request for a token.
	GetToken Method = "get token"
)

// Writes reports whether the method changes anything.
func (m Method) Writes() bool {
	return slices.Contains([]Method{CreateIssue, CreateComment, ChangeState, CreateObject, CreateBranch, DeleteBranch, CreatePullRequest}, m)
}

// Call is one request that reached a known method.
type Call struct {
	Method Method
	// Path includes the query.
	Path   string
	Body   string
	Status int
}

// Request is a call as a handler sees it.
type Request struct {
	*http.Request
	Method  Method
	Content []byte
}

// Decode reads the body, and refuses a field that the service does not have.
func (r Request) Decode(into any) error {
	decoder := json.NewDecoder(bytes.NewReader(r.Content))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// Reply is a handler's answer.
type Reply struct {
	Status int
	Header map[string]string
	// Body is sent as JSON.
	Body any
	// Raw is sent as it is, where there is no Body.
	Raw []byte
	// Fault is set where a correct client would never have made the call.
	Fault string
}

// Vendor words the refusals that a test can inject.
type Vendor struct {
	Name    string
	Failure func(status int) Reply
	Limited func(retryAfter time.Duration) Reply
}

// Server is one project or repository. Its methods are safe for concurrent use.
type Server struct {
	// URL is the address to put in the configuration.
	URL string
	// Store may be used only by handlers and within Locked.
	Store Store

	vendor Vendor
	mux    *http.ServeMux
	http   *httptest.Server
	closed chan struct{}

	mu       sync.Mutex
	calls    []Call
	faults   []string
	injected map[Method][]injectedFailure
}

// Start serves on a free loopback port.
func Start(vendor Vendor) *Server {
	s := &Server{vendor: vendor, mux: http.NewServeMux(), closed: make(chan struct{}), injected: map[Method][]injectedFailure{}}
	s.mux.Handle("GET /favicon.ico", http.NotFoundHandler())
	s.mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		s.Locked(func() {
			s.faults = append(s.faults, fmt.Sprintf("%s: unknown call %s %s", vendor.Name, r.Method, r.URL))
		})
		send(w, vendor.Failure(http.StatusNotFound))
	})
	s.http = httptest.NewServer(s.mux)
	s.URL = s.http.URL
	return s
}

// HandlePage serves a page for a browser, which is not logged as a call.
func (s *Server) HandlePage(pattern string, page http.HandlerFunc) { s.mux.HandleFunc(pattern, page) }

// Close stops the server. What it recorded stays readable.
func (s *Server) Close() {
	close(s.closed)
	s.http.Close()
}

// Handle serves a method. The handler runs under the lock.
func (s *Server) Handle(pattern string, method Method, handler func(Request) Reply) {
	s.HandleSeveral(pattern, func(Request) Method { return method }, handler)
}

// HandleSeveral is Handle for a pattern that serves several methods, which methodOf tells apart.
func (s *Server) HandleSeveral(pattern string, methodOf func(Request) Method, handler func(Request) Reply) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		content, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		method := methodOf(Request{Request: r, Content: content})
		next := s.nextInjected(method)
		if next.before != nil {
			next.before()
		}
		var reply Reply
		s.Locked(func() {
			if next.reply != nil {
				reply = *next.reply
			} else {
				reply = handler(Request{r, method, content})
			}
			s.calls = append(s.calls, Call{method, r.URL.RequestURI(), string(content), reply.Status})
			if reply.Fault != "" {
				s.faults = append(s.faults, fmt.Sprintf("%s: %s: %s", s.vendor.Name, method, reply.Fault))
			}
		})
		switch {
		case next.hang:
			select {
			case <-r.Context().Done():
			case <-s.closed:
			}
		case !next.drop:
			send(w, reply)
			return
		}
		panic(http.ErrAbortHandler)
	})
}

func send(w http.ResponseWriter, reply Reply) {
	w.Header().Set("Content-Type", "application/json")
	for name, value := range reply.Header {
		w.Header().Set(name, value)
	}
	w.WriteHeader(reply.Status)
	if reply.Body != nil {
		_ = json.NewEncoder(w).Encode(reply.Body) // It fails only if the client has gone.
	}
	_, _ = w.Write(reply.Raw)
}

// Locked runs a function while no call is being handled.
func (s *Server) Locked(run func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	run()
}

// Calls returns every call so far, in order.
func (s *Server) Calls() (calls []Call) {
	s.Locked(func() { calls = slices.Clone(s.calls) })
	return calls
}

// Writes returns the calls that tried to change something, including those refused.
func (s *Server) Writes() []Call {
	return slices.DeleteFunc(s.Calls(), func(call Call) bool { return !call.Method.Writes() })
}

// Faults describes each unknown or malformed call. A test should end by checking that there are none.
func (s *Server) Faults() (faults []string) {
	s.Locked(func() { faults = slices.Clone(s.faults) })
	return faults
}
