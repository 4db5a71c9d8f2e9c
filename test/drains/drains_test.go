package drains

import (
	"flag"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/check"
	"github.com/unstick-bot/unstick/check/drain"
	"github.com/unstick-bot/unstick/diagnose"
	drainrules "github.com/unstick-bot/unstick/diagnose/drain"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/remediate/snapshot"
)

var (
	total     = flag.Int("drains", 25, "how many drains to predict and carry out")
	seed      = flag.Int("seed", 1, "chooses the scenarios")
	first     = flag.Int("first", 1, "the number of the first scenario")
	crowded   = flag.Bool("crowded", false, "draw more workloads, with fewer faults of their own")
	snapshots = flag.String("snapshots", "", "a folder in which to save each lab as it was before its drains")
)

const (
	drainsPerLab = 30
	// fullRun is the size from which the share of uncertain answers is judged.
	fullRun = 200
)

func TestPredictionsAgreeWithRealDrains(t *testing.T) {
	var all []*scenario
	for i := range *total {
		all = append(all, drawScenario(*seed, *first+i, *crowded))
	}
	counts := map[string]int{}
	for scenarios := range slices.Chunk(all, drainsPerLab) {
		t.Run(fmt.Sprint("from ", scenarios[0].number), func(t *testing.T) { newStage(t, scenarios).compare(counts) })
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%5d %s", counts[name], name)
	}
	if uncertain := counts[tallied(check.Uncertain, true)] + counts[tallied(check.Uncertain, false)]; *total >= fullRun && uncertain*10 > *total {
		t.Errorf("%d of %d drains may get stuck, which is more than a tenth", uncertain, *total)
	}
	if *total >= 20 && len(counts) > 0 && counts[tallied(check.Fine, false)]*counts[tallied(check.Stuck, true)] == 0 {
		t.Error("the run proves too little: it needs drains that go through and drains that get stuck")
	}
}

func tallied(verdict check.Verdict, stuck bool) string {
	if stuck {
		return fmt.Sprintf("called %s, and got stuck", verdict)
	}
	return fmt.Sprintf("called %s, and went through", verdict)
}

func (st *stage) compare(counts map[string]int) {
	client, err := k8s.Connect(st.Kubeconfig, "")
	st.must(nil, err)
	// By this clock no pod is still starting.
	from := gather.Gatherer{Now: func() time.Time { return time.Now().Add(time.Hour) }, Source: gather.Live(client)}.WithEveryPod()
	if *snapshots != "" {
		dir := filepath.Join(*snapshots, fmt.Sprint("from-", st.scenarios[0].number))
		st.must(snapshot.Save(st.t.Context(), &remediate.Cluster{Live: from, Kube: client}, &remediate.Policy{}, dir))
	}
	before, reports := st.look(), map[*scenario]*check.Report{}
	for _, s := range st.scenarios {
		s.chooseNodes(before.pods[s.name])
	}
	st.must(nil, from.Run(st.t.Context(), diagnose.Scope{}, func(facts *diagnose.Facts) {
		for _, s := range st.scenarios {
			reports[s], err = drain.Check(facts, s.request)
			st.must(nil, err)
		}
	}))
	outcomes := st.drainAll(before)
	for _, s := range st.scenarios {
		report, result := reports[s], outcomes[s]
		counts[tallied(report.Verdict(), result.stuck())]++
		counts["pods to evict"] += report.Drain.Pods
		for _, finding := range report.Findings {
			if finding.State == diagnose.Stuck {
				counts["finding: "+causeOf(finding)]++
			}
		}
		if fault := faultIn(report, result); fault != "" {
			st.t.Errorf("%s (-seed %d -first %d -drains 1 -crowded=%t)\n%s%s", fault, *seed, s.number, *crowded, s, describe(s, report, before, result))
		}
	}
}

func causeOf(finding diagnose.Finding) string {
	if details, blocked := finding.Details.(*drainrules.Details); blocked {
		return fmt.Sprint(finding.Cause, ", ", details.Reason)
	}
	return string(finding.Cause)
}

func faultIn(report *check.Report, result *outcome) string {
	named, refused := sets.New[string](), false
	for _, finding := range report.Findings {
		if finding.Cause == diagnose.Unknown {
			return "a finding has no cause"
		}
		if details, blocked := finding.Details.(*drainrules.Details); blocked {
			refused = refused || details.Reason == drainrules.NoController || details.Reason == drainrules.EmptyDir
		}
		for _, workload := range finding.Workloads {
			if finding.State != diagnose.Waiting {
				named.Insert(workload.Name)
			}
		}
	}
	switch verdict := report.Verdict(); {
	case verdict == check.Incomplete:
		return fmt.Sprint("the check could not see everything: ", report.Gaps)
	case verdict == check.Fine && result.stuck(), verdict == check.Stuck && !result.stuck():
		return tallied(verdict, result.stuck())
	case refused != (result.refusal != ""):
		return "kubectl does not agree on whether it would begin"
	case !named.IsSuperset(result.held.Union(result.short)):
		return "a workload got stuck that no finding names"
	}
	return ""
}

func describe(s *scenario, report *check.Report, before view, result *outcome) string {
	var out strings.Builder
	for moment, pods := range [][]corev1.Pod{before.pods[s.name], result.pods} {
		fmt.Fprint(&out, []string{"before:", "after:"}[moment])
		for _, pod := range pods {
			fmt.Fprintf(&out, " %s@%s", pod.Name, pod.Spec.NodeName)
			if !isReady(pod) {
				fmt.Fprint(&out, "(not ready)")
			}
		}
		fmt.Fprintln(&out)
	}
	fmt.Fprintf(&out, "held: %v, short: %v %s\n", sets.List(result.held), sets.List(result.short), result.refusal)
	for _, finding := range report.Findings {
		fmt.Fprintf(&out, "Unstick: %s, %s, %v: %s\n", finding.State, causeOf(finding), finding.Workloads, finding.Summary)
	}
	return out.String() + report.Summary
}
