// Package slack is a strict loopback stand-in for Slack's Web API and Socket Mode.
// It refuses what Slack refuses, and what the bot has no use for. It lets a test or the demo act as a person in the workspace.
package slack

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// The workspace's dummy credentials and identifiers.
const (
	BotToken  = "xoxb-stand-in"
	AppToken  = "xapp-stand-in"
	TeamID    = "T0STANDIN"
	AppID     = "A0UNSTICK"
	BotID     = "B0UNSTICK"
	BotUserID = "U0UNSTICK"

	// ChannelID names a channel that the bot has been invited to.
	ChannelID = "C0INCIDENTS"
	// UninvitedChannelID names a channel that exists but does not have the bot in it.
	UninvitedChannelID = "C0UNINVITED"
)

// Options adjusts a Server. The zero value behaves as Slack does.
type Options struct {
	// Channels adds channels that the bot has been invited to, as names keyed by ID.
	Channels map[string]string
	// Now is the clock for timestamps, rate limits and expiry. It defaults to time.Now.
	Now func() time.Time
	// AckTimeout is how long, in real time, an envelope may go unacknowledged. It defaults to 3 s.
	AckTimeout time.Duration
	// NoRateLimits turns off the limits on chat.postMessage, chat.update and users.info.
	NoRateLimits bool
	// Scopes are those of the bot token. They default to AllScopes.
	Scopes  []string
	Install Install
}

type channel struct {
	id, name string
	invited  bool
	archived bool
	members  []string
	posts    *rate.Limiter
}

// Server is one workspace with one installed app. Its methods are safe for concurrent use.
type Server struct {
	options Options
	address string
	http    *http.Server
	workers sync.WaitGroup
	closed  chan struct{}

	mu        sync.Mutex
	changed   chan struct{}
	lastID    int
	lastTime  time.Time
	channels  map[string]*channel
	people    map[string]*person
	groups    map[string][]string
	outage    Outage
	messages  []*Message // oldest first; includes replies and ephemeral messages
	views     []*View
	calls     []Call
	faults    []string
	injected  map[string][]injectedFailure
	updates   *rate.Limiter
	lookups   *rate.Limiter
	triggers  map[string]*trigger
	responses map[string]*responseGrant
	tickets   map[string]bool
	sockets   []*socket
	sent      int
	awaiting  map[string]chan<- ack

	closedThreads  map[string]string // the refusal's code, by the parent's timestamp
	refusedBlocks  []string
	blocksCode     string
	appTokenCode   string
	socketsBlocked bool
	pageURL        string // where a permalink leads
}

// Start serves a new, empty workspace on a free loopback port.
func Start(options Options) (*Server, error) {
	if options.Now == nil {
		options.Now = time.Now
	}
	if options.AckTimeout == 0 {
		options.AckTimeout = 3 * time.Second
	}
	if options.Scopes == nil {
		options.Scopes = AllScopes()
	}
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("start the Slack stand-in: %w", err)
	}
	s := &Server{
		options:   options,
		address:   listener.Addr().String(),
		closed:    make(chan struct{}),
		changed:   make(chan struct{}),
		channels:  map[string]*channel{UninvitedChannelID: {id: UninvitedChannelID, name: "uninvited"}},
		people:    map[string]*person{},
		groups:    map[string][]string{},
		injected:  map[string][]injectedFailure{},
		updates:   rate.NewLimiter(rate.Every(time.Minute/updatesPerMinute), updatesPerMinute),
		lookups:   rate.NewLimiter(rate.Every(time.Minute/lookupsPerMinute), lookupsPerMinute),
		triggers:  map[string]*trigger{},
		responses: map[string]*responseGrant{},
		tickets:   map[string]bool{},
		awaiting:  map[string]chan<- ack{},

		closedThreads: map[string]string{},
	}
	s.invite(ChannelID, "incidents")
	for id, name := range options.Channels {
		s.invite(id, name)
	}

	mux := http.NewServeMux()
	mux.HandleFunc("/api/{method}", s.serveAPI)
	mux.HandleFunc("POST /response/{grant}", s.serveResponseURL)
	mux.HandleFunc("GET /socket/{ticket}", s.serveSocket)
	mux.HandleFunc("GET /archives/{channel}/{message}", s.servePermalink)
	s.http = &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}
	s.workers.Go(func() { _ = s.http.Serve(listener) })
	return s, nil
}

func (s *Server) invite(id, name string) {
	s.channels[id] = &channel{id: id, name: name, invited: true, members: []string{BotUserID}, posts: rate.NewLimiter(1, postBurst)}
}

// APIURL is the value for slack-go's OptionAPIURL.
func (s *Server) APIURL() string { return "http://" + s.address + "/api/" }

// Close stops the server and drops its connections. What it recorded stays readable.
func (s *Server) Close() {
	s.mu.Lock()
	if !s.isClosed() {
		close(s.closed)
	}
	s.mu.Unlock()
	_ = s.http.Close()
	s.workers.Wait()
}

func (s *Server) isClosed() bool {
	select {
	case <-s.closed:
		return true
	default:
		return false
	}
}

// Faults lists the app's mistakes: unknown methods and blocks, broken limits and missed acknowledgements.
// Refusals that a correct app can meet, such as a 429 or a revoked token, are not faults.
func (s *Server) Faults() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.faults)
}

// Changed returns a channel that is closed the next time anything happens in the workspace.
func (s *Server) Changed() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.changed
}

// WaitFor returns once done, which may call the Server's methods, holds, or when ctx ends.
func (s *Server) WaitFor(ctx context.Context, done func() bool) error {
	for {
		changed := s.Changed()
		if done() {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return fmt.Errorf("wait on the Slack stand-in: %w", ctx.Err())
		}
	}
}

// change runs edit under the lock and wakes those who wait.
func (s *Server) change(edit func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit()
	close(s.changed)
	s.changed = make(chan struct{})
}

func (s *Server) newID(prefix string) string {
	s.lastID++
	return fmt.Sprintf("%s%08d", prefix, s.lastID)
}

// tick returns the time, moved on by a microsecond where needed to keep timestamps unique.
func (s *Server) tick() time.Time {
	now := s.options.Now().Truncate(time.Microsecond)
	if !now.After(s.lastTime) {
		now = s.lastTime.Add(time.Microsecond)
	}
	s.lastTime = now
	return now
}

func timestamp(at time.Time) string {
	return fmt.Sprintf("%d.%06d", at.Unix(), at.Nanosecond()/1000)
}
