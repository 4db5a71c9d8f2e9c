package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/cmd/internal/app"
	"github.com/unstick-bot/unstick/cmd/internal/terminal"
	"github.com/unstick-bot/unstick/k8s/store"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/remediate/filejournal"
)

// changeFlags are shared by fix and undo.
type changeFlags struct {
	*globalFlags
	dryRun, yes, ignorePause bool
	// wait bounds how long a replacement waits for the old object to be deleted, and a temporary change for its undo.
	wait time.Duration
}

func (f *changeFlags) register(command *cobra.Command) {
	command.Flags().BoolVar(&f.dryRun, "dry-run", false, "show and check the change, and do not make it")
	command.Flags().BoolVarP(&f.yes, "yes", "y", false, "do not ask; needed where there is no terminal")
	command.Flags().BoolVar(&f.ignorePause, "ignore-pause", false, "go ahead while the bot's changes are paused, or that cannot be read")
}

func (f *changeFlags) prepare(command *cobra.Command) (*change, error) {
	c, cluster, err := f.connect()
	if err != nil {
		return nil, err
	}
	journal, err := filejournal.ForUser()
	if err != nil {
		return nil, err
	}
	executor := &remediate.Executor{Policy: &c.Policy, Now: time.Now}
	// Without the bot's namespace in the configuration, there is no pause to read.
	if c.Namespace != "" && !f.ignorePause {
		if executor.Paused, err = f.botsPause(c, cluster); err != nil {
			return nil, err
		}
	}
	f.dryRun = f.dryRun || c.Policy.DryRun
	return &change{f, c, cluster, executor, journal, terminal.New(command.OutOrStdout())}, nil
}

// botsPause returns a reader of the pause, which is in the configuration's first cluster.
func (f *changeFlags) botsPause(c *config.Config, chosen *remediate.Cluster) (func(context.Context) (store.PauseState, error), error) {
	home := chosen
	if first := c.Clusters[0]; first.Name != chosen.Name() {
		var err error
		if home, err = (app.Selection{Kubeconfig: f.Kubeconfig}).Connect(c, first); err != nil {
			return nil, fmt.Errorf("cannot tell whether changes are paused: %w%s", err, ignorePauseHint)
		}
	}
	pause, err := store.NewPause(home.Kube, c.Namespace)
	return func(ctx context.Context) (store.PauseState, error) {
		state, err := pause.Read(ctx)
		if err != nil {
			return state, fmt.Errorf("%w%s", err, ignorePauseHint)
		}
		if state.Reason != "" {
			state.Reason += ignorePauseHint
		}
		return state, nil
	}, err
}

const ignorePauseHint = "; to go ahead all the same, pass --ignore-pause"
