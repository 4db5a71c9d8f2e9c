package githost

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/internal/restcall"
)

const (
	// maxFile bounds one file, and maxHeld all that a Snapshot reads.
	maxFile = 4 << 20
	maxHeld = 48 << 20
	// maxUnpacked bounds how much of an archive is looked through.
	maxUnpacked = 256 << 20
	// After fewReads calls for single files it is quicker to fetch the archive.
	fewReads = 12
	// A search that gets past firstReads files goes on to most others of their kind.
	firstReads = 2
	maxReads   = 200
)

// Snapshot is one commit as an fs.FS. It takes one call for the listing, one for each of the first few files that are read,
// and then one for the archive. It is not safe for concurrent use.
type Snapshot struct {
	ctx        context.Context
	repository Repository
	commit     Commit

	// directories are sorted by name. blobs are by id.
	directories map[string][]Entry
	blobs       map[string][]byte
	// byExtension counts the entries.
	byExtension  map[string]int
	reads, held  int
	err          error
	triedArchive bool
	// noArchive is why the archive could not be fetched, if that may pass.
	noArchive error
}

// NewSnapshot lists the commit. The context is also that of every later call, since fs.FS takes none.
func NewSnapshot(ctx context.Context, repository Repository, commit Commit) (*Snapshot, error) {
	entries, err := repository.List(ctx, commit)
	if err != nil {
		return nil, err
	}
	if len(entries) > maxEntries {
		return nil, ErrTooLarge
	}
	s := &Snapshot{ctx: ctx, repository: repository, commit: commit}
	s.directories, s.blobs, s.byExtension = map[string][]Entry{}, map[string][]byte{}, map[string]int{}
	slices.SortFunc(entries, byPath)
	for _, entry := range entries {
		s.directories[path.Dir(entry.Path)] = append(s.directories[path.Dir(entry.Path)], entry)
		s.byExtension[path.Ext(entry.Path)]++
	}
	return s, nil
}

// Err returns the first failure to fetch something. A search that met one has not seen the whole truth, whatever it returned.
func (s *Snapshot) Err() error { return s.err }

// Entry finds a path, and follows no link.
func (s *Snapshot) Entry(name string) (Entry, error) {
	if !fs.ValidPath(name) {
		return Entry{}, fs.ErrInvalid
	}
	if name == "." {
		return Entry{Path: name, ID: s.commit.Tree, Mode: directoryMode}, nil
	}
	parent, err := s.Entry(path.Dir(name))
	switch mode := parent.FileMode(); {
	case err != nil:
		return Entry{}, err
	case mode.IsRegular():
		return Entry{}, fs.ErrNotExist
	case !mode.IsDir():
		return Entry{}, errNotPlain
	}
	siblings := s.directories[parent.Path]
	i, found := slices.BinarySearchFunc(siblings, Entry{Path: name}, byPath)
	if !found {
		return Entry{}, fs.ErrNotExist
	}
	return siblings[i], nil
}

var errNotPlain = errors.New("symbolic links and submodules are not followed")

func byPath(a, b Entry) int { return strings.Compare(a.Path, b.Path) }

func (s *Snapshot) read(file Entry) ([]byte, error) {
	if content, known := s.blobs[file.ID]; known {
		return content, nil
	}
	if s.reads++; !s.triedArchive && s.err == nil && s.expectsManyLike(file) {
		// The archive is only a shortcut: what it does not give is fetched file by file.
		s.triedArchive, s.noArchive = true, s.unpack()
		return s.read(file)
	}
	if s.err == nil {
		s.err = s.fetch(file)
	}
	return s.blobs[file.ID], s.err
}

func (s *Snapshot) expectsManyLike(file Entry) bool {
	extension := path.Ext(file.Path)
	return s.reads >= fewReads || (s.reads > firstReads && slices.Contains(definitions, extension) && s.byExtension[extension] >= fewReads)
}

func (s *Snapshot) fetch(file Entry) error {
	if s.reads > maxReads && s.noArchive != nil {
		return fmt.Errorf("cannot fetch the repository's archive: %w", s.noArchive)
	}
	if s.reads > maxReads || s.held > maxHeld {
		return restcall.Refuse("the search would read too much of the repository: over %d files one by one, or over %d MiB", maxReads, maxHeld>>20)
	}
	body, err := s.repository.Blob(s.ctx, file.ID)
	if err != nil {
		return err
	}
	defer body.Close()
	content, err := io.ReadAll(io.LimitReader(body, maxFile+1))
	switch name := restcall.Printable(file.Path); {
	case err != nil:
		return fmt.Errorf("cannot read %s: %w", name, err)
	case len(content) > maxFile:
		// Its start is kept, and reading past that fails. A search may well skip such a file.
	case len(file.ID) == hex.EncodedLen(sha1.Size) && blobID(content) != file.ID:
		return fmt.Errorf("the host sent other bytes for %s than the commit has", name)
	}
	s.blobs[file.ID], s.held = content, s.held+len(content)
	return nil
}

// unpack reads as much of the archive as the limits allow.
func (s *Snapshot) unpack() error {
	body, err := s.repository.Archive(s.ctx, s.commit)
	if err != nil {
		return err
	}
	defer body.Close()
	unzipped, err := gzip.NewReader(body)
	if err != nil {
		return err
	}
	limited := &io.LimitedReader{R: unzipped, N: maxUnpacked}
	err = s.keep(tar.NewReader(limited))
	if _, cutOff := errors.AsType[*http.MaxBytesError](err); cutOff || limited.N == 0 || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// keep holds each file under the hash of its bytes. So one that .gitattributes has rewritten for export is never taken for the real one.
func (s *Snapshot) keep(archive *tar.Reader) error {
	for {
		header, err := archive.Next()
		if err != nil {
			return err
		}
		// A third of the room is left for files that have to be fetched singly.
		fits := header.Size <= maxFile && s.held+int(header.Size) <= maxHeld*2/3
		if header.Typeflag != tar.TypeReg || !fits || !slices.Contains(definitions, path.Ext(header.Name)) {
			continue
		}
		content := make([]byte, header.Size)
		if _, err := io.ReadFull(archive, content); err != nil {
			return err
		}
		const overhead = 128
		s.blobs[blobID(content)], s.held = content, s.held+len(content)+overhead
	}
}

// definitions are the kinds of file that are worth keeping from an archive.
var definitions = []string{".yaml", ".yml", ".json", ".tpl", ".tf", ".tfvars", ".tofu", ".hcl"}

func blobID(content []byte) string {
	hash := sha1.New()
	fmt.Fprintf(hash, "blob %d\x00", len(content))
	hash.Write(content)
	return hex.EncodeToString(hash.Sum(nil))
}
