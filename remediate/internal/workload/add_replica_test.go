package workload_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/store"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/remediate/filejournal"
	"github.com/unstick-bot/unstick/test/people"
	"github.com/unstick-bot/unstick/test/scenario"
	"github.com/unstick-bot/unstick/test/standin/kube"
)

// drainRig is a blocked drain, and an executor with an approved request to add a replica.
type drainRig struct {
	scenario.BlockedDrain
	t        *testing.T
	server   *kube.Server
	now      time.Time
	executor *remediate.Executor
	request  remediate.Request
}

func newDrainRig(t *testing.T) *drainRig {
	t.Helper()
	r := &drainRig{t: t, server: kube.New(), now: scenario.Noon}
	t.Cleanup(r.server.Close)
	r.apply(r.Objects())
	client, err := k8s.Connect(r.server.KubeconfigFile(t), "")
	r.must(err)
	now := func() time.Time { return r.now }
	r.executor = &remediate.Executor{Now: now, Policy: &remediate.Policy{
		Approvers: people.Approvers("U0FIRST"), Actions: map[string]remediate.ActionPolicy{"add-replica": {Mode: remediate.Approve}},
	}}
	r.request = remediate.Request{
		Cluster: &remediate.Cluster{Kube: client, Live: gather.Gatherer{ClusterName: "test", Now: now, Source: gather.Live(client)}},
		Journal: filejournal.Journal{Dir: t.TempDir()},
	}
	r.approveWhatIsOffered()
	return r
}

func (r *drainRig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *drainRig) apply(objects ...string) {
	r.t.Helper()
	r.must(r.server.Apply("# objects\n" + strings.Join(objects, "\n---\n")))
}

func (r *drainRig) assess() remediate.Assessment {
	r.t.Helper()
	report, err := remediate.Examine(r.t.Context(), r.request.Cluster.Live, diagnose.Scope{}, r.executor.Policy)
	r.must(err)
	i := slices.IndexFunc(report.Findings, func(finding remediate.Assessment) bool {
		return finding.Cause == "drain-blocked" && finding.Subject.Is(state.PDBs)
	})
	if i < 0 {
		r.t.Fatalf("no drain is blocked: %+v", report.Findings)
	}
	return report.Findings[i]
}

func (r *drainRig) approveWhatIsOffered() {
	r.t.Helper()
	finding := r.assess()
	if len(finding.Fixes) != 1 || !finding.Fixes[0].Confirmed() {
		r.t.Fatalf("want one fix that can run, got %+v and %q", finding.Fixes, finding.Withheld)
	}
	r.request.Offer = finding.Fixes[0].Offer
	approval := v1alpha1.Approval{User: people.Slack("U0FIRST"), PlanHash: r.request.Offer.Plan.Hash(), At: metav1.NewTime(r.now)}
	r.request.Consent = remediate.Consent{Approvals: []v1alpha1.Approval{approval}}
}

func (r *drainRig) start() *v1alpha1.Receipt {
	r.t.Helper()
	receipt, err := r.executor.Start(r.t.Context(), r.request)
	r.must(err)
	return receipt
}

func (r *drainRig) advance(receipt *v1alpha1.Receipt, want v1alpha1.Outcome) {
	r.t.Helper()
	_, err := r.executor.Advance(r.t.Context(), r.request.Cluster, r.request.Journal, receipt)
	if r.must(err); receipt.Outcome != want {
		r.t.Fatalf("the outcome is %s (%s), want %s", receipt.Outcome, receipt.Detail, want)
	}
}

// fixed adds the replica, and plays the controllers until the budget allows the eviction.
func (r *drainRig) fixed() *v1alpha1.Receipt {
	r.t.Helper()
	receipt := r.start()
	r.apply(r.Pod("extra", "new", true), r.Budget(2))
	r.advance(receipt, v1alpha1.Fixed)
	return receipt
}

