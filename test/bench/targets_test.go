package bench

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"testing"
	"text/tabwriter"

	"github.com/prometheus/procfs"
)

var (
	unstickPath = flag.String("unstick", "", "the program to measure")
	sections    = flag.String("sections", "", "the sections to run, separated by spaces; all if empty")
	seed        = flag.Uint64("seed", 1, "what the clusters are drawn from")
)

func loadAverage(t *testing.T) float64 {
	return must(must(procfs.NewDefaultFS())(t).LoadAvg())(t).Load1
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

type table struct{ rows []row }

type row struct{ what, target, measured, verdict string }

// judge adds a figure that has a target.
func (r *table) judge(what, target string, met bool, format string, values ...any) {
	verdict := "MISSED"
	if met {
		verdict = "met"
	}
	r.rows = append(r.rows, row{what, target, fmt.Sprintf(format, values...), verdict})
}

func times(ratio float64) string { return fmt.Sprintf("%.3gx", ratio) }

// note adds a figure that has none, or whose peer is absent.
func (r *table) note(what, format string, values ...any) {
	r.rows = append(r.rows, row{what, "-", fmt.Sprintf(format, values...), "-"})
}

func (r *table) print(loadAtStart float64) {
	fmt.Printf("\nSeed %d, %d cores, load average %.1f at the start.\n\n", *seed, runtime.NumCPU(), loadAtStart)
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, row := range append([]row{{"WORK", "TARGET", "MEASURED", "VERDICT"}}, r.rows...) {
		fmt.Fprintf(out, "%s\t%s\t%s\t%s\n", row.what, row.target, row.measured, row.verdict)
	}
	_ = out.Flush()
	fmt.Println()
}
