package queue

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/units"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/bound"
	"github.com/unstick-bot/unstick/k8s/state/custom"
)

// quotaShort repeats Kueue's arithmetic, first for an empty cohort and then for the one that there is.
func quotaShort(facts *diagnose.Facts, r *request) []diagnose.Finding {
	queue := facts.Cluster.ClusterQueues.Named(r.clusterQueueName(facts))
	if queue == nil || r.workload == nil {
		return nil
	}
	ref := state.ClusterQueues.RefTo(queue)
	if name := r.uncovered(queue); name != "" {
		finding := r.finding(ref, NoFlavor, text.Sprintf("%s asks for %s, for which %s has no quota at all, so it can never be admitted.",
			r.displayRef(), string(name), ref),
			diagnose.Advice{Text: text.Sprintf("Add %s to coveredResources, with a quota in each flavor of the group, or use another queue:",
				string(name)), Command: facts.KubectlOn("edit", ref)})
		finding.Key, finding.Details.(*Details).Resource = "uncovered/"+string(name), name
		return stuckAfter(facts, r.since, diagnose.ScheduleTime, finding)
	}
	facts.Has(state.ResourceFlavors)
	seesCohort := cohortOf(queue) == "" || facts.HasAll(state.Cohorts) && facts.HasAll(state.ClusterQueues)
	reported, _ := message.ParseQueueShortage(r.kueueMessage())

	switch short, unsuited := r.assign(facts, queue, (*quotaNode).maximum); {
	case short != nil && !seesCohort && reported.InUse:
		// Kueue knows of quota in the cohort that was not saved.
		return nil
	case short != nil:
		return stuckAfter(facts, r.since, diagnose.ScheduleTime, r.overQuota(facts, queue, short, unsuited))
	case len(unsuited) > 0:
		finding := r.finding(r.displayRef(), NoFlavor, text.Sprintf("No flavor of %s suits %s: %s.", ref, r.displayRef(), text.List(unsuited)),
			facts.EditAdvice(r.displayRef(), "Give its pods the toleration or the node selector of a flavor"),
			diagnose.Advice{Text: "See the flavors' labels and taints:", Command: facts.Kubectl("describe", "resourceflavors")})
		return stuckAfter(facts, r.since, diagnose.ScheduleTime, finding)
	}
	if short, _ := r.assign(facts, queue, (*quotaNode).available); short != nil {
		return []diagnose.Finding{r.quotaInUse(facts, queue, short)}
	}
	return nil
}

func (r *request) shortOf(facts *diagnose.Facts, queue *custom.ClusterQueue, reason Reason, short *shortage) (diagnose.Finding, *Details) {
	own := quotaNodesIn(facts, short.flavorResource)[queue.Name]
	finding := r.finding(state.ClusterQueues.RefTo(queue), reason, "")
	details := &Details{
		Reason: reason, Cohort: cohortOf(queue), Flavor: short.flavor, Resource: short.resource, Unit: units.Of(short.resource),
		Needed: short.needed, Available: max(own.available(), 0), Maximum: own.maximum(), ShortBy: short.needed - max(short.room, 0),
	}
	finding.Key, finding.Details = fmt.Sprintf("%s/%s/%s", reason, short.flavor, short.resource), details
	if own.parent != nil {
		figure := func(amount int64) string { return units.Figure(short.resource, amount) }
		line := text.Sprintf("The queue uses %s of its own %s. Cohort %s has %s to share, of which %s is taken.",
			figure(own.used), figure(own.nominal), own.root().name, figure(own.root().total), figure(own.root().used))
		if own.borrowingLimit != nil {
			line += text.Sprintf(" The queue may borrow %s.", figure(*own.borrowingLimit))
		}
		finding.Evidence = append([]text.Text{line}, finding.Evidence...)
	}
	return finding, details
}

