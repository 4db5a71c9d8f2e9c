package deploy_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/unstick-bot/unstick/deploy"
	"github.com/unstick-bot/unstick/remediate/pullrequest"
)

func TestOwnersMayBeReadOnlyWhereARepositoryIsReachedThroughThem(t *testing.T) {
	permissions, err := deploy.BotPermissions()
	check(t, err)
	var read []rbacv1.PolicyRule
	for _, resource := range pullrequest.OwnerResources {
		read = append(read, rbacv1.PolicyRule{APIGroups: []string{resource.Group}, Resources: []string{resource.Resource}, Verbs: []string{"get"}})
	}
	if diff := cmp.Diff(read, permissions.PullRequests); diff != "" {
		t.Errorf("pullRequests in chart/rights.yaml (-want +got):\n%s", diff)
	}
	for _, values := range []string{
		"{}",
		"config: {pullRequests: {repositories: [{github: {repository: a/b}}], mappings: [{terraform: true, repository: a/b, path: .}]}}",
		"config: {pullRequests: {repositories: [{github: {repository: a/b}, paths: [{path: '{namespace}'}]}]}}",
	} {
		r := render(t, values)
		if granted := len(r.keys("ClusterRole.* unstick:ops:pull-requests")) == 2; granted != r.config(t).PullRequests.FollowsMarks() {
			t.Errorf("with %s, whether the reads are granted is %t", values, granted)
		}
	}
}

func TestTheValuesForPullRequestsInTheDocsRender(t *testing.T) {
	page, err := os.ReadFile("../docs/pull-requests.md")
	check(t, err)
	r := render(t, regexp.MustCompile("(?s)```yml\n(.*?)```").FindStringSubmatch(string(page))[1])
	r.mustHold(t, "Deployment unstick", "unstick-tokens", "unstick-files", "/etc/unstick/files")
	if listed := r.config(t).PullRequests.Repositories; len(listed) == 0 {
		t.Error("the example lists no repository")
	}
}
