// Unstick finds out why something on Kubernetes is stuck, and fixes it on approval.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"

	"github.com/unstick-bot/unstick/cmd/internal/terminal"
)

const (
	exitStuck       = 1
	exitCouldNotRun = 2
)

// errStuck ends a command that ran and has already said what is still wrong.
var errStuck = errors.New("something is stuck")

func main() {
	setGCPercent(defaultGCPercent)
	// client-go logs the failures that it also returns.
	klog.SetLogger(logr.Discard())
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)

	switch err := commandFor(os.Args).ExecuteContext(ctx); {
	case errors.Is(err, errStuck):
		os.Exit(exitStuck)
	case err != nil:
		terminal.New(os.Stderr).Say("unstick: " + strings.Join(strings.Fields(err.Error()), " "))
		os.Exit(exitCouldNotRun)
	}
}

// version is set by the linker for builds that are made without the repository's history.
var version string

func describeVersion() string {
	built := "unknown"
	if info, known := debug.ReadBuildInfo(); known {
		built = info.Main.Version
	}
	return fmt.Sprintf("%s (%s, %s/%s)", cmp.Or(version, built), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

// commandFor goes by the name of the program: kubectl runs kubectl-NAME as a plugin, and kubectl_complete-NAME to complete it.
func commandFor(argv []string) *cobra.Command {
	file, arguments := filepath.Base(argv[0]), argv[1:]
	name := "unstick"
	if strings.HasPrefix(file, "kubectl") {
		name = "kubectl unstick"
	}
	if strings.HasPrefix(file, "kubectl_complete-") {
		arguments = append([]string{cobra.ShellCompRequestCmd}, arguments...)
	}
	root := rootCommand(name)
	root.SetArgs(arguments)
	return root
}

func rootCommand(name string) *cobra.Command {
	root := &cobra.Command{
		Use:           "unstick",
		Annotations:   map[string]string{cobra.CommandDisplayNameAnnotation: name},
		Version:       describeVersion(),
		Short:         "Find out why something on Kubernetes is stuck, and fix it on approval",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, command.CommandPath())
	})
	global := &globalFlags{program: name}
	global.register(root)
	root.AddCommand(diagnoseCommand(global), checkCommand(global), fixCommand(global), undoCommand(global), snapshotCommand(global), runCommand(global),
		incidentsCommand(global), approveCommand(global), doctorCommand(global), configCommand(global), headroomCommand(global), mcpCommand(global))
	for _, command := range root.Commands() {
		for _, each := range append(command.Commands(), command) {
			each.Example = startsCommand.ReplaceAllString(each.Example, "${1}"+name+" ")
		}
	}
	addCompletions(root, global)
	return root
}

var startsCommand = regexp.MustCompile(`(?m)(^ *|\| )unstick `)

// oneArgument is cobra.ExactArgs(1) with an error that names the argument.
func oneArgument(what string) cobra.PositionalArgs {
	return func(command *cobra.Command, arguments []string) error {
		if len(arguments) != 1 {
			return fmt.Errorf("%s takes %s; see %s --help", command.Name(), what, command.CommandPath())
		}
		return nil
	}
}
