package bench

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/karpenter"
	"github.com/unstick-bot/unstick/diagnose/lifecycle"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/test/standin/aws"
)

// onEKS has an Auto Scaling group for each pool of tainted nodes, and a Karpenter NodePool for each of the others.
type onEKS struct{}

func (onEKS) zone(generic string) string { return aws.Region + zoneLetter(generic) }

func instanceOf(node string) string { return "i-0000000000" + strings.TrimPrefix(node, "node-") }

func subnetIn(zone string) string { return "subnet-0000000" + zone[len(zone)-1:] }

func instanceType(family string, cpus int64) string {
	if cpus == 4 {
		return family + ".xlarge"
	}
	return fmt.Sprintf("%s.%dxlarge", family, cpus/4)
}

// capacityType gives the pools that are over quota a quota of their own.
func (onEKS) capacityType(p *pool) string {
	if p.shortage == overQuota {
		return "spot"
	}
	return "on-demand"
}

func (e onEKS) adopt(h *hosted, node *corev1.Node, to sink) {
	p := h.poolOf[node.Name]
	node.Spec.ProviderID = fmt.Sprintf("aws:///%s/%s", node.Labels[corev1.LabelTopologyZone], instanceOf(node.Name))
	node.Labels[corev1.LabelTopologyRegion], node.Labels[corev1.LabelInstanceTypeStable] = aws.Region, instanceType("r6i", p.cpus)
	if p.gpu {
		node.Labels["alpha.eksctl.io/cluster-name"] = hostedName
		return
	}
	maps.Copy(node.Labels, map[string]string{
		"karpenter.sh/nodepool": p.name, "karpenter.sh/capacity-type": e.capacityType(p), "karpenter.sh/registered": "true", "karpenter.sh/initialized": "true",
		"karpenter.k8s.aws/instance-category": "r", "karpenter.k8s.aws/instance-family": "r6i", "karpenter.k8s.aws/instance-cpu": fmt.Sprint(p.cpus),
	})
	var conditions []string
	for _, kind := range []string{"Launched", "Registered", "Initialized", "Ready"} {
		conditions = append(conditions, h.condition(kind, kind))
	}
	claim := h.object(state.NodeClaims, "", p.name+"-"+strings.TrimPrefix(node.Name, "node-"),
		"status: {nodeName: %s, allocatable: {cpu: %d, memory: %dGi, pods: 110}, conditions: [%s]}", node.Name, p.cpus, 8*p.cpus, strings.Join(conditions, ", "))
	claim.SetLabels(node.Labels)
	node.OwnerReferences = []metav1.OwnerReference{controllerRef(state.NodeClaims, claim)}
	to(state.NodeClaims, claim)
}

func (e onEKS) sendPools(h *hosted, to sink) {
	var subnets []string
	for _, zone := range h.zones() {
		subnets = append(subnets, fmt.Sprintf("{id: %s, zone: %s}", subnetIn(zone), zone))
	}
	ready := h.condition("Ready", "Ready")
	h.send(to, state.EC2NodeClasses, "", "default", "spec: {role: nodes, amiSelectorTerms: [{alias: al2023@latest}]}, status: {subnets: [%s], conditions: [%s]}",
		strings.Join(subnets, ", "), ready)
	for _, p := range h.pools {
		if p.gpu {
			continue
		}
		used, limit := p.cpus*int64(len(p.nodes)), p.cpus*2*nodesPerBlock
		if p.shortage == atMaximum {
			limit = used
		}
		h.send(to, state.NodePools, "", p.name, `spec: {limits: {cpu: %d}, template: {metadata: {labels: {%s: %s}},
			spec: {nodeClassRef: {kind: EC2NodeClass, name: default}, requirements: [
				{key: karpenter.sh/capacity-type, operator: In, values: [%s]}, {key: kubernetes.io/arch, operator: In, values: [amd64]},
				{key: karpenter.k8s.aws/instance-category, operator: In, values: [m, r]}, {key: karpenter.k8s.aws/instance-cpu, operator: In, values: ["%d"]}]}}},
			status: {resources: {cpu: %d, nodes: %d}, conditions: [%s]}`, limit, poolLabel, p.name, e.capacityType(p), p.cpus, used, len(p.nodes), ready)
		refusal := map[shortage]string{
			overQuota: "MaxSpotInstanceCountExceeded: Max spot instance count exceeded",
			stockout: fmt.Sprintf("InsufficientInstanceCapacity: We currently do not have sufficient %s capacity in the Availability Zone you requested (%s).",
				instanceType("r6i", p.cpus), h.zones()[0]),
		}[p.shortage]
		if claim := h.meta("", p.name+"-fresh"); refusal != "" {
			to(state.Events, h.report(state.NodeClaims, &claim, "karpenter", "InsufficientCapacityError",
				fmt.Sprintf("NodeClaim %s event: creating instance, insufficient capacity, with fleet error(s), %s", claim.Name, refusal)))
		}
	}
}

