package gather

import (
	"context"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/cloud/aws"
	cloud "github.com/unstick-bot/unstick/cloud/state"
)

var eksCapacityLookups = []lookup{
	lookupOf[cloud.AskAWSInstanceTypes, cloud.AWSCatalog]{
		live: viaAWS(func(ctx context.Context, client *aws.Client, _ cloud.AskAWSInstanceTypes) (cloud.AWSCatalog, error) {
			types, err := client.AllInstanceTypes(ctx)
			if err != nil {
				return cloud.AWSCatalog{}, err
			}
			// A role that may not read the offerings still gets sizes and limits, and Karpenter's events say where a type is missing.
			zones, err := client.OfferedZones(ctx)
			if err != nil && aws.KindOf(err) != aws.Denied {
				return cloud.AWSCatalog{}, err
			}
			for i := range types {
				types[i].Zones = zones[types[i].Name]
			}
			return cloud.AWSCatalog{Types: types, Complete: true}, nil
		}),
		saved: func(d *Documents, _ cloud.AskAWSInstanceTypes) (cloud.AWSCatalog, error) {
			if len(d.aws.InstanceTypes) == 0 {
				return cloud.AWSCatalog{}, notSaved("aws ec2 describe-instance-types")
			}
			return cloud.AWSCatalog{Types: d.aws.InstanceTypes, Complete: d.aws.AllInstanceTypes}, nil
		},
		keep: func(d *Documents, _ cloud.AskAWSInstanceTypes, catalog cloud.AWSCatalog) {
			d.aws.InstanceTypes, d.aws.AllInstanceTypes = catalog.Types, catalog.Complete
		},
	},
	lookupOf[cloud.AskAWSQuota, cloud.AWSQuotaInfo]{
		live: viaAWS(func(ctx context.Context, client *aws.Client, q cloud.AskAWSQuota) (cloud.AWSQuotaInfo, error) {
			return client.QuotaInfo(ctx, q.ID)
		}),
	},
	lookupOf[cloud.AskAWSStorage, int64]{
		live: viaAWS(func(ctx context.Context, client *aws.Client, q cloud.AskAWSStorage) (int64, error) {
			return client.StorageGiB(ctx, q.VolumeType)
		}),
	},
	lookupOf[cloud.AskAWSLoadBalancers, cloud.AWSLoadBalancerCounts]{
		live: viaAWS(func(ctx context.Context, client *aws.Client, _ cloud.AskAWSLoadBalancers) (cloud.AWSLoadBalancerCounts, error) {
			return client.LoadBalancers(ctx)
		}),
	},
	lookupOf[cloud.AskAWSNodeGroup, cloud.AWSNodeGroup]{
		live: viaAWS(func(ctx context.Context, client *aws.Client, q cloud.AskAWSNodeGroup) (cloud.AWSNodeGroup, error) {
			return client.NodeGroup(ctx, q.Group)
		}),
		saved: func(d *Documents, q cloud.AskAWSNodeGroup) (cloud.AWSNodeGroup, error) {
			for _, saved := range slices.Backward(d.aws.NodeGroups) {
				if saved.Cluster == q.Cluster().Name && saved.Name == q.Group {
					return saved.AWSNodeGroup, nil
				}
			}
			return cloud.AWSNodeGroup{}, notSaved("aws eks describe-nodegroup")
		},
		keep: func(d *Documents, q cloud.AskAWSNodeGroup, group cloud.AWSNodeGroup) {
			d.aws.NodeGroups = append(d.aws.NodeGroups, cloud.AWSSavedNodeGroup{Cluster: q.Cluster().Name, AWSNodeGroup: group})
		},
	},
	lookupOf[cloud.AskAWSLaunchType, string]{
		live: viaAWS(func(ctx context.Context, client *aws.Client, q cloud.AskAWSLaunchType) (string, error) {
			return client.LaunchTemplateType(ctx, q.Template)
		}),
	},
	lookupOf[cloud.AskAWSSubnets, []cloud.AWSSubnet]{
		live: viaAWS(func(ctx context.Context, client *aws.Client, q cloud.AskAWSSubnets) ([]cloud.AWSSubnet, error) {
			return client.Subnets(ctx, strings.Split(q.IDs, ","))
		}),
		saved: func(d *Documents, q cloud.AskAWSSubnets) ([]cloud.AWSSubnet, error) {
			ids := strings.Split(q.IDs, ",")
			subnets := slices.DeleteFunc(slices.Clone(d.aws.Subnets), func(subnet cloud.AWSSubnet) bool { return !slices.Contains(ids, subnet.ID) })
			if len(subnets) == 0 {
				return nil, notSaved("aws ec2 describe-subnets")
			}
			return subnets, nil
		},
		keep: func(d *Documents, _ cloud.AskAWSSubnets, subnets []cloud.AWSSubnet) {
			d.aws.Subnets = append(d.aws.Subnets, subnets...)
		},
	},
}
