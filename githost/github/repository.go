package github

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/google/go-github/v93/github"

	"github.com/unstick-bot/unstick/githost"
	"github.com/unstick-bot/unstick/internal/outcome"
	"github.com/unstick-bot/unstick/internal/restcall"
)

// Settings name a repository.
type Settings struct {
	// URL is the address of a GitHub Enterprise server. It is empty for github.com.
	URL string `json:"url"`
	// Repository is owner/name.
	Repository string `json:"repository"`
	// AppID is set to act as a GitHub App, whose private key then takes the place of a token.
	AppID int64 `json:"appID"`
}

// Repository is a githost.Repository.
type Repository struct {
	owner, name string
	api         *github.Client
	// app is nil where a token is used.
	app *installation
}

// New opens no connection. secret gives the token, or the App's private key.
func New(settings Settings, secret restcall.Token) (*Repository, error) {
	r := &Repository{}
	r.owner, r.name, _ = strings.Cut(settings.Repository, "/")
	signed := restcall.NewHTTPClient(secret, restcall.Bearer)
	if settings.AppID != 0 {
		asApp, err := NewClient(settings.URL, restcall.NewHTTPClient(appToken(settings.AppID, secret), restcall.Bearer))
		if err != nil {
			return nil, err
		}
		r.app = &installation{owner: r.owner, name: r.name, asApp: asApp}
		signed = restcall.NewSigningClient(r.app.sign)
	}
	var err error
	r.api, err = NewClient(settings.URL, signed)
	return r, err
}

// explain takes the permission that the call needs, in the words of GitHub's settings page.
func (r *Repository) explain(response *github.Response, err error, needs string) error {
	if err != nil && r.app != nil && response != nil && response.StatusCode == http.StatusUnauthorized {
		r.app.forget()
		return outcome.Refused(errors.New("GitHub no longer takes the App's token; the next attempt gets a new one"))
	}
	return Explain(response, err, func(status int) string {
		switch {
		case status < http.StatusBadRequest:
			return "the repository has moved, so update github.repository or github.url"
		case status == http.StatusUnauthorized:
			return "the token is wrong or has expired, so replace it"
		case status == http.StatusUnprocessableEntity && needs == writeContents:
			return "if a ruleset or a branch protection rule covers the branch, let Unstick create and delete the branches under unstick/"
		case status == http.StatusUnprocessableEntity:
			return "look at the branch on GitHub"
		}
		return fmt.Sprintf("Unstick needs %s of %s/%s", needs, r.owner, r.name)
	})
}

const (
	readContents      = "read access to the Contents"
	writeContents     = "write access to the Contents"
	readPullRequests  = "read access to the Pull requests"
	writePullRequests = "write access to the Pull requests"
)

// Describe implements githost.Repository.
func (r *Repository) Describe(ctx context.Context) (githost.Info, error) {
	found, response, err := r.api.Repositories.Get(ctx, r.owner, r.name)
	// An App has no role, and shows not even pull.
	role := found.GetPermissions()
	return githost.Info{
		DefaultBranch: found.GetDefaultBranch(), Public: !found.GetPrivate(), Archived: found.GetArchived(),
		ReadOnly: role.GetPull() && !role.GetPush(),
	}, r.explain(response, err, readContents)
}

// ref returns "" if there is no such ref.
func (r *Repository) ref(ctx context.Context, name string) (string, error) {
	ref, response, err := r.api.Git.GetRef(ctx, r.owner, r.name, name)
	err = r.explain(response, err, readContents)
	// An empty repository answers 409.
	if restcall.StatusOf(err) == http.StatusNotFound || outcome.IsConflict(err) {
		return "", nil
	}
	return ref.GetObject().GetSHA(), err
}

// Branch implements githost.Repository.
func (r *Repository) Branch(ctx context.Context, name string) (*githost.Commit, error) {
	id, err := r.ref(ctx, "heads/"+name)
	if id == "" || err != nil {
		return nil, err
	}
	commit, response, err := r.api.Git.GetCommit(ctx, r.owner, r.name, id)
	if err != nil {
		return nil, r.explain(response, err, readContents)
	}
	return &githost.Commit{ID: id, Message: commit.GetMessage(), Tree: commit.GetTree().GetSHA()}, nil
}

// HasTag implements githost.Repository.
func (r *Repository) HasTag(ctx context.Context, name string) (bool, error) {
	id, err := r.ref(ctx, "tags/"+name)
	return id != "", err
}

// List implements githost.Repository.
func (r *Repository) List(ctx context.Context, commit githost.Commit) ([]githost.Entry, error) {
	tree, response, err := r.api.Git.GetTree(ctx, r.owner, r.name, commit.Tree, true)
	if err != nil {
		return nil, r.explain(response, err, readContents)
	}
	if tree.GetTruncated() {
		return nil, githost.ErrTooLarge
	}
	var entries []githost.Entry
	for _, entry := range tree.Entries {
		entries = append(entries, githost.Entry{Path: entry.GetPath(), ID: entry.GetSHA(), Mode: entry.GetMode()})
	}
	return entries, nil
}

