package control

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// settleTime is how long a restart, an installation or an uninstallation may leave a Service without an answer.
const settleTime = 2 * time.Minute

// Details are the details of webhook-down and apiservice-down.
type Details struct {
	diagnose.BaseDetails
	Fault message.CallFault `json:"fault,omitempty"`
	// Webhooks are those that fail closed, and Registrations the webhook configurations or APIServices that call the Service.
	Webhooks      []string    `json:"webhooks,omitempty"`
	Registrations []state.Ref `json:"registrations,omitempty"`
	Service       state.Ref   `json:"service,omitzero"`
	Port          int32       `json:"port,omitempty"`
	PodPort       int32       `json:"podPort,omitempty"`
	// Endpoints is nil where they could not be counted.
	Endpoints *Endpoints `json:"endpoints,omitempty"`
	// Root is the cause that keeps the Service's pods from being ready.
	Root diagnose.Cause `json:"root,omitempty"`
	// Circle is set where the webhook refuses the pods that it needs in order to come back.
	Circle bool `json:"circle,omitempty"`
}

// Endpoints counts those of a Service.
type Endpoints struct {
	Ready   int `json:"ready"`
	Unready int `json:"unready"`
}

// outage is a backend that does not answer, with what webhooks and APIServices have in common in explaining it.
type outage struct {
	backend
	facts *diagnose.Facts
	// why is the backend's own fault, or else the reported one.
	why message.CallFault
	// diagnosis is empty unless the Service has no ready endpoint.
	diagnosis *podDiagnosis
}

// outageOf lets the objects decide. The reported fault counts where they show none.
func outageOf(facts *diagnose.Facts, b backend, reported message.CallFault) outage {
	o := outage{backend: b, facts: facts, why: cmp.Or(b.fault, reported), diagnosis: &podDiagnosis{}}
	if o.why == message.NoEndpoints && !o.recovered() {
		o.diagnosis = b.diagnosePods(facts)
	}
	return o
}

// recovered reports whether the objects show that the reported fault has gone.
func (o outage) recovered() bool {
	visible := o.why == message.ServiceMissing || o.why == message.PortMissing || o.why == message.NoEndpoints
	return visible && o.fault == "" && o.ready > 0
}

// mayBeTransient reports whether an outage that began then may still end by itself.
func (o outage) mayBeTransient(since time.Time) bool {
	age := o.facts.Age(since)
	switch o.why {
	case message.NoEndpoints:
		return o.diagnosis.stuck == nil && (age < settleTime || o.diagnosis.starting && age < diagnose.StartTime)
	case message.CertificateExpired, message.CertificateMisnamed, message.AddressNotAllowed:
		return false
	}
	return age < settleTime
}

// serverName is "Service ns/name", or stands in for a URL.
func (o outage) serverName() text.Text {
	if o.ref.Name == "" {
		return "its server"
	}
	return o.ref.Text()
}

// describe completes "… is down: ".
func (o outage) describe() text.Text {
	who := o.serverName()
	switch o.why {
	case message.ServiceMissing:
		return who + " does not exist"
	case message.PortMissing:
		return text.Sprintf("%s has no port %d", who, o.port)
	case message.NoEndpoints:
		if stopped := o.scaledToZero(); stopped != nil {
			return text.Sprintf("%s has no endpoint, since %s is scaled to 0", who, stopped.Ref)
		} else if o.unready > 0 {
			return text.Sprintf("%s has 0 of %s ready", who, text.Count(o.unready, "endpoint"))
		}
		return who + " has no ready endpoint"
	case message.CertificateExpired:
		return "the certificate of " + who + " has expired, or is not valid yet"
	case message.CertificateUntrusted:
		return "the certificate of " + who + " is not signed by the CA in caBundle"
	case message.CertificateMisnamed:
		return "the certificate of " + who + " is for another name"
	case message.TimedOut:
		return "calls to " + who + " time out" + o.despiteEndpoints()
	case message.ConnectionRefused:
		return who + " refuses or drops connections" + o.despiteEndpoints()
	case message.AddressNotAllowed:
		return "the control plane cannot route to the pods of " + who
	case message.NoTunnel:
		return "the control plane has no tunnel to the nodes, and so cannot reach " + who
	}
	return who + " answers with an error" + o.despiteEndpoints()
}

func (o outage) despiteEndpoints() text.Text {
	if o.ready == 0 {
		return ""
	}
	return text.Sprintf(", though it has %s", text.Count(o.ready, "ready endpoint"))
}

// scaledToZero returns the Service's workload if none wants a pod.
func (o outage) scaledToZero() *state.Workload {
	workloads := o.workloads(o.facts)
	wantsPods := func(workload *state.Workload) bool { return workload.Desired > 0 || workload.Is(state.DaemonSets) }
	if len(workloads) == 0 || slices.ContainsFunc(workloads, wantsPods) {
		return nil
	}
	return workloads[0]
}

// isOrphaned reports whether the webhook or APIService has outlived its Service or its workloads.
func (o outage) isOrphaned() bool {
	if o.why != message.NoEndpoints {
		return o.why == message.ServiceMissing
	}
	return o.service != nil && o.unready == 0 && o.diagnosis.stuck == nil && o.facts.Scope.Covers(o.ref.Namespace) &&
		len(o.workloads(o.facts))+len(o.suspectPods(o.facts)) == 0 && o.facts.HasAll(state.Deployments)
}

