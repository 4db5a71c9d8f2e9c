package main

import (
	"context"
	"errors"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strings"

	githubhost "github.com/unstick-bot/unstick/githost/github"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/remediate/pullrequest"
	"github.com/unstick-bot/unstick/test/standin/github"
	"github.com/unstick-bot/unstick/test/standin/gitrepo"
	"github.com/unstick-bot/unstick/test/standin/slack"
)

// prepareGitOps keeps the NodePool in a repository on a simulated GitHub, and plays Argo CD, which applies it after a merge.
func prepareGitOps(d *demo, cluster *simulatedCluster) error {
	const directory, file = "karpenter", "karpenter/metrics.yaml"
	source, err := incidentFiles.ReadFile("incidents/karpenter-source.yaml")
	if err != nil {
		return err
	}
	d.github = github.Start(github.Options{})
	d.closers = append(d.closers, d.github.Close)
	d.repository = d.github.AddRepository("acme/platform", gitrepo.Files{file: string(source)})
	listed := pullrequest.Repository{
		GitHub:    &githubhost.Settings{URL: d.github.URL, Repository: d.repository.Name},
		TokenFile: filepath.Join(d.dir, "github-token"),
		Paths:     []pullrequest.PathRule{{Path: directory, ClusterWide: true, Clusters: []string{cluster.Name}}},
	}
	d.config.PullRequests.Repositories = []pullrequest.Repository{listed}

	merged := func() (bool, error) { return d.repository.File(gitrepo.DefaultBranch, file) != string(source), nil }
	d.once(merged, func() error {
		const name, mark = "  name: metrics\n", "  annotations: {argocd.argoproj.io/tracking-id: platform:karpenter.sh/NodePool:karpenter/metrics}\n"
		return cluster.server.Apply(strings.Replace(d.repository.File(gitrepo.DefaultBranch, file), name, name+mark, 1))
	})
	application := fmt.Sprintf(`{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: platform, namespace: argocd},
  spec: {source: {repoURL: %q, path: %s}, destination: {name: in-cluster}},
  status: {resources: [{group: karpenter.sh, kind: NodePool, name: metrics}]}}`, d.repository.CloneURL, directory)
	return errors.Join(os.WriteFile(listed.TokenFile, []byte(github.Token), 0o600), cluster.server.Apply(application), prepareNodePool(d, cluster))
}

// playPullRequest presses Open pull request, prints the diff of the page that the card links to, and merges.
// It fails unless the card comes to say that the change is live and the cause has gone.
func (d *demo) playPullRequest(ctx context.Context, finding *remediate.Assessment, card slack.Message) error {
	waitFor := func(what string, phrases ...string) error {
		err := d.waitFor(ctx, what, func() bool {
			card = d.cardOf(finding)
			for _, phrase := range phrases {
				if !strings.Contains(card.PlainText(), phrase) {
					return false
				}
			}
			return true
		})
		if err != nil {
			return fmt.Errorf("%w; the card says:\n%s", err, card.PlainText())
		}
		return nil
	}
	if _, err := d.slack.Click(onCall, card, "pull-request"); err != nil {
		return err
	}
	name := d.repository.Name + "#1"
	if err := waitFor("the pull request of "+finding.ID, "Pull request open", name); err != nil {
		return err
	}
	page, err := read(ctx, d.github.URL+"/"+d.repository.Name+"/pull/1")
	if err != nil {
		return err
	}
	d.print.Say("  Opened pull request " + name + ":")
	for line := range strings.Lines(d.repository.Diff(1)) {
		if line = strings.TrimSuffix(line, "\n"); !strings.Contains(html.UnescapeString(page), line) {
			return fmt.Errorf("the page of %s lacks the line %q of its diff", name, line)
		}
		d.print.Say("    " + line)
	}
	if err := d.repository.Merge(1); err != nil {
		return err
	}
	if err := waitFor("the merged change to be live", "has the change", "What was wrong"); err != nil {
		return err
	}
	d.print.Say("  Merged. The card says that the change is live, and that the cause has gone.")
	return nil
}
