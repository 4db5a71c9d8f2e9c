package readiness_test

import (
	"fmt"
	"testing"

	"github.com/unstick-bot/unstick/test/scenario"
)

var node = scenario.ReadyNode("node-a", "", "")

// pod has run since the time of day, and has not been ready.
func pod(owner, since, container, status string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: web-a, namespace: shop, creationTimestamp: "2026-06-01T%[2]s:00Z",
  labels: {pod-template-hash: h}, ownerReferences: [{kind: %[1]s, name: web-h, controller: true}]},
  spec: {nodeName: node-a, containers: [{name: app, %[3]s}]},
  status: {phase: Running, conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-06-01T%[2]s:00Z"}],
    containerStatuses: [{name: app, state: {running: {startedAt: "2026-06-01T%[2]s:00Z"}}, %[4]s}]}}`, owner, since, container, status)
}

func failing(container, answer string) []string {
	return []string{node, pod("ReplicaSet", "11:00", container, ""), fmt.Sprintf(`{apiVersion: v1, kind: Event, metadata: {name: e, namespace: shop},
  involvedObject: {kind: Pod, namespace: shop, name: web-a}, type: Warning, reason: Unhealthy, lastTimestamp: "2026-06-01T11:59:00Z", message: %q}`,
		"Readiness probe failed: "+answer)}
}

func TestProbes(t *testing.T) {
	const probe, stuck = "readinessProbe: {httpGet: {port: 8080, path: /ready}}", "stuck not-ready"
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"HTTP/2 answers an HTTP probe": {
			Objects: failing(probe, `Get "http://10.0.0.1:8080/ready": net/http: HTTP/1.x transport connection broken: malformed HTTP response "\x00\x00\x06\x04\x00"`),
			Want:    stuck, Says: []string{"as gRPC does", "a grpc probe"},
		},
		"TLS answers an HTTP probe": {
			Objects: failing(probe, `Get "http://10.0.0.1:8080/ready": malformed HTTP response "\x15\x03\x01\x00\x02\x02"`),
			Want:    stuck, Says: []string{"scheme: HTTPS"},
		},
		"a port that is named grpc closes the connection": {
			Objects: failing("ports: [{name: grpc, containerPort: 8080}], "+probe, `Get "http://10.0.0.1:8080/ready": EOF`),
			Want:    stuck, Says: []string{"declared as gRPC"},
		},
		"an undeclared port that answers is not blamed": {
			Objects: failing("ports: [{containerPort: 80}], "+probe, "HTTP probe failed with statuscode: 503"),
			Want:    stuck, Says: []string{"status 503"}, Never: []string{"declare", "kubectl edit"},
		},
		"a path that is not served": {
			Objects: failing(probe, "HTTP probe failed with statuscode: 404"), Want: stuck, Says: []string{"a path that this version serves"},
		},
		"a command that is not in the image": {
			Objects: failing("readinessProbe: {exec: {command: [curl, hunter2]}}", `exec: "curl": executable file not found in $PATH`),
			Want:    stuck, Says: []string{"not in the image"}, Never: []string{"hunter2"},
		},
		"a query is not shown": {
			Objects: failing(`readinessProbe: {httpGet: {port: 80, path: "/ready?k=hunter2"}}`, "context deadline exceeded"),
			Want:    stuck, Says: []string{"no answer within 1 s"}, Never: []string{"hunter2"},
		},
		"a port name that does not exist needs no wait": {
			Objects: []string{node, pod("ReplicaSet", "11:57", "ports: [{name: web, containerPort: 80}], readinessProbe: {httpGet: {port: http}}", "")},
			Want:    stuck, Says: []string{"names a port that the container does not declare"},
		},
	})
}

func TestWhoIsGivenTime(t *testing.T) {
	const probe = "readinessProbe: {tcpSocket: {port: 80}}"
	const slow = "startupProbe: {tcpSocket: {port: 80}, periodSeconds: 30, failureThreshold: 80}"
	deployment := func(deadline int) string {
		return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}, spec: {progressDeadlineSeconds: %d},
  status: {replicas: 1, conditions: [{type: Progressing, status: "True", reason: ReplicaSetUpdated, lastUpdateTime: "2026-06-01T11:30:00Z"}]}}`, deadline)
	}
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"a young pod":                      {Objects: []string{node, pod("ReplicaSet", "11:55", probe, "")}, Want: "waiting not-ready"},
		"a pod within its startup probe":   {Objects: []string{node, pod("ReplicaSet", "11:30", slow, "started: false")}, Want: "waiting not-ready"},
		"a pod past its startup probe":     {Objects: []string{node, pod("ReplicaSet", "11:00", slow, "started: false")}, Want: "stuck not-ready", Says: []string{"startup probe"}},
		"a rollout within a long deadline": {Objects: []string{node, deployment(3600), pod("ReplicaSet", "11:30", probe, "")}, Want: "waiting not-ready"},
		"a rollout with no deadline":       {Objects: []string{node, deployment(1<<31 - 1), pod("ReplicaSet", "11:30", probe, "")}, Want: "stuck not-ready"},
		"a Job's pod need not be ready":    {Objects: []string{node, pod("Job", "11:00", probe, "")}, Want: "nothing"},
		"a pod that was never marked ready again": {
			Objects: []string{node, pod("ReplicaSet", "11:00", probe, "ready: true")}, Want: "stuck not-ready", Says: []string{"Restart the kubelet"},
		},
	})
}

func TestAProbeEndsEachRun(t *testing.T) {
	restarted := func(probe, now, lastBegan string, exitCode int) []string {
		return []string{node, fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: shop, creationTimestamp: "2026-06-01T09:00:00Z"},
  spec: {nodeName: node-a, containers: [{name: app, ports: [{containerPort: 80}], %s}]},
  status: {phase: Running, conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-06-01T09:00:00Z"}],
    containerStatuses: [{name: app, restartCount: 8, started: false, state: {%s},
      lastState: {terminated: {exitCode: %d, startedAt: "2026-06-01T%sZ", finishedAt: "2026-06-01T11:58:00Z"}}}]}}`, probe, now, exitCode, lastBegan)}
	}
	const (
		running, backingOff = `running: {startedAt: "2026-06-01T11:58:00Z"}`, "waiting: {reason: CrashLoopBackOff}"
		patient, misplaced  = "startupProbe: {tcpSocket: {port: 80}, failureThreshold: 90}", "livenessProbe: {httpGet: {port: 81}}"
	)
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"runs too long to be a crash loop": {
			Objects: restarted(patient, running, "11:43:00", 137), Want: "stuck not-ready", Says: []string{"allows it only 15 min", "failureThreshold"},
		},
		"a long run that ended for another reason": {
			Objects: restarted(patient, running, "10:00:00", 1), Want: "stuck not-ready", Never: []string{"is killed"},
		},
		"a server that shuts down in good order": {
			Objects: restarted(misplaced, backingOff, "11:57:30", 0), Want: "stuck crash-loop", Says: []string{"liveness probe"}, Never: []string{"foreground"},
		},
		"a command that ends at once": {
			Objects: restarted(misplaced, backingOff, "11:57:59", 0), Want: "stuck crash-loop", Says: []string{"foreground"}, Never: []string{"probe"},
		},
		"a code of the program's own": {
			Objects: restarted(misplaced, backingOff, "11:57:30", 1), Want: "stuck crash-loop", Says: []string{"exit code 1", "as long as one that fails"},
		},
	})
}
