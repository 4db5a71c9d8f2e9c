// Package display words findings for people: headlines, verdicts and lines of details.
package display

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/drain"
	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Headline names a cause and what it blocks.
type Headline struct {
	// Title names the cause, as in "Lack of room".
	Title string
	// blocked reads like "1 transfer and 3 pods". It is empty where the title stands alone.
	blocked string
}

// String gives "Lack of room blocks 3 pods".
func (h Headline) String() string { return h.withVerb("blocks") }

// Past is String for a cause that has gone.
func (h Headline) Past() string { return h.withVerb("blocked") }

func (h Headline) withVerb(verb string) string {
	if h.blocked == "" {
		return h.Title
	}
	return h.Title + " " + verb + " " + h.blocked
}

// HeadlineOf uses the cause's own title if title is empty. affected may be only the first few of count objects.
func HeadlineOf(cause diagnose.Cause, title string, affected []state.Ref, count, transfers int) Headline {
	if cause == diagnose.ClusterUnreadable {
		return Headline{Title: rules.Detectors.Title(cause)}
	}
	var parts []string
	if transfers > 0 {
		parts = append(parts, text.Count(transfers, "transfer"))
	}
	// Where no pod waits, the transfers' PVCs are among the affected.
	if len(affected) > 0 && affected[0].Is(state.PVCs) {
		count -= transfers
	}
	if count > 0 || transfers == 0 {
		parts = append(parts, text.Count(count, NounOf(affected)))
	}
	// The pods that hold a drain run well, and only cannot leave.
	if cause == drain.Blocked && len(affected) > 0 && affected[0].Is(state.Pods) {
		parts = []string{"the eviction of " + text.Count(count, "pod")}
	}
	return Headline{cmp.Or(title, rules.Detectors.Title(cause), string(cause)), text.List(parts)}
}

// NounOf says what is affected, such as "pod", "PVC" or "instance".
func NounOf(affected []state.Ref) string {
	if len(affected) == 0 {
		return "object"
	}
	otherKind := func(object state.Ref) bool { return object.Kind != affected[0].Kind }
	if slices.ContainsFunc(affected, otherKind) {
		return "object"
	}
	return affected[0].Noun()
}

// ListRefs names the first few objects and counts the rest.
func ListRefs(refs []state.Ref) text.Text {
	names := make([]text.Text, len(refs))
	for i, ref := range refs {
		names[i] = ref.Text()
	}
	return text.List(names)
}

// Verdict sums a diagnosis up. With gaps it never claims that all is well.
func Verdict(stuck, waiting, gaps int, scope diagnose.Scope) string {
	where := ""
	switch {
	case scope.Target != (state.Ref{}):
		where = " for " + scope.Target.String()
	case scope.Namespace != "":
		where = " in namespace " + scope.Namespace
	}
	verdict := "Nothing is stuck" + where
	switch {
	case stuck > 0:
		verdict = text.Count(stuck, "problem") + where
	case gaps > 0:
		verdict = "No problem found" + where + ", but not everything could be seen"
	}
	if waiting > 0 {
		verdict += fmt.Sprintf("; %d waiting", waiting)
	}
	return verdict + "."
}
