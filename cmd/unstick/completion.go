package main

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/remediate/filejournal"
)

// completionTimeout keeps a cluster that is down from freezing the shell.
const completionTimeout = 3 * time.Second

// addCompletions completes the values of flags and arguments. A source that cannot be read gives no completions.
func addCompletions(root *cobra.Command, global *globalFlags) {
	byFlag := map[string]cobra.CompletionFunc{
		"action":    fixed(remediate.ActionNames()...),
		"output":    fixed("text", "json", "yaml"),
		"cluster":   completeWith(global.clusterNames),
		"context":   completeWith(global.contextNames),
		"namespace": completeWith(global.namespaceNames),
	}
	byCommand := map[string]cobra.CompletionFunc{
		"diagnose": cobra.FixedCompletions(
			[]string{
				"pod/", "pvc/", "pv/", "node/", "ns/", "deployment/", "replicaset/", "statefulset/", "daemonset/", "job/", "cronjob/",
				"svc/", "ing/", "hpa/", "pdb/",
			},
			cobra.ShellCompDirectiveNoFileComp|cobra.ShellCompDirectiveNoSpace),
		"undo":      completeWith(undoableReceipts),
		"snapshot":  cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		"fix":       cobra.NoFileCompletions,
		"incidents": cobra.NoFileCompletions,
		"approve":   cobra.NoFileCompletions,
		"run":       cobra.NoFileCompletions,
		"check":     cobra.NoFileCompletions,
		"mcp":       cobra.NoFileCompletions,
		"doctor":    cobra.NoFileCompletions,
		"headroom":  cobra.NoFileCompletions,
	}
	for _, command := range append(root.Commands(), root) {
		command.ValidArgsFunction = byCommand[command.Name()]
		for flag, complete := range byFlag {
			if command.LocalFlags().Lookup(flag) != nil {
				cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, complete))
			}
		}
	}
}

func fixed(values ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
}

func completeWith(values func(context.Context) ([]string, error)) cobra.CompletionFunc {
	return func(command *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
		ctx, cancel := context.WithTimeout(command.Context(), completionTimeout)
		defer cancel()
		found, _ := values(ctx) // A shell has nowhere to show the error.
		return found, cobra.ShellCompDirectiveNoFileComp
	}
}

func (g *globalFlags) clusterNames(context.Context) ([]string, error) {
	c, err := g.load()
	if err != nil {
		return nil, err
	}
	return c.ClusterNames(), nil
}

func (g *globalFlags) contextNames(context.Context) ([]string, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = g.Kubeconfig
	kubeconfig, err := rules.Load()
	if err != nil {
		return nil, err
	}
	return slices.Sorted(maps.Keys(kubeconfig.Contexts)), nil
}

func (g *globalFlags) namespaceNames(ctx context.Context) ([]string, error) {
	return g.namesOf(ctx, state.Namespaces)
}

func (g *globalFlags) namesOf(ctx context.Context, kind *state.Kind) (names []string, err error) {
	_, cluster, err := g.connect()
	if err != nil {
		return nil, err
	}
	err = cluster.Kube.List(ctx, kind, func(object state.Object) error {
		names = append(names, object.GetName())
		return nil
	})
	return names, err
}

func undoableReceipts(ctx context.Context) (ids []string, err error) {
	journal, err := filejournal.ForUser()
	if err != nil {
		return nil, err
	}
	history, err := journal.History(ctx)
	for _, receipt := range history {
		if _, err := history.UndoOf(receipt.ID); err == nil {
			ids = append(ids, receipt.ID)
		}
	}
	return ids, err
}
