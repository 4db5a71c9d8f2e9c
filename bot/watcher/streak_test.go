package watcher

import (
	"testing"
	"time"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate"
)

// seenAt returns a scan with one finding, which does not say when it began, and blocks a pod in each of the namespaces.
func seenAt(now time.Time, pods state.Table[*state.Pod], namespaces ...string) *scan {
	finding := diagnose.Finding{ID: "one", State: diagnose.Stuck}
	for _, namespace := range namespaces {
		finding.Affected = append(finding.Affected, state.Pods.Ref(namespace, "web"))
		pods.Get(namespace, "web").Footprint = &state.Footprint{Namespace: namespace}
	}
	facts := &diagnose.Facts{Now: now, Cluster: &state.Cluster{Pods: pods}}
	config := &Config{Routes: notify.Routes{{Name: "shop", Match: notify.Match{Namespaces: []string{"shop"}}}, {Name: "default"}}}
	return &scan{
		at: now, cluster: facts.Cluster, report: &remediate.Report{Findings: []remediate.Assessment{{Finding: finding}}},
		parts: map[string][]*part{"one": partsOf(facts, config, &finding)},
	}
}

func TestTheGracePeriodStartsAgainOnlyForTheRouteWhosePodGotThrough(t *testing.T) {
	shop, bank := state.Key{Namespace: "shop", Name: "web"}, state.Key{Namespace: "bank", Name: "web"}
	start := time.Date(2027, 1, 1, 3, 0, 0, 0, time.UTC)
	later := start.Add(time.Minute)
	for name, test := range map[string]struct {
		before, after state.Pod
		want          time.Time
	}{
		"it is scheduled":      {state.Pod{}, state.Pod{Node: "a"}, later},
		"it still waits":       {state.Pod{}, state.Pod{}, start},
		"it was ready already": {state.Pod{Node: "a", Ready: true}, state.Pod{Node: "a", Ready: true}, start},
	} {
		first := streaks{}.after(seenAt(start, state.Table[*state.Pod]{shop: &test.before, bank: {}}, "shop", "bank"), time.Time{})
		scopes := first.after(seenAt(later, state.Table[*state.Pod]{shop: &test.after, bank: {}}, "shop", "bank"), start)["one"].scopes
		if own, other := scopes[scope{route: "shop"}].began, scopes[scope{route: "default"}].began; !own.Equal(test.want) || !other.Equal(start) {
			t.Errorf("%s: its route counts from %s, and the other from %s", name, own, other)
		}
	}
}
