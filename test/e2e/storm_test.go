package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/bot/notify"
	jiratracker "github.com/unstick-bot/unstick/bot/ticket/jira"
	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/test/standin/jira"
	"github.com/unstick-bot/unstick/test/standin/slack"
)

// stormSize is how large the scenarios are. "make storm" plays them in full, and every test run plays them small.
type stormSize struct {
	oldProblems, jobs, workloads, pods int
	// watch is how long a channel is watched for messages that should not come.
	watch time.Duration
}

func sizeOfStorm() stormSize {
	if os.Getenv("UNSTICK_STORM") != "" {
		return stormSize{oldProblems: 200, jobs: 1000, workloads: 300, pods: 5000, watch: time.Minute}
	}
	return stormSize{oldProblems: 20, jobs: 40, workloads: 12, pods: 60, watch: 2 * time.Second}
}

const stormGrace = 20 * time.Second

func newStormWorld(t *testing.T, namespaces ...string) *world {
	w := newWorld(t)
	w.routeEach(namespaces...)
	return w
}

// routeEach gives each namespace a channel of its own, in a Slack with its rate limits on.
func (w *world) routeEach(namespaces ...string) {
	channels := map[string]string{}
	for _, namespace := range namespaces {
		w.lab.Namespace(w.t, namespace)
		channels[channelOf(namespace)] = namespace
		w.config.Routes = append(w.config.Routes, config.Route{Name: namespace, Match: notify.Match{Namespaces: []string{namespace}}, Channel: channelOf(namespace)})
	}
	w.slack.Close()
	w.slack = must(slack.Start(slack.Options{Channels: channels}))(w.t)
	w.config.Slack.APIURL = w.slack.APIURL()
	w.addZoneNode("a-1", "a")
}

// ticketEverything has every route open tickets unasked, and returns a count of them.
func (w *world) ticketEverything() func() int {
	server := jira.Start(jira.Options{})
	w.t.Cleanup(server.Close)
	w.env = append(w.env, "JIRA_TOKEN="+jira.Token)
	w.config.Tickets = config.Tickets{{Name: "ops", Jira: &jiratracker.Settings{URL: server.URL, Email: jira.Email, Project: jira.Project}}}
	for i := range w.config.Routes {
		w.config.Routes[i].Ticket, w.config.Routes[i].AutoTicket = "ops", true
	}
	return func() int { return len(server.Issues()) }
}

func channelOf(namespace string) string { return "C0" + strings.ToUpper(namespace) }

// posts returns when each message came to the namespace's channel, replies included.
func (w *world) posts(namespace string) (times []time.Time) {
	for _, message := range w.slack.Messages(channelOf(namespace)) {
		for _, each := range append(w.slack.Thread(message.TS), message) {
			times = append(times, each.Posted)
		}
	}
	slices.SortFunc(times, time.Time.Compare)
	return times
}

func (w *world) messageIn(namespace string, phrases ...string) (found slack.Message) {
	w.t.Helper()
	w.waitFor(fmt.Sprint("a message for ", namespace, " that says ", phrases), func() bool {
		return slices.ContainsFunc(w.slack.Messages(channelOf(namespace)), func(message slack.Message) bool {
			found = message
			return containsAll(message.PlainText(), phrases)
		})
	})
	return found
}

func (w *world) incidentsIn(namespace string) []v1alpha1.Incident {
	return slices.DeleteFunc(w.incidents(), func(incident v1alpha1.Incident) bool { return incident.Spec.Workloads[0].Namespace != namespace })
}

// count prints a figure for the last line of "make storm", and fails if it is over.
func (w *world) count(what string, got, limit int) {
	w.t.Helper()
	w.t.Logf("count: %s %d/%d", what, got, limit)
	if got > limit {
		w.t.Errorf("%s: %d, over the limit of %d", what, got, limit)
	}
}

func (w *world) addZoneNode(name, zone string) {
	w.lab.Apply(w.t, fmt.Sprintf(`{apiVersion: v1, kind: Node, metadata: {name: %s, labels: {topology.kubernetes.io/zone: %s}},
  status: {capacity: {cpu: "4"}, allocatable: {cpu: "4", pods: "110"}, conditions: [{type: Ready, status: "True", lastTransitionTime: %q}]}}`,
		name, zone, time.Now().Format(time.RFC3339)))
}

func zonePodSpec(zone, image string) string {
	return fmt.Sprintf(`nodeSelector: {topology.kubernetes.io/zone: %s}, containers: [{name: main, image: %s, resources: {requests: {cpu: "1"}}}]`, zone, image)
}

