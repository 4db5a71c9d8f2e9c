package custom

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/k8s/state/scrub"
)

// These are the parts of Kueue's objects that rules read. They decode both v1beta1 and v1beta2.

// QueuedWorkload is Kueue's Workload: one job's request for quota.
type QueuedWorkload struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              QueuedWorkloadSpec   `json:"spec"`
	Status            QueuedWorkloadStatus `json:"status"`
}

// QueuedWorkloadSpec says what a job asks of which LocalQueue.
type QueuedWorkloadSpec struct {
	QueueName string `json:"queueName,omitempty"`
	Priority  int32  `json:"priority,omitempty"`
	Active    *bool  `json:"active,omitempty"`
	// PodSets are kept only while the Workload has no quota.
	PodSets []PodSet `json:"podSets,omitempty"`
}

// PodSet is a number of like pods.
type PodSet struct {
	Name  string `json:"name"`
	Count int32  `json:"count"`
	// MinCount is set where the job can start with fewer pods.
	MinCount *int32 `json:"minCount,omitempty"`
	Template struct {
		Spec PodSetSpec `json:"spec"`
	} `json:"template"`
}

// PodSetSpec is the part of a pod's spec that decides its quota and its flavor.
type PodSetSpec struct {
	InitContainers []PodSetContainer   `json:"initContainers,omitempty"`
	Containers     []PodSetContainer   `json:"containers,omitempty"`
	NodeSelector   map[string]string   `json:"nodeSelector,omitempty"`
	Affinity       *corev1.Affinity    `json:"affinity,omitempty"`
	Tolerations    []corev1.Toleration `json:"tolerations,omitempty"`
}

// PodSetContainer is what one container asks for.
type PodSetContainer struct {
	RestartPolicy *corev1.ContainerRestartPolicy `json:"restartPolicy,omitempty"`
	Resources     struct {
		Requests Quantities `json:"requests,omitempty"`
		Limits   Quantities `json:"limits,omitempty"`
	} `json:"resources"`
}

// QueuedWorkloadStatus says how far a Workload has come.
type QueuedWorkloadStatus struct {
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// Admission is set once quota is reserved, and stays when the Workload finishes.
	Admission       *QueueAdmission       `json:"admission,omitempty"`
	AdmissionChecks []AdmissionCheckState `json:"admissionChecks,omitempty"`
	// ResourceRequests are Kueue's own totals, after the exclusions and transformations in its configuration.
	ResourceRequests []PodSetRequest `json:"resourceRequests,omitempty"`
	RequeueState     struct {
		Count     int32        `json:"count,omitempty"`
		RequeueAt *metav1.Time `json:"requeueAt,omitempty"`
	} `json:"requeueState,omitzero"`
}

// PodSetRequest is what all the pods of a set ask for.
type PodSetRequest struct {
	Name      string     `json:"name"`
	Resources Quantities `json:"resources,omitempty"`
}

// QueueAdmission is the quota that a Workload was given.
type QueueAdmission struct {
	ClusterQueue      string             `json:"clusterQueue"`
	PodSetAssignments []PodSetAssignment `json:"podSetAssignments,omitempty"`
}

// PodSetAssignment is the quota of one pod set.
type PodSetAssignment struct {
	Flavors       map[corev1.ResourceName]string `json:"flavors,omitempty"`
	ResourceUsage Quantities                     `json:"resourceUsage,omitempty"`
}

// AdmissionCheckState is one check's answer on one Workload: Pending, Ready, Retry or Rejected.
type AdmissionCheckState struct {
	Name    string `json:"name"`
	State   string `json:"state"`
	Message string `json:"message,omitempty"`
}

// LocalQueue leads a namespace's Workloads to a ClusterQueue.
type LocalQueue struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		ClusterQueue string `json:"clusterQueue"`
		StopPolicy   string `json:"stopPolicy,omitempty"`
	} `json:"spec"`
}

// ClusterQueue holds quota.
type ClusterQueue struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              ClusterQueueSpec   `json:"spec"`
	Status            ClusterQueueStatus `json:"status"`
}

// ClusterQueueSpec says how much a queue may admit, and for whom.
type ClusterQueueSpec struct {
	ResourceGroups []ResourceGroup `json:"resourceGroups,omitempty"`
	// Cohort is what v1beta1 calls CohortName.
	Cohort     string `json:"cohort,omitempty"`
	CohortName string `json:"cohortName,omitempty"`
	// NamespaceSelector admits no namespace if it is nil.
	NamespaceSelector *metav1.LabelSelector `json:"namespaceSelector,omitempty"`
	QueueingStrategy  string                `json:"queueingStrategy,omitempty"`
	StopPolicy        string                `json:"stopPolicy,omitempty"`
	Preemption        struct {
		ReclaimWithinCohort string `json:"reclaimWithinCohort,omitempty"`
	} `json:"preemption,omitzero"`
}