// finding fills in what follows from the backend. The caller adds the cause, the subject and the summary.
func (o outage) finding(registrations []state.Ref) (diagnose.Finding, *Details) {
	details := &Details{Fault: o.why, Registrations: registrations, Service: o.ref, Port: o.port}
	finding := diagnose.Finding{Details: details, Related: slices.Clone(registrations), Chain: []text.Text{o.describe()}}
	if o.counted {
		details.Endpoints = &Endpoints{Ready: o.ready, Unready: o.unready}
	}
	if o.ref.Name != "" {
		details.PodPort, finding.Related = o.podPort(o.facts), append(finding.Related, o.ref)
	}
	if root := o.diagnosis.stuck; root != nil && !o.diagnosis.cycle {
		details.Root = root.Cause
		finding.Chain = append(finding.Chain, text.Sprintf("%s: %s", o.diagnosis.blocked, root.Cause))
		finding.Evidence = []text.Text{text.Capitalize(root.Summary).In(o.ref.Namespace)}
	}
	return finding, details
}

// repairAdvice says how to bring the backend back.
func (o outage) repairAdvice() []diagnose.Advice {
	facts := o.facts
	switch o.why {
	case message.ServiceMissing:
		return []diagnose.Advice{{
			Text:    "If it is still in use, install it again, or correct the Service's name. See what its namespace holds:",
			Command: o.inNamespace("get", "services,deployments"),
		}}
	case message.PortMissing:
		return []diagnose.Advice{{
			Text: text.Sprintf("Give the Service a port %d, or register one that it has:", o.port), Command: facts.KubectlOn("describe", o.ref),
		}}
	case message.NoEndpoints:
		return o.podRepairAdvice()
	case message.CertificateExpired:
		return o.restartAdvice("Renew the certificate. Many servers make or load a new one only when they start, so restart it")
	case message.CertificateUntrusted:
		return o.restartAdvice("Make caBundle match the certificate that it serves. Check its CA injector, if it has one. Many servers renew both when restarted")
	case message.CertificateMisnamed:
		return []diagnose.Advice{o.listPodsAdvice(text.Sprintf(
			"Issue the certificate for %s, and check that the Service leads to the right pods and port", o.hostname()))}
	case message.TimedOut:
		port := "its port"
		if number := o.podPort(facts); number != 0 {
			port = "port " + strconv.Itoa(int(number))
		}
		allow := diagnose.Advice{Text: text.Sprintf("Let the control plane reach %s, in the firewall or security group and in any NetworkPolicy.", port)}
		if o.ref.Name != "" {
			allow.Text, allow.Command = allow.Text+" See the policies:", o.inNamespace("get", "networkpolicies")
		}
		return []diagnose.Advice{allow, o.logsAdvice("If calls do reach it, see why it is slow")}
	case message.AddressNotAllowed:
		return []diagnose.Advice{o.listPodsAdvice("A managed control plane cannot reach an overlay network. Run the pods with hostNetwork, on a free port")}
	case message.NoTunnel:
		return []diagnose.Advice{{
			Text: "Repair the konnectivity agents, which carry the calls:", Command: facts.Kubectl("get", "pods", "-n", "kube-system", "-o", "wide"),
		}}
	case message.ConnectionRefused:
		return []diagnose.Advice{o.logsAdvice("Check that it listens on the Service's target port, and is not restarting")}
	}
	return []diagnose.Advice{o.logsAdvice("See why it fails, and check the path and version that it is registered with")}
}

func (o outage) podRepairAdvice() []diagnose.Advice {
	if stopped := o.scaledToZero(); stopped != nil {
		return []diagnose.Advice{{Text: "Unless it was stopped on purpose, start it again:", Command: o.facts.KubectlOn("scale", stopped.Ref, "--replicas=1")}}
	}
	root := o.diagnosis.stuck
	if root == nil || o.diagnosis.cycle || len(root.Advice) == 0 {
		return []diagnose.Advice{o.listPodsAdvice("Bring its pods back. See how they are doing")}
	}
	advice := slices.Clone(root.Advice[:min(len(root.Advice), 2)])
	for i := range advice {
		advice[i].Text = advice[i].Text.In(o.ref.Namespace)
	}
	advice[0].Text = text.Sprintf("Bring %s back. %s", o.diagnosis.blocked, advice[0].Text)
	return advice
}

func (o outage) hostname() text.Text {
	if o.ref.Name == "" {
		return "the host in its URL"
	}
	return text.Of(o.ref.Namespace, o.ref.Name+"."+o.ref.Namespace+".svc")
}

func (o outage) inNamespace(arguments ...string) text.Text {
	return o.facts.Kubectl(append(arguments, "-n", o.ref.Namespace)...).In(o.ref.Namespace)
}

// listPodsAdvice follows the words with a command that shows the backend's pods.
func (o outage) listPodsAdvice(words text.Text) diagnose.Advice {
	switch {
	case o.ref.Name == "":
		return diagnose.Advice{Text: words + "."}
	case o.service == nil || len(o.service.Spec.Selector) == 0:
		return diagnose.Advice{Text: words + ":", Command: o.inNamespace("get", "pods,endpointslices", "-o", "wide")}
	}
	return diagnose.Advice{Text: words + ":", Command: o.inNamespace("get", "pods", "-o", "wide", "-l", labels.FormatLabels(o.service.Spec.Selector))}
}

func (o outage) logsAdvice(words text.Text) diagnose.Advice {
	if o.service == nil || len(o.service.Spec.Selector) == 0 {
		return o.listPodsAdvice(words)
	}
	return diagnose.Advice{Text: words + ":", Command: o.facts.KubectlOn("logs", o.ref, "--all-containers", "--tail=50")}
}

func (o outage) restartAdvice(words text.Text) []diagnose.Advice {
	if workloads := o.workloads(o.facts); len(workloads) > 0 {
		return []diagnose.Advice{{Text: words + ":", Command: o.facts.KubectlOn("rollout restart", workloads[0].Ref)}}
	}
	return []diagnose.Advice{o.listPodsAdvice(words)}
}
