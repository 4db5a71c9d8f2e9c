package sim

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// waited is how long a blocked pod is made to have waited, so that no rule takes it to be on its way.
const waited = time.Hour

// Explanation says why a pod is blocked.
type Explanation struct {
	// Findings are what diagnose would say of the pod. They are not merged, and have no id.
	Findings []diagnose.Finding
	// Doubt is set where a node may come that could not be simulated. It completes "A node may come, but …".
	Doubt text.Text
}

// Explain runs diagnose's rules on the cluster as it is now, for each of the pods, which must be blocked.
// It costs as much as indexing the cluster, so ask for all pods at once.
func (c *Cluster) Explain(pods ...*Pod) []Explanation {
	explanations := make([]Explanation, len(pods))
	c.facts.WithCluster(c.present(), func(facts *diagnose.Facts) {
		// What the autoscaler has said was about other pods, on another cluster.
		autoscaler.IgnoreReports(facts)
		byClass := map[*podClass]Explanation{}
		for i, pod := range pods {
			explanation, known := byClass[pod.class]
			if !known || pod.Node != "" {
				explanation = c.explain(facts, pod)
			}
			if explanations[i] = explanation; pod.Node == "" {
				byClass[pod.class] = explanation
			}
		}
	})
	return explanations
}

func (c *Cluster) explain(facts *diagnose.Facts, pod *Pod) (explanation Explanation) {
	record := facts.Cluster.Pods.Get(pod.Namespace, pod.Name)
	if pod.Node == "" && pod.class != nil {
		atLimit := func(facts *diagnose.Facts, u *scheduling.Unschedulable) []diagnose.Finding {
			if u.NeedsNewNode() && len(u.Blockers) > 0 {
				explanation.Doubt = c.doubtOn(u, pod)
				explanation.Findings = c.limitReached(facts, u, pod)
			}
			return nil
		}
		scheduling.NodeCheck{
			Capacity:    []diagnose.Rule[*scheduling.Unschedulable]{atLimit},
			NodesUnseen: func(*diagnose.Facts, *scheduling.PodClass) []diagnose.Finding { return nil },
		}.Explain(facts, scheduling.ClassOf(facts, record))
	}
	if explanation.Findings == nil {
		explanation.Findings = slices.Clone(facts.Explain(record.Ref()))
	}
	for i := range explanation.Findings {
		finding := &explanation.Findings[i]
		finding.Advice = slices.DeleteFunc(slices.Clone(finding.Advice), looksAtANewNode)
		finding.State, finding.Since = diagnose.Stuck, time.Time{}
	}
	return explanation
}

func (c *Cluster) doubtOn(u *scheduling.Unschedulable, pod *Pod) text.Text {
	offer := c.offerFor(pod.class)
	for _, option := range offer.Options {
		if option.Failing != "" && c.firstReached(option.Limits()) == nil && len(modelsFor(u.Info, option)) > 0 {
			return option.Failing
		}
	}
	return offer.Unknown
}

// limitReached explains the limit on the most preferred node that would take the pod, or returns nil.
func (c *Cluster) limitReached(facts *diagnose.Facts, u *scheduling.Unschedulable, pod *Pod) []diagnose.Finding {
	for _, option := range c.offerFor(pod.class).Options {
		if limit := c.firstReached(option.Limits()); limit != nil && len(modelsFor(u.Info, option)) > 0 {
			finding := limit.Reached(facts, u, c.used[limit.Key])
			if c.used[limit.Key] > 0 {
				finding.Evidence = append(finding.Evidence,
					text.Sprintf("That is after the autoscaler has added %s.", text.Count(len(c.added), "node")))
			}
			return u.ExplainedBy(finding)
		}
	}
	return nil
}

func looksAtANewNode(advice diagnose.Advice) bool {
	return strings.Contains(advice.Command.String(), scheduling.NewNodeName)
}

// present returns the objects with the pods as they are now.
func (c *Cluster) present() *state.Cluster {
	objects := *c.objects
	objects.Pods, objects.PVCs = cloneTable(objects.Pods), cloneTable(objects.PVCs)
	objects.VolumeAttachments = cloneTable(objects.VolumeAttachments)
	since := metav1.NewTime(c.facts.Now.Add(-waited))
	// A StatefulSet's new pod has the name of one that has gone.
	for _, pod := range c.touched {
		if pod.Gone {
			delete(objects.Pods, state.Key{Namespace: pod.Namespace, Name: pod.Name})
		}
	}
	for _, pod := range c.touched {
		record := *pod.Pod
		switch {
		case pod.Gone || pod.Pod == pod.original:
			continue
		case pod.IsBlocked():
			record.Created, record.Suspect = since.Time, blockedPod(pod, since)
			c.showVolumes(&objects, pod, since)
		case pod.Terminating:
			record.Terminating = false
		}
		objects.Pods[state.Key{Namespace: pod.Namespace, Name: pod.Name}] = &record
	}
	return &objects
}

func blockedPod(pod *Pod, since metav1.Time) *corev1.Pod {
	object := &corev1.Pod{ObjectMeta: pod.class.spec.ObjectMeta, Spec: pod.class.spec.Spec}
	object.Name, object.CreationTimestamp, object.Spec.NodeName = pod.Name, since, pod.Node
	scheduled := corev1.PodCondition{Type: corev1.PodScheduled, Status: corev1.ConditionTrue, LastTransitionTime: since}
	if pod.Node == "" {
		scheduled.Status, scheduled.Reason = corev1.ConditionFalse, corev1.PodReasonUnschedulable
	}
	object.Status = corev1.PodStatus{Phase: corev1.PodPending, Conditions: []corev1.PodCondition{scheduled}}
	return object
}

// showVolumes lets the pod's unbound PVCs have waited as long as the pod, and attaches its volumes where their holder is.
func (c *Cluster) showVolumes(objects *state.Cluster, pod *Pod, since metav1.Time) {
	holder := c.holderOfVolume(pod.Pod)
	for _, name := range pod.PVCs {
		if claim := objects.PVCs.Get(pod.Namespace, name); claim != nil && claim.Status.Phase != corev1.ClaimBound {
			older := *claim
			older.CreationTimestamp = since
			objects.PVCs[state.KeyOf(claim)] = &older
		}
		if pv := c.attachedVolume(pod.Pod, name); pv != nil && holder != nil && slices.Contains(holder.PVCs, name) {
			attachment := &storagev1.VolumeAttachment{ObjectMeta: metav1.ObjectMeta{Name: pv.Name}}
			attachment.Spec.NodeName, attachment.Spec.Source.PersistentVolumeName, attachment.Status.Attached = holder.Node, &pv.Name, true
			objects.VolumeAttachments[state.KeyOf(attachment)] = attachment
		}
	}
}
