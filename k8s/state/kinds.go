package state

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	nodev1 "k8s.io/api/node/v1"
	policyv1 "k8s.io/api/policy/v1"
	resourcev1 "k8s.io/api/resource/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unstick-bot/unstick/k8s/state/custom"
	"github.com/unstick-bot/unstick/k8s/state/scrub"
)

// Kinds lists every kind that Unstick reads, in the order of the rows below. Secrets are not among them.
var Kinds []*Kind

var (
	core    = corev1.SchemeGroupVersion
	apps    = appsv1.SchemeGroupVersion
	batch   = batchv1.SchemeGroupVersion
	policy  = policyv1.SchemeGroupVersion
	devices = resourcev1.SchemeGroupVersion
	storage = storagev1.SchemeGroupVersion

	autoscaling = autoscalingv2.SchemeGroupVersion
	discovery   = discoveryv1.SchemeGroupVersion
	networking  = networkingv1.SchemeGroupVersion
	admission   = admissionv1.SchemeGroupVersion
	aggregator  = schema.GroupVersion{Group: "apiregistration.k8s.io", Version: "v1"}

	gke          = schema.GroupVersion{Group: "cloud.google.com", Version: "v1"}
	gkeDataLayer = schema.GroupVersion{Group: "datalayer.gke.io", Version: "v1"}
	karpenter    = schema.GroupVersion{Group: "karpenter.sh", Version: "v1"}
	karpenterAWS = schema.GroupVersion{Group: "karpenter.k8s.aws", Version: "v1"}
	kueue        = schema.GroupVersion{Group: "kueue.x-k8s.io", Version: "v1beta2"}
	eksAutoMode  = schema.GroupVersion{Group: "eks.amazonaws.com", Version: "v1"}
)

