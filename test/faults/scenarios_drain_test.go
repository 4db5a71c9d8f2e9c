package faults

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/unstick-bot/unstick/test/lab"
)

const gatewayReplicas = "deployments/gateway spec.replicas"

var addReplica = &scenario{
	name: "add-replica", action: "add-replica", offer: "from 1 to 2 replicas",
	stage: (*run).stageBlockedDrain,
	fix:   fields{gatewayReplicas: "2"}, undo: fields{gatewayReplicas: "1"},
	cure: func(r *run) { r.makeReady("new") }, makeUndoDue: (*run).evictFromOldNode,
	endsSymptom: extraPodReady, lingers: true, conditional: true,
	contest:        func(r *run) { r.patch(r.gatewayPath(), `{"spec": {"replicas": 3}}`) },
	editOtherField: func(r *run) { r.patch(r.gatewayPath(), teamLabel) },
}

// plannedUndoScripts strike the undo that no button asks for. They have no numbers yet.
func plannedUndoScripts() (scripts []script) {
	for _, fault := range []fault{
		{kill, after, intentStored, undoPhase}, {kill, after, theWrite, undoPhase}, {longFreeze, after, fence, undoPhase},
		{contest, before, theWrite, undoPhase},
	} {
		scripts = append(scripts, script{scenario: addReplica, fault: fault})
	}
	return scripts
}

func (r *run) gatewayPath() string {
	return "/apis/apps/v1/namespaces/" + r.namespace() + "/deployments/gateway"
}

// stageBlockedDrain leaves it to the run to say when a pod is ready.
func (r *run) stageBlockedDrain() {
	unready := "metadata: {annotations: {" + lab.KubeletAnnotation + ": " + lab.Unready + "}, labels: {app: gateway}}"
	r.apply(strings.Replace(r.sharedFile("single-replica.yaml"), "metadata: {labels: {app: gateway}}", unready, 1))
	r.makeReady("old")
	r.lab.CordonAnHourAgo(r.t, r.own("old"), r.namespace(), "gateway")
	r.apply(`{apiVersion: v1, kind: Node, metadata: {name: new}, status: {allocatable: {cpu: 1, pods: 9}, conditions: [{type: Ready, status: "True"}]}}`)
}

func (r *run) runningOn(node string) (pod corev1.Pod) {
	lab.WaitFor(r.t, "a pod to run on node "+node, func() bool {
		running := metav1.ListOptions{FieldSelector: "status.phase=Running,spec.nodeName=" + r.own(node)}
		pods, err := r.lab.Client.CoreV1().Pods(r.namespace()).List(r.t.Context(), running)
		if err != nil || len(pods.Items) == 0 {
			return false
		}
		pod = pods.Items[0]
		return true
	})
	return pod
}

// makeReady names the node as the field manager, which tells the judge which pod it was.
func (r *run) makeReady(node string) {
	pod := r.runningOn(node)
	const ready = `[{"op": "replace", "path": "/status/conditions", "value": [{"type": "Ready", "status": "True"}]},
  {"op": "replace", "path": "/status/containerStatuses/0/ready", "value": true}]`
	_, err := r.lab.Client.CoreV1().Pods(r.namespace()).Patch(r.t.Context(), pod.Name, types.JSONPatchType, []byte(ready),
		metav1.PatchOptions{FieldManager: "kubelet-" + node}, "status")
	r.must(err)
}

func extraPodReady(entry auditEntry) bool {
	return strings.Contains(entry.URI, "fieldManager=kubelet-new")
}

func (r *run) evictFromOldNode() {
	eviction := &policyv1.Eviction{ObjectMeta: metav1.ObjectMeta{Name: r.runningOn("old").Name, Namespace: r.namespace()}}
	r.must(r.lab.Client.CoreV1().Pods(r.namespace()).EvictV1(r.t.Context(), eviction))
}

// awaitPlannedUndo is pursue for an undo that is part of the plan. To the judge, the moment that makes it due is its approval.
func (r *run) awaitPlannedUndo() {
	faulty := r.fault.phase == undoPhase
	if faulty && r.participant != nil {
		r.participant.awaitOthers()
	}
	r.mutex.Lock()
	r.phase = undoPhase
	r.mutex.Unlock()
	if faulty && r.fault.at == press {
		r.deal(faultRequest{&exchange{}, make(chan struct{})})
	}
	r.seen.approvals = append(r.seen.approvals, approval{time.Now(), undoPhase})
	r.makeUndoDue(r)
	r.await("the planned undo to be made or given up", func() bool {
		return r.says("Undone:") || !r.seen.contestedAt.IsZero() && slices.ContainsFunc([]string{"will not be undone as planned", "Reverted:"}, r.says)
	})
	if faulty {
		r.seeFaultThrough()
	}
}
