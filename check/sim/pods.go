package sim

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/component-helpers/storage/ephemeral"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/diagnose/supply"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Pod is a pod in one play. Its record, with Node, Ready and Terminating, is replaced at each change.
type Pod struct {
	*state.Pod
	// Gone is set once it has been removed, by the caller or by preemption.
	Gone bool

	// original is its record in the facts, or nil. class is nil for a pod that had a node there.
	original *state.Pod
	class    *podClass
	priority int32
}

// podClass is what replicas share.
type podClass struct {
	spec      *corev1.Pod
	footprint *state.Footprint
	preferred *nodeaffinity.PreferredSchedulingTerms
	// ignored is set for a pod that the autoscalers have left waiting, and will not help now either.
	ignored bool
	offer   *supply.Offer
}

func (s *start) classOf(spec *corev1.Pod) *podClass {
	return s.classes.Get(spec, func(*corev1.Pod) *podClass {
		class := &podClass{spec: forScheduling(spec)}
		class.footprint = state.FootprintOf(class.spec)
		if affinity := class.spec.Spec.Affinity; affinity != nil && affinity.NodeAffinity != nil {
			// As in the scheduler, terms that do not parse count for nothing.
			class.preferred, _ = nodeaffinity.NewPreferredSchedulingTerms(affinity.NodeAffinity.PreferredDuringSchedulingIgnoredDuringExecution)
		}
		return class
	})
}

// forScheduling leaves out what is not simulated, and turns a nodeName into the rules by which a kubelet admits the pod.
func forScheduling(like *corev1.Pod) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: like.ObjectMeta, Spec: like.Spec}
	spec := &pod.Spec
	spec.SchedulingGates, spec.ResourceClaims, spec.SchedulerName = nil, nil, ""
	if spec.NodeName != "" {
		spec.Affinity, spec.TopologySpreadConstraints, spec.PreemptionPolicy = onNode(spec.NodeName), nil, new(corev1.PreemptNever)
		anyCordonOrTaint := corev1.Toleration{Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoSchedule}
		spec.NodeName, spec.Tolerations = "", append(slices.Clip(spec.Tolerations), anyCordonOrTaint)
	}
	return pod
}

func onNode(name string) *corev1.Affinity {
	byName := corev1.NodeSelectorRequirement{Key: metav1.ObjectNameField, Operator: corev1.NodeSelectorOpIn, Values: []string{name}}
	return &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{
		NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchFields: []corev1.NodeSelectorRequirement{byName}}},
	}}}
}

// Pod returns the pod that has this record, in the facts or in the model.
func (c *Cluster) Pod(record *state.Pod) *Pod {
	if pod := c.pods[record]; pod != nil {
		return pod
	}
	pod := &Pod{Pod: record, original: record, priority: c.priorityOf(record)}
	if record.Node == "" && record.Suspect != nil {
		pod.class = c.classOf(scheduling.ClassOf(c.facts, record).Pod.Suspect)
		pod.class.ignored = c.facts.Age(record.Created) > diagnose.NodeStartTime
	}
	c.pods[record], c.touched = pod, append(c.touched, pod)
	return pod
}

// Create adds a pod that waits for a node. like has its namespace, labels, owner and spec, as admission leaves them.
// It is not changed. Pass the same one for replicas and in every play, so that it is prepared only once.
func (c *Cluster) Create(like *corev1.Pod, name string) *Pod {
	if slices.ContainsFunc(like.Spec.Volumes, isEphemeral) {
		like = c.withEphemeralPVCs(like, name)
	}
	return c.create(c.classOf(like), name)
}

// CreateOn is Create for a DaemonSet's pod, which is tied to one node.
func (c *Cluster) CreateOn(like *corev1.Pod, name, node string) *Pod {
	if slices.ContainsFunc(like.Spec.Volumes, isEphemeral) {
		like = c.withEphemeralPVCs(like, name)
	}
	class := *c.classOf(like)
	spec, affinity := *class.spec, ptr.Deref(class.spec.Spec.Affinity, corev1.Affinity{})
	affinity.NodeAffinity = onNode(node).NodeAffinity
	class.spec, spec.Spec.Affinity = &spec, &affinity
	return c.create(&class, name)
}

func isEphemeral(volume corev1.Volume) bool { return volume.Ephemeral != nil }

func (c *Cluster) create(class *podClass, name string) *Pod {
	pod := &Pod{
		Pod:   &state.Pod{Footprint: class.footprint, Name: name, Phase: corev1.PodPending, Created: c.facts.Now},
		class: class, priority: schedulinghelper.PodPriority(class.spec),
	}
	c.lowest = min(c.lowest, pod.priority)
	c.touched, c.waiting = append(c.touched, pod), append(c.waiting, pod)
	for _, claim := range pod.PVCs {
		c.bindAtOnce(c.objects.PVCs.Get(pod.Namespace, claim))
	}
	return pod
}

func (c *Cluster) withEphemeralPVCs(like *corev1.Pod, name string) *corev1.Pod {
	own := *like
	own.Name = name
	for i, volume := range own.Spec.Volumes {
		if volume.Ephemeral != nil && volume.Ephemeral.VolumeClaimTemplate != nil {
			c.createPVC(&corev1.PersistentVolumeClaim{
				ObjectMeta: metav1.ObjectMeta{
					Namespace: own.Namespace, Name: ephemeral.VolumeClaimName(&own, &own.Spec.Volumes[i]),
					OwnerReferences: []metav1.OwnerReference{{Kind: state.Pods.Name, Name: name, Controller: new(true)}},
				},
				Spec: volume.Ephemeral.VolumeClaimTemplate.Spec,
			})
		}
	}
	return &own
}

// update replaces the pod's record with an edited copy.
func (c *Cluster) update(pod *Pod, edit func(*state.Pod)) {
	next := *pod.Pod
	edit(&next)
	c.model.Remove(pod.Pod)
	if pod.Pod, c.pods[&next] = &next, pod; next.Node != "" {
		c.model.Add(&next)
	}
	c.changes++
	c.changedIn[pod.Namespace] = true
}

// Delete has the pod begin to terminate. It takes room until Reap, but counts in no topology spread.
func (c *Cluster) Delete(pod *Pod) {
	switch {
	case pod.Gone || pod.Terminating:
	case pod.Node == "":
		c.Remove(pod)
	default:
		c.update(pod, func(record *state.Pod) { record.Terminating, record.Ready = true, false })
		c.terminating = append(c.terminating, pod)
	}
}

// Reap removes the pods that are terminating, and reports whether there were any.
func (c *Cluster) Reap() bool {
	terminating := c.terminating
	c.terminating = nil
	for _, pod := range terminating {
		c.Remove(pod)
	}
	return len(terminating) > 0
}

// Remove takes the pod away at once.
func (c *Cluster) Remove(pod *Pod) {
	if pod.Gone {
		return
	}
	if pod.Gone = true; pod.Node != "" {
		c.model.Remove(pod.Pod)
		c.freed = append(c.freed, pod.Node)
		c.changes++
		c.changedIn[pod.Namespace] = true
	}
}

// IsBlocked reports whether the pod waits for a node, or on its node for a volume.
func (p *Pod) IsBlocked() bool {
	return !p.Gone && !p.Terminating && (p.Node == "" || p.class != nil && !p.Ready)
}

// IsNew reports whether the play created the pod.
func (p *Pod) IsNew() bool { return p.original == nil }

// Destination returns the pod's node, or the one that it is tied to and waits for, or "".
func (p *Pod) Destination() string {
	if p.Node == "" && p.class != nil {
		return pinnedNode(p.class.spec)
	}
	return p.Node
}