// Each row says where the API serves a kind, which table of Cluster holds it, and what is kept of it.
// Lists, watches, saved files and snapshots all work from these rows.
var (
	Pods = compacted(
		API{GroupVersion: core, Name: "Pod", Resource: "pods", Scope: AnyNamespace, Generated: true},
		podsOf, scrub.Pod, compactPod)
	Nodes = plain(
		API{GroupVersion: core, Name: "Node", Resource: "nodes"},
		func(c *Cluster) *Table[*corev1.Node] { return &c.Nodes }, scrub.Node)
	Namespaces = plain(
		API{GroupVersion: core, Name: "Namespace", Resource: "namespaces"},
		func(c *Cluster) *Table[*corev1.Namespace] { return &c.Namespaces }, scrub.Namespace)
	Events = compacted(
		API{GroupVersion: core, Name: "Event", Resource: "events", Scope: AnyNamespace, Generated: true, FieldSelector: withoutRoutineEvents()},
		func(c *Cluster) *Table[*Event] { return &c.Events }, scrub.Event, compactEvent)

	PVCs = plain(
		API{
			GroupVersion: core, Name: "PersistentVolumeClaim", Resource: "persistentvolumeclaims",
			Scope: AnyNamespace,
		},
		func(c *Cluster) *Table[*corev1.PersistentVolumeClaim] { return &c.PVCs }, scrub.PVC)
	PVs = plain(
		API{GroupVersion: core, Name: "PersistentVolume", Resource: "persistentvolumes"},
		func(c *Cluster) *Table[*corev1.PersistentVolume] { return &c.PVs }, scrub.PV)
	StorageClasses = plain(
		API{GroupVersion: storage, Name: "StorageClass", Resource: "storageclasses"},
		func(c *Cluster) *Table[*storagev1.StorageClass] { return &c.StorageClasses }, scrub.StorageClass)
	CSINodes = plain(
		API{GroupVersion: storage, Name: "CSINode", Resource: "csinodes"},
		func(c *Cluster) *Table[*storagev1.CSINode] { return &c.CSINodes }, scrub.CSINode)
	VolumeAttachments = plain(
		API{GroupVersion: storage, Name: "VolumeAttachment", Resource: "volumeattachments"},
		func(c *Cluster) *Table[*storagev1.VolumeAttachment] { return &c.VolumeAttachments }, scrub.VolumeAttachment)
	DataSources = plain(
		API{
			GroupVersion: gkeDataLayer, Name: "GCPDataSource", Resource: "gcpdatasources",
			Scope: OwnNamespace, Custom: true,
		},
		func(c *Cluster) *Table[*DataSource] { return &c.DataSources }, scrubDataSource)
	ServiceAccounts = compacted(
		API{GroupVersion: core, Name: "ServiceAccount", Resource: "serviceaccounts", Scope: OwnNamespace},
		func(c *Cluster) *Table[*ServiceAccount] { return &c.ServiceAccounts }, scrub.ServiceAccount, compactServiceAccount)

	ResourceQuotas = plain(
		API{GroupVersion: core, Name: "ResourceQuota", Resource: "resourcequotas", Scope: OwnNamespace},
		func(c *Cluster) *Table[*corev1.ResourceQuota] { return &c.ResourceQuotas }, scrub.ResourceQuota)
	LimitRanges = plain(
		API{GroupVersion: core, Name: "LimitRange", Resource: "limitranges", Scope: OwnNamespace},
		func(c *Cluster) *Table[*corev1.LimitRange] { return &c.LimitRanges }, scrub.LimitRange)
	ConfigMaps = plain(
		API{GroupVersion: core, Name: "ConfigMap", Resource: "configmaps", Scope: OwnNamespace, MetadataOnly: true},
		func(c *Cluster) *Table[*corev1.ConfigMap] { return &c.ConfigMaps }, scrub.ConfigMap)
	// AutoscalerStatus is the one ConfigMap whose content is read. Its field selector lets RBAC allow it alone, by resourceNames.
	AutoscalerStatus = compacted(
		API{
			GroupVersion: core, Name: "ConfigMap", Resource: "configmaps",
			Scope: OwnNamespace, Namespace: metav1.NamespaceSystem,
			FieldSelector: "metadata.name=" + AutoscalerStatusName, Title: "the autoscaler's status",
		},
		func(c *Cluster) *Table[string] { return &c.AutoscalerStatus }, scrubAutoscalerStatus, compactAutoscalerStatus)
	ComputeClasses = plain(
		API{GroupVersion: gke, Name: "ComputeClass", Resource: "computeclasses", Custom: true},
		func(c *Cluster) *Table[*custom.ComputeClass] { return &c.ComputeClasses }, custom.ScrubComputeClass)

	Services = plain(
		API{GroupVersion: core, Name: "Service", Resource: "services", Scope: AnyNamespace},
		func(c *Cluster) *Table[*corev1.Service] { return &c.Services }, scrub.Service)
	EndpointSlices = compacted(
		API{GroupVersion: discovery, Name: "EndpointSlice", Resource: "endpointslices", Scope: AnyNamespace, Generated: true},
		func(c *Cluster) *Table[*EndpointSlice] { return &c.EndpointSlices }, scrub.EndpointSlice, compactEndpointSlice)
	Ingresses = plain(
		API{GroupVersion: networking, Name: "Ingress", Resource: "ingresses", Scope: AnyNamespace},
		func(c *Cluster) *Table[*networkingv1.Ingress] { return &c.Ingresses }, scrub.Ingress)
	IngressClasses = plain(
		API{GroupVersion: networking, Name: "IngressClass", Resource: "ingressclasses"},
		func(c *Cluster) *Table[*networkingv1.IngressClass] { return &c.IngressClasses }, scrub.IngressClass)
	HPAs = plain(
		API{GroupVersion: autoscaling, Name: "HorizontalPodAutoscaler", Resource: "horizontalpodautoscalers", Scope: OwnNamespace},
		func(c *Cluster) *Table[*autoscalingv2.HorizontalPodAutoscaler] { return &c.HPAs }, scrub.HPA)
	ValidatingWebhooks = compacted(
		API{GroupVersion: admission, Name: "ValidatingWebhookConfiguration", Resource: "validatingwebhookconfigurations"},
		func(c *Cluster) *Table[*WebhookConfiguration] { return &c.ValidatingWebhooks }, scrub.ValidatingWebhooks, compactValidatingWebhooks)
	MutatingWebhooks = compacted(
		API{GroupVersion: admission, Name: "MutatingWebhookConfiguration", Resource: "mutatingwebhookconfigurations"},
		func(c *Cluster) *Table[*WebhookConfiguration] { return &c.MutatingWebhooks }, scrub.MutatingWebhooks, compactMutatingWebhooks)
	APIServices = plain(
		API{GroupVersion: aggregator, Name: "APIService", Resource: "apiservices", Custom: true},
		func(c *Cluster) *Table[*APIService] { return &c.APIServices }, scrubAPIService)
	PriorityClasses = plain(
		API{GroupVersion: schedulingv1.SchemeGroupVersion, Name: "PriorityClass", Resource: "priorityclasses"},
		func(c *Cluster) *Table[*schedulingv1.PriorityClass] { return &c.PriorityClasses }, scrub.PriorityClass)
	RuntimeClasses = plain(
		API{GroupVersion: nodev1.SchemeGroupVersion, Name: "RuntimeClass", Resource: "runtimeclasses"},
		func(c *Cluster) *Table[*nodev1.RuntimeClass] { return &c.RuntimeClasses }, scrub.RuntimeClass)
	SchedulerLease = compacted(
		API{
			GroupVersion: coordinationv1.SchemeGroupVersion, Name: "Lease", Resource: "leases",
			Scope: OwnNamespace, Namespace: metav1.NamespaceSystem,
			FieldSelector: "metadata.name=" + SchedulerLeaseName, Title: "the scheduler's Lease",
		},
		func(c *Cluster) *Table[Lease] { return &c.SchedulerLease }, scrub.Lease, compactSchedulerLease)

	Deployments = compacted(
		API{GroupVersion: apps, Name: "Deployment", Resource: "deployments", Scope: OwnNamespace},
		func(c *Cluster) *Table[*Workload] { return &c.Deployments }, scrub.Deployment, compactDeployment)
	ReplicaSets = compacted(
		API{GroupVersion: apps, Name: "ReplicaSet", Resource: "replicasets", Scope: OwnNamespace, Generated: true},
		func(c *Cluster) *Table[*Workload] { return &c.ReplicaSets }, scrub.ReplicaSet, compactReplicaSet)
	StatefulSets = compacted(
		API{GroupVersion: apps, Name: "StatefulSet", Resource: "statefulsets", Scope: OwnNamespace},
		func(c *Cluster) *Table[*Workload] { return &c.StatefulSets }, scrub.StatefulSet, compactStatefulSet)
	DaemonSets = compacted(
		API{GroupVersion: apps, Name: "DaemonSet", Resource: "daemonsets", Scope: AnyNamespace},
		func(c *Cluster) *Table[*Workload] { return &c.DaemonSets }, scrub.DaemonSet, compactDaemonSet)
	ControllerRevisions = compacted(
		API{GroupVersion: apps, Name: "ControllerRevision", Resource: "controllerrevisions", Scope: OwnNamespace, Generated: true},
		func(c *Cluster) *Table[*ControllerRevision] { return &c.ControllerRevisions }, scrub.ControllerRevision, compactControllerRevision)
	Jobs = compacted(
		API{GroupVersion: batch, Name: "Job", Resource: "jobs", Scope: OwnNamespace},
		func(c *Cluster) *Table[*Workload] { return &c.Jobs }, scrub.Job, compactJob)
	CronJobs = compacted(
		API{GroupVersion: batch, Name: "CronJob", Resource: "cronjobs", Scope: OwnNamespace},
		func(c *Cluster) *Table[*CronJob] { return &c.CronJobs }, scrub.CronJob, compactCronJob)
	PDBs = plain(
		API{GroupVersion: policy, Name: "PodDisruptionBudget", Resource: "poddisruptionbudgets", Scope: AnyNamespace},
		func(c *Cluster) *Table[*policyv1.PodDisruptionBudget] { return &c.PDBs }, scrub.DisruptionBudget)

	ResourceClaims = plain(
		API{GroupVersion: devices, Name: "ResourceClaim", Resource: "resourceclaims", Scope: AnyNamespace, Recent: true},
		func(c *Cluster) *Table[*resourcev1.ResourceClaim] { return &c.ResourceClaims }, scrub.ResourceClaim)
	ResourceClaimTemplates = plain(
		API{GroupVersion: devices, Name: "ResourceClaimTemplate", Resource: "resourceclaimtemplates", Scope: OwnNamespace, Recent: true},
		func(c *Cluster) *Table[*resourcev1.ResourceClaimTemplate] { return &c.ResourceClaimTemplates }, scrub.ResourceClaimTemplate)
	DeviceClasses = plain(
		API{GroupVersion: devices, Name: "DeviceClass", Resource: "deviceclasses", Recent: true},
		func(c *Cluster) *Table[*resourcev1.DeviceClass] { return &c.DeviceClasses }, scrub.DeviceClass)
	ResourceSlices = plain(
		API{GroupVersion: devices, Name: "ResourceSlice", Resource: "resourceslices", Recent: true},
		func(c *Cluster) *Table[*resourcev1.ResourceSlice] { return &c.ResourceSlices }, scrub.ResourceSlice)

	QueuedWorkloads = plain(
		API{
			GroupVersion: kueue, Name: "Workload", Resource: "workloads", Scope: AnyNamespace,
			Custom: true, OlderVersion: "v1beta1", Title: "Kueue's workloads",
		},
		func(c *Cluster) *Table[*custom.QueuedWorkload] { return &c.QueuedWorkloads }, custom.ScrubQueuedWorkload)
	LocalQueues = plain(
		API{GroupVersion: kueue, Name: "LocalQueue", Resource: "localqueues", Scope: AnyNamespace, Custom: true, OlderVersion: "v1beta1"},
		func(c *Cluster) *Table[*custom.LocalQueue] { return &c.LocalQueues }, custom.ScrubLocalQueue)
	ClusterQueues = plain(
		API{GroupVersion: kueue, Name: "ClusterQueue", Resource: "clusterqueues", Custom: true, OlderVersion: "v1beta1"},
		func(c *Cluster) *Table[*custom.ClusterQueue] { return &c.ClusterQueues }, custom.ScrubClusterQueue)
	Cohorts = plain(
		API{GroupVersion: kueue, Name: "Cohort", Resource: "cohorts", Custom: true, OlderVersion: "v1beta1"},
		func(c *Cluster) *Table[*custom.Cohort] { return &c.Cohorts }, custom.ScrubCohort)
	ResourceFlavors = plain(
		API{GroupVersion: kueue, Name: "ResourceFlavor", Resource: "resourceflavors", Custom: true, OlderVersion: "v1beta1"},
		func(c *Cluster) *Table[*custom.ResourceFlavor] { return &c.ResourceFlavors }, custom.ScrubResourceFlavor)

	NodePools = plain(
		API{GroupVersion: karpenter, Name: "NodePool", Resource: "nodepools", Custom: true},
		func(c *Cluster) *Table[*custom.NodePool] { return &c.NodePools }, custom.ScrubNodePool)
	NodeClaims = plain(
		API{GroupVersion: karpenter, Name: "NodeClaim", Resource: "nodeclaims", Custom: true},
		func(c *Cluster) *Table[*custom.NodeClaim] { return &c.NodeClaims }, custom.ScrubNodeClaim)
	EC2NodeClasses = plain(
		API{GroupVersion: karpenterAWS, Name: "EC2NodeClass", Resource: "ec2nodeclasses", Custom: true},
		func(c *Cluster) *Table[*custom.NodeClass] { return &c.EC2NodeClasses }, custom.ScrubNodeClass)
	AutoNodeClasses = plain(
		API{GroupVersion: eksAutoMode, Name: "NodeClass", Resource: "nodeclasses", Custom: true},
		func(c *Cluster) *Table[*custom.NodeClass] { return &c.AutoNodeClasses }, custom.ScrubNodeClass)
)

// WorkloadKinds lists the kinds whose records are Workloads.
var WorkloadKinds = []*Kind{Deployments, ReplicaSets, StatefulSets, DaemonSets, Jobs}
