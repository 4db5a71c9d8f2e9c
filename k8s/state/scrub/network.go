package scrub

import (
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/k8s/state/wellknown"
)

// Service keeps what decides which pods it reaches, who makes its load balancer, and the status.
func Service(service *corev1.Service) *corev1.Service {
	spec := &service.Spec
	return &corev1.Service{
		ObjectMeta: loadBalancerMeta(&service.ObjectMeta),
		Spec: corev1.ServiceSpec{
			Type: spec.Type, Selector: Labels(spec.Selector), Ports: spec.Ports, ClusterIP: spec.ClusterIP,
			ExternalName: spec.ExternalName, ExternalIPs: spec.ExternalIPs, PublishNotReadyAddresses: spec.PublishNotReadyAddresses,
			LoadBalancerClass: spec.LoadBalancerClass, LoadBalancerIP: spec.LoadBalancerIP,
		},
		Status: corev1.ServiceStatus{LoadBalancer: service.Status.LoadBalancer, Conditions: Conditions(service.Status.Conditions)},
	}
}

// EndpointSlice keeps its Service's name, the ports, and each endpoint's pod and conditions. Addresses are dropped.
func EndpointSlice(slice *discoveryv1.EndpointSlice) *discoveryv1.EndpointSlice {
	meta := MetaWithoutLabels(&slice.ObjectMeta)
	meta.Labels = only(slice.Labels, func(key string) bool { return key == discoveryv1.LabelServiceName })
	meta.Annotations = only(slice.Annotations, func(key string) bool { return key == corev1.EndpointsLastChangeTriggerTime })
	return &discoveryv1.EndpointSlice{
		ObjectMeta: meta, AddressType: slice.AddressType, Ports: slice.Ports,
		Endpoints: each(slice.Endpoints, func(endpoint *discoveryv1.Endpoint) discoveryv1.Endpoint {
			scrubbed := discoveryv1.Endpoint{Conditions: endpoint.Conditions}
			if target := endpoint.TargetRef; target != nil {
				scrubbed.TargetRef = &corev1.ObjectReference{Kind: target.Kind, Name: target.Name}
			}
			return scrubbed
		}),
	}
}

// Ingress keeps the class, the backends and the status. Hosts and paths are dropped.
func Ingress(ingress *networkingv1.Ingress) *networkingv1.Ingress {
	spec := networkingv1.IngressSpec{IngressClassName: ingress.Spec.IngressClassName, DefaultBackend: ingress.Spec.DefaultBackend}
	for _, rule := range ingress.Spec.Rules {
		if rule.HTTP == nil {
			continue
		}
		var scrubbed networkingv1.IngressRule
		scrubbed.HTTP = &networkingv1.HTTPIngressRuleValue{
			Paths: each(rule.HTTP.Paths, func(path *networkingv1.HTTPIngressPath) networkingv1.HTTPIngressPath {
				return networkingv1.HTTPIngressPath{PathType: path.PathType, Backend: path.Backend}
			}),
		}
		spec.Rules = append(spec.Rules, scrubbed)
	}
	return &networkingv1.Ingress{ObjectMeta: loadBalancerMeta(&ingress.ObjectMeta), Spec: spec, Status: ingress.Status}
}

// IngressClass keeps the controller's name, and whether the class is the default.
func IngressClass(class *networkingv1.IngressClass) *networkingv1.IngressClass {
	return &networkingv1.IngressClass{
		ObjectMeta: loadBalancerMeta(&class.ObjectMeta), Spec: networkingv1.IngressClassSpec{Controller: class.Spec.Controller},
	}
}

// loadBalancerMeta keeps the finalizers too, since they show which controller has taken the object on.
func loadBalancerMeta(meta *metav1.ObjectMeta) metav1.ObjectMeta {
	scrubbed := FixableMeta(meta)
	scrubbed.Finalizers = meta.Finalizers
	for _, key := range wellknown.LoadBalancerAnnotations {
		if value, set := meta.Annotations[key]; set {
			metav1.SetMetaDataAnnotation(&scrubbed, key, Text(value))
		}
	}
	return scrubbed
}
