// Package servicenow is a strict loopback stand-in for the incident table of a ServiceNow instance.
//
// Where the service ignores a column or a parameter that it does not know, this reports a fault.
package servicenow

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/unstick-bot/unstick/test/standin/tracker"
)

// The dummy credentials. Token is both the user's password and an API key.
const (
	User  = "unstick"
	Token = "servicenow-stand-in"
)

// StatusClosed is the tracker.Issue status of one that is past Resolved, and can no longer be changed.
const StatusClosed = "Closed"

// Options adjusts a Server. The zero value is a new instance, and a user with the role itil.
type Options struct {
	// HideCorrelation keeps the user from reading correlation_id, so a condition on it is dropped.
	HideCorrelation bool
	// LockState makes a write of the state do nothing.
	LockState bool
}

// Server is one instance. Its methods are safe for concurrent use.
type Server struct {
	*tracker.Server
	options Options
	// created holds the columns that each incident was made with, by number.
	created map[int]row
}

type row = map[string]string

const table = "/api/now/v2/table/incident"

// Start serves an empty table on a free loopback port.
func Start(options Options) *Server {
	s := &Server{Server: tracker.Start(tracker.PlainVendor("ServiceNow")), options: options, created: map[int]row{}}
	s.Handle("POST "+table, tracker.CreateIssue, guarded(s.create))
	s.HandleSeveral("GET "+table, either("sysparm_query=", tracker.ListIssues, tracker.GetProject), guarded(s.list))
	s.HandleSeveral("GET "+table+"/{id}", either("sysparm_display_value=", tracker.ListComments, tracker.GetIssue), guarded(s.onIncident(s.get)))
	s.HandleSeveral("PATCH "+table+"/{id}", either(`"work_notes":`, tracker.CreateComment, tracker.ChangeState), guarded(s.onIncident(s.update)))
	return s
}

// Created returns the columns that an incident was made with.
func (s *Server) Created(number int) (columns map[string]string) {
	s.Locked(func() { columns = maps.Clone(s.created[number]) })
	return columns
}

func either(sign string, with, without tracker.Method) func(tracker.Request) tracker.Method {
	return func(r tracker.Request) tracker.Method {
		if strings.Contains(r.URL.RawQuery+string(r.Content), sign) {
			return with
		}
		return without
	}
}

var parameters = []string{"sysparm_query", "sysparm_limit", "sysparm_fields", "sysparm_display_value", "sysparm_no_count"}

func guarded(handler func(tracker.Request) tracker.Reply) func(tracker.Request) tracker.Reply {
	return func(r tracker.Request) tracker.Reply {
		user, password, _ := r.BasicAuth()
		if signedIn := user == User && password == Token || r.Header.Get("x-sn-apikey") == Token; !signedIn {
			return refuse(http.StatusUnauthorized, "User Not Authenticated", "Required to provide Auth information")
		}
		for name := range r.URL.Query() {
			if !slices.Contains(parameters, name) {
				return invalid("no such parameter: " + name)
			}
		}
		return handler(r)
	}
}

func refuse(status int, message, detail string) tracker.Reply {
	return tracker.Reply{Status: status, Body: map[string]any{"error": row{"message": message, "detail": detail}, "status": "failure"}}
}

func invalid(why string) tracker.Reply {
	return tracker.Reply{Status: http.StatusBadRequest, Fault: why}
}

func result(status int, value any) tracker.Reply {
	return tracker.Reply{Status: status, Body: map[string]any{"result": value}}
}

func idOf(issue *tracker.Issue) string { return fmt.Sprintf("%032x", issue.Number) }

// visible takes a move for one to a group whose incidents the user may not read.
func visible(issue *tracker.Issue) bool { return !issue.Deleted && !issue.Moved }

func (s *Server) onIncident(handler func(tracker.Request, *tracker.Issue) tracker.Reply) func(tracker.Request) tracker.Reply {
	return func(r tracker.Request) tracker.Reply {
		for _, issue := range s.Store.All {
			if idOf(issue) == r.PathValue("id") && visible(issue) {
				return handler(r, issue)
			}
		}
		return refuse(http.StatusNotFound, "No Record found", "Record doesn't exist or ACL restricts the record retrieval")
	}
}

