package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/cmd/internal/terminal"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/remediate/pullrequest"
)

type diagnoseFlags struct {
	*globalFlags
	namespace, output, now string
	files                  []string
}

func diagnoseCommand(global *globalFlags) *cobra.Command {
	d := &diagnoseFlags{globalFlags: global}
	command := &cobra.Command{
		Use:   "diagnose [KIND/NAME]",
		Short: "Say what is stuck and why",
		Long: `Say what is stuck and why. With no target and no -n, it covers every namespace.
KIND is ` + rules.Detectors.TargetChoices() + `, or kubectl's short name.

Exit status: 0 nothing is stuck, 1 something is, 2 it could not run or could not read the cluster.`,
		Example: `  unstick diagnose
  unstick diagnose deploy/web -n shop
  kubectl get pods,nodes,pvc,pv,events -A -o json | unstick diagnose -f -`,
		RunE: d.run,
	}
	flags := command.Flags()
	flags.StringVarP(&d.namespace, "namespace", "n", "", "only this namespace")
	flags.BoolP("all-namespaces", "A", false, "every namespace, as without -n")
	flags.StringArrayVarP(&d.files, "filename", "f", nil, "read a saved file or folder, or - for standard input, and open no connection")
	flags.StringVarP(&d.output, "output", "o", "text", "text, json or yaml")
	flags.StringVar(&d.now, "now", "", "judge durations against this RFC 3339 time (with -f, default the newest time in the input)")
	return command
}

// diagnoseInput is where a diagnosis gets its facts, and how it is shown.
type diagnoseInput struct {
	from   gather.Gatherer
	policy *remediate.Policy
	// namespace is for a target given without one.
	namespace string
	view      terminal.View
}

func checkOutput(format string) error {
	if !slices.Contains([]string{"text", "json", "yaml"}, format) {
		return fmt.Errorf("-o takes text, json or yaml, not %q", format)
	}
	return nil
}

func (d *diagnoseFlags) run(command *cobra.Command, arguments []string) error {
	if err := checkOutput(d.output); err != nil {
		return err
	}
	now, err := time.Parse(time.RFC3339, d.now)
	if d.now != "" && err != nil {
		return fmt.Errorf("--now takes a time such as 2027-01-31T03:00:00Z, not %q", d.now)
	}
	prepare := d.live
	if len(d.files) > 0 {
		prepare = d.saved
	}
	q, err := prepare(command)
	if err != nil {
		return err
	}
	if d.now != "" {
		q.from.Now = func() time.Time { return now }
	}
	if q.view.Scope, err = rules.Detectors.ParseScope(arguments, d.namespace, q.namespace); err != nil {
		return err
	}
	report, err := remediate.Examine(command.Context(), q.from, q.view.Scope, q.policy)
	if err != nil {
		return err
	}

	switch out := command.OutOrStdout(); d.output {
	case "json":
		err = terminal.WriteJSON(out, report)
	case "yaml":
		err = terminal.WriteYAML(out, report)
	default:
		q.view.Now = q.from.Now()
		terminal.New(out).Report(report, q.view)
	}
	return cmp.Or(err, outcomeOf(report))
}

// outcomeOf decides the exit status. A diagnosis that a bug cut short does not show that nothing is stuck.
func outcomeOf(report *remediate.Report) error {
	if report.Stuck() > 0 {
		return errStuck
	}
	if bugs := diagnose.Bugs(report.Gaps); len(bugs) > 0 {
		return fmt.Errorf("the diagnosis is incomplete: %s", bugs[0].Reason)
	}
	return nil
}

func (d *diagnoseFlags) live(*cobra.Command) (diagnoseInput, error) {
	c, cluster, err := d.connect()
	if err != nil {
		return diagnoseInput{}, err
	}
	view := terminal.View{FixCommand: func(id, action string) string { return d.command("fix", id, "--action", action) }}
	// Saying what can be offered takes no credential and no call.
	opener, err := pullrequest.New(c.PullRequests, config.RepositorySecret)
	if err != nil {
		return diagnoseInput{}, err
	}
	view.PullRequestCommand = func(finding *remediate.Assessment) string {
		if len(opener.Changes(cluster.Name(), finding)) == 0 {
			return ""
		}
		return d.command("fix", finding.ID, "--pull-request")
	}
	from := cluster.Live
	from.Source = gather.Recent(cluster.Kube)
	return diagnoseInput{from: from, policy: &c.Policy, namespace: cluster.Kube.Namespace, view: view}, nil
}

func (d *diagnoseFlags) saved(command *cobra.Command) (diagnoseInput, error) {
	c, cluster, err := d.pick()
	if err != nil {
		return diagnoseInput{}, err
	}
	defer setGCPercent(parsingGCPercent)()
	files, err := gather.LoadFiles(cluster.Name, cluster.Site(cluster.Context), d.files, command.InOrStdin())
	if err != nil {
		return diagnoseInput{}, err
	}
	if files.Unapplied > 0 {
		manifests := text.Count(files.Unapplied, "manifest")
		terminal.New(command.ErrOrStderr()).Say("unstick: left out " + manifests + " with no status, since only what a cluster returns can be diagnosed")
	}
	files.KubeContext = cmp.Or(cluster.Context, d.Context)
	return diagnoseInput{from: files.Gatherer, policy: &c.Policy, namespace: metav1.NamespaceDefault}, nil
}
