package headroom_test

import (
	"fmt"
	"testing"

	awsrules "github.com/unstick-bot/unstick/diagnose/aws"
	"github.com/unstick-bot/unstick/diagnose/karpenter"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/test/lab/world"
	"github.com/unstick-bot/unstick/test/standin/aws"
	"github.com/unstick-bot/unstick/test/standin/eks"
)

const standard, gp3Storage = "quota on-demand-standard-vcpus (us-west-2)", "L-7A658B76"

// ec2Node is an m5.large, or with twice the CPUs an m5.xlarge.
func ec2Node(instance string, cpus int, labels string) string {
	size := map[int]string{2: "m5.large", 4: "m5.xlarge"}[cpus]
	return node(instance, "aws:///us-west-2a/"+instance, "topology.kubernetes.io/zone: us-west-2a, node.kubernetes.io/instance-type: "+size+", "+labels,
		fmt.Sprintf("cpu: %d, memory: %dGi, pods: %d", cpus, 7*cpus/2, 29*cpus/2))
}

// nodePool takes YAML without the brackets.
func nodePool(name, requirements, limits, used string) string {
	return fmt.Sprintf(`{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: %s, uid: %[1]s}, status: {resources: {%[4]s}},
  spec: {limits: {%[3]s}, template: {spec: {nodeClassRef: {kind: EC2NodeClass, name: default}, requirements: [%[2]s]}}}}`, name, requirements, limits, used)
}

const (
	onDemandOnly = "{key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}"
	nodeClass    = `{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: default},
  status: {subnets: [{id: subnet-0a, zone: us-west-2a}, {id: subnet-0b, zone: us-west-2b}]}}`
)

// newEKS has two m5.large in node group web. NodePool apps has two m5.xlarge and one m5.large. All are in subnet-0a, where they
// have 203 pod slots and take as many addresses.
func newEKS(t *testing.T) *world.EKS {
	w := world.NewEKS(t)
	w.AWS.AddInstanceTypes(
		aws.InstanceType{Name: "m5.large", VCPUs: 2, MemoryMiB: 8192, ENIs: 3, IPv4PerENI: 10},
		aws.InstanceType{Name: "m5.xlarge", VCPUs: 4, MemoryMiB: 16384, ENIs: 4, IPv4PerENI: 15},
		aws.InstanceType{Name: "m5.2xlarge", VCPUs: 8, MemoryMiB: 32768, ENIs: 4, IPv4PerENI: 15})
	w.AWS.AddNodeGroup(aws.NodeGroup{Group: aws.Group{
		Name: "web", Cluster: eks.Name, Min: 1, Max: 6, InService: []string{"i-01", "i-02"}, Subnets: []string{"subnet-0a"},
	}})
	w.AWS.SetSubnet(aws.Subnet{ID: "subnet-0a", Zone: "us-west-2a", CIDR: "10.0.0.0/23", FreeAddresses: 507 - 203})
	w.AWS.SetSubnet(aws.Subnet{ID: "subnet-0b", Zone: "us-west-2b", CIDR: "10.0.2.0/26", FreeAddresses: 59})
	w.AWS.AddQuota(aws.Quota{Code: world.StandardVCPUs, Value: 64, Used: 40})
	w.AWS.AddQuota(aws.Quota{Service: "ebs", Code: gp3Storage, Default: 2})
	w.AWS.AddVolumes(aws.Volume{Type: "gp3", GiB: 1000}, aws.Volume{Type: "gp3", GiB: 248, Managed: true}, aws.Volume{Type: "gp2", GiB: 500})
	for _, document := range append(storage("fast", "ebs.csi.aws.com", "", "100Gi"),
		ec2Node("i-01", 2, "eks.amazonaws.com/nodegroup: web"), ec2Node("i-02", 2, "eks.amazonaws.com/nodegroup: web"),
		ec2Node("i-03", 2, "karpenter.sh/nodepool: apps"), ec2Node("i-04", 4, "karpenter.sh/nodepool: apps"), ec2Node("i-05", 4, "karpenter.sh/nodepool: apps"),
		nodeClass, nodePool("apps", onDemandOnly, "cpu: 21, memory: 100Gi, nodes: 10, nvidia.com/gpu: 2", "cpu: 10, memory: 35Gi, nodes: 3"),
	) {
		w.Apply("%s", document)
	}
	return w
}

