package hpa

import (
	"cmp"
	"slices"
	"strings"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/control"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/service"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// metricsAPI is one of the three APIs from which autoscalers read.
type metricsAPI struct {
	group string
	// server is what people install to get it.
	server string
}

var (
	resourceMetrics = metricsAPI{"metrics.k8s.io", "metrics-server"}
	customMetrics   = metricsAPI{"custom.metrics.k8s.io", "an adapter for custom metrics, such as prometheus-adapter"}
	externalMetrics = metricsAPI{"external.metrics.k8s.io", "an adapter for external metrics, such as KEDA"}
)

func (m metricsAPI) ref() state.Ref { return state.APIServices.Ref("", "v1beta1."+m.group) }

// metric is the one that the autoscaler cannot get.
type metric struct {
	name string
	api  metricsAPI
	// container is set for a metric of one container.
	container string
	// isUtilization is set for a target of type Utilization, which is a percentage of the pods' requests.
	isUtilization bool
}

func metricOf(spec autoscalingv2.MetricSpec) metric {
	switch {
	case spec.Resource != nil:
		return metric{name: string(spec.Resource.Name), api: resourceMetrics, isUtilization: spec.Resource.Target.AverageUtilization != nil}
	case spec.ContainerResource != nil:
		source := spec.ContainerResource
		return metric{string(source.Name), resourceMetrics, source.Container, source.Target.AverageUtilization != nil}
	case spec.Pods != nil:
		return metric{name: spec.Pods.Metric.Name, api: customMetrics}
	case spec.Object != nil:
		return metric{name: spec.Object.Metric.Name, api: customMetrics}
	case spec.External != nil:
		return metric{name: spec.External.Metric.Name, api: externalMetrics}
	}
	return metric{name: string(corev1.ResourceCPU), api: resourceMetrics, isUtilization: true}
}

// failingMetric goes by the condition's reason, which holds the metric's type, and then by which metric has no current value.
func (a inactive) failingMetric() metric {
	var ofType []metric
	for i, spec := range a.hpa.Spec.Metrics {
		current := a.hpa.Status.CurrentMetrics
		if hasValue := len(current) == len(a.hpa.Spec.Metrics) && current[i].Type != ""; a.failure.Reason == "FailedGet"+string(spec.Type)+"Metric" && !hasValue {
			ofType = append(ofType, metricOf(spec))
		}
	}
	named := func(m metric) bool { return strings.Contains(a.failure.Message, m.name) }
	switch {
	case len(ofType) > 0:
		return ofType[max(0, slices.IndexFunc(ofType, named))]
	case len(a.hpa.Spec.Metrics) > 0:
		return metricOf(a.hpa.Spec.Metrics[0])
	}
	return metricOf(autoscalingv2.MetricSpec{})
}

// explainMetric follows the controller's own order: the API, then the samples, then the requests.
func (a inactive) explainMetric() []diagnose.Finding {
	m := a.failingMetric()
	a.details.Metric = m.name
	a.facts.Has(scalable...)
	workload, step := a.facts.Cluster.Workload(a.target), text.Sprintf("%s has no %s metric", a.ref, text.Of(a.ref.Namespace, m.name))
	if a.details.Fault == message.RequestMissing {
		return a.explainRequest(m, workload)
	}
	if down := control.APIServicesDown(a.facts, m.api.group); len(down) > 0 {
		return diagnose.Behind(step, down)
	}
	switch a.details.Fault {
	case message.MetricsAPIMissing, message.MetricsAPIFailing:
		findings := a.explainAPI(m)
		if lacking := containersWithoutRequest(m, workload); len(lacking) > 0 {
			findings[0].Evidence = append(findings[0].Evidence, text.Sprintf("It will also need a %s request, which the template of %s lacks for %s.",
				m.name, a.target, containersText(a.ref.Namespace, lacking)))
		}
		return findings
	case message.ContainerMissing:
		return a.finding(text.Sprintf("it measures container %s, which the pods of %s do not have", m.container, a.target),
			a.edit("Name one of the pods' containers in the metric:"))
	case message.MetricDenied:
		return a.finding(text.Sprintf("reading metric %s is forbidden", m.name), a.describe("Grant the right that the error names:"))
	case message.NoSamples, message.MetricUnknown:
		if workload != nil && workload.Ready == 0 && m.api != externalMetrics {
			return a.behindPods(step, workload)
		}
		return a.explainSamples(m)
	}
	return a.finding(text.Sprintf("it cannot get metric %s for %s", m.name, a.target), a.describe("Read its error in full:"), a.queryAdvice(m))
}

// behindPods returns the findings of the target's unready pods, but only in a diagnosis of this autoscaler: any other reports them anyway.
func (a inactive) behindPods(step text.Text, workload *state.Workload) []diagnose.Finding {
	if a.facts.Scope.Target != a.ref {
		return nil
	}
	return diagnose.Behind(step, service.ExplainNoReadyPod(a.facts, workload))
}

// explainAPI is for a metrics API that the error blames, and whose APIService is not known to be down.
func (a inactive) explainAPI(m metric) []diagnose.Finding {
	registered := false
	for key := range a.facts.Cluster.APIServices {
		_, group, _ := strings.Cut(key.Name, ".")
		registered = registered || group == m.api.group
	}
	show := a.facts.Kubectl("get", "apiservices") + " | " + diagnose.ShellCommand("grep", "-e", "NAME", "-e", "metrics")
	switch missing := a.details.Fault == message.MetricsAPIMissing; {
	case registered && missing && m.api != resourceMetrics:
		// An adapter answers the same for a metric that it does not have.
		return a.explainSamples(m)
	case !registered && (missing || a.facts.HasAll(state.APIServices)):
		a.details.Fault = message.MetricsAPIMissing
		return withSubject(m.api.ref(), "", a.finding(text.Sprintf("it gets no %s metric, since nothing in the cluster serves %s", m.name, m.api.group),
			diagnose.Advice{Text: text.Sprintf("Install %s. Its APIService must then be listed as available:", m.api.server), Command: show}))
	}
	return withSubject(m.api.ref(), "", a.finding(text.Sprintf("it gets no %s metric, since the server of %s does not answer", m.name, m.api.group),
		diagnose.Advice{Text: "See which Service serves it, and read the logs of that Service's pods:", Command: show}))
}

func (a inactive) explainSamples(m metric) []diagnose.Finding {
	if m.api == resourceMetrics {
		why := text.Sprintf("the metrics server has no %s samples for the ready pods of %s", m.name, a.target)
		return withSubject(m.api.ref(), "no-samples", a.finding(why, a.queryAdvice(m), diagnose.Advice{
			Text: "If a node has no figures either, the metrics server cannot reach its kubelet, or does not trust its certificate:", Command: a.facts.Kubectl("top", "nodes"),
		}))
	}
	return a.finding(text.Sprintf("the metrics adapter has no value for %s", text.Of(a.ref.Namespace, m.name)), a.queryAdvice(m))
}

// queryAdvice gives the command that asks the metrics API what the autoscaler does.
func (a inactive) queryAdvice(m metric) diagnose.Advice {
	if m.api == resourceMetrics {
		return diagnose.Advice{Text: "See which pods have figures:", Command: a.facts.Kubectl("top", "pods", "-n", a.ref.Namespace).In(a.ref.Namespace)}
	}
	return diagnose.Advice{
		Text:    "Check the metric's name and labels, and that its source has data. See what the adapter offers:",
		Command: a.facts.Kubectl("get", "--raw", "/apis/"+m.api.group+"/v1beta1"),
	}
}

// containersWithoutRequest returns the template's containers that a utilization target cannot be computed for.
func containersWithoutRequest(m metric, workload *state.Workload) (names []string) {
	if !m.isUtilization || workload == nil || workload.Pods == nil {
		return nil
	}
	requests := func(cpu, memory bool) bool {
		return m.name == string(corev1.ResourceCPU) && cpu || m.name == string(corev1.ResourceMemory) && memory
	}
	if m.container == "" && requests(workload.Pods.RequestsCPU, workload.Pods.RequestsMemory) {
		return nil
	}
	for _, container := range workload.Pods.Containers {
		if cmp.Or(m.container, container.Name) == container.Name && !requests(container.RequestsCPU, container.RequestsMemory) {
			names = append(names, container.Name)
		}
	}
	return names
}

func containersText(namespace string, names []string) text.Text {
	switch len(names) {
	case 0:
		return "a container"
	case 1:
		return "container " + text.Of(namespace, names[0])
	}
	return "containers " + text.Of(namespace, text.List(names))
}

// explainRequest is for a utilization, which is a share of the requests of all the pod's containers.
func (a inactive) explainRequest(m metric, workload *state.Workload) []diagnose.Finding {
	resource, named := message.MissingRequest(a.failure.Message)
	m.name, m.isUtilization = cmp.Or(resource, m.name), true
	lacking := containersWithoutRequest(m, workload)
	seen := workload != nil && workload.Pods != nil
	if len(lacking) == 0 && named != "" {
		a.details.Containers = []string{named}
	} else {
		a.details.Containers = lacking
	}
	containers := containersText(a.ref.Namespace, a.details.Containers)
	why := text.Sprintf("%s has no %s request for %s, so its utilization cannot be computed", a.target, m.name, containers)
	if len(lacking) > 0 || !seen {
		// No value is suggested: one that is too low would scale the workload to its maximum.
		return withSubject(a.target, m.name, a.finding(why,
			a.facts.EditAdvice(a.target, text.Sprintf("Set resources.requests.%s of %s to what it usually uses, which replaces the pods", m.name, containers)),
			diagnose.Advice{Text: "See what that is:", Command: a.facts.Kubectl("top", "pods", "--containers", "-n", a.ref.Namespace).In(a.ref.Namespace)}))
	}
	inTemplate := slices.ContainsFunc(workload.Pods.Containers, func(container state.ContainerOutline) bool { return container.Name == named })
	switch {
	case !workload.IsUpdated():
		// The template has been corrected. If its rollout is stuck, that is a finding of its own.
		return nil
	case named != "" && !inTemplate:
		return a.finding(text.Sprintf("%s, which is not in the template of %s, has no %s request", containers, a.target, m.name),
			a.edit("Give it a request where it is injected. Or use a metric of type ContainerResource, which measures one container:"))
	}
	return a.finding(text.Sprintf("the selector of %s also matches a pod with no %s request", a.target, m.name),
		a.describe("Give that pod a request, or labels that the selector does not match. The error names it:"))
}
