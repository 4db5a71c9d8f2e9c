package jobs_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/jobs"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/test/scenario"
)

const (
	stuck   = "stuck job-stuck"
	onlyApp = `containers: [{name: app, image: "app:1"}]`
	hourly  = `schedule: "0 * * * *"`
	forbid  = `concurrencyPolicy: Forbid, `
	active  = `active: [{name: run}], `
)

var node = scenario.ReadyNode("node-a", "", "")

func ago(d time.Duration) string { return scenario.Noon.Add(-d).Format(`"` + time.RFC3339 + `"`) }

func meta(name, ownerKind, owner string) string {
	var owners string
	if owner != "" {
		owners = fmt.Sprintf(`ownerReferences: [{apiVersion: batch/v1, kind: %s, name: %s, uid: u, controller: true}]`, ownerKind, owner)
	}
	return fmt.Sprintf(`metadata: {namespace: shop, name: %s, uid: u, creationTimestamp: %s, %s}`, name, ago(48*time.Hour), owners)
}

func cronJob(spec, podSpec, status string, last time.Duration) string {
	return fmt.Sprintf(`{apiVersion: batch/v1, kind: CronJob, %s, spec: {%s, jobTemplate: {spec: {template: {spec: {%s}}}}}, status: {%s lastScheduleTime: %s}}`,
		meta("report", "", ""), spec, podSpec, status, ago(last))
}

func job(name, cronJob, spec, podSpec, status string) string {
	return fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, %s, spec: {%s template: {spec: {%s}}}, status: {%s}}`, meta(name, "CronJob", cronJob), spec, podSpec, status)
}

func pod(name, spec, status string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Pod, %s, spec: {restartPolicy: Never, %s}, status: {%s}}`, meta(name, "Job", "run"), spec, status)
}

