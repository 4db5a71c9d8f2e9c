package workload

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/admission"
	"github.com/unstick-bot/unstick/diagnose/lazy"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// QuotaLedger counts planned changes against one namespace's ResourceQuotas. What a quota would refuse is not counted.
type QuotaLedger struct {
	facts *diagnose.Facts
	// quotas are copies, whose use follows the changes.
	quotas []*corev1.ResourceQuota
	// usages spare the adding up for each replica, so a pod must not change once the ledger has seen it.
	usages lazy.Map[*corev1.Pod, corev1.ResourceList]
}

// NewQuotaLedger starts from the present use.
func NewQuotaLedger(facts *diagnose.Facts, namespace string) *QuotaLedger {
	return (&QuotaLedger{facts: facts, quotas: quotasIn(facts, namespace)}).Clone()
}

// Clone returns a ledger whose changes do not reach this one.
func (l *QuotaLedger) Clone() *QuotaLedger {
	clone := &QuotaLedger{facts: l.facts}
	for _, quota := range l.quotas {
		quota = quota.DeepCopy()
		if quota.Status.Used == nil {
			quota.Status.Used = corev1.ResourceList{}
		}
		clone.quotas = append(clone.quotas, quota)
	}
	return clone
}

// IsEmpty reports whether the namespace has no quota.
func (l *QuotaLedger) IsEmpty() bool { return len(l.quotas) == 0 }

// CountPods adds pods without asking whether they fit. A negative count removes them.
func (l *QuotaLedger) CountPods(pod *corev1.Pod, count int) {
	for _, quota := range l.quotas {
		if coversPod(quota, pod) {
			addUsage(quota.Status.Used, l.usages.Get(pod, podUsage), count)
		}
	}
}

// Unstated finds a quota that refuses the pod for leaving out a request or a limit.
func (l *QuotaLedger) Unstated(owner state.Ref, pod *corev1.Pod) []diagnose.Finding {
	for _, quota := range l.quotas {
		if unstated := unstatedIn(pod, quota.Status.Hard); len(unstated) > 0 && coversPod(quota, pod) && l.facts.HasAll(state.LimitRanges) {
			return []diagnose.Finding{resourcesUnstated(l.facts, plannedAttempt(owner, 1), state.ResourceQuotas.RefTo(quota), unstated)}
		}
	}
	return nil
}

// LacksQuotaForClass explains the refusal of a pod whose PriorityClass the cluster admits only under a quota for it.
func (l *QuotaLedger) LacksQuotaForClass(owner state.Ref, pod *corev1.Pod) []diagnose.Finding {
	isForClass := func(scope quotaScope) bool { return scope.ScopeName == corev1.ResourceQuotaScopePriorityClass }
	covers := func(quota *corev1.ResourceQuota) bool {
		return slices.ContainsFunc(scopesOf(quota), isForClass) && coversPod(quota, pod)
	}
	if !l.facts.HasAll(state.ResourceQuotas) || slices.ContainsFunc(l.quotas, covers) {
		return nil
	}
	a := plannedAttempt(owner, 1)
	a.Template = &corev1.PodTemplateSpec{Spec: pod.Spec}
	return []diagnose.Finding{scopeNeedsQuota(l.facts, a, quotaScope{
		ScopeName: corev1.ResourceQuotaScopePriorityClass, Operator: corev1.ScopeSelectorOpIn, Values: []string{pod.Spec.PriorityClassName},
	})}
}

// AddPods adds as many of the pods as fit, and explains the refusal of the next.
func (l *QuotaLedger) AddPods(owner state.Ref, pod *corev1.Pod, count int) []diagnose.Finding {
	usage, fitting := podUsage(pod), count
	var tightest *corev1.ResourceQuota
	for _, quota := range l.quotas {
		for name := range quota.Status.Hard {
			use := quotaUseOf(name, usage, quota.Status.Used, quota.Status.Hard)
			if use.Needed <= 0 || !coversPod(quota, pod) {
				continue
			}
			if room := max(0, (use.Limit-use.Used)/use.Needed); room < int64(fitting) {
				fitting, tightest = int(room), quota
			}
		}
	}
	l.CountPods(pod, fitting)
	if tightest == nil {
		return nil
	}
	exceeded := exceededBy(usage, tightest.Status.Used, tightest.Status.Hard)
	return []diagnose.Finding{quotaExceeded(l.facts, plannedAttempt(owner, count-fitting), state.ResourceQuotas.RefTo(tightest), exceeded)}
}

// TryPod adds one pod, and reports whether it fits.
func (l *QuotaLedger) TryPod(pod *corev1.Pod) bool {
	if l.IsEmpty() {
		return true
	}
	_, exceeded := l.add(l.usageOfPod(pod))
	return exceeded == nil
}

// Refusal explains why the next of an owner's missing pods does not fit. surge is set where old pods wait for them.
func (l *QuotaLedger) Refusal(owner state.Ref, pod *corev1.Pod, missing int, surge bool) []diagnose.Finding {
	quota, exceeded := l.Clone().add(l.usageOfPod(pod))
	if exceeded == nil {
		return nil
	}
	a := plannedAttempt(owner, missing)
	if surge {
		a.Kind = state.ReplicaSets.Name
	}
	return []diagnose.Finding{quotaExceeded(l.facts, a, quota, exceeded)}
}

func (l *QuotaLedger) usageOfPod(pod *corev1.Pod) func(*corev1.ResourceQuota) corev1.ResourceList {
	usage := l.usages.Get(pod, podUsage)
	return func(quota *corev1.ResourceQuota) corev1.ResourceList {
		if !coversPod(quota, pod) {
			return nil
		}
		counted := corev1.ResourceList{}
		for name := range quota.Status.Hard {
			counted[name] = usage[name]
		}
		return counted
	}
}

