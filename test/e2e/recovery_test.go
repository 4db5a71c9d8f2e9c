package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	jiratracker "github.com/unstick-bot/unstick/bot/ticket/jira"
	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/test/standin/jira"
	"github.com/unstick-bot/unstick/test/standin/tracker"
)

// The real controllers make the replacements. No kubelet is played until the end, so each pod stands as the test leaves it.
func TestNothingIsResolvedUntilItsPodsAreReady(t *testing.T) {
	w := newEmptyWorld(t)
	w.lab.Namespace(t, botNamespace)
	w.applyFile("../../deploy/crd/unstick-bot.github.io_incidents.yaml")
	w.applyFile("testdata/never-ready.yaml")
	w.config.ResolveAfter.Duration = 2 * time.Second
	w.config.Storm.Incidents, w.config.Serve.Address = 10, "127.0.0.1:0"
	tickets := jira.Start(jira.Options{})
	t.Cleanup(tickets.Close)
	w.env = append(w.env, "JIRA_TOKEN="+jira.Token)
	w.config.Tickets = config.Tickets{{Name: "ops", Jira: &jiratracker.Settings{URL: tickets.URL, Email: jira.Email, Project: jira.Project}}}
	w.config.Routes = []config.Route{{Name: "all", Ticket: "ops", AutoTicket: true}}
	w.waitUntilRefused("shop", 4)
	bot := w.startBot()
	w.waitFor("an incident for each workload", func() bool { return len(w.incidents()) == 4 })
	w.waitFor("a ticket for each incident", func() bool { return len(tickets.Issues()) == 4 })

	pods := w.lab.Client.CoreV1().Pods("shop")
	placed := func(app string) (pod *corev1.Pod) {
		w.waitFor("a pod of "+app+" to be placed", func() bool {
			options := metav1.ListOptions{LabelSelector: "app=" + app, FieldSelector: "spec.nodeName=only,status.phase=Pending"}
			for _, found := range must(pods.List(t.Context(), options))(t).Items {
				if found.DeletionTimestamp == nil {
					pod = &found
				}
			}
			return pod != nil
		})
		return pod
	}
	report := func(pod *corev1.Pod, phase corev1.PodPhase, reason string) {
		pod.Status.Phase, pod.Status.Reason = phase, reason
		must(pods.UpdateStatus(t.Context(), pod, metav1.UpdateOptions{}))(t)
	}
	w.changeNode("only", func(node *corev1.Node) {
		node.Labels = map[string]string{"unready": "yes", "evicted": "yes", "terminating": "yes", "unstarted": "yes"}
	})
	report(placed("unready"), corev1.PodRunning, "")
	w.deletePod("shop", placed("terminating").Name)
	w.deletePod("shop", placed("unstarted").Name)
	// A third eviction would be a finding of its own.
	for range 2 {
		report(placed("evicted"), corev1.PodFailed, "Evicted")
	}

	for app, phrase := range map[string]string{"unready": "is running and is not ready", "terminating": "is still terminating", "unstarted": "start", "evicted": "start"} {
		w.waitFor("the thread to say what "+app+" waits for", func() bool {
			return slices.ContainsFunc(w.incidents(), func(incident v1alpha1.Incident) bool {
				return incident.Spec.Workloads[0].Name == app && incident.Status.Overdue && strings.Contains(incident.Status.WaitingFor.String(), phrase)
			})
		})
	}
	w.card("still not ready", "Deployment shop/unready has 0 of 1 pod ready")
	if text := w.channelText(); strings.Contains(text, "Resolved") {
		t.Fatalf("no pod is ready, and the channel says:\n%s", text)
	}
	w.waitFor("each ticket to say that it is not over", func() bool {
		saysSo := func(comment tracker.Content) bool { return strings.Contains(comment.Text, "not over yet") }
		return !slices.ContainsFunc(tickets.Issues(), func(issue tracker.Issue) bool { return !slices.ContainsFunc(issue.Comments, saysSo) })
	})
	for _, issue := range tickets.Issues() {
		if issue.Closed || strings.Contains(fmt.Sprint(issue.Comments), "Resolved") {
			t.Errorf("no pod is ready, and a ticket is %+v", issue)
		}
	}
	diagnosis := w.incidents()[0].Spec
	resolved := func(count int) []string {
		return []string{
			fmt.Sprintf(`unstick_incidents_ended_total{cluster=%q,ending="resolved"} %d`, diagnosis.Cluster, count),
			fmt.Sprintf(`unstick_incidents_ended_total{cluster=%q,ending="gone"} 0`, diagnosis.Cluster),
			fmt.Sprintf(`unstick_time_to_resolve_seconds_count{cluster=%q} %d`, diagnosis.Cluster, count),
		}
	}
	open := fmt.Sprintf(`unstick_incidents_open{cause=%q,cluster=%q} 4`, diagnosis.Cause, diagnosis.Cluster)
	w.waitForEndpoint(bot, "/metrics", append(resolved(0), open)...)

	// The lab's kubelet starts only pods that are Pending.
	for _, pod := range must(pods.List(t.Context(), metav1.ListOptions{LabelSelector: "app=unready"}))(t).Items {
		w.deletePod("shop", pod.Name)
	}
	w.lab.RunPods(t)
	w.waitFor("all four to be resolved", func() bool {
		return !slices.ContainsFunc(w.incidents(), func(incident v1alpha1.Incident) bool { return incident.Status.Phase != v1alpha1.PhaseResolved })
	})
	w.waitFor("the tickets to be closed", func() bool {
		return !slices.ContainsFunc(tickets.Issues(), func(issue tracker.Issue) bool { return !issue.Closed })
	})
	w.waitForEndpoint(bot, "/metrics", resolved(4)...)
}
