package bench

import (
	"debug/elf"
	"os"
	"strings"
	"testing"
)

func measureStart(t *testing.T, results *table) {
	program := must(elf.Open(*unstickPath))(t)
	defer program.Close()
	if program.Section(".symtab") != nil {
		t.Fatal("the program is not stripped; build it as scripts/bench.sh does")
	}
	megabytes := float64(must(os.Stat(*unstickPath))(t).Size()) / 1e6
	results.judge("the stripped binary", "50 MB", megabytes <= 50, "%.1f MB", megabytes)

	spent := runOften(t, environment(t, os.DevNull), *unstickPath, "--version")
	if !strings.HasPrefix(string(spent.output), "unstick version ") {
		t.Fatalf("--version printed %q", spent.output)
	}
	results.judge("--version, peak memory", "30 MiB", spent.memory <= 30, "%.1f MiB, in %.0f ms", spent.memory, 1000*spent.wall)
}
