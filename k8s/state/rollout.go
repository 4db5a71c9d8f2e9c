package state

import (
	"cmp"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/k8s/state/podspec"
	"github.com/unstick-bot/unstick/k8s/state/scrub"
	"github.com/unstick-bot/unstick/k8s/state/wellknown"
)

// Rollout is how a Deployment, StatefulSet or DaemonSet replaces its pods, and how far it has got.
type Rollout struct {
	Strategy Strategy
	// MinReady is how long a new pod must be ready before the next is replaced.
	MinReady time.Duration

	// Deadline is a Deployment's progressDeadlineSeconds, and Progressed is when it last updated its Progressing condition.
	// That is when it made progress, was paused, or passed its deadline.
	Deadline   time.Duration
	Progressed time.Time
	// Completed is set once a Deployment's latest revision has been available in full.
	Completed bool
	// Generation and MaxUnavailable are a Deployment's. NoHistory is set where it keeps no ReplicaSet that has no pods.
	Generation     int64
	MaxUnavailable int32
	NoHistory      bool
	// Rolling holds a Deployment's maxSurge and maxUnavailable as its spec has them.
	Rolling appsv1.RollingUpdateDeployment

	// Ordered is set for a StatefulSet whose pods each wait until those before it are ready.
	Ordered bool
	// Partition counts the first pods of a StatefulSet, which an update leaves alone.
	Partition, FirstOrdinal int32
	// CurrentPods is set where a RollingUpdate has no rollingUpdate field. That many first pods are made again at CurrentRevision.
	CurrentPods int32
	// UpdateRevision names the ControllerRevision of a StatefulSet's template, and CurrentRevision the last that all its pods had.
	UpdateRevision, CurrentRevision string
}

// Strategy is the type of a workload's update strategy.
type Strategy string

// The strategies.
const (
	RollingUpdate Strategy = "RollingUpdate"
	Recreate      Strategy = "Recreate"
	OnDelete      Strategy = "OnDelete"
)

// IsUpdated reports whether the controller has seen the latest spec, and has no pod of an earlier revision left.
func (w *Workload) IsUpdated() bool { return !w.Unobserved && w.Updated >= w.Existing }

// readProgress counts every pod as updated where the status has no generation, since it then names no revision either.
func (w *Workload) readProgress(generation, observed int64, updated int32) {
	w.Updated, w.Unobserved = updated, observed > 0 && generation > observed
	if observed == 0 && updated == 0 {
		w.Updated = w.Existing
	}
}

func fromSeconds(count int32) time.Duration { return time.Duration(count) * time.Second }

func (w *Workload) readDeploymentRollout(d *appsv1.Deployment) {
	const defaultDeadline = 600
	w.readProgress(d.Generation, d.Status.ObservedGeneration, d.Status.UpdatedReplicas)
	w.Paused, w.Rollout = d.Spec.Paused, &Rollout{
		Strategy: cmp.Or(Strategy(d.Spec.Strategy.Type), RollingUpdate), MinReady: fromSeconds(d.Spec.MinReadySeconds),
		Deadline: fromSeconds(ptr.Deref(d.Spec.ProgressDeadlineSeconds, defaultDeadline)), Generation: d.Generation,
		MaxUnavailable: podspec.MaxUnavailable(d), NoHistory: ptr.Deref(d.Spec.RevisionHistoryLimit, 1) == 0,
		Rolling: ptr.Deref(d.Spec.Strategy.RollingUpdate, appsv1.RollingUpdateDeployment{}),
	}
	for _, c := range d.Status.Conditions {
		if c.Type == appsv1.DeploymentProgressing {
			w.PastDeadline = c.Status == corev1.ConditionFalse && c.Reason == "ProgressDeadlineExceeded"
			w.Rollout.Completed = c.Reason == "NewReplicaSetAvailable"
			w.Rollout.Progressed = cmp.Or(c.LastUpdateTime.Time, c.LastTransitionTime.Time)
		}
	}
}

func (w *Workload) readStatefulSetRollout(s *appsv1.StatefulSet) {
	w.readProgress(s.Generation, s.Status.ObservedGeneration, s.Status.UpdatedReplicas)
	if s.Status.UpdateRevision == "" {
		w.Updated = w.Existing
	}
	w.Rollout = &Rollout{
		Strategy: cmp.Or(Strategy(s.Spec.UpdateStrategy.Type), RollingUpdate), MinReady: fromSeconds(s.Spec.MinReadySeconds),
		Ordered:        s.Spec.PodManagementPolicy != appsv1.ParallelPodManagement,
		FirstOrdinal:   ptr.Deref(s.Spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start,
		UpdateRevision: s.Status.UpdateRevision, CurrentRevision: s.Status.CurrentRevision,
	}
	if rolling := s.Spec.UpdateStrategy.RollingUpdate; rolling != nil {
		w.Rollout.Partition = ptr.Deref(rolling.Partition, 0)
	} else if s.Spec.UpdateStrategy.Type == appsv1.RollingUpdateStatefulSetStrategyType {
		w.Rollout.CurrentPods = s.Status.CurrentReplicas
	}
}

func (w *Workload) readDaemonSetRollout(d *appsv1.DaemonSet) {
	w.readProgress(d.Generation, d.Status.ObservedGeneration, d.Status.UpdatedNumberScheduled)
	w.Rollout = &Rollout{Strategy: cmp.Or(Strategy(d.Spec.UpdateStrategy.Type), RollingUpdate), MinReady: fromSeconds(d.Spec.MinReadySeconds)}
}

func revisionOf(meta *metav1.ObjectMeta) int64 {
	written, set := meta.Annotations[wellknown.RevisionAnnotation]
	if !set {
		return 0
	}
	revision, _ := strconv.ParseInt(written, 10, 64) // What is no number counts as no revision.
	return revision
}

// ControllerRevision is the record of one revision of a StatefulSet or DaemonSet.
type ControllerRevision struct {
	Name     string
	Owner    Ref
	Created  time.Time
	Revision int64
	Settings podspec.Settings
}

func compactControllerRevision(_ *Cluster, revision *appsv1.ControllerRevision) (*ControllerRevision, bool) {
	record := &ControllerRevision{
		Name: revision.Name, Owner: ownerOf(revision), Created: revision.CreationTimestamp.Time, Revision: revision.Revision,
	}
	if kind := record.Owner.GroupKind(); kind != "StatefulSet" && kind != "DaemonSet" {
		return nil, false
	}
	if template := scrub.RevisionTemplate(revision); template != nil {
		record.Settings = podspec.SettingsOf(template)
	}
	return record, true
}
