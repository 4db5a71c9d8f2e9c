// Package drain says whether a drain would finish: which pods could not be evicted, which would have nowhere to go,
// and how many nodes an autoscaler would have to add.
package drain

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/check"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/drain"
	"github.com/unstick-bot/unstick/diagnose/eviction"
	"github.com/unstick-bot/unstick/diagnose/lazy"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Check judges the drain. Afterwards the facts say what else it needs, as after a diagnosis.
// It fails if the request names no node that exists, or if the nodes or the pods cannot be read.
func Check(facts *diagnose.Facts, request Request) (*check.Report, error) {
	if err := request.Validate(); err != nil {
		return nil, err
	}
	report := &check.Report{Drain: &check.Drain{}}
	facts.Has(state.PDBs)
	read, err := requireAll(facts, state.Nodes, state.Pods)
	if err != nil {
		return nil, err
	}
	if read {
		c := &checker{Request: request, facts: facts, found: diagnose.NewMerger(facts), figures: report.Drain}
		if c.nodes, err = request.nodes(facts); err != nil {
			return nil, err
		}
		facts.Recover(func() {
			c.run()
			report.Findings, report.NotKnowable = c.found.Findings(), diagnose.Distinct(c.notKnowable)
		})
	}
	check.Sort(report.Findings)
	report.Gaps = facts.Gaps()
	report.Summary = summarize(report)
	return report, nil
}

// checker collects what is wrong with one drain.
type checker struct {
	Request
	facts *diagnose.Facts
	nodes []*corev1.Node
	// toEvict holds the pods of each node, and all those of every node.
	toEvict [][]*state.Pod
	all     []*state.Pod

	replacements lazy.Map[*state.Footprint, *replacement]
	refusals     lazy.Map[state.Ref, []diagnose.Finding]
	budgets      lazy.Map[*state.Footprint, []*eviction.Budget]
	failing      lazy.Map[state.Ref, bool]

	found       *diagnose.Merger
	notKnowable []text.Text
	figures     *check.Drain
}

func (c *checker) run() {
	for _, node := range c.nodes {
		pods := drain.EvictablePods(c.facts, node.Name)
		c.checkTermination(node, pods)
		pods = slices.DeleteFunc(pods, func(pod *state.Pod) bool { return pod.Terminating })
		c.toEvict, c.all, c.figures.Nodes = append(c.toEvict, pods), append(c.all, pods...), append(c.figures.Nodes, node.Name)
	}
	c.figures.Pods = len(c.all)
	c.checkFlags()
	c.checkWebhooks()
	c.checkAnnotations()
	c.noteLimits()
	// A play is the costly part, so it waits for the facts that it is sure to ask for.
	for _, pod := range c.all {
		if c.refusalOf(pod); len(pod.PVCs) > 0 {
			c.facts.Has(state.PVs, state.StorageClasses, state.CSINodes, state.VolumeAttachments)
		}
	}
	if len(c.facts.Needs()) == 0 {
		c.playDrain()
	}
}

// add records findings on a pod, in the given state.
func (c *checker) add(pod *state.Pod, as diagnose.State, findings ...diagnose.Finding) {
	findings = slices.Clone(findings)
	for i := range findings {
		findings[i].State = as
	}
	c.found.Add(diagnose.Symptom{Object: pod.Ref(), Workload: c.facts.WorkloadOf(pod), Related: c.facts.Owners(pod)}, findings...)
}

// behind puts the drain in front of the findings' chains.
func (c *checker) behind(findings []diagnose.Finding) []diagnose.Finding {
	return diagnose.Behind(text.Sprintf("drain of %s", nameNodes(c.figures.Nodes)), findings)
}

// nameNodes gives "node a", or "3 nodes".
func nameNodes(names []string) string {
	if len(names) == 1 {
		return "node " + names[0]
	}
	return text.Count(len(names), "node")
}

func summarize(report *check.Report) string {
	figures := report.Drain
	subject := fmt.Sprintf("The drain of %s, with %s to evict,", nameNodes(figures.Nodes), text.Count(figures.Pods, "pod"))
	var verdict string
	switch report.Verdict() {
	case check.Stuck, check.Uncertain:
		verdict = fmt.Sprintf("%s %s.", subject, report.Problems())
	case check.Incomplete:
		verdict = subject + " shows no problem, but not everything could be seen."
	case check.Fine:
		verdict = subject + " would finish."
	}
	switch fewest, most := figures.NewNodes, figures.NewNodesAtMost; {
	case fewest < most:
		return fmt.Sprintf("%s The autoscaler would have to add %d to %d nodes.", verdict, fewest, most)
	case most > 0:
		return fmt.Sprintf("%s The autoscaler would have to add %s.", verdict, text.Count(most, "node"))
	case report.Verdict() == check.Fine:
		return verdict + " It needs no new node."
	}
	return verdict
}
