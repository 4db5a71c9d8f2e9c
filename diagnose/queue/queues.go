package queue

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/typo"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/custom"
)

// queueUnusable follows the job to its LocalQueue and ClusterQueue, and finds one that is missing or admits nothing.
func queueUnusable(facts *diagnose.Facts, r *request) []diagnose.Finding {
	facts.Has(state.LocalQueues, state.ClusterQueues)
	local := facts.Cluster.LocalQueues.Get(r.job.Namespace, r.queueName)
	switch {
	case r.workload == nil && !isInstalled(facts):
		return nil
	case r.queueName == "":
		return stuckAfter(facts, r.since, diagnose.ScheduleTime, r.namesNoQueue(facts))
	case local == nil && facts.IsMissing(state.LocalQueues, r.existenceHint("LocalQueue")):
		return stuckAfter(facts, r.since, diagnose.ScheduleTime, r.localQueueMissing(facts))
	case local == nil:
		return nil
	case isStopped(local.Spec.StopPolicy):
		return stuckAfter(facts, r.since, diagnose.StartTime, r.stopped(facts, r.localQueue(), local.Spec.StopPolicy))
	}
	queue := facts.Cluster.ClusterQueues.Named(local.Spec.ClusterQueue)
	switch {
	case queue == nil && facts.IsMissing(state.ClusterQueues, r.existenceHint("ClusterQueue")):
		return stuckAfter(facts, r.since, diagnose.ScheduleTime, r.clusterQueueMissing(facts, local))
	case queue == nil:
		return nil
	case isStopped(queue.Spec.StopPolicy):
		return stuckAfter(facts, r.since, diagnose.StartTime, r.stopped(facts, state.ClusterQueues.RefTo(queue), queue.Spec.StopPolicy))
	case meta.IsStatusConditionFalse(queue.Status.Conditions, "Active"):
		return stuckAfter(facts, r.since, diagnose.ScheduleTime, r.inactive(facts, queue))
	case r.excludesNamespace(facts, queue):
		return stuckAfter(facts, r.since, diagnose.ScheduleTime, r.notSelected(facts, queue))
	}
	return nil
}

// isInstalled reports whether any of Kueue's objects can be seen.
func isInstalled(facts *diagnose.Facts) bool {
	c := facts.Cluster
	return len(c.QueuedWorkloads)+len(c.LocalQueues)+len(c.ClusterQueues) > 0
}

// existenceHint infers from Kueue's message whether the job's queue of that kind exists. Kueue checks that first.
func (r *request) existenceHint(kind string) diagnose.ExistenceHint {
	said := r.kueueMessage()
	missing := strings.HasSuffix(said, "doesn't exist") || strings.HasSuffix(said, "is terminating or missing") || strings.HasSuffix(said, "not found")
	switch {
	case missing && strings.HasPrefix(said, kind):
		return diagnose.HintMissing
	case said != "":
		return diagnose.HintPresent
	}
	return diagnose.NoHint
}

func (r *request) namesNoQueue(facts *diagnose.Facts) diagnose.Finding {
	names := facts.Cluster.LocalQueues.NamesIn(r.job.Namespace)
	if len(names) > 0 {
		return r.finding(r.displayRef(), NoQueue, text.Sprintf("%s names no LocalQueue, so Kueue holds it for ever. Its namespace has %s.",
			r.displayRef(), text.Of(r.job.Namespace, text.List(names))), r.moveAdvice(facts, "Name a queue:", names[0]))
	}
	finding := r.finding(r.displayRef(), NoQueue, text.Sprintf("%s names no LocalQueue, so Kueue holds it for ever.", r.displayRef()),
		r.createAdvice(facts, "default"), r.moveAdvice(facts, "Then name that queue:", "default"),
		diagnose.Advice{Text: "If Kueue should not manage this namespace, leave it out of managedJobsNamespaceSelector in Kueue's configuration, and create the job again."})
	if facts.Has(state.LocalQueues) {
		finding.Summary += " Its namespace has none."
	}
	return finding
}

