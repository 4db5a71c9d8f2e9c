package blocks

import (
	"testing"
	"time"

	"github.com/slack-go/slack"

	"github.com/unstick-bot/unstick/bot/notify/layout"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

func TestAStatusReadsTheSameWithAndWithoutMarkup(t *testing.T) {
	const date, inUTC = "<!date^1798772400^{time} ({ago})|1 Jan 03:00 UTC>", "1 Jan 03:00 UTC"
	at := time.Date(2027, 1, 1, 3, 0, 0, 0, time.UTC)
	for _, test := range []struct {
		status              layout.Status
		markup, unformatted string
	}{
		{layout.Status{Phase: v1alpha1.PhaseStuck, Tone: layout.Alarming, At: at}, ":red_circle: *Stuck* since " + date, "Stuck since " + inUTC},
		{layout.Status{Phase: v1alpha1.PhaseLost, Tone: layout.Failed, Detail: "too late"}, ":x: *Lost* · too late", "Lost · too late"},
		{layout.Status{Phase: v1alpha1.PhaseResolved, Tone: layout.Good, At: at}, ":white_check_mark: *Resolved* " + date, "Resolved " + inUTC},
		{
			layout.Status{Phase: v1alpha1.PhaseResolved, Tone: layout.Uncertain, Temporary: true, Detail: "commit it", At: at},
			":large_yellow_circle: *Resolved* for now · commit it · " + date, "Resolved for now · commit it · " + inUTC,
		},
	} {
		var m Message
		m.incidentStatus(test.status, "")
		markup := m.blocks[0].(statusBlock).ContextElements.Elements[0].(*slack.TextBlockObject).Text
		if unformatted := linesOf(m.blocks)[0].escaped(); markup != test.markup || unformatted != test.unformatted {
			t.Errorf("got %q and %q, want %q and %q", markup, unformatted, test.markup, test.unformatted)
		}
	}
}
