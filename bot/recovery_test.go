package bot

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/test/people"
)

// podStatuses are the ways in which a test's pod can stand.
var podStatuses = map[string]string{
	"unplaced":    `phase: Pending`,
	"placed":      `phase: Pending`,
	"unready":     `phase: Running, containerStatuses: [{name: main, state: {running: {}}}]`,
	"ready":       `phase: Running, conditions: [{type: Ready, status: "True"}]`,
	"terminating": `phase: Running, conditions: [{type: Ready, status: "True"}]`,
	"evicted":     `phase: Failed, reason: Evicted`,
	"succeeded":   `phase: Succeeded`,
}

// newOwnersBot has a node that no pod of putOwned may use, since it is tainted, and no pod yet.
func newOwnersBot(t *testing.T) *podBot {
	p := newPodBot(t)
	p.leaveUnreadyPodsUnexplained()
	p.remove(state.Pods, "ml", "job")
	p.putNode("", reserved)
	return p
}

func ownerField(owner string) string {
	kind, name, owned := strings.Cut(owner, "/")
	if !owned {
		return ""
	}
	return fmt.Sprintf(", ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: u, controller: true}]", apiVersionOf(kind), kind, name)
}

func apiVersionOf(kind string) string {
	if strings.HasSuffix(kind, "Job") {
		return "batch/v1"
	}
	return "apps/v1"
}

// putWorkload takes "Kind/name" for it and for its owner.
func (p *podBot) putWorkload(workload, owner string, pods int) {
	kind, name, _ := strings.Cut(workload, "/")
	spec, status := fmt.Sprintf("replicas: %d", pods), fmt.Sprintf("replicas: %d", pods)
	if kind == "Job" {
		spec, status = fmt.Sprintf("parallelism: %d", pods), fmt.Sprintf("active: %d", pods)
	}
	p.must(p.server.Apply(fmt.Sprintf(`{apiVersion: %s, kind: %s, metadata: {name: %s, namespace: ml%s}, spec: {%s}, status: {%s}}`,
		apiVersionOf(kind), kind, name, ownerField(owner), spec, status)))
}

