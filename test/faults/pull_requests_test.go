//go:build long

package faults

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/cmd/config"
	githubhost "github.com/unstick-bot/unstick/githost/github"
	gitlabhost "github.com/unstick-bot/unstick/githost/gitlab"
	"github.com/unstick-bot/unstick/remediate/pullrequest"
	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/people"
	"github.com/unstick-bot/unstick/test/standin/github"
	"github.com/unstick-bot/unstick/test/standin/gitlab"
	"github.com/unstick-bot/unstick/test/standin/gitrepo"
	"github.com/unstick-bot/unstick/test/standin/slack"
	"github.com/unstick-bot/unstick/test/standin/tracker"
)

// pullRequestRun is one problem whose pull request meets one fault. Its name is that of its node, its pod and its label's value.
type pullRequestRun struct {
	name       string
	host       *tracker.Server
	repository *gitrepo.Repository
	fault      pullRequestFault
	at         tracker.Method
}

type pullRequestFault string

const (
	replyLost pullRequestFault = "lost"
	// The leader is killed, or suspended until another has opened the pull request, once the host has carried the call out.
	leaderKilled pullRequestFault = "killed"
	leaderFrozen pullRequestFault = "frozen"
)

// gitBench is an installation with repositories on both Git hosts.
type gitBench struct {
	*bench
	t      *testing.T
	slack  *slack.Server
	config *config.Config
	env    []string
	leader *lab.Child
}

var gitApprover = slack.User{ID: "U0APPROVER"}

func TestAnIncidentGetsOnePullRequestThroughCrashesAndLostReplies(t *testing.T) {
	g := &gitBench{bench: newBench(t), t: t, config: config.Default()}
	runs := g.configure()
	g.startLeader()
	defer func() {
		if t.Failed() {
			t.Logf("the end of the log:\n%s", g.leader.LogTail())
		}
	}()
	for _, run := range runs {
		g.play(run)
	}
	for _, run := range runs {
		requests, branches := run.repository.PullRequests(), run.repository.Branches()
		if len(requests) != 1 || requests[0].State != gitrepo.Open || len(branches) != 2 {
			t.Errorf("%s left the pull requests %+v and the branches %v", run.name, requests, branches)
		} else if diff := run.repository.Diff(1); !strings.Contains(diff, "+    cloud.google.com/compute-class: "+run.name) {
			t.Errorf("the pull request of %s changes\n%s", run.name, diff)
		}
	}
	t.Logf("%d runs with a pull request", len(runs))
}

