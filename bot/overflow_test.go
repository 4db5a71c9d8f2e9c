package bot

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
)

// flood adds pods that are each a problem of their own, and whose grace is over.
func (p *podBot) flood(namespace string, from, to int) {
	var pods strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintf(&pods, `---
{apiVersion: v1, kind: Pod, metadata: {name: p-%d, namespace: %s}, spec: {nodeSelector: {disk: none}, containers: [{name: main}]},
 status: {phase: Pending, conditions: [{type: PodScheduled, lastTransitionTime: %q}]}}
`, i, namespace, p.now.Add(-time.Hour+time.Duration(i)*time.Second).Format(time.RFC3339))
	}
	p.must(p.server.Apply(pods.String()))
}

// openIn returns the namespace's open incidents that are for one finding, and the latest that counts the rest.
func (p *podBot) openIn(namespace string) (own []*v1alpha1.Incident, rest *v1alpha1.Incident) {
	for _, incident := range p.bot.Incidents() {
		switch {
		case incident.Spec.Workloads[0].Namespace != namespace:
		case incident.Spec.Problems > 0:
			rest = incident
		case incident.Status.Ending == nil:
			own = append(own, incident)
		}
	}
	return own, rest
}

func (p *podBot) mustCount(namespace string, wantOwn, wantRest int) {
	p.t.Helper()
	own, rest := p.openIn(namespace)
	if len(own) != wantOwn || rest == nil || rest.Spec.Problems != wantRest || rest.Status.Phase != v1alpha1.PhaseStuck {
		p.t.Fatalf("got %d incidents and the count %+v, want %d and one that is stuck with %d more", len(own), rest, wantOwn, wantRest)
	}
}

func TestANamespacesIncidentsAreBoundedAndTheRestIsCounted(t *testing.T) {
	p := newIdleBot(t)
	p.flood("noisy", 0, 70)
	p.runFor(settleToOpen + time.Second)
	p.mustCount("noisy", 50, 20)

	p.restart()
	p.runFor(time.Second)
	p.mustCount("noisy", 50, 20)

	for i := range 15 {
		p.remove(state.Pods, "noisy", fmt.Sprint("p-", i))
	}
	p.runFor(resolveAfter + refreshEvery)
	p.mustCount("noisy", 50, 5)

	for i := 15; i < 30; i++ {
		p.remove(state.Pods, "noisy", fmt.Sprint("p-", i))
	}
	p.runFor(2*resolveAfter + refreshEvery)
	own, rest := p.openIn("noisy")
	if len(own) != 40 || rest.Status.Phase != v1alpha1.PhaseMerged {
		t.Errorf("got %d incidents and a count that is %s, want 40 and Merged: what it counted is still stuck", len(own), rest.Status.Phase)
	}
}

func TestTheCountEndsAsWhatItCountedDoes(t *testing.T) {
	const running = `{apiVersion: v1, kind: Pod, metadata: {name: p-50, namespace: noisy}, spec: {nodeName: big, containers: [{name: main}]},
  status: {phase: Running, conditions: [{type: Ready, status: %q}]}}`
	for name, test := range map[string]struct {
		change func(*podBot)
		want   v1alpha1.Phase
	}{
		"deleted":            {func(p *podBot) { p.remove(state.Pods, "noisy", "p-50") }, v1alpha1.PhaseGone},
		"ready":              {func(p *podBot) { p.must(p.server.Apply(fmt.Sprintf(running, "True"))) }, v1alpha1.PhaseResolved},
		"placed, not ready":  {func(p *podBot) { p.must(p.server.Apply(fmt.Sprintf(running, "False"))) }, v1alpha1.PhaseRecovering},
		"no longer readable": {func(p *podBot) { p.server.Refuse("pods", 403) }, v1alpha1.PhaseStuck},
	} {
		t.Run(name, func(t *testing.T) {
			p := newIdleBot(t)
			p.flood("noisy", 0, 51)
			p.runFor(settleToOpen + time.Second)
			p.mustCount("noisy", 50, 1)
			p.now = p.now.Add(time.Minute)
			test.change(p)
			p.runFor(resolveAfter + refreshEvery)
			if _, rest := p.openIn("noisy"); rest.Status.Phase != test.want {
				t.Errorf("it is %s, want %s", rest.Status.Phase, test.want)
			}
		})
	}
}

func TestANewKindOfProblemIsNotHiddenBehindAFlood(t *testing.T) {
	p := newIdleBot(t)
	p.flood("ci", 0, 60)
	p.runFor(settleToOpen + time.Second)
	p.putJobPod("large", "200", "")
	p.runFor(grace + time.Second)
	p.mustCount("ci", 51, 10)
}

func TestOneNamespacesFloodNeitherDelaysNorSilencesAnothersAlert(t *testing.T) {
	p := newIdleBot(t)
	p.flood("noisy", 0, 60)
	p.flood("quiet", 100, 101)
	p.runFor(settleToOpen + time.Second)
	own, _ := p.openIn("quiet")
	if len(own) != 1 || own[0].Status.CombinedAlert().Grouped() {
		t.Fatalf("want one incident with a card of its own, got %+v", own)
	}
	version := func(incident *v1alpha1.Incident) string { return fmt.Sprintf("%9s", incident.ResourceVersion) }
	earlier := slices.DeleteFunc(p.bot.Incidents(), func(incident *v1alpha1.Incident) bool { return version(incident) >= version(own[0]) })
	if len(earlier) > 1 {
		t.Errorf("%d of the flood's incidents were stored before it", len(earlier))
	}
	flood, rest := p.openIn("noisy")
	if slices.ContainsFunc(append(flood, rest), func(incident *v1alpha1.Incident) bool { return !incident.Status.CombinedAlert().Grouped() }) {
		t.Error("some of the flood got a card")
	}
}

func TestAFindingThatAFullNamespaceSharesStillOpens(t *testing.T) {
	p := newIdleBot(t)
	p.flood("noisy", 0, 60)
	p.runFor(settleToOpen + time.Second)
	for _, namespace := range []string{"noisy", "quiet"} {
		p.putWaiting(namespace, "copy", "")
	}
	p.runFor(grace + time.Second)
	shared := func(incident *v1alpha1.Incident) bool {
		return slices.Contains(incident.Status.Routings[0].Namespaces, "quiet") && !incident.Status.CombinedAlert().Grouped()
	}
	if !slices.ContainsFunc(p.bot.Incidents(), shared) {
		t.Error("the quiet namespace has no card")
	}
}