// ResourceGroup is a set of resources that a pod takes from one flavor.
type ResourceGroup struct {
	CoveredResources []corev1.ResourceName `json:"coveredResources"`
	Flavors          []FlavorQuotas        `json:"flavors"`
}

// FlavorQuotas is the quota in one flavor.
type FlavorQuotas struct {
	Name      string       `json:"name"`
	Resources []QueueQuota `json:"resources"`
}

// QueueQuota is the quota for one resource. A nil limit is no limit.
type QueueQuota struct {
	Name           corev1.ResourceName `json:"name"`
	NominalQuota   Quantity            `json:"nominalQuota"`
	BorrowingLimit *Quantity           `json:"borrowingLimit,omitempty"`
	LendingLimit   *Quantity           `json:"lendingLimit,omitempty"`
}

// ClusterQueueStatus says whether the queue is active, and how much of its quota is taken.
type ClusterQueueStatus struct {
	Conditions         []metav1.Condition `json:"conditions,omitempty"`
	FlavorsReservation []FlavorUsage      `json:"flavorsReservation,omitempty"`
	PendingWorkloads   int32              `json:"pendingWorkloads"`
}

// FlavorUsage is what is taken of one flavor.
type FlavorUsage struct {
	Name      string       `json:"name"`
	Resources []QueueUsage `json:"resources"`
}

// QueueUsage is what is taken of one resource, with what is borrowed.
type QueueUsage struct {
	Name  corev1.ResourceName `json:"name"`
	Total Quantity            `json:"total"`
}

// Cohort adds quota, limits or a parent to the ClusterQueues that share it. They can share one that has no object.
type Cohort struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		ParentName     string          `json:"parentName,omitempty"`
		ResourceGroups []ResourceGroup `json:"resourceGroups,omitempty"`
	} `json:"spec"`
}

// ResourceFlavor is a kind of node that quota is counted for.
type ResourceFlavor struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		NodeLabels  map[string]string   `json:"nodeLabels,omitempty"`
		NodeTaints  []corev1.Taint      `json:"nodeTaints,omitempty"`
		Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
	} `json:"spec"`
}

// ScrubQueuedWorkload keeps what rules read.
func ScrubQueuedWorkload(workload *QueuedWorkload) *QueuedWorkload {
	scrubbed := &QueuedWorkload{ObjectMeta: scrub.MetaWithoutLabels(&workload.ObjectMeta), Spec: workload.Spec, Status: workload.Status}
	if workload.Status.Admission != nil {
		scrubbed.Spec.PodSets = nil
	}
	scrubbed.Status.Conditions, scrubbed.Status.AdmissionChecks = scrub.Conditions(workload.Status.Conditions), nil
	for _, check := range workload.Status.AdmissionChecks {
		check.Message = scrub.Text(check.Message)
		scrubbed.Status.AdmissionChecks = append(scrubbed.Status.AdmissionChecks, check)
	}
	return scrubbed
}

// ScrubLocalQueue keeps what rules read.
func ScrubLocalQueue(queue *LocalQueue) *LocalQueue {
	return &LocalQueue{ObjectMeta: scrub.MetaWithoutLabels(&queue.ObjectMeta), Spec: queue.Spec}
}

// scrubClusterQueue keeps the API version, which advice needs for a manifest.
// ScrubClusterQueue keeps what rules read.
func ScrubClusterQueue(queue *ClusterQueue) *ClusterQueue {
	scrubbed := &ClusterQueue{TypeMeta: queue.TypeMeta, ObjectMeta: scrub.MetaWithoutLabels(&queue.ObjectMeta), Spec: queue.Spec, Status: queue.Status}
	scrubbed.Status.Conditions = scrub.Conditions(queue.Status.Conditions)
	return scrubbed
}

// ScrubCohort keeps what rules read.
func ScrubCohort(cohort *Cohort) *Cohort {
	return &Cohort{ObjectMeta: scrub.MetaWithoutLabels(&cohort.ObjectMeta), Spec: cohort.Spec}
}

// ScrubResourceFlavor keeps what rules read.
func ScrubResourceFlavor(flavor *ResourceFlavor) *ResourceFlavor {
	return &ResourceFlavor{ObjectMeta: scrub.MetaWithoutLabels(&flavor.ObjectMeta), Spec: flavor.Spec}
}
