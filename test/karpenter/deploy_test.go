package karpenter

import (
	"fmt"
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/unstick-bot/unstick/check"
	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/test/deploys/verdict"
	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/lab/manifest"
	"github.com/unstick-bot/unstick/test/standin/aws"
)

// Each scenario is deployed twice: onto empty NodePools, and then as a rolling update on the nodes that Karpenter has launched.
func TestCheckOfADeployAgreesWithKarpenter(t *testing.T) {
	count, seed := lab.IntFromEnv(t, "UNSTICK_DEPLOYS", 12)/2, lab.IntFromEnv(t, "UNSTICK_AGREE_SEED", 1)
	var all []*scenario
	for i := range count {
		// Limits come up in every other scenario, since they are what a rollout adds to the question.
		s := drawScenario(seed, i)
		if i%2 == 0 {
			limitCPU(s)
		}
		all = append(all, s)
	}
	counts := verdict.Tally{}
	for scenarios := range slices.Chunk(all, scenariosPerRound) {
		t.Run(fmt.Sprintf("seed-%d-from-%s", seed, scenarios[0].name), func(t *testing.T) {
			c := startCluster(t)
			for _, family := range []string{"m", "g"} {
				for _, spot := range []bool{false, true} {
					c.account.AddQuota(aws.Quota{Code: cloud.AWSVCPUQuotaOf(family, spot).ID.Code, Value: 10_000, Used: 2})
				}
			}
			c.surround(scenarios)
			c.compareDeploys(scenarios, counts, func(*scenario, *appsv1.Deployment) {})
			c.compareDeploys(scenarios, counts, update)
		})
	}
	counts.Conclude(t)
}

func update(s *scenario, d *appsv1.Deployment) {
	d.Spec.Template.Spec.Containers[0].Image, *d.Spec.Replicas = "app:2", *d.Spec.Replicas+pick[int32](s, 0, 0, 1, 4)
	if pick(s, true, false, false) {
		d.Spec.Strategy.RollingUpdate = &appsv1.RollingUpdateDeployment{MaxSurge: new(intstr.FromInt32(0)), MaxUnavailable: new(intstr.FromInt32(1))}
	}
}

func (c *cluster) compareDeploys(scenarios []*scenario, counts verdict.Tally, change func(*scenario, *appsv1.Deployment)) {
	reports, manifests, from := map[*scenario]*check.Report{}, map[*scenario]string{}, verdict.ReadOnce(c.t, c.product.Live)
	for _, s := range scenarios {
		next := s.workload().DeepCopy()
		change(s, next)
		rendered, err := manifest.Render(next)
		must(c.t, err)
		reports[s], manifests[s] = verdict.Predict(c.t, from, rendered), rendered
	}
	for _, s := range scenarios {
		c.lab.Apply(c.t, manifests[s])
	}
	// The count of bound pods stays the same while one replaces another.
	var last []string
	c.settle(func() bool {
		var names []string
		for _, pod := range list(c, &corev1.PodList{}).Items {
			names = append(names, pod.Name+" "+pod.Spec.NodeName+" "+string(pod.Status.Phase))
		}
		changed := !slices.Equal(names, last)
		last = names
		return c.joinNodes() || changed
	})
	for _, s := range scenarios {
		d, err := c.lab.Client.AppsV1().Deployments(s.name).Get(c.t.Context(), s.workload().Name, metav1.GetOptions{})
		must(c.t, err)
		wanted := *d.Spec.Replicas
		finished := d.Status.UpdatedReplicas == wanted && d.Status.AvailableReplicas == wanted && d.Status.Replicas == wanted
		if disagreement := counts.Add(reports[s], !finished); disagreement != "" {
			c.t.Errorf("%s with %v and limits %v: %s\n%+v\n%s", s.name, s.constraints, s.pool.Spec.Limits, disagreement, d.Status, manifests[s])
		}
	}
}
