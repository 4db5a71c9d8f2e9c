package populator

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/gcs"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/nodehealth"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/diagnose/typo"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/wellknown"
)

// copyUnderWay is how long a transfer's container must run to be past its path and its permissions, which fail in seconds.
const copyUnderWay = time.Minute

// Details are the details of a transfer that waits, has stalled, or has a bad path or a full disk.
type Details struct {
	diagnose.BaseDetails
	Claim      string `json:"claim"`
	Size       string `json:"size,omitempty"`
	DataSource string `json:"dataSource,omitempty"`
	URI        string `json:"uri,omitempty"`
	Zone       string `json:"zone,omitempty"`
	// Copying is set once the pod has run for long enough to be moving data.
	Copying     bool   `json:"copying,omitempty"`
	DidYouMean  string `json:"didYouMean,omitempty"`
	SourceBytes int64  `json:"sourceBytes,omitempty" unit:"bytes"`
	NeededSize  string `json:"neededSize,omitempty"`
	// Unconfirmed says why the failure is known only from a message.
	Unconfirmed []diagnose.Gap `json:"-"`
}

func (t *transfer) details(c *zoneCopy) *Details {
	details := &Details{Claim: t.ref.Name, Size: volume.SizeOf(t.claim), DataSource: state.DataSourceName(t.claim)}
	if t.source != nil {
		details.URI = t.source.Spec.CloudStorage.URI
	}
	if c != nil {
		details.Zone = c.zone
	}
	return details
}

// Transfers has the rules for PVCs that are being filled.
type Transfers struct {
	// ExplainPVC says why a temporary PVC is not bound. That PVC may be known only from its events.
	ExplainPVC diagnose.Rule[*corev1.PersistentVolumeClaim]
}

// Blocked follows a PVC that GKE Volume Populator fills to whatever holds it up.
func (r Transfers) Blocked(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) []diagnose.Finding {
	if state.DataSourceName(claim) == "" {
		return nil
	}
	t := r.transferOf(facts, claim)
	if t.prime == nil && len(t.copies) == 0 && volume.ProvisioningFailure(facts, claim) != nil {
		return nil
	}
	return t.findings(facts)
}

// ByEvents explains a transfer whose PVC is known only by name.
func (r Transfers) ByEvents(facts *diagnose.Facts, placeholder *corev1.PersistentVolumeClaim) []diagnose.Finding {
	reports := volume.EventsOf(facts, placeholder).Where(isProgressReport)
	if len(reports) == 0 {
		return nil
	}
	identified := placeholder.DeepCopy()
	identified.UID = reports[0].ObjectUID
	return r.transferOf(facts, identified).findings(facts)
}

func (t *transfer) findings(facts *diagnose.Facts) []diagnose.Finding {
	var stuck, waiting []diagnose.Finding
	var done []string
	for _, c := range t.copies {
		if c.isDone(facts) {
			done = append(done, cmp.Or(c.zone, c.job.Name))
			continue
		}
		for _, finding := range t.attribute(t.explainCopy(facts, c), c) {
			if finding.State == diagnose.Waiting {
				waiting = append(waiting, finding)
			} else {
				stuck = append(stuck, finding)
			}
		}
	}
	if len(done) > 0 {
		progress := text.Sprintf("The copy has finished in %s. The PVC binds only once all %d zones have theirs.", text.List(done), len(t.copies))
		for i := range stuck {
			stuck[i].Evidence = slices.Concat([]text.Text{progress}, stuck[i].Evidence)
		}
	}
	switch {
	case len(stuck) > 0:
		return stuck
	case len(waiting) > 0:
		return waiting[:1]
	case len(done) > 0:
		return t.attribute(t.explainNotBound(facts), nil)
	}
	return t.attribute(t.explainNotStarted(facts), nil)
}

func (t *transfer) explainCopy(facts *diagnose.Facts, c *zoneCopy) []diagnose.Finding {
	if failed := t.explainFailure(facts, c); failed != nil {
		return failed
	}
	if pod := c.current(); pod != nil {
		return t.podFindings(facts, c, pod)
	}
	if c.claim != nil && c.claim.Status.Phase != corev1.ClaimBound {
		return t.explainPVC(facts, c.claim)
	}
	if refused := facts.Explain(c.job); refused != nil {
		return withoutJobEdits(facts, refused, c.job)
	}
	return t.podUnseen(facts, c)
}

