package notify_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

func TestAClusterInAStormDelaysAnotherByOneIncident(t *testing.T) {
	queue := notify.NewQueue(func(name string) *v1alpha1.Incident {
		cluster, _, exists := strings.Cut(name, "-")
		if !exists {
			return nil
		}
		return &v1alpha1.Incident{Spec: v1alpha1.Diagnosis{Cluster: cluster}}
	})
	defer queue.ShutDown()
	for _, name := range []string{"storm-1", "storm-2", "storm-3", "storm-4", "calm-1", "deleted", "calm-2", "storm-2"} {
		queue.Add(name)
	}
	var got []string
	for queue.Len() > 0 {
		name, _ := queue.Next()
		queue.Done(name)
		got = append(got, name)
	}
	if diff := cmp.Diff([]string{"storm-1", "calm-1", "deleted", "storm-2", "calm-2", "storm-3", "storm-4"}, got); diff != "" {
		t.Errorf("the order (-want +got):\n%s", diff)
	}
}