func (r *drainRig) remove(kind *state.Kind, name string) {
	r.t.Helper()
	objects, err := r.request.Cluster.Kube.Objects(kind, "shop")
	r.must(err)
	object, err := objects.Get(r.t.Context(), name)
	r.must(err)
	r.must(objects.Delete(r.t.Context(), object))
}

func (r *drainRig) evict() { r.remove(state.Pods, "held-0") }

func (r *drainRig) takeAway(receipt *v1alpha1.Receipt) (*v1alpha1.Receipt, error) {
	return r.executor.StartPlannedUndo(r.t.Context(), r.request.Cluster, r.request.Journal, receipt)
}

func (r *drainRig) mustHaveScaled(want int) {
	r.t.Helper()
	writes := slices.DeleteFunc(r.server.Writes(), func(write kube.Write) bool { return write.Verb == http.MethodDelete })
	if len(writes) != want {
		r.t.Fatalf("%d writes reached the API, want %d: %v", len(writes), want, writes)
	}
}

const (
	webAutoscaler = `{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: keda-hpa-web, namespace: shop},
  spec: {maxReplicas: 5, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}`
	scaledByKubectl = `managedFields: [{manager: kubectl, operation: Update, subresource: scale, fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:replicas": {}}}}]`
)

// heldByAnnotation makes the drain the cluster autoscaler's, and the pod one that it does not evict.
var heldByAnnotation = []string{
	strings.Replace(scenario.BlockedDrain{}.OldNode(), "taints: [", "taints: [{key: ToBeDeletedByClusterAutoscaler, effect: NoSchedule}, ", 1),
	strings.Replace(scenario.BlockedDrain{}.Pod("held-0", "old", true), "labels:",
		`annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: "false"}, labels:`, 1),
}

func filler(cpu string) string {
	return `{apiVersion: v1, kind: Pod, metadata: {name: filler, namespace: other}, status: {phase: Running, conditions: [{type: Ready, status: "True"}]},
  spec: {nodeName: new, containers: [{name: main, resources: {requests: {cpu: ` + cpu + `}}}]}}`
}

