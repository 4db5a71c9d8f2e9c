//go:build long

package stuck

import (
	"testing"
	"time"

	"github.com/unstick-bot/unstick/test/oncall"
)

// deployment returns the manifest of a Deployment "web" in the case's namespace. The pod's spec is in YAML's flow style.
func deployment(replicas, podSpec string) string {
	return `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: $CASE}, spec: {replicas: ` + replicas + `,
  selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {` + podSpec + `}}}}
---
`
}

func TestPendingPods(t *testing.T) {
	l := oncall.StartLab(t)

	t.Run("a mistyped node selector", func(t *testing.T) {
		t.Parallel()
		c := oncall.Open(t, l, "typo")
		c.Later = 10 * time.Minute
		c.Create(deployment("2", `nodeSelector: {kubernetes.io/os: linus}, containers: [{name: web, image: web}]`))
		finding := c.Await("stuck node-selector")
		c.Record("lab-selector-mistyped", oncall.Node)
		c.Follow(finding, "patch deployment")
		c.AwaitHealthy("deploy/web")
	})

	t.Run("a quota with no room", func(t *testing.T) {
		t.Parallel()
		c := oncall.Open(t, l, "full")
		c.Later = 10 * time.Minute
		c.Create(`{apiVersion: v1, kind: ResourceQuota, metadata: {name: team, namespace: $CASE}, spec: {hard: {pods: 1}},
  status: {hard: {pods: 1}, used: {pods: 0}}}
---
` + deployment("3", `containers: [{name: web, image: web}]`))
		finding := c.Await("stuck namespace-quota")
		c.Record("lab-quota-of-pods")
		c.Follow(finding, "patch resourcequota")
		c.AwaitHealthy("deploy/web")
	})
}
