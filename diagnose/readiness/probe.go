package readiness

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/podspec"
)

// ProbeKind is which of a container's probes is meant.
type ProbeKind string

// The kinds.
const (
	Readiness ProbeKind = "readiness"
	Liveness  ProbeKind = "liveness"
	Startup   ProbeKind = "startup"
)

// Probe is one probe of a container, with the kubelet's last report that it failed.
type Probe struct {
	Kind ProbeKind
	// Spec is nil where the saved container lacks it, and Failed is nil where no event is left.
	Spec   *corev1.Probe
	Failed *state.Event

	pod       *corev1.Pod
	container *corev1.Container
}

// ProbeOf looks up one of the probes of a suspect's container.
func ProbeOf(facts *diagnose.Facts, pod *state.Pod, container *corev1.Container, kind ProbeKind) Probe {
	probe := Probe{Kind: kind, Spec: probeIn(container, kind), pod: pod.Suspect, container: container}
	lead := text.Capitalize(string(kind)) + " probe"
	probe.Failed = facts.EventsOf(pod.Ref(), pod.UID).Where(func(event *state.Event) bool {
		return strings.HasPrefix(event.Message, lead) && (event.Container == "" || event.Container == container.Name)
	}).Latest("Unhealthy")
	return probe
}

// Target gives "HTTP :8080/healthz", or "".
func (p Probe) Target() string {
	if p.Spec == nil {
		return ""
	}
	return podspec.ProbeTarget(p.Spec)
}

// Name gives "its readiness probe (HTTP :8080/healthz)".
func (p Probe) Name() string {
	if p.Spec == nil {
		return fmt.Sprintf("its %s probe", p.Kind)
	}
	return fmt.Sprintf("its %s probe (%s)", p.Kind, p.Target())
}

// Allows returns the least and the most time for which a container can fail the probe from its start before the kubelet gives up.
func (p Probe) Allows() (least, most time.Duration) {
	if p.Spec == nil {
		return 0, 0
	}
	timing := podspec.TimingOf(p.Spec)
	// A year is as good as for ever, and more could overflow.
	seconds := func(tries, each int) time.Duration {
		return time.Duration(min(float64(timing.Delay)+float64(tries)*float64(each), 365*24*3600)) * time.Second
	}
	return seconds(timing.Failures-1, timing.Period), seconds(timing.Failures, max(timing.Period, timing.Timeout))
}

// NeverPassed reports whether the run lasted as long as one does that fails the probe from the start.
func (p Probe) NeverPassed(ended *corev1.ContainerStateTerminated) bool {
	const slack, exitKilled = 15 * time.Second, 137
	if p.Spec == nil || p.Kind == Liveness && p.container.StartupProbe != nil {
		return false
	}
	least, most := p.Allows()
	if ended.ExitCode == exitKilled {
		grace := cmp.Or(p.Spec.TerminationGracePeriodSeconds, p.pod.Spec.TerminationGracePeriodSeconds)
		most += time.Duration(ptr.Deref(grace, corev1.DefaultTerminationGracePeriodSeconds)) * time.Second
	}
	ran := ended.FinishedAt.Sub(ended.StartedAt.Time)
	return ran >= least && ran <= most+slack
}

// Fault is what is wrong with a probe, or with the program's answer to it.
type Fault struct {
	// Name is stable, and is "" where nothing is known.
	Name string
	// What follows the probe's name, as in "gets status 503".
	What string
	// Change is set where the probe itself should be changed.
	Change text.Text
	// Certain is set where no amount of waiting can make the probe pass.
	Certain bool
}

// MayBeSlowStart reports whether a sound probe fails like this on a program that is still starting.
func (f Fault) MayBeSlowStart() bool {
	return f.Change == "" || f.Name == string(message.ProbeTimedOut)
}

// TooEarly names the fault of a probe that has the container killed before its start can finish.
const TooEarly = "too-early"

// TooEarly describes that fault. Its What follows the name of the container.
func (p Probe) TooEarly() Fault {
	_, allowed := p.Allows()
	fault := Fault{
		Name: TooEarly, What: fmt.Sprintf("is killed before it has started: %s allows it only %s", p.Name(), text.Duration(allowed)),
		Change: "If it needs longer to start, add a startupProbe, which holds the liveness probe back",
	}
	if p.Kind == Startup {
		fault.Change = "If it needs longer to start, raise the startup probe's failureThreshold"
	}
	return fault
}

// Fault compares the probe with the container's ports, and with how it fails.
func (p Probe) Fault() Fault {
	var answer message.ProbeAnswer
	if p.Failed != nil {
		answer = message.ParseProbe(p.Failed.Message)
	}
	port, declared := p.port()
	unanswered := answer.Fault == "" || answer.Fault == message.ProbeRefused
	switch {
	case port.Type == intstr.String && declared == nil:
		return Fault{undeclaredPort, "names a port that the container does not declare", p.portChange(), true}
	case port.IntVal != 0 && declared == nil && unanswered && len(p.container.Ports) > 0:
		return Fault{undeclaredPort, "tries a port that the container does not declare; it declares " + p.declaredPorts(), p.portChange(), false}
	}
	if fault := p.protocolFault(answer, declared); fault.Name != "" {
		return fault
	}
	return p.answerFault(answer)
}

