//go:build long

package node

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/remediate/filejournal"
	"github.com/unstick-bot/unstick/test/lab/guest"
)

// testRollback has a release crash once it has started. With no readiness probe the rollout ends first, and leaves no old pod.
func testRollback(t *testing.T, g *guest.Guest) {
	const name = "rollback"
	c := open(t, g, name)
	c.Create(deployment(busybox(script("exec sleep 3600"))))
	awaitSign(t, g, c, ready)
	c.Create(deployment(busybox(script("sleep 8; exit 1"))))
	awaitSign(t, g, c, backingOff)

	client, err := k8s.Connect(g.Kubeconfig, "")
	if err != nil {
		t.Fatal(err)
	}
	cluster := &remediate.Cluster{Kube: client, Live: gather.Gatherer{ClusterName: "node", Now: time.Now, Source: gather.Live(client)}}
	policy := &remediate.Policy{Actions: map[string]remediate.ActionPolicy{"rollback-deployment": {Mode: remediate.Approve}}}
	executor, journal := &remediate.Executor{Policy: policy, Now: time.Now}, filejournal.Journal{Dir: t.TempDir()}
	var receipt *v1alpha1.Receipt
	// Between its first crashes the pod looks healthy, and the fix is then neither offered nor run.
	g.WaitFor(t, "the rollback to be offered and made", func() bool {
		report, err := remediate.Examine(t.Context(), cluster.Live, diagnose.Scope{Namespace: name}, policy)
		if err != nil || len(report.Findings) != 1 {
			return false
		}
		fixes := report.Findings[0].Fixes
		i := slices.IndexFunc(fixes, func(fix remediate.Fix) bool { return fix.Plan.Action == "rollback-deployment" })
		if i < 0 {
			t.Log(report.Findings[0].Summary, report.Findings[0].Withheld)
			return false
		}
		receipt, _ = executor.Start(t.Context(), remediate.Request{
			Cluster: cluster, Journal: journal, Offer: fixes[i].Offer,
			Consent: remediate.Consent{Operator: v1alpha1.Principal{Provider: v1alpha1.ProviderLocal, ID: "tester"}},
		})
		return receipt != nil
	})
	if check := receipt.Offer.Check.String(); !strings.Contains(check, "command of web") || strings.Contains(check, "sleep") {
		t.Errorf("want the command named and not shown in: %s", check)
	}
	g.WaitFor(t, "the outcome", func() bool {
		_, err := executor.Advance(t.Context(), cluster, journal, receipt)
		return err == nil && !receipt.Pending()
	})
	t.Log(receipt.Offer.Check, remediate.Conclusion(receipt))
	if receipt.Outcome != v1alpha1.Fixed {
		t.Fatal("the rollback did not fix it")
	}
	c.AwaitHealthy("deploy/web")
}
