package rollout

import (
	"slices"
	"strconv"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Annotate puts a rollout in the chain of a finding that holds it up, with what it changes and the way back.
func (d Detector) Annotate(facts *diagnose.Facts, symptom diagnose.Symptom, finding *diagnose.Finding) {
	workload := facts.Cluster.Workload(symptom.Workload)
	if finding.State == diagnose.Waiting || workload == nil || workload.Rollout == nil {
		return
	}
	pod := facts.Cluster.Pods.Get(symptom.Object.Namespace, symptom.Object.Name)
	isSuspect := symptom.Object.Is(state.Pods) && pod != nil && pod.Suspect != nil
	if !isSuspect && symptom.Source == (state.Ref{}) {
		return
	}
	outdated := isSuspect && IsOutdated(facts, pod)
	dependence := d.Dependences[finding.Cause]
	if isSuspect && finding.Subject == workload.Ref && dependence != 0 && keepsUnreadyPods(workload) && workload.Rollout.Partition == 0 {
		finding.Advice = append(slices.Clip(finding.Advice), diagnose.Advice{
			Text:    text.Sprintf("The %s will not replace this pod by itself. If you change the template, delete the pod afterwards:", workload.Kind),
			Command: deletePod(facts, pod),
		})
	}
	// A Deployment stops its unready old pods first, so they hold nothing up.
	progress := Of(facts, workload.Ref)
	if progress == nil || outdated && workload.Is(state.Deployments) {
		return
	}
	rest := finding.Chain
	if len(rest) == 0 {
		rest = []text.Text{text.Plain(string(finding.Cause))}
	}
	finding.Chain = slices.Concat(progress.steps(), rest)
	finding.Evidence = append(slices.Clip(finding.Evidence), progress.changesLine())
	visible := len(progress.Changes) > 0 || dependence == OnAnything
	if !outdated && finding.Subject.Namespace == workload.Namespace && visible && dependence.touchedBy(progress.Changes) {
		finding.Advice = slices.Concat(finding.Advice, progress.undoAdvice(facts))
	}
}

// keepsUnreadyPods reports whether the controller leaves a pod that is not ready as it is, when the template changes.
func keepsUnreadyPods(workload *state.Workload) bool {
	return workload.Rollout.Ordered || workload.Rollout.Strategy == state.OnDelete
}

func (p *Progress) steps() []text.Text {
	rollout := text.Sprintf("rollout of %s", p.Workload)
	switch {
	case p.Paused:
		rollout += ", paused"
	case p.PastDeadline:
		rollout += ", past its deadline"
	}
	return []text.Text{rollout, p.counts().In(p.Workload.Namespace)}
}

// undoAdvice offers the old revision, unless that is failing too. kubectl refuses to undo a paused Deployment.
func (p *Progress) undoAdvice(facts *diagnose.Facts) []diagnose.Advice {
	if p.Old.Number == 0 || p.Old.Ready == nil || p.Old.Pods > 0 && *p.Old.Ready == 0 || p.Paused || isRestart(p.Changes) {
		return nil
	}
	if revisions, found := RevisionsOf(facts, facts.Cluster.Workload(p.Workload)); found && *p.Old.Ready == 0 && wasRolledBack(facts, revisions.Previous) {
		return nil
	}
	oldPods := "has no pod left, so check that it worked"
	if *p.Old.Ready > 0 {
		oldPods = "has " + text.Count(int(*p.Old.Ready), "ready pod")
	}
	words := text.Sprintf("Or go back to revision %d, which %s", p.Old.Number, oldPods)
	if len(p.Changes) > 0 {
		words += text.Sprintf(". The new one changes %s", describe(p.Changes))
	}
	if workload := facts.Cluster.Workload(p.Workload); keepsUnreadyPods(workload) {
		words += ". Afterwards, delete the stuck pod"
	}
	return []diagnose.Advice{{
		Text:    words.In(p.Workload.Namespace) + ":",
		Command: facts.KubectlOn("rollout undo", p.Workload, "--to-revision="+strconv.FormatInt(p.Old.Number, 10)),
	}}
}
