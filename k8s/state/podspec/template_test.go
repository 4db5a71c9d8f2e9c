package podspec

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/unstick-bot/unstick/k8s/state/scrub"
)

func revision(image, password string) *corev1.PodTemplateSpec {
	return &corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": "web", appsv1.DefaultDeploymentUniqueLabelKey: image}},
		Spec: corev1.PodSpec{
			DNSPolicy:      corev1.DNSClusterFirst,
			InitContainers: []corev1.Container{{Name: "setup", Image: "setup"}},
			Containers:     []corev1.Container{{Name: "main", Image: image, Env: []corev1.EnvVar{{Name: "PASSWORD", Value: password}}}},
		},
	}
}

func TestRevisionsThatDifferInTheirImagesShareATemplate(t *testing.T) {
	var known Templates
	original := revision("b", "one")
	first, second, third := known.Pack(revision("a", "one")), known.Pack(original), known.Pack(revision("b", "two"))
	if first != second {
		t.Error("another image has made another copy")
	}
	if diff := cmp.Diff(revision("b", "one"), original); diff != "" {
		t.Errorf("packing has changed the template:\n%s", diff)
	}
	want := scrub.PodTemplate(original)
	delete(want.Labels, appsv1.DefaultDeploymentUniqueLabelKey)
	if diff := cmp.Diff(&want, second.Unpack(SettingsOf(original))); diff != "" {
		t.Errorf("the template (-scrubbed +unpacked):\n%s", diff)
	}
	if diff := cmp.Diff([]Name{{"main", "variable PASSWORD"}}, second.Digests.Differing(third.Digests)); diff != "" || second.Packed != third.Packed {
		t.Errorf("another password must change its digest alone:\n%s", diff)
	}
}

func TestMaxUnavailableIsRoundedAsTheControllerDoes(t *testing.T) {
	for strategy, want := range map[string]int32{
		`{}`: 1, `{type: Recreate}`: 7, `{rollingUpdate: {maxUnavailable: 10%}}`: 0, `{rollingUpdate: {maxUnavailable: 9}}`: 7,
		`{rollingUpdate: {maxUnavailable: 10%, maxSurge: 0}}`: 1,
	} {
		deployment := &appsv1.Deployment{Spec: appsv1.DeploymentSpec{Replicas: ptr.To[int32](7)}}
		if err := yaml.UnmarshalStrict([]byte(strategy), &deployment.Spec.Strategy); err != nil {
			t.Fatal(err)
		}
		if got := MaxUnavailable(deployment); got != want {
			t.Errorf("%s lets %d of 7 pods stop, want %d", strategy, got, want)
		}
	}
}
