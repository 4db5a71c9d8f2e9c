package diagnose

import (
	"cmp"
	"slices"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// merger combines the findings on single objects into one finding for each id.
type merger struct {
	facts *Facts
	byID  map[string]*Finding
}

// Merger merges findings that no detector yields, such as predicted ones, as Diagnose would.
type Merger struct{ merger }

// NewMerger returns one with no findings.
func NewMerger(facts *Facts) *Merger { return &Merger{merger{facts: facts}} }

// Add records that the findings block the object.
func (m *Merger) Add(blocked Symptom, findings ...Finding) {
	m.add(m.facts.Detectors.fold(findings, blocked.Workload), blocked, nil)
}

// Findings returns one for each id, with its severity. Call it once.
func (m *Merger) Findings() []Finding { return m.finish() }

// add records that the findings block the object. The first object to be added decides how a finding is worded.
func (c *merger) add(findings []Finding, blocked Symptom, namer StableNamer) {
	if c.byID == nil {
		c.byID = map[string]*Finding{}
	}
	for _, finding := range findings {
		finding.State = cmp.Or(finding.State, Stuck)
		name := finding.Subject.Name
		if namer != nil {
			name = namer.StableName(c.facts, finding.Cause, finding.Subject, blocked.Object)
		}
		finding.identify(c.facts.ClusterName, name)
		since := cmp.Or(finding.Since, blocked.Since)

		merged := c.byID[finding.ID]
		if merged != nil && blocked.Fallback {
			continue
		}
		if merged == nil {
			first := finding
			first.Since, first.Affected, first.Workloads, first.Related = since, nil, nil, nil
			first.Transfers, first.TransferPods = nil, nil
			merged = &first
			c.byID[finding.ID] = merged
		}
		if since.Before(merged.Since) {
			merged.Since = since
		}
		merged.Impact.BlocksDrain = merged.Impact.BlocksDrain || finding.Impact.BlocksDrain
		merged.Affected = append(merged.Affected, blocked.Object)
		merged.Workloads = append(merged.Workloads, blocked.Workload)
		merged.Related = append(merged.Related, blocked.Related...)
		merged.relate(finding.Related)
		merged.relate(blocked.SharedRelated)
		merged.addTransfers(&finding, blocked.Object)
		merged.addWording(&finding, blocked.Object)
	}
}

// relate adds related objects. A long list is kept by reference and only once, since each replica passes it again.
func (f *Finding) relate(refs []state.Ref) {
	switch {
	case len(refs) <= MaxPerPod:
		f.Related = append(f.Related, refs...)
	case !slices.ContainsFunc(f.relatedLists, func(known []state.Ref) bool { return &known[0] == &refs[0] }):
		f.relatedLists = append(f.relatedLists, refs)
	}
}

// addTransfers records that the object waits for the other finding's transfers, if it has any.
func (f *Finding) addTransfers(other *Finding, object state.Ref) {
	if len(other.Transfers) == 0 {
		return
	}
	if f.Chain == nil {
		f.Chain = other.Chain
	}
	f.Transfers, f.Workloads = Distinct(slices.Concat(f.Transfers, other.Transfers)), append(f.Workloads, other.Transfers...)
	f.TransferPods, f.behindTransfers = Distinct(slices.Concat(f.TransferPods, other.TransferPods)), append(f.behindTransfers, object)
}

const (
	MaxSummary  = 200
	MaxEvidence = 600
)

// finish returns the findings: stuck before waiting, then by how much they block, then the oldest.
func (c *merger) finish() []Finding {
	findings := make([]Finding, 0, len(c.byID))
	for _, finding := range c.byID {
		finding.Advice = c.facts.withManagerWarnings(c.facts.Manifests.redirect(finding.Advice))
		for i, said := range finding.wordings {
			finding.wordings[i].advice = c.facts.withManagerWarnings(said.advice)
		}
		finding.normalize()
		finding.Impact = c.facts.impactOf(finding)
		finding.rate()
		findings = append(findings, *finding)
	}
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.State, b.State), len(b.Affected)-len(a.Affected), a.Since.Compare(b.Since), cmp.Compare(a.ID, b.ID))
	})
	return findings
}

func (f *Finding) normalize() {
	isPod := func(ref state.Ref) bool { return ref.Kind == state.Pods.Name }
	f.Affected, f.Workloads, f.Related = Distinct(f.Affected), Distinct(f.Workloads), Distinct(f.Related)
	if slices.ContainsFunc(f.Affected, isPod) {
		f.Affected = slices.DeleteFunc(f.Affected, func(ref state.Ref) bool { return !isPod(ref) })
	}
	// A node counts as affected only where nothing else is.
	if others := slices.DeleteFunc(slices.Clone(f.Affected), func(ref state.Ref) bool { return ref.Is(state.Nodes) }); len(others) > 0 {
		f.Affected = others
	}
	slices.SortFunc(f.Workloads, state.Ref.Compare)
	f.Since = f.Since.UTC()
	f.normalizeText()
}

func (f *Finding) normalizeText() {
	// A summary is quoted in timelines that other teams read, so all of it belongs to the namespace that it is about.
	namespace := f.Affected[0].Namespace
	f.Summary = fitSummary(text.Capitalize(f.Summary), namespace).In(namespace)

	evidence := []text.Text{}
	for _, line := range Distinct(f.Evidence) {
		if line != "" {
			evidence = append(evidence, text.Shorten(line, MaxEvidence))
		}
	}
	f.Evidence = evidence
	f.Advice = append([]Advice{}, f.Advice...)
	if f.Details == nil {
		f.Details = BaseDetails{}
	}
}

// fitSummary shortens a long summary so that its figures and reason survive. It drops the namespace first,
// and then the middle of the longest names.
func fitSummary(summary text.Text, namespace string) text.Text {
	const shortestName = 25
	if summary.Length() > MaxSummary && namespace != "" {
		summary = summary.TrimWordPrefix(namespace + "/")
	}
	shown := summary
	for longest := MaxSummary / 2; longest >= shortestName && shown.Length() > MaxSummary; longest-- {
		shown = summary.OneLine().ShortenWords(longest)
	}
	return text.Shorten(shown, MaxSummary)
}
