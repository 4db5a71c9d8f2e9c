package k8s

import (
	"bufio"
	"bytes"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/unstick-bot/unstick/k8s/state"
)

func asProtobuf(t *testing.T, object runtime.Object) []byte {
	t.Helper()
	encoded, err := runtime.Encode(scheme.Codecs.EncoderForVersion(protobuf.NewSerializer(scheme.Scheme, scheme.Scheme), corev1.SchemeGroupVersion), object)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func decodePods(body []byte) (list corev1.PodList, err error) {
	opened, err := decodePage(bufio.NewReader(bytes.NewReader(body)), state.Pods)
	if err != nil {
		return list, err
	}
	list.ListMeta = opened.ListMeta
	err = opened.passTo(passingTo(state.Pods, func(pod state.Object) error {
		list.Items = append(list.Items, *pod.(*corev1.Pod))
		return nil
	}))
	return list, err
}

var twoPods = corev1.PodList{
	ListMeta: metav1.ListMeta{ResourceVersion: "42", Continue: "more"},
	Items: []corev1.Pod{
		{ObjectMeta: metav1.ObjectMeta{Name: "long", Labels: map[string]string{"app": string(bytes.Repeat([]byte("x"), 300))}}},
		{ObjectMeta: metav1.ObjectMeta{Name: "short"}, Spec: corev1.PodSpec{NodeName: "a"}},
	},
}

func TestAStreamedListIsWhatWasSent(t *testing.T) {
	for name, want := range map[string]corev1.PodList{"with items": twoPods, "with none": {}} {
		got, err := decodePods(asProtobuf(t, &want))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: error %v, (-want +got):\n%s", name, err, diff)
		}
	}
}

func TestAListThatBreaksOffNeverPassesForAShorterOne(t *testing.T) {
	whole := asProtobuf(t, &twoPods)
	for length := range whole {
		if got, err := decodePods(whole[:length]); err == nil && !cmp.Equal(twoPods, got) {
			t.Errorf("the first %d of %d bytes gave %d pods and no error", length, len(whole), len(got.Items))
		}
	}
}

func TestAReplyThatIsNoListOfTheKindIsAnError(t *testing.T) {
	for name, body := range map[string][]byte{
		"another kind":   asProtobuf(t, &corev1.NodeList{}),
		"a proxy's page": []byte("<html>Sign in</html>"),
	} {
		if _, err := decodePods(body); err == nil {
			t.Errorf("%s passed for a list of pods", name)
		}
	}
}
