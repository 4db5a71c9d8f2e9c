package command

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/bot/command/grammar"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/notify/layout"
	"github.com/unstick-bot/unstick/check"
	"github.com/unstick-bot/unstick/check/drain"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

// checkDrain judges the whole drain, since another team's budget stops it too, and then shows only the caller's part.
func (h *Handler) checkDrain(ctx context.Context, visibility notify.Visibility, query grammar.Query) (*Answer, error) {
	clusters, err := h.clustersFor(visibility, query.Question)
	if err != nil {
		return nil, err
	}
	request := drain.Request{Nodes: strings.Fields(query.Drain.Nodes), Force: query.Drain.Force, DeleteEmptyDirData: query.Drain.DeleteEmptyDirData}
	inspectors, unavailable := h.inspectAll(ctx, visibility, clusters)
	in, err := clusterWithNodes(request.Nodes, inspectors)
	if err != nil {
		answer := Failure(err)
		answer.addUnavailable(unavailable)
		return answer, nil
	}
	ctx, cancel := context.WithTimeout(ctx, longCloudTimeout)
	defer cancel()
	var report *check.Report
	in.cluster.Gather(ctx, in.snapshot, func(facts *diagnose.Facts) { report, err = drain.Check(facts, request) })
	if err != nil {
		return nil, err
	}
	query.Cluster = in.cluster.Name()
	return in.drainAnswer(report, query), nil
}

// clusterWithNodes returns the one cluster that has all the nodes. A node that the caller cannot see looks like one that does not exist.
func clusterWithNodes(nodes []string, inspectors []*inspector) (*inspector, error) {
	var holders []*inspector
	var visible, clusters []string
	for _, in := range inspectors {
		own := in.visibleNodes()
		if !slices.ContainsFunc(nodes, func(name string) bool { return !slices.Contains(own, name) }) {
			holders, clusters = append(holders, in), append(clusters, in.cluster.Name())
		}
		visible = append(visible, own...)
	}
	switch missing := slices.IndexFunc(nodes, func(name string) bool { return !slices.Contains(visible, name) }); {
	case missing >= 0:
		return nil, drain.NotFound(nodes[missing], visible)
	case len(holders) == 0:
		return nil, fmt.Errorf("%s are not in one cluster", text.List(nodes))
	case len(holders) > 1:
		return nil, fmt.Errorf("%s each have a node %s; choose one with --cluster", text.List(clusters), nodes[0])
	}
	return holders[0], nil
}

// visibleNodes are all of them for whoever hears of nodes, and for a team those that run one of its pods.
func (in *inspector) visibleNodes() (names []string) {
	if in.visibility.Owns("") {
		for key := range in.snapshot.Nodes {
			names = append(names, key.Name)
		}
		return names
	}
	for _, pod := range in.snapshot.Pods {
		if pod.Node != "" && in.visibility.Owns(pod.Namespace) {
			names = append(names, pod.Node)
		}
	}
	return diagnose.Distinct(names)
}

var predictions = map[diagnose.State]string{diagnose.Stuck: "would get stuck", check.MayGetStuck: "may get stuck"}

func (in *inspector) drainAnswer(report *check.Report, query grammar.Query) *Answer {
	answer := &Answer{Title: report.Summary}
	answer.add(Paragraph{Label: layout.Label(query.Cluster), Text: report.Summary})
	whole := &remediate.Report{Gaps: report.Gaps}
	var own []*remediate.Assessment
	hidden := 0
	for _, finding := range report.Findings {
		whole.Findings = append(whole.Findings, remediate.Assessment{Finding: finding})
		if in.visibility.SeesFinding(&finding) {
			own = append(own, &remediate.Assessment{Finding: finding})
		} else if finding.State != diagnose.Waiting {
			hidden++
		}
	}
	if hidden > 0 {
		answer.add(Paragraph{Label: "Not shown", Text: text.Count(hidden, "problem") + " with other teams' pods. An approver can see more."})
	}
	redactor, gaps := in.visibility.Redactor(&v1alpha1.Diagnosis{}, in.visibility.Owns), slices.Clone(in.visibleGaps(whole))
	for i := range gaps {
		gaps[i].What = redactor.Text(gaps[i].What)
	}
	answer.addGaps(gaps)
	answer.add(pageOf(own, query, maxListed, in.prediction))
	for _, sentence := range report.NotKnowable {
		answer.add(Note(redactor.Text(sentence).String()))
	}
	return answer
}

// prediction has no Details button, which would look for the finding in a diagnosis.
func (in *inspector) prediction(finding *remediate.Assessment) []Block {
	doc := layout.OfDiagnosis(new(in.visibility.Diagnosis(finding, in.presenter())))
	if finding.State == diagnose.Waiting {
		return []Block{Note(doc.Summary.Text)}
	}
	blocks := []Block{Headline{doc.Headline, doc.Cluster, predictions[finding.State]}, Paragraph{Text: doc.Summary.Text}}
	for _, evidence := range doc.Evidence[:min(len(doc.Evidence), 2)] {
		blocks = append(blocks, Note(evidence.Text))
	}
	for _, advice := range doc.Advice[:min(len(doc.Advice), 2)] {
		blocks = append(blocks, Paragraph(advice))
	}
	return blocks
}
