package headroom

import (
	"cmp"
	"fmt"
	"path"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/gke"
	"github.com/unstick-bot/unstick/internal/text"
)

// quotaConstraint starts the constraint. name is the metric, with its family if it has one.
func quotaConstraint(details *cloudlimit.QuotaDetails, name string, each int64) Constraint {
	quota := Constraint{
		ID: path.Join("quota", details.Provider, details.Region, name), Cause: cloudlimit.Quota, Subject: cloudlimit.QuotaRef(details.Metric),
		Title: "quota " + name, Unit: cmp.Or(details.FigureUnit(), countUnit), Each: each,
	}
	if details.Region != "" {
		quota.Title += fmt.Sprintf(" (%s)", details.Region)
	}
	return quota
}

// measureUse takes the cluster's own use as the least, since the clouds' figures lag.
func (c *Constraint) measureUse(use cloud.QuotaUse, own int64) {
	if use.Unread != "" {
		c.measureLeast(use.Limit, own)
		return
	}
	c.measure(use.Limit, max(use.Used, own))
}

// gceQuotas leaves out the quotas that set no limit.
func gceQuotas(facts *diagnose.Facts, uses []*gke.QuotaDetails) (quotas []Constraint) {
	for _, use := range uses {
		quota := quotaConstraint(&use.QuotaDetails, use.Key.Name(), use.Needed)
		switch {
		case use.Used != nil:
			quota.measure(int64(*use.Limit), *use.Used)
		case !listWasRead(facts, use.Key):
		case use.Key.Region == "":
			// Most projects have no project-wide quota on CPUs or GPUs.
			continue
		default:
			if read, known := cloudlimit.AskUse(facts, cloud.AskGCPQuotaUse{Key: use.Key}); known {
				quota.measureUse(read, gke.QuotaUsedByNodes(facts, use.Key))
			}
		}
		if quota.Limit != nil && *quota.Limit == cloud.GCPUnlimited {
			continue
		}
		if quota.Used != nil {
			use.Measured(cloud.GCEQuota{Limit: *quota.Limit, Usage: *quota.Used})
		}
		if use.Needed == 0 {
			cannotSee(facts, text.Sprintf("how much of quota %s a disk takes", use.Metric), "its StorageClass does not say")
		}
		quota.Details = use
		quota.Advice = []diagnose.Advice{{Text: "Ask for a higher quota, which can take days, or free some. See the quota:", Command: use.ShowCommand()}}
		quotas = append(quotas, quota)
	}
	return quotas
}

// listWasRead reports whether Compute Engine gave the list that the quota would be in. It may answer without one.
func listWasRead(facts *diagnose.Facts, key cloud.GCPQuotaKey) bool {
	var question cloud.Question
	var listed cloud.GCEQuotas
	if key.Region == "" {
		ofProject := cloud.AskGCEProjectQuotas{Project: key.Project}
		project, known := diagnose.Ask(facts, ofProject)
		if !known {
			return false
		}
		question, listed = ofProject, project.Quotas
	} else {
		ofRegion := cloud.AskGCERegionQuotas{Project: key.Project, Region: key.Region}
		region, known := diagnose.Ask(facts, ofRegion)
		if !known {
			return false
		}
		question, listed = ofRegion, region.Quotas
	}
	if len(listed) == 0 {
		facts.AddQuestionGap(question, "Compute Engine answered without them")
	}
	return len(listed) > 0
}
