package service

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/diagnose/typo"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// auxiliaryPortWords are in the names of ports that are not for a Service's traffic.
var auxiliaryPortWords = []string{"metric", "prom", "health", "probe", "admin", "debug", "pprof", "jmx", "management", "monitor"}

// target is where one of a Service's ports sends its traffic.
type target struct {
	port     intstr.IntOrString
	protocol corev1.Protocol
}

// targetOf fills in the API server's defaults, which a saved manifest may lack.
func targetOf(port corev1.ServicePort) target {
	if port.TargetPort.StrVal == "" && port.TargetPort.IntVal == 0 {
		port.TargetPort = intstr.FromInt32(port.Port)
	}
	return target{port.TargetPort, cmp.Or(port.Protocol, corev1.ProtocolTCP)}
}

func (t target) isNamed() bool { return t.port.Type == intstr.String }

// names reports whether the target has the declared port's name or number, whatever its protocol.
func (t target) names(declared state.ContainerPort) bool {
	if t.isNamed() {
		return declared.Name == t.port.StrVal
	}
	return declared.Port == t.port.IntVal
}

func (t target) hits(declared state.ContainerPort) bool {
	return t.names(declared) && declared.Protocol == t.protocol
}

// reaches also counts a port that is only probed, since that shows that the container listens there.
func (t target) reaches(workload *state.Workload) bool {
	return slices.ContainsFunc(workload.Pods.Containers, func(container state.ContainerOutline) bool {
		probed := !t.isNamed() && t.protocol == corev1.ProtocolTCP && slices.Contains(container.ProbedPorts, t.port.IntVal)
		return probed || slices.ContainsFunc(container.Ports, t.hits)
	})
}

func declaredPorts(workload *state.Workload) (ports []state.ContainerPort) {
	for _, container := range workload.Pods.Containers {
		ports = append(ports, container.Ports...)
	}
	return ports
}

// portsMissed explains the first of a Service's ports that reaches none of the workloads that it selects.
//
// A name that the pods lack is certain to miss. A number is not, since a container may listen on a port that it does not declare.
// So a number counts only if none of the Service's ports reaches the pods, and they declare one that no Service uses;
// or if a port that no Service uses has the same name, or the same number under another protocol.
func portsMissed(facts *diagnose.Facts, service *corev1.Service, selected []*state.Workload) []diagnose.Finding {
	workloads := withReplicas(selected)
	// A headless Service's clients connect to the pods themselves.
	if len(workloads) == 0 || service.Spec.ClusterIP == corev1.ClusterIPNone {
		return nil
	}
	reaches := func(port corev1.ServicePort) bool { return slices.ContainsFunc(workloads, targetOf(port).reaches) }
	for i, port := range service.Spec.Ports {
		if reaches(port) {
			continue
		}
		missed := missedPort{service: service, index: i, target: targetOf(port), workload: workloads[0]}
		unused := unusedPorts(facts, missed.workload)
		if at := slices.IndexFunc(unused, missed.isIntended); at >= 0 && !missed.isNamed() {
			missed.intended = unused[at].Port
		}
		missed.unused = slices.DeleteFunc(unused, func(declared state.ContainerPort) bool { return isAuxiliaryPort(declared.Name) })
		byNumber := missed.intended != 0 || !slices.ContainsFunc(service.Spec.Ports, reaches) && missed.hasEvidentPort(workloads)
		if missed.isNamed() && missed.endpointsLackIt(facts) || !missed.isNamed() && byNumber {
			return []diagnose.Finding{missed.finding(facts)}
		}
	}
	return nil
}

// unusedPorts returns the ports that the workload declares, and that no Service sends traffic to.
func unusedPorts(facts *diagnose.Facts, workload *state.Workload) []state.ContainerPort {
	services := servicesOf(facts, workload)
	return slices.DeleteFunc(declaredPorts(workload), func(declared state.ContainerPort) bool {
		uses := func(service *corev1.Service) bool {
			return service.Spec.ClusterIP != corev1.ClusterIPNone &&
				slices.ContainsFunc(service.Spec.Ports, func(port corev1.ServicePort) bool { return targetOf(port).hits(declared) })
		}
		return slices.ContainsFunc(services, uses)
	})
}

