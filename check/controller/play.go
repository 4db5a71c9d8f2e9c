// Package controller plays Kubernetes' workload controllers on a simulated cluster, to see whether a release would roll out.
// Every pod that gets a node and its volumes is taken to become ready.
package controller

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/check/release"
	"github.com/unstick-bot/unstick/check/sim"
	"github.com/unstick-bot/unstick/diagnose/lazy"
	"github.com/unstick-bot/unstick/diagnose/workload"
	"github.com/unstick-bot/unstick/k8s/state"
)

// controller is one workload's controller in one play.
type controller interface {
	// sync takes the steps that the controller can take now, and reports whether it took any.
	sync() bool
	// status says whether the workload has what its spec asks for and, if not, what it waits for.
	status() status
}

type status struct {
	done bool
	// pods are those that the controller waits for, and refused is set where it cannot create one.
	pods    []*sim.Pod
	refused *refusal
	// progress says how far it has got. It is "" where no pod runs.
	progress string
}

// refusal is a pod that a quota has no room for.
type refusal struct {
	pod     *corev1.Pod
	missing int
	// surge is set where old pods wait for it.
	surge bool
	// ledger is set where there is no second try, and has the use at the time.
	ledger *workload.QuotaLedger
}

// play is one way for the release to go.
type play struct {
	*setup
	cluster *sim.Cluster
	// ledgers are by namespace. charged holds what each pod that the play may delete counts for there, until it has gone.
	ledgers lazy.Map[string, *workload.QuotaLedger]
	charged map[*sim.Pod]*corev1.Pod
	leaving []*sim.Pod
	// preempted counts the cluster's preemptions that have been dealt with, and created the pods that have been named.
	preempted, created int

	controllers map[*plan]controller
	// active controllers have been applied and have not finished.
	active []*plan
}

func (s *setup) newPlay(cluster *sim.Cluster) *play {
	return &play{setup: s, cluster: cluster, charged: map[*sim.Pod]*corev1.Pod{}, controllers: map[*plan]controller{}}
}

func (p *play) ledgerOf(namespace string) *workload.QuotaLedger {
	return p.ledgers.Get(namespace, func(string) *workload.QuotaLedger { return workload.NewQuotaLedger(p.facts, namespace) })
}

// run returns the workloads that do not finish.
func (p *play) run() []*plan {
	for _, stage := range p.stages {
		waiting := slices.Clone(stage)
		sim.Shuffle(p.cluster, waiting)
		// A tool may apply the workloads all at once, or each when the one before it has come to rest.
		for size := len(waiting) - p.cluster.Choose(min(2, len(waiting)))*(len(waiting)-1); len(waiting) > 0; waiting = waiting[size:] {
			for _, w := range waiting[:size] {
				p.controllers[w], p.active = w.start(p), append(p.active, w)
			}
			p.settle()
		}
		// The cluster's running Jobs end sooner or later, and nobody knows when.
		if len(p.active) > 0 && len(p.runningJobs) > 0 && p.cluster.Either() {
			for _, record := range p.runningJobs {
				p.delete(p.adopt(record))
			}
			p.settle()
		}
	}
	return p.active
}

// settle runs until nothing can take a step. The controllers are quickest, then the scheduler, then a pod's end, and the
// autoscaler is slowest. In some plays a pod ends early.
func (p *play) settle() {
	c := p.cluster
	for !c.IsTooLarge() {
		progress := p.syncAll()
		progress = c.Schedule() || progress
		p.notePreemptions()
		if !progress || len(p.leaving) > 0 && c.Choose(3) == 1 {
			progress = p.reap() || progress
		}
		if !progress && !p.finishJobs() && !c.ScaleUp() {
			return
		}
	}
}

func (p *play) syncAll() (progress bool) {
	sim.Shuffle(p.cluster, p.active)
	for _, w := range p.active {
		// A controller that misses its turn has it in the next round.
		if progress && p.cluster.Choose(3) == 1 {
			continue
		}
		for p.controllers[w].sync() {
			progress = true
		}
	}
	p.active = slices.DeleteFunc(p.active, func(w *plan) bool { return p.controllers[w].status().done })
	return progress
}

