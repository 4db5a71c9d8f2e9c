// Package doctor checks that the bot has what its configuration calls for. It changes nothing.
package doctor

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/cmd/internal/app"
	"github.com/unstick-bot/unstick/deploy"
	"github.com/unstick-bot/unstick/k8s"
)

// Verdict is how a check came out.
type Verdict string

// The verdicts. Only Failed means that something configured will not work.
const (
	Passed  Verdict = "ok"
	Skipped Verdict = "skip"
	Warning Verdict = "WARN"
	Failed  Verdict = "FAIL"
)

// Result is the outcome of one check.
type Result struct {
	Verdict Verdict
	// Detail ends with the next step, unless the check passed.
	Subject, Detail string
	// Command is that step, where it can be pasted.
	Command string
}

// resultOf is for checks whose errors name the next step themselves.
func resultOf(subject, ifPassed string, err error) Result {
	if err != nil {
		return Result{Verdict: Failed, Subject: subject, Detail: err.Error()}
	}
	return Result{Verdict: Passed, Subject: subject, Detail: ifPassed}
}

// Doctor checks one configuration.
type Doctor struct {
	Config *config.Config
	// Flags may name one cluster to check, in place of all.
	Flags app.Selection
	// As is a Kubernetes user to impersonate.
	As string
}

// checkTimeout keeps a service that does not answer from holding back the report.
const checkTimeout = 2 * time.Minute

// Run checks the clusters and services side by side, and returns the results in a fixed order.
func (d Doctor) Run(ctx context.Context) ([]Result, error) {
	permissions, err := deploy.BotPermissions()
	if err != nil {
		return nil, err
	}
	clusters := d.Config.Clusters
	if d.Flags.Cluster != "" || len(clusters) == 1 {
		picked, err := d.Flags.Pick(d.Config)
		if err != nil {
			return nil, err
		}
		clusters = []config.Cluster{picked}
	}

	var checks []check
	var reached []*clusterCheck
	fleet := &k8s.Fleet{}
	for _, configured := range clusters {
		c, err := d.newClusterCheck(configured, permissions)
		if err != nil {
			checks = append(checks, func(context.Context) []Result { return []Result{resultOf(configured.Name+": connection", "", err)} })
			continue
		}
		fleet.Add(configured.Name, c.cluster.Kube)
		checks, reached = append(checks, c.run), append(reached, c)
	}
	results := append([]Result{d.describeConfig()}, runTogether(ctx, append(checks, d.checkSlack, d.checkTickets, d.checkReceivers, d.checkRepositories))...)
	for _, c := range reached {
		if err := c.cluster.Kube.Duplicate(); err != nil {
			results = append(results, resultOf("clusters", "", err))
		}
	}
	return results, ctx.Err()
}

type check func(context.Context) []Result

func runTogether(ctx context.Context, checks []check) []Result {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	results := make([][]Result, len(checks))
	var running sync.WaitGroup
	for i, run := range checks {
		running.Go(func() { results[i] = run(ctx) })
	}
	running.Wait()
	return slices.Concat(results...)
}

func (d Doctor) describeConfig() Result {
	var enabled []string
	for _, cluster := range d.Config.ClusterNames() {
		enabled = append(enabled, d.Config.Policy.EnabledIn(cluster)...)
	}
	slices.Sort(enabled)
	if len(enabled) == 0 {
		return resultOf("configuration", "the bot only reads: no action is both on and has an approver", nil)
	}
	return resultOf("configuration", "the bot may use "+strings.Join(slices.Compact(enabled), ", "), nil)
}

func (d Doctor) checkTickets(ctx context.Context) []Result {
	var results []Result
	for _, destination := range d.Config.Tickets {
		results = append(results, resultOf("tickets: "+destination.Name, "the token is accepted there", app.CheckTracker(ctx, destination)))
	}
	return results
}
