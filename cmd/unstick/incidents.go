package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/unstick-bot/unstick/cmd/internal/app"
	"github.com/unstick-bot/unstick/cmd/internal/terminal"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/store"
)

// botFlags say where the bot keeps its Incidents.
type botFlags struct {
	*globalFlags
	botNamespace string
}

func (f *botFlags) register(command *cobra.Command) {
	command.Flags().StringVar(&f.botNamespace, "bot-namespace", "", "where the bot runs (default the configuration's namespace, or unstick)")
}

// command gives another unstick command that reaches the same bot.
func (f *botFlags) command(arguments ...string) string {
	if f.botNamespace != "" {
		arguments = append(arguments, "--bot-namespace", f.botNamespace)
	}
	return f.globalFlags.command(arguments...)
}

// botHome is the bot's namespace in the configuration's first cluster, reached with the caller's credentials.
type botHome struct {
	kube      *k8s.Client
	namespace string
	incidents *store.Incidents
}

// readHome reads the Incidents.
func (f *botFlags) readHome(ctx context.Context) (*botHome, error) {
	c, err := f.load()
	if err != nil {
		return nil, err
	}
	selection := app.Selection{Cluster: c.Clusters[0].Name, Kubeconfig: f.Kubeconfig, Context: f.Context}
	first, err := selection.Pick(c)
	if err != nil {
		return nil, err
	}
	cluster, err := selection.Connect(c, first)
	if err != nil {
		return nil, err
	}
	home := &botHome{kube: cluster.Kube, namespace: cmp.Or(f.botNamespace, c.Namespace, "unstick")}
	if home.incidents, err = store.NewIncidents(home.kube, home.namespace, func(string) {}); err != nil {
		return nil, err
	}
	_, err = home.incidents.Load(ctx)
	return home, err
}

func (h *botHome) incident(name string) (*v1alpha1.Incident, error) {
	if incident := h.incidents.Get(name); incident != nil {
		return incident, nil
	}
	return nil, fmt.Errorf("namespace %s has no incident %q; run unstick incidents for the current ones", h.namespace, name)
}

type incidentsFlags struct {
	botFlags
	namespace, output string
	ended             bool
}

func incidentsCommand(global *globalFlags) *cobra.Command {
	f := &incidentsFlags{botFlags: botFlags{globalFlags: global}}
	command := &cobra.Command{
		Use:   "incidents [INCIDENT]",
		Short: "List the bot's incidents, or show one",
		Long:  "List the bot's open incidents, the most severe first, or show one with its fixes and its timeline.",
		Example: `  unstick incidents
  unstick incidents -n shop -o json`,
		Args: cobra.MaximumNArgs(1),
		RunE: f.run,
	}
	f.register(command)
	flags := command.Flags()
	flags.StringVarP(&f.namespace, "namespace", "n", "", "only those with something stuck in this namespace")
	flags.BoolP("all-namespaces", "A", false, "every namespace, as without -n")
	flags.StringVarP(&f.output, "output", "o", "text", "text, json or yaml")
	flags.BoolVar(&f.ended, "ended", false, "list those that have ended too")
	return command
}

func (f *incidentsFlags) run(command *cobra.Command, arguments []string) error {
	if err := checkOutput(f.output); err != nil {
		return err
	}
	var name string
	if len(arguments) > 0 {
		name = arguments[0]
	}
	listed, whyNone, err := f.list(command.Context(), name)
	if err != nil {
		return err
	}
	switch out := terminal.New(command.OutOrStdout()); {
	case f.output != "text":
		return terminal.WriteIncidents(command.OutOrStdout(), listed, f.output == "yaml")
	case name != "":
		out.Incident(listed[0])
	case len(listed) > 0:
		out.Incidents(listed, time.Now())
	default:
		out.Say(whyNone)
	}
	return nil
}

// list returns the named incident or, with no name, those that the flags ask for.
func (f *incidentsFlags) list(ctx context.Context, name string) (listed []*v1alpha1.Incident, whyNone string, err error) {
	home, err := f.readHome(ctx)
	if err != nil {
		return nil, "", err
	}
	if name != "" {
		incident, err := home.incident(name)
		return []*v1alpha1.Incident{incident}, "", err
	}
	switch listed, kept := f.choose(home), len(home.incidents.All()); {
	case len(listed) > 0:
		return listed, "", nil
	case kept > 0:
		return nil, fmt.Sprintf("No open incident matches. The bot has %s in all, counting those that have ended.", text.Count(kept, "incident")), nil
	}
	return nil, fmt.Sprintf("Namespace %s holds no incidents. If the bot runs in another, pass --bot-namespace.", home.namespace), nil
}

// choose returns the incidents that the flags ask for, the most severe and then the oldest first.
func (f *incidentsFlags) choose(home *botHome) []*v1alpha1.Incident {
	// With kubectl, -n and the bot's namespace gives them all.
	everyNamespace := f.namespace == "" || f.namespace == home.namespace
	chosen := slices.DeleteFunc(home.incidents.All(), func(incident *v1alpha1.Incident) bool {
		over := incident.Status.Ending != nil && !incident.Status.PullRequest.Pending()
		return over && !f.ended || f.Cluster != "" && incident.Spec.Cluster != f.Cluster ||
			!everyNamespace && !slices.Contains(incident.StuckNamespaces(), f.namespace)
	})
	slices.SortStableFunc(chosen, func(a, b *v1alpha1.Incident) int {
		return cmp.Or(b.Spec.Severity.Compare(a.Spec.Severity), a.Spec.Since.Compare(b.Spec.Since.Time))
	})
	return chosen
}