func (t *transfer) podFindings(facts *diagnose.Facts, c *zoneCopy, pod *state.Pod) []diagnose.Finding {
	if pod.Suspect != nil && pod.Phase != corev1.PodRunning {
		findings := withoutJobEdits(facts, facts.Explain(pod.Ref()), c.job)
		for i := range findings {
			if findings[i].Cause == scheduling.InsufficientResources && findings[i].State != diagnose.Waiting {
				smaller := text.Text("Or create the PVC again with the annotation volume-populator.datalayer.gke.io/cpu-request set to fewer CPUs, which copies more slowly.")
				findings[i].Advice = append(findings[i].Advice, diagnose.Advice{Text: smaller})
			}
		}
		return findings
	}
	if facts.Has(state.Nodes) {
		if node := facts.Cluster.Nodes.Named(pod.Node); node != nil && !state.IsReady(node) {
			return []diagnose.Finding{nodehealth.ExplainUnready(facts, node)}
		}
	}
	ran := facts.Age(cmp.Or(pod.Transfer.RunningSince, pod.Created))
	if ran > volume.PopulateTime {
		return t.stalled(facts, c, "its pod has run for "+text.Duration(ran)+" without finishing", diagnose.Advice{
			Text: "See whether it still makes progress:", Command: facts.KubectlOn("logs", pod.Ref(), "--tail=20"),
		})
	}
	details := t.details(c)
	details.Copying = ran >= copyUnderWay
	return t.waits(c, details, "has been copying for "+text.Duration(ran))
}

// withoutJobEdits drops advice to change a Job that GKE owns.
func withoutJobEdits(facts *diagnose.Facts, findings []diagnose.Finding, job state.Ref) []diagnose.Finding {
	edit := facts.EditAdvice(job, "").Command
	findings = slices.Clone(findings)
	for i := range findings {
		findings[i].Advice = slices.DeleteFunc(slices.Clone(findings[i].Advice), func(advice diagnose.Advice) bool { return advice.Command == edit })
	}
	return findings
}

// podUnseen covers a copy with no pod, or whose pod was not saved.
func (t *transfer) podUnseen(facts *diagnose.Facts, c *zoneCopy) []diagnose.Finding {
	job, progress := facts.Cluster.Workload(c.job), c.events.WithReason("TransferInProgress")
	reportedCopying := len(progress) > 0 && message.SaysCopying(progress[0].Message) && facts.Age(progress[0].Last) < diagnose.RetryTime
	if !facts.HasAll(state.Pods) && (reportedCopying || job != nil && job.Ready > 0) {
		return t.waits(c, t.details(c), "is reported to be copying")
	}
	since := cmp.Or(progress.FirstSeen(), t.claim.CreationTimestamp.Time)
	if c.claim != nil {
		since = c.claim.CreationTimestamp.Time
	}
	if job != nil {
		since = job.Created
	}
	if facts.Age(since) < diagnose.NodeStartTime {
		return t.waits(c, t.details(c), "waits for its pod")
	}
	why := "it has had no running pod for " + text.Duration(facts.Age(since))
	if !facts.HasAll(state.Pods) {
		why = "no pod of it has been seen or reported running in " + text.Duration(facts.Age(since))
	}
	if c.job.Name == "" {
		return t.stalled(facts, c, why)
	}
	return t.stalled(facts, c, why, diagnose.Advice{Text: "See its Job:", Command: facts.KubectlOn("describe", c.job)})
}

// explainNotStarted covers a transfer that has no Job yet.
func (t *transfer) explainNotStarted(facts *diagnose.Facts) []diagnose.Finding {
	if t.prime != nil && t.prime.Status.Phase != corev1.ClaimBound {
		return t.explainPVC(facts, t.prime)
	}
	if missing := t.sourceMissing(facts); missing != nil {
		return missing
	}
	if t.prime == nil && t.claim.UID != "" {
		// The temporary PVC is in another namespace, so people often save its events and not the PVC itself.
		placeholder := t.claim.DeepCopy()
		placeholder.Namespace, placeholder.Name, placeholder.UID = wellknown.PopulatorNamespace, wellknown.PrimePVCPrefix+string(t.claim.UID), ""
		if !facts.HasAll(state.PVCs) && volume.ProvisioningFailure(facts, placeholder) != nil {
			placeholder.Spec.DataSource, placeholder.Spec.DataSourceRef, t.prime = nil, nil, placeholder
			return t.explainPVC(facts, placeholder)
		}
	}
	waited := volume.ProvisioningTime(facts, t.claim)
	if waited < diagnose.NodeStartTime {
		return t.waits(nil, t.details(nil), "is being set up")
	}
	if off := gcs.ExplainIdentityOff(facts, &gcs.Reader{Who: t.Text()}); off != nil {
		return off
	}
	if !facts.HasAll(state.PVCs) && (!facts.Has(state.Events) || t.events.Latest("PopulateOperationStartSuccess") != nil) {
		facts.AddGap("temporary-pvcs/"+t.ref.Namespace+"/"+t.ref.Name,
			text.Sprintf("the temporary PVCs of %s", t.ref), "they were not saved; save the PVCs, Jobs, pods and events of every namespace")
		if waited < volume.PopulateTime {
			return t.waits(nil, t.details(nil), "may be under way; its temporary PVCs cannot be seen")
		}
	}
	return t.stalled(facts, nil, "GKE Volume Populator has started no copy in "+text.Duration(waited),
		diagnose.Advice{Text: "It needs GKE 1.33.2-gke.4780000 or later, the Persistent Disk CSI driver and Workload Identity."})
}

