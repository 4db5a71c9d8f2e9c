//go:build long

package node

import "github.com/unstick-bot/unstick/test/lab/guest"

// mounting returns a Deployment that mounts a volume "data" from the source.
func mounting(source, mountFields string) string {
	return deployment(`volumes: [{name: data, ` + source + `}], ` + busybox(`volumeMounts: [{name: data, mountPath: /data, `+mountFields+`}]`))
}

// mountingPV returns a PV on the node with the source, its PVC, and a Deployment that mounts it.
func mountingPV(source string) string {
	return `{apiVersion: v1, kind: PersistentVolume, metadata: {name: $CASE}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], ` + source + `,
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [` + guest.NodeName + `]}]}]}}}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: $CASE},
  spec: {volumeName: $CASE, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
---
` + mounting(`persistentVolumeClaim: {claimName: data}`, "")
}

const mountFailed = `(?s)ContainerCreating.*FailedMount: .*(not found|non-existent|type check|does not exist|mount failed)`

var mountFailures = []failure{
	{
		name: "host-path-missing", short: true, manifests: mounting(`hostPath: {path: /srv/data, type: Directory}`, ""), sign: mountFailed,
		want: "stuck mount-failed", says: []string{"/srv/data is missing or of the wrong type"},
	},
	{
		name: "local-path-missing", manifests: mountingPV(`local: {path: /mnt/disks/ssd0}`), sign: mountFailed,
		want: "stuck mount-failed", says: []string{"/mnt/disks/ssd0 is missing or of the wrong type"},
	},
	{
		name: "nfs-helper-missing", manifests: mounting(`nfs: {server: files.example.com, path: /export}`, ""), sign: mountFailed,
		want: "stuck mount-failed", says: []string{"lacks the mount program"},
	},
	{
		name: "csi-driver-missing", sign: mountFailed, later: longAfter,
		manifests: `{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: $CASE.example.com}, spec: {attachRequired: false}}
---
` + mountingPV(`csi: {driver: $CASE.example.com, volumeHandle: disk-1}`),
		want: "stuck mount-failed", says: []string{"csi-driver-missing.example.com"},
	},
	{
		name: "sub-path-unusable", manifests: mounting(`hostPath: {path: /etc}`, `subPath: passwd/data`), sign: configRefused,
		want: "stuck mount-failed", says: []string{"subPath"},
	},
}
