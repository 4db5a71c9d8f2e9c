//go:build long

package stuck

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/test/oncall"
)

// gpuNode has the hardware, and offers what more says. Only the case's pods select it.
func gpuNode(more string) string {
	return `{apiVersion: v1, kind: Node, metadata: {name: $CASE-gpu, labels: {pool: $CASE, nvidia.com/gpu.present: "true"}},
  spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]},
  status: {allocatable: {cpu: 8, pods: 110` + more + `}, conditions: [{type: Ready, status: "True"}]}}
---
`
}

const (
	onGPUNode = `nodeSelector: {pool: $CASE}, tolerations: [{key: nvidia.com/gpu, operator: Exists}], `
	claimsGPU = onGPUNode + `containers: [{name: web, image: web}], resourceClaims: [{name: gpu, resourceClaimTemplateName: %s}]`
	gpuClass  = `{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: $CASE.example.com},
  spec: {selectors: [{cel: {expression: "device.driver == '$CASE.example.com'"}}]}}
---
`
	oneGPU = `{apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: $CASE-gpu}, spec: {driver: $CASE.example.com, nodeName: $CASE-gpu,
  pool: {name: $CASE-gpu, generation: 1, resourceSliceCount: 1}, devices: [{name: gpu-0, attributes: {model: {string: L4}}}]}}
---
`
)

func claimTemplate(selector string) string {
	return `{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: gpu, namespace: $CASE}, spec: {spec: {devices: {requests: [
  {name: gpu, exactly: {deviceClassName: $CASE.example.com, selectors: [{cel: {expression: "` + selector + `"}}]}}]}}}}
---
`
}

func TestDevices(t *testing.T) {
	l := oncall.StartLab(t, "resource-claim-controller", "daemonset")
	open := func(t *testing.T, name string) *oncall.Case {
		t.Parallel()
		c := oncall.Open(t, l, name)
		c.Later = 20 * time.Minute
		return c
	}

	t.Run("a mistyped template", func(t *testing.T) {
		c := open(t, "mistyped")
		c.Create(gpuNode("") + gpuClass + oneGPU + claimTemplate("true") + deployment("1", fmt.Sprintf(claimsGPU, "gpus")))
		finding := c.Await("stuck device-unavailable", "Did you mean gpu?")
		c.Record("claim-template-is-mistyped")
		c.Edit(finding, `s/TemplateName: gpus/TemplateName: gpu/`)
		c.AwaitHealthy("deploy/web")
	})

	t.Run("a class that no driver has brought", func(t *testing.T) {
		c := open(t, "classless")
		c.Create(gpuNode("") + claimTemplate("true") + deployment("1", fmt.Sprintf(claimsGPU, "gpu")))
		finding := c.Await("stuck device-unavailable", "DeviceClass classless.example.com, which does not exist")
		c.Record("device-class-does-not-exist")
		c.Follow(finding, "get deviceclasses")
		c.Create(gpuClass)
		c.Await("stuck device-unavailable", "no ResourceSlice offers one")
		c.Record("device-class-has-no-slice")
		c.Create(oneGPU)
		c.AwaitHealthy("deploy/web")
	})

	for name, test := range map[string]struct{ selector, says string }{
		"unmatched": {"device.attributes['$CASE.example.com'].model == 'H100'", "matches no device"},
		"failing":   {"device.attributes['$CASE.example.com'].product == 'L4'", "ends in an error"},
	} {
		t.Run("a selector that is "+name, func(t *testing.T) {
			c := open(t, name)
			c.Create(gpuNode("") + gpuClass + oneGPU + claimTemplate(test.selector) + deployment("1", fmt.Sprintf(claimsGPU, "gpu")))
			finding := c.Await("stuck device-unavailable", test.says)
			c.Record("device-selector-is-" + name)
			if saved := c.Follow(finding, "get resourceclaimtemplate/gpu"); !strings.Contains(saved, "expression") {
				t.Errorf("the advice does not show the selector:\n%s", saved)
			}
			c.Shell("kubectl delete resourceclaimtemplate/gpu -n " + name)
			c.Create(claimTemplate("device.attributes['$CASE.example.com'].model == 'L4'"))
			c.Shell("kubectl delete pods --all -n " + name)
			c.AwaitHealthy("deploy/web")
		})
	}

	t.Run("a rollout that waits for its own device", func(t *testing.T) {
		c := open(t, "rollout")
		c.Create(gpuNode("") + gpuClass + oneGPU + claimTemplate("true") + deployment("1", fmt.Sprintf(claimsGPU, "gpu")))
		c.AwaitHealthy("deploy/web")
		c.Shell("kubectl set image deploy/web web=web:2 -n rollout")
		finding := c.Await("stuck device-unavailable", "has 0 of 1 free")
		c.Record("rollout-waits-for-its-own-device")
		c.Follow(finding, "patch deployment")
		c.AwaitHealthy("deploy/web")
	})

	t.Run("a device plugin that does not tolerate the node", func(t *testing.T) {
		c := open(t, "plugin")
		c.Create(gpuNode("") + `{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: nvidia-device-plugin, namespace: $CASE}, spec: {selector: {matchLabels: {app: plugin}},
  template: {metadata: {labels: {app: plugin}}, spec: {nodeSelector: {pool: $CASE}, tolerations: [{key: gpu, operator: Exists}], containers: [{name: plugin, image: plugin}]}}}}
---
` + deployment("1", onGPUNode+`containers: [{name: web, image: web, resources: {limits: {nvidia.com/gpu: 1}}}]`))
		finding := c.Await("stuck device-unavailable", "does not tolerate nvidia.com/gpu:NoSchedule")
		c.Record("device-plugin-does-not-tolerate-the-node")
		c.Edit(finding, `s|key: gpu$|key: nvidia.com/gpu|`)
		c.Await("stuck device-unavailable", "runs and reports no device")
		// The kubelet would do this once the plugin has registered.
		c.Create(gpuNode(", nvidia.com/gpu: 1"))
		c.AwaitHealthy("deploy/web")
	})
}
