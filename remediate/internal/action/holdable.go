package action

import (
	"strings"
	"time"

	"github.com/unstick-bot/unstick/internal/text"
)

// DescribeDeadline gives "i-0abc: abandoned as early as 2 Jan 15:04:05 UTC."
func (h Holdable) DescribeDeadline() text.Text {
	return text.Sprintf("%s: %s %s.", h.Instance, strings.ToLower(h.Event), exactTime(h.Deadline))
}

// DescribeBound gives "i-0abc: can be held until 2 Jan 15:04:05 UTC."
func (h Holdable) DescribeBound() text.Text {
	return text.Sprintf("%s: can be held until %s.", h.Instance, exactTime(h.Bound))
}

func exactTime(at time.Time) string { return at.UTC().Format("2 Jan 15:04:05 UTC") }
