// Package saved reads cluster state from the files that people save, and writes snapshots that it can read back.
package saved

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/unstick-bot/unstick/k8s/state"
)

// MaxBytes is the most that Load reads, over all its files.
const MaxBytes = 512 << 20

const bufferSize = 64 << 10

// Input is what the saved files hold.
type Input struct {
	Cluster *state.Cluster
	// Newest is the newest creation or event time of any object read, or the time at which a snapshot was taken.
	Newest time.Time
	// Unapplied counts the manifests that were left out because no cluster has ever held them.
	Unapplied int
}

// Foreign is offered, as JSON, each top-level document that is no Kubernetes object.
type Foreign func(document []byte) (recognised bool, err error)

// Load reads files, folders and, for the path "-", stdin. foreign may be nil.
func Load(paths []string, stdin io.Reader, foreign Foreign) (*Input, error) {
	return load(paths, stdin, foreign, MaxBytes)
}

func load(paths []string, stdin io.Reader, foreign Foreign, limit int64) (*Input, error) {
	files, err := findFiles(paths, limit)
	if err != nil {
		return nil, oneLine(err)
	}
	l := &loader{store: newStore(), foreign: foreign, stdin: stdin, allowance: limit}
	for _, path := range files {
		if err := l.readFile(path); err != nil {
			return nil, oneLine(inFile(path, err))
		}
	}
	if !l.foundState {
		return nil, oneLine(inFiles(paths, errOnlyManifests))
	}
	l.setCoverage()
	return &l.store.Input, nil
}

type loader struct {
	store     *store
	snapshots snapshots
	types     typeReader
	foreign   Foreign
	stdin     io.Reader
	// allowance is the number of bytes that may still be read.
	allowance int64
	// foundState is set once anything other than a manifest has been read.
	foundState bool
	// documents counts those of the current file.
	documents int
}

func (l *loader) readFile(path string) error {
	if path == stdinPath {
		if l.stdin == nil {
			return errEmpty
		}
		return l.read(l.stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return l.read(file)
}

func (l *loader) read(source io.Reader) error {
	metered := bufio.NewReaderSize(&limitReader{source, &l.allowance}, bufferSize)
	filtered := withoutLogs(transform.NewReader(metered, unicode.BOMOverride(transform.Nop)))
	text := bufio.NewReaderSize(filtered, bufferSize)

	l.documents = 0
	err := l.readText(text)
	// What is still being decoded came before whatever stopped the reading.
	err = cmp.Or(l.store.decoding.flush(), err)
	switch {
	case filtered.failure() != nil:
		// A parser's complaint about text that stopped short would hide why it did.
		return filtered.failure()
	case err != nil:
		return err
	case l.documents == 0:
		return errEmpty
	}
	if l.store.endFile() {
		l.foundState = true
	}
	return nil
}

func (l *loader) readText(text *bufio.Reader) error {
	start, _ := text.Peek(bufferSize) // A short file is no error, and read reports any other.
	start = bytes.TrimSpace(start)
	if err := wrongFormat(start); err != nil {
		return err
	}
	if bytes.HasPrefix(start, []byte("{")) || bytes.HasPrefix(start, []byte("[")) {
		return l.readJSON(text)
	}
	return l.readYAML(text)
}

func (l *loader) setCoverage() {
	for _, kind := range state.Kinds {
		coverage := state.Coverage{Completeness: state.Partial}
		if !l.store.saved[kind] {
			coverage = state.Coverage{Completeness: state.Unreadable, Reason: notSaved}
		}
		coverage = l.snapshots.refine(l.store.parts[kind], coverage)
		if reason, failed := l.store.undecoded[kind]; failed {
			coverage = state.Coverage{Completeness: state.Unreadable, Reason: reason}
		}
		l.store.Cluster.SetCoverage(kind, coverage)
	}
}

// notSaved is the same for every kind, so that their gaps read as one.
const notSaved = "they are not in the saved files; add them with kubectl get -o json, or use unstick snapshot"

// limitReader fails once more bytes have been read than are allowed.
type limitReader struct {
	source    io.Reader
	allowance *int64
}

func (m *limitReader) Read(p []byte) (int, error) {
	n, err := m.source.Read(p)
	if *m.allowance -= int64(n); *m.allowance < 0 {
		return 0, errTooBig
	}
	return n, err
}

func isEOF(err error) bool { return errors.Is(err, io.EOF) }
