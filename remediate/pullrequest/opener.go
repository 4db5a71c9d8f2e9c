// Package pullrequest proposes a fix, or advice that is one exact edit, to the repository that defines its target.
//
// Opening one takes two steps. Prepare only reads, and returns the change for the caller to show or record. Submit writes.
// Both may be repeated with the same key after a crash or a lost reply, and a key never gets a second pull request.
// Who may ask, the pause and a dry run are for the caller to check.
//
// An error is one of these:
//   - a *Declined: there is no one safe place for the change, and nothing was written;
//   - outcome.IsPermanent: the host or the cluster refuses until a person changes something;
//   - any other: try again with the same key, after outcome.RetryAfter if that is given. To give up instead, call Abandon.
package pullrequest

import (
	"context"
	"errors"
	"fmt"

	"github.com/unstick-bot/unstick/githost"
	"github.com/unstick-bot/unstick/githost/github"
	"github.com/unstick-bot/unstick/githost/gitlab"
	"github.com/unstick-bot/unstick/internal/restcall"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s"
)

// Opener opens and reads pull requests. It is safe for concurrent use.
type Opener struct {
	// ArgoCluster must be set where the settings name one cluster that holds every Application.
	ArgoCluster *k8s.Client

	settings     Settings
	repositories []*repository
}

// repository is a listed one, with its client.
type repository struct {
	*Repository
	host githost.Repository
}

// New opens no connection. It returns nil, which offers no change, if no repository is listed.
// secret returns a repository's token or its App's private key, and is called for each use.
func New(settings Settings, secret func(*Repository) (string, error)) (*Opener, error) {
	if len(settings.Repositories) == 0 {
		return nil, nil
	}
	o := &Opener{settings: settings}
	for i := range settings.Repositories {
		listed := &repository{Repository: &settings.Repositories[i]}
		token := func() (string, error) { return secret(listed.Repository) }
		var err error
		if listed.GitLab != nil {
			listed.host = gitlab.New(*listed.GitLab, token)
		} else if listed.host, err = github.New(*listed.GitHub, token); err != nil {
			return nil, fmt.Errorf("pullRequests.repositories[%d].github: %w", i, err)
		}
		o.repositories = append(o.repositories, listed)
	}
	return o, nil
}

func (o *Opener) named(name string) (*repository, error) {
	if o != nil {
		for _, listed := range o.repositories {
			if listed.Name() == name {
				return listed, nil
			}
		}
	}
	return nil, restcall.Refuse("%s is not under pullRequests.repositories", restcall.Printable(name))
}

// PullRequest is one that exists.
type PullRequest struct {
	// Repository is the Name of a listed one.
	Repository string
	githost.PullRequest
}

// String reads like acme/deploy#12, or acme/deploy!12 on GitLab.
func (p PullRequest) String() string { return p.Repository + p.Name }

// Declined says why no pull request is opened. Trying again will not help.
type Declined struct {
	// Reason is a sentence or two, and Instead is the change to make by hand. Both belong to the target's namespace.
	Reason, Instead text.Text
	// Committed is set where the repository already has the new values. Instead is then empty.
	Committed bool
}

func (d *Declined) Error() string { return d.Text().String() }

// Text is the reason, followed by the change to make.
func (d *Declined) Text() text.Text { return (d.Reason + " " + d.Instead).OneLine() }

func decline(format string, arguments ...any) error {
	return &Declined{Reason: text.Plain(restcall.Printable(fmt.Sprintf(format, arguments...)))}
}

func isDeclined(err error) bool {
	_, declined := errors.AsType[*Declined](err)
	return declined
}

// Read returns how a pull request stands now.
func (o *Opener) Read(ctx context.Context, repository string, number int) (PullRequest, error) {
	listed, err := o.named(repository)
	if err != nil {
		return PullRequest{}, err
	}
	found, err := listed.host.PullRequest(ctx, number)
	return PullRequest{repository, found}, err
}

// Find returns the key's pull request in whatever state, or nil. It may show one that conflicts as only open.
func (o *Opener) Find(ctx context.Context, repository, key string) (*PullRequest, error) {
	listed, err := o.named(repository)
	if err != nil {
		return nil, err
	}
	return listed.find(ctx, key)
}

func (r *repository) find(ctx context.Context, key string) (*PullRequest, error) {
	found, err := r.host.PullRequestFrom(ctx, branchFor(key))
	if found == nil {
		return nil, err
	}
	return &PullRequest{r.Name(), *found}, nil
}

// describe fails unless the repository is a fit place for a pull request.
func (r *repository) describe(ctx context.Context) (githost.Info, error) {
	info, err := r.host.Describe(ctx)
	switch {
	case err != nil:
	case info.Archived:
		err = restcall.Refuse("%s is archived, and takes no pull request", r.Name())
	case info.Public && !r.AllowPublic: // guard: no pull request in a public repository
		err = restcall.Refuse("%s is public, and a pull request names your cluster's objects; set allowPublic for it to go ahead", r.Name())
	case info.ReadOnly:
		err = restcall.Refuse("the token's user may not push to %s; give it the Write role on GitHub, or Developer on GitLab", r.Name())
	}
	return info, err
}
