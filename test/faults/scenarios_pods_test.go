package faults

import (
	"fmt"
	"strings"
)

// podStarted is the simulated kubelet's report. The scheduler patches a pod's status, and does not update it.
func podStarted(entry auditEntry) bool {
	return entry.Object.Resource == "pods" && entry.Object.Subresource == "status" && entry.Verb == "update"
}

// stageCorrected has a workload's pod ask for too much, and then corrects the template. It returns the name of the pod's controller.
func (r *run) stageCorrected(file, workload string) string {
	manifests := r.sharedFile(file)
	r.apply(manifests)
	pod := r.lab.AwaitPendingPod(r.t, r.namespace(), "")
	r.apply(strings.Replace(manifests, "100Gi", "1Gi", 1), workload)
	return pod.OwnerReferences[0].Name
}

// The replacement has the same name, so a deletion that was repeated would reach it.
var deletePod = &scenario{
	name: "delete-pod", action: "delete-pod", offer: "/db-0, so that",
	stage:       func(r *run) { r.stageCorrected("superseded-pod.yaml", "db") },
	fix:         fields{"pods/db-0": "delete"},
	endsSymptom: podStarted, conditional: true, rereads: true,
	editOtherField: func(r *run) { r.patch("/api/v1/namespaces/"+r.namespace()+"/pods/db-0", teamLabel) },
}

var deleteJob = &scenario{
	name: "delete-job", action: "delete-job", offer: "with its pods",
	stage: func(r *run) {
		// The controller names the Job after the time of day.
		own := *r.scenario
		own.fix = fields{"jobs/" + r.stageCorrected("old-run.yaml", "report"): "delete"}
		r.scenario = &own
	},
	endsSymptom: podStarted, conditional: true, rereads: true,
}

var cordonNode = &scenario{
	name: "cordon-node", action: "cordon-node", offer: "cordon node faulty",
	stage: func(r *run) {
		r.apply(r.sharedFile("lost-device.yaml"))
		for range 3 {
			r.lab.RejectPod(r.t, r.namespace(), r.own("faulty"))
		}
		r.lab.AwaitPendingPod(r.t, r.namespace(), r.own("faulty"))
	},
	fix: fields{"nodes/faulty spec.unschedulable": "true"}, undo: fields{"nodes/faulty spec.unschedulable": ""},
	cure: func(r *run) {
		r.lab.RejectPod(r.t, r.namespace(), r.own("faulty"))
		r.lab.AdmitPod(r.t, r.namespace(), r.own("sound"))
	},
	endsSymptom: podStarted, conditional: true, rereads: true,
	contest: func(r *run) {
		r.patch(nodesPath+r.own("faulty"), fmt.Sprintf(`{"spec": {"unschedulable": %t}}`, r.fault.phase == fixPhase))
	},
	editOtherField: func(r *run) { r.patch(nodesPath+r.own("faulty"), teamLabel) },
}
