package gitrepo

import (
	"fmt"
	"path"
	"regexp"
	"strings"
)

// Entry is a line of git ls-tree.
type Entry struct{ Mode, Type, ID, Path string }

var objectID = regexp.MustCompile(`^[0-9a-f]{40}$`)

// Has reports whether id is the whole id of an object of the type.
func (r *Repository) Has(objectType, id string) bool {
	if !objectID.MatchString(id) {
		return false
	}
	found, _ := r.id("", "cat-file", "-t", id)
	return found == objectType
}

// List returns the entries of a tree, with paths from that tree.
func (r *Repository) List(tree string, recursive bool) ([]Entry, error) {
	arguments := []string{"ls-tree", "-z"}
	if recursive {
		arguments = append(arguments, "-r", "-t")
	}
	out, err := r.Git("", append(arguments, "--end-of-options", tree)...)
	var entries []Entry
	for line := range strings.SplitSeq(out, "\x00") {
		if about, name, found := strings.Cut(line, "\t"); found {
			fields := strings.Fields(about)
			entries = append(entries, Entry{fields[0], fields[1], fields[2], name})
		}
	}
	return entries, err
}

// Blob returns the content of a blob that exists.
func (r *Repository) Blob(id string) []byte { return []byte(r.mustGit("", "cat-file", "blob", id)) }

// Archive returns a commit as a tar.gz, in one directory, with .gitattributes applied as the hosts do.
func (r *Repository) Archive(commit string) []byte {
	return []byte(r.mustGit("", "archive", "--format=tar.gz", "--prefix="+path.Base(r.Name)+"-"+commit+"/", commit))
}

// Describe returns the tree and the message of a commit that exists.
func (r *Repository) Describe(commit string) (tree, message string) {
	tree, message, _ = strings.Cut(r.mustGit("", "show", "--no-patch", "--format=format:%T %B", commit), " ")
	return tree, message
}

// WriteBlob stores content, and returns its id.
func (r *Repository) WriteBlob(content []byte) string {
	return strings.TrimSpace(r.mustGit(string(content), "hash-object", "-w", "--stdin"))
}

// WriteTree stores the base tree with the entries put in, and returns its id.
func (r *Repository) WriteTree(base string, entries []Entry) (id string, err error) {
	var lines strings.Builder
	for _, entry := range entries {
		fmt.Fprintf(&lines, "%s %s\t%s\x00", entry.Mode, entry.ID, entry.Path)
	}
	r.withIndex(func(git func(string, ...string) (string, error)) {
		if _, err = git("", "read-tree", base); err != nil {
			return
		}
		if _, err = git(lines.String(), "update-index", "-z", "--index-info"); err == nil {
			id, err = git("", "write-tree")
		}
	})
	return strings.TrimSpace(id), err
}

// WriteCommit stores a commit, and returns its id.
func (r *Repository) WriteCommit(tree, message string, parents ...string) (string, error) {
	arguments := []string{"commit-tree", tree}
	for _, parent := range parents {
		arguments = append(arguments, "-p", parent)
	}
	return r.id(message, arguments...)
}

// CreateBranch fails if the branch exists.
func (r *Repository) CreateBranch(name, commit string) error {
	_, err := r.Git("", "update-ref", "refs/heads/"+name, commit, "")
	return err
}

// DeleteBranch closes the branch's open pull requests too, as both hosts do.
func (r *Repository) DeleteBranch(name string) {
	for _, request := range r.PullRequests() {
		if request.Branch == name && request.State == Open {
			r.Close(request.Number)
		}
	}
	r.mustGit("", "update-ref", "-d", "refs/heads/"+name)
}

// Protects reports whether the token may not create or delete the branch.
func (r *Repository) Protects(branch string) bool {
	matches, _ := path.Match(r.Settings().Protected, branch)
	return matches
}
