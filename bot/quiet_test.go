package bot

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/watcher"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/gke"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/test/people"
)

// newIdleBot has nothing stuck.
func newIdleBot(t *testing.T) *podBot {
	p := newPodBot(t)
	p.putPod("big", "Running")
	return p
}

// putWaiting adds a pod that began to wait just now, for a node of a class that does not exist. meta adds to its metadata.
func (p *podBot) putWaiting(namespace, name, meta string) {
	p.must(p.server.Apply(fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: %s, %s},
  spec: {nodeSelector: {cloud.google.com/compute-class: gcs-to-hdml-compute-class}, containers: [{name: main}]},
  status: {phase: Pending, conditions: [{type: PodScheduled, lastTransitionTime: %q}]}}`, name, namespace, meta, p.now.Format(time.RFC3339))))
}

// putJobPod adds the pod of a Job that is too big for the node, or that the node has taken.
func (p *podBot) putJobPod(job, cpu, node string) {
	p.must(p.server.Apply(fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %[1]s-pod, namespace: ci, labels: {job-name: %[1]s}, ownerReferences: [{kind: Job, name: %[1]s, controller: true}]},
  spec: {nodeName: %[3]q, containers: [{name: main, resources: {requests: {cpu: %[2]q}}}]},
  status: {phase: %[5]s, conditions: [{type: PodScheduled, lastTransitionTime: %[4]q}]}}`,
		job, cpu, node, p.now.Format(time.RFC3339), map[bool]string{true: "Pending", false: "Succeeded"}[node == ""])))
}

func notifications(incident *v1alpha1.Incident) (texts []string) {
	for _, entry := range incident.Status.Timeline {
		if entry.Notify {
			texts = append(texts, entry.Route+": "+entry.Text.String())
		}
	}
	return texts
}

func TestShortLivedJobsBehindOneCauseAreOneIncidentOnTime(t *testing.T) {
	p := newIdleBot(t)
	for i := range 7 {
		p.mustHaveIncidents(min(1, i/6))
		for _, name := range []string{"build", "test"} {
			p.putJobPod(fmt.Sprint(name, i), "20", "")
		}
		p.runFor(45 * time.Second)
		for _, name := range []string{"build", "test"} {
			p.remove(state.Pods, "ci", fmt.Sprint(name, i, "-pod"))
		}
		p.runFor(10 * time.Second)
	}
	if count := p.mustHaveIncidents(1)[0].Spec.AffectedCount; count != 2 {
		t.Errorf("it blocks %d pods, want 2", count)
	}
}

func TestJobsThatAskForDifferentThingsAreNotMerged(t *testing.T) {
	p := newIdleBot(t)
	p.putJobPod("small", "20", "")
	p.putJobPod("large", "200", "")
	p.runFor(grace + time.Second)
	p.mustHaveIncidents(2)
}

func TestAQueueThatMovesIsNotStuck(t *testing.T) {
	p := newIdleBot(t)
	p.putJobPod("job0", "20", "")
	for i := range 8 {
		p.putJobPod(fmt.Sprint("job", i+1), "20", "")
		p.runFor(time.Minute)
		p.putJobPod(fmt.Sprint("job", i), "20", "big")
	}
	p.mustHaveIncidents(0)
}

func TestWhatOpensAmongManyIsAStorm(t *testing.T) {
	for name, test := range map[string]struct {
		problems int
		apart    time.Duration
		want     int
	}{
		"three at once get cards":                 {3, 0, 0},
		"four at once are a storm":                {4, 0, 4},
		"so are six that come seconds apart":      {6, 2 * time.Second, 6},
		"the first of a slow beginning get cards": {6, 15 * time.Second, 3},
		"many that come far apart are not":        {5, 40 * time.Second, 0},
	} {
		t.Run(name, func(t *testing.T) {
			p := newIdleBot(t)
			for i := range test.problems {
				p.putJobPod(fmt.Sprint("job", i), fmt.Sprint(20+i), "")
				p.runFor(test.apart)
			}
			p.runFor(grace + time.Second)
			calm := slices.DeleteFunc(p.mustHaveIncidents(test.problems), func(incident *v1alpha1.Incident) bool { return incident.Status.CombinedAlert().Grouped() })
			if got := test.problems - len(calm); got != test.want {
				t.Errorf("%d are in a storm, want %d", got, test.want)
			}
		})
	}
}

