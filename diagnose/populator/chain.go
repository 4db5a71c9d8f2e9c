package populator

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/wellknown"
)

// transfer is a PVC that GKE Volume Populator is filling, and the temporary objects that do the work.
type transfer struct {
	claim *corev1.PersistentVolumeClaim
	ref   state.Ref
	// source and prime are nil where they are missing or cannot be seen.
	source *state.DataSource
	prime  *corev1.PersistentVolumeClaim
	copies []*zoneCopy
	events diagnose.Events

	explainPVC diagnose.Rule[*corev1.PersistentVolumeClaim]
}

// zoneCopy is the copy of the data into one zone. Any part of it may be unknown.
type zoneCopy struct {
	zone  string
	claim *corev1.PersistentVolumeClaim
	job   state.Ref
	// pods are sorted newest first.
	pods   []*state.Pod
	events diagnose.Events
}

func (t *transfer) String() string { return t.Text().String() }

// Text gives "the transfer into ml/weights".
func (t *transfer) Text() text.Text { return text.Sprintf("the transfer into %s", t.ref.PathText()) }

// name also gives the copy's zone, where there are several.
func (t *transfer) name(c *zoneCopy) text.Text {
	if c == nil || c.zone == "" || len(t.copies) < 2 {
		return t.Text()
	}
	return text.Sprintf("%s in %s", t, c.zone)
}

// targetOfPrimePVC returns the unbound PVC that is being filled through the named temporary PVC, or nil.
func targetOfPrimePVC(facts *diagnose.Facts, namespace, name string) *corev1.PersistentVolumeClaim {
	rest, temporary := strings.CutPrefix(name, wellknown.PrimePVCPrefix)
	if !temporary {
		return nil
	}
	for _, claim := range pvcsBeingFilled(facts) {
		if strings.HasPrefix(rest, string(claim.UID)) && (namespace == claim.Namespace || namespace == wellknown.PopulatorNamespace) {
			return claim
		}
	}
	return nil
}

func pvcsBeingFilled(facts *diagnose.Facts) []*corev1.PersistentVolumeClaim {
	type key struct{}
	return diagnose.Memo(facts, key{}, func() []*corev1.PersistentVolumeClaim {
		seen := facts.Cluster.PVCs.Where(func(claim *corev1.PersistentVolumeClaim) bool {
			return claim.Status.Phase != corev1.ClaimBound && claim.UID != "" && state.DataSourceName(claim) != ""
		})
		return append(seen, placeholderPVCs(facts)...)
	})
}

// placeholderPVCs builds placeholders for PVCs that cannot be read, as in a cluster-info dump.
// The populator's events give the name that goes with the UID in a transfer pod's temporary PVC.
func placeholderPVCs(facts *diagnose.Facts) []*corev1.PersistentVolumeClaim {
	if facts.Cluster.Coverage(state.PVCs).Completeness != state.Unreadable {
		return nil
	}
	pods := facts.TransferPods()
	if len(pods) == 0 || !facts.Has(state.Events) {
		return nil
	}
	var placeholders []*corev1.PersistentVolumeClaim
	for _, event := range facts.Cluster.Events.Where(func(event *state.Event) bool { return event.ObjectUID != "" && isProgressReport(event) }) {
		claim, uid := event.Object, event.ObjectUID
		i := slices.IndexFunc(pods, func(pod *state.Pod) bool {
			return strings.HasPrefix(pod.Transfer.PVC, wellknown.PrimePVCPrefix+string(uid))
		})
		known := slices.ContainsFunc(placeholders, func(placeholder *corev1.PersistentVolumeClaim) bool { return placeholder.UID == uid })
		if i >= 0 && !known && facts.EventsOf(claim, uid).Latest("PopulatorFinished") == nil {
			meta := metav1.ObjectMeta{Namespace: claim.Namespace, Name: claim.Name, UID: uid, CreationTimestamp: metav1.NewTime(pods[i].Created)}
			placeholders = append(placeholders, &corev1.PersistentVolumeClaim{ObjectMeta: meta})
		}
	}
	return placeholders
}

