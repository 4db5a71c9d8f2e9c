package deploys

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/unstick-bot/unstick/check"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/test/deploys/verdict"
	"github.com/unstick-bot/unstick/test/lab"
)

const scenariosPerLab = 50

func TestCheckAgreesWithTheControllers(t *testing.T) {
	total, seed, first := lab.IntFromEnv(t, "UNSTICK_DEPLOYS", 20), lab.IntFromEnv(t, "UNSTICK_DEPLOY_SEED", 1), lab.IntFromEnv(t, "UNSTICK_DEPLOY_FIRST", 1)
	var scenarios []*scenario
	for number := first; number < first+total; number++ {
		scenarios = append(scenarios, newScenario(seed, number))
	}
	tally := verdict.Tally{}
	for batch := range slices.Chunk(scenarios, scenariosPerLab) {
		t.Run(fmt.Sprintf("seed %d from %d", seed, batch[0].number), func(t *testing.T) { newStage(t, batch).compare(tally) })
	}
	tally.Conclude(t)
}

// compare predicts every release before it applies any.
func (st *stage) compare(tally verdict.Tally) {
	client, err := k8s.Connect(st.Kubeconfig, "")
	st.must(nil, err)
	from := verdict.ReadOnce(st.t, gather.Gatherer{Now: time.Now, Source: gather.Live(client)})
	reports, before := map[*scenario]*check.Report{}, map[*scenario]string{}
	for _, s := range st.scenarios {
		reports[s] = verdict.Predict(st.t, from, render(st.t, s.release...))
		before[s] = st.describePods(s)
	}
	for _, s := range st.scenarios {
		for _, object := range s.release {
			// A bare pod that is refused shows as one that is missing.
			if err := st.ApplyOrRefusal(st.t, render(st.t, object)); !apierrors.IsForbidden(err) && !isInvalidPod(err) {
				st.must(nil, err)
			}
		}
	}
	st.settle()
	if st.runCronJobs() {
		st.settle()
	}
	for _, s := range st.scenarios {
		unfinished := st.unfinished(s)
		if disagreement := tally.Add(reports[s], len(unfinished) > 0); disagreement != "" {
			st.t.Errorf("%s (UNSTICK_DEPLOY_FIRST=%d UNSTICK_DEPLOYS=1)\nunfinished: %v\n%s\npods before:\n%spods after:\n%s",
				disagreement, s.number, unfinished, s.describe(), before[s], st.describePods(s))
		} else if reports[s].Verdict() == check.Uncertain && testing.Verbose() {
			st.t.Logf("%s, with %v unfinished: %s", s.name, unfinished, verdict.Describe(reports[s]))
		}
	}
}

// isInvalidPod is for a pod whose request a LimitRange's default limit falls short of.
func isInvalidPod(err error) bool {
	var status *apierrors.StatusError
	return errors.As(err, &status) && apierrors.IsInvalid(err) && status.Status().Details.Kind == "Pod"
}

func (st *stage) runCronJobs() (started bool) {
	for _, s := range st.scenarios {
		for _, object := range s.release {
			if cronJob, is := object.(*batchv1.CronJob); is {
				st.Apply(st.t, render(st.t, &batchv1.Job{ObjectMeta: cronJob.ObjectMeta, Spec: cronJob.Spec.JobTemplate.Spec}))
				started = true
			}
		}
	}
	return started
}

func (s *scenario) describe() (text string) {
	for _, node := range s.nodes {
		room := node.Status.Allocatable
		text += fmt.Sprintf("  %s cpu=%s memory=%s pods=%s %s %s taints=%d cordoned=%t\n", node.Name, room.Cpu(), room.Memory(), room.Pods(),
			node.Labels["topology.kubernetes.io/zone"], node.Labels["disk"], len(node.Spec.Taints)-1, node.Spec.Unschedulable)
	}
	for _, w := range s.workloads {
		text += fmt.Sprintf("  %+v\n", *w)
	}
	return text + "  " + s.quota
}
