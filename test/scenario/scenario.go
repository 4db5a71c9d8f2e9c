// Package scenario loads the folders of diagnose/testdata for the tests of the rules.
package scenario

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s/saved"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Noon is when every scenario is diagnosed.
var Noon = time.Date(2026, time.June, 1, 12, 0, 0, 0, time.UTC)

// Scenario is a folder of diagnose/testdata, diagnosed at noon. Its objects.yaml starts with comments that -update never touches:
//
//	# want: stuck claim-missing, waiting unknown    the findings in order, or "nothing"
//	# input: saved                                  read as -f would; otherwise the objects are the whole cluster
//	# allow: node-launch                            a lifecycle hook on the allowlist
//
// Documents that are no Kubernetes objects are saved output of gcloud or the AWS CLI.
type Scenario struct {
	Folder string
	Want   string
	Facts  *diagnose.Facts
}

// Folder returns the path of the named scenario.
func Folder(t *testing.T, name string) string {
	t.Helper()
	return filepath.Join(moduleRoot(t), "diagnose", "testdata", name)
}

// Load reads the named scenario, with all that the rules ask of its cloud.
func Load(t *testing.T, name string) Scenario {
	t.Helper()
	s := Scenario{Folder: Folder(t, name)}
	path := filepath.Join(s.Folder, "objects.yaml")
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var documents gather.Documents
	input, err := saved.Load([]string{path}, nil, documents.Add)
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(string(text), "\n")
	s.Want = strings.TrimPrefix(lines[0], "# want: ")
	if !slices.Contains(lines, "# input: saved") {
		for _, kind := range state.Kinds {
			input.Cluster.SetCoverage(kind, state.Coverage{Completeness: state.Complete})
		}
	}
	s.Facts = &diagnose.Facts{Detectors: rules.Detectors, ClusterName: "test", Now: Noon, Cluster: input.Cluster}
	for _, line := range lines {
		if hook, allowed := strings.CutPrefix(line, "# allow: "); allowed {
			s.Facts.AllowedHooks = append(s.Facts.AllowedHooks, diagnose.AllowedHook{Hook: hook})
		}
	}
	from := gather.Gatherer{
		Now: func() time.Time { return Noon }, Source: gather.Saved(input.Cluster), Cloud: documents.Cloud(cloud.Site{}, input.Cluster),
	}
	err = from.Run(t.Context(), diagnose.Scope{}, func(facts *diagnose.Facts) {
		diagnose.Diagnose(facts)
		s.Facts.Cloud = facts.Cloud
	})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// Causes lists the findings as a scenario's "want" line does.
func Causes(findings []diagnose.Finding) string {
	if len(findings) == 0 {
		return "nothing"
	}
	var causes []string
	for _, finding := range findings {
		causes = append(causes, fmt.Sprintf("%s %s", finding.State, finding.Cause))
	}
	return strings.Join(causes, ", ")
}

// moduleRoot looks upwards from the package under test.
func moduleRoot(t *testing.T) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("the test does not run inside the module")
	return ""
}
