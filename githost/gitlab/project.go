package gitlab

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"github.com/unstick-bot/unstick/githost"
	"github.com/unstick-bot/unstick/internal/restcall"
)

const developer = 30

// Describe implements githost.Repository.
func (p *Project) Describe(ctx context.Context) (githost.Info, error) {
	type access struct {
		Level int `json:"access_level"`
	}
	var project struct {
		DefaultBranch string `json:"default_branch"`
		Visibility    string `json:"visibility"`
		Archived      bool   `json:"archived"`
		Permissions   struct {
			Project access `json:"project_access"`
			Group   access `json:"group_access"`
		} `json:"permissions"`
	}
	err := p.call(ctx, http.MethodGet, "", nil, &project)
	// An administrator, and a member of a group that the project is shared with, may show no level.
	level := max(project.Permissions.Project.Level, project.Permissions.Group.Level)
	return githost.Info{
		DefaultBranch: project.DefaultBranch, Public: project.Visibility == "public", Archived: project.Archived,
		ReadOnly: level > 0 && level < developer,
	}, err
}

func isNotFound(err error) bool { return restcall.StatusOf(err) == http.StatusNotFound }

// Branch implements githost.Repository.
func (p *Project) Branch(ctx context.Context, name string) (*githost.Commit, error) {
	var branch struct{ Commit struct{ ID, Message string } }
	switch err := p.call(ctx, http.MethodGet, "/repository/branches/"+url.PathEscape(name), nil, &branch); {
	case isNotFound(err):
		return nil, nil
	case err != nil:
		return nil, err
	}
	return &githost.Commit{ID: branch.Commit.ID, Message: branch.Commit.Message}, nil
}

// HasTag implements githost.Repository.
func (p *Project) HasTag(ctx context.Context, name string) (bool, error) {
	err := p.call(ctx, http.MethodGet, "/repository/tags/"+url.PathEscape(name), nil, nil)
	if isNotFound(err) {
		return false, nil
	}
	return err == nil, err
}

// List implements githost.Repository.
func (p *Project) List(ctx context.Context, commit githost.Commit) ([]githost.Entry, error) {
	var entries []githost.Entry
	err := p.call(ctx, http.MethodGet, "/repository/tree?recursive=true&pagination=none&ref="+url.QueryEscape(commit.ID), nil, &entries)
	if _, cutOff := errors.AsType[*http.MaxBytesError](err); cutOff {
		return nil, githost.ErrTooLarge
	}
	return entries, err
}

// Blob implements githost.Repository.
func (p *Project) Blob(ctx context.Context, id string) (io.ReadCloser, error) {
	return p.download(ctx, "/repository/blobs/"+url.PathEscape(id)+"/raw")
}

// Archive implements githost.Repository.
func (p *Project) Archive(ctx context.Context, commit githost.Commit) (io.ReadCloser, error) {
	return p.download(ctx, "/repository/archive.tar.gz?include_lfs_blobs=false&sha="+url.QueryEscape(commit.ID))
}

func (p *Project) download(ctx context.Context, path string) (io.ReadCloser, error) {
	response, err := p.send(ctx, http.MethodGet, path, nil)
	if err != nil {
		return nil, err
	}
	return response.Body, nil
}

// CreateBranch implements githost.Repository. With start_sha and without force, GitLab refuses a branch that exists.
func (p *Project) CreateBranch(ctx context.Context, branch githost.NewBranch) error {
	type action struct {
		Action   string `json:"action"`
		Path     string `json:"file_path"`
		Encoding string `json:"encoding"`
		Content  []byte `json:"content"`
	}
	commit := struct {
		Branch  string   `json:"branch"`
		Parent  string   `json:"start_sha"`
		Message string   `json:"commit_message"`
		Actions []action `json:"actions"`
	}{Branch: branch.Name, Parent: branch.Parent.ID, Message: branch.Message}
	for _, file := range branch.Files {
		commit.Actions = append(commit.Actions, action{"update", file.Path, "base64", file.Content})
	}
	err := p.call(ctx, http.MethodPost, "/repository/commits", commit, nil)
	return err
}

// DeleteBranch implements githost.Repository.
func (p *Project) DeleteBranch(ctx context.Context, name string) error {
	err := p.call(ctx, http.MethodDelete, "/repository/branches/"+url.PathEscape(name), nil, nil)
	if isNotFound(err) {
		return nil
	}
	return err
}

type mergeRequest struct {
	IID           int    `json:"iid"`
	URL           string `json:"web_url"`
	State         string `json:"state"`
	HasConflicts  bool   `json:"has_conflicts"`
	Branch        string `json:"source_branch"`
	SourceProject int    `json:"source_project_id"`
	TargetProject int    `json:"target_project_id"`
}

// pullRequest takes "locked", which lasts while a merge is under way, for open.
func (m mergeRequest) pullRequest() githost.PullRequest {
	request := githost.PullRequest{Number: m.IID, Name: "!" + strconv.Itoa(m.IID), URL: m.URL, State: githost.Open}
	switch {
	case m.State == "merged":
		request.State = githost.Merged
	case m.State == "closed":
		request.State = githost.Closed
	case m.HasConflicts:
		request.State = githost.Conflicting
	}
	return request
}

// CreatePullRequest implements githost.Repository.
func (p *Project) CreatePullRequest(ctx context.Context, request githost.NewPullRequest) (githost.PullRequest, error) {
	wanted := struct {
		Source       string `json:"source_branch"`
		Target       string `json:"target_branch"`
		Title        string `json:"title"`
		Description  string `json:"description"`
		RemoveSource bool   `json:"remove_source_branch"`
	}{request.Branch, request.Base, request.Title, request.Description, true}
	var created mergeRequest
	err := p.call(ctx, http.MethodPost, "/merge_requests", wanted, &created)
	return created.pullRequest(), err
}

// PullRequestFrom implements githost.Repository.
func (p *Project) PullRequestFrom(ctx context.Context, branch string) (*githost.PullRequest, error) {
	query := url.Values{"source_branch": {branch}, "state": {"all"}, "order_by": {"created_at"}, "sort": {"asc"}, "per_page": {"100"}}
	var listed []mergeRequest
	err := p.call(ctx, http.MethodGet, "/merge_requests?"+query.Encode(), nil, &listed)
	for _, found := range listed {
		if found.Branch == branch && found.SourceProject == found.TargetProject {
			return new(found.pullRequest()), nil
		}
	}
	return nil, err
}

// PullRequest implements githost.Repository.
func (p *Project) PullRequest(ctx context.Context, number int) (githost.PullRequest, error) {
	var found mergeRequest
	err := p.call(ctx, http.MethodGet, "/merge_requests/"+strconv.Itoa(number), nil, &found)
	return found.pullRequest(), err
}
