package evictions

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/drain"
	"github.com/unstick-bot/unstick/diagnose/eviction"
	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/scenario"
)

const (
	casesPerLab = 250
	// fullRun is the size from which every reason and every remedy must come up.
	fullRun = 1000
)

func TestDrainBlockedAgreesWithTheEvictionAPI(t *testing.T) {
	total, seed := lab.IntFromEnv(t, "UNSTICK_EVICTION_CASES", 40), lab.IntFromEnv(t, "UNSTICK_EVICTION_SEED", 1)
	first := lab.IntFromEnv(t, "UNSTICK_EVICTION_FIRST", 1)
	var all []drainCase
	for number := first; number < first+total; number++ {
		all = append(all, newCase(seed, number))
	}
	counts := map[string]int{}
	for cases := range slices.Chunk(all, casesPerLab) {
		t.Run(fmt.Sprint("from case ", cases[0].number), func(t *testing.T) { newStage(t).play(cases, counts) })
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%5d %s", counts[name], name)
	}
	for _, name := range []string{
		"drains that go through", "followed to another cause", "advice: scale", "advice: patch", "advice: delete",
		string(drain.TooStrict), string(drain.PodUnready), string(drain.SeveralBudgets), string(drain.NotCounted),
	} {
		if total >= fullRun && len(counts) > 0 && counts[name] == 0 {
			t.Errorf("%q never came up", name)
		}
	}
}

func (s stage) play(cases []drainCase, counts map[string]int) {
	for _, c := range cases {
		s.create(c)
	}
	for _, c := range cases {
		for _, w := range c.workloads {
			s.runPods(c, w.name, w.pods)
		}
		for _, pdb := range c.budgets {
			s.must(s.Client.PolicyV1().PodDisruptionBudgets(c.name).Create(s.t.Context(), pdb, metav1.CreateOptions{}))
		}
	}
	for _, c := range cases {
		for _, pdb := range c.budgets {
			s.awaitBudget(pdb)
		}
	}
	facts, findings := s.diagnose()
	for _, c := range cases {
		own := slices.DeleteFunc(slices.Clone(findings), func(f diagnose.Finding) bool { return !slices.Contains(f.Workloads, state.Nodes.Ref("", c.name)) })
		fail := func(format string, values ...any) {
			s.t.Errorf("%s (UNSTICK_EVICTION_FIRST=%d UNSTICK_EVICTION_CASES=1)\n%v\n%v\n%s",
				fmt.Sprintf(format, values...), c.number, c.workloads, drain.BudgetsIn(facts, c.name), scenario.Render(s.t, own))
		}
		compareArithmetic(facts, c, fail)
		compareFindings(c, s.compareVerdicts(facts, c, counts, fail), own, counts, fail)
		if i := slices.IndexFunc(own, func(f diagnose.Finding) bool { return f.Cause == drain.Blocked }); i >= 0 {
			s.follow(c, own[i], counts, fail)
		}
	}
}

// diagnose looks at the lab as if the drains had been going on for hours.
func (s stage) diagnose() (facts *diagnose.Facts, findings []diagnose.Finding) {
	client, err := k8s.Connect(s.Kubeconfig, "")
	s.must(nil, err)
	from := gather.Gatherer{Detectors: rules.Detectors, Now: func() time.Time { return time.Now().Add(2 * time.Hour) }, Source: gather.Live(client)}
	s.must(nil, from.Run(s.t.Context(), diagnose.Scope{}, func(read *diagnose.Facts) { facts, findings = read, diagnose.Diagnose(read) }))
	return facts, findings
}

type failFunc func(format string, values ...any)

// compareArithmetic holds the arithmetic that predicts a change to what the disruption controller computed.
func compareArithmetic(facts *diagnose.Facts, c drainCase, fail failFunc) {
	for _, budget := range drain.BudgetsIn(facts, c.name) {
		status := budget.Status
		if budget.Refusal() == eviction.NotCounted || status.ExpectedPods == 0 {
			continue
		}
		needed, allowed := budget.Needed(status.ExpectedPods), budget.Allows(status.CurrentHealthy, status.ExpectedPods)
		if needed != status.DesiredHealthy || allowed != status.DisruptionsAllowed {
			fail("%s needs %d and allows %d by Unstick's arithmetic", budget.Name, needed, allowed)
		}
	}
}