func (onEKS) sendReports(h *hosted, pod *corev1.Pod, p *pool, to sink) {
	reason, message := "Nominated", "Pod should schedule on: nodeclaim/"+p.name+"-fresh"
	if p.shortage == atMaximum {
		reason, message = "FailedScheduling", fmt.Sprintf("Failed to schedule pod, all available instance types exceed limits for nodepool %q", p.name)
	}
	to(state.Events, h.report(state.Pods, pod, "karpenter", reason, message))
}

func (onEKS) causeOf(s shortage) diagnose.Cause {
	return map[shortage]diagnose.Cause{atMaximum: karpenter.Limit, overQuota: cloudlimit.Quota, stockout: cloudlimit.Stockout}[s]
}

// heldIn names the instance that a launch hook holds in every fifth Auto Scaling group. It is "" for the others.
func heldIn(p *pool) string {
	if first := p.nodes[0]; p.gpu && first%(5*nodesPerBlock) == 0 {
		return fmt.Sprintf("i-1%016d", first)
	}
	return ""
}

func (onEKS) heldInstances(h *hosted) map[string]diagnose.Cause {
	held := map[string]diagnose.Cause{}
	for _, p := range h.pools {
		if instance := heldIn(p); instance != "" {
			held[instance] = lifecycle.LaunchHookStuck
		}
	}
	return held
}

func (onEKS) serve(t testing.TB, h *hosted) standIn {
	server := must(aws.Start(aws.Options{}))(t)
	t.Cleanup(func() {
		server.Close()
		if faults := server.Faults(); len(faults) > 0 {
			t.Errorf("the stand-in for AWS saw faults: %q", faults)
		}
	})
	server.AddInstanceTypes(instanceTypes()...)
	var subnets []string
	for _, zone := range h.zones() {
		subnets = append(subnets, subnetIn(zone))
		server.SetSubnet(aws.Subnet{ID: subnetIn(zone), Zone: zone, CIDR: fmt.Sprintf("10.%d.0.0/16", len(subnets)), FreeAddresses: 1<<16 - h.pods/len(zones)})
	}
	for _, p := range h.pools {
		if !p.gpu {
			continue
		}
		group := aws.Group{
			Name: p.name, Cluster: hostedName, Max: nodesPerBlock, InstanceType: instanceType("r6i", p.cpus), Zones: h.zones(), Subnets: subnets,
			Hooks: []aws.Hook{aws.LaunchHook("join", 2*time.Hour)},
		}
		for _, node := range p.nodes {
			group.InService = append(group.InService, instanceOf(nodeName(node)))
		}
		server.AddGroup(group)
		if instance := heldIn(p); instance != "" {
			server.Launch(p.name, instance)
			server.Backdate(instance, 70*time.Minute)
		}
	}
	spot, onDemand := h.cpusOf(isOverQuota), h.cpusOf(func(p *pool) bool { return !isOverQuota(p) })
	server.AddQuota(aws.Quota{Code: "L-34B43A08", Name: "All Standard Spot Instance Requests", Value: float64(spot), Used: int(spot)})
	server.AddQuota(aws.Quota{Code: "L-1216C47A", Name: "Running On-Demand Standard instances", Value: float64(2 * onDemand), Used: int(onDemand)})
	return standIn{config.Cloud{AWSEndpoint: server.URL()}, func() int { return len(server.Calls()) }}
}

// instanceTypes makes up about as many as a region offers.
func instanceTypes() (types []aws.InstanceType) {
	for _, category := range []struct {
		letter    string
		mibPerCPU int
	}{{"c", 2 << 10}, {"m", 4 << 10}, {"r", 8 << 10}} {
		for generation := 5; generation <= 8; generation++ {
			for _, variant := range []string{"i", "id", "in", "a", "ad", "g", "gd", "gn"} {
				for _, cpus := range []int64{4, 8, 16, 32, 48, 64, 96, 128} {
					types = append(types, aws.InstanceType{
						Name:  instanceType(fmt.Sprint(category.letter, generation, variant), cpus),
						VCPUs: int(cpus), MemoryMiB: int(cpus) * category.mibPerCPU, ENIs: 8, IPv4PerENI: 30, Arm: variant[0] == 'g',
					})
				}
			}
		}
	}
	return types
}