func (r *request) localQueueMissing(facts *diagnose.Facts) diagnose.Finding {
	names := facts.Cluster.LocalQueues.NamesIn(r.job.Namespace)
	finding := r.finding(r.localQueue(), NoQueue, text.Sprintf("%s waits in %s, which does not exist.",
		r.displayRef(), r.localQueue()), r.createAdvice(facts, r.queueName))
	if len(names) > 0 {
		finding.Evidence = append(finding.Evidence, text.Sprintf("The namespace has %s.", text.Of(r.job.Namespace, text.List(names))))
		near := typo.NearestOfMany(r.queueName, slices.Clone(names))
		finding.Summary += text.Of(r.job.Namespace, typo.Hint(near))
		finding.Advice = slices.Insert(finding.Advice, 0, r.moveAdvice(facts, "Name a queue that exists:", cmp.Or(near, names[0])))
	}
	if facts.Cluster.ClusterQueues.Named(r.queueName) != nil {
		finding.Summary += " A ClusterQueue has that name, and the label must name a LocalQueue."
	}
	return finding
}

// moveAdvice labels what Kueue reads the queue from. It lets that change while the job waits.
func (r *request) moveAdvice(facts *diagnose.Facts, words text.Text, queue string) diagnose.Advice {
	target := r.job
	if r.top.Is(state.Deployments) || r.top.Is(state.StatefulSets) {
		target = r.top
	}
	if target.Is(state.QueuedWorkloads) {
		return diagnose.Advice{Text: words, Command: kubectlOn(facts, "patch", target, "--type=merge", "-p", fmt.Sprintf(`{"spec":{"queueName":%q}}`, queue))}
	}
	if target != r.top {
		words = text.Sprintf("%s, here and in the template of %s:", words.TrimSuffix(":"), r.top)
	}
	return diagnose.Advice{Text: words, Command: facts.KubectlOn("label", target, "--overwrite", queueLabel+"="+queue)}
}

// createAdvice gives a manifest only where one ClusterQueue alone is open to the namespace. It does not choose whose quota to spend.
func (r *request) createAdvice(facts *diagnose.Facts, name string) diagnose.Advice {
	facts.Has(state.Namespaces)
	open := facts.Cluster.ClusterQueues.Where(func(queue *custom.ClusterQueue) bool { return selects(facts, queue, r.job.Namespace) })
	if len(open) != 1 {
		return diagnose.Advice{
			Text:    text.Sprintf("Create a LocalQueue %s that leads to the ClusterQueue meant for this namespace. See them:", text.Of(r.job.Namespace, name)),
			Command: facts.Kubectl("get", "clusterqueues"),
		}
	}
	manifest := fmt.Sprintf(`{"apiVersion":%q,"kind":"LocalQueue","metadata":{"name":%q},"spec":{"clusterQueue":%q}}`,
		cmp.Or(open[0].APIVersion, state.LocalQueues.GroupVersion.String()), name, open[0].Name)
	return diagnose.Advice{
		Text:    text.Sprintf("If this namespace may use the quota of ClusterQueue %s, create the LocalQueue:", open[0].Name),
		Command: (diagnose.ShellCommand("echo", manifest) + " | " + facts.Kubectl("create", "-n", r.job.Namespace, "-f", "-")).In(r.job.Namespace),
	}
}

func (r *request) clusterQueueMissing(facts *diagnose.Facts, local *custom.LocalQueue) diagnose.Finding {
	queue := state.ClusterQueues.Ref("", local.Spec.ClusterQueue)
	hint := typo.Hint(typo.NearestOfMany(queue.Name, facts.Cluster.ClusterQueues.NamesIn("")))
	return r.finding(queue, NoQueue, text.Sprintf("%s waits in %s, whose %s does not exist.%s", r.displayRef(), r.localQueue(), queue, hint), diagnose.Advice{
		Text:    "Create the ClusterQueue, or create the LocalQueue again with the right name, which cannot be edited. See the ones that exist:",
		Command: facts.Kubectl("get", "clusterqueues"),
	})
}

func (r *request) stopped(facts *diagnose.Facts, queue state.Ref, policy string) diagnose.Finding {
	return r.finding(queue, QueueStopped, text.Sprintf("%s waits in %s, which is stopped (stopPolicy %s).", r.displayRef(), queue, policy), diagnose.Advice{
		Text:    "Someone stopped it on purpose. Once their reason has passed, start it again:",
		Command: facts.KubectlOn("patch", queue, "--type=merge", "-p", `{"spec":{"stopPolicy":"None"}}`),
	})
}

