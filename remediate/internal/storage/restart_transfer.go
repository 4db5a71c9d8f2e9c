package storage

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/gcs"
	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/diagnose/populator"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/wellknown"
	"github.com/unstick-bot/unstick/remediate/internal/action"
	"github.com/unstick-bot/unstick/remediate/internal/gitops"
)

// RestartTransfer recreates a transfer's PVC, larger or from another path. Neither can be edited in place.
type RestartTransfer struct{}

var (
	_ action.Editable = RestartTransfer{}
	_ action.Patcher  = RestartTransfer{}
	_ action.Replacer = RestartTransfer{}
)

type restartParams struct {
	action.ParamsMarker
	PVC  string `json:"claim"`
	Size string `json:"size"`
	URI  string `json:"uri"`
}

const (
	sizeField = "size"
	uriField  = "uri of its GCPDataSource"
)

func (RestartTransfer) Traits() action.Traits {
	return action.Traits{Name: "restart-transfer", TargetsNamespace: true, SettleWithin: action.KubeSettleTime, VerifyWithin: 30 * time.Minute}
}

func (r RestartTransfer) Propose(facts *diagnose.Facts, finding *diagnose.Finding, _ action.Limits) action.Proposal {
	return r.ProposeWith(facts, finding, v1alpha1.Choice{})
}

func (RestartTransfer) ProposeWith(facts *diagnose.Facts, finding *diagnose.Finding, choice v1alpha1.Choice) action.Proposal {
	details, ok := finding.Details.(*populator.Details)
	restartable := finding.Cause == populator.DiskFull || finding.Cause == populator.BadPath
	if !ok || !restartable {
		return action.Proposal{}
	}
	r := restart{
		Details: details, facts: facts, cause: finding.Cause, pvc: facts.Cluster.PVCs.Get(finding.Subject.Namespace, finding.Subject.Name),
	}
	if r.pvc == nil {
		return action.Proposal{}
	}
	var proposed action.Proposal
	gaps := action.GapsOf(facts, func(recording *diagnose.Facts) {
		r.facts = recording
		if proposed.Withheld = r.whyNotRecreate(); proposed.Withheld == "" {
			proposed = r.plan(choice)
			proposed.Form = &v1alpha1.Form{
				Size: r.Size, Path: r.URI, Suggested: v1alpha1.Choice{FindingID: finding.ID, Size: r.NeededSize, Path: r.DidYouMean},
			}
		}
	})
	if proposed.Fix != nil {
		proposed.Fix.Gaps = slices.Concat(details.Unconfirmed, gaps)
	}
	return proposed
}

// restart is a failed transfer that is being planned for.
type restart struct {
	*populator.Details
	facts *diagnose.Facts
	cause diagnose.Cause
	pvc   *corev1.PersistentVolumeClaim
}

// own marks a name or a path as belonging to the PVC's namespace.
func (r restart) own(value string) text.Text { return text.Of(r.pvc.Namespace, value) }

func (r restart) source() *state.DataSource {
	return r.facts.Cluster.DataSources.Get(r.pvc.Namespace, r.DataSource)
}

// whyNotRecreate says why the PVC cannot be recreated with any values, or returns "".
func (r restart) whyNotRecreate() text.Text {
	if r.pvc.Spec.VolumeName != "" || r.pvc.DeletionTimestamp != nil {
		return "The PVC already has a volume or is being deleted, so Unstick leaves it alone."
	}
	if owner := metav1.GetControllerOf(r.pvc); owner != nil {
		return text.Sprintf("%s %s owns the PVC and would make it again as it was. Change its template.", owner.Kind, r.own(owner.Name))
	}
	r.facts.Has(state.Pods, state.PVCs, state.DataSources)
	mounts := func(pod *state.Pod) bool {
		return pod.Namespace == r.pvc.Namespace && slices.Contains(pod.PVCs, r.pvc.Name) && !pod.Finished()
	}
	for _, pod := range r.facts.Cluster.Pods.Where(mounts) {
		switch {
		case pod.Node != "":
			return text.Sprintf("The PVC cannot be deleted while %s has a node. Delete that pod first.", pod.Ref())
		case pod.Owner.Kind == state.StatefulSets.Name && strings.HasSuffix(r.pvc.Name, "-"+pod.Name):
			return text.Sprintf("%s would make the PVC again as it was. Change its volumeClaimTemplates.", pod.Owner)
		}
	}
	if r.source() == nil && r.facts.Has(state.DataSources) {
		return "Its GCPDataSource is missing, so the PVC's deletion would hang. Create that again first."
	}
	return ""
}

