package main

import (
	"errors"
	"os"

	"github.com/go-logr/zapr"
	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"k8s.io/klog/v2"

	"github.com/unstick-bot/unstick/cmd/internal/app"
)

func runCommand(global *globalFlags) *cobra.Command {
	return &cobra.Command{
		Use:   "run",
		Short: "Watch the clusters, keep Incidents and post to Slack",
		Long:  "Watch the clusters, keep Incidents and post to Slack. Without SLACK_BOT_TOKEN and SLACK_APP_TOKEN it only logs and keeps Incidents.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if global.Cluster != "" {
				return errors.New("run serves every cluster in the configuration; drop --cluster")
			}
			c, err := global.load()
			if err != nil {
				return err
			}
			log := jsonLogger()
			klog.SetLogger(zapr.NewLogger(log.WithOptions(zap.IncreaseLevel(zap.WarnLevel))))
			if err := app.Run(command.Context(), c, global.Selection, log); command.Context().Err() == nil {
				return err
			}
			return nil
		},
	}
}

// jsonLogger drops no line, as zap's production sampling would, and JSON keeps a cluster's text inert on a terminal.
func jsonLogger() *zap.Logger {
	encoding := zap.NewProductionEncoderConfig()
	encoding.EncodeTime = zapcore.RFC3339TimeEncoder
	return zap.New(zapcore.NewCore(zapcore.NewJSONEncoder(encoding), zapcore.Lock(os.Stderr), zap.InfoLevel))
}