// show has the work notes only among display values, in which the state is a word.
func (s *Server) show(r tracker.Request, issue *tracker.Issue) row {
	state, word := "2", "In Progress"
	if issue.Status == StatusClosed {
		state, word = "7", StatusClosed
	} else if issue.Closed {
		state, word = "6", "Resolved"
	}
	shown := row{
		"sys_id": idOf(issue), "number": fmt.Sprintf("INC%07d", issue.Number), "state": state,
		"correlation_id": s.created[issue.Number]["correlation_id"], "work_notes": "",
	}
	if r.URL.Query().Get("sysparm_display_value") == "true" {
		shown["state"] = word
		for _, note := range slices.Backward(issue.Comments) {
			shown["work_notes"] += User + " (Work notes)\n" + note.Source + "\n\n"
		}
	}
	wanted := strings.Split(r.URL.Query().Get("sysparm_fields"), ",")
	maps.DeleteFunc(shown, func(column, _ string) bool {
		return !slices.Contains(wanted, column) || column == "correlation_id" && s.options.HideCorrelation
	})
	return shown
}

func (s *Server) get(r tracker.Request, issue *tracker.Issue) tracker.Reply {
	return result(http.StatusOK, s.show(r, issue))
}

// list applies the limit before access control.
func (s *Server) list(r tracker.Request) tracker.Reply {
	query := r.URL.Query().Get("sysparm_query")
	marker, filtered := strings.CutPrefix(query, "correlation_id=")
	limit, err := strconv.Atoi(r.URL.Query().Get("sysparm_limit"))
	if err != nil || query != "" && !filtered {
		return invalid("an unknown query, or no limit")
	}
	matching := slices.DeleteFunc(slices.Clone(s.Store.All), func(issue *tracker.Issue) bool {
		return issue.Deleted || filtered && !s.options.HideCorrelation && s.created[issue.Number]["correlation_id"] != marker
	})
	rows := []row{}
	for _, issue := range tracker.Page(matching, 0, limit) {
		if visible(issue) {
			rows = append(rows, s.show(r, issue))
		}
	}
	return result(http.StatusOK, rows)
}

// lengths has each column that may be written.
var lengths = map[string]int{
	"short_description": 160, "description": 4000, "correlation_id": 100, "correlation_display": 100, "work_notes": 4000,
	"state": 2, "close_code": 40, "close_notes": 4000, "assignment_group": 80, "caller_id": 80, "urgency": 1, "impact": 1,
}

func read(r tracker.Request) (values row, err error) {
	if err := r.Decode(&values); err != nil {
		return nil, err
	}
	for column, value := range values {
		if utf8.RuneCountInString(value) > lengths[column] {
			return nil, fmt.Errorf("there is no column %s, or it would be cut short", column)
		}
	}
	return values, nil
}

var live = regexp.MustCompile(`(?i)\[code\]|@\[[^\]]*\]|(https?://|www\.)\S+`)

func contentOf(text string) tracker.Content {
	return tracker.Content{Source: text, Text: text, Live: live.FindAllString(text, -1)}
}

func (s *Server) create(r tracker.Request) tracker.Reply {
	values, err := read(r)
	if err != nil {
		return invalid(err.Error())
	}
	issue := s.Store.Add(tracker.Issue{Title: values["short_description"], Body: contentOf(values["description"])})
	s.created[issue.Number] = values
	return result(http.StatusCreated, s.show(r, issue))
}

var closeCodes = []string{"Solution provided", "No resolution provided", "Workaround provided", "Resolved by change", "Duplicate"}

func (s *Server) update(r tracker.Request, issue *tracker.Issue) tracker.Reply {
	values, err := read(r)
	switch state := values["state"]; {
	case err != nil:
		return invalid(err.Error())
	case issue.Status == StatusClosed:
		return refuse(http.StatusForbidden, "Operation Failed", "ACL Exception Update Failed due to security constraints")
	case state == "" || s.options.LockState:
	case state == "6" && (!slices.Contains(closeCodes, values["close_code"]) || values["close_notes"] == ""):
		return refuse(http.StatusForbidden, "Operation Failed", "Data Policy Exception: The following fields are mandatory: Resolution code")
	case state == "6" || state == "2":
		issue.Closed, issue.Reason = state == "6", values["close_code"]
	default:
		return invalid("an incident is only resolved or put in progress, and not moved to state " + state)
	}
	if note := values["work_notes"]; note != "" {
		issue.Comments = append(issue.Comments, contentOf(note))
	}
	return s.get(r, issue)
}
