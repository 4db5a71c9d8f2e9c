package workload_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"sigs.k8s.io/yaml"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/lab/world"
)

const rollbackAction = "rollback-deployment"

// badRollout is Deployment shop/web, of two replicas on a node with 4 CPUs. Revision 1 has image web:1, and revision 2 has web:2
// and one pod that crashes. The end-to-end tests have the real controllers write such a state.
type badRollout struct {
	// both, old and new are strategic merge patches to the pod specs of the revisions, and deployment is one to the Deployment.
	both, old, new, deployment string
	// oldPods are ready, and newPods are ready pods of revision 2.
	oldPods, newPods int32
	// stuck replaces the status of the main container of revision 2's stuck pod.
	stuck string
	// oldCrashes gives revision 1 a crashing pod too, and cameBack makes revision 2 one that was gone back to.
	oldCrashes, cameBack bool
	// unplaced leaves revision 2's stuck pod without a node, and restarted gives that revision the mark of kubectl rollout restart.
	unplaced, restarted bool
	// ended is how long ago the rollout ended, if it has.
	ended time.Duration
	// objects are further documents.
	objects string
}

func patched[T any](t *testing.T, original T, patches ...string) T {
	t.Helper()
	document, err := json.Marshal(original)
	for _, patch := range patches {
		encoded, convertErr := yaml.YAMLToJSON([]byte("{" + patch + "}"))
		if convertErr != nil || err != nil {
			t.Fatal(convertErr, err)
		}
		document, err = strategicpatch.StrategicMergePatch(document, encoded, original)
	}
	var result T
	if err != nil || json.Unmarshal(document, &result) != nil {
		t.Fatalf("cannot apply %q: %v", patches, err)
	}
	return result
}

