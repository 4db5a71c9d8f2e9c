package faults

import (
	"fmt"
	"strings"
	"time"

	"github.com/unstick-bot/unstick/test/lab/populator"
)

// scenario is one problem, the action that fixes it, and what the people and the world around it can do.
type scenario struct {
	name, action string
	stage        func(*run)
	consent      consent
	// offer is how the card words the plan that the approver agrees to.
	offer string
	// undo is nil for a fix that has none.
	fix, undo fields

	// cure is the world's answer to the fix, where the scheduler's is not enough. vacate leaves the fix unused again.
	cure, vacate func(*run)
	endsSymptom  func(auditEntry) bool
	// makeUndoDue is set where the undo is part of the plan, and no button asks for it.
	makeUndoDue func(*run)
	// holds is set where the action only buys time, and lingers where the incident stays open after the fix.
	holds, lingers bool

	// contest changes what the plan is about, and editOtherField another field of the same target. Either may be nil.
	contest, editOtherField func(*run)
	// crowd adds a pod that keeps the stuck ones off the fix's node. It may be nil.
	crowd func(*run)
	// conditional is set where the server refuses a write whose target has changed since it was read.
	conditional bool
	// rereads is set where the action reads again between the intent and the write.
	rereads bool
	// settles is how long the bot waits for a write that may never have been sent, where that is minutes.
	settles time.Duration
}

var scenarios = []*scenario{
	labelNode, uncordonNode, restartTransfer,
	rollbackDeployment,
	grantBucket, raiseGKEPool, raiseGKELimit, enableAutoprovisioning, addZone, requestGCPQuota,
	widenNodePool, raiseNodePoolLimit, raiseManagedGroup, raisePlainGroup, requestAWSQuota,
	completeLaunch, extendLaunch, abandonLaunch,
	addReplica,
	deletePod, deleteJob, cordonNode,
}

func podPlaced(entry auditEntry) bool { return entry.Object.Subresource == "binding" }

func copyStarted(entry auditEntry) bool {
	return entry.Object.Resource == "pods" && strings.HasSuffix(entry.Object.Name, "-copying")
}

const (
	classLabel  = "cloud.google.com/compute-class"
	teamLabel   = `{"metadata": {"labels": {"example.com/owner": "someone"}}}`
	nodesPath   = "/api/v1/nodes/"
	nodeClassIs = "nodes/fit-1 metadata.labels." + classLabel
)

var labelNode = &scenario{
	name: "label-node", action: "label-node", offer: "label node fit-1",
	stage: func(r *run) { r.apply(r.sharedFile("compute-class.yaml")) },
	fix:   fields{nodeClassIs: "gcs-to-hdml-compute-class"}, undo: fields{nodeClassIs: ""},
	endsSymptom: podPlaced, conditional: true,
	contest: func(r *run) {
		r.patch(nodesPath+r.own("fit-1"), fmt.Sprintf(`{"metadata": {"labels": {%q: "other"}}}`, classLabel))
	},
	editOtherField: func(r *run) { r.patch(nodesPath+r.own("fit-1"), teamLabel) },
	crowd: func(r *run) {
		r.apply(`{apiVersion: v1, kind: Pod, metadata: {name: large, namespace: ml},
  spec: {nodeName: fit-1, containers: [{name: main, image: example.com/large:1, resources: {requests: {cpu: "30"}}}]}}`)
	},
}

var uncordonNode = &scenario{
	name: "uncordon-node", action: "uncordon-node", offer: "uncordon node only",
	stage: func(r *run) { r.apply(r.sharedFile("cordoned.yaml")) },
	fix:   fields{"nodes/only spec.unschedulable": ""}, undo: fields{"nodes/only spec.unschedulable": "true"},
	endsSymptom: podPlaced, conditional: true,
	contest: func(r *run) {
		r.patch(nodesPath+r.own("only"), fmt.Sprintf(`{"spec": {"unschedulable": %t}}`, r.fault.phase == undoPhase))
	},
	editOtherField: func(r *run) { r.patch(nodesPath+r.own("only"), teamLabel) },
	crowd: func(r *run) {
		r.apply(`{apiVersion: v1, kind: Pod, metadata: {name: loner, namespace: shop},
  spec: {nodeName: only, containers: [{name: main, image: example.com/loner:1}], affinity: {podAntiAffinity: {
    requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: ` + runKey + `, labelSelector: {matchLabels: {app: web}}}]}}}}`)
	},
}

const claimObject = "persistentvolumeclaims/" + populator.Claim

var restartTransfer = &scenario{
	name: "restart-transfer", action: "restart-transfer", offer: "110Gi",
	stage:       func(r *run) { r.stageTransfer(populator.DiskFull, 100<<30) },
	fix:         fields{claimObject: "delete", claimObject + " spec.resources.requests.storage": "110Gi"},
	cure:        (*run).startCopy,
	endsSymptom: copyStarted, lingers: true, conditional: true, rereads: true,
	editOtherField: func(r *run) {
		r.patch("/api/v1/namespaces/"+r.namespace()+"/persistentvolumeclaims/"+populator.Claim, teamLabel)
	},
}
