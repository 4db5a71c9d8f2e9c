// Package diagnose is the engine that turns facts and a time into findings. It does no I/O and reads no clock.
//
// It knows no rule. Each kind of "stuck" is a [Detector] in a package below this one, and package rules lists them.
// The engine asks each detector for symptoms, has it explain them, and merges the findings that have the same cause and subject.
package diagnose

import (
	"cmp"
	"slices"

	"github.com/unstick-bot/unstick/k8s/state"
)

// Diagnose returns what is stuck or waiting within the facts' scope, worst first.
// Afterwards the facts say what else the rules needed and what they could not see.
func Diagnose(facts *Facts) []Finding {
	if len(facts.Detectors) == 0 {
		panic("diagnose: the facts have no detectors, so everything would look healthy")
	}
	found := merger{facts: facts}
	for _, detector := range facts.Detectors {
		facts.recoverForAll(func() {
			for symptom := range detector.Detect(facts) {
				found.examine(detector, symptom)
			}
		})
	}
	var findings []Finding
	facts.recoverForAll(func() { findings = found.finish() })
	if target := facts.Scope.Target; target != (state.Ref{}) {
		findings = slices.DeleteFunc(findings, func(finding Finding) bool { return !finding.Concerns(target) })
	}
	return findings
}

// examine adds the detector's findings on one symptom. A panic there affects that symptom only.
func (c *merger) examine(detector Detector, symptom Symptom) {
	facts := c.facts
	facts.RecoverFor(func() {
		findings := facts.WithGaps(func() []Finding { return detector.Explain(facts, cmp.Or(symptom.Source, symptom.Object)) })
		namer, _ := detector.(StableNamer)
		c.add(facts.annotate(facts.Detectors.fold(findings, symptom.Workload), symptom), symptom, namer)
	}, symptom.Object, symptom.Workload)
}

// Explain returns what every detector finds wrong with one object. A rule calls it to follow a chain to another kind,
// as from a pod to its PVC. The findings are not merged, and have no id.
func (f *Facts) Explain(object state.Ref) []Finding {
	var findings []Finding
	for _, detector := range f.Detectors {
		findings = append(findings, f.WithGaps(func() []Finding { return detector.Explain(f, object) })...)
	}
	return findings
}

// ExplainOnce calls find the first time that it is asked about the object, and returns the same findings afterwards.
// They are shared, and must not be changed. A chain that leads back to the object ends there.
func (f *Facts) ExplainOnce(object state.Ref, find func() []Finding) []Finding {
	type key struct{}
	explained := Memo(f, key{}, func() map[state.Ref][]Finding { return map[state.Ref][]Finding{} })
	if _, known := explained[object]; !known {
		explained[object] = nil
		f.RecoverFor(func() { explained[object] = f.WithGaps(find) }, object)
	}
	f.replayPanics(object)
	return explained[object]
}

// WithGaps returns find's findings, each with the gaps that find ran into.
func (f *Facts) WithGaps(find func() []Finding) []Finding {
	var findings []Finding
	gaps := f.GapsDuring(func() { findings = find() })
	if len(gaps) == 0 {
		return findings
	}
	findings = slices.Clone(findings)
	for i := range findings {
		findings[i].Gaps = Distinct(slices.Concat(findings[i].Gaps, gaps))
	}
	return findings
}
