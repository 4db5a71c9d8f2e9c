package main

import (
	"github.com/spf13/cobra"

	"github.com/unstick-bot/unstick/cmd/internal/terminal"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/remediate/snapshot"
)

func snapshotCommand(global *globalFlags) *cobra.Command {
	return &cobra.Command{
		Use:   "snapshot DIR",
		Short: "Save what diagnose -f reads, without secrets",
		Long:  "Save what diagnose -f reads, with no Secret or ConfigMap data, environment values, arguments or free-form annotations.",
		Args:  oneArgument("one new or empty folder"),
		RunE: func(command *cobra.Command, arguments []string) error {
			c, cluster, err := global.connect()
			if err != nil {
				return err
			}
			defer setGCPercent(parsingGCPercent)()
			summary, err := snapshot.Save(command.Context(), cluster, &c.Policy, arguments[0])
			if err != nil {
				return err
			}
			out := terminal.New(command.OutOrStdout())
			for _, unread := range summary.Unread {
				out.Say(diagnose.Gap{What: text.Plain(unread.Kind.Resource), Reason: unread.Reason}.String())
			}
			out.Say("Saved " + text.Count(summary.Objects, "object") + ". Read them with: " + global.command("diagnose", "-f", arguments[0]))
			return nil
		},
	}
}
