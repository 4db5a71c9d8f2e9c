package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unstick-bot/unstick/cmd/internal/doctor"
	"github.com/unstick-bot/unstick/cmd/internal/terminal"
	"github.com/unstick-bot/unstick/internal/text"
)

func doctorCommand(global *globalFlags) *cobra.Command {
	var as string
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check the bot's configuration, credentials and permissions",
		Long: `Check the bot's configuration, and what it calls for in each cluster, cloud, Slack channel, ticket tracker and repository.
It changes nothing.

Exit status: 0 no check failed, 1 some did, 2 it could not run.`,
		Example: `  kubectl -n unstick exec deploy/unstick -- unstick doctor
  unstick doctor --config unstick.yaml --as system:serviceaccount:unstick:unstick`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			out := terminal.New(command.OutOrStdout())
			c, err := global.load()
			if err != nil {
				return printChecks(out, []doctor.Result{{Verdict: doctor.Failed, Subject: "configuration", Detail: err.Error()}})
			}
			results, err := doctor.Doctor{Config: c, Flags: global.Selection, As: as}.Run(command.Context())
			if err != nil {
				return err
			}
			return printChecks(out, results)
		},
	}
	command.Flags().StringVar(&as, "as", "", "check the permissions of this Kubernetes user, such as system:serviceaccount:unstick:unstick")
	return command
}

func printChecks(out *terminal.Printer, results []doctor.Result) error {
	width, verdicts := 0, map[doctor.Verdict]int{}
	for _, result := range results {
		width = max(width, len(result.Subject))
		verdicts[result.Verdict]++
	}
	for _, result := range results {
		out.Say(fmt.Sprintf("%-4s  %-*s  %s", result.Verdict, width, result.Subject, strings.Join(strings.Fields(result.Detail), " ")))
		if result.Command != "" {
			out.Say("        " + result.Command)
		}
	}
	out.Say("")
	out.Say(fmt.Sprintf("%d passed, %d failed, %s.",
		verdicts[doctor.Passed], verdicts[doctor.Failed], text.Count(verdicts[doctor.Warning], "warning")))
	if verdicts[doctor.Failed] > 0 {
		return errStuck
	}
	return nil
}
