package pullrequest

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/githost"
	"github.com/unstick-bot/unstick/internal/outcome"
	"github.com/unstick-bot/unstick/internal/restcall"
)

// branchFor is the only record of a key. Both hosts list a pull request by its branch, even after the branch is deleted.
func branchFor(key string) string { return fmt.Sprintf("unstick/%.8x", sha256.Sum256([]byte(key))) }

// trailer ends the message of Unstick's commits, and is followed by a digest of the change.
const trailer = "\n\nUnstick-Change: "

// message differs whenever the commit would, so it tells whether an earlier attempt's branch can be used.
func (p *Proposal) message() string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", p.Base)
	for _, file := range p.files {
		fmt.Fprintf(hash, "%q %q %q", file.Path, file.ID, file.Content)
	}
	return fmt.Sprintf("%s%s%.12x", p.Title, trailer, hash.Sum(nil))
}

// Open is Prepare and Submit, for a caller with nothing to do between them.
func (o *Opener) Open(ctx context.Context, request Request) (PullRequest, error) {
	proposal, err := o.Prepare(ctx, request)
	if err != nil {
		return PullRequest{}, err
	}
	return o.Submit(ctx, proposal)
}

// Submit makes the branch and opens the pull request, or returns the one that the key has.
// If the host refuses the pull request, the branch is removed again. outcome.IsConflict means that a file changed since Prepare.
func (o *Opener) Submit(ctx context.Context, proposal *Proposal) (PullRequest, error) {
	if proposal.Existing != nil {
		return *proposal.Existing, nil
	}
	listed, err := o.named(proposal.Repository)
	if err != nil {
		return PullRequest{}, err
	}
	switch existing, err := listed.find(ctx, proposal.key); {
	case err != nil:
		return PullRequest{}, err
	case existing != nil: // guard: a key has one pull request
		return *existing, nil
	}
	if err := listed.checkUnchanged(ctx, proposal); err != nil { // guard: no pull request for a file that has changed
		return PullRequest{}, err
	}
	if err := listed.push(ctx, proposal); err != nil {
		return PullRequest{}, fmt.Errorf("cannot create the branch %s in %s: %w", proposal.Branch, listed.Name(), err)
	}
	if err := listed.checkLineEndings(ctx, proposal); err != nil { // guard: no pull request that rewrites line endings
		return listed.recoverFrom(ctx, proposal, err)
	}
	created, err := listed.host.CreatePullRequest(ctx,
		githost.NewPullRequest{Branch: proposal.Branch, Base: proposal.Base, Title: proposal.Title, Description: proposal.Description})
	if err == nil {
		return PullRequest{listed.Name(), created}, nil
	}
	return listed.recoverFrom(ctx, proposal, fmt.Errorf("cannot open the pull request in %s: %w", listed.Name(), err))
}

// checkUnchanged fails if someone has pushed to one of the files since they were read.
func (r *repository) checkUnchanged(ctx context.Context, proposal *Proposal) error {
	head, err := r.host.Branch(ctx, proposal.Base)
	switch {
	case err != nil:
		return err
	case head == nil:
		return outcome.Conflict(fmt.Errorf("the branch %s of %s has just been deleted", restcall.Printable(proposal.Base), r.Name()))
	case head.ID == proposal.parent.ID:
		return nil
	}
	now, err := githost.NewSnapshot(ctx, r.host, *head)
	if err != nil {
		return err
	}
	for _, file := range proposal.files {
		if entry, _ := now.Entry(file.Path); entry != file.Entry {
			return outcome.Conflict(fmt.Errorf("someone has just changed %s in %s, so the change would conflict; try again",
				restcall.Printable(file.Path), r.Name()))
		}
	}
	return nil
}

// push leaves the branch with the proposal's commit. An earlier attempt may have made it, with this change or an outdated one.
func (r *repository) push(ctx context.Context, proposal *Proposal) error {
	isProposed := func(head *githost.Commit) bool {
		return head != nil && strings.TrimSpace(head.Message) == proposal.message()
	}
	switch left, err := r.host.Branch(ctx, proposal.Branch); {
	case err != nil || isProposed(left):
		return err
	case left == nil:
	case !isOurs(left): // guard: a branch with someone else's commit is left alone
		return restcall.Refuse("it exists, with someone else's commit; open a pull request from it, or delete it")
	default:
		if err := r.host.DeleteBranch(ctx, proposal.Branch); err != nil {
			return err
		}
	}
	branch := githost.NewBranch{Name: proposal.Branch, Message: proposal.message(), Parent: proposal.parent}
	for _, file := range proposal.files {
		branch.Files = append(branch.Files, file.File)
	}
	err := r.host.CreateBranch(ctx, branch)
	if _, limited := outcome.RetryAfter(err); err == nil || limited {
		return err
	}
	// The reply may have been lost, or another attempt may have got there first.
	if head, _ := r.host.Branch(ctx, proposal.Branch); isProposed(head) {
		return nil
	}
	return err
}

// checkLineEndings reads back a file that has CRLF, which older GitLab servers store with LF. The diff would then be of every line.
func (r *repository) checkLineEndings(ctx context.Context, proposal *Proposal) error {
	if !slices.ContainsFunc(proposal.files, func(file changedFile) bool { return bytes.Contains(file.Content, []byte("\r\n")) }) {
		return nil
	}
	head, err := r.host.Branch(ctx, proposal.Branch)
	if head == nil {
		return cmp.Or(err, fmt.Errorf("the branch %s of %s has just been deleted", proposal.Branch, r.Name()))
	}
	pushed, err := githost.NewSnapshot(ctx, r.host, *head)
	if err != nil {
		return err
	}
	for _, file := range proposal.files {
		switch stored, err := fs.ReadFile(pushed, file.Path); {
		case err != nil:
			return err
		case !bytes.Equal(stored, file.Content):
			return restcall.Refuse("the host of %s would change the line endings of all of %s; make the change by hand",
				r.Name(), restcall.Printable(file.Path))
		}
	}
	return nil
}

func isOurs(commit *githost.Commit) bool { return strings.Contains(commit.Message, trailer) }

// recoverFrom handles a failure once the branch has been made.
func (r *repository) recoverFrom(ctx context.Context, proposal *Proposal, failure error) (PullRequest, error) {
	existing, err := r.find(ctx, proposal.key)
	switch {
	case existing != nil:
		return *existing, nil
	case !outcome.IsRefused(failure):
		// The host may still be at work on it, and deleting the branch would then close it.
		return PullRequest{}, failure
	case err == nil:
		err = r.host.DeleteBranch(ctx, proposal.Branch)
	}
	if err != nil {
		return PullRequest{}, fmt.Errorf("%w; the branch %s could not be removed, and the next attempt will use it", failure, proposal.Branch)
	}
	return PullRequest{}, failure
}

// ErrOpened is Abandon's error for a key that has a pull request after all. Find returns it.
var ErrOpened = errors.New("the pull request was opened after all")

// Abandon removes the branch that an attempt may have left. Call it when a key whose Submit failed will not be tried again.
func (o *Opener) Abandon(ctx context.Context, repository, key string) error {
	listed, err := o.named(repository)
	if err != nil {
		return err
	}
	switch existing, err := listed.find(ctx, key); {
	case err != nil:
		return err
	case existing != nil:
		return ErrOpened
	}
	left, err := listed.host.Branch(ctx, branchFor(key))
	if err != nil || left == nil || !isOurs(left) {
		return err
	}
	return listed.host.DeleteBranch(ctx, branchFor(key))
}
