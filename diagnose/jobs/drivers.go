package jobs

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// idleDrivers returns the running pods that have made pods of their own, as a Spark driver makes executors, oldest first.
// It returns nil if any of those has a node, since that work will end and make room.
func idleDrivers(facts *diagnose.Facts, namespace string) *gang {
	if !facts.Has(state.Pods) {
		return nil
	}
	type key string
	return diagnose.Memo(facts, key(namespace), func() *gang {
		g := &gang{owner: state.NamespaceRef(namespace)}
		for _, pod := range facts.PodsIn(namespace) {
			if !pod.Owner.Is(state.Pods) || pod.Finished() {
				continue
			}
			if pod.Node != "" {
				return nil
			}
			if driver := facts.Cluster.Pods.Get(namespace, pod.Owner.Name); driver != nil && driver.Phase == corev1.PodRunning {
				g.running = append(g.running, driver)
				g.wanted++
			}
		}
		g.running = diagnose.Distinct(g.running)
		slices.SortFunc(g.running, func(a, b *state.Pod) int {
			return cmp.Or(a.Created.Compare(b.Created), strings.Compare(a.Name, b.Name))
		})
		if len(g.running) == 0 || facts.Age(g.running[0].Created) < diagnose.StartTime {
			return nil
		}
		return g
	})
}

// heldByDrivers gives one finding to the drivers of a namespace that have taken the room for each other's workers.
func heldByDrivers(facts *diagnose.Facts, pod *state.Pod, obstacle diagnose.Finding) []diagnose.Finding {
	if _, lacksRoom := obstacle.Details.(*scheduling.ResourceDetails); !lacksRoom || !pod.Owner.Is(state.Pods) {
		return nil
	}
	g := idleDrivers(facts, pod.Namespace)
	if g == nil {
		return nil
	}
	held, drivers := g.holds(facts, pod, obstacle.Details), len(g.running)
	if held == "" {
		return nil
	}
	advice := slices.Clone(obstacle.Advice)
	if drivers > 1 {
		advice = append(advice, diagnose.Advice{
			Text:    "Or stop the newest drivers until a worker fits, and submit them again later. None has a worker yet:",
			Command: facts.KubectlOn("delete", g.running[drivers-1].Ref()),
		})
	}
	return []diagnose.Finding{{
		Cause: Stuck, Subject: g.owner, Key: string(OwnPodsHold), Related: obstacle.Related,
		Details: &Details{Reason: OwnPodsHold, Placed: drivers, Wanted: drivers + g.wanted, PodCause: obstacle.Cause},
		Summary: text.Sprintf("%s has %s with no worker running. Drivers hold the room that the workers need: %s.",
			g.owner, text.Count(drivers, "driver pod"), held),
		Chain:  []text.Text{text.Sprintf("%s waits for its own pods", pod.Owner), text.Plain(string(obstacle.Cause))},
		Advice: append(advice, diagnose.Advice{Text: "So that it cannot happen again, limit how many drivers run at once, or give them nodes of their own."}),
	}}
}
