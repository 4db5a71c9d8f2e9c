package control

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/rollout"
	"github.com/unstick-bot/unstick/k8s/state"
)

const defaultPort = 443

// backend is the Service behind a webhook or an APIService. It is the zero value for a webhook that is called by its URL.
type backend struct {
	ref  state.Ref
	port int32
	// service is nil if it does not exist or was not read.
	service *corev1.Service
	// fault is what the objects alone show to be wrong, or "".
	fault message.CallFault
	// ready and unready count the endpoints, where counted is set.
	ready, unready int
	counted        bool
	// changed is when the endpoints last did, or zero.
	changed time.Time
}

func backendOf(facts *diagnose.Facts, address state.ServicePort) backend {
	if address.Name == "" {
		return backend{}
	}
	b := backend{ref: state.Services.Ref(address.Namespace, address.Name), port: cmp.Or(address.Port, defaultPort)}
	facts.Has(state.Services)
	b.service = facts.Cluster.Services.Get(address.Namespace, address.Name)
	switch {
	case b.service == nil && hasAllServices(facts):
		b.fault = message.ServiceMissing
	case b.service == nil, b.service.Spec.Type == corev1.ServiceTypeExternalName:
	case len(b.service.Spec.Ports) > 0 && b.servicePort() == nil:
		b.fault = message.PortMissing
	default:
		b.countEndpoints(facts)
	}
	return b
}

// hasAllServices also accepts files that were evidently saved with --all-namespaces.
func hasAllServices(facts *diagnose.Facts) bool {
	if facts.HasAll(state.Services) {
		return true
	}
	services := facts.Cluster.Services
	return services.Get(metav1.NamespaceDefault, "kubernetes") != nil && len(services.NamesIn(metav1.NamespaceSystem)) > 0
}

func (b *backend) countEndpoints(facts *diagnose.Facts) {
	if endpoints, known := facts.BackendsOf(b.ref); known {
		b.ready, b.unready, b.counted, b.changed = len(endpoints.Ready), len(endpoints.Unready), true, endpoints.Changed
	} else {
		// Without the slices, the counts of the workloads that the Service selects will do.
		for _, workload := range b.workloads(facts) {
			b.ready, b.unready, b.counted = b.ready+int(workload.Ready), b.unready+int(workload.Existing-workload.Ready), true
		}
	}
	if b.counted && b.ready == 0 {
		b.fault = message.NoEndpoints
	}
}

func (b backend) servicePort() *corev1.ServicePort {
	if b.service == nil {
		return nil
	}
	ports := b.service.Spec.Ports
	if i := slices.IndexFunc(ports, func(port corev1.ServicePort) bool { return port.Port == b.port }); i >= 0 {
		return &ports[i]
	}
	return nil
}

// podPort returns the number of the port on the pods, which a firewall has to allow, or 0 if it is not known.
func (b backend) podPort(facts *diagnose.Facts) int32 {
	port := b.servicePort()
	if port == nil {
		return 0
	}
	if port.TargetPort.StrVal == "" {
		return cmp.Or(port.TargetPort.IntVal, port.Port)
	}
	for _, workload := range b.workloads(facts) {
		for _, container := range workload.Pods.Containers {
			for _, declared := range container.Ports {
				if declared.Name == port.TargetPort.StrVal {
					return declared.Port
				}
			}
		}
	}
	return 0
}

func (b backend) selects(podLabels map[string]string) bool {
	return b.service != nil && len(b.service.Spec.Selector) > 0 &&
		labels.SelectorFromValidatedSet(b.service.Spec.Selector).Matches(labels.Set(podLabels))
}

// workloads returns those whose pods the Service selects.
func (b backend) workloads(facts *diagnose.Facts) []*state.Workload {
	type key state.Ref
	return diagnose.Memo(facts, key(b.ref), func() (selected []*state.Workload) {
		for _, kind := range []*state.Kind{state.Deployments, state.StatefulSets, state.DaemonSets} {
			selected = append(selected, facts.Cluster.WorkloadsOf(kind.Name).Where(func(workload *state.Workload) bool {
				return workload.Namespace == b.ref.Namespace && workload.Pods != nil && b.selects(workload.Pods.Labels)
			})...)
		}
		return selected
	})
}

// suspectPods returns the Service's pods that may be stuck, oldest first.
func (b backend) suspectPods(facts *diagnose.Facts) []*state.Pod {
	type key state.Ref
	return diagnose.Memo(facts, key(b.ref), func() []*state.Pod {
		return slices.DeleteFunc(slices.Clone(facts.Suspects()), func(pod *state.Pod) bool {
			return pod.Namespace != b.ref.Namespace || !b.selects(pod.Labels)
		})
	})
}

// downSince is when the last of the Service's pods stopped being ready. It is zero if nothing tells.
func (b backend) downSince(facts *diagnose.Facts) (since time.Time) {
	for _, pod := range b.suspectPods(facts) {
		if at := cmp.Or(state.PodCondition(pod.Suspect, corev1.PodReady).LastTransitionTime.Time, pod.Created); at.After(since) {
			since = at
		}
	}
	if b.fault == message.NoEndpoints {
		return cmp.Or(since, b.changed)
	}
	return time.Time{}
}

// podDiagnosis is what the other detectors say of a Service that has no ready pod.
type podDiagnosis struct {
	// stuck is the first finding that holds one of its pods or workloads, and blocked is that object.
	stuck   *diagnose.Finding
	blocked state.Ref
	// starting is set where a pod is on its way.
	starting bool
	// cycle is set where the search came back to the same Service, and searching while it is in progress.
	cycle     bool
	searching bool
}

// diagnosePods asks the other detectors. It does so only within the scope, since what they read is not fetched outside it.
func (b backend) diagnosePods(facts *diagnose.Facts) *podDiagnosis {
	type key state.Ref
	isNew := false
	found := diagnose.Memo(facts, key(b.ref), func() *podDiagnosis { isNew = true; return &podDiagnosis{searching: true} })
	if !isNew {
		found.cycle = found.cycle || found.searching
		return found
	}
	defer func() { found.searching = false }()
	if !facts.Scope.Covers(b.ref.Namespace) {
		return found
	}
	for _, object := range b.objectsToExplain(facts) {
		for _, finding := range facts.Explain(object) {
			if finding.State == diagnose.Waiting {
				found.starting = true
			} else if found.stuck == nil {
				found.stuck, found.blocked = &finding, object
			}
		}
	}
	return found
}

// objectsToExplain returns what may explain the lack of endpoints: a few pods, the controllers that lack pods, or else the Service itself.
func (b backend) objectsToExplain(facts *diagnose.Facts) (parts []state.Ref) {
	pods := b.suspectPods(facts)
	for _, pod := range pods[:min(len(pods), diagnose.FewFindings)] {
		parts = append(parts, pod.Ref())
	}
	for _, workload := range b.workloads(facts) {
		if !workload.LacksPods() {
			continue
		}
		for _, set := range rollout.ReplicaSetsOf(facts, workload.Ref) {
			if set.LacksPods() {
				parts = append(parts, set.Ref)
			}
		}
		parts = append(parts, workload.Ref)
	}
	if b.service != nil && len(parts)+len(b.workloads(facts)) == 0 {
		parts = append(parts, b.ref)
	}
	return parts
}
