package podfixes

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// The runs that were due at 11:00 and at noon.
const firstRun, nextRun = "report-29671860", "report-29671920"

func cronJob(spec, podSpec string) string {
	return fmt.Sprintf(`{apiVersion: batch/v1, kind: CronJob, metadata: {name: report, namespace: shop, creationTimestamp: %s},
  spec: {%s, jobTemplate: {spec: {template: {spec: {%s}}}}}, status: {lastScheduleTime: %s, active: [{name: %s}]}}`,
		at("01:00"), spec, podSpec, at("11:00"), firstRun)
}

func job(name, owner, spec, status string) string {
	return fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, metadata: {name: %s, namespace: shop, creationTimestamp: %s, %s}, spec: {%s}, status: {%s}}`,
		name, at("11:00"), ownedBy(owner), spec, status)
}

func run(name, status string) string {
	return job(name, "CronJob/report", "template: {spec: {"+app("web:1")+"}}", status)
}

const (
	forbid    = `schedule: "*/10 * * * *", concurrencyPolicy: Forbid`
	completed = `succeeded: 1, conditions: [{type: Complete, status: "True"}]`
)

var (
	runPod = pod{name: "run-x", owner: "Job/" + firstRun, node: "a", created: "11:00", status: badImage}
	// oldRun is a CronJob whose image has been corrected, and whose old Job blocks it.
	oldRun = []string{node("a", "", ""), cronJob(forbid, app("web:2")), run(firstRun, "active: 1"), runPod.String()}

	runPath = deletionOf("/apis/batch/v1/namespaces/shop/jobs/" + firstRun)
)

func TestAnOldRunIsDeletedAndTheNextAwaited(t *testing.T) {
	r := newRig(t, "delete-job", plus(oldRun, run("report-29671800", completed), run("report-manual", completed), run("report-1780311600", completed))...)
	receipt := r.run(r.offer("delete Job shop/"+firstRun, "starts at once", "from web:1 to web:2", "Cannot be undone"))
	r.advance(receipt, time.Second, v1alpha1.Verifying)
	next := pod{name: "run-y", owner: "Job/" + nextRun, node: "a", created: "12:00", status: creating}
	r.apply(run(nextRun, "active: 1"), next.String())
	r.advance(receipt, time.Minute, v1alpha1.Verifying)
	r.apply(next.with(func(p *pod) { p.status = ready }))
	r.advance(receipt, time.Second, v1alpha1.Fixed, nextRun, "1 of 1 pod running")
	r.mustHaveWritten(runPath)
}

func TestADeletedRunIsNotFixedUntilAnotherHasRun(t *testing.T) {
	t.Run("a later one had finished before", func(t *testing.T) {
		r := newRig(t, "delete-job", plus(oldRun, run("report-29671870", completed))...)
		r.advance(r.run(r.offer()), time.Second, v1alpha1.Verifying)
	})
	t.Run("the next fails", func(t *testing.T) {
		r := newRig(t, "delete-job", oldRun...)
		receipt := r.run(r.offer())
		r.apply(run(nextRun, `failed: 1, conditions: [{type: Failed, status: "True"}]`))
		r.advance(receipt, time.Second, v1alpha1.NotFixed, "has failed")
	})
	t.Run("the missed one is past its deadline", func(t *testing.T) {
		r := newRig(t, "delete-job", plus(oldRun, cronJob(`schedule: "30 * * * *", startingDeadlineSeconds: 60, concurrencyPolicy: Forbid`, app("web:2")))...)
		r.advance(r.run(r.offer("is due at 1 Jun 12:30 UTC")), time.Second, v1alpha1.NotFixed, "not due until 1 Jun 12:30 UTC")
	})
}

func TestDeleteJobNever(t *testing.T) {
	second := func(status string) []string {
		return []string{run(firstRun, "active: 2"), pod{name: "run-y", owner: runPod.owner, node: "a", status: status}.String()}
	}
	const atWork = "has started and not finished"
	testNever(t, "delete-job", oldRun, map[string]never{
		"stops a container":          {change: second(ready), because: atWork},
		"stops one between two runs": {change: second(crashing), because: atWork},
		"stops an init container": {
			change: second(`phase: Pending, initContainerStatuses: [{name: fetch, state: {running: {}}}]`), because: atWork,
		},
		"stops a pod that it has not seen": {change: []string{run(firstRun, "active: 2")}, because: atWork},
		"stops a pod on a silent node": {
			change: []string{
				run(firstRun, "active: 2"), strings.Replace(node("b", "", ""), `"True"`, `Unknown`, 1),
				pod{name: "run-y", owner: runPod.owner, node: "b", status: creating}.String(),
			},
			because: "may be running there",
		},
		"deletes one of two that block": {
			change:  []string{run("report-29671870", "active: 1"), strings.Replace(oldRun[1], firstRun, firstRun+"}, {name: report-29671870", 1)},
			because: "blocks its CronJob too",
		},
		"deletes a Job that blocks nothing": {change: []string{cronJob(`schedule: "*/10 * * * *", concurrencyPolicy: Allow`, app("web:2"))}},
		"gets the same run":                 {change: []string{cronJob(forbid, app("web:1"))}, because: "next run would be the same"},
		"gets the same image":               {change: []string{cronJob(forbid, app("web:1")+", priorityClassName: \"\", nodeSelector: {kubernetes.io/hostname: a}")}, because: "same image"},
		"gets a run too large":              {change: []string{cronJob(forbid, requesting("8"))}, because: "no node would take it"},
		"deletes a namesake":                {change: []string{strings.Replace(run(firstRun, "active: 1"), "namespace: shop", "namespace: shop, uid: second", 1)}},
	})
}

func TestARunThatHoldsADeletedPVCIsNotDeleted(t *testing.T) {
	testNever(t, "delete-job", plus(oldRun, runPod.with(func(p *pod) { p.spec = app("web:1") + mountsDeletedPVC })), map[string]never{
		"though the next does not need it": {change: []string{deletedPVC}, because: "it holds PVC shop/old, which has been deleted"},
	})
}

func TestAJobThatNoLongerBlocksIsLeftAloneAtTheWrite(t *testing.T) {
	r := newRig(t, "delete-job", oldRun...)
	r.journal.afterBegin = func() { r.apply(cronJob(forbid+", suspend: true", app("web:2"))) }
	receipt, err := r.start(r.offer())
	r.check(err)
	r.mustHaveWritten()
	r.mustSay(receipt.Detail.String(), "blocks no CronJob and no PVC")
}

func TestAJobWhoseSidecarRunsIsNotDeleted(t *testing.T) {
	r := newRig(t, "delete-job", node("a", "", ""), job("migrate", "", "template: {spec: {"+app("web:1")+"}}", "active: 1"), pod{
		name: "migrate-x", owner: "Job/migrate", node: "a", spec: "restartPolicy: Never, containers: [{name: app}, {name: istio-proxy}]",
		status: `phase: Running, conditions: [{type: Ready, status: "False"}], containerStatuses: [{name: istio-proxy, ready: true, state: {running: {}}},
  {name: app, state: {terminated: {exitCode: 0, finishedAt: ` + at("11:31") + `}}}]`,
	}.String())
	offers, withheld := r.assess()
	if r.mustSay(withheld, "Job shop/migrate is not to be deleted: a container"); len(offers) > 0 {
		t.Errorf("offered to %s", offers[0].Summary)
	}
}

func TestARunThatIsStuckOnACordonedNodeIsDeleted(t *testing.T) {
	stuck := runPod
	stuck.status = creating
	r := newRig(t, "delete-job", plus(oldRun, cronJob(forbid, app("web:1")), node("a", "", cordoned), node("b", "", ""), stuck.String(), noNetwork(stuck))...)
	r.run(r.offer("stays off node a", "fits on node b"))
}

func TestAnEndedJobThatHoldsAPVCIsDeleted(t *testing.T) {
	claim := func(metadata string) string {
		return `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: scratch, namespace: shop, ` + metadata + `},
  spec: {volumeName: disk}, status: {phase: Bound}}`
	}
	volume := func(policy string) string {
		return `{apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: {persistentVolumeReclaimPolicy: ` + policy + `}, status: {phase: Bound}}`
	}
	deleted := "deletionTimestamp: " + at("11:00") + ", finalizers: [kubernetes.io/pvc-protection"
	user := pod{
		name: "load-x", owner: "Job/load", node: "a", status: "phase: Succeeded",
		spec: app("web:1") + ", volumes: [{name: v, persistentVolumeClaim: {claimName: scratch}}]",
	}
	held := []string{node("a", "", ""), claim(deleted + "]"), volume("Delete"), job("load", "", "", completed), user.String()}

	r := newRig(t, "delete-job", held...)
	receipt := r.run(r.offer("so that PVC shop/scratch can go", "deleted with all its data"))
	r.advance(receipt, time.Second, v1alpha1.Verifying)
	r.apply(claim("uid: second"))
	r.advance(receipt, time.Second, v1alpha1.Fixed, "PVC shop/scratch has gone")
	newRig(t, "delete-job", plus(held, volume("Retain"))...).offer("the data stays")

	testNever(t, "delete-job", held, map[string]never{
		"another finalizer holds it": {change: []string{claim(deleted + ", example.com/backup]")}, because: "another finalizer"},
		"another pod holds it":       {change: []string{user.with(func(p *pod) { p.name, p.owner = "debug", "" })}, because: "No pod is to be deleted"},
		"it holds a second one": {
			change: []string{deletedPVC, user.with(func(p *pod) { p.name, p.spec = "load-y", app("web:1")+mountsDeletedPVC })}, because: "it holds PVC shop/old",
		},
		"an operator owns the Job": {change: []string{job("load", "Runner/load", "", completed)}, because: "might run it again"},
	})
}
