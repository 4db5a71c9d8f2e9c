package diagnose

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// wording is a finding's text and details as they apply to the first object that it blocks in one namespace.
type wording struct {
	object          state.Ref
	summary         text.Text
	chain, evidence []text.Text
	advice          []Advice
	gaps            []Gap
	details         Details
	// transferPods fill the namespace's claims, and run in another.
	transferPods []state.Ref
}

func (f *Finding) addWording(said *Finding, object state.Ref) {
	// Objects come in order of namespace, so the last is nearly always the one.
	for i := len(f.wordings) - 1; i >= 0; i-- {
		if known := &f.wordings[i]; known.object.Namespace == object.Namespace {
			known.transferPods = append(known.transferPods, said.TransferPods...)
			return
		}
	}
	f.wordings = append(f.wordings, wording{
		object, said.Summary, said.Chain, said.Evidence, said.Advice, said.Gaps, said.Details, slices.Clone(said.TransferPods),
	})
}

// Shared reports whether the finding blocks objects in several namespaces.
func (f *Finding) Shared() bool { return len(f.wordings) > 1 }

// Namespaces returns those in which the finding blocks something, the one that has waited longest first.
func (f *Finding) Namespaces() []string {
	namespaces := make([]string, len(f.wordings))
	for i := range f.wordings {
		namespaces[i] = f.wordings[i].object.Namespace
	}
	return namespaces
}

// NamespaceOf returns the namespace on whose behalf one of the finding's pods waits.
func (f *Finding) NamespaceOf(pod *state.Pod) string {
	for i := 0; pod.Transfer != nil && i < len(f.wordings); i++ {
		if slices.Contains(f.wordings[i].transferPods, pod.Ref()) {
			return f.wordings[i].object.Namespace
		}
	}
	return pod.Namespace
}

// Whole returns the finding that WordedFor narrowed this one from, or else this one.
func (f *Finding) Whole() *Finding {
	if f.whole != nil {
		return f.whole
	}
	return f
}

// WordedFor returns the finding as if it blocked only the namespaces that wanted accepts, worded for their first object.
// The finding itself is worded for its first object, which may be another team's.
func (f *Finding) WordedFor(wanted func(namespace string) bool) (worded Finding, found bool) {
	worded = *f
	worded.whole, worded.wordings, worded.TransferPods = f.Whole(), nil, nil
	namespaces := sets.New[string]()
	for _, said := range f.wordings {
		if wanted(said.object.Namespace) {
			namespaces.Insert(said.object.Namespace)
			worded.wordings, worded.TransferPods = append(worded.wordings, said), append(worded.TransferPods, said.transferPods...)
		}
	}
	if len(namespaces) == 0 {
		return Finding{}, false
	}
	own := func(refs []state.Ref) (kept []state.Ref) {
		for _, ref := range refs {
			if namespaces.Has(ref.Namespace) {
				kept = append(kept, ref)
			}
		}
		return kept
	}
	worded.Affected, worded.Workloads, worded.Transfers = own(f.Affected), own(f.Workloads), own(f.Transfers)
	worded.TransferPods = Distinct(worded.TransferPods)
	first := worded.wordings[0]
	if worded.Affected == nil {
		// Only pods count as affected while any waits, and these namespaces have none.
		worded.Affected = Distinct(append([]state.Ref{first.object}, worded.Workloads...))
	}
	worded.Summary, worded.Chain, worded.Evidence = first.summary, first.chain, first.evidence
	worded.Advice, worded.Gaps, worded.Details = first.advice, first.gaps, first.details
	worded.Impact = f.Impact.narrowed(own)
	worded.normalizeText()
	worded.rate()
	return worded, true
}
