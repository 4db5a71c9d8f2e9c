package gcp

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"cloud.google.com/go/cloudquotas/apiv1/cloudquotaspb"

	"github.com/unstick-bot/unstick/cloud/state"
)

const (
	computeService = "compute.googleapis.com"
	quotaPageSize  = 500
)

// Quota reads a quota's limit, whether it can be raised, and the latest request for it.
func (c *Client) Quota(ctx context.Context, key state.GCPQuotaKey) (*state.GCPQuotaInfo, error) {
	info, _, err := c.findQuota(ctx, key)
	if err != nil {
		return nil, err
	}
	err = c.read(ctx, readQuotaCall(key), func(ctx context.Context) error {
		request := &cloudquotaspb.ListQuotaPreferencesRequest{Parent: quotaParent(key), PageSize: quotaPageSize}
		for api, err := range c.quotas.ListQuotaPreferences(ctx, request).All() {
			if err != nil {
				return err
			}
			if api.GetService() == computeService && api.GetQuotaId() == info.QuotaID && maps.Equal(api.GetDimensions(), info.Dimensions) {
				info.Request = quotaRequestFromAPI(api)
				break
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return info, nil
}

// findQuota returns the quota without its request, and Cloud Quotas' name for its metric.
func (c *Client) findQuota(ctx context.Context, key state.GCPQuotaKey) (info *state.GCPQuotaInfo, metric string, err error) {
	what := readQuotaCall(key)
	var matches []*state.GCPQuotaInfo
	err = c.read(ctx, what, func(ctx context.Context) error {
		matches = nil
		request := &cloudquotaspb.ListQuotaInfosRequest{Parent: quotaParent(key) + "/services/" + computeService, PageSize: quotaPageSize}
		for api, err := range c.quotas.ListQuotaInfos(ctx, request).All() {
			if err != nil {
				return err
			}
			if info := quotaInfoFor(key, api); info != nil {
				matches, metric = append(matches, info), api.GetMetric()
			}
		}
		return nil
	})
	if err != nil {
		return nil, "", err
	}
	if len(matches) != 1 {
		return nil, "", what.refuse(ErrNotFound, fmt.Sprintf("Cloud Quotas lists %d quotas that fit it; use the console's Quotas page", len(matches)))
	}
	return matches[0], metric, nil
}

func readQuotaCall(key state.GCPQuotaKey) call {
	return call{"read quota " + key.Metric, "cloudquotas.quotas.get", []string{key.Project}}
}

func quotaParent(key state.GCPQuotaKey) string {
	return "projects/" + key.Project + "/locations/global"
}

var separators = strings.NewReplacer("-", "", "_", "")

func foldName(name string) string {
	return separators.Replace(strings.ToLower(name))
}

// quotaInfoFor returns nil unless api is the key's quota. Quota IDs follow no one pattern: CPUS may be
// "CPUS-per-project-region" or "CpusPerProjectPerRegion", and its per-zone twin differs only in dimensions.
func quotaInfoFor(key state.GCPQuotaKey, api *cloudquotaspb.QuotaInfo) *state.GCPQuotaInfo {
	stem, _, _ := strings.Cut(foldName(api.GetQuotaId()), "perproject")
	if metric := foldName(key.Metric); metric != stem && metric != foldName(path.Base(api.GetMetric())) {
		return nil
	}
	dimensions := map[string]string{}
	if key.Zone != "" {
		dimensions["zone"] = key.Zone
	} else if key.Region != "" {
		dimensions["region"] = key.Region
	}
	if key.Family != "" {
		at := slices.IndexFunc(api.GetDimensions(), func(name string) bool { return strings.HasSuffix(name, "_family") })
		if at < 0 {
			return nil
		}
		dimensions[api.GetDimensions()[at]] = key.Family
	}
	if !slices.Equal(slices.Sorted(maps.Keys(dimensions)), slices.Sorted(slices.Values(api.GetDimensions()))) {
		return nil
	}
	// The most specific values come first.
	for _, value := range api.GetDimensionsInfos() {
		if covers(value, dimensions) {
			limit := quotaLimit(float64(value.GetDetails().GetValue()))
			return &state.GCPQuotaInfo{Key: key, QuotaID: api.GetQuotaId(), Dimensions: dimensions, Limit: limit, Ineligible: ineligibility(api)}
		}
	}
	return nil
}

func covers(value *cloudquotaspb.DimensionsInfo, dimensions map[string]string) bool {
	for name, want := range value.GetDimensions() {
		if dimensions[name] != want {
			return false
		}
	}
	location := cmp.Or(dimensions["zone"], dimensions["region"])
	return location == "" || slices.Contains(value.GetApplicableLocations(), location)
}

func ineligibility(api *cloudquotaspb.QuotaInfo) string {
	if api.GetIsFixed() {
		return "it is a fixed limit"
	}
	if eligibility := api.GetQuotaIncreaseEligibility(); eligibility != nil && !eligibility.GetIsEligible() {
		return "the project is not eligible for an increase: " + eligibility.GetIneligibilityReason().String()
	}
	return ""
}

func quotaRequestFromAPI(api *cloudquotaspb.QuotaPreference) *state.GCPQuotaRequest {
	config := api.GetQuotaConfig()
	request := &state.GCPQuotaRequest{
		Name:      api.GetName(),
		Etag:      api.GetEtag(),
		Pending:   api.GetReconciling(),
		Preferred: config.GetPreferredValue(),
		Granted:   config.GetGrantedValue().GetValue(),
		Detail:    config.GetStateDetail(),
	}
	if updated := api.GetUpdateTime(); updated != nil {
		request.Updated = updated.AsTime()
	}
	return request
}