func warning(reason, message string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Event, %s, involvedObject: {kind: CronJob, namespace: shop, name: report}, type: Warning,
  reason: %s, message: %q, lastTimestamp: %s}`, meta("event", "", ""), reason, message, ago(time.Minute))
}

// twoContainers is a Job's pod in which "app" has ended, after a run of a minute, and the other container runs.
func twoContainers(other string, declared bool, exitCode int, endedAgo time.Duration) []string {
	both := fmt.Sprintf(`containers: [{name: app, image: app}, {name: %s, image: other}]`, other)
	template := onlyApp
	if declared {
		template = both
	}
	return []string{node, job("run", "", "", template, "active: 1"), pod("run-a", "nodeName: node-a, "+both, fmt.Sprintf(`phase: Running,
  conditions: [{type: Ready, status: "False", lastTransitionTime: %[2]s}], containerStatuses: [
    {name: app, state: {terminated: {exitCode: %[1]d, finishedAt: %[2]s, startedAt: %[3]s}}}, {name: %[4]s, ready: true, state: {running: {}}}]`,
		exitCode, ago(endedAgo), ago(endedAgo+time.Minute), other))}
}

func TestSidecars(t *testing.T) {
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"Istio's proxy": {
			Objects: twoContainers("istio-proxy", false, 0, time.Hour), Want: stuck,
			Says: []string{"quitquitquit", "sidecar.istio.io/nativeSidecar"}, Never: []string{"initContainers", "delete"},
		},
		"any injected container": {
			Objects: twoContainers("watcher", false, 0, 10*time.Minute), Want: stuck, Says: []string{"the webhook that adds watcher"},
		},
		"the work failed": {
			Objects: twoContainers("cloud-sql-proxy", true, 2, time.Hour), Want: stuck, Says: []string{"failed (exit code 2)", "initContainers"},
		},
		"the work has just ended": {Objects: twoContainers("fluent-bit", true, 0, time.Minute), Want: "waiting job-stuck"},
		"a second worker":         {Objects: twoContainers("upload", true, 0, 20*time.Minute), Want: "waiting job-stuck"},
		"an unknown container, hours later": {
			Objects: twoContainers("helper", true, 0, 5*time.Hour), Want: stuck, Says: []string{"only if helper has no work of its own left"},
		},
	})
}

func TestARunThatBlocksItsCronJob(t *testing.T) {
	running := func(spec string, lasted time.Duration, more ...string) []string {
		return append(more, node, cronJob(forbid+hourly, onlyApp, active, lasted), job("run", "report", spec, onlyApp, "active: 1, startTime: "+ago(lasted)),
			pod("run-a", "nodeName: node-a, "+onlyApp, `phase: Running, conditions: [{type: Ready, status: "True"}]`))
	}
	took := func(d time.Duration) string {
		return job("earlier", "report", "", onlyApp, fmt.Sprintf(`succeeded: 1, startTime: %s, completionTime: %s, conditions: [{type: Complete, status: "True"}]`,
			ago(30*time.Hour), ago(30*time.Hour-d)))
	}
	const tooBig = `containers: [{name: app, image: "app:1", resources: {requests: {cpu: 100}}}]`
	pending := func(policy, template string) []string {
		return []string{node, cronJob(policy+hourly, template, active, 2*time.Hour), job("run", "report", "", tooBig, "active: 1"), pod("run-a", tooBig, "phase: Pending")}
	}
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"far longer than earlier runs": {Objects: running("", 2*time.Hour, took(time.Minute)), Want: stuck, Says: []string{"took up to 60 s", "missed 2 runs"}},
		"as long as earlier runs":      {Objects: running("", 6*time.Hour, took(4*time.Hour)), Want: "nothing"},
		"a first run of two hours":     {Objects: running("", 2*time.Hour), Want: "nothing"},
		"within its own deadline":      {Objects: running("activeDeadlineSeconds: 86400,", 6*time.Hour), Want: "nothing"},
		"the request has been corrected": {
			Objects: pending(forbid, onlyApp), Want: stuck, Says: []string{"kubectl delete job/run"}, Never: []string{"kubectl edit"},
		},
		"a new image would not help": {
			Objects: pending(forbid, strings.Replace(tooBig, "app:1", "app:2", 1)), Want: "stuck insufficient-resources", Says: []string{"then delete this run"},
		},
	})
}

func TestACronJobThatCreatesNoJob(t *testing.T) {
	late := func(spec string, more ...string) []string {
		return append(more, cronJob(spec, onlyApp, "", 3*time.Hour))
	}
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"on schedule":                           {Objects: []string{cronJob(hourly, onlyApp, "", time.Hour)}, Want: "nothing"},
		"suspended":                             {Objects: late("suspend: true, " + hourly), Want: "nothing"},
		"a date that never comes":               {Objects: late(`schedule: "0 0 31 2 *"`), Want: "nothing"},
		"its controller may be in another zone": {Objects: late(`schedule: "0 10 * * *"`), Want: "nothing"},
		"not due yet in its own zone":           {Objects: late(`schedule: "0 10 * * *", timeZone: America/New_York`), Want: "nothing"},
		"resumed after its deadline":            {Objects: late("startingDeadlineSeconds: 60, " + hourly), Want: "nothing"},
		"due in its own zone": {
			Objects: late(`schedule: "0 12 * * *", timeZone: Europe/Berlin`), Want: stuck, Says: []string{"missed 1 run", "--dry-run=server"},
		},
		"a deadline of no time": {Objects: late("startingDeadlineSeconds: 0, " + hourly), Want: stuck, Says: []string{"startingDeadlineSeconds of 0"}},
		"an unknown time zone": {
			Objects: late(hourly+", timeZone: Mars/Olympus", warning("UnknownTimeZone", "invalid timeZone")), Want: stuck, Says: []string{"cannot read its schedule"},
		},
		"a policy refuses the Job": {
			Objects: late(hourly, warning("FailedCreate", `Error creating job: admission webhook "policy.example.com" denied the request: no team label`)),
			Want:    "stuck admission-denied",
		},
		"a full quota, and no event": {
			Objects: late(hourly, `{apiVersion: v1, kind: ResourceQuota, `+meta("team", "", "")+`, status: {hard: {count/jobs.batch: 5}, used: {count/jobs.batch: 5}}}`),
			Want:    "stuck namespace-quota", Says: []string{"5 of 5 count/jobs.batch"},
		},
		"the Job is invalid": {
			Objects: late(hourly, warning("FailedCreate", `Error creating job: Job.batch "report-1" is invalid: spec.template.labels: Invalid value`)),
			Want:    stuck, Says: []string{"the API server refuses its Jobs"},
		},
	})
}

func TestAJobsOwnPods(t *testing.T) {
	const large = `containers: [{name: app, image: app, resources: {requests: {cpu: 3}}}]`
	halfPlaced := func(spec, status string) []string {
		return []string{node, job("run", "", "parallelism: 2, completions: 3, "+spec, large, "active: 2, "+status),
			pod("run-0", "nodeName: node-a, "+large, `phase: Running, conditions: [{type: Ready, status: "True"}]`), pod("run-1", large, "phase: Pending")}
	}
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"pods that may wait for each other": {Objects: halfPlaced("completionMode: Indexed,", ""), Want: stuck, Says: []string{"runs 1 of its 2 pods", "3 CPU"}},
		"pods that take turns":              {Objects: halfPlaced("", ""), Want: "stuck insufficient-resources", Says: []string{`"parallelism":1`}},
		"one has succeeded already": {
			Objects: halfPlaced("completionMode: Indexed,", "succeeded: 1"), Want: "stuck insufficient-resources", Never: []string{"parallelism"},
		},
	})
}

func TestACronJobHasRecoveredOnceItStartsAJob(t *testing.T) {
	facts := scenario.Load(t, "lab-cronjob-over-quota").Facts
	finding := diagnose.Diagnose(facts)[0]
	blocked := diagnose.Blocked{Workloads: finding.Workloads, Affected: finding.Affected, Since: finding.Since, Cleared: facts.Now}
	if recovery := facts.RecoveryOf(blocked); len(recovery.Unready) != 1 {
		t.Errorf("with no new Job: %+v", recovery)
	}
	facts.Cluster.CronJobs.Sorted()[0].Status.LastScheduleTime = new(metav1.NewTime(facts.Now))
	if recovery := facts.RecoveryOf(blocked); len(recovery.Ready) != 1 {
		t.Errorf("with a new Job: %+v", recovery)
	}
}

func TestARunIsIdleOnlyIfNoContainerIsAtWork(t *testing.T) {
	for name, want := range map[string]bool{"lab-cronjob-keeps-old-run": true, "lab-cronjob-run-hangs": false, "node-sidecar-outlives-work": false} {
		facts := scenario.Load(t, name).Facts
		if run := jobs.RunOf(facts, facts.Cluster.Jobs.Sorted()[0]); run.Idle != want || run.UID == "" {
			t.Errorf("%s: got %+v, want idle to be %t", name, run, want)
		}
	}
}

func FuzzSchedules(f *testing.F) {
	for _, seed := range []string{"*/5 * * * *", "@every 1s", "TZ=", "CRON_TZ=UTC", "TZ= 0 0 31 2 *", "0-59/0 * * * *"} {
		f.Add(seed, "Europe/Berlin")
	}
	f.Fuzz(func(t *testing.T, schedule, zone string) {
		if parsed := state.ParseSchedule(schedule, zone); parsed != nil {
			if next := parsed.Next(scenario.Noon); !next.IsZero() && !next.After(scenario.Noon) {
				t.Errorf("the run after noon is at %s", next)
			}
		}
	})
}

func TestSidecarsThatTheirNamesDoNotGiveAway(t *testing.T) {
	objects := func(first, second string, took, endedAgo time.Duration) []string {
		both := fmt.Sprintf(`containers: [%s, %s]`, first, second)
		return []string{node, job("run", "", "", both, "active: 1"), pod("run-a", "nodeName: node-a, "+both, fmt.Sprintf(`phase: Running,
  conditions: [{type: Ready, status: "False"}], containerStatuses: [
    {name: app, state: {terminated: {startedAt: %s, finishedAt: %s}}}, {name: other, ready: true, state: {running: {}}}]`, ago(endedAgo+took), ago(endedAgo)))}
	}
	const app = "{name: app, image: app}"
	other := func(image string) string { return fmt.Sprintf("{name: other, image: %q}", image) }
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"known by its image":          {Objects: objects(app, other("example.com:5000/a/cloud-sql-proxy:2"), time.Hour, 10*time.Minute), Want: stuck},
		"a server is listed first":    {Objects: objects(other("redis@sha256:00"), app, time.Minute, time.Hour), Want: stuck},
		"the work is listed first":    {Objects: objects(other("trainer"), app, time.Minute, 9*time.Hour), Want: "nothing"},
		"longer again than long work": {Objects: objects(app, other("board"), 5*time.Hour, 6*time.Hour), Want: stuck},
		"shorter than long work":      {Objects: objects(app, other("board"), 5*time.Hour, 4*time.Hour), Want: "waiting job-stuck"},
	})
}

// hungryPod takes the whole node, or waits for it.
func hungryPod(name, owner, nodeName string, age time.Duration) string {
	status := `phase: Running, conditions: [{type: Ready, status: "True"}]`
	if nodeName == "" {
		status = `phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: Unschedulable}]`
	}
	return fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: %s, creationTimestamp: %s, ownerReferences: [{%s, controller: true}]},
  spec: {nodeName: %q, containers: [{name: app, resources: {requests: {cpu: 3}}}]}, status: {%s}}`, name, ago(age), owner, nodeName, status)
}

