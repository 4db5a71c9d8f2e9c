package controller

import (
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/unstick-bot/unstick/check/release"
	"github.com/unstick-bot/unstick/check/sim"
	"github.com/unstick-bot/unstick/diagnose/rollout"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/podspec"
)

type deployment struct {
	*play
	spec                               *appsv1.DeploymentSpec
	replicas, maxSurge, maxUnavailable int
	current                            *replicaSet
	// old holds the oldest first, and oldPods every pod that they have had.
	old     []*replicaSet
	oldPods []*sim.Pod
}

func newDeployment(p *play, w *plan, object *appsv1.Deployment, pods []*sim.Pod) controller {
	d := &deployment{play: p, spec: &object.Spec, replicas: int(w.Replicas), maxUnavailable: int(podspec.MaxUnavailable(object))}
	if rolling := object.Spec.Strategy.RollingUpdate; rolling != nil {
		d.maxSurge = scaled(rolling.MaxSurge, d.replicas)
	}
	live := slices.SortedStableFunc(slices.Values(rollout.ReplicaSetsOf(p.facts.Actual(), w.Ref)), func(a, b *state.Workload) int {
		return a.Created.Compare(b.Created)
	})
	// Where the ReplicaSets were not saved, the pods show them. The first stands for the present revision.
	for _, pod := range pods {
		if !slices.ContainsFunc(live, func(set *state.Workload) bool { return set.Ref == pod.Owner }) {
			set := &state.Workload{Ref: pod.Owner, Desired: int32(len(ownedBy(pods, pod.Owner)))}
			if len(live) == 0 && w.Live != nil {
				set.Revision = w.Live.Revision
			}
			live = append(live, set)
		}
	}
	for _, record := range live {
		isCurrent := w.Revision == release.Unchanged && record.Revision == w.Live.Revision
		if !isCurrent && record.Desired == 0 {
			continue
		}
		set := &replicaSet{play: p, workload: w.Ref, replicas: int(record.Desired), pods: ownedBy(pods, record.Ref)}
		hash := labels.Set{appsv1.DefaultDeploymentUniqueLabelKey: record.Name[min(len(w.Name)+1, len(record.Name)):]}
		if like := p.oldPod(record.Ref); like != nil {
			set.like = w.like(record.Ref, like, hash)
		}
		if isCurrent {
			d.current, set.like = set, w.like(record.Ref, w.Pod, hash)
		} else {
			d.old, d.oldPods = append(d.old, set), append(d.oldPods, set.pods...)
		}
	}
	if d.current == nil {
		owner, hash := state.ReplicaSets.Ref(w.Namespace, w.Name+"-"+newRevision), labels.Set{appsv1.DefaultDeploymentUniqueLabelKey: newRevision}
		d.current = &replicaSet{play: p, workload: w.Ref, like: w.like(owner, w.Pod, hash)}
	}
	for _, set := range d.sets() {
		set.siblings = d.sets()
	}
	// The controller scales before it rolls: with a new template and more replicas, it is the old pods that grow in number first.
	if len(d.old) == 1 && d.current.replicas == 0 && w.Live != nil && w.Live.Desired != w.Replicas {
		if d.old[0].replicas = d.replicas; !d.cluster.Either() {
			d.old[0].sync()
			d.oldPods = append(d.oldPods, d.old[0].pods...)
			if d.cluster.Choose(2) == 1 {
				d.cluster.Schedule()
			}
		}
	}
	return d
}

func ownedBy(pods []*sim.Pod, owner state.Ref) []*sim.Pod {
	return slices.DeleteFunc(slices.Clone(pods), func(pod *sim.Pod) bool { return pod.Owner != owner })
}

// scaled rounds a percentage up. The API server accepts nothing that fails here.
func scaled(limit *intstr.IntOrString, total int) int {
	count, _ := intstr.GetScaledValueFromIntOrPercent(limit, total, true)
	return count
}

func (d *deployment) sets() []*replicaSet { return append(slices.Clip(d.old), d.current) }

func (d *deployment) sync() (changed bool) {
	switch {
	case d.spec.Paused:
		if len(d.old) == 0 && len(d.current.pods) > 0 {
			d.current.replicas = d.replicas
		}
	case d.spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType:
		changed = d.recreate()
	default:
		changed = d.scaleUp() || d.scaleDown()
	}
	for _, set := range d.sets() {
		changed = set.sync() || changed
	}
	return changed
}

func (d *deployment) recreate() (changed bool) {
	for _, set := range d.old {
		changed, set.replicas = changed || set.replicas > 0, 0
		d.oldPods = append(d.oldPods, set.pods...)
	}
	if changed || d.current.replicas == d.replicas || slices.ContainsFunc(d.oldPods, func(pod *sim.Pod) bool { return !pod.Gone }) {
		return changed
	}
	d.current.replicas = d.replicas
	return true
}

func (d *deployment) oldReplicas() (count int) {
	for _, set := range d.old {
		count += set.replicas
	}
	return count
}

func (d *deployment) scaleUp() bool {
	before := d.current.replicas
	d.current.replicas = min(d.replicas, max(before, d.replicas+d.maxSurge-d.oldReplicas()))
	return d.current.replicas != before
}

// scaleDown first stops the old pods that are not available, and then others as far as enough pods are.
func (d *deployment) scaleDown() (changed bool) {
	needed, available := d.replicas-d.maxUnavailable, d.countAvailable(d.current.pods)
	allowed := d.oldReplicas() + available - needed
	if allowed <= 0 {
		return false
	}
	for _, set := range d.old {
		own := min(set.replicas, d.countAvailable(set.pods))
		stopped := min(allowed, set.replicas-own)
		set.replicas, allowed, available, changed = set.replicas-stopped, allowed-stopped, available+own, changed || stopped > 0
	}
	for _, set := range d.old {
		stopped := max(0, min(set.replicas, available-needed))
		set.replicas, available, changed = set.replicas-stopped, available-stopped, changed || stopped > 0
	}
	return changed
}

func (d *deployment) status() status {
	now, old := d.current.status(), d.oldReplicas()
	if d.spec.Paused {
		for _, set := range d.old {
			if own := set.status(); !own.done {
				return own
			}
		}
		return now
	}
	if old == 0 && d.current.replicas == d.replicas {
		return now
	}
	now.done = false
	if now.refused != nil {
		now.refused.surge = true
	}
	if len(now.pods) == 0 && now.refused == nil {
		now.pods = slices.DeleteFunc(slices.Clone(d.oldPods), func(pod *sim.Pod) bool { return pod.Gone || !pod.Terminating })
	}
	now.progress = progressOf(d.countAvailable(d.current.pods), d.replicas, old)
	return now
}

func progressOf(updated, wanted, old int) string {
	switch {
	case old > 0:
		return fmt.Sprintf("The rollout would stop with %d of %d new pods ready, and %d old.", updated, wanted, old)
	case updated > 0:
		return fmt.Sprintf("Only %d of its %d pods would run.", updated, wanted)
	}
	return ""
}
