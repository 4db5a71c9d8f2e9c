package loadbalancer

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/service"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// controller is the program that is to give an address.
type controller struct {
	// name is for a sentence.
	name string
	// app is the value of a name label on its pods. It is "" for a controller that the cloud runs, or that is not known.
	app string
	// proxies is set for one that carries the traffic itself, and publishes the address of its own Service.
	proxies bool
}

var (
	awsController   = controller{name: "aws-load-balancer-controller", app: "aws-load-balancer-controller"}
	autoMode        = controller{name: "EKS Auto Mode"}
	gkeIngress      = controller{name: "GKE's Ingress controller"}
	cloudController = controller{name: "the cloud's controller"}
	metalLB         = controller{name: "MetalLB", app: "metallb"}
	nginx           = proxy("ingress-nginx")
)

func proxy(app string) controller { return controller{name: app, app: app, proxies: true} }

// controllers are keyed by an IngressClass's controller or a Service's loadBalancerClass.
var controllers = map[string]controller{
	"ingress.k8s.aws/alb": awsController, "service.k8s.aws/nlb": awsController,
	"eks.amazonaws.com/alb": autoMode, "eks.amazonaws.com/nlb": autoMode,
	"k8s.io/ingress-nginx": nginx, "nginx.org/ingress-controller": proxy("nginx-ingress"),
	"traefik.io/ingress-controller": proxy("traefik"), "haproxy-ingress.github.io/controller": proxy("haproxy-ingress"),
}

func hasAppLabel(podLabels map[string]string, app string) bool {
	return app != "" && (podLabels["app.kubernetes.io/name"] == app || podLabels["app"] == app)
}

// auxiliaryComponents are parts of a controller's chart that give no address.
var auxiliaryComponents = []string{"default-backend", "speaker"}

// controllerWorkloads returns the workloads that run the controller. Outside the scope's namespace there may be more.
func (p pending) controllerWorkloads() []*state.Workload {
	if p.controller.app == "" {
		return nil
	}
	p.facts.Has(state.Deployments, state.DaemonSets)
	type key string
	return diagnose.Memo(p.facts, key(p.controller.app), func() []*state.Workload {
		runsIt := func(workload *state.Workload) bool {
			return workload.Pods != nil && (hasAppLabel(workload.Pods.Labels, p.controller.app) || workload.Name == p.controller.app) &&
				!slices.Contains(auxiliaryComponents, workload.Pods.Labels["app.kubernetes.io/component"]) &&
				!slices.Contains(auxiliaryComponents, workload.Pods.Labels["component"])
		}
		return slices.Concat(p.facts.Cluster.Deployments.Where(runsIt), p.facts.Cluster.DaemonSets.Where(runsIt))
	})
}

// controllerDown follows an object to a controller that has no ready pod, or no address of its own. It returns nil for any other.
func (p pending) controllerDown() []diagnose.Finding {
	workloads := p.controllerWorkloads()
	if len(workloads) > 0 && !slices.ContainsFunc(workloads, func(workload *state.Workload) bool { return workload.Ready > 0 }) {
		return p.behindWorkload(workloads[0])
	}
	if !p.controller.proxies {
		return nil
	}
	type key string
	own := diagnose.Memo(p.facts, key(p.controller.app), func() []*corev1.Service {
		return p.facts.Cluster.Services.Where(func(service *corev1.Service) bool {
			return service.Spec.Type == corev1.ServiceTypeLoadBalancer && hasAppLabel(service.Spec.Selector, p.controller.app)
		})
	})
	if len(own) == 0 || slices.ContainsFunc(own, func(service *corev1.Service) bool { return !serviceIsPending(service) }) {
		return nil
	}
	if findings := diagnose.Behind(p.step(), p.facts.Explain(state.Services.RefTo(own[0]))); findings != nil {
		return findings
	}
	return p.waiting("the load balancer of its controller is being made")
}

func (p pending) behindWorkload(workload *state.Workload) []diagnose.Finding {
	if workload.Desired > 0 {
		// Pods that are still starting have no finding.
		return diagnose.Behind(p.step(), service.ExplainNoReadyPod(p.facts, workload))
	}
	advice := diagnose.Advice{Text: "Unless it was stopped on purpose, start it:", Command: p.facts.KubectlOn("scale", workload.Ref, "--replicas=1")}
	if workload.Is(state.DaemonSets) {
		advice = diagnose.Advice{Text: "See why it matches no node:", Command: p.facts.KubectlOn("describe", workload.Ref)}
	}
	findings := p.finding(NoController, "its controller, "+workload.Text()+", runs no pods", advice)
	findings[0].Subject = workload.Ref
	return findings
}

// controllerAbsent is for an object that asks for a controller, and that no controller has touched.
func (p pending) controllerAbsent() []diagnose.Finding {
	search := p.facts.Kubectl("get", "deployments,daemonsets", "-A") + " | " + diagnose.ShellCommand("grep", "-E", "NAME|ingress|load-balancer|metallb|traefik")
	advice := diagnose.Advice{Text: "Install that controller, or check that it watches this class and namespace. Look for it:", Command: search}
	switch workloads := p.controllerWorkloads(); {
	case p.controller == autoMode:
		advice = p.describe("Turn on load balancing in the cluster's Auto Mode settings, or use the class of a controller that is installed:")
	case len(workloads) > 0:
		advice = diagnose.Advice{
			Text:    "It runs, so check that it watches this class and namespace. Read its logs:",
			Command: p.facts.KubectlOn("logs", workloads[0].Ref, "--tail=100"),
		}
	}
	return p.asControllerFinding("", p.finding(NoController, text.Sprintf("it is for %s, which has not taken it on", p.controller.name), advice))
}

// providerOfNodes returns the start of the nodes' provider ids, such as "gce" or "aws", or "" if they have none.
func providerOfNodes(facts *diagnose.Facts) string {
	facts.Has(state.Nodes)
	type key struct{}
	return diagnose.Memo(facts, key{}, func() string {
		for _, node := range facts.Cluster.Nodes.Sorted() {
			if provider, _, found := strings.Cut(node.Spec.ProviderID, "://"); found {
				return provider
			}
		}
		return ""
	})
}

// serviceLBDown follows a Service to the DaemonSet that k3s makes for it. Its address is that of a node where such a pod is ready.
func (p pending) serviceLBDown() []diagnose.Finding {
	if p.service == nil {
		return nil
	}
	p.facts.Has(state.DaemonSets)
	type key struct{}
	serves := func(set *state.Workload) state.Ref {
		if set.Pods == nil {
			return state.Ref{}
		}
		return state.Services.Ref(set.Pods.Labels["svccontroller.k3s.cattle.io/svcnamespace"], set.Pods.Labels["svccontroller.k3s.cattle.io/svcname"])
	}
	sets := diagnose.Lookup(p.facts, key{}, p.facts.Cluster.DaemonSets, serves, p.ref)
	if len(sets) == 0 || sets[0].Ready > 0 {
		return nil
	}
	return p.behindWorkload(sets[0])
}
