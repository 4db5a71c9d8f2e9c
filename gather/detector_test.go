package gather

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/display"
	"github.com/unstick-bot/unstick/diagnose/workload"
	"github.com/unstick-bot/unstick/k8s/state"
)

const unmet diagnose.Cause = "pdb-unmet"

// unmetPDBs is a kind of "stuck" that no other package knows of: a PodDisruptionBudget with too few healthy pods.
type unmetPDBs struct{}

func (unmetPDBs) Kinds() diagnose.Kinds {
	return diagnose.Kinds{Targets: []diagnose.Target{{Kind: state.PDBs, Word: "pdb"}}, Prefetch: []*state.Kind{state.PDBs}}
}

func (unmetPDBs) Causes() []diagnose.CauseInfo {
	return []diagnose.CauseInfo{{Cause: unmet, Title: "Unmet budget", FoldAbove: 2}}
}

func (unmetPDBs) Detect(facts *diagnose.Facts) iter.Seq[diagnose.Symptom] {
	return func(yield func(diagnose.Symptom) bool) {
		facts.Has(state.PDBs)
		for _, pdb := range facts.Cluster.PDBs.Sorted() {
			if ref := state.PDBs.RefTo(pdb); facts.Scope.Covers(ref.Namespace) && !yield(diagnose.Symptom{Object: ref, Workload: ref}) {
				return
			}
		}
	}
}

// Explain gives a finding for each pod that is lacking.
func (unmetPDBs) Explain(facts *diagnose.Facts, object state.Ref) (findings []diagnose.Finding) {
	pdb := facts.Cluster.PDBs.Get(object.Namespace, object.Name)
	if !object.Is(state.PDBs) || pdb == nil {
		return nil
	}
	for i := range pdb.Status.DesiredHealthy - pdb.Status.CurrentHealthy {
		findings = append(findings, diagnose.Finding{Cause: unmet, Subject: object, Key: fmt.Sprint(i), Summary: "A pod is lacking."})
	}
	return findings
}

func (unmetPDBs) Status(facts *diagnose.Facts, object state.Ref, _ *diagnose.Blocked) diagnose.Status {
	if object.Is(state.Jobs) && object.Name == "vetoed" {
		return diagnose.Status{Health: diagnose.Unhealthy, Summary: "has an unmet budget"}
	}
	if !object.Is(state.PDBs) {
		return diagnose.Status{}
	}
	switch pdb := facts.Cluster.PDBs.Get(object.Namespace, object.Name); {
	case object.Name == "opaque":
		return diagnose.Status{Health: diagnose.HealthUnknown}
	case pdb == nil:
		return diagnose.Status{Health: diagnose.Gone}
	case pdb.Status.CurrentHealthy < pdb.Status.DesiredHealthy:
		return diagnose.Status{Health: diagnose.Unhealthy, Summary: "is not met"}
	}
	return diagnose.Status{Health: diagnose.Healthy, Summary: "is met"}
}

// Listing it is the one edit that a new kind needs outside its own package. Unstick has a detector of its own for PDBs, left out here.
var withUnmetPDBs = diagnose.Detectors{workload.Detector{}, unmetPDBs{}}

