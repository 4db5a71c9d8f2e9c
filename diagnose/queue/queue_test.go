package queue_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/unstick-bot/unstick/test/scenario"
)

func object(kind, metadata, rest string) string {
	return fmt.Sprintf(`{apiVersion: kueue.x-k8s.io/v1beta2, kind: %s, metadata: {%s}, %s}`, kind, metadata, rest)
}

// at gives a time of the scenarios' day. They are diagnosed at 12:00.
func at(clock string) string { return `"2026-06-01T` + clock + `:00Z"` }

func condition(kind, status, reason, message, clock string) string {
	return fmt.Sprintf(`{type: %s, status: %q, reason: %s, message: %q, lastTransitionTime: %s}`, kind, status, reason, message, at(clock))
}

func flavor(name, spec string) string {
	return object("ResourceFlavor", "name: "+name, "spec: {"+spec+"}")
}

func gpus(flavor, quota string) string {
	return fmt.Sprintf(`{name: %s, resources: [{name: nvidia.com/gpu, %s}]}`, flavor, quota)
}

func clusterQueue(name, more string, flavors ...string) string {
	return object("ClusterQueue", "name: "+name, fmt.Sprintf(
		`spec: {namespaceSelector: {}, %s resourceGroups: [{coveredResources: [nvidia.com/gpu], flavors: [%s]}]}, status: {conditions: [%s]}`,
		more, strings.Join(flavors, ", "), condition("Active", "True", "Ready", "", "08:00")))
}

func jobMeta(name, created string) string {
	return fmt.Sprintf(`name: job-%s, namespace: ml, creationTimestamp: %s, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: %[1]s, uid: u}]`, name, at(created))
}

// pending asks for one GPU for each pod.
func pending(name, created string, pods int, podSpec, status string) string {
	return object("Workload", jobMeta(name, created), fmt.Sprintf(`spec: {queueName: batch, podSets: [{name: main, count: %d,
  template: {spec: {%s containers: [{resources: {limits: {nvidia.com/gpu: 1}}}]}}}]}, status: {%s}`, pods, podSpec, status))
}

func refused(reason, message string) string {
	return "conditions: [" + condition("QuotaReserved", "False", reason, message, "10:00") + "]"
}

func holding(name, queue, since string, amount int, more ...string) string {
	conditions := append(more, condition("QuotaReserved", "True", "QuotaReserved", "", since), condition("Admitted", "True", "Admitted", "", since))
	return object("Workload", jobMeta(name, since), fmt.Sprintf(`spec: {queueName: batch}, status: {conditions: [%s],
  admission: {clusterQueue: %s, podSetAssignments: [{flavors: {nvidia.com/gpu: a100}, resourceUsage: {nvidia.com/gpu: %d}}]}}`,
		strings.Join(conditions, ", "), queue, amount))
}

func suspendedJob(labels string) string {
	return `{apiVersion: batch/v1, kind: Job, metadata: {name: train, namespace: ml, creationTimestamp: ` + at("10:00") + `, labels: {` + labels + `}}, spec: {suspend: true}}`
}

var (
	namespace = `{apiVersion: v1, kind: Namespace, metadata: {name: ml}}`
	batch     = object("LocalQueue", "name: batch, namespace: ml", "spec: {clusterQueue: team}")
	team      = clusterQueue("team", "", gpus("a100", "nominalQuota: 8"))
	train     = pending("train", "10:00", 4, "", "")
)

func with(objects ...string) []string { return append(objects, namespace, batch, flavor("a100", "")) }

const (
	stuck   = "stuck queue-not-admitted"
	waiting = "waiting queue-not-admitted"
)

func TestAQueueThatMovesIsWaiting(t *testing.T) {
	finished := func(clock string) string { return condition("Finished", "True", "Succeeded", "", clock) }
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"nothing has moved for hours": {
			Objects: with(team, train, holding("old", "team", "08:00", 6)),
			Want:    stuck, Says: []string{"Job ml/train needs 4 nvidia.com/gpu", "2 of 8 free in flavor a100, short by 2", "from 8 to 10"},
		},
		"a job was just admitted": {Objects: with(team, train, holding("new", "team", "11:50", 6)), Want: waiting, Says: []string{"moved 10 min ago"}},
		"a job has just finished": {
			Objects: with(team, train, holding("old", "team", "08:00", 6), holding("done", "team", "11:40", 2, finished("11:55"))), Want: waiting,
		},
		"jobs here run longer than it has stood still": {
			Objects: with(team, train, holding("old", "team", "09:00", 6), holding("done", "team", "01:00", 8, finished("09:00"))), Want: waiting,
		},
		"the job has only just come": {Objects: with(team, pending("train", "11:45", 4, "", ""), holding("old", "team", "08:00", 6)), Want: waiting},
		"only a neighbour moves, within its own quota": {
			Objects: with(clusterQueue("team", "cohortName: all,", gpus("a100", "nominalQuota: 8")), clusterQueue("other", "cohortName: all,", gpus("a100", "nominalQuota: 2")),
				train, holding("old", "team", "08:00", 6), holding("new", "other", "11:58", 2)),
			Want: stuck,
		},
		"all is admitted":            {Objects: with(team, holding("old", "team", "08:00", 6)), Want: "nothing"},
		"a person suspended the Job": {Objects: with(team, suspendedJob("")), Want: "nothing"},
		"a person deactivated the Workload": {
			Objects: with(team, strings.Replace(train, "queueName:", "active: false, queueName:", 1)), Want: "nothing",
		},
	})
}