func isAuxiliaryPort(name string) bool {
	return slices.ContainsFunc(auxiliaryPortWords, func(word string) bool { return strings.Contains(name, word) })
}

// lackedPort returns the first of the Service's named target ports that none of its endpoints has, or nil.
func lackedPort(service *corev1.Service, backends state.Backends) *corev1.ServicePort {
	for i, port := range service.Spec.Ports {
		if targetOf(port).isNamed() && !hasPort(backends, port) && service.Spec.ClusterIP != corev1.ClusterIPNone {
			return &service.Spec.Ports[i]
		}
	}
	return nil
}

// portLackedByPods is portsMissed for pods whose template is not known. Only the endpoints show that they lack a port.
func portLackedByPods(facts *diagnose.Facts, service *corev1.Service, backends state.Backends) []diagnose.Finding {
	port := lackedPort(service, backends)
	if port == nil || len(backends.Ready) == 0 {
		return nil
	}
	pod := facts.Cluster.Pods.Get(service.Namespace, backends.Ready[0].Pod)
	if pod == nil {
		return nil
	}
	ref, workload, name := state.Services.RefTo(service), facts.WorkloadOf(pod), port.TargetPort.StrVal
	return []diagnose.Finding{{
		Cause: Unbacked, Subject: ref, Details: &Details{Fault: WrongPort, Workload: workload, Port: port.Port, TargetPort: name},
		Summary: text.Sprintf("%s has no endpoint for port %d: %s has no %s port named %s.", ref, port.Port, workload, targetOf(*port).protocol, name),
		Advice:  []diagnose.Advice{{Text: "Set targetPort to the port that the container listens on:", Command: facts.KubectlOn("edit", ref)}},
	}}
}

func hasPort(backends state.Backends, port corev1.ServicePort) bool {
	return slices.ContainsFunc(backends.Ports, func(held state.EndpointPort) bool { return held.Name == port.Name })
}

// missedPort is one of a Service's ports that the workload's template does not have.
type missedPort struct {
	target
	service  *corev1.Service
	index    int
	workload *state.Workload
	// unused are the ports for traffic that no Service uses, and intended is the number of the one that is evidently meant, or 0.
	unused   []state.ContainerPort
	intended int32
}

// isIntended reports whether the declared port has the name of the Service's, or its number under another protocol.
// A declared TCP proves nothing, since that is the default.
func (m missedPort) isIntended(declared state.ContainerPort) bool {
	if m.names(declared) {
		return declared.Protocol != corev1.ProtocolTCP
	}
	return declared.Name != "" && declared.Name == m.service.Spec.Ports[m.index].Name && declared.Protocol == m.protocol
}

// endpointsLackIt checks with the running pods, to which a webhook may have added a container that has the port.
func (m missedPort) endpointsLackIt(facts *diagnose.Facts) bool {
	backends, known := facts.BackendsOf(state.Services.RefTo(m.service))
	return !known || !hasPort(backends, m.service.Spec.Ports[m.index]) && (backends.Count() > 0 || m.workload.Ready > 0)
}

// hasEvidentPort reports whether the main container of each workload declares its ports, and one of them waits for a Service.
// A port for metrics is often left undeclared, or served by a container that a webhook adds.
func (m missedPort) hasEvidentPort(workloads []*state.Workload) bool {
	declaresNone := func(workload *state.Workload) bool {
		return len(workload.Pods.Containers) == 0 || len(workload.Pods.Containers[0].Ports) == 0
	}
	forMetrics := isAuxiliaryPort(m.service.Spec.Ports[m.index].Name) || strings.HasSuffix(m.service.Name, "metrics")
	return len(m.unused) > 0 && !forMetrics && !slices.ContainsFunc(workloads, declaresNone)
}