// putOwned creates the pod now, or changes how it stands.
func (p *podBot) putOwned(name, owner, standing string) {
	created := p.now
	if pod := p.readAll(p.t.Context()).Pods.Get("ml", name); pod != nil {
		created = pod.Created
	}
	meta, node := fmt.Sprintf("creationTimestamp: %q%s", created.UTC().Format(time.RFC3339), ownerField(owner)), "big"
	switch standing {
	case "unplaced":
		node = ""
	case "terminating":
		meta += fmt.Sprintf(", finalizers: [example.com/hold], deletionTimestamp: %q", p.now.UTC().Format(time.RFC3339))
	}
	p.must(p.server.Apply(fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: ml, %s},
  spec: {nodeName: %q, containers: [{name: main}]}, status: {%s}}`, name, meta, node, podStatuses[standing])))
}

func (p *podBot) replacePod(old, name, owner, standing string) {
	p.remove(state.Pods, "ml", old)
	p.putOwned(name, owner, standing)
}

const webPods = "ReplicaSet/web-1"

// blockedWeb has an incident for the one pod of Deployment web, which is named a.
func blockedWeb(t *testing.T) *podBot {
	p := newOwnersBot(t)
	p.putWorkload("Deployment/web", "", 1)
	p.putWorkload(webPods, "Deployment/web", 1)
	p.putOwned("a", webPods, "unplaced")
	p.runFor(grace + settleToOpen)
	p.only(v1alpha1.PhaseStuck)
	return p
}

func (p *podBot) mustWaitFor(phrase string) {
	p.t.Helper()
	status := p.only(v1alpha1.PhaseRecovering).Status
	if !strings.Contains(status.WaitingFor.String(), phrase) || strings.Contains(fmt.Sprint(status.Timeline), "Resolved") {
		p.t.Fatalf("it waits for %q, want %q, after %v", status.WaitingFor, phrase, status.Timeline)
	}
}

func TestAnIncidentIsResolvedOnlyOnceItsPodsAreReady(t *testing.T) {
	tests := map[string]struct {
		happen func(*podBot)
		want   string
	}{
		"the pod runs and is never ready": {
			func(p *podBot) { p.putOwned("a", webPods, "unready") }, "Deployment ml/web has 0 of 1 pod ready: pod a is running and is not ready.",
		},
		"its replacement is never ready":            {func(p *podBot) { p.replacePod("a", "b", webPods, "unready") }, "pod b is running and is not ready"},
		"its replacement is placed and not started": {func(p *podBot) { p.replacePod("a", "b", webPods, "placed") }, "pod b has a node and has not started"},
		"it stays terminating":                      {func(p *podBot) { p.putOwned("a", webPods, "terminating") }, "pod a is still terminating"},
		"it is evicted":                             {func(p *podBot) { p.putOwned("a", webPods, "evicted") }, "pod a has failed or was evicted"},
		"it is deleted and not replaced":            {func(p *podBot) { p.remove(state.Pods, "ml", "a") }, "has yet to create the rest"},
		"only a pod of the old revision is ready": {func(p *podBot) {
			p.putWorkload("ReplicaSet/web-0", "Deployment/web", 1)
			p.replacePod("a", "old", "ReplicaSet/web-0", "ready")
		}, "1 of 2 pods ready"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			p := blockedWeb(t)
			test.happen(p)
			p.runFor(2 * resolveAfter)
			p.restart()
			p.runFor(resolveAfter)
			p.mustWaitFor(test.want)
			if timeline := fmt.Sprint(p.first().Status.Timeline); strings.Count(timeline, test.want) != 1 {
				t.Errorf("want the thread to say it once: %s", timeline)
			}

			for key := range p.readAll(t.Context()).Pods {
				p.putOwned(key.Name, "", "succeeded")
			}
			p.putWorkload("ReplicaSet/web-0", "Deployment/web", 0)
			p.putOwned("z", webPods, "ready")
			p.runFor(resolveAfter + time.Second)
			p.only(v1alpha1.PhaseResolved)
		})
	}
}

func TestPodsThatAreReplacedAgainAndAgainResolveNothing(t *testing.T) {
	for _, standing := range []string{"placed", "ready"} {
		p := blockedWeb(t)
		last := "a"
		for i := range 12 {
			next := fmt.Sprint("pod-", i)
			p.replacePod(last, next, webPods, standing)
			p.runFor(resolveAfter / 4)
			last = next
		}
		p.only(v1alpha1.PhaseRecovering)
	}
}

func TestAWorkloadThatWasLetGoEarlierMustBeReadyToo(t *testing.T) {
	p := newOwnersBot(t)
	p.putNode("", "unschedulable: true")
	for _, name := range []string{"first", "second"} {
		p.putWorkload("StatefulSet/"+name, "", 1)
		p.putOwned(name+"-0", "StatefulSet/"+name, "unplaced")
	}
	p.runFor(grace + settleToOpen)
	p.putOwned("first-0", "StatefulSet/first", "unready")
	p.runFor(2 * refreshEvery)
	if workloads := p.only(v1alpha1.PhaseStuck).Spec.Workloads; len(workloads) != 1 {
		t.Fatalf("the cause blocks %v, want one", workloads)
	}
	p.putOwned("second-0", "StatefulSet/second", "ready")
	p.runFor(2 * resolveAfter)
	p.mustWaitFor("StatefulSet ml/first has 0 of 1 pod ready")

	p.putOwned("first-0", "StatefulSet/first", "ready")
	p.runFor(resolveAfter + time.Second)
	p.only(v1alpha1.PhaseResolved)
}

func TestAWorkloadThatIsScaledToZeroIsGone(t *testing.T) {
	p := blockedWeb(t)
	p.putWorkload("Deployment/web", "", 0)
	p.putWorkload(webPods, "Deployment/web", 0)
	p.remove(state.Pods, "ml", "a")
	p.runFor(resolveAfter + time.Second)
	p.only(v1alpha1.PhaseGone)
}

func TestAWorkloadThatKeepsGrowingIsResolved(t *testing.T) {
	p := blockedWeb(t)
	last := "a"
	for pods := 2; pods < 10; pods++ {
		p.putOwned(last, webPods, "ready")
		last = fmt.Sprint("pod-", pods)
		p.putOwned(last, webPods, "placed")
		p.putWorkload(webPods, "Deployment/web", pods)
		p.runFor(resolveAfter / 4)
	}
	p.only(v1alpha1.PhaseResolved)
}

func TestHowTheIncidentOfACronJobEnds(t *testing.T) {
	tests := map[string]struct {
		happen func(*podBot)
		want   v1alpha1.Phase
	}{
		"its pod runs, and need not be ready": {func(p *podBot) { p.putOwned("a", "Job/run-1", "unready") }, v1alpha1.PhaseResolved},
		"its pod never starts":                {func(p *podBot) { p.putOwned("a", "Job/run-1", "placed") }, v1alpha1.PhaseRecovering},
		"its pod completes":                   {func(p *podBot) { p.putOwned("a", "Job/run-1", "succeeded") }, v1alpha1.PhaseResolved},
		"only an earlier run has completed":   {func(p *podBot) { p.remove(state.Pods, "ml", "a") }, v1alpha1.PhaseGone},
		"its pod fails":                       {func(p *podBot) { p.putOwned("a", "Job/run-1", "evicted") }, v1alpha1.PhaseGone},
		"later runs keep coming": {func(p *podBot) {
			last := "a"
			for i := range 4 {
				p.putOwned(last, "Job/run-1", "succeeded")
				last = fmt.Sprint("pod-", i)
				p.putOwned(last, "Job/run-1", "placed")
				p.runFor(resolveAfter / 4)
			}
		}, v1alpha1.PhaseResolved},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			p := newOwnersBot(t)
			p.putWorkload("Job/run-0", "CronJob/nightly", 0)
			p.putOwned("earlier", "Job/run-0", "succeeded")
			p.now = p.now.Add(time.Hour)
			p.putWorkload("Job/run-1", "CronJob/nightly", 1)
			p.putOwned("a", "Job/run-1", "unplaced")
			p.runFor(grace + settleToOpen)
			test.happen(p)
			p.runFor(resolveAfter + time.Second)
			p.only(test.want)
		})
	}
}

func TestWorkloadsThatStayUnreadyNotifyPeople(t *testing.T) {
	p := blockedWeb(t)
	p.bot.Routes[0].RemindAfter = 15 * time.Minute
	p.must(p.bot.Attention.Snooze(t.Context(), p.first().Name, people.Slack("U0FIRST"), 10*time.Minute))
	p.putOwned("a", webPods, "unready")
	p.runFor(11 * time.Minute)
	p.mustHaveSaid("The snooze is over")

	p = blockedWeb(t)
	p.bot.Routes[0].RemindAfter = 15 * time.Minute
	p.putOwned("a", webPods, "unready")
	p.runFor(16 * time.Minute)
	p.mustHaveSaid("nobody has acknowledged it")
}

func TestARefusedUndoLeavesTheIncidentFixed(t *testing.T) {
	p := newFixedBot(t)
	p.tamper(func(incident *v1alpha1.Incident) {
		fix := incident.Status.LastReceipt()
		undo := v1alpha1.Receipt{ID: "r0-2", Offer: v1alpha1.Offer{Undoes: fix.ID}, Outcome: v1alpha1.Failed, StartedAt: fix.StartedAt, EndedAt: fix.EndedAt}
		incident.Status.Receipts = append(incident.Status.Receipts, undo)
	})
	p.runFor(5 * time.Second)
	p.only(v1alpha1.PhaseFixed)
}

func TestAFixWhosePodNeverGetsReadyIsNotCalledFixedForLong(t *testing.T) {
	p := newVerifyingBot(t)
	p.leaveUnreadyPodsUnexplained()
	p.putOwned("job", "", "unready")
	p.runFor(resolveAfter)
	p.only(v1alpha1.PhaseFixed)
	p.runFor(incidents.FixedShownFor)
	p.mustWaitFor("Pod ml/job is running and is not ready.")
}
