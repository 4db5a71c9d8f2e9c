package headroom

import (
	"fmt"
	"slices"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/gke"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

func gkePools(facts *diagnose.Facts) (sources []*nodeSource) {
	cluster := gke.Cluster(facts)
	if cluster == nil {
		return nil
	}
	for i := range cluster.Pools {
		pool := &cluster.Pools[i]
		source := newSource(autoscaler.NodeGroupRef(pool.Name), gke.PoolMembers(facts, pool.Name, ""))
		source.Each, source.Fixed = pool.MachineType, !pool.Autoscaling.Enabled
		for _, group := range pool.InstanceGroups {
			source.groups = append(source.groups, group.Name)
		}
		source.fill(facts, func() { source.measureGKEPool(facts, cluster, pool) })
		sources = append(sources, source)
	}
	return sources
}

func (s *nodeSource) measureGKEPool(facts *diagnose.Facts, cluster *cloud.GKECluster, pool *cloud.GKEPool) {
	next := gke.NextNodes(facts, cluster, pool)
	if s.Fixed {
		s.Notes = append(s.Notes, "It does not autoscale: the room is for nodes that are added by hand.")
	} else {
		s.add(gkeMaximum(facts, cluster, pool, next))
	}
	s.add(podRange(facts, cluster, pool), nodeSubnet(facts, pool))
	if len(next) == 0 || next[0].Shape.Machine.CPUs == 0 {
		cannotSee(facts, text.Sprintf("the quotas and limits of %s", s.Subject), "the size of its nodes is not known")
		return
	}
	if !s.Fixed {
		s.add(autoprovisioningLimits(facts, cluster, next[0])...)
	}
	s.add(gceNodeQuotas(facts, next[0])...)
	if _, known := cloud.GCEDiskMetric(pool.BootDisk.Type); !known {
		cannotSee(facts, text.Sprintf("the disk quota of %s", s.Subject), unknownDiskType)
	}
	if pool.Reserved {
		cannotSee(facts, text.Sprintf("the reservation of %s", s.Subject), "Unstick does not read reservations")
	}
}

func gkeMaximum(facts *diagnose.Facts, cluster *cloud.GKECluster, pool *cloud.GKEPool, next []gke.Node) Constraint {
	maximum, details := groupMaximum(autoscaler.NodeGroupRef(pool.Name), pool.Name), gke.DescribePool(facts, pool, next)
	if zones := int64(len(gke.ZonesOf(cluster, pool))); details.PerZone && zones > 1 {
		maximum.step, maximum.remarks = zones, []string{fmt.Sprintf("%d in each of %d zones", details.Max, zones)}
	}
	if facts.Has(state.Nodes) {
		maximum.measure(int64(gke.LargestSize(facts, cluster, pool)), int64(details.Nodes))
	}
	maximum.Setting, maximum.Details = int64(details.Max), details
	if !cluster.Autopilot {
		maximum.Advice = []diagnose.Advice{details.RaiseAdvice(cluster, int(maximum.suggested()))}
	}
	return maximum
}

func autoprovisioningLimits(facts *diagnose.Facts, cluster *cloud.GKECluster, next gke.Node) (limits []Constraint) {
	for _, use := range gke.LimitsOn(facts, cluster, next) {
		limit := Constraint{
			ID: "autoprovisioning/" + use.Resource, Cause: autoscaler.AutoprovisioningLimit, Subject: autoscaler.ClusterLimitsRef,
			Title: "auto-provisioning limit on " + use.Resource, Unit: countUnit, Each: use.Needed, Setting: use.Limit,
		}
		switch use.Resource {
		case cloud.GKELimitCPU:
			limit.Unit = "vCPU"
		case cloud.GKELimitMemory:
			limit.Unit = "GiB"
		}
		if facts.Has(state.Nodes) {
			limit.measure(use.Limit, use.Used)
		}
		use.Wanted = limit.suggested()
		details := &gke.AutoprovisioningDetails{MachineType: next.Shape.Machine.Type, Limits: []gke.LimitUse{use}, Next: next}
		limit.Details, limit.Advice = details, []diagnose.Advice{gke.RaiseLimitsAdvice(cluster, details.Limits)}
		limits = append(limits, limit)
	}
	return limits
}

func podRange(facts *diagnose.Facts, cluster *cloud.GKECluster, pool *cloud.GKEPool) Constraint {
	use := gke.PodRangeUse(facts, cluster, gke.Node{Pool: pool})
	addresses := Constraint{
		ID: "pod-range/" + use.CIDR, Cause: cloudlimit.IPExhausted, Subject: use.Ref(), Title: "pod range " + use.Title(),
		Unit: string(Addresses), Each: use.Needed, Advice: gke.PodRangeAdvice(cluster),
	}
	switch {
	case use.Needed == 0:
		addresses.ID, addresses.Title = "pod-range-of/"+pool.Name, "pod range"
		cannotSee(facts, text.Sprintf("the pod range of %s", autoscaler.NodeGroupRef(pool.Name)), notDescribed)
	case facts.Has(state.Nodes):
		addresses.measure(use.Size, use.Used)
	}
	return addresses
}

const notDescribed = "the cluster's description does not give it"

func nodeSubnet(facts *diagnose.Facts, pool *cloud.GKEPool) Constraint {
	id := pool.Subnet
	addresses := Constraint{ID: "subnet-of/" + pool.Name, Cause: cloudlimit.IPExhausted, Title: "subnet", Unit: string(Addresses), Each: 1}
	if id.Name == "" {
		cannotSee(facts, text.Sprintf("the subnet of %s", autoscaler.NodeGroupRef(pool.Name)), notDescribed)
		return addresses
	}
	addresses.ID, addresses.Subject, addresses.Title = "subnet/"+id.String(), subnetRef(id.Name), "subnet "+id.Name
	addresses.Advice = []diagnose.Advice{{
		Text: "Widen the subnet's primary range, which cannot be undone. It must overlap no other range:",
		Command: diagnose.ShellCommand("gcloud", "compute", "networks", "subnets", "expand-ip-range", id.Name,
			"--prefix-length", "LENGTH", "--region", id.Region, "--project", id.Project),
	}}
	if subnet, known := diagnose.Ask(facts, cloud.AskGCESubnet{ID: id}); known {
		addresses.measure(subnet.Used+subnet.Free, subnet.Used)
	}
	return addresses
}

func subnetRef(name string) state.Ref { return state.Ref{Kind: "Subnet", Name: name} }

func gceNodeQuotas(facts *diagnose.Facts, node gke.Node) []Constraint {
	uses := gke.QuotasOfNode(facts, node)
	// A machine with GPUs is bound by their quota, and may have none on its CPUs.
	unit := "vCPU"
	if len(node.Shape.GPUs()) > 0 {
		unit = "GPU"
	}
	named := slices.ContainsFunc(uses, func(use *gke.QuotaDetails) bool { return use.Key.Region != "" && use.FigureUnit() == unit })
	if !named && !node.Shape.Reserved {
		cannotSee(facts, text.Sprintf("the %s quota of a %s", unit, node.Noun()), "Unstick does not know which quota that machine draws on")
	}
	return gceQuotas(facts, uses)
}
