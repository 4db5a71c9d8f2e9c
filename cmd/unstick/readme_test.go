package main

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/unstick-bot/unstick/test/lab"
)

var recordExample = flag.Bool("record", false, "save docs/example/snapshot.json again from a real control plane")

const exampleSnapshot = "../../docs/example/snapshot.json"

// shownRun is a command after a prompt, and the output up to the end of its block.
var shownRun = regexp.MustCompile("(?ms)^\\$ (?:bin/)?unstick ([^\n]*docs/example[^\n]*)\n(.*?)^```")

func TestTheDocsShowRealOutput(t *testing.T) {
	t.Chdir("../..")
	for page, runs := range map[string]int{"README.md": 1, "docs/check.md": 2} {
		content, err := os.ReadFile(page)
		shown := shownRun.FindAllStringSubmatch(string(content), -1)
		if err != nil || len(shown) != runs {
			t.Fatalf("%s shows %d runs, want %d (%v)", page, len(shown), runs, err)
		}
		for _, match := range shown {
			if printed, _ := run(t, "", strings.Fields(match[1])...); printed != match[2] {
				t.Errorf("%s is out of date. unstick %s prints:\n%s", page, match[1], printed)
			}
		}
	}
}

func TestRecordTheExample(t *testing.T) {
	if !*recordExample {
		t.Skip("it runs only with -record")
	}
	read := func(path string) []byte {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return content
	}
	l := lab.Start(t)
	t.Setenv("KUBECONFIG", l.Kubeconfig)
	l.Apply(t, string(read("testdata/example-cluster.yaml")))
	for _, node := range []string{"node-a", "node-b", "node-c"} {
		untaint(t, l, node)
	}
	l.RunPods(t)
	l.Apply(t, string(read("testdata/example-workloads.yaml")))
	l.WaitFor(t, "the worker alone to be stuck", func() bool {
		printed, _ := run(t, "", "diagnose")
		return strings.HasSuffix(printed, "\n1 problem.\n") && strings.Contains(printed, "blocks 2 pods")
	})
	folder := filepath.Join(t.TempDir(), "snapshot")
	if printed, status := run(t, "", "snapshot", folder); status != 0 {
		t.Fatal(printed)
	}
	var joined []byte
	parts, _ := filepath.Glob(filepath.Join(folder, "*.json"))
	for _, part := range parts {
		joined = append(joined, read(part)...)
	}
	if err := os.WriteFile(exampleSnapshot, joined, 0o600); err != nil {
		t.Fatal(err)
	}
}
