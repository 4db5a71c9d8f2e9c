//go:build long

package stuck

import (
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/test/oncall"
)

// cronJob returns the manifest of a CronJob "report" with a run due every two seconds.
func cronJob(podSpec string) string {
	return `{apiVersion: batch/v1, kind: CronJob, metadata: {name: report, namespace: $CASE}, spec: {schedule: "@every 2s", concurrencyPolicy: Forbid,
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, ` + podSpec + `}}}}}}`
}

func TestJobs(t *testing.T) {
	l := oncall.StartLab(t)
	open := func(t *testing.T, name string, later time.Duration) *oncall.Case {
		t.Parallel()
		c := oncall.Open(t, l, name)
		c.Later = later
		return c
	}

	t.Run("an old run blocks a CronJob that has been corrected", func(t *testing.T) {
		c := open(t, "outdated", 15*time.Minute)
		c.Create(cronJob(`containers: [{name: app, image: app, resources: {requests: {memory: 1000Gi}}}]`))
		finding := c.Await("stuck insufficient-resources")
		c.Record("lab-cronjob-run-is-too-big", oncall.Node)
		c.Edit(finding, `s/memory: 1000Gi/memory: 1Gi/`)
		finding = c.Await("stuck job-stuck", "old template")
		c.Record("lab-cronjob-keeps-old-run", oncall.Node)
		c.Follow(finding, "delete job")
		c.Later = 0
		c.AwaitHealthy("cronjob/report")
	})

	t.Run("a run hangs", func(t *testing.T) {
		c := open(t, "hung", 4*time.Hour)
		c.Create(cronJob(oneContainer))
		finding := c.Await("stuck job-stuck", "has been running for")
		c.Record("lab-cronjob-run-hangs")
		before := c.Shell("kubectl get jobs -n hung -o jsonpath={..metadata.uid}")
		c.Follow(finding, "delete job")
		c.Later = 0
		c.AwaitHealthy("cronjob/report")
		if after := c.Shell("kubectl get jobs -n hung -o jsonpath={..metadata.uid}"); after == before {
			t.Errorf("the run is still %s", after)
		}
	})

	t.Run("a quota refuses a CronJob's Jobs", func(t *testing.T) {
		c := open(t, "counted", 15*time.Minute)
		c.Create(`{apiVersion: v1, kind: ResourceQuota, metadata: {name: team, namespace: $CASE}, spec: {hard: {count/jobs.batch: 0}},
  status: {hard: {count/jobs.batch: 0}, used: {count/jobs.batch: 0}}}
---
` + cronJob(oneContainer))
		finding := c.Await("stuck namespace-quota", "cannot create a Job")
		c.Record("lab-cronjob-over-quota")
		c.Follow(finding, "patch resourcequota")
		c.Shell("kubectl wait --for=jsonpath={.status.lastScheduleTime} --timeout=2m cronjob/report -n counted")
		c.Later = 0
		c.AwaitHealthy("cronjob/report")
	})

	t.Run("a Job's own pods hold the room", func(t *testing.T) {
		c := open(t, "gang", 30*time.Minute)
		c.Create(`{apiVersion: v1, kind: Node, metadata: {name: $CASE}, spec: {taints: [{key: $CASE, effect: NoSchedule}]},
  status: {allocatable: {nvidia.com/gpu: 3, pods: 10}, conditions: [{type: Ready, status: "True"}]}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: train, namespace: $CASE}, spec: {completionMode: Indexed, completions: 4, parallelism: 4,
  template: {spec: {restartPolicy: Never, tolerations: [{key: $CASE}], containers: [{name: app, image: app, resources: {limits: {nvidia.com/gpu: 1}}}]}}}}`)
		finding := c.Await("stuck job-stuck", "runs 3 of its 4 pods")
		c.Record("lab-job-own-pods-hold-the-gpus")
		c.Follow(finding, "parallelism")
		c.AwaitHealthy("job/train")
	})

	t.Run("a sidecar outlives the work", func(t *testing.T) {
		c := open(t, "sidecar", 15*time.Minute)
		c.Create(`{apiVersion: batch/v1, kind: Job, metadata: {name: migrate, namespace: $CASE}, spec: {template: {spec: {restartPolicy: Never,
  containers: [{name: app, image: app}, {name: cloud-sql-proxy, image: proxy}]}}}}`)
		c.AwaitHealthy("job/migrate")
		pod := strings.TrimSpace(c.Shell("kubectl get pods -n sidecar -o name"))
		c.Shell(`kubectl patch -n sidecar --subresource=status --type=json ` + pod + ` -p '[
  {"op": "replace", "path": "/status/containerStatuses/0/ready", "value": false},
  {"op": "replace", "path": "/status/containerStatuses/0/state", "value": {"terminated": {"exitCode": 0, "finishedAt": "` + time.Now().UTC().Format(time.RFC3339) + `"}}},
  {"op": "replace", "path": "/status/conditions/3/status", "value": "False"}]'`)
		finding := c.Await("stuck job-stuck", "sidecar cloud-sql-proxy keeps its pod running")
		c.Follow(finding, "delete job/migrate")
		awaitGone(c, pod)
	})
}