func (r *request) overQuota(facts *diagnose.Facts, queue *custom.ClusterQueue, short *shortage, unsuited []text.Text) diagnose.Finding {
	finding, details := r.shortOf(facts, queue, OverQuota, short)
	finding.Summary = text.Sprintf("%s needs %s, more than %s can ever give: at most %s in flavor %s, short by %s.",
		r.displayRef(), units.Amount(short.resource, short.needed), finding.Subject,
		units.Figure(short.resource, details.Maximum), short.flavor, units.Figure(short.resource, details.ShortBy))
	if len(unsuited) > 0 {
		finding.Evidence = append(finding.Evidence, text.Sprintf("The other flavors do not suit it: %s.", text.List(unsuited)))
	}
	finding.Advice = slices.Concat([]diagnose.Advice{
		facts.EditAdvice(r.displayRef(), text.Sprintf("Ask for at most %s over all its pods", units.Amount(short.resource, details.Maximum))),
	}, raiseAdvice(facts, queue, short), unblockAdvice(facts, queue))
	return finding
}

// raiseAdvice patches by position, so it first tests that the flavor and the resource are still there.
func raiseAdvice(facts *diagnose.Facts, queue *custom.ClusterQueue, short *shortage) []diagnose.Advice {
	quota, at := quotaIn(queue.Spec.ResourceGroups, short.flavorResource)
	if quota == nil || short.needed >= bound.MaxAmount/2 {
		return nil
	}
	nominal := state.AmountOf(short.resource, quota.NominalQuota.Quantity)
	raised := quantityOf(short.resource, state.SumOf(nominal, min(short.needed-short.room, bound.MaxAmount)))
	flavor := fmt.Sprintf("/spec/resourceGroups/%d/flavors/%d", at[0], at[1])
	patch := fmt.Sprintf(`[{"op":"test","path":"%[1]s/name","value":%[2]q},{"op":"test","path":"%[1]s/resources/%[3]d/name","value":%[4]q},`+
		`{"op":"replace","path":"%[1]s/resources/%[3]d/nominalQuota","value":%[5]q}]`, flavor, short.flavor, at[2], short.resource, raised)
	return []diagnose.Advice{{
		Text:    text.Sprintf("Or, if the cluster has or can add the nodes, raise the quota from %s to %s:", quantityOf(short.resource, nominal), raised),
		Command: facts.KubectlOn("patch", state.ClusterQueues.RefTo(queue), "--type=json", "-p", patch),
	}}
}

func quantityOf(name corev1.ResourceName, amount int64) string {
	switch {
	case name == corev1.ResourceCPU:
		return resource.NewMilliQuantity(amount, resource.DecimalSI).String()
	case units.InBytes(name):
		return resource.NewQuantity(amount, resource.BinarySI).String()
	}
	return fmt.Sprint(amount)
}

// quotaUsage says who holds one queue's quota in a flavor and resource, and when that last changed.
type quotaUsage struct {
	// holders are the largest first. borrower is another queue that has some of this one's quota, or "".
	holders  []Holder
	borrower string
	// lastChange is when a job last got or gave back some of it.
	lastChange time.Time
	// longestRun is that of the jobs which have finished.
	longestRun time.Duration
}

// reservedAt returns when the Workload got its quota, or zero.
func reservedAt(workload *custom.QueuedWorkload) time.Time {
	for _, kind := range []string{"QuotaReserved", "Admitted"} {
		if condition := conditionOf(workload, kind); condition.Status == metav1.ConditionTrue {
			return condition.LastTransitionTime.Time
		}
	}
	return time.Time{}
}

// quotaUsageOf counts the queue's own jobs and those of the queues that borrow. If it must borrow itself, and may, it counts its whole cohort's.
func quotaUsageOf(facts *diagnose.Facts, queue *custom.ClusterQueue, short *shortage) quotaUsage {
	quotas := quotaNodesIn(facts, short.flavorResource)
	own := quotas[queue.Name]
	type key struct {
		flavorResource
		queue               string
		limited, mustBorrow bool
	}
	asked := key{short.flavorResource, queue.Name, own.borrowingLimit != nil && own.used+short.needed > own.nominal+*own.borrowingLimit, short.needed > own.nominal}
	return diagnose.Memo(facts, asked, func() (t quotaUsage) {
		for _, name := range own.root().queues {
			borrows := name != queue.Name && quotas[name].used > quotas[name].nominal
			if name != queue.Name && (asked.limited || !borrows && !asked.mustBorrow) {
				continue
			}
			if borrows && own.used < own.nominal {
				t.borrower = cmp.Or(t.borrower, name)
			}
			for _, workload := range indexOf(facts).byQueue[name] {
				t.add(facts, workload, short.flavorResource)
			}
		}
		slices.SortStableFunc(t.holders, func(a, b Holder) int { return cmp.Compare(b.Amount, a.Amount) })
		return t
	})
}

