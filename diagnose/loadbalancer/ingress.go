package loadbalancer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/gke"
	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/typo"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/wellknown"
)

// gkeClasses are the values of the class annotation that GKE serves. It has no IngressClass for them.
var gkeClasses = []string{"gce", "gce-internal", "gce-regional-external"}

func classOf(ingress *networkingv1.Ingress) string {
	return cmp.Or(ingress.Annotations[wellknown.IngressClassAnnotation], ptr.Deref(ingress.Spec.IngressClassName, ""))
}

func pendingIngress(facts *diagnose.Facts, ingress *networkingv1.Ingress) pending {
	p := pending{facts: facts, ref: state.Ingresses.RefTo(ingress), meta: &ingress.ObjectMeta, ingress: ingress, class: classOf(ingress)}
	p.events = facts.EventsOf(p.ref, ingress.UID)
	facts.Has(state.IngressClasses)
	switch class := facts.Cluster.IngressClasses.Named(p.class); {
	case slices.Contains(gkeClasses, p.class) || p.class == "" && onGKE(facts):
		p.controller = gkeIngress
	case class != nil:
		p.controller = cmp.Or(controllers[class.Spec.Controller], controller{name: class.Spec.Controller})
	// The annotation needs no IngressClass, so these go by the controllers' default names.
	case p.class == "alb":
		p.controller = awsController
	case p.class == "nginx":
		p.controller = nginx
	case p.class != "":
		p.controller = controller{name: "the controller of class " + p.class}
	default:
		p.controller = controller{name: "the Ingress controller"}
	}
	return p
}

func onGKE(facts *diagnose.Facts) bool {
	facts.Has(state.Nodes)
	type key struct{}
	return gke.Project(facts) != "" || diagnose.Memo(facts, key{}, func() bool {
		return len(facts.Cluster.Nodes.Where(func(node *corev1.Node) bool { return gke.PoolOf(node) != "" })) > 0
	})
}

// classHasAddress reports whether another Ingress of the same class has an address.
func (p pending) classHasAddress() bool {
	type key struct{}
	same := diagnose.Lookup(p.facts, key{}, p.facts.Cluster.Ingresses, func(ingress *networkingv1.Ingress) servedClass {
		return servedClass{classOf(ingress), ingressAddress(ingress) != ""}
	}, servedClass{p.class, true})
	return len(same) > 0
}

type servedClass struct {
	name   string
	served bool
}

// WouldLackClass explains an Ingress that has yet to be applied, and names a class that leads to no controller.
func WouldLackClass(facts *diagnose.Facts, ingress *networkingv1.Ingress) []diagnose.Finding {
	if classOf(ingress) == "" {
		return nil
	}
	p := pendingIngress(facts, ingress)
	p.planned = true
	return p.classFault()
}

// classFault explains an Ingress whose class leads to no controller. It returns nil for any other.
func (p pending) classFault() []diagnose.Finding {
	if p.ingress == nil || p.seenByController() {
		return nil
	}
	annotated := p.meta.Annotations[wellknown.IngressClassAnnotation] != ""
	if slices.Contains(gkeClasses, p.class) && !annotated {
		return p.finding(NoClass, "GKE reads the class from an annotation, and ignores ingressClassName", diagnose.Advice{
			Text:    "Add the annotation. GKE then makes a load balancer, which is billed:",
			Command: p.facts.KubectlOn("annotate", p.ref, wellknown.IngressClassAnnotation+"="+p.class),
			Patch: p.facts.PatchOf(state.Ingresses, p.ingress,
				manifest.SetText(manifest.Field("metadata.annotations").Key(wellknown.IngressClassAnnotation), "", p.class)),
		})
	}
	classes := p.facts.Cluster.IngressClasses
	// Files that hold no IngressClass at all were saved without them.
	if annotated || p.controller == gkeIngress || classes.Named(p.class) != nil || p.classHasAddress() || !p.facts.Has(state.IngressClasses) {
		return nil
	}
	names := classes.NamesIn("")
	if len(names) == 0 {
		findings := p.finding(NoController, "the cluster has no IngressClass, so no Ingress controller seems to be installed", diagnose.Advice{
			Text: "Install a controller, and then name its class in ingressClassName. See that it is there:", Command: p.facts.Kubectl("get", "ingressclass"),
		})
		findings[0].Subject, findings[0].Key = p.facts.ClusterRef(), "ingress"
		return findings
	}
	why, meant := text.Sprintf("its IngressClass, %s, does not exist", p.class), typo.Nearest(p.class, names)
	if p.class == "" {
		why = "it names no IngressClass, and no controller has taken it on"
	}
	if meant == "" && len(names) == 1 {
		meant = names[0]
	}
	if meant == "" {
		return p.finding(NoClass, why, p.edit(text.Sprintf("Set ingressClassName to one of %s. The class decides who can reach it:", text.List(names))))
	}
	advice := diagnose.Advice{
		Text:    text.Sprintf("If it should be reachable through class %s, name that:", meant),
		Command: p.facts.KubectlOn("patch", p.ref, "-p", fmt.Sprintf(`{"spec":{"ingressClassName":%q}}`, meant)),
	}
	// The class decides who can reach it, so the only class is not enough to go by.
	if typo.Certain(p.class, names) == meant {
		advice.Patch = p.facts.PatchOf(state.Ingresses, p.ingress, manifest.SetText(manifest.Field("spec.ingressClassName"), p.class, meant))
	}
	return p.finding(NoClass, why, advice)
}

