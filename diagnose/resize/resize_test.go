package resize_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/unstick-bot/unstick/test/scenario"
)

const (
	stuck   = "stuck resize-stuck"
	waiting = "waiting resize-stuck"
	csi     = "csi: {driver: disk.example.com, volumeHandle: one}"

	databasePod = `{apiVersion: v1, kind: Pod, metadata: {name: db-0, namespace: shop, uid: db,
    ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, uid: set, controller: true}]},
  spec: {nodeName: only, containers: [{name: db}], volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}`
)

// growing returns a PVC that has 100Gi and asks for 200Gi, its volume, and a node.
func growing(volumeSize, source, status string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: shop, creationTimestamp: %s},
  spec: {volumeName: pv-1, resources: {requests: {storage: 200Gi}}}, status: {phase: Bound, capacity: {storage: 100Gi}, %s}}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: pv-1, uid: pv}, spec: {capacity: {storage: %s}, %s}}
---
%s`, scenario.MinutesAgo(9000), status, volumeSize, source, scenario.ReadyNode("only", "", ""))
}

func condition(kind string, minutes int) string {
	return fmt.Sprintf(`conditions: [{type: %s, status: "True", lastTransitionTime: %s}]`, kind, scenario.MinutesAgo(minutes))
}

func refused(message string) []string {
	return []string{
		growing("100Gi", csi, condition("Resizing", 1)), databasePod,
		scenario.WarningOn("PersistentVolumeClaim", "data", "VolumeResizeFailed", `resize volume "pv-1" by resizer "disk.example.com" failed: `+message),
	}
}

func TestAResizeThatIsRefused(t *testing.T) {
	cases := map[string]scenario.AdviceCase{}
	for message, says := range map[string]string{
		"api error VolumeModificationRateExceeded: Wait at least 6 hours between modifications per EBS volume.": "one change to a volume in 6 hours",
		"rpc error: code = FailedPrecondition desc = Invalid volume state attached for expansion":               "only while no pod uses it",
		"InvalidParameterValue: Volume of 17408GiB is too large for volume type gp3; maximum is 16384GiB":       "anything above 100Gi",
		"rpc error: code = Unimplemented desc = ":                                                               "cannot grow this volume",
		"UnauthorizedOperation: not authorized to perform: ec2:ModifyVolume":                                    "is denied ec2:ModifyVolume",
		"rpc error: code = ResourceExhausted desc = not enough space in the volume group":                       "is too full",
		"rpc error: code = DeadlineExceeded desc = context deadline exceeded":                                   "timing out or throttled for 40 min",
		"rpc error: code = InvalidArgument desc = provided secret is empty":                                     "controllerExpandSecretRef",
		"the array is on fire": "does not recognise",
	} {
		cases[message] = scenario.AdviceCase{Objects: refused(message), Want: stuck, Says: []string{"has 100Gi of the 200Gi", says}, Never: []string{"kubectl delete", "kubectl scale"}}
	}
	cases["by a quota"] = scenario.AdviceCase{
		Objects: refused("googleapi: Error 403: Quota 'SSD_TOTAL_GB' exceeded.  Limit: 500.0 in region us-central1."),
		Want:    "stuck cloud-quota", Says: []string{"SSD_TOTAL_GB (limit 500 GB", "the resize of PVC shop/data by 100Gi"},
	}
	scenario.RunAdviceCases(t, cases)
}

func TestAResizeWithNoErrorOfItsVolume(t *testing.T) {
	grown := func(minutes int) string { return growing("200Gi", csi, condition("FileSystemResizePending", minutes)) }
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"gets time to grow":       {Objects: []string{growing("100Gi", csi, condition("Resizing", 12))}, Want: waiting},
		"does not get hours":      {Objects: []string{growing("100Gi", csi, condition("Resizing", 120))}, Want: stuck, Says: []string{"for 2 h"}},
		"of an NFS volume":        {Objects: []string{growing("100Gi", "nfs: {server: a, path: /}", "")}, Want: stuck, Says: []string{"nothing can resize"}},
		"waits for the kubelet":   {Objects: []string{grown(3), databasePod}, Want: waiting},
		"waits for a pod to come": {Objects: []string{grown(900)}, Want: waiting, Says: []string{"when a pod next mounts it"}},
		"needs its pod restarted": {Objects: []string{grown(60), databasePod}, Want: stuck, Says: []string{"kubectl delete pod/db-0"}},
		"never has a pod deleted that nothing would make again": {
			Objects: []string{grown(60), strings.Replace(databasePod, "controller: true", "controller: false", 1)}, Want: stuck, Never: []string{"delete"},
		},
		"is past an error once the volume has grown": {
			Objects: []string{grown(1), databasePod, refused("VolumeModificationRateExceeded")[2]}, Want: waiting,
		},
		"fails in the filesystem": {
			Objects: []string{grown(60), databasePod, scenario.WarningOn("Pod", "db-0", "VolumeResizeFailed",
				`NodeExpandVolume.NodeExpandVolume failed for volume "pv-1": resize2fs: Permission denied to resize filesystem`)},
			Want: stuck, Says: []string{"growing its filesystem fails", "describe pod/db-0"}, Never: []string{"delete"},
		},
		"that is infeasible, with its events expired": {
			Objects: []string{growing("100Gi", csi, "allocatedResourceStatuses: {storage: ControllerResizeInfeasible}")},
			Want:    stuck, Says: []string{"refused the resize for good"},
		},
		"is over once the request is met": {
			Objects: []string{strings.Replace(refused("too large")[0], "storage: 200Gi", "storage: 100Gi", 1), refused("too large")[2]}, Want: "nothing",
		},
	})
}

func TestTheClaimsOfAStatefulSetShareAFinding(t *testing.T) {
	named := func(name string) string {
		claim, _, _ := strings.Cut(growing("100Gi", csi, condition("Resizing", 90)), "\n---")
		return strings.Replace(claim, "name: data,", "name: "+name+",", 1)
	}
	scenario.AdviceCase{
		Objects: []string{named("data-db-0"), named("data-db-1"), named("data-cache-0")},
		Want:    stuck + ", " + stuck, Says: []string{"blocks 2 PVCs", "blocks 1 PVC"},
	}.Run(t)
}
