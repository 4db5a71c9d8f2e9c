package tenants

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/unstick-bot/unstick/bot/command"
	"github.com/unstick-bot/unstick/bot/incidents"
)

func TestTheCheckOfADrainNamesNothingOfAnotherTeam(t *testing.T) {
	paths, _ := filepath.Glob("../../diagnose/testdata/*/objects.yaml")
	hidden := 0
	t.Parallel()
	for _, path := range paths {
		for _, plant := range []func(scenario, *rand.Rand) scenario{withSharer, withNeighbour} {
			_, cluster := assess(t, plant(readScenario(t, path), rand.New(rand.NewPCG(*seed, 0))))
			handler := command.New(command.Config{
				Router: router, Clusters: []command.Cluster{&oneIncidentBot{cluster: cluster}}, Approvals: noApprovers{},
				Presenter: func() incidents.Presenter { return present }, Log: zap.NewNop(), Now: func() time.Time { return noon },
			})
			for _, node := range cluster.Nodes.Sorted()[:min(1, len(cluster.Nodes))] {
				answer := encode(t, handler.Run(t.Context(), command.Caller{Channel: ownChannel}, "drain "+node.Name))
				if leak := around(rivalWords, answer); leak != "" {
					t.Errorf("%s: the rival shows in the drain of %s: %s", path, node.Name, leak)
				}
				if strings.Contains(string(answer), "bug in Unstick") {
					t.Errorf("%s: the drain of %s met a bug: %s", path, node.Name, answer)
				}
				if strings.Contains(string(answer), "other teams") {
					hidden++
				}
			}
		}
	}
	if hidden == 0 {
		t.Error("no drain had anything to hide")
	}
}
