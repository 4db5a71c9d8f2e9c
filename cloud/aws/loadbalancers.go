package aws

import (
	"context"
	"strings"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/unstick-bot/unstick/cloud/state"
)

const (
	describeInterfacesAction = "ec2:DescribeNetworkInterfaces"
	interfacesPerPage        = 1000
	// loadBalancerPrefix starts the description of a load balancer's network interfaces: "ELB app/NAME/ID", or "ELB NAME" for a classic one.
	loadBalancerPrefix = "ELB "
)

// LoadBalancers counts the account's load balancers in the region by their network interfaces.
// That takes one right, where Elastic Load Balancing would take two more APIs.
func (c *Client) LoadBalancers(ctx context.Context) (state.AWSLoadBalancerCounts, error) {
	interfaces, err := readList(ctx, c, list[ec2types.NetworkInterface]{
		action: describeInterfacesAction,
		fetch: func(ctx context.Context, session sdk.Config, token *string) (page[ec2types.NetworkInterface], error) {
			out, err := ec2.NewFromConfig(session).DescribeNetworkInterfaces(ctx, &ec2.DescribeNetworkInterfacesInput{
				Filters:    []ec2types.Filter{{Name: new("description"), Values: []string{loadBalancerPrefix + "*"}}},
				MaxResults: sdk.Int32(interfacesPerPage),
				NextToken:  token,
			})
			if err != nil {
				return page[ec2types.NetworkInterface]{}, err
			}
			return page[ec2types.NetworkInterface]{out.NetworkInterfaces, out.NextToken}, nil
		},
	})
	counts, seen := state.AWSLoadBalancerCounts{}, map[string]bool{}
	for _, each := range interfaces {
		name := strings.TrimPrefix(valueOf(each.Description), loadBalancerPrefix)
		// Anyone can give an interface of their own such a description.
		if seen[name] || !valueOf(each.RequesterManaged) {
			continue
		}
		seen[name] = true
		switch kind, _, typed := strings.Cut(name, "/"); {
		case !typed:
			counts[state.AWSClassicLoadBalancer]++
		case kind == "app":
			counts[state.AWSApplicationLoadBalancer]++
		case kind == "net":
			counts[state.AWSNetworkLoadBalancer]++
		}
	}
	return counts, err
}