func (w *world) deploy(namespace, name, zone, image string, replicas int) {
	w.lab.Apply(w.t, fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %[1]s, namespace: %[2]s}, spec: {replicas: %[3]d, selector: {matchLabels: {app: %[1]s}},
  template: {metadata: {labels: {app: %[1]s}}, spec: {%[4]s}}}}`, name, namespace, replicas, zonePodSpec(zone, image)))
}

func (w *world) strand(namespace, name string) {
	w.lab.Apply(w.t, fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: %s}, spec: {%s}}`, name, namespace, zonePodSpec("nowhere", "app")))
}

func (w *world) waitForRollout(namespace, name string, replicas int32) {
	w.waitFor("the rollout of "+name, func() bool { return w.rolledOut(namespace, name, replicas) })
}

func (w *world) rolledOut(namespace, name string, replicas int32) bool {
	d := must(w.lab.Client.AppsV1().Deployments(namespace).Get(w.t.Context(), name, metav1.GetOptions{}))(w.t)
	return d.Status.ObservedGeneration == d.Generation && d.Status.Replicas == replicas && d.Status.UpdatedReplicas == replicas && d.Status.ReadyReplicas == replicas
}

// askForNodes plays the autoscaler, which answers the pods that wait.
func (w *world) askForNodes(namespace string, waiting int) {
	w.waitUntilRefused(namespace, waiting)
	for _, pod := range must(w.lab.Client.CoreV1().Pods(namespace).List(w.t.Context(), metav1.ListOptions{FieldSelector: "spec.nodeName="}))(w.t).Items {
		w.lab.Apply(w.t, fmt.Sprintf(`{apiVersion: v1, kind: Event, metadata: {name: %[1]s, namespace: %[2]s}, involvedObject: {kind: Pod, name: %[1]s, namespace: %[2]s, uid: %[3]s},
  source: {component: cluster-autoscaler}, reason: TriggeredScaleUp, message: "pod triggered scale-up: [{pool 1->2 (max: 9)}]", lastTimestamp: %[4]q}`,
			pod.Name, namespace, pod.UID, time.Now().Format(time.RFC3339)))
	}
}

