package bench

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"
	"time"

	alertmanagerclient "github.com/unstick-bot/unstick/bot/receiver/alertmanager"
	pagerdutyclient "github.com/unstick-bot/unstick/bot/receiver/pagerduty"
	webhookclient "github.com/unstick-bot/unstick/bot/receiver/webhook"
	githubclient "github.com/unstick-bot/unstick/bot/ticket/github"
	jiraclient "github.com/unstick-bot/unstick/bot/ticket/jira"
	servicenowclient "github.com/unstick-bot/unstick/bot/ticket/servicenow"
	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/lab/alertmanager"
	"github.com/unstick-bot/unstick/test/lab/receivers"
	"github.com/unstick-bot/unstick/test/standin/github"
	"github.com/unstick-bot/unstick/test/standin/jira"
	"github.com/unstick-bot/unstick/test/standin/pagerduty"
	"github.com/unstick-bot/unstick/test/standin/servicenow"
	"github.com/unstick-bot/unstick/test/standin/slack"
	"github.com/unstick-bot/unstick/test/standin/tracker"
	"github.com/unstick-bot/unstick/test/standin/webhook"
)

const fewIncidents, manyIncidents = 10, 1000

// destination is a running receiver.
type destination struct {
	// delivered counts the incidents that it has been told of.
	delivered, calls func() int
	// Unstick keeps under the service's rate limit by sending one incident a second after the first burst. Zero means that it does not.
	burst int
	// awaited is how many are timed, where the rate limit leaves no time for all.
	awaited int
}

// delivery is a bot that is about to be started on a cluster with so many problems.
type delivery struct {
	*config.Config
	env       []string
	home      *member
	incidents int
}

func measureReceivers(t *testing.T, results *table) {
	for _, receiver := range []struct {
		name  string
		start func(*testing.T, *delivery) destination
	}{
		{"none", toNobody}, {"Slack", toSlack}, {"Alertmanager", toAlertmanager}, {"PagerDuty", toPagerDuty}, {"webhook", toWebhook},
		{"Jira", toJira}, {"GitHub", toGitHub}, {"ServiceNow", toServiceNow},
	} {
		for _, incidents := range []int{fewIncidents, manyIncidents} {
			t.Run(fmt.Sprint(receiver.name, "-", incidents), func(t *testing.T) {
				d := newDelivery(t, incidents)
				results.note(fmt.Sprintf("receivers: %s, %d incidents", receiver.name, incidents), "%s", d.measure(t, receiver.start(t, d)))
			})
		}
	}
}

func newDelivery(t *testing.T, incidents int) *delivery {
	c := newCluster(*seed, size{nodes: 30, pods: 300})
	// The problems are spread, since a namespace has at most 50 incidents.
	for len(c.namespaces) < 100 {
		c.namespaces = append(c.namespaces, fmt.Sprintf("team-%d", len(c.namespaces)))
	}
	for range incidents {
		c.addStuck(ownClass, 1)
	}
	d := &delivery{Config: offlineConfig(botNamespace), home: startMember(t, "home", c), incidents: incidents}
	d.env = append(environment(t, d.home.kubeconfig), "JIRA_TOKEN="+jira.Token, "GITHUB_TOKEN="+github.Token)
	d.env = append(d.env, receivers.Env...)
	// With no storm, each incident is delivered by itself.
	d.GracePeriod.Duration, d.Storm.Incidents = 0, manyIncidents
	return d
}

// measure counts from the start of the program, so the rows of no receiver show what is not the delivery's.
func (d *delivery) measure(t *testing.T, to destination) string {
	awaited := d.incidents
	if to.awaited > 0 {
		awaited = min(awaited, to.awaited)
	}
	began := time.Now()
	b := startDaemon(t, withConfig(t, d.env, d.Config), "", *unstickPath, "run")
	lab.WaitFor(t, "the incidents to be delivered", func() bool { return to.delivered() >= awaited })
	wall := time.Since(began).Seconds()
	lab.WaitFor(t, "the work to end", func() bool { return b.shareOfCore(t, 300*time.Millisecond) < 10 })
	delivered := to.delivered()
	if delivered > d.incidents {
		t.Fatalf("got %d deliveries of %d incidents", delivered, d.incidents)
	}
	figures := fmt.Sprintf("%.1f s", wall)
	if awaited < d.incidents {
		figures += fmt.Sprintf(" for the first %d", awaited)
	}
	if to.burst > 0 && awaited > to.burst {
		figures += fmt.Sprintf(", %d s of it for the rate limit", awaited-to.burst)
	}
	return figures + fmt.Sprintf("; %.2f s of CPU; %.2g calls and %.1f Incident writes each",
		b.cpuTime(t), float64(to.calls())/float64(delivered), float64(d.home.incidentWrites.Load())/float64(d.incidents))
}

