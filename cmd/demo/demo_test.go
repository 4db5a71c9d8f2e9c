package main

import (
	"io"
	"os"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/lab/browser"
)

func startDemo(t *testing.T, out io.Writer, scenarios ...scenario) *demo {
	t.Helper()
	d, err := newDemo(t.Context(), out, scenarios)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(d.close)
	return d
}

func TestTheScriptVerifiesEveryFix(t *testing.T) {
	var out strings.Builder
	if err := startDemo(t, &out, scenarios...).playScript(); err != nil {
		t.Fatalf("%v\n%s", err, out.String())
	}
	for _, want := range []string{
		"Opened pull request acme/platform#1", "+            - r5.16xlarge", "the change is live",
		"are simulated", "us-central1-f", "Opened ticket OPS-1", "Fixed: the scheduler placed 1 pod on transfer-c",
		"Approved: roll Deployment shop/checkout back from revision 8 to revision 7", "Fixed: Deployment shop/checkout has 2 of 2 pods ready",
		"$ unstick headroom --cluster api-us", "Approved: ask Google to raise quota C3_CPUS (us-east1) from 100 to 200", "room for 3 more nodes",
		"· image-pull ·", "· drain-blocked ·", "· webhook-down ·",
		"have been evicted from node pool-old", "Deployment mesh/gateway is back at 1 replica",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("want %q in:\n%s", want, out.String())
		}
	}
}

func TestTheScriptFailsWhenAFixDoesNotVerify(t *testing.T) {
	refusing := scenarios[0]
	refusing.prepare = func(d *demo, c *simulatedCluster) error {
		// The time is up at the first look, and the pod's scheduler never comes back.
		d.config.Policy.Actions = map[string]remediate.ActionPolicy{"label-node": {VerifyWithin: &metav1.Duration{Duration: -time.Hour}}}
		return c.server.Apply(`{apiVersion: v1, kind: Pod, metadata: {name: llama-weights-transfer, namespace: ml},
  spec: {schedulerName: stopped, nodeSelector: {cloud.google.com/compute-class: gcs-to-hdml-compute-class}, containers: [{name: main}]},
  status: {phase: Pending, conditions: [{type: PodScheduled, status: "False"}]}}`)
	}
	if err := startDemo(t, io.Discard, refusing).playScript(); err == nil || !strings.Contains(err.Error(), "did not verify") {
		t.Errorf("err = %v, want a fix that did not verify", err)
	}
}

// With UNSTICK_SCREENSHOT set to a path, this test also takes the README's picture.
func TestThePageApprovesAndAnswers(t *testing.T) {
	d := startDemo(t, io.Discard, scenarios[0])
	address, err := d.servePage(0)
	if err != nil {
		t.Fatal(err)
	}
	page := browser.Open(t, address)
	page.WaitForText("simulated")
	page.WaitForText("Volume zone mismatch blocks 1 pod")
	page.WaitForText("label node transfer-c")
	if path := os.Getenv("UNSTICK_SCREENSHOT"); path != "" {
		page.Resize(1000, 860)
		page.Screenshot(path)
	}

	page.Resize(1000, 400)
	page.Click("Details")
	page.WaitForText("Figures")
	if scrolled := page.ScrollTop("dialog"); scrolled != 0 {
		t.Errorf("Details opens scrolled down by %d pixels", scrolled)
	}
	page.Click("Close")
	page.WaitForNoText("Figures")

	page.Click("Approve")
	page.WaitForText("the scheduler placed 1 pod on transfer-c")
	page.WaitForText("Undo: remove label cloud.google.com/compute-class from node transfer-c")

	page.Type("Command", "/diagnose pod/indexer -n search")
	page.Click("Send")
	page.WaitForText("Pod search/indexer is healthy")

	page.Click("Ticket")
	page.WaitForText("OPS-1")
	if page.Count(`a[href="`+d.jira.URL+`/browse/OPS-1"]`) == 0 {
		t.Errorf("no card links to the ticket:\n%s", page.Text())
	}
}
