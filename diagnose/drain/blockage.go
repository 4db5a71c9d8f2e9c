package drain

import (
	"cmp"
	"slices"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/control"
	"github.com/unstick-bot/unstick/diagnose/eviction"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/wellknown"
)

const (
	// unhealthyTime is how long a budget may allow nothing while its replicas keep starting.
	unhealthyTime = time.Hour
	// jobTime is how long a drain waits, as it was asked to, for a Job to finish.
	jobTime = 24 * time.Hour
	// maxNamed is how many nodes and pods the details list.
	maxNamed = 10
)

// obstacle is one thing that keeps pods on the nodes that are being drained.
type obstacle struct {
	subject state.Ref
	// key is the annotation, the eviction API's refusal, or one of those below.
	key string
}

const (
	terminating = "terminating"
	notEvicted  = string(NotEvicted)
)

// blockage is an obstacle with all that it holds.
type blockage struct {
	obstacle
	// drains are the oldest first.
	drains   []*nodeDrain
	verdicts []eviction.Verdict

	findings []diagnose.Finding
	// symptoms name what the findings affect, apart from the nodes.
	symptoms []diagnose.Symptom
}

// blockagesOf sorts the pods that have yet to leave by what holds them.
func blockagesOf(facts *diagnose.Facts, drains []*nodeDrain) []*blockage {
	var all []*blockage
	byObstacle := map[obstacle]*blockage{}
	add := func(held obstacle, r *nodeDrain, verdicts ...eviction.Verdict) {
		b := byObstacle[held]
		if b == nil {
			b = &blockage{obstacle: held}
			byObstacle[held], all = b, append(all, b)
		}
		if len(b.drains) == 0 || b.drains[len(b.drains)-1] != r {
			b.drains = append(b.drains, r)
		}
		b.verdicts = append(b.verdicts, verdicts...)
	}
	for _, r := range drains {
		var free []eviction.Verdict
		for _, pod := range r.pods {
			verdict, annotation := VerdictOn(facts, pod), r.annotationHolding(facts, pod)
			if annotation != "" {
				add(obstacle{facts.WorkloadOf(pod), annotation}, r, verdict)
			}
			switch {
			case verdict.Refusal != "":
				add(obstacle{budgetToChange(facts, verdict).Ref(), string(verdict.Refusal)}, r, verdict)
			case pod.Terminating && r.stage != drifted:
				add(obstacle{pod.Ref(), terminating}, r, verdict)
			case annotation == "":
				free = append(free, verdict)
			}
		}
		// Karpenter evicts critical pods last, so evictable pods are a problem only if no other pod on the node is blocked.
		podsUnseen := facts.Cluster.Coverage(state.Pods).Completeness == state.Unreadable
		if r.node.DeletionTimestamp != nil && len(free) == len(r.pods) && (len(free) > 0 || podsUnseen) {
			add(obstacle{state.Nodes.RefTo(r.node), notEvicted}, r, free...)
		}
	}
	return slices.DeleteFunc(all, func(b *blockage) bool { return !facts.Scope.Covers(b.subject.Namespace) })
}

func (b *blockage) explain(facts *diagnose.Facts) []diagnose.Finding {
	switch b.key {
	case wellknown.DoNotDisruptAnnotation, wellknown.SafeToEvictAnnotation:
		return b.explainAnnotation(facts)
	case terminating:
		pod := b.verdicts[0].Pod
		return b.follow(facts, podSymptom(facts, pod), text.Sprintf("%s has yet to go", pod.Ref()))
	case notEvicted:
		return b.explainNotEvicted(facts)
	}
	return b.explainRefusal(facts)
}

func podSymptom(facts *diagnose.Facts, pod *state.Pod) diagnose.Symptom {
	return diagnose.Symptom{Object: pod.Ref(), Workload: facts.WorkloadOf(pod), Related: facts.Owners(pod)}
}

// finding starts a drain-blocked finding on the pods that cannot leave.
func (b *blockage) finding(facts *diagnose.Facts, details Details, since time.Time) diagnose.Finding {
	details.DrainedBy = b.drains[0].by
	for _, r := range b.drains[:min(len(b.drains), maxNamed)] {
		details.Nodes = append(details.Nodes, r.node.Name)
	}
	b.symptoms = nil
	for i, verdict := range b.verdicts {
		b.symptoms = append(b.symptoms, podSymptom(facts, verdict.Pod))
		if i < maxNamed {
			details.Pods = append(details.Pods, verdict.Pod.Ref())
		}
	}
	finding := diagnose.Finding{Cause: Blocked, Subject: b.subject, Details: &details, Since: since, Related: details.PDBs}
	finding.Chain = []text.Text{"drain of " + b.nodes()}
	if len(details.Pods) > 0 {
		finding.Chain = append(finding.Chain, details.Pods[0].Text())
	}
	return finding
}