func (m missedPort) finding(facts *diagnose.Facts) diagnose.Finding {
	ref, port, declared := state.Services.RefTo(m.service), m.service.Spec.Ports[m.index].Port, declaredPorts(m.workload)
	details := &Details{Fault: WrongPort, Workload: m.workload.Ref, Port: port, TargetPort: m.port.String()}
	for _, each := range declared {
		details.DeclaredPorts = append(details.DeclaredPorts, describePort(each))
	}
	finding := diagnose.Finding{Cause: Unbacked, Subject: ref, Details: details}
	patch := func(patch string) text.Text { return facts.KubectlOn("patch", ref, "--type", "json", "-p", patch) }
	path := "/spec/ports/" + strconv.Itoa(m.index)

	if at := slices.IndexFunc(declared, m.names); at >= 0 {
		actual := declared[at].Protocol
		details.Fault = WrongProtocol
		finding.Summary = text.Sprintf("%s sends port %d over %s, and %s declares port %s only for %s.",
			ref, port, m.protocol, m.workload.Ref, details.TargetPort, actual)
		finding.Advice = []diagnose.Advice{
			{
				Text:    text.Sprintf("If the container listens on %s, have the Service use that:", actual),
				Command: patch(jsonPatch(path+"/protocol", string(actual))),
			},
			facts.EditAdvice(m.workload.Ref, text.Sprintf("If it listens on %s, set that protocol on its port, which replaces the pods", m.protocol)),
		}
		return finding
	}

	has := text.Text("declares no port")
	if len(declared) > 0 {
		has = text.Sprintf("declares only %s", text.List(details.DeclaredPorts))
	}
	if m.isNamed() {
		finding.Summary = text.Sprintf("%s has no endpoint for port %d: it targets a port named %s, and %s %s.",
			ref, port, details.TargetPort, m.workload.Ref, has)
	} else {
		finding.Summary = text.Sprintf("%s sends port %d to target port %s, and %s %s.", ref, port, details.TargetPort, m.workload.Ref, has)
	}
	if meant := m.intendedPort(); meant != 0 {
		finding.Advice = []diagnose.Advice{{
			Text: text.Sprintf("If port %d is the one that it is for, send the traffic there:", meant), Command: patch(jsonPatch(path+"/targetPort", meant)),
			Patch: facts.PatchOf(state.Services, m.service,
				manifest.Edit{Path: m.path().Field("targetPort"), Before: manifest.IntOrString(&m.port), After: manifest.Number(meant)}),
		}}
	} else {
		finding.Advice = []diagnose.Advice{{Text: "Set targetPort to the port that the container listens on:", Command: facts.KubectlOn("edit", ref)}}
	}
	if !m.isNamed() {
		finding.Advice = append(finding.Advice, facts.EditAdvice(m.workload.Ref,
			text.Sprintf("If the container does listen on %s, traffic is flowing. Declare that port with the next release", details.TargetPort)))
	}
	return finding
}

// path locates the port in the Service's manifest. Only a Service's single port may have no name.
func (m missedPort) path() manifest.Path {
	ports, port := manifest.Field("spec.ports"), m.service.Spec.Ports[m.index]
	if port.Name == "" {
		return ports.Item("port", strconv.Itoa(int(port.Port)))
	}
	return ports.Item("name", port.Name)
}

// intendedPort returns m.intended, the unused port whose name is nearly the target's, or the only one, or 0.
func (m missedPort) intendedPort() int32 {
	if m.intended != 0 {
		return m.intended
	}
	candidates := slices.DeleteFunc(slices.Clone(m.unused), func(port state.ContainerPort) bool { return port.Protocol != m.protocol })
	for _, port := range candidates {
		if m.isNamed() && port.Name != "" && typo.Nearest(m.port.StrVal, []string{port.Name}) != "" {
			return port.Port
		}
	}
	if len(candidates) == 1 && !isAuxiliaryPort(m.port.StrVal) {
		return candidates[0].Port
	}
	return 0
}

// describePort gives "8080", or "53/UDP (dns)".
func describePort(port state.ContainerPort) string {
	described := strconv.Itoa(int(port.Port))
	if port.Protocol != corev1.ProtocolTCP {
		described += "/" + string(port.Protocol)
	}
	if port.Name != "" {
		return fmt.Sprintf("%s (%s)", described, port.Name)
	}
	return described
}
