package readiness

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/diagnose/typo"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/podspec"
)

// The faults that one edit can correct.
const (
	undeclaredPort = "undeclared-port"
	httpToTLS      = "http-to-tls"
	tlsToHTTP      = "tls-to-http"
)

// Advice says how to change the probe for a fault that has a Change. It gives the exact edit where there is only one.
func (p Probe) Advice(facts *diagnose.Facts, workload state.Ref, fault Fault) diagnose.Advice {
	var edits []manifest.Edit
	words := fault.Change
	switch meant := p.intendedPort(); {
	case fault.Name == undeclaredPort && meant != nil:
		words = text.Sprintf("If the program listens on port %s, point the %s probe there", meant.String(), p.Kind)
		edits = p.edits(facts, workload, func(path manifest.Path, probe *corev1.Probe) manifest.Edit {
			handler, port := handlerOf(probe)
			return manifest.Edit{Path: path.Field(handler + ".port"), Before: manifest.IntOrString(&port), After: manifest.IntOrString(meant)}
		})
	case fault.Certain && (fault.Name == httpToTLS || fault.Name == tlsToHTTP):
		from, to := corev1.URISchemeHTTP, corev1.URISchemeHTTPS
		if fault.Name == tlsToHTTP {
			from, to = to, from
		}
		edits = p.edits(facts, workload, func(path manifest.Path, probe *corev1.Probe) manifest.Edit {
			if probe.HTTPGet == nil || cmp.Or(probe.HTTPGet.Scheme, corev1.URISchemeHTTP) != from {
				return manifest.Edit{}
			}
			return manifest.SetText(path.Field("httpGet.scheme"), string(from), string(to))
		})
	}
	if patch := facts.WorkloadPatch(workload, edits...); patch != nil {
		return facts.PatchAdvice(words+":", patch)
	}
	return facts.EditAdvice(workload, fault.Change)
}

// edits changes each of the container's probes that tries the same port, since one that was left would have it killed.
// There are none unless the template has those probes as the pod does: a webhook may have rewritten them, or a rollout moved on.
func (p Probe) edits(facts *diagnose.Facts, ref state.Ref, edit func(manifest.Path, *corev1.Probe) manifest.Edit) (edits []manifest.Edit) {
	workload := facts.Cluster.Workload(ref)
	if workload == nil || p.Spec == nil {
		return nil
	}
	_, tried := handlerOf(p.Spec)
	for _, kind := range []ProbeKind{Startup, Readiness, Liveness} {
		probe := probeIn(p.container, kind)
		if handler, port := handlerOf(probe); handler == "" || port != tried {
			continue
		}
		inTemplate := podspec.Setting{Container: p.container.Name, Field: string(kind) + " probe", Value: podspec.ProbeTarget(probe)}
		if !slices.Contains(workload.Settings.List(), inTemplate) {
			return nil
		}
		edits = append(edits, edit(diagnose.ContainerPath(&p.pod.Spec, p.container.Name).Field(string(kind)+"Probe"), probe))
	}
	return edits
}

// intendedPort returns the declared name that the probe's is a typo of, or the container's only port, or nil.
func (p Probe) intendedPort() *intstr.IntOrString {
	_, tried := handlerOf(p.Spec)
	ports := slices.DeleteFunc(slices.Clone(p.container.Ports), func(port corev1.ContainerPort) bool {
		return cmp.Or(port.Protocol, corev1.ProtocolTCP) != corev1.ProtocolTCP
	})
	var names []string
	for _, port := range ports {
		names = append(names, port.Name)
	}
	if name := typo.Certain(tried.StrVal, names); name != "" {
		return new(intstr.FromString(name))
	}
	if len(ports) != 1 || strings.Contains(ports[0].Name, "metric") {
		return nil
	}
	return new(intstr.FromInt32(ports[0].ContainerPort))
}

// handlerOf returns the field that holds a probe's handler, and its port. Both are zero for a command, and for no probe.
func handlerOf(probe *corev1.Probe) (field string, port intstr.IntOrString) {
	switch {
	case probe == nil:
	case probe.HTTPGet != nil:
		return "httpGet", probe.HTTPGet.Port
	case probe.TCPSocket != nil:
		return "tcpSocket", probe.TCPSocket.Port
	case probe.GRPC != nil:
		return "grpc", intstr.FromInt32(probe.GRPC.Port)
	}
	return "", port
}

func probeIn(container *corev1.Container, kind ProbeKind) *corev1.Probe {
	switch kind {
	case Readiness:
		return container.ReadinessProbe
	case Liveness:
		return container.LivenessProbe
	}
	return container.StartupProbe
}
