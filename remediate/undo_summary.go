package remediate

import (
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate/internal/action"
)

// summarizeUndo says what an undo's plan does, as in "remove label gpu from node a".
func summarizeUndo(undo v1alpha1.Plan) text.Text {
	if len(undo.Changes) == 0 {
		return text.Sprintf("put %s back as it was", undo.Target)
	}
	if summarizer, summarizes := actions.forPlan(undo).(action.UndoSummarizer); summarizes {
		return summarizer.SummarizeUndo(undo)
	}
	var steps []text.Text
	for _, change := range undo.Changes {
		if change.After == "" {
			steps = append(steps, text.Sprintf("remove %s from %s", change.Field, undo.Target))
		} else {
			steps = append(steps, text.Sprintf("set %s of %s back from %s to %s", change.Field, undo.Target, change.Before, change.After))
		}
	}
	return text.List(steps)
}
