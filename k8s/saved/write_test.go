package saved

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/unstick-bot/unstick/k8s/state"
)

// golden was written by the first release. Every later one must open it, so it is never written again.
const golden = "testdata/snapshot-v1alpha1"

var (
	takenAt      = time.Date(2026, 6, 1, 14, 0, 0, 500, time.FixedZone("CEST", 2*60*60))
	errForbidden = errors.New("you may not list them")
)

// sampleLister serves testdata/cluster.yaml. For the failing kind it fails after serving the objects.
func sampleLister(t *testing.T, failing *state.Kind) Lister {
	t.Helper()
	var sample struct{ Items []json.RawMessage }
	must(t, yaml.Unmarshal(readFile(t, "testdata/cluster.yaml"), &sample))
	return func(_ context.Context, kind *state.Kind, each func(state.Object) error) error {
		for _, item := range sample.Items {
			var meta metav1.TypeMeta
			must(t, json.Unmarshal(item, &meta))
			if meta.GroupVersionKind() != kind.WithKind(kind.Name) {
				continue
			}
			object := kind.New()
			must(t, json.Unmarshal(item, object))
			if kind.Namespace == "" || kind.Namespace == object.GetNamespace() {
				must(t, each(object))
			}
		}
		if kind == failing {
			return errForbidden
		}
		return nil
	}
}

func writeSample(t *testing.T, failing *state.Kind) (string, Summary) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "snapshot")
	summary, err := Write(t.Context(), dir, takenAt, state.Kinds, sampleLister(t, failing))
	must(t, err)
	return dir, summary
}

func TestASnapshotLoadsAsTheLiveCluster(t *testing.T) {
	want := &state.Cluster{}
	for _, kind := range state.Kinds {
		must(t, sampleLister(t, nil)(t.Context(), kind, func(object state.Object) error {
			kind.Put(want, object)
			return nil
		}))
		want.SetCoverage(kind, state.Coverage{Completeness: state.Complete})
	}
	dir, summary := writeSample(t, nil)
	got := mustLoad(t, dir)
	wantSameCluster(t, want, got.Cluster)
	if !got.Newest.Equal(takenAt) || summary.Objects != 6 || len(summary.Unread) != 0 {
		t.Errorf("Newest = %v and summary = %+v, want %v and 6 objects", got.Newest, summary, takenAt)
	}
}

func TestASnapshotIsPrivateAndHoldsNoCredential(t *testing.T) {
	dir, _ := writeSample(t, nil)
	paths, err := filepath.Glob(filepath.Join(dir, "*"))
	must(t, err)
	if len(paths) != len(state.Kinds)+1 {
		t.Errorf("got %q, want a file for each kind and the manifest", paths)
	}
	wantMode := func(path string, want fs.FileMode) {
		info, err := os.Stat(path)
		must(t, err)
		if info.Mode().Perm() != want {
			t.Errorf("%s has mode %v, want %v", path, info.Mode(), want)
		}
	}
	wantMode(dir, 0o700)
	for _, path := range paths {
		wantMode(path, 0o600)
		if content := readFile(t, path); bytes.Contains(content, []byte(credential)) {
			t.Errorf("%s holds a credential:\n%s", path, content)
		}
	}
}

func TestAKindThatFailsHalfWayIsUnreadableWithItsReason(t *testing.T) {
	dir, summary := writeSample(t, state.Nodes)
	if len(summary.Unread) != 1 || summary.Unread[0] != (Unread{state.Nodes, errForbidden.Error()}) || summary.Objects != 5 {
		t.Errorf("summary = %+v, want 5 objects and nodes unread", summary)
	}
	cluster := mustLoad(t, dir).Cluster
	if got := cluster.Coverage(state.Nodes); got != (state.Coverage{Completeness: state.Unreadable, Reason: errForbidden.Error()}) || len(cluster.Nodes) != 0 {
		t.Errorf("got %d nodes with coverage %+v", len(cluster.Nodes), got)
	}
	if got := mustLoad(t, dir, folderOf(t, map[string]string{"n.json": nodeJSON})).Cluster.Coverage(state.Nodes).Completeness; got != state.Partial {
		t.Errorf("with nodes added, completeness = %v, want partial", got)
	}
}

func TestFailingToReadPodsLeavesNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "snapshot")
	_, err := Write(t.Context(), dir, takenAt, state.Kinds, sampleLister(t, state.Pods))
	if !errors.Is(err, errForbidden) {
		t.Errorf("got %v, want the lister's error", err)
	}
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the folder is still there: %v", err)
	}
}