// Blob implements githost.Repository.
func (r *Repository) Blob(ctx context.Context, id string) (io.ReadCloser, error) {
	request, err := r.api.NewRequest(ctx, http.MethodGet, fmt.Sprintf("repos/%s/%s/git/blobs/%s", r.owner, r.name, id), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/vnd.github.raw+json")
	response, err := r.api.BareDo(request)
	if err != nil {
		return nil, r.explain(response, err, readContents)
	}
	return response.Body, nil
}

// Archive implements githost.Repository. GitHub answers with a link that is signed itself, so the token is not sent there.
func (r *Repository) Archive(ctx context.Context, commit githost.Commit) (io.ReadCloser, error) {
	link, response, err := r.api.Repositories.GetArchiveLink(ctx, r.owner, r.name, github.Tarball, &github.RepositoryContentGetOptions{Ref: commit.ID}, 0)
	if err != nil {
		return nil, r.explain(response, err, readContents)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, link.String(), nil)
	if err != nil {
		return nil, err
	}
	archive, err := restcall.NewSigningClient(func(*http.Request) error { return nil }).Do(request)
	if err != nil {
		// Unwrapping leaves out the link, with which anyone could read the repository.
		return nil, fmt.Errorf("no answer from %s: %w", link.Host, errors.Unwrap(err))
	}
	if archive.StatusCode != http.StatusOK {
		archive.Body.Close()
		return nil, fmt.Errorf("GitHub answered %d for the archive", archive.StatusCode)
	}
	return archive.Body, nil
}

// CreateBranch implements githost.Repository. The ref comes last, so an earlier failure leaves only objects that nothing leads to.
func (r *Repository) CreateBranch(ctx context.Context, branch githost.NewBranch) error {
	commit, err := r.createCommit(ctx, branch)
	if err != nil && !outcome.IsRefused(err) {
		return outcome.Refused(err)
	}
	if err != nil {
		return err
	}
	_, response, err := r.api.Git.CreateRef(ctx, r.owner, r.name, github.CreateRef{Ref: "refs/heads/" + branch.Name, SHA: commit.GetSHA()})
	return r.explain(response, err, writeContents)
}

// createCommit names no author, so that GitHub signs an App's commit.
func (r *Repository) createCommit(ctx context.Context, branch githost.NewBranch) (*github.Commit, error) {
	var entries []*github.TreeEntry
	for _, file := range branch.Files {
		content := github.Blob{Content: base64.StdEncoding.EncodeToString(file.Content), Encoding: new("base64")}
		blob, response, err := r.api.Git.CreateBlob(ctx, r.owner, r.name, content)
		if err != nil {
			return nil, r.explain(response, err, writeContents)
		}
		entries = append(entries, &github.TreeEntry{Path: &file.Path, Mode: &file.Mode, Type: new("blob"), SHA: blob.SHA})
	}
	tree, response, err := r.api.Git.CreateTree(ctx, r.owner, r.name, branch.Parent.Tree, entries)
	if err != nil {
		return nil, r.explain(response, err, writeContents)
	}
	wanted := github.Commit{Message: &branch.Message, Tree: tree, Parents: []*github.Commit{{SHA: &branch.Parent.ID}}}
	commit, response, err := r.api.Git.CreateCommit(ctx, r.owner, r.name, wanted, nil)
	return commit, r.explain(response, err, writeContents)
}

// DeleteBranch implements githost.Repository.
func (r *Repository) DeleteBranch(ctx context.Context, name string) error {
	response, err := r.api.Git.DeleteRef(ctx, r.owner, r.name, "heads/"+name)
	if err != nil && strings.Contains(err.Error(), "Reference does not exist") {
		return nil
	}
	return r.explain(response, err, writeContents)
}

// CreatePullRequest implements githost.Repository.
func (r *Repository) CreatePullRequest(ctx context.Context, request githost.NewPullRequest) (githost.PullRequest, error) {
	created, response, err := r.api.PullRequests.Create(ctx, r.owner, r.name,
		github.CreatePullRequest{Head: request.Branch, Base: request.Base, Title: &request.Title, Body: &request.Description})
	return pullRequestOf(created), r.explain(response, err, writePullRequests)
}

// PullRequestFrom implements githost.Repository. The list does not lag as search does, and outlasts the branch.
func (r *Repository) PullRequestFrom(ctx context.Context, branch string) (*githost.PullRequest, error) {
	options := &github.PullRequestListOptions{State: "all", Head: r.owner + ":" + branch, Sort: "created", Direction: "asc"}
	listed, response, err := r.api.PullRequests.List(ctx, r.owner, r.name, options)
	for _, found := range listed {
		if head := found.GetHead(); head.GetRef() == branch && head.GetRepo().GetID() == found.GetBase().GetRepo().GetID() {
			return new(pullRequestOf(found)), nil
		}
	}
	return nil, r.explain(response, err, readPullRequests)
}

// PullRequest implements githost.Repository.
func (r *Repository) PullRequest(ctx context.Context, number int) (githost.PullRequest, error) {
	found, response, err := r.api.PullRequests.Get(ctx, r.owner, r.name, number)
	return pullRequestOf(found), r.explain(response, err, readPullRequests)
}

func pullRequestOf(found *github.PullRequest) githost.PullRequest {
	request := githost.PullRequest{Number: found.GetNumber(), Name: "#" + strconv.Itoa(found.GetNumber()), URL: found.GetHTMLURL(), State: githost.Open}
	switch {
	case !found.GetMergedAt().IsZero():
		request.State = githost.Merged
	case found.GetState() == "closed":
		request.State = githost.Closed
	case found.GetMergeableState() == "dirty":
		request.State = githost.Conflicting
	}
	return request
}
