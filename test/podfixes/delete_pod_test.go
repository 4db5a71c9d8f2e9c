package podfixes

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// statefulSet has a template of revision web-2, and only pods of web-1.
func statefulSet(replicas int, spec, podSpec string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: web, namespace: shop, uid: web},
  status: {observedGeneration: 99, replicas: %d, currentReplicas: %[1]d, currentRevision: web-1, updateRevision: web-2},
  spec: {replicas: %[1]d, template: {spec: {%[3]s}}, %[2]s}}`, replicas, spec, podSpec)
}

var (
	web0 = pod{name: "web-0", owner: "StatefulSet/web", node: "a", revision: "web-1", status: badImage}
	web1 = pod{name: "web-1", owner: "StatefulSet/web", node: "b", revision: "web-1", status: ready}
	// corrected is a StatefulSet whose image has been corrected, and that keeps its old pod.
	corrected = []string{node("a", "", ""), node("b", "", ""), statefulSet(1, "", app("web:2")), web0.String()}

	web0Path = deletionOf("/api/v1/namespaces/shop/pods/web-0")
)

func replacement(status string) string {
	return web0.with(func(p *pod) {
		p.uid, p.revision, p.created, p.spec, p.status = "second", "web-2", "12:00", app("web:2"), status
	})
}

func TestASupersededPodIsDeletedAndItsReplacementAwaited(t *testing.T) {
	r := newRig(t, "delete-pod", corrected...)
	offer := r.offer("delete pod shop/web-0", "the image of app from web:1 to web:2", "fits on 2 nodes", "Cannot be undone")
	receipt := r.run(offer)
	r.advance(receipt, time.Second, v1alpha1.Verifying)
	r.apply(replacement(ready))
	r.advance(receipt, time.Second, v1alpha1.Verifying)
	r.apply(replacement(betweenCrashes))
	r.advance(receipt, time.Minute, v1alpha1.Verifying)
	r.apply(replacement(ready))
	r.advance(receipt, time.Second, v1alpha1.Fixed, "is ready on node a")
	r.mustHaveWritten(web0Path)

	history, err := r.journal.History(t.Context())
	r.check(err)
	if _, err := history.UndoOf(receipt.ID); err == nil {
		t.Error("a deletion has an undo")
	}
}

func TestADeletionIsNotFixedWithoutAReadyReplacement(t *testing.T) {
	r := newRig(t, "delete-pod", corrected...)
	receipt := r.run(r.offer())
	r.apply(replacement(badImage))
	r.advance(receipt, 11*time.Minute, v1alpha1.NotFixed, "no replacement is ready")
	r.mustHaveWritten(web0Path)
}

func TestAReplacementWithTheSameNameIsNotDeletedToo(t *testing.T) {
	// This one is stuck and outdated as well, so nothing but its UID tells it from the first.
	namesake := web0.with(func(p *pod) { p.uid = "second" })

	t.Run("by the first approval", func(t *testing.T) {
		testNever(t, "delete-pod", corrected, map[string]never{"it is replaced": {change: []string{namesake}}})
	})
	t.Run("after a lost reply", func(t *testing.T) {
		r := newRig(t, "delete-pod", corrected...)
		receipt := r.run(r.offer())
		receipt.Outcome = v1alpha1.Writing
		r.apply(namesake)
		r.advance(receipt, time.Minute, v1alpha1.Verifying)
		r.mustHaveWritten(web0Path)
	})
	t.Run("by a new approval within the cooldown", func(t *testing.T) {
		r := newRig(t, "delete-pod", corrected...)
		r.run(r.offer())
		r.apply(namesake)
		if _, err := r.start(r.offer()); err == nil || !strings.Contains(err.Error(), "cooldown") {
			t.Errorf("got %v", err)
		}
		r.mustHaveWritten(web0Path)
	})
}

func TestDeletePodNever(t *testing.T) {
	template := func(podSpec string) []string { return []string{statefulSet(1, "", podSpec)} }
	testNever(t, "delete-pod", corrected, map[string]never{
		"deletes a ready pod":  {change: []string{web0.with(func(p *pod) { p.status = betweenCrashes })}, because: "it is ready"},
		"deletes a bare pod":   {change: []string{web0.with(func(p *pod) { p.owner = "" })}},
		"deletes a pod again":  {change: []string{web0.with(func(p *pod) { p.metadata = "deletionTimestamp: " + at("11:40") })}, because: "never forces"},
		"gets the same pod":    {change: []string{web0.with(func(p *pod) { p.revision = "web-2" })}, because: "its replacement would be the same"},
		"gets the same image":  {change: template(app("web:1")), because: "would pull the same image"},
		"gets a pod too large": {change: template(requesting("8")), because: "no node would take it"},
		"gets a pod that lacks a ConfigMap": {
			change: template(app("web:2") + ", volumes: [{name: v, configMap: {name: absent}}]"), because: "ConfigMap shop/absent does not exist",
		},
		"gets a pod that lacks its ServiceAccount": {change: template(app("web:2") + ", serviceAccountName: absent"), because: "shop/absent does not exist"},
		"gets a pod over the quota": {
			change: plus(template(requesting("2")), `{apiVersion: v1, kind: ResourceQuota, metadata: {name: team, namespace: shop},
  status: {hard: {requests.cpu: 1}, used: {requests.cpu: 0}}}`),
			because: "ResourceQuota shop/team",
		},
		"gets an image that another pod cannot pull": {
			change: []string{pod{name: "trial", node: "b", spec: app("web:2"), status: badImage}.String()}, because: "pod trial cannot pull",
		},
		"gets the old revision again": {
			change: []string{statefulSet(2, "updateStrategy: {type: RollingUpdate}", app("web:2")), web1.String()}, because: "no rollingUpdate field",
		},
	})

	testNever(t, "delete-pod", plus(brokenNetwork, node("a", "", cordoned)), map[string]never{
		"moves a bare pod":             {change: []string{stranded.with(func(p *pod) { p.owner = "" })}, because: "it has no controller"},
		"moves an operator's pod":      {change: []string{stranded.with(func(p *pod) { p.owner = "Runner/web" })}, because: "cannot tell whether"},
		"moves a pod to the same node": {change: []string{node("a", "", "")}, because: "could go to node a again"},
		"moves a pod to no node":       {change: []string{node("b", "", cordoned)}, because: "no node is schedulable"},
	})
}

// deletedPVC goes, with its data, once no pod has the volume mountsDeletedPVC.
var deletedPVC = `{apiVersion: v1, kind: PersistentVolumeClaim, spec: {volumeName: disk}, status: {phase: Bound},
  metadata: {name: old, namespace: shop, deletionTimestamp: ` + at("11:00") + `, finalizers: [kubernetes.io/pvc-protection]}}`

const mountsDeletedPVC = ", volumes: [{name: v, persistentVolumeClaim: {claimName: old}}]"

func TestAPodThatHoldsADeletedPVCIsNotDeleted(t *testing.T) {
	testNever(t, "delete-pod", plus(corrected, web0.with(func(p *pod) { p.spec = app("web:1") + mountsDeletedPVC })), map[string]never{
		"though its replacement does not need it": {change: []string{deletedPVC}, because: "it holds PVC shop/old, which has been deleted"},
	})
}

func TestAPodThatIsBeingDeletedIsLeftAloneAtTheWrite(t *testing.T) {
	r := newRig(t, "delete-pod", corrected...)
	r.journal.afterBegin = func() { r.apply(web0.with(func(p *pod) { p.metadata = "deletionTimestamp: " + at("12:00") })) }
	receipt, err := r.start(r.offer())
	r.check(err)
	r.mustHaveWritten()
	r.mustSay(receipt.Detail.String(), "never forces")
}

func TestWhereDeletePodIsOffered(t *testing.T) {
	nodes := corrected[:2]
	lone := pod{name: "web-x", owner: "ReplicaSet/web", node: "a", status: badImage}
	plain := plus(nodes, replicaSet("web", 1, 0, app("web:1")), lone.String())
	const account = `{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: shop}, imagePullSecrets: [{name: login}]}`
	secret := func(name string) string {
		return app("web:1") + ", volumes: [{name: v, secret: {secretName: " + name + "}}]"
	}
	lacksSecret := []string{
		web0.with(func(p *pod) { p.spec, p.status = secret("tls"), creating }),
		warning(web0, "FailedMount", `MountVolume.SetUp failed for volume "v" : secret "tls" not found`),
	}
	claim := func(name string) string {
		return app("web:1") + ", volumes: [{name: v, persistentVolumeClaim: {claimName: " + name + "}}]"
	}
	const bound = `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: shop}, spec: {volumeName: disk}, status: {phase: Bound}}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, status: {phase: Bound}}`
	noSidecar := plus(nodes, replicaSet("web", 2, 1, app("web:1")),
		lone.with(func(p *pod) {
			p.status, p.spec = creating, app("web:1")+", volumes: [{name: v, csi: {driver: gcsfuse.csi.storage.gke.io}}]"
		}),
		warning(lone, "FailedMount", `MountVolume.SetUp failed for volume "v" : rpc error: the webhook failed to inject the sidecar container into the Pod spec`))
	twin := func(created string) string {
		return pod{name: "web-y", owner: "ReplicaSet/web", node: "b", created: created, status: ready}.String()
	}

	checkProposals(t, "delete-pod", map[string]proposalCase{
		"a request that has been lowered": {
			objects: plus(nodes, statefulSet(1, "", requesting("1")), web0.with(func(p *pod) { p.node, p.spec, p.status = "", requesting("8"), unschedulable })),
			says:    "the cpu request of app from 8 to 1",
		},
		"the same on GKE, with no cloud connected": {
			objects: []string{
				node("a", "cloud.google.com/gke-nodepool: main", "providerID: gce://example/us-central1-a/gke-prod-main-1a2b3c4d-a"),
				statefulSet(1, "", requesting("1")), web0.with(func(p *pod) { p.node, p.spec, p.status = "", requesting("8"), unschedulable }),
			},
			says: "fits on node a",
		},
		"a replacement that needs the old pod's room": {
			objects: []string{node("a", "", ""), statefulSet(1, "", requesting("4")), web0.with(func(p *pod) { p.spec, p.status = requesting("3"), crashing })},
			says:    "fits on node a",
		},
		"a command that has been changed": {
			objects: plus(nodes, statefulSet(1, "", app("web:1")), web0.with(func(p *pod) { p.status = crashing })), says: "does not compare",
		},
		"a claimName that has been corrected": {
			objects: plus(nodes, bound, statefulSet(1, "", claim("data")),
				web0.with(func(p *pod) { p.node, p.spec, p.status = "", claim("daat"), unschedulable })),
			says: "gets the new revision",
		},
		"a Secret's name that has been corrected": {objects: plus(plus(nodes, lacksSecret...), statefulSet(1, "", secret("cert"))), says: "from tls to cert"},
		"the first of two pods":                   {objects: plus(corrected, statefulSet(2, "", app("web:2")), web1.String()), says: "goes on to replace its other pods"},
		"the lower of two stuck pods": {
			objects: plus(corrected, statefulSet(2, "", app("web:2")), web1.with(func(p *pod) { p.created, p.status = "11:00", badImage })),
			says:    "delete pod shop/web-0",
		},
		"a pod with an emptyDir": {
			objects: plus(corrected, web0.with(func(p *pod) { p.spec = app("web:1") + ", volumes: [{name: v, emptyDir: {}}]" })), says: "data of its emptyDir",
		},
		"a ServiceAccount that has gained a pull secret": {objects: plus(plain, account), says: "ServiceAccount default has now (login)"},
		"a webhook that adds the sidecar again":          {objects: plus(noSidecar, twin("11:50")), says: "gets the sidecar"},
		"a cordoned node with no network":                {objects: plus(brokenNetwork, node("a", "", cordoned)), says: "stays off node a"},

		"a bad image":  {objects: plain, withheld: "its replacement would be the same"},
		"a crash loop": {objects: plus(plain, lone.with(func(p *pod) { p.status = crashing })), withheld: "its replacement would be the same"},
		"a pull secret that the pod has": {
			objects:  plus(plain, account, lone.with(func(p *pod) { p.spec = app("web:1") + ", imagePullSecrets: [{name: login}]" })),
			withheld: "its replacement would be the same",
		},
		"a Secret that the new revision needs too": {
			objects: plus(plus(nodes, lacksSecret...), statefulSet(1, "", strings.Replace(secret("tls"), "web:1", "web:2", 1))), withheld: "the same ConfigMaps and Secrets",
		},
		"a webhook that may still be down": {objects: plus(noSidecar, twin("11:00")), withheld: "no newer pod shows"},
		"a pod behind one that is missing": {
			objects: plus(nodes, statefulSet(1, "", app("web:2")), web1.with(func(p *pod) { p.status = badImage })), withheld: "until pod web-0 is ready",
		},
		"a pod that a partition holds back": {
			objects: plus(corrected, statefulSet(1, "updateStrategy: {rollingUpdate: {partition: 1}}", app("web:2"))), withheld: "nothing shows that its replacement",
		},
	})
}

func TestEachTeamIsOfferedItsOwnPod(t *testing.T) {
	theirs := pod{name: "web-z", namespace: "bank", owner: "ReplicaSet/web", node: "a", status: creating}
	inBank := func(object string) string { return strings.Replace(object, "namespace: shop", "namespace: bank", 1) }
	r := newRig(t, "delete-pod", plus(brokenNetwork, node("a", "", cordoned), theirs.String(), noNetwork(theirs), inBank(replicaSet("web", 1, 0, app("web:1"))),
		`{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: bank}}`)...)
	offers, withheld := r.assess()
	if len(offers) != 2 {
		t.Fatalf("%d offers: %s", len(offers), withheld)
	}
	for _, offer := range offers {
		if teams := offer.Namespaces(); len(teams) != 1 || teams[0] != offer.Plan.Target.Namespace {
			t.Errorf("the offer to %s is for %v", offer.Summary, teams)
		}
		r.run(offer)
	}
}

func TestAnotherPodsRecoveryDoesNotPassForTheReplacement(t *testing.T) {
	other := pod{name: "web-z", owner: "ReplicaSet/web", node: "b", created: "11:59", status: creating}
	r := newRig(t, "delete-pod", plus(brokenNetwork, node("a", "", cordoned), replicaSet("web", 3, 1, app("web:1")), other.String())...)
	receipt := r.run(r.offer("web-x"))
	r.apply(other.with(func(p *pod) { p.status = ready }))
	r.advance(receipt, time.Minute, v1alpha1.Verifying)
	r.apply(pod{name: "web-n", owner: "ReplicaSet/web", node: "b", created: "12:00", status: ready}.String())
	r.advance(receipt, time.Second, v1alpha1.Fixed, "web-n, is ready on node b")
}
