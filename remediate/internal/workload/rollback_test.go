package workload_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/lab/world"
)

func mainContainer(fields string) string { return "containers: [{name: main, " + fields + "}]" }

func requestingCPU(cpu string) string {
	return mainContainer("resources: {requests: {cpu: " + cpu + "}}")
}

func cpuQuota(used, hard int) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: ResourceQuota, metadata: {name: cpu, namespace: shop},
  spec: {hard: {requests.cpu: %[2]d}}, status: {used: {requests.cpu: %[1]d}, hard: {requests.cpu: %[2]d}}}`, used, hard)
}

const onePerNode = `affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
  {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}}`

func TestARollbackSaysHowItsRevisionStands(t *testing.T) {
	for name, test := range map[string]struct {
		badRollout
		says string
	}{
		"it has all its pods": {badRollout{oldPods: 2}, "revision 1 is serving, with 2 ready pods. It changes the image of main from web:2 to web:1."},
		"it has some":         {badRollout{oldPods: 1}, "serving, with 1 of 2 pods ready, and the rest would get a node"},
		"it has none":         {badRollout{}, "revision 1 is not serving, and Unstick cannot tell whether it still works"},
		"it needs no room while it has all its pods": {badRollout{oldPods: 2, both: requestingCPU("2"), objects: cpuQuota(6, 4)}, "is serving"},
		"the stuck pod gives up its room and its quota": {
			badRollout{oldPods: 1, both: requestingCPU("2"), objects: cpuQuota(4, 4)}, "the rest would get a node",
		},
		"the stuck pod gives up its node":                {badRollout{both: onePerNode, deployment: "spec: {replicas: 1}"}, "Its pod would get a node"},
		"the pods crash just after the rollout ended":    {badRollout{ended: 6 * time.Minute}, "is not serving"},
		"it needs a Secret that no running pod uses":     {badRollout{old: mainContainer("envFrom: [{secretRef: {name: keys-1}}]")}, "needs Secret keys-1"},
		"a ConfigMap that has gone was optional":         {badRollout{old: mainContainer("envFrom: [{configMapRef: {name: gone, optional: true}}]")}, "envFrom of main"},
		"a revision that was left once is serving again": {badRollout{oldPods: 2, cameBack: true}, "revision 2 is serving"},
	} {
		t.Run(name, func(t *testing.T) {
			w := test.stage(t)
			w.MustSay(mustOfferRollback(w).Check.String(), test.says)
		})
	}
}

func TestARollbackGoesByAllThatDiffers(t *testing.T) {
	const (
		tainted = `{apiVersion: v1, kind: Node, metadata: {name: only}, spec: {taints: [{key: team, effect: NoSchedule}]},
  status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}, conditions: [{type: Ready, status: "True"}]}}`
		elsewhere = `affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
  {matchExpressions: [{key: disk, operator: Exists}]}]}}}`
		login       = "imagePullSecrets: [{name: login}]"
		unexplained = "state: {waiting: {reason: CreateContainerConfigError, message: something new}}"
	)
	sameImage := mainContainer("image: web")
	cannotPull := func(why string) string {
		return fmt.Sprintf(`image: web, state: {waiting: {reason: ImagePullBackOff, message: 'failed to pull image "web": %s'}}`, why)
	}
	for name, test := range map[string]struct {
		badRollout
		// says is empty where no rollback is to be offered.
		says string
	}{
		"an image and a node affinity":  {badRollout{oldPods: 2, unplaced: true, new: elsewhere}, "not shown: affinity"},
		"an image and an anti-affinity": {badRollout{oldPods: 2, unplaced: true, new: onePerNode}, "not shown: affinity"},
		"an image and a toleration": {
			badRollout{oldPods: 2, unplaced: true, old: "tolerations: [{key: team, operator: Exists}]", objects: tainted}, "not shown: tolerations",
		},
		"a request and a pull secret": {
			badRollout{oldPods: 2, both: sameImage, old: login, new: requestingCPU("1"), stuck: cannotPull("401 Unauthorized")}, "is serving",
		},
		"a variable and a restart": {
			badRollout{oldPods: 2, both: sameImage, new: mainContainer("env: [{name: A, value: b}]"), restarted: true}, "variable A of main",
		},
		"a problem with no name, while the old revision has all its pods": {badRollout{oldPods: 2, stuck: unexplained}, "is serving"},
		"more settings than a finding shows": {
			badRollout{oldPods: 2, new: mainContainer("resources: {requests: {cpu: 1, memory: 1Gi}, limits: {cpu: 1, memory: 2Gi}}")},
			"the memory limit of main from 2Gi to none",
		},

		"a problem with no name, while it lacks pods": {badRollout: badRollout{oldPods: 1, stuck: unexplained}},
		"only a restart":                 {badRollout: badRollout{oldPods: 2, both: sameImage, restarted: true}},
		"only an image, against a taint": {badRollout: badRollout{oldPods: 2, unplaced: true, objects: tainted}},
		"a pull secret, for an image that the registry lacks": {
			badRollout: badRollout{both: sameImage, old: login, stuck: cannotPull("manifest unknown")},
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := test.stage(t)
			if test.says != "" {
				w.MustSay(mustOfferRollback(w).Check.String(), test.says)
			} else if fix, _ := rollbackIn(w); fix != nil {
				t.Errorf("offered to %s", fix.Summary)
			}
		})
	}
}

func TestARollbackThatWouldNotWorkIsNotOfferedAndWritesNothing(t *testing.T) {
	approved := mustOfferRollback(badRollout{oldPods: 2}.stage(t)).Offer
	const claim = "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]"
	for name, test := range map[string]struct {
		badRollout
		// why is empty where a rollback has nothing to do with the problem.
		why string
	}{
		"the Deployment is paused": {badRollout{oldPods: 2, deployment: "spec: {paused: true}"}, "is paused"},
		"an operator controls it": {
			badRollout{oldPods: 2, deployment: "metadata: {ownerReferences: [{apiVersion: example.com/v1, kind: Shop, name: a, uid: a, controller: true}]}"}, "controls the Deployment",
		},
		"the old revision crashes too":   {badRollout{oldPods: 1, oldCrashes: true}, "known to have failed, since its pod web-old-1 is stuck too (crash-loop)"},
		"it was rolled back from":        {badRollout{cameBack: true}, "known to have failed, since the Deployment was rolled back from it"},
		"its ConfigMap has gone":         {badRollout{oldPods: 2, old: mainContainer("envFrom: [{configMapRef: {name: gone}}]")}, "ConfigMap shop/gone does not exist"},
		"its PVC has gone":               {badRollout{old: claim}, "PVC shop/data does not exist"},
		"its PVC is not bound":           {badRollout{old: claim, objects: "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: shop}}"}, "is not bound"},
		"its service account has gone":   {badRollout{both: "serviceAccountName: web"}, "ServiceAccount shop/web does not exist"},
		"it has another service account": {badRollout{oldPods: 2, old: "serviceAccountName: admin"}, "another service account"},
		"it has more access to the node": {badRollout{oldPods: 2, old: mainContainer("securityContext: {privileged: true}")}, "other access to the node"},
		"only one of its pods has room":  {badRollout{old: requestingCPU("3")}, "it lacks 2 pods, and 1 would get a node: only comes closest, but it has 1 free of the 3 CPU needed"},
		"a limit is its request":         {badRollout{old: mainContainer("resources: {limits: {cpu: 3}}")}, "1 would get a node"},
		"its nodes have gone":            {badRollout{old: "nodeSelector: {pool: old}"}, "lacks pool=old"},
		"its pods need a node each":      {badRollout{both: onePerNode}, "anti-affinity"},
		"the quota has shrunk":           {badRollout{old: requestingCPU("2"), new: requestingCPU("1"), objects: cpuQuota(1, 3)}, "ResourceQuota shop/cpu would be short by 1"},
		"the quota wants a request":      {badRollout{new: requestingCPU("1"), objects: cpuQuota(1, 3)}, "needs every container to state requests.cpu"},
		"no ready pod may stop to give room": {
			badRollout{newPods: 1, old: requestingCPU("2"), new: requestingCPU("3"), deployment: "spec: {strategy: {rollingUpdate: {maxUnavailable: 0}}}"}, "maxUnavailable lets no ready pod stop",
		},
		"Pod Security has been tightened": {
			badRollout{objects: "{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: restricted}}}"}, "Pod Security level, restricted",
		},
		"a LimitRange refuses it": {badRollout{old: mainContainer("resources: {limits: {cpu: 2}}"), objects: `{apiVersion: v1, kind: LimitRange,
  metadata: {name: small, namespace: shop}, spec: {limits: [{type: Container, max: {cpu: 1}}]}}`}, "above the maximum 1 of LimitRange shop/small"},
		"its pods crashed before they went": {badRollout{objects: fmt.Sprintf(`{apiVersion: v1, kind: Event, metadata: {name: a, namespace: shop}, type: Warning, reason: BackOff,
  involvedObject: {kind: Pod, namespace: shop, name: web-old-x7w4z}, lastTimestamp: %q}`, time.Now().Add(-10*time.Minute).Format(time.RFC3339))}, "had a BackOff event 10 min ago"},
		"it misses the same Secret": {badRollout{oldPods: 1, both: mainContainer("envFrom: [{secretRef: {name: keys}}]"),
			stuck: `state: {waiting: {reason: CreateContainerConfigError, message: 'secret "keys" not found'}}`}, "its pods need the same from Secret shop/keys"},
		"it has the same image that cannot be pulled": {badRollout{
			both: "containers: [{name: main, image: proxy}, {name: app, image: a}]", new: "containers: [{name: app, image: b}]",
			stuck: `image: proxy, state: {waiting: {reason: ImagePullBackOff, message: "proxy: not found"}}`,
		}, "its pods need the same image"},
		"the rollout ended long ago":             {badRollout: badRollout{ended: 48 * time.Hour}},
		"the rollout ended, and a new pod works": {badRollout: badRollout{ended: 6 * time.Minute, newPods: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			w := test.stage(t)
			fix, withheld := rollbackIn(w)
			if fix != nil || (withheld == "") != (test.why == "") {
				t.Errorf("got the fix %+v, withheld: %q", fix, withheld)
			}
			w.MustSay(withheld, test.why)
			offer := approved
			if fix != nil {
				offer = fix.Offer
			}
			w.MustRefuse(offer, "")
		})
	}
}

func TestARollbackIsRefusedOnceTheDeploymentHasChanged(t *testing.T) {
	for name, test := range map[string]struct{ deployment, why string }{
		"it was scaled":         {"spec: {replicas: 1}, status: {observedGeneration: 2}", "the plan has changed"},
		"it has a new template": {"spec: {template: {spec: {" + mainContainer("env: [{name: A, value: b}]") + "}}}", "would no longer work"},
		"it was made anew":      {"metadata: {uid: another}", "deleted or replaced"},
	} {
		t.Run(name, func(t *testing.T) {
			w := badRollout{oldPods: 2}.stage(t)
			offer := mustOfferRollback(w).Offer
			changeWeb(w, test.deployment)
			w.MustRefuse(offer, test.why)
		})
	}
}

func changeWeb(w *world.GCP, patch string) {
	w.T.Helper()
	deployments, err := w.Cluster.Kube.Objects(state.Deployments, "shop")
	w.Must(err)
	live, err := deployments.Get(w.T.Context(), "web")
	w.Must(err)
	var typed appsv1.Deployment
	w.Must(runtime.DefaultUnstructuredConverter.FromUnstructured(live.Object, &typed))
	encoded, err := json.Marshal(patched(w.T, typed, patch))
	w.Must(err)
	w.Apply(string(encoded))
}

func deleteInShop(w *world.GCP, kind *state.Kind, name string) {
	w.T.Helper()
	objects, err := w.Cluster.Kube.Objects(kind, "shop")
	w.Must(err)
	object, err := objects.Get(w.T.Context(), name)
	w.Must(err)
	w.Must(objects.Delete(w.T.Context(), object))
}

func TestARollbackIsFixedOnlyOnceThePodsAreReadyAndCurrent(t *testing.T) {
	w := badRollout{oldPods: 2}.stage(t)
	receipt, err := w.Start(mustOfferRollback(w).Offer)
	w.Must(err)
	mustBe := func(want v1alpha1.Outcome, when string) {
		t.Helper()
		if receipt, err = w.Advance(receipt.ID); err != nil || receipt.Outcome != want {
			t.Fatalf("%s the outcome is %s (%s, %v), want %s", when, receipt.Outcome, receipt.Detail, err, want)
		}
	}
	mustBe(v1alpha1.Verifying, "before the controller has seen the change")
	changeWeb(w, "status: {observedGeneration: 9, updatedReplicas: 2}")
	mustBe(v1alpha1.Verifying, "while the stuck pod is left")
	changeWeb(w, "spec: {replicas: 3}, status: {replicas: 2}")
	mustBe(v1alpha1.Verifying, "while a pod is missing")
	changeWeb(w, "spec: {replicas: 2}")
	mustBe(v1alpha1.Fixed, "with every pod ready")
}

func TestANewPodWithNoProbeMustKeepRunningForARollbackToBeFixed(t *testing.T) {
	w := badRollout{oldPods: 1, both: mainContainer("readinessProbe: null")}.stage(t)
	receipt, err := w.Start(mustOfferRollback(w).Offer)
	w.Must(err)
	changeWeb(w, "status: {observedGeneration: 9, updatedReplicas: 2}")
	w.Apply(`{apiVersion: v1, kind: Pod, metadata: {name: web-old-new, namespace: shop, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-old, controller: true}]},
  spec: {nodeName: only}, status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}`)
	mustBe := func(want v1alpha1.Outcome, later time.Duration) {
		t.Helper()
		w.Cluster.Live.Now = func() time.Time { return time.Now().Add(later) }
		if receipt, err = w.Advance(receipt.ID); err != nil || receipt.Outcome != want {
			t.Fatalf("after %s the outcome is %s (%v), want %s", later, receipt.Outcome, err, want)
		}
	}
	mustBe(v1alpha1.Verifying, 0)
	w.Apply(fmt.Sprintf(`{apiVersion: v1, kind: Event, metadata: {name: a, namespace: shop}, type: Warning, reason: BackOff,
  involvedObject: {kind: Pod, namespace: shop, name: web-old-new}, lastTimestamp: %q}`, time.Now().Format(time.RFC3339)))
	mustBe(v1alpha1.Verifying, time.Minute)
	mustBe(v1alpha1.Fixed, 5*time.Minute)
}

func TestAnUndoNeedsTheReplicaSetThatWasRolledBackFrom(t *testing.T) {
	w := badRollout{oldPods: 2}.stage(t)
	receipt, err := w.Start(mustOfferRollback(w).Offer)
	w.Must(err)
	deleteInShop(w, state.ReplicaSets, "web-new")
	undo, err := remediate.History{*receipt}.UndoOf(receipt.ID)
	w.Must(err)
	writes := len(w.Kube.Writes())
	undone, err := w.Start(undo)
	w.Must(err)
	w.MustSay(remediate.Conclusion(undone).String(), "Not undone: nothing was changed: ReplicaSet shop/web-new, which held that revision, has been deleted")
	if all := w.Kube.Writes(); len(all) != writes {
		t.Errorf("the undo wrote: %v", all[writes:])
	}

	if fix := mustOfferRollback(badRollout{oldPods: 2, deployment: "spec: {revisionHistoryLimit: 0}"}.stage(t)); fix.Reversible {
		t.Errorf("a Deployment that keeps no history is offered an undo: %s", fix.UndoNote)
	}
}

func TestARollbackNamesWhatDiffersAndHoldsNoSecret(t *testing.T) {
	secrets := func(word string) string {
		return mainContainer(fmt.Sprintf(`env: [{name: DB_URL, value: %[1]s}, {name: SAME, value: planted-same}], args: [%[1]s], command: [%[1]s],
  readinessProbe: {httpGet: {path: "/ready?key=%[1]s"}}, lifecycle: {preStop: {exec: {command: [%[1]s]}}}`, word))
	}
	w := badRollout{oldPods: 2, old: secrets("planted-old"), new: secrets("planted-new")}.stage(t)
	fix := mustOfferRollback(w)
	w.MustSay(fix.Check.String(), "not shown: variable DB_URL of main, command of main, arguments of main, readiness probe of main, other settings of main.")
	receipt, err := w.Start(fix.Offer)
	w.Must(err)
	if all := fmt.Sprintf("%+v %+v %+v", fix, fix.Params, receipt); strings.Contains(all, "planted") {
		t.Errorf("a secret value is in %s", all)
	}
}

func TestARollbacksPatchIsWholeOrAbsent(t *testing.T) {
	const container = "spec.template.spec.containers[name=main]."
	image := container + `image: "web:2" → "web:1"`
	for name, test := range map[string]struct {
		old, new string
		want     []string
	}{
		"an image": {want: []string{image}},
		"resources": {requestingCPU("500m"), mainContainer("resources: {requests: {cpu: 1}, limits: {memory: 1Gi}}"), []string{
			image, container + `resources.requests["cpu"]: 1 → 500m`, container + `resources.limits["memory"]: 1Gi → `,
		}},
		"a probe's fields": {new: mainContainer("readinessProbe: {httpGet: {path: /health, port: http}, initialDelaySeconds: 5}"), want: []string{
			image, container + `readinessProbe.httpGet.path: "/health" → "/ready"`, container + `readinessProbe.httpGet.port: "http" → 80`,
			container + "readinessProbe.initialDelaySeconds: 5 → ",
		}},
		"an init container's image": {"initContainers: [{name: setup, image: a}]", "initContainers: [{name: setup, image: b}]", []string{
			`spec.template.spec.initContainers[name=setup].image: "b" → "a"`, image,
		}},
		"a variable":               {new: mainContainer("env: [{name: A, value: b}]")},
		"an argument":              {new: mainContainer("args: [a]")},
		"a path that is not shown": {new: mainContainer("readinessProbe: {httpGet: {path: /ready/4f9a1c77}}")},
		"a probe's header":         {new: mainContainer("readinessProbe: {httpGet: {httpHeaders: [{name: A, value: b}]}}")},
		"a new probe":              {new: mainContainer("livenessProbe: {tcpSocket: {port: 80}}")},
		"a port":                   {new: mainContainer("ports: [{containerPort: 80}]")},
		"a new container":          {new: "containers: [{name: proxy, image: proxy}]"},
		"a node selector":          {new: "nodeSelector: {kubernetes.io/hostname: only}"},
		"a volume":                 {new: "volumes: [{name: a, emptyDir: {}}]"},
		"any other field":          {new: "hostname: a"},
		"a scrubbed template":      {old: "dnsPolicy: null"},
	} {
		t.Run(name, func(t *testing.T) {
			w := badRollout{oldPods: 2, old: test.old, new: test.new, deployment: "metadata: {labels: {kustomize.toolkit.fluxcd.io/name: apps}}"}.stage(t)
			fix := mustOfferRollback(w)
			var got []string
			for _, patch := range fix.Patches {
				for _, edit := range patch.Edits {
					got = append(got, fmt.Sprintf("%s: %s → %s", edit.Path, edit.Before, edit.After))
				}
			}
			if diff := cmp.Diff(test.want, got); diff != "" || len(fix.Patches) > len(got) {
				t.Errorf("edits of %d patches (-want +got):\n%s", len(fix.Patches), diff)
			}
			if fix.Owner == nil || strings.Contains(fix.Owner.Commit.String(), "revert the change that made revision 2") != (test.want == nil) {
				t.Errorf("the owner is %+v", fix.Owner)
			}
		})
	}
}

func TestARollbackIsOffUntilEnabledAndNeverAutomatic(t *testing.T) {
	w := badRollout{oldPods: 2}.stage(t)
	offer := mustOfferRollback(w).Offer
	w.Executor.Policy.Actions = nil
	w.MustRefuse(offer, "rollback-deployment is off")
	w.Executor.Policy.Actions = map[string]remediate.ActionPolicy{rollbackAction: {Mode: remediate.Approve, Namespaces: []string{"other"}}}
	w.MustRefuse(offer, "not enabled for namespace shop")
	w.Executor.Policy.Actions = map[string]remediate.ActionPolicy{rollbackAction: {Mode: remediate.Auto, Namespaces: []string{"shop"}}}
	w.MustSay(fmt.Sprint(w.Executor.Policy.Validate(nil)), "always needs a person")
}
