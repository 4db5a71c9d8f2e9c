package state

import (
	"path"
	"strings"
)

// GCESubnetID names a subnet. With Shared VPC, the project is the host's and not the cluster's.
type GCESubnetID struct{ Project, Region, Name string }

// String returns the subnet's resource name, or "" for the zero id.
func (id GCESubnetID) String() string {
	if id == (GCESubnetID{}) {
		return ""
	}
	return "projects/" + id.Project + "/regions/" + id.Region + "/subnetworks/" + id.Name
}

// ParseGCESubnetID reads a resource name, or a URL that ends in one. Anything else gives the zero id.
func ParseGCESubnetID(link string) GCESubnetID {
	parts := strings.Split(link, "/")
	if n := len(parts); n >= 6 {
		if id := (GCESubnetID{Project: parts[n-5], Region: parts[n-3], Name: parts[n-1]}); strings.HasSuffix(link, id.String()) {
			return id
		}
	}
	return GCESubnetID{}
}

// GCESubnet is a subnet's primary range, of which each node takes one address.
type GCESubnet struct {
	ID   GCESubnetID
	CIDR string
	// Used and Free are both 0 where the description has no figures.
	Used, Free int64
}

// AskGCESubnet asks how full a subnet is.
type AskGCESubnet struct {
	Asking[*GCESubnet]
	ID GCESubnetID
}

// About implements Question.
func (q AskGCESubnet) About() string { return "the free addresses of subnet " + q.ID.Name }

// GapKey implements Question.
func (q AskGCESubnet) GapKey() string { return path.Join("gce-subnet", q.ID.Name) }
