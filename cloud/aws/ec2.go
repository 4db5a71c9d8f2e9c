package aws

import (
	"cmp"
	"context"
	"slices"
	"strings"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/unstick-bot/unstick/cloud/state"
)

const (
	typesPerPage     = 100
	offeringsPerPage = 1000
	volumesPerPage   = 500
	valuesPerFilter  = 200
)

// AllInstanceTypes reads every type in the region, ordered by name. That takes about ten calls and rarely changes.
func (c *Client) AllInstanceTypes(ctx context.Context) ([]state.AWSInstanceType, error) {
	types, err := readList(ctx, c, list[state.AWSInstanceType]{
		action: "ec2:DescribeInstanceTypes",
		fetch: func(ctx context.Context, session sdk.Config, token *string) (page[state.AWSInstanceType], error) {
			input := &ec2.DescribeInstanceTypesInput{MaxResults: sdk.Int32(typesPerPage), NextToken: token}
			out, err := ec2.NewFromConfig(session).DescribeInstanceTypes(ctx, input)
			if err != nil {
				return page[state.AWSInstanceType]{}, err
			}
			return page[state.AWSInstanceType]{convertAll(out.InstanceTypes, instanceTypeFromSDK), out.NextToken}, nil
		},
	})
	slices.SortFunc(types, byTypeName)
	return types, err
}

// OfferedZones reads the zones that offer each instance type of the region. They are sorted, and keyed by the type's name.
func (c *Client) OfferedZones(ctx context.Context) (map[string][]string, error) {
	offerings, err := readList(ctx, c, list[ec2types.InstanceTypeOffering]{
		action: "ec2:DescribeInstanceTypeOfferings",
		fetch: func(ctx context.Context, session sdk.Config, token *string) (page[ec2types.InstanceTypeOffering], error) {
			out, err := ec2.NewFromConfig(session).DescribeInstanceTypeOfferings(ctx, &ec2.DescribeInstanceTypeOfferingsInput{
				LocationType: ec2types.LocationTypeAvailabilityZone, MaxResults: sdk.Int32(offeringsPerPage), NextToken: token,
			})
			if err != nil {
				return page[ec2types.InstanceTypeOffering]{}, err
			}
			return page[ec2types.InstanceTypeOffering]{out.InstanceTypeOfferings, out.NextToken}, nil
		},
	})
	if err != nil {
		return nil, err
	}
	zones := map[string][]string{}
	for _, offering := range offerings {
		name := string(offering.InstanceType)
		zones[name] = append(zones[name], valueOf(offering.Location))
		slices.Sort(zones[name])
	}
	return zones, nil
}

// Subnets reads those of the given subnets that exist, ordered by id.
// It asks by filter, since EC2 fails a whole list of ids for one that is unknown. No ids means no call.
func (c *Client) Subnets(ctx context.Context, ids []string) ([]state.AWSSubnet, error) {
	distinct := slices.Compact(slices.Sorted(slices.Values(ids)))
	distinct = slices.DeleteFunc(distinct, func(id string) bool { return id == "" })
	var subnets []state.AWSSubnet
	for batch := range slices.Chunk(distinct, valuesPerFilter) {
		found, err := c.describeSubnets(ctx, []ec2types.Filter{{Name: new("subnet-id"), Values: batch}})
		if err != nil {
			return nil, err
		}
		subnets = append(subnets, found...)
	}
	slices.SortFunc(subnets, bySubnetID)
	return subnets, nil
}

func (c *Client) describeSubnets(ctx context.Context, filters []ec2types.Filter) ([]state.AWSSubnet, error) {
	return readList(ctx, c, list[state.AWSSubnet]{
		action: "ec2:DescribeSubnets",
		fetch: func(ctx context.Context, session sdk.Config, token *string) (page[state.AWSSubnet], error) {
			out, err := ec2.NewFromConfig(session).DescribeSubnets(ctx, &ec2.DescribeSubnetsInput{Filters: filters, NextToken: token})
			if err != nil {
				return page[state.AWSSubnet]{}, err
			}
			return page[state.AWSSubnet]{convertAll(out.Subnets, subnetFromSDK), out.NextToken}, nil
		},
	})
}

func subnetFromSDK(subnet ec2types.Subnet) state.AWSSubnet {
	return state.AWSSubnet{
		ID:            valueOf(subnet.SubnetId),
		Zone:          valueOf(subnet.AvailabilityZone),
		CIDR:          valueOf(subnet.CidrBlock),
		FreeAddresses: valueOf(subnet.AvailableIpAddressCount),
	}
}

func subnetToSDK(subnet state.AWSSubnet) ec2types.Subnet {
	return ec2types.Subnet{
		SubnetId: &subnet.ID, AvailabilityZone: optional(subnet.Zone), CidrBlock: optional(subnet.CIDR),
		AvailableIpAddressCount: &subnet.FreeAddresses,
	}
}

func bySubnetID(a, b state.AWSSubnet) int { return strings.Compare(a.ID, b.ID) }

// StorageGiB adds up the account's volumes of one type in the region, which is what its storage quota counts.
func (c *Client) StorageGiB(ctx context.Context, volumeType string) (total int64, err error) {
	sizes, err := readList(ctx, c, list[int32]{
		action: "ec2:DescribeVolumes",
		fetch: func(ctx context.Context, session sdk.Config, token *string) (page[int32], error) {
			out, err := ec2.NewFromConfig(session).DescribeVolumes(ctx, &ec2.DescribeVolumesInput{
				Filters:    []ec2types.Filter{{Name: new("volume-type"), Values: []string{volumeType}}},
				MaxResults: sdk.Int32(volumesPerPage),
				NextToken:  token,
				// An account may hide the volumes that a service such as EKS Auto Mode manages.
				IncludeManagedResources: new(true),
			})
			if err != nil {
				return page[int32]{}, err
			}
			return page[int32]{convertAll(out.Volumes, func(volume ec2types.Volume) int32 { return valueOf(volume.Size) }), out.NextToken}, nil
		},
	})
	for _, size := range sizes {
		total += int64(size)
	}
	return total, err
}

// LaunchTemplateType reads the instance type that a launch template sets, which is empty if it sets none.
// It is the only way to learn what an empty plain group would launch.
func (c *Client) LaunchTemplateType(ctx context.Context, template state.AWSLaunchTemplate) (string, error) {
	const action = "ec2:DescribeLaunchTemplateVersions"
	if template.ID == "" {
		return "", unnamed(action)
	}
	return read(ctx, c, action, func(ctx context.Context, session sdk.Config) (string, error) {
		out, err := ec2.NewFromConfig(session).DescribeLaunchTemplateVersions(ctx, &ec2.DescribeLaunchTemplateVersionsInput{
			LaunchTemplateId: &template.ID,
			Versions:         []string{cmp.Or(template.Version, "$Default")},
		})
		if err != nil || len(out.LaunchTemplateVersions) == 0 {
			return "", err
		}
		return string(valueOf(out.LaunchTemplateVersions[0].LaunchTemplateData).InstanceType), nil
	})
}

func byTypeName(a, b state.AWSInstanceType) int { return strings.Compare(a.Name, b.Name) }
