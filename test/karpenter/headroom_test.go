package karpenter

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	awsv1 "github.com/aws/karpenter-provider-aws/pkg/apis/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	karpv1 "sigs.k8s.io/karpenter/pkg/apis/v1"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/headroom"
	"github.com/unstick-bot/unstick/diagnose/karpenter"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/standin/aws"
)

// growth is a NodePool whose every pod needs a node of its own, and which one kind of limit stops.
type growth struct {
	*scenario
	limit string
	cause diagnose.Cause
}

const limitedPoolsPerRound = 10

// Unstick says that a pool has room for N more nodes. Karpenter must then launch N, and refuse the next for the reason given.
func TestHeadroomIsKarpenters(t *testing.T) {
	seed, first := lab.IntFromEnv(t, "UNSTICK_AGREE_SEED", 1), lab.IntFromEnv(t, "UNSTICK_AGREE_ROUND", 1)
	counts := tally{}
	for round := first; round < first+lab.IntFromEnv(t, "UNSTICK_HEADROOM_ROUNDS", 1); round++ {
		t.Run(fmt.Sprintf("seed-%d-round-%d", seed, round), func(t *testing.T) {
			c := startCluster(t)
			c.fillAndOverfill(drawGrowths(c.account, rand.New(rand.NewPCG(uint64(seed), uint64(round))), round), counts)
		})
	}
	t.Logf("seed %d:\n%s", seed, counts)
	if counts[nodesPredicted] == 0 {
		t.Error("the run proves too little: no pool had room")
	}
}

const nodesPredicted = "nodes predicted"

func (c *cluster) fillAndOverfill(pools []*growth, counts tally) {
	var scenarios []*scenario
	for _, g := range pools {
		scenarios = append(scenarios, g.scenario)
	}
	c.deploy(scenarios)
	c.settle(c.joinNodes)
	before := c.headroom(pools)
	for _, g := range pools {
		room := *before[g].Room
		c.t.Logf("%s, with %d nodes and a limit on %s: %s", g.name, g.replicas, g.limit, before[g].Summary)
		if cause := before[g].Tightest().Cause; cause != g.cause {
			c.t.Errorf("%s: the tightest constraint is %s, not %s", g.name, cause, g.cause)
		}
		counts["pools limited by "+g.limit]++
		counts[nodesPredicted] += int(room)
		c.scale(g, int(room))
	}
	c.settle(c.joinNodes)
	for g, pool := range c.headroom(pools) {
		if *pool.Room != 0 {
			c.t.Errorf("%s has all the nodes that were predicted, and yet: %s", g.name, pool.Summary)
		}
	}

	for _, g := range pools {
		c.scale(g, 1)
	}
	c.settle(c.joinNodes)
	report, err := remediate.Examine(c.t.Context(), c.product.Live, diagnose.Scope{}, &remediate.Policy{})
	must(c.t, err)
	for _, g := range pools {
		if claims, pending := c.claimsOf(g.scenario), c.pendingOf(g); claims != g.replicas-1 || len(pending) != 1 {
			c.t.Errorf("%s: asked for one node more than the %d predicted, it has %d, and %d pods wait", g.name, g.replicas-1, claims, len(pending))
			continue
		}
		counts["refusals of one more"]++
		blamed := func(finding remediate.Assessment) bool {
			return finding.Cause == g.cause && finding.Affected[0].Namespace == g.name
		}
		if !slices.ContainsFunc(report.Findings, blamed) {
			c.t.Errorf("%s: the refusal is not diagnosed as %s; Karpenter says %v", g.name, g.cause, c.karpenterEventsOn(&c.pendingOf(g)[0]))
		}
	}
}

// headroom wants every pod to have its node, and asks once Karpenter has counted them.
func (c *cluster) headroom(pools []*growth) map[*growth]*headroom.Pool {
	for _, g := range pools {
		if claims, pending := c.claimsOf(g.scenario), len(c.pendingOf(g)); claims != g.replicas || pending > 0 {
			c.t.Fatalf("%s should have %d nodes; it has %d, and %d pods wait", g.name, g.replicas, claims, pending)
		}
		c.waitFor("the status of "+g.name, func() bool {
			var pool karpv1.NodePool
			must(c.t, c.admin.Get(c.t.Context(), client.ObjectKeyFromObject(g.pool), &pool))
			return pool.Status.Resources.Name("nodes", resource.DecimalSI).Value() == int64(g.replicas)
		})
	}
	report, err := c.product.Live.Headroom(c.t.Context())
	must(c.t, err)
	measured := map[*growth]*headroom.Pool{}
	for _, g := range pools {
		i := slices.IndexFunc(report.Pools, func(pool headroom.Pool) bool { return pool.Subject.Name == g.name })
		if i < 0 || !report.Pools[i].Complete || report.Pools[i].Room == nil {
			c.t.Fatalf("the room of %s is not known: %v", g.name, report.Gaps)
		}
		measured[g] = &report.Pools[i]
	}
	return measured
}

func (c *cluster) pendingOf(g *growth) []corev1.Pod {
	return slices.DeleteFunc(c.podsOf(g.scenario), func(pod corev1.Pod) bool { return !isPending(pod) })
}

func (c *cluster) scale(g *growth, more int) {
	g.replicas += more
	patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec":{"replicas":%d}}`, g.replicas))
	must(c.t, c.admin.Patch(c.t.Context(), g.workload(), patch))
	c.waitFor("the pods of "+g.name, func() bool { return len(c.podsOf(g.scenario)) == g.replicas })
}

