package e2e

import (
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/k8s/state"
)

func TestABotThatIsUpgradedBeforeItsRightsGoesOn(t *testing.T) {
	w := newWorld(t, "compute-class.yaml")
	w.config.ResolveAfter.Duration = 2 * time.Second
	rendered := w.applyChart()
	// With every right, no kind is unseen. So the incident is stored as a release that reads fewer kinds would store it.
	bot := w.startBot()
	w.card("Missing compute class label", "[Approve]")
	bot.signal(syscall.SIGTERM)
	w.waitFor("the bot to leave Slack", func() bool { return w.slack.Connections() == 0 })

	w.applyFile("testdata/earlier-rights.yaml")
	doctor := []string{"doctor", "--as", botUser}
	w.waitFor("the rights to be taken away", func() bool { return strings.Contains(w.unstick(doctor...).stdout, "may not list") })
	w.expect(1, doctor, "services", "endpointslices", "horizontalpodautoscalers", "validatingwebhookconfigurations", "cronjobs", "helm upgrade")

	bot = w.startReplicaWith(rendered)
	w.waitForLog(bot, "connected to Slack")
	w.waitFor("a connection to Slack", func() bool { return w.slack.Connections() == 1 })
	answer := w.ask(onCall, "")
	w.mustSay(answer, "compute class", "Cannot see", "services")

	w.click(onCall, w.card("label node fit-", "[Approve]"), "approve")
	w.card("Fixed:")
	w.card("Resolved")

	w.applyFile("testdata/volume-zone.yaml")
	w.card("Volume zone mismatch")
}

func TestAResourceThatIsNotInstalledIsNoGap(t *testing.T) {
	w := newWorld(t)
	w.applyChart()
	asBot := []string{"--kubeconfig", w.botKubeconfig()}
	// The lab has no custom resources but the bot's own. A snapshot reads every kind.
	absent := slices.DeleteFunc(slices.Clone(state.Kinds), func(kind *state.Kind) bool { return !kind.Custom || kind == state.APIServices })
	snapshot := func() string {
		taken := w.unstick(append([]string{"snapshot", t.TempDir() + "/snapshot"}, asBot...)...)
		said := taken.stdout + taken.stderr
		for _, kind := range absent {
			if strings.Contains(said, kind.Resource) {
				t.Fatalf("%s are not installed, and the snapshot says:\n%s", kind.Resource, said)
			}
		}
		return said
	}
	snapshot()
	w.expect(0, append([]string{"diagnose"}, asBot...), "Nothing is stuck.")

	// The API server forbids a resource that it does not serve, as it does one that it serves.
	w.applyFile("testdata/earlier-rights.yaml")
	w.waitFor("a kind that is installed to be a gap", func() bool { return strings.Contains(snapshot(), "endpointslices") })
	w.expect(0, append([]string{"diagnose"}, asBot...), "not everything could be seen", "services")
}