func TestNoReplicaIsAddedWhereItWouldNotFreeTheDrain(t *testing.T) {
	type blocked = scenario.BlockedDrain
	zoned := func(node string) string { return strings.Replace(node, "labels: {", "labels: {zone: a, ", 1) }
	for name, test := range map[string]struct {
		objects []string
		why     string
	}{
		"an autoscaler":      {[]string{webAutoscaler}, "keda-hpa-web sets its replicas"},
		"no room":            {[]string{filler("3500m")}, "no other node can take the extra pod. The closest is new, and it has 0.5"},
		"no other node":      {[]string{scenario.ReadyNode("new", "", "unschedulable: true")}, "no other node takes pods"},
		"room for one of 2":  {[]string{blocked{Replicas: 2}.Objects(), filler("3")}, "has to move 2 of its pods, and the other nodes can take only 1"},
		"a Recreate":         {[]string{blocked{Spec: "strategy: {type: Recreate}"}.Objects()}, "may not bear an extra copy"},
		"a tolerated cordon": {[]string{blocked{PodSpec: "tolerations: [{operator: Exists}]"}.Objects()}, "could be placed on node old"},
		"another scheduler":  {[]string{blocked{PodSpec: "schedulerName: volcano"}.Objects()}, "does not simulate"},
		"a rollout":          {[]string{strings.Replace(blocked{}.Deployment(), "status: {replicas: 1", "status: {replicas: 2", 1)}, "being rolled out"},
		"a budget that needs more": {
			[]string{strings.Replace(blocked{}.Budget(1), "minAvailable: 1", "minAvailable: 75%", 1)}, "needs 3 more",
		},
		"a sidecar that the template lacks": {
			[]string{filler("2500m"), strings.Replace(blocked{}.Pod("held-0", "old", true), "containers: [", "containers: [{name: proxy, resources: {requests: {cpu: 1}}}, ", 1)},
			"it has 1.5 free of the 2",
		},
		"a ReadWriteOnce PVC": {[]string{
			blocked{PodSpec: "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]"}.Objects(),
			`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: shop, annotations: {pv.kubernetes.io/bind-completed: "yes"}},
  spec: {accessModes: [ReadWriteOnce], volumeName: disk}, status: {phase: Bound}}`,
			`{apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: {accessModes: [ReadWriteOnce]}, status: {phase: Bound}}`,
		}, "usable from two nodes at once"},
		"a disk that may also be read from many nodes": {[]string{
			blocked{PodSpec: "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]"}.Objects(),
			`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: shop, annotations: {pv.kubernetes.io/bind-completed: "yes"}},
  spec: {accessModes: [ReadWriteOnce, ReadOnlyMany], volumeName: disk}, status: {phase: Bound}}`,
			`{apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: {accessModes: [ReadWriteOnce, ReadOnlyMany]}, status: {phase: Bound}}`,
		}, "usable from two nodes at once"},
		"an annotation that holds the pod too": {heldByAnnotation, "safe-to-evict would still keep pod shop/held-0"},
		"anti-affinity": {[]string{
			blocked{PodSpec: `affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {app: web}}}]}}`}.Objects(),
			zoned(blocked{}.OldNode()), zoned(scenario.ReadyNode("new", "", "")),
		}, "an anti-affinity with pod shop/held-0"},
		"a full quota": {
			[]string{`{apiVersion: v1, kind: ResourceQuota, metadata: {name: team, namespace: shop}, status: {hard: {requests.cpu: 1500m}, used: {requests.cpu: 1}}}`},
			"would be short by 0.5 of requests.cpu",
		},
		"a ServiceAccount that has gone": {
			[]string{blocked{PodSpec: "serviceAccountName: reader"}.Objects(), `{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: shop}}`},
			"ServiceAccount shop/reader does not exist",
		},
		"a StatefulSet": {
			[]string{strings.Replace(blocked{}.Pod("held-0", "old", true), "kind: ReplicaSet, name: web-1", "kind: StatefulSet, name: db", 1)}, "quorum",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newDrainRig(t)
			r.apply(test.objects...)
			if finding := r.assess(); len(finding.Fixes) > 0 || !strings.Contains(text.Join(finding.Withheld, " ").String(), test.why) {
				t.Errorf("got fixes %+v and %q, want none because of %q", finding.Fixes, finding.Withheld, test.why)
			}
			if receipt, _ := r.executor.Start(t.Context(), r.request); receipt != nil {
				t.Errorf("the earlier approval was carried out: %+v", receipt)
			}
			r.mustHaveScaled(0)
		})
	}
}

func TestAddingAReplicaNeedsThePolicyAndAPerson(t *testing.T) {
	for name, change := range map[string]func(*drainRig){
		"it is off by default": func(r *drainRig) { r.executor.Policy.Actions = nil },
		"auto":                 func(r *drainRig) { r.request.Consent = remediate.Consent{Auto: true} },
		"an undo's consent": func(r *drainRig) {
			r.request.Consent = remediate.Consent{Planned: []v1alpha1.Principal{people.Slack("U0FIRST")}}
		},
		"a longer stay":         func(r *drainRig) { r.request.Offer.Plan.Until.AtMost.Duration *= 2 },
		"unreadable autoscaler": func(r *drainRig) { r.server.Refuse("horizontalpodautoscalers", http.StatusForbidden) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newDrainRig(t)
			change(r)
			if _, err := r.executor.Start(t.Context(), r.request); err == nil {
				t.Error("it was not refused")
			}
			r.mustHaveScaled(0)
		})
	}
	auto := remediate.Policy{Actions: map[string]remediate.ActionPolicy{"add-replica": {Mode: remediate.Auto, Namespaces: []string{"shop"}}}}
	if auto.Validate(nil) == nil {
		t.Error("the policy accepts auto")
	}
}

