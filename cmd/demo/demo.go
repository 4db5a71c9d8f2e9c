package main

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/cmd/internal/app"
	"github.com/unstick-bot/unstick/cmd/internal/terminal"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/people"
	"github.com/unstick-bot/unstick/test/standin/aws"
	"github.com/unstick-bot/unstick/test/standin/gcp"
	"github.com/unstick-bot/unstick/test/standin/github"
	"github.com/unstick-bot/unstick/test/standin/gitrepo"
	"github.com/unstick-bot/unstick/test/standin/jira"
	"github.com/unstick-bot/unstick/test/standin/slack"
)

var (
	onCall    = slack.User{ID: "U0ONCALL", Name: "on-call"}
	bystander = slack.User{ID: "U0BYSTANDER", Name: "bystander"}
)

// demo is the simulated world with the real bot running in it.
type demo struct {
	// ctx ends when the demo does, or with the error of any part of it.
	ctx     context.Context
	end     context.CancelCauseFunc
	running sync.WaitGroup
	closers []func()

	scenarios []scenario
	dir       string
	print     *terminal.Printer
	config    *config.Config
	slack     *slack.Server
	gcp       *gcp.Server
	aws       *aws.Server
	jira      *jira.Server
	// github and its repository are nil unless a scenario has started them.
	github     *github.Server
	repository *gitrepo.Repository
	// stuck holds what was wrong before the bot started.
	stuck []remediate.Assessment
	// low holds the limits that get a card for low headroom.
	low []remediate.Assessment
	// storms names the clusters that have too many problems for each to get a card.
	storms []string
}

func newDemo(ctx context.Context, out io.Writer, scenarios []scenario) (*demo, error) {
	d := &demo{print: terminal.New(out), config: config.Default(), scenarios: scenarios}
	d.ctx, d.end = context.WithCancelCause(ctx)
	for _, step := range []func() error{d.startStandIns, d.configure, d.startJira, d.startClusters, d.printDiagnoses, d.printHeadroom} {
		if err := step(); err != nil {
			d.close()
			return nil, err
		}
	}
	d.background(func() error { return app.Run(d.ctx, d.config, app.Selection{}, zap.NewNop()) })
	return d, nil
}

// background runs a part of the demo, which ends if that part fails.
func (d *demo) background(part func() error) {
	d.running.Go(func() {
		if err := part(); err != nil {
			d.end(err)
		}
	})
}

func (d *demo) close() {
	d.end(nil)
	d.running.Wait()
	for _, closer := range d.closers {
		closer()
	}
}

func (d *demo) startStandIns() (err error) {
	if d.dir, err = os.MkdirTemp("", "unstick-demo-"); err != nil {
		return err
	}
	d.closers = append(d.closers, func() { _ = os.RemoveAll(d.dir) })
	// A loaded machine may take longer over a click than the 3 s that Slack allows.
	if d.slack, err = slack.Start(slack.Options{AckTimeout: time.Minute}); err != nil {
		return err
	}
	d.closers = append(d.closers, d.slack.Close)
	d.slack.SetMembers(slack.ChannelID, onCall, bystander)
	if d.gcp, err = gcp.Start(); err != nil {
		return err
	}
	d.closers = append(d.closers, d.gcp.Close)
	if d.aws, err = aws.Start(aws.Options{}); err != nil {
		return err
	}
	d.closers = append(d.closers, d.aws.Close)
	return nil
}

// configure points every client at a stand-in, whatever credentials the machine has.
func (d *demo) configure() error {
	c := d.config
	c.Clusters, c.Namespace = nil, "unstick"
	c.GracePeriod.Duration, c.ResolveAfter.Duration = time.Second, 20*time.Second
	// The zone outage has twelve problems. The other clusters have fewer in all, so each of theirs gets a card.
	c.Storm.Incidents = 11
	c.Cloud.GCPEndpoint, c.Cloud.AWSEndpoint = d.gcp.URL, d.aws.URL()
	c.Policy.Approvers = people.Approvers(onCall.ID)
	c.Slack = config.Slack{
		Channel: slack.ChannelID, APIURL: d.slack.APIURL(),
		BotTokenFile: filepath.Join(d.dir, "bot-token"), AppTokenFile: filepath.Join(d.dir, "app-token"),
	}
	return errors.Join(
		os.WriteFile(c.Slack.BotTokenFile, []byte(slack.BotToken), 0o600),
		os.WriteFile(c.Slack.AppTokenFile, []byte(slack.AppToken), 0o600),
	)
}

func (d *demo) startClusters() error {
	for _, scenario := range d.scenarios {
		cluster, err := d.startCluster(scenario)
		if err != nil {
			return err
		}
		if scenario.prepare != nil {
			if err := scenario.prepare(d, cluster); err != nil {
				return err
			}
		}
		d.config.Clusters = append(d.config.Clusters, cluster.Cluster)
	}
	return nil
}

func (d *demo) printDiagnoses() error {
	d.print.Say("The clusters, their schedulers, the clouds, Slack, Jira and GitHub are simulated. The bot and its clients are the real ones.")
	for _, configured := range d.config.Clusters {
		cluster, err := app.Selection{}.Connect(d.config, configured)
		if err != nil {
			return err
		}
		report, err := remediate.Examine(d.ctx, cluster.Live, diagnose.Scope{}, &d.config.Policy)
		if err != nil {
			return err
		}
		if len(report.Findings) == 0 {
			continue
		}
		if report.Stuck() > d.config.Storm.Limit() {
			d.storms = append(d.storms, configured.Name)
			continue
		}
		d.print.Say("")
		d.print.Say("$ unstick diagnose --cluster " + configured.Name)
		d.print.Report(report, terminal.View{Now: time.Now()})
		d.stuck = append(d.stuck, report.Findings[:report.Stuck()]...)
	}
	d.print.Say("")
	return nil
}
