package aws

import (
	"context"
	"fmt"
	"slices"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/servicequotas"
	quotatypes "github.com/aws/aws-sdk-go-v2/service/servicequotas/types"

	"github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/internal/outcome"
)

const (
	getQuotaAction        = "servicequotas:GetServiceQuota"
	getDefaultQuotaAction = "servicequotas:GetAWSDefaultServiceQuota"
)

// Quota reads the account's value of a quota, or AWS's default where the account has none.
func (c *Client) Quota(ctx context.Context, id state.AWSQuotaID) (state.AWSQuota, error) {
	quota, err := c.quotaRecord(ctx, id)
	if err != nil {
		return state.AWSQuota{}, err
	}
	return state.AWSQuota{ID: id, Name: valueOf(quota.QuotaName), Value: *quota.Value, Adjustable: quota.Adjustable}, nil
}

// quotaRecord returns a record that has a value.
func (c *Client) quotaRecord(ctx context.Context, id state.AWSQuotaID) (*quotatypes.ServiceQuota, error) {
	action := getQuotaAction
	if id.Service == "" || id.Code == "" {
		return nil, unnamed(action)
	}
	quota, err := c.appliedQuota(ctx, id)
	if KindOf(err) == NotFound {
		action = getDefaultQuotaAction
		quota, err = c.defaultQuota(ctx, id)
	}
	if err != nil {
		return nil, err
	}
	if valueOf(quota).Value == nil {
		return nil, &Error{Kind: Unavailable, Action: action, Detail: "quota " + id.Code + " came without a value"}
	}
	return quota, nil
}

func (c *Client) appliedQuota(ctx context.Context, id state.AWSQuotaID) (*quotatypes.ServiceQuota, error) {
	return read(ctx, c, getQuotaAction, func(ctx context.Context, session sdk.Config) (*quotatypes.ServiceQuota, error) {
		input := &servicequotas.GetServiceQuotaInput{ServiceCode: &id.Service, QuotaCode: &id.Code}
		out, err := servicequotas.NewFromConfig(session).GetServiceQuota(ctx, input)
		return valueOf(out).Quota, err
	})
}

func (c *Client) defaultQuota(ctx context.Context, id state.AWSQuotaID) (*quotatypes.ServiceQuota, error) {
	return read(ctx, c, getDefaultQuotaAction, func(ctx context.Context, session sdk.Config) (*quotatypes.ServiceQuota, error) {
		input := &servicequotas.GetAWSDefaultServiceQuotaInput{ServiceCode: &id.Service, QuotaCode: &id.Code}
		out, err := servicequotas.NewFromConfig(session).GetAWSDefaultServiceQuota(ctx, input)
		return valueOf(out).Quota, err
	})
}

// QuotaRequests reads the open and past requests to raise a quota, newest first.
func (c *Client) QuotaRequests(ctx context.Context, id state.AWSQuotaID) ([]state.AWSQuotaRequest, error) {
	const action = "servicequotas:ListRequestedServiceQuotaChangeHistoryByQuota"
	if id.Service == "" || id.Code == "" {
		return nil, unnamed(action)
	}
	requests, err := readList(ctx, c, list[state.AWSQuotaRequest]{
		action: action,
		fetch: func(ctx context.Context, session sdk.Config, token *string) (page[state.AWSQuotaRequest], error) {
			input := &servicequotas.ListRequestedServiceQuotaChangeHistoryByQuotaInput{
				ServiceCode: &id.Service, QuotaCode: &id.Code, NextToken: token,
			}
			out, err := servicequotas.NewFromConfig(session).ListRequestedServiceQuotaChangeHistoryByQuota(ctx, input)
			if err != nil {
				return page[state.AWSQuotaRequest]{}, err
			}
			return page[state.AWSQuotaRequest]{convertAll(out.RequestedQuotas, quotaRequestFromSDK), out.NextToken}, nil
		},
	})
	slices.SortStableFunc(requests, func(a, b state.AWSQuotaRequest) int { return b.Created.Compare(a.Created) })
	return requests, err
}

// QuotaInfo reads a quota and its open request or, with none open, its latest.
func (c *Client) QuotaInfo(ctx context.Context, id state.AWSQuotaID) (state.AWSQuotaInfo, error) {
	// The requests come first, so that one that is approved meanwhile is never seen beside the old value.
	requests, err := c.QuotaRequests(ctx, id)
	if err != nil {
		return state.AWSQuotaInfo{}, err
	}
	quota, err := c.Quota(ctx, id)
	standing := state.AWSQuotaInfo{AWSQuota: quota}
	if len(requests) > 0 {
		open := slices.IndexFunc(requests, func(request state.AWSQuotaRequest) bool { return request.Status.Open() })
		standing.Latest = &requests[max(open, 0)]
	}
	return standing, err
}

// RequestQuota asks for a quota to be raised to value, which may open a support case.
// It refuses a value that is no raise, and is Busy while another request is open.
func (c *Client) RequestQuota(ctx context.Context, id state.AWSQuotaID, value float64) (state.AWSQuotaRequest, error) {
	const action = "servicequotas:RequestServiceQuotaIncrease"
	if err := c.checkQuotaRequest(ctx, action, id, value); err != nil {
		return state.AWSQuotaRequest{}, err
	}
	input := &servicequotas.RequestServiceQuotaIncreaseInput{ServiceCode: &id.Service, QuotaCode: &id.Code, DesiredValue: &value}
	out, err := write(ctx, c, action, func(ctx context.Context, session sdk.Config) (*servicequotas.RequestServiceQuotaIncreaseOutput, error) {
		return servicequotas.NewFromConfig(session).RequestServiceQuotaIncrease(ctx, input)
	})
	if err != nil {
		return state.AWSQuotaRequest{}, err
	}
	return quotaRequestFromSDK(valueOf(out.RequestedQuota)), nil
}

func (c *Client) checkQuotaRequest(ctx context.Context, action string, id state.AWSQuotaID, value float64) error {
	quota, err := c.Quota(ctx, id)
	switch {
	case err != nil:
		return outcome.Refused(err)
	case !quota.Adjustable:
		return refuse(action, "quota %s cannot be adjusted", id.Code)
	case value <= quota.Value:
		return refuse(action, "%g is no more than quota %s's present %g", value, id.Code, quota.Value)
	}
	requests, err := c.QuotaRequests(ctx, id)
	if err != nil {
		return outcome.Refused(err)
	}
	for _, request := range requests {
		if request.Status.Open() {
			detail := fmt.Sprintf("request %s for %g is still open: wait for AWS to decide it", request.ID, request.Value)
			return outcome.Refused(&Error{Kind: Busy, Action: action, Detail: detail})
		}
	}
	return nil
}

func quotaRequestFromSDK(request quotatypes.RequestedServiceQuotaChange) state.AWSQuotaRequest {
	return state.AWSQuotaRequest{
		ID:      valueOf(request.Id),
		Value:   valueOf(request.DesiredValue),
		Status:  state.AWSQuotaStatus(request.Status),
		Created: valueOf(request.Created).UTC(),
	}
}
