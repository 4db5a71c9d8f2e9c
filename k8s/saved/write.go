package saved

import (
	"bufio"
	"cmp"
	"context"

	// Kubernetes types rely on this package's meaning of omitempty: an empty label selector is not an absent one.
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/unstick-bot/unstick/k8s/state"
)

const (
	folderMode = 0o700
	fileMode   = 0o600
	// Most kinds have few objects, and cost little more than a round trip.
	kindsAtOnce = 4
)

// Lister calls each for every object of the kind. The text of its error is kept as the reason why the kind is unreadable.
// It is called for several kinds at once, and its context ends when the snapshot has failed.
type Lister func(ctx context.Context, kind *state.Kind, each func(state.Object) error) error

// Summary says what a snapshot holds.
type Summary struct {
	Objects int
	// Unread is in the order in which the kinds were given.
	Unread []Unread
}

// Unread is a kind that could not be read.
type Unread struct {
	Kind   *state.Kind
	Reason string
}

// Write saves a scrubbed snapshot of the kinds in dir, which must be new or empty. If it fails, it removes what it wrote.
func Write(ctx context.Context, dir string, takenAt time.Time, kinds []*state.Kind, list Lister) (Summary, error) {
	created, err := prepareFolder(dir)
	if err != nil {
		return Summary{}, oneLine(err)
	}
	w := &writer{dir: dir, list: list, manifest: manifest{
		Metadata: manifestMetadata{Name: "snapshot", TakenAt: takenAt.UTC()},
		Complete: map[string]int{},
		Failed:   map[string]string{},
	}}
	w.manifest.SetGroupVersionKind(manifestType)
	if err := w.writeAll(ctx, kinds); err != nil {
		// The manifest goes last, so that whatever remains is known to be unfinished.
		for _, path := range slices.Backward(w.files) {
			_ = os.Remove(path)
		}
		if created {
			_ = os.Remove(dir)
		}
		return Summary{}, oneLine(fmt.Errorf("no snapshot was saved in %s: %w", dir, err))
	}
	return w.summary, nil
}

func prepareFolder(dir string) (created bool, err error) {
	entries, err := os.ReadDir(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		created, err = true, os.MkdirAll(dir, folderMode)
	case len(entries) > 0:
		return false, fmt.Errorf("%s is not empty; name a new folder for the snapshot", dir)
	case err == nil:
		err = os.Chmod(dir, folderMode)
	}
	if err != nil {
		return false, fmt.Errorf("%w; name a new folder that you can write to", err)
	}
	return created, nil
}

type writer struct {
	dir      string
	list     Lister
	manifest manifest
	summary  Summary
	// files are the paths that this writer has created.
	files []string
	mutex sync.Mutex
}

func (w *writer) writeAll(ctx context.Context, kinds []*state.Kind) error {
	// If the process is killed, this unfinished manifest makes Load refuse the folder.
	if err := w.writeManifest(manifestFile); err != nil {
		return err
	}
	names, listed := partNames(), make([]listing, len(kinds))
	writing, ctx := errgroup.WithContext(ctx)
	writing.SetLimit(kindsAtOnce)
	for i, kind := range kinds {
		writing.Go(func() (err error) {
			listed[i], err = w.writeKind(ctx, kind, names[kind])
			return err
		})
	}
	if err := writing.Wait(); err != nil {
		return err
	}
	for i, kind := range kinds {
		w.note(kind, names[kind], listed[i])
	}
	w.manifest.Finished = true
	const finished = "." + manifestFile
	if err := w.writeManifest(finished); err != nil {
		return err
	}
	return os.Rename(filepath.Join(w.dir, finished), filepath.Join(w.dir, manifestFile))
}

func (w *writer) writeManifest(name string) error {
	return w.writeFile(name, func(out *bufio.Writer) error {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		return encoder.Encode(w.manifest)
	})
}

// listing is how the reading of one kind went.
type listing struct {
	objects int
	err     error
}

func (w *writer) writeKind(ctx context.Context, kind *state.Kind, name string) (listed listing, err error) {
	err = w.writeFile(name+".json", func(out *bufio.Writer) error {
		list, err := startList(out, kind, part{name, w.manifest.Metadata.TakenAt})
		if err != nil {
			return err
		}
		listed.err = w.list(ctx, kind, func(object state.Object) error { return list.add(kind.Scrub(object)) })
		listed.objects = list.objects
		return list.end()
	})
	switch {
	case err != nil || listed.err == nil:
		return listed, err
	case kind == state.Pods:
		return listed, fmt.Errorf("cannot read pods: %w", listed.err)
	}
	return listed, os.Remove(filepath.Join(w.dir, name+".json"))
}

func (w *writer) note(kind *state.Kind, name string, listed listing) {
	if listed.err != nil {
		w.manifest.Failed[name] = listed.err.Error()
		w.summary.Unread = append(w.summary.Unread, Unread{kind, listed.err.Error()})
		return
	}
	w.manifest.Complete[name] = listed.objects
	w.summary.Objects += listed.objects
}

func (w *writer) writeFile(name string, fill func(*bufio.Writer) error) error {
	path := filepath.Join(w.dir, name)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
	if err != nil {
		return err
	}
	w.mutex.Lock()
	w.files = append(w.files, path)
	w.mutex.Unlock()
	out := bufio.NewWriterSize(file, bufferSize)
	return cmp.Or(fill(out), out.Flush(), file.Close())
}

// listWriter streams a typed list, one object to a line.
type listWriter struct {
	out     *bufio.Writer
	objects int
	// err tells a failure to write from the Lister's failure to read.
	err error
}

func startList(out *bufio.Writer, kind *state.Kind, id part) (*listWriter, error) {
	encoded, err := json.Marshal(id)
	if err != nil {
		return nil, err
	}
	apiVersion, listKind := kind.WithKind(kind.Name + "List").ToAPIVersionAndKind()
	_, err = fmt.Fprintf(out, `{"apiVersion":%q,"kind":%q,%q:%s,"items":[`, apiVersion, listKind, partMember, encoded)
	return &listWriter{out: out}, err
}

func (l *listWriter) add(object state.Object) error {
	separator := ",\n"
	if l.objects == 0 {
		separator = "\n"
	}
	encoded, err := json.Marshal(object)
	if err == nil {
		_, err = fmt.Fprintf(l.out, "%s%s", separator, encoded)
	}
	l.objects++
	l.err = cmp.Or(l.err, err)
	return l.err
}

func (l *listWriter) end() error {
	_, err := l.out.WriteString("\n]}\n")
	return cmp.Or(l.err, err)
}