// plannedAttempt has the kind of a pod, so that it is not taken for a rollout's extra one.
func plannedAttempt(owner state.Ref, pods int) *attempt {
	return &attempt{Workload: &state.Workload{Ref: state.Pods.Ref(owner.Namespace, owner.Name), Desired: int32(pods)}, top: owner}
}

// AddPVC adds a PVC, or explains its refusal. The owner is a workload, or the PVC itself.
func (l *QuotaLedger) AddPVC(owner state.Ref, claim *corev1.PersistentVolumeClaim) []diagnose.Finding {
	usage := func(quota *corev1.ResourceQuota) corev1.ResourceList { return pvcUsage(l.facts, quota, claim) }
	quota, exceeded := l.add(usage)
	if exceeded == nil {
		return nil
	}
	a := plannedAttempt(owner, 1)
	a.claim = claim.Name
	return []diagnose.Finding{quotaExceeded(l.facts, a, quota, exceeded)}
}

// AddObject adds an object that is neither a pod nor a PVC, or explains its refusal. resourceName is such as "deployments.apps".
func (l *QuotaLedger) AddObject(ref state.Ref, resourceName string, object state.Object) []diagnose.Finding {
	needed := objectUsage(resourceName, object)
	quota, exceeded := l.add(func(quota *corev1.ResourceQuota) corev1.ResourceList {
		if len(scopesOf(quota)) > 0 {
			return nil
		}
		return needed
	})
	if exceeded == nil {
		return nil
	}
	return []diagnose.Finding{noRoomFor(l.facts, admission.Request{Object: ref, Action: text.Plain("be created")}, quota, exceeded)}
}

func (l *QuotaLedger) add(usage func(*corev1.ResourceQuota) corev1.ResourceList) (refuser state.Ref, exceeded []QuotaUse) {
	for _, quota := range l.quotas {
		if exceeded := exceededBy(usage(quota), quota.Status.Used, quota.Status.Hard); len(exceeded) > 0 {
			return state.ResourceQuotas.RefTo(quota), exceeded
		}
	}
	for _, quota := range l.quotas {
		addAll(quota.Status.Used, usage(quota))
	}
	return state.Ref{}, nil
}

func addAll(total, more corev1.ResourceList) {
	for name, quantity := range more {
		sum := total[name].DeepCopy()
		sum.Add(quantity)
		total[name] = sum
	}
}

func objectUsage(resourceName string, object state.Object) corev1.ResourceList {
	count := func(n int) resource.Quantity { return *resource.NewQuantity(int64(n), resource.DecimalSI) }
	usage := corev1.ResourceList{corev1.ResourceName(resourceName): count(1), corev1.ResourceName("count/" + resourceName): count(1)}
	service, isService := object.(*corev1.Service)
	if !isService {
		return usage
	}
	balanced, allocates := service.Spec.Type == corev1.ServiceTypeLoadBalancer, service.Spec.AllocateLoadBalancerNodePorts
	if balanced {
		usage[corev1.ResourceServicesLoadBalancers] = count(1)
	}
	if service.Spec.Type == corev1.ServiceTypeNodePort || balanced && (allocates == nil || *allocates) {
		usage[corev1.ResourceServicesNodePorts] = count(len(service.Spec.Ports))
	}
	return usage
}

// CountQuotaUse returns what the quota controller would find for a new quota. It leaves out the kinds that Unstick does not read.
func CountQuotaUse(facts *diagnose.Facts, quota *corev1.ResourceQuota) corev1.ResourceList {
	facts.Has(state.Pods, state.PVCs)
	used := pvcUsage(facts, quota, diagnose.InNamespace(facts, state.PVCs, facts.Cluster.PVCs, quota.Namespace)...)
	for _, record := range facts.PodsIn(quota.Namespace) {
		if pod := PodForQuota(facts, record); !record.Finished() && coversPod(quota, pod) {
			addUsage(used, podUsage(pod), 1)
		}
	}
	for _, kind := range slices.Concat(state.WorkloadKinds, []*state.Kind{state.CronJobs, state.ConfigMaps, state.Services}) {
		facts.Has(kind)
		for key := range kind.Keys(facts.Cluster) {
			var object state.Object
			if kind == state.Services {
				object = facts.Cluster.Services[key]
			}
			if key.Namespace == quota.Namespace {
				addAll(used, objectUsage(kind.WithResource(kind.Resource).GroupResource().String(), object))
			}
		}
	}
	maps.DeleteFunc(used, func(name corev1.ResourceName, _ resource.Quantity) bool { return !hasResource(quota.Spec.Hard, name) })
	return used
}

// PodForQuota returns what a quota counts of an existing pod. Its record has only the requests, so the rest is its template's.
func PodForQuota(facts *diagnose.Facts, record *state.Pod) *corev1.Pod {
	if pod := record.Object(); pod != nil {
		return pod
	}
	type key struct{ footprint *state.Footprint }
	return diagnose.Memo(facts, key{record.Footprint}, func() *corev1.Pod {
		pod := &corev1.Pod{}
		if owner := facts.Cluster.Workload(record.Owner); owner != nil && owner.Packed != nil {
			pod = admission.Admit(facts, record.Namespace, owner.Packed.Unpack(owner.Settings))
		}
		pod.Spec.Overhead, pod.Spec.Resources = nil, &corev1.ResourceRequirements{Requests: corev1.ResourceList{
			corev1.ResourceCPU:    *resource.NewMilliQuantity(record.Requests[corev1.ResourceCPU], resource.DecimalSI),
			corev1.ResourceMemory: *resource.NewQuantity(record.Requests[corev1.ResourceMemory], resource.BinarySI),
		}}
		return pod
	})
}
