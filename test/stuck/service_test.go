//go:build long

package stuck

import (
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/oncall"
)

const webContainer = `containers: [{name: web, image: web, ports: [{name: http, containerPort: 8080}], resources: {requests: {cpu: 100m}}}]`

// webService returns the manifest of a Service "web" in the case's namespace.
func webService(spec string) string {
	return `{apiVersion: v1, kind: Service, metadata: {name: web, namespace: $CASE}, spec: {` + spec + `}}
---
`
}

func webAutoscaler(name, target string) string {
	return `{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: ` + name + `, namespace: $CASE},
  spec: {maxReplicas: 5, scaleTargetRef: {` + target + `}}}
---
`
}

func TestServicesAutoscalersAndResizes(t *testing.T) {
	l := oncall.StartLab(t, "endpointslice", "horizontalpodautoscaling", "persistentvolume-expander")
	open := func(t *testing.T, name string) *oncall.Case {
		t.Parallel()
		c := oncall.Open(t, l, name)
		c.Later = 20 * time.Minute
		return c
	}
	for name, test := range map[string]struct{ spec, says string }{
		"selector":    {`selector: {app: wbe}, ports: [{port: 80, targetPort: 8080}]`, "it selects app=wbe"},
		"port-name":   {`selector: {app: web}, ports: [{port: 80, targetPort: htp}]`, "a port named htp"},
		"port-number": {`selector: {app: web}, ports: [{port: 80}]`, "declares only 8080 (http)"},
		"protocol":    {`selector: {app: web}, ports: [{port: 80, targetPort: http, protocol: UDP}]`, "only for TCP"},
	} {
		t.Run("a Service with a wrong "+name, func(t *testing.T) {
			c := open(t, "wrong-"+name)
			c.Create(deployment("2", webContainer) + webService(test.spec))
			awaitStanding(t, c, "deploy/web", "is healthy")
			finding := c.Await("stuck service-unbacked", test.says)
			c.Record("lab-service-" + name)
			c.Follow(finding, "patch service")
			c.AwaitHealthy("svc/web")
		})
	}

	t.Run("a Service that is scaled to zero, with its autoscaler", func(t *testing.T) {
		c := open(t, "idle")
		c.Create(deployment("0", webContainer) + webService(`selector: {app: web}, ports: [{port: 80}]`) +
			webAutoscaler("web", "apiVersion: apps/v1, kind: Deployment, name: web"))
		awaitStanding(t, c, "hpa/web", "is paused")
		awaitStanding(t, c, "svc/web", "wants no pods")
		c.Await("nothing")
		c.Record("lab-service-scaled-to-zero")
	})

	t.Run("a Service whose pods are not ready leads to their finding", func(t *testing.T) {
		c := open(t, "unplaced")
		c.Create(deployment("1", `nodeSelector: {disk: none}, `+webContainer) + webService(`selector: {app: web}, ports: [{port: 80, targetPort: http}]`))
		finding := c.Await("stuck node-selector")
		awaitStanding(t, c, "svc/web", finding.Summary.String())
	})

	t.Run("a load balancer with no controller", func(t *testing.T) {
		c := open(t, "bare-metal")
		c.Create(deployment("1", webContainer) + webService(`type: LoadBalancer, selector: {app: web}, ports: [{port: 80, targetPort: http}]`))
		awaitStanding(t, c, "deploy/web", "is healthy")
		finding := c.Await("stuck load-balancer-pending", "no controller has taken it on")
		c.Record("lab-load-balancer-no-controller")
		c.Follow(finding, "patch service")
		c.AwaitHealthy("svc/web")
	})

	t.Run("an Ingress with a mistyped class", func(t *testing.T) { mistypedIngressClass(t, open(t, "edge")) })

	for name, test := range map[string]struct{ target, says string }{
		"name":    {"apiVersion: apps/v1, kind: Deployment, name: wbe", "does not exist"},
		"kind":    {"apiVersion: apps/v1, kind: StatefulSet, name: web", "does not exist"},
		"version": {"apiVersion: extensions/v1beta1, kind: Deployment, name: web", "must have apps/v1"},
	} {
		t.Run("an autoscaler whose target has a wrong "+name, func(t *testing.T) {
			c := open(t, "target-"+name)
			c.Create(deployment("1", webContainer) + webAutoscaler("web", test.target))
			awaitStanding(t, c, "deploy/web", "is healthy")
			finding := c.Await("stuck hpa-inactive", test.says)
			c.Record("lab-hpa-target-" + name)
			c.Follow(finding, "patch horizontalpodautoscaler")
			// The lab has no metrics server, which is the autoscaler's next need.
			c.Await("stuck hpa-inactive", "nothing in the cluster serves metrics.k8s.io")
		})
	}

	t.Run("two autoscalers on one Deployment", func(t *testing.T) {
		c := open(t, "rivals")
		const target = "apiVersion: apps/v1, kind: Deployment, name: web"
		c.Create(deployment("1", webContainer) + webAutoscaler("web", target) + webAutoscaler("web-old", target))
		awaitStanding(t, c, "deploy/web", "is healthy")
		finding := c.Await("stuck hpa-inactive", "has 2 autoscalers")
		c.Record("lab-hpa-rivals")
		if listed := c.Follow(finding, "get hpa"); !strings.Contains(listed, "web-old") {
			t.Errorf("the advice does not list the autoscalers:\n%s", listed)
		}
		c.Shell("kubectl delete hpa/web-old -n " + c.Name)
		c.Await("stuck hpa-inactive", "nothing in the cluster serves metrics.k8s.io")
		c.Record("lab-hpa-no-metrics-server")
	})

	t.Run("a resize that no driver takes up", func(t *testing.T) { resizeWithoutResizer(t, open(t, "grow")) })
}

