package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/unstick-bot/unstick/cmd/internal/terminal"
	"github.com/unstick-bot/unstick/diagnose"
)

func headroomCommand(global *globalFlags) *cobra.Command {
	d := &diagnoseFlags{globalFlags: global}
	command := &cobra.Command{
		Use:   "headroom",
		Short: "Say what runs out next",
		Long: `Say how many more nodes, disks or addresses each pool has room for, tightest first, and which limit it meets:
a cloud quota, addresses, a group's maximum, or an auto-provisioning or NodePool limit. It changes nothing.

Exit status: 0 it ran, however little room there is, 2 it could not run or could not read the cluster.`,
		Example: `  unstick headroom
  unstick headroom -o json
  unstick headroom -f snapshot/`,
		RunE: d.runHeadroom,
	}
	flags := command.Flags()
	flags.StringArrayVarP(&d.files, "filename", "f", nil, "read a saved file or folder, or - for standard input, and open no connection")
	flags.StringVarP(&d.output, "output", "o", "text", "text, json or yaml")
	return command
}

func (d *diagnoseFlags) runHeadroom(command *cobra.Command, arguments []string) error {
	if len(arguments) > 0 {
		return fmt.Errorf("headroom takes no arguments, and covers every pool; see %s --help", command.CommandPath())
	}
	if err := checkOutput(d.output); err != nil {
		return err
	}
	prepare := d.live
	if len(d.files) > 0 {
		prepare = d.saved
	}
	input, err := prepare(command)
	if err != nil {
		return err
	}
	report, err := input.from.Headroom(command.Context())
	if err != nil {
		return err
	}
	if out := command.OutOrStdout(); d.output == "text" {
		terminal.New(out).Headroom(report)
	} else if err := terminal.WriteHeadroom(out, report, d.output == "yaml"); err != nil {
		return err
	}
	if bugs := diagnose.Bugs(report.Gaps); len(bugs) > 0 {
		return fmt.Errorf("the report is incomplete: %s", bugs[0].Reason)
	}
	return nil
}