func (r *request) inactive(facts *diagnose.Facts, queue *custom.ClusterQueue) diagnose.Finding {
	ref, active := state.ClusterQueues.RefTo(queue), meta.FindStatusCondition(queue.Status.Conditions, "Active")
	why, advice := text.Text("Kueue does not accept its settings"), diagnose.Advice{Text: "Correct what its Active condition names:", Command: facts.KubectlOn("describe", ref)}
	switch active.Reason {
	case "FlavorNotFound":
		why, advice = "one of its ResourceFlavors does not exist", diagnose.Advice{
			Text: "Create the flavor, or correct its name in the ClusterQueue. See the ones that exist:", Command: facts.Kubectl("get", "resourceflavors"),
		}
		if name := missingFlavor(facts, queue, active.Message); name != "" {
			why = text.Sprintf("its ResourceFlavor %s does not exist", name)
		}
	case "AdmissionCheckNotFound", "AdmissionCheckInactive", "CheckNotFoundOrInactive":
		why, advice = "one of its AdmissionChecks is missing or not active", diagnose.Advice{
			Text: "Create the check, or repair its controller or its parameters. See what each reports:", Command: facts.Kubectl("describe", "admissionchecks"),
		}
	case "TopologyNotFound":
		why, advice = "the Topology of one of its flavors does not exist", diagnose.Advice{
			Text: "Create the Topology that the flavor names. See the ones that exist:", Command: facts.Kubectl("get", "topologies.kueue.x-k8s.io"),
		}
	case "Terminating":
		why, advice.Text = "it is being deleted", "It goes once its admitted jobs have ended. Create it again then, or move the job to another queue:"
	}
	finding := r.finding(ref, QueueInactive, text.Sprintf("%s waits in %s, which admits nothing: %s.", r.displayRef(), ref, why), advice)
	finding.Evidence = []text.Text{diagnose.Quote("Kueue", active.Message)}
	return finding
}

func missingFlavor(facts *diagnose.Facts, queue *custom.ClusterQueue, said string) string {
	for _, group := range queue.Spec.ResourceGroups {
		for _, flavor := range group.Flavors {
			named := slices.Contains(strings.FieldsFunc(strings.TrimSuffix(said, "."), func(r rune) bool { return strings.ContainsRune(" ,[]", r) }), flavor.Name)
			if (facts.HasAll(state.ResourceFlavors) || named) && facts.Cluster.ResourceFlavors.Named(flavor.Name) == nil {
				return flavor.Name
			}
		}
	}
	return ""
}

// selects reports whether the queue is open to the namespace. One with no selector is open to none.
func selects(facts *diagnose.Facts, queue *custom.ClusterQueue, namespace string) bool {
	selector, err := metav1.LabelSelectorAsSelector(queue.Spec.NamespaceSelector)
	own := labels.Set{corev1.LabelMetadataName: namespace}
	if seen := facts.Cluster.Namespaces.Named(namespace); seen != nil {
		own = labels.Merge(own, seen.Labels)
	}
	return err == nil && selector.Matches(own)
}

func (r *request) excludesNamespace(facts *diagnose.Facts, queue *custom.ClusterQueue) bool {
	facts.Has(state.Namespaces)
	// Kueue weighs quota only for a namespace that the queue is open to.
	if selects(facts, queue, r.job.Namespace) || strings.HasPrefix(r.kueueMessage(), "couldn't assign flavors") {
		return false
	}
	return facts.Cluster.Namespaces.Named(r.job.Namespace) != nil || strings.Contains(r.kueueMessage(), "namespace doesn't match")
}

func (r *request) notSelected(facts *diagnose.Facts, queue *custom.ClusterQueue) diagnose.Finding {
	ref, selector := state.ClusterQueues.RefTo(queue), queue.Spec.NamespaceSelector
	if selector == nil {
		return r.finding(ref, NotSelected, text.Sprintf("%s waits in %s, which has no namespaceSelector, and so is open to no namespace.",
			r.displayRef(), ref), diagnose.Advice{
			Text:    "Give it a selector. An empty one, as here, lets every namespace use its quota:",
			Command: facts.KubectlOn("patch", ref, "--type=merge", "-p", `{"spec":{"namespaceSelector":{}}}`),
		})
	}
	finding := r.finding(ref, NotSelected, text.Sprintf("%s waits in %s, whose namespaceSelector leaves out its namespace.", r.displayRef(), ref), diagnose.Advice{
		Text: "If the namespace may use this quota, add it to the selector or give it the labels. Otherwise use another queue:", Command: facts.KubectlOn("edit", ref),
	})
	finding.Evidence = append(finding.Evidence, diagnose.Quote("Selector", metav1.FormatLabelSelector(selector)))
	return finding
}
