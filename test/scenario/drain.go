package scenario

import (
	"cmp"
	"fmt"
	"strings"
)

// BlockedDrain writes the objects of a cluster in which node old was cordoned an hour before noon, and a PodDisruptionBudget
// holds the one pod of Deployment shop/web on it. Node new is empty. Each field adds to that, in YAML's flow style.
type BlockedDrain struct {
	// Metadata and Spec are the Deployment's, and PodSpec is its pods'.
	Metadata, Spec, PodSpec string
	// Replicas is 1 if it is not set.
	Replicas int
}

func (d BlockedDrain) replicas() int { return cmp.Or(d.Replicas, 1) }

// Objects returns the whole cluster, with every replica on the old node and a budget that needs them all.
func (d BlockedDrain) Objects() string {
	objects := []string{d.OldNode(), ReadyNode("new", "", ""), d.Deployment(), d.Budget(d.replicas())}
	for i := range d.replicas() {
		objects = append(objects, d.Pod(fmt.Sprint("held-", i), "old", true))
	}
	return strings.Join(objects, "\n---\n")
}

// OldNode returns the cordoned node.
func (BlockedDrain) OldNode() string {
	return ReadyNode("old", "", "unschedulable: true, taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule, timeAdded: "+MinutesAgo(60)+"}]")
}

func (d BlockedDrain) podSpec() string {
	return "containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}], " + d.PodSpec
}

// Deployment returns the Deployment and its ReplicaSet.
func (d BlockedDrain) Deployment() string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop, creationTimestamp: %[1]s, %[4]s},
  spec: {replicas: %[2]d, template: {metadata: {labels: {app: web}}, spec: {%[3]s}}, %[5]s},
  status: {replicas: %[2]d, updatedReplicas: %[2]d, readyReplicas: %[2]d, availableReplicas: %[2]d}}
---
{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web-1, namespace: shop, creationTimestamp: %[1]s,
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: d, controller: true}]},
  spec: {replicas: %[2]d, template: {metadata: {labels: {app: web}}, spec: {%[3]s}}}, status: {replicas: %[2]d, readyReplicas: %[2]d}}`,
		MinutesAgo(600), d.replicas(), d.podSpec(), d.Metadata, d.Spec)
}

// Pod returns a running pod of the Deployment.
func (d BlockedDrain) Pod(name, node string, ready bool) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: shop, labels: {app: web}, creationTimestamp: %s,
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-1, uid: r, controller: true}]},
  spec: {nodeName: %s, %s}, status: {phase: Running, conditions: [{type: Ready, status: %q}]}}`,
		name, MinutesAgo(600), node, d.podSpec(), map[bool]string{true: "True", false: "False"}[ready])
}

// Budget returns the PodDisruptionBudget, as it stands with so many healthy pods.
func (d BlockedDrain) Budget(healthy int) string {
	return fmt.Sprintf(`{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web, namespace: shop, creationTimestamp: %s},
  spec: {minAvailable: %[2]d, selector: {matchLabels: {app: web}}},
  status: {observedGeneration: 99, expectedPods: %[3]d, currentHealthy: %[3]d, desiredHealthy: %[2]d, disruptionsAllowed: %[4]d}}`,
		MinutesAgo(600), d.replicas(), healthy, healthy-d.replicas())
}
