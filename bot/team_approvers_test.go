package bot

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/people"
)

func TestATeamsApproverApprovesNothingOutsideItsNamespaces(t *testing.T) {
	p := newPodBot(t)
	p.configure(func(o *Options) {
		// A route with only clusters takes the pod's namespace, and what lies in none.
		team := notify.Route{Name: "ml", Match: notify.Match{Clusters: []string{"test"}}, Approvers: people.Approvers("U0TEAM")}
		o.Routes = notify.Routes{team, {Name: "default"}}
	})
	click := p.opened()
	click.User = people.Slack("U0TEAM")
	err := p.bot.Approvals.Approve(t.Context(), click)
	p.runFor(time.Second)
	p.mustHavePatched(0)
	if err == nil {
		t.Error("the label of a node was approved")
	}
	if p.bot.Approvals.IsApprover(t.Context(), click.User) {
		t.Error("the team's approver would be shown every team's objects")
	}
}

func TestANamespacesApproversAreThoseOfTheRouteThatOwnsIt(t *testing.T) {
	shop, bank := people.Approvers("U0SHOP"), people.Approvers("U0BANK")
	router := notify.Router{
		Routes: notify.Routes{
			{Name: "bank", Match: notify.Match{NamespaceLabels: map[string]string{"team": "bank"}}, Approvers: bank},
			{Name: "shop", Match: notify.Match{Clusters: []string{"prod"}, Namespaces: []string{"shop-*"}}, Approvers: shop},
			{Name: "default"},
		},
		Namespaces: func(_, name string) (*corev1.Namespace, bool) {
			if name == "shop-unseen" {
				return nil, true
			}
			team := map[string]string{"shop-payments": "bank"}[name]
			return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"team": team}}}, true
		},
	}
	for name, test := range map[string]struct {
		cluster, namespace string
		want               []remediate.Approver
	}{
		"its own":                          {"prod", "shop-web", shop},
		"one that an earlier route takes":  {"prod", "shop-payments", bank},
		"one whose labels are not known":   {"prod", "shop-unseen", nil},
		"the same name in another cluster": {"staging", "shop-web", nil},
		"nobody's":                         {"prod", "misc", nil},
	} {
		if diff := cmp.Diff(test.want, router.TeamApprovers(test.cluster, test.namespace)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
