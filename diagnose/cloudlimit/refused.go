package cloudlimit

import (
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
)

// Refuses gives the finding for a quota that is known only from an error. what names the thing that it has no room for,
// then says what happens once it is raised, and show is the command that shows it.
func (q *QuotaDetails) Refuses(what text.Text, then string, show text.Text) diagnose.Finding {
	return diagnose.Finding{
		Cause: Quota, Subject: QuotaRef(q.Metric), Details: q,
		Summary: text.Sprintf("%s has no room for %s.", q.Title(), what),
		Advice:  []diagnose.Advice{{Text: text.Sprintf("Ask for a higher quota, or free some. %s See the quota:", then), Command: show}},
	}
}
