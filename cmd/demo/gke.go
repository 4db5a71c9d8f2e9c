package main

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/test/lab/populator"
	"github.com/unstick-bot/unstick/test/standin/gcp"
)

// addGKECluster seeds a cluster with the one pool that gke-capacity.yaml has a node of.
func addGKECluster(d *demo, c *simulatedCluster, region string, autoscaling cloud.GKEAutoscaling) cloud.GKEClusterID {
	id := gcp.ClusterID(region, c.Name)
	pool := cloud.GKEPool{Name: "batch", MachineType: "c3-standard-44", Autoscaling: cloud.GKEPoolAutoscaling{Enabled: true, Max: 10}}
	d.gcp.AddCluster(cloud.GKECluster{ID: id, Autoscaling: autoscaling, Pools: []cloud.GKEPool{pool}})
	d.gcp.SetQuotas(
		gcp.Quota{Metric: "C3_CPUS", Region: region, Limit: 300, Usage: 44},
		gcp.Quota{Metric: "SSD_TOTAL_GB", Region: region, Limit: 4096, Usage: 100},
		gcp.Quota{Metric: "INSTANCES", Region: region, Limit: 240, Usage: 1},
		gcp.Quota{Metric: "IN_USE_ADDRESSES", Region: region, Limit: 69, Usage: 1},
	)
	c.GKE = new(config.GKE(id))
	return id
}

// addNodeOnce plays the autoscaler, which adds the pool's second node once it can.
func addNodeOnce(d *demo, c *simulatedCluster, can func() bool) {
	d.applyOnce(c, "gke-capacity-node.yaml", func() (bool, error) { return can(), nil })
}

// prepareLimitRaise seeds a CPU limit with no room for a second node.
func prepareLimitRaise(d *demo, c *simulatedCluster) error {
	const limit = 64
	id := addGKECluster(d, c, "europe-west4", cloud.GKEAutoscaling{Autoprovisioning: true, Limits: []cloud.GKELimit{
		{Resource: cloud.GKELimitCPU, Max: limit}, {Resource: cloud.GKELimitMemory, Max: 1000},
	}})
	addNodeOnce(d, c, func() bool { return d.gcp.Cluster(id).Autoscaling.ResourceLimits[0].Maximum > limit })
	return nil
}

// seedFullQuota seeds a quota with no room for a second node.
func seedFullQuota(d *demo, c *simulatedCluster) gcp.Quota {
	quota := gcp.Quota{Metric: "C3_CPUS", Region: "us-west1", Limit: 64, Usage: 44}
	addGKECluster(d, c, quota.Region, cloud.GKEAutoscaling{})
	d.gcp.SetQuotas(quota)
	d.config.Policy.QuotaContact = "platform@example.com"
	return quota
}

// prepareQuotaRequest grants a request for more quota as soon as it is made.
func prepareQuotaRequest(d *demo, c *simulatedCluster) error {
	quota := seedFullQuota(d, c)
	addNodeOnce(d, c, func() bool { return d.gcp.GrantQuota(quota.Key()) == nil })
	return nil
}

// prepareBucketGrant seeds a bucket that the transfer may not read, and finishes the transfer once it may.
func prepareBucketGrant(d *demo, c *simulatedCluster) error {
	grant := diagnose.BucketGrant{Bucket: "team-models", Namespace: "serving", ServiceAccount: "model-reader"}
	id := gcp.ClusterID("us-central1", c.Name)
	d.gcp.AddCluster(cloud.GKECluster{ID: id, WorkloadPool: gcp.WorkloadPool})
	d.gcp.AddBucket(gcp.Bucket{Name: grant.Bucket, Objects: map[string]uint64{"gemma-27b/model.safetensors": 54 << 30}})
	c.GKE = new(config.GKE(id))
	d.config.Policy.Allow.BucketGrants = append(d.config.Policy.Allow.BucketGrants, grant)

	reader := cloud.GKEIdentity{
		WorkloadPool: gcp.WorkloadPool, ProjectNumber: gcp.ProjectNumber, Namespace: grant.Namespace, ServiceAccount: grant.ServiceAccount,
	}
	d.applyOnce(c, "bucket-access-granted.yaml", func() (bool, error) { return d.gcp.CanRead(grant.Bucket, reader.Principal()), nil })
	return nil
}

// prepareBadPath seeds a transfer from a path that holds nothing, so its card has Edit. The copy starts once the PVC is made again.
func prepareBadPath(d *demo, c *simulatedCluster) error {
	id := gcp.ClusterID("us-central1", c.Name)
	d.gcp.AddCluster(cloud.GKECluster{ID: id, WorkloadPool: gcp.WorkloadPool})
	d.gcp.AddBucket(gcp.Bucket{Name: populator.Bucket, Objects: map[string]uint64{"llama-8b/model.safetensors": 16 << 30}})
	c.GKE = new(config.GKE(id))
	grant := diagnose.BucketGrant{Bucket: populator.Bucket, Namespace: populator.Namespace, ServiceAccount: populator.Account}
	d.config.Policy.Allow.BucketGrants = append(d.config.Policy.Allow.BucketGrants, grant)
	if err := c.server.Apply(populator.Request); err != nil {
		return err
	}
	core, err := corev1client.NewForConfig(&rest.Config{Host: c.server.URL})
	if err != nil {
		return err
	}
	pvcs := core.PersistentVolumeClaims(populator.Namespace)
	pvc, err := pvcs.Get(d.ctx, populator.Claim, metav1.GetOptions{})
	if err != nil {
		return err
	}
	failed := pvc.UID
	remade := func() (bool, error) {
		current, err := pvcs.Get(d.ctx, populator.Claim, metav1.GetOptions{})
		pvc = current
		return err == nil && current.UID != failed, nil
	}
	d.once(remade, func() error { return c.server.Apply(populator.CopyingPod(string(pvc.UID))) })
	return c.server.Apply(populator.FailedPod(string(failed), populator.BadPath))
}
