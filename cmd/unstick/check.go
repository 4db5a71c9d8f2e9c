package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/unstick-bot/unstick/check"
	"github.com/unstick-bot/unstick/cmd/internal/predict"
	"github.com/unstick-bot/unstick/cmd/internal/terminal"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/gather"
)

// checkFlags are those of check and of its subcommands.
type checkFlags struct {
	*globalFlags
	snapshot, output string
}

func checkCommand(global *globalFlags) *cobra.Command {
	c := &checkFlags{globalFlags: global}
	var manifests predict.Manifests
	command := &cobra.Command{
		Use:   "check -f MANIFEST|DIR|-",
		Short: "Say whether a deploy or a drain would get stuck",
		Long: `Say whether the manifests would get stuck on the cluster, and why. It writes nothing.

Exit status: 0 no problem was found, 1 something would or may get stuck, 2 it could not run or could not read the cluster.`,
		Example: `  helm template shop ./chart | unstick check -f - -n shop
  unstick check -f rendered/ --snapshot prod-snapshot`,
		RunE: func(command *cobra.Command, arguments []string) error {
			if len(arguments) > 0 || len(manifests.Paths) == 0 {
				return fmt.Errorf("check takes its manifests with -f, once for each file or folder; see %s --help", command.CommandPath())
			}
			if c.snapshot == "-" && slices.Contains(manifests.Paths, "-") {
				return errors.New("only one of -f and --snapshot can read standard input")
			}
			from, namespace, err := c.source(command)
			if err != nil {
				return err
			}
			manifests.Stdin, manifests.Namespace = command.InOrStdin(), cmp.Or(manifests.Namespace, namespace)
			defer setGCPercent(checkGCPercent)()
			report, err := predict.Deploy(command.Context(), from, manifests)
			if err != nil {
				return err
			}
			return c.print(command, report)
		},
	}
	command.Flags().StringArrayVarP(&manifests.Paths, "filename", "f", nil, "a file or folder of manifests, or - for standard input")
	command.Flags().StringVarP(&manifests.Namespace, "namespace", "n", "", "the namespace of objects that name none (default the context's)")
	command.Flags().BoolVar(&manifests.CreateNamespace, "create-namespace", false, "take that namespace to be created, as by Helm's flag")
	command.PersistentFlags().StringVar(&c.snapshot, "snapshot", "", "check against this snapshot, and open no connection")
	command.PersistentFlags().StringVarP(&c.output, "output", "o", "text", "text, json or yaml")
	command.AddCommand(c.drainCommand())
	return command
}

// source returns the cluster or its snapshot, and its default namespace.
func (c *checkFlags) source(command *cobra.Command) (from gather.Gatherer, namespace string, err error) {
	if err := checkOutput(c.output); err != nil {
		return from, "", err
	}
	if c.snapshot == "" {
		_, cluster, err := c.connect()
		if err != nil {
			return from, "", err
		}
		from = cluster.Live
		from.Source = gather.Recent(cluster.Kube)
		return from, cluster.Kube.Namespace, nil
	}
	input, err := (&diagnoseFlags{globalFlags: c.globalFlags, files: []string{c.snapshot}}).saved(command)
	return input.from, input.namespace, err
}

// print shows the report, and decides the exit status. A check that a bug cut short shows nothing.
func (c *checkFlags) print(command *cobra.Command, report *check.Report) error {
	if c.output == "text" {
		terminal.New(command.OutOrStdout()).Check(report)
	} else if err := terminal.WriteCheck(command.OutOrStdout(), report, c.output == "yaml"); err != nil {
		return err
	}
	if verdict := report.Verdict(); verdict == check.Stuck || verdict == check.Uncertain {
		return errStuck
	}
	if bugs := diagnose.Bugs(report.Gaps); len(bugs) > 0 {
		return fmt.Errorf("the check is incomplete: %s", bugs[0].Reason)
	}
	return nil
}
