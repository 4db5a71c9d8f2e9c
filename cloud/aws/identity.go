package aws

import (
	"context"
	"errors"
	"strings"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	metrictypes "github.com/aws/aws-sdk-go-v2/service/cloudwatch/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/unstick-bot/unstick/cloud/state"
)

// Identity is who the calls are made as, and where.
type Identity struct {
	// ARN is the session's, as STS gives it.
	ARN string
	// Principal is the ARN of the role or user that policies are attached to.
	Principal                  string
	Partition, Account, Region string
}

// Identity asks STS whose credentials are in use, which needs no permission.
func (c *Client) Identity(ctx context.Context) (Identity, error) {
	return read(ctx, c, "sts:GetCallerIdentity", func(ctx context.Context, session sdk.Config) (Identity, error) {
		out, err := sts.NewFromConfig(session).GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
		if err != nil {
			return Identity{}, err
		}
		caller, err := arn.Parse(valueOf(out.Arn))
		return Identity{
			ARN: caller.String(), Principal: c.principalOf(caller),
			Partition: caller.Partition, Account: caller.AccountID, Region: session.Region,
		}, err
	})
}

// principalOf prefers the configured role, since a session's ARN leaves out a role's path.
func (c *Client) principalOf(caller arn.ARN) string {
	if c.config.RoleARN != "" {
		return c.config.RoleARN
	}
	if session, assumed := strings.CutPrefix(caller.Resource, "assumed-role/"); assumed {
		role, _, _ := strings.Cut(session, "/")
		caller.Service, caller.Resource = "iam", "role/"+role
	}
	return caller.String()
}

// ErrNoProbe means that an IAM action cannot be probed with a harmless call.
var ErrNoProbe = errors.New("no harmless call needs that permission")

// Probe makes a harmless read that needs the IAM action, and reports whether AWS allowed it.
// Unlike a simulation it needs no permission of its own, and meets every policy that a real call would.
func (c *Client) Probe(ctx context.Context, action string) (allowed bool, err error) {
	err = c.probeFor(ctx, action)
	failure, failed := errors.AsType[*Error](err)
	switch {
	case !failed:
		return err == nil, err
	case failure.Kind == Denied && failure.Action == action:
		return false, nil
	case failure.Kind == NotFound, failure.Kind == Invalid && failure.answered():
		// IAM allowed the call, which then failed on the made-up name.
		return true, nil
	}
	return false, err
}

func (c *Client) probeFor(ctx context.Context, action string) (err error) {
	const nothing = "unstick-doctor"
	standardVCPUs := state.AWSVCPUQuotaOf("m", false).ID
	switch action {
	case describeGroupsAction:
		_, err = c.Groups(ctx)
	case "autoscaling:DescribeLifecycleHooks":
		_, err = c.Hooks(ctx, nothing)
	case "autoscaling:DescribeScalingActivities":
		_, err = c.Activities(ctx, nothing)
	case "autoscaling:DescribeWarmPool":
		_, err = c.WithWarmPool(ctx, state.AWSGroup{Name: nothing, HasWarmPool: true})
	case getMetricAction:
		_, err = c.latestValues(ctx, &metrictypes.Metric{Namespace: new("AWS/Usage"), MetricName: new(nothing)})
	case "ec2:DescribeInstanceTypeOfferings":
		_, err = c.OfferedZones(ctx)
	case "ec2:DescribeInstanceTypes":
		_, err = c.AllInstanceTypes(ctx)
	case "ec2:DescribeLaunchTemplateVersions":
		_, err = c.LaunchTemplateType(ctx, state.AWSLaunchTemplate{ID: "lt-0123456789abcdef0"})
	case describeInterfacesAction:
		_, err = c.LoadBalancers(ctx)
	case "ec2:DescribeSubnets":
		_, err = c.Subnets(ctx, []string{nothing})
	case "ec2:DescribeVolumes":
		_, err = c.StorageGiB(ctx, "sc1")
	case "eks:DescribeCluster":
		_, _, err = c.ControlPlane(ctx)
	case "eks:DescribeNodegroup":
		_, err = c.NodeGroup(ctx, nothing)
	case getQuotaAction:
		_, err = c.appliedQuota(ctx, standardVCPUs)
	case getDefaultQuotaAction:
		_, err = c.defaultQuota(ctx, standardVCPUs)
	case "servicequotas:ListRequestedServiceQuotaChangeHistoryByQuota":
		_, err = c.QuotaRequests(ctx, standardVCPUs)
	default:
		err = ErrNoProbe
	}
	return err
}
