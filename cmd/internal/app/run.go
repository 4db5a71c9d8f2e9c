package app

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"

	"go.uber.org/zap"

	"github.com/unstick-bot/unstick/bot"
	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/lease"
	"github.com/unstick-bot/unstick/k8s/store"
)

// Run runs the bot until the context ends. What a person has to fix first is an error at once, before any election.
func Run(ctx context.Context, c *config.Config, flags Selection, log *zap.Logger) error {
	options, err := botOptions(c, flags, log)
	if err != nil {
		return err
	}
	lease, err := joinElection(&options)
	if err != nil {
		return err
	}
	replica := &probes{}
	if c.Serve.Address != "" {
		metrics, stop, err := serve(c, replica, log)
		if err != nil {
			return err
		}
		defer stop()
		options.Services = append(options.Services, metrics)
	}
	if err := checkHome(ctx, &options); err != nil {
		return err
	}
	for _, add := range destinations {
		if err := add(ctx, &options, c); err != nil {
			return err
		}
	}
	replica.ready.Store(true)

	return lease.Lead(ctx, func(term context.Context) error {
		log.Info("leading", zap.String("namespace", options.Namespace))
		defer log.Info("no longer leading")
		b, err := bot.New(options)
		if err != nil {
			return err
		}
		done := replica.watch(term, b.Status)
		defer done()
		return b.Run(term)
	})
}

// joinElection also puts the bot on the home cluster's clock, so that replicas agree whatever their own say.
func joinElection(options *bot.Options) (*lease.Lease, error) {
	host, _ := os.Hostname() // The random part alone tells replicas apart.
	lease, err := lease.New(options.Home, options.Namespace, host+"_"+rand.Text())
	if err != nil {
		return nil, err
	}
	options.Now, options.Fence = lease.Now, lease.Fence
	for _, cluster := range options.Clusters {
		cluster.Live.Now = lease.Now
	}
	return lease, nil
}

// checkHome asks nothing of the other clusters, so that one which is down stops nothing.
func checkHome(ctx context.Context, options *bot.Options) error {
	incidents, err := store.NewIncidents(options.Home, options.Namespace, func(string) {})
	if err != nil {
		return err
	}
	if _, err := incidents.Load(ctx); err != nil {
		return err
	}
	return lease.Check(ctx, options.Home, options.Namespace)
}

func botOptions(c *config.Config, flags Selection, log *zap.Logger) (bot.Options, error) {
	options := bot.Options{
		Policy: &c.Policy, Log: log, HeadroomInterval: c.HeadroomInterval.Duration,
		Alerting: c.Alerting(), Routes: c.AllRoutes(), TakesRequests: c.HasKubernetesApprovers(),
	}
	if err := flags.agreesWith(c.Clusters[0]); err != nil {
		return options, err
	}
	fleet := &k8s.Fleet{}
	for _, configured := range c.Clusters {
		cluster, err := flags.Connect(c, configured)
		if err != nil {
			return options, fmt.Errorf("cluster %s: %w", configured.Name, err)
		}
		fleet.Add(configured.Name, cluster.Kube)
		options.Clusters = append(options.Clusters, cluster)
	}
	options.Home = options.Clusters[0].Kube
	options.Namespace = cmp.Or(c.Namespace, options.Home.Namespace)
	var err error
	options.PullRequests, err = flags.PullRequests(c)
	return options, err
}
