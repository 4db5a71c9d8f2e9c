package command

import (
	"cmp"
	"slices"
	"time"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

// review holds the figures of a report.
type review struct {
	period time.Duration
	// problems are ordered by time stuck, longest first.
	problems []problem
	// inPlace holds the changes of any age that have been neither undone nor reverted, oldest first.
	inPlace []v1alpha1.Receipt
}

// problem is one finding, over all the incidents that it had.
type problem struct {
	latest *v1alpha1.Diagnosis
	// times counts its openings and reopenings.
	times int
	// stuck leaves out the time before a reopening, whose start is not stored.
	stuck time.Duration
	open  bool
}

func reviewOf(incidents []*v1alpha1.Incident, period time.Duration, now time.Time) review {
	r := review{period: period}
	from, byFinding := now.Add(-period), map[string]int{}
	slices.SortStableFunc(incidents, func(a, b *v1alpha1.Incident) int { return a.Spec.Since.Compare(b.Spec.Since.Time) })
	for _, incident := range incidents {
		r.inPlace = append(r.inPlace, undoable(incident.Status.Receipts)...)
		if incident.Spec.IsLowHeadroom() {
			continue
		}
		status, until := &incident.Status, now
		if status.ClearedAt != nil {
			until = status.ClearedAt.Time
		} else if status.Ending != nil {
			until = status.Ending.At.Time
		}
		if until.Before(from) {
			continue
		}
		i, known := byFinding[incident.Spec.FindingID]
		if !known {
			i = len(r.problems)
			r.problems = append(r.problems, problem{})
			byFinding[incident.Spec.FindingID] = i
		}
		p := &r.problems[i]
		p.latest, p.open = &incident.Spec, p.open || status.Ending == nil
		p.times += 1 + reopenings(incident, from)
		p.stuck += max(0, min(until.Sub(incident.Spec.Since.Time), until.Sub(from)))
	}
	slices.SortStableFunc(r.problems, func(a, b problem) int { return cmp.Compare(b.stuck, a.stuck) })
	slices.SortStableFunc(r.inPlace, func(a, b v1alpha1.Receipt) int { return a.StartedAt.Compare(b.StartedAt.Time) })
	return r
}

func reopenings(incident *v1alpha1.Incident, from time.Time) int {
	count := 0
	for _, entry := range incident.Status.Timeline {
		if entry.Reason == v1alpha1.ReasonReopened && entry.At.After(from) {
			count++
		}
	}
	return count
}

// undoable returns the finished changes that could still be undone.
func undoable(history remediate.History) []v1alpha1.Receipt {
	return slices.DeleteFunc(slices.Clone(history), func(receipt v1alpha1.Receipt) bool {
		_, err := history.UndoOf(receipt.ID)
		return err != nil || receipt.Pending()
	})
}
