package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/deploy/iam"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/aws"
	"github.com/unstick-bot/unstick/diagnose/gke"
	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s/state"
)

// checkCloud looks for credentials only where the configuration or the nodes show the cluster to be in a cloud.
func (c *clusterCheck) checkCloud(ctx context.Context, nodes *state.Cluster) []Result {
	facts := &diagnose.Facts{Detectors: rules.Detectors, Cluster: nodes, Cloud: cloud.Cloud{Site: c.cluster.Live.Cloud.Site}}
	project := gke.Project(facts)
	eks, onAWS := aws.Cluster(facts)
	skipped := func(why string) []Result {
		return []Result{{Verdict: Skipped, Subject: c.subject("cloud"), Detail: why}}
	}
	switch {
	case c.Config.Cloud.Disabled:
		return skipped("turned off by cloud.disabled")
	case project == "" && !onAWS:
		return skipped("the cluster is not known to be on GKE or EKS")
	case c.As != "":
		return skipped("--as does not reach the bot's cloud identity; run unstick doctor in its pod")
	case project != "":
		return c.checkGCP(ctx, project, nodes)
	}
	return c.checkAWS(ctx, eks)
}

func (c *clusterCheck) checkAWS(ctx context.Context, id cloud.EKSClusterID) []Result {
	var report iam.Report
	client, err := c.cluster.Clouds.AWS(id)
	if err == nil {
		report, err = iam.CheckAWS(ctx, client, c.actions())
	}
	return c.describeReport("aws", report, err)
}

func (c *clusterCheck) checkGCP(ctx context.Context, project string, nodes *state.Cluster) []Result {
	place := iam.GCPScope{Project: project}
	for _, grant := range c.Config.Policy.Allow.BucketGrants {
		place.Buckets = append(place.Buckets, grant.Bucket)
	}
	var report iam.Report
	client, err := c.cluster.Clouds.GCP()
	if err == nil {
		report, err = iam.CheckGCP(ctx, client, place, c.actions())
	}
	results := c.describeReport("gcp", report, err)
	if err != nil || slices.ContainsFunc(report.Missing, func(missing iam.Missing) bool { return !onlyForHeadroom(missing) }) {
		return results
	}
	return append(results, c.findGKECluster(ctx, nodes))
}

// findGKECluster catches a wrong name or location, which permissions on the project do not show.
func (c *clusterCheck) findGKECluster(ctx context.Context, nodes *state.Cluster) Result {
	from := c.cluster.Live
	from.Source = gather.Saved(nodes)
	var found *cloud.GKECluster
	var gaps []diagnose.Gap
	err := from.Run(ctx, diagnose.Scope{}, func(facts *diagnose.Facts) { found, gaps = gke.Cluster(facts), facts.Gaps() })
	switch {
	case err != nil:
		return resultOf(c.subject("GKE cluster"), "", err)
	case found == nil:
		return c.cloudFailure("gcp", "GKE cluster", fmt.Sprintf("%s Check gke.project, gke.location and gke.name", gaps[0]))
	}
	return resultOf(c.subject("GKE cluster"), found.ID.Name+" in "+found.ID.Location, nil)
}

// describeReport takes the name of the cloud's folder in deploy/iam.
func (c *clusterCheck) describeReport(provider string, report iam.Report, err error) []Result {
	if err != nil {
		return []Result{c.cloudFailure(provider, "cloud identity", err.Error())}
	}
	results := []Result{resultOf(c.subject("cloud identity"), report.Identity, nil)}
	for _, missing := range report.Missing {
		results = append(results, c.describeMissing(provider, missing))
	}
	if len(report.Missing) == 0 {
		results = append(results, resultOf(c.subject("cloud permissions"), "none was found missing", nil))
	}
	for _, unchecked := range report.Unchecked {
		results = append(results, Result{Verdict: Warning, Subject: c.subject("cloud permissions"), Detail: unchecked})
	}
	return results
}

func (c *clusterCheck) describeMissing(provider string, missing iam.Missing) Result {
	what := "cloud permissions for " + missing.Policy
	detail := fmt.Sprintf("lacks %s on %s; %s", strings.Join(missing.Permissions, ", "), missing.On, missing.Advice)
	if !onlyForHeadroom(missing) {
		return c.cloudFailure(provider, what, detail)
	}
	for _, route := range c.Config.AllRoutes() {
		if route.WatchesHeadroom(c.configured.Name) {
			return Result{Verdict: Failed, Subject: c.subject(what), Detail: detail + ". The headroom cards of route " + route.Name + " need that"}
		}
	}
	return Result{Verdict: Warning, Subject: c.subject(what), Detail: detail + ". Until then, headroom and check have gaps; diagnoses do not"}
}

func onlyForHeadroom(missing iam.Missing) bool {
	return !slices.ContainsFunc(missing.Permissions, func(permission string) bool { return !iam.ForHeadroom(permission) })
}

// cloudFailure is only a warning where nothing in the configuration calls for the cloud, since the diagnosis stands without it.
func (c *clusterCheck) cloudFailure(provider, what, detail string) Result {
	writesThere := func(action string) bool { return slices.Contains(iam.Names(provider), action) }
	if c.configured.GKE != nil || c.configured.EKS != nil || slices.ContainsFunc(c.actions(), writesThere) {
		return Result{Verdict: Failed, Subject: c.subject(what), Detail: detail}
	}
	return Result{
		Verdict: Warning, Subject: c.subject(what),
		Detail: detail + ". Until then, diagnoses do not look into the cloud; set cloud.disabled if that is what you want",
	}
}