func TestAReplicaCountsOnlyOnceItIsReadyAndTheBudgetGivesWay(t *testing.T) {
	r := newDrainRig(t)
	receipt := r.start()
	r.apply(r.Pod("extra", "new", false))
	r.advance(receipt, v1alpha1.Verifying)
	r.apply(r.Pod("extra", "new", true))
	r.advance(receipt, v1alpha1.Verifying)
	// The drain takes its chance at once, so the budget is never seen to allow anything.
	r.evict()
	r.advance(receipt, v1alpha1.Fixed)

	r = newDrainRig(t)
	receipt = r.start()
	r.evict()
	r.now = r.now.Add(11 * time.Minute)
	r.advance(receipt, v1alpha1.NotFixed)

	r = newDrainRig(t)
	receipt = r.start()
	r.apply(r.Pod("extra", "new", true), r.Budget(2))
	r.apply(heldByAnnotation...)
	r.advance(receipt, v1alpha1.Verifying)
}

func TestAPodThatIsLeavingNeedsNoRoom(t *testing.T) {
	r := newDrainRig(t)
	r.apply(filler("3"), strings.Replace(r.Pod("evicted", "old", true), "labels:", "deletionTimestamp: "+scenario.MinutesAgo(0)+", labels:", 1))
	r.approveWhatIsOffered()
}

func TestAPersonsUndoDoesNotGoAgainstAnAutoscaler(t *testing.T) {
	r := newDrainRig(t)
	receipt := r.fixed()
	r.apply(webAutoscaler)
	undo, err := remediate.History{*receipt}.UndoOf(receipt.ID)
	r.must(err)
	r.request.Offer, r.request.Consent.Approvals[0].PlanHash = undo, undo.Plan.Hash()
	if _, err := r.executor.Start(t.Context(), r.request); !strings.Contains(fmt.Sprint(err), "now sets its replicas") {
		t.Errorf("got %v, want a refusal that names the autoscaler", err)
	}
	r.mustHaveScaled(1)

	r.remove(state.HPAs, "keda-hpa-web")
	r.advance(r.start(), v1alpha1.Undone)
}

func TestTheReplicaIsTakenAwayOnceWhenItIsNoLongerNeeded(t *testing.T) {
	for why, change := range map[string]func(*drainRig){
		"its pods have left node old":         (*drainRig).evict,
		"the drain is over or was called off": func(r *drainRig) { r.apply(scenario.ReadyNode("old", "", "")) },
		"is up":                               func(r *drainRig) { r.now = r.now.Add(24 * time.Hour) },
	} {
		t.Run(why, func(t *testing.T) {
			r := newDrainRig(t)
			receipt := r.fixed()
			change(r)
			undo, err := r.takeAway(receipt)
			r.must(err)
			r.advance(undo, v1alpha1.Undone)
			if !strings.Contains(undo.Offer.Summary.String(), why) || !slices.Equal(undo.By, receipt.By) || !strings.HasSuffix(undo.Detail.String(), "at 1 replica") {
				t.Errorf("the undo's receipt is %+v", undo)
			}
			r.apply(scenario.BlockedDrain{Replicas: 2}.Deployment())
			if again, _ := r.takeAway(receipt); again != nil {
				t.Errorf("it was taken away again: %+v", again)
			}
			r.mustHaveScaled(2)
		})
	}
}