// nodes gives "node a", or "node a and 2 more".
func (b *blockage) nodes() text.Text {
	if more := len(b.drains) - 1; more > 0 {
		return text.Sprintf("node %s and %d more", b.drains[0].node.Name, more)
	}
	return text.Sprintf("node %s", b.drains[0].node.Name)
}

// blocks gives "has blocked the drain of node a for 2 h".
func (b *blockage) blocks(facts *diagnose.Facts, since time.Time) text.Text {
	switch {
	case b.drains[0].stage == drifted:
		return text.Sprintf("has kept drifted %s from being replaced for %s", b.nodes(), text.Duration(facts.Age(since)))
	case since.IsZero():
		return text.Sprintf("blocks the drain of %s", b.nodes())
	}
	return text.Sprintf("has blocked the drain of %s for %s", b.nodes(), text.Duration(facts.Age(since)))
}

// blockedSince is the later of the drain's start and the moment. It is zero where the start is unknown.
func (b *blockage) blockedSince(moment time.Time) time.Time {
	since := b.drains[0].since
	if !since.IsZero() && moment.After(since) {
		return moment
	}
	return since
}

func (b *blockage) explainRefusal(facts *diagnose.Facts) []diagnose.Finding {
	r := refusalOf(facts, b.verdicts)
	refusingSince := r.budget.CreationTimestamp.Time
	if b.key != string(eviction.SeveralBudgets) {
		refusingSince = cmp.Or(r.budget.Condition().LastTransitionTime.Time, refusingSince)
	}
	since := b.blockedSince(refusingSince)
	waited := facts.Age(cmp.Or(since, refusingSince))
	lasting := r.details.Reason != ReplicasUnhealthy && r.details.Reason != PodUnready
	if b.drains[0].stage == drifted && (!lasting || waited < driftTime) {
		return nil
	}
	waiting := waited < blockedTime
	if r.details.Reason == ReplicasUnhealthy && !waiting {
		roots, starting := b.followReplicas(facts, r)
		if len(roots) > 0 {
			return roots
		}
		waiting = starting && (waited < unhealthyTime || r.budget.Condition().Type == "")
	}

	finding := b.budgetFinding(facts, r, b.blocks(facts, since))
	finding.Since, finding.Evidence = since, append(finding.Evidence, b.drains[0].describeDrainer(facts))
	if waiting {
		finding = diagnose.AsWaiting(finding, text.Sprintf("The drain of %s waits for PDB %s: %s.", b.nodes(), b.subject.PathText(), r.why))
	}
	return []diagnose.Finding{finding}
}

// budgetFinding takes the words that follow the budget's name, such as "blocks the drain of node a".
func (b *blockage) budgetFinding(facts *diagnose.Facts, r *refusal, blocks text.Text) diagnose.Finding {
	finding, name := b.finding(facts, r.details, time.Time{}), "PDB "+b.subject.PathText()
	finding.Title, finding.Chain = "Disruption budget", append(finding.Chain, name)
	finding.Summary, finding.Evidence, finding.Advice = text.Sprintf("%s %s: %s.", name, blocks, r.why), r.evidence, r.advice
	return finding
}

// followReplicas returns what keeps the budget's other replicas from being healthy. Where nothing is stuck, starting says
// whether one is on its way.
func (b *blockage) followReplicas(facts *diagnose.Facts, r *refusal) (roots []diagnose.Finding, starting bool) {
	var candidates []diagnose.Symptom
	for _, pod := range r.members {
		if !pod.Ready || pod.Terminating {
			candidates = append(candidates, podSymptom(facts, pod))
			starting = starting || pod.Terminating || facts.Age(pod.Created) < diagnose.StartTime
		}
	}
	for _, kind := range []*state.Kind{state.ReplicaSets, state.StatefulSets} {
		lacking := func(w *state.Workload) bool {
			return w.LacksPods() && slices.Contains(r.workloads, cmp.Or(w.Owner, w.Ref))
		}
		for _, workload := range facts.Cluster.WorkloadsOf(kind.Name).Where(lacking) {
			top := cmp.Or(workload.Owner, workload.Ref)
			candidates = append(candidates, diagnose.Symptom{Object: top, Workload: top, Source: workload.Ref})
		}
	}
	step := text.Sprintf("PDB %s needs %s to allow an eviction, and has %d",
		b.subject.PathText(), text.Count(int(r.details.Counts.Needed)+1, "healthy pod"), r.details.Counts.Healthy)
	for _, candidate := range candidates[:min(len(candidates), diagnose.MaxPerPod)] {
		if roots := b.follow(facts, candidate, step); len(roots) > 0 {
			return roots, false
		}
		starting = starting || slices.ContainsFunc(facts.Explain(cmp.Or(candidate.Source, candidate.Object)), isWaiting)
	}
	return nil, starting
}

