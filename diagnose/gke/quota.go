package gke

import (
	"cmp"
	"slices"
	"strings"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
)

// QuotaDetails are the details of cloud-quota on GKE.
type QuotaDetails struct {
	cloudlimit.QuotaDetails
	// Family is the machine or GPU family of a quota that has one for each.
	Family string `json:"family,omitempty"`
	// Used is nil where it is not known.
	Used *int64 `json:"used,omitempty"`
	// Needed is what one node or disk takes, or 0 where that is not known.
	Needed int64 `json:"needed,omitempty"`
	// Confirmed is set where the cloud's own figures show the shortage, and not only a message.
	Confirmed bool `json:"confirmed"`

	Key cloud.GCPQuotaKey `json:"-"`
	// Next is the node that the quota blocks. It is nil for a disk.
	Next *Node `json:"-"`
}

// quotaUse compares a need with the quota's limit and use, as far as Compute Engine lists them.
func quotaUse(facts *diagnose.Facts, need cloud.GCPQuotaNeed) *QuotaDetails {
	key := need.Key
	use := &QuotaDetails{Key: key, Family: key.Family, Needed: need.Amount}
	use.Provider, use.Metric, use.Region = message.GCP, key.Metric, cmp.Or(key.Location(), "global")
	if quota, hyperdisk := cloud.HyperdiskQuotaOf(key.Metric); hyperdisk {
		use.Unit = quota.Unit
	} else if strings.HasSuffix(key.Metric, "_GB") {
		use.Unit = "GB"
	}
	// Compute Engine's lists have no zone's quotas.
	if key.Zone != "" {
		return use
	}
	var listed cloud.GCEQuotas
	if key.Region != "" {
		listed = regionQuotas(facts, gcpScope{key.Project, key.Region}).Quotas
	} else if project, known := diagnose.Ask(facts, cloud.AskGCEProjectQuotas{Project: key.Project}); known {
		listed = project.Quotas
	}
	if quota, known := listed[key.Metric]; known {
		use.Measured(quota)
	}
	return use
}

// Measured sets the limit and the use.
func (q *QuotaDetails) Measured(quota cloud.GCEQuota) {
	q.Limit, q.Used = new(float64(quota.Limit)), &quota.Usage
	q.Confirmed = !quota.Allows(max(1, q.Needed))
}

func regionQuotas(facts *diagnose.Facts, scope gcpScope) cloud.GCERegion {
	region := cloud.GCERegion{Project: scope.project, Name: scope.region}
	if read, known := diagnose.Ask(facts, cloud.AskGCERegionQuotas{Project: scope.project, Region: scope.region}); known {
		region.Quotas = read.Quotas
	}
	return region
}

// nodeQuotas returns each quota that the node draws on. named is the metric that a message names, or "".
func nodeQuotas(facts *diagnose.Facts, node Node, named string) []*QuotaDetails {
	region := regionQuotas(facts, scopeOf(facts))
	var uses []*QuotaDetails
	for _, need := range node.Shape.QuotaNeeds(withPreemptibleGPUs(facts, region, node.Shape)) {
		_, listed := region.Quotas[need.Key.Metric]
		if absent := len(region.Quotas) > 0 && !listed; named == cloud.GCEGPUFamilyMetric || absent && named != need.Key.Metric {
			need.Key = need.Key.AsGPUFamily()
		}
		use := quotaUse(facts, need)
		use.Next = &node
		uses = append(uses, use)
	}
	return uses
}

// shortQuotas returns the quotas that are too small for the node, and the one that a message names.
func shortQuotas(facts *diagnose.Facts, node Node, said message.CloudQuota) []*QuotaDetails {
	return slices.DeleteFunc(nodeQuotas(facts, node, said.Metric), func(use *QuotaDetails) bool {
		if oftenUnlisted(use.Key) || use.Metric == said.Metric {
			measureUnlisted(facts, use)
		}
		return !use.Confirmed && use.Metric != said.Metric
	})
}

const autoscalerRetries = "The autoscaler then tries again within 30 min."

// nodeQuotaExceeded finds the quotas that block the nodes. Unless the autoscaler reports a quota, they must block all of them.
func nodeQuotaExceeded(facts *diagnose.Facts, u *scheduling.Unschedulable, nodes nodeList, failures []autoscaler.Failure) []diagnose.Finding {
	said, named := autoscaler.QuotaNamed(failures)
	var short []*QuotaDetails
	for _, node := range nodes {
		lacking := shortQuotas(facts, node, said)
		if len(lacking) == 0 && len(failures) == 0 {
			return nil
		}
		if len(short) == 0 {
			short = lacking
		}
	}
	if named && said.Provider == message.GCP && !slices.ContainsFunc(short, func(use *QuotaDetails) bool { return use.Metric == said.Metric }) {
		use := quotaUse(facts, cloud.GCPQuotaNeed{Key: keyOf(facts, said)})
		measureUnlisted(facts, use)
		short = append(short, use)
	}
	var findings []diagnose.Finding
	for _, use := range short {
		var tried autoscaler.ScaleUpDetails
		if use.Next != nil {
			tried.MachineType = use.Next.Shape.Machine.Type
		}
		findings = append(findings, use.finding(said, tried.NodeFor(u), autoscalerRetries))
	}
	return findings
}

