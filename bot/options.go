package bot

import (
	"context"
	"time"

	"go.uber.org/zap"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/watcher"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/remediate/pullrequest"
)

// Options are what a bot is made of.
type Options struct {
	// Home is the cluster that holds the Incidents, in Namespace.
	Home      *k8s.Client
	Namespace string
	Clusters  []*remediate.Cluster
	Policy    *remediate.Policy
	Alerting  watcher.Alerting
	// HeadroomInterval is the time between two measurements of headroom. Zero means capacity.DefaultInterval.
	HeadroomInterval time.Duration
	Routes           notify.Routes
	Notifiers        []notify.Factory
	Services         []Service
	// TakesRequests is set where someone may approve from the command line.
	TakesRequests bool
	// PullRequests is nil where no repository is listed.
	PullRequests *pullrequest.Opener
	// Directory is nil where there is no chat system.
	Directory Directory
	// Fence is nil where no other replica could take over.
	Fence remediate.Fence
	Log   *zap.Logger
	Now   func() time.Time
}

// Service runs beside the bot for one term, until the context ends. It takes requests or reports on the bot as a whole.
type Service func(context.Context, *Bot)

// Directory says who people are. Its answers may be a minute old. After an error nobody counts as a member.
type Directory interface {
	remediate.Groups
	IsMember(ctx context.Context, channel v1alpha1.Destination, person v1alpha1.Principal) (bool, error)
}
