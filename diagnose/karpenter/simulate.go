package karpenter

import (
	"cmp"
	"maps"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/aws"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/k8s/state"
)

// modelsOf returns the launch as a new node in each zone that it could be in, the most promising first.
func modelsOf(pool *nodepool.Pool, launch *nodepool.Launch, info *fit.PodInfo) []*corev1.Node {
	labels, zones := pool.Placement(launch)
	node := &corev1.Node{Spec: corev1.NodeSpec{Taints: pool.Spec.Template.Spec.Taints}}
	node.Labels, node.Status.Allocatable = labels, launch.Room().List()
	node.Status.Capacity = launch.Capacity.List()
	return aws.BestFirst(aws.InEachZone(node, zones), info)
}

// PoolSimulation is what a pool would launch for some pods.
type PoolSimulation struct {
	scheduling.Simulation
	Nodes int
	Types []string
	// Capacity is what the new nodes would add to the pool's usage.
	Capacity state.Amounts
	// Headroom is what the limits must have left for them all to be launched. With minValues that is more than Capacity.
	Headroom state.Amounts
}

// Simulate launches, for each pod class, nodes of the smallest type that fits, until the pool's limits are reached.
// The first node is launched even if it exceeds them, so that the caller learns the smallest raise that would help.
func Simulate(facts *diagnose.Facts, pool *nodepool.Pool, pods []*state.Pod) PoolSimulation {
	result := PoolSimulation{Simulation: scheduling.Simulation{Waiting: len(pods)}, Capacity: state.Amounts{}, Headroom: state.Amounts{}}
	types, _ := typesFor(facts, pool)
	catalog := pool.Catalog(types)
	for _, alike := range scheduling.GroupByClass(facts, pods) {
		if result.Nodes == scheduling.MaxNewNodes {
			break
		}
		info := scheduling.PodInfoOf(facts, alike[0])
		verdict := catalog.Judge(needsOf(facts, info))
		if obstacle := verdict.Obstacle(); obstacle != "" {
			result.Obstacle = cmp.Or(result.Obstacle, obstacle)
			continue
		}
		choices := verdict.Affordable
		if len(choices) == 0 || verdict.TooFewAffordable != nil {
			choices = verdict.Fitting
		}
		launch, spare := choices[0], pool.Headroom(choices)
		for name, amount := range launch.Capacity {
			spare[name] -= amount
		}
		planned := maps.Clone(spare)
		planned.Add(result.Capacity)
		count := pool.RoomFor(launch, planned, scheduling.MaxNewNodes-result.Nodes)
		if result.Nodes == 0 {
			count = max(count, 1)
		}
		outcome, used := scheduling.SimulateOnNewNodes(facts, alike, count, modelsOf(pool, launch, info)...)
		result.Include(outcome)
		for range used {
			result.Nodes++
			result.Capacity.Add(launch.Capacity)
			result.Types = diagnose.Distinct(append(result.Types, launch.Type.Name))
			for name, amount := range result.Capacity {
				result.Headroom[name] = max(result.Headroom[name], amount+spare[name])
			}
		}
	}
	return result
}
