package deletion_test

import (
	"fmt"
	"testing"

	"github.com/unstick-bot/unstick/test/scenario"
)

const (
	anHourAgo  = `"2026-06-01T11:00:00Z"`
	aMinuteAgo = `"2026-06-01T11:59:00Z"`
	inAnHour   = `"2026-06-01T13:00:00Z"`

	runs    = `phase: Running, containerStatuses: [{name: app, state: {running: {}}}]`
	ended   = `phase: Failed, containerStatuses: [{name: app, state: {terminated: {exitCode: 137, finishedAt: ` + anHourAgo + `}}}]`
	serves  = `phase: Running, conditions: [{type: Ready, status: "True"}]`
	crashes = `phase: Running, containerStatuses: [{name: app, restartCount: 9, state: {waiting: {reason: CrashLoopBackOff}},
  lastState: {terminated: {exitCode: 1}}}]`
	mountsData = `volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]`

	stuck = "stuck deletion-stuck"
)

var node = scenario.ReadyNode("node-a", "", "")

func object(apiVersion, kind, meta, rest string) string {
	return fmt.Sprintf(`{apiVersion: %s, kind: %s, metadata: {uid: u, creationTimestamp: "2026-05-01T00:00:00Z", %s}, %s}`, apiVersion, kind, meta, rest)
}

func deleted(at, finalizers string) string {
	return fmt.Sprintf(`deletionTimestamp: %s, finalizers: [%s]`, at, finalizers)
}

func pod(name, meta, spec, status string) string {
	return object("v1", "Pod", "namespace: shop, name: "+name+", "+meta,
		`spec: {nodeName: node-a, containers: [{name: app, image: app}], `+spec+`}, status: {`+status+`}`)
}

func ownedBy(kind, name string) string {
	return fmt.Sprintf(`ownerReferences: [{apiVersion: apps/v1, kind: %s, name: %s, uid: u, controller: true}]`, kind, name)
}

func heldPod(name, finalizer string) string {
	return pod(name, "deletionGracePeriodSeconds: 0, "+deleted(anHourAgo, finalizer), "", ended)
}

func warning(kind, namespace, name, reason, message string) string {
	return object("v1", "Event", "namespace: shop, name: "+name+reason, fmt.Sprintf(
		`involvedObject: {kind: %s, namespace: %q, name: %s}, type: Warning, reason: %s, message: %q, firstTimestamp: %s, lastTimestamp: %s`,
		kind, namespace, name, reason, message, anHourAgo, aMinuteAgo))
}

func controller(name string, ready int) string {
	return object("apps/v1", "StatefulSet", "namespace: shop, name: "+name, fmt.Sprintf(`spec: {replicas: 1}, status: {replicas: 1, readyReplicas: %d}`, ready))
}

func pvc(meta string) string {
	return object("v1", "PersistentVolumeClaim", "namespace: shop, name: data, "+meta, `spec: {volumeName: pv-1}, status: {phase: Bound}`)
}

func pv(meta, policy, phase string) string {
	return object("v1", "PersistentVolume", "name: pv-1, "+meta, fmt.Sprintf(`spec: {persistentVolumeReclaimPolicy: %s,
  csi: {driver: ebs.csi.aws.com, volumeHandle: vol-1}, claimRef: {namespace: shop, name: data}}, status: {phase: %s}`, policy, phase))
}

func namespace(meta, spec string, conditions ...string) string {
	var list string
	for i := 0; i < len(conditions); i += 2 {
		list += fmt.Sprintf(`{type: %s, status: "True", message: %q},`, conditions[i], conditions[i+1])
	}
	return object("v1", "Namespace", "name: shop, "+meta, `spec: {finalizers: [`+spec+`]}, status: {phase: Terminating, conditions: [`+list+`]}`)
}

func deadWebhook(operation string) string {
	return object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "name: policy", `webhooks: [{name: check.example.com,
  failurePolicy: Fail, clientConfig: {service: {namespace: policy, name: gone}},
  rules: [{operations: [`+operation+`], apiGroups: [""], apiVersions: [v1], resources: [pods]}]}]`)
}

