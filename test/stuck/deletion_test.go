//go:build long

package stuck

import (
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/test/oncall"
)

const (
	oneContainer = `containers: [{name: app, image: app}]`
	mountsData   = `volumes: [{name: data, persistentVolumeClaim: {claimName: data}}], `
	boundData    = `{apiVersion: v1, kind: PersistentVolume, metadata: {name: $CASE}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce],
  persistentVolumeReclaimPolicy: Delete, csi: {driver: disk.example.com, volumeHandle: $CASE}, claimRef: {namespace: $CASE, name: data}}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: $CASE},
  spec: {volumeName: $CASE, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
---
`
)

// deleteNow does not wait for the object to go.
func deleteNow(c *oncall.Case, object string) {
	c.Shell("kubectl delete --wait=false -n " + c.Name + " " + object)
}

func awaitGone(c *oncall.Case, object string) {
	c.Shell("kubectl wait --for=delete --timeout=2m -n " + c.Name + " " + object)
	c.Await("nothing")
}

func TestDeletions(t *testing.T) {
	l := oncall.StartLab(t)
	open := func(t *testing.T, name string) *oncall.Case {
		t.Parallel()
		c := oncall.Open(t, l, name)
		c.Later = 30 * time.Minute
		return c
	}

	t.Run("a pod that a finalizer holds", func(t *testing.T) {
		c := open(t, "held")
		c.Create(`{apiVersion: v1, kind: Pod, metadata: {name: step, namespace: $CASE, finalizers: [workflows.argoproj.io/status]}, spec: {` + oneContainer + `}}`)
		c.AwaitHealthy("pod/step")
		deleteNow(c, "pod/step")
		finding := c.Await("stuck deletion-stuck", "no workload of Argo Workflows")
		c.Record("lab-pod-held-by-finalizer")
		c.Follow(finding, "patch pod/step")
		awaitGone(c, "pod/step")
	})

	t.Run("a pod that does not stop holds up a rollout", func(t *testing.T) {
		c := open(t, "recreate")
		c.Create(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: $CASE}, spec: {strategy: {type: Recreate},
  selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}, annotations: {lab/kubelet: never-stops}}, spec: {` + oneContainer + `}}}}`)
		c.AwaitHealthy("deploy/web")
		c.Shell("kubectl set image deploy/web app=app:2 -n recreate")
		finding := c.Await("stuck deletion-stuck", "past its grace period")
		c.Record("lab-recreate-waits-for-pod-that-does-not-stop")
		c.Follow(finding, "--force")
		c.AwaitHealthy("deploy/web")
	})

	t.Run("a PVC that a finished Job names", func(t *testing.T) {
		c := open(t, "finished")
		c.Create(boundData + `{apiVersion: batch/v1, kind: Job, metadata: {name: load, namespace: $CASE}, spec: {template: {
  metadata: {annotations: {lab/kubelet: succeeds}}, spec: {restartPolicy: Never, ` + mountsData + oneContainer + `}}}}`)
		c.Shell("kubectl wait --for=condition=complete --timeout=2m job/load -n finished")
		deleteNow(c, "pvc/data")
		finding := c.Await("stuck deletion-stuck", "has finished but still names it")
		c.Record("lab-pvc-held-by-finished-job")
		c.Follow(finding, "Retain")
		c.Follow(finding, "delete job/load")
		awaitGone(c, "pvc/data")
	})

	t.Run("a volume and its PVC wait for a running pod", func(t *testing.T) {
		c := open(t, "mounted")
		c.Create(boundData + `{apiVersion: v1, kind: Pod, metadata: {name: notebook, namespace: $CASE}, spec: {` + mountsData + oneContainer + `}}`)
		c.AwaitHealthy("pod/notebook")
		c.AwaitHealthy("pv/mounted")
		c.Shell("kubectl delete --wait=false pv/mounted")
		c.Await("stuck deletion-stuck", "PVC mounted/data is still bound to it")
		c.Record("lab-volume-deleted-while-bound")
		deleteNow(c, "pvc/data")
		finding := c.Await("stuck deletion-stuck", "pod mounted/notebook still uses it")
		c.Record("lab-volume-and-pvc-held-by-running-pod")
		c.Follow(finding, "delete pod")
		awaitGone(c, "pv/mounted")
	})

	t.Run("a namespace whose operator is scaled to zero", func(t *testing.T) {
		c := open(t, "orphans")
		c.Namespace(t, "orphans-system")
		c.Create(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: buckets.storage.widgets.io},
  spec: {group: storage.widgets.io, scope: Namespaced, names: {plural: buckets, kind: Bucket},
    versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
---
{apiVersion: storage.widgets.io/v1, kind: Bucket, metadata: {name: a, namespace: $CASE, finalizers: [widgets.io/cleanup]}}
---
{apiVersion: storage.widgets.io/v1, kind: Bucket, metadata: {name: b, namespace: $CASE, finalizers: [widgets.io/cleanup]}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: widgets-operator, namespace: $CASE-system}, spec: {replicas: 0,
  selector: {matchLabels: {app: op}}, template: {metadata: {labels: {app: op}}, spec: {` + oneContainer + `}}}}`)
		deleteNow(c, "ns/orphans")
		finding := c.Await("stuck deletion-stuck", "2 buckets.storage.widgets.io held by widgets.io/cleanup", "widgets-operator is scaled to zero")
		c.Record("lab-namespace-held-by-custom-resources")
		if standing := c.Standing("ns/orphans"); !strings.Contains(standing, "widgets.io/cleanup") {
			t.Errorf("ns/orphans gives: %s", standing)
		}
		if listed := c.Follow(finding, "custom-columns"); strings.Count(listed, "widgets.io/cleanup") != 2 {
			t.Errorf("the advice lists:\n%s", listed)
		}
		c.Follow(finding, "xargs")
		awaitGone(c, "ns/orphans")
	})

	t.Run("a namespace that waits for its load balancer", func(t *testing.T) {
		c := open(t, "balanced")
		c.Create(`{apiVersion: v1, kind: Service, metadata: {name: web, namespace: $CASE, finalizers: [service.k8s.aws/resources]},
  spec: {type: LoadBalancer, ports: [{port: 80}]}}`)
		deleteNow(c, "ns/balanced")
		c.Shell("kubectl wait --for=condition=NamespaceFinalizersRemaining --timeout=2m ns/balanced")
		finding := c.Await("stuck deletion-stuck", "Service balanced/web", "AWS Load Balancer Controller")
		c.Record("lab-namespace-held-by-service")
		c.Follow(finding, "patch service/web")
		awaitGone(c, "ns/balanced")
	})

	t.Run("an empty node that a finalizer holds", func(t *testing.T) {
		c := open(t, "spare")
		c.Create(`{apiVersion: v1, kind: Node, metadata: {name: $CASE, finalizers: [karpenter.sh/termination]}, spec: {unschedulable: true},
  status: {conditions: [{type: Ready, status: "True"}]}}`)
		deleteNow(c, "node/spare")
		finding := c.Await("stuck deletion-stuck", "no workload of Karpenter")
		c.Record("lab-empty-node-held-by-finalizer")
		c.Follow(finding, "patch node/spare")
		awaitGone(c, "node/spare")
	})

	t.Run("a preemption's victim with a day of grace", func(t *testing.T) {
		c := open(t, "victim")
		const onlyOne = `nodeSelector: {pool: $CASE}, tolerations: [{key: $CASE}], containers: [{name: app, image: app, resources: {requests: {cpu: 1}}}]`
		c.Create(`{apiVersion: v1, kind: Node, metadata: {name: $CASE, labels: {pool: $CASE}}, spec: {taints: [{key: $CASE, effect: NoSchedule}]},
  status: {allocatable: {cpu: 1, pods: 10}, conditions: [{type: Ready, status: "True"}]}}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: $CASE}, value: 1000}
---
{apiVersion: v1, kind: Pod, metadata: {name: batch, namespace: $CASE, annotations: {lab/kubelet: never-stops}},
  spec: {terminationGracePeriodSeconds: 86400, ` + onlyOne + `}}`)
		c.AwaitHealthy("pod/batch")
		c.Create(`{apiVersion: v1, kind: Pod, metadata: {name: urgent, namespace: $CASE}, spec: {priorityClassName: $CASE, ` + onlyOne + `}}`)
		finding := c.Await("stuck deletion-stuck", "waits for preempted pod victim/batch")
		c.Record("lab-victim-has-a-day-of-grace")
		// This pod ignores the shorter grace period too, and then both share one finding.
		c.Follow(finding, "--grace-period=30")
		finding = c.Await("stuck deletion-stuck", "past its grace period")
		c.Record("lab-victim-never-goes")
		c.Follow(finding, "--force")
		c.AwaitHealthy("pod/urgent")
	})
}
