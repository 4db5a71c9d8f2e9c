package saved

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const stdinPath = "-"

// Inside a folder, these are plainly not saved state. Every other file must parse, so that none is lost unnoticed.
var (
	strayNames      = []string{"logs.txt", "readme", "readme.txt", "license", "license.txt", "makefile", "thumbs.db", "desktop.ini"}
	strayExtensions = []string{".md", ".log", ".html", ".pdf", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".sh", ".ps1", ".py", ".bak", ".swp"}
)

func isStray(name string) bool {
	name = strings.ToLower(name)
	return slices.Contains(strayNames, name) || slices.Contains(strayExtensions, filepath.Ext(name)) ||
		strings.HasSuffix(name, "~") || strings.HasSuffix(name, ":zone.identifier")
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") || name == "__MACOSX" }

// finder lists the files to read, and refuses too many bytes before any is read.
type finder struct {
	files     []string
	allowance int64
	// skip picks the files in a folder that are not read.
	skip func(name string) bool
	// tooBig and none are the errors for too many bytes, and for a folder with no file to read.
	tooBig, none error
	// ancestors are the folders being walked, to which a link may lead back.
	ancestors []fs.FileInfo
}

func findFiles(paths []string, limit int64) ([]string, error) {
	return (&finder{allowance: limit, skip: isStray, tooBig: errTooBig, none: errEmptyFolder}).find(paths)
}

func (f *finder) find(paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, errors.New("no file to read; name a file, a folder, or - for standard input")
	}
	for i, path := range paths {
		if slices.Contains(paths[:i], path) {
			continue
		}
		if err := f.addNamed(path); err != nil {
			return nil, err
		}
	}
	return f.files, nil
}

func (f *finder) addNamed(path string) error {
	if path == stdinPath {
		f.files = append(f.files, path)
		return nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return inFile(path, err)
	}
	if !info.IsDir() {
		return f.addFile(path, info)
	}
	before := len(f.files)
	if err := f.addFolder(path, info); err != nil {
		return err
	}
	if len(f.files) == before {
		return inFile(path, f.none)
	}
	return nil
}

func (f *finder) addFile(path string, info fs.FileInfo) error {
	if f.allowance -= info.Size(); f.allowance < 0 {
		return inFile(path, f.tooBig)
	}
	f.files = append(f.files, path)
	return nil
}

func (f *finder) addFolder(folder string, info fs.FileInfo) error {
	if slices.ContainsFunc(f.ancestors, func(ancestor fs.FileInfo) bool { return os.SameFile(ancestor, info) }) {
		return nil
	}
	f.ancestors = append(f.ancestors, info)
	defer func() { f.ancestors = f.ancestors[:len(f.ancestors)-1] }()

	entries, err := os.ReadDir(folder)
	if err != nil {
		return inFile(folder, err)
	}
	for _, entry := range entries {
		strayFile := !entry.IsDir() && f.skip(entry.Name())
		if isHidden(entry.Name()) || strayFile {
			continue
		}
		if err := f.addEntry(filepath.Join(folder, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

func (f *finder) addEntry(path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return inFile(path, err)
	case info.IsDir():
		return f.addFolder(path, info)
	case info.Mode().IsRegular():
		return f.addFile(path, info)
	}
	return nil
}
