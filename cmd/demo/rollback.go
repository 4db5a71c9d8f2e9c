package main

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/unstick-bot/unstick/remediate"
)

// prepareRollback plays the Deployment controller: once checkout has its old template again, the new revision's pod goes.
func prepareRollback(d *demo, cluster *simulatedCluster) error {
	const namespace, deployment, working, broken = "shop", "checkout", "checkout-6f7b", "checkout-9c4d"
	policy := &d.config.Policy
	if policy.Actions == nil {
		policy.Actions = map[string]remediate.ActionPolicy{}
	}
	policy.Actions["rollback-deployment"] = remediate.ActionPolicy{Mode: remediate.Approve}
	client, err := kubernetes.NewForConfig(&rest.Config{Host: cluster.server.URL})
	if err != nil {
		return err
	}
	apps := client.AppsV1().RESTClient()
	var generation int64
	rolledBack := func() (bool, error) {
		live, err := client.AppsV1().Deployments(namespace).Get(d.ctx, deployment, metav1.GetOptions{})
		if err != nil {
			return false, err
		}
		generation = live.Generation
		return live.Spec.Template.Spec.Containers[0].Image == "example.com/checkout:2.4.0", nil
	}
	d.once(rolledBack, func() error {
		for _, change := range []struct{ path, patch string }{
			{"replicasets/" + broken, `{"spec": {"replicas": 0}, "status": {"replicas": 0}}`},
			{"replicasets/" + working, `{"metadata": {"annotations": {
  "deployment.kubernetes.io/revision": "9", "deployment.kubernetes.io/revision-history": "7"}}}`},
			{"deployments/" + deployment + "/status", fmt.Sprintf(`{"status": {"observedGeneration": %d, "replicas": 2, "updatedReplicas": 2,
  "conditions": [{"type": "Progressing", "status": "True", "reason": "NewReplicaSetAvailable"}]}}`, generation)},
		} {
			request := apps.Patch(types.MergePatchType).AbsPath("/apis/apps/v1/namespaces", namespace, change.path).Body([]byte(change.patch))
			if err := request.Do(d.ctx).Error(); err != nil {
				return err
			}
		}
		return client.CoreV1().Pods(namespace).Delete(d.ctx, broken+"-p5t9v", metav1.DeleteOptions{})
	})
	return nil
}