func TestGroupsAndNodePoolsMeetEachKindOfLimit(t *testing.T) {
	r := compute(t, newEKS(t).Cluster.Live)
	equal(t, []string{
		"apps: room for 2 more nodes", "web: room for 4 more nodes", "fast: room for 8 more disks", "subnet-0b: room for 59 more addresses",
		"subnet-0a: room for 304 more addresses",
	}, r.headings())
	r.expect("web", "room for 4 more nodes", "4 maximum size", "10 subnet subnet-0a", "12 "+standard)
	r.expect("apps", "room for 2 more nodes", "2 NodePool limit on cpu", "4 NodePool limit on memory", "6 "+standard, "6 2 subnets",
		"7 NodePool limit on nodes")
	equal(t, 0, len(r.Gaps))

	apps := []state.Ref{{Kind: "NodePool", Name: "apps"}}
	equal(t, apps, r.constraint("web", standard).SharedWith)
	equal(t, apps, r.constraint("web", "subnet").SharedWith)
	equal(t, "NodePool apps has room for 2 more nodes. Tightest: NodePool limit on cpu, 10 of 21 CPU in use, 4 a node.", r.pool("apps").Summary.String())
}

func TestAConstraintOnAWSNamesItsTargetAndHowFarToRaiseIt(t *testing.T) {
	r := compute(t, newEKS(t).Cluster.Live)
	equal(t, world.StandardVCPUs, r.constraint("web", standard).Details.(*awsrules.VCPUQuotaDetails).Code)
	equal(t, aws.GroupOf("web"), r.pool("web").Tightest().Details.(*awsrules.GroupDetails).AutoScalingGroup)
	mustSay(t, r.pool("web").Tightest().Advice, "update-nodegroup-config --cluster-name main --nodegroup-name web --scaling-config maxSize=7")
	equal(t, "apps", r.pool("apps").Tightest().Details.(*karpenter.LimitDetails).Pool.Name)
	equal(t, 30_000, r.pool("apps").Tightest().SettingFor(5))
	equal(t, 2, r.pool("fast").Tightest().Setting)
	equal(t, 3, r.pool("fast").Tightest().SettingFor(9))
}

func TestAFigureThatAWSWithholdsIsAGap(t *testing.T) {
	for action, affected := range map[string]struct{ pool, constraint, room string }{
		"cloudwatch:GetMetricData":      {"web", standard, "room for at most 4 more nodes"},
		"servicequotas:GetServiceQuota": {"apps", standard, "room for at most 2 more nodes"},
		"ec2:DescribeSubnets":           {"web", "subnet", "room for at most 4 more nodes"},
		"ec2:DescribeVolumes":           {"fast", "quota gp3-storage", "room unknown"},
	} {
		t.Run(action, func(t *testing.T) {
			w := newEKS(t)
			w.AWS.Fail(action, aws.Denied)
			r := compute(t, w.Cluster.Live)
			r.expectGap(affected.pool, affected.constraint, "AWS denied "+action)
			equal(t, affected.room, r.pool(affected.pool).RoomPhrase())
		})
	}
}

func TestTheClustersOwnNodesAreTheLeastThatAQuotaHolds(t *testing.T) {
	w := newEKS(t)
	w.AWS.AddQuota(aws.Quota{Code: world.StandardVCPUs, Value: 20, Used: 2})
	equal(t, 3, *compute(t, w.Cluster.Live).constraint("web", standard).Room)

	w.AWS.AddQuota(aws.Quota{Code: world.StandardVCPUs, Value: 16})
	r := compute(t, w.Cluster.Live)
	r.expectGap("web", standard, "no recent figure")
	equal(t, 0, *r.constraint("apps", standard).Room)
}

func TestANodePoolCountsInItsOwnKindOfNode(t *testing.T) {
	const threeTypes = onDemandOnly + `, {key: node.kubernetes.io/instance-type, operator: In, values: [m5.large, m5.xlarge, m5.2xlarge], minValues: 2}`
	for name, test := range map[string]struct {
		pool, documents, room string
	}{
		"an empty pool counts in its smallest type":   {"idle", nodePool("idle", onDemandOnly, "cpu: 7", "cpu: 0"), "room for 3 more nodes"},
		"minValues keeps room for a larger type":      {"apps", nodePool("apps", threeTypes, "cpu: 22", "cpu: 10"), "room for 2 more nodes"},
		"any limit that is exceeded stops launches":   {"apps", nodePool("apps", onDemandOnly, "nvidia.com/gpu: 1", "cpu: 10, nvidia.com/gpu: 2"), "no room for more nodes"},
		"use that is not reported is not taken for 0": {"apps", nodePool("apps", onDemandOnly, "cpu: 8", ""), "room for at most 6 more nodes"},
		"only the subnets of its zones count": {
			"idle", nodePool("idle", onDemandOnly+", {key: topology.kubernetes.io/zone, operator: In, values: [us-west-2b]}", "", "cpu: 0"),
			"room for about 1 more node",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newEKS(t)
			w.Apply("%s", test.documents)
			equal(t, test.room, compute(t, w.Cluster.Live).pool(test.pool).RoomPhrase())
		})
	}
}

