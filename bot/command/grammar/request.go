// Package grammar is what a person can ask of the bot: the text that follows /diagnose, and the request behind each button.
package grammar

import (
	"strings"
	"time"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Request is what a button asks for: a Query or one of the types below. A chat system stores it in the button, and decodes it on a press.
type Request interface{ isRequest() }

type (
	// Approve is a yes to one fix or undo. It names the plan, and carries none of its values.
	Approve struct {
		Incident string
		// Round makes the button void once the incident's approvals have been used or have expired.
		Round    int
		PlanHash string
	}
	// OpenPullRequest asks for one change to be proposed to its repository. Its Round is the incident's PullRequestRound.
	OpenPullRequest struct {
		Incident string
		Round    int
		Hash     string
	}
	// Edit opens the form for the values of an incident's fix.
	Edit struct{ Incident string }
	// Acknowledge says that the person is on it.
	Acknowledge struct{ Incident string }
	// Snooze silences an incident for a while. A zero duration ends the snooze.
	Snooze struct {
		Incident string
		Duration time.Duration
	}
	// OpenTicket asks for a ticket in the tracker of the channel's route.
	OpenTicket struct{ Incident string }
	// ShowCard takes an incident out of its digest.
	ShowCard struct {
		Incident string
		// FromList is set for a button in /diagnose incidents, which may be pressed far from where the card will appear.
		FromList bool
	}
	// IncidentDetails opens the details of an incident.
	IncidentDetails struct{ Incident string }
	// FindingDetails opens the details of a finding in the answer to a question.
	FindingDetails struct {
		Question
		ID string `json:"id"`
	}
	// Share makes a private answer public.
	Share struct{ ID string }
	// OpenLink is for the chat system to carry out. It is not passed to Press.
	OpenLink struct{ URL string }
)

func (Query) isRequest()           {}
func (Approve) isRequest()         {}
func (OpenPullRequest) isRequest() {}
func (Edit) isRequest()            {}
func (Acknowledge) isRequest()     {}
func (Snooze) isRequest()          {}
func (OpenTicket) isRequest()      {}
func (ShowCard) isRequest()        {}
func (IncidentDetails) isRequest() {}
func (FindingDetails) isRequest()  {}
func (Share) isRequest()           {}
func (OpenLink) isRequest()        {}

// Query is a parsed /diagnose. Posted buttons carry one as JSON, so the JSON names must not change.
type Query struct {
	// Subcommand is empty for a diagnosis.
	Subcommand string `json:"topic,omitempty"`
	Question
	// ForChannel asks for only what the channel may see.
	ForChannel bool `json:"forChannel,omitempty"`
	// From is the place in the answer's list at which a later page starts, counted from 1. Such a page has little but the list.
	From int `json:"from,omitempty"`
	// Like asks for the findings that one row stood for.
	Like Likeness `json:"like,omitzero"`
	// Section asks for the whole of one section of the report, by its title.
	Section string `json:"section,omitempty"`
	// Reason is why changes are paused.
	Reason string `json:"reason,omitempty"`
	Drain  Drain  `json:"drain,omitzero"`
}

// The subcommands.
const (
	HelpCommand      = "help"
	IncidentsCommand = "incidents"
	StatusCommand    = "status"
	HeadroomCommand  = "headroom"
	ReportCommand    = "report"
	PauseCommand     = "pause"
	PauseAllCommand  = "pause all"
	ResumeCommand    = "resume"
	// ResumeAutoCommand is a word of its own, so that nobody lifts a suspension of auto by typing resume twice.
	ResumeAutoCommand = "resume-auto"
)

var subcommands = []string{HelpCommand, IncidentsCommand, StatusCommand, HeadroomCommand, ReportCommand, PauseCommand, ResumeCommand, ResumeAutoCommand}

// Question is what a person asks about. An empty field means any.
type Question struct {
	Cluster string `json:"cluster,omitempty"`
	// Context comes from a pasted kubectl command. It picks a cluster only if it is the name of one, or of its context.
	Context   string `json:"context,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Kind      string `json:"kind,omitempty"`
	Name      string `json:"name,omitempty"`
}

// Target is the object or the namespace that is asked about, as far as it is known.
func (q Question) Target() state.Ref {
	if q.Name == "" && q.Namespace != "" {
		return state.Namespaces.Ref("", q.Namespace)
	}
	return state.Ref{Kind: q.Kind, Namespace: q.Namespace, Name: q.Name}
}

// Scope is for a question whose target is exact.
func (q Question) Scope() diagnose.Scope {
	if q.Name == "" {
		return diagnose.Scope{Namespace: q.Namespace}
	}
	return diagnose.Scope{Namespace: q.Namespace, Target: q.Target()}
}

// QuestionAbout returns the exact question about an object or a namespace.
func QuestionAbout(cluster string, target state.Ref) Question {
	if target.Kind == state.Namespaces.Name {
		return Question{Cluster: cluster, Namespace: target.Name}
	}
	return Question{Cluster: cluster, Namespace: target.Namespace, Kind: target.Kind, Name: target.Name}
}

// Names reports whether the question is NAME or "NOUN NAME". The parser takes a noun that it does not know for a namespace.
func (q Question) Names(noun, name string) bool {
	return q.Kind == "" && q.Name != "" && strings.EqualFold(q.Name, name) && (q.Namespace == "" || strings.EqualFold(q.Namespace, noun))
}

// Means reports whether the question could be about the object.
func (q Question) Means(ref state.Ref) bool {
	sameKind := q.Kind == "" || q.Kind == ref.Kind
	return q.Names(ref.Kind, ref.Name) || sameKind && q.Name == ref.Name && (q.Namespace == "" || q.Namespace == ref.Namespace)
}

// Likeness is what the findings of one row share. Buttons carry it as JSON.
type Likeness struct {
	Cluster string         `json:"cluster"`
	Cause   diagnose.Cause `json:"cause"`
	Title   string         `json:"title,omitempty"`
	Waiting bool           `json:"waiting,omitempty"`
}