// churnJobs makes Jobs that cannot run, each deleted long before the grace period, until there have been enough and the bot has spoken.
func (w *world) churnJobs(namespace string, total int) (made int) {
	wave, jobs := total/20, w.lab.Client.BatchV1().Jobs(namespace)
	for n := 0; made < total || len(w.posts(namespace)) == 0; n++ {
		if n == 120 {
			w.t.Fatal("the Jobs never became an incident")
		}
		for range wave {
			made++
			w.lab.Apply(w.t, fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, metadata: {name: run-%d, namespace: %s, labels: {wave: "%d"}},
  spec: {template: {spec: {restartPolicy: Never, %s}}}}`, made, namespace, n+2, zonePodSpec("nowhere", "app")))
		}
		time.Sleep(time.Second)
		gone := metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)}
		if err := jobs.DeleteCollection(w.t.Context(), gone, metav1.ListOptions{LabelSelector: fmt.Sprint("wave=", n)}); err != nil {
			w.t.Fatal(err)
		}
	}
	return made
}

func TestStormOfOrdinaryLifeJobsAndAZoneOutage(t *testing.T) {
	size, w := sizeOfStorm(), newStormWorld(t, "scaleup", "spot", "jobs", "zone")
	w.config.GracePeriod.Duration = stormGrace
	w.addZoneNode("spot-1", "s")
	w.deploy("spot", "web", "s", "app", 3)
	w.waitForRollout("spot", "web", 3)
	paged := w.addReceivers()
	w.startBot()

	// Both wait for their nodes for longer than the grace period, while the Jobs come and go.
	w.deploy("scaleup", "web", "a", "app", 6)
	w.waitFor("the first node to fill", func() bool {
		return must(w.lab.Client.AppsV1().Deployments("scaleup").Get(t.Context(), "web", metav1.GetOptions{}))(t).Status.ReadyReplicas == 4
	})
	w.askForNodes("scaleup", 2)
	if err := w.lab.Client.CoreV1().Nodes().Delete(t.Context(), "spot-1", metav1.DeleteOptions{}); err != nil {
		t.Fatal(err)
	}
	w.waitFor("the scheduler to lose the Spot node", func() bool {
		pods := w.lab.Client.CoreV1().Pods("spot")
		if err := pods.DeleteCollection(t.Context(), *metav1.NewDeleteOptions(0), metav1.ListOptions{FieldSelector: "spec.nodeName=spot-1"}); err != nil {
			t.Fatal(err)
		}
		waiting := must(pods.List(t.Context(), metav1.ListOptions{FieldSelector: "spec.nodeName="}))(t).Items
		return len(slices.DeleteFunc(waiting, func(pod corev1.Pod) bool { return len(pod.Status.Conditions) == 0 })) == 3
	})
	w.askForNodes("spot", 3)
	made := w.churnJobs("jobs", size.jobs)
	w.addZoneNode("a-2", "a")
	w.addZoneNode("spot-2", "s")
	w.waitForRollout("spot", "web", 3)
	for _, image := range []string{"app", "app:2", "app:3"} {
		w.deploy("scaleup", "web", "a", image, 6)
		w.waitForRollout("scaleup", "web", 6)
	}

	// Zone b has lost its nodes, and the controllers make its pods again.
	for i := range size.workloads {
		w.deploy("zone", fmt.Sprint("app-", i), "b", "app", (size.pods+i)/size.workloads)
	}
	w.messageIn("zone", fmt.Sprint(size.workloads, " problems at once"), fmt.Sprint(size.workloads, " open"))
	posts := w.posts("zone")
	time.Sleep(time.Until(posts[0].Add(size.watch)))

	w.count("scale-up, rollouts and Spot: messages", len(w.posts("scaleup"))+len(w.posts("spot")), 0)
	w.count(fmt.Sprint(made, " Jobs: incidents"), len(w.incidentsIn("jobs")), 1)
	w.count("messages", len(w.posts("jobs")), 1)
	w.count(fmt.Sprint("zone outage of ", size.pods, " pods: messages"), len(w.posts("zone")), 3)
	w.countPages(paged, posts[0])
	limited := slices.DeleteFunc(append(w.slack.Calls("chat.postMessage"), w.slack.Calls("chat.update")...), func(call slack.Call) bool { return call.Error != "ratelimited" })
	w.count("rate-limited calls", len(limited), 0)
}

func TestStormOfASlackOutageAndAFirstInstall(t *testing.T) {
	size, w := sizeOfStorm(), newStormWorld(t, "outage", "old")
	w.config.ResolveAfter.Duration = time.Second
	first := w.startBot()
	w.slack.SetOutage(slack.Unreachable)
	for _, name := range []string{"brief", "passing", "lasting"} {
		w.strand("outage", name)
	}
	w.waitFor("three incidents", func() bool { return len(w.incidents()) == 3 })
	for _, name := range []string{"brief", "passing"} {
		w.deletePod("outage", name)
	}
	w.waitFor("two to end", func() bool {
		return len(slices.DeleteFunc(w.incidents(), func(incident v1alpha1.Incident) bool { return incident.Status.Ending == nil })) == 2
	})
	w.slack.SetOutage(slack.NoOutage)
	w.messageIn("outage", "2 problems came and went")
	card := w.messageIn("outage", "outage/lasting", "Stuck")
	w.waitFor("a connection to Slack", func() bool { return w.slack.Connections() == 1 })
	must(w.slack.Select(bystander, card, "snooze", "2 hours"))(t)
	w.messageIn("outage", "Snoozed")
	first.signal(syscall.SIGTERM)
	w.startBot().signal(syscall.SIGTERM)
	if !slices.ContainsFunc(w.incidents(), func(incident v1alpha1.Incident) bool { return incident.Status.CombinedAlert().Snooze != nil }) {
		t.Error("the snooze did not outlast a restart")
	}
	w.count("Slack outage and a restart: messages", len(w.posts("outage")), 2)

	// To the bot, a cluster with no Incidents is one that it has never seen.
	w.deletePod("outage", "lasting")
	path := "/apis/" + v1alpha1.GroupVersion.String() + "/namespaces/" + botNamespace + "/incidents"
	must(w.lab.Client.CoreV1().RESTClient().Delete().AbsPath(path).DoRaw(t.Context()))(t)
	for i := range size.oldProblems {
		w.strand("old", fmt.Sprint("forgotten-", i))
	}
	w.waitUntilRefused("old", size.oldProblems)
	tickets := w.ticketEverything()
	w.startBot()
	digest := w.messageIn("old", fmt.Sprint(size.oldProblems, " problems at once"))
	time.Sleep(size.watch)
	w.count(fmt.Sprint("first install on ", size.oldProblems, " problems: messages"), len(w.posts("old")), 1)
	w.count("tickets", tickets(), 0)

	// Past a namespace's limit, the first line is the incident that counts the rest.
	cards := slices.DeleteFunc(digest.Buttons(), func(button slack.Button) bool { return button.ActionID != "digest-card" })
	must(w.slack.ClickButton(bystander, digest, cards[len(cards)-1]))(t)
	w.messageIn("old", "Unmatched node selector blocks 1 pod", "[Details]")
	w.waitFor("the ticket of the incident that was asked for", func() bool { return tickets() == 1 })
}
