package app

import (
	"fmt"

	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/remediate/pullrequest"
)

// PullRequests returns nil if the configuration lists no repository. It opens no connection.
func (s Selection) PullRequests(c *config.Config) (*pullrequest.Opener, error) {
	opener, err := pullrequest.New(c.PullRequests, config.RepositorySecret)
	if opener == nil {
		return nil, err
	}
	for _, cluster := range c.Clusters {
		if cluster.Name != c.PullRequests.ArgoCD.Cluster {
			continue
		}
		// With several clusters, --context is about the one that was picked.
		if len(c.Clusters) > 1 {
			s.Context = ""
		}
		hub, err := s.Connect(c, cluster)
		if err != nil {
			return nil, fmt.Errorf("pullRequests.argoCD.cluster: %w", err)
		}
		opener.ArgoCluster = hub.Kube
	}
	return opener, nil
}
