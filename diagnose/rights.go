package diagnose

import (
	"slices"

	"github.com/unstick-bot/unstick/k8s/state"
)

// firstKinds are those that every release of the chart has let the bot read. Add nothing here.
var firstKinds = []*state.Kind{
	state.Pods, state.Nodes, state.Namespaces, state.Events, state.PVCs, state.PVs, state.StorageClasses, state.CSINodes,
	state.VolumeAttachments, state.DataSources, state.ServiceAccounts, state.ResourceQuotas, state.LimitRanges, state.ConfigMaps,
	state.AutoscalerStatus, state.ComputeClasses, state.Deployments, state.ReplicaSets, state.StatefulSets, state.DaemonSets,
	state.Jobs, state.PDBs, state.NodePools, state.NodeClaims, state.EC2NodeClasses, state.AutoNodeClasses,
}

// WithoutLaterKinds drops the gaps of the kinds that a bot cannot read if it was upgraded before its rights.
// Such a gap must not hold up an incident whose workloads can be judged without it.
func WithoutLaterKinds(gaps []Gap) []Gap {
	return slices.DeleteFunc(slices.Clone(gaps), func(gap Gap) bool { return gap.Kind != nil && !slices.Contains(firstKinds, gap.Kind) })
}
