package main

import (
	"embed"
	"errors"
)

//go:embed incidents
var incidentFiles embed.FS

// scenario is one simulated cluster and what is wrong in it.
type scenario struct {
	cluster string
	// objects is a file in incidents. In it, {{ago "14m"}} is a time. It is empty where prepare creates them.
	objects string
	// prepare seeds the clouds, completes the configuration, and simulates the response to a fix. It may be nil.
	prepare func(*demo, *simulatedCluster) error
}

// scenarios lists what the demo shows. The first cluster also holds the Incidents.
var scenarios = []scenario{
	{cluster: "prod-us", objects: "label-and-zone.yaml"},
	{cluster: "web-us", objects: "rollout-drain-webhook.yaml", prepare: func(d *demo, cluster *simulatedCluster) error {
		return errors.Join(prepareRollback(d, cluster), prepareDrain(d, cluster))
	}},
	{cluster: "shop-eks", objects: "launch-hook.yaml", prepare: prepareLaunchHook},
	{cluster: "serving-us", objects: "bucket-access.yaml", prepare: prepareBucketGrant},
	{cluster: "training-us", prepare: prepareBadPath},
	{cluster: "metrics-eks", objects: "karpenter.yaml", prepare: prepareGitOps},
	{cluster: "batch-eu", objects: "gke-capacity.yaml", prepare: prepareLimitRaise},
	{cluster: "batch-us", objects: "gke-capacity.yaml", prepare: prepareQuotaRequest},
	{cluster: "api-us", objects: "gke-headroom.yaml", prepare: prepareLowHeadroom},
	{cluster: "shop-eu", objects: "zone-outage.yaml"},
}
