// Package aws is a strict loopback stand-in for the parts of Auto Scaling, EC2, EKS, Service Quotas, CloudWatch, IAM and STS
// that Unstick calls, and for what Karpenter needs to launch nodes. It holds one account in one region, and does not check signatures.
package aws

import (
	"fmt"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"
)

// Region and Account are where everything in the stand-in lives.
const (
	Region  = "us-west-2"
	Account = "111122223333"
)

// Options set up a Server. The zero value works.
type Options struct {
	// Now is the clock for time-outs and activities. The default is the real one.
	Now func() time.Time
	// PageSize, if set, cuts pages shorter than the caller asked, as AWS may.
	PageSize int
}

// Call is one request that reached the stand-in.
type Call struct {
	// Action is the IAM action that the call needs.
	Action string
	// Params are the request's own, flattened and sorted: "AutoScalingGroupName=workers MaxSize=8".
	Params string
	// AccessKey is the key that signed the call. It is RoleAccessKey under an assumed role.
	AccessKey string
	// Write is set for a call that asks for a change, whatever came of it.
	Write bool
	// AllowedBy holds the Sids of the attached statements that allow the call, between spaces.
	AllowedBy string
	// Error is the code of the error that was sent back, if any.
	Error string
}

// Server is a running stand-in. Its methods are safe for concurrent use.
// A seeding mistake, such as an unknown group, is recorded among the Faults.
type Server struct {
	options Options
	url     string
	http    *http.Server

	mu            sync.Mutex
	clusters      []*Cluster
	groups        []*group
	nodeGroups    []*nodeGroup
	quotas        []*quota
	instanceTypes []InstanceType
	subnets       []Subnet
	volumes       []Volume
	interfaces    []NetworkInterface
	templates     []string
	launched      []*fleetInstance
	statements    []statement
	expiredKeys   []string
	failures      map[string]*plannedFailure
	calls         []Call
	faults        []string
	serial        int
}

// Start serves on a free loopback port until Close.
func Start(options Options) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("start the AWS stand-in: %w", err)
	}
	if options.Now == nil {
		options.Now = time.Now
	}
	s := &Server{options: options, url: "http://" + listener.Addr().String(), failures: map[string]*plannedFailure{}}
	s.http = &http.Server{Handler: http.HandlerFunc(s.serve), ReadHeaderTimeout: time.Minute}
	go func() { _ = s.http.Serve(listener) }() // It ends with Close.
	return s, nil
}

// URL is the endpoint of every service.
func (s *Server) URL() string { return s.url }

// Close stops the server and drops its connections.
func (s *Server) Close() { _ = s.http.Close() }

// Calls lists every request so far.
func (s *Server) Calls() (calls []Call) {
	s.update(func() { calls = slices.Clone(s.calls) })
	return calls
}

// Writes lists the requests for a change, refused ones included.
func (s *Server) Writes() []Call {
	return slices.DeleteFunc(s.Calls(), func(call Call) bool { return !call.Write })
}

// Faults lists what should never happen: an unknown call or parameter, a request for every
// group in the account, a direct edit of a managed group. A test should fail unless it is empty.
func (s *Server) Faults() (faults []string) {
	s.update(func() { faults = slices.Clone(s.faults) })
	return faults
}

// update runs edit under the lock, on state that is up to date with the clock.
func (s *Server) update(edit func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.settle()
	edit()
	s.settle()
}

func (s *Server) settle() {
	now := s.options.Now()
	s.expireHooks(now)
	s.finishUpdates(now)
}

func (s *Server) fault(format string, args ...any) {
	s.faults = append(s.faults, fmt.Sprintf(format, args...))
}

func (s *Server) newID() string {
	s.serial++
	return fmt.Sprintf("00000000-0000-4000-8000-%012d", s.serial)
}

// find returns the first match, or nil.
func find[T any](items []*T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i]
	}
	return nil
}