// ingressIgnored explains an Ingress that has waited too long, with no error.
func (p pending) ingressIgnored() []diagnose.Finding {
	running := slices.ContainsFunc(p.controllerWorkloads(), func(workload *state.Workload) bool { return workload.Ready > 0 })
	cloudRun := p.controller == gkeIngress || p.controller == awsController || p.controller == autoMode
	switch broken := brokenBackend(p.facts, p.ingress); {
	case p.controller == gkeIngress && broken != "":
		return p.finding(message.BadBackend, broken, p.backendAdvice())
	case !cloudRun && (running || p.seenByController()) && !p.classHasAddress():
		// A proxy need not publish an address, and serves the Ingress all the same.
		return nil
	case p.seenByController():
		return p.unexplained()
	case p.controller == gkeIngress && !p.classHasAddress():
		return p.asControllerFinding("", p.finding(NoController, "GKE's Ingress controller has not taken it on", diagnose.Advice{
			Text:    "That controller runs only with the HttpLoadBalancing add-on. See whether it is disabled:",
			Command: diagnose.ShellCommand("gcloud", "container", "clusters", "list", "--format", "table(name,addonsConfig.httpLoadBalancing)"),
		}))
	case p.classHasAddress():
		return p.unexplained()
	case p.class == "":
		return p.finding(NoClass, "it names no IngressClass, and no controller has taken it on",
			diagnose.Advice{Text: "Set ingressClassName to a class that is installed. See them:", Command: p.facts.Kubectl("get", "ingressclass")})
	}
	return p.controllerAbsent()
}

// backendsOf returns the Services that an Ingress sends to, without the names that stand for an action of AWS's controller.
func backendsOf(ingress *networkingv1.Ingress) (backends []networkingv1.IngressServiceBackend) {
	add := func(backend *networkingv1.IngressBackend) {
		if backend != nil && backend.Service != nil && backend.Service.Port.Name != "use-annotation" {
			backends = append(backends, *backend.Service)
		}
	}
	add(ingress.Spec.DefaultBackend)
	for _, rule := range ingress.Spec.Rules {
		for _, path := range ptr.Deref(rule.HTTP, networkingv1.HTTPIngressRuleValue{}).Paths {
			add(&path.Backend)
		}
	}
	return diagnose.Distinct(backends)
}

// brokenBackend says in a clause which Service or port of an Ingress does not exist, or returns "".
func brokenBackend(facts *diagnose.Facts, ingress *networkingv1.Ingress) text.Text {
	whole := facts.HasAll(state.Services)
	for _, backend := range backendsOf(ingress) {
		ref, service := state.Services.Ref(ingress.Namespace, backend.Name), facts.Cluster.Services.Get(ingress.Namespace, backend.Name)
		matches := func(port corev1.ServicePort) bool {
			return port.Port == backend.Port.Number || backend.Port.Name != "" && port.Name == backend.Port.Name
		}
		switch {
		case service == nil && whole:
			return text.Sprintf("its backend, %s, does not exist", ref)
		case service != nil && service.Spec.Type != corev1.ServiceTypeExternalName && !slices.ContainsFunc(service.Spec.Ports, matches):
			var ports []string
			for _, port := range service.Spec.Ports {
				ports = append(ports, strconv.Itoa(int(port.Port)))
			}
			return text.Sprintf("it sends to port %s of %s, which has only %s",
				cmp.Or(backend.Port.Name, strconv.Itoa(int(backend.Port.Number))), ref, cmp.Or(text.List(ports), "a name"))
		}
	}
	return ""
}

func (p pending) backendAdvice() diagnose.Advice {
	return p.edit("Create the Service, or name a Service and a port that exist:")
}

// withoutNodePort returns the first of the Ingress's Services that is of type ClusterIP, or nil.
func (p pending) withoutNodePort() *corev1.Service {
	for _, backend := range backendsOf(p.ingress) {
		service := p.facts.Cluster.Services.Get(p.ref.Namespace, backend.Name)
		if service != nil && cmp.Or(service.Spec.Type, corev1.ServiceTypeClusterIP) == corev1.ServiceTypeClusterIP {
			return service
		}
	}
	return nil
}
