package diagnose

import (
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/k8s/state"
)

// lookups spare the rules a walk over a whole table, or the parsing of a message, for every stuck pod.
// What they return is shared and must not be changed. A gap that is met inside one reaches only its first caller, so ask with Has outside it.
type lookups struct {
	nodesByType       grouping[string, *corev1.Node]
	nodeRegion        once[string]
	startingNodes     once[int]
	anyMetadataServer once[bool]

	gkeProviderID once[string]
	gkePoolNodes  grouping[string, *corev1.Node]
	gkeZoneNodes  grouping[gkePlace, *corev1.Node]
	gkeQuotaUsed  memo[cloud.GCPQuotaKey, int64]
	gkeLimitsUsed once[map[string]int64]

	eksOfNodes     once[eksSite]
	instanceNodes  once[map[string]*corev1.Node]
	awsGroupModels memo[string, awsGroup]
	vCPUsByQuota   memo[cloud.AWSVCPUQuota, int64]
	karpenter      once[karpenterSetting]
	poolStocks     memo[string, *poolStock]
	refusedClaims  once[events]

	claimsByNamespace     grouping[string, *corev1.PersistentVolumeClaim]
	configMapsByNamespace grouping[string, *corev1.ConfigMap]
	podsByOwner           grouping[state.Ref, *state.Pod]
	replicaSetsByOwner    grouping[state.Ref, *state.Workload]
	attachmentsByVolume   grouping[string, *storagev1.VolumeAttachment]
	attachmentsByNode     grouping[string, *storagev1.VolumeAttachment]

	volumeNames     once[[]string]
	unsettled       once[[]*corev1.PersistentVolume]
	handMadeClasses once[sets.Set[string]]
	driversOnNodes  memo[string, driverPresence]
	consumers       once[map[state.Ref][]*state.Pod]
	pulls           once[map[state.Key]pullAnswer]

	beingFilled once[[]*corev1.PersistentVolumeClaim]

	provisioningFaults, attachFaults, mountFaults memo[string, message.Fault]
	pullFaults                                    memo[string, message.PullFault]
	ec2Refusals                                   memo[string, message.EC2Refusal]
}

// once holds a value that is worked out at its first use.
type once[V any] struct {
	value V
	known bool
}

func (o *once[V]) get(find func() V) V {
	if !o.known {
		o.value, o.known = find(), true
	}
	return o.value
}

// memo holds an answer for each key that was asked about.
type memo[K comparable, V any] map[K]V

func (m *memo[K, V]) get(key K, find func(K) V) V {
	value, known := (*m)[key]
	if !known {
		value = find(key)
		if *m == nil {
			*m = memo[K, V]{}
		}
		(*m)[key] = value
	}
	return value
}

// grouping splits a table by one property of its records. A group is sorted by namespace and name when it is first asked for.
type grouping[K comparable, R any] struct {
	keys   map[K][]state.Key
	sorted memo[K, []R]
}

func (g *grouping[K, R]) get(table state.Table[R], property func(R) K, wanted K) []R {
	if g.keys == nil {
		g.keys = map[K][]state.Key{}
		for key, record := range table {
			value := property(record)
			g.keys[value] = append(g.keys[value], key)
		}
	}
	return g.sorted.get(wanted, func(K) []R {
		group := state.Table[R]{}
		for _, key := range g.keys[wanted] {
			group[key] = table[key]
		}
		return group.Sorted()
	})
}

func (f *Facts) nodesOfType(machineType string) []*corev1.Node {
	return f.nodesByType.get(f.Cluster.Nodes, machineTypeOf, machineType)
}

func (f *Facts) claimsIn(namespace string) []*corev1.PersistentVolumeClaim {
	return f.claimsByNamespace.get(f.Cluster.Claims, (*corev1.PersistentVolumeClaim).GetNamespace, namespace)
}

func (f *Facts) configMapsIn(namespace string) []*corev1.ConfigMap {
	return f.configMapsByNamespace.get(f.Cluster.ConfigMaps, (*corev1.ConfigMap).GetNamespace, namespace)
}

func (f *Facts) replicaSetsOf(deployment state.Ref) []*state.Workload {
	return f.replicaSetsByOwner.get(f.Cluster.ReplicaSets, func(set *state.Workload) state.Ref { return set.Owner }, deployment)
}

func namesOf[O state.Object](objects []O) []string {
	names := make([]string, len(objects))
	for i, object := range objects {
		names[i] = object.GetName()
	}
	return names
}

func (f *Facts) provisioningFault(said string) message.Fault {
	return f.provisioningFaults.get(said, message.ProvisioningFault)
}

func (f *Facts) attachFault(said string) message.Fault {
	return f.attachFaults.get(said, message.AttachFault)
}

func (f *Facts) mountFault(said string) message.Fault {
	return f.mountFaults.get(said, message.MountFault)
}

func (f *Facts) ec2Refusal(said string) message.EC2Refusal {
	return f.ec2Refusals.get(said, message.ParseEC2Refusal)
}