// keyOf returns the key of a quota that a message names. Only the metric is taken from the message, and whether it is the
// project's or a zone's.
func keyOf(facts *diagnose.Facts, said message.CloudQuota) cloud.GCPQuotaKey {
	scope := scopeOf(facts)
	if said.Region == "global" {
		scope.region = ""
	}
	key := cloud.GCPQuotaKey{Project: scope.project, Metric: said.Metric, Region: scope.region}
	if said.Zone != scope.region && cloud.GCERegionOf(said.Zone) == scope.region {
		key.Zone = said.Zone
	}
	return key
}

// ShowCommand shows the quota.
func (q *QuotaDetails) ShowCommand() text.Text {
	show := quotaCommand(q.Region)
	if q.Key.Zone != "" {
		show = diagnose.ShellCommand("gcloud", "beta", "quotas", "info", "describe",
			strings.ReplaceAll(q.Metric, "_", "-")+"-per-project-zone", "--service", "compute.googleapis.com")
	}
	return show + " " + diagnose.ShellCommand("--project", q.Key.Project)
}

// finding describes the shortage. what names the node or disk, and then says what happens once the quota is raised.
func (q *QuotaDetails) finding(said message.CloudQuota, what text.Text, then string) diagnose.Finding {
	if q.Limit == nil {
		q.Limit = said.Limit
	}
	finding := diagnose.Finding{
		Cause: cloudlimit.Quota, Subject: cloudlimit.QuotaRef(q.Metric), Key: q.Family + q.Key.Zone, Details: q,
		Summary: text.Sprintf("%s has no room for %s.", q.Title(), what),
		Advice: []diagnose.Advice{{Text: text.Sprintf("Ask for a higher quota, or free some. %s See the quota:", then),
			Command: q.ShowCommand()}},
	}
	switch {
	case !q.Confirmed && said.Limit != nil && (*q.Limit > *said.Limit || *q.Limit == cloud.GCPUnlimited):
		finding.State, finding.Advice = diagnose.Waiting, nil
		finding.Summary = text.Sprintf("%s has been raised since it refused %s.", q.Title(), what)
	case !q.Confirmed && q.Used != nil:
		finding.Summary = text.Sprintf("%s is reported to have refused %s, though only %d is in use now.", q.Title(), what, *q.Used)
	case q.Used != nil && q.Needed > 0:
		finding.Summary = text.Sprintf("%s has %d in use, and %s needs %d more.", q.Title(), *q.Used, what, q.Needed)
	case q.Needed > 0:
		finding.Summary = text.Sprintf("%s has no room for the %d that %s needs.", q.Title(), q.Needed, what)
	}
	return finding
}

// quotaOfNodes names the quota behind a failed scale-up where the cluster's description cannot be read, going by the nodes that it has.
func (c CapacityCheck) quotaOfNodes(facts *diagnose.Facts, u *scheduling.Unschedulable) []diagnose.Finding {
	if !isGKE(facts) {
		return nil
	}
	reported := c.Providers.Refused(facts, u)
	at := slices.IndexFunc(reported, func(finding diagnose.Finding) bool { return finding.Cause == cloudlimit.Quota })
	if at < 0 {
		return reported
	}
	report, suited := autoscaler.ReportOn(facts, u.PodClass), u.SuitableNodes()
	var nodes nodeList
	if len(suited) > 0 {
		if shape := shapeOfNode(nil, suited.First()); shape.Machine.Type != "" {
			nodes = nodeList{{Shape: shape, Node: scheduling.FreshNode(suited.First())}}
		}
	}
	failures := report.FailuresOf(func(group string) bool { return autoscaler.MaySuit(u, report, suited, group) })
	computed := nodeQuotaExceeded(facts, u, nodes, autoscaler.WithFault(failures, message.OverQuota))
	if computed == nil {
		return reported
	}
	for i := range computed {
		computed[i].Evidence = reported[at].Evidence
	}
	return slices.Replace(reported, at, at+1, computed...)
}

// QuotaOutlook says in a sentence whether the quotas have room for the batches together.
func QuotaOutlook(facts *diagnose.Facts, batches []Batch) text.Text {
	var uses []*QuotaDetails
	needed := map[cloud.GCPQuotaKey]int64{}
	for _, batch := range batches {
		for _, use := range nodeQuotas(facts, batch.Node, "") {
			uses = append(uses, use)
			needed[use.Key] += use.Needed * int64(batch.Count)
		}
	}
	var unknown []string
	for _, use := range uses {
		if use.Used == nil {
			// Most projects have no project-wide quota on CPUs or GPUs.
			if use.Key.Region != "" {
				unknown = append(unknown, use.Metric)
			}
			continue
		}
		if quota := (cloud.GCEQuota{Limit: int64(*use.Limit), Usage: *use.Used}); !quota.Allows(needed[use.Key]) {
			return text.Sprintf("It would then hit %s, which has %d free of the %d needed.",
				use.Title(), max(0, quota.Limit-quota.Usage), needed[use.Key])
		}
	}
	if len(unknown) > 0 {
		return text.Sprintf("Quota could not be checked for %s.", text.List(diagnose.Distinct(unknown)))
	}
	return "The region's quotas have room."
}
