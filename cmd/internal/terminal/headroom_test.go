package terminal

import (
	"strings"
	"testing"

	"github.com/unstick-bot/unstick/diagnose/headroom"
)

func TestATerminalGetsABarForEachKnownShare(t *testing.T) {
	for want, used := range map[string]*int64{
		"░░░░░░░░░░": new(int64(0)), "█░░░░░░░░░": new(int64(1)), "█████████░": new(int64(99)), "██████████": new(int64(250)), "          ": nil,
	} {
		var out strings.Builder
		pool := headroom.Pool{Constraints: []headroom.Constraint{{Title: "quota", Limit: new(int64(100)), Used: used}}}
		(&Printer{out: &out, interactive: true}).Headroom(headroom.Report{Pools: []headroom.Pool{pool}})
		if !strings.Contains(out.String(), "?  "+want+"  quota") {
			t.Errorf("want the bar %q in:\n%s", want, out.String())
		}
	}
}
