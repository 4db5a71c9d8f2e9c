package jira

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/unstick-bot/unstick/bot/ticket"
	"github.com/unstick-bot/unstick/internal/restcall"
)

type issue struct {
	ID, Key string
	Fields  struct {
		Description json.RawMessage
		Created     string
		Status      status
	}
}

type named struct {
	Name string `json:"name"`
}

func (t *Tracker) refOf(issue *issue) ticket.Ref {
	return ticket.Ref{ID: issue.ID, Key: issue.Key, URL: t.settings.URL + "/browse/" + url.PathEscape(issue.Key)}
}

func pathOf(key string) string { return "issue/" + url.PathEscape(key) }

// Create opens an issue.
func (t *Tracker) Create(ctx context.Context, title string, body ticket.Text) (ticket.Ref, error) {
	var created issue
	err := t.post(ctx, "issue", map[string]any{"fields": t.newFields(title, body)}, &created)
	if err == nil && created.Key == "" {
		err = fmt.Errorf("the answer from %s names no issue", t.settings.APIURL)
	}
	return t.refOf(&created), err
}

// newFields is keyed by id, since each project has fields of its own.
func (t *Tracker) newFields(title string, body ticket.Text) map[string]any {
	fields := map[string]any{
		"project": map[string]string{"key": t.settings.Project}, "issuetype": named{t.settings.IssueType},
		"summary": title, "description": t.render(body),
	}
	if len(t.settings.Labels) > 0 {
		fields["labels"] = t.settings.Labels
	}
	for id, value := range t.settings.Fields {
		fields[id] = value
	}
	return fields
}

// read returns nil for an issue that is not there, or not to be seen.
func (t *Tracker) read(ctx context.Context, key, fields string) (*issue, error) {
	var found issue
	err := t.get(ctx, pathOf(key)+"?fields="+fields, &found)
	if restcall.StatusOf(err) == http.StatusNotFound {
		return nil, nil
	}
	return &found, err
}

// Find reads issues by key, which does not lag as search does. Jira numbers a project's issues in order,
// so the one sought comes after any that search has from before the attempt.
func (t *Tracker) Find(ctx context.Context, marker string, age time.Duration) (*ticket.Ref, error) {
	marked := func(issue *issue) bool { return bytes.Contains(issue.Fields.Description, []byte(marker)) }
	indexed, err := t.newest(ctx, fmt.Sprintf(`description ~ %q`, marker))
	if err != nil {
		return nil, err
	}
	if indexed != nil && marked(indexed) {
		return new(t.refOf(indexed)), nil
	}
	before, err := t.newest(ctx, fmt.Sprintf(`created <= "-%dm"`, int(age.Abs().Minutes())+2))
	if err != nil {
		return nil, err
	}
	number := 0
	if before != nil {
		number, _ = strconv.Atoi(strings.TrimPrefix(before.Key, t.settings.Project+"-"))
	}
	// Deleted and restricted issues leave gaps. So long a one is taken for the end.
	const longestGap = 25
	for gap, latest := 0, time.Now().Add(ticket.ClockSkew-age); gap < longestGap; {
		number++
		next, err := t.read(ctx, t.settings.Project+"-"+strconv.Itoa(number), "description,created")
		switch {
		case err != nil:
			return nil, err
		case next == nil:
			gap++
		case marked(next):
			return new(t.refOf(next)), nil
		case next.createdAfter(latest):
			return nil, nil
		default:
			gap = 0
		}
	}
	return nil, nil
}

func (i *issue) createdAfter(moment time.Time) bool {
	created, err := time.Parse("2006-01-02T15:04:05.000-0700", i.Fields.Created)
	return err == nil && created.After(moment)
}

// newest returns the project's last issue that meets the condition, or nil. No text from a cluster may be in the condition.
func (t *Tracker) newest(ctx context.Context, condition string) (*issue, error) {
	query := url.Values{
		"jql": {fmt.Sprintf("project = %q AND %s ORDER BY key DESC", t.settings.Project, condition)}, "fields": {"description"}, "maxResults": {"1"},
	}
	var result struct{ Issues []issue }
	if err := t.get(ctx, t.searchPath+"?"+query.Encode(), &result); err != nil || len(result.Issues) == 0 {
		return nil, err
	}
	return &result.Issues[0], nil
}

// Get gives the new key of a moved issue, which Jira finds by its old one.
func (t *Tracker) Get(ctx context.Context, ref ticket.Ref) (ticket.Issue, error) {
	found, err := t.read(ctx, ref.Key, "status")
	switch {
	case err != nil:
		return ticket.Issue{}, err
	case found == nil || found.ID != ref.ID:
		return ticket.Issue{Ref: ref, Status: ticket.Gone}, nil
	case !strings.HasPrefix(found.Key, t.settings.Project+"-"):
		return ticket.Issue{Ref: t.refOf(found), Status: ticket.Gone}, nil
	case found.Fields.Status.done():
		return ticket.Issue{Ref: t.refOf(found), Status: ticket.Closed}, nil
	}
	return ticket.Issue{Ref: t.refOf(found), Status: ticket.Open}, nil
}

type comment struct {
	Body json.RawMessage `json:"body"`
}

// Comment adds a comment.
func (t *Tracker) Comment(ctx context.Context, ref ticket.Ref, text ticket.Text) error {
	return t.post(ctx, pathOf(ref.Key)+"/comment", comment{t.render(text)}, nil)
}

// HasComment reads all the issue's comments.
func (t *Tracker) HasComment(ctx context.Context, ref ticket.Ref, marker string) (bool, error) {
	for start := 0; ; {
		var page struct {
			Total    int
			Comments []comment
		}
		if err := t.get(ctx, pathOf(ref.Key)+"/comment?maxResults=100&startAt="+strconv.Itoa(start), &page); err != nil {
			return false, err
		}
		for _, comment := range page.Comments {
			if bytes.Contains(comment.Body, []byte(marker)) {
				return true, nil
			}
		}
		if start += len(page.Comments); start >= page.Total || len(page.Comments) == 0 {
			return false, nil
		}
	}
}
