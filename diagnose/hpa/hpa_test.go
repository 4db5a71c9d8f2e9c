package hpa_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/unstick-bot/unstick/test/scenario"
)

const (
	inactive = "stuck hpa-inactive"
	onCPU    = `{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}`
	onQueue  = `{type: External, external: {metric: {name: queue-length}}}`
	withCPU  = `{name: web, resources: {requests: {cpu: 100m}}}`

	noCPU      = "the HPA was unable to compute the replica count: failed to get cpu utilization: "
	noAnswer   = noCPU + "unable to fetch metrics from resource metrics API: the server is currently unable to handle the request (get pods.metrics.k8s.io)"
	noAPI      = noCPU + "unable to fetch metrics from resource metrics API: the server could not find the requested resource (get pods.metrics.k8s.io)"
	noSamples  = noCPU + "unable to get metrics for resource cpu: no metrics returned from resource metrics API"
	noRequest  = noCPU + "missing request for cpu in container %s of Pod web-5d9-x"
	cpuFailure = "FailedGetResourceMetric"
)

func autoscaler(name, metrics string, minutes int, reason, message string) string {
	return fmt.Sprintf(`{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: %s, namespace: shop, uid: %[1]s},
  spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: %[1]s}, metrics: [%s]},
  status: {conditions: [{type: ScalingActive, status: "False", lastTransitionTime: %s, reason: %s, message: %q}]}}`,
		name, metrics, scenario.MinutesAgo(minutes), reason, message)
}

func failing(message string) string { return autoscaler("web", onCPU, 60, cpuFailure, message) }

func web(containers string) string { return scenario.ReadyDeployment("web", 2, "app: web", containers) }

func apiService(group, available string) string {
	return fmt.Sprintf(`{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1beta1.%s, uid: api},
  spec: {service: {namespace: kube-system, name: adapter}},
  status: {conditions: [{type: Available, status: %q, reason: ServiceNotFound, lastTransitionTime: %s}]}}`, group, available, scenario.MinutesAgo(60))
}

func TestAnAutoscalerWithNoMetric(t *testing.T) {
	served := apiService("metrics.k8s.io", "True")
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"for lack of a request on a sidecar": {
			Objects: []string{web(withCPU + ", {name: logs}"), served, failing(fmt.Sprintf(noRequest, "logs"))},
			Want:    inactive, Says: []string{"no cpu request for container logs", "edit deployment/web"},
		},
		"names every container that lacks one, and none that has a limit": {
			Objects: []string{web("{name: a}, {name: b, resources: {limits: {cpu: 1}}}, {name: c}"), served, failing(fmt.Sprintf(noRequest, "a"))},
			Want:    inactive, Says: []string{"containers a and c"},
		},
		"for lack of a request on an injected container": {
			Objects: []string{web(withCPU), served, failing(fmt.Sprintf(noRequest, "linkerd-proxy"))},
			Want:    inactive, Says: []string{"not in the template", "ContainerResource"}, Never: []string{"edit deployment"},
		},
		"is one finding for all that lack the metrics server": {
			Objects: []string{web(withCPU), failing(noAPI), autoscaler("api", onCPU, 60, cpuFailure, noAPI)},
			Want:    inactive, Says: []string{"blocks 2 HorizontalPodAutoscalers", "Install metrics-server"},
		},
		"is behind an APIService that is down": {
			Objects: []string{web(withCPU), apiService("metrics.k8s.io", "False"), failing(noAnswer)},
			Want:    "stuck apiservice-down", Says: []string{"blocks 1 HorizontalPodAutoscaler"},
		},
		"is not behind another group's APIService": {
			Objects: []string{web(withCPU), served, apiService("custom.metrics.k8s.io", "False"), failing(noSamples)},
			Want:    "stuck hpa-inactive, stuck apiservice-down", Says: []string{"no cpu samples"},
		},
		"from an adapter that lacks it": {
			Objects: []string{
				web(withCPU), served, apiService("external.metrics.k8s.io", "True"),
				autoscaler("web", onCPU+", "+onQueue, 60, "FailedGetExternalMetric", "unable to get external metric shop/queue-length/nil: "+
					"unable to fetch metrics from external metrics API: the server could not find the requested resource"),
			},
			Want: inactive, Says: []string{"no value for queue-length", "/apis/external.metrics.k8s.io/v1beta1"}, Never: []string{"Install"},
		},
		"is one finding for all that lack samples": {
			Objects: []string{web(withCPU), served, failing(noSamples), autoscaler("api", onCPU, 60, cpuFailure, noSamples)},
			Want:    inactive, Says: []string{"blocks 2 HorizontalPodAutoscalers"},
		},
		"is changed through its owner": {
			Objects: []string{web(withCPU), strings.Replace(autoscaler("web", onQueue, 60, "FailedGetExternalMetric", "the scaler has failed"),
				"uid: web", "uid: web, ownerReferences: [{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, name: web, uid: o, controller: true}]", 1)},
			Want: inactive, Says: []string{"describe scaledobject.keda.sh/web"},
		},
		"because its pods crash": {
			Objects: []string{scenario.CrashingDeployment("web", "app: web"), served, failing(noSamples)}, Want: "stuck crash-loop",
		},
		"in its first minutes": {
			Objects: []string{web(withCPU), served, autoscaler("web", onCPU, 2, cpuFailure, noSamples)}, Want: "waiting hpa-inactive",
		},
		"while its corrected template rolls out": {
			Objects: []string{strings.Replace(web(withCPU), "updatedReplicas: 2", "updatedReplicas: 1", 1), served, failing(fmt.Sprintf(noRequest, "web"))},
			Want:    "nothing",
		},
		"as autoscaling/v1 saves it": {
			Objects: []string{web("{name: web}"), fmt.Sprintf(`{apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler,
  spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}, metadata: {name: web, namespace: shop, creationTimestamp: %s, annotations: {
    autoscaling.alpha.kubernetes.io/conditions: '[{"type":"ScalingActive","status":"False","reason":"%s","message":"missing request for cpu"}]'}}}`,
				scenario.MinutesAgo(60), cpuFailure)},
			Want: inactive, Says: []string{"no cpu request for container web"},
		},
	})
}