func TestAPoolThatFallsBackFromSpotHasTheRoomOfBothQuotas(t *testing.T) {
	w := newEKS(t)
	w.Apply("%s", nodePool("either", "", "", "cpu: 0"))
	w.AWS.AddQuota(aws.Quota{Code: world.SpotVCPUs, Value: 10, Used: 4})
	spot := compute(t, w.Cluster.Live).constraint("either", "quota spot-standard-vcpus")
	equal(t, 3+12, *spot.Room)
	equal(t, 14, spot.SettingFor(17))
}

func TestTheAutoscalersOwnMaximumCounts(t *testing.T) {
	w := newEKS(t)
	w.Apply("%s", autoscalerStatus(aws.GroupOf("web")+" 2 3"))
	r := compute(t, w.Cluster.Live)
	equal(t, 1, *r.pool("web").Room)
	equal(t, 5, len(r.Pools))
	mustSay(t, r.pool("web").Tightest().Advice, "--nodes=MIN:3:")
}

func TestAnotherAccountsFiguresAreNotUsed(t *testing.T) {
	w := world.NewEKS(t)
	w.AWS.AddGroup(aws.Group{Name: "web", Cluster: eks.Name, Max: 50, InService: []string{"i-99"}})
	w.Apply("%s", ec2Node("i-01", 2, "eks.amazonaws.com/nodegroup: web"))
	r := compute(t, w.Cluster.Live)
	r.expect("web", "room unknown")
	mustSay(t, r.pool("web").Gaps, "check the AWS account and region")
}

func TestCallsToAWSDoNotGrowWithTheNodes(t *testing.T) {
	w := newEKS(t)
	compute(t, w.Cluster.Live)
	few := len(w.AWS.Calls())
	for i := range 200 {
		w.Apply("%s", ec2Node(fmt.Sprint("i-1", i), 4, "karpenter.sh/nodepool: apps"))
	}
	compute(t, w.Cluster.Live)
	equal(t, 2*few, len(w.AWS.Calls()))
	equal(t, 0, len(w.AWS.Writes())+len(w.Kube.Writes()))
}

func TestASnapshotOfEKSGivesTheSameHeadroom(t *testing.T) {
	w := newEKS(t)
	w.Apply("%s", nodePool("idle", "", "cpu: 7", "cpu: 0"))
	w.AWS.AddQuota(aws.Quota{Code: world.SpotVCPUs, Value: 10})
	expectSameFromSnapshot(t, w.Cluster)
}

func TestTheAWSCLIsOwnOutputIsRead(t *testing.T) {
	r := ofFiles(t, ec2Node("i-01", 2, ""), ec2Node("i-02", 4, "karpenter.sh/nodepool: apps"), nodePool("apps", "", "cpu: 12", "cpu: 4"),
		`{AutoScalingGroups: [{AutoScalingGroupName: batch, AutoScalingGroupARN: "arn:aws:autoscaling:us-west-2:1:autoScalingGroup:x", MinSize: 0, MaxSize: 9,
  DesiredCapacity: 1, VPCZoneIdentifier: subnet-0a, Instances: [{InstanceId: i-01}], Tags: [{Key: kubernetes.io/cluster/main, Value: owned}],
  MixedInstancesPolicy: {InstancesDistribution: {OnDemandPercentageAboveBaseCapacity: 0}}}]}`,
		`{Subnets: [{SubnetId: subnet-0a, AvailabilityZone: us-west-2a, CidrBlock: 10.0.0.0/26, AvailableIpAddressCount: 39, State: available}]}`)
	r.expect("batch", "room for at most 1 more node", "1 subnet subnet-0a", "8 maximum size", "? quota spot-standard-vcpus (us-west-2)")
	r.expect("apps", "room for at most 2 more nodes", "2 NodePool limit on cpu", "? "+standard)
}
