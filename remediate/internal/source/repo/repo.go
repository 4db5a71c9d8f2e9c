// Package repo reads a repository's files within fixed limits, and holds changes to them in memory.
package repo

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// Past these limits a change is declined.
const (
	MaxEntries   = 100_000
	MaxFileSize  = 4 << 20
	MaxTotalSize = 256 << 20
)

// Each link may cost a call to the Git host.
const maxLinksRead = 100

// Repo is a repository with some files changed. Paths are clean and start at its root, which is ".".
type Repo struct {
	*stored
	changed map[string][]byte
}

// stored is what all versions of a Repo share.
type stored struct {
	fs       fs.FS
	modes    map[string]fs.FileMode
	children map[string][]string
	files    []string
	links    []string
	contents map[string][]byte
	total    int
}

// Open lists the repository. It reads no file yet.
func Open(files fs.FS) (*Repo, error) {
	s := &stored{fs: files, modes: map[string]fs.FileMode{}, children: map[string][]string{}, contents: map[string][]byte{}}
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("list the repository: %w", err)
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == ".terraform"):
			return fs.SkipDir
		case len(s.modes) == MaxEntries:
			return Decline("The repository has over %d files and directories, which is more than Unstick searches.", MaxEntries)
		case entry.Type()&fs.ModeSymlink != 0:
			s.links = append(s.links, name)
		case entry.Type().IsRegular():
			s.files = append(s.files, name)
		}
		s.modes[name] = entry.Type()
		if name != "." {
			s.children[path.Dir(name)] = append(s.children[path.Dir(name)], name)
		}
		return nil
	})
	return &Repo{stored: s}, err
}

// Files returns every regular file.
func (r *Repo) Files() []string { return r.files }

// Children returns the paths of what a directory holds, sorted.
func (r *Repo) Children(dir string) []string { return r.children[dir] }

// IsDir reports whether the path is a directory, and not a link to one.
func (r *Repo) IsDir(name string) bool { return r.modes[name].IsDir() }

// Has reports whether anything is at the path.
func (r *Repo) Has(name string) bool {
	_, has := r.modes[name]
	return has
}

// Require declines unless the path exists in the repository and no symbolic link leads to it.
func (r *Repo) Require(name string) error {
	if !fs.ValidPath(name) {
		return Decline("The path %s leaves the repository.", name)
	}
	for part := name; part != "."; part = path.Dir(part) {
		if r.modes[part]&fs.ModeSymlink != 0 {
			return Decline("%s is a symbolic link, which Unstick does not follow. Change the file that it points to.", part)
		}
	}
	if !r.Has(name) {
		return Decline("The repository has no %s on this branch.", name)
	}
	return nil
}

// Read returns a file's content, which the caller must not modify.
func (r *Repo) Read(name string) ([]byte, error) {
	if content, changed := r.changed[name]; changed {
		return content, nil
	}
	if content, read := r.contents[name]; read {
		return content, nil
	}
	if err := r.Require(name); err != nil {
		return nil, err
	}
	if !r.modes[name].IsRegular() {
		return nil, Decline("%s is not a file.", name)
	}
	file, err := r.fs.Open(name)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", name, err)
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, MaxFileSize+1))
	r.total += len(content)
	switch {
	case err != nil:
		return nil, fmt.Errorf("read %s: %w", name, err)
	case len(content) > MaxFileSize:
		return nil, Decline("%s is larger than %d MiB, which is more than Unstick reads.", name, MaxFileSize>>20)
	case r.total > MaxTotalSize:
		return nil, Decline("The repository's manifests are larger than %d MiB, which is more than Unstick reads.", MaxTotalSize>>20)
	}
	r.contents[name] = content
	return content, nil
}

// Mentions reports whether a file holds all the words. One that is too large to read holds none.
func (r *Repo) Mentions(name string, words ...string) (bool, error) {
	content, err := r.Read(name)
	if IsDeclined(err) && r.total <= MaxTotalSize {
		return false, nil
	}
	lacks := func(word string) bool { return !bytes.Contains(content, []byte(word)) }
	return err == nil && !slices.ContainsFunc(words, lacks), err
}

// With returns the repository with one more file changed.
func (r *Repo) With(name string, content []byte) *Repo {
	changed := map[string][]byte{}
	maps.Copy(changed, r.changed)
	changed[name] = content
	return &Repo{r.stored, changed}
}

// ChangedSince returns the sorted paths of the files that differ from an earlier version.
func (r *Repo) ChangedSince(earlier *Repo) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.changed)), func(name string) bool {
		before, changed := earlier.changed[name]
		if !changed {
			before = r.contents[name]
		}
		return bytes.Equal(before, r.changed[name])
	})
}

// LinkTo returns a symbolic link that leads to the file or to a directory above it, or else "".
func (r *Repo) LinkTo(name string) string {
	read := 0
	for _, link := range r.links {
		if isOtherType := path.Ext(link) != "" && path.Ext(link) != path.Ext(name); isOtherType && (!IsYAML(link) || !IsYAML(name)) {
			continue
		}
		// Of a link that is not read, a name like a part of the path is the only sign.
		leadsThere := slices.Contains(strings.Split(name, "/"), path.Base(link))
		if read++; read <= maxLinksRead {
			if target, err := fs.ReadLink(r.fs, link); err == nil {
				leadsThere = Within(path.Join(path.Dir(link), target), name)
			}
		}
		if leadsThere {
			return link
		}
	}
	return ""
}

// Within reports whether name is dir or lies below it.
func Within(dir, name string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

// IsYAML reports whether a file is named like YAML.
func IsYAML(name string) bool { return path.Ext(name) == ".yaml" || path.Ext(name) == ".yml" }
