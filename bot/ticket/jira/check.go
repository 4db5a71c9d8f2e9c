package jira

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/bot/ticket"
	"github.com/unstick-bot/unstick/internal/restcall"
	"github.com/unstick-bot/unstick/internal/text"
)

// Check cannot learn which transitions a workflow has, which Jira shows only for an issue.
func (t *Tracker) Check(ctx context.Context) error {
	if err := t.Reach(ctx); err != nil {
		return err
	}
	if err := t.checkPermissions(ctx); err != nil {
		return err
	}
	kind, err := t.issueType(ctx)
	if err != nil {
		return err
	}
	return cmp.Or(t.checkStatuses(kind.Statuses), t.checkFields(ctx, kind))
}

// permissions maps the keys of those that the bot needs to their names in Jira's settings.
var permissions = map[string]string{
	"CREATE_ISSUES": "Create Issues", "ADD_COMMENTS": "Add Comments", "TRANSITION_ISSUES": "Transition Issues", "RESOLVE_ISSUES": "Resolve Issues",
}

func (t *Tracker) checkPermissions(ctx context.Context) error {
	keys := slices.Sorted(maps.Keys(permissions))
	var held struct {
		Permissions map[string]struct{ HavePermission bool }
	}
	query := url.Values{"projectKey": {t.settings.Project}, "permissions": {strings.Join(keys, ",")}}
	if err := t.get(ctx, "mypermissions?"+query.Encode(), &held); err != nil {
		return err
	}
	var missing []string
	for _, key := range keys {
		if !held.Permissions[key].HavePermission {
			missing = append(missing, permissions[key])
		}
	}
	if missing != nil {
		return restcall.Refuse("the account lacks %s in project %s; grant that under Project settings, Permissions",
			text.List(missing), t.settings.Project)
	}
	return nil
}

type issueType struct {
	ID, Name string
	Subtask  bool
	Statuses []status
}

func (t *Tracker) issueType(ctx context.Context) (*issueType, error) {
	var kinds []issueType
	if err := t.get(ctx, "project/"+t.settings.Project+"/statuses", &kinds); err != nil {
		return nil, err
	}
	var names []string
	for _, kind := range slices.DeleteFunc(kinds, func(kind issueType) bool { return kind.Subtask }) {
		if kind.Name == t.settings.IssueType {
			return &kind, nil
		}
		names = append(names, kind.Name)
	}
	return nil, restcall.Refuse("project %s has no issue type %q; set jira.issueType to one of: %s",
		t.settings.Project, t.settings.IssueType, strings.Join(names, ", "))
}

func (t *Tracker) checkStatuses(statuses []status) error {
	var done, open []string
	for _, status := range statuses {
		if names := slices.Compact(status.names()); status.done() {
			done = append(done, names...)
		} else {
			open = append(open, names...)
		}
	}
	if done == nil {
		return restcall.Refuse("the workflow of %s has no status in the Done category; add one, or set another jira.issueType", t.settings.IssueType)
	}
	for i, name := range t.settings.ClosePath {
		possible := slices.Concat(open, done)
		if i == len(t.settings.ClosePath)-1 {
			possible = done
		}
		if rank(possible, name) == len(possible) {
			return restcall.Refuse("jira.closePath: %q cannot come there; use one of: %s", name, strings.Join(possible, ", "))
		}
	}
	if name := t.settings.ReopenStatus; name != "" && rank(open, name) == len(open) {
		return restcall.Refuse("jira.reopenStatus: %q is not an open status; use one of: %s", name, strings.Join(open, ", "))
	}
	return nil
}

type field struct {
	FieldID, Name             string
	Required, HasDefaultValue bool
}

func (t *Tracker) checkFields(ctx context.Context, kind *issueType) error {
	onScreen, err := t.createScreen(ctx, kind)
	if err != nil {
		return err
	}
	// Jira fills the reporter in with the caller.
	sent := t.newFields("", ticket.Text{})
	for _, field := range onScreen {
		if sent[field.FieldID] == nil && field.Required && !field.HasDefaultValue && field.FieldID != "reporter" {
			return restcall.Refuse("a new %s needs the field %q; give %s a value under jira.fields", kind.Name, field.Name, field.FieldID)
		}
		delete(sent, field.FieldID)
	}
	delete(sent, "project")
	delete(sent, "issuetype")
	if len(sent) > 0 {
		return restcall.Refuse("the screen for a new %s lacks %s; add that to it, or remove it from jira.fields or jira.labels",
			kind.Name, text.List(slices.Sorted(maps.Keys(sent))))
	}
	return nil
}

func (t *Tracker) createScreen(ctx context.Context, kind *issueType) ([]field, error) {
	var all []field
	for {
		var page struct {
			Total int
			// Cloud calls the list fields, and Data Center values.
			Fields, Values []field
		}
		path := fmt.Sprintf("issue/createmeta/%s/issuetypes/%s?startAt=%d", t.settings.Project, url.PathEscape(kind.ID), len(all))
		if err := t.get(ctx, path, &page); err != nil {
			return nil, err
		}
		fields := slices.Concat(page.Fields, page.Values)
		if all = append(all, fields...); len(all) >= page.Total || len(fields) == 0 {
			return all, nil
		}
	}
}
