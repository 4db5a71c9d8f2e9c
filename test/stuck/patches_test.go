//go:build long

package stuck

import (
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/test/oncall"
)

func TestEachPatchOfAdviceEndsItsFinding(t *testing.T) {
	l := oncall.StartLab(t, "endpointslice", "horizontalpodautoscaling", "disruption")
	open := func(t *testing.T, name string) *oncall.Case {
		t.Parallel()
		c := oncall.Open(t, l, name)
		c.Later = 20 * time.Minute
		return c
	}
	web, plain := deployment("1", webContainer), `containers: [{name: web, image: web}]`
	const quota = `{apiVersion: v1, kind: ResourceQuota, metadata: {name: team, namespace: $CASE}, spec: {hard: {requests.cpu: 100m}},
  status: {hard: {requests.cpu: 100m}, used: {requests.cpu: 0}}}
---
`
	for name, test := range map[string]struct{ objects, cause, kind, healthy string }{
		"label-value": {deployment("2", `nodeSelector: {kubernetes.io/os: linus}, `+plain), "node-selector", "Deployment", "deploy/web"},
		"label-key":   {deployment("1", `nodeSelector: {kubernets.io/os: linux}, `+plain), "node-selector", "Deployment", "deploy/web"},
		"svc-select":  {web + webService(`selector: {app: wbe}, ports: [{port: 80, targetPort: 8080}]`), "service-unbacked", "Service", "svc/web"},
		"port-name":   {web + webService(`selector: {app: web}, ports: [{name: a, port: 80, targetPort: htp}]`), "service-unbacked", "Service", "svc/web"},
		"port-number": {web + webService(`selector: {app: web}, ports: [{port: 80}]`), "service-unbacked", "Service", "svc/web"},
		"full-quota":  {quota + deployment("3", webContainer), "namespace-quota", "ResourceQuota", "deploy/web"},
		"account": {
			"{apiVersion: v1, kind: ServiceAccount, metadata: {name: reader, namespace: $CASE}}\n---\n" + deployment("1", "serviceAccountName: raeder, "+plain),
			"admission-denied", "Deployment", "deploy/web",
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := open(t, name)
			c.Create(test.objects)
			c.Merge(c.Await("stuck "+test.cause), test.kind)
			c.AwaitHealthy(test.healthy)
		})
	}

	t.Run("a rollout whose new pod needs the old one's host port", func(t *testing.T) {
		c := open(t, "surge")
		spec := `nodeSelector: {kubernetes.io/os: linux}, containers: [{name: web, image: "web:1", ports: [{containerPort: 80, hostPort: 80}]}]`
		c.Create(deployment("1", spec))
		c.AwaitHealthy("deploy/web")
		c.Create(deployment("1", strings.Replace(spec, "web:1", "web:2", 1)))
		c.Merge(awaitPatch(t, c), "Deployment")
		c.AwaitHealthy("deploy/web")
	})

	t.Run("a probe that names a port with a slip", func(t *testing.T) {
		c := open(t, "probe")
		// The simulated kubelet runs no probe. It is told that these pods fail theirs, so what goes is the fault that the patch is for.
		c.Create(strings.Replace(deployment("1, strategy: {type: Recreate}", `containers: [{name: web, image: web, ports: [{name: http, containerPort: 8080}],
  readinessProbe: {httpGet: {port: htpt}}, livenessProbe: {tcpSocket: {port: htpt}}}]`), "{labels:", "{annotations: {lab/kubelet: unready}, labels:", 1))
		c.Merge(c.Await("stuck not-ready", "does not declare"), "Deployment")
		c.Await("stuck not-ready", "(HTTP :http/) fails")
		if port := c.Shell("kubectl get deploy/web -n probe -o jsonpath={..livenessProbe.tcpSocket.port}"); port != "http" {
			t.Errorf("the liveness probe tries port %s", port)
		}
	})

	t.Run("an autoscaler's target", func(t *testing.T) {
		c := open(t, "target")
		c.Create(web + webAutoscaler("web", "apiVersion: apps/v1, kind: StatefulSet, name: wbe"))
		c.Merge(c.Await("stuck hpa-inactive", "does not exist"), "HorizontalPodAutoscaler")
		// The lab has no metrics server, which is the autoscaler's next need.
		c.Await("stuck hpa-inactive", "nothing in the cluster serves metrics.k8s.io")
	})

	t.Run("an Ingress's class", func(t *testing.T) {
		c := open(t, "edge")
		c.Create(web + webService(`selector: {app: web}, ports: [{port: 80, targetPort: http}]`) +
			`{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: $CASE-proxy}, spec: {controller: example.com/proxy}}
---
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web, namespace: $CASE},
  spec: {ingressClassName: $CASE-prxy, defaultBackend: {service: {name: web, port: {number: 80}}}}}`)
		c.Merge(c.Await("stuck load-balancer-pending", "does not exist"), "Ingress")
		c.Await("stuck load-balancer-pending", "example.com/proxy, which has not taken it on")
	})

	for name, budget := range map[string]string{"needs-all": "minAvailable: 1", "spares-none": "maxUnavailable: 0"} {
		t.Run("a budget with "+budget, func(t *testing.T) {
			c := openDrain(t, l, name)
			c.Later = 30 * time.Minute
			c.Create(deployment("1", onOwnNodes) + pdb("web", budget))
			c.AwaitHealthy("deploy/web")
			c.addNode("new", 10)
			awaitEnd := c.drain()
			c.Merge(c.Await("stuck drain-blocked"), "PodDisruptionBudget")
			awaitEnd()
			c.AwaitHealthy("deploy/web")
		})
	}
}

func awaitPatch(t *testing.T, c *oncall.Case) (patched diagnose.Finding) {
	t.Helper()
	c.WaitFor(t, "a finding with a patch", func() bool {
		for _, patched = range c.Findings() {
			if len(patched.PatchedAdvice()) > 0 {
				return true
			}
		}
		return false
	})
	return patched
}
