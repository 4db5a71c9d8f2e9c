// Package nodehealth explains nodes that are not ready, and the pods that are stuck on them.
package nodehealth

import "github.com/unstick-bot/unstick/diagnose"

// The causes that this package introduces. The autoscalers' packages give NotJoining too, for instances that have no Node.
const (
	NotReady   diagnose.Cause = "node-not-ready"
	NotJoining diagnose.Cause = "node-not-joining"
)

var causes = []diagnose.CauseInfo{
	{Cause: NotReady, Title: "Unready node", AtLeast: diagnose.Warning},
	{Cause: NotJoining, Title: "Failed node start", AtLeast: diagnose.Warning},
}

// The keys of a pool's NotJoining findings.
const (
	// JoinKey is for instances that do not become Nodes, or that are replaced before they are ready.
	JoinKey = "join"
	// startKey is for Nodes that stay and do not finish starting.
	startKey = "start"
)