func (r restart) plan(choice v1alpha1.Choice) action.Proposal {
	if err := (RestartTransfer{}).CheckChoice(choice); err != nil {
		return action.Withhold("The chosen values cannot be used: %s.", err)
	}
	uri := cmp.Or(choice.Path, r.URI)
	if uri == r.URI && r.cause == populator.BadPath {
		return action.Withhold("Unstick restarts a transfer only from a path that a person chose: press Edit on the card, " +
			"or pass --path to unstick fix.")
	}
	if others := r.otherPVCs(); uri != r.URI && len(others) > 0 {
		return action.Withhold("GCPDataSource %s also serves %s, so its path stays. Give this PVC a data source of its own.",
			r.own(r.DataSource), r.own(text.List(others)))
	}
	if r.cause == populator.BadPath {
		if old := gcs.ContentsOf(r.facts, r.source(), r.URI); old != nil && old.Objects > 0 {
			return action.Withhold("The present path holds %s, so it is not what is wrong.", old)
		}
	}

	current, contents := r.pvc.Spec.Resources.Requests.Storage(), gcs.ContentsOf(r.facts, r.source(), uri)
	size := r.sizeFor(choice, contents)
	switch {
	case size.Cmp(*current) < 0:
		return action.Withhold("A PVC of %s would be smaller than the %s that it has now.", size, current)
	case size.Cmp(largestDisk) > 0:
		return action.Withhold("It would need a PVC of %s, and a disk can be at most %s.", size, &largestDisk)
	case contents != nil && contents.Obstacle(size) != "":
		return action.Withhold("Copying %s would not work: %s.", r.own(uri), contents.Obstacle(size))
	case size.Cmp(*current) == 0 && uri == r.URI:
		return action.Withhold("By the bucket's listing the source should fit. To try a larger PVC anyway, press Edit on the card, " +
			"or pass --size to unstick fix.")
	}
	return action.Proposal{Fix: r.fix(size, uri, contents)}
}

// otherPVCs names the other PVCs that use the data source.
func (r restart) otherPVCs() []string {
	var names []string
	for _, other := range r.facts.Cluster.PVCs.Where(func(other *corev1.PersistentVolumeClaim) bool {
		return other.Namespace == r.pvc.Namespace && other != r.pvc && state.DataSourceName(other) == r.DataSource
	}) {
		if !strings.HasPrefix(other.Name, wellknown.PrimePVCPrefix+string(r.pvc.UID)) {
			names = append(names, "PVC "+other.Name)
		}
	}
	return names
}

func (r restart) sizeFor(choice v1alpha1.Choice, contents *gcs.Contents) *resource.Quantity {
	current := r.pvc.Spec.Resources.Requests.Storage()
	switch {
	case choice.Size != "":
		return new(resource.MustParse(choice.Size))
	case contents == nil && r.cause == populator.DiskFull:
		doubled := current.DeepCopy()
		doubled.Add(*current)
		return &doubled
	case contents != nil && contents.NeededSize().Cmp(*current) > 0:
		return contents.NeededSize()
	}
	return current
}

func (r restart) fix(size *resource.Quantity, uri string, contents *gcs.Contents) *action.Fix {
	plan := v1alpha1.Plan{Target: state.PVCs.RefTo(r.pvc), TargetID: string(r.pvc.UID)}
	summary := text.Sprintf("delete %s and create it again", plan.Target)
	if size.Cmp(*r.pvc.Spec.Resources.Requests.Storage()) != 0 {
		plan.Changes = append(plan.Changes, v1alpha1.Change{Field: sizeField, Before: r.Size, After: size.String()})
		summary += text.Sprintf(" with %s in place of %s", size, r.Size)
	}
	if uri != r.URI {
		plan.Changes = append(plan.Changes, v1alpha1.Change{Field: uriField, Before: r.URI, After: uri})
		summary += text.Sprintf(", and GCPDataSource %s to copy from %s", r.own(r.DataSource), r.own(uri))
	}

	check := "the source was not listed, so whether it would fit is not known."
	if contents != nil {
		check = fmt.Sprintf("the source holds %s, which fits in %s.", contents, size)
	}
	if contents != nil && contents.Truncated {
		check = fmt.Sprintf("the source holds %s, too many to total, so %s may still be too small.", contents, size)
	}
	before, _ := cloud.ParseBucketPath(r.URI)
	if after, _ := cloud.ParseBucketPath(uri); after.Bucket != before.Bucket {
		check += " Whether its service account can read that bucket was not checked."
	}
	return &action.Fix{
		Params: &restartParams{PVC: r.pvc.Name, Size: size.String(), URI: uri},
		Offer: v1alpha1.Offer{
			Plan: plan, Summary: summary, Check: text.Sprintf("%s Make the same change in your manifests.", check),
			UndoNote: "Cannot be undone: what has been copied so far is thrown away.",
		},
	}
}

func (RestartTransfer) Permit(plan v1alpha1.Plan) error {
	for _, change := range plan.Changes {
		if known := change.Field == sizeField || change.Field == uriField; !known || change.After == "" {
			return errors.New("restart-transfer sets only a size and a path")
		}
	}
	return nil
}

func (RestartTransfer) Verify(facts *diagnose.Facts, receipt *v1alpha1.Receipt) (action.Result, error) {
	return requireCoverage(facts, verifyCopying(facts, diagnose.Diagnose(facts), receipt.Offer.Plan.Target))
}

// Patches covers the PVC and its data source, which different tools may apply.
func (RestartTransfer) Patches(facts *diagnose.Facts, plan v1alpha1.Plan) (patches []manifest.Patch) {
	pvc := facts.Cluster.PVCs.Get(plan.Target.Namespace, plan.Target.Name)
	source := facts.Cluster.DataSources.Get(pvc.Namespace, state.DataSourceName(pvc))
	if size := action.ChangeOf(plan, sizeField); size != nil {
		const effect = "will fail on the PVC, which cannot shrink, or make it again as it was"
		edit := gitops.LiteralEdit(manifest.Field(strings.Join(sizePath, ".")), *size)
		patches = append(patches, gitops.ObjectPatch(state.PVCs, pvc, effect, edit))
	}
	if uri := action.ChangeOf(plan, uriField); uri != nil && source != nil {
		edit := gitops.TextEdit(manifest.Field(strings.Join(uriPath, ".")), *uri)
		patches = append(patches, gitops.ObjectPatch(state.DataSources, source, gitops.Reverts, edit))
	}
	return patches
}
