package pullrequest

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/githost"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/remediate/internal/source"
)

// Request asks for one pull request.
type Request struct {
	// Key stands for the pull request for good, such as an incident's UID. The branch is named after it.
	Key string
	// Repository is that of an earlier Proposal for the key, if one may have been submitted. The key then stays with it.
	Repository string
	Cluster    *remediate.Cluster
	// Finding and Change should have just been computed from the live state.
	Finding *diagnose.Finding
	Change  Change
	// AskedBy names the person, and Incident the incident if there is one. Both are for the description.
	AskedBy, Incident string
}

// Proposal is a pull request that is ready to be opened.
type Proposal struct {
	// Repository is the Name of a listed one.
	Repository string
	// Existing is set where the key has its pull request already. The fields below are then empty.
	Existing *PullRequest

	Branch, Base       string
	Title, Description string
	// Checks are the sentences of the description that say what was checked in the cluster and the repository.
	Checks []string

	key    string
	parent githost.Commit
	files  []changedFile
}

type changedFile struct {
	githost.File
	before []byte
}

// Prepare follows the change's target to its source, and finds the bytes to change. It writes nothing.
func (o *Opener) Prepare(ctx context.Context, request Request) (*Proposal, error) {
	proposal, err := o.prepare(ctx, &request)
	if declined, is := errors.AsType[*Declined](err); is && len(request.Change.Patches) > 0 {
		declined.Reason = declined.Reason.In(request.Change.Patches[0].Target.Namespace)
		if !declined.Committed {
			declined.Instead = request.Change.Instruction()
		}
	}
	return proposal, err
}

func (o *Opener) prepare(ctx context.Context, request *Request) (*Proposal, error) {
	if o == nil {
		return nil, decline("The configuration lists no repository under pullRequests.")
	}
	if request.Key == "" {
		return nil, errors.New("a pull request needs a key")
	}
	if request.Repository != "" {
		if existing, err := o.Find(ctx, request.Repository, request.Key); existing != nil || err != nil {
			return proposalOf(existing), err
		}
	}
	if err := o.whyNotOffered(&request.Change); err != nil {
		return nil, err
	}
	places, err := o.locate(ctx, request)
	if err != nil {
		return nil, err
	}
	for _, place := range places {
		if existing, err := place.repository.find(ctx, request.Key); existing != nil || err != nil {
			return proposalOf(existing), err
		}
	}
	proposal, err := editOnePlace(ctx, places, request)
	switch {
	case err != nil:
		return nil, err
	case request.Repository != "" && proposal.Repository != request.Repository:
		return nil, decline("The source moved from %s to %s while the pull request was being opened.", request.Repository, proposal.Repository)
	}
	proposal.key, proposal.Branch = request.Key, branchFor(request.Key)
	proposal.Title, proposal.Description = titleOf(&request.Change), describe(request, proposal.Checks)
	return proposal, nil
}

func proposalOf(existing *PullRequest) *Proposal {
	if existing == nil {
		return nil
	}
	return &Proposal{Repository: existing.Repository, Existing: existing}
}

// editOnePlace succeeds only if exactly one of the places sets the value.
func editOnePlace(ctx context.Context, places []place, request *Request) (*Proposal, error) {
	var proposals []*Proposal
	var declines []error
	for _, place := range places {
		switch proposal, err := place.edit(ctx, request); {
		case isDeclined(err):
			declines = append(declines, err)
		case err != nil:
			return nil, err
		case !slices.ContainsFunc(proposals, proposal.isSame):
			proposals = append(proposals, proposal)
		}
	}
	switch len(proposals) {
	case 0:
		return nil, joinReasons(declines)
	case 1:
		return proposals[0], nil
	}
	one, other := proposals[0], proposals[1]
	return nil, decline("The value is set in several places: %s in %s, and %s in %s.", one.files[0].Path, one.Repository, other.files[0].Path, other.Repository)
}

// isSame reports whether two sources led to one edit, as when they share a values file.
func (p *Proposal) isSame(other *Proposal) bool {
	return p.Repository == other.Repository && p.message() == other.message()
}

// joinReasons makes one *Declined of several, and nil of none.
func joinReasons(declines []error) error {
	if len(declines) == 0 {
		return nil
	}
	all := &Declined{}
	for _, err := range declines {
		declined, _ := errors.AsType[*Declined](err)
		if declined.Committed {
			return declined
		}
		if !strings.Contains(all.Reason.String(), declined.Reason.String()) {
			all.Reason = (all.Reason + " " + declined.Reason).OneLine()
		}
	}
	return all
}

func (p place) edit(ctx context.Context, request *Request) (*Proposal, error) {
	base, head, err := p.repository.head(ctx, p.branch)
	if err != nil {
		return nil, err
	}
	snapshot, err := githost.NewSnapshot(ctx, p.repository.host, head)
	if err != nil {
		return nil, err
	}
	change, err := source.Edit(snapshot, p.definition, request.Change.Patches)
	switch declined, is := errors.AsType[*source.Declined](err); {
	case snapshot.Err() != nil: // guard: no pull request from a repository that was read in part
		return nil, snapshot.Err()
	case is:
		return nil, &Declined{Reason: sentence("In " + p.repository.Name() + ": " + declined.Reason), Committed: declined.Committed}
	case err != nil:
		return nil, decline("In %s: %v.", p.repository.Name(), err)
	}
	proposal := &Proposal{Repository: p.repository.Name(), Base: base, parent: head, Checks: slices.Concat(p.checks, change.Checks)}
	for _, file := range change.Files {
		entry, err := snapshot.Entry(file.Path)
		if err != nil || !entry.FileMode().IsRegular() || !isUnder(file.Path, p.definition.Allowed) {
			return nil, decline("The value is set in %s of %s, which is not a file that may be changed for this object.", file.Path, p.repository.Name())
		}
		proposal.files = append(proposal.files, changedFile{githost.File{Entry: entry, Content: file.After}, file.Before})
	}
	return proposal, nil
}

var commitID = regexp.MustCompile(`^[0-9a-fA-F]{7,64}$`)

// head returns the branch that a revision names, and its newest commit. An empty revision names the default branch.
func (r *repository) head(ctx context.Context, revision string) (branch string, head githost.Commit, err error) {
	info, err := r.describe(ctx)
	if err != nil {
		return "", head, err
	}
	if revision == "" {
		revision = info.DefaultBranch
	}
	const pinned = "The source is pinned to the %s %s of %s, so merging a pull request would not change what is applied."
	if !isBranchName(revision) || strings.HasPrefix(revision, "refs/") {
		return "", head, decline(pinned, "revision", revision, r.Name())
	}
	found, err := r.host.Branch(ctx, revision)
	if err != nil {
		return "", head, err
	}
	if found != nil {
		return revision, *found, nil
	}
	switch isTag, err := r.host.HasTag(ctx, revision); {
	case err != nil:
		return "", head, err
	case isTag:
		return "", head, decline(pinned, "tag", revision, r.Name())
	case commitID.MatchString(revision):
		return "", head, decline(pinned, "commit", revision, r.Name())
	}
	return "", head, decline("%s has no branch %s.", r.Name(), revision)
}
