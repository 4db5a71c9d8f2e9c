package pullrequest_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/githost"
	"github.com/unstick-bot/unstick/internal/outcome"
	"github.com/unstick-bot/unstick/remediate/pullrequest"
	"github.com/unstick-bot/unstick/test/standin/gitrepo"
	"github.com/unstick-bot/unstick/test/standin/tracker"
)

func (r *rig) mustStand(want githost.State) {
	r.Helper()
	if got, err := r.opener.Read(r.Context(), "acme/deploy", 1); err != nil || got.State != want {
		r.Errorf("got %v, which is %s, and %v; want it %s", got, got.State, err, want)
	}
}

func TestAPullRequestChangesOneLineOnANewBranchAndIsFollowed(t *testing.T) {
	onEachHost(t, func(t *testing.T, r *rig) {
		before := r.git.Head("main")
		proposal, err := r.opener.Prepare(t.Context(), r.request)
		check(t, err)
		r.mustHaveWrittenNothing()
		if diff := proposal.Diff(); !strings.Contains(diff, " spec:\n"+secondReplica[1]+"\n"+secondReplica[2]+"\n") {
			t.Errorf("the diff to show is:\n%s", diff)
		}
		opened, err := r.opener.Submit(t.Context(), proposal)
		check(t, err)
		mustChange(t, r.git, secondReplica...)
		if request := r.git.PullRequests()[0]; r.git.Head("main") != before || request.Base != "main" || !strings.HasPrefix(opened.URL, r.host.URL) {
			t.Errorf("main has moved, or %+v at %s is not for it", request, opened.URL)
		}
		r.mustStand(githost.Open)
		r.git.Commit("main", gitrepo.Files{shopFile: strings.Replace(deployment, "replicas: 1", "replicas: 5", 1)})
		r.mustStand(githost.Conflicting)
		r.git.Close(1)
		r.mustStand(githost.Closed)
		r.git.Reopen(1)
		r.git.Commit("main", gitrepo.Files{shopFile: deployment})
		check(t, r.git.Merge(1))
		r.mustStand(githost.Merged)
	})
}

func TestAKeyGetsOnePullRequestWhateverBecomesOfIt(t *testing.T) {
	onEachHost(t, func(t *testing.T, r *rig) {
		stale, err := r.opener.Prepare(t.Context(), r.request)
		check(t, err)
		r.mustOpen()
		writes := len(r.host.Writes())
		again := func(want githost.State) {
			t.Helper()
			r.configure(byNamespace, "")
			submitted, err := r.opener.Submit(t.Context(), stale)
			check(t, err)
			if opened := r.mustOpen(); opened.Number != 1 || opened.State != want || submitted != opened || len(r.host.Writes()) != writes {
				t.Fatalf("got %+v and %+v after %v, want the first, %s, and no new write", opened, submitted, r.host.Writes()[writes:], want)
			}
		}
		again(githost.Open)
		r.git.Close(1)
		again(githost.Closed)
		r.git.Reopen(1)
		check(t, r.git.Merge(1))
		again(githost.Merged)

		// The key stays with its repository when the object no longer leads there.
		r.apply(application("source: {repoURL: 'https://git.example.com/acme/other', path: .}"))
		r.request.Repository = "acme/deploy"
		again(githost.Merged)
	})
}

func TestAPullRequestFromAForkIsNotTakenForTheKeys(t *testing.T) {
	onEachHost(t, func(t *testing.T, r *rig) {
		proposal, err := r.opener.Prepare(t.Context(), r.request)
		check(t, err)
		r.git.Add(gitrepo.PullRequest{Branch: proposal.Branch, Base: "main", FromFork: true})
		if opened := r.mustOpen(); opened.Number != 2 {
			t.Errorf("got %v", opened)
		}
	})
}

func TestALostReplyOrACrashAtAnyWriteLeavesOnePullRequest(t *testing.T) {
	faults := map[string]func(*rig, tracker.Method, context.CancelFunc){
		"the reply is lost": func(r *rig, method tracker.Method, _ context.CancelFunc) { r.host.DropNextReply(method) },
		"the server fails": func(r *rig, method tracker.Method, _ context.CancelFunc) {
			r.host.FailNext(method, http.StatusBadGateway)
		},
		"the caller ends": func(r *rig, method tracker.Method, end context.CancelFunc) { r.host.BeforeNext(method, end) },
	}
	for name, inject := range faults {
		for _, method := range []tracker.Method{tracker.CreateObject, tracker.CreateBranch, tracker.CreatePullRequest} {
			t.Run(fmt.Sprint(name, " at ", method), func(t *testing.T) {
				onEachHost(t, func(t *testing.T, r *rig) {
					ctx, end := context.WithCancel(t.Context())
					defer end()
					inject(r, method, end)
					if _, err := r.opener.Open(ctx, r.request); outcome.IsPermanent(err) {
						t.Errorf("%v is no reason to give up", err)
					}
					r.configure(byNamespace, "")
					r.mustOpen()
					r.mustHave(1, 1)
					mustChange(t, r.git, secondReplica...)
				})
			})
		}
	}
}

