package githost

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"time"
)

// Open implements fs.FS.
func (s *Snapshot) Open(name string) (fs.File, error) {
	entry, err := s.Entry(name)
	opened := &file{info: info{Entry: entry}}
	switch mode := entry.FileMode(); {
	case err != nil:
	case mode.IsDir():
		opened.unread = s.directories[name]
	case mode.IsRegular():
		var content []byte
		content, err = s.read(entry)
		opened.content.Reset(content)
		opened.size = int64(len(content))
	default:
		err = errNotPlain
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return opened, nil
}

// Stat implements fs.StatFS. It does not fetch a file, and so gives no size.
func (s *Snapshot) Stat(name string) (fs.FileInfo, error) {
	entry, err := s.Entry(name)
	if err != nil {
		return nil, &fs.PathError{Op: "stat", Path: name, Err: err}
	}
	return info{Entry: entry}, nil
}

type info struct {
	Entry
	size int64
}

func (i info) Name() string      { return path.Base(i.Path) }
func (i info) Size() int64       { return i.size }
func (i info) Mode() fs.FileMode { return i.FileMode() }
func (info) ModTime() time.Time  { return time.Time{} }
func (i info) IsDir() bool       { return i.FileMode().IsDir() }
func (info) Sys() any            { return nil }

// file is an open file or directory.
type file struct {
	info
	content bytes.Reader
	unread  []Entry
}

func (f *file) Stat() (fs.FileInfo, error) { return f.info, nil }
func (*file) Close() error                 { return nil }

func (f *file) Read(into []byte) (int, error) {
	if f.IsDir() {
		return 0, &fs.PathError{Op: "read", Path: f.Path, Err: errors.New("is a directory")}
	}
	if f.size > maxFile && f.content.Len() == 0 {
		return 0, &fs.PathError{Op: "read", Path: f.Path, Err: fmt.Errorf("it is larger than the %d MiB that Unstick reads of a file", maxFile>>20)}
	}
	return f.content.Read(into)
}

func (f *file) ReadDir(n int) ([]fs.DirEntry, error) {
	switch {
	case !f.IsDir():
		return nil, &fs.PathError{Op: "readdir", Path: f.Path, Err: errors.New("not a directory")}
	case n > 0 && len(f.unread) == 0:
		return nil, io.EOF
	case n <= 0 || n > len(f.unread):
		n = len(f.unread)
	}
	entries := make([]fs.DirEntry, n)
	for i, entry := range f.unread[:n] {
		entries[i] = fs.FileInfoToDirEntry(info{Entry: entry})
	}
	f.unread = f.unread[n:]
	return entries, nil
}