func TestPods(t *testing.T) {
	const noNetwork = `error killing pod: failed to "KillPodSandbox": failed to destroy network for sandbox "1": connection is unauthorized`
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"within a long grace period": {Objects: []string{node, pod("a", deleted(inAnHour, ""), "", runs)}, Want: "nothing"},
		"just past its grace period": {Objects: []string{node, pod("a", deleted(aMinuteAgo, ""), "", runs)}, Want: "nothing"},
		"has only just used up a long grace period": {
			Objects: []string{node, pod("a", "deletionGracePeriodSeconds: 0, "+deleted(anHourAgo, "batch.kubernetes.io/job-tracking"), "",
				`phase: Failed, containerStatuses: [{name: app, state: {terminated: {exitCode: 137, finishedAt: `+aMinuteAgo+`}}}]`)},
			Want: "nothing",
		},
		"one finalizer on many pods is one finding": {
			Objects: []string{node, heldPod("a", "kueue.x-k8s.io/managed"), heldPod("b", "kueue.x-k8s.io/managed"), controller("kueue-controller-manager", 1)},
			Want:    stuck, Says: []string{"blocks 2 pods", "kubectl logs statefulset/kueue-controller-manager"}, Never: []string{"--force"},
		},
		"only the finalizer that is named is removed": {
			Objects: []string{node, heldPod("a", "batch.kubernetes.io/job-tracking, example.com/hold")},
			Want:    stuck, Says: []string{`"path":"/metadata/finalizers/1","value":"example.com/hold"`},
		},
		"the finalizer's controller crashes": {
			Objects: []string{node, heldPod("a", "workflows.argoproj.io/status"), controller("workflow-controller", 0),
				pod("workflow-controller-0", ownedBy("StatefulSet", "workflow-controller"), "", crashes)},
			Want: "stuck crash-loop", Says: []string{"blocks 2 pods"}, Never: []string{"finalizers"},
		},
		"a dead webhook keeps the finalizer from being removed": {
			Objects: []string{node, heldPod("a", "batch.kubernetes.io/job-tracking"), deadWebhook("UPDATE")},
			Want:    "stuck webhook-down", Says: []string{"blocks 1 pod"}, Never: []string{"finalizers"},
		},
		"a StatefulSet's pod that may still write": {
			Objects: []string{node, pod("db-0", ownedBy("StatefulSet", "db")+", "+deleted(anHourAgo, ""), "", runs)},
			Want:    stuck, Says: []string{"two writers can corrupt its data"},
		},
		"the network plugin fails": {
			Objects: []string{node, pod("a", deleted(anHourAgo, ""), "", ended), warning("Pod", "shop", "a", "FailedKillPod", noNetwork)},
			Want:    stuck, Says: []string{"the network plugin on node node-a fails"},
		},
		"the network plugin's pod crashes": {
			Objects: []string{node, pod("a", deleted(anHourAgo, ""), "", ended), warning("Pod", "shop", "a", "FailedKillPod", noNetwork),
				pod("calico-node-x", ownedBy("DaemonSet", "calico-node"), "", crashes)},
			Want: "stuck crash-loop", Says: []string{"blocks 2 pods"},
		},
		"the volume's driver was uninstalled": {
			Objects: []string{node, pod("a", deleted(anHourAgo, ""), mountsData, ended), pvc(""), pv("", "Delete", "Bound"),
				object("storage.k8s.io/v1", "CSINode", "name: node-a", "spec: {drivers: []}")},
			Want: stuck, Says: []string{"driver ebs.csi.aws.com, which must unmount its volume, is not on node node-a"},
		},
		"a deletion in the foreground waits for its pod": {
			Objects: []string{node, pod("db-0", ownedBy("StatefulSet", "db")+", "+deleted(inAnHour, ""), "", runs),
				object("apps/v1", "StatefulSet", "namespace: shop, name: db, "+deleted(anHourAgo, "foregroundDeletion"), "status: {replicas: 1}")},
			Want: "nothing",
		},
	})
}

