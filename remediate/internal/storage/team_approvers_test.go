package storage_test

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/lab/populator"
	"github.com/unstick-bot/unstick/test/lab/world"
	"github.com/unstick-bot/unstick/test/people"
)

func TestATeamsApproverApprovesOnlyInsideItsNamespaces(t *testing.T) {
	for name, test := range map[string]struct {
		teamOwns string
		action   remediate.ActionPolicy
		runs     bool
	}{
		"a PVC of the team's":                 {teamOwns: "ml", runs: true},
		"another team's PVC":                  {teamOwns: "shop"},
		"an action that names its own people": {teamOwns: "ml", action: remediate.ActionPolicy{Approvers: people.Approvers("U0STORAGE")}},
	} {
		t.Run(name, func(t *testing.T) {
			w := world.NewTransfer(t, populator.BadPath, world.ReadableBucket(world.MovedModel))
			offer, policy := w.Offer(world.NewPath), w.Executor.Policy
			policy.Actions = map[string]remediate.ActionPolicy{offer.Plan.Action: test.action}
			policy.TeamApprovers = func(_, namespace string) []remediate.Approver {
				return map[string][]remediate.Approver{test.teamOwns: people.Approvers("U0TEAM")}[namespace]
			}
			approval := v1alpha1.Approval{User: people.Slack("U0TEAM"), PlanHash: offer.Plan.Hash(), At: metav1.Now()}
			receipt, err := w.Executor.Start(t.Context(), remediate.Request{
				Cluster: w.Cluster, Journal: w.Journal, Offer: offer, Consent: remediate.Consent{Approvals: []v1alpha1.Approval{approval}},
			})
			if test.runs {
				if w.Must(err); len(w.Kube.Writes()) == 0 {
					t.Errorf("nothing was written: %+v", receipt)
				}
				return
			}
			w.MustNotHaveWritten()
			if err == nil {
				t.Fatal("it was not refused")
			}
			w.MustSay(err.Error(), "0 of the 1 approval")
		})
	}
}
