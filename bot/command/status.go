package command

import (
	"fmt"
	"time"

	"github.com/unstick-bot/unstick/bot/command/grammar"
	"github.com/unstick-bot/unstick/bot/health"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/notify/layout"
	"github.com/unstick-bot/unstick/internal/text"
)

// status shows deliveries and gaps only to those who see everything, since they name other teams' channels, trackers and buckets.
func (h *Handler) status(visibility notify.Visibility, query grammar.Query) *Answer {
	answer := headed("Unstick's status")
	if query.From == 0 {
		answer.add(Paragraph{Text: h.pauseState()})
		answer.add(h.aboutPause(visibility)...)
	}
	answer.add(pageOf(h.statusLines(visibility), query, maxLines, func(line Block) []Block { return []Block{line} }))
	return answer
}

func (h *Handler) statusLines(visibility notify.Visibility) (lines []Block) {
	bot := h.config.Health()
	for _, cluster := range bot.Clusters {
		if visibility.SeesCluster(cluster.Name) {
			lines = append(lines, Paragraph{Label: layout.Label("Cluster " + cluster.Name), Text: clusterState(cluster, h.config.Now())})
		}
	}
	if !visibility.Whole() {
		return lines
	}
	for _, destination := range bot.Destinations {
		lines = append(lines, Delivery{To: destination.ID, State: deliveryState(destination)})
	}
	for _, cluster := range bot.Clusters {
		for _, gap := range cluster.Gaps {
			lines = append(lines, Note(cluster.Name+": "+gap.String()))
		}
	}
	return lines
}

func clusterState(cluster health.Cluster, now time.Time) string {
	ago := text.Duration(now.Sub(cluster.DiagnosedAt)) + " ago"
	switch {
	case cluster.DiagnosedAt.IsZero():
		return "still being read."
	case cluster.Blind:
		return "cannot be read, so its incidents are frozen and no new one opens."
	case cluster.Stalled:
		return "stalled; last diagnosed " + ago + "."
	}
	return "watched; last diagnosed " + ago + "."
}

func deliveryState(destination health.Destination) string {
	if destination.Backlog == 0 && destination.Failure == "" {
		return "up to date."
	}
	return fmt.Sprintf("%d to deliver. %s", destination.Backlog, destination.Failure)
}