func mistypedIngressClass(t *testing.T, c *oncall.Case) {
	c.Create(deployment("1", webContainer) + webService(`selector: {app: web}, ports: [{port: 80, targetPort: http}]`) +
		`{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: $CASE-proxy}, spec: {controller: example.com/proxy}}
---
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web, namespace: $CASE},
  spec: {ingressClassName: $CASE-prxy, defaultBackend: {service: {name: web, port: {number: 80}}}}}`)
	awaitStanding(t, c, "svc/web", "is healthy")
	finding := c.Await("stuck load-balancer-pending", "does not exist")
	c.Record("lab-ingress-class-mistyped")
	c.Follow(finding, "patch ingress")
	c.Await("stuck load-balancer-pending", "example.com/proxy, which has not taken it on")
	c.Shell(`kubectl patch ing/web -n ` + c.Name + ` --subresource status -p '{"status":{"loadBalancer":{"ingress":[{"ip":"192.0.2.7"}]}}}'`)
	c.AwaitHealthy("ing/web")
}

func resizeWithoutResizer(t *testing.T, c *oncall.Case) {
	c.Create(`{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: $CASE}, provisioner: disk.example.com, allowVolumeExpansion: true}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: $CASE-1}, spec: {storageClassName: $CASE, accessModes: [ReadWriteOnce],
  capacity: {storage: 10Gi}, csi: {driver: disk.example.com, volumeHandle: disk-1}}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: $CASE},
  spec: {storageClassName: $CASE, accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}}`)
	c.AwaitHealthy("pvc/data")
	patch := "kubectl patch pvc/data -n " + c.Name
	c.Shell(patch + ` -p '{"spec":{"resources":{"requests":{"storage":"20Gi"}}}}'`)
	c.Await("stuck resize-stuck", "has 10Gi of the 20Gi", "no resizer of disk.example.com")
	c.Record("lab-resize-no-resizer")
	c.Shell(patch + ` --subresource status -p '{"status":{"capacity":{"storage":"20Gi"}}}'`)
	c.AwaitHealthy("pvc/data")
}

// awaitStanding waits until what is said of the target holds the phrase.
func awaitStanding(t *testing.T, c *oncall.Case, target, phrase string) {
	t.Helper()
	lab.WaitFor(t, target+" to be described as: "+phrase, func() bool { return strings.Contains(c.Standing(target), phrase) })
}
