package saved

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/randfill"

	"github.com/unstick-bot/unstick/k8s/state"
)

func TestEveryFieldDecodesAsWithTheStandardLibrary(t *testing.T) {
	filler := randfill.NewWithSeed(1).NilChance(0.1).NumElements(0, 2).Funcs(
		func(data *runtime.RawExtension, _ randfill.Continue) { data.Raw = []byte(`{"spec":{}}`) },
		func(*[]metav1.ManagedFieldsEntry, randfill.Continue) {},
		func(value *intstr.IntOrString, c randfill.Continue) { *value = intstr.FromInt32(c.Int31()) },
		func(value *resource.Quantity, c randfill.Continue) { value.SetMilli(c.Int63n(1e9)) },
	)
	for _, kind := range state.Kinds {
		for range 10 {
			original, want := kind.New(), kind.New()
			filler.Fill(original)
			text, err := json.Marshal(original)
			must(t, err)
			must(t, json.Unmarshal(text, want))

			got, err := decode(kind, metav1.TypeMeta{}, text)
			must(t, err)
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatalf("%s (-want +got):\n%s", kind.Name, diff)
			}
		}
	}
}

func TestBothEventAPIsGiveTheSameEvent(t *testing.T) {
	const shared = `"kind":"Event","metadata":{"name":"e","namespace":"shop"},"type":"Warning","reason":"FailedMount",`
	const pod = `{"kind":"Pod","namespace":"shop","name":"web","uid":"p"}`
	const series = `"eventTime":"2026-06-01T10:00:00.000001Z","series":{"count":2,"lastObservedTime":"2026-06-01T11:00:00.000001Z"}}`
	for name, forms := range map[string]struct{ core, events string }{
		"written through the core API": {
			`"source":{"component":"kubelet"},"firstTimestamp":"2026-06-01T10:00:00Z","lastTimestamp":"2026-06-01T11:00:00Z"}`,
			`"deprecatedSource":{"component":"kubelet"},"deprecatedFirstTimestamp":"2026-06-01T10:00:00Z","deprecatedLastTimestamp":"2026-06-01T11:00:00Z"}`,
		},
		"written through the events API": {`"reportingComponent":"kubelet",` + series, `"reportingController":"kubelet",` + series},
	} {
		t.Run(name, func(t *testing.T) {
			want := mustLoadText(t, `{"apiVersion":"v1",`+shared+`"message":"no disk","involvedObject":`+pod+","+forms.core)
			got := mustLoadText(t, `{"apiVersion":"events.k8s.io/v1",`+shared+`"note":"no disk","regarding":`+pod+","+forms.events)
			wantSameCluster(t, want.Cluster, got.Cluster)
			if len(got.Cluster.Events) != 1 || got.Newest.Hour() != 11 {
				t.Errorf("got %d events, the newest at %v; want one at 11:00", len(got.Cluster.Events), got.Newest)
			}
		})
	}
}
