package servicenow

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/unstick-bot/unstick/bot/ticket"
	"github.com/unstick-bot/unstick/internal/restcall"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// The states of an incident. One that is closed or canceled cannot be reopened.
const (
	stateInProgress = "2"
	stateResolved   = "6"
	stateClosed     = "7"
	stateCanceled   = "8"
)

const maxTitle = 160

func (t *Tracker) refOf(incident row) ticket.Ref {
	return ticket.Ref{ID: incident.ID, Key: incident.Number, URL: t.settings.URL + "/incident.do?sys_id=" + url.QueryEscape(incident.ID)}
}

// Create keeps the marker in correlation_id.
func (t *Tracker) Create(ctx context.Context, title string, body ticket.Text) (ticket.Ref, error) {
	values := map[string]string{
		"short_description": text.Shorten(title, maxTitle), "description": render(body),
		"correlation_id": body.Marker, "correlation_display": "Unstick",
	}
	maps.Copy(values, t.settings.Fields)
	var made row
	err := t.call(ctx, http.MethodPost, "", url.Values{}, values, &made)
	if err == nil && (made.ID == "" || made.Number == "") {
		err = errors.New("the user may not read the incident that it made in ServiceNow; " + giveRole)
	}
	return t.refOf(made), err
}

// Find checks each row, since ServiceNow drops a condition that it does not accept and returns other incidents.
func (t *Tracker) Find(ctx context.Context, marker string, _ time.Duration) (*ticket.Ref, error) {
	rows, err := t.list(ctx, url.Values{"sysparm_query": {"correlation_id=" + marker}, "sysparm_limit": {"10"}})
	for _, incident := range rows {
		if incident.CorrelationID != nil && *incident.CorrelationID == marker {
			return new(t.refOf(incident)), nil
		}
	}
	if len(rows) > 0 {
		return nil, errColumnsHidden
	}
	return nil, err
}

// Get counts an incident that can no longer be reopened as gone, so that a recurrence gets a new one.
func (t *Tracker) Get(ctx context.Context, ref ticket.Ref) (ticket.Issue, error) {
	var incident row
	err := t.call(ctx, http.MethodGet, ref.ID, url.Values{}, nil, &incident)
	switch {
	case restcall.StatusOf(err) == http.StatusNotFound:
		return ticket.Issue{Ref: ref, Status: ticket.Gone}, nil
	case err != nil:
		return ticket.Issue{}, err
	case incident.State == "":
		return ticket.Issue{}, errColumnsHidden
	case incident.State == stateClosed || incident.State == stateCanceled:
		return ticket.Issue{Ref: ref, Status: ticket.Gone}, nil
	case incident.State == stateResolved:
		return ticket.Issue{Ref: ref, Status: ticket.Closed}, nil
	}
	return ticket.Issue{Ref: ref, Status: ticket.Open}, nil
}

// Comment adds a work note, which the incident's caller does not see.
func (t *Tracker) Comment(ctx context.Context, ref ticket.Ref, comment ticket.Text) error {
	return t.call(ctx, http.MethodPatch, ref.ID, url.Values{}, map[string]string{"work_notes": render(comment)}, &row{})
}

// HasComment reads the display value of the work notes, which holds them all. Their own table is for administrators.
func (t *Tracker) HasComment(ctx context.Context, ref ticket.Ref, marker string) (bool, error) {
	var incident row
	if err := t.call(ctx, http.MethodGet, ref.ID, url.Values{"sysparm_display_value": {"true"}}, nil, &incident); err != nil {
		return false, err
	}
	if incident.WorkNotes == nil {
		return false, errColumnsHidden
	}
	return strings.Contains(*incident.WorkNotes, marker), nil
}

// Close stops at Resolved, from which an incident can be reopened.
func (t *Tracker) Close(ctx context.Context, ref ticket.Ref, ending v1alpha1.Phase) error {
	code := t.settings.UnfixedCloseCode
	if ending == v1alpha1.PhaseResolved {
		code = t.settings.CloseCode
	}
	notes := "Unstick's incident ended as " + string(ending) + ". The work notes have the details."
	return t.move(ctx, ref, map[string]string{"state": stateResolved, "close_code": code, "close_notes": notes})
}

// Reopen puts a resolved incident in progress.
func (t *Tracker) Reopen(ctx context.Context, ref ticket.Ref) error {
	return t.move(ctx, ref, map[string]string{"state": stateInProgress})
}

// move reads the state back, since ServiceNow answers 200 to a write that it ignores.
func (t *Tracker) move(ctx context.Context, ref ticket.Ref, values map[string]string) error {
	var incident row
	if err := t.call(ctx, http.MethodPatch, ref.ID, url.Values{}, values, &incident); err != nil {
		return err
	}
	if incident.State != values["state"] {
		return restcall.Refuse("ServiceNow did not change the state of %s; %s", ref.Key, giveRole)
	}
	return nil
}
