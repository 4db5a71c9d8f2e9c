package faults

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/bot/receiver"
	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/lab/receivers"
	"github.com/unstick-bot/unstick/test/standin/pagerduty"
	"github.com/unstick-bot/unstick/test/standin/tracker"
	"github.com/unstick-bot/unstick/test/standin/webhook"
)

// With no Slack, one problem after another opens and ends. A fault strikes each receiver's call for each of those.
func TestReceiversAreToldOnceThroughCrashesAndLostReplies(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	b, c := newBench(t), config.Default()
	c.Namespace, c.GracePeriod.Duration, c.ResolveAfter.Duration = "receivers", time.Second, time.Second
	c.Routes = []config.Route{{Name: "all"}}
	b.lab.Namespace(t, c.Namespace)
	b.lab.Apply(t, `{apiVersion: v1, kind: Node, metadata: {name: only},
  status: {allocatable: {cpu: "4", pods: "110"}, conditions: [{type: Ready, status: "True"}]}}`)
	all := receivers.Start(t, c)
	encoded, err := json.Marshal(c)
	must(err)
	file := filepath.Join(t.TempDir(), "unstick.yaml")
	must(os.WriteFile(file, encoded, 0o600))
	env := append([]string{"UNSTICK_CONFIG=" + file, "KUBECONFIG=" + b.lab.Kubeconfig}, receivers.Env...)
	leader := lab.StartChild(t, env, b.binary, "run")
	defer func() {
		if t.Failed() {
			t.Logf("open: %+v\nthe end of the log:\n%s", all.Open(), leader.LogTail())
		}
	}()
	servers := []*tracker.Server{all.PagerDuty.Server, all.ServiceNow.Server, all.Webhook.Server}
	waitForOpen := func(count int) {
		t.Helper()
		lab.WaitFor(t, fmt.Sprint("each receiver to have ", count, " open"), func() bool { return all.Open() == receivers.Each(count) })
	}

	faults := []struct {
		inject func(*tracker.Server, tracker.Method)
		then   func()
	}{
		// Alertmanager is the real one, and its way to lose a call is to restart.
		{(*tracker.Server).DropNextReply, func() {
			all.Alertmanager.Stop()
			all.Alertmanager.Resume()
		}},
		// The leader dies after each call has been carried out, and before its reply.
		{(*tracker.Server).HangNextReply, func() {
			leader.Kill()
			must(b.lab.Client.CoordinationV1().Leases(c.Namespace).DeleteCollection(t.Context(), metav1.DeleteOptions{}, metav1.ListOptions{}))
			leader = lab.StartChild(t, env, b.binary, "run")
		}},
	}
	for i, fault := range faults {
		strike := func(change func(), open int, methods ...tracker.Method) {
			for j, server := range servers {
				fault.inject(server, methods[j])
			}
			change()
			waitForOpen(open)
			fault.then()
			lab.WaitFor(t, "every call to be recorded", func() bool { return b.deliveriesSettled(t, c.Namespace) })
			waitForOpen(open)
		}
		name := fmt.Sprint("stuck-", i)
		strike(func() {
			b.lab.Apply(t, fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: %s},
  spec: {nodeSelector: {pool: %[1]s}, containers: [{name: main, image: app}]}}`, name, c.Namespace))
		}, 1, pagerduty.Trigger, tracker.CreateIssue, webhook.Firing)
		strike(func() {
			must(b.lab.Client.CoreV1().Pods(c.Namespace).Delete(t.Context(), name, atOnce))
		}, 0, pagerduty.Resolve, tracker.ChangeState, webhook.Resolved)

		told := []int{len(all.PagerDuty.Alerts()), len(all.ServiceNow.Issues()), len(all.Webhook.Events(webhook.Firing))}
		if slices.Min(told) != i+1 || slices.Max(told) != i+1 {
			t.Fatalf("after %d problems, the pages, tickets and events number %v", i+1, told)
		}
	}
}

// deliveriesSettled reports whether the bot has stored the outcome of each call, so that it will repeat none.
func (b *bench) deliveriesSettled(t *testing.T, namespace string) bool {
	path := "/apis/" + v1alpha1.GroupVersion.String() + "/namespaces/" + namespace + "/incidents"
	body, err := b.lab.Client.CoreV1().RESTClient().Get().AbsPath(path).SetHeader("Accept", "application/json").DoRaw(t.Context())
	var list v1alpha1.IncidentList
	if err != nil || json.Unmarshal(body, &list) != nil {
		return false
	}
	for _, incident := range list.Items {
		incident.Migrate()
		for _, record := range incident.Status.Deliveries {
			open := slices.Contains([]v1alpha1.DeliveryState{receiver.Firing, v1alpha1.TicketOpen, v1alpha1.TicketClosing}, record.State)
			if record.Pending != nil || open && incident.Status.Ending != nil {
				return false
			}
		}
	}
	return true
}
