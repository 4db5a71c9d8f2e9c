package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/gke"
	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/action"
	"github.com/unstick-bot/unstick/remediate/internal/gitops"
	"github.com/unstick-bot/unstick/remediate/internal/placement"
)

// Label adds the one label whose absence keeps pending pods off a node.
type Label struct {
	// Allowed is policy.allow.nodeLabels.
	Allowed diagnose.LabelAllowlist
}

var (
	_ action.Configured = Label{}
	_ action.Patcher    = Label{}
)

type labelParams struct {
	action.ParamsMarker
	Node  string `json:"node"`
	Key   string `json:"key"`
	Value string `json:"value"`
}

const labelField = "label "

func (Label) Traits() action.Traits {
	return action.Traits{Name: "label-node", MayAuto: true, SettleWithin: action.KubeSettleTime, VerifyWithin: placement.ScheduleTime}
}

func (a Label) Validate() error {
	for _, key := range a.Allowed {
		if len(validation.IsQualifiedName(key)) > 0 {
			return fmt.Errorf("allow.nodeLabels: %q is not a label key", key)
		}
	}
	return nil
}

// candidate is a node as it would be with the label, and what would still keep the first pod off it.
type candidate struct {
	*corev1.Node
	obstacles fit.Obstacles
	// fits is how many such pods its free room holds.
	fits int64
}

// maxCandidates bounds the work on a large cluster. The nodes are ranked first, so the best are among these.
const maxCandidates = 3

func (a Label) Propose(facts *diagnose.Facts, finding *diagnose.Finding, _ action.Limits) action.Proposal {
	wanted, ok := finding.Details.(*scheduling.SelectorDetails)
	if !ok || wanted.Operator != corev1.NodeSelectorOpIn || !a.Allowed.Allows(wanted.Key) {
		return action.Proposal{}
	}
	pods := scheduling.PendingPods(facts, finding)
	if len(pods) == 0 || len(wanted.Values) == 0 || wanted.Values[0] == "" {
		return action.Proposal{}
	}
	key, value := wanted.Key, wanted.Values[0]
	if finding.Cause == gke.ComputeClassMissing {
		// Every pod of the finding accepts this class, whatever others it lists.
		value = finding.Subject.Name
	}
	nodes := rankForLabel(facts, pods, key, value)
	if len(nodes) == 0 {
		return action.Withhold("No node can be labelled: each has another value of %s, is being drained, or belongs to the control plane.",
			key)
	}

	best, simulated := nodes[0], simulateOn(facts, pods, nodes[0].Node)
	for _, node := range nodes[1:] {
		if simulated.Placed == len(pods) {
			break
		}
		if other := simulateOn(facts, pods, node.Node); other.Placed > simulated.Placed {
			best, simulated = node, other
		}
	}
	if simulated.Placed == 0 {
		return action.Withhold("Labelling a node would not help. The closest is %s, but %s.", best.Name, simulated.Obstacle)
	}
	if queue := scheduling.PendingPods(facts, finding.Whole()); len(queue) > len(pods) {
		if !slices.ContainsFunc(simulateOn(facts, queue, best.Node).PlacedPods, sets.New(pods...).Has) {
			return action.Proposal{Withheld: action.OthersComeFirst("label-node")}
		}
	}
	fix := simulated.fix(facts, finding, best.Node, v1alpha1.Change{Field: labelField + key, After: value})
	fix.Params = &labelParams{Node: best.Name, Key: key, Value: value}
	fix.Summary = text.Sprintf("label node %s with %s=%s", best.Name, key, valueText(finding, value, simulated.PlacedPods))
	return action.Proposal{Fix: fix}
}

// maxValueOwners bounds the namespaces that are stored with a label's value. A value that more of them select is no team's secret.
const maxValueOwners = 30

// valueText gives a label's value to the namespaces of the pods that select it. A compute class is named by the finding, for all to see.
func valueText(finding *diagnose.Finding, value string, pods []*state.Pod) text.Text {
	namespaces := sets.New[string]()
	for _, pod := range pods {
		namespaces.Insert(finding.NamespaceOf(pod))
	}
	if finding.Cause == gke.ComputeClassMissing || namespaces.Len() > maxValueOwners {
		return text.Plain(value)
	}
	return text.Plain(value).For(sets.List(namespaces), "")
}

