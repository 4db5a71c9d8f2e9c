// Package state holds what is known about one cluster, as plain data.
//
// A live list, a watch and a saved file all fill a Cluster through Kind.Put,
// so a diagnosis cannot tell them apart.
package state

import (
	"cmp"
	"maps"
	"slices"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	nodev1 "k8s.io/api/node/v1"
	policyv1 "k8s.io/api/policy/v1"
	resourcev1 "k8s.io/api/resource/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"

	"github.com/unstick-bot/unstick/k8s/state/custom"
	"github.com/unstick-bot/unstick/k8s/state/managedby"
	"github.com/unstick-bot/unstick/k8s/state/podspec"
)

// Cluster is a set of objects, cut down to what a diagnosis reads. The zero value is empty and ready to fill.
// Records are never changed once stored, so clones share them.
type Cluster struct {
	Pods       Table[*Pod]
	Nodes      Table[*corev1.Node]
	Namespaces Table[*corev1.Namespace]
	Events     Table[*Event]

	PVCs              Table[*corev1.PersistentVolumeClaim]
	PVs               Table[*corev1.PersistentVolume]
	StorageClasses    Table[*storagev1.StorageClass]
	CSINodes          Table[*storagev1.CSINode]
	VolumeAttachments Table[*storagev1.VolumeAttachment]
	DataSources       Table[*DataSource]
	ServiceAccounts   Table[*ServiceAccount]

	ResourceQuotas   Table[*corev1.ResourceQuota]
	LimitRanges      Table[*corev1.LimitRange]
	ConfigMaps       Table[*corev1.ConfigMap]
	AutoscalerStatus Table[string]
	ComputeClasses   Table[*custom.ComputeClass]

	Services           Table[*corev1.Service]
	EndpointSlices     Table[*EndpointSlice]
	Ingresses          Table[*networkingv1.Ingress]
	IngressClasses     Table[*networkingv1.IngressClass]
	HPAs               Table[*autoscalingv2.HorizontalPodAutoscaler]
	ValidatingWebhooks Table[*WebhookConfiguration]
	MutatingWebhooks   Table[*WebhookConfiguration]
	APIServices        Table[*APIService]
	PriorityClasses    Table[*schedulingv1.PriorityClass]
	RuntimeClasses     Table[*nodev1.RuntimeClass]
	SchedulerLease     Table[Lease]

	Deployments         Table[*Workload]
	ReplicaSets         Table[*Workload]
	StatefulSets        Table[*Workload]
	DaemonSets          Table[*Workload]
	ControllerRevisions Table[*ControllerRevision]
	Jobs                Table[*Workload]
	CronJobs            Table[*CronJob]
	PDBs                Table[*policyv1.PodDisruptionBudget]

	ResourceClaims         Table[*resourcev1.ResourceClaim]
	ResourceClaimTemplates Table[*resourcev1.ResourceClaimTemplate]
	DeviceClasses          Table[*resourcev1.DeviceClass]
	ResourceSlices         Table[*resourcev1.ResourceSlice]

	QueuedWorkloads Table[*custom.QueuedWorkload]
	LocalQueues     Table[*custom.LocalQueue]
	ClusterQueues   Table[*custom.ClusterQueue]
	Cohorts         Table[*custom.Cohort]
	ResourceFlavors Table[*custom.ResourceFlavor]

	NodePools       Table[*custom.NodePool]
	NodeClaims      Table[*custom.NodeClaim]
	EC2NodeClasses  Table[*custom.NodeClass]
	AutoNodeClasses Table[*custom.NodeClass]

	coverage   map[*Kind]Coverage
	footprints footprints
	nodeNames  names
	templates  podspec.Templates
	// lastKept is the last pod whose object was kept. Its replicas share its memory.
	lastKept *corev1.Pod
	// managers holds only the objects that a tool manages. Each table is shared and copied along with its kind's.
	managers map[*Kind]Table[managedby.Manager]
	// shared holds the kinds whose tables another cluster has too, and which are therefore copied on write.
	shared map[*Kind]bool
	// replaces is set by Successor.
	replaces *Cluster
}

// Successor returns an empty cluster for a new list of the kind.
// It keeps c's record of each object that is still the same, so that the new list does not double the memory.
func (c *Cluster) Successor(kind *Kind) *Cluster { return &Cluster{replaces: c.Only(kind)} }

// Only is Clone for one kind.
func (c *Cluster) Only(kind *Kind) *Cluster {
	only := &Cluster{coverage: map[*Kind]Coverage{kind: c.Coverage(kind)}}
	c.shareTable(kind, only)
	return only
}

