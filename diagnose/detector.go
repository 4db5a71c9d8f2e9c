package diagnose

import (
	"iter"
	"slices"
	"time"

	"github.com/unstick-bot/unstick/k8s/state"
)

// Detector finds and explains one kind of "stuck". Several detectors may speak of the same object.
type Detector interface {
	// Kinds says what the detector and its rules read.
	Kinds() Kinds
	// Causes describes the causes that the detector and its rules introduce.
	Causes() []CauseInfo
	// Detect yields the objects in the facts' scope that may be stuck. The first to get a finding gives it its wording.
	Detect(*Facts) iter.Seq[Symptom]
	// Explain returns what blocks the object. It returns nothing for an object that is fine, or is not the detector's.
	Explain(*Facts, state.Ref) []Finding
	// Status says how an object that has no finding is doing. It is the only source of "healthy" and "Resolved".
	// earlier is set where a finding used to block the object. The zero Status means that the object is not the detector's.
	Status(facts *Facts, object state.Ref, earlier *Blocked) Status
}

// Kinds are the kinds of object that a detector reads. The chart grants exactly these, and a snapshot holds them.
type Kinds struct {
	// Targets can be asked about as KIND/NAME.
	Targets []Target
	// Prefetch is what Detect reads in every diagnosis. It is fetched before the first round.
	Prefetch []*state.Kind
	// OnDemand is fetched only once a rule asks for it.
	OnDemand []*state.Kind
}

// Symptom is one object that is not getting where it should.
type Symptom struct {
	// Object is listed as affected. Workload is its owner, which outlasts it, or else the object itself.
	Object, Workload state.Ref
	// Source is the object to explain, where that is not Object: the ReplicaSet of a Deployment that lacks pods.
	Source state.Ref
	// Related are other objects that a person may ask about to get the finding.
	Related []state.Ref
	// SharedRelated are related too. Replicas pass the same slice, which is then kept only once.
	SharedRelated []state.Ref
	Since         time.Time
	// Fallback is set for the broken object itself, which counts as affected only where no earlier symptom has the finding.
	Fallback bool
}

// StableNamer is a Detector whose findings can have short-lived subjects, such as pods.
type StableNamer interface {
	// StableName replaces the subject's name in the id, so that the subject's siblings and replacements share the finding.
	StableName(facts *Facts, cause Cause, subject, blocked state.Ref) string
}

// Annotator is a Detector that has something to add to the findings of others, such as the rollout that they hold up.
type Annotator interface {
	// Annotate may replace the finding's chain, evidence and advice. It must not change what they point to, which may be shared.
	Annotate(facts *Facts, symptom Symptom, finding *Finding)
}

// annotate returns the findings with what each Annotator adds.
func (f *Facts) annotate(findings []Finding, symptom Symptom) []Finding {
	findings = slices.Clone(findings)
	for _, detector := range f.Detectors {
		if annotator, ok := detector.(Annotator); ok {
			for i := range findings {
				f.Recover(func() { annotator.Annotate(f, symptom, &findings[i]) })
			}
		}
	}
	return findings
}

// Delegator is a Detector whose objects have temporary objects working for them, which it explains as part of their chain.
type Delegator interface {
	// OnBehalfOf returns the object that a temporary one works for, or the zero Ref.
	OnBehalfOf(facts *Facts, temporary state.Ref) state.Ref
}

// Detectors are asked in order.
type Detectors []Detector

// Prefetch returns the kinds that every diagnosis reads.
func (d Detectors) Prefetch() []*state.Kind {
	var kinds []*state.Kind
	for _, detector := range d {
		kinds = append(kinds, detector.Kinds().Prefetch...)
	}
	return Distinct(kinds)
}

// Reads returns every kind that a diagnosis may read, in the order of state.Kinds.
func (d Detectors) Reads() []*state.Kind {
	kinds := d.Prefetch()
	for _, detector := range d {
		kinds = append(kinds, detector.Kinds().OnDemand...)
	}
	for target := range d.targets() {
		kinds = append(kinds, target.Kind)
	}
	kinds = Distinct(kinds)
	slices.SortStableFunc(kinds, func(a, b *state.Kind) int { return slices.Index(state.Kinds, a) - slices.Index(state.Kinds, b) })
	return kinds
}

// onBehalfOf returns the object that a temporary one works for, or the zero Ref.
func (f *Facts) onBehalfOf(temporary state.Ref) state.Ref {
	for _, detector := range f.Detectors {
		if delegator, ok := detector.(Delegator); ok {
			if object := delegator.OnBehalfOf(f, temporary); object != (state.Ref{}) {
				return object
			}
		}
	}
	return state.Ref{}
}

// IsTemporary reports whether the object works for another one in scope. It is then explained through that one, and is no symptom itself.
func (f *Facts) IsTemporary(object state.Ref) bool {
	owner := f.onBehalfOf(object)
	return owner != (state.Ref{}) && f.Scope.Covers(owner.Namespace)
}