// diagnoseInOneRound starts with the pods and what is prefetched, and fails the test if anything else is read.
func diagnoseInOneRound(t *testing.T, scope diagnose.Scope) (facts *diagnose.Facts, findings []diagnose.Finding) {
	t.Helper()
	server := &state.Cluster{}
	for name, healthy := range map[string]int32{"short": 0, "met": 3} {
		state.PDBs.Put(server, &policyv1.PodDisruptionBudget{
			ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: name},
			Status:     policyv1.PodDisruptionBudgetStatus{DesiredHealthy: 3, CurrentHealthy: healthy},
		})
	}
	for _, name := range []string{"done", "vetoed"} {
		state.Jobs.Put(server, &batchv1.Job{
			ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: name},
			Status:     batchv1.JobStatus{Conditions: []batchv1.JobCondition{{Type: batchv1.JobComplete, Status: corev1.ConditionTrue}}},
		})
	}
	for _, kind := range state.Kinds {
		server.SetCoverage(kind, state.Coverage{Completeness: state.Complete})
	}
	source := Source{
		start: func(_ context.Context, _ diagnose.Scope, prefetch []*state.Kind) (*state.Cluster, error) {
			cluster := &state.Cluster{}
			for _, kind := range append(prefetch, state.Pods) {
				cluster.Adopt(kind, server)
			}
			return cluster, nil
		},
		read: func(_ context.Context, kind *state.Kind, _ diagnose.Scope) *state.Cluster {
			t.Errorf("%s were not prefetched", kind.About())
			return server
		},
	}
	gatherer := Gatherer{Now: time.Now, Source: source, Detectors: withUnmetPDBs}
	if err := gatherer.Run(t.Context(), scope, func(f *diagnose.Facts) { facts, findings = f, diagnose.Diagnose(f) }); err != nil {
		t.Fatal(err)
	}
	return facts, findings
}

func TestANewDetectorIsPrefetchedDetectedAndFolded(t *testing.T) {
	_, findings := diagnoseInOneRound(t, diagnose.Scope{Namespace: "shop"})
	if len(findings) != 1 {
		t.Fatalf("got %+v, want one finding", findings)
	}
	finding := findings[0]
	const summary = "PodDisruptionBudget shop/short has 3 problems like this: A pod is lacking."
	if finding.Cause != unmet || finding.ID == "" || finding.Summary.String() != summary {
		t.Errorf("got %+v", finding)
	}
	if title := withUnmetPDBs.Title(finding.Cause); title != "Unmet budget" {
		t.Errorf("the title is %q", title)
	}
	if noun := display.NounOf(finding.Affected); noun != "PodDisruptionBudget" {
		t.Errorf("the headline counts %q", noun)
	}
}

func TestANewDetectorsKindIsATarget(t *testing.T) {
	for target, want := range map[string]string{
		"pdb/short":                       "pdb-unmet",
		"poddisruptionbudgets.policy/met": "PodDisruptionBudget shop/met is met.",
		"pdb/shirt":                       "Did you mean short?",
		"secret/web":                      "pdb",
		"job/done":                        "has finished successfully",
		"job/vetoed":                      "has an unmet budget",
	} {
		t.Run(target, func(t *testing.T) {
			if got := answerFor(t, target); !strings.Contains(got, want) {
				t.Errorf("got %q, want it to hold %q", got, want)
			}
		})
	}
}

func answerFor(t *testing.T, target string) string {
	t.Helper()
	scope, err := withUnmetPDBs.ParseScope([]string{target}, "", "shop")
	if err != nil {
		return err.Error()
	}
	facts, findings := diagnoseInOneRound(t, scope)
	if len(findings) > 0 {
		return string(findings[0].Cause)
	}
	standing, err := diagnose.Standing(facts)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(standing)
}

func TestANewDetectorDecidesWhatHasRecovered(t *testing.T) {
	facts, _ := diagnoseInOneRound(t, diagnose.Scope{Namespace: "shop"})
	pdb := func(name string) state.Ref { return state.PDBs.Ref("shop", name) }
	done, vetoed := state.Jobs.Ref("shop", "done"), state.Jobs.Ref("shop", "vetoed")

	got := facts.RecoveryOf(diagnose.Blocked{Workloads: []state.Ref{pdb("met"), pdb("short"), pdb("deleted"), done, vetoed}})
	if !slices.Equal(got.Ready, []state.Ref{pdb("met"), done}) || !slices.Equal(got.Unready, []state.Ref{pdb("short"), vetoed}) {
		t.Errorf("got %+v", got)
	}
	if len(got.Failed)+len(got.Gaps) > 0 {
		t.Errorf("got the failures %v and the gaps %v", got.Failed, got.Gaps)
	}
	if got := facts.RecoveryOf(diagnose.Blocked{Workloads: []state.Ref{pdb("opaque")}}); len(got.Ready) > 0 || len(got.Gaps) == 0 {
		t.Errorf("what a detector cannot judge gives %+v, want a gap", got)
	}
}