// Key names an object within its kind. Namespace is empty for cluster-wide kinds.
type Key struct{ Namespace, Name string }

// KeyOf returns the object's key.
func KeyOf(object Object) Key { return Key{object.GetNamespace(), object.GetName()} }

// Table holds the objects of one kind.
type Table[R any] map[Key]R

// Get returns the named record, or nil.
func (t Table[R]) Get(namespace, name string) R { return t[Key{namespace, name}] }

// Named returns a record of a cluster-wide kind, or nil.
func (t Table[R]) Named(name string) R { return t[Key{Name: name}] }

// Sorted returns every record, by namespace and name.
func (t Table[R]) Sorted() []R {
	return t.Where(func(R) bool { return true })
}

// Where returns the records that keep accepts, by namespace and name.
func (t Table[R]) Where(keep func(R) bool) []R {
	var keys []Key
	for key, record := range t {
		if keep(record) {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, func(a, b Key) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	records := make([]R, len(keys))
	for i, key := range keys {
		records[i] = t[key]
	}
	return records
}

// NamesIn returns the sorted names of the objects in a namespace.
func (t Table[R]) NamesIn(namespace string) []string {
	var names []string
	for key := range t {
		if key.Namespace == namespace {
			names = append(names, key.Name)
		}
	}
	slices.Sort(names)
	return names
}

// Completeness says how much of a kind a Cluster holds.
type Completeness int

const (
	// Unread means that nobody has asked for the kind yet.
	Unread Completeness = iota
	// SuspectsOnly means that the pods that may be stuck, or the EndpointSlices of webhooks, were read. The others can be asked for.
	SuspectsOnly
	// Unreadable means that the kind could not be read, or that what is held is out of date.
	Unreadable
	// Partial means that some objects were saved or readable. An absent one may still exist.
	Partial
	// InScope means that only one namespace's part was read, with the nodes of its pods, and the rest can be asked for.
	InScope
	// Complete means that an absent object does not exist.
	Complete
)

// Coverage is the completeness of one kind and, where a failure limits it, the reason.
type Coverage struct {
	Completeness Completeness
	Reason       string
}

// Coverage says how much of the kind the cluster holds.
func (c *Cluster) Coverage(kind *Kind) Coverage { return c.coverage[kind] }

// SetCoverage records how much of the kind the cluster holds.
func (c *Cluster) SetCoverage(kind *Kind, coverage Coverage) {
	if c.coverage == nil {
		c.coverage = map[*Kind]Coverage{}
	}
	c.coverage[kind] = coverage
}

// Adopt replaces the objects and coverage of one kind with those of another cluster, which must not change afterwards.
func (c *Cluster) Adopt(kind *Kind, from *Cluster) {
	kind.share(c, from)
	c.setManagers(kind, from.managers[kind])
	c.SetCoverage(kind, from.Coverage(kind))
	if from.shared[kind] {
		from.shareTable(kind, c)
	}
}

// Clone returns a copy that later changes to either do not reach. It marks c's tables as shared, so it needs exclusive access to c.
func (c *Cluster) Clone() *Cluster {
	clone := &Cluster{coverage: maps.Clone(c.coverage)}
	for _, kind := range Kinds {
		c.shareTable(kind, clone)
	}
	return clone
}

// shareTable shares a table until one of the two changes it. Most kinds do not change between two diagnoses.
func (c *Cluster) shareTable(kind *Kind, to *Cluster) {
	kind.share(to, c)
	to.setManagers(kind, c.managers[kind])
	for _, holder := range []*Cluster{c, to} {
		if holder.shared == nil {
			holder.shared = map[*Kind]bool{}
		}
		holder.shared[kind] = true
	}
}

// copyOnWrite must come before any change to the kind's table.
func (c *Cluster) copyOnWrite(kind *Kind) {
	if c.shared[kind] {
		kind.clone(c, c)
		c.setManagers(kind, maps.Clone(c.managers[kind]))
		delete(c.shared, kind)
	}
}

// WithNode returns the cluster as it would be with the nodes added or replaced.
func (c *Cluster) WithNode(nodes ...*corev1.Node) *Cluster {
	changed := *c
	if changed.Nodes = maps.Clone(c.Nodes); changed.Nodes == nil {
		changed.Nodes = Table[*corev1.Node]{}
	}
	for _, node := range nodes {
		changed.Nodes[Key{Name: node.Name}] = node
	}
	return &changed
}
