package intern

import (
	"reflect"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/unstick-bot/unstick/k8s/state/scrub"
)

func sameMap[M any](a, b M) bool { return reflect.ValueOf(a).Pointer() == reflect.ValueOf(b).Pointer() }

func memory(amount string) corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceMemory: resource.MustParse(amount)}
}

func TestEqualMapsAreSharedButNotWithTheOriginal(t *testing.T) {
	original := map[string]string{"app": "web"}
	first, second := Labels(original), Labels(map[string]string{"app": "web"})
	original["app"] = "db"
	if !sameMap(first, second) || first["app"] != "web" {
		t.Errorf("got %v and %v, want one map with app=web", first, second)
	}
}

func TestValuesThatMeetInASlotStayApart(t *testing.T) {
	for n := range 2 * slots {
		want := strconv.Itoa(n)
		if text, labels := String(want), Labels(map[string]string{"n": want}); text != want || labels["n"] != want {
			t.Fatalf("%s became %s and %v", want, text, labels)
		}
	}
}

func TestAQuantityKeepsItsUnit(t *testing.T) {
	for _, want := range []string{"1Ki", "1024"} {
		if got := Resources(memory(want)); got.Memory().String() != want {
			t.Errorf("%s became %s", want, got.Memory())
		}
	}
}

func TestAPodKeepsItsValuesAndItsOriginalIsLeftAlone(t *testing.T) {
	requests := memory("1Gi")
	pod := &corev1.Pod{}
	pod.Spec.Containers = []corev1.Container{{Resources: corev1.ResourceRequirements{Requests: requests}}}
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Resources: &corev1.ResourceRequirements{Requests: requests}}}
	first, second := Object(scrub.Pod(pod)), Object(scrub.Pod(pod.DeepCopy()))
	if diff := cmp.Diff(scrub.Pod(pod), first); diff != "" {
		t.Errorf("the pod (-scrubbed +interned):\n%s", diff)
	}
	if !sameMap(first.Spec.Containers[0].Resources.Requests, second.Status.ContainerStatuses[0].Resources.Requests) {
		t.Error("equal requests are not shared")
	}
	if !sameMap(requests, pod.Spec.Containers[0].Resources.Requests) || !sameMap(requests, pod.Status.ContainerStatuses[0].Resources.Requests) {
		t.Error("the original was written to")
	}
}
