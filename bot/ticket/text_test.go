package ticket_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/test/people"
)

// deliverFilled makes a delivery of a new finding, with the text wherever a cluster or a person could put it.
func (f *fixture) deliverFilled(words string, times int) {
	f.Helper()
	incident := f.bot.Incident("one").DeepCopy()
	spec := &incident.Spec
	spec.FindingID = firstTicket(incident).Told.FindingID + "x"
	spec.Cluster, spec.Summary, spec.Workloads[0].Name, spec.Chain, spec.Withheld = words, text.Plain(words), words, []text.Text{text.Plain(words), text.Plain(words)}, []text.Text{text.Plain(words)}
	spec.Gaps = []v1alpha1.Gap{{What: text.Plain(words), Reason: words}}
	spec.Evidence = slices.Repeat([]text.Text{text.Plain(words)}, times)
	spec.Advice = slices.Repeat([]v1alpha1.Advice{{Text: text.Plain(words), Command: text.Plain(words)}}, times)
	setCard(incident, channel, "https://acme.slack.com/"+words)
	record := incident.Status.TicketOf("auto")
	record.RequestedBy, record.RequestedOn = people.Slack(words), "auto"
	incident.Status.SetDelivery(record)
	f.add(incident, v1alpha1.Entry{Text: text.Plain(words)})
	f.must(f.notifier.Notify(f.Context(), f.delivery(incident)))
}

func TestHostileTextStaysInert(t *testing.T) {
	const hostile = "<!channel> ` @octocat `` @acme/admins #123 GH-9 [x](https://evil.example) ![i](https://evil.example/i.png) www.evil.example\n" +
		"```\n@octocat\r@octocat\n{noformat}{NoFormat:x} [~admin] [x|https://evil.example] !https://evil.example/i.png! {color:red}OPS-1{color}\n" +
		"h1. big ||a||b|| --> <img src=x> \"},{\"type\":\"mention\"} \" OR project != \"x \x1b[2J\u202e\u2028\x00 $(reboot) \\"
	inEachTracker(t, func(f *fixture) {
		f.open("one", "auto")
		f.deliverFilled(hostile, 1)
		f.deliverFilled(hostile, 1)
		issue := f.only(false, 1)
		f.mustNotSay(issue.Title, "@", "#", "<", "`", "://", "[", "{", "$(", "\x1b", "\u202e")
		for _, content := range append(issue.Comments, issue.Body) {
			if content.Live != nil {
				f.Errorf("the tracker would act on %q in:\n%s", content.Live, content.Source)
			}
			f.mustSay(content.Text, "<!channel>", "@acme/admins #123", "[~admin]", "$(reboot)")
			f.mustNotSay(content.Text, "\x1b", "\u202e", "\u2028", "\x00", "\r")
		}
	})
}

func TestOversizedTextIsCutAndStillDelivered(t *testing.T) {
	for name, unit := range map[string]string{"two UTF-16 units": "😀", "a sign that is escaped": "<", "two bytes": "é"} {
		t.Run(name, func(t *testing.T) {
			inEachTracker(t, func(f *fixture) {
				f.open("one", "auto")
				f.deliverFilled(strings.Repeat(unit, 1500), 40)
				f.end("one", v1alpha1.PhaseResolved)
				f.deliverFilled(strings.Repeat(unit, 1500), 40)
				issue := f.only(true, 1)
				f.mustSay(issue.Body.Text, "Problem", "left out for length")
				f.mustSay(issue.Comments[0].Text, "Resolved", "left out for length")
			})
		})
	}
}
