package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/unstick-bot/unstick/check/drain"
	"github.com/unstick-bot/unstick/cmd/internal/predict"
	"github.com/unstick-bot/unstick/k8s/state"
)

func (c *checkFlags) drainCommand() *cobra.Command {
	var request drain.Request
	command := &cobra.Command{
		Use:   "drain NODE... | -l SELECTOR",
		Short: "Say whether a drain would finish",
		Long: `Say which pods a drain could not evict, which would have nowhere to go, and how many nodes the autoscaler would have to add.
It writes nothing.

Exit status: 0 no problem was found, 1 the drain would or may get stuck, 2 it could not run or could not read the cluster.`,
		Example: `  unstick check drain node-7 --delete-emptydir-data
  unstick check drain -l topology.kubernetes.io/zone=us-east-1a`,
		ValidArgsFunction: completeWith(c.nodeNames),
		RunE: func(command *cobra.Command, nodes []string) error {
			request.Nodes = nodes
			if err := request.Validate(); err != nil {
				return fmt.Errorf("%w; see %s --help", err, command.CommandPath())
			}
			from, _, err := c.source(command)
			if err != nil {
				return err
			}
			defer setGCPercent(checkGCPercent)()
			report, err := predict.Drain(command.Context(), from, request)
			if err != nil {
				return err
			}
			return c.print(command, report)
		},
	}
	flags := command.Flags()
	flags.StringVarP(&request.Selector, "selector", "l", "", "the nodes with these labels, such as a pool or a zone")
	flags.BoolVar(&request.Force, "force", false, "as for kubectl drain: pods that have no controller may be lost")
	flags.BoolVar(&request.DeleteEmptyDirData, "delete-emptydir-data", false, "as for kubectl drain: the data in emptyDirs may be lost")
	flags.Bool("ignore-daemonsets", true, "accepted as for kubectl drain; a DaemonSet's pods are always left alone")
	return command
}

func (g *globalFlags) nodeNames(ctx context.Context) ([]string, error) {
	return g.namesOf(ctx, state.Nodes)
}