func TestIgnoreRulesAndAnnotations(t *testing.T) {
	const annotated = `annotations: {unstick-bot.github.io/ignore: %q}`
	const owned = "ownerReferences: [{kind: StatefulSet, name: db, controller: true}]"
	for name, test := range map[string]struct {
		rule                     watcher.IgnoreRule
		pod, namespace, workload string
		ignored                  bool
	}{
		"a namespace pattern":          {rule: watcher.IgnoreRule{Match: notify.Match{Namespaces: []string{"dev-*"}}}, ignored: true},
		"another namespace":            {rule: watcher.IgnoreRule{Match: notify.Match{Namespaces: []string{"dev"}}}},
		"a namespace's label":          {rule: watcher.IgnoreRule{Match: notify.Match{NamespaceLabels: labels.Set{"env": "dev"}}}, namespace: "labels: {env: dev}", ignored: true},
		"a cause":                      {rule: watcher.IgnoreRule{Match: notify.Match{Causes: []diagnose.Cause{gke.ComputeClassMissing}}}, ignored: true},
		"a cause in another cluster":   {rule: watcher.IgnoreRule{Match: notify.Match{Causes: []diagnose.Cause{gke.ComputeClassMissing}, Clusters: []string{"other"}}}},
		"a pod's label":                {rule: watcher.IgnoreRule{Match: notify.Match{Labels: labels.Set{"tier": "filler"}}}, pod: "labels: {tier: filler}", ignored: true},
		"a workload's label":           {rule: watcher.IgnoreRule{Match: notify.Match{Labels: labels.Set{"tier": "filler"}}}, pod: owned, workload: "labels: {tier: filler}", ignored: true},
		"another value of the label":   {rule: watcher.IgnoreRule{Match: notify.Match{Labels: labels.Set{"tier": "filler"}}}, pod: "labels: {tier: web}"},
		"an annotated pod":             {pod: fmt.Sprintf(annotated, "true"), ignored: true},
		"an annotated workload":        {pod: owned, workload: fmt.Sprintf(annotated, "taint, compute-class-missing"), ignored: true},
		"an annotated namespace":       {namespace: fmt.Sprintf(annotated, "true"), ignored: true},
		"an annotation of other cause": {pod: fmt.Sprintf(annotated, "taint")},
		"an annotation that says no":   {pod: fmt.Sprintf(annotated, "false")},
	} {
		t.Run(name, func(t *testing.T) {
			p := newIdleBot(t)
			if test.rule.Validate([]string{"other"}) == nil {
				p.configure(func(o *Options) { o.Alerting.Ignore = []watcher.IgnoreRule{test.rule} })
			}
			p.must(p.server.Apply(fmt.Sprintf("{apiVersion: v1, kind: Namespace, metadata: {name: dev-a, %s}}\n---\n"+
				"{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db, namespace: dev-a, %s}, status: {replicas: 1}}", test.namespace, test.workload)))
			p.putWaiting("dev-a", "db-0", test.pod)
			p.now = p.now.Add(grace)
			p.runFor(3 * time.Second)
			if got := len(p.bot.Incidents()) == 0; got != test.ignored {
				t.Errorf("ignored = %t, want %t", got, test.ignored)
			}
		})
	}
}

func TestAnIncidentThatBecomesIgnoredIsNotCalledResolved(t *testing.T) {
	p := newPodBot(t)
	click := p.opened()
	p.configure(func(o *Options) {
		o.Alerting.Ignore = []watcher.IgnoreRule{{Match: notify.Match{Namespaces: []string{"ml"}}}}
	})
	p.runFor(time.Minute)
	p.only(v1alpha1.PhaseIgnored)
	p.mustRefuse(click, "out of date")
}

func TestEachNamespaceOfASharedFindingTakesItsOwnRoute(t *testing.T) {
	p := newIdleBot(t)
	p.configure(func(o *Options) {
		o.Alerting.Ignore = []watcher.IgnoreRule{{Match: notify.Match{Namespaces: []string{"scratch"}}}}
	})
	routes := notify.Routes{
		{Name: "elsewhere", Match: notify.Match{Clusters: []string{"other"}}},
		{Name: "quotas", Match: notify.Match{Causes: []diagnose.Cause{cloudlimit.Quota}}},
		{Name: "shop", Match: notify.Match{Namespaces: []string{"shop-*"}}},
		{Name: "data", Match: notify.Match{NamespaceLabels: labels.Set{"team": "data"}}},
		{Name: "default"},
	}
	p.configure(func(o *Options) { o.Routes = routes })
	p.must(p.server.Apply("{apiVersion: v1, kind: Namespace, metadata: {name: etl, labels: {team: data}}}"))
	for _, namespace := range []string{"etl", "misc", "scratch", "shop-eu", "shop-us"} {
		p.putWaiting(namespace, "one", "")
	}
	p.runFor(grace + time.Second)
	want := []v1alpha1.Routing{
		{Route: "data", Namespaces: []string{"etl"}}, {Route: "default", Namespaces: []string{"misc"}}, {Route: "shop", Namespaces: []string{"shop-eu", "shop-us"}},
	}
	if diff := cmp.Diff(want, p.only(v1alpha1.PhaseStuck).Status.Routings); diff != "" {
		t.Error(diff)
	}
}

