package bench

import (
	"bytes"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/check"
	"github.com/unstick-bot/unstick/check/drain"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/rules"
)

var drains = []struct{ what, label, value string }{
	{"one node", corev1.LabelHostname, nodeName(1)},
	{"one zone", corev1.LabelTopologyZone, zones[0]},
}

func (l *filledLab) measureDrain(t *testing.T, results *table) {
	for _, d := range drains {
		spent := threeRuns(func() cost {
			return runOnce(t, l.env, *unstickPath, "check", "drain", "--selector", d.label+"="+d.value)
		})
		lines := bytes.Split(bytes.TrimSpace(spent.output), []byte("\n"))
		results.note("lab: check drain, "+d.what, "%.2f s, %.2f s of CPU, %.0f MiB. %s", spent.wall, spent.cpu, spent.memory, lines[len(lines)-1])
	}
}

// BenchmarkDrain leaves out the reading of the cluster, as the bot does.
func BenchmarkDrain(b *testing.B) {
	held := newCluster(*seed, labSize).compact()
	for _, d := range drains {
		b.Run(d.what, func(b *testing.B) {
			var report *check.Report
			began := ownCPUTime(b)
			for b.Loop() {
				facts := &diagnose.Facts{Detectors: rules.Detectors, Now: time.Now(), Cluster: held}
				report = must(drain.Check(facts, drain.Request{Selector: d.label + "=" + d.value}))(b)
			}
			b.ReportMetric(float64((ownCPUTime(b)-began).Milliseconds())/float64(b.N), "cpu-ms/op")
			b.Log(report.Summary, report.Gaps)
		})
	}
}