func toNobody(_ *testing.T, d *delivery) destination {
	return destination{delivered: func() int { return int(d.home.incidentWrites.Load()) }, calls: func() int { return 0 }}
}

// toSlack gives few incidents a card each. Many get a digest, since Slack takes one post a second.
func toSlack(t *testing.T, d *delivery) destination {
	var server *slack.Server
	d.Storm.Incidents = fewIncidents
	server, d.env = withSlack(t, d.env, d.Config)
	to := destination{burst: 3, calls: func() (calls int) {
		for _, method := range []string{"chat.postMessage", "chat.update", "chat.getPermalink", "conversations.history"} {
			calls += len(server.Calls(method))
		}
		return calls
	}}
	to.delivered = func() int { return len(server.Messages(slack.ChannelID)) }
	if d.incidents > fewIncidents {
		to.burst, to.delivered = 0, func() int {
			if find(server.Messages(slack.ChannelID), &slack.Message{}, fmt.Sprintf("%d open", d.incidents)) {
				return d.incidents
			}
			return 0
		}
	}
	return to
}

func (d *delivery) routeTo(receiver config.Receiver) {
	receiver.Name = "measured"
	d.Receivers, d.Routes = []config.Receiver{receiver}, []config.Route{{Name: "all", Receivers: []config.RouteReceiver{{Name: receiver.Name}}}}
}

func toAlertmanager(t *testing.T, d *delivery) destination {
	server := alertmanager.Start(t)
	var calls, lists atomic.Int64
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(server.URL))(t))
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if calls.Add(1); request.Method == http.MethodGet {
			lists.Add(1)
		}
		proxy.ServeHTTP(w, request)
	}))
	t.Cleanup(front.Close)
	d.routeTo(config.Receiver{Alertmanager: &alertmanagerclient.Settings{URLs: []string{front.URL}}})
	// A list costs Alertmanager much, so it is asked only after each round of the bot's, which ends in a list.
	var held int
	return destination{calls: func() int { return int(calls.Load()) }, delivered: func() int {
		if lists.Swap(0) > 0 {
			held = len(server.Alerts("UnstickIncident"))
		}
		return held
	}}
}

// served keeps a stand-in until the test ends, and fails it on a call that the service would refuse.
func served(t *testing.T, server *tracker.Server, delivered func() int) destination {
	t.Cleanup(func() {
		server.Close()
		for _, fault := range server.Faults() {
			t.Error(fault)
		}
	})
	return destination{delivered: delivered, calls: func() int { return len(server.Calls()) }}
}

func toPagerDuty(t *testing.T, d *delivery) destination {
	server := pagerduty.Start()
	d.routeTo(config.Receiver{PagerDuty: &pagerdutyclient.Settings{URL: server.URL}})
	return served(t, server.Server, func() int { return len(server.Alerts()) })
}

func toWebhook(t *testing.T, d *delivery) destination {
	server := webhook.Start()
	d.routeTo(config.Receiver{Webhook: &webhookclient.Settings{URL: server.URL}})
	return served(t, server.Server, func() int { return len(server.Events(webhook.Firing)) })
}

func (d *delivery) ticketsAt(t *testing.T, server *tracker.Server, tickets config.TicketDestination) destination {
	tickets.Name = "measured"
	d.Tickets, d.Routes = config.Tickets{tickets}, []config.Route{{Name: "all", Ticket: tickets.Name, AutoTicket: true}}
	return served(t, server, func() int { return len(server.Issues()) })
}

func toJira(t *testing.T, d *delivery) destination {
	server := jira.Start(jira.Options{})
	return d.ticketsAt(t, server.Server, config.TicketDestination{Jira: &jiraclient.Settings{URL: server.URL, Email: jira.Email, Project: jira.Project}})
}

func toGitHub(t *testing.T, d *delivery) destination {
	server := github.Start(github.Options{})
	to := d.ticketsAt(t, server.Server, config.TicketDestination{GitHub: &githubclient.Settings{URL: server.URL, Repository: github.Repository}})
	to.burst, to.awaited = 15, 20
	return to
}

func toServiceNow(t *testing.T, d *delivery) destination {
	server := servicenow.Start(servicenow.Options{})
	return d.ticketsAt(t, server.Server, config.TicketDestination{ServiceNow: &servicenowclient.Settings{URL: server.URL, Username: servicenow.User}})
}