func TestAnUnattendedIncidentRemindsOnce(t *testing.T) {
	for name, test := range map[string]struct {
		attend func(p *podBot, incident string) error
		want   int
	}{
		"nobody answers": {func(*podBot, string) error { return nil }, 1},
		"someone acknowledges": {func(p *podBot, name string) error {
			return p.bot.Attention.Acknowledge(p.t.Context(), name, people.Slack("U0ANYONE"))
		}, 0},
		"someone snoozes": {func(p *podBot, name string) error {
			return p.bot.Attention.Snooze(p.t.Context(), name, people.Slack("U0ANYONE"), time.Hour)
		}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPodBot(t)
			p.must(test.attend(p, p.opened().Incident))
			for range 3 {
				p.restart()
				p.bot.Routes[0].RemindAfter = time.Minute
				p.runFor(time.Minute)
			}
			if got := notifications(p.only(v1alpha1.PhaseStuck)); len(got) != test.want {
				t.Errorf("got notifications %q, want %d", got, test.want)
			}
		})
	}
}

func TestASnoozeOutlastsRestartsAndRecurrences(t *testing.T) {
	p := newPodBot(t)
	p.must(p.bot.Attention.Snooze(t.Context(), p.opened().Incident, people.Slack("U0ANYONE"), 8*time.Hour))
	p.putPod("big", "Running")
	p.runFor(resolveAfter + time.Second)
	p.now = p.now.Add(4 * time.Hour)
	p.restart()
	p.putPod("", "Pending")
	p.opened()
	if p.only(v1alpha1.PhaseStuck).Status.CombinedAlert().Snooze == nil {
		t.Fatal("the recurrence is not snoozed")
	}
	p.now = p.now.Add(4 * time.Hour)
	p.runFor(time.Minute)
	incident := p.only(v1alpha1.PhaseStuck)
	if all := notifications(incident); incident.Status.CombinedAlert().Snooze != nil || !strings.Contains(all[len(all)-1], "The snooze is over") {
		t.Errorf("after its time the snooze is %v, and the notifications are %q", incident.Status.CombinedAlert().Snooze, all)
	}
}

func TestABlindClusterRaisesOneAlertOfItsOwn(t *testing.T) {
	p := newIdleBot(t)
	p.server.Refuse("pods", http.StatusForbidden)
	p.server.Refuse("nodes", http.StatusForbidden)
	p.runFor(grace - time.Second)
	p.mustHaveIncidents(0)
	p.runFor(time.Minute)
	p.restart()
	p.server.Refuse("pods", 0)
	p.runFor(2 * grace)
	if incident := p.only(v1alpha1.PhaseStuck); !isClusterUnreadable(incident) || incident.Status.Frozen != "" || !strings.Contains(incident.Spec.Summary.String(), "nodes") {
		t.Errorf("got %+v", incident)
	}
	p.server.Refuse("nodes", 0)
	p.runFor(resolveAfter + time.Second)
	p.only(v1alpha1.PhaseResolved)
}

func TestAClosedIncidentIsPrunedUnlessItsChangeCanBeUndone(t *testing.T) {
	for approved, want := range map[bool]int{false: 0, true: 1} {
		p := newPodBot(t)
		p.configure(func(o *Options) { o.Alerting.KeepClosed = time.Hour })
		if click := p.opened(); approved {
			p.must(p.bot.Approvals.Approve(t.Context(), click))
			p.runFor(time.Second)
		}
		p.putPod("big", "Running")
		p.runFor(resolveAfter + time.Minute)
		p.now = p.now.Add(50 * time.Minute)
		p.runFor(time.Second)
		p.only(v1alpha1.PhaseResolved)
		p.now = p.now.Add(10 * time.Minute)
		p.runFor(time.Second)
		p.mustHaveIncidents(want)
	}
}
