package command

import (
	"context"
	"fmt"
	"slices"

	"github.com/unstick-bot/unstick/bot/command/grammar"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
)

// resolveScope checks the cluster and the namespace of a question about incidents, where a typo would look like "no incidents".
// It returns the question with its context turned into a cluster. The namespace is missing unless the caller can see it,
// or an incident in it, so another team's namespace looks like one that does not exist.
func (h *Handler) resolveScope(ctx context.Context, visibility notify.Visibility, q grammar.Question) (grammar.Question, *notFound, error) {
	clusters, err := h.clustersFor(visibility, q)
	if err != nil {
		return q, nil, err
	}
	if q.Cluster == "" && q.Context != "" {
		switch {
		case !slices.ContainsFunc(clusters, func(cluster Cluster) bool { return hasContext(cluster, q.Context) }):
			return q, nil, fmt.Errorf("no cluster or context is named %q; %s", q.Context, clusterHint(q.Context, clusters))
		case len(clusters) == 1:
			q.Cluster = clusters[0].Name()
		}
	}
	// Incidents outlast their namespace.
	if q.Namespace == "" || len(h.visibleIncidents(visibility, q, h.config.Incidents.All())) > 0 {
		return q, nil, nil
	}
	inspectors, unavailable := h.inspectAll(ctx, visibility, clusters)
	for _, in := range inspectors {
		if coverage := in.snapshot.Coverage(state.Namespaces); coverage.Completeness == state.Unreadable {
			gap := diagnose.KindGap(state.Namespaces, coverage.Reason)
			unavailable = append(unavailable, unavailableCluster{in.cluster.Name(), gap.String()})
		} else if len(in.find(ctx, q)) > 0 {
			return q, nil, nil
		}
	}
	return q, &notFound{nearestTo(inspectors, q.Target()), unavailable}, nil
}

// namespaceNotFound suggests other namespaces, each with a button that runs the same subcommand there.
func namespaceNotFound(missing *notFound, query grammar.Query) *Answer {
	sentence := missing.sentence(query.Target())
	answer := &Answer{Title: sentence, Blocks: []Block{Paragraph{Label: noMatch, Text: sentence}}}
	if len(missing.unavailable) > 0 {
		answer.add(Note("If the name is right, Unstick has no incident there to show you."))
	}
	answer.addUnavailable(missing.unavailable)
	if len(missing.suggestions) > 0 {
		answer.add(Paragraph{Text: didYouMean}, pageOf(missing.suggestions, query, maxListed, func(choice grammar.Question) []Block {
			return []Block{choiceRow("Show", grammar.Query{Subcommand: query.Subcommand, Question: choice, ForChannel: query.ForChannel})}
		}))
	}
	return answer
}
