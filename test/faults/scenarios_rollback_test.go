package faults

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/test/lab"
)

const requestIs = "deployments/web spec.template.spec.containers.main.resources.requests.cpu"

var rollbackDeployment = &scenario{
	name: "rollback-deployment", action: "rollback-deployment", offer: "from revision 2 to revision 1",
	stage: func(r *run) {
		r.apply(r.sharedFile("rollout.yaml"))
		lab.WaitFor(r.t, "the first revision to serve", func() bool {
			web, err := r.lab.Client.AppsV1().Deployments(r.namespace()).Get(r.t.Context(), "web", metav1.GetOptions{})
			return err == nil && web.Status.AvailableReplicas == 2
		})
		r.requestCPU(100)
	},
	fix: fields{requestIs: "1"}, undo: fields{requestIs: "100"},
	endsSymptom: func(entry auditEntry) bool { return entry.Object.Resource == "pods" && entry.Verb == "delete" },
	conditional: true, rereads: true,
	contest:        func(r *run) { r.requestCPU(200) },
	editOtherField: func(r *run) { r.patch(r.webPath(), teamLabel) },
}

func (r *run) webPath() string {
	return "/apis/apps/v1/namespaces/" + r.namespace() + "/deployments/web"
}

// requestCPU starts a rollout that no node has room for.
func (r *run) requestCPU(cpus int) {
	r.patch(r.webPath(), fmt.Sprintf(`{"spec": {"template": {"spec": {"containers": [
  {"name": "main", "image": "example.com/web:1", "resources": {"requests": {"cpu": "%d"}}}]}}}}`, cpus))
}
