package scenario

import (
	"fmt"
	"time"
)

// MinutesAgo returns a time before noon, quoted for a manifest.
func MinutesAgo(minutes int) string {
	return fmt.Sprintf("%q", Noon.Add(-time.Duration(minutes)*time.Minute).Format(time.RFC3339))
}

// ReadyDeployment returns the manifest of a Deployment in namespace shop that has all its replicas ready.
func ReadyDeployment(name string, replicas int, podLabels, containers string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s, namespace: shop, uid: %[1]s, creationTimestamp: %[5]s},
  spec: {replicas: %[2]d, template: {metadata: {labels: {%[3]s}}, spec: {containers: [%[4]s]}}},
  status: {replicas: %[2]d, updatedReplicas: %[2]d, readyReplicas: %[2]d, availableReplicas: %[2]d}}`,
		name, replicas, podLabels, containers, MinutesAgo(600))
}

// WarningOn returns the manifest of a warning about an object in namespace shop, which has been repeated for 40 minutes.
func WarningOn(kind, name, reason, message string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Event, metadata: {name: "%[2]s.%[7]d", namespace: shop}, type: Warning, reason: %[3]q, message: %[4]q,
  involvedObject: {kind: %[1]s, namespace: shop, name: %[2]s}, firstTimestamp: %[5]s, lastTimestamp: %[6]s}`,
		kind, name, reason, message, MinutesAgo(40), MinutesAgo(3), len(message))
}

// CrashingDeployment is ReadyDeployment for one replica that keeps crashing, with its pod.
func CrashingDeployment(name, podLabels string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s, namespace: shop, uid: %[1]s, creationTimestamp: %[3]s},
  spec: {replicas: 1, template: {metadata: {labels: {%[2]s}}, spec: {containers: [{name: main}]}}}, status: {replicas: 1, updatedReplicas: 1}}
---
{apiVersion: v1, kind: Pod, metadata: {name: %[1]s-5d9-x, namespace: shop, labels: {%[2]s, pod-template-hash: 5d9}, creationTimestamp: %[3]s,
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: %[1]s-5d9, uid: set, controller: true}]},
  spec: {nodeName: only, containers: [{name: main}]},
  status: {phase: Running, containerStatuses: [{name: main, restartCount: 20, state: {waiting: {reason: CrashLoopBackOff}},
    lastState: {terminated: {exitCode: 1, startedAt: %[4]s, finishedAt: %[4]s}}}]}}
---
%[5]s`, name, podLabels, MinutesAgo(90), MinutesAgo(2), ReadyNode("only", "", ""))
}
