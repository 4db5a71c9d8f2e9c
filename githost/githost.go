// Package githost is what Unstick needs of GitHub and GitLab to propose a change without a clone.
// It has no way to merge, or to move a branch that exists.
package githost

import (
	"context"
	"io"
	"io/fs"

	"github.com/unstick-bot/unstick/internal/restcall"
)

// Repository is one repository on a host. Its errors are marked for package outcome, and no write is sent twice.
type Repository interface {
	Describe(ctx context.Context) (Info, error)
	// Branch returns the branch's newest commit, or nil if there is no such branch.
	Branch(ctx context.Context, name string) (*Commit, error)
	// HasTag reports whether a tag has the name.
	HasTag(ctx context.Context, name string) (bool, error)

	// List returns everything in the commit, or ErrTooLarge if the host will not list that much.
	List(ctx context.Context, commit Commit) ([]Entry, error)
	// Blob and Archive return a file's bytes and the commit's tar.gz, for the caller to close.
	Blob(ctx context.Context, id string) (io.ReadCloser, error)
	Archive(ctx context.Context, commit Commit) (io.ReadCloser, error)

	// CreateBranch makes a branch that has one commit on top of its parent, or nothing. It fails if the branch exists.
	CreateBranch(ctx context.Context, branch NewBranch) error
	// DeleteBranch succeeds if the branch is gone already.
	DeleteBranch(ctx context.Context, name string) error

	CreatePullRequest(ctx context.Context, request NewPullRequest) (PullRequest, error)
	// PullRequestFrom returns the first pull request that was made from the branch, in any state, or nil. Those from forks do not count.
	PullRequestFrom(ctx context.Context, branch string) (*PullRequest, error)
	PullRequest(ctx context.Context, number int) (PullRequest, error)
}

// maxEntries is the most that GitHub lists.
const maxEntries = 100_000

// ErrTooLarge is the error for a repository that has too many files to search.
var ErrTooLarge = restcall.Refuse("the repository has too many files to search; Unstick lists at most %d", maxEntries)

// Info is what a host says of a repository and of the caller's rights there.
type Info struct {
	DefaultBranch    string
	Public, Archived bool
	// ReadOnly is set where the host shows that the caller may not push. Some tokens' limits show only on a write.
	ReadOnly bool
}

// Commit is a Git commit.
type Commit struct {
	ID, Message string
	// Tree is the id of its root directory, on a host that lists directories by id.
	Tree string
}

// Entry is a file, a directory, a symbolic link or a submodule.
type Entry struct {
	Path string
	// ID is Git's hash of the content.
	ID string
	// Mode is Git's, such as 100644.
	Mode string
}

// FileMode gives a submodule as irregular.
func (e Entry) FileMode() fs.FileMode {
	switch e.Mode {
	case directoryMode:
		return fs.ModeDir | 0o555
	case "120000":
		return fs.ModeSymlink | 0o444
	case "160000":
		return fs.ModeIrregular
	}
	return 0o444
}

const directoryMode = "040000"

// NewBranch is a branch to make.
type NewBranch struct {
	Name, Message string
	Parent        Commit
	Files         []File
}

// File is the new content of a file that exists. It keeps its mode.
type File struct {
	Entry
	Content []byte
}

// NewPullRequest asks for Branch to be merged into Base. Description is Markdown.
type NewPullRequest struct{ Branch, Base, Title, Description string }

// State is how a pull request stands.
type State string

// The states.
const (
	Open State = "open"
	// Conflicting is open, and cannot be merged as it is.
	Conflicting State = "conflicting"
	Merged      State = "merged"
	// Closed is closed without a merge.
	Closed State = "closed"
)

// PullRequest is a pull request on GitHub or a merge request on GitLab.
type PullRequest struct {
	Number int
	// Name is the number as the host writes it: #12 or !12.
	Name, URL string
	State     State
}