func TestWhatAQueueCanBorrow(t *testing.T) {
	inCohort := func(name, cohort, quota string) string {
		return clusterQueue(name, "cohortName: "+cohort+",", gpus("a100", quota))
	}
	cohort := func(name, spec string) string { return object("Cohort", "name: "+name, "spec: {"+spec+"}") }
	large := pending("train", "10:00", 20, "", "")
	for says, objects := range map[string][]string{
		"at most 12 ": {inCohort("team", "all", "nominalQuota: 8"), inCohort("other", "all", "nominalQuota: 4")},
		"at most 9 ":  {inCohort("team", "all", "nominalQuota: 8, borrowingLimit: 1"), inCohort("other", "all", "nominalQuota: 40")},
		"at most 10 ": {inCohort("team", "all", "nominalQuota: 8, lendingLimit: 3"), inCohort("other", "all", "nominalQuota: 40, lendingLimit: 2")},
		"at most 15 ": {
			inCohort("team", "left", "nominalQuota: 8"), inCohort("other", "right", "nominalQuota: 4"), cohort("left", "parentName: root"),
			cohort("right", "parentName: root"), cohort("root", "resourceGroups: [{flavors: ["+gpus("a100", "nominalQuota: 3")+"]}]"),
		},
		"at most 8 ": {inCohort("team", "left", "nominalQuota: 8"), cohort("left", "parentName: right"), cohort("right", "parentName: left")},
	} {
		t.Run(says, scenario.AdviceCase{Objects: with(append(objects, large)...), Want: stuck, Says: []string{says}}.Run)
	}
	t.Run("what a neighbour has borrowed can be taken back", scenario.AdviceCase{
		Objects: with(inCohort("team", "all", "nominalQuota: 8"), inCohort("other", "all", "nominalQuota: 2"), train, holding("sweep", "other", "08:00", 9)),
		Want:    stuck, Says: []string{"1 of 10 free", "reclaimWithinCohort"},
	}.Run)
	t.Run("what a queue does not lend stays its own", scenario.AdviceCase{
		Objects: with(inCohort("team", "all", "nominalQuota: 8, lendingLimit: 5"), inCohort("other", "all", "nominalQuota: 2"), train, holding("sweep", "other", "08:00", 7)),
		Want:    stuck, Says: []string{"3 of 10 free"},
	}.Run)
}

func TestWhichFlavorAJobCanUse(t *testing.T) {
	two := clusterQueue("team", "", gpus("l4", "nominalQuota: 2"), gpus("h100", "nominalQuota: 8"))
	l4, tainted := flavor("l4", "nodeLabels: {gpu: l4}"), flavor("h100", "nodeLabels: {gpu: h100}, nodeTaints: [{key: reserved, effect: NoSchedule}]")
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"the large one is tainted": {Objects: with(two, l4, tainted, train), Want: stuck, Says: []string{"at most 2 in flavor l4"}},
		"it tolerates the large one": {
			Objects: with(two, l4, tainted, pending("train", "11:58", 4, "tolerations: [{key: reserved, operator: Exists}],", "")), Want: waiting,
			Says: []string{"no answer from Kueue"},
		},
		"none suits": {
			Objects: with(two, l4, tainted, pending("train", "10:00", 1, "nodeSelector: {gpu: t4, zone: a},", "")), Want: stuck,
			Says: []string{"l4 lacks gpu=t4 and h100 has the taint reserved:NoSchedule"},
		},
		"a resource has no quota": {
			Objects: with(team, pending("train", "10:00", 1, "", "resourceRequests: [{name: main, resources: {nvidia.com/gpu: 1, ephemeral-storage: 1Gi}}]")),
			Want:    stuck, Says: []string{"asks for ephemeral-storage"},
		},
		"Kueue may be set to ignore a resource": {
			Objects: with(team, pending("train", "11:58", 1, "initContainers: [{resources: {requests: {example.com/fuse: 1}}}],", "")), Want: waiting, Never: []string{"fuse"},
		},
		"it can start with fewer pods": {
			Objects: with(team, strings.Replace(pending("train", "11:57", 20, "", ""), "count: 20", "count: 20, minCount: 8", 1)), Want: waiting,
		},
	})
}

