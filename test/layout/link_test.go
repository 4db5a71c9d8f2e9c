package layout

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	program     = "../../cmd/unstick"
	releaseTags = "grpcnotrace"
)

func runGo(t *testing.T, arguments ...string) string {
	t.Helper()
	output, err := exec.Command("go", arguments...).CombinedOutput()
	if err != nil {
		t.Fatalf("go %s: %v\n%.2000s", arguments[0], err, output)
	}
	return string(output)
}

func TestTheProgramDoesNotLinkEveryAPIGroup(t *testing.T) {
	for line := range strings.Lines(runGo(t, "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, program)) {
		if packages := strings.Fields(line); slices.Contains(packages[1:], "k8s.io/client-go/kubernetes/scheme") {
			t.Errorf("%s imports client-go's scheme; see docs/architecture.md", packages[0])
		}
	}
}

// One reachable function that finds a method by a name that is not constant makes the linker keep every exported method.
func TestTheLinkerCanDropUnusedMethods(t *testing.T) {
	edges := runGo(t, "build", "-tags", releaseTags, "-ldflags=-s -w -dumpdep", "-o", filepath.Join(t.TempDir(), "unstick"), program)
	reachedFrom, culprit := map[string]string{}, ""
	for line := range strings.Lines(edges) {
		from, to, _ := strings.Cut(strings.TrimSpace(line), " -> ")
		if reachedFrom[to] == "" {
			reachedFrom[to] = from
		}
		if culprit == "" && strings.HasSuffix(to, "<ReflectMethod>") {
			culprit = to
		}
	}
	if reachedFrom["main.main"] == "" {
		t.Fatalf("the linker did not say what it reached:\n%.2000s", edges)
	}
	var chain []string
	for symbol := culprit; symbol != "" && !slices.Contains(chain, symbol); symbol = reachedFrom[symbol] {
		chain = append(chain, symbol)
	}
	if len(chain) > 0 {
		t.Errorf("every method is kept, because of:\n%s", strings.Join(chain, "\n  reached from "))
	}
}

func TestEveryBuildHasTheReleasesTags(t *testing.T) {
	buildsProgram := regexp.MustCompile(`go build .*cmd/unstick`)
	for _, file := range []string{"Makefile", "Dockerfile", "scripts/dist.sh", "scripts/bench.sh"} {
		text, err := os.ReadFile(filepath.Join("../..", file))
		if command := buildsProgram.Find(text); err != nil || !strings.Contains(string(command), "-tags "+releaseTags) {
			t.Errorf("%s builds with %q: %v", file, command, err)
		}
	}
}
