package karpenter

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/unstick-bot/unstick/test/lab"
)

// scenariosPerRound share one lab and one Karpenter, and so do their waiting together.
const scenariosPerRound = 36

func TestAgreeWithKarpenter(t *testing.T) {
	wanted, seed := lab.IntFromEnv(t, "UNSTICK_AGREE_PODS", 1), lab.IntFromEnv(t, "UNSTICK_AGREE_SEED", 1)
	counts := tally{}
	for round, pods := lab.IntFromEnv(t, "UNSTICK_AGREE_ROUND", 1), 0; pods < wanted; round++ {
		var scenarios []*scenario
		for i := range scenariosPerRound {
			s := drawScenario(seed, (round-1)*scenariosPerRound+i)
			scenarios, pods = append(scenarios, s), pods+s.replicas
		}
		t.Run(fmt.Sprintf("seed-%d-round-%d", seed, round), func(t *testing.T) {
			j := &judge{cluster: startCluster(t), scenarios: scenarios, counts: counts, disputed: map[*scenario]bool{}}
			j.run()
		})
	}
	t.Logf("seed %d:\n%s", seed, counts)
	for _, needed := range []string{podsPlaced, podsLeft, fixesApplied} {
		if counts[needed] == 0 {
			t.Errorf("the run proves too little: it had no %s", needed)
		}
	}
}

// tally counts what came up in a run.
type tally map[string]int

const (
	podsPlaced   = "pods that got a node"
	podsLeft     = "pods that got no node"
	fixesApplied = "fixes applied"
)

func (counts tally) String() string {
	var out strings.Builder
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		fmt.Fprintf(&out, "%5d  %s\n", counts[name], name)
	}
	return out.String()
}
