// Package pagerduty is a strict loopback stand-in for one service's Events API v2.
package pagerduty

import (
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"github.com/unstick-bot/unstick/test/standin/tracker"
)

// RoutingKey is the dummy credential.
const RoutingKey = "00000000000000000000000000standin"

// The methods are the event's actions.
const (
	Trigger     tracker.Method = "trigger"
	Acknowledge tracker.Method = "acknowledge"
	Resolve     tracker.Method = "resolve"
)

// Alert is what woke someone once. A trigger whose key has no open alert makes another.
type Alert struct {
	Payload
	Key   string
	Links []string
	// Last is the action that set its status.
	Last tracker.Method
}

// Payload is what a trigger says.
type Payload struct {
	Summary, Source, Severity, Component, Group, Class string
	Timestamp                                          time.Time
	Details                                            json.RawMessage `json:"custom_details"`
}

type event struct {
	RoutingKey string         `json:"routing_key"`
	Action     tracker.Method `json:"event_action"`
	DedupKey   string         `json:"dedup_key"`
	Payload    Payload
	Client     string
	Links      []struct{ Href, Text string }
}

// Server is one service. Its methods are safe for concurrent use.
type Server struct {
	*tracker.Server
	alerts []Alert
}

// Start serves on a free loopback port.
func Start() *Server {
	s := &Server{Server: tracker.Start(tracker.PlainVendor("PagerDuty"))}
	s.HandleSeveral("POST /v2/enqueue", func(r tracker.Request) tracker.Method {
		var sent event
		_ = r.Decode(&sent) // enqueue reports it.
		return sent.Action
	}, s.enqueue)
	return s
}

// Alerts returns every alert so far.
func (s *Server) Alerts() (alerts []Alert) {
	s.Locked(func() { alerts = slices.Clone(s.alerts) })
	return alerts
}

func (s *Server) enqueue(r tracker.Request) tracker.Reply {
	var sent event
	if err := r.Decode(&sent); err != nil {
		return invalid(err.Error())
	}
	payload := sent.Payload
	complete := payload.Summary != "" && payload.Source != "" && slices.Contains([]string{"critical", "error", "warning", "info"}, payload.Severity)
	open := slices.IndexFunc(s.alerts, func(alert Alert) bool { return alert.Key == sent.DedupKey && alert.Last != Resolve })
	switch {
	case sent.RoutingKey != RoutingKey:
		return tracker.Reply{Status: http.StatusBadRequest, Body: "Invalid routing key " + sent.RoutingKey}
	case !slices.Contains([]tracker.Method{Trigger, Acknowledge, Resolve}, sent.Action):
		return invalid("no such event_action")
	case len(r.Content) > 512_000 || len(payload.Summary) > 1024 || len(sent.DedupKey) > 255:
		return invalid("the event, its summary or its dedup_key is too long")
	case sent.DedupKey == "":
		return invalid("with no dedup_key, nothing can follow the event up")
	case sent.Action == Trigger && !complete:
		return invalid("a trigger needs a summary, a source and a severity")
	case sent.Action == Trigger && open < 0:
		alert := Alert{Payload: payload, Key: sent.DedupKey, Last: Trigger}
		for _, link := range sent.Links {
			alert.Links = append(alert.Links, link.Href)
		}
		s.alerts = append(s.alerts, alert)
	case sent.Action != Trigger && open >= 0:
		s.alerts[open].Last = sent.Action
	}
	return tracker.Reply{
		Status: http.StatusAccepted, Body: map[string]string{"status": "success", "message": "Event processed", "dedup_key": sent.DedupKey},
	}
}

func invalid(why string) tracker.Reply {
	return tracker.Reply{Status: http.StatusBadRequest, Fault: why, Body: map[string]string{"status": "invalid event", "message": why}}
}
