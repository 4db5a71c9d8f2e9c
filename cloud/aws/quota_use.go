package aws

import (
	"context"
	"maps"
	"math"
	"slices"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	metrictypes "github.com/aws/aws-sdk-go-v2/service/cloudwatch/types"
	quotatypes "github.com/aws/aws-sdk-go-v2/service/servicequotas/types"

	"github.com/unstick-bot/unstick/cloud/state"
)

const (
	getMetricAction = "cloudwatch:GetMetricData"
	// usageWindow is the age of the oldest figure that still counts. AWS publishes one a minute.
	usageWindow = 15 * time.Minute
)

// QuotaUse reads a quota and the account's use of it: from the volumes for EBS, in GiB, and otherwise from CloudWatch.
// Only a limit that cannot be read is an error.
func (c *Client) QuotaUse(ctx context.Context, id state.AWSQuotaID) (state.QuotaUse, error) {
	quota, err := c.quotaRecord(ctx, id)
	if err != nil {
		return state.QuotaUse{}, err
	}
	use := state.QuotaUse{Limit: int64(*quota.Value)}
	if volumeType, isStorage := id.VolumeType(); isStorage {
		use.Limit = int64(*quota.Value * state.GiBPerTiB)
		use.Used, err = c.StorageGiB(ctx, volumeType)
	} else {
		use.Used, err = c.latestUsage(ctx, valueOf(quota.UsageMetric))
	}
	if err != nil {
		use.Unread = err.Error()
	}
	return use, nil
}

// latestUsage does not take silence for zero, although AWS publishes nothing for a quota that nobody uses.
func (c *Client) latestUsage(ctx context.Context, usage quotatypes.MetricInfo) (int64, error) {
	if valueOf(usage.MetricName) == "" {
		return 0, &Error{Kind: Unavailable, Action: getQuotaAction, Detail: "it names no metric for the quota's use"}
	}
	metric := &metrictypes.Metric{Namespace: usage.MetricNamespace, MetricName: usage.MetricName}
	for _, name := range slices.Sorted(maps.Keys(usage.MetricDimensions)) {
		metric.Dimensions = append(metric.Dimensions, metrictypes.Dimension{Name: &name, Value: new(usage.MetricDimensions[name])})
	}
	values, err := c.latestValues(ctx, metric)
	switch {
	case err != nil:
		return 0, err
	case len(values) == 0:
		return 0, &Error{Kind: Unavailable, Action: getMetricAction, Detail: "it has no recent figure, as is usual for a quota that nothing uses"}
	}
	return int64(math.Ceil(values[0])), nil
}

// latestValues returns the newest first.
func (c *Client) latestValues(ctx context.Context, metric *metrictypes.Metric) ([]float64, error) {
	now := time.Now()
	input := &cloudwatch.GetMetricDataInput{
		StartTime: new(now.Add(-usageWindow)), EndTime: &now, ScanBy: metrictypes.ScanByTimestampDescending,
		MetricDataQueries: []metrictypes.MetricDataQuery{
			{Id: new("usage"), MetricStat: &metrictypes.MetricStat{Metric: metric, Period: sdk.Int32(60), Stat: new("Maximum")}},
		},
	}
	return read(ctx, c, getMetricAction, func(ctx context.Context, session sdk.Config) ([]float64, error) {
		out, err := cloudwatch.NewFromConfig(session).GetMetricData(ctx, input)
		if err != nil || len(out.MetricDataResults) == 0 {
			return nil, err
		}
		return out.MetricDataResults[0].Values, nil
	})
}
