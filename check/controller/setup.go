package controller

import (
	"fmt"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/unstick-bot/unstick/check/release"
	"github.com/unstick-bot/unstick/check/sim"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/admission"
	"github.com/unstick-bot/unstick/diagnose/lazy"
	"github.com/unstick-bot/unstick/k8s/state"
)

// setup is what all plays of a release share.
type setup struct {
	facts *diagnose.Facts
	plans map[state.Ref]*plan
	// stages are applied one after another: Helm's pre-install hooks, the ordinary workloads, other hooks, and then each run of a CronJob.
	stages      [][]*plan
	runningJobs []*state.Pod

	replacements lazy.Map[*state.Footprint, *corev1.Pod]
	troubles     lazy.Map[state.Ref, []diagnose.Finding]
}

// plan is a workload, with its pods of today.
type plan struct {
	*release.Workload
	hook bool
	pods []*state.Pod
	// likes holds the pods that the controller creates, so that each is prepared only once.
	likes lazy.Map[string, *corev1.Pod]
}

func newSetup(applied *release.Applied, workloads []*release.Workload) *setup {
	facts := applied.Facts
	s := &setup{facts: facts, plans: map[state.Ref]*plan{}, stages: make([][]*plan, 3)}
	var namespaces []string
	for _, w := range workloads {
		manifest, _ := applied.Find(w.Ref)
		next := &plan{Workload: w, hook: release.IsHook(manifest)}
		s.plans[w.Ref], namespaces = next, append(namespaces, w.Namespace)
		switch {
		case w.Is(state.CronJobs):
			s.stages = append(s.stages, []*plan{next})
		case release.IsPreInstallHook(manifest):
			s.stages[0] = append(s.stages[0], next)
		case next.hook:
			s.stages[2] = append(s.stages[2], next)
		default:
			s.stages[1] = append(s.stages[1], next)
		}
	}
	namespaces = diagnose.Distinct(namespaces)
	for _, namespace := range namespaces {
		for _, pod := range facts.PodsIn(namespace) {
			if w := s.planOf(pod); w != nil && !pod.Finished() {
				w.pods = append(w.pods, pod)
			}
		}
	}
	for _, w := range s.plans {
		slices.SortFunc(w.pods, func(a, b *state.Pod) int { return a.Ref().Compare(b.Ref()) })
	}
	s.runningJobs = facts.Cluster.Pods.Where(func(pod *state.Pod) bool {
		return pod.Phase == corev1.PodRunning && pod.Owner.Is(state.Jobs) && slices.Contains(namespaces, pod.Namespace)
	})
	return s
}

// planOf returns nil for a pod that is not the release's.
func (s *setup) planOf(pod *state.Pod) *plan { return s.plans[s.facts.WorkloadOf(pod)] }

func (w *plan) start(p *play) controller {
	var pods []*sim.Pod
	for _, record := range w.pods {
		pods = append(pods, p.adopt(record))
	}
	switch object := w.Object.(type) {
	case *appsv1.Deployment:
		return newDeployment(p, w, object, pods)
	case *appsv1.ReplicaSet:
		return &replicaSet{play: p, workload: w.Ref, like: w.like(w.Ref, w.Pod, nil), replicas: int(w.Replicas), pods: pods}
	case *appsv1.StatefulSet:
		return newStatefulSet(p, w, object, pods)
	case *appsv1.DaemonSet:
		return newDaemonSet(p, w, object, pods)
	}
	return newJob(p, w)
}

// newRevision stands for the hash of the release's template. No real hash has a vowel.
const newRevision = "new"

// like returns the pod as the owner would create it.
func (w *plan) like(owner state.Ref, pod *corev1.Pod, added labels.Set) *corev1.Pod {
	return w.likes.Get(fmt.Sprint(owner, pod.Name, added), func(string) *corev1.Pod {
		like := pod.DeepCopy()
		if like.Labels = labels.Merge(like.Labels, added); owner != (state.Ref{}) {
			like.OwnerReferences = []metav1.OwnerReference{{Kind: owner.Kind, Name: owner.Name, Controller: new(true)}}
		}
		mergeLabelKeys(like)
		return like
	})
}

// mergeLabelKeys does as the API server: an affinity's matchLabelKeys become part of its selector, with the pod's values.
func mergeLabelKeys(pod *corev1.Pod) {
	var terms [][]corev1.PodAffinityTerm
	if affinity := pod.Spec.Affinity; affinity != nil && affinity.PodAffinity != nil {
		terms = append(terms, affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution)
	}
	if affinity := pod.Spec.Affinity; affinity != nil && affinity.PodAntiAffinity != nil {
		terms = append(terms, affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution)
	}
	for _, term := range slices.Concat(terms...) {
		merge := func(keys []string, operator metav1.LabelSelectorOperator) {
			for _, key := range keys {
				if value, labelled := pod.Labels[key]; labelled && term.LabelSelector != nil {
					term.LabelSelector.MatchExpressions = append(term.LabelSelector.MatchExpressions,
						metav1.LabelSelectorRequirement{Key: key, Operator: operator, Values: []string{value}})
				}
			}
		}
		merge(term.MatchLabelKeys, metav1.LabelSelectorOpIn)
		merge(term.MismatchLabelKeys, metav1.LabelSelectorOpNotIn)
	}
}

// oldPod returns a pod of the live template of a ReplicaSet or StatefulSet, or nil if that is not kept.
func (s *setup) oldPod(owner state.Ref) *corev1.Pod {
	type key state.Ref
	return diagnose.Memo(s.facts, key(owner), func() *corev1.Pod {
		if live := s.facts.Actual().Cluster.Workload(owner); live != nil && live.Packed != nil {
			return admission.Admit(s.facts, owner.Namespace, live.Packed.Unpack(live.Settings))
		}
		return nil
	})
}

// troublesOf returns what keeps a pod of the facts stuck, once the release's other objects are there.
func (s *setup) troublesOf(pod state.Ref) []diagnose.Finding {
	return s.troubles.Get(pod, func(state.Ref) []diagnose.Finding {
		return slices.DeleteFunc(slices.Clone(s.facts.Explain(pod)), func(finding diagnose.Finding) bool { return finding.State == diagnose.Waiting })
	})
}

// nameFor gives a pod a name that shows that it does not exist.
func (p *play) nameFor(owner string) string {
	p.created++
	return owner + "-new-" + strconv.Itoa(p.created)
}
