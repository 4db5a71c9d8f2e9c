package cloudlimit

import (
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Unnamed is the name in the subject of a quota or an IP range that no error names.
const Unnamed = "unnamed"

// QuotaDetails are the details of cloud-quota.
type QuotaDetails struct {
	diagnose.BaseDetails
	// Provider is message.GCP, message.AWS or message.Azure.
	Provider string `json:"provider"`
	Metric   string `json:"metric"`
	// Limit is nil where it is not known. Zero is a common limit.
	Limit *float64 `json:"limit,omitempty"`
	Unit  string   `json:"unit,omitempty"`
	// Region is "global" for a quota of the whole project, and "" where it is not known.
	Region string `json:"region,omitempty"`
}

// FigureUnit is the unit that the cloud gave, or else the one that the quota's name shows. It is "" for a plain count.
func (q QuotaDetails) FigureUnit() string {
	switch metric := strings.ToLower(q.Metric); {
	case q.Unit != "":
		return q.Unit
	case strings.Contains(metric, "cpus"), strings.HasSuffix(metric, "cores"), q.Provider == message.Azure && strings.HasSuffix(metric, "family"):
		return "vCPU"
	case strings.Contains(metric, "gpus"):
		return "GPU"
	}
	return ""
}

// AskUse asks for a quota with its use, and records a gap where only the limit is known.
func AskUse(facts *diagnose.Facts, question cloud.QuestionOf[cloud.QuotaUse]) (use cloud.QuotaUse, limitKnown bool) {
	if use, limitKnown = diagnose.Ask(facts, question); use.Unread != "" {
		facts.AddQuestionGap(question, use.Unread)
	}
	return use, limitKnown
}

// ReportedQuota takes the figures from an error. If the error names no region, it uses the nodes' region.
func ReportedQuota(facts *diagnose.Facts, said message.CloudQuota) *QuotaDetails {
	quota := &QuotaDetails{Provider: said.Provider, Metric: said.Metric, Limit: said.Limit, Unit: said.Unit, Region: said.Region}
	if quota.Region == "" {
		quota.Region = RegionOfNodes(facts)
	}
	return quota
}

var providerTitles = map[string]string{message.GCP: "GCP", message.AWS: "AWS", message.Azure: "Azure"}

// Title gives "quota SSD_TOTAL_GB (limit 500 GB, us-central1)".
func (q *QuotaDetails) Title() string {
	var details []string
	if q.Limit != nil {
		details = append(details, strings.TrimSpace("limit "+strconv.FormatFloat(*q.Limit, 'f', -1, 64)+" "+q.Unit))
	}
	if q.Region != "" {
		details = append(details, q.Region)
	}
	title := providerTitles[q.Provider] + " quota " + q.Metric
	if len(details) > 0 {
		title += " (" + strings.Join(details, ", ") + ")"
	}
	return title
}

// RegionOfNodes returns the region that the nodes are in, or "".
func RegionOfNodes(facts *diagnose.Facts) string {
	facts.Has(state.Nodes)
	type key struct{}
	return diagnose.Memo(facts, key{}, func() string {
		for _, node := range facts.Cluster.Nodes.Sorted() {
			if region := node.Labels[corev1.LabelTopologyRegion]; region != "" {
				return region
			}
		}
		return ""
	})
}

// QuotaRef names a cloud quota as a finding's subject.
func QuotaRef(metric string) state.Ref { return state.Ref{Kind: "Quota", Name: metric} }
