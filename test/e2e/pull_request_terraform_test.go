package e2e

import (
	"strings"
	"testing"
	"time"

	"google.golang.org/api/container/v1"

	gitlabhost "github.com/unstick-bot/unstick/githost/gitlab"
	"github.com/unstick-bot/unstick/remediate/pullrequest"
	"github.com/unstick-bot/unstick/test/lab/gkecapacity"
	"github.com/unstick-bot/unstick/test/standin/gitlab"
	"github.com/unstick-bot/unstick/test/standin/gitrepo"
)

const nodePoolResource = `resource "google_container_node_pool" "general" {
  name    = "general"
  cluster = "lab"

  autoscaling {
    min_node_count = 1
    max_node_count = 1 # for each zone
  }
}
`

func TestATerraformPullRequestIsLiveOnceTheCloudHasItsValue(t *testing.T) {
	const file = "envs/lab/pools.tf"
	incident := gkecapacity.PoolAtMax()
	w, host := newGKEWorld(t, incident), gitlab.Start()
	t.Cleanup(func() {
		host.Close()
		for _, fault := range host.Faults() {
			t.Error(fault)
		}
	})
	repository := host.AddRepository("acme/platform/terraform", gitrepo.Files{file: nodePoolResource})
	w.env, w.config.ResolveAfter.Duration = append(w.env, "GITLAB_TOKEN="+gitlab.Token), time.Second
	w.config.PullRequests = pullrequest.Settings{
		Repositories: []pullrequest.Repository{{GitLab: &gitlabhost.Settings{URL: host.URL, Project: repository.Name}}},
		Mappings:     []pullrequest.Mapping{{Terraform: true, Repository: repository.Name, Path: "envs/lab"}},
	}
	w.startBot()
	w.click(onCall, w.card("raise the maximum of pool general", "[Open pull request]"), "pull-request")
	w.card("Pull request open", "acme/platform/terraform!1")

	if err := repository.Merge(1); err != nil {
		t.Fatal(err)
	}
	w.mustSay(repository.File(gitrepo.DefaultBranch, file), strings.Replace(nodePoolResource, "1 # for", "2 # for", 1))
	w.card("Pull request merged", "has not been seen")

	w.gcp.EditCluster(gkecapacity.ID, func(cluster *container.Cluster) { cluster.NodePools[0].Autoscaling.MaxNodeCount = 2 })
	w.card("Pull request live")
	w.lab.Apply(t, incident.NewNode)
	w.card("Resolved", "Fixed by pull request")
	if writes := w.gcp.Writes(); len(writes) > 0 {
		t.Errorf("the bot wrote to the cloud: %+v", writes)
	}
}
