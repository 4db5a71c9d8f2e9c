// Package gitrepo is what the stand-ins for Git hosts share: a real Git repository, kept by the git program, and its pull requests.
// A failure of git itself is a fault of the test's machine, and panics.
package gitrepo

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// DefaultBranch is the branch that a repository starts with.
const DefaultBranch = "main"

// Files are contents by path.
type Files map[string]string

// Settings are what an owner can change. The zero value is a private repository to which the stand-in's token may write.
type Settings struct {
	Public, Archived bool
	// ReadOnly takes away the right to push, and NoPullRequests only that to open a pull request.
	ReadOnly, NoPullRequests bool
	// Protected is a pattern, as for path.Match, of the branches that the token may not create or delete.
	Protected string
	// RewritesCRLF has a commit through GitLab's API store LF, as its servers did while they set core.autocrlf to input.
	RewritesCRLF bool
}

// Repository is a bare repository in a temporary directory. Its methods are safe for concurrent use.
type Repository struct {
	// Name is its path on the host, and CloneURL is what an Application or a GitRepository would call it.
	Name, CloneURL string
	// Dir may be given to git, to clone it.
	Dir string

	mu       sync.Mutex
	settings Settings
	requests []*PullRequest
}

// New makes a repository with the files in one commit.
func New(server, name string, files Files) *Repository {
	dir, err := os.MkdirTemp("", "unstick-git-")
	if err != nil {
		panic(err)
	}
	r := &Repository{Name: name, CloneURL: server + "/" + name + ".git", Dir: dir}
	r.mustGit("", "init", "--quiet", "--bare", "--template=", "--initial-branch="+DefaultBranch)
	r.Commit(DefaultBranch, files)
	return r
}

// Remove deletes the directory.
func (r *Repository) Remove() { _ = os.RemoveAll(r.Dir) }

// Configure replaces the settings.
func (r *Repository) Configure(settings Settings) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.settings = settings
}

// Settings returns the settings.
func (r *Repository) Settings() Settings {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.settings
}

func (r *Repository) command(input string, arguments ...string) *exec.Cmd {
	command := exec.Command("git", arguments...)
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "GIT_DIR=" + r.Dir, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull,
		"GIT_AUTHOR_NAME=stand-in", "GIT_AUTHOR_EMAIL=stand-in@example.com", "GIT_COMMITTER_NAME=stand-in", "GIT_COMMITTER_EMAIL=stand-in@example.com",
	}
	command.Stdin = strings.NewReader(input)
	return command
}

func run(command *exec.Cmd) (string, error) {
	var complaint bytes.Buffer
	command.Stderr = &complaint
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", command, err, &complaint)
	}
	return string(out), nil
}

// Git runs git in the repository.
func (r *Repository) Git(input string, arguments ...string) (string, error) {
	return run(r.command(input, arguments...))
}

// id runs a command that prints an object's id.
func (r *Repository) id(input string, arguments ...string) (string, error) {
	out, err := r.Git(input, arguments...)
	return strings.TrimSpace(out), err
}

func (r *Repository) mustGit(input string, arguments ...string) string {
	out, err := r.Git(input, arguments...)
	if err != nil {
		panic(err)
	}
	return out
}

// Commit adds or replaces files as a person's push would. A new branch starts from the default one.
func (r *Repository) Commit(branch string, files Files) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var stream strings.Builder
	fmt.Fprintf(&stream, "commit refs/heads/%s\ncommitter stand-in <stand-in@example.com> now\ndata 13\nUpdate files\n", branch)
	for _, start := range []string{branch, DefaultBranch} {
		if parent := r.Head(start); parent != "" {
			fmt.Fprintf(&stream, "from %s\n", parent)
			break
		}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", name, len(files[name]), files[name])
	}
	r.mustGit(stream.String(), "fast-import", "--quiet", "--date-format=now")
}

// Tag tags the head of the default branch.
func (r *Repository) Tag(name string) { r.mustGit("", "tag", name, DefaultBranch) }

// Resolve returns the id that a whole ref, such as refs/tags/v1, points to, or "".
func (r *Repository) Resolve(ref string) string {
	id, _ := r.id("", "show-ref", "--verify", "--hash", ref)
	return id
}

// Head returns the branch's newest commit, or "".
func (r *Repository) Head(branch string) string { return r.Resolve("refs/heads/" + branch) }

// Branches returns their names in order.
func (r *Repository) Branches() []string {
	return strings.Fields(r.mustGit("", "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"))
}

// File returns a file's content on a branch.
func (r *Repository) File(branch, name string) string {
	return r.mustGit("", "cat-file", "blob", "refs/heads/"+branch+":"+name)
}

// Checkout writes a branch's files into a directory that exists.
func (r *Repository) Checkout(branch, dir string) {
	r.withIndex(func(git func(string, ...string) (string, error)) {
		if _, err := git("", "--work-tree="+dir, "read-tree", "--reset", "-u", "refs/heads/"+branch); err != nil {
			panic(err)
		}
	})
}

// withIndex gives use a way to run git with an empty index of its own.
func (r *Repository) withIndex(use func(git func(input string, arguments ...string) (string, error))) {
	dir, err := os.MkdirTemp(r.Dir, "index-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	use(func(input string, arguments ...string) (string, error) {
		command := r.command(input, arguments...)
		command.Env = append(command.Env, "GIT_INDEX_FILE="+filepath.Join(dir, "index"))
		return run(command)
	})
}
