package controller

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/check/release"
	"github.com/unstick-bot/unstick/check/sim"
)

// statefulSet updates one pod at a time, whatever its maxUnavailable.
type statefulSet struct {
	*play
	plan *plan
	// The pods' ordinals go from first to before end. Those below partition keep the old revision.
	first, end, partition int
	ordered, rolling      bool
	revision              string
	pods                  map[int]*sim.Pod
	refused               *refusal
}

func newStatefulSet(p *play, w *plan, object *appsv1.StatefulSet, pods []*sim.Pod) controller {
	strategy := object.Spec.UpdateStrategy
	s := &statefulSet{
		play: p, plan: w, first: int(ptr.Deref(object.Spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start), revision: newRevision,
		ordered: object.Spec.PodManagementPolicy != appsv1.ParallelPodManagement, rolling: strategy.Type != appsv1.OnDeleteStatefulSetStrategyType,
		pods: map[int]*sim.Pod{},
	}
	if s.end, s.partition = s.first+int(w.Replicas), s.first; strategy.RollingUpdate != nil {
		s.partition += int(ptr.Deref(strategy.RollingUpdate.Partition, 0))
	}
	if w.Revision == release.Unchanged {
		s.revision = w.Live.Rollout.UpdateRevision
	}
	for _, pod := range pods {
		if ordinal, err := strconv.Atoi(strings.TrimPrefix(pod.Name, w.Name+"-")); err == nil {
			s.pods[ordinal] = pod
		}
	}
	return s
}

func (s *statefulSet) like(ordinal int) *corev1.Pod {
	return s.plan.likes.Get(strconv.Itoa(ordinal), func(string) *corev1.Pod {
		w, revision := *s.plan.Workload, s.revision
		if old := s.oldPod(w.Ref); ordinal < s.partition && old != nil {
			w.Pod, revision = old, w.Live.Rollout.CurrentRevision
		}
		pod := w.StatefulPod(int32(ordinal))
		return s.plan.like(w.Ref, pod, labels.Set{
			appsv1.ControllerRevisionHashLabelKey: revision, appsv1.StatefulSetPodNameLabel: pod.Name, appsv1.PodIndexLabel: strconv.Itoa(ordinal),
		})
	})
}

func (s *statefulSet) sync() (changed bool) {
	maps.DeleteFunc(s.pods, func(_ int, pod *sim.Pod) bool { return pod.Gone })
	s.refused = nil
	for ordinal, blocked := s.first, 0; ordinal < s.end && blocked < maxBlocked; ordinal++ {
		if s.pods[ordinal] == nil {
			like := s.like(ordinal)
			pod := s.create(like, like.Name, "")
			if pod == nil {
				s.refused = &refusal{pod: like, missing: max(1, s.end-s.first-len(s.pods))}
				return changed
			}
			s.pods[ordinal], changed = pod, true
		}
		if !s.isAvailable(s.pods[ordinal]) {
			if blocked++; s.ordered {
				return changed
			}
		}
	}
	for _, pod := range s.condemned() {
		if !pod.Terminating {
			s.delete(pod)
			changed = true
		}
		if s.ordered {
			return changed
		}
	}
	return s.update() || changed
}

// condemned returns the pods beyond the replicas, the last first.
func (s *statefulSet) condemned() (pods []*sim.Pod) {
	var ordinals []int
	for ordinal, pod := range s.pods {
		if (ordinal < s.first || ordinal >= s.end) && !pod.Gone {
			ordinals = append(ordinals, ordinal)
		}
	}
	slices.Sort(ordinals)
	for _, ordinal := range slices.Backward(ordinals) {
		pods = append(pods, s.pods[ordinal])
	}
	return pods
}

// update deletes the last old pod, once all after it are available.
func (s *statefulSet) update() bool {
	for ordinal := s.end - 1; s.rolling && ordinal >= s.partition; ordinal-- {
		pod := s.pods[ordinal]
		if pod != nil && s.isOutdated(pod) && !pod.Terminating {
			s.delete(pod)
			return true
		}
		if pod == nil || !s.isAvailable(pod) {
			break
		}
	}
	return false
}

func (s *statefulSet) isOutdated(pod *sim.Pod) bool {
	return pod.Labels[appsv1.ControllerRevisionHashLabelKey] != s.revision
}

func (s *statefulSet) status() status {
	now := status{pods: s.condemned(), refused: s.refused}
	var updated, old int
	for ordinal := s.first; ordinal < s.first+min(s.end-s.first, len(s.pods)+maxBlocked); ordinal++ {
		switch pod := s.pods[ordinal]; {
		case pod == nil:
		case !s.isAvailable(pod):
			now.pods = append(now.pods, pod)
		case s.rolling && ordinal >= s.partition && s.isOutdated(pod):
			old++
		default:
			updated++
		}
	}
	now.done, now.progress = updated == s.end-s.first && len(now.pods) == 0, progressOf(updated, s.end-s.first, old)
	return now
}
