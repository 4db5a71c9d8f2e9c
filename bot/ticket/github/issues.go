package github

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/unstick-bot/unstick/bot/ticket"
	"github.com/unstick-bot/unstick/internal/restcall"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

const pageSize = 100

func refOf(issue *github.Issue) ticket.Ref {
	return ticket.Ref{ID: strconv.FormatInt(issue.GetID(), 10), Key: "#" + strconv.Itoa(issue.GetNumber()), URL: issue.GetHTMLURL()}
}

// numberOf gives 0, which no issue has, for the key of another kind of tracker.
func numberOf(ref ticket.Ref) int {
	number, _ := strconv.Atoi(strings.TrimPrefix(ref.Key, "#"))
	return number
}

// Create opens an issue.
func (t *Tracker) Create(ctx context.Context, title string, body ticket.Text) (ticket.Ref, error) {
	if err := t.creations.Wait(ctx); err != nil {
		return ticket.Ref{}, err
	}
	request := github.CreateIssueRequest{Title: title, Body: new(render(body)), Labels: t.settings.Labels}
	issue, response, err := t.api.Issues.Create(ctx, t.owner, t.name, request)
	return refOf(issue), t.explain(response, err)
}

// Find reads the repository's own list, newest first, which does not lag as search does.
func (t *Tracker) Find(ctx context.Context, marker string, age time.Duration) (*ticket.Ref, error) {
	oldest := time.Now().Add(-age - ticket.ClockSkew)
	options := &github.IssueListByRepoOptions{State: "all", Sort: "created", Direction: "desc", ListOptions: github.ListOptions{PerPage: pageSize}}
	for {
		issues, response, err := t.api.Issues.ListByRepo(ctx, t.owner, t.name, options)
		if err != nil {
			return nil, t.explain(response, err)
		}
		for _, issue := range issues {
			if strings.Contains(issue.GetBody(), marker) && !issue.IsPullRequest() {
				return new(refOf(issue)), nil
			}
		}
		if len(issues) == 0 || issues[len(issues)-1].GetCreatedAt().Before(oldest) || response.NextPage == 0 && response.After == "" {
			return nil, nil
		}
		options.ListOptions.Page, options.After = response.NextPage, response.After
	}
}

// Get keeps the address of a transferred issue, from which GitHub sends a browser on.
func (t *Tracker) Get(ctx context.Context, ref ticket.Ref) (ticket.Issue, error) {
	gone := ticket.Issue{Ref: ref, Status: ticket.Gone}
	issue, response, err := t.api.Issues.Get(ctx, t.owner, t.name, numberOf(ref))
	err = t.explain(response, err)
	switch status := restcall.StatusOf(err); {
	case status == http.StatusMovedPermanently || status == http.StatusNotFound || status == http.StatusGone:
		return gone, nil
	case err != nil:
		return ticket.Issue{}, err
	case refOf(issue).ID != ref.ID:
		return gone, nil
	case issue.GetState() == "closed":
		return ticket.Issue{Ref: refOf(issue), Status: ticket.Closed}, nil
	}
	return ticket.Issue{Ref: refOf(issue), Status: ticket.Open}, nil
}

// Comment adds a comment.
func (t *Tracker) Comment(ctx context.Context, ref ticket.Ref, comment ticket.Text) error {
	if err := t.creations.Wait(ctx); err != nil {
		return err
	}
	_, response, err := t.api.Issues.CreateComment(ctx, t.owner, t.name, numberOf(ref), github.IssueCommentRequest{Body: render(comment)})
	return t.explain(response, err)
}

// HasComment reads all the issue's comments.
func (t *Tracker) HasComment(ctx context.Context, ref ticket.Ref, marker string) (bool, error) {
	options := &github.IssueListCommentsOptions{ListOptions: github.ListOptions{PerPage: pageSize}}
	for {
		comments, response, err := t.api.Issues.ListComments(ctx, t.owner, t.name, numberOf(ref), options)
		if err != nil {
			return false, t.explain(response, err)
		}
		for _, comment := range comments {
			if strings.Contains(comment.GetBody(), marker) {
				return true, nil
			}
		}
		if options.Page = response.NextPage; options.Page == 0 {
			return false, nil
		}
	}
}

// Close calls only a resolved incident completed.
func (t *Tracker) Close(ctx context.Context, ref ticket.Ref, ending v1alpha1.Phase) error {
	if ending == v1alpha1.PhaseResolved {
		return t.setState(ctx, ref, "closed", "completed")
	}
	return t.setState(ctx, ref, "closed", "not_planned")
}

// Reopen opens a closed issue.
func (t *Tracker) Reopen(ctx context.Context, ref ticket.Ref) error {
	return t.setState(ctx, ref, "open", "reopened")
}

func (t *Tracker) setState(ctx context.Context, ref ticket.Ref, state, reason string) error {
	_, response, err := t.api.Issues.Update(ctx, t.owner, t.name, numberOf(ref), github.UpdateIssueRequest{State: &state, StateReason: &reason})
	return t.explain(response, err)
}
