// Package resize finds the PVCs that ask for more than they have, and do not grow.
//
// A resize has two steps. The driver's controller grows the volume, and then the kubelet grows the filesystem while a pod mounts it.
package resize

import (
	"iter"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Stuck is the cause that this package introduces.
const Stuck diagnose.Cause = "resize-stuck"

// Details are the details of resize-stuck.
type Details struct {
	diagnose.BaseDetails
	Claim     string        `json:"claim"`
	Requested string        `json:"requested"`
	Capacity  string        `json:"capacity"`
	Step      Step          `json:"step"`
	Driver    string        `json:"driver,omitempty"`
	Fault     message.Fault `json:"fault,omitempty"`
}

// Step is how far a resize has come.
type Step string

// The steps, in order.
const (
	NotStarted Step = "not-started"
	Volume     Step = "volume"
	Filesystem Step = "filesystem"
)

// Detector finds the PVCs that do not grow.
type Detector struct {
	// ShowQuota gives the cloud's own command that shows a quota.
	ShowQuota func(*cloudlimit.QuotaDetails) text.Text
}

var kinds = diagnose.Kinds{
	Prefetch: []*state.Kind{state.PVCs},
	OnDemand: []*state.Kind{state.PVs, state.StorageClasses, state.Events, state.Pods, state.Nodes},
}

// Kinds implements [diagnose.Detector].
func (Detector) Kinds() diagnose.Kinds { return kinds }

// Causes implements [diagnose.Detector].
func (Detector) Causes() []diagnose.CauseInfo {
	return []diagnose.CauseInfo{{Cause: Stuck, Title: "Stuck volume resize", AtLeast: diagnose.Warning}}
}

// Growth returns how many bytes a bound PVC asks for beyond what it has.
func Growth(claim *corev1.PersistentVolumeClaim) int64 {
	asked, has := claim.Spec.Resources.Requests.Storage(), claim.Status.Capacity.Storage()
	if claim.Status.Phase != corev1.ClaimBound || has.IsZero() {
		return 0
	}
	return max(0, state.AmountOf(corev1.ResourceStorage, *asked)-state.AmountOf(corev1.ResourceStorage, *has))
}

func isGrowing(claim *corev1.PersistentVolumeClaim) bool {
	return claim != nil && claim.DeletionTimestamp == nil && Growth(claim) > 0
}

// Detect yields the PVCs that are to grow.
func (Detector) Detect(facts *diagnose.Facts) iter.Seq[diagnose.Symptom] {
	return func(yield func(diagnose.Symptom) bool) {
		facts.HasIn(facts.Scope.Namespace, state.PVCs)
		for _, claim := range facts.Cluster.PVCs.Where(isGrowing) {
			if ref := state.PVCs.RefTo(claim); facts.Scope.Covers(ref.Namespace) && !yield(diagnose.Symptom{Object: ref, Workload: ref}) {
				return
			}
		}
	}
}

// Explain returns why a PVC has not grown.
func (d Detector) Explain(facts *diagnose.Facts, object state.Ref) []diagnose.Finding {
	claim := facts.Cluster.PVCs.Get(object.Namespace, object.Name)
	if !object.Is(state.PVCs) || !isGrowing(claim) {
		return nil
	}
	r := resizeOf(facts, claim)
	findings := d.overQuota(r)
	if findings == nil {
		findings = []diagnose.Finding{r.explain()}
	}
	findings[0].Since = r.since
	findings[0].Evidence = append(findings[0].Evidence, diagnose.Quote(r.failure.source, r.failure.said))
	return findings
}

var _ diagnose.StableNamer = Detector{}

// StableName lets the PVCs of a StatefulSet share a finding, since they are grown together. They differ in their ordinal.
func (Detector) StableName(_ *diagnose.Facts, cause diagnose.Cause, subject, _ state.Ref) string {
	if stem := strings.TrimRight(subject.Name, "0123456789"); cause == Stuck && strings.HasSuffix(stem, "-") {
		return stem + "*"
	}
	return subject.Name
}

// Status calls a PVC unhealthy while it has less than it asks for.
func (Detector) Status(facts *diagnose.Facts, object state.Ref, _ *diagnose.Blocked) diagnose.Status {
	claim := facts.Cluster.PVCs.Get(object.Namespace, object.Name)
	if !object.Is(state.PVCs) || !isGrowing(claim) {
		return diagnose.Status{}
	}
	return diagnose.Status{Health: diagnose.Unhealthy, Summary: sizesOf(claim)}
}

func sizesOf(claim *corev1.PersistentVolumeClaim) text.Text {
	return text.Sprintf("has %s of the %s that it asks for", claim.Status.Capacity.Storage().String(), claim.Spec.Resources.Requests.Storage().String())
}