// drawGrowths gives each pool that EC2 is to refuse a quota or subnets of its own. Karpenter remembers a refusal for the whole zone
// or market, so those pools are also kept apart by zone, and only one uses Spot.
func drawGrowths(account *aws.Server, random *rand.Rand, round int) (pools []*growth) {
	account.AddQuota(aws.Quota{Code: cloud.AWSVCPUQuotaOf("m", false).ID.Code, Value: 10_000, Used: 2})
	for i := range limitedPoolsPerRound {
		g := newGrowth(random, fmt.Sprint("limit", i), random.IntN(3))
		g.limitPool(i)
		pools = append(pools, g)
	}
	subnets, gpus := newGrowth(random, "subnets", 1+random.IntN(2)), newGrowth(random, "gpus", 1)
	subnets.limitSubnets(account)
	gpus.family, gpus.pod.Containers[0].Resources = "g4dn", container("1", "1Gi").Resources
	require(gpus.pool, awsv1.LabelInstanceFamily, gpus.family)
	require(gpus.pool, awsv1.LabelInstanceSize, "xlarge")
	gpus.limitQuota(account, gpuType.VCPUs, false)
	if round%2 == 0 {
		gpus.limitQuota(account, gpuType.VCPUs, true)
		require(gpus.pool, karpv1.CapacityTypeLabelKey, "spot", "on-demand")
		gpus.limit = "the Spot and then the On-Demand quota"
		return append(pools, subnets, gpus)
	}
	spot := newGrowth(random, "spot", 1+random.IntN(2))
	spot.limitQuota(account, spot.largestType().VCPUs, true)
	require(spot.pool, karpv1.CapacityTypeLabelKey, "spot")
	return append(pools, subnets, gpus, spot)
}

// newGrowth has pods that only its largest type holds. A pool that starts empty gets pods that its smallest holds.
func newGrowth(random *rand.Rand, name string, nodes int) *growth {
	s := &scenario{Rand: random, name: name, replicas: nodes}
	s.family, s.size = pick(s, families...), min(nodes, 1)*pick(s, 0, 1, 2)
	s.class, s.pool = s.newClass(), s.newPool(name)
	require(s.pool, awsv1.LabelInstanceFamily, s.family)
	require(s.pool, awsv1.LabelInstanceSize, sizes[:s.size+1]...)
	require(s.pool, karpv1.CapacityTypeLabelKey, "on-demand")
	require(s.pool, corev1.LabelTopologyZone, zoneA)
	app := container(fmt.Sprintf("%dm", 600*s.largestType().VCPUs), "256Mi")
	app.Ports = []corev1.ContainerPort{{ContainerPort: 80, HostPort: 80}}
	s.pod = corev1.PodSpec{
		NodeSelector: map[string]string{scenarioKey: name}, Tolerations: []corev1.Toleration{{Key: scenarioKey, Value: name}},
		Containers: []corev1.Container{app},
	}
	return &growth{scenario: s}
}

// enough returns an amount that holds the present nodes and up to four more, and mostly a part of another.
func (g *growth) enough(each int) int { return g.replicas*each + g.IntN(5*each) }

// limitPool goes by the number, so that each kind of limit comes up.
func (g *growth) limitPool(number int) {
	machine := g.largestType()
	cpu := func(spare int) resource.Quantity { return quantity(fmt.Sprint(g.enough(machine.VCPUs) + spare)) }
	memory, nodes := quantity(fmt.Sprint(g.enough(machine.MemoryMiB), "Mi")), quantity(fmt.Sprint(g.enough(1)))
	g.cause = karpenter.Limit
	switch number % 5 {
	case 0:
		g.limit, g.pool.Spec.Limits = "CPU", karpv1.Limits{corev1.ResourceCPU: cpu(0)}
	case 1:
		g.limit, g.pool.Spec.Limits = "memory", karpv1.Limits{corev1.ResourceMemory: memory}
	case 2:
		g.limit, g.pool.Spec.Limits = "nodes", karpv1.Limits{"nodes": nodes}
	case 3:
		g.limit, g.pool.Spec.Limits = "all three", karpv1.Limits{corev1.ResourceCPU: cpu(0), corev1.ResourceMemory: memory, "nodes": nodes}
	case 4:
		g.limit, g.pool.Spec.Limits = "CPU, with minValues", karpv1.Limits{corev1.ResourceCPU: cpu(machine.VCPUs)}
		require(g.pool, awsv1.LabelInstanceSize, sizes[:g.size+2]...).MinValues = new(2)
	}
}

// limitQuota has other instances in the account use some of it.
func (g *growth) limitQuota(account *aws.Server, vCPUs int, spot bool) {
	quota, others := cloud.AWSVCPUQuotaOf(g.family, spot), 1+g.IntN(40)
	account.AddQuota(aws.Quota{Code: quota.ID.Code, Value: float64(others + g.enough(vCPUs)), Used: others})
	g.limit, g.cause = "quota "+quota.Metric(), cloudlimit.Quota
}

// limitSubnets gives the pool two subnets of 27 addresses, of which each node takes the same number.
func (g *growth) limitSubnets(account *aws.Server) {
	each := 7 + g.IntN(7)
	g.class.Spec.SubnetSelectorTerms = nil
	for _, zone := range []string{zoneB, zoneC} {
		id := subnetIn(zone) + "1"
		account.SetSubnet(aws.Subnet{ID: id, Zone: zone, ZoneID: zone + "-id", VPC: "vpc-1", CIDR: "10.2.0.0/27", FreeAddresses: 27, PerInstance: each})
		g.class.Spec.SubnetSelectorTerms = append(g.class.Spec.SubnetSelectorTerms, awsv1.SubnetSelectorTerm{ID: id})
	}
	require(g.pool, corev1.LabelTopologyZone, zoneB, zoneC)
	g.limit, g.cause = "subnets", cloudlimit.IPExhausted
}
