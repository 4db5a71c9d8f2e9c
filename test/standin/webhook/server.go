// Package webhook is a loopback endpoint that takes only what docs/receivers.md describes, and drops repeats as that page advises.
package webhook

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/unstick-bot/unstick/test/standin/tracker"
)

const key = "a dummy key of 32 bytes, no more"

// Secret is the dummy credential.
var Secret = "whsec_" + base64.StdEncoding.EncodeToString([]byte(key))

// The methods are the event's types.
const (
	Firing       tracker.Method = "alert.firing"
	Acknowledged tracker.Method = "alert.acknowledged"
	Resolved     tracker.Method = "alert.resolved"
	Ping         tracker.Method = "ping"
)

// Event is version 1 of the body.
type Event struct {
	Version int
	ID      string
	Type    tracker.Method
	Alert   struct {
		Incident, Cluster, Route, Cause, FindingID, Severity, Headline, Summary, CardURL, Ending string
		Namespaces, Chain, Workloads, Fixes, Gaps                                                []string
		Advice                                                                                   []struct{ Text, Command string }
		OpenedAt, Deadline, SnoozedUntil                                                         time.Time
		Storm, Acknowledged                                                                      bool
	}
}

// Server is one endpoint. Its methods are safe for concurrent use.
type Server struct {
	*tracker.Server
	events []Event
}

// Start serves on a free loopback port.
func Start() *Server {
	s := &Server{Server: tracker.Start(tracker.PlainVendor("the webhook"))}
	s.HandleSeveral("POST /{$}", func(r tracker.Request) tracker.Method {
		var event Event
		_ = r.Decode(&event) // receive reports it.
		return event.Type
	}, s.receive)
	return s
}

// Events returns those of a type, with each id once.
func (s *Server) Events(of tracker.Method) (events []Event) {
	s.Locked(func() { events = slices.Clone(s.events) })
	return slices.DeleteFunc(events, func(event Event) bool { return event.Type != of })
}

func (s *Server) receive(r tracker.Request) tracker.Reply {
	id, timestamp := r.Header.Get("webhook-id"), r.Header.Get("webhook-timestamp")
	mac := hmac.New(sha256.New, []byte(key))
	fmt.Fprintf(mac, "%s.%s.%s", id, timestamp, r.Content)
	seconds, _ := strconv.ParseInt(timestamp, 10, 64)
	signed := slices.Contains(strings.Fields(r.Header.Get("webhook-signature")), "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	if !signed || time.Since(time.Unix(seconds, 0)).Abs() > 5*time.Minute {
		return tracker.Reply{Status: http.StatusUnauthorized}
	}
	var event Event
	err := r.Decode(&event)
	known := slices.Contains([]tracker.Method{Firing, Acknowledged, Resolved, Ping}, event.Type)
	if err != nil || !known || event.Version != 1 || event.ID != id || (event.Type == Ping) != (event.Alert.Incident == "") {
		return tracker.Reply{Status: http.StatusBadRequest, Fault: fmt.Sprintf("not an event (%v): %s", err, r.Content)}
	}
	if !slices.ContainsFunc(s.events, func(earlier Event) bool { return earlier.ID == id }) {
		s.events = append(s.events, event)
	}
	return tracker.Reply{Status: http.StatusNoContent}
}
