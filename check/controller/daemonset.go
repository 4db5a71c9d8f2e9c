package controller

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/unstick-bot/unstick/check/release"
	"github.com/unstick-bot/unstick/check/sim"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/rollout"
)

// daemonSet leaves out the nodes that a play adds: their size allows for the DaemonSets already.
type daemonSet struct {
	*play
	plan                     *plan
	like                     *corev1.Pod
	rolling                  bool
	maxSurge, maxUnavailable int
	// open holds the nodes that have yet to get an available pod of the new revision, and nothing else. finished holds the others.
	open, finished []*daemonNode
	// preemptions counts those that the finished nodes have been checked for.
	preemptions, missing int
}

type daemonNode struct {
	name         string
	old, current *sim.Pod
}

func newDaemonSet(p *play, w *plan, object *appsv1.DaemonSet, pods []*sim.Pod) controller {
	d := &daemonSet{play: p, plan: w}
	d.like = w.likes.Get("", func(string) *corev1.Pod {
		pod := *w.Pod
		pod.Spec.Tolerations = slices.Concat(pod.Spec.Tolerations, daemonTolerations(&pod.Spec))
		return w.like(w.Ref, &pod, labels.Set{appsv1.ControllerRevisionHashLabelKey: newRevision})
	})
	info, byName := p.facts.Model().PodInfo(d.like), map[string]*daemonNode{}
	for node := range info.Filter().Without(fit.Selector | fit.Taint | fit.NotReady | fit.Cordoned | fit.Pressure).Nodes() {
		byName[node.Name] = &daemonNode{name: node.Name}
		d.open = append(d.open, byName[node.Name])
	}
	sim.Shuffle(p.cluster, d.open)
	for _, pod := range pods {
		switch node, object := byName[pod.Destination()], p.facts.Cluster.Nodes.Named(pod.Destination()); {
		case isLeaving(pod):
		case node == nil:
			if object != nil && !info.Selects(object) {
				p.delete(pod)
			}
		case w.Revision == release.Unchanged && !rollout.IsOutdated(p.facts.Actual(), pod.Pod):
			node.current = pod
		default:
			node.old = pod
		}
	}
	if rolling := object.Spec.UpdateStrategy.RollingUpdate; object.Spec.UpdateStrategy.Type == appsv1.RollingUpdateDaemonSetStrategyType {
		d.rolling, d.maxSurge, d.maxUnavailable = true, scaled(rolling.MaxSurge, len(d.open)), max(1, scaled(rolling.MaxUnavailable, len(d.open)))
	}
	return d
}

// daemonTolerations are those that the controller adds to each pod.
func daemonTolerations(spec *corev1.PodSpec) (tolerations []corev1.Toleration) {
	tolerate := func(effect corev1.TaintEffect, keys ...string) {
		for _, key := range keys {
			tolerations = append(tolerations, corev1.Toleration{Key: key, Operator: corev1.TolerationOpExists, Effect: effect})
		}
	}
	tolerate(corev1.TaintEffectNoExecute, corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable)
	tolerate(corev1.TaintEffectNoSchedule,
		corev1.TaintNodeDiskPressure, corev1.TaintNodeMemoryPressure, corev1.TaintNodePIDPressure, corev1.TaintNodeUnschedulable)
	if spec.HostNetwork {
		tolerate(corev1.TaintEffectNoSchedule, corev1.TaintNodeNetworkUnavailable)
	}
	return tolerations
}

func (d *daemonSet) sync() (changed bool) {
	if d.preemptions != d.preempted {
		d.open, d.finished, d.preemptions = append(d.open, d.finished...), nil, d.preempted
	}
	// busy counts the nodes that are in the middle of their update.
	var busy int
	d.missing = 0
	d.open = slices.DeleteFunc(d.open, func(node *daemonNode) bool {
		changed = d.syncNode(node) || changed
		if d.isFinished(node) {
			d.finished = append(d.finished, node)
			return true
		}
		if node.current != nil || d.maxSurge == 0 && !d.isServing(node.old) {
			busy++
		}
		return false
	})
	allowed := d.maxUnavailable - busy
	if d.maxSurge > 0 {
		allowed = d.maxSurge - busy
	}
	for _, node := range d.open {
		if !d.rolling || allowed <= 0 {
			break
		}
		if node.current == nil && d.isServing(node.old) {
			if allowed--; d.maxSurge > 0 {
				changed = d.createOn(node) || changed
			} else {
				d.delete(node.old)
				changed = true
			}
		}
	}
	return changed
}

func (d *daemonSet) isServing(pod *sim.Pod) bool { return pod != nil && d.isAvailable(pod) }

func (d *daemonSet) isFinished(node *daemonNode) bool {
	return node.old == nil && d.isServing(node.current) || !d.rolling && d.isServing(node.old)
}

// syncNode does what needs no allowance.
func (d *daemonSet) syncNode(node *daemonNode) bool {
	if node.old != nil && node.old.Gone {
		node.old = nil
	}
	if node.current != nil && node.current.Gone {
		node.current = nil
	}
	switch replaced := d.isServing(node.current); {
	case node.old == nil:
		return node.current == nil && d.createOn(node)
	case node.old.Terminating || !d.rolling:
	case replaced || d.maxSurge == 0 && !d.isAvailable(node.old):
		d.delete(node.old)
		return true
	case node.current == nil && !d.isAvailable(node.old):
		return d.createOn(node)
	}
	return false
}

func (d *daemonSet) createOn(node *daemonNode) bool {
	if node.current = d.create(d.like, d.nameFor(d.plan.Name), node.name); node.current == nil {
		d.missing++
	}
	return node.current != nil
}

func (d *daemonSet) status() status {
	now := status{done: len(d.open) == 0 && d.preemptions == d.preempted}
	var old int
	for _, node := range d.open {
		if node.current != nil {
			now.pods = append(now.pods, node.current)
		}
		if d.isServing(node.old) {
			old++
		} else if node.old != nil {
			now.pods = append(now.pods, node.old)
		}
	}
	if d.missing > 0 {
		now.refused = &refusal{pod: d.like, missing: d.missing}
	}
	now.pods, now.progress = d.unavailable(now.pods), progressOf(len(d.finished), len(d.finished)+len(d.open), old)
	return now
}