// rankForLabel returns the best few of the nodes that could be given the label: the fewest obstacles, then room for the most pods.
// Ties go by name and not by spare room, so that the plan stays the same while other pods come and go.
func rankForLabel(facts *diagnose.Facts, pods []*state.Pod, key, value string) (best []candidate) {
	withLabel := func(node *corev1.Node) *corev1.Node {
		changed := *node
		changed.Labels = labels.Merge(node.Labels, labels.Set{key: value})
		return &changed
	}
	beats := func(next candidate) bool { return len(best) < maxCandidates || next.compare(best[maxCandidates-1]) < 0 }
	podInfo, waiting := scheduling.PodInfoOf(facts, pods[0]), int64(len(pods))
	// Topology spread is counted over the nodes that the pod selects, so only a simulation can check it.
	obstaclesOn := func(node *corev1.Node) fit.Obstacles { return podInfo.Obstacles(withLabel(node)) &^ fit.Spread }
	for _, class := range podInfo.WithoutControlPlane(podInfo.Filter()).Lacking(fit.Labelled(key)).Lacking(fit.Drained) {
		obstacles := obstaclesOn(class.First)
		for node, copies := range podInfo.Copies(class) {
			if class.Obstacles.Has(fit.NoVolume) {
				// An unbound PV's node affinity may require both the label and one particular node.
				obstacles = obstaclesOn(node)
			} else if !beats(candidate{node, obstacles, waiting}) {
				// The nodes are sorted by name, so if this one could not win with room for every pod, no later one can.
				break
			}
			if next := (candidate{node, obstacles, min(copies, waiting)}); beats(next) {
				best = append(best, next)
				slices.SortFunc(best, candidate.compare)
				best = best[:min(len(best), maxCandidates)]
			}
		}
	}
	for i := range best {
		best[i].Node = withLabel(best[i].Node)
	}
	return best
}

func (c candidate) compare(other candidate) int {
	if order := cmp.Or(c.obstacles.Count()-other.obstacles.Count(), cmp.Compare(other.fits, c.fits)); order != 0 {
		return order
	}
	return cmp.Compare(c.Name, other.Name)
}

func (a Label) Permit(plan v1alpha1.Plan) error {
	if len(plan.Changes) != 1 || !a.Allowed.Allows(labelKey(plan)) {
		return errors.New("the label is not in policy.allow.nodeLabels")
	}
	if change := plan.Changes[0]; change.Before != "" && change.After != "" {
		return errors.New("label-node never overwrites a value")
	}
	return nil
}

func labelKey(plan v1alpha1.Plan) string {
	return strings.TrimPrefix(plan.Changes[0].Field, labelField)
}

func (Label) Read(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan) (action.Live, error) {
	return action.ReadObject(ctx, plan, cluster.Kube.Node, func(node *corev1.Node, _ string) string {
		if value, set := node.Labels[labelKey(plan)]; set {
			// An empty value is still a value, and must not pass for none.
			return cmp.Or(value, `""`)
		}
		return ""
	})
}

func (Label) Write(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan, target action.Live) (string, error) {
	return "", cluster.Kube.LabelNode(ctx, plan.Target.Name, target.Version, labelKey(plan), plan.Changes[0].After)
}

func (Label) Verify(facts *diagnose.Facts, receipt *v1alpha1.Receipt) (action.Result, error) {
	return placement.Verify(facts, receipt)
}

func (Label) Patches(facts *diagnose.Facts, plan v1alpha1.Plan) []manifest.Patch {
	// An ordinary apply leaves alone a label that it never set.
	const effect = "will drop the label if it replaces the node"
	edit := gitops.TextEdit(manifest.Field("metadata.labels").Key(labelKey(plan)), plan.Changes[0])
	return []manifest.Patch{gitops.ObjectPatch(state.Nodes, facts.Cluster.Nodes.Named(plan.Target.Name), effect, edit)}
}
