// Package github keeps tickets as issues of a repository on GitHub or GitHub Enterprise.
package github

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/go-github/v93/github"
	"golang.org/x/time/rate"

	githubhost "github.com/unstick-bot/unstick/githost/github"
	"github.com/unstick-bot/unstick/internal/restcall"
)

// Settings name a repository.
type Settings struct {
	// URL is the address of a GitHub Enterprise server or its API. It is empty for github.com.
	URL string `json:"url"`
	// Repository is owner/name.
	Repository string   `json:"repository"`
	Labels     []string `json:"labels"`
	// AllowPublic lets tickets, which name a cluster's objects, go to a repository that anyone can read.
	AllowPublic bool `json:"allowPublic"`
}

// Tracker is a ticket.Tracker.
type Tracker struct {
	settings    Settings
	owner, name string
	api         *github.Client
	// creations keeps under GitHub's limit of 80 new issues and comments a minute.
	creations *rate.Limiter
}

// New opens no connection.
func New(settings Settings, token restcall.Token) (*Tracker, error) {
	t := &Tracker{settings: settings, creations: rate.NewLimiter(1, 15)}
	t.owner, t.name, _ = strings.Cut(settings.Repository, "/")
	var err error
	t.api, err = githubhost.NewClient(settings.URL, restcall.NewHTTPClient(token, restcall.Bearer))
	return t, err
}

// Reach confirms that the repository is a fit place for tickets.
func (t *Tracker) Reach(ctx context.Context) error {
	_, err := t.repository(ctx)
	return err
}

func (t *Tracker) repository(ctx context.Context) (*github.Repository, error) {
	repository, response, err := t.api.Repositories.Get(ctx, t.owner, t.name)
	switch {
	case err != nil:
		return nil, t.explain(response, err)
	case !repository.GetHasIssues():
		return nil, restcall.Refuse("%s has no issues; turn them on under Settings, Features", t.settings.Repository)
	case repository.GetArchived():
		return nil, restcall.Refuse("%s is archived; set github.repository to another", t.settings.Repository)
	case !repository.GetPrivate() && !t.settings.AllowPublic:
		return nil, restcall.Refuse("%s is public, and tickets name your cluster's objects; use a private repository, or set github.allowPublic",
			t.settings.Repository)
	}
	return repository, nil
}

// Check cannot learn whether a fine-grained token may write, which GitHub shows only on a write.
func (t *Tracker) Check(ctx context.Context) error {
	repository, err := t.repository(ctx)
	if err != nil {
		return err
	}
	_, response, err := t.api.Issues.ListByRepo(ctx, t.owner, t.name, &github.IssueListByRepoOptions{ListOptions: github.ListOptions{PerPage: 1}})
	if err != nil {
		return t.explain(response, err)
	}
	// Anyone who can read may open issues and close their own. An app's token has no role, and shows not even pull.
	if role := repository.GetPermissions(); len(t.settings.Labels) > 0 && role.GetPull() && !role.GetPush() {
		return restcall.Refuse("GitHub would drop the labels; give the token's user the Write role on %s, or remove github.labels",
			t.settings.Repository)
	}
	return nil
}

func (t *Tracker) explain(response *github.Response, err error) error {
	return githubhost.Explain(response, err, t.hint)
}

func (t *Tracker) hint(status int) string {
	switch {
	case status < http.StatusBadRequest:
		return "the repository has moved, so update github.repository or github.url"
	case status == http.StatusUnauthorized:
		return "the token is wrong or has expired, so replace it"
	case status == http.StatusUnprocessableEntity:
		return "check github.labels"
	}
	return fmt.Sprintf("check github.repository, and that the token may read and write the issues of %s", t.settings.Repository)
}
