package main

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/unstick-bot/unstick/cmd/internal/mcpserver"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

type mcpFlags struct {
	botFlags
	files    []string
	snapshot string
}

func mcpCommand(global *globalFlags) *cobra.Command {
	f := &mcpFlags{botFlags: botFlags{globalFlags: global}}
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Serve read-only tools to an assistant",
		Long: `Serve diagnose, check, headroom and incidents over the Model Context Protocol, on standard input and output.
No tool approves or writes anything. The flags choose the cluster, and no tool can change that.`,
		Example: `  unstick mcp --context prod
  unstick mcp --snapshot prod-snapshot`,
		Args: cobra.NoArgs,
		RunE: f.run,
	}
	f.register(command)
	command.Flags().StringArrayVarP(&f.files, "filename", "f", nil, "answer from a saved file or folder, and open no connection")
	command.Flags().StringVar(&f.snapshot, "snapshot", "", "answer from this snapshot, and open no connection")
	return command
}

func (f *mcpFlags) run(command *cobra.Command, _ []string) error {
	source := &diagnoseFlags{globalFlags: f.globalFlags, files: f.files}
	if f.snapshot != "" {
		source.files = append(source.files, f.snapshot)
	}
	if slices.Contains(source.files, "-") {
		return errors.New("standard input carries the protocol, so -f and --snapshot cannot read it")
	}
	prepare, incidents := source.live, f.incidents
	if len(source.files) > 0 {
		prepare, incidents = source.saved, nil
	}
	input, err := prepare(command)
	if err != nil {
		return err
	}
	server := mcpserver.New(mcpserver.Config{
		Version: command.Root().Version, From: input.from, Policy: input.policy, Namespace: input.namespace, Incidents: incidents,
	})
	// A client ends the server by closing its input, or with a signal.
	if err := server.Run(command.Context(), &mcp.StdioTransport{}); command.Context().Err() == nil && !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func (f *mcpFlags) incidents(ctx context.Context, input mcpserver.IncidentsInput) ([]*v1alpha1.Incident, string, error) {
	return (&incidentsFlags{botFlags: f.botFlags, namespace: input.Namespace, ended: input.Ended}).list(ctx, input.Name)
}