func TestAttemptsAtOnceOpenOnePullRequest(t *testing.T) {
	onEachHost(t, func(t *testing.T, r *rig) {
		var attempts sync.WaitGroup
		for range 3 {
			attempts.Go(func() {
				if opened, err := r.open(); err != nil || opened.Number != 1 {
					t.Errorf("got %v and %v", opened, err)
				}
			})
		}
		attempts.Wait()
		r.mustHave(1, 1)
	})
}

// leaveBranch ends an attempt between the branch and the pull request.
func (r *rig) leaveBranch() string {
	r.Helper()
	r.host.FailNext(tracker.CreatePullRequest, http.StatusBadGateway)
	_ = r.mustFail("502")
	r.mustHave(0, 1)
	return r.git.Branches()[1]
}

func TestALeftBranchIsReplacedIfTheChangeHasMovedOnAndRemovedIfAbandoned(t *testing.T) {
	onEachHost(t, func(t *testing.T, r *rig) {
		r.leaveBranch()
		check(t, r.opener.Abandon(t.Context(), "acme/deploy", r.request.Key))
		r.mustHave(0, 0)

		r.request.Change = replicas(byArgo, "3")
		r.leaveBranch()
		r.request.Change = replicas(byArgo, "2")
		r.mustOpen()
		mustChange(t, r.git, secondReplica...)
		if err := r.opener.Abandon(t.Context(), "acme/deploy", r.request.Key); !errors.Is(err, pullrequest.ErrOpened) {
			t.Errorf("got %v", err)
		}
		r.mustHave(1, 1)
	})
}

func TestABranchThatAPersonHasPushedToIsLeftAlone(t *testing.T) {
	onEachHost(t, func(t *testing.T, r *rig) {
		branch := r.leaveBranch()
		r.git.Commit(branch, gitrepo.Files{"notes.md": "Mine.\n"})
		theirs, writes := r.git.Head(branch), len(r.host.Writes())
		_ = r.mustFail("someone else's commit")
		check(t, r.opener.Abandon(t.Context(), "acme/deploy", r.request.Key))
		if r.git.Head(branch) != theirs || len(r.host.Writes()) != writes {
			t.Errorf("the host got %v", r.host.Writes()[writes:])
		}
	})
}

func TestARefusalSaysWhatToDoAndLeavesNoBranch(t *testing.T) {
	for name, test := range map[string]struct {
		settings gitrepo.Settings
		// says is by host, in the order of hosts.
		says []string
	}{
		"a protected branch":     {gitrepo.Settings{Protected: "*/*"}, []string{"branch protection rule", "branch protection rule", "protected branch"}},
		"no right to push":       {gitrepo.Settings{ReadOnly: true}, []string{"Write role", "write access to Contents", "Developer"}},
		"no right to open one":   {gitrepo.Settings{NoPullRequests: true}, []string{"write access to the Pull requests", "Pull requests", "scope api"}},
		"an archived repository": {gitrepo.Settings{Archived: true}, []string{"archived", "archived", "archived"}},
	} {
		for i, host := range hosts {
			t.Run(name+" on "+host, func(t *testing.T) {
				t.Parallel()
				r := newRig(t, host, gitrepo.Files{shopFile: deployment})
				r.apply(shopApplication)
				r.git.Configure(test.settings)
				if err := r.mustFail(test.says[i]); !outcome.IsPermanent(err) {
					t.Errorf("%v is not marked as permanent", err)
				}
				r.mustHave(0, 0)
			})
		}
	}
}

func TestAWrongCredentialIsNamed(t *testing.T) {
	onEachHost(t, func(t *testing.T, r *rig) {
		r.secret = "revoked-credential"
		err := r.mustFail("")
		if said := err.Error(); !outcome.IsPermanent(err) || !strings.Contains(said, "replace it") && !strings.Contains(said, ".pem file") {
			t.Errorf("got %v", err)
		}
	})
}

func TestARateLimitGivesItsWaitAndLeavesNoBranch(t *testing.T) {
	onEachHost(t, func(t *testing.T, r *rig) {
		for _, method := range []tracker.Method{tracker.ListPullRequests, tracker.GetTree, tracker.CreateBranch, tracker.CreatePullRequest} {
			r.host.LimitNext(method, 90*time.Second)
			_, err := r.open()
			if wait, _ := outcome.RetryAfter(err); wait != 90*time.Second || outcome.IsPermanent(err) {
				t.Errorf("%s: got %v, with a wait of %s", method, err, wait)
			}
			r.mustHave(0, 0)
		}

		// A limit that also bars the removal leaves the branch to the next attempt.
		r.host.LimitNext(tracker.CreatePullRequest, time.Minute)
		r.host.LimitNext(tracker.DeleteBranch, time.Minute)
		_ = r.mustFail("the next attempt will use it")
		r.mustOpen()
		r.mustHave(1, 1)
	})
}