func (p *play) finishJobs() (progress bool) {
	for _, w := range p.active {
		if job, isJob := p.controllers[w].(*job); isJob && job.finish() {
			progress = true
		}
	}
	return progress
}

// notePreemptions frees the victims' quota, and wakes their controllers.
func (p *play) notePreemptions() {
	all := p.cluster.Preemptions()
	for _, preemption := range all[p.preempted:] {
		victim := preemption.Victim
		w := p.planOf(victim.Pod)
		if w == nil {
			p.replace(victim)
			continue
		}
		p.charge(victim)
		p.leaving = append(p.leaving, victim)
		if p.controllers[w] != nil && !slices.Contains(p.active, w) {
			p.active = append(p.active, w)
		}
	}
	p.preempted = len(all)
}

// replace stands in for the controller of a pod that is not the release's. Its replacement competes for room.
func (p *play) replace(victim *sim.Pod) {
	if victim.Owner != (state.Ref{}) && !victim.Owner.Is(state.DaemonSets) {
		p.cluster.Create(p.replacements.Get(victim.Footprint, func(*state.Footprint) *corev1.Pod { return victim.Like() }), victim.Name)
	}
}

// adopt returns a pod of the facts.
func (p *play) adopt(record *state.Pod) *sim.Pod {
	pod := p.cluster.Pod(record)
	if record.Terminating && !slices.Contains(p.leaving, pod) {
		p.charge(pod)
		p.leaving = append(p.leaving, pod)
	}
	return pod
}

// charge notes what a pod of the facts counts for in the quotas.
func (p *play) charge(pod *sim.Pod) {
	if !pod.IsNew() && !p.ledgerOf(pod.Namespace).IsEmpty() {
		live := p.facts.Actual()
		p.charged[pod] = workload.PodForQuota(live, live.Cluster.Pods.Get(pod.Namespace, pod.Name))
	}
}

// create returns nil where a quota refuses the pod. node is set for a DaemonSet's.
func (p *play) create(like *corev1.Pod, name, node string) (pod *sim.Pod) {
	switch {
	case !p.ledgerOf(like.Namespace).TryPod(like):
		return nil
	case node != "":
		pod = p.cluster.CreateOn(like, name, node)
	default:
		pod = p.cluster.Create(like, name)
	}
	p.charged[pod] = like
	return pod
}

// delete leaves the pod's room and quota taken until it has gone.
func (p *play) delete(pod *sim.Pod) {
	if !pod.Gone && !pod.Terminating {
		p.charge(pod)
		p.cluster.Delete(pod)
		p.leaving = append(p.leaving, pod)
	}
}

func (p *play) reap() bool {
	progress := p.cluster.Reap()
	p.leaving = slices.DeleteFunc(p.leaving, func(pod *sim.Pod) bool {
		if charged := p.charged[pod]; charged != nil && pod.Gone {
			p.ledgerOf(pod.Namespace).CountPods(charged, -1)
			delete(p.charged, pod)
		}
		progress = progress || pod.Gone
		return pod.Gone
	})
	return progress
}

// isAvailable takes a pod of the facts that is not ready to be so soon, unless a rule finds it stuck and it is to be replaced.
// Package deploy reports what is wrong with the pods that stay.
func (p *play) isAvailable(pod *sim.Pod) bool {
	switch {
	case pod.Gone || pod.Terminating || pod.IsBlocked():
		return false
	case pod.Ready:
		return true
	}
	return p.planOf(pod.Pod).Revision != release.Changed || len(p.troublesOf(pod.Ref())) == 0
}

func (p *play) unavailable(pods []*sim.Pod) []*sim.Pod {
	return slices.DeleteFunc(slices.Clone(pods), p.isAvailable)
}

func (p *play) countAvailable(pods []*sim.Pod) (count int) {
	for _, pod := range pods {
		if p.isAvailable(pod) {
			count++
		}
	}
	return count
}

func isLeaving(pod *sim.Pod) bool { return pod.Gone || pod.Terminating }
