//go:build long

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/lab/guest"
)

// realWorkloads takes an image, which the node has or has not.
const realWorkloads = `{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db, namespace: shop}, spec: {selector: {matchLabels: {app: db}},
  template: {metadata: {labels: {app: db}}, spec: {terminationGracePeriodSeconds: 2, automountServiceAccountToken: false,
    containers: [{name: main, image: %[1]q, imagePullPolicy: Never, command: [sleep, "3600"]}]}}}}
---
{apiVersion: batch/v1, kind: CronJob, metadata: {name: report, namespace: shop}, spec: {schedule: "@every 10s", concurrencyPolicy: Forbid,
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 2, automountServiceAccountToken: false,
    containers: [{name: main, image: %[1]q, imagePullPolicy: Never, command: [sleep, "3600"]}]}}}}}}`

// needsProfile takes a number of replicas. The real node lacks the seccomp profile, and the simulated one runs anything.
const needsProfile = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}, spec: {replicas: %d, selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web}}, spec: {terminationGracePeriodSeconds: 2, automountServiceAccountToken: false,
    affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [
      {weight: 100, podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}}]}},
    containers: [{name: main, image: %q, securityContext: {seccompProfile: {type: Localhost, localhostProfile: audit.json}}}]}}}}`

func TestDeletionsAndACordonOnARealNode(t *testing.T) {
	node := guest.Start(t, guest.Options{})
	w := newWorldAround(t, node.Lab)
	w.installCRD()
	w.lab.Namespace(t, "shop")
	w.config.Policy.Actions = map[string]remediate.ActionPolicy{}
	for _, name := range []string{"delete-pod", "delete-job", "cordon-node"} {
		w.config.Policy.Actions[name] = remediate.ActionPolicy{Mode: remediate.Approve, Namespaces: []string{"shop"}}
	}
	awaitPods := func(count int, status string) {
		t.Helper()
		node.WaitFor(t, status, func() bool { return strings.Count(w.kubectl("get", "pods", "-n", "shop"), status) == count })
	}

	w.lab.Apply(t, fmt.Sprintf(realWorkloads, "example.com/absent:1"))
	awaitPods(2, "ErrImageNeverPull")
	w.lab.Apply(t, fmt.Sprintf(realWorkloads, guest.Busybox))
	w.startBot()
	w.click(onCall, w.card("delete pod shop/db-0", "[Approve]"), "approve")
	w.click(onCall, w.card("delete Job shop/report-", "[Approve]"), "approve")
	awaitPods(2, "Running")
	w.card("Fixed:", "pod shop/db-0, is ready on node "+guest.NodeName)
	w.card("Fixed:", "the next run, Job shop/report-")
	w.kubectl("delete", "statefulset/db", "cronjob/report", "-n", "shop")

	w.lab.Apply(t, fmt.Sprintf(needsProfile, 1, guest.Busybox))
	awaitPods(1, "CreateContainerError")
	w.lab.Apply(t, `{apiVersion: v1, kind: Node, metadata: {name: sound, labels: {kubernetes.io/hostname: sound}},
  status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}, conditions: [{type: Ready, status: "True"}]}}`)
	w.lab.RunPodsOn(t, "sound")
	w.lab.Apply(t, fmt.Sprintf(needsProfile, 2, guest.Busybox))
	w.click(onCall, w.card("cordon node "+guest.NodeName, "first of two steps", "[Approve]"), "approve")
	w.click(onCall, w.card("delete pod shop/web-", "stays off node "+guest.NodeName, "[Approve]"), "approve")
	w.card("Fixed:", "is ready on node sound")
}