func isProgressReport(event *state.Event) bool {
	return event.Object.Kind == state.PVCs.Name && (event.Reason == "TransferInProgress" || event.Reason == wellknown.TransferFailedReason)
}

// transferOf follows a PVC to its temporary PVCs, Jobs and pods.
func (r Transfers) transferOf(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) *transfer {
	// A pod that has failed, or is copying, is not among the pods that may be stuck.
	facts.Has(state.Pods, state.Jobs, state.DataSources)
	t := &transfer{claim: claim, ref: state.PVCs.RefTo(claim), events: volume.EventsOf(facts, claim), explainPVC: r.ExplainPVC}
	t.source = facts.Cluster.DataSources.Get(claim.Namespace, state.DataSourceName(claim))
	t.prime = facts.Cluster.PVCs.Get(wellknown.PopulatorNamespace, wellknown.PrimePVCPrefix+string(claim.UID))
	t.copies = zoneCopiesOf(facts, claim)

	for _, event := range t.events {
		job, zone := message.TransferJob(event.Message)
		if job == "" {
			continue
		}
		i := slices.IndexFunc(t.copies, func(c *zoneCopy) bool {
			return c.job.Name == job || zone != "" && c.zone == zone ||
				slices.ContainsFunc(c.pods, func(pod *state.Pod) bool { return pod.Owner.Name == job })
		})
		if i < 0 {
			// Events outlast the Jobs that they name, so they add a copy only where the objects cannot all be seen.
			if facts.HasAll(state.PVCs) || len(t.copies) > 0 && zone == "" {
				continue
			}
			i = len(t.copies)
			t.copies = append(t.copies, &zoneCopy{job: state.Jobs.Ref(claim.Namespace, job)})
		}
		c := t.copies[i]
		c.zone, c.events = cmp.Or(c.zone, zone), append(c.events, event)
	}
	return t
}

// zoneCopiesOf finds each zone's temporary PVC, or the pods that mount it.
func zoneCopiesOf(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) []*zoneCopy {
	byClaim := map[string]*zoneCopy{}
	copyFor := func(name string) *zoneCopy {
		if byClaim[name] == nil {
			byClaim[name] = &zoneCopy{zone: message.ZoneSuffix(name)}
		}
		return byClaim[name]
	}
	prefix := wellknown.PrimePVCPrefix + string(claim.UID)
	isPrime := func(namespace, name string) bool {
		return namespace == claim.Namespace && claim.UID != "" && strings.HasPrefix(name, prefix)
	}
	for _, temporary := range diagnose.InNamespace(facts, state.PVCs, facts.Cluster.PVCs, claim.Namespace) {
		if !isPrime(temporary.Namespace, temporary.Name) {
			continue
		}
		c := copyFor(temporary.Name)
		c.claim = temporary
		if job := temporary.Annotations[wellknown.TransferJobAnnotation]; job != "" {
			c.job = state.Jobs.Ref(claim.Namespace, job)
		}
	}
	pods := slices.DeleteFunc(slices.Clone(facts.TransferPods()), func(pod *state.Pod) bool { return !isPrime(pod.Namespace, pod.Transfer.PVC) })
	slices.SortStableFunc(pods, func(a, b *state.Pod) int { return b.Created.Compare(a.Created) })
	for _, pod := range pods {
		c := copyFor(pod.Transfer.PVC)
		c.job, c.pods = cmp.Or(c.job, pod.Owner), append(c.pods, pod)
	}
	var copies []*zoneCopy
	for _, name := range slices.Sorted(maps.Keys(byClaim)) {
		copies = append(copies, byClaim[name])
	}
	return copies
}

// current returns the pod that is making the present try, or nil.
func (c *zoneCopy) current() *state.Pod {
	if i := slices.IndexFunc(c.pods, func(pod *state.Pod) bool { return !pod.Finished() && !pod.Terminating }); i >= 0 {
		return c.pods[i]
	}
	return nil
}