func (t *quotaUsage) add(facts *diagnose.Facts, workload *custom.QueuedWorkload, in flavorResource) {
	amount, changed := usageOf(workload, in), reservedAt(workload)
	if amount == 0 {
		return
	}
	if isFinished(workload) {
		ended := conditionOf(workload, "Finished").LastTransitionTime.Time
		if !changed.IsZero() {
			t.longestRun = max(t.longestRun, ended.Sub(changed))
		}
		changed = ended
	} else {
		t.holders = append(t.holders, Holder{requestOf(facts, workload).displayRef(), in.resource, amount})
	}
	if changed.After(t.lastChange) {
		t.lastChange = changed
	}
}

// maxHolders is how many a finding lists.
const maxHolders = 5

func (r *request) quotaInUse(facts *diagnose.Facts, queue *custom.ClusterQueue, short *shortage) diagnose.Finding {
	finding, details := r.shortOf(facts, queue, QuotaInUse, short)
	t := quotaUsageOf(facts, queue, short)
	details.Holders = t.holders[:min(len(t.holders), maxHolders)]
	figures := text.Sprintf("%s needs %s; %s has %s of %s free in flavor %s", r.displayRef(), units.Amount(short.resource, short.needed), finding.Subject,
		units.Figure(short.resource, details.Available), units.Figure(short.resource, details.Maximum), short.flavor)
	// List counts those that it does not name.
	held := make([]text.Text, len(t.holders))
	for i, holder := range details.Holders {
		held[i] = text.Sprintf("%s (%s)", holder.Job, units.Figure(short.resource, holder.Amount))
	}
	if len(held) > 0 {
		finding.Evidence = append([]text.Text{text.Sprintf("The quota is held by %s.", text.List(held))}, finding.Evidence...)
	}

	// If earlier jobs ran for hours, it is normal that no quota is released for as long.
	allowed := max(stallTime, t.longestRun)
	switch {
	case facts.Age(t.lastChange) < stallTime:
		return diagnose.AsWaiting(finding, text.Sprintf("%s. The queue last moved %s ago.", figures, text.Duration(facts.Age(t.lastChange))))
	case facts.Age(r.since) < stallTime, facts.Age(t.lastChange) < allowed:
		return diagnose.AsWaiting(finding, figures+". It waits its turn.")
	}
	finding.Summary = text.Sprintf("%s, short by %s.", figures, units.Figure(short.resource, details.ShortBy))
	if !t.lastChange.IsZero() {
		finding.Summary += text.Sprintf(" None has come free in %s.", text.Duration(facts.Age(t.lastChange)))
	}
	finding.Advice = []diagnose.Advice{{
		Text: "Wait for a job that holds the quota, or have its owner end it. See the jobs:", Command: facts.Kubectl("get", "workloads.kueue.x-k8s.io", "-A"),
	}}
	for _, holder := range details.Holders {
		if stuck := stuckHolder(facts, holder.Job); stuck != "" {
			finding.Evidence = slices.Insert(finding.Evidence, 1, stuck)
			finding.Advice[0] = diagnose.Advice{Text: "A job holds quota and does not run. Repair it, or have its owner end it:", Command: kubectlOn(facts, "describe", holder.Job)}
			break
		}
	}
	own := quotaNodesIn(facts, short.flavorResource)[queue.Name]
	if reclaims := cmp.Or(queue.Spec.Preemption.ReclaimWithinCohort, "Never") != "Never"; t.borrower != "" && !reclaims && own.used+short.needed <= own.nominal {
		finding.Evidence = append(finding.Evidence, text.Sprintf("ClusterQueue %s has borrowed this queue's quota, and this one is not set to take it back.", t.borrower))
		finding.Advice = append(finding.Advice, diagnose.Advice{
			Text:    "Or let the queue take back what it has lent. That evicts running jobs of the queues that borrow:",
			Command: facts.KubectlOn("patch", finding.Subject, "--type=merge", "-p", `{"spec":{"preemption":{"reclaimWithinCohort":"Any"}}}`),
		})
	}
	finding.Advice = slices.Concat(finding.Advice, raiseAdvice(facts, queue, short), unblockAdvice(facts, queue))
	return finding
}
