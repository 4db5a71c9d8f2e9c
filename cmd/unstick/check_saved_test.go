package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// TestCheckOnASnapshot has the cases that need what the lab lacks, such as a cloud's nodes. Their live objects join the docs' example.
func TestCheckOnASnapshot(t *testing.T) {
	const (
		gke, eks = "cloud.google.com/gke-nodepool: a", "eks.amazonaws.com/nodegroup: a"
		gpu      = "resources: {limits: {nvidia.com/gpu: 1}}"
		critical = "priorityClassName: system-node-critical"
		onArm    = "nodeSelector: {kubernetes.io/arch: arm64}"
	)
	tainted := func(labels, key, value string) []string {
		return []string{fmt.Sprintf(`{apiVersion: v1, kind: Node, metadata: {name: special, labels: {%s, %s: %s}},
  spec: {taints: [{key: %[2]s, value: %[3]s, effect: NoSchedule}]},
  status: {allocatable: {cpu: 4, pods: 110, nvidia.com/gpu: 1}, conditions: [{type: Ready, status: "True"}]}}`, labels, key, value)}
	}
	app := func(pod, container string) string { return workloadOf("Deployment", "app", "", pod, container) }
	ingress := func(class string) string {
		return object("networking.k8s.io/v1", "Ingress", "app", "spec: {ingressClassName: "+class+"}")
	}
	nginx := clusterObject("networking.k8s.io/v1", "IngressClass", "nginx", "spec: {controller: k8s.io/ingress-nginx}")
	disks := clusterObject("storage.k8s.io/v1", "StorageClass", "gp3", "provisioner: ebs.csi.aws.com\nvolumeBindingMode: WaitForFirstConsumer")
	placed := object("v1", "Pod", "placed", "spec: {nodeName: node-a, schedulerName: packer, containers: [{name: a}]}\nstatus: {phase: Running}")

	for name, c := range map[string]checkCase{
		"GKE tolerates a GPU's taint": {live: tainted(gke, "nvidia.com/gpu", "present"), release: []string{app("", gpu)}, never: []string{"STUCK"}},
		"so does EKS":                 {live: tainted(eks, "nvidia.com/gpu", "present"), release: []string{app("", gpu)}, never: []string{"STUCK"}},
		"a plain cluster does not":    {live: tainted("a: b", "nvidia.com/gpu", "present"), release: []string{app("", gpu)}, says: []string{"does not tolerate"}},
		"GKE tolerates Arm's taint":   {live: tainted(gke, "kubernetes.io/arch", "arm64"), release: []string{app(onArm, "")}, never: []string{"STUCK"}},
		"EKS does not":                {live: tainted(eks, "kubernetes.io/arch", "arm64"), release: []string{app(onArm, "")}, says: []string{"does not tolerate"}},
		"GKE tolerates a compute class's taint": {live: tainted(gke, "cloud.google.com/compute-class", "fast"),
			release: []string{app("nodeSelector: {cloud.google.com/compute-class: fast}", "")}, never: []string{"STUCK"}},

		"GKE wants a quota for a critical pod": {live: tainted(gke, "a", "b"), release: []string{app(critical, "")},
			says: []string{"MAY GET STUCK", "admits PriorityClass system-node-critical only under a ResourceQuota"}},
		"the release brings that quota": {live: tainted(gke, "a", "b"), says: []string{"no problem found."}, release: []string{app(critical, ""),
			object("v1", "ResourceQuota", "critical", `spec: {hard: {pods: 9},
  scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [system-node-critical]}]}}`)}},
		"other clusters want none": {release: []string{app(critical, "")}, says: []string{"no problem found."}},

		"a pod's limit is its request": {release: []string{app("resources: {limits: {cpu: 50}}", "")}, says: []string{"needs 50 CPU"}},
		"unless a container has one":   {release: []string{app("resources: {limits: {cpu: 50}}", cpu("1"))}, says: []string{"no problem found."}},

		"a scheduler that nothing serves": {release: []string{app("schedulerName: default", "")}, says: []string{"MAY GET STUCK", "default-scheduler"}},
		"a scheduler that has placed a pod": {live: []string{placed}, release: []string{app("schedulerName: packer", "")},
			says: []string{"What another scheduler would do with Deployment shop/app", "no problem found."}},
		"a scheduling gate": {release: []string{app("schedulingGates: [{name: a}]", "")}, says: []string{"scheduling gates of Deployment shop/app"}},
		"a ResourceClaim": {release: []string{app("resourceClaims: [{name: a, resourceClaimTemplateName: a}]", "")},
			says: []string{"does not simulate ResourceClaims", "not everything could be seen"}},

		"a mistyped IngressClass": {release: []string{nginx, ingress("ngnix")},
			says: []string{"Ingress shop/app would get no address: its IngressClass, ngnix, does not exist"}},
		"an IngressClass of the release": {release: []string{nginx, ingress("nginx")}, says: []string{"no problem found."}},
		"a disk for many writers": {release: []string{disks, strings.Replace(claim("gp3", "1Gi"), "Once", "Many", 1), app(mountsData, "")},
			says: []string{"WOULD GET STUCK", "cannot make it ReadWriteMany"}},
		"a disk for one writer": {release: []string{disks, claim("gp3", "1Gi"), app(mountsData, "")}, says: []string{"no problem found."}},
	} {
		t.Run(name, func(t *testing.T) {
			in := func(parts []string) string { return strings.ReplaceAll(strings.Join(parts, "\n---\n"), "NS", "shop") }
			printed, _ := run(t, in(c.release), "check", "-f", "-", "--snapshot", exampleWith(t, in(c.live)))
			isThere := func(words string) bool { return strings.Contains(strings.Join(strings.Fields(printed), " "), words) }
			isMissing := func(words string) bool { return !isThere(words) }
			if slices.ContainsFunc(c.says, isMissing) || slices.ContainsFunc(c.never, isThere) || isMissing("Checked") {
				t.Errorf("want %q and not %q, got:\n%s", c.says, c.never, printed)
			}
		})
	}
}

// exampleWith returns a folder that has the example snapshot and more objects.
func exampleWith(t *testing.T, objects string) string {
	if objects == "" {
		return exampleSnapshot
	}
	folder := t.TempDir()
	example, err := os.ReadFile(exampleSnapshot)
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{"snapshot.json": string(example), "more.yaml": "# more\n" + objects} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}