// port returns the probe's port, and its declaration if there is one. A number may be that of another container of the pod.
func (p Probe) port() (port intstr.IntOrString, declared *corev1.ContainerPort) {
	_, port = handlerOf(p.Spec)
	// The kubelet takes a number in quotes as a number.
	if number := port.IntValue(); number > 0 && number <= 65535 {
		port = intstr.FromInt32(int32(number))
	}
	ports := p.container.Ports
	if port.Type == intstr.Int {
		for _, other := range slices.Concat(p.pod.Spec.Containers, p.pod.Spec.InitContainers) {
			ports = slices.Concat(ports, other.Ports)
		}
	}
	for i := range ports {
		if port.Type == intstr.Int && ports[i].ContainerPort == port.IntVal || port.Type == intstr.String && ports[i].Name == port.StrVal {
			return port, &ports[i]
		}
	}
	return port, nil
}

func (p Probe) declaredPorts() string {
	var ports []string
	for _, port := range p.container.Ports {
		ports = append(ports, strconv.Itoa(int(port.ContainerPort)))
	}
	return text.List(ports)
}

func (p Probe) portChange() text.Text {
	if len(p.container.Ports) == 0 {
		return text.Sprintf("Give the %s probe the number of the port that the program listens on", p.Kind)
	}
	return text.Sprintf("Point the %s probe at the port that the program listens on, such as %d", p.Kind, p.container.Ports[0].ContainerPort)
}

// protocolFault goes by the answer. Where that says no more than that it was not understood, the port's name decides.
func (p Probe) protocolFault(answer message.ProbeAnswer, declared *corev1.ContainerPort) Fault {
	useTLS := text.Sprintf("Set scheme: HTTPS on the %s probe", p.Kind)
	useGRPC := text.Sprintf("Make the %s probe a grpc probe, or a tcpSocket probe if the server has no health service", p.Kind)
	isPlainHTTP := p.Spec != nil && p.Spec.HTTPGet != nil && p.Spec.HTTPGet.Scheme != corev1.URISchemeHTTPS
	mayBeMisunderstood := isPlainHTTP && (answer.Fault == "" || answer.Fault == message.ProbeDropped || answer.Status == 400 || answer.Status == 415)
	named := func(words ...string) bool {
		return declared != nil && slices.ContainsFunc(words, func(word string) bool { return strings.Contains(declared.Name, word) })
	}
	usualForTLS := declared != nil && declared.ContainerPort%1000 == 443 && !named("http")
	switch {
	case answer.Fault == message.ProbeGotTLS:
		return Fault{httpToTLS, "speaks plain HTTP to a port that answers in TLS", useTLS, true}
	case answer.Fault == message.ProbeGotHTTP2:
		return Fault{"http-to-grpc", "speaks HTTP/1 to a port that answers in HTTP/2, as gRPC does", useGRPC, true}
	case answer.Fault == message.ProbeGotPlain:
		return Fault{tlsToHTTP, "speaks HTTPS to a port that has no TLS", text.Sprintf("Set scheme: HTTP on the %s probe", p.Kind), true}
	case mayBeMisunderstood && named("grpc", "h2c"):
		return Fault{"http-to-grpc", "speaks HTTP/1 to a port that is declared as gRPC", useGRPC, false}
	case mayBeMisunderstood && (named("https", "tls") || usualForTLS):
		return Fault{httpToTLS, "speaks plain HTTP to what seems to be a TLS port", useTLS, false}
	}
	return Fault{}
}

func (p Probe) answerFault(answer message.ProbeAnswer) Fault {
	fault := Fault{Name: string(answer.Fault)}
	switch answer.Fault {
	case message.ProbeStatus:
		fault.What = "gets status " + strconv.Itoa(answer.Status)
		switch answer.Status {
		case 400:
			fault.Change = text.Sprintf("A TLS port answers plain HTTP like this. If it is one, set scheme: HTTPS on the %s probe", p.Kind)
		case 401, 403:
			fault.Change = text.Sprintf("Point the %s probe at a path that needs no credentials", p.Kind)
		case 404, 405:
			fault.Change = text.Sprintf("Point the %s probe at a path that this version serves", p.Kind)
		}
	case message.ProbeRefused:
		fault.What = "finds nothing listening on the pod's address"
	case message.ProbeTimedOut:
		fault.What = "gets no answer in time"
		if p.Spec != nil {
			fault.What = fmt.Sprintf("gets no answer within %d s", podspec.TimingOf(p.Spec).Timeout)
		}
		fault.Change = text.Sprintf("If the program is only slow to answer, raise the %s probe's timeoutSeconds or the container's CPU", p.Kind)
	case message.ProbeDropped:
		fault.What = "gets no valid answer, as from a port that speaks another protocol"
		fault.Change = text.Sprintf("Check that the %s probe's type and scheme suit the port", p.Kind)
	case message.ProbeNoCommand:
		fault.What, fault.Certain = "names a program that is not in the image", true
		fault.Change = text.Sprintf("Give the %s probe a command that the image has, or make it an httpGet or tcpSocket probe", p.Kind)
	case message.ProbeNoHealthService:
		fault.What, fault.Certain = "finds no gRPC health service", true
		fault.Change = text.Sprintf("Serve grpc.health.v1.Health, or make the %s probe a tcpSocket probe", p.Kind)
	}
	return fault
}