func TestTheReplicaIsNotTakenAway(t *testing.T) {
	scaled := func(replicas int, metadata string) func(*drainRig, *v1alpha1.Receipt) {
		return func(r *drainRig, _ *v1alpha1.Receipt) {
			r.apply(scenario.BlockedDrain{Replicas: replicas, Metadata: metadata}.Deployment())
		}
	}
	for name, test := range map[string]struct {
		change func(*drainRig, *v1alpha1.Receipt)
		want   remediate.Guard
	}{
		"while the drain waits": {func(r *drainRig, _ *v1alpha1.Receipt) {
			r.apply(r.Pod("held-0", "old", true))
			r.now = r.now.Add(23 * time.Hour)
		}, remediate.NoLongerRight},
		"while the drain has gone on to the extra pod's node": {func(r *drainRig, _ *v1alpha1.Receipt) {
			r.apply(strings.ReplaceAll(r.OldNode(), "name: old", "name: new"), r.Budget(1))
		}, remediate.NoLongerRight},
		"while autoscalers cannot be read": {
			func(r *drainRig, _ *v1alpha1.Receipt) {
				r.server.Refuse("horizontalpodautoscalers", http.StatusForbidden)
			}, remediate.NoLongerRight,
		},
		"in a pause": {func(r *drainRig, _ *v1alpha1.Receipt) {
			r.executor.Paused = func(context.Context) (store.PauseState, error) { return store.PauseState{Reason: "paused"}, nil }
		}, remediate.NotAllowed},
		"once the action is off": {func(r *drainRig, _ *v1alpha1.Receipt) { r.executor.Policy.Actions = nil }, remediate.NotAllowed},
		"once that has been given up": {func(r *drainRig, receipt *v1alpha1.Receipt) {
			kept := receipt.DeepCopy()
			kept.Keep(r.now, "it failed")
			r.must(r.request.Journal.Save(r.t.Context(), kept))
		}, remediate.NotApproved},
		"after someone has scaled it up":           {scaled(3, ""), remediate.Overtaken},
		"after someone has scaled it and back":     {scaled(2, scaledByKubectl), remediate.Overtaken},
		"after someone has added an autoscaler":    {func(r *drainRig, _ *v1alpha1.Receipt) { r.apply(webAutoscaler) }, remediate.Overtaken},
		"from another Deployment of the same name": {scaled(2, "uid: another"), remediate.Overtaken},
	} {
		t.Run(name, func(t *testing.T) {
			r := newDrainRig(t)
			receipt := r.fixed()
			r.evict()
			test.change(r, receipt)
			_, err := r.takeAway(receipt)
			if refusal, refused := errors.AsType[*remediate.Refusal](err); !refused || refusal.Guard != test.want {
				t.Errorf("got %#v, want a refusal as %s", err, test.want)
			}
			r.mustHaveScaled(1)
		})
	}
}

// busyJournal has the Deployment change between the intent and the write, as its controller does while pods come and go.
type busyJournal struct {
	remediate.Journal
	meanwhile func()
}

func (j busyJournal) Begin(ctx context.Context, receipt *v1alpha1.Receipt) error {
	defer j.meanwhile()
	return j.Journal.Begin(ctx, receipt)
}

func TestAConflictDoesNotStopThePlannedUndo(t *testing.T) {
	r := newDrainRig(t)
	receipt := r.fixed()
	r.evict()
	r.request.Journal = busyJournal{r.request.Journal, func() { r.apply(scenario.BlockedDrain{Replicas: 2}.Deployment()) }}
	undo, err := r.takeAway(receipt)
	r.must(err)
	r.advance(undo, v1alpha1.Undone)
}

func TestNoReplicaIsAddedOnTopOfOneThatIsToBeTakenAway(t *testing.T) {
	r := newDrainRig(t)
	receipt := r.fixed()
	r.now = r.now.Add(time.Hour)
	r.Replicas = 2
	r.apply(r.Deployment(), r.Budget(2))
	r.approveWhatIsOffered()
	if _, err := r.executor.Start(t.Context(), r.request); !strings.Contains(fmt.Sprint(err), receipt.ID) {
		t.Errorf("got %v, want a refusal that names %s", err, receipt.ID)
	}
	r.mustHaveScaled(1)
}

func TestAManagedDeploymentGetsTheReplicaToCommit(t *testing.T) {
	r := newDrainRig(t)
	r.Metadata = "labels: {kustomize.toolkit.fluxcd.io/name: apps}"
	r.apply(r.Deployment())
	if owner := r.assess().Fixes[0].Owner; owner == nil || !strings.Contains(owner.Commit.String(), "spec.replicas to 2") {
		t.Errorf("the owner is %+v", owner)
	}
}