func (b badRollout) stage(t *testing.T) *world.GCP {
	t.Helper()
	w := world.NewGCP(t, cloud.Site{})
	w.Executor.Policy.Actions = map[string]remediate.ActionPolicy{rollbackAction: {Mode: remediate.Approve}}
	ago := func(d time.Duration) metav1.Time { return metav1.NewTime(time.Now().Add(-d)) }
	put := func(object any) {
		encoded, err := json.Marshal(object)
		w.Must(err)
		w.Apply(string(encoded))
	}
	w.Apply(`{apiVersion: v1, kind: Namespace, metadata: {name: shop}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: shop}}
---
{apiVersion: v1, kind: Node, metadata: {name: only, labels: {kubernetes.io/hostname: only}},
  status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}, conditions: [{type: Ready, status: "True"}]}}`)

	deployment := appsv1.Deployment{
		TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"}, ObjectMeta: metav1.ObjectMeta{Name: "web", Namespace: "shop", UID: "web-uid"},
		Spec: appsv1.DeploymentSpec{Replicas: new(int32(2)), Selector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": "web"}}},
		Status: appsv1.DeploymentStatus{ObservedGeneration: 1, Conditions: []appsv1.DeploymentCondition{
			{Type: appsv1.DeploymentProgressing, Status: corev1.ConditionTrue, Reason: "ReplicaSetUpdated", LastUpdateTime: ago(5 * time.Minute)},
		}},
	}
	if b.ended > 0 {
		deployment.Status.Conditions[0].Reason, deployment.Status.Conditions[0].LastUpdateTime = "NewReplicaSetAvailable", ago(b.ended)
	}
	crashing := fmt.Sprintf(`restartCount: 4, state: {waiting: {reason: CrashLoopBackOff}},
  lastState: {terminated: {exitCode: 1, startedAt: %[1]q, finishedAt: %[1]q}}`, ago(time.Minute).Format(time.RFC3339))
	for i, revision := range []struct {
		name, patch, stuck string
		ready              int32
		hasStuckPod        bool
	}{{"old", b.old, crashing, b.oldPods, b.oldCrashes}, {"new", b.new, cmp.Or(b.stuck, crashing), b.newPods, true}} {
		probe := &corev1.Probe{
			ProbeHandler:  corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: "/ready", Port: intstr.FromInt(80)}},
			PeriodSeconds: 10, TimeoutSeconds: 1, FailureThreshold: 3,
		}
		spec := corev1.PodSpec{DNSPolicy: corev1.DNSClusterFirst, Containers: []corev1.Container{{Name: "main", Image: "web:" + strconv.Itoa(i+1), ReadinessProbe: probe}}}
		spec = patched(t, spec, b.both, revision.patch)
		labels := map[string]string{"app": "web", appsv1.DefaultDeploymentUniqueLabelKey: revision.name}
		pods := revision.ready
		if revision.hasStuckPod {
			pods++
		}
		set := appsv1.ReplicaSet{
			TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "ReplicaSet"},
			ObjectMeta: metav1.ObjectMeta{
				Name: "web-" + revision.name, Namespace: "shop", Labels: labels, Annotations: map[string]string{"deployment.kubernetes.io/revision": strconv.Itoa(i + 1)},
				OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(&deployment, deployment.GroupVersionKind())},
			},
			Spec:   appsv1.ReplicaSetSpec{Replicas: &pods, Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: spec}},
			Status: appsv1.ReplicaSetStatus{Replicas: pods, ReadyReplicas: revision.ready},
		}
		if b.cameBack {
			set.Annotations["deployment.kubernetes.io/revision"] = strconv.Itoa(i + 2)
			set.Annotations["deployment.kubernetes.io/revision-history"] = []string{"", "1"}[i]
		}
		if b.restarted && i == 1 {
			set.Spec.Template.Annotations = map[string]string{"kubectl.kubernetes.io/restartedAt": "2026-06-01T12:00:00Z"}
		}
		put(set)
		for n := range pods {
			pod := corev1.Pod{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, Spec: spec, ObjectMeta: metav1.ObjectMeta{
				Name: fmt.Sprintf("%s-%d", set.Name, n), Namespace: "shop", Labels: labels, CreationTimestamp: ago(max(5*time.Minute, b.ended)),
				OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(&set, set.GroupVersionKind())},
			}}
			ready := corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: ago(5 * time.Minute)}
			if n == revision.ready {
				ready.Status = corev1.ConditionFalse
				pod.Status.ContainerStatuses = []corev1.ContainerStatus{patched(t, corev1.ContainerStatus{Name: "main"}, revision.stuck)}
			}
			pod.Spec.NodeName, pod.Status.Phase, pod.Status.Conditions = "only", corev1.PodRunning, []corev1.PodCondition{ready}
			if b.unplaced && i == 1 && n == revision.ready {
				pod.Spec.NodeName, pod.Status = "", corev1.PodStatus{Phase: corev1.PodPending, Conditions: []corev1.PodCondition{{
					Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable, LastTransitionTime: pod.CreationTimestamp,
				}}}
			}
			put(pod)
		}
		deployment.Spec.Template = corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: deployment.Spec.Selector.MatchLabels}, Spec: spec}
		deployment.Spec.Template.Annotations = set.Spec.Template.Annotations
		deployment.Status.Replicas += pods
		deployment.Status.ReadyReplicas += revision.ready
		deployment.Status.UpdatedReplicas = pods
	}
	put(patched(t, deployment, b.deployment))
	if b.objects != "" {
		w.Apply(b.objects)
	}
	return w
}

// rollbackIn returns the one rollback that is offered, or nil, and why fixes are withheld.
func rollbackIn(w *world.GCP) (fix *remediate.Fix, withheld string) {
	w.T.Helper()
	report, err := remediate.Examine(w.T.Context(), w.Cluster.Live, diagnose.Scope{}, w.Executor.Policy)
	w.Must(err)
	if report.Stuck() == 0 {
		w.T.Fatalf("nothing is stuck: %+v", report.Findings)
	}
	for _, finding := range report.Findings {
		if i := slices.IndexFunc(finding.Fixes, func(fix remediate.Fix) bool { return fix.Plan.Action == rollbackAction }); i >= 0 {
			fix = &finding.Fixes[i]
		}
		for _, why := range text.Strings(finding.Withheld) {
			if strings.Contains(why, "rolled back to") || strings.Contains(why, rollbackAction) {
				withheld += why
			}
		}
	}
	return fix, withheld
}

func mustOfferRollback(w *world.GCP) *remediate.Fix {
	w.T.Helper()
	fix, withheld := rollbackIn(w)
	if fix == nil || !fix.Confirmed() {
		w.T.Fatalf("want a confirmed rollback, got %+v; withheld: %s", fix, withheld)
	}
	return fix
}
