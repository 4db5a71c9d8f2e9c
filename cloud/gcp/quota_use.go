package gcp

import (
	"context"
	"fmt"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/unstick-bot/unstick/cloud/state"
)

const monitoringAPI = "https://monitoring.googleapis.com/v3/"

// QuotaUse reads the limit of a quota that Compute Engine does not list, and the project's use of it: from the disks for
// Hyperdisk, and otherwise from Cloud Monitoring. Only a limit that cannot be read is an error.
func (c *Client) QuotaUse(ctx context.Context, key state.GCPQuotaKey) (state.QuotaUse, error) {
	info, metric, err := c.findQuota(ctx, key)
	if err != nil {
		return state.QuotaUse{}, err
	}
	use := state.QuotaUse{Limit: info.Limit}
	switch quota, hyperdisk := state.HyperdiskQuotaOf(key.Metric); {
	case use.Limit == state.GCPUnlimited:
	case hyperdisk:
		use.Used, err = c.diskUsage(ctx, key, quota)
	default:
		use.Used, err = c.latestUsage(ctx, key, metric)
	}
	if err != nil {
		use.Unread = err.Error()
	}
	return use, nil
}

func (c *Client) diskUsage(ctx context.Context, key state.GCPQuotaKey, quota state.HyperdiskQuota) (int64, error) {
	disks, err := c.Disks(ctx, key.Project, key.Region, quota.DiskType)
	if err == nil && len(disks.Unreachable) > 0 {
		err = fmt.Errorf("the disks in %s could not be listed", strings.Join(disks.Unreachable, ", "))
	}
	return quota.Used(disks, key.Zone), err
}

type timeSeriesPage struct {
	TimeSeries []struct {
		Points []struct {
			Value struct {
				Int64 *int64 `json:"int64Value,string"`
			} `json:"value"`
		} `json:"points"`
	} `json:"timeSeries"`
	NextPageToken string `json:"nextPageToken"`
}

// latestUsage does not take silence for zero, although Google has no series for a quota that was never used.
// metric is Cloud Quotas' name for it, such as compute.googleapis.com/cpus_per_vm_family.
func (c *Client) latestUsage(ctx context.Context, key state.GCPQuotaKey, metric string) (int64, error) {
	what := call{"read the use of quota " + key.Name(), "monitoring.timeSeries.list", []string{key.Project}}
	// The series that all services share is written only every few hours, and those by family every minute.
	window := 25 * time.Hour
	filter := fmt.Sprintf(`metric.type="serviceruntime.googleapis.com/quota/allocation/usage" AND metric.labels.quota_metric=%q`, metric)
	if _, dimension, byFamily := strings.Cut(path.Base(metric), "_per_"); byFamily && key.Family != "" {
		window = 15 * time.Minute
		filter = fmt.Sprintf(`metric.type=%q AND metric.labels.%s=%q`, computeService+"/quota/"+path.Base(metric)+"/usage", dimension, key.Family)
	}
	// A project that monitors others gets their series too.
	filter += fmt.Sprintf(` AND resource.labels.location=%q AND project=%q`, key.Location(), key.Project)
	now := time.Now().UTC()
	query := url.Values{
		"filter": {filter}, "view": {"FULL"},
		"interval.startTime": {now.Add(-window).Format(time.RFC3339)}, "interval.endTime": {now.Format(time.RFC3339)},
	}
	for range maxPages {
		var page timeSeriesPage
		if err := c.get(ctx, what, monitoringAPI+"projects/"+key.Project+"/timeSeries?"+query.Encode(), &page); err != nil {
			return 0, err
		}
		// The newest point comes first.
		for _, series := range page.TimeSeries {
			if len(series.Points) > 0 && series.Points[0].Value.Int64 != nil {
				return *series.Points[0].Value.Int64, nil
			}
		}
		if page.NextPageToken == "" {
			break
		}
		query.Set("pageToken", page.NextPageToken)
	}
	return 0, what.refuse(ErrNotFound, "Cloud Monitoring has no recent figure, as is usual for a quota that nothing uses")
}
