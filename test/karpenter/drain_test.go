package karpenter

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	karpv1 "sigs.k8s.io/karpenter/pkg/apis/v1"

	"github.com/unstick-bot/unstick/check"
	"github.com/unstick-bot/unstick/check/drain"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/test/lab"
)

// plannedDrain is what Unstick said of the drain of some of a scenario's nodes, and how things stood then.
type plannedDrain struct {
	*scenario
	report        *check.Report
	bound, claims int
}

func TestDrainsAgreeWithKarpenter(t *testing.T) {
	wanted, seed := lab.IntFromEnv(t, "UNSTICK_AGREE_DRAINS", 8), lab.IntFromEnv(t, "UNSTICK_AGREE_SEED", 1)
	var scenarios []*scenario
	// Some scenarios never get a node, and so have nothing to drain.
	for i := range wanted * 2 {
		s := drawScenario(seed, i)
		s.replicas += pick(s, 0, 1, 2, 4)
		if i%3 == 0 {
			// The drained nodes still count, so a limit that the pods only just fit under leaves no room for another.
			s.pool.Spec.Limits = karpv1.Limits{corev1.ResourceCPU: quantity(pick(s, "4", "6", "8"))}
		}
		scenarios = append(scenarios, s)
	}
	counts := tally{}
	for round := range slices.Chunk(scenarios, scenariosPerRound) {
		t.Run("from-"+round[0].name, func(t *testing.T) { startCluster(t).compareDrains(round, counts) })
	}
	t.Logf("seed %d:\n%s", seed, counts)
	if counts[nodesAdded] == 0 {
		t.Errorf("the run proves too little: it had no %s", nodesAdded)
	}
}

const nodesAdded = "nodes that Karpenter added"

func (c *cluster) compareDrains(scenarios []*scenario, counts tally) {
	c.deploy(scenarios)
	c.settle(c.joinNodes)
	var planned []plannedDrain
	for _, s := range scenarios {
		if bound := c.boundPodsOf(s); len(bound) > 0 {
			request := pick(s, drain.Request{Nodes: []string{bound[0].Spec.NodeName}}, drain.Request{Selector: scenarioKey + "=" + s.name})
			planned = append(planned, plannedDrain{s, c.predictDrain(request), len(bound), c.claimsOf(s)})
		}
	}
	for _, d := range planned {
		c.drain(d)
	}
	for _, d := range planned {
		c.waitFor("the replacements of "+d.name, func() bool {
			pods := c.podsOf(d.scenario)
			return len(pods) == d.replicas && !slices.ContainsFunc(pods, func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil })
		})
	}
	c.settle(c.joinNodes)
	for _, d := range planned {
		verdict, figures := d.report.Verdict(), d.report.Drain
		stuck, added := len(c.boundPodsOf(d.scenario)) < d.bound, c.claimsOf(d.scenario)-d.claims
		counts[fmt.Sprintf("called %s, and got stuck: %t", verdict, stuck)]++
		counts[nodesAdded] += added
		if figures.NewNodes == figures.NewNodesAtMost {
			counts["drains with one figure for the nodes to add"]++
		}
		// The stand-in has no quotas here, which leaves a gap.
		wrongVerdict := verdict != check.Uncertain && stuck != (verdict == check.Stuck)
		if wrongVerdict || added < figures.NewNodes || added > figures.NewNodesAtMost {
			var said []string
			for _, finding := range d.report.Findings {
				said = append(said, fmt.Sprintln(finding.State, finding.Summary, finding.Evidence))
			}
			c.t.Errorf("%s (%d replicas, %s): got stuck: %t, and Karpenter added %d\nUnstick: %s\n%s%v",
				d.name, d.replicas, strings.Join(d.constraints, ", "), stuck, added, d.report.Summary, strings.Join(said, ""), d.report.Gaps)
		}
	}
}

func (c *cluster) boundPodsOf(s *scenario) []corev1.Pod {
	return slices.DeleteFunc(c.podsOf(s), isPending)
}

func (c *cluster) claimsOf(s *scenario) int {
	return len(list(c, &karpv1.NodeClaimList{}, client.MatchingLabels{scenarioKey: s.name}).Items)
}

func (c *cluster) predictDrain(request drain.Request) (report *check.Report) {
	from := c.product.Live.WithEveryPod()
	// By this clock Karpenter has had its chance with the pods that wait already.
	from.Now = func() time.Time { return time.Now().Add(time.Hour) }
	var refusal error
	must(c.t, from.Run(c.t.Context(), diagnose.Scope{}, func(facts *diagnose.Facts) { report, refusal = drain.Check(facts, request) }))
	must(c.t, refusal)
	return report
}

// drain also adds the taint that the node controller, which the lab lacks, gives a cordoned node.
func (c *cluster) drain(d plannedDrain) {
	ctx, nodes := c.t.Context(), d.report.Drain.Nodes
	for _, name := range nodes {
		must(c.t, retry.RetryOnConflict(retry.DefaultRetry, func() error {
			node := &corev1.Node{}
			must(c.t, c.admin.Get(ctx, client.ObjectKey{Name: name}, node))
			node.Spec.Unschedulable = true
			node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule})
			return c.admin.Update(ctx, node)
		}))
	}
	for _, pod := range c.boundPodsOf(d.scenario) {
		if slices.Contains(nodes, pod.Spec.NodeName) {
			must(c.t, c.admin.SubResource("eviction").Create(ctx, &pod, &policyv1.Eviction{}))
		}
	}
}
