//go:build long

package bench

import (
	"slices"
	"strings"
	"testing"
)

// TestTargets fails only if something cannot be measured, or gives a wrong answer. A missed target is a row of its table.
func TestTargets(t *testing.T) {
	if *unstickPath == "" {
		t.Fatal("name the program with -unstick, as make bench does")
	}
	all := []string{"diagnose", "check", "drain", "watch", "bot", "click", "fixes", "scoped", "cloud", "shapes", "scale", "files", "start", "features", "headroom", "pulls", "fleet", "receivers"}
	wanted := strings.Fields(*sections)
	for _, name := range wanted {
		if !slices.Contains(all, name) {
			t.Fatalf("there is no section %q; choose from %s", name, strings.Join(all, ", "))
		}
	}
	results := &table{}
	defer results.print(loadAverage(t))
	chosen := func(name string) bool { return len(wanted) == 0 || slices.Contains(wanted, name) }
	run := func(t *testing.T, name string, measure func(*testing.T, *table)) {
		if chosen(name) {
			t.Run(name, func(t *testing.T) {
				measure(t, results)
				t.Logf("load average %.1f", loadAverage(t))
			})
		}
	}
	if slices.ContainsFunc(all[:6], chosen) {
		t.Run("lab", func(t *testing.T) {
			l := fillLab(t)
			run(t, "diagnose", l.measureDiagnose)
			run(t, "check", l.measureCheck)
			run(t, "drain", l.measureDrain)
			run(t, "watch", l.measureWatch)
			run(t, "bot", l.measureBot)
			run(t, "click", l.measureClicks)
		})
	}
	run(t, "start", measureStart)
	run(t, "scoped", measureScoped)
	run(t, "cloud", measureCloud)
	run(t, "shapes", measureShapes)
	run(t, "scale", measureScale)
	run(t, "fixes", measureFixes)
	run(t, "files", measureFiles)
	run(t, "features", measureFeatures)
	run(t, "headroom", measureHeadroom)
	run(t, "pulls", measurePullRequests)
	run(t, "fleet", measureFleet)
	run(t, "receivers", measureReceivers)
}