func TestVolumes(t *testing.T) {
	protected := pvc(deleted(anHourAgo, "kubernetes.io/pvc-protection"))
	attachment := object("storage.k8s.io/v1", "VolumeAttachment", "name: csi-1, "+deleted(anHourAgo, "external-attacher/ebs-csi-aws-com"),
		`spec: {attacher: ebs.csi.aws.com, nodeName: node-b, source: {persistentVolumeName: pv-1}}, status: {attached: true}`)
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"a PVC waits for a pod within its grace period": {
			Objects: []string{node, protected, pod("a", deleted(inAnHour, ""), mountsData, runs)}, Want: "nothing",
		},
		"a PVC waits for a pod that is stuck itself": {
			Objects: []string{node, protected, pod("a", deleted(anHourAgo, ""), mountsData, runs)}, Want: stuck, Says: []string{"past its grace period"},
		},
		"a new pod that cannot mount the PVC shares its finding": {
			Objects: []string{node, protected, pv("", "Retain", "Bound"), pod("old", ownedBy("ReplicaSet", "web"), mountsData, serves),
				object("v1", "Pod", "namespace: shop, name: new", `spec: {containers: [{name: app}], `+mountsData+`}, status: {phase: Pending}`)},
			Want: stuck, Says: []string{"kubectl delete pod -n shop old\n", "replacement stays Pending"}, Never: []string{"finalizers", "Retain"},
		},
		"a snapshot holds the PVC": {
			Objects: []string{pvc(deleted(anHourAgo, "snapshot.storage.kubernetes.io/pvc-as-source-protection")), controller("snapshot-controller", 1)},
			Want:    stuck, Says: []string{"that snapshot without its source"},
		},
		"a volume is attached to a node that has gone": {
			Objects: []string{node, pv(deleted(anHourAgo, "external-attacher/ebs-csi-aws-com"), "Delete", "Released"), attachment},
			Want:    stuck, Says: []string{"from node node-b, which no longer exists", "patch volumeattachment/csi-1"}, Never: []string{"patch pv/"},
		},
		"a volume's driver was uninstalled": {
			Objects: []string{pv(deleted(anHourAgo, "external-provisioner.volume.kubernetes.io/finalizer"), "Delete", "Released")},
			Want:    stuck, Says: []string{"no workload of driver ebs.csi.aws.com", "still billed"},
		},
		"the provisioner cannot delete the disk": {
			Objects: []string{pv("", "Delete", "Released"), warning("PersistentVolume", "", "pv-1", "VolumeFailedDelete", "UnauthorizedOperation")},
			Want:    stuck, Says: []string{"fails to delete the disk"},
		},
		"a released volume that nobody tries to delete": {Objects: []string{pv("", "Delete", "Released")}, Want: "nothing"},
		"a retained volume":                             {Objects: []string{pv("", "Retain", "Released")}, Want: "nothing"},
	})
}

func TestNodesAndLoadBalancers(t *testing.T) {
	deletedNode := func(lastChange string) string {
		return object("v1", "Node", "name: node-a, "+deleted(anHourAgo, "karpenter.sh/termination"),
			`status: {conditions: [{type: Ready, status: Unknown, lastTransitionTime: `+lastChange+`}]}`)
	}
	service := func(at string) string {
		return object("v1", "Service", "namespace: shop, name: web, "+deleted(at, "service.k8s.aws/resources"), "spec: {type: LoadBalancer}")
	}
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"a machine is shutting down after a long drain": {Objects: []string{deletedNode(aMinuteAgo)}, Want: "nothing"},
		"Karpenter runs and keeps an empty node": {
			Objects: []string{deletedNode(anHourAgo), controller("karpenter", 1)}, Want: stuck, Says: []string{"logs statefulset/karpenter", "running and billed"},
		},
		"a load balancer is being deleted": {Objects: []string{service(aMinuteAgo)}, Want: "nothing"},
		"a load balancer has deletion protection": {
			Objects: []string{service(anHourAgo), controller("aws-load-balancer-controller", 1), warning("Service", "shop", "web", "FailedDeployModel",
				"OperationNotPermitted: Load balancer 'x' cannot be deleted because deletion protection is enabled")},
			Want: stuck, Says: []string{"its load balancer has deletion protection"},
		},
		"an Ingress of a group": {
			Objects: []string{object("networking.k8s.io/v1", "Ingress", "namespace: shop, name: web, "+deleted(anHourAgo, "group.ingress.k8s.aws/public"), "spec: {}")},
			Want:    stuck, Says: []string{"the AWS Load Balancer Controller"},
		},
	})
}

