package bot

import (
	"github.com/unstick-bot/unstick/bot/audit"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/pullrequests"
	"github.com/unstick-bot/unstick/remediate"
)

func (b *Bot) newPullRequests(auditLog *audit.Log) *pullrequests.Manager {
	clusters := map[string]*remediate.Cluster{}
	for _, cluster := range b.Clusters {
		clusters[cluster.Name()] = cluster
	}
	names, _ := b.Directory.(notify.Namer)
	return &pullrequests.Manager{
		Opener: b.PullRequests, Incidents: b.incidents, Ledger: b.ledger, Policy: b.Policy, Groups: b.Directory, Names: names,
		Clusters: clusters, LatestReport: b.latestReport, Pause: b.Pauser.State, ReadPause: b.Pauser.Stored.Read, Fenced: b.Fenced,
		ApproversUnknown: b.approversUnknown, Audit: auditLog, Log: b.Log, Now: b.Now, Asked: make(chan struct{}, 1),
	}
}
