package githost_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/unstick-bot/unstick/githost"
	"github.com/unstick-bot/unstick/githost/github"
	"github.com/unstick-bot/unstick/githost/gitlab"
	"github.com/unstick-bot/unstick/internal/outcome"
	githubserver "github.com/unstick-bot/unstick/test/standin/github"
	gitlabserver "github.com/unstick-bot/unstick/test/standin/gitlab"
	"github.com/unstick-bot/unstick/test/standin/gitrepo"
	"github.com/unstick-bot/unstick/test/standin/tracker"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fixed(secret string) func() (string, error) {
	return func() (string, error) { return secret, nil }
}

type host struct {
	*tracker.Server
	git    *gitrepo.Repository
	client githost.Repository
}

func onEachHost(t *testing.T, files gitrepo.Files, test func(*testing.T, host)) {
	hub, lab := githubserver.Start(githubserver.Options{}), gitlabserver.Start()
	defer hub.Close()
	defer lab.Close()
	onGitHub, err := github.New(github.Settings{URL: hub.URL, Repository: "acme/deploy"}, fixed(githubserver.Token))
	check(t, err)
	onGitLab := gitlab.New(gitlab.Settings{URL: lab.URL, Project: "acme/deploy"}, fixed(gitlabserver.Token))
	for name, h := range map[string]host{
		"GitHub": {hub.Server, hub.AddRepository("acme/deploy", files), onGitHub}, "GitLab": {lab.Server, lab.AddRepository("acme/deploy", files), onGitLab},
	} {
		t.Run(name, func(t *testing.T) {
			if test(t, h); len(h.Faults()) > 0 {
				t.Error(h.Faults())
			}
		})
	}
}

func (h host) snapshot(t *testing.T) *githost.Snapshot {
	t.Helper()
	head, err := h.client.Branch(t.Context(), "main")
	check(t, err)
	snapshot, err := githost.NewSnapshot(t.Context(), h.client, *head)
	check(t, err)
	return snapshot
}

func many(n int) gitrepo.Files {
	files := gitrepo.Files{}
	for i := range n {
		files[fmt.Sprintf("apps/%d/app.yaml", i)] = fmt.Sprintf("n: %d\n", i)
	}
	return files
}

func TestASnapshotHasTheCommitsBytesWhateverTheArchiveHas(t *testing.T) {
	files := many(40)
	files[".gitattributes"] = "z/*.yaml text eol=crlf\nz/hidden.yaml export-ignore\n"
	files["z/rewritten.yaml"], files["z/hidden.yaml"], files["z/with space #1.yaml"], files["z.yaml"], files["empty"] = "a: 1\n", "b: 2\n", "c: 3\n", "d: 4\n", ""
	onEachHost(t, files, func(t *testing.T, h host) {
		snapshot, seen := h.snapshot(t), 0
		check(t, fs.WalkDir(snapshot, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := fs.ReadFile(snapshot, name)
			if seen++; string(content) != files[name] {
				t.Errorf("%s: got %q, want %q", name, content, files[name])
			}
			return err
		}))
		if calls := len(h.Calls()); seen != len(files) || calls > 22 {
			t.Errorf("%d of %d files took %d calls", seen, len(files), calls)
		}
	})
}

func TestASnapshotIsAFileSystem(t *testing.T) {
	// The files are empty, since a listing gives no sizes.
	onEachHost(t, gitrepo.Files{"a/b/c.yaml": "", "a/d.yaml": "", "a.yaml": "", "a-b/e": ""}, func(t *testing.T, h host) {
		check(t, fstest.TestFS(h.snapshot(t), "a/b/c.yaml", "a/d.yaml", "a.yaml", "a-b/e"))
	})
}

func TestASnapshotFollowsNoLink(t *testing.T) {
	onEachHost(t, gitrepo.Files{"bank/web.yaml": "theirs\n"}, func(t *testing.T, h host) {
		tree, err := h.git.WriteTree("main", []gitrepo.Entry{{Mode: "120000", ID: h.git.WriteBlob([]byte("bank")), Path: "shop"}})
		check(t, err)
		commit, err := h.git.WriteCommit(tree, "Link", h.git.Head("main"))
		check(t, err)
		_, err = h.git.Git("", "update-ref", "refs/heads/main", commit)
		check(t, err)
		snapshot := h.snapshot(t)
		entries, err := fs.ReadDir(snapshot, ".")
		check(t, err)
		if _, err := fs.ReadFile(snapshot, "shop/web.yaml"); err == nil || entries[1].Type() != fs.ModeSymlink {
			t.Errorf("got %v and %v", entries, err)
		}
		if target, err := fs.ReadLink(snapshot, "shop"); target != "bank" {
			t.Errorf("got the target %q and %v", target, err)
		}
	})
}

func TestReadingIsBounded(t *testing.T) {
	files := many(230)
	files["big.yaml"] = strings.Repeat("#", 5<<20)
	onEachHost(t, files, func(t *testing.T, h host) {
		snapshot := h.snapshot(t)
		if _, err := fs.ReadFile(snapshot, "big.yaml"); snapshot.Err() != nil || err == nil || !strings.Contains(err.Error(), "4 MiB") {
			t.Errorf("got %v", err)
		}

		snapshot = h.snapshot(t)
		h.FailNext(tracker.GetArchive, http.StatusBadGateway)
		for name := range many(230) {
			_, _ = fs.ReadFile(snapshot, name)
		}
		// Without the archive the search goes on for a while, and its end is no reason to give up for good.
		if err := snapshot.Err(); err == nil || outcome.IsPermanent(err) || len(h.Calls()) > 220 {
			t.Errorf("got %v after %d calls", err, len(h.Calls()))
		}
	})
}

func TestAnArchiveThatCannotBeFetchedDoesNotShowItsSignedLink(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/download" {
			panic(http.ErrAbortHandler)
		}
		http.Redirect(w, r, "http://"+r.Host+"/download?token=hunter2", http.StatusFound)
	}))
	defer server.Close()
	client, err := github.New(github.Settings{URL: server.URL, Repository: "acme/deploy"}, fixed(githubserver.Token))
	check(t, err)
	_, err = client.Archive(t.Context(), githost.Commit{ID: "abc"})
	if err == nil || strings.Contains(err.Error(), "hunter2") || !strings.Contains(err.Error(), server.Listener.Addr().String()) {
		t.Errorf("got %v, want the host and no token", err)
	}
}

func TestAnAppKeepsItsTokenUntilThatIsRevoked(t *testing.T) {
	server := githubserver.Start(githubserver.Options{})
	defer server.Close()
	server.AddRepository("acme/deploy", nil)
	client, err := github.New(github.Settings{URL: server.URL, Repository: "acme/deploy", AppID: githubserver.AppID}, fixed(githubserver.AppKey()))
	check(t, err)
	describe := func() error {
		_, err := client.Describe(t.Context())
		return err
	}
	check(t, describe())
	check(t, describe())
	if calls := server.Calls(); len(calls) != 4 {
		t.Errorf("want two calls for the token and two with it, got %v", calls)
	}
	server.RevokeAppTokens()
	if err := describe(); err == nil || outcome.IsPermanent(err) {
		t.Errorf("got %v, want an error that is worth another try", err)
	}
	check(t, describe())
}