func (g *gitBench) must(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

// configure gives each run a repository of its own.
func (g *gitBench) configure() (runs []pullRequestRun) {
	var err error
	g.slack, err = slack.Start(slack.Options{NoRateLimits: true, AckTimeout: time.Minute})
	g.must(err)
	hub, labs, c := github.Start(github.Options{}), gitlab.Start(), g.config
	g.t.Cleanup(func() {
		g.slack.Close()
		hub.Close()
		labs.Close()
		for _, fault := range slices.Concat(hub.Faults(), labs.Faults()) {
			g.t.Error(fault)
		}
	})
	c.Namespace, c.GracePeriod.Duration, c.ResolveAfter.Duration, c.Storm.Incidents = "pull-requests", time.Second, time.Second, 100
	c.Slack, c.Policy.Approvers = config.Slack{Channel: slack.ChannelID, APIURL: g.slack.APIURL()}, people.Approvers(gitApprover.ID)
	g.lab.Namespace(g.t, c.Namespace)

	for _, vendor := range []string{"github", "gitlab"} {
		for _, fault := range []pullRequestFault{replyLost, leaderKilled, leaderFrozen} {
			for _, at := range []tracker.Method{tracker.GetProject, tracker.CreateBranch, tracker.CreatePullRequest} {
				run := pullRequestRun{name: strings.ReplaceAll(fmt.Sprint(vendor, " ", fault, " ", at), " ", "-"), fault: fault, at: at}
				files := gitrepo.Files{"node.yaml": "apiVersion: v1\nkind: Node\nmetadata:\n  name: " + run.name + "\n  labels:\n    rack: a\n"}
				name := "acme/" + run.name
				var listed pullrequest.Repository
				if vendor == "github" {
					run.host, run.repository, listed.GitHub = hub.Server, hub.AddRepository(name, files), &githubhost.Settings{URL: hub.URL, Repository: name}
				} else {
					run.host, run.repository, listed.GitLab = labs.Server, labs.AddRepository(name, files), &gitlabhost.Settings{URL: labs.URL, Project: name}
				}
				c.PullRequests.Repositories = append(c.PullRequests.Repositories, listed)
				c.PullRequests.Mappings = append(c.PullRequests.Mappings, pullrequest.Mapping{Kind: "Node", Name: run.name, Repository: name, Path: "."})
				runs = append(runs, run)
			}
		}
	}
	encoded, err := json.Marshal(c)
	g.must(err)
	file := filepath.Join(g.t.TempDir(), "unstick.yaml")
	g.must(os.WriteFile(file, encoded, 0o600))
	g.env = []string{
		"UNSTICK_CONFIG=" + file, "KUBECONFIG=" + g.lab.Kubeconfig, "SLACK_BOT_TOKEN=" + slack.BotToken, "SLACK_APP_TOKEN=" + slack.AppToken,
		"GITHUB_TOKEN=" + github.Token, "GITLAB_TOKEN=" + gitlab.Token,
	}
	return runs
}

// startLeader takes away any lease, so that the new replica need not wait for it to run out.
func (g *gitBench) startLeader() {
	g.must(g.lab.Client.CoordinationV1().Leases(g.config.Namespace).DeleteCollection(g.t.Context(), metav1.DeleteOptions{}, metav1.ListOptions{}))
	g.leader = lab.StartChild(g.t, g.env, g.binary, "run")
}

func (g *gitBench) card(phrases ...string) (found slack.Message) {
	g.t.Helper()
	lab.WaitFor(g.t, fmt.Sprintf("a card that says %q", phrases), func() bool {
		return slices.ContainsFunc(g.slack.Messages(slack.ChannelID), func(card slack.Message) bool {
			found = card
			return !slices.ContainsFunc(phrases, func(phrase string) bool { return !strings.Contains(card.PlainText(), phrase) })
		})
	})
	return found
}

func (g *gitBench) play(run pullRequestRun) {
	t, namespace := g.t, g.config.Namespace
	g.lab.Apply(t, fmt.Sprintf(`{apiVersion: v1, kind: Node, metadata: {name: %[1]s, labels: {rack: a}},
  status: {allocatable: {cpu: "4", pods: "110"}, conditions: [{type: Ready, status: "True"}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: %[1]s, namespace: %s},
  spec: {nodeSelector: {cloud.google.com/compute-class: %[1]s}, containers: [{name: main, image: app}]}}`, run.name, namespace))
	card := g.card("label node "+run.name+" with cloud.google.com/compute-class="+run.name, "[Open pull request]")
	lab.WaitFor(t, "one connection to Slack", func() bool { return g.slack.Connections() == 1 })

	if run.fault == replyLost {
		run.host.DropNextReply(run.at)
	} else {
		run.host.HangNextReply(run.at)
	}
	before := len(run.host.Calls())
	for range 2 {
		_, err := g.slack.Click(gitApprover, card, "pull-request")
		g.must(err)
	}
	lab.WaitFor(t, "the fault of "+run.name, func() bool {
		return slices.ContainsFunc(run.host.Calls()[before:], func(call tracker.Call) bool { return call.Method == run.at })
	})
	switch former := g.leader; run.fault {
	case leaderKilled:
		former.Kill()
		g.startLeader()
	case leaderFrozen:
		g.must(former.Signal(syscall.SIGSTOP))
		g.startLeader()
		g.card("Pull request open", run.repository.Name)
		// It wakes in the middle of its attempt, which a shutdown waits for.
		g.must(former.Signal(syscall.SIGCONT))
		g.must(former.Signal(syscall.SIGTERM))
		<-former.Exited()
	case replyLost:
	}
	g.card("Pull request open", run.repository.Name)

	g.must(g.lab.Client.CoreV1().Pods(namespace).Delete(t.Context(), run.name, atOnce))
	g.must(g.lab.Client.CoreV1().Nodes().Delete(t.Context(), run.name, metav1.DeleteOptions{}))
}
