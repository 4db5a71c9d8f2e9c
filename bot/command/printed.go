package command

import (
	"context"
	"slices"

	"github.com/unstick-bot/unstick/bot/command/grammar"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/notify/layout"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
)

// lookUp answers a question about an object, or about another name that a card prints, such as a cluster's or an instance's.
// An incident's id goes first, since it needs no cluster. Otherwise an object of that name does.
func (h *Handler) lookUp(
	ctx context.Context, visibility notify.Visibility, channel v1alpha1.Destination, query grammar.Query,
) (answer *Answer, shareable bool, err error) {
	q := query.Question
	hasID := func(incident *v1alpha1.Incident) bool { return q.Names("incident", incident.Name) }
	if answer := h.incidentsWith(visibility, channel, query, hasID); answer != nil {
		return answer, true, nil
	}
	found, err := h.diagnose(ctx, visibility, q)
	if err != nil {
		return nil, false, err
	}
	if len(found.diagnoses)+len(found.ambiguous) > 0 {
		answer = found.answer(query, h.config.Now())
		answer.add(h.pullRequestOf(visibility, found.diagnoses)...)
		return answer, len(found.diagnoses) > 0, nil
	}
	for _, cluster := range h.visibleClusters(visibility) {
		if q.Cluster == "" && q.Names("cluster", cluster.Name()) {
			query.Question = grammar.Question{Cluster: cluster.Name()}
			return h.lookUp(ctx, visibility, channel, query)
		}
	}
	// No finding names an instance that has been rescued or lost, but its card still does.
	hadInstance := func(incident *v1alpha1.Incident) bool {
		return slices.ContainsFunc(incident.Spec.Affected, func(ref state.Ref) bool { return ref.Kind == state.InstanceKind && q.Means(ref) })
	}
	if answer := h.incidentsWith(visibility, channel, query, hadInstance); answer != nil {
		return answer, true, nil
	}
	return found.answer(query, h.config.Now()), false, nil
}

// pullRequestOf says how the pull request for an answer's only finding stands.
func (h *Handler) pullRequestOf(visibility notify.Visibility, diagnoses []clusterDiagnosis) (blocks []Block) {
	candidates := slices.DeleteFunc(slices.Clone(h.config.Incidents.All()), func(incident *v1alpha1.Incident) bool {
		lone := len(diagnoses) == 1 && len(diagnoses[0].findings) == 1
		return !lone || incident.Status.Ending != nil || incident.Spec.FindingID != diagnoses[0].findings[0].finding.ID
	})
	for _, incident := range h.visibleIncidents(visibility, grammar.Question{}, candidates) {
		if request := layout.OfPullRequest(incident); request != nil {
			blocks = append(blocks, Paragraph(request.Status))
			if request.URL != "" {
				blocks = append(blocks, Row{request.Name, Button{"Show pull request", grammar.OpenLink{URL: request.URL}}})
			}
		}
	}
	return blocks
}

// incidentsWith lists the incidents, open or ended, that match as the caller sees them. It returns nil if there is none.
func (h *Handler) incidentsWith(
	visibility notify.Visibility, channel v1alpha1.Destination, query grammar.Query, matches func(*v1alpha1.Incident) bool,
) *Answer {
	if query.Name == "" {
		return nil
	}
	differs := func(incident *v1alpha1.Incident) bool { return !matches(incident) }
	candidates := slices.DeleteFunc(slices.Clone(h.config.Incidents.All()), differs)
	found := slices.DeleteFunc(h.visibleIncidents(visibility, grammar.Question{Cluster: query.Cluster}, candidates), differs)
	if len(found) == 0 {
		return nil
	}
	return &Answer{Title: "Incident " + found[0].Name, Blocks: []Block{h.pageOfIncidents(visibility, channel, query, found)}}
}

// findingsNamed returns the visible findings that have the question's name as their id, or that concern something of that name.
func (in *inspector) findingsNamed(ctx context.Context, q grammar.Question) []clusterDiagnosis {
	if q.Name == "" {
		return nil
	}
	// Every typo comes here, so the last routine diagnosis will do.
	report := in.cluster.RecentReport()
	if report == nil {
		report = in.assess(ctx, diagnose.Scope{})
	}
	result := clusterDiagnosis{cluster: in.cluster.Name()}
	for i := range report.Findings {
		finding := &report.Findings[i]
		refs := slices.Concat([]state.Ref{finding.Subject}, finding.Workloads, finding.Affected, finding.Related)
		for _, fix := range finding.Fixes {
			refs = append(refs, fix.Plan.Target)
		}
		named := slices.IndexFunc(refs, func(ref state.Ref) bool {
			return q.Means(ref) && (namespaceOf(ref) == "" || in.visibility.Sees(namespaceOf(ref), finding.Cause))
		})
		if concerned := named >= 0 || q.Names("finding", finding.ID); !concerned || !in.visibility.SeesFinding(&finding.Finding) {
			continue
		}
		if named >= 0 {
			result.scope.Target = refs[named]
		}
		result.findings = append(result.findings, listedFinding{finding, in, grammar.Question{Cluster: result.cluster}})
	}
	if len(result.findings) == 0 {
		return nil
	}
	return []clusterDiagnosis{result}
}
