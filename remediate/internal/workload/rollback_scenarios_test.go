package workload_test

import (
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/scenario"
)

// Real controllers wrote the scenarios whose names start with lab.
func TestWhichScenariosGetARollback(t *testing.T) {
	folders, err := os.ReadDir(scenario.Folder(t, ""))
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, folder := range folders {
		if _, err := os.Stat(scenario.Folder(t, folder.Name()+"/objects.yaml")); err != nil {
			continue
		}
		for _, finding := range remediate.AssessAll(scenario.Load(t, folder.Name()).Facts, &remediate.Policy{}).Findings {
			for _, fix := range finding.Fixes {
				if fix.Plan.Action == rollbackAction {
					got[folder.Name()], _, _ = strings.Cut(fix.Check.String(), ". ")
				}
			}
			for _, withheld := range finding.Withheld {
				if _, why, found := strings.Cut(withheld.String(), " is not to be rolled back "); found {
					got[folder.Name()] = "not " + why
				}
			}
		}
	}
	want := map[string]string{
		"lab-rollout-has-no-room":         "revision 1 is serving, with 1 ready pod",
		"lab-rollout-never-ready":         "revision 1 is serving, with 2 ready pods",
		"lab-rollout-rolled-back-in-vain": "not to revision 2: that revision is known to have failed, since the Deployment was rolled back from it.",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("rollbacks by scenario (-want +got):\n%s", diff)
	}
}

func TestARevisionWhosePodsWereNotSavedIsStillSaidToServe(t *testing.T) {
	facts := scenario.Load(t, "lab-rollout-never-ready").Facts
	for key, pod := range maps.Clone(facts.Cluster.Pods) {
		if pod.Ready {
			state.Pods.Remove(facts.Cluster, key)
		}
	}
	facts.Cluster.SetCoverage(state.Pods, state.Coverage{Completeness: state.Partial})
	fixes := remediate.AssessAll(facts, &remediate.Policy{}).Findings[0].Fixes
	if len(fixes) != 1 || !strings.HasPrefix(fixes[0].Check.String(), "revision 1 is serving, with 2 ready pods") {
		t.Errorf("got the fixes %+v", fixes)
	}
}
