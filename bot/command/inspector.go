package command

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/unstick-bot/unstick/bot/command/grammar"
	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate"
)

const (
	// The cloud's answers are nearly always cached. One that is not becomes a gap after these.
	longCloudTimeout  = 5 * time.Second
	shortCloudTimeout = 100 * time.Millisecond

	// manyFindings is the most that a question about a whole cluster diagnoses afresh.
	manyFindings = 10
)

// inspector reads one snapshot of a cluster on behalf of one caller.
type inspector struct {
	cluster      Cluster
	visibility   notify.ClusterVisibility
	presenter    func() incidents.Presenter
	snapshot     *state.Cluster
	cloudTimeout time.Duration
	// reusable is a recent report of the whole cluster, if it has so many findings that making another would be slow.
	reusable *remediate.Report
}

// inspect never waits for the cluster.
func (h *Handler) inspect(ctx context.Context, visibility notify.Visibility, cluster Cluster) (*inspector, error) {
	if !cluster.Synced() {
		return nil, errors.New("the cluster is still being read")
	}
	snapshot, err := cluster.Snapshot(context.WithoutCancel(ctx))
	if err != nil {
		return nil, err
	}
	if pods := snapshot.Coverage(state.Pods); pods.Completeness == state.Unreadable {
		return nil, fmt.Errorf("cannot read pods: %s", pods.Reason)
	}
	in := &inspector{
		cluster: cluster, visibility: visibility.In(cluster.Name()), presenter: h.config.Presenter,
		snapshot: snapshot, cloudTimeout: shortCloudTimeout,
	}
	if recent := cluster.RecentReport(); recent != nil && len(recent.Findings) > manyFindings {
		in.reusable = recent
	}
	return in, nil
}

// assess returns a report of everything in the scope, visible or not.
func (in *inspector) assess(ctx context.Context, scope diagnose.Scope) *remediate.Report {
	if in.reusable != nil && scope == (diagnose.Scope{}) {
		return in.reusable
	}
	ctx, cancel := context.WithTimeout(ctx, in.cloudTimeout)
	defer cancel()
	return in.cluster.Assess(ctx, in.snapshot, scope)
}

// matching returns the objects that fit the pattern, visible or not. An empty field of the pattern fits anything.
func (in *inspector) matching(pattern state.Ref) []state.Ref {
	fits := func(wanted, actual string) bool { return wanted == "" || actual == wanted }
	var refs []state.Ref
	for ref := range rules.Detectors.Targets(in.snapshot, pattern.Kind) {
		if fits(pattern.Name, ref.Name) && fits(pattern.Namespace, ref.Namespace) {
			refs = append(refs, ref)
		}
	}
	return refs
}

// owned returns the matching objects in the caller's own namespaces.
func (in *inspector) owned(pattern state.Ref) []state.Ref {
	return slices.DeleteFunc(in.matching(pattern), func(ref state.Ref) bool { return !in.visibility.Owns(namespaceOf(ref)) })
}

func namespaceOf(target state.Ref) string {
	if target.Kind == state.Namespaces.Name {
		return target.Name
	}
	return target.Namespace
}

func (in *inspector) questions(targets []state.Ref) []grammar.Question {
	slices.SortFunc(targets, state.Ref.Compare)
	var questions []grammar.Question
	for _, target := range targets {
		questions = append(questions, grammar.QuestionAbout(in.cluster.Name(), target))
	}
	return questions
}

// find returns an exact question for each visible thing that the question could mean.
func (in *inspector) find(ctx context.Context, q grammar.Question) []grammar.Question {
	wanted := q.Target()
	if wanted.Name == "" {
		return []grammar.Question{{Cluster: in.cluster.Name()}}
	}
	// A candidate exists for the caller only if a finding that they may see concerns it.
	var found, candidates []state.Ref
	for _, ref := range in.matching(wanted) {
		if in.visibility.Owns(namespaceOf(ref)) {
			found = append(found, ref)
		} else {
			candidates = append(candidates, ref)
		}
	}
	switch {
	case found != nil || candidates != nil:
	case wanted.Kind == state.Namespaces.Name && in.visibility.MayExist(wanted.Name) && in.visibility.Owns(wanted.Name):
		found = []state.Ref{wanted}
	case wanted.Kind != "" && namespaceOf(wanted) != "":
		// A missing PVC is still the subject of a finding.
		candidates = []state.Ref{wanted}
	}
	if candidates != nil {
		findings := in.assess(ctx, diagnose.Scope{Namespace: namespaceOf(wanted)}).Findings
		for _, ref := range candidates {
			if slices.ContainsFunc(findings, func(finding remediate.Assessment) bool { return in.reveals(&finding.Finding, ref) }) {
				found = append(found, ref)
			}
		}
	}
	return in.questions(found)
}

// reveals reports whether the finding lets the caller know that the target exists.
func (in *inspector) reveals(finding *diagnose.Finding, target state.Ref) bool {
	namespace := namespaceOf(target)
	if namespace != "" && !in.visibility.Sees(namespace, finding.Cause) {
		return false
	}
	if target.Kind == state.Namespaces.Name {
		return slices.ContainsFunc(finding.Workloads, func(workload state.Ref) bool { return workload.Namespace == namespace })
	}
	return finding.Concerns(target) && in.visibility.SeesFinding(finding)
}

// clusterDiagnosis is what the caller may see of one cluster's answer.
type clusterDiagnosis struct {
	cluster  string
	scope    diagnose.Scope
	findings []listedFinding
	gaps     []diagnose.Gap
	// targetStatus says how the target is doing, if no finding concerns it.
	targetStatus string
}

// diagnose answers an exact question.
func (in *inspector) diagnose(ctx context.Context, q grammar.Question) clusterDiagnosis {
	report := in.assess(ctx, q.Scope())
	result := clusterDiagnosis{cluster: q.Cluster, scope: q.Scope(), targetStatus: report.Standing, gaps: in.visibleGaps(report)}
	for i := range report.Findings {
		if finding := &report.Findings[i]; in.visibility.SeesFinding(&finding.Finding) {
			result.findings = append(result.findings, listedFinding{finding, in, q})
		}
	}
	return result
}

// visibleGaps leaves out what was looked up for other teams, since even a gap reveals that they have something stuck.
func (in *inspector) visibleGaps(report *remediate.Report) []diagnose.Gap {
	if in.visibility.Whole() {
		return report.Gaps
	}
	gaps := in.unreadableKinds()
	var ofFindings []diagnose.Gap
	for i := range report.Findings {
		finding := &report.Findings[i]
		if own, visible := finding.WordedFor(func(namespace string) bool { return in.visibility.Sees(namespace, finding.Cause) }); visible {
			gaps = append(gaps, own.Gaps...)
		}
		ofFindings = append(ofFindings, finding.Gaps...)
		for _, fix := range finding.Fixes {
			ofFindings = append(ofFindings, fix.Gaps...)
		}
	}
	// A gap that belongs to no finding, such as a failed scan of the cloud, goes to whoever gets the cluster-scoped problems.
	if in.visibility.Owns("") {
		for _, gap := range report.Gaps {
			if !slices.ContainsFunc(slices.Concat(gaps, ofFindings), func(other diagnose.Gap) bool { return other.Reason == gap.Reason }) {
				gaps = append(gaps, gap)
			}
		}
	}
	return diagnose.JoinGaps(gaps)
}

func (in *inspector) unreadableKinds() []diagnose.Gap {
	return diagnose.JoinGaps(diagnose.UnreadableKinds(in.snapshot))
}
