package loadbalancer

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/wellknown"
)

// cloudProviders are the starts of the provider ids of clouds whose own controller makes load balancers.
var cloudProviders = []string{"gce", "aws", "azure", "digitalocean", "hcloud", "linode", "openstack", "oci", "ibm", "scaleway"}

func pendingService(facts *diagnose.Facts, service *corev1.Service) pending {
	p := pending{facts: facts, ref: state.Services.RefTo(service), meta: &service.ObjectMeta, service: service}
	p.class, p.events = ptr.Deref(service.Spec.LoadBalancerClass, ""), facts.EventsOf(p.ref, service.UID)
	known, isKnown := controllers[p.class]
	// These two values tell the cloud's own controller to leave the Service to aws-load-balancer-controller.
	awsType := service.Annotations[wellknown.AWSLoadBalancerType]
	switch {
	case isKnown:
		p.controller = known
	case p.class != "":
		p.controller = controller{name: "the controller of class " + p.class}
	case awsType == "external" || awsType == "nlb-ip":
		p.controller = awsController
	default:
		if p.controller = metalLB; len(p.controllerWorkloads()) == 0 && p.events.Latest("AllocationFailed") == nil {
			p.controller = cloudController
		}
	}
	return p
}

// serviceIgnored explains a Service that has waited too long, with no error.
func (p pending) serviceIgnored() []diagnose.Finding {
	switch {
	case p.controller == awsController && !slices.Contains(p.meta.Finalizers, "service.k8s.aws/resources"):
		// The cloud's own controller reports on such a Service before it leaves it alone.
		return p.controllerAbsent()
	case p.seenByController() || p.controller == metalLB:
		return p.unexplained()
	case p.controller != cloudController:
		return p.controllerAbsent()
	case slices.Contains(cloudProviders, providerOfNodes(p.facts)) || p.othersHaveAddress():
		return p.unexplained()
	}
	findings := p.finding(NoController, "no controller has taken it on, and Kubernetes itself makes no load balancers",
		diagnose.Advice{
			Text:    "Install one: the cloud's controller manager or, without a cloud, a program such as MetalLB. Until then, the node ports work:",
			Command: p.facts.KubectlOn("get", p.ref),
		},
		diagnose.Advice{
			Text:    "Or, if the node ports are all that it needs, stop asking for a load balancer:",
			Command: p.facts.KubectlOn("patch", p.ref, "-p", `{"spec":{"type":"NodePort"}}`),
		})
	findings[0].Subject, findings[0].Details = p.facts.ClusterRef(), &Details{Fault: NoController}
	return findings
}

// othersHaveAddress reports whether a controller has given an address to another Service that has no class.
func (p pending) othersHaveAddress() bool {
	type key struct{}
	return diagnose.Memo(p.facts, key{}, func() bool {
		return len(p.facts.Cluster.Services.Where(func(service *corev1.Service) bool {
			return service.Spec.LoadBalancerClass == nil && len(service.Status.LoadBalancer.Ingress) > 0
		})) > 0
	})
}