func TestFailingToReadPodsWaitsForNoOtherKind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, err := Write(t.Context(), t.TempDir(), takenAt, state.Kinds, func(ctx context.Context, kind *state.Kind, _ func(state.Object) error) error {
			if kind == state.Pods {
				return errForbidden
			}
			select {
			case <-ctx.Done():
			case <-time.After(time.Minute):
				t.Errorf("it waited for %s", kind.Resource)
			}
			return ctx.Err()
		})
		if !errors.Is(err, errForbidden) {
			t.Errorf("got %v, want the error of the pods", err)
		}
	})
}

func TestASnapshotIsRefusedUntilItIsFinished(t *testing.T) {
	dir := t.TempDir()
	_, err := Write(t.Context(), dir, takenAt, state.Kinds, func(_ context.Context, kind *state.Kind, _ func(state.Object) error) error {
		if _, err := Load([]string{dir}, nil, nil); err == nil {
			t.Errorf("loaded while %s were being written", kind.Resource)
		}
		_, err := Load([]string{filepath.Join(dir, manifestFile)}, nil, nil)
		wantError(t, err, "never finished")
		return nil
	})
	must(t, err)
	mustLoad(t, dir)
}

func TestAFolderInUseIsLeftAlone(t *testing.T) {
	dir := folderOf(t, map[string]string{"pods.json": "mine"})
	_, err := Write(t.Context(), dir, takenAt, state.Kinds, sampleLister(t, nil))
	wantError(t, err, "not empty")
	if got := string(readFile(t, filepath.Join(dir, "pods.json"))); got != "mine" {
		t.Errorf("the file now holds %q", got)
	}
}

func TestAnAlteredSnapshotIsNotComplete(t *testing.T) {
	remove := func(name string) func(string) error {
		return func(dir string) error { return os.Remove(filepath.Join(dir, name)) }
	}
	for name, test := range map[string]struct {
		alter func(dir string) error
		want  state.Completeness
	}{
		"a kind's file is removed": {remove("nodes.json"), state.Unreadable},
		"the manifest is removed":  {remove(manifestFile), state.Partial},
		"an object is removed": {func(dir string) error {
			path := filepath.Join(dir, "nodes.json")
			heading, _, _ := strings.Cut(string(readFile(t, path)), "\n")
			return os.WriteFile(path, []byte(heading+"]}"), fileMode)
		}, state.Partial},
	} {
		t.Run(name, func(t *testing.T) {
			dir, _ := writeSample(t, nil)
			must(t, test.alter(dir))
			if got := mustLoad(t, dir).Cluster.Coverage(state.Nodes).Completeness; got != test.want {
				t.Errorf("completeness of nodes = %v, want %v", got, test.want)
			}
		})
	}
}

func TestTwoKindsCanShareAResource(t *testing.T) {
	second := *state.Nodes
	withKind(t, &second)
	cluster := mustLoadText(t, nodeJSON).Cluster
	if cluster.Coverage(state.Nodes).Completeness != state.Partial || cluster.Coverage(&second).Completeness != state.Partial {
		t.Errorf("a saved node did not reach both kinds: %v", coverageOf(cluster))
	}
	dir, _ := writeSample(t, &second)
	cluster = mustLoad(t, dir).Cluster
	if cluster.Coverage(state.Nodes).Completeness != state.Complete || cluster.Coverage(&second).Completeness != state.Unreadable {
		t.Errorf("a snapshot did not keep the kinds apart: %v", coverageOf(cluster))
	}
}

func TestTheFirstSnapshotFormatStillOpens(t *testing.T) {
	later := *state.Nodes
	later.Name, later.Resource = "Gadget", "gadgets"
	withKind(t, &later)

	input := mustLoad(t, golden)
	cluster := input.Cluster
	for kind, want := range map[*state.Kind]state.Coverage{
		state.Pods: {Completeness: state.Complete},
		state.Jobs: {Completeness: state.Complete},
		state.PVs:  {Completeness: state.Unreadable, Reason: errForbidden.Error()},
		&later:     {Completeness: state.Unreadable, Reason: notSaved},
	} {
		if got := cluster.Coverage(kind); got != want {
			t.Errorf("%s: coverage = %+v, want %+v", kind.Name, got, want)
		}
	}
	if !input.Newest.Equal(takenAt) || cluster.Pods.Get("shop", "web").Requests["cpu"] != 500 ||
		!cluster.Nodes.Named("n1").Spec.Unschedulable || cluster.Deployments.Get("shop", "web").Desired != 2 {
		t.Errorf("misread: %+v at %v", cluster, input.Newest)
	}
}

func TestAFutureSnapshotFormatAsksForAnUpgrade(t *testing.T) {
	_, err := loadText(`{"apiVersion":"unstick-bot.github.io/v9","kind":"Snapshot"}`)
	wantError(t, err, "upgrade")
}
