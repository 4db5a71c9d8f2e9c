package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/unstick-bot/unstick/cloud/aws"
	"github.com/unstick-bot/unstick/cloud/gcp"
	cloud "github.com/unstick-bot/unstick/cloud/state"
)

// Cluster names a cluster and says how to reach it. What it leaves out comes from the flags, then as for kubectl.
type Cluster struct {
	Name       string        `json:"name"`
	Kubeconfig string        `json:"kubeconfig"`
	Context    string        `json:"context"`
	Connect    ConnectMethod `json:"connect"`
	GKE        *GKE          `json:"gke"`
	EKS        *EKS          `json:"eks"`
	// Endpoint picks among a GKE control plane's addresses, for ByCloud.
	Endpoint gcp.EndpointKind `json:"endpoint"`
}

// GKE names a cluster in Google Cloud.
type GKE struct {
	Project  string `json:"project"`
	Location string `json:"location"`
	Name     string `json:"name"`
}

// EKS names a cluster in AWS.
type EKS struct {
	Region string `json:"region"`
	Name   string `json:"name"`
	// Groups are the cluster's Auto Scaling groups, where its tags do not find them.
	Groups  []string `json:"groups"`
	RoleARN string   `json:"roleARN"`
}

// ConnectMethod is how a cluster's API server is found and logged in to.
type ConnectMethod string

// The values of connect. The default is ByKubeconfig.
const (
	ByKubeconfig ConnectMethod = "kubeconfig"
	// ByCloud asks GKE or EKS for the address, and logs in with the cloud identity.
	ByCloud ConnectMethod = "cloud"
)

// ClusterNames lists the clusters.
func (c *Config) ClusterNames() []string {
	var names []string
	for _, cluster := range c.Clusters {
		names = append(names, cluster.Name)
	}
	return names
}

func (c *Config) validateClusters() error {
	if len(c.Clusters) == 0 {
		return errors.New("clusters: list at least one, or leave the field out")
	}
	for i, cluster := range c.Clusters {
		if err := cmp.Or(cluster.validateSite(), cluster.validateConnect(c.Cloud)); err != nil {
			return fmt.Errorf("clusters[%d].%w", i, err)
		}
		earlier := c.Clusters[:i]
		switch {
		case cluster.Name == "" || len(validation.IsValidLabelValue(cluster.Name)) > 0:
			return fmt.Errorf("clusters[%d].name: give it a name of up to 63 letters, digits, dots, dashes and underscores", i)
		case slices.ContainsFunc(earlier, func(other Cluster) bool { return other.Name == cluster.Name }):
			return fmt.Errorf("clusters[%d].name: %q is used twice", i, cluster.Name)
		case slices.ContainsFunc(earlier, cluster.sharesContext):
			return fmt.Errorf("clusters[%d].context: the same cluster is already listed; give each its own context or kubeconfig", i)
		case slices.ContainsFunc(earlier, cluster.sharesSite):
			return fmt.Errorf("clusters[%d]: the same GKE or EKS cluster is already listed; remove one, or correct its name in the cloud", i)
		}
	}
	return nil
}

func (c Cluster) validateSite() error {
	switch {
	case c.GKE != nil && c.EKS != nil:
		return errors.New("eks: a cluster is on GKE or on EKS; remove one")
	case c.GKE != nil && (c.GKE.Project == "" || c.GKE.Location == "" || c.GKE.Name == ""):
		return errors.New("gke: give project, location and name, or leave gke out")
	case c.EKS == nil:
		return nil
	case c.EKS.Region == "" || c.EKS.Name == "":
		return errors.New("eks: give region and name")
	}
	if _, err := aws.New(aws.Config{Cluster: c.EKS.Name, Region: c.EKS.Region, Groups: c.EKS.Groups, RoleARN: c.EKS.RoleARN}); err != nil {
		return fmt.Errorf("eks: %w", errors.Unwrap(err))
	}
	return nil
}

// Site says where the cluster runs: as configured, or else as the name of its kubeconfig context has it.
func (c Cluster) Site(kubeContext string) cloud.Site {
	switch {
	case c.GKE != nil:
		return cloud.Site{GKE: cloud.GKEClusterID(*c.GKE)}
	case c.EKS != nil:
		return cloud.Site{EKS: cloud.EKSClusterID{Region: c.EKS.Region, Name: c.EKS.Name}}
	}
	if id, named := gcp.ParseContext(kubeContext); named {
		return cloud.Site{GKE: id}
	}
	if id, named := aws.ParseContext(kubeContext); named {
		return cloud.Site{EKS: id}
	}
	return cloud.Site{}
}

func (c Cluster) validateConnect(clouds Cloud) error {
	direct := c.Connect == ByCloud
	switch {
	case !direct && c.Connect != "" && c.Connect != ByKubeconfig:
		return fmt.Errorf("connect: expected %s or %s, not %q", ByKubeconfig, ByCloud, c.Connect)
	case direct && c.GKE == nil && c.EKS == nil:
		return errors.New("connect: cloud needs gke or eks, to say which cluster it is")
	case direct && c.Kubeconfig != "":
		return errors.New("kubeconfig: connect: cloud reads none; remove one of the two")
	case direct && clouds.Disabled:
		return errors.New("connect: cloud cannot work while cloud.disabled is set; remove that, or use a kubeconfig")
	case !c.Endpoint.Valid():
		return fmt.Errorf("endpoint: expected ip, private or dns, not %q", c.Endpoint)
	case c.Endpoint != "" && (!direct || c.GKE == nil):
		return errors.New("endpoint: it is used only with connect: cloud and gke; add those, or remove it")
	}
	return nil
}

func (c Cluster) sharesContext(other Cluster) bool {
	return c.Connect != ByCloud && other.Connect != ByCloud && c.Kubeconfig == other.Kubeconfig && c.Context == other.Context
}

// sharesSite allows for EKS clusters of one name in different accounts, which different roles reach.
func (c Cluster) sharesSite(other Cluster) bool {
	if c.EKS != nil && other.EKS != nil {
		return c.Site("") == other.Site("") && c.EKS.RoleARN == other.EKS.RoleARN
	}
	return c.GKE != nil && c.Site("") == other.Site("")
}
