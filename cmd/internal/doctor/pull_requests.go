package doctor

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func (d Doctor) checkRepositories(ctx context.Context) []Result {
	opener, err := d.Flags.PullRequests(d.Config)
	if err != nil {
		return []Result{resultOf("pull requests", "", err)}
	}
	var checks []check
	for _, repository := range d.Config.PullRequests.Repositories {
		shown := "its files and pull requests can be read; a token's limits on writing show only on a write"
		if repository.GitHub != nil && repository.GitHub.AppID != 0 {
			shown = "the App may write its contents and pull requests"
		}
		checks = append(checks, func(ctx context.Context) []Result {
			return []Result{resultOf("pull requests: "+repository.Name(), shown, opener.Check(ctx, repository.Name()))}
		})
	}
	return runTogether(ctx, checks)
}

func (c *clusterCheck) checkSources(ctx context.Context) []Result {
	if !c.Config.PullRequests.FollowsMarks() {
		return nil
	}
	return []Result{c.checkRBAC(ctx, "RBAC for pull requests", c.permissions.PullRequests, []string{metav1.NamespaceAll})}
}
