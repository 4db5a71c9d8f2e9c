package scenario

import (
	"fmt"
	"strings"
	"testing"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/display"
	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/k8s/saved"
	"github.com/unstick-bot/unstick/k8s/state"
)

// AdviceCase is a whole cluster, with what its summaries and advice must and must not hold.
type AdviceCase struct {
	Objects     []string
	Want        string
	Says, Never []string
}

// Diagnose returns the findings, at noon, of a cluster that has only these objects.
func Diagnose(t *testing.T, objects ...string) []diagnose.Finding {
	t.Helper()
	input, err := saved.Load([]string{"-"}, strings.NewReader("# objects\n"+strings.Join(objects, "\n---\n")), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, kind := range state.Kinds {
		input.Cluster.SetCoverage(kind, state.Coverage{Completeness: state.Complete})
	}
	return diagnose.Diagnose(&diagnose.Facts{Detectors: rules.Detectors, ClusterName: "test", Now: Noon, Cluster: input.Cluster})
}

// Run diagnoses the objects and checks the findings.
func (c AdviceCase) Run(t *testing.T) {
	t.Helper()
	findings := Diagnose(t, c.Objects...)
	var said string
	for _, finding := range findings {
		Check(t, finding)
		said += fmt.Sprintln(display.HeadlineOf(finding.Cause, finding.Title, finding.Affected, len(finding.Affected), 0), finding.Summary)
		for _, advice := range finding.Advice {
			said += fmt.Sprintln(advice.Text, advice.Command)
		}
	}
	if got := Causes(findings); got != c.Want {
		t.Fatalf("got %s, want %s:\n%s", got, c.Want, said)
	}
	for _, text := range c.Says {
		if !strings.Contains(said, text) {
			t.Errorf("%q is missing from:\n%s", text, said)
		}
	}
	for _, text := range c.Never {
		if strings.Contains(said, text) {
			t.Errorf("%q is in:\n%s", text, said)
		}
	}
}

// RunAdviceCases runs each case as a subtest.
func RunAdviceCases(t *testing.T, cases map[string]AdviceCase) {
	for name, c := range cases {
		t.Run(name, c.Run)
	}
}

// ReadyNode returns the manifest of a node with 4 CPUs.
func ReadyNode(name, labels, spec string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Node, metadata: {name: %s, labels: {kubernetes.io/hostname: %[1]s, %s}}, spec: {%s},
  status: {allocatable: {cpu: 4, pods: 110}, conditions: [{type: Ready, status: "True"}]}}`, name, labels, spec)
}
