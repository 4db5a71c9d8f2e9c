// Package loadbalancer finds the Services of type LoadBalancer, and the Ingresses, that get no address.
package loadbalancer

import (
	"cmp"
	"iter"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Pending is the cause that this package introduces.
const Pending diagnose.Cause = "load-balancer-pending"

// Details are the details of load-balancer-pending.
type Details struct {
	diagnose.BaseDetails
	Fault      message.LoadBalancerFault `json:"fault,omitempty"`
	Class      string                    `json:"class,omitempty"`
	Controller string                    `json:"controller,omitempty"`
}

// The faults that objects show, and no error does.
const (
	NoController message.LoadBalancerFault = "no-controller"
	NoClass      message.LoadBalancerFault = "no-class"
)

// Detector finds the Services and Ingresses that have no address.
type Detector struct {
	// ShowQuota gives the cloud's own command that shows a quota.
	ShowQuota func(*cloudlimit.QuotaDetails) text.Text
}

var kinds = diagnose.Kinds{
	Targets:  []diagnose.Target{{Kind: state.Ingresses, Word: "ingress", Aliases: []string{"ing"}}},
	Prefetch: []*state.Kind{state.Services, state.Ingresses},
	OnDemand: []*state.Kind{state.IngressClasses, state.Events, state.Nodes, state.Deployments, state.DaemonSets},
}

// Kinds implements [diagnose.Detector].
func (Detector) Kinds() diagnose.Kinds { return kinds }

// Causes implements [diagnose.Detector].
func (Detector) Causes() []diagnose.CauseInfo {
	return []diagnose.CauseInfo{{Cause: Pending, Title: "Pending load balancer", AtLeast: diagnose.Warning}}
}

// serviceAddress counts an external IP too, which is how a cluster without a controller exposes a Service.
func serviceAddress(service *corev1.Service) string {
	if addresses := service.Status.LoadBalancer.Ingress; len(addresses) > 0 {
		return cmp.Or(addresses[0].IP, addresses[0].Hostname)
	}
	return cmp.Or(service.Spec.ExternalIPs...)
}

func ingressAddress(ingress *networkingv1.Ingress) string {
	if addresses := ingress.Status.LoadBalancer.Ingress; len(addresses) > 0 {
		return cmp.Or(addresses[0].IP, addresses[0].Hostname)
	}
	return ""
}

// AddressOf returns the address of a Service's or an Ingress's load balancer, or "".
func AddressOf(cluster *state.Cluster, object state.Ref) string {
	if service := cluster.Services.Get(object.Namespace, object.Name); object.Is(state.Services) && service != nil {
		return serviceAddress(service)
	}
	if ingress := cluster.Ingresses.Get(object.Namespace, object.Name); object.Is(state.Ingresses) && ingress != nil {
		return ingressAddress(ingress)
	}
	return ""
}

func serviceIsPending(service *corev1.Service) bool {
	return service != nil && service.Spec.Type == corev1.ServiceTypeLoadBalancer && service.DeletionTimestamp == nil && serviceAddress(service) == ""
}

func ingressIsPending(ingress *networkingv1.Ingress) bool {
	return ingress != nil && ingress.DeletionTimestamp == nil && ingressAddress(ingress) == ""
}

// Detect yields the Services first, since an Ingress may wait for that of its controller.
func (Detector) Detect(facts *diagnose.Facts) iter.Seq[diagnose.Symptom] {
	return func(yield func(diagnose.Symptom) bool) {
		facts.HasIn(facts.Scope.Namespace, state.Services)
		facts.HasIn(facts.Scope.Namespace, state.Ingresses)
		var symptoms []diagnose.Symptom
		add := func(kind *state.Kind, object metav1.Object) {
			if ref := kind.RefTo(object); facts.Scope.Covers(ref.Namespace) {
				symptoms = append(symptoms, diagnose.Symptom{Object: ref, Workload: ref, Since: object.GetCreationTimestamp().Time})
			}
		}
		for _, service := range facts.Cluster.Services.Where(serviceIsPending) {
			add(state.Services, service)
		}
		for _, ingress := range facts.Cluster.Ingresses.Where(ingressIsPending) {
			add(state.Ingresses, ingress)
		}
		slices.Values(symptoms)(yield)
	}
}

// Explain returns why a Service or an Ingress has no address.
func (d Detector) Explain(facts *diagnose.Facts, object state.Ref) []diagnose.Finding {
	service, ingress := facts.Cluster.Services.Get(object.Namespace, object.Name), facts.Cluster.Ingresses.Get(object.Namespace, object.Name)
	switch {
	case object.Is(state.Services) && serviceIsPending(service):
		return facts.ExplainOnce(object, func() []diagnose.Finding { return d.explain(pendingService(facts, service)) })
	case object.Is(state.Ingresses) && ingressIsPending(ingress):
		return d.explain(pendingIngress(facts, ingress))
	}
	return nil
}

// Status calls an Ingress, or a Service of type LoadBalancer, healthy once it has an address. An Ingress also needs its backends.
func (Detector) Status(facts *diagnose.Facts, object state.Ref, _ *diagnose.Blocked) diagnose.Status {
	service, ingress := facts.Cluster.Services.Get(object.Namespace, object.Name), facts.Cluster.Ingresses.Get(object.Namespace, object.Name)
	switch {
	case object.Is(state.Services):
		if service == nil || service.Spec.Type != corev1.ServiceTypeLoadBalancer || service.DeletionTimestamp != nil {
			return diagnose.Status{}
		}
	case !object.Is(state.Ingresses):
		return diagnose.Status{}
	case !facts.HasIn(object.Namespace, state.Ingresses) && ingress == nil:
		return diagnose.Status{Health: diagnose.HealthUnknown}
	case ingress == nil || ingress.DeletionTimestamp != nil:
		return diagnose.Status{Health: diagnose.Gone, Summary: "is being deleted"}
	case ingressIsPending(ingress):
		return diagnose.Status{Health: diagnose.Unhealthy, Summary: "has no address. Some controllers serve an Ingress without publishing one"}
	default:
		if broken := brokenBackend(facts, ingress); broken != "" {
			return diagnose.Status{Health: diagnose.Unhealthy, Summary: "has an address, but " + broken}
		}
	}
	if address := AddressOf(facts.Cluster, object); address != "" {
		return diagnose.Status{Health: diagnose.Healthy, Summary: text.Sprintf("is healthy: its address is %s", text.Of(object.Namespace, address))}
	}
	return diagnose.Status{Health: diagnose.Unhealthy, Summary: "has no address yet"}
}
