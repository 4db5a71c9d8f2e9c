package gcp

import (
	"context"
	"errors"

	"github.com/unstick-bot/unstick/cloud/state"
)

const subnetKind = "compute#subnetwork"

// computeSubnet is the part of a subnetwork that Unstick reads and saves.
type computeSubnet struct {
	Kind        string `json:"kind"`
	SelfLink    string `json:"selfLink"`
	CIDR        string `json:"ipCidrRange"`
	Utilization struct {
		IPv4 []rangeUtilization `json:"ipv4Utilizations"`
	} `json:"utilizationDetails"`
}

type rangeUtilization struct {
	// Name is empty for the primary range.
	Name string `json:"rangeName,omitempty"`
	Used int64  `json:"totalAllocatedIp,string"`
	Free int64  `json:"totalFreeIp,string"`
}

// Subnet reads how many addresses of a subnet's primary range are used and free.
func (c *Client) Subnet(ctx context.Context, id state.GCESubnetID) (*state.GCESubnet, error) {
	what := call{"read subnet " + id.Name + " of project " + id.Project, "compute.subnetworks.get", []string{id.Project, id.Region, id.Name}}
	var api computeSubnet
	if err := c.get(ctx, what, computeAPI+id.String()+"?views=WITH_UTILIZATION", &api); err != nil {
		return nil, err
	}
	subnet, err := api.subnet()
	if err != nil || subnet.Used+subnet.Free == 0 {
		return nil, what.missingField("utilizationDetails")
	}
	return subnet, nil
}

func (s computeSubnet) subnet() (*state.GCESubnet, error) {
	subnet := &state.GCESubnet{ID: state.ParseGCESubnetID(s.SelfLink), CIDR: s.CIDR}
	for _, use := range s.Utilization.IPv4 {
		if use.Name == "" {
			subnet.Used, subnet.Free = use.Used, use.Free
		}
	}
	switch {
	case subnet.ID == state.GCESubnetID{}:
		return nil, errors.New("its selfLink names no subnet")
	case min(subnet.Used, subnet.Free) < 0, max(subnet.Used, subnet.Free) > 1<<32:
		return nil, errors.New("its numbers of addresses are not possible")
	}
	return subnet, nil
}

func subnetToAPI(subnet *state.GCESubnet) computeSubnet {
	api := computeSubnet{Kind: subnetKind, SelfLink: "https://www.googleapis.com/compute/v1/" + subnet.ID.String(), CIDR: subnet.CIDR}
	api.Utilization.IPv4 = []rangeUtilization{{Used: subnet.Used, Free: subnet.Free}}
	return api
}
