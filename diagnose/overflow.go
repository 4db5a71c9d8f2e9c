package diagnose

import (
	"cmp"
	"maps"
	"slices"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// OverflowDetails are the details of too-many-problems.
type OverflowDetails struct {
	BaseDetails
	Problems int `json:"problems"`
}

// Overflow returns one finding that counts a namespace's findings for which the bot has no room, beyond its limit of incidents.
// It is for the bot's alert. Diagnose reports each of them. rest must not be empty.
func Overflow(facts *Facts, namespace string, rest []*Finding, limit int) Finding {
	overflow := Finding{
		Cause: TooManyProblems, State: Stuck, Subject: state.Namespaces.Ref("", namespace), Since: rest[0].Since,
		Details: &OverflowDetails{Problems: len(rest)},
		Summary: text.Sprintf("Namespace %s has %s beyond its limit of %d open incidents. Each gets an incident of its own when there is room.",
			namespace, text.Count(len(rest), "more problem"), limit),
		Advice: []Advice{{
			Text: text.Sprintf("See them all, with /diagnose -n %s or:", namespace), Command: ShellCommand("unstick", "diagnose", "-n", namespace),
		}},
	}
	byCause := map[Cause]int{}
	for _, finding := range rest {
		own := *finding
		if finding.Shared() {
			own, _ = finding.WordedFor(func(other string) bool { return other == namespace })
		}
		overflow.Affected, overflow.Workloads = append(overflow.Affected, own.Affected...), append(overflow.Workloads, own.Workloads...)
		overflow.Gaps = append(overflow.Gaps, own.Gaps...)
		if own.Since.Before(overflow.Since) {
			overflow.Since = own.Since
		}
		byCause[own.Cause]++
	}
	overflow.Gaps = Distinct(overflow.Gaps)
	commonestFirst := func(a, b Cause) int { return cmp.Or(byCause[b]-byCause[a], cmp.Compare(a, b)) }
	for _, cause := range slices.SortedFunc(maps.Keys(byCause), commonestFirst) {
		overflow.Evidence = append(overflow.Evidence, text.Sprintf("%s: %s.", facts.Detectors.Title(cause), text.Count(byCause[cause], "problem")))
	}
	overflow.identify(facts.ClusterName, namespace)
	overflow.normalize()
	overflow.Impact = facts.impactOf(&overflow)
	overflow.rate()
	return overflow
}