func TestDriversThatLeaveNoRoomForWorkers(t *testing.T) {
	objects := []string{node, scenario.ReadyNode("node-b", "", "")}
	for _, name := range []string{"a", "b"} {
		objects = append(objects, hungryPod(name, "apiVersion: example.com/v1, kind: Application, name: "+name, "node-"+name, time.Hour),
			hungryPod(name+"-worker", "apiVersion: v1, kind: Pod, name: "+name, "", time.Hour))
	}
	scenario.AdviceCase{Objects: objects, Want: stuck, Says: []string{"2 driver pods", "6 CPU", "kubectl delete pod/b"}}.Run(t)
	objects = append(objects, scenario.ReadyNode("node-c", "", ""), hungryPod("a-first", "apiVersion: v1, kind: Pod, name: a", "node-c", time.Hour))
	for _, finding := range scenario.Diagnose(t, objects...) {
		if finding.Cause == jobs.Stuck {
			t.Errorf("a worker runs, and yet: %s", finding.Summary)
		}
	}
}

func TestAJobThatRunsItsPodsInTurn(t *testing.T) {
	objects := func(age time.Duration) []string {
		const owner = "apiVersion: batch/v1, kind: Job, name: run"
		return []string{node, job("run", "", "parallelism: 2, completions: 50,", onlyApp, "active: 2, succeeded: 20"),
			hungryPod("run-a", owner, "node-a", age), hungryPod("run-b", owner, "", age)}
	}
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"it makes progress": {Objects: objects(5 * time.Minute), Want: "waiting insufficient-resources", Says: []string{"in turn"}},
		"it has stopped":    {Objects: objects(5 * time.Hour), Want: "stuck insufficient-resources"},
	})
}