func TestNamespaces(t *testing.T) {
	const (
		content, finalizers = "NamespaceContentRemaining", "NamespaceFinalizersRemaining"
		podsRemain          = "Some resources are remaining: pods. has 1 resource instances"
	)
	longAgo := deleted(anHourAgo, "")
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"just deleted": {Objects: []string{namespace(deleted(aMinuteAgo, ""), "kubernetes")}, Want: "waiting deletion-stuck"},
		"its pod is within a long grace period": {
			Objects: []string{node, namespace(longAgo, "kubernetes", content, podsRemain), pod("a", deleted(inAnHour, ""), "", runs)},
			Want:    "waiting deletion-stuck",
		},
		"its last pod has just gone": {Objects: []string{namespace(longAgo, "kubernetes", content, podsRemain)}, Want: "waiting deletion-stuck"},
		"its pod is stuck": {
			Objects: []string{node, namespace(longAgo, "kubernetes", content, podsRemain), heldPod("a", "example.com/hold")},
			Want:    stuck, Says: []string{"patch pod/a"}, Never: []string{"xargs"},
		},
		"only the resources of the finalizer's own product are patched": {
			Objects: []string{namespace(longAgo, "kubernetes",
				content, "Some resources are remaining: challenges.acme.cert-manager.io has 1 resource instances, sqlinstances.sql.cnrm.cloud.google.com has 1 resource instances",
				finalizers, "Some content in the namespace has finalizers remaining: acme.cert-manager.io/finalizer in 1 resource instances, "+
					"cnrm.cloud.google.com/finalizer in 1 resource instances")},
			Want: stuck, Says: []string{"get challenges.acme.cert-manager.io -n shop -o name | xargs"}, Never: []string{"sqlinstances"},
		},
		"resources that may be another finalizer's are not patched": {
			Objects: []string{namespace(longAgo, "kubernetes",
				content, "Some resources are remaining: a.one.io has 1 resource instances, b.two.io has 1 resource instances",
				finalizers, "Some content in the namespace has finalizers remaining: cleanup in 1 resource instances, protect in 1 resource instances")},
			Want: stuck, Says: []string{"get a.one.io,b.two.io"}, Never: []string{"xargs"},
		},
		"a conversion webhook has gone": {
			Objects: []string{namespace(longAgo, "kubernetes", "NamespaceDeletionContentFailure", `Failed to delete all resource types, 1 remaining: `+
				`conversion webhook for acme.cert-manager.io/v1, Kind=Challenge failed: Post "https://webhook.certs.svc:443/convert?timeout=30s": service "webhook" not found`)},
			Want: "stuck webhook-down", Never: []string{"finalize"},
		},
		"an APIService has just been deleted": {
			Objects: []string{namespace(longAgo, "kubernetes", "NamespaceDeletionDiscoveryFailure",
				"Discovery failed for some groups, 1 failing: unable to retrieve the complete list of server APIs: metrics.k8s.io/v1beta1: stale")},
			Want: "waiting deletion-stuck",
		},
		"a finalizer in its metadata": {
			Objects: []string{namespace(deleted(anHourAgo, "controller.cattle.io/namespace-auth"), "")},
			Want:    stuck, Says: []string{"Rancher", "kubectl patch namespace/shop --type=json"},
		},
		"a finalizer in its spec": {
			Objects: []string{namespace(longAgo, "example.com/audit")}, Want: stuck, Says: []string{`.spec.finalizers -= ["example.com/audit"]`},
		},
		"its controller has not begun": {
			Objects: []string{namespace(longAgo, "kubernetes")}, Want: stuck, Says: []string{"kube-controller-manager"}, Never: []string{"finalize"},
		},
	})
}

func TestADeadWebhookKeepsAFinalizerOnANamespacesContent(t *testing.T) {
	scenario.AdviceCase{
		Objects: []string{
			object("v1", "Namespace", "name: shop, "+deleted(anHourAgo, ""), `status: {conditions: [
  {type: NamespaceContentRemaining, status: "True", message: "Some resources are remaining: caches.example.com has 1 resource instances"},
  {type: NamespaceFinalizersRemaining, status: "True", message: "Some content in the namespace has finalizers remaining: example.com/flush in 1 resource instances"}]}`),
			object("apiregistration.k8s.io/v1", "APIService", "name: v1.example.com", "spec: {group: example.com, version: v1}"),
			object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "name: caches", `webhooks: [{name: caches.example.com, failurePolicy: Fail,
  clientConfig: {service: {namespace: shop, name: operator}}, rules: [{operations: [UPDATE], apiGroups: [example.com], resources: [caches]}]}]`),
		},
		Want: "stuck webhook-down, stuck deletion-stuck", Says: []string{"Nobody can remove the finalizer while a webhook of caches.example.com is down"},
	}.Run(t)
}
