package incidents

import (
	"strings"
	"testing"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

func TestAPullRequestCoversALiveFixThatMakesItsChangeLater(t *testing.T) {
	asked := v1alpha1.Plan{Action: "rollback-deployment", Generation: 5, Changes: []v1alpha1.Change{{Field: "replicaSet", Before: "b", After: "a"}}}
	status := &v1alpha1.Progress{PullRequest: &v1alpha1.PullRequest{Offer: v1alpha1.PullRequestOffer{Plan: asked}, State: v1alpha1.PullRequestOpen}}
	for name, test := range map[string]struct {
		change func(*v1alpha1.Plan)
		want   bool
	}{
		"an autoscaler has scaled the target": {func(plan *v1alpha1.Plan) { plan.Generation++ }, true},
		"other nodes are being drained":       {func(plan *v1alpha1.Plan) { plan.Until = &v1alpha1.Until{Drained: []string{"next"}} }, true},
		"it sets another value":               {func(plan *v1alpha1.Plan) { plan.Changes[0].After = "c" }, false},
	} {
		approved := v1alpha1.Offer{Plan: *asked.DeepCopy(), Owner: &v1alpha1.Owner{Tool: "Flux"}}
		test.change(&approved.Plan)
		if warning := OwnerNow(status, &approved).Warning.String(); strings.Contains(warning, "once the pull request is merged") != test.want {
			t.Errorf("%s: got the warning %q", name, warning)
		}
	}
}
