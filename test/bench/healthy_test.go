//go:build long

package bench

import (
	"encoding/json"
	"testing"

	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/test/lab"
)

// TestTheLabAndTheReplayServeAHealthyCluster checks the generator against the program that -unstick names.
func TestTheLabAndTheReplayServeAHealthyCluster(t *testing.T) {
	if *unstickPath == "" {
		t.Skip("name the program with -unstick")
	}
	draw := func() objects { return newCluster(*seed, size{nodes: 30, pods: 600}).healthyObjects() }
	l := lab.Start(t)
	l.Fill(t, draw())
	counts := map[*state.Kind]int{}
	for kind := range draw() {
		counts[kind]++
	}
	for kind := range counts {
		l.WaitFor(t, "the lab to serve its "+kind.Resource, func() bool {
			var list struct{ Items []json.RawMessage }
			body := must(l.Client.CoreV1().RESTClient().Get().AbsPath(routeOf(kind)).SetHeader("Accept", "application/json").DoRaw(t.Context()))(t)
			return json.Unmarshal(body, &list) == nil && len(list.Items) >= counts[kind]
		})
	}
	for name, kubeconfig := range map[string]string{"lab": l.Kubeconfig, "replay": startReplay(t, draw()).kubeconfig} {
		var report struct{ Findings, Gaps []json.RawMessage }
		output := runOnce(t, environment(t, kubeconfig), *unstickPath, "diagnose", "-o", "json").output
		if err := json.Unmarshal(output, &report); err != nil || len(report.Findings)+len(report.Gaps) > 0 {
			t.Errorf("the %s is not healthy (%v):\n%s", name, err, output)
		}
	}
}
