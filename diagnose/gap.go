package diagnose

import (
	"path"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Need is a fact that a rule looked for before anyone had fetched it. Its types are comparable.
type Need interface{ isNeed() }

// NeedKind asks for the objects of a kind.
type NeedKind struct{ Kind *state.Kind }

func (NeedKind) isNeed() {}

// Gap is a fact that could not be had.
type Gap struct {
	// Key identifies the fact however What is worded. Incidents store it, so it must never change.
	// Only a fix's own gaps, which are not stored, may leave it out.
	Key string
	// What completes "Cannot see …".
	What   text.Text
	Reason string
	// Kind is set where the fact is every object of one kind.
	Kind *state.Kind
	// Bug is set where a panic in Unstick itself left the gap.
	Bug bool
}

// KindGap is the gap for a kind whose objects cannot be read at all.
func KindGap(kind *state.Kind, reason string) Gap {
	return Gap{Key: kindKey(kind), What: text.Plain(kind.About()), Reason: reason, Kind: kind}
}

// kindKey includes the namespace, since a kind that is read in one namespace may share its resource with another kind.
func kindKey(kind *state.Kind) string {
	return path.Join("kind", kind.WithResource(kind.Resource).GroupResource().String(), kind.Namespace)
}

func (g Gap) String() string { return g.Text().String() }

// Text quotes the reason, which is usually an API's error.
func (g Gap) Text() text.Text { return "Cannot see " + g.What + ": " + text.Quote(g.Reason) }

// MarshalText gives the sentence.
func (g Gap) MarshalText() ([]byte, error) { return []byte(g.String()), nil }

// Has reports whether all the kinds can be looked at, and records a need or a gap for each that cannot.
func (f *Facts) Has(kinds ...*state.Kind) bool {
	all := true
	for _, kind := range kinds {
		switch coverage := f.Cluster.Coverage(kind); coverage.Completeness {
		case state.Partial, state.Complete:
			if coverage.Reason != "" {
				f.AddGap("partial-"+kindKey(kind), text.Sprintf("all %s", kind.Resource), coverage.Reason)
			}
			continue
		case state.Unreadable:
			f.AddKindGap(kind, coverage.Reason)
		case state.Unread, state.SuspectsOnly, state.InScope:
			f.AddNeed(NeedKind{kind})
			f.AddKindGap(kind, "they were not read")
		}
		all = false
	}
	return all
}

// HasAll reports whether every object of the kind was read, so that one that is not among the facts does not exist.
func (f *Facts) HasAll(kind *state.Kind) bool {
	return f.Has(kind) && f.Cluster.Coverage(kind).Completeness == state.Complete
}

// HasIn is Has for a rule that looks only at one namespace, its objects and the nodes of its pods. It may spare a read of the rest.
func (f *Facts) HasIn(namespace string, kind *state.Kind) bool {
	return namespace == f.Scope.Namespace && f.Cluster.Coverage(kind).Completeness == state.InScope || f.Has(kind)
}

// HasAllIn is HasAll for such a rule.
func (f *Facts) HasAllIn(namespace string, kind *state.Kind) bool {
	return f.HasIn(namespace, kind) && f.Cluster.Coverage(kind).Completeness >= state.InScope
}

// ExistenceHint is what statuses and events suggest about an object that is not among the facts.
type ExistenceHint int

// The hints.
const (
	NoHint ExistenceHint = iota
	HintMissing
	HintPresent
)

// IsMissing decides whether an object that is not among the facts does not exist. The hint counts unless the whole kind was read.
func (f *Facts) IsMissing(kind *state.Kind, hint ExistenceHint) bool {
	if !f.Has(kind) {
		return hint == HintMissing
	}
	return f.HasAll(kind) || hint != HintPresent
}

// AddNeed asks for a fact to be fetched before the next round.
func (f *Facts) AddNeed(need Need) {
	if !slices.Contains(f.needs, need) {
		f.needs = append(f.needs, need)
	}
}

// AddGap records that a fact could not be had. key is the gap's [Gap.Key], and what completes "Cannot see …".
func (f *Facts) AddGap(key string, what text.Text, reason string) {
	f.gaps = append(f.gaps, Gap{Key: key, What: what, Reason: reason})
}

// AddKindGap records that no object of the kind could be read.
func (f *Facts) AddKindGap(kind *state.Kind, reason string) {
	f.gaps = append(f.gaps, KindGap(kind, reason))
}

// GapsDuring returns the gaps that look runs into.
func (f *Facts) GapsDuring(look func()) []Gap {
	before := len(f.gaps)
	look()
	met := Distinct(f.gaps[before:])
	f.gaps = append(f.gaps[:before], met...)
	return met
}

// Needs returns what to fetch before diagnosing again.
func (f *Facts) Needs() []Need { return f.needs }

// Gaps returns all that was looked for and not seen.
func (f *Facts) Gaps() []Gap { return JoinGaps(f.gaps) }

// JoinGaps merges the gaps that have the same reason.
func JoinGaps(gaps []Gap) []Gap {
	gaps = Distinct(gaps)
	slices.SortFunc(gaps, func(a, b Gap) int { return strings.Compare(a.What.String(), b.What.String()) })
	joined := []Gap{}
	for _, gap := range gaps {
		if i := slices.IndexFunc(joined, func(g Gap) bool { return g.Reason == gap.Reason }); i >= 0 {
			joined[i].What += ", " + gap.What
			joined[i].Key, joined[i].Kind = "", nil
		} else {
			joined = append(joined, gap)
		}
	}
	return joined
}