func TestAQueueThatAdmitsNothing(t *testing.T) {
	inactive := func(reason, message string) string {
		return strings.Replace(clusterQueue("team", "", gpus("spot", "nominalQuota: 8")), condition("Active", "True", "Ready", "", "08:00"),
			condition("Active", "False", reason, message, "08:00"), 1)
	}
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"a mistyped LocalQueue": {
			Objects: with(team, suspendedJob("kueue.x-k8s.io/queue-name: bacth")), Want: stuck,
			Says: []string{"Did you mean batch?", "kubectl label job/train -n ml --overwrite kueue.x-k8s.io/queue-name=batch"},
		},
		"no ClusterQueue": {Objects: with(train), Want: stuck, Says: []string{"whose ClusterQueue team does not exist"}},
		"no flavor": {
			Objects: with(inactive("FlavorNotFound", "Can't admit new workloads: references missing ResourceFlavor(s): spot."), train),
			Want:    stuck, Says: []string{"ResourceFlavor spot does not exist"},
		},
		"an inactive check": {Objects: with(inactive("AdmissionCheckInactive", ""), train), Want: stuck, Says: []string{"describe admissionchecks"}},
		"no namespace selector": {
			Objects: with(strings.Replace(team, "namespaceSelector: {},", "", 1), train), Want: stuck, Says: []string{"open to no namespace"},
		},
		"a selector for other namespaces": {
			Objects: with(strings.Replace(team, "namespaceSelector: {}", "namespaceSelector: {matchLabels: {team: red}}", 1), train),
			Want:    stuck, Says: []string{"leaves out its namespace"},
		},
		"a first job that blocks the rest": {
			Objects: with(clusterQueue("team", "queueingStrategy: StrictFIFO,", gpus("a100", "nominalQuota: 8")), pending("huge", "09:00", 16, "", ""), train),
			Want:    stuck, Says: []string{"blocks 2 Jobs", "Job ml/huge needs 16", "BestEffortFIFO"},
		},
		"Kueue is scaled to zero": {
			Objects: with(team, suspendedJob("kueue.x-k8s.io/queue-name: batch"),
				`{apiVersion: apps/v1, kind: Deployment, metadata: {name: kueue-controller-manager, namespace: kueue-system, uid: k}, spec: {replicas: 0}}`),
			Want: stuck, Says: []string{"has no ready pod", "kubectl scale"},
		},
	})
}

func TestTheStepsAfterQuota(t *testing.T) {
	checked := func(since string) string {
		return pending("train", "10:00", 4, "", `admission: {clusterQueue: team}, admissionChecks: [{name: provision, state: Pending}], conditions: [`+
			condition("QuotaReserved", "True", "QuotaReserved", "", since)+"]")
	}
	evicted := func(reason, message, more string) string {
		return pending("train", "10:00", 4, "", more+"conditions: ["+condition("Evicted", "True", reason, message, "11:00")+"]")
	}
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"a check has just begun": {Objects: with(team, checked("11:50")), Want: waiting},
		"a check never answers":  {Objects: with(team, checked("10:00")), Want: stuck, Says: []string{"waited 2 h for AdmissionCheck provision"}},
		"it runs in another cluster": {
			Objects: with(team, strings.Replace(checked("10:00"), "state: Pending", `state: Pending, message: 'The workload got reservation on "west"'`, 1)), Want: "nothing",
		},
		"Kueue has given up": {
			Objects: with(team, strings.Replace(evicted("Deactivated", "The workload is deactivated due to exceeding the maximum number of re-queuing retries", ""),
				"queueName:", "active: false, queueName:", 1)),
			Want: stuck, Says: []string{"did not become ready", `workload.kueue.x-k8s.io/job-train -n ml --type=merge -p '{"spec":{"active":true}}'`},
		},
		"a first eviction":     {Objects: with(team, evicted("PodsReadyTimeout", "", "requeueState: {count: 1, requeueAt: "+at("12:01")+"}, ")), Want: waiting},
		"one eviction of many": {Objects: with(team, evicted("PodsReadyTimeout", "", "requeueState: {count: 6, requeueAt: "+at("12:20")+"}, ")), Want: stuck},
		"admitted and still suspended": {
			Objects: with(team, holding("train", "team", "10:00", 4), suspendedJob("kueue.x-k8s.io/queue-name: batch")), Want: stuck, Says: []string{"has not let it start"},
		},
		"another job's pods are not ready": {
			Objects: with(team, holding("old", "team", "08:00", 2),
				pending("train", "10:00", 4, "", refused("Waiting", "waiting for all admitted workloads to be in PodsReady condition"))),
			Want: stuck, Says: []string{"until the pods of Job ml/old are ready"},
		},
	})
}

func TestAPodGroupThatIsNotWhole(t *testing.T) {
	member := func(name string) string {
		return `{apiVersion: v1, kind: Pod, metadata: {name: ` + name + `, namespace: ml, creationTimestamp: ` + at("10:00") + `,
  labels: {kueue.x-k8s.io/queue-name: batch, kueue.x-k8s.io/pod-group-name: mpi}, annotations: {kueue.x-k8s.io/pod-group-total-count: "3"}},
  spec: {schedulingGates: [{name: kueue.x-k8s.io/admission}], containers: [{name: main}]}, status: {phase: Pending}}`
	}
	scenario.AdviceCase{
		Objects: with(team, member("a"), member("b")), Want: stuck, Says: []string{"blocks 2 pods", "has 2 of its 3 pods"}, Never: []string{"schedulingGates"},
	}.Run(t)
}
