package gather

import (
	"context"

	"github.com/unstick-bot/unstick/cloud/gcp"
	cloud "github.com/unstick-bot/unstick/cloud/state"
)

var gceLookups = []lookup{
	lookupOf[cloud.AskGCERegionQuotas, *cloud.GCERegion]{
		live: viaGCP(func(ctx context.Context, client *gcp.Client, q cloud.AskGCERegionQuotas) (*cloud.GCERegion, error) {
			return client.Region(ctx, q.Project, q.Region)
		}),
		saved: func(d *Documents, q cloud.AskGCERegionQuotas) (*cloud.GCERegion, error) {
			for _, saved := range d.gcp {
				if region := saved.Region; region != nil && region.Name == q.Region && (region.Project == q.Project || region.Project == "") {
					return region, nil
				}
			}
			return nil, notSaved("gcloud compute regions describe " + q.Region)
		},
		keep: func(d *Documents, _ cloud.AskGCERegionQuotas, region *cloud.GCERegion) {
			d.gcp = append(d.gcp, gcp.Saved{Region: region})
		},
	},
	lookupOf[cloud.AskGCEProjectQuotas, *cloud.GCEProject]{
		live: viaGCP(func(ctx context.Context, client *gcp.Client, q cloud.AskGCEProjectQuotas) (*cloud.GCEProject, error) {
			return client.Project(ctx, q.Project)
		}),
		saved: func(d *Documents, q cloud.AskGCEProjectQuotas) (*cloud.GCEProject, error) {
			for _, saved := range d.gcp {
				if saved.Project != nil && saved.Project.ID == q.Project {
					return saved.Project, nil
				}
			}
			return nil, notSaved("gcloud compute project-info describe")
		},
		keep: func(d *Documents, _ cloud.AskGCEProjectQuotas, project *cloud.GCEProject) {
			d.gcp = append(d.gcp, gcp.Saved{Project: project})
		},
	},
	lookupOf[cloud.AskGCESubnet, *cloud.GCESubnet]{
		live: viaGCP(func(ctx context.Context, client *gcp.Client, q cloud.AskGCESubnet) (*cloud.GCESubnet, error) {
			return client.Subnet(ctx, q.ID)
		}),
		saved: func(d *Documents, q cloud.AskGCESubnet) (*cloud.GCESubnet, error) {
			for _, saved := range d.gcp {
				if subnet := saved.Subnet; subnet != nil && subnet.ID == q.ID && subnet.Used+subnet.Free > 0 {
					return subnet, nil
				}
			}
			return nil, notSaved("gcloud compute networks subnets describe --view WITH_UTILIZATION")
		},
		keep: func(d *Documents, _ cloud.AskGCESubnet, subnet *cloud.GCESubnet) {
			d.gcp = append(d.gcp, gcp.Saved{Subnet: subnet})
		},
	},
	lookupOf[cloud.AskGCPQuota, *cloud.GCPQuotaInfo]{
		live: viaGCP(func(ctx context.Context, client *gcp.Client, q cloud.AskGCPQuota) (*cloud.GCPQuotaInfo, error) {
			return client.Quota(ctx, q.Key)
		}),
	},
	lookupOf[cloud.AskGCEMachine, cloud.GCEMachine]{
		live: viaGCP(func(ctx context.Context, client *gcp.Client, q cloud.AskGCEMachine) (cloud.GCEMachine, error) {
			return client.Machine(ctx, q.Project, q.Zone, q.Type)
		}),
	},
	lookupOf[cloud.AskGCEDisks, cloud.GCEDisks]{
		live: viaGCP(func(ctx context.Context, client *gcp.Client, q cloud.AskGCEDisks) (cloud.GCEDisks, error) {
			return client.Disks(ctx, q.Project, q.Region, q.Type)
		}),
	},
}