func (c *zoneCopy) isDone(facts *diagnose.Facts) bool {
	if job := facts.Cluster.Workload(c.job); job != nil && job.Outcome == state.JobComplete {
		return true
	}
	if len(c.pods) > 0 {
		return c.pods[0].Phase == corev1.PodSucceeded
	}
	return len(c.events) > 0 && c.events[0].Reason == "TransferJobCompleted"
}

// objects returns the temporary objects, which people did not make and cannot usefully change.
func (t *transfer) objects() []state.Ref {
	var refs []state.Ref
	if t.prime != nil {
		refs = append(refs, state.PVCs.RefTo(t.prime))
	}
	for _, c := range t.copies {
		if c.claim != nil {
			refs = append(refs, state.PVCs.RefTo(c.claim))
		}
		for _, pod := range c.pods {
			refs = append(refs, pod.Ref())
		}
		if c.job != (state.Ref{}) {
			refs = append(refs, c.job)
		}
	}
	return refs
}

// chain lists the steps from the PVC to the copy's pod. Without a copy it ends at the temporary PVC.
func (t *transfer) chain(c *zoneCopy) []text.Text {
	const shown = 20
	chain := []text.Text{text.Capitalize(t.ref.Text())}
	if t.prime != nil {
		chain = append(chain, text.Sprintf("temporary PVC %s %s", text.Shorten(t.prime.Name, shown), t.prime.Status.Phase))
	}
	if c == nil {
		return chain
	}
	if c.job.Name != "" {
		job := "Job " + text.Shorten(c.job.Name, shown)
		if c.zone != "" {
			job += " in " + c.zone
		}
		chain = append(chain, text.Plain(job))
	}
	if len(c.pods) > 0 {
		chain = append(chain, text.Sprintf("pod %s", cmp.Or(c.current(), c.pods[0]).Phase))
	}
	return chain
}

// attribute rewrites findings about a copy or the temporary PVC so that they are about the transfer.
// It removes generated names from the subject, and so from the id, and from the summary.
func (t *transfer) attribute(findings []diagnose.Finding, c *zoneCopy) []diagnose.Finding {
	temporary := t.objects()
	rename := func(line text.Text, name string) text.Text {
		for _, ref := range temporary {
			line = line.ReplaceAll(ref.String(), name).ReplaceAll(text.Capitalize(ref.String()), text.Capitalize(name))
		}
		return line
	}

	attributed := slices.Clone(findings)
	for i := range attributed {
		finding := &attributed[i]
		if slices.Contains(temporary, finding.Subject) {
			finding.Subject = t.ref
		}
		name := t.name(c)
		if c != nil && isAboutZone(finding, c.zone) {
			name = t.Text()
		}
		finding.Summary, finding.Chain = rename(finding.Summary, name.String()), t.chain(c)
		finding.Evidence = slices.Clone(finding.Evidence)
		for i, line := range finding.Evidence {
			finding.Evidence[i] = rename(line, t.name(c).String())
		}
		if finding.State != diagnose.Waiting {
			finding.Chain = append(finding.Chain, text.Plain(string(finding.Cause)))
		}
		finding.Transfers, finding.Related = []state.Ref{t.ref}, slices.Concat(finding.Related, temporary, []state.Ref{t.ref})
		if c != nil && c.current() != nil {
			finding.TransferPods = []state.Ref{c.current().Ref()}
		}
	}
	return attributed
}

// isAboutZone reports whether the cause lies in the zone. The summary then names the zone, and need not do so twice.
func isAboutZone(finding *diagnose.Finding, zone string) bool {
	switch details := finding.Details.(type) {
	case *autoscaler.ScaleUpDetails:
		zonal := finding.Cause == cloudlimit.Stockout || finding.Cause == cloudlimit.Quota
		return zonal && slices.Contains(details.Zones, zone)
	case *scheduling.ZoneDetails:
		return slices.ContainsFunc(details.Volumes, func(place volume.Place) bool { return slices.Contains(place.Zones, zone) })
	}
	return false
}