// compareVerdicts asks about every pod of the case, and returns those on the drained node that the API refuses.
func (s stage) compareVerdicts(facts *diagnose.Facts, c drainCase, counts map[string]int, fail failFunc) (refused []state.Ref) {
	for _, pod := range facts.PodsIn(c.name) {
		answer, verdict := s.evict(c.name, pod.Name), drain.VerdictOn(facts, pod)
		counts["pods"]++
		if (answer != nil) != (verdict.Refusal != "") || apierrors.IsInternalError(answer) != (verdict.Refusal == eviction.SeveralBudgets) {
			fail("for pod %s the API answers %v, and Unstick %q", pod.Name, answer, verdict.Refusal)
		}
		if answer != nil {
			counts["pods refused"]++
			if pod.Node == c.name {
				refused = append(refused, pod.Ref())
			}
		}
	}
	return refused
}

// compareFindings wants the refused pods, and no others, in drain-blocked findings, unless their budget was followed to another cause.
func compareFindings(c drainCase, refused []state.Ref, findings []diagnose.Finding, counts map[string]int, fail failFunc) {
	var named []state.Ref
	var followed bool
	for _, finding := range findings {
		details, blocked := finding.Details.(*drain.Details)
		switch {
		case finding.State != diagnose.Stuck:
			fail("a finding is %s", finding.State)
		case blocked:
			counts[string(details.Reason)]++
			named = append(named, finding.Affected...)
		case slices.ContainsFunc(c.budgets, func(pdb *policyv1.PodDisruptionBudget) bool { return finding.Concerns(state.PDBs.RefTo(pdb)) }):
			followed = true
			counts["followed to another cause"]++
		}
	}
	for _, pod := range named {
		if !slices.Contains(refused, pod) {
			fail("%s is said to block the drain, and could be evicted", pod)
		}
	}
	switch {
	case len(refused) == 0 && followed:
		fail("a budget is said to block the drain, and every pod could be evicted")
	case len(refused) == 0:
		counts["drains that go through"]++
	case len(named) < len(refused) && !followed:
		fail("the API refuses %v, and the findings name %v", refused, named)
	default:
		counts["drains that are blocked"]++
	}
}

var patchArgument = regexp.MustCompile(`-p '(.*)'$`)

// follow makes the change that the finding advises first, and checks that the API then lets a pod go.
func (s stage) follow(c drainCase, finding diagnose.Finding, counts map[string]int, fail failFunc) {
	ctx, pdbs := s.t.Context(), s.Client.PolicyV1().PodDisruptionBudgets(c.name)
	details, command := finding.Details.(*drain.Details), finding.Advice[0].Command.String()
	verb := strings.Fields(command)[1]
	switch verb {
	case "scale":
		patch := fmt.Appendf(nil, `{"spec":{"replicas":%d}}`, details.Scale.To)
		s.must(s.Client.AppsV1().Deployments(c.name).Patch(ctx, details.Scale.Workload.Name, types.MergePatchType, patch, metav1.PatchOptions{}))
		s.runPods(c, details.Scale.Workload.Name, make([]podPlan, details.Scale.To-details.Scale.From))
	case "patch":
		patch := []byte(patchArgument.FindStringSubmatch(command)[1])
		s.must(pdbs.Patch(ctx, finding.Subject.Name, types.MergePatchType, patch, metav1.PatchOptions{}))
	case "delete":
		s.must(nil, pdbs.Delete(ctx, finding.Subject.Name, metav1.DeleteOptions{}))
	default:
		return
	}
	counts["advice: "+verb]++
	pod := finding.Affected[0]
	if verb == "delete" {
		// The budget that is left may refuse for a reason of its own.
		if apierrors.IsInternalError(s.evict(c.name, pod.Name)) {
			fail("%s still has several budgets after %s", pod, command)
		}
	} else if !s.becomesEvictable(c.name, pod.Name) {
		fail("%s is still refused after %s", pod, command)
	}
}
