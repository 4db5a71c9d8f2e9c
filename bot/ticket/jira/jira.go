// Package jira keeps tickets in a project of Jira Cloud, through REST v3, or of Jira Data Center, through REST v2.
package jira

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/bot/ticket"
	"github.com/unstick-bot/unstick/internal/restcall"
)

// Settings name a project, and say how its tickets are made and closed.
type Settings struct {
	// URL is the site's address. APIURL replaces it in calls, for a scoped token of Jira Cloud.
	URL    string `json:"url"`
	APIURL string `json:"apiURL"`
	// Email is that of the token's owner on Jira Cloud. It is empty for Data Center.
	Email   string `json:"email"`
	Project string `json:"project"`
	// IssueType defaults to Task.
	IssueType string   `json:"issueType"`
	Labels    []string `json:"labels"`
	// Fields holds further fields of a new ticket, by id, as Jira's API takes them.
	Fields map[string]json.RawMessage `json:"fields"`
	// TransitionFields holds values in the same way, for any transition whose screen has the field.
	TransitionFields map[string]json.RawMessage `json:"transitionFields"`
	// Resolution is for an incident that was resolved, and UnfixedResolution for any other ending. By default they are found by name.
	Resolution        string `json:"resolution"`
	UnfixedResolution string `json:"unfixedResolution"`
	// CloseTransition and UnfixedTransition name the transition that closes the ticket, for the same two kinds of ending.
	CloseTransition   string `json:"closeTransition"`
	UnfixedTransition string `json:"unfixedTransition"`
	// ClosePath names the statuses through which a ticket is closed, the closed one last. By default it is one step.
	ClosePath    []string `json:"closePath"`
	ReopenStatus string   `json:"reopenStatus"`
}

// Tracker is a ticket.Tracker.
type Tracker struct {
	settings Settings
	edition
	http *http.Client
}

// edition is all that differs between Cloud and Data Center.
type edition struct {
	apiPath, searchPath string
	sign                func(*http.Request, string)
	// render gives the JSON of a description or a comment.
	render func(ticket.Text) json.RawMessage
	// credentials says how to fix a failure to sign in.
	credentials string
}

// New opens no connection.
func New(settings Settings, token restcall.Token) *Tracker {
	settings.URL = strings.TrimSuffix(settings.URL, "/")
	settings.APIURL = cmp.Or(strings.TrimSuffix(settings.APIURL, "/"), settings.URL)
	settings.IssueType = cmp.Or(settings.IssueType, "Task")
	edition := edition{
		apiPath: "/rest/api/2/", searchPath: "search", sign: restcall.Bearer, render: renderWiki,
		credentials: "replace the personal access token, or set jira.email if this is Jira Cloud",
	}
	if settings.Email != "" {
		edition.apiPath, edition.searchPath, edition.render = "/rest/api/3/", "search/jql", renderDocument
		edition.sign = func(request *http.Request, token string) { request.SetBasicAuth(settings.Email, token) }
		edition.credentials = "replace the API token, and check that jira.email is its owner's; a scoped token needs jira.apiURL"
	}
	return &Tracker{settings, edition, restcall.NewHTTPClient(token, edition.sign)}
}

// Reach reads the project. To a bad token, Jira Cloud answers that nothing exists.
func (t *Tracker) Reach(ctx context.Context) error {
	var project struct{ Key string }
	err := t.get(ctx, "project/"+t.settings.Project, &project)
	if restcall.StatusOf(err) == http.StatusNotFound {
		if err := t.get(ctx, "myself", nil); restcall.StatusOf(err) == http.StatusUnauthorized {
			return err
		}
	}
	if err == nil && project.Key != t.settings.Project {
		return restcall.Refuse("the key of project %s is now %q; update jira.project", t.settings.Project, project.Key)
	}
	return err
}

func (t *Tracker) get(ctx context.Context, path string, into any) error {
	return t.call(ctx, http.MethodGet, path, nil, nil, into)
}

func (t *Tracker) post(ctx context.Context, path string, body, into any) error {
	encoded, err := json.Marshal(body)
	if err != nil {
		return err
	}
	return t.call(ctx, http.MethodPost, path, nil, bytes.NewReader(encoded), into)
}

const maxReply = 16 << 20

func (t *Tracker) call(ctx context.Context, method, path string, header http.Header, body io.Reader, into any) error {
	request, err := http.NewRequestWithContext(ctx, method, t.settings.APIURL+t.apiPath+path, body)
	if err != nil {
		return err
	}
	request.Header = http.Header{"Accept": {"application/json"}, "Content-Type": {"application/json"}, "User-Agent": {"unstick"}}
	maps.Copy(request.Header, header)
	response, err := t.http.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	reply := json.NewDecoder(io.LimitReader(response.Body, maxReply))
	if response.StatusCode >= http.StatusMultipleChoices {
		message := complaints(reply)
		return restcall.Failure{Response: response, Message: message, Hint: t.hint(response.StatusCode, path, message)}.Err("Jira")
	}
	if into == nil {
		return nil
	}
	if err := reply.Decode(into); err != nil {
		return fmt.Errorf("cannot read Jira's answer (%w); check that jira.url is the site itself, with no sign-in page before it", err)
	}
	return nil
}

func complaints(reply *json.Decoder) string {
	var failure struct {
		ErrorMessages []string
		Errors        map[string]string
		// Message is from Atlassian's gateway, which scoped tokens go through.
		Message string
	}
	_ = reply.Decode(&failure) // A proxy's page says nothing that the status does not.
	for _, field := range slices.Sorted(maps.Keys(failure.Errors)) {
		failure.ErrorMessages = append(failure.ErrorMessages, field+": "+failure.Errors[field])
	}
	return strings.TrimSpace(strings.Join(append(failure.ErrorMessages, failure.Message), " "))
}

func (t *Tracker) hint(status int, path, message string) string {
	switch {
	case status < http.StatusBadRequest:
		return "a token is not sent after a redirect, so set jira.url to the site's final address"
	case status == http.StatusUnauthorized && strings.Contains(message, "scope"):
		return "make a token with the scopes read:jira-work, write:jira-work and read:jira-user"
	case status == http.StatusUnauthorized:
		return t.credentials
	case status == http.StatusForbidden || status == http.StatusNotFound:
		return "check jira.url, jira.project, and the account's permissions in project " + t.settings.Project
	case strings.HasSuffix(path, transitionsPath):
		return "set any field that Jira asks for under jira.transitionFields"
	}
	return "run unstick doctor, and set any field that Jira asks for under jira.fields"
}