func TestAFileThatChangesBeforeTheWriteIsAConflict(t *testing.T) {
	onEachHost(t, func(t *testing.T, r *rig) {
		proposal, err := r.opener.Prepare(t.Context(), r.request)
		check(t, err)
		r.git.Commit("main", gitrepo.Files{shopFile: deployment + "# later\n"})
		if _, err := r.opener.Submit(t.Context(), proposal); !outcome.IsConflict(err) || !strings.Contains(err.Error(), shopFile) {
			t.Errorf("got %v, want a conflict that names the file", err)
		}
		r.mustHaveWrittenNothing()

		proposal, err = r.opener.Prepare(t.Context(), r.request)
		check(t, err)
		r.git.Commit("main", gitrepo.Files{"README.md": "A push elsewhere is no conflict.\n"})
		_, err = r.opener.Submit(t.Context(), proposal)
		check(t, err)
		mustChange(t, r.git, secondReplica...)
	})
}

func TestAFileThatCannotBeReadOpensNothingAndIsTriedAgain(t *testing.T) {
	onEachHost(t, func(t *testing.T, r *rig) {
		r.host.FailNext(tracker.GetBlob, http.StatusServiceUnavailable)
		if declined, is := errors.AsType[*pullrequest.Declined](r.mustFail("503")); is {
			t.Errorf("an outage was taken for an answer: %v", declined)
		}
		r.mustHaveWrittenNothing()
		r.mustOpen()
	})
}

func TestAPublicRepositoryGetsNoPullRequestUnlessAllowed(t *testing.T) {
	onEachHost(t, func(_ *testing.T, r *rig) {
		r.git.Configure(gitrepo.Settings{Public: true})
		_ = r.mustFail("allowPublic")
		r.mustHaveWrittenNothing()
		r.configure(byNamespace+", allowPublic: true", "")
		r.mustOpen()
	})
}

func TestBytesThatAreNotTextAndTheFilesModeSurvive(t *testing.T) {
	onEachHost(t, func(t *testing.T, r *rig) {
		content := "\ufeff" + strings.ReplaceAll("# café\n"+deployment, "\n", "\r\n")
		tree, err := r.git.WriteTree("main", []gitrepo.Entry{{Mode: "100755", ID: r.git.WriteBlob([]byte(content)), Path: shopFile}})
		check(t, err)
		commit, err := r.git.WriteCommit(tree, "Save on Windows", r.git.Head("main"))
		check(t, err)
		_, err = r.git.Git("", "update-ref", "refs/heads/main", commit)
		check(t, err)
		r.mustOpen()
		got := r.git.File(r.git.PullRequests()[0].Branch, shopFile)
		if got != strings.Replace(content, "replicas: 1", "replicas: 2", 1) || strings.Contains(r.git.Diff(1), "new mode") {
			t.Errorf("got %q and:\n%s", got, r.git.Diff(1))
		}
	})
}

func TestAHostThatRewritesLineEndingsGetsNoPullRequest(t *testing.T) {
	r := newRig(t, "GitLab", gitrepo.Files{shopFile: strings.ReplaceAll(deployment, "\n", "\r\n")})
	r.apply(shopApplication)
	r.git.Configure(gitrepo.Settings{RewritesCRLF: true})
	if err := r.mustFail("line endings", shopFile); !outcome.IsPermanent(err) {
		t.Errorf("%v is not marked as permanent", err)
	}
	r.mustHave(0, 0)
}

func TestARepositoryOfFiveThousandFilesTakesFewCalls(t *testing.T) {
	files := gitrepo.Files{shopFile: deployment, "apps/shop/kustomization.yaml": "namespace: shop\nresources: [web.yaml]\n"}
	for i := range 1000 {
		dir := fmt.Sprintf("apps/team%d/", i)
		files[dir+"kustomization.yaml"] = fmt.Sprintf("namespace: team%d\nresources: [a.yaml, b.yaml, c.yaml, d.yaml]\n", i)
		for _, name := range []string{"a", "b", "c", "d"} {
			files[dir+name+".yaml"] = strings.Replace(deployment, "name: web", fmt.Sprintf("name: %s%d", name, i), 1)
		}
	}
	for _, host := range []string{"GitHub", "GitLab"} {
		r := newRig(t, host, files)
		r.apply(shopApplication)
		began := time.Now()
		r.mustOpen()
		t.Logf("%s: %d calls in %s", host, len(r.host.Calls()), time.Since(began))
		if calls := len(r.host.Calls()); calls > 20 {
			t.Errorf("%s got %d calls", host, calls)
		}
		mustChange(t, r.git, secondReplica...)
	}
}
