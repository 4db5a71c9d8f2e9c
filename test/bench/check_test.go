package bench

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/yaml"

	"github.com/unstick-bot/unstick/check/deploy"
	"github.com/unstick-bot/unstick/check/release"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/k8s/saved"
	"github.com/unstick-bot/unstick/k8s/state"
)

// releaseWorkloads have five objects each.
const releaseWorkloads = 40

// release returns the manifests that give some of the healthy workloads a new image.
func (c *cluster) release(t testing.TB, workloads int) []byte {
	var manifests bytes.Buffer
	services := slices.DeleteFunc(slices.Clone(c.healthy), func(w *workload) bool { return w.kind == state.DaemonSets })
	for _, object := range objectsFrom(func(to sink) {
		for _, w := range services[:workloads] {
			w.sendManifests(to)
		}
	}) {
		manifests.WriteString("---\n")
		manifests.Write(must(yaml.Marshal(object))(t))
	}
	return manifests.Bytes()
}

func (w *workload) sendManifests(to sink) {
	meta, selector, replicas := metav1.ObjectMeta{Namespace: w.namespace, Name: w.name, Labels: w.labels}, selecting(w.name), int32(len(w.nodes))
	template := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: w.labels}, Spec: *w.spec.DeepCopy()}
	template.Spec.ServiceAccountName, template.Spec.Priority = w.name, nil
	main := &template.Spec.Containers[0]
	main.Image += "-next"
	main.EnvFrom = []corev1.EnvFromSource{{ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: w.name}}}}

	to(state.ServiceAccounts, &corev1.ServiceAccount{ObjectMeta: meta})
	to(state.ConfigMaps, &corev1.ConfigMap{ObjectMeta: meta, Data: map[string]string{"LOG_LEVEL": "info"}})
	to(state.Services, &corev1.Service{ObjectMeta: meta, Spec: corev1.ServiceSpec{Selector: selector.MatchLabels, Ports: []corev1.ServicePort{{Port: 8080}}}})
	to(state.PDBs, &policyv1.PodDisruptionBudget{
		ObjectMeta: meta, Spec: policyv1.PodDisruptionBudgetSpec{Selector: selector, MaxUnavailable: new(intstr.FromInt32(1))},
	})
	if w.kind == state.Deployments {
		to(w.kind, &appsv1.Deployment{ObjectMeta: meta, Spec: appsv1.DeploymentSpec{Replicas: &replicas, Selector: selector, Template: template}})
		return
	}
	to(w.kind, &appsv1.StatefulSet{ObjectMeta: meta, Spec: appsv1.StatefulSetSpec{
		Replicas: &replicas, Selector: selector, Template: template,
		VolumeClaimTemplates: []corev1.PersistentVolumeClaim{{ObjectMeta: metav1.ObjectMeta{Name: "data"}}},
	}})
}

// measureCheck alternates the two commands, so that whatever else the machine does slows both alike.
func (l *filledLab) measureCheck(t *testing.T, results *table) {
	const runs, target = 7, 1.5
	l.addStuck(t)
	manifests := writeFile(t, l.cluster.release(t, releaseWorkloads))
	var diagnoseWall, checkWall, diagnoseCPU, checkCPU []float64
	var checked cost
	for range runs {
		diagnosed := runOnce(t, l.env, *unstickPath, "diagnose", "-o", "json")
		checked = runOnce(t, l.env, *unstickPath, "check", "-f", manifests, "-o", "json")
		diagnoseWall, diagnoseCPU = append(diagnoseWall, diagnosed.wall), append(diagnoseCPU, diagnosed.cpu)
		checkWall, checkCPU = append(checkWall, checked.wall), append(checkCPU, checked.cpu)
	}
	var report struct {
		Standing string
		Gaps     []string
	}
	if err := json.Unmarshal(checked.output, &report); err != nil || len(report.Gaps) > 0 {
		t.Fatalf("the check is incomplete (%v):\n%.2000s", err, checked.output)
	}
	t.Logf("%s\ndiagnose: %.2f s\ncheck: %.2f s", report.Standing, diagnoseWall, checkWall)
	ours, base := median(checkWall), median(diagnoseWall)
	results.judge("lab: check, 200 objects", times(target)+" a stuck diagnose", ours <= target*base, "%.2f s against %.2f s: %s", ours, base, times(ours/base))
	results.note("lab: check, CPU time and memory", "%.2f s against %.2f s; %.0f MiB", median(checkCPU), median(diagnoseCPU), checked.memory)
}

func BenchmarkCheck(b *testing.B) {
	c := newCluster(*seed, labSize)
	held := c.compact()
	manifests, summary := c.release(b, releaseWorkloads), ""
	for b.Loop() {
		r := must(release.New(must(saved.ReadManifests([]string{"-"}, bytes.NewReader(manifests)))(b), ""))(b)
		summary = deploy.Check(&diagnose.Facts{Detectors: rules.Detectors, Now: time.Now(), Cluster: held}, r).Summary
	}
	b.Log(summary)
}