func isWaiting(finding diagnose.Finding) bool { return finding.State == diagnose.Waiting }

// follow returns what other detectors find stuck about the object, with the drain in front of its chain.
// The step says how the drain depends on the object.
func (b *blockage) follow(facts *diagnose.Facts, symptom diagnose.Symptom, step text.Text) []diagnose.Finding {
	roots := b.behind(step, facts.Explain(cmp.Or(symptom.Source, symptom.Object)))
	if len(roots) > 0 {
		// The root's own detector knows when it began, and the earliest time counts.
		symptom.Since, symptom.Related = facts.Now, append(symptom.Related, b.subject)
		b.symptoms = []diagnose.Symptom{symptom}
	}
	// The node's team gets these findings too, and must not read what was said of another team's pod.
	for i := range roots {
		roots[i].Evidence = slices.Clone(roots[i].Evidence)
		for line, evidence := range roots[i].Evidence {
			roots[i].Evidence[line] = evidence.In(symptom.Object.Namespace)
		}
	}
	return roots
}

// behind keeps the findings that are stuck, and says in each that the drain waits for it.
func (b *blockage) behind(step text.Text, findings []diagnose.Finding) []diagnose.Finding {
	roots := diagnose.Behind("drain of "+b.nodes(), diagnose.Behind(step, findings))
	waits := diagnose.Advice{Text: text.Sprintf("The drain of %s waits for this: %s.", b.nodes(), step)}
	for i := range roots {
		roots[i].Advice, roots[i].Impact.BlocksDrain = append(slices.Clip(roots[i].Advice), waits), true
	}
	return roots
}

// annotationFinding takes the words that follow the workload's name.
func (b *blockage) annotationFinding(facts *diagnose.Facts, blocks text.Text) diagnose.Finding {
	finding := b.finding(facts, Details{Reason: Annotated, Annotation: b.key}, time.Time{})
	finding.Title, finding.Key, finding.Chain = "Pod annotation", b.key, append(finding.Chain, text.Sprintf("annotation %s", b.key))
	finding.Summary = text.Sprintf("%s %s: %s evicts no pod with the annotation %s.", b.subject, blocks, b.drains[0].by, b.key)
	for _, verdict := range b.verdicts[:min(len(b.verdicts), diagnose.FewFindings)] {
		finding.Advice = append(finding.Advice, diagnose.Advice{
			Text:    text.Sprintf("Once %s may be interrupted, take the annotation off it:", shortName(verdict.Pod.Ref())),
			Command: facts.KubectlOn("annotate", verdict.Pod.Ref(), b.key+"-"),
		})
	}
	return finding
}

func (b *blockage) explainAnnotation(facts *diagnose.Facts) []diagnose.Finding {
	drain, pod := b.drains[0], b.verdicts[0].Pod
	since := b.blockedSince(pod.Created)
	finding := b.annotationFinding(facts, b.blocks(facts, since))
	finding.Since, finding.Evidence = since, []text.Text{drain.describeDrainer(facts)}
	forced, known := drain.forcedAt(facts)
	if known && forced.IsZero() {
		finding.Advice = append(finding.Advice, diagnose.Advice{Text: "To bound later drains, set terminationGracePeriod in the NodePool's template. " +
			"That drifts the pool's nodes, and Karpenter then replaces them even where pods have the annotation."})
	}

	var ends time.Time
	if b.key == wellknown.DoNotDisruptAnnotation {
		ends, _ = eviction.DoNotDisrupt(pod, facts.Now)
	}
	if forced.After(facts.Now) && (ends.IsZero() || forced.Before(ends)) {
		ends = forced
	}
	waits := text.Sprintf("The drain of %s waits for %s, which has the annotation %s", b.nodes(), pod.Ref(), b.key)
	switch waited := facts.Age(cmp.Or(since, pod.Created)); {
	case !ends.IsZero():
		finding = diagnose.AsWaiting(finding, text.Sprintf("%s, for at most %s more.", waits, text.Duration(ends.Sub(facts.Now))))
	case waited < blockedTime, pod.Owner.Kind == state.Jobs.Name && waited < jobTime:
		finding = diagnose.AsWaiting(finding, waits+".")
	}
	return []diagnose.Finding{finding}
}

