// Package gcp is a strict loopback stand-in for the Google Cloud APIs that Unstick calls.
//
// It serves one project. Every list starts with a page of one item, so a client that does not page is found out.
// Seeding methods panic on a name that was never added, as that is a mistake in the test or demo itself.
package gcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"cloud.google.com/go/cloudquotas/apiv1/cloudquotaspb"
	"google.golang.org/api/container/v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/unstick-bot/unstick/cloud/state"
)

// The stand-in's project, and the only bearer token that it accepts.
const (
	Project       = "example-project"
	ProjectNumber = "123456789012"
	Token         = "stand-in-token"
)

// Server is a running stand-in. It is safe for concurrent use.
type Server struct {
	// URL is the endpoint to configure, together with Token.
	URL  string
	http *http.Server

	mu     sync.Mutex
	serial int

	clusters    map[state.GKEClusterID]*cluster
	operations  map[string]*container.Operation
	regions     map[string][]string
	quotas      []*Quota
	preferences []*cloudquotaspb.QuotaPreference
	machines    map[string]state.GCEMachine
	disks       []Disk
	subnets     map[state.GCESubnetID]state.GCESubnet
	unreachable []string
	buckets     map[string]*bucket
	accounts    map[string][]state.GCPBinding

	calls  []Call
	faults []string
	denied map[string]bool
	// granted is nil while the caller holds every permission that is not denied.
	granted          map[grant]bool
	scripts          map[Method][]script
	operationFailure string

	held    bool
	pending []func()
}

// Start listens on a free loopback port.
func Start() (*Server, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, fmt.Errorf("cannot start the Google Cloud stand-in: %w", err)
	}
	s := &Server{
		URL:        "http://" + listener.Addr().String(),
		clusters:   map[state.GKEClusterID]*cluster{},
		operations: map[string]*container.Operation{},
		regions:    map[string][]string{},
		machines:   map[string]state.GCEMachine{},
		subnets:    map[state.GCESubnetID]state.GCESubnet{},
		buckets:    map[string]*bucket{},
		accounts:   map[string][]state.GCPBinding{},
		denied:     map[string]bool{},
		scripts:    map[Method][]script{},
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { s.unknown(w, r, "unknown call") })
	for _, route := range routes {
		mux.HandleFunc(route.pattern, func(w http.ResponseWriter, r *http.Request) { s.serve(route, w, r) })
	}
	s.http = &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}
	go func() { _ = s.http.Serve(listener) }() // ends with Close
	return s, nil
}

// Close stops the server.
func (s *Server) Close() {
	_ = s.http.Close()
}

// request is an HTTP request with its body read.
type request struct {
	*http.Request
	body []byte
}

func (s *Server) serve(route route, w http.ResponseWriter, r *http.Request) {
	if problem := route.mismatch(r); problem != "" {
		s.unknown(w, r, problem)
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the client has gone
	}
	script := s.nextScript(route.method)
	if script.before != nil {
		script.before()
	}
	var (
		status int
		reply  []byte
	)
	s.update(func() {
		status, reply = s.answer(route, script, request{r, body})
		s.calls = append(s.calls, Call{
			Method: route.method, Permission: route.permission, Path: r.URL.Path, Body: string(body), Status: status, Write: route.write,
		})
	})
	if script.dropReply {
		panic(http.ErrAbortHandler) // net/http's way to cut a connection
	}
	respond(w, status, reply)
}

func (s *Server) answer(route route, script script, r request) (int, []byte) {
	failure := s.admit(route, script, r)
	var reply any
	if failure == nil {
		reply, failure = route.handle(s, r)
	}
	if failure != nil {
		if failure.malformed {
			s.faults = append(s.faults, fmt.Sprintf("%s: %s", route.method, failure.message))
		}
		return failure.code, failure.encode()
	}
	return http.StatusOK, encode(reply)
}

func (s *Server) admit(route route, script script, r request) *apiError {
	project := withoutVerb(r.PathValue("project"))
	switch {
	case r.Header.Get("Authorization") != "Bearer "+Token:
		return fail(http.StatusUnauthorized, "Request had invalid authentication credentials.")
	case script.status != 0:
		return fail(script.status, "%s", http.StatusText(script.status))
	case route.permission != "" && !s.holds(route.permission, r.PathValue("bucket")), project != "" && project != Project && project != ProjectNumber:
		return fail(http.StatusForbidden, "Permission '%s' denied on resource (or it may not exist).", route.permission)
	default:
		return nil
	}
}

func (s *Server) unknown(w http.ResponseWriter, r *http.Request, problem string) {
	s.update(func() { s.faults = append(s.faults, fmt.Sprintf("%s: %s %s%s", problem, r.Method, r.Host, r.URL)) })
	respond(w, http.StatusNotImplemented, fail(http.StatusNotImplemented, "%s", problem).encode())
}

func respond(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(body)
}

// next returns a value that it has not returned before, for etags and names.
func (s *Server) next(prefix string) string {
	s.serial++
	return prefix + "-" + strconv.Itoa(s.serial)
}

func encode(value any) []byte {
	marshal := json.Marshal
	if message, isProto := value.(proto.Message); isProto {
		marshal = func(any) ([]byte, error) { return protojson.Marshal(message) }
	}
	encoded, err := marshal(value)
	if err != nil {
		panic(err) // only the stand-in's own types get here
	}
	return encoded
}

// decode refuses fields that the API does not have.
func (r request) decode(into any) *apiError {
	var err error
	if message, isProto := into.(proto.Message); isProto {
		err = protojson.Unmarshal(r.body, message)
	} else {
		decoder := json.NewDecoder(bytes.NewReader(r.body))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(into)
	}
	if err != nil {
		return malformed("Invalid JSON payload received: %v", err)
	}
	return nil
}

// setsOnly refuses a JSON object with members that the stand-in would silently ignore.
func setsOnly(object []byte, names ...string) *apiError {
	var members map[string]json.RawMessage
	if err := json.Unmarshal(object, &members); err != nil {
		return malformed("Invalid JSON payload received: %v", err)
	}
	for name := range members {
		if !slices.Contains(names, name) {
			return malformed("Only %s may be set, not %s.", strings.Join(names, ", "), name)
		}
	}
	return nil
}

func clone[T any](value *T) *T {
	var copied T
	if err := json.Unmarshal(encode(value), &copied); err != nil {
		panic(err)
	}
	return &copied
}

// page cuts one page out of a list. The size is the named query parameter, up to limit.
func page[T any](r request, items []T, sizeParameter string, limit int) (onPage []T, nextToken string) {
	query := r.URL.Query()
	start, _ := strconv.Atoi(query.Get("pageToken"))
	size, _ := strconv.Atoi(query.Get(sizeParameter))
	switch {
	case start <= 0:
		start, size = 0, 1
	case size <= 0 || size > limit:
		size = limit
	}
	if start+size >= len(items) {
		return items[min(start, len(items)):], ""
	}
	return items[start : start+size], strconv.Itoa(start + size)
}

func mustFind[K comparable, V any](seeded map[K]V, key K) V {
	value, found := seeded[key]
	if !found {
		panic(fmt.Sprintf("%v was never added to the Google Cloud stand-in", key))
	}
	return value
}