func (t *transfer) sourceMissing(facts *diagnose.Facts) []diagnose.Finding {
	hint, notFound := diagnose.NoHint, t.events.Latest("PopulatorDataSourceNotFound")
	if t.prime != nil || t.events.Latest("PopulateOperationStartSuccess") != nil {
		hint = diagnose.HintPresent
	} else if notFound != nil {
		hint = diagnose.HintMissing
	}
	if t.source != nil || !facts.IsMissing(state.DataSources, hint) {
		return nil
	}
	source, details := state.DataSources.Ref(t.ref.Namespace, state.DataSourceName(t.claim)), t.details(nil)
	details.DidYouMean = typo.Nearest(source.Name, facts.Cluster.DataSources.NamesIn(source.Namespace))
	return []diagnose.Finding{{
		Cause: Stalled, Subject: source, Details: details, Evidence: []text.Text{diagnose.QuoteEvent(notFound)},
		Summary: text.Sprintf("%s does not exist, so %s cannot start.%s", source, t, typo.Hint(details.DidYouMean)),
		Advice: []diagnose.Advice{{
			Text:    "Create it in the PVC's namespace, or create the PVC again with another dataSourceRef. See the ones that exist:",
			Command: facts.Kubectl("get", state.DataSources.Resource, "-A"),
		}},
	}}
}

// explainNotBound covers a PVC whose every copy has finished.
func (t *transfer) explainNotBound(facts *diagnose.Facts) []diagnose.Finding {
	var finished time.Time
	if completed := t.events.WithReason("TransferJobCompleted"); len(completed) > 0 {
		finished = slices.MaxFunc(completed, func(a, b *state.Event) int { return a.First.Compare(b.First) }).First
	}
	for _, c := range t.copies {
		for _, pod := range c.pods {
			if pod.Transfer.Ended.After(finished) {
				finished = pod.Transfer.Ended
			}
		}
	}
	if finished.IsZero() && facts.Age(t.claim.CreationTimestamp.Time) < volume.PopulateTime || facts.Age(finished) < diagnose.NodeStartTime {
		details := t.details(nil)
		details.Copying = true
		return t.waits(nil, details, "has copied its data and waits for the PVC to be bound")
	}
	return t.stalled(facts, nil, "the copy has finished and the PVC has not been bound")
}

func (t *transfer) waits(c *zoneCopy, details *Details, doing string) []diagnose.Finding {
	return []diagnose.Finding{
		diagnose.AsWaiting(diagnose.Finding{Cause: diagnose.Unknown, Subject: t.ref, Details: details}, text.Sprintf("%s %s.", t.name(c), doing)),
	}
}

func (t *transfer) stalled(facts *diagnose.Facts, c *zoneCopy, why string, advice ...diagnose.Advice) []diagnose.Finding {
	evidence := t.events.Where(func(event *state.Event) bool {
		return strings.HasPrefix(event.Reason, "Populat") || strings.HasPrefix(event.Reason, "Transfer")
	})
	finding := diagnose.Finding{
		Cause: Stalled, Subject: t.ref, Details: t.details(c), Evidence: evidence.Warnings(),
		Summary: text.Sprintf("%s has stalled: %s.", t.name(c), why),
		Advice:  append(advice, t.startOver(facts, "To start over")),
	}
	if len(evidence) > 0 {
		finding.Evidence = append(finding.Evidence, diagnose.QuoteEvent(evidence[0]))
	}
	return []diagnose.Finding{finding}
}

// startOver says how to make the transfer again by hand.
func (t *transfer) startOver(facts *diagnose.Facts, lead string) diagnose.Advice {
	return diagnose.Advice{
		Text:    text.Sprintf("%s, save the PVC, delete it and create it again. Never delete its data source first: the PVC's deletion would hang.", lead),
		Command: facts.KubectlOn("get", t.ref, "-o", "yaml"),
	}
}