// explainNotEvicted is for a deleted node whose pods are not known to be held by anything.
func (b *blockage) explainNotEvicted(facts *diagnose.Facts) []diagnose.Finding {
	drain := b.drains[0]
	said := facts.EventsOf(b.subject, "")
	if facts.Age(drain.since) < diagnose.StartTime || len(b.verdicts) == 0 && said.Latest("FailedDraining") == nil {
		return nil
	}
	// A budget lets pods go one at a time, and the drainer may be about to try again.
	if slices.ContainsFunc(b.verdicts, func(v eviction.Verdict) bool {
		return len(v.Budgets) > 0 && facts.Age(v.Budgets[0].Condition().LastTransitionTime.Time) < blockedTime
	}) {
		return nil
	}
	finding := b.finding(facts, Details{Reason: NotEvicted}, drain.since)
	for _, verdict := range b.verdicts {
		pod := verdict.Pod
		write := control.Write{Operation: admissionv1.Create, Resource: "pods/eviction", Namespace: pod.Namespace}
		if roots := b.behind(text.Sprintf("%s cannot be evicted", pod.Ref()), control.WebhooksBlocking(facts, write)); len(roots) > 0 {
			b.symptoms = []diagnose.Symptom{podSymptom(facts, pod)}
			b.symptoms[0].Since = drain.since
			return roots
		}
	}
	deleted := text.Sprintf("Node %s was deleted %s ago", drain.node.Name, text.Duration(facts.Age(drain.since)))
	finding.Evidence = append(said.Warnings(), diagnose.QuoteEvent(said.Latest("DisruptionBlocked")), drain.describeDrainer(facts))
	finding.Summary = text.Sprintf("%s and still runs %s. No PodDisruptionBudget or annotation holds them, and nothing has evicted them.",
		deleted, text.Count(len(b.verdicts), "pod"))
	if len(b.verdicts) == 0 || !facts.Has(state.PDBs) {
		finding.Summary = text.Sprintf("%s and is still not drained. Unstick cannot see what holds its pods.", deleted)
	}
	finding.Advice = []diagnose.Advice{{
		Text: "See whether the API server, or a webhook, would refuse the evictions. This changes nothing:",
		Command: facts.Kubectl("drain", drain.node.Name, "--ignore-daemonsets", "--delete-emptydir-data", "--force",
			"--dry-run=server", "--timeout=10s"),
	}}
	if len(drain.node.Finalizers) > 0 {
		finding.Advice = append(finding.Advice, diagnose.Advice{Text: text.Sprintf("If not, check that the controller behind the finalizer %s runs, "+
			"and read its log. Removing the finalizer would leave the machine running.", text.List(drain.node.Finalizers))})
	}
	return []diagnose.Finding{finding}
}

// describeDrainer says who drains the node, and what happens if nobody acts.
func (r *nodeDrain) describeDrainer(facts *diagnose.Facts) text.Text {
	name := r.node.Name
	switch forced, known := r.forcedAt(facts); {
	case r.stage == drifted:
		return text.Sprintf("Node %s no longer matches its NodePool or its class. Karpenter replaces it only once every pod could be evicted.", name)
	case known && forced.IsZero():
		return text.Sprintf("Karpenter drains node %s. Its NodeClaim has no terminationGracePeriod, so it waits for ever.", name)
	case known:
		return text.Sprintf("Karpenter drains node %s, and deletes what is left on it by %s.", name, forced.UTC().Format("2006-01-02 15:04 MST"))
	case r.by == UnknownDrainer && r.onlyHeldPodsLeft(facts):
		return text.Sprintf("Node %s seems to be in a drain: it is cordoned, and every pod that could be evicted has left.", name)
	}
	return text.Sprintf("Node %s is being drained by %s.", name, r.by)
}
